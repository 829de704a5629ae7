//! Rules that take a statement apart.

use std::rc::Rc;

use super::Subgoals;
use crate::exact::Rat;
use crate::goal::{Goal, Subject};
use crate::language::{
    Builtin, Claim, Comparison, End, Expr, Function, GENERATOR_VARIABLE, Name, Range, Relation,
};
use crate::real::extended::Extended::{Finite, Infinity, NegInfinity};
use crate::real::lower::ensure_well_formed;
use crate::real::region::Region;
use crate::rejection::{Rejection, ensure};
use crate::signs::Signs;

/// The claim of the goal, which must be one comparison.
pub(super) fn comparison(goal: &Goal) -> Result<&Comparison, Rejection> {
    match goal.as_statement()?.0 {
        Claim::Compare(comparison) => Ok(comparison),
        Claim::Chain(_) | Claim::Convex(_) | Claim::Condition34(_) => {
            Err(Rejection::NotAComparison)
        }
    }
}

pub(super) fn hypothesis(goal: &Goal, index: usize) -> Result<&Comparison, Rejection> {
    goal.as_statement()?
        .1
        .get(index)
        .ok_or(Rejection::NoSuchHypothesis)
}

/// A hypothesis about the variables restricts the region.
pub fn assume(goal: &Goal, index: usize) -> Subgoals {
    let hypothesis = hypothesis(goal, index)?;
    ensure(
        hypothesis.setting().is_real(),
        Rejection::HypothesisAboutLaws,
    )?;
    if let Some(var) = hypothesis.whole_variable() {
        return whole(goal, var);
    }

    let (smaller, larger) = hypothesis.ordered();
    let slack = goal.region.lower(larger)? - goal.region.lower(smaller)?;
    let signs = if hypothesis.relation == Relation::Equal {
        Signs::ZERO
    } else {
        Signs::above_zero(hypothesis.relation.is_strict())
    };
    Ok(vec![goal.within(goal.region.assuming(&slack, signs)?)?])
}

/// A whole number lies between the least and the greatest whole numbers of its range.
fn whole(goal: &Goal, var: &str) -> Subgoals {
    let range = goal.region.range(var)?;
    let inward = |end: &Option<End>, direction: Rat| {
        let End { value, closed } = end.as_ref()?;
        let outside = (value * &direction).floor();
        let is_member = *closed && value.is_integer();
        let value = (outside + Rat::from(i64::from(!is_member))) * direction;
        Some(End {
            value,
            closed: true,
        })
    };

    let narrower = Range {
        lo: inward(&range.lo, Rat::ONE),
        hi: inward(&range.hi, -Rat::ONE),
    };
    if narrower.is_empty() {
        return Ok(Vec::new());
    }
    Ok(vec![goal.within(goal.region.narrowed(var, &narrower))?])
}

/// The goal that `claim` holds on the region, under the hypotheses `given`.
pub(super) fn restated(region: &Region, claim: &Comparison, given: Rc<[Comparison]>) -> Goal {
    let claim = Claim::Compare(claim.clone());
    Goal {
        region: region.clone(),
        subject: Subject::Statement { claim, given },
    }
}

/// A chain holds if each of its links does.
pub fn links(goal: &Goal) -> Subgoals {
    let (claim, given) = goal.as_statement()?;
    ensure(matches!(claim, Claim::Chain(_)), Rejection::NotAChain)?;
    let link = |link| restated(&goal.region, link, given.clone());
    Ok(claim.links().iter().map(link).collect())
}

/// Replaces klinv(p,c) by a new variable q. For p in [0,1) and c >= 0, klinv(p,c) is a q in [p,1)
/// with kl(p,q) = c, and the claim is proved for every such q.
pub fn invert(goal: &Goal, of: &Expr, var: &Name) -> Subgoals {
    let (claim, region) = (comparison(goal)?, &goal.region);
    ensure_well_formed(of)?;
    let Some((Builtin::Real(Function::KlInverse), [p, c])) = of.as_call() else {
        return Err(Rejection::NotKlInverse);
    };
    ensure(
        of.setting().is_real() && **var != *GENERATOR_VARIABLE,
        Rejection::NotAboutReals,
    )?;
    // Inside a generator, `x` would be another variable.
    ensure(
        !(claim.left.clone() - claim.right.clone()).calls(Builtin::takes_generator),
        Rejection::HasGenerator,
    )?;

    // kl(1,1) is 0, so klinv(1,c) is 1.
    if region.lower(p)?.as_rat() == Some(Rat::ONE) {
        region.require(&region.lower(c)?, Signs::NONNEGATIVE)?;
        let claim = claim.map(|side| side.replaced(of, &Expr::integer(1)));
        return Ok(vec![restated(
            region,
            &claim,
            goal.as_statement()?.1.clone(),
        )]);
    }

    let below_one = Range::open(None, Some(Rat::ONE)).meet(&Range::nonnegative());
    region.require_within(&region.lower(p)?, &below_one)?;
    region.require(&region.lower(c)?, Signs::NONNEGATIVE)?;

    let q = Expr::var(var);
    let level = Expr::call(Function::BinaryKl, [p.clone(), q.clone()]);
    let facts = [
        Comparison::new(p.clone(), Relation::AtMost, q.clone()),
        Comparison::new(level, Relation::Equal, c.clone()),
    ];
    let given = goal.as_statement()?.1.iter().cloned().chain(facts);
    let claim = Comparison::new(
        claim.left.replaced(of, &q),
        claim.relation,
        claim.right.replaced(of, &q),
    );

    // q is at least p, so it is positive if p is.
    let is_positive = region.sign(&region.lower(p)?)? == Signs::POSITIVE;
    let range = if is_positive {
        Range::unit()
    } else {
        below_one
    };
    Ok(vec![restated(
        &region.extended(var, range)?,
        &claim,
        given.collect(),
    )])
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
            ensure(holds, Rejection::FailsAtInfinity).map(|()| Vec::new())
        }
    }
}
