//! Rules about averages: over the samples, and over what a pair of laws is conditional on.

use super::claim_of;
use crate::goal::Goal;
use crate::language::{
    Builtin, Claim, Comparison, Expr, GENERATOR_VARIABLE, Quantity, Range, Relation,
};
use crate::real::lower::ensure_well_formed;
use crate::rejection::{Rejection, ensure};
use crate::rules::Subgoals;
use crate::rules::extent::{Extents, is_affine};
use crate::rules::statement::restated;

/// A claim that is affine in the means over the samples is the mean of that claim for each sample.
pub fn each_sample(goal: &Goal) -> Subgoals {
    let (claim, given) = (claim_of(goal)?, goal.as_statement()?.1);
    ensure(
        !claim.relation.is_strict() && !claim.is_of_one_sample(),
        Rejection::NotWeakAboutAllSamples,
    )?;
    let mut extents = Extents::new(&goal.region, given);
    for side in claim.sides() {
        ensure(
            is_affine(&mut extents, side, &|part| part.for_one_sample().is_some())?,
            Rejection::NotAffineInSampleMeans,
        )?;
    }
    let at_sample =
        claim.map(|side| side.map_parts(&|part| part.for_one_sample().unwrap_or(part.clone())));
    let mut goals = extents.convexity();
    goals.push(restated(
        &goal.region,
        &at_sample,
        of_no_sample(given).collect(),
    ));
    Ok(goals)
}

/// What holds for any one sample, under hypotheses about that sample, holds for the first.
pub fn any_sample(goal: &Goal) -> Subgoals {
    let (claim, given) = (claim_of(goal)?, goal.as_statement()?.1);
    let is_first = |part: &Expr| part.as_quantity() == Some(Quantity::First);
    ensure(
        claim.parts().into_iter().any(is_first) && !claim.is_of_one_sample(),
        Rejection::NotAboutFirstSample,
    )?;
    let given = of_no_sample(given).map(|hypothesis| of_any_sample(&hypothesis));
    Ok(vec![restated(
        &goal.region,
        &of_any_sample(claim),
        given.collect(),
    )])
}

/// The comparison without `first`.
pub fn of_any_sample(comparison: &Comparison) -> Comparison {
    let opened = |part: &Expr| match part.as_quantity() {
        Some(Quantity::First) => part.children()[0].clone(),
        _ => part.clone(),
    };
    comparison.map(|side| side.map_parts(&opened))
}

/// A new sample is being taken, and what was known of another must be forgotten.
fn of_no_sample(given: &[Comparison]) -> impl Iterator<Item = Comparison> {
    given
        .iter()
        .filter(|hypothesis| !hypothesis.is_of_one_sample())
        .cloned()
}

/// Jensen's inequality: the average of φ(X) is at most φ of the average of X, if X >= 0 and φ is
/// concave on [0, inf). `shape` is φ(x).
pub fn jensen(goal: &Goal, shape: &Expr) -> Subgoals {
    let (claim, region) = (claim_of(goal)?, &goal.region);
    ensure_well_formed(shape)?;
    let (smaller, larger) = claim.ordered();
    let mismatch = || Rejection::NotJensen;
    let is_instance = |average: &&Expr| match average.as_call() {
        Some((Builtin::Quantity(mean), [inner])) if mean.is_average() => {
            *smaller == mean.of(shape.at(inner.clone())) && *larger == shape.at((*average).clone())
        }
        _ => false,
    };
    let average = larger
        .parts()
        .into_iter()
        .find(is_instance)
        .ok_or_else(mismatch)?;
    ensure(
        matches!(claim.relation, Relation::AtMost | Relation::AtLeast),
        Rejection::NotWeak,
    )?;
    // φ is defined at 0, and so continuous there.
    region
        .with_variable(&GENERATOR_VARIABLE.into(), Range::nonnegative())
        .lower(shape)?;
    let mut extents = Extents::new(region, goal.as_statement()?.1);
    // An average has the signs that its argument has at each point.
    let extent = extents.of(average)?;
    ensure(
        extent.is_nonnegative()
            && !extent.may_err
            && (extent.is_finite() || extents.rises_with(larger, average)?),
        Rejection::ArgumentOutOfRange,
    )?;
    let mut goals = extents.convexity();
    goals.push(Goal::statement(region, Claim::Convex(-shape.clone())));
    Ok(goals)
}
