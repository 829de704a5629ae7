//! Rules that take a statement apart.

use super::Subgoals;
use crate::exact::Rat;
use crate::kernel::Extended::{Finite, Infinity, NegInfinity};
use crate::kernel::rejection::ensure;
use crate::kernel::{Goal, Rejection, Signs, Subject};
use crate::language::{Claim, Comparison, Expr, Relation, Side};

pub(super) fn comparison(goal: &Goal) -> Result<&Comparison, Rejection> {
    match goal.as_statement()?.0 {
        Claim::Compare(comparison) => Ok(comparison),
        Claim::Convex(_) | Claim::Condition34(_) => {
            Err(Rejection::invalid("the rule is for a comparison"))
        }
    }
}

pub(super) fn hypothesis(goal: &Goal, index: usize) -> Result<&Comparison, Rejection> {
    goal.as_statement()?
        .1
        .get(index)
        .ok_or_else(|| Rejection::invalid("there is no such hypothesis"))
}

/// A hypothesis about the variables restricts the region.
pub fn assume(goal: &Goal, index: usize) -> Subgoals {
    let hypothesis = hypothesis(goal, index)?;
    ensure(
        hypothesis.setting().is_real(),
        "the hypothesis is about distributions",
    )?;
    let (smaller, larger) = hypothesis.ordered();
    let slack = goal.region.lower(larger)? - goal.region.lower(smaller)?;
    let signs = if hypothesis.relation == Relation::Equal {
        Signs::ZERO
    } else {
        Signs::above_zero(hypothesis.relation.is_strict())
    };
    Ok(vec![goal.within(goal.region.assuming(&slack, signs)?)?])
}

/// Both sides are defined, and their difference has the right sign. An identity needs both signs.
pub fn subtract(goal: &Goal) -> Subgoals {
    let (comparison, region) = (comparison(goal)?, &goal.region);
    let (smaller, larger) = comparison.ordered();
    let (relation, strict) = (comparison.relation, comparison.relation.is_strict());
    match (
        region.lower_extended(smaller)?,
        region.lower_extended(larger)?,
    ) {
        (Finite(a), Finite(b)) if relation == Relation::Equal => Ok(vec![
            Goal::sign(region, &b - &a, false),
            Goal::sign(region, a - b, false),
        ]),
        (Finite(a), Finite(b)) => Ok(vec![Goal::sign(region, b - a, strict)]),
        (a, b) => {
            // A side is infinite: inf <= inf holds, and inf < inf does not.
            let holds = if a == b {
                !strict
            } else {
                relation != Relation::Equal && (a == NegInfinity || b == Infinity)
            };
            ensure(holds, "the comparison fails for an infinite side").map(|()| Vec::new())
        }
    }
}

/// If `a + margin <= b` with a positive margin, and one of the sides is bounded, then `a < b`.
pub fn margin(goal: &Goal, margin: &Rat, bounded: Side, bound: &Rat) -> Subgoals {
    let comparison = comparison(goal)?;
    let bound = Expr::rational(bound);
    ensure(
        margin.is_positive() && comparison.relation.is_strict(),
        "the rule needs a strict claim and a positive margin",
    )?;
    let (smaller, larger) = comparison.ordered();
    let side = if bounded == Side::Lower {
        smaller
    } else {
        larger
    };
    let given = goal.as_statement()?.1;
    let at_most = |a: Expr, b: Expr| Goal {
        region: goal.region.clone(),
        subject: Subject::Statement {
            claim: Claim::Compare(Comparison::new(a, Relation::AtMost, b)),
            given: given.clone(),
        },
    };
    Ok(vec![
        at_most(smaller.clone() + Expr::rational(margin), larger.clone()),
        // One side is finite, so the two are not the same infinity.
        at_most(-bound.clone(), side.clone()),
        at_most(side.clone(), bound),
    ])
}
