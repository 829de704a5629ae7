//! What the form of an expression says about its values, which may be infinite or missing.

use super::divergence::Generators;
use super::values::{Extent, of_function};
use crate::exact::meter;
use crate::goal::Goal;
use crate::language::prelude::{self, Entry};
use crate::language::{
    Binding, Builtin, Comparison, Expr, Function, Generic, Kind, OfPair, Operator, Pair, Quantity,
    Side,
};
use crate::logic::{Definition, Gathering};
use crate::real::extended::Extended;
use crate::real::region::Region;
use crate::rejection::Rejection;
use crate::signs::Signs;

/// The two laws that a divergence compares.
#[derive(Clone, Copy)]
struct ComparedLaws {
    order: Pair,
    /// Whether P is 0 wherever Q is, as a joint law is wherever the product of its marginals is.
    is_dominated: bool,
}

pub(super) struct Extents {
    generators: Generators,
    /// The hypotheses about a generator variable.
    known: Vec<Comparison>,
}

impl Extents {
    /// For expressions in the variables of a statement, where its hypotheses hold.
    pub fn new(region: &Region, given: &[Comparison]) -> Extents {
        Extents {
            known: given
                .iter()
                .filter(|hypothesis| hypothesis.generator().is_some())
                .cloned()
                .collect(),
            generators: Generators::on(region),
        }
    }

    /// The signs of the divergences rest on these goals.
    pub fn convexity(&self) -> Vec<Goal> {
        self.generators.convexity()
    }

    pub fn of(&mut self, expr: &Expr) -> Result<Extent, Rejection> {
        let (order, is_dominated) = (Pair::USUAL, false);
        self.sharpened(
            expr,
            ComparedLaws {
                order,
                is_dominated,
            },
        )
    }

    /// If its parts are finite, it is a term in these, whose signs the kernel can work out.
    fn sharpened(&mut self, expr: &Expr, laws: ComparedLaws) -> Result<Extent, Rejection> {
        let extent = self.between(expr, laws)?;
        if !expr.is_operation() || expr.is_number() {
            return Ok(extent);
        }
        let mut region = self.generators.parameters.clone();
        let mut are_finite = true;
        let named = expr.try_map_parts(&mut |part| {
            let (extent, name) = (self.between(part, laws)?, region.fresh("u"));
            are_finite &= extent.is_finite() && !extent.has_gaps && !extent.may_err;
            region = region.extended(&name, extent.signs.join(Signs::POSITIVE).range())?;
            Ok::<_, Rejection>(Expr::var(&name))
        })?;
        match are_finite.then(|| region.sign(&region.lower(&named)?)) {
            Some(Ok(signs)) => Ok(Extent::finite(signs.meet(extent.signs))),
            Some(Err(exhausted @ Rejection::Exhausted(_))) => Err(exhausted),
            _ => Ok(extent),
        }
    }

    fn between(&mut self, expr: &Expr, laws: ComparedLaws) -> Result<Extent, Rejection> {
        meter::charge(expr.size() as u64)?;
        if let Some(extent) = self.of_generator_variable(expr, laws)? {
            return Ok(extent);
        } else if expr.is_number() {
            let region = &self.generators.parameters;
            return Ok(Extent::finite(region.sign(&region.lower(expr)?)?));
        }
        let mut of = |inner: &Expr| self.between(inner, laws);
        Ok(match expr.kind() {
            Kind::Neg(inner) => of(inner)?.negated(),
            Kind::Binary(operator, left, right) => {
                let (a, b) = (of(left)?, of(right)?);
                match operator {
                    Operator::Add => a.plus(b),
                    Operator::Sub => a.plus(b.negated()),
                    Operator::Mul => a.times(b),
                    Operator::Div => a.times(b.reciprocal()),
                    Operator::Pow if right.is_number() && b.signs == Signs::POSITIVE => a.raised(),
                    Operator::Pow => Extent::UNKNOWN,
                }
            }
            Kind::Call(Builtin::Real(function), arguments) => {
                let extents = arguments.iter().map(of).collect::<Result<Vec<_>, _>>()?;
                of_function(*function, &extents)
            }
            Kind::Call(Builtin::Divergence(_), _) => self.divergence(expr, laws)?,
            Kind::Call(Builtin::OfPair(OfPair::REVERSE), inner) => {
                let order = laws.order.swapped();
                self.between(&inner[0], ComparedLaws { order, ..laws })?
            }
            Kind::Call(Builtin::Quantity(quantity), inner)
                if quantity.binds() != Binding::Nothing =>
            {
                self.gathered(*quantity, &inner[0])?
            }
            Kind::Call(name @ (Builtin::OfPair(_) | Builtin::Quantity(_)), parameters) => {
                self.listed(*name, parameters)?
            }
            _ => Extent::UNKNOWN,
        })
    }

