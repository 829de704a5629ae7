//! An expression about a learning problem, as one about laws and a function.

use super::risks::{Means, Risk, View, as_difference, g, risks_of};
use super::{Free, no_place_for};
use crate::goal::Goal;
use crate::language::{
    Binding, Builtin, Comparison, Divergence, Expr, LawTerm, OfPair, Quantity, Range,
};
use crate::rejection::{Rejection, ensure};
use crate::rules::extent::{Extents, is_affine};
use crate::rules::statement::restated;
use crate::terms::Term;

fn laws_of(name: Quantity) -> Option<[&'static str; 2]> {
    Some(match name {
        Quantity::Joint => ["P", "R"],
        Quantity::Prior => ["P", "S"],
        Quantity::Info | Quantity::Posterior => ["P", "Q"],
        Quantity::Shift => ["Q", "R"],
        Quantity::Marginal => ["R", "S"],
        _ => return None,
    })
}

#[derive(Clone, Copy)]
pub(super) enum Target<'a> {
    Function(&'a View),
    FourLaws,
}

pub(super) struct Translation<'a> {
    target: Target<'a>,
    pub free: Free,
    pub extents: Extents,
    /// Whether a hypothesis says that ν is μ.
    has_no_shift: bool,
}

impl<'a> Translation<'a> {
    pub(super) fn new<'b>(
        goal: &Goal,
        target: Target<'a>,
        stated: impl IntoIterator<Item = &'b Comparison>,
    ) -> Result<Self, Rejection> {
        let (stated, given) = (Vec::from_iter(stated), goal.as_statement()?.1);
        let is_of_all =
            |stated: &&Comparison| stated.parts().into_iter().any(Expr::is_of_all_samples);
        let has_all = matches!(target, Target::Function(view) if view.of.is_of_all_samples());
        ensure(
            !(stated
                .iter()
                .any(|comparison| comparison.is_of_one_sample())
                && (has_all || stated.iter().any(is_of_all))),
            Rejection::LawsOfMixedSamples,
        )?;
        Ok(Translation {
            target,
            free: Free::new(&goal.region),
            extents: Extents::new(&goal.region, given),
            has_no_shift: given.iter().any(denies_shift),
        })
    }

    pub(super) fn goals(self, claim: &Comparison, given: Vec<Comparison>) -> Vec<Goal> {
        let mut goals = self.extents.convexity();
        goals.push(restated(&self.free.region, claim, given.into()));
        goals
    }

    pub(super) fn comparison(&mut self, stated: &Comparison) -> Result<Comparison, Rejection> {
        let left = self.outside(&stated.left)?;
        Ok(Comparison::new(
            left,
            stated.relation,
            self.outside(&stated.right)?,
        ))
    }

    /// For an expression that stands in no name.
    fn outside(&mut self, expr: &Expr) -> Result<Expr, Rejection> {
        if expr.setting().is_real() {
            return Ok(expr.clone());
        } else if let Some([larger, smaller]) = as_difference(expr) {
            return self.difference(larger, smaller);
        } else if expr.is_operation() {
            let translated = expr.try_map_children(|child| self.outside(child))?;
            let is_risk = |part: &Expr| part.as_quantity().is_some_and(Quantity::is_risk);
            let is_of_risks = expr.parts().into_iter().all(is_risk)
                && is_affine(&mut self.extents, expr, &is_risk)?;
            return if is_of_risks {
                self.as_one_mean(translated)
            } else {
                Ok(translated)
            };
        }
        match (expr.as_quantity(), expr.children().first()) {
            (Some(Quantity::TrainLoss | Quantity::SampleLoss), _) => self.risk(Risk::Own),
            (Some(Quantity::TestLoss), _) => self.risk(Risk::Test),
            (Some(Quantity::Mean), Some(inner)) => self.averaged(inner, None),
            (Some(name), Some(inner)) if name.binds() == Binding::Pair => {
                let is_given = matches!(self.target, Target::Function(view) if view.conditional && view.of == name);
                if name.is_conditional() && !is_given {
                    self.averaged(inner, Some(name))
                } else {
                    self.inside(inner, name)
                }
            }
            _ => self.free.constant(expr),
        }
    }

    /// One of the two means of g, if the terms of this affine expression add up to it.
    fn as_one_mean(&self, expr: Expr) -> Result<Expr, Rejection> {
        let (mut region, mut named) = (self.free.region.clone(), expr.clone());
        let mut means = Vec::new();
        for mean in [Quantity::MeanUnderP, Quantity::MeanUnderQ].map(|mean| mean.of(g())) {
            let name = region.fresh("m");
            region = region.extended(&name, Range::default())?;
            named = named.replaced(&mean, &Expr::var(&name));
            means.push((Term::var(&name), mean));
        }
        let total = region.lower(&named)?;
        Ok(means
            .into_iter()
            .find(|(known, _)| *known == total)
            .map_or(expr, |(_, mean)| mean))
    }

    /// For an expression under an average that goes into the laws. It may stand in a `name`.
    fn averaged(&mut self, expr: &Expr, name: Option<Quantity>) -> Result<Expr, Rejection> {
        let is_conditional = matches!(self.target, Target::Function(view) if view.conditional);
        ensure(!is_conditional, Rejection::ConditionalOfSeveralSamples)?;
        let varies = |part: &Expr| {
            !part.setting().is_real() && !part.as_quantity().is_some_and(Quantity::is_constant)
        };
        ensure(
            is_affine(&mut self.extents, expr, &|part| {
                !part.is_operation() && varies(part)
            })?,
            Rejection::AverageNotAffine,
        )?;
        expr.try_map_parts(
            &mut |part| match (name, part.as_quantity(), part.children().first()) {
                _ if !varies(part) => self.outside(part),
                (Some(name), ..) if part.is_f_divergence() => self.inside(part, name),
                (None, Some(quantity), Some(inner)) if quantity.binds() == Binding::Pair => {
                    self.averaged(inner, Some(quantity))
                }
                _ => Err(no_place_for(part)),
            },
        )
    }

    /// For an expression in the laws of a name.
    fn inside(&mut self, expr: &Expr, name: Quantity) -> Result<Expr, Rejection> {
        // Given Z_i, the laws of `info` are those of `posterior`.
        let pooled = |quantity| {
            if quantity == Quantity::Posterior {
                Quantity::Info
            } else {
                quantity
            }
        };
        let laws = match self.target {
            Target::Function(view) if view.of == name => None,
            Target::Function(view) if !view.conditional && pooled(view.of) == pooled(name) => None,
            Target::FourLaws if let Some(laws) = laws_of(name) => Some(laws.map(LawTerm::named)),
            _ => return Err(no_place_for(&name.of(expr.clone()))),
        };
        expr.try_map_parts(&mut |part| match (part.as_call(), &laws) {
            _ if part.setting().is_real() => Ok(part.clone()),
            (Some((Builtin::Quantity(_), _)), _) => self.free.constant(part),
            (Some((Builtin::Generic(_), _)), _) => Err(no_place_for(part)),
            (_, None) => Ok(part.clone()),
            (Some((Builtin::OfPair(OfPair::Reverse), _)), _) => Err(no_place_for(part)),
            (_, Some([p, q])) => Ok(Expr::between(part.clone(), [p, q])),
        })
    }

    /// The risks that the means of g give, and how.
    fn known(&mut self) -> Result<Option<([Risk; 2], Means)>, Rejection> {
        match self.target {
            Target::Function(view) if let Some(risks) = risks_of(view.of) => {
                Ok(Some((risks, view.means(&mut self.free)?)))
            }
            _ => Ok(None),
        }
    }

    fn risk(&mut self, risk: Risk) -> Result<Expr, Rejection> {
        match self.known()? {
            Some(([_, Risk::Fresh], _)) if risk == Risk::Test && self.has_no_shift => {
                self.risk(Risk::Fresh)
            }
            Some(([first, _], Means::Risks([value, _]))) if first == risk => Ok(value),
            Some(([_, second], Means::Risks([_, value]))) if second == risk => Ok(value),
            Some(([first, second], Means::Difference(value))) if first == risk => {
                Ok(self.risk(second)? - value)
            }
            _ => {
                let stem = ["train_loss", "fresh_loss", "test_loss"][risk as usize];
                self.free.variable(
                    &Expr::integer(risk as i64),
                    stem,
                    Quantity::TestLoss.range(),
                )
            }
        }
    }

    fn difference(&mut self, larger: Risk, smaller: Risk) -> Result<Expr, Rejection> {
        match self.known()? {
            Some((risks, Means::Difference(value))) if risks == [smaller, larger] => Ok(value),
            _ => Ok(self.risk(larger)? - self.risk(smaller)?),
        }
    }
}

/// Whether it says that the total variation between ν and μ is 0, or their KL divergence.
fn denies_shift(hypothesis: &Comparison) -> bool {
    let (smaller, larger) = hypothesis.ordered();
    let shifts = [Divergence::Tv, Divergence::Kl]
        .map(|divergence| Quantity::Shift.of(Expr::divergence(divergence, [])));
    shifts.contains(smaller) && *larger == Expr::integer(0)
}
