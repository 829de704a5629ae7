//! A learning problem as random variables: the definitions of its informations.
//!
//! W is the hypothesis. Z is a sample, which the sign R picks from the pair S; or these are all n
//! samples, signs and pairs. Beside one sample there are the earlier samples E, the earlier signs B,
//! the other pairs O, and the difference D of the losses of W on the pair.

use super::{Free, claim_of, no_place_for};
use crate::goal::Goal;
use crate::language::{
    Builtin, Comparison, Divergence, Expr, Measure, Name, Quantity, independences,
};
use crate::rejection::{Rejection, ensure};
use crate::rules::Subgoals;
use crate::rules::extent::{Extents, is_affine};
use crate::rules::statement::restated;

fn measure(groups: [&str; 3], divergence: &Expr) -> Expr {
    let [of, with, given] = groups
        .map(|group| Vec::from_iter(group.chars().map(|letter| Name::from(letter.to_string()))));
    let divergence = Some(divergence.clone()).filter(|divergence| *divergence != shannon());
    Measure {
        of,
        with,
        given,
        divergence,
    }
    .written()
}

fn shannon() -> Expr {
    Expr::divergence(Divergence::Kl, [])
}

/// The two groups of variables whose information a name is, and what it is conditional on.
fn groups(name: Quantity) -> Option<[&'static str; 3]> {
    Some(match name {
        Quantity::Info | Quantity::Posterior | Quantity::SampleInfo => ["W", "Z", ""],
        Quantity::ConditionalInfo | Quantity::SuperInfo => ["W", "R", "S"],
        Quantity::ConditionalInfoGivenAll => ["W", "R", "SO"],
        Quantity::LossInfo => ["D", "R", ""],
        _ => return None,
    })
}

/// With no `mean`, the claim is about all the samples, or about one. With `mean`, it must be affine
/// in the informations, and is the mean of a claim about one sample: Shannon's information in all
/// the samples, or signs, is the sum of what each adds to those before it.
pub fn informations(goal: &Goal) -> Subgoals {
    let (claim, given) = (claim_of(goal)?, goal.as_statement()?.1);
    let has = |wanted: fn(Quantity) -> bool| {
        claim
            .parts()
            .into_iter()
            .filter_map(Expr::as_quantity)
            .any(wanted)
    };
    let (has_mean, has_all) = (
        has(|quantity| quantity == Quantity::Mean),
        has(Quantity::is_of_all_samples),
    );
    ensure(
        !(has_all && claim.is_of_one_sample()),
        Rejection::VariablesOfMixedSamples,
    )?;
    let mut translation = InformationTranslation {
        free: Free::new(&goal.region),
        extents: Extents::new(&goal.region, given),
        telescopes: has_mean,
    };
    for side in claim.sides().into_iter().filter(|_| has_mean) {
        let is_unknown = |part: &Expr| part.as_quantity().is_some_and(Quantity::is_of_all_samples);
        ensure(
            !claim.relation.is_strict() && is_affine(&mut translation.extents, side, &is_unknown)?,
            Rejection::NotAffineInInformations,
        )?;
    }
    let left = translation.outside(&claim.left)?;
    let claim = Comparison::new(left, claim.relation, translation.outside(&claim.right)?);

    let measures = Vec::from_iter(claim.parts().into_iter().filter_map(Expr::as_measure));
    let is_mentioned = |letter: &str| {
        measures
            .iter()
            .flat_map(Measure::names)
            .any(|name| **name == *letter)
    };
    let known = independences(is_mentioned);
    let hypotheses = given
        .iter()
        .filter(|hypothesis| hypothesis.setting().is_real())
        .cloned()
        .chain(known);
    let mut goals = translation.extents.convexity();
    goals.push(restated(
        &translation.free.region,
        &claim,
        hypotheses.collect(),
    ));
    Ok(goals)
}

struct InformationTranslation {
    free: Free,
    extents: Extents,
    telescopes: bool,
}

impl InformationTranslation {
    fn outside(&mut self, expr: &Expr) -> Result<Expr, Rejection> {
        expr.try_map_parts(&mut |part| match part.as_call() {
            _ if part.setting().is_real() => Ok(part.clone()),
            Some((Builtin::Quantity(Quantity::Mean), [inner])) => {
                ensure(
                    !inner.parts().into_iter().any(Expr::is_of_all_samples),
                    Rejection::MeanOfSeveralSamples,
                )?;
                self.outside(inner)
            }
            Some((Builtin::Quantity(name), [inner])) if groups(name).is_some() => {
                self.inside(inner, name)
            }
            _ => self.free.constant(part),
        })
    }

    fn inside(&mut self, expr: &Expr, name: Quantity) -> Result<Expr, Rejection> {
        let refused = || no_place_for(&name.of(expr.clone()));
        if self.telescopes && name.is_of_all_samples() {
            let [with, without] = match name {
                _ if *expr != shannon() => return Err(refused()),
                Quantity::SampleInfo => [["W", "EZ", ""], ["W", "E", ""]],
                _ => [["W", "BR", "SO"], ["W", "B", "SO"]],
            };
            let size = self.free.constant(&Quantity::SampleSize.value())?;
            return Ok(size * (measure(with, expr) - measure(without, expr)));
        }
        // A conditional f-information is the mean of the f-informations given each value.
        let is_divergence =
            |part: &Expr| matches!(part.as_call(), Some((Builtin::Divergence(_), _)));
        ensure(
            !name.is_conditional() || is_affine(&mut self.extents, expr, &is_divergence)?,
            Rejection::AverageNotAffine,
        )?;
        let groups = groups(name).ok_or_else(refused)?;
        expr.try_map_parts(&mut |part| match part {
            _ if part.setting().is_real() => Ok(part.clone()),
            _ if is_divergence(part) => Ok(measure(groups, part)),
            _ => self.free.constant(part),
        })
    }
}
