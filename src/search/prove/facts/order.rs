//! The order in which the blackboard's modules are tried on a goal about real numbers.

use pinsker_kernel::Goal;
use pinsker_kernel::terms::Term;

use super::board::Board;
use super::cancelling::cancelled;
use super::functions::by_bounding_function;
use super::linear::by_transitivity;
use super::monotone::{by_bounds, by_denial};
use super::naming::{with_pinned_variable, with_root_named};
use super::powers::{by_outweighing, in_logarithms, is_compound_power};
use super::products::by_products;
use super::sides::{by_exponentiating, without_root};
use super::stationary::at_stationary_point;
use crate::budget::{HALF, MOST, QUARTER, THE_REST, THIRD};
use crate::search::prove::forms::{conditions, is_polynomial, is_transcendental};
use crate::search::prove::search::{Search, attempt, mostly};
use crate::search::prove::stuck::{Found, Stuck};

/// The modules that samples rule out quickly, and that leave a simpler goal if they apply.
pub fn before_calculus(search: &Search, goal: &Goal, term: &Term) -> Found {
    let mut failure = Stuck::at(goal);
    let count = conditions(&goal.region).count();
    if count == 0 && term.variables().len() < 2 {
        return Err(failure);
    }

    if count > 0
        && let Some(steps) = by_exponentiating(goal)
    {
        return Ok(steps);
    }

    let has_powers = term.powers().any(|(atom, _)| is_compound_power(atom));
    let board = Board::of(&goal.region, None)?;
    let plainer = with_pinned_variable(goal, &board)?
        .or_else(|| has_powers.then(|| cancelled(goal))?)
        .or_else(|| (count > 0).then(|| with_root_named(goal).or_else(|| without_root(goal)))?);
    if let Some(route) = plainer {
        attempt!(
            failure,
            THE_REST,
            mostly(|| route.ending(search.prove(&route.goal)))
        );
    }
    if has_powers && let Some(route) = in_logarithms(goal) {
        attempt!(failure, MOST, route.ending(search.prove(&route.goal)));
    }

    let is_rational = is_polynomial(&term.cleared()?.1);
    if count > 0 && (!is_rational || board.slacks.len() > 2) {
        attempt!(failure, HALF, by_transitivity(search, goal, term));
    }
    if is_rational && board.slacks.len() > 2 {
        attempt!(failure, QUARTER, by_products(search, goal));
    }
    if count > 0 && !is_rational {
        attempt!(failure, MOST, by_bounds(search, goal, &board));
    }
    let has_harder_fact = board.slacks.iter().any(is_transcendental) && !is_transcendental(term);
    if has_harder_fact && search.removals.get() == 0 {
        attempt!(failure, THIRD, by_denial(search, goal));
    }

    if has_powers && search.derivatives.get() == 0 {
        attempt!(failure, HALF, by_outweighing(search, goal, &board));
        attempt!(failure, HALF, at_stationary_point(search, goal, &board));
    }
    Err(failure)
}

/// The modules that wait until differentiation has had its turn, since that gives shorter proofs.
pub fn after_calculus(search: &Search, goal: &Goal, term: &Term) -> Found {
    let mut failure = Stuck::at(goal);
    let board = Board::of(&goal.region, None)?;
    let holds = |rest: &Term| board.seems_nonnegative(rest);
    attempt!(
        failure,
        HALF,
        by_bounding_function(search, goal, &|_| true, &holds)
    );
    if !term.powers().any(|(atom, _)| is_compound_power(atom)) {
        attempt!(failure, HALF, at_stationary_point(search, goal, &board));
    }
    Err(failure)
}
