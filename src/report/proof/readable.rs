//! A term as a mathematician would write it. Each new form is checked to be the same term.

use pinsker_kernel::Region;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Comparison, Expr, Function, Kind, Operator, Relation};
use pinsker_kernel::terms::{Atom, Term};

use crate::notation;

/// Longer terms are left as they are.
const MAX_SUMMANDS: usize = 60;

fn length(expr: &Expr) -> usize {
    expr.to_string().len()
}

fn factored(region: &Region, term: &Term) -> Expr {
    notation::factored(term, |factor| region.is_negative(factor))
}

/// The shortest of its forms.
pub fn readable(region: &Region, term: &Term) -> Expr {
    let mut parts = Vec::new();
    signed_parts(&factored(region, term), false, &mut parts);
    let plain = sum(&parts);
    let joined = with_logarithms_joined(region, term).map(|parts| sum(&parts));
    joined
        .filter(|shorter| length(shorter) < length(&plain))
        .unwrap_or(plain)
}

/// That the term is positive, or nonnegative, with what it subtracts on the other side.
pub fn two_sided(region: &Region, term: &Term, strict: bool) -> Comparison {
    let relation = if strict {
        Relation::Above
    } else {
        Relation::AtLeast
    };
    let mut parts = Vec::new();
    signed_parts(&readable(region, term), false, &mut parts);
    let side = |wanted: bool| {
        let chosen = parts.iter().filter(|(negative, _)| *negative == wanted);
        sum(&Vec::from_iter(
            chosen.map(|(_, part)| (false, part.clone())),
        ))
    };
    Comparison::new(side(false), relation, side(true))
}

/// A summand, and whether it is subtracted.
type SignedSummand = (bool, Expr);

fn signed_parts(expr: &Expr, negative: bool, parts: &mut Vec<SignedSummand>) {
    match expr.kind() {
        Kind::Binary(operator @ (Operator::Add | Operator::Sub), left, right) => {
            signed_parts(left, negative, parts);
            signed_parts(right, negative != (*operator == Operator::Sub), parts);
        }
        Kind::Neg(inner) => signed_parts(inner, !negative, parts),
        _ if *expr == Expr::integer(0) => {}
        _ => parts.push(
            without_sign(expr).map_or((negative, expr.clone()), |unsigned| (!negative, unsigned)),
        ),
    }
}

/// A product that starts with a minus sign, without it.
fn without_sign(expr: &Expr) -> Option<Expr> {
    match expr.kind() {
        Kind::Neg(inner) => Some(inner.clone()),
        Kind::Binary(Operator::Mul, left, right) => Some(without_sign(left)? * right.clone()),
        Kind::Binary(Operator::Div, left, right) => Some(without_sign(left)? / right.clone()),
        _ => None,
    }
}

fn sum(parts: &[SignedSummand]) -> Expr {
    let mut parts = parts.to_vec();
    parts.sort_by_key(|(negative, _)| *negative);
    let add = |sum: Option<Expr>, (negative, part): SignedSummand| match (sum, negative) {
        (None, false) => Some(part),
        (None, true) => Some(-part),
        (Some(sum), false) => Some(sum + part),
        (Some(sum), true) => Some(sum - part),
    };
    parts
        .into_iter()
        .fold(None, add)
        .unwrap_or(Expr::integer(0))
}

/// With p log p - p log q as p log(p/q), and with log 2 + log 5 as log 10.
fn with_logarithms_joined(region: &Region, term: &Term) -> Option<Vec<SignedSummand>> {
    (term.summands().len() <= MAX_SUMMANDS).then_some(())?;
    let groups = notation::logarithms(term, |weight| region.is_negative(weight));
    let (mut parts, mut rest) = (Vec::new(), term.clone());
    for (weight, members) in &groups {
        for (multiple, argument) in members {
            let logarithm = Term::atom(Atom::Apply(Function::Log, argument.clone()));
            rest = rest - weight.scaled(multiple).times(&logarithm).ok()?;
        }
        let unit = members
            .iter()
            .fold(members[0].0.abs(), |unit, (multiple, _)| unit.gcd(multiple));
        let negative = members.iter().all(|(multiple, _)| multiple.is_negative());
        let side = |is_above: bool| {
            let chosen = members
                .iter()
                .filter(|(multiple, _)| negative != (multiple.is_positive() == is_above));
            product(chosen.map(|(multiple, argument)| (multiple.abs() * unit.recip(), argument)))
        };
        let (above, below) = (side(true)?, side(false)?);
        let logarithm = Expr::call(
            Function::Log,
            [if below == Expr::integer(1) {
                above
            } else {
                above / below
            }],
        );
        let weight = weight.scaled(&unit);
        parts.push((
            negative,
            if weight == Term::one() {
                logarithm
            } else {
                factored(region, &weight) * logarithm
            },
        ));
    }
    if !rest.is_empty() {
        signed_parts(&factored(region, &rest), false, &mut parts);
    }
    let is_same = (region.lower(&sum(&parts)).ok()? - term).vanishes().ok()?;
    (is_same && !groups.is_empty()).then_some(parts)
}

/// Of whole powers, with the numbers multiplied out. `None` if a power is large.
fn product<'a>(powers: impl Iterator<Item = (Rat, &'a Term)>) -> Option<Expr> {
    let (mut number, mut factors) = (Rat::ONE, Vec::new());
    for (power, base) in powers {
        let count = power.to_i64().filter(|count| *count <= 12)?;
        match base.as_rat() {
            Some(value) => number = (0..count).fold(number, |product, _| product * &value),
            None if count == 1 => factors.push(base.written()),
            None => factors.push(base.written().pow(Expr::integer(count))),
        }
    }
    let number = (number != Rat::ONE || factors.is_empty()).then(|| Expr::rational(&number));
    number.into_iter().chain(factors).reduce(|a, b| a * b)
}
