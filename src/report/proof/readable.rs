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
    notation::factored(term, |factor| region.is_nonpositive(factor))
}

/// The shorter of the term's two forms: factored, or with its logarithms joined.
pub fn readable(region: &Region, term: &Term) -> Expr {
    let mut parts = Vec::new();
    signed_parts(&factored(region, term), false, &mut parts);
    let plain = sum(&parts);
    let joined = with_logarithms_joined(region, term).map(|parts| sum(&parts));
    joined
        .filter(|shorter| length(shorter) < length(&plain))
        .unwrap_or(plain)
}

/// The comparison term > 0 or term >= 0, with what the term subtracts moved to the right side.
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
        _ => parts.push(match without_sign(expr) {
            Some(unsigned) => (!negative, unsigned),
            None => (negative, expr.clone()),
        }),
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

    let mut sum = None;
    for (negative, part) in parts {
        sum = Some(match (sum, negative) {
            (None, false) => part,
            (None, true) => -part,
            (Some(sum), false) => sum + part,
            (Some(sum), true) => sum - part,
        });
    }
    sum.unwrap_or(Expr::integer(0))
}

/// The term's summands, with p log p - p log q as p log(p/q), and log 2 + log 5 as log 10.
fn with_logarithms_joined(region: &Region, term: &Term) -> Option<Vec<SignedSummand>> {
    if term.summands().len() > MAX_SUMMANDS {
        return None;
    }

    let groups = notation::logarithms(term, |weight| region.is_nonpositive(weight));
    let mut parts = Vec::new();
    let mut rest = term.clone();
    for (weight, members) in &groups {
        for (multiple, argument) in members {
            let logarithm = Term::atom(Atom::Apply(Function::Log, argument.clone()));
            rest = rest - weight.scaled(multiple).times(&logarithm).ok()?;
        }
        parts.push(joined_logarithm(region, weight, members)?);
    }
    if !rest.is_empty() {
        signed_parts(&factored(region, &rest), false, &mut parts);
    }

    let is_same = (region.lower(&sum(&parts)).ok()? - term).vanishes().ok()?;
    (is_same && !groups.is_empty()).then_some(parts)
}

/// weight · Σ mᵢ log aᵢ as ± weight · u · log Π aᵢ^(±mᵢ/u), where the `members` are the pairs
/// (mᵢ, aᵢ) and u is the greatest common divisor of the mᵢ. The sign is minus if every mᵢ < 0.
fn joined_logarithm(
    region: &Region,
    weight: &Term,
    members: &[(Rat, Term)],
) -> Option<SignedSummand> {
    let (first_multiple, _) = &members[0];
    let mut unit = first_multiple.abs();
    for (multiple, _) in members {
        unit = unit.gcd(multiple);
    }
    let negative = members.iter().all(|(multiple, _)| multiple.is_negative());

    let side = |is_above: bool| {
        let chosen = members
            .iter()
            .filter(|(multiple, _)| negative != (multiple.is_positive() == is_above));
        product(chosen.map(|(multiple, argument)| (multiple.abs() * unit.recip(), argument)))
    };
    let (above, below) = (side(true)?, side(false)?);
    let argument = if below == Expr::integer(1) {
        above
    } else {
        above / below
    };
    let logarithm = Expr::call(Function::Log, [argument]);

    let weight = weight.scaled(&unit);
    let summand = if weight == Term::one() {
        logarithm
    } else {
        factored(region, &weight) * logarithm
    };
    Some((negative, summand))
}

/// The product of whole powers, with the numbers multiplied out. `None` if a power is large.
fn product<'a>(powers: impl Iterator<Item = (Rat, &'a Term)>) -> Option<Expr> {
    let mut number = Rat::ONE;
    let mut factors = Vec::new();
    for (power, base) in powers {
        let count = power.to_i64().filter(|count| *count <= 12)?;
        match base.as_rat() {
            Some(value) => {
                for _ in 0..count {
                    number = number * &value;
                }
            }
            None if count == 1 => factors.push(base.written()),
            None => factors.push(base.written().pow(Expr::integer(count))),
        }
    }
    let number = (number != Rat::ONE || factors.is_empty()).then(|| Expr::rational(&number));
    number.into_iter().chain(factors).reduce(|a, b| a * b)
}
