//! The layout of declarations: names, and the sets that they range over.

use num_bigint::BigInt;
use num_traits::Zero;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Domain, Expr, Kind, Name, Range, Set};

use super::layout::Layout::{Letter, Row, Sign, Words};
use super::layout::{COMMA, Layout, MINUS};
use super::names::variable;

impl Layout {
    pub fn of_range(interval: &Range) -> Layout {
        range(interval)
    }

    /// `∈` and the range.
    pub fn within(interval: &Range) -> Layout {
        in_set(range(interval))
    }
}

/// "for P, Q ∈ laws(X), t ∈ [0,1]", if anything is declared. Neighbours in the same set share it.
pub fn of_domain(domain: &Domain) -> Option<Layout> {
    let mut declarations = domain.declared.clone();
    for (name, range) in &domain.ranges {
        declarations.push((name.clone(), Set::Reals(range.clone())));
    }
    if declarations.is_empty() {
        return None;
    }

    let mut groups = Vec::new();
    for run in declarations.chunk_by(|(_, a), (_, b)| a == b) {
        let (_, set) = &run[0];
        groups.push(membership(run.iter().map(|(name, _)| name), set));
    }
    Some(Row(vec![
        Words("for "),
        Layout::joined(groups, &Words(", ")),
    ]))
}

/// `x, y ∈ X`.
pub fn membership<'a>(names: impl IntoIterator<Item = &'a Name>, set: &Set) -> Layout {
    let names = Layout::joined(names.into_iter().map(|name| variable(name)), &COMMA);
    Row(vec![names, in_set(of_set(set))])
}

fn in_set(set: Layout) -> Layout {
    // A row of a sign and one item would be spaced as a leading minus is.
    Row(vec![Row(Vec::new()), Sign("∈", "\\in"), set])
}

fn of_set(set: &Set) -> Layout {
    let product = |alphabets: &[Name]| {
        let factors = alphabets.iter().map(|name| variable(name));
        Layout::joined(factors, &Sign("×", "\\times"))
    };

    match set {
        Set::Reals(interval) => range(interval),
        Set::Whole => Letter('ℕ'),
        Set::Letters(alphabet) => variable(alphabet),
        Set::Laws(over) => Layout::by_name("laws", &[product(over)]),
        Set::Events(over) => Layout::by_name("events", &[product(over)]),
        Set::Channels(inputs, outputs) => {
            Layout::by_name("channels", &[product(inputs), product(outputs)])
        }
        Set::RealFunctions(over, values) => {
            Layout::by_name("functions", &[range(over), range(values)])
        }
        Set::Functions(over, values) if *values == Range::default() => {
            Layout::by_name("functions", &[product(over)])
        }
        Set::Functions(over, values) => {
            Layout::by_name("functions", &[product(over), range(values)])
        }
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
