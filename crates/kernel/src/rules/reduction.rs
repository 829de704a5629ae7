//! Rules that reduce a goal about the divergences of a pair to goals about real variables.
//!
//! The pair has P ≠ Q and no zero mass, and every generator is convex with f(1) = 0: see `pair`.

use super::Subgoals;
use super::pair::{RATIO_MAX, RATIO_MIN, TV, two_point};
use super::real::calculus::segments;
use crate::exact::Rat;
use crate::goal::Goal;
use crate::language::{Builtin, Claim, Divergence, Expr, GENERATOR_VARIABLE, Name, Range};
use crate::real::build::singular_where_zero;
use crate::real::region::{Member, Region};
use crate::rejection::{Rejection, ensure};
use crate::signs::Signs;
use crate::terms::Term;

fn member<'a>(goal: &'a Goal, name: &str) -> Result<&'a Member, Rejection> {
    let found = goal
        .region
        .members()
        .iter()
        .find(|member| *member.name == *name);
    found.ok_or_else(|| Rejection::NotADivergence(name.into()))
}

/// The region of the parameters, and of TV too if `keep_tv`.
fn parameters(goal: &Goal, keep_tv: bool) -> Result<Region, Rejection> {
    member(goal, TV)?;
    ensure(
        goal.region.range(GENERATOR_VARIABLE).is_err(),
        Rejection::CapturesRatio,
    )?;
    let of_pair = |name: &str| name == RATIO_MIN || name == RATIO_MAX || member(goal, name).is_ok();
    Ok(goal
        .region
        .without(|name| of_pair(name) && !(keep_tv && name == TV)))
}

/// The divergences in the term, which must not mention the extremes of p/q.
fn mentioned<'a>(goal: &'a Goal, term: &Term) -> Result<Vec<&'a Member>, Rejection> {
    ensure(
        !term.mentions(RATIO_MIN) && !term.mentions(RATIO_MAX),
        Rejection::HasExtremeRatio,
    )?;
    Ok(goal
        .region
        .members()
        .iter()
        .filter(|member| term.mentions(&member.name))
        .collect())
}

/// If `sum of w f(x) + c - slope (x-1)` has a sign at every ratio x = p/q, then so has its mean
/// under Q, which is `sum of w D + c`. The weights may depend on the pair, since it is fixed
/// throughout.
pub fn pointwise(
    goal: &Goal,
    weights: &[(Name, Expr)],
    constant: &Expr,
    slope: &Expr,
    ratio: &[Option<Expr>; 2],
) -> Subgoals {
    let (term, strict) = goal.as_sign()?;
    let (region, parameters) = (&goal.region, parameters(goal, false)?);
    let x: Name = GENERATOR_VARIABLE.into();
    // `mean` is the mean under Q of `at_ratio`, since x - 1 has mean 0.
    let mut mean = region.read(constant)?;
    let mut at_ratio = &mean - region.read(slope)?.times(&(Term::var(&x) - Term::one()))?;
    for (name, weight) in weights {
        let weight = region.read(weight)?;
        at_ratio =
            at_ratio + weight.times(&parameters.generator(&member(goal, name)?.generator)?)?;
        mean = mean + weight.times(&region.variable(name)?)?;
    }
    // Every ratio lies between RMIN and RMAX, and so between the bounds on those.
    let ratios = Range {
        lo: region.range(RATIO_MIN)?.lo.clone(),
        hi: region.range(RATIO_MAX)?.hi.clone(),
    };
    let mut scope = region.with_variable(&x, ratios);
    let mut goals = Vec::new();
    for ((bound, extreme), direction) in ratio
        .iter()
        .zip([RATIO_MIN, RATIO_MAX])
        .zip([-Rat::ONE, Rat::ONE])
    {
        if let Some(bound) = bound.as_ref().map(|bound| region.read(bound)).transpose()? {
            // A bound that is offered for the ratios must be shown to bound the extreme.
            goals.push(Goal::sign(
                region,
                (&bound - region.variable(extreme)?).scaled(&direction),
                false,
            ));
            scope = scope.assuming(
                &(bound - Term::var(&x)).scaled(&direction),
                Signs::NONNEGATIVE,
            )?;
        }
    }
    goals.push(Goal::sign(
        &scope,
        scope.substitute(&at_ratio, &[])?,
        strict,
    ));
    goals.push(Goal::sign(region, term - mean, false));
    Ok(goals)
}

