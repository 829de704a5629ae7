//! Rules that move along one variable, by the mean value theorem.

use crate::goal::Goal;
use crate::language::{Expr, Name, Side};
use crate::real::extended::Extended;
use crate::real::limit::Approach;
use crate::real::region::Region;
use crate::rejection::{Rejection, ensure};
use crate::rules::Subgoals;
use crate::terms::Term;

/// The limit of a term that is defined along the way. Where it is defined at the point too, it is
/// continuous there.
pub(crate) fn end_value(
    region: &Region,
    term: &Term,
    var: &Name,
    approach: &Approach,
) -> Result<Extended, Rejection> {
    let others = region.without(|name| name == &**var);
    match approach
        .point
        .as_ref()
        .map(|point| others.substitute_checked(term, &[(var.clone(), point.clone().into())]))
    {
        Some(Ok(value)) => Ok(Extended::Finite(value)),
        _ => region.limit(term, var, approach),
    }
}

/// The region with `var` set free, and its part where `var` is inside its range. The term is
/// continuous on the first and analytic in `var` on the second.
pub(crate) fn segments(
    region: &Region,
    term: &Term,
    var: &str,
) -> Result<(Region, Region), Rejection> {
    // The path from the end may leave the set where the conditions hold, so they are dropped.
    let free = region.along(var);
    let range = free.range(var)?;
    ensure(range.as_point().is_none(), Rejection::FixedVariable)?;
    free.require_defined(term)?;

    let inside = if *range == range.interior() {
        free.clone()
    } else {
        free.narrowed(var, &range.interior())
    };
    inside.require_smooth(term, var)?;
    Ok((free, inside))
}

/// The goal that the value or limit at one end is nonnegative, or positive.
fn at_end(
    free: &Region,
    term: &Term,
    var: &Name,
    side: Side,
    strict: bool,
) -> Result<Goal, Rejection> {
    let others = free.without(|name| name == &**var);
    let range = free.range(var)?;
    let value = match side.of(range) {
        // The term is defined at a closed end, and so continuous there.
        Some(end) if end.closed => {
            Extended::Finite(others.substitute(term, &[(var.clone(), end.value.clone().into())])?)
        }
        _ => end_value(free, term, var, &Approach::end_of(range, side))?,
    };
    match value {
        Extended::Finite(value) => Ok(Goal::sign(&others, value, strict)),
        // An infinite limit is positive, which the trivial goal 1 > 0 stands for.
        Extended::Infinity => Ok(Goal::sign(&others, Term::one(), strict)),
        Extended::NegInfinity => Err(Rejection::TendsToMinusInfinity),
    }
}

/// The term starts nonnegative at one end, and does not decrease away from it. If it increases
/// `strictly` from an open end, it is positive even where its limit is 0.
pub fn monotone(goal: &Goal, var: &str, from: Side, strictly: bool) -> Subgoals {
    let (term, strict) = goal.as_sign()?;
    let (free, inside) = segments(&goal.region, term, var)?;
    let closed = from.of(free.range(var)?).is_some_and(|end| end.closed);
    let start = at_end(
        &free,
        term,
        &var.into(),
        from,
        strict && (closed || !strictly),
    )?;

    // Away from the upper end, the variable decreases.
    let slope = term.derivative(var)?;
    Ok(vec![
        start,
        Goal::sign(
            &inside,
            if from == Side::Lower { slope } else { -slope },
            strictly,
        ),
    ])
}

/// A concave function is at least the lesser of its limits at the two ends.
pub fn concave(goal: &Goal, var: &str) -> Subgoals {
    let (term, strict) = goal.as_sign()?;
    let (free, inside) = segments(&goal.region, term, var)?;
    let end = |side| at_end(&free, term, &var.into(), side, strict);
    Ok(vec![
        end(Side::Lower)?,
        end(Side::Upper)?,
        Goal::sign(&inside, -term.derivative(var)?.derivative(var)?, false),
    ])
}

/// A convex function is least at a point where its derivative is 0.
pub fn convex(goal: &Goal, var: &Name, at: &Expr) -> Subgoals {
    let (term, strict) = goal.as_sign()?;
    let (free, inside) = segments(&goal.region, term, var)?;
    let others = free.without(|name| name == &**var);
    let point = others.read(at)?;

    // Inside the range the term is analytic, so its formal derivative is its slope.
    others.require_within(&point, inside.range(var)?)?;
    let at_point = |term: &Term| others.substitute(term, &[(var.clone(), point.clone())]);
    let slope = term.derivative(var)?;
    ensure(at_point(&slope)?.vanishes()?, Rejection::NotStationary)?;

    Ok(vec![
        Goal::sign(&others, at_point(term)?, strict),
        Goal::sign(&inside, slope.derivative(var)?, false),
    ])
}
