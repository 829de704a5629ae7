//! Polynomials in several variables, written in the distances from the ends of their ranges.
//!
//! Those distances are nonnegative, so only the summands with a negative coefficient need a reason.
//! Each is paid for by two positive ones, of which it is the geometric mean.

use std::collections::BTreeMap;

use pinsker_kernel::exact::{Rat, meter};
use pinsker_kernel::language::{Name, Range, Side};
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{Goal, Step};

use crate::budget::{HALF, THE_REST};
use crate::search::prove::cuts::split_at;
use crate::search::prove::search::{Search, attempt};
use crate::search::prove::stuck::{Found, Stuck};

pub fn in_orthant(search: &Search, goal: &Goal, term: &Term) -> Found {
    let mut failure = Stuck::at(goal);
    attempt!(failure, HALF, in_distances(search, goal, term));
    // A ratio, which ranges over all positive numbers, often behaves differently beyond 1.
    for var in term.variables() {
        let range = goal.region.range(&var)?;
        if *range == Range::positive() {
            let split = split_at(&var, range, &[Rat::ONE], false);
            let half = |_, half: &Goal| in_distances(search, half, half.as_sign()?.0);
            attempt!(failure, THE_REST, search.by_then(goal, split, &half));
        }
    }
    Err(failure)
}

/// Writes the polynomial in the distances from the ends, and covers its negative summands.
pub fn in_distances(search: &Search, goal: &Goal, term: &Term) -> Found {
    let mut polynomial = term.clone();
    let mut distances = Vec::new();
    for var in term.variables() {
        let range = goal.region.range(&var)?;
        // No user's variable has such a name.
        let mut distance = |side: Side| {
            let end = Term::from(side.of(range)?.value.clone());
            let name: Name = format!("'{}", distances.len()).into();
            let offset = Term::var(&var) - &end;
            let distance = if side == Side::Lower { offset } else { -offset };
            distances.push((name.clone(), distance));
            Some((end, Term::var(&name)))
        };

        // The variable is a quotient, whose denominator is 1 where the distances are its own.
        let (numer, denom) = match (distance(Side::Lower), distance(Side::Upper)) {
            (Some((lo, u)), None) => (lo + u, Term::one()),
            (None, Some((hi, v))) => (hi - v, Term::one()),
            (Some((lo, u)), Some((hi, v))) => {
                let share = goal.region.power(&(&hi - &lo), &-Rat::ONE)?;
                (
                    (hi.times(&u)? + lo.times(&v)?).times(&share)?,
                    (u + v).times(&share)?,
                )
            }
            (None, None) => return Err(Stuck::at(goal)),
        };
        polynomial = homogenised(&polynomial, &var, &numer, &denom)?;
    }

    let squares = covering_squares(&polynomial)?.ok_or_else(|| Stuck::at(goal))?;
    let mut parts = Vec::new();
    for square in &squares {
        parts.push(goal.region.substitute(square, &distances)?);
    }
    by_parts(search, goal, &parts)
}

/// Each part is proved by itself, and what they leave is evident.
pub fn by_parts(search: &Search, goal: &Goal, parts: &[Term]) -> Found {
    let whole: Term = parts.iter().cloned().sum();
    let (first, rest) = match parts {
        [] => return Err(Stuck::at(goal)),
        _ if *goal.as_sign()?.0 != whole => (parts, &[][..]),
        [_] => return search.prove(goal),
        _ => parts.split_at(parts.len() / 2),
    };
    let part = first.iter().cloned().sum::<Term>().written();
    search.by_then(goal, Step::Sum { part }, &|index, subgoal| {
        by_parts(search, subgoal, if index == 0 { first } else { rest })
    })
}

/// A polynomial at `var = numer/denom`, times `denom` to its degree. This is Horner's scheme.
fn homogenised(term: &Term, var: &Name, numer: &Term, denom: &Term) -> Result<Term, Stuck> {
    let atom = Atom::Var(var.clone());
    let mut coefficients: BTreeMap<i64, Term> = BTreeMap::new();
    for (power, coefficient) in term.collect_by(|other, _| *other == atom) {
        let Some(degree @ 0..) = power.exponent(&atom).to_i64() else {
            return Err(Stuck::default());
        };
        coefficients.insert(degree, coefficient);
    }

    let (mut sum, mut scale) = (Term::zero(), Term::one());
    for degree in (0..=coefficients.keys().copied().max().unwrap_or(0)).rev() {
        let coefficient = coefficients.get(&degree).cloned().unwrap_or_default();
        sum = sum.times(numer)? + coefficient.times(&scale)?;
        scale = scale.times(denom)?;
    }
    Ok(sum)
}

/// Terms `a m1 - c m + b m2`, with m² = m1 m2 and c² = 4ab, that leave no coefficient negative.
fn covering_squares(polynomial: &Term) -> Result<Option<Vec<Term>>, Stuck> {
    let (debts, funds): (Vec<_>, Vec<_>) =
        (polynomial.summands().iter().cloned()).partition(|(_, c)| c.is_negative());
    let mut funds: BTreeMap<Monomial, Rat> = funds.into_iter().collect();
    let mut squares = Vec::new();
    for (middle, debt) in debts {
        let (square, _) = middle.times(&middle);
        let mut debt = -debt;
        while debt.is_positive() {
            meter::charge(4 * funds.len() as u64)?;
            // The pair with the largest product can pay the most.
            let pair = |(first, a): (&Monomial, &Rat)| {
                let (second, _) = square.over(first);
                let b = funds.get(&second).filter(|b| a <= *b)?;
                Some((a * b, [(first.clone(), a.clone()), (second, b.clone())]))
            };
            let richest = funds
                .iter()
                .filter_map(pair)
                .max_by(|(product, _), (other, _)| product.cmp(other));
            let Some((_, [(first, a), (second, b)])) = richest else {
                return Ok(None);
            };

            // c m <= (c/2) (m1/t + t m2), for a whole t with t² <= b/a.
            let t = Rat::from((&b / &a).floor().numer().sqrt());
            let paid = (&a * &t * Rat::from(2)).min(debt.clone());
            let costs = [
                (first, &paid / &t * Rat::HALF),
                (second, &paid * &t * Rat::HALF),
            ];
            for (monomial, cost) in &costs {
                let left = funds.remove(monomial).unwrap_or(Rat::ZERO) - cost;
                if left.is_positive() {
                    funds.insert(monomial.clone(), left);
                }
            }
            debt = debt - &paid;
            squares.push(costs.into_iter().chain([(middle.clone(), -paid)]).collect());
        }
    }
    Ok(Some(squares))
}