/// A convex f lies above its tangents `a + b (x-1)`. Use the one at `high` on A = {p > q}, and the
/// one at `low` elsewhere: D >= (b_high - b_low) TV + a_high Q(A) + a_low (1 - Q(A)). This is
/// linear in Q(A), which is between 0 and 1 - TV.
pub fn tangents(goal: &Goal, low: &Expr, high: &Expr) -> Subgoals {
    let (term, strict) = goal.as_sign()?;
    let region = parameters(goal, true)?;
    let x: Name = GENERATOR_VARIABLE.into();
    // The divergences with their nonnegative weights are one divergence, with a convex generator.
    let (mut rest, mut generator, mut goals) = (term.clone(), Term::zero(), Vec::new());
    for member in mentioned(goal, term)?
        .into_iter()
        .filter(|member| *member.name != *TV)
    {
        let (weight, others) = rest.linear_in(&member.name).ok_or(Rejection::NotLinear)?;
        ensure(
            weight
                .variables()
                .iter()
                .all(|name| region.range(name).is_ok()),
            Rejection::NotLinear,
        )?;
        region.require_defined(&weight)?;
        generator = generator + weight.times(&region.generator(&member.generator)?)?;
        goals.push(Goal::sign(&region, weight, false));
        rest = others;
    }
    region.require_defined(&rest)?;
    let tangent = |point: &Expr| -> Result<(Term, Term), Rejection> {
        let point = region.read(point)?;
        region.require(&point, Signs::NONNEGATIVE)?;
        let at_point = |term: &Term| region.substitute_checked(term, &[(x.clone(), point.clone())]);
        // The generator is smooth at the point, so its formal derivative is its slope there.
        for (term, wanted) in singular_where_zero(&generator, &x) {
            region.require(&at_point(&term)?, wanted)?;
        }
        let slope = generator.derivative(&x)?;
        Ok((
            at_point(&(&generator + slope.times(&(Term::one() - Term::var(&x)))?))?,
            at_point(&slope)?,
        ))
    };
    let ((a_low, b_low), (a_high, b_high), tv) =
        (tangent(low)?, tangent(high)?, region.variable(TV)?);
    // The bound at Q(A) = 0, and then at Q(A) = 1 - TV.
    let empty = rest + (b_high - b_low).times(&tv)? + &a_low;
    let full = &empty + (a_high - a_low).times(&(Term::one() - tv))?;
    goals.extend([empty.reduced()?, full.reduced()?].map(|term| Goal::sign(&region, term, strict)));
    Ok(goals)
}

/// Gilardoni's theorem: condition (34) gives D >= 2 f''(1) TV². The term must increase with D.
pub fn gilardoni(goal: &Goal, divergence: &str) -> Subgoals {
    let (term, strict) = goal.as_sign()?;
    let (member, parameters) = (member(goal, divergence)?, parameters(goal, false)?);
    let (weight, rest) = term.linear_in(&member.name).ok_or(Rejection::NotLinear)?;
    let derivatives = parameters
        .derivatives(&parameters.generator(&member.generator)?, &Rat::ONE, 2)?
        .coefficients;
    let second = derivatives.get(2).ok_or(Rejection::NoSecondDerivative)?;
    let bound = goal
        .region
        .variable(TV)?
        .integer_power(&2.into())?
        .times(second)?
        .scaled(&2.into());
    Ok(vec![
        Goal::statement(&parameters, Claim::Condition34(member.generator.clone())),
        Goal::sign(&goal.region, weight.clone(), false),
        Goal::sign(&goal.region, weight.times(&bound)? + rest, strict),
    ])
}

/// The box of all values that the divergences can take, on which the term must be defined.
fn natural_box(goal: &Goal, term: &Term) -> Result<Region, Rejection> {
    let members = goal.region.members();
    let region =
        // The reduction moves to other pairs, so all that is known of this pair is dropped.
        if members.iter().all(|member| goal.region.range(&member.name).is_ok_and(|range| *range == member.natural)) {
            members.iter().fold(goal.region.clone(), |region, member| region.along(&member.name))
        } else {
            members.iter().fold(parameters(goal, false)?, |region, m| region.with_variable(&m.name, m.natural.clone()))
        };
    region.require_defined(term)?;
    Ok(region)
}

