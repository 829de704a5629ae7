//! A learning problem as two laws and a function: the definitions of its quantities.
//!
//! Each name such as `joint` compares two laws, P and Q, and the risks are means of the loss under
//! these. To cover all the samples at once, add the index I of a uniform sample to both laws: an
//! f-divergence of the larger laws is the mean of those given I. The same goes for what a name such
//! as `cond_info` is conditional on.

use super::risks::{Loss, View, g, risks_of};
use super::translation::{Target, Translation};
use super::{Free, claim_of};
use crate::goal::Goal;
use crate::language::{Builtin, Comparison, Divergence, Expr, Function, Name, Quantity, Relation};
use crate::rejection::{Rejection, ensure};
use crate::rules::Subgoals;
use crate::rules::extent::{Extents, is_affine};
use crate::rules::statement::hypothesis;

/// A claim about any two laws and any function holds for these.
pub fn view(goal: &Goal, view: &View) -> Subgoals {
    let (claim, given) = (claim_of(goal)?, goal.as_statement()?.1);
    ensure(
        risks_of(view.of).is_some() || view.of == Quantity::Marginal,
        Rejection::NotAPairOfLaws,
    )?;
    let kept = view.hypotheses.iter().map(|&index| hypothesis(goal, index));
    let kept = kept.collect::<Result<Vec<_>, _>>()?;
    ensure(
        !view.conditional
            || (view.of.is_conditional() && kept.is_empty() && !claim.relation.is_strict()),
        Rejection::NotAMeanOfConditionals,
    )?;
    let mut translation = Translation::new(
        goal,
        Target::Function(view),
        kept.iter().copied().chain([claim]),
    )?;
    if view.conditional {
        for side in claim.sides() {
            let is_unknown = |part: &Expr| {
                part.as_quantity()
                    .is_some_and(|name| name == view.of || name.is_risk())
            };
            ensure(
                is_affine(&mut translation.extents, side, &is_unknown)?,
                Rejection::NotAffineInConditionalMeans,
            )?;
        }
    }
    if view.function == Loss::OnSupport {
        // This g gives the risks only if P is 0 wherever Q is. If it is not, KL is infinite.
        let extents = &mut translation.extents;
        ensure(
            matches!(claim.relation, Relation::AtMost | Relation::AtLeast)
                && !(extents.of(&claim.left)?.may_err || extents.of(&claim.right)?.may_err)
                && rises_with_kl(extents, claim.ordered().1, view.of)?,
            Rejection::UnsettledAtInfiniteKl,
        )?;
    }
    let claim = translation.comparison(claim)?;
    let mut hypotheses = Vec::from_iter(
        given
            .iter()
            .filter(|hypothesis| hypothesis.setting().is_real())
            .cloned(),
    );
    for hypothesis in kept {
        hypotheses.push(translation.comparison(hypothesis)?);
    }
    if view.function == Loss::Centred {
        hypotheses.extend(moments(&translation.free));
    }
    Ok(translation.goals(&claim, hypotheses))
}

/// Whether it is +inf, or has no value, wherever the laws of `name` have an infinite KL divergence.
fn rises_with_kl(extents: &mut Extents, expr: &Expr, name: Quantity) -> Result<bool, Rejection> {
    for part in expr.parts() {
        let rises = match (part.as_quantity(), part.children().first()) {
            (Some(Quantity::Mean), Some(inner)) => rises_with_kl(extents, inner, name)?,
            (Some(quantity), Some(inner)) if quantity == name => {
                extents.rises_with(inner, &Expr::divergence(Divergence::Kl, []))?
            }
            _ => false,
        };
        if rises && extents.rises_with(expr, part)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Under Q, h = 2g - 1 has mean 0 given W, and each of these means is a mean over W of what
/// `loss_var` or `loss_cgf` bounds for every hypothesis.
fn moments(free: &Free) -> Vec<Comparison> {
    let (under_q, two) = (|value| Quantity::MeanUnderQ.of(value), || Expr::integer(2));
    let bounded = |(number, name): &(Expr, Name)| {
        let moment = match number.as_call()? {
            (Builtin::Quantity(Quantity::LossVariance), _) => {
                Expr::integer(4) * (under_q(g().pow(two())) - under_q(g()).pow(two()))
            }
            (Builtin::Quantity(Quantity::LossCumulant), [t]) => {
                let tilt = two() * t.clone();
                let tilted = under_q(Expr::call(Function::Exp, [tilt.clone() * g()]));
                Expr::call(Function::Log, [tilted]) - tilt * under_q(g())
            }
            _ => return None,
        };
        Some(Comparison::new(moment, Relation::AtMost, Expr::var(name)))
    };
    free.variables.iter().filter_map(bounded).collect()
}

/// The names compare four laws of (W, Z): P is the joint law, Q is P_W × ν, R is P_W × μ, and S is
/// Q_W × μ. A common independent factor changes no f-divergence.
pub fn four_laws(goal: &Goal) -> Subgoals {
    let (claim, given) = (claim_of(goal)?, goal.as_statement()?.1);
    let mut translation = Translation::new(goal, Target::FourLaws, [claim])?;
    let claim = translation.comparison(claim)?;
    let hypotheses = given
        .iter()
        .filter(|hypothesis| hypothesis.setting().is_real());
    Ok(translation.goals(&claim, hypotheses.cloned().collect()))
}
