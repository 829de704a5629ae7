//! Chooses the reduction for a goal about the divergences of a pair.

use pinsker_kernel::exact::{Rat, meter};
use pinsker_kernel::language::Function;
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{Goal, Member, Signs, Step, Through};

use super::pointwise::by_pointwise_comparison;
use super::relations::{by_multiplier, by_orders, identify, through_hypothesis};
use super::tangents::by_two_tangents;
use crate::budget::{HALF, QUARTER, SIXTH, THE_REST, THIRD};
use crate::search::numeric::Survey;
use crate::search::prove::attempt::apply;
use crate::search::prove::forms::{
    TV, conditions, has_variable, is_transcendental, linear_part, mentioned,
};
use crate::search::prove::polynomial::squares::by_squares;
use crate::search::prove::real::algebraic::{compare_sides, factorise};
use crate::search::prove::real::whole_box::on_whole_box;
use crate::search::prove::search::{Search, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};

const MAX_REWRITES: usize = 4;

pub fn of_pair(search: &Search, goal: &Goal, term: &Term) -> Found {
    let mut failure = Stuck::at(goal);
    // If the term is nonnegative on the whole box, the joint range does not matter.
    let on_box = Survey::of(term, &goal.region)?.negative.is_none();
    if on_box {
        attempt!(failure, QUARTER, on_whole_box(search, goal, term));
    }

    attempt!(failure, THE_REST, identify(search, goal, term));
    attempt!(failure, THIRD, by_orders(search, goal, term));
    if conditions(&goal.region).next().is_some() {
        attempt!(failure, SIXTH, by_squares(search, goal, term, 0));
    }

    let linear = linear_part(goal, term);
    let may_rise = |(_, weight): &(&Member, Term)| {
        Survey::of(weight, &goal.region).is_ok_and(|survey| survey.negative.is_none())
    };
    let lower_bound = linear.as_ref().filter(|(weights, rest)| {
        !weights.is_empty()
            && weights.iter().all(may_rise)
            && !rest.mentions("RMAX")
            && !rest.mentions("RMIN")
    });

    // A supporting line of the joint range, with its slope as a parameter.
    if let Some((_, rest)) = lower_bound
        && is_transcendental(rest)
        && rest.mentions(TV)
        && rest.linear_in(&TV.into()).is_some()
    {
        attempt!(failure, HALF, search.by(goal, Step::DataProcessing));
    }
    // A lower bound that is curved in TV is of Pinsker's kind.
    if let Some((weights, rest)) = lower_bound
        && rest.linear_in(&TV.into()).is_none()
    {
        for (member, _) in weights {
            attempt!(failure, QUARTER, gilardoni(search, goal, member));
        }
    }

    attempt!(failure, HALF, by_pointwise_comparison(search, goal, term));
    attempt!(failure, THIRD, by_multiplier(search, goal, term));
    if let Some((weights, _)) = lower_bound {
        // Two points give the shortest proofs, where their derivative has a plain sign.
        let small = |step| meter::within(60_000, None, || search.by(goal, step));
        if weights
            .iter()
            .all(|(member, _)| member.generator.size() < 12)
        {
            attempt!(failure, QUARTER, small(Step::DataProcessing));
        }
        attempt!(failure, THE_REST, by_two_tangents(search, goal, weights));
    }

    // The reductions above need the divergences to stand outside roots and logarithms.
    if linear.is_none()
        || term
            .cleared()?
            .0
            .powers()
            .any(|(atom, _)| has_variable(atom))
        || !is_transcendental(term)
    {
        attempt!(
            failure,
            HALF,
            nested(&search.cuts, MAX_REWRITES, || isolate(search, goal, term))
        );
    }

    // These take a theorem on trust and leave two variables, so they come late.
    attempt!(failure, HALF, search.by(goal, Step::DataProcessing));
    attempt!(failure, HALF, search.by(goal, Step::ConvexHull));
    attempt!(failure, THE_REST, through_hypothesis(search, goal, term));
    Err(failure)
}