/// The goal for P = (p, 1-p) and Q = (q, 1-q). The letters can be named so that p > q.
fn on_two_points(goal: &Goal) -> Result<Goal, Rejection> {
    let (term, strict) = goal.as_sign()?;
    let mut region = parameters(goal, false)?;
    let [p, q] = ["p", "q"].map(|stem| {
        let name = region.fresh(stem);
        region = region.with_variable(&name, Range::unit());
        Term::var(&name)
    });
    let region = region.assuming(&(&p - &q), Signs::POSITIVE)?;
    let value = |member: &Member| Ok((member.name.clone(), two_point(&region, member, &p, &q)?));
    let values: Vec<_> = mentioned(goal, term)?
        .into_iter()
        .map(value)
        .collect::<Result<_, Rejection>>()?;
    Ok(Goal::sign(
        &region,
        region.substitute(term, &values)?,
        strict,
    ))
}

/// Merging two letters puts f of a mean of their ratios for the same mean of f, which is no larger,
/// since `pair` has had f proved convex. Merging into {p > q} and the rest also keeps TV. So two
/// points are the worst case for a term that increases with each of the other divergences.
pub fn data_processing(goal: &Goal) -> Subgoals {
    let (term, _) = goal.as_sign()?;
    let region = natural_box(goal, term)?;
    let mut goals = Vec::new();
    for member in mentioned(goal, term)?
        .into_iter()
        .filter(|member| *member.name != *TV)
    {
        // The term is continuous and increasing in this divergence, on the whole box.
        let (_, inside) = segments(&region, term, &member.name)?;
        goals.push(Goal::sign(&inside, term.derivative(&member.name)?, false));
    }
    goals.push(on_two_points(goal)?);
    Ok(goals)
}

/// The divergences of a pair are a convex combination of those of two-point pairs, with the origin
/// as a limit of these (Harremoës and Vajda). So two points suffice for a concave term.
pub fn convex_hull(goal: &Goal) -> Subgoals {
    let (term, strict) = goal.as_sign()?;
    ensure(!strict, Rejection::StrictAtLimit)?;
    let members = mentioned(goal, term)?;
    let mut region = members.iter().fold(natural_box(goal, term)?, |region, m| {
        region.narrowed(&m.name, &m.natural.interior())
    });
    let mut curved = Vec::new();
    for member in &members {
        region.require_smooth(term, &member.name)?;
        let slope = term.derivative(&member.name)?;
        // A divergence in which the term is affine adds nothing to the second derivative.
        if members.iter().any(|other| slope.mentions(&other.name)) {
            curved.push((&member.name, slope));
        }
    }
    // The second derivative in every direction v; the first coordinate of v can be taken as 1.
    let mut directions = vec![Term::one()];
    for _ in curved.iter().skip(1) {
        let name = region.fresh("v");
        region = region.with_variable(&name, Range::default());
        directions.push(Term::var(&name));
    }
    let mut curvature = Term::zero();
    for ((_, slope), first) in curved.iter().zip(&directions) {
        for ((name, _), second) in curved.iter().zip(&directions) {
            curvature = curvature + slope.derivative(name)?.times(first)?.times(second)?;
        }
    }
    Ok(vec![
        Goal::sign(&region, -curvature, false),
        on_two_points(goal)?,
    ])
}

/// Rényi's divergence of order a is log E_P (p/q)^(a-1), over a - 1: the logarithm of a power mean,
/// which by Jensen's inequality increases with its order. With `swapped`, this is said of the
/// orders 1 - b <= 1 - a and of Q from P, which is the same sum. The goal gains it as a fact.
pub fn orders(goal: &Goal, divergences: &[Name; 2], swapped: bool) -> Subgoals {
    let (term, strict) = goal.as_sign()?;
    let (region, parameters) = (&goal.region, parameters(goal, false)?);
    let renyi = |name: &Name| {
        let order = match member(goal, name)?.divergence.as_call() {
            Some((Builtin::Divergence(Divergence::Alpha), [order])) => parameters.lower(order)?,
            _ => return Err(Rejection::NotAlpha),
        };
        let own = if swapped { Term::one() - &order } else { order };
        let (value, below) = (region.variable(name)?, &own - Term::one());
        let sum = Term::one() + own.times(&below)?.times(&value)?;
        Ok((own, region.quotient(&region.log(&sum)?, &below)?))
    };
    let ((lower, smaller), (higher, larger)) = (renyi(&divergences[0])?, renyi(&divergences[1])?);
    parameters.require(&lower, Signs::POSITIVE)?;
    let informed = region.knowing(&(larger - smaller), Signs::NONNEGATIVE, false)?;
    Ok(vec![
        Goal::sign(&parameters, higher - lower, false),
        Goal::sign(&informed, term.clone(), strict),
    ])
}
