//! Lays out a whole statement, with its abbreviations folded back in.

use std::collections::BTreeSet;

use num_bigint::BigInt;
use num_traits::Zero;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{
    Claim, Comparison, Definition, Expr, Kind, Name, Range, Relation, Statement,
};

use super::layout::Layout::{Row, Sign, Words};
use super::layout::{COMMA, Layout, MINUS};
use super::names::variable;
use crate::notation;

/// A shorter abbreviation is clearer written out.
const SHORTEST_FOLDED: usize = 6;

impl Layout {
    /// The claim, then its domain, hypotheses and abbreviations. A line may break between these.
    pub fn of_statement(statement: &Statement) -> Vec<Layout> {
        let (Ok(parsed), Ok((_, parser))) =
            (notation::parse(statement), notation::parser(statement))
        else {
            return Vec::new();
        };
        let mut folder = Folder {
            definitions: parser.definitions(),
            used: BTreeSet::new(),
        };
        let mut parts = vec![match &parsed.claim {
            Claim::Compare(_) | Claim::Chain(_) => folder.chain(parsed.claim.links()),
            Claim::Convex(generator) => Row(vec![folder.layout(generator), Words(" is convex")]),
            Claim::Condition34(generator) => {
                Row(vec![folder.layout(generator), Words(" satisfies (34)")])
            }
        }];

        if !parsed.domain.ranges.is_empty() {
            parts.push(domain(&parsed.domain.ranges));
        }
        let generator = parsed.generator();
        if let Some(name) = generator {
            parts.push(Row(vec![Words("for every generator "), variable(name)]));
        }
        for given in parsed.given.iter() {
            parts.push(if let Some(name) = given.whole_variable() {
                Row(vec![Words("with "), variable(name), Words(" an integer")])
            } else if given.is_condition34()
                && let Some(name) = generator
            {
                Row(vec![
                    Words("given that "),
                    variable(name),
                    Words(" satisfies (34)"),
                ])
            } else {
                Row(vec![
                    Words("given "),
                    folder.chain(std::slice::from_ref(given)),
                ])
            });
        }

        // The latest abbreviation comes first, since its body may use earlier ones.
        while let Some(index) = folder.used.pop_last() {
            parts.push(folder.definition(index));
        }

        for part in &mut parts {
            part.spell_greek(&|name| parsed.domain.range(name).is_some());
        }
        parts
    }

    /// `lam` and `eps` are Greek letters, unless another variable is that letter.
    pub fn spell_greek(&mut self, is_variable: &dyn Fn(&str) -> bool) {
        for (short, long, letter) in [("lam", "lambda", 'λ'), ("eps", "epsilon", 'ε')] {
            if !is_variable(long) && !is_variable(&letter.to_string()) {
                self.replace(&|name| (name == short).then_some(Layout::Letter(letter)));
            }
        }
    }

    /// `∈` and the range.
    pub fn within(interval: &Range) -> Layout {
        // A row of a sign and one item would be spaced as a leading minus is.
        Row(vec![Row(Vec::new()), Sign("∈", "\\in"), range(interval)])
    }

    pub(super) fn replace(&mut self, by: &impl Fn(&str) -> Option<Layout>) {
        match self {
            Layout::Name { text, .. } if let Some(replacement) = by(text) => *self = replacement,
            Row(items) => {
                for item in items {
                    item.replace(by);
                }
            }
            Layout::Fenced(_, inside) | Layout::Root(inside) => inside.replace(by),
            Layout::Fraction(parts) | Layout::Raised(parts) | Layout::Lowered(parts) => {
                for part in parts.iter_mut() {
                    part.replace(by);
                }
            }
            _ => {}
        }
    }
}

/// "for x, y ∈ A, z ∈ B": neighbours with the same range share it.
fn domain(ranges: &[(Name, Range)]) -> Layout {
    let mut groups = Vec::new();
    for run in ranges.chunk_by(|(_, a), (_, b)| a == b) {
        let names = Layout::joined(run.iter().map(|(name, _)| variable(name)), &COMMA);
        let (_, range) = &run[0];
        groups.push(Row(vec![names, Layout::within(range)]));
    }
    Row(vec![Words("for "), Layout::joined(groups, &Words(", "))])
}

/// Folds abbreviations back into expressions, and records which of them are used.
struct Folder<'a> {
    definitions: &'a [Definition],
    used: BTreeSet<usize>,
}

