//! Sums of the form Σ q g(p/q), for two laws: the order in which their methods are tried.
//!
//! Such a sum is the mean under Q of a function of one ratio, so the best summand can be worked
//! out, where the other methods must find it among a few. The steps are those for any sum.

mod ends;
mod isolate;
mod leaves;
mod lemmas;
mod members;

mod pinsker;
mod pointwise;
mod ranges;
mod relations;
mod tangent_points;
mod tangents;
mod two_letters;

use pinsker_kernel::exact::{Rat, meter};
use pinsker_kernel::language::{Expr, Side};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Step};

use super::reals::as_real_numbers;
use crate::budget::{A_GLANCE, HALF, MOST, QUARTER, SIXTH, THE_REST, THIRD};
use crate::search::numeric::Survey;
use crate::search::prove::forms::{conditions, has_variable, is_polynomial, is_transcendental};
use crate::search::prove::polynomial::squares::by_squares;
use crate::search::prove::search::{Search, attempt};
use crate::search::prove::stuck::{Found, Stuck};
use ends::at_an_end;
use isolate::isolate;
use members::Member;
pub use members::Pair;

use pinsker::by_quadratic_bound;
use pointwise::by_pointwise_comparison;
use ranges::{apart_from_end, gap_above_tangent, missing_bounds, with_bounds};
use relations::{by_multiplier, identify, through_hypothesis};
use tangents::by_two_tangents;
use two_letters::{by_data_processing, by_joint_range};

/// What is left of a round in which data processing has had enough work.
const FAIR_WORK: u64 = 1_000_000;
/// The margins by which a strict goal may hold.
const MARGINS: [i64; 2] = [1000, 1_000_000_000_000];

pub fn by_ratios(search: &Search, goal: &Goal, pair: &Pair) -> Found {
    let mut failure = Stuck::at(goal);
    let bounds = missing_bounds(goal, pair)?;
    if bounds.is_empty() {
        return on_ranges(search, goal, pair);
    }

    // A polynomial seldom needs the ranges of its variables, and its proof is shorter without them.
    if is_polynomial(&pair.term) && pair.extremes.is_empty() && pair.term.as_rat().is_none() {
        attempt!(failure, QUARTER, by_one_summand(search, goal, pair));
    }
    with_bounds(
        search,
        goal,
        pair,
        &bounds,
        &|bounded| match Pair::of(bounded) {
            Some(pair) => on_ranges(search, bounded, &pair),
            None => search.prove(bounded),
        },
    )
}

/// The term as a sum of members that each raise it, and a rest in TV.
fn lower_bound(pair: &Pair) -> Option<(Vec<(&Member, Term)>, Term)> {
    let (weights, rest) = pair.linear_part()?;
    grows_with(pair, &weights).then_some((weights, rest))
}

/// Whether the term grows with the divergence of each of these members, in which it has these slopes.
fn grows_with(pair: &Pair, slopes: &[(&Member, Term)]) -> bool {
    let ratios = pair.bounding_box.with_ratio();
    let is_convex = |(member, slope): &(&Member, Term)| {
        let weighted = gap_above_tangent(&pair.bounding_box, member)?
            .times(slope)
            .ok()?;
        Some(Survey::of(&weighted, &ratios).ok()?.negative.is_none())
    };
    !slopes.is_empty()
        && !pair.has_extreme(&pair.term)
        && slopes.iter().all(|slope| is_convex(slope) == Some(true))
}

/// Data processing, for a term that is not linear in the divergences.
fn by_monotonicity(search: &Search, goal: &Goal, pair: &Pair) -> Found {
    let mut slopes = Vec::new();
    for member in pair.mentioned(&pair.term) {
        if !pair.is_variation(member) {
            slopes.push((member, pair.term.derivative(&member.name)?));
        }
    }
    if pair.linear_part().is_some() || !grows_with(pair, &slopes) {
        return Err(Stuck::at(goal));
    }

    // Where a divergence is 0, the laws are equal.
    for (member, _) in &slopes {
        let again = |inside: &Goal| by_monotonicity(search, inside, pair);
        if let Some(found) = apart_from_end(search, goal, &member.name, Side::Lower, &again) {
            return found;
        }
    }
    by_data_processing(search, goal, pair, &slopes)
}