    fn of_generator_variable(
        &mut self,
        expr: &Expr,
        laws: ComparedLaws,
    ) -> Result<Option<Extent>, Rejection> {
        let Some(name) = expr.generators().next() else {
            return Ok(None);
        };
        let Some((generic, _, point)) = expr.as_generic() else {
            let is_curvature = match expr.as_call() {
                Some((Builtin::OfGenerator(_), [formula])) => {
                    *formula == Expr::generic_formula(name)
                }
                _ => false,
            };
            return Ok(if *expr == Expr::generic_divergence(name) {
                Some(Extent::up_to_infinity(Signs::NONNEGATIVE))
            } else {
                let is_smooth = self.known.contains(&Comparison::meets_condition34(name));
                (is_curvature && is_smooth).then_some(Extent::finite(Signs::POSITIVE))
            });
        };
        let Some(point) = point else {
            return Ok(
                (generic == Generic::Recession).then_some(Extent::up_to_infinity(Signs::ANY))
            );
        };
        let is_attained = point.is_number()
            && self
                .known
                .contains(&Comparison::below_recession(name, point));
        let is_maximiser = point
            .as_generic()
            .is_some_and(|(generic, ..)| generic == Generic::Maximiser);
        let point = self.sharpened(point, laws)?;
        let any = Extent {
            signs: Signs::ANY,
            ..point
        };
        Ok(match generic {
            _ if !point.is_finite() => None,
            // f(0) may be infinite, but not if a supremum is attained there.
            Generic::Value if point.signs == Signs::POSITIVE || is_maximiser => Some(any),
            // The conjugate at y is at least y, since f(1) = 0.
            Generic::Conjugate => Some(Extent {
                rises: !is_attained,
                ..any
            }),
            Generic::Maximiser if is_attained => Some(Extent::finite(Signs::NONNEGATIVE)),
            _ => None,
        })
    }

    /// Each letter gives q f(p/q), which is finite unless it is q f(0+) or p f'(inf).
    fn divergence(&mut self, divergence: &Expr, laws: ComparedLaws) -> Result<Extent, Rejection> {
        let generator = self.generators.generator(divergence, laws.order)?;
        let is_finite = |side| match self
            .generators
            .parameters
            .generator_limit(&generator.term, side)
        {
            Err(exhausted @ Rejection::Exhausted(_)) => Err(exhausted),
            limit => Ok(matches!(limit, Ok(Extended::Finite(_)))),
        };
        Ok(Extent {
            rises: !(is_finite(Side::Lower)? && (laws.is_dominated || is_finite(Side::Upper)?)),
            ..Extent::finite(Signs::NONNEGATIVE)
        })
    }

    /// The prelude gives the range of a name, where its parameter is in range.
    fn listed(&self, name: Builtin, parameters: &[Expr]) -> Result<Extent, Rejection> {
        let region = &self.generators.parameters;
        for parameter in parameters {
            let allowed = name.parameter_range().unwrap_or_default();
            if !parameter.is_number()
                || (region.require_within(&region.lower(parameter)?, &allowed)).is_err()
            {
                return Ok(Extent::UNKNOWN);
            }
        }

        Ok(match prelude::entry(name.name()).and_then(Entry::range) {
            Some((range, rises)) => Extent {
                rises,
                ..Extent::finite(Signs::of_range(&range))
            },
            None => Extent::UNKNOWN,
        })
    }

    /// A sum, a mean or a maximum of values of its argument. A sum may be empty.
    fn gathered(&mut self, quantity: Quantity, argument: &Expr) -> Result<Extent, Rejection> {
        if gathering(quantity).is_none() {
            return Ok(Extent::UNKNOWN);
        }
        let laws = ComparedLaws {
            order: Pair::USUAL,
            is_dominated: quantity.entry().field("dominated").is_some(),
        };
        let inner = self.sharpened(argument, laws)?;
        Ok(inner.plus(inner).or(inner).or(Extent::finite(Signs::ZERO)))
    }

    /// Whether the expression is +inf, or has no value, wherever this `part` of it is +inf.
    pub fn rises_with(&mut self, expr: &Expr, part: &Expr) -> Result<bool, Rejection> {
        if expr == part {
            return Ok(true);
        }
        Ok(match expr.kind() {
            Kind::Binary(operator, left, right) => {
                let (first, second) = (self.rises_with(left, part)?, self.rises_with(right, part)?);
                match operator {
                    Operator::Add => first || second,
                    Operator::Sub => first,
                    Operator::Mul if second && self.of(left)?.is_nonnegative() => true,
                    Operator::Mul | Operator::Div => first && self.of(right)?.is_nonnegative(),
                    Operator::Pow => first && self.of(right)?.signs == Signs::POSITIVE,
                }
            }
            Kind::Call(Builtin::Real(function), arguments) => {
                let rises = arguments
                    .iter()
                    .map(|argument| self.rises_with(argument, part));
                let rises = rises.collect::<Result<Vec<_>, _>>()?;
                use Function::{Abs, Exp, Log, Max, Min, Sqrt};
                match function {
                    Sqrt | Exp | Log | Abs | Max => rises.contains(&true),
                    Min => !rises.contains(&false),
                    _ => false,
                }
            }
            _ => false,
        })
    }
}

pub fn gathering(quantity: Quantity) -> Option<Gathering> {
    Definition::of(quantity.entry()).ok()?.gathering()
}
