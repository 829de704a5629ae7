//! What a sign says of the hypothesis, given the pair, is at most what the sample says.
//!
//! Let m be the mixture of the posteriors at the two values of the pair. The difference of the two
//! informations is the mean of KL(m||P_W).

use pinsker_kernel::Goal;
use pinsker_kernel::exact::Rat;

use super::problem::{
    Problem, W, Y, Z, by_tangent_of_log, letters, nothing_more, product, take_sum,
};
use crate::search::prove::search::Search;
use crate::search::prove::stuck::Found;
use crate::search::prove::tables::shapes::generic_box;

pub fn against_mixture(search: &Search, goal: &Goal) -> Found {
    let problem = Problem(&goal.region);
    let (first, second, marginal) = (
        problem.posterior(Y)?,
        problem.posterior(Z)?,
        problem.marginal()?,
    );
    let mixture = (&first + &second).scaled(&Rat::HALF);
    let pair = product(&[&problem.train(Y)?, &problem.train(Z)?])?;

    let generic = generic_box(&goal.region, &[&mixture, &marginal]);
    let ratio = generic.quotient(&marginal, &mixture)?;
    let weight = pair.times(&mixture)?;
    let summand = pair.times(&(&marginal - &mixture))? - weight.times(&generic.log(&ratio)?)?;

    let at_letters = |case: &Goal| by_tangent_of_log(search, case, &ratio, &weight);
    take_sum(
        search,
        goal,
        (&letters(&[W, Y, Z]), &[], &summand),
        &at_letters,
        &nothing_more,
    )
}