/// The methods that need one summand, and no theorem.
fn by_one_summand(search: &Search, goal: &Goal, pair: &Pair) -> Found {
    let mut failure = Stuck::at(goal);
    // A lower bound that is curved in TV is of Pinsker's kind.
    if let Some(variation) = &pair.variation
        && pair.term.linear_in(variation).is_none()
        && let Some((weights, _)) = lower_bound(pair)
    {
        for weighted in &weights {
            attempt!(
                failure,
                THIRD,
                by_quadratic_bound(search, goal, pair, weighted)
            );
        }
    }
    attempt!(
        failure,
        THE_REST,
        by_pointwise_comparison(search, goal, pair)
    );
    Err(failure)
}

/// The methods for a term that is linear in the members other than TV, and grows with each.
fn by_lower_bounds(search: &Search, goal: &Goal, pair: &Pair) -> Found {
    let mut failure = Stuck::at(goal);
    let (weights, rest) = lower_bound(pair).ok_or_else(Stuck::default)?;

    // A supporting line of the joint range may have its slope as a parameter.
    let is_line = (pair.variation.iter()).all(|variation| rest.linear_in(variation).is_some());
    if is_line && is_transcendental(&rest) {
        attempt!(
            failure,
            HALF,
            by_data_processing(search, goal, pair, &weights)
        );
    }
    attempt!(
        failure,
        THE_REST,
        by_two_tangents(search, goal, pair, (&weights, &rest))
    );
    attempt!(
        failure,
        HALF,
        by_data_processing(search, goal, pair, &weights)
    );
    Err(failure)
}

/// Each variable is by now confined to the values that some pair gives it.
fn on_ranges(search: &Search, goal: &Goal, pair: &Pair) -> Found {
    let (term, strict) = goal.as_sign()?;
    let mut failure = Stuck::at(goal);
    attempt!(failure, HALF, at_an_end(search, goal, pair));
    if term.as_rat().is_some() {
        return Err(failure);
    }

    // If the term is nonnegative on the whole box, the joint range does not matter.
    let survey = Survey::of(term, &pair.bounding_box)?;
    if survey.negative.is_none() && survey.inhabited {
        attempt!(failure, QUARTER, as_real_numbers(search, goal));
    }
    attempt!(failure, THE_REST, identify(search, goal, pair));
    if conditions(&pair.bounding_box).next().is_some() {
        let share = if is_transcendental(term) {
            A_GLANCE
        } else {
            SIXTH
        };
        attempt!(failure, share, by_squares(search, goal, term, 0));
    }

    let directly = |goal: &Goal, pair: &Pair| {
        let mut failure = Stuck::at(goal);
        attempt!(failure, HALF, by_one_summand(search, goal, pair));
        attempt!(failure, THE_REST, by_lower_bounds(search, goal, pair));
        if pair.term == *goal.as_sign()?.0 && pair.linear_part().is_none() {
            attempt!(failure, HALF, isolate(search, goal, pair));
        }
        Err(failure)
    };
    attempt!(failure, HALF, by_one_summand(search, goal, pair));

    attempt!(failure, THIRD, by_multiplier(search, goal, pair, &directly));
    attempt!(failure, THE_REST, by_lower_bounds(search, goal, pair));

    if strict {
        // The term may be 0 only at an end that no pair of this case reaches.
        if let [member] = pair.mentioned(term)[..] {
            let inside = |inside: &Goal| search.prove_screened(inside);
            let found = || apart_from_end(search, goal, &member.name, Side::Upper, &inside);
            attempt!(failure, HALF, found().ok_or_else(Stuck::default)?);
        }
        for denominator in MARGINS {
            let part = Expr::rational(&Rat::new(1, denominator));
            attempt!(failure, HALF, search.by(goal, Step::Sum { part }));
        }
    }

    // The methods above need the divergences to stand outside roots and logarithms.
    let has_denominator = (term.cleared()?.0.powers()).any(|(atom, _)| has_variable(atom));
    if pair.linear_part().is_none() || has_denominator || !is_transcendental(term) {
        attempt!(failure, HALF, isolate(search, goal, pair));
    }

    let mut untrusting = Stuck::default();
    attempt!(untrusting, MOST, by_monotonicity(search, goal, pair));
    failure.exhausted |= untrusting.exhausted;

    // This takes a theorem on trust, so it waits until data processing has had a fair chance.
    if !untrusting.exhausted || meter::remaining() > FAIR_WORK {
        attempt!(failure, HALF, by_joint_range(search, goal, pair));
    }
    attempt!(
        failure,
        THE_REST,
        through_hypothesis(search, goal, pair, &directly)
    );
    Err(failure)
}
