//! Enclosures for the points of an interval at which an operation has a value.
//!
//! An optimum skips the other points. So a box that reaches the edge of a root's domain has a bound,
//! where strict evaluation could not even say that the root is defined.

use std::cmp::Ordering::Greater;
use std::convert::Infallible;

use pinsker_kernel::language::Function;

use super::machine::{Arithmetic, Machine, Valued, between};
use super::node::Shared;
use crate::interval::Value;

impl<N: Arithmetic> Machine<'_, N> {
    /// The part of an enclosure that is not negative, if the enclosure has no one sign.
    fn clamped(&mut self, value: &Value<N>) -> Option<N> {
        let number = value.finite().filter(|number| number.sign().is_none())?;
        self.has_hedged = true;
        Some(number.max(&N::integer(0)))
    }

    fn lenient_log(&mut self, argument: Value<N>) -> Value<N> {
        match self.clamped(&argument) {
            Some(number) if number.is_zero() => Value::integer(0).log(),
            Some(number) => Value::Finite(number.log()),
            None => argument.log(),
        }
    }

    pub(super) fn lenient_power(&mut self, base: Value<N>, exponent: Value<N>) -> Value<N> {
        // A negative base has its whole powers.
        let is_fractional = |power: &N| power.sign() == Some(Greater) && !power.may_be_integer();
        if !exponent.finite().is_some_and(is_fractional) {
            return base.pow(exponent);
        }

        match self.clamped(&base) {
            Some(number) if number.is_zero() => Value::integer(0),
            Some(number) => (Value::Finite(number.log()) * exponent).exp(),
            None => base.pow(exponent),
        }
    }

    /// p log(p/q). Next to p = 0, it is between -sqrt(pq) and p²/q.
    fn lenient_relative_entropy(&mut self, p: Value<N>, q: Value<N>) -> Value<N> {
        match self.clamped(&p).map(Value::Finite) {
            Some(p) if q.sign() == Some(Greater) => {
                between(&-(p.clone() * q.clone()).root(), &(p.clone() * p / q))
            }
            _ => Value::relative_entropy(p, q),
        }
    }

    pub(super) fn lenient_call(&mut self, function: Function, arguments: &[Shared]) -> Valued<N> {
        let values = arguments.iter().map(|argument| self.value(argument));
        let values = values.collect::<Result<Vec<_>, _>>()?;

        let one = || Value::integer(1);
        let mut both_letters = |p: &Value<N>, [q, other]: [Value<N>; 2]| {
            self.lenient_relative_entropy(p.clone(), q)
                + self.lenient_relative_entropy(one() - p.clone(), other)
        };
        Ok(match (function, &values[..]) {
            (Function::BinaryEntropy, [p]) => -both_letters(p, [one(), one()]),
            (Function::BinaryKl, [p, q]) => both_letters(p, [q.clone(), one() - q.clone()]),
            (Function::Log, [argument]) => self.lenient_log(argument.clone()),
            (Function::Sqrt, [argument]) => {
                self.lenient_power(argument.clone(), one() / Value::integer(2))
            }
            _ => {
                let Ok(value) = Value::call(function, values.len(), |place| {
                    Ok::<_, Infallible>(values[place].clone())
                });
                value
            }
        })
    }
}
