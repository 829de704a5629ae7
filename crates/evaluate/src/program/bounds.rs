//! The two ends of a term that has an optimum in it.
//!
//! An optimum may be known on one side alone, and may be infinite. No enclosure of a real number
//! says that, so its two bounds are carried through the operations that are monotone.

use std::cmp::Ordering::{Equal, Greater, Less};

use pinsker_kernel::language::{Expr, Function, Operator, Relation};
use pinsker_kernel::logic::Gather;

use super::binders::{joined, of_nothing};
use super::machine::{Arithmetic, Machine, between, located};
use super::node::{Node, NodeKind, Shared};
use super::operations::operate;
use crate::fault::LocatedFault;
use crate::interval::{Fault, Value};

/// A lower and an upper bound on an extended real.
pub type Bounds<N> = [Value<N>; 2];

fn negated<N: Arithmetic>([lower, upper]: Bounds<N>) -> Bounds<N> {
    [-upper, -lower]
}

/// Undecided if the sum may be inf - inf, and it is not certain that it is.
fn added<N: Arithmetic>([a_lower, a_upper]: Bounds<N>, [b_lower, b_upper]: Bounds<N>) -> Bounds<N> {
    let crossed = [
        a_lower.clone() + b_upper.clone(),
        a_upper.clone() + b_lower.clone(),
    ];
    if crossed.iter().any(|sum| matches!(sum, Value::Fault(_))) {
        let sum = between(&a_lower, &a_upper) + between(&b_lower, &b_upper);
        return [sum.clone(), sum];
    }
    [a_lower + b_lower, a_upper + b_upper]
}

fn is_infinite<N>(bound: &Value<N>, sign: bool) -> bool {
    matches!(bound, Value::Infinite { positive } if *positive == sign)
}

/// Whether the first is certainly at most the second.
pub(super) fn is_at_most<N: Arithmetic>(first: &Value<N>, second: &Value<N>) -> bool {
    match (first, second) {
        (Value::Finite(first), Value::Finite(second)) => second.sub(first).is_nonnegative(),
        _ => is_infinite(first, false) || is_infinite(second, true),
    }
}

