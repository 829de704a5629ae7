//! Cancels what the normal form leaves standing. It has one exponential for each summand of an
//! exponent, so it does not see that exp(y/(1-a)) exp(-ay/(1-a)) is exp(y).

use pinsker_kernel::exact::Rat;
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Step, Through};

use super::linear::product_of;
use super::sides::Route;
use crate::search::prove::attempt::apply;
use crate::search::prove::forms::is_exponential;

/// Puts a shorter form for one product of exponentials, or for the quotients of the whole term.
pub fn cancelled(goal: &Goal) -> Option<Route> {
    let (region, term) = (&goal.region, goal.as_sign().ok()?.0);
    for (product, weight) in term.collect_by(|atom, _| is_exponential(atom)) {
        if product.factors().len() < 2 {
            continue;
        }
        let long = Term::single(product, Rat::ONE);
        let exponent = region.log(&long).ok()?;
        let shorter = exponent.reduced().ok()?;
        if shorter.summands().len() < exponent.summands().len() {
            return with_equal_power(goal, &weight, [&long, &region.exp(&shorter).ok()?]);
        }
    }

    let reduced = term.reduced().ok()?;
    let part = reduced.written();
    (2 * reduced.weight() <= term.weight())
        .then(|| Route::at(goal).beside(Step::Sum { part }, Vec::new()))?
}

/// Puts `short` for `long`, which has the same logarithm and stands in the goal with this weight.
fn with_equal_power(goal: &Goal, weight: &Term, [long, short]: [&Term; 2]) -> Option<Route> {
    let change = weight.times(&(long - short)).ok()?;
    let part = (goal.as_sign().ok()?.0 - change).written();
    let step = Step::Sum { part };

    let mut of_change = Route::at(&apply(goal, &step).ok()?.pop()?);
    for (larger, smaller) in [(long, short), (short, long)] {
        let logarithms = Step::Compare {
            smaller: smaller.written(),
            through: Through::Log,
        };
        of_change = of_change.knowing(&(larger - smaller), false, &[logarithms])?;
    }
    let parts = vec![product_of([(long - short).written(), weight.written()])];
    let steps = of_change
        .then(Step::Squares { parts })?
        .ending(Ok(Vec::new()));
    Route::at(goal).beside(step, steps.ok()?)
}
