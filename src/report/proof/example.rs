//! A counterexample, with the values that make up its two sides.

use pinsker_evaluate::interval::{Certified, Number, Real};
use pinsker_evaluate::names;
use pinsker_evaluate::specimens::SPECIMENS;
use pinsker_evaluate::{Formula, Refutation};
use pinsker_kernel::language::{Binding, Builtin, Expr, Grammar, Object, OfPair};
use serde_json::Value as Json;

use super::text::{Math, Phrase, say};
use crate::decide::{Grounds, Options, Outcome};

const DIGITS: usize = 6;
/// The work for all the values, and the most that are shown.
const WORK: u64 = 20_000_000;
const MOST_VALUES: usize = 12;

/// The usual symbols for the parts of a learning problem.
const OF_A_PROBLEM: [(&str, &str); 5] = [
    ("train", "ν"),
    ("test", "μ"),
    ("loss", "ℓ"),
    ("algorithm", "P_{W|Z^n}"),
    ("prior", "Q_W"),
];

pub fn write(outcome: &Outcome) -> Option<Vec<Phrase>> {
    let Grounds::Refuted(refutation) = outcome.evidence() else {
        return None;
    };
    let witness = refutation.witness();
    let mut paragraphs = Vec::new();

    let mut fields = Vec::new();
    for (key, value) in witness.fields() {
        fields.push(field(&key, &value, outcome));
    }
    if witness.other_end().is_some() {
        paragraphs.push(format!("Take a point {witness}.").into());
    } else if !fields.is_empty() {
        paragraphs.push(say!("Take {}.", Phrase::listed(fields, "and")));
    }

    let values = Options::default()
        .steps(WORK)
        .run(|| Ok(values(refutation)))
        .unwrap_or_default();
    if !values.is_empty() {
        paragraphs.push(say!("Then {}.", Phrase::listed(values, "and")));
    }

    if let Some(reason) = refutation.reason() {
        paragraphs.push(format!("Here {reason}.").into());
    }
    if let Some([left, right]) = refutation.sides() {
        let (opening, ending) = if refutation.statement().given.is_empty() {
            ("The", ", so the claim fails")
        } else {
            ("The hypotheses hold, but the", "")
        };
        paragraphs.push(say!(
            "{} left side is {} and the right side is {}{}.",
            opening,
            Math::number(left),
            Math::number(right),
            ending
        ));
    }
    Some(paragraphs)
}

fn field(key: &str, value: &Json, outcome: &Outcome) -> Math {
    fn written(value: &Json) -> Math {
        match value {
            Json::Array(items) => {
                let listed = items
                    .iter()
                    .map(written)
                    .reduce(|list, next| list.then(", ").and(next));
                listed.unwrap_or(Math::symbols("")).bracketed()
            }
            Json::String(text) if let Ok(expr) = Grammar::OPEN.expression(text) => Math::of(&expr),
            other => Math::symbols(other.to_string().trim_matches('"')),
        }
    }

    let is_part = outcome.setting.has(Object::Problem)
        && outcome
            .witness()
            .is_some_and(|witness| witness.variable(key).is_none());
    let name = match OF_A_PROBLEM
        .iter()
        .find(|(known, _)| is_part && *known == key)
    {
        Some((_, symbols)) => Math::spelt(key, symbols),
        None => Math::of(&Expr::var(key)),
    };
    name.then(" = ").and(written(value))
}

/// The values of the statement's divergences and quantities, if the witness is one instance.
fn values(refutation: &Refutation) -> Vec<Phrase> {
    let (statement, witness) = (refutation.statement(), refutation.witness());
    let mut parts: Vec<Expr> = Vec::new();
    let stated = statement.claim.links().iter().chain(&statement.given);
    for comparison in stated.filter(|comparison| !comparison.is_condition34()) {
        for part in comparison
            .parts()
            .into_iter()
            .flat_map(with_its_divergences)
        {
            if !parts.contains(&part) {
                parts.push(part);
            }
        }
    }

    let instance = witness.instance().map(Certified::rational);
    let specimen = SPECIMENS
        .iter()
        .find(|specimen| Some(specimen.formula) == witness.generator());
    let value = |part: &Expr| -> Option<Number> {
        let part = specimen.map_or(part.clone(), |specimen| specimen.put_in(part));
        Formula::under(&part, &statement.domain)
            .ok()?
            .number(&instance, DIGITS, || true)
            .ok()
    };

    let mut values = Vec::new();
    if witness.other_end().is_none() {
        for part in parts.iter().take(MOST_VALUES) {
            let name = Math::of(part);
            if let Some(value) = value(part) {
                values.push(say!("{} is {}", name, Math::number(&value)));
            }
        }
    }
    values
}

/// A quantity such as `mean(joint(sqrt(KL)))`, after the means of the divergences in it.
fn with_its_divergences(part: &Expr) -> Vec<Expr> {
    let mut parts = Vec::new();
    for node in part.descendants() {
        let Some(quantity) = node.as_quantity() else {
            continue;
        };
        if quantity.binds() != Binding::Pair || quantity.object() != Object::Problem {
            continue;
        }
        for divergence in node.children()[0].parts() {
            if is_f_divergence(divergence) {
                let of_laws = quantity.of(divergence.clone());
                parts.push(if quantity.needs() == names::MEAN.binds() {
                    names::MEAN.of(of_laws)
                } else {
                    of_laws
                });
            }
        }
    }
    parts.push(part.clone());
    parts
}

/// Whether this is an f-divergence of P and Q, in either order, or an affine function of one.
fn is_f_divergence(expr: &Expr) -> bool {
    match expr.as_call() {
        Some((Builtin::OfPair(OfPair::REVERSE), [inner])) => is_f_divergence(inner),
        Some((Builtin::Divergence(_) | Builtin::OfPair(names::BC), _)) => true,
        _ => false,
    }
}
