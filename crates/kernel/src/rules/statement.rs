//! Rules that take a statement apart.

use std::rc::Rc;

use super::Subgoals;
use super::divergence::expand;
use crate::exact::Rat;
use crate::goal::{Goal, Subject};
use crate::language::{
    Builtin, Claim, Comparison, Divergence, End, Expr, Function, GENERATOR_VARIABLE, Name, OfPair,
    Pair, Range, Relation, Setting, Side,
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

/// Adds a consequence of a hypothesis: that its left side is a `bound` on its right, if it says so
/// or is an equation. A bound on RENYI(a) is put as the same bound on ALPHA(a).
pub fn weaken(goal: &Goal, index: usize, bound: Side) -> Subgoals {
    let (claim, known) = (comparison(goal)?, hypothesis(goal, index)?);
    let (smaller, larger) = match bound {
        Side::Lower => (&known.left, &known.right),
        Side::Upper => (&known.right, &known.left),
    };
    ensure(
        known.relation == Relation::Equal || known.ordered() == (smaller, larger),
        Rejection::NoBoundOnThatSide,
    )?;

    let mut sides = [smaller.clone(), larger.clone()];
    for (renyi, other) in [(0, 1), (1, 0)] {
        if let Some((Builtin::OfPair(OfPair::Renyi), [order])) = sides[renyi].as_call()
            && sides[other].setting().is_real()
        {
            // For a > 0 other than 1, ALPHA(a) is (exp((a-1) RENYI(a)) - 1) / (a (a-1)), which
            // increases with RENYI(a), also where that is infinite.
            let (order, below) = (order.clone(), order.clone() - Expr::integer(1));
            goal.region
                .require(&goal.region.lower(&order)?, Signs::POSITIVE)?;
            let growth = Expr::call(Function::Exp, [below.clone() * sides[other].clone()]);
            sides[other] = (growth - Expr::integer(1)) / (order.clone() * below);
            goal.region.lower(&sides[other])?;
            sides[renyi] = Expr::divergence(Divergence::Alpha, [order]);
        }
    }

    let [smaller, larger] = sides;
    let weaker = Comparison::new(smaller, Relation::AtMost, larger);
    let given = goal.as_statement()?.1.iter().cloned().chain([weaker]);
    Ok(vec![restated(&goal.region, claim, given.collect())])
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

/// RENYI(0) is the limit of RENYI(a) as a falls to 0, at every pair. So a weak inequality whose
/// operations are continuous holds for it if it holds for all small a, the new variable.
pub fn order_zero(goal: &Goal, order: &Expr, var: &Name) -> Subgoals {
    let claim = comparison(goal)?;
    ensure(!claim.relation.is_strict(), Rejection::StrictAtLimit)?;
    ensure(
        goal.region.read(order)?.vanishes()?
            && claim.setting() == Setting::PAIR
            && claim.generator().is_none()
            && **var != *GENERATOR_VARIABLE,
        Rejection::NotRenyiOfOrderZero,
    )?;

    let region = goal
        .region
        .extended(var, Range::open(Some(Rat::ZERO), Some(Rat::new(1, 1000))))?;
    let [zero, small] = [order.clone(), Expr::var(var)].map(|a| Expr::call(OfPair::Renyi, [a]));
    let [left, right] = claim.sides().map(|side| side.replaced(&zero, &small));
    for side in [&left, &right] {
        expand(&region, side, Pair::USUAL, &mut |leaf, _| Ok(leaf.clone()))?;
    }
    let claim = Comparison::new(left, claim.relation, right);
    Ok(vec![restated(
        &region,
        &claim,
        goal.as_statement()?.1.clone(),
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

/// If `a + margin <= b` with a positive margin, and one of the sides is bounded, then `a < b`.
pub fn margin(goal: &Goal, margin: &Rat, bounded: Side, bound: &Rat) -> Subgoals {
    let comparison = comparison(goal)?;
    let bound = Expr::rational(bound);
    ensure(
        margin.is_positive() && comparison.relation.is_strict(),
        Rejection::NoMargin,
    )?;

    let (smaller, larger) = comparison.ordered();
    let side = if bounded == Side::Lower {
        smaller
    } else {
        larger
    };
    let given = goal.as_statement()?.1;
    let at_most = |a: Expr, b: Expr| {
        restated(
            &goal.region,
            &Comparison::new(a, Relation::AtMost, b),
            given.clone(),
        )
    };
    Ok(vec![
        at_most(smaller.clone() + Expr::rational(margin), larger.clone()),
        // One side is finite, so the two are not the same infinity.
        at_most(-bound.clone(), side.clone()),
        at_most(side.clone(), bound),
    ])
}
