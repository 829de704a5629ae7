//! The proofs that a textbook would give of the sign of a term.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Comparison, Expr, Function, Parsed, Side};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Goal, Region, Signs, Step, Through};

use super::tangent::Tangent;
use super::tree::Tree;
use crate::notation;
use crate::search::prove::{apply, prove_goal};

/// The most tangents that are used at one goal.
const MAX_TANGENTS: usize = 3;

fn evident(goal: &Goal) -> Option<Tree> {
    Tree::by(goal, Step::EVIDENT, |_, _| None)
}

/// A proof that the sign is evident, perhaps once a square is taken out.
pub fn outright(goal: &Goal) -> Option<Tree> {
    if let Some(tree) = evident(goal) {
        return Some(tree);
    }

    let (term, _) = goal.as_sign().ok()?;
    let (_, core) = term.cleared().ok()?;
    let factors = core.factors().ok()?;
    let (factor, power) = factors.into_iter().find(|(_, power)| power % 2 == 0)?;
    let step = Step::Factor {
        factor: factor.written(),
        power,
    };
    Tree::by(goal, step, |_, subgoal| evident(subgoal))
}

/// A proof by monotonicity or convexity, in which the sign of the derivative is evident.
pub fn by_calculus(goal: &Goal) -> Option<Tree> {
    let (term, strictly) = goal.as_sign().ok()?;
    let variables = term.variables();
    if variables.len() > 3 {
        return None;
    }

    let mut steps = Vec::new();
    for var in &variables {
        steps.extend(Side::BOTH.map(|from| Step::Monotone {
            var: var.clone(),
            from,
            strictly,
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

/// A proof by squaring both sides, and `then` by another.
pub fn by_squaring(goal: &Goal, then: impl Fn(&Goal) -> Option<Tree>) -> Option<Tree> {
    let (term, _) = goal.as_sign().ok()?;
    if term.powers().all(|(_, power)| power.is_integer()) {
        return None;
    }
    let summands = term.summands().iter().cloned();
    let subtracted: Term = summands
        .filter(|(_, number)| number.is_negative())
        .collect();
    let step = Step::Compare {
        smaller: (-subtracted).written(),
        through: Through::Power(2),
    };
    Tree::by(goal, step, |_, subgoal| then(subgoal))
}

/// A proof by log y <= y - 1, or by 1 + y <= exp y. Neither may be the `statement` itself.
pub fn by_tangents(goal: &Goal, statement: &Parsed) -> Option<Tree> {
    if states(statement, Tangent::Logarithm) || states(statement, Tangent::Exponential) {
        return None;
    }
    (1..=MAX_TANGENTS).find_map(|most| with_tangents(goal, most))
}

/// Whether a link of the statement is this tangent inequality, in one of its variables.
fn states(statement: &Parsed, tangent: Tangent) -> bool {
    let region = Region::new(&statement.domain);
    let slack = |comparison: &Comparison| region.lower(&comparison.slacks()[0]).ok();

    for (name, _) in &statement.domain.ranges {
        let Some(of_tangent) = slack(&tangent.at(Expr::var(name))) else {
            continue;
        };
        for link in statement.claim.links() {
            if slack(link).as_ref() == Some(&of_tangent) {
                return true;
            }
        }
    }
    false
}

/// A proof by `most` tangents in turn, after which the sign is evident.
fn with_tangents(goal: &Goal, most: usize) -> Option<Tree> {
    let Some(fewer) = most.checked_sub(1) else {
        return outright(goal);
    };

    let (term, _) = goal.as_sign().ok()?;
    let mut candidates = of_logarithms(goal, term)
        .into_iter()
        .chain(of_exponentials(goal, term));
    candidates.find_map(|(tangent, point, weight)| {
        let step = tangent.step(goal, &point, &weight);
        let [_, rest] = &apply(goal, &step).ok()?[..] else {
            return None;
        };

        // The tangent inequality itself is proved only if the rest can be.
        let mut rest = Some(with_tangents(rest, fewer)?);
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
    let mut groups = notation::logarithms(term, |weight| goal.region.is_nonpositive(weight));
    groups.retain(|(weight, _)| goal.region.require(weight, Signs::NONNEGATIVE).is_ok());

    let mut uses = Vec::new();
    for (weight, members) in &groups {
        // The point may be a summand over the weight, which takes a linear term into the logarithm.
        for (multiple, _) in members.iter().take(1) {
            let weight = weight.scaled(&multiple.abs());
            for (monomial, number) in term
                .summands()
                .iter()
                .filter(|(_, number)| number.is_positive())
            {
                let has_exponential = monomial
                    .factors()
                    .iter()
                    .any(|(atom, _)| matches!(atom, Atom::Apply(Function::Exp, _)));
                let summand = Term::single(monomial.clone(), number.clone());
                if has_exponential && let Ok(point) = goal.region.quotient(&summand, &weight) {
                    uses.push((Tangent::Logarithm, point, weight.clone()));
                }
            }
        }

        // The whole group, and each alone if there are two.
        let mut choices = vec![&members[..]];
        if members.len() == 2 {
            choices.extend(members.chunks(1));
        }

        for members in choices {
            let unit = members
                .iter()
                .map(|(multiple, _)| multiple.abs())
                .min()
                .unwrap_or(Rat::ONE);
            for scale in [Rat::ONE, Rat::from(2), Rat::HALF].map(|multiple| multiple * &unit) {
                if let Some(point) = product_of_powers(&goal.region, members, &scale) {
                    uses.push((Tangent::Logarithm, point, weight.scaled(&scale)));
                }
            }
        }
    }
    uses
}

/// The y for which Σ multiple·log(argument) = -scale·log y.
fn product_of_powers(region: &Region, members: &[(Rat, Term)], scale: &Rat) -> Option<Term> {
    let mut product = Term::one();
    for (multiple, argument) in members {
        let power = region.power(argument, &(-multiple * scale.recip())).ok()?;
        product = product.times(&power).ok()?;
    }
    Some(product)
}

/// A use of 1 + y <= exp y for each exponential whose weight is nonnegative.
fn of_exponentials(goal: &Goal, term: &Term) -> Vec<Use> {
    let parts = term.collect_by(|atom, _| matches!(atom, Atom::Apply(Function::Exp, _)));
    let mut uses = Vec::new();
    for (monomial, weight) in parts.clone() {
        if !monomial.is_one()
            && goal.region.require(&weight, Signs::NONNEGATIVE).is_ok()
            && let Ok(exponent) = goal.region.log(&Term::single(monomial.clone(), Rat::ONE))
        {
            uses.push((Tangent::Exponential, exponent.clone(), weight.clone()));

            // The tangent may also be at the exponent of another summand.
            for other in parts
                .keys()
                .filter(|other| !other.is_one() && **other != monomial)
            {
                let height = Term::single(other.clone(), Rat::ONE);
                if let (Ok(point), Ok(weight)) = (goal.region.log(&height), weight.times(&height)) {
                    uses.push((Tangent::Exponential, &exponent - &point, weight));
                }
            }
        }
    }
    uses
}
