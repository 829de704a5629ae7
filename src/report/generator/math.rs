//! Formulas, numbers, ranges and witnesses, as they stand in the sentences of the proposition.

use pinsker_evaluate::Witness;
use pinsker_evaluate::interval::Number;
use pinsker_kernel::language::Expr;
use serde_json::Value as Json;

use crate::decide::{Grounds, Outcome};
use crate::paper::generator::{GeneratorConstant, Span};
use crate::report::latex::digits;
use crate::report::typeset::{Layout, text};

/// What the keys of a witness are called, in LaTeX. Any other is a variable.
const KEYS: [(&str, &str); 7] = [
    ("train", r"the training law \(\nu = "),
    ("test", r"the test law \(\mu = "),
    ("loss", r"the loss \(\ell = "),
    ("algorithm", r"the algorithm \(P_{W|Z^n} = "),
    ("prior", r"the prior \(Q_W = "),
    ("sizes", r"nodes whose alphabets have the sizes \("),
    ("parents", r"the lists of parents \("),
];

pub fn math(expr: &Expr) -> String {
    Layout::of_expression(expr).latex()
}

/// A display that has some LaTeX before the expression, and punctuation after it.
pub fn display(start: &'static str, expr: &Expr, marks: &str) -> String {
    let row = vec![
        Layout::Sign(start, start),
        Layout::Row(Vec::new()),
        Layout::of_expression(expr),
    ];
    Layout::Row(row).display(None, marks)
}

/// The claim of an outcome without its conditions, as inline mathematics.
pub fn claim(outcome: &Outcome) -> String {
    let parts = Layout::of_statement(outcome.statement());
    format!(
        r"\({}\)",
        parts.first().map_or(String::new(), Layout::latex)
    )
}

pub fn constant(constant: &GeneratorConstant) -> String {
    match (&constant.formula, &constant.number) {
        (Some(formula), _) => math(formula),
        (None, number) => number.as_ref().map_or(String::new(), decimal),
    }
}

/// A fraction, or digits that are all true.
pub fn decimal(number: &Number) -> String {
    digits(&format!("{number:#}"))
}

pub fn interval(number: &Number) -> String {
    digits(&format!("[{}, {}]", number.lo(), number.hi()))
}

/// "a, b and c".
pub fn listed(parts: &[String]) -> String {
    match parts {
        [] => String::new(),
        [only] => only.clone(),
        [first @ .., last] => format!("{} and {last}", first.join(", ")),
    }
}

/// That a parameter is in the union of some spans, as inline mathematics.
pub fn membership(parameter: &str, spans: &[Span]) -> String {
    let name = math(&Expr::var(parameter));
    if let [span] = spans
        && let Some(point) = span.as_point()
    {
        return format!(r"\({name} = {}\)", decimal(point));
    }

    let mut sets = Vec::new();
    for span in spans {
        let [from, to] = span.ends.each_ref().map(decimal);
        let [open, close] = span.brackets();
        sets.push(match span.as_point() {
            Some(_) => format!(r"\{{{from}\}}"),
            None => format!("{open}{from}, {to}{close}"),
        });
    }
    format!(r"\({name} \in {}\)", sets.join(r" \cup "))
}

/// A reason from the report, in which words such as f''(1) are mathematics.
pub fn reason(plain: &str) -> String {
    let mut words = Vec::new();
    for word in plain.split(' ') {
        let is_of_f = |rest: &str| rest.chars().all(|c| "'()/0123456789".contains(c));
        let is_math = ["D_f", "="].contains(&word) || word.strip_prefix('f').is_some_and(is_of_f);
        words.push(match is_math {
            true => format!(r"\({word}\)"),
            false => text(word),
        });
    }
    words.join(" ")
}

/// Nested tuples, inside which a line may break.
fn tuple(value: &Json) -> String {
    match value {
        Json::Array(items) => {
            let items = Vec::from_iter(items.iter().map(tuple));
            format!("({})", items.join(r",\allowbreak "))
        }
        Json::String(number) => digits(number),
        other => other.to_string(),
    }
}

pub fn instance(witness: &Witness) -> String {
    let mut parts = Vec::new();
    for (key, value) in witness.fields() {
        let is_variable = witness.variable(&key).is_some();
        let start = match KEYS.iter().find(|(known, _)| *known == key && !is_variable) {
            Some((_, start)) => (*start).into(),
            None => format!(r"\({} = ", math(&Expr::var(&key))),
        };
        parts.push(format!(r"{start}{}\)", tuple(&value)));
    }
    listed(&parts)
}

/// The witness of a refuted claim, and the values there of its sides, which have these names.
pub fn counterexample(outcome: &Outcome, [left, right]: [&str; 2]) -> String {
    let Grounds::Refuted(refutation) = outcome.evidence() else {
        return String::new();
    };
    let witness = instance(refutation.witness());
    match refutation.sides() {
        Some(sides) => {
            let [first, second] = sides.each_ref().map(decimal);
            format!(r"Take {witness}. Then {left} is \({first}\), and {right} is \({second}\).")
        }
        None => format!("Take {witness}."),
    }
}
