//! Young's inequality at each letter, for the centred loss h: its mean under the test law, less the
//! loss. What is left is a mean over the hypotheses of what `loss_cgf` or `loss_var` bounds.

use pinsker_evaluate::names;
use pinsker_kernel::language::{Expr, Name, Quantity, Range};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Step};

use super::problem::{
    Compared, Problem, W, Z, by_instance, by_tangent_of_log, letters, nothing_more, product,
    take_sum,
};
use crate::search::prove::search::Search;
use crate::search::prove::stuck::Found;
use crate::search::prove::tables::reals::as_real_numbers;
use crate::search::prove::tables::shapes::generic_box;

/// The goal is t E_P[h] <= KL + loss_cgf(t). For u = t h - loss_cgf(t), the summand is
/// p (y - 1 - log y), at y = q exp(u)/p.
pub fn by_cumulant(search: &Search, goal: &Goal, name: Quantity, tilt: &Term) -> Found {
    let problem = Problem(&goal.region);
    let Compared {
        letters,
        weight,
        p,
        q,
    } = problem.compared(name)?;
    let (scale, divergence) = problem.divergence_in(goal.as_sign()?.0)?;
    let cumulant = problem.variable_for(names::LOSS_CUMULANT)?;

    let exponent = tilt.times(&(problem.risk()? - problem.loss(Z)?))? - Term::var(&cumulant);
    let generic = generic_box(&goal.region, &[&exponent, &p, &q]);
    let (growth, weight) = (generic.exp(&exponent)?, weight.times(&scale)?);
    let young = divergence - p.times(&exponent)? + q.times(&(&growth - Term::one()))?;

    let ratio = generic.quotient(&q.times(&growth)?, &p)?;
    let multiple = weight.times(&p)?;
    let at_letters = |case: &Goal| by_tangent_of_log(search, case, &ratio, &multiple);
    let slack = (Term::one() - &growth).times(&scale)?;
    let rest = |rest: &Goal| by_worst_hypothesis(search, rest, name, &cumulant, &slack);
    take_sum(
        search,
        goal,
        (&letters, &[], &weight.times(&young)?),
        &at_letters,
        &rest,
    )
}

/// The goal is 2ab E_P[h] <= a² χ² + b² loss_var. The summand is (a (p-q) - b q h)²/q.
pub fn by_variance(search: &Search, goal: &Goal, name: Quantity, [a, b]: &[Term; 2]) -> Found {
    let problem = Problem(&goal.region);
    let Compared {
        letters,
        weight,
        p,
        q,
    } = problem.compared(name)?;
    let (scale, divergence) = problem.divergence_in(goal.as_sign()?.0)?;
    let variance = problem.variable_for(names::LOSS_VARIANCE)?;

    let tilt = b.times(&(problem.risk()? - problem.loss(Z)?))?;
    let change = a.times(&(&p - &q))?;
    let young = scale.times(&divergence)? - change.times(&tilt)?.scaled(&2.into())
        + product(&[&q, &tilt, &tilt])?;

    let root = change - q.times(&tilt)?;
    let multiple = generic_box(&goal.region, &[&weight, &q]).quotient(&weight, &q)?;
    let lemma = |v: &[Expr]| v[0].clone().pow(Expr::integer(2));
    let at_letters = |case: &Goal| {
        by_instance(
            search,
            case,
            &[(Range::default(), &root)],
            &lemma,
            (&multiple, &nothing_more),
        )
    };
    let slack = product(&[b, b, &Term::var(&variance)])? - tilt.times(&tilt)?;
    let rest = |rest: &Goal| by_worst_hypothesis(search, rest, name, &variance, &slack);
    take_sum(
        search,
        goal,
        (&letters, &[], &weight.times(&young)?),
        &at_letters,
        &rest,
    )
}

/// The goal is the mean of `slack`. Given the hypothesis, that is not negative, by the definition
/// of the `maximum`.
fn by_worst_hypothesis(
    search: &Search,
    goal: &Goal,
    name: Quantity,
    maximum: &Name,
    slack: &Term,
) -> Found {
    let problem = Problem(&goal.region);
    let mut outer = problem.compared(name)?.letters;
    outer.retain(|letter| *letter.name != *Z);
    let summand = product(&[&problem.reference(name)?, &problem.test(Z)?, slack])?;

    let member = Step::Member {
        of: maximum.clone(),
        at: vec![W.into()],
    };
    let at_hypothesis = |case: &Goal| {
        search.by_all(case, member.clone(), &|known| {
            as_real_numbers(search, known)
        })
    };
    take_sum(
        search,
        goal,
        (&outer, &letters(&[Z]), &summand),
        &at_hypothesis,
        &nothing_more,
    )
}
