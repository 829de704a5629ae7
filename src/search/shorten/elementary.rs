//! The proofs that a textbook would give of the sign of a term.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Comparison, Expr, Function, Name, Parsed, Side};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Goal, Region, Signs, Step};

use super::tangent::Tangent;
use super::tree::Tree;
use crate::notation;
use crate::search::prove::{apply, prove_goal};

/// The most tangents that are used at one goal.
const MAX_TANGENTS: usize = 3;

fn evident(goal: &Goal) -> Option<Tree> {
    Tree::by(goal, Step::EVIDENT, |_, _| None)
}

/// The sign is evident, perhaps once a square is taken out.
pub fn outright(goal: &Goal) -> Option<Tree> {
    evident(goal).or_else(|| {
        let factors = goal.as_sign().ok()?.0.cleared().ok()?.1.factors().ok()?;
        let (factor, power) = factors.into_iter().find(|(_, power)| power % 2 == 0)?;
        Tree::by(
            goal,
            Step::Factor {
                factor: factor.written(),
                power,
            },
            |_, subgoal| evident(subgoal),
        )
    })
}

/// By one or two derivatives, whose sign is plain.
pub fn by_calculus(goal: &Goal) -> Option<Tree> {
    let variables = goal.as_sign().ok()?.0.variables();
    let mut steps = Vec::new();
    for var in variables.iter().filter(|_| variables.len() <= 3) {
        steps.extend(Side::BOTH.map(|from| Step::Monotone {
            var: var.clone(),
            from,
            strictly: goal.as_sign().is_ok_and(|(_, strict)| strict),
        }));
        let others = variables.iter().filter(|name| *name != var).map(Term::var);
        let points = [Rat::ZERO, Rat::ONE, Rat::HALF]
            .map(Term::from)
            .into_iter()
            .chain(others);
        steps.extend(points.map(|at| Step::Convex {
            var: var.clone(),
            at: at.written(),
        }));
    }
    steps
        .into_iter()
        .find_map(|step| Tree::by(goal, step, |_, subgoal| outright(subgoal)))
}

/// By log y <= y - 1, or by 1 + y <= exp y. Neither may be the `statement` itself.
pub fn by_tangents(goal: &Goal, statement: &Parsed) -> Option<Tree> {
    let is_it = |tangent: Tangent| {
        let at = |(name, _): &(Name, _)| tangent.at(Expr::var(name));
        let region = Region::new(&statement.domain);
        let slack = |comparison: &Comparison| region.lower(&comparison.slacks()[0]).ok();
        let mut slacks = statement
            .domain
            .ranges
            .iter()
            .filter_map(|var| slack(&at(var)));
        slacks.any(|term| {
            statement
                .claim
                .links()
                .iter()
                .any(|link| slack(link).as_ref() == Some(&term))
        })
    };
    (!is_it(Tangent::Logarithm) && !is_it(Tangent::Exponential)).then_some(())?;
    (1..=MAX_TANGENTS).find_map(|most| with_tangents(goal, most))
}

fn with_tangents(goal: &Goal, most: usize) -> Option<Tree> {
    let Some(fewer) = most.checked_sub(1) else {
        return outright(goal);
    };
    let term = goal.as_sign().ok()?.0;
    let mut candidates = of_logarithms(goal, term)
        .into_iter()
        .chain(of_exponentials(goal, term));
    candidates.find_map(|(tangent, point, weight)| {
        let step = tangent.step(goal, &point, &weight);
        let [_, rest] = &apply(goal, &step).ok()?[..] else {
            return None;
        };
        let mut rest = with_tangents(rest, fewer);
        rest.as_ref()?;
        Tree::by(goal, step, |index, subgoal| match index {
            0 => Tree::of(subgoal.clone(), &mut prove_goal(subgoal).ok()?.iter()),
            _ => rest.take(),
        })
    })
}

/// A tangent, the point at which it is used, and its positive weight.
type Use = (Tangent, Term, Term);

/// Logarithms whose coefficients are proportional are one logarithm, perhaps of a root or a square.
fn of_logarithms(goal: &Goal, term: &Term) -> Vec<Use> {
    let mut groups = notation::logarithms(term, |weight| goal.region.is_negative(weight));
    groups.retain(|(weight, _)| goal.region.require(weight, Signs::NONNEGATIVE).is_ok());
    let mut uses = Vec::new();
    for (weight, members) in &groups {
        let singly = members.chunks(1).filter(|_| members.len() == 2);
        for members in [&members[..]].into_iter().chain(singly) {
            let unit = members
                .iter()
                .map(|(multiple, _)| multiple.abs())
                .min()
                .unwrap_or(Rat::ONE);
            for scale in [Rat::ONE, Rat::from(2), Rat::HALF].map(|multiple| multiple * &unit) {
                let point =
                    members
                        .iter()
                        .try_fold(Term::one(), |product, (multiple, argument)| {
                            product
                                .times(
                                    &goal
                                        .region
                                        .power(argument, &(-multiple * scale.recip()))
                                        .ok()?,
                                )
                                .ok()
                        });
                uses.extend(point.map(|point| (Tangent::Logarithm, point, weight.scaled(&scale))));
            }
        }
    }
    uses
}

fn of_exponentials(goal: &Goal, term: &Term) -> Vec<Use> {
    let parts = term.collect_by(|atom, _| matches!(atom, Atom::Apply(Function::Exp, _)));
    let added = parts.into_iter().filter(|(monomial, weight)| {
        !monomial.is_one() && goal.region.require(weight, Signs::NONNEGATIVE).is_ok()
    });
    let at_exponent = |(monomial, weight)| {
        let exponent = goal.region.log(&Term::single(monomial, Rat::ONE)).ok()?;
        Some((Tangent::Exponential, exponent, weight))
    };
    added.filter_map(at_exponent).collect()
}
