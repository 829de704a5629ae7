//! What the form of an expression says about its values, which may be infinite or missing.

use super::sums::Divergences;
use super::values::{Extent, of_function};
use crate::exact::meter;
use crate::goal::Goal;
use crate::language::{
    Builtin, Comparison, Expr, Function, Generic, Kind, OfPair, Operator, Pair, Quantity, Side,
    Sign,
};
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
    divergences: Divergences,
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
            divergences: Divergences::on(region),
        }
    }

    /// The signs of the divergences rest on these goals.
    pub fn convexity(&self) -> Vec<Goal> {
        self.divergences.convexity()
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
        let mut region = self.divergences.parameters.clone();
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
            let region = &self.divergences.parameters;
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
            Kind::Call(Builtin::OfPair(OfPair::Reverse), inner) => {
                let order = laws.order.swapped();
                self.between(&inner[0], ComparedLaws { order, ..laws })?
            }
            Kind::Call(Builtin::OfPair(OfPair::Renyi), order) => {
                let order = order.iter().all(Expr::is_number).then(|| of(&order[0]));
                match order.transpose()? {
                    Some(order) if order.is_nonnegative() => {
                        Extent::up_to_infinity(Signs::NONNEGATIVE)
                    }
                    _ => Extent::UNKNOWN,
                }
            }
            Kind::Call(Builtin::OfPair(OfPair::RatioMax), _) => {
                Extent::up_to_infinity(Signs::POSITIVE)
            }
            Kind::Call(Builtin::OfPair(_), _) => Extent::finite(Signs::NONNEGATIVE),
            Kind::Call(Builtin::Quantity(quantity), arguments) => {
                self.quantity(*quantity, arguments)?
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
        let generator = self.divergences.generator(divergence, laws.order)?;
        let is_finite = |side| match self
            .divergences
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

    fn quantity(&mut self, quantity: Quantity, arguments: &[Expr]) -> Result<Extent, Rejection> {
        if let Some(sign) = quantity.sign() {
            return Ok(Extent::finite(match sign {
                Sign::Any => Signs::ANY,
                Sign::Nonnegative => Signs::NONNEGATIVE,
                Sign::Positive => Signs::POSITIVE,
            }));
        }
        let (order, is_dominated) = (Pair::USUAL, quantity.is_information());
        let inner = self.sharpened(
            &arguments[0],
            ComparedLaws {
                order,
                is_dominated,
            },
        )?;
        Ok(match quantity {
            Quantity::LossCumulant if arguments[0].is_number() => {
                Extent::finite(Signs::NONNEGATIVE)
            }
            Quantity::LossCumulant => Extent::UNKNOWN,
            // A sum, a mean or a maximum of values of its argument. A sum may be empty.
            _ => inner.plus(inner).or(inner).or(Extent::finite(Signs::ZERO)),
        })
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

/// Whether it is a sum of unknowns times finite coefficients, and of a constant, as it is written.
pub(super) fn is_affine(
    extents: &mut Extents,
    expr: &Expr,
    is_unknown: &dyn Fn(&Expr) -> bool,
) -> Result<bool, Rejection> {
    let is_constant = |expr: &Expr| !expr.parts().into_iter().any(is_unknown);
    let (factor, coefficient) = match expr.kind() {
        _ if is_unknown(expr) || is_constant(expr) => return Ok(true),
        Kind::Neg(inner) => return is_affine(extents, inner, is_unknown),
        Kind::Binary(Operator::Add | Operator::Sub, left, right) => {
            return Ok(
                is_affine(extents, left, is_unknown)? && is_affine(extents, right, is_unknown)?
            );
        }
        Kind::Binary(Operator::Mul, left, right) if is_constant(left) => (right, left),
        Kind::Binary(Operator::Mul | Operator::Div, left, right) if is_constant(right) => {
            (left, right)
        }
        _ => return Ok(false),
    };
    Ok(extents.of(coefficient)?.is_finite() && is_affine(extents, factor, is_unknown)?)
}