impl<N: Arithmetic> Machine<'_, N> {
    pub fn needs_bounds(&self, sides: [&Node; 2]) -> bool {
        !N::IS_GUESS && sides.iter().any(|side| side.has_optimum)
    }

    pub fn bounds(&mut self, node: &Node) -> Result<Bounds<N>, LocatedFault> {
        let is_split = node.has_optimum || self.splits_at_infinity;
        let bounds = match &node.kind {
            NodeKind::Supremum(optimum) => {
                self.has_hedged = true;

                // A point that may have no value is no lower bound.
                let was_lenient = std::mem::take(&mut self.is_lenient);
                let was_split = std::mem::take(&mut self.splits_at_infinity);
                let was_nested = self.is_nested;
                self.is_nested |= optimum.has_inner_optimum;
                let bounds = N::supremum(self, optimum);
                (self.is_lenient, self.is_nested) = (was_lenient, was_nested);
                self.splits_at_infinity = was_split;
                self.no_law.take().map_or(Ok(bounds), Err)?
            }
            NodeKind::Cached(_, inner) if is_split => self.bounds(inner)?,
            NodeKind::Neg(inner) if is_split => negated(self.bounds(inner)?),
            NodeKind::Apply(Function::BinaryKl, _)
                if self.splits_at_infinity && !node.has_optimum =>
            {
                match self.value(node) {
                    Err(LocatedFault {
                        fault: Fault::Undecided,
                        ..
                    }) => [Value::integer(0), Value::INFINITY],
                    value => [value.clone()?, value?],
                }
            }
            NodeKind::Binary(operator, operands)
                if node.has_optimum || is_split && *operator != Operator::Pow =>
            {
                self.bounds_of_operation(*operator, operands)?
            }
            NodeKind::Apply(function, arguments) if node.has_optimum => {
                self.bounds_of_call(*function, arguments, &node.place)?
            }
            NodeKind::Gather(gather, loops, body) if is_split => {
                let mut total = [of_nothing(*gather), of_nothing(*gather)];
                self.each(loops, true, &node.place, &mut |machine, is_sure| {
                    let ([lower, upper], term) = (total.clone(), machine.bounds(body)?);
                    total = match (gather, term) {
                        _ if !is_sure => return Err(located(Fault::Undecided, &node.place)),
                        (Gather::Sum, term) => added([lower, upper], term),
                        (_, [least, most]) => {
                            [joined(*gather, lower, least), joined(*gather, upper, most)]
                        }
                    };
                    Ok(())
                })?;

                total.map(|end| self.repeated(end, *gather, loops))
            }
            _ => {
                let value = self.value(node)?;
                [value.clone(), value]
            }
        };

        match &bounds {
            [Value::Fault(fault), _] | [_, Value::Fault(fault)] => {
                Err(located(*fault, &node.place))
            }
            _ => Ok(bounds),
        }
    }

    fn bounds_of_operation(
        &mut self,
        operator: Operator,
        [left, right]: &[Shared; 2],
    ) -> Result<Bounds<N>, LocatedFault> {
        let (first, second) = (self.bounds(left)?, self.bounds(right)?);
        let [of_first, of_second] = [&first, &second].map(|[lower, upper]| between(lower, upper));

        // A finite factor of known sign keeps the order of the bounds, or reverses it.
        let scaled = |bounds: Bounds<N>, factor: &Value<N>| {
            let [lower, upper] = bounds.map(|end| operate(operator, end, factor.clone()));
            if factor.sign() == Some(Greater) {
                [lower, upper]
            } else {
                [upper, lower]
            }
        };
        let is_factor = |value: &Value<N>| {
            value.finite().is_some() && matches!(value.sign(), Some(Less | Greater))
        };

        Ok(match operator {
            Operator::Add => added(first, second),
            Operator::Sub => added(first, negated(second)),
            Operator::Mul | Operator::Div if is_factor(&of_second) => scaled(first, &of_second),
            Operator::Mul if is_factor(&of_first) => scaled(second, &of_first),
            Operator::Pow if first[0].sign() == Some(Greater) && is_factor(&of_second) => {
                scaled(first, &of_second)
            }
            _ => {
                let value = operate(operator, of_first, of_second);
                [value.clone(), value]
            }
        })
    }

    fn bounds_of_call(
        &mut self,
        function: Function,
        arguments: &[Shared],
        place: &Expr,
    ) -> Result<Bounds<N>, LocatedFault> {
        let bounds = arguments.iter().map(|argument| self.bounds(argument));
        let bounds = bounds.collect::<Result<Vec<_>, _>>()?;

        // These increase, on all that the bounds allow.
        let is_increasing = match function {
            Function::Exp | Function::Max | Function::Min => true,
            Function::Log => bounds[0][0].sign() == Some(Greater),
            Function::Sqrt | Function::Abs => matches!(bounds[0][0].sign(), Some(Greater | Equal)),
            _ => false,
        };
        let at_end = |end: usize| {
            N::call(function, bounds.len(), |argument| match &bounds[argument] {
                ends if is_increasing => Ok(ends[end].clone()),
                [lower, upper] => match between(lower, upper) {
                    Value::Fault(fault) => Err(located(fault, place)),
                    value => Ok(value),
                },
            })
        };
        Ok([at_end(0)?, at_end(1)?])
    }

    /// Whether the relation holds, if that is certain; and bounds on the larger side less the
    /// smaller, which have a fault where two infinities meet.
    pub fn compare_by_bounds(
        &mut self,
        smaller: &Node,
        relation: Relation,
        larger: &Node,
    ) -> Result<(Option<bool>, Bounds<N>), LocatedFault> {
        let ([smaller_least, smaller_most], [larger_least, larger_most]) =
            (self.bounds(smaller)?, self.bounds(larger)?);
        let is_at_most_larger = is_at_most(&smaller_most, &larger_least);
        let is_at_least_larger = is_at_most(&larger_most, &smaller_least);

        let holds = match relation {
            _ if larger_most.compare(&smaller_least) == Some(Less) => Some(false),
            _ if larger_least.compare(&smaller_most) == Some(Greater) => {
                Some(relation.allows(Greater))
            }
            Relation::AtMost | Relation::AtLeast if is_at_most_larger => Some(true),
            Relation::Below | Relation::Above if is_at_least_larger => Some(false),
            Relation::Equal if is_at_most_larger && is_at_least_larger => Some(true),
            _ => None,
        };
        Ok((
            holds,
            [larger_least - smaller_most, larger_most - smaller_least],
        ))
    }
}