/// Applies Gilardoni's theorem, unless it leaves a term in TV alone that is false at a sample.
fn gilardoni(search: &Search, goal: &Goal, member: &Member) -> Found {
    let step = Step::Gilardoni {
        divergence: member.name.clone(),
    };
    if let Ok(goals) = apply(goal, &step)
        && let Some(left) = goals.last()
        && mentioned(left, left.as_sign()?.0)
            .iter()
            .all(|member| *member.name == *TV)
        && Survey::of(left.as_sign()?.0, &left.region)?
            .negative
            .is_some()
    {
        return Err(Stuck::at(goal));
    }
    search.by(goal, step)
}

/// Rewrites the goal so that the divergences come out from under roots, logarithms and
/// fractions.
fn isolate(search: &Search, goal: &Goal, term: &Term) -> Found {
    let mut failure = Stuck::at(goal);
    let hides = |atom: &Atom| hides_divergence(goal, atom);
    if let Some(found) = factorise(search, goal, term)? {
        return found;
    }

    let (unit, _) = term.cleared()?;
    if unit
        .powers()
        .any(|(atom, _)| has_variable(atom) && !matches!(atom, Atom::Apply(Function::Exp, _)))
        && goal.region.sign(&unit)?.is_strict()
    {
        let factor = if goal.region.sign(&unit)? == Signs::POSITIVE {
            unit
        } else {
            -unit
        };
        attempt!(failure, HALF, {
            let factor = factor.written();
            search.by(goal, Step::Factor { factor, power: 1 })
        });
    }

    if term.powers().any(|(atom, exponent)| {
        !exponent.is_integer()
            && has_variable(atom)
            && !matches!(atom, Atom::Apply(Function::Exp, _))
    }) {
        attempt!(failure, THE_REST, compare_sides(search, goal, term, false));
    }
    if term
        .atoms()
        .into_iter()
        .any(|atom| matches!(atom, Atom::Apply(Function::Exp, _)) && hides(atom))
    {
        attempt!(failure, THE_REST, compare_sides(search, goal, term, true));
    }

    // A logarithm is divided by its weight first, so that exponentiating leaves no power.
    let mut logarithms =
        term.collect_by(|atom, _| matches!(atom, Atom::Apply(Function::Log, _)) && hides(atom));
    logarithms.retain(|monomial, _| !monomial.is_one());
    if let Some(weight) = logarithms.values().next()
        && mentioned(goal, weight).is_empty()
    {
        let size = goal.region.abs(weight)?;
        if size != Term::one() {
            let divide = Step::Factor {
                factor: size.written(),
                power: 1,
            };
            return search.by_then(goal, divide, &|index, subgoal| match index {
                0 => search.prove(subgoal),
                _ => exponentiate(search, subgoal, &hides),
            });
        }
        attempt!(failure, THE_REST, exponentiate(search, goal, &hides));
    }
    Err(failure)
}

/// Whether the argument of an atom mentions a divergence other than TV.
fn hides_divergence(goal: &Goal, atom: &Atom) -> bool {
    let Some(inner) = atom.argument() else {
        return false;
    };
    mentioned(goal, inner)
        .iter()
        .any(|member| *member.name != *TV)
}

/// Puts the logarithms with a positive sign on one side, or else those with a negative sign.
fn exponentiate(search: &Search, goal: &Goal, hides: &dyn Fn(&Atom) -> bool) -> Found {
    let term = goal.as_sign()?.0;
    let logarithms = |positive: bool| -> Term {
        let wanted = |(monomial, coefficient): &&(Monomial, Rat)| {
            coefficient.is_positive() == positive
                && monomial.factors().iter().any(|(atom, _)| hides(atom))
        };
        term.summands().iter().filter(wanted).cloned().collect()
    };

    let larger = logarithms(true);
    let smaller = if larger.is_empty() {
        -logarithms(false)
    } else {
        larger - term
    };
    search.by(
        goal,
        Step::Compare {
            smaller: smaller.written(),
            through: Through::Exp,
        },
    )
}