impl Folder<'_> {
    /// "where g(s) = …" for the abbreviation with this index. From here on, only earlier ones are
    /// folded.
    fn definition(&mut self, index: usize) -> Layout {
        let Definition {
            name,
            parameters,
            spellings,
            body,
            ..
        } = &self.definitions[index];
        let mut values: Vec<(Name, Expr)> = Vec::new();
        for (parameter, spelling) in parameters.iter().zip(spellings.iter()) {
            // A parameter that is spelt like a variable of the body needs a prime.
            let mut typed = Expr::var(spelling);
            if body.free_variables().contains(&*typed.to_string()) {
                typed = Expr::var(&format!("{typed}'"));
            }
            values.push((parameter.clone(), typed));
        }
        let arguments = values.iter().map(|(_, value)| Layout::of_expression(value));
        let head = applied(name, arguments.collect());

        self.definitions = &self.definitions[..index];
        let body = self.layout(&body.substitute(&values));
        Row(vec![Words("where "), head, Sign("=", "="), body])
    }

    /// One comparison, or several that share their sides.
    fn chain(&mut self, links: &[Comparison]) -> Layout {
        let mut row = vec![self.layout(&links[0].left)];
        for link in links {
            row.push(match link.relation {
                Relation::AtMost => Sign("≤", "\\le"),
                Relation::Below => Sign("<", "<"),
                Relation::AtLeast => Sign("≥", "\\ge"),
                Relation::Above => Sign(">", ">"),
                Relation::Equal => Sign("=", "="),
            });
            row.push(self.layout(&link.right));
        }
        Row(row)
    }

    fn layout(&mut self, expr: &Expr) -> Layout {
        let mut calls = Vec::new();
        let mut layout = Layout::of_expression(&self.fold(expr, &mut calls));
        layout.replace(&|name| {
            calls
                .get(name.strip_prefix('@')?.parse::<usize>().ok()?)
                .cloned()
        });
        layout
    }

    /// Puts the variable `@k` for each instance of an abbreviation, whose layout is the k-th of
    /// `calls`.
    fn fold(&mut self, expr: &Expr, calls: &mut Vec<Layout>) -> Expr {
        let instance = |(index, definition)| Some((index, arguments_of(definition, expr)?));
        let Some((index, arguments)) = self.definitions.iter().enumerate().rev().find_map(instance)
        else {
            return expr.map_children(|child| self.fold(child, calls));
        };

        self.used.insert(index);
        let arguments = arguments
            .iter()
            .map(|argument| self.layout(argument))
            .collect();
        calls.push(applied(&self.definitions[index].name, arguments));
        Expr::var(&format!("@{}", calls.len() - 1))
    }
}

/// The arguments at which the abbreviation is this expression, if it is long enough to fold.
fn arguments_of(definition: &Definition, expr: &Expr) -> Option<Vec<Expr>> {
    let mut values = vec![None; definition.parameters.len()];
    if definition.body.size() < SHORTEST_FOLDED
        || !is_instance(&definition.body, expr, &definition.parameters, &mut values)
    {
        return None;
    }
    values.into_iter().collect()
}

/// Whether `expr` is the `pattern` at some values of its `parameters`, which go into `values`.
fn is_instance(
    pattern: &Expr,
    expr: &Expr,
    parameters: &[Name],
    values: &mut [Option<Expr>],
) -> bool {
    let has_same_head = match (pattern.kind(), expr.kind()) {
        (Kind::Var(name), _)
            if let Some(index) = parameters.iter().position(|parameter| parameter == name) =>
        {
            return values[index].get_or_insert_with(|| expr.clone()) == expr;
        }
        (Kind::Neg(_), Kind::Neg(_)) => true,
        (Kind::Binary(a, ..), Kind::Binary(b, ..)) => a == b,
        (Kind::Call(a, first), Kind::Call(b, second)) => a == b && first.len() == second.len(),
        _ => return pattern == expr,
    };
    has_same_head
        && pattern
            .children()
            .iter()
            .zip(expr.children())
            .all(|(a, b)| is_instance(a, b, parameters, values))
}

fn applied(name: &str, arguments: Vec<Layout>) -> Layout {
    if arguments.is_empty() {
        variable(name)
    } else {
        Row(vec![
            variable(name),
            Layout::joined(arguments, &COMMA).fenced(['(', ')']),
        ])
    }
}

fn range(range: &Range) -> Layout {
    let end = |value: &Rat| {
        let is_decimal =
            (BigInt::from(10).pow(40) % value.denom()).is_zero() && value.denom() > BigInt::from(4);
        let size = if is_decimal {
            Expr::new(Kind::Number(value.abs()))
        } else {
            Expr::rational(&value.abs())
        };
        Layout::of_expression(&if value.is_negative() { -size } else { size })
    };
    let infinity = || Layout::Number("∞".into());
    let [has_lower, has_upper] =
        [&range.lo, &range.hi].map(|end| end.as_ref().is_some_and(|end| end.closed));
    let open = if has_lower { '[' } else { '(' };
    let close = if has_upper { ']' } else { ')' };
    Row(vec![
        range.lower().map_or(Row(vec![MINUS, infinity()]), end),
        COMMA,
        range.upper().map_or(infinity(), end),
    ])
    .fenced([open, close])
}
