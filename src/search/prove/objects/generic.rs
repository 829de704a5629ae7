//! A claim about every generator: from Fenchel and Young's inequality, or from Gilardoni's.

use pinsker_evaluate::names;
use pinsker_kernel::Goal;
use pinsker_kernel::language::{Comparison, Expr, Generic, Name, OfGenerator, Relation};

use super::combining::{CombinePlan, at_most, by_halves, by_lemmas, by_reduction, replaced};
use crate::budget::{HALF, THE_REST};
use crate::search::prove::search::{Search, attempt, mostly};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::tables::by_expanding;

/// Gilardoni's inequality: with f''(1), or with σ² = 1/(4 f''(1)).
fn quadratic_bounds(generator: &Name) -> [Comparison; 2] {
    let [second, sigma] = [OfGenerator::F2, OfGenerator::Sigma]
        .map(|name| Expr::call(name, [Expr::generic_formula(generator)]));
    let (two, divergence) = (|| Expr::integer(2), Expr::generic_divergence(generator));
    let squared = Expr::divergence(names::TV, []).pow(two());
    [
        at_most(&(two() * second * squared.clone()), &divergence),
        at_most(&squared, &(two() * sigma.pow(two()) * divergence)),
    ]
}

fn young_bound(generator: &Name, point: &Expr, slope: &Expr) -> Comparison {
    let value = Generic::Value.of(generator, Some(point.clone()));
    let conjugate = Generic::Conjugate.of(generator, Some(slope.clone()));
    at_most(&(point.clone() * slope.clone()), &(value + conjugate))
}

fn young_equality(generator: &Name, slope: &Expr) -> Comparison {
    let point = Generic::Maximiser.of(generator, Some(slope.clone()));
    Comparison {
        relation: Relation::Equal,
        ..young_bound(generator, &point, slope)
    }
}

/// The points at which the statement takes the generator, or its conjugate.
fn points(stated: &[&Comparison], wanted: Generic) -> Vec<Expr> {
    let mut points = Vec::new();
    for part in stated.iter().flat_map(|comparison| comparison.parts()) {
        if let Some((generic, _, Some(point))) = part.as_generic()
            && generic == wanted
            && !points.contains(point)
        {
            points.push(point.clone());
        }
    }
    points
}

/// The mean under P of `slope`, written with the means that the statement has, if it is affine in
/// these.
fn mean_of(slope: &Expr, stated: &[&Comparison]) -> Expr {
    let parts = stated.iter().flat_map(|comparison| comparison.parts());
    let means = parts.filter(|part| part.as_quantity() == Some(names::MEAN_UNDER_P));
    let g = names::FUNCTION_VALUE.value();
    let mut written = means.map(|mean| replaced(slope, mean.children()[0], mean));
    let found = written.find(|candidate| !candidate.parts().contains(&&g));
    found.unwrap_or_else(|| names::MEAN_UNDER_P.of(slope.clone()))
}

pub fn for_every_generator(
    search: &Search,
    goal: &Goal,
    claim: &Comparison,
    given: &[Comparison],
    generator: &Name,
) -> Found {
    let mut failure = Stuck::at(goal);
    let is_side_condition =
        |hypothesis: &Comparison| hypothesis.is_condition34() || is_below_recession(hypothesis);
    let is_fact =
        |hypothesis: &Comparison| !is_side_condition(hypothesis) && !hypothesis.parts().is_empty();
    let hypotheses = Vec::from_iter((0..given.len()).filter(|&index| is_fact(&given[index])));
    let stated = Vec::from_iter(hypotheses.iter().map(|&index| &given[index]).chain([claim]));

    // A hypothesis that bounds a mean is most likely to be chained with a lemma.
    if hypotheses.is_empty() {
        attempt!(failure, HALF, by_expanding(search, goal, claim, given));
    }

    // Young's inequality for each point and slope in the statement, with equality at a maximiser.
    let mut lemmas = Vec::new();
    let mut arguments = points(&stated, Generic::Value);
    for slope in points(&stated, Generic::Maximiser) {
        let lemma = young_equality(generator, &slope);
        lemmas.push(lemma);
        let point = Generic::Maximiser.of(generator, Some(slope));
        if !arguments.contains(&point) {
            arguments.push(point);
        }
    }
    for point in arguments {
        for slope in points(&stated, Generic::Conjugate) {
            lemmas.push(young_bound(generator, &point, &slope));
        }
    }

    for slope in given.iter().filter_map(recession_bounds) {
        let conjugate =
            names::MEAN_UNDER_Q.of(Generic::Conjugate.of(generator, Some(slope.clone())));
        lemmas.push(at_most(
            &mean_of(slope, &stated),
            &(Expr::generic_divergence(generator) + conjugate),
        ));
    }

    if lemmas.is_empty() && claim.setting().has_structure() {
        attempt!(
            failure,
            THE_REST,
            mostly(|| by_reduction(search, goal, claim, given))
        );
    } else if lemmas.is_empty() && given.contains(&Comparison::meets_condition34(generator)) {
        let has_sigma = stated.iter().any(|comparison| {
            comparison.slacks()[0].calls(|name| name == OfGenerator::Sigma.into())
        });
        lemmas.push(quadratic_bounds(generator)[usize::from(has_sigma)].clone());
    }

    if !lemmas.contains(claim) {
        let plan = CombinePlan {
            hypotheses: hypotheses.clone(),
            ..CombinePlan::of(lemmas.clone(), [])
        };
        attempt!(failure, HALF, by_lemmas(search, goal, &plan));
        if !plan.hypotheses.is_empty() {
            attempt!(
                failure,
                HALF,
                by_lemmas(search, goal, &CombinePlan::of(lemmas, []))
            );
        }
    }
    if !hypotheses.is_empty() {
        attempt!(failure, THE_REST, by_expanding(search, goal, claim, given));
    }
    attempt!(failure, THE_REST, by_halves(search, goal, claim));
    Err(failure)
}

fn is_below_recession(hypothesis: &Comparison) -> bool {
    let (_, larger) = hypothesis.ordered();
    matches!(larger.as_generic(), Some((Generic::Recession, ..)))
}

/// The h of a hypothesis `sup(h) <= recession(f)`.
fn recession_bounds(hypothesis: &Comparison) -> Option<&Expr> {
    let (smaller, _) = hypothesis.ordered();
    let is_bound = is_below_recession(hypothesis) && smaller.as_quantity()? == names::SUPREMUM;
    is_bound.then(|| smaller.children()[0])
}
