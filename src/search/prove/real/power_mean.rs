//! An upper bound on a sum of several roots, by the inequality between power means.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::Expr;
use pinsker_kernel::terms::{Monomial, Term};
use pinsker_kernel::{Goal, Signs, Squares, Step};

use crate::search::prove::forms::{has_variable, is_transcendental};
use crate::search::prove::polynomial::squares::without_divisors;
use crate::search::prove::search::Search;
use crate::search::prove::stuck::{Found, Stuck};

/// Fewer roots than this are removed by taking powers of both sides.
const LEAST_ROOTS: usize = 3;
const MAX_DEGREE: i64 = 6;

/// The least power of the monomial that has no root of a variable.
fn degree(monomial: &Monomial) -> Rat {
    let mut unit = Rat::ONE;
    for (atom, exponent) in monomial.factors() {
        if has_variable(atom) {
            unit = unit.gcd(exponent);
        }
    }
    unit.recip()
}

/// The summands that are subtracted, and are roots.
fn subtracted_roots(term: &Term) -> Vec<&(Monomial, Rat)> {
    let is_root = |(monomial, coefficient): &&(Monomial, Rat)| {
        coefficient.is_negative() && degree(monomial) != Rat::ONE
    };
    term.summands().iter().filter(is_root).collect()
}

/// Proves n w - Σ r >= 0, for n roots r of degree k. Each is below its tangent at w, as a function
/// of r^k: r^k/(k w^(k-1)) + (k-1) w/k - r = (r-w)² Σ_j j r^(k-1-j) w^(j-1)/(k w^(k-1)).
pub fn by_power_mean(search: &Search, goal: &Goal, term: &Term) -> Found {
    let summands = subtracted_roots(term);
    if summands.len() < LEAST_ROOTS || is_transcendental(term) {
        return Err(Stuck::at(goal));
    }
    let k = summands.iter().map(|(monomial, _)| degree(monomial)).max();
    let k = k.and_then(|k| k.to_i64()).filter(|k| *k <= MAX_DEGREE);
    let k = k.ok_or_else(|| Stuck::at(goal))?;

    let roots = Vec::from_iter(
        summands
            .into_iter()
            .map(|(monomial, c)| Term::single(monomial.clone(), -c)),
    );
    let bound = term + roots.iter().cloned().sum::<Term>();
    goal.region.require(&bound, Signs::POSITIVE)?;
    let w = bound.scaled(&Rat::new(1, roots.len() as i64));

    let mut parts = Vec::new();
    for r in &roots {
        let mut weight = Term::zero();
        for j in 1..k {
            let powers = r
                .integer_power(&(k - 1 - j).into())?
                .times(&w.integer_power(&(j - 1).into())?)?;
            weight = weight + powers.scaled(&Rat::new(j, k));
        }
        parts.push(Squares {
            factors: vec![weight.written(), w.written().pow(Expr::integer(1 - k))],
            squares: vec![(Rat::ONE, (r - &w).written())],
        });
    }

    let then = |subgoal: &Goal, _: &Term| search.prove(subgoal);
    search.by_then(goal, Step::Squares { parts }, &|_, rest| {
        without_divisors(search, rest, rest.as_sign()?.0, &then)
    })
}
