//! The proof rules. Each returns goals that together imply the one it was given.

mod algebraic;
mod calculus;
mod generator;
mod numeric;
mod pair;
mod reduction;
mod statement;
mod structure;
#[cfg(test)]
mod tests;

use super::rejection::ensure;
use super::{Goal, Rejection, Step};
use crate::exact::{Rat, meter};
use crate::language::{Range, parse_rational};

type Subgoals = Result<Vec<Goal>, Rejection>;

/// The most work that one step may take, so that a hostile certificate is refused quickly.
const MAX_STEP_WORK: u64 = 8_000_000;
const MAX_LIST: usize = 1000;

pub fn apply(goal: &Goal, step: &Step) -> Subgoals {
    meter::within(MAX_STEP_WORK, None, || dispatch(goal, step))
}

fn dispatch(goal: &Goal, step: &Step) -> Subgoals {
    meter::charge(
        20 + 4 * (goal.region.facts().len() + goal.region.ranges().len()) as u64 + goal.weight() / 1024 * 4096,
    )?;
    let longest_list = match step {
        Step::Split { ranges: list, .. } | Step::Pieces { joints: list } => list.len(),
        Step::Substitute { pieces, .. } => pieces.len(),
        Step::Pair { hypotheses, .. } => hypotheses.len(),
        Step::Pointwise { weights, .. } => weights.len(),
        _ => 0,
    };
    ensure(longest_list <= MAX_LIST, "a list is beyond the limit of 1000 entries")?;
    match step {
        Step::Split { var, ranges } => structure::split(goal, var, ranges),
        Step::Cases { term } => structure::cases(goal, term),
        Step::Lemma { term, strict, everywhere } => structure::lemma(goal, term, *strict, *everywhere),
        Step::Substitute { var, new, pieces } => structure::substitute(goal, var, new, pieces),
        Step::Absurd { term } => structure::absurd(goal, term),
        Step::Assume { hypothesis } => statement::assume(goal, *hypothesis),
        Step::Subtract => statement::subtract(goal),
        Step::Margin { margin, bounded, bound } => statement::margin(goal, margin, *bounded, bound),
        Step::Maximum => generator::maximum(goal),
        Step::Pieces { joints } => generator::pieces(goal, joints),
        Step::Differentiate => generator::differentiate(goal),
        Step::Evident => algebraic::evident(goal),
        Step::Sum { part } => algebraic::sum(goal, part),
        Step::Factor { factor, power } => algebraic::factor(goal, factor, *power),
        Step::Compare { smaller, through } => algebraic::compare(goal, smaller, *through),
        Step::Monotone { var, from, strictly } => calculus::monotone(goal, var, *from, *strictly),
        Step::Concave { var } => calculus::concave(goal, var),
        Step::Enclose { order, bits } => numeric::enclose(goal, *order, *bits),
        Step::Taylor { var, from, zeros, order, bits } => numeric::taylor(goal, var, *from, *zeros, *order, *bits),
        Step::Pair { hypotheses, interior } => pair::pair(goal, hypotheses, interior.as_ref()),
        Step::Pointwise { weights, constant, slope, ratio } => {
            reduction::pointwise(goal, weights, constant, slope, ratio)
        }
        Step::Tangents { low, high } => reduction::tangents(goal, low, high),
        Step::Gilardoni { divergence } => reduction::gilardoni(goal, divergence),
        Step::DataProcessing => reduction::data_processing(goal),
        Step::ConvexHull => reduction::convex_hull(goal),
    }
}

fn read_range(text: &str) -> Result<Range, Rejection> {
    Range::parse(text).map_err(Rejection::Invalid)
}

fn read_rational(text: &str) -> Result<Rat, Rejection> {
    parse_rational(text).map_err(Rejection::Invalid)
}
