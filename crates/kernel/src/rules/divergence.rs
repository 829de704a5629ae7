//! The generators of f-divergences, whose convexity the rules leave as goals.

use crate::exact::Rat;
use crate::goal::Goal;
use crate::language::{Builtin, Claim, Expr, GENERATOR_VARIABLE, Pair, Side};
use crate::real::extended::Extended;
use crate::real::region::Region;
use crate::rejection::{Rejection, ensure};
use crate::signs::Signs;
use crate::terms::Term;

/// What to put for an f-divergence, or for any other name that has no formula in those.
pub(super) type Leaf<'a> = dyn FnMut(&Expr) -> Result<Expr, Rejection> + 'a;

/// Rewrites an expression by the prelude's formulas in f-divergences, and by `leaf`.
pub(super) fn expand(parameters: &Region, expr: &Expr, leaf: &mut Leaf) -> Result<Expr, Rejection> {
    if expr.setting().is_real() {
        return Ok(expr.clone());
    }
    if expr.is_operation() {
        return expr.try_map_children(|child| expand(parameters, child, leaf));
    }
    let (Some(mut formula), Some((name, arguments))) =
        (expr.through_f_divergences(), expr.as_call())
    else {
        return leaf(expr);
    };

    if let [order] = arguments {
        let value = parameters.lower(order)?;
        parameters.require(&value, Signs::POSITIVE)?;
        if let Some(limit) = value.as_rat().and_then(|value| name.limit_at(&value)) {
            formula = Expr::divergence(limit, []);
        }
    }
    expand(parameters, &formula, leaf)
}

/// A generator that is 0 at 1. The caller leaves its convexity as a goal.
pub(super) struct NormalisedGenerator {
    pub formula: Expr,
    pub term: Term,
}

impl NormalisedGenerator {
    /// That of a divergence, or of the same with its laws swapped.
    pub fn of(parameters: &Region, divergence: &Expr, reversed: bool) -> Result<Self, Rejection> {
        let (x, formula) = (
            Expr::var(GENERATOR_VARIABLE),
            parameters.formula_of(divergence)?,
        );
        // Swapping the laws turns f(x) into x f(1/x).
        let formula = if reversed {
            x.clone() * formula.at(Expr::integer(1) / x)
        } else {
            formula
        };
        let term = parameters.generator(&formula)?;
        let at_one = parameters.substitute(&term, &[(GENERATOR_VARIABLE.into(), Term::one())])?;
        ensure(at_one.vanishes()?, Rejection::NotZeroAtOne)?;
        Ok(NormalisedGenerator { formula, term })
    }

    /// f(0+) + f'(inf), or a number above it, if that is finite and positive. The divergence is at
    /// most this times TV.
    pub fn bound(&self, parameters: &Region) -> Result<Option<Rat>, Rejection> {
        let [Ok(Extended::Finite(at_zero)), Ok(Extended::Finite(slope))] =
            Side::BOTH.map(|side| parameters.generator_limit(&self.term, side))
        else {
            return Ok(None);
        };
        let most = at_zero + slope;
        let rounded_up =
            |bound: Rat| (bound * Rat::from(1000) + Rat::ONE).floor() / Rat::from(1000);
        let above = parameters.enclose(&most, 64)?.ends().1.map(rounded_up);
        Ok(most.as_rat().or(above).filter(Rat::is_positive))
    }
}

/// The generators that a step has relied on.
pub(super) struct Generators {
    pub parameters: Region,
    formulas: Vec<Expr>,
}

impl Generators {
    pub fn on(region: &Region) -> Generators {
        Generators {
            parameters: region.without(|_| false),
            formulas: Vec::new(),
        }
    }

    /// The generator of a divergence whose laws are in this order.
    pub fn generator(
        &mut self,
        divergence: &Expr,
        order: Pair,
    ) -> Result<NormalisedGenerator, Rejection> {
        ensure(
            matches!(divergence.as_call(), Some((Builtin::Divergence(_), _))),
            Rejection::NotAnFDivergence(divergence.clone()),
        )?;
        let generator =
            NormalisedGenerator::of(&self.parameters, divergence, order != Pair::USUAL)?;
        if !self.formulas.contains(&generator.formula) {
            self.formulas.push(generator.formula.clone());
        }
        Ok(generator)
    }

    pub fn convexity(&self) -> Vec<Goal> {
        let convex =
            |formula: &Expr| Goal::statement(&self.parameters, Claim::Convex(formula.clone()));
        self.formulas.iter().map(convex).collect()
    }
}
