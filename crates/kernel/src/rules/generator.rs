//! Convexity and condition (34), from the second derivative on each smooth piece.

use super::Subgoals;
use crate::exact::Rat;
use crate::goal::{Goal, Subject};
use crate::language::{Builtin, Claim, Expr, Function, GENERATOR_VARIABLE, Name, Range, Side};
use crate::real::region::Region;
use crate::rejection::{Rejection, ensure};
use crate::signs::Signs;
use crate::terms::Term;

/// The maximum of convex functions is convex.
pub fn maximum(goal: &Goal) -> Subgoals {
    if let Claim::Convex(generator) = goal.as_statement()?.0
        && let Some((Builtin::Real(Function::Max), parts)) =
            goal.region.formula_of(generator)?.as_call()
    {
        return Ok(parts
            .iter()
            .map(|part| Goal::statement(&goal.region, Claim::Convex(part.clone())))
            .collect());
    }
    Err(Rejection::NotAMaximum)
}

/// Cuts (0, inf) at the joints, and leaves a goal about f'' on each open piece.
///
/// The generator is continuous, since it is defined on (0, inf). For convexity, its slope must not
/// drop at a joint. For (34), it must be twice differentiable there, and the bracket B must give
/// `f'' B³ >= 27 f''(1) > 0` for *all* x > 0. Then B has no zero, so B > 0 as it is at 1, and
/// f'' > 0.
pub fn pieces(goal: &Goal, joints: &[Rat]) -> Subgoals {
    let (claim, _) = goal.as_statement()?;
    let (Claim::Convex(generator) | Claim::Condition34(generator)) = claim else {
        return Err(Rejection::NotAboutAGenerator);
    };
    // `x` is bound by the claim, so nothing that is known of another `x` may be used.
    let region = goal.region.without(|name| name == GENERATOR_VARIABLE);
    let x: Name = GENERATOR_VARIABLE.into();

    let starts: Vec<&Rat> = [&Rat::ZERO].into_iter().chain(joints).collect();
    ensure(
        starts.windows(2).all(|pair| pair[0] < pair[1]),
        Rejection::JointsOutOfOrder,
    )?;

    let generator = match region.generator(generator) {
        Err(Rejection::NeedsSign { .. }) if matches!(claim, Claim::Convex(_)) => {
            return convex_piece_by_piece(&region, &region.formula_of(generator)?, joints);
        }
        whole => whole?,
    };

    let mut goals = Vec::new();
    let (weight, offset) = if matches!(claim, Claim::Convex(_)) {
        for joint in joints {
            let slope = |side| -> Result<Term, Rejection> {
                let coefficients = region.taylor(&generator, &x, joint, side, 1)?.coefficients;
                coefficients
                    .get(1)
                    .cloned()
                    .ok_or(Rejection::InfiniteSlopeAtJoint)
            };
            // The slope to the right of the joint, less that to its left.
            goals.push(Goal::sign(
                &region,
                slope(Side::Lower)? - slope(Side::Upper)?,
                false,
            ));
        }
        (Term::one(), Term::zero())
    } else {
        for joint in joints {
            ensure(
                region.derivatives(&generator, joint, 2)?.coefficients.len() == 3,
                Rejection::NoCurvatureAtJoint,
            )?;
        }
        let [_, _, second, third] = &region.derivatives(&generator, &Rat::ONE, 3)?.coefficients[..]
        else {
            return Err(Rejection::NoThirdDerivative);
        };
        // B = 3 - (x-1) f'''(1)/f''(1), for which f''(1) must be positive.
        region.require(second, Signs::POSITIVE)?;
        let bracket = Term::from(Rat::from(3))
            - (Term::var(&x) - Term::one()).times(&region.quotient(third, second)?)?;
        (bracket.integer_power(&3.into())?, second.scaled(&27.into()))
    };

    let whole = Goal {
        region: region.with_ratio(),
        subject: Subject::Curvature {
            generator,
            weight,
            offset,
        },
    };

    // The open pieces between 0, the joints and infinity.
    for (index, &start) in starts.iter().enumerate() {
        let piece = Range::open(Some(start.clone()), joints.get(index).cloned());
        goals.push(whole.within(whole.region.narrowed(&x, &piece))?);
    }
    Ok(goals)
}

/// `pieces` for the convexity of a formula that is a term only on each piece, as `abs(x-1)^k` is.
/// Such a formula need not be continuous, so at each joint both limits must be its value.
fn convex_piece_by_piece(region: &Region, formula: &Expr, joints: &[Rat]) -> Subgoals {
    let x: Name = GENERATOR_VARIABLE.into();
    let starts = [&Rat::ZERO].into_iter().chain(joints);
    let mut pieces = Vec::new();
    for (index, start) in starts.enumerate() {
        let range = Range::open(Some(start.clone()), joints.get(index).cloned());
        let piece = region.with_variable(&x, range);
        pieces.push((piece.lower(formula)?, piece));
    }

    let mut goals = Vec::new();
    for (joint, [(left, _), (right, _)]) in joints.iter().zip(pieces.array_windows()) {
        let at_joint = region.with_variable(&x, Range::point(joint.clone()));
        let value = at_joint.lower(formula)?;
        let slope = |term: &Term, side| -> Result<Term, Rejection> {
            let [limit, slope] = &region.taylor(term, &x, joint, side, 1)?.coefficients[..] else {
                return Err(Rejection::InfiniteSlopeAtJoint);
            };
            ensure((limit - &value).vanishes()?, Rejection::JumpAtJoint)?;
            Ok(slope.clone())
        };
        let rise = slope(right, Side::Lower)? - slope(left, Side::Upper)?;
        goals.push(Goal::sign(region, rise, false));
    }

    for (generator, region) in pieces {
        let subject = Subject::Curvature {
            generator,
            weight: Term::one(),
            offset: Term::zero(),
        };
        goals.push(Goal { region, subject });
    }
    Ok(goals)
}

/// The generator is analytic on the open piece, so its formal second derivative is the true one.
pub fn differentiate(goal: &Goal) -> Subgoals {
    let Subject::Curvature {
        generator,
        weight,
        offset,
    } = &goal.subject
    else {
        return Err(Rejection::NotAPiece);
    };
    goal.region.require_smooth(generator, GENERATOR_VARIABLE)?;
    let second = generator
        .derivative(GENERATOR_VARIABLE)?
        .derivative(GENERATOR_VARIABLE)?;
    Ok(vec![Goal::sign(
        &goal.region,
        second.times(weight)? - offset,
        false,
    )])
}
