//! Rényi's divergence increases with its order. That may be all that ties two sums of a goal.

use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Region, Signs, Step};

use super::members::{Member, Pair, ratio_variable};
use crate::budget::HALF;
use crate::search::numeric::Survey;
use crate::search::prove::attempt::apply;
use crate::search::prove::search::{Search, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::tables::reals::as_real_numbers;

/// A member whose generator has the second derivative c x^(a-2): the order a, and Rényi's
/// divergence of that order in terms of the member.
fn as_renyi(region: &Region, member: &Member) -> Option<[Term; 2]> {
    let (ratios, x) = (region.with_ratio(), ratio_variable());
    let quotient = |above: &Term, below: &Term| ratios.quotient(above, below).ok()?.reduced().ok();
    ratios.require_smooth(&member.generator, &x).ok()?;
    let curvature = member.generator.derivative(&x).ok()?.derivative(&x).ok()?;
    let growth = curvature.derivative(&x).ok()?.times(&Term::var(&x)).ok()?;

    let at_one = |term: &Term| ratios.substitute(term, &[(x.clone(), Term::one())]).ok();
    let elasticity = quotient(&at_one(&growth)?, &at_one(&curvature)?)?;
    let is_power = (growth - elasticity.times(&curvature).ok()?)
        .vanishes()
        .ok()?;
    let excess = elasticity + Term::one();
    let order = &excess + Term::one();
    if !is_power || region.sign(&order).ok()? != Signs::POSITIVE {
        return None;
    }

    let above_least = Term::var(&member.name) - at_one(&member.generator)?;
    if excess.is_empty() {
        return Some([order, quotient(&above_least, &at_one(&curvature)?)?]);
    }
    let scale = quotient(&order.times(&excess).ok()?, &at_one(&curvature)?)?;
    let power_sum = Term::one() + scale.times(&above_least).ok()?;
    let renyi = region
        .quotient(&region.log(&power_sum).ok()?, &excess)
        .ok()?;
    Some([order, renyi])
}

/// Proves that one such divergence is at most another, if the goal then follows by arithmetic.
pub fn by_orders(search: &Search, goal: &Goal, pair: &Pair) -> Found {
    let mut failure = Stuck::at(goal);
    let members = pair.members.iter();
    let known = Vec::from_iter(members.filter_map(|member| as_renyi(&goal.region, member)));

    for [lower, smaller] in &known {
        for [higher, larger] in &known {
            if higher == lower || !goal.region.is_nonpositive(&(lower - higher)) {
                continue;
            }
            let term = (larger - smaller).written();
            let lemma = Step::Lemma {
                term,
                strict: false,
                everywhere: false,
            };
            let Ok(goals) = apply(goal, &lemma) else {
                continue;
            };
            if Survey::of(&pair.term, &goals[1].region)?.negative.is_some() {
                continue;
            }

            // The lemma is proved last, and so only if it has helped.
            attempt!(
                failure,
                HALF,
                nested(&search.orders, 1, || {
                    let rest = as_real_numbers(search, &goals[1])?;
                    Ok([vec![lemma.clone()], search.prove(&goals[0])?, rest].concat())
                })
            );
        }
    }
    Err(failure)
}
