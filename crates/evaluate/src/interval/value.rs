//! The extended real line, with the language's rules for infinities and for undefined operations.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::ops::{Add, Div, Mul, Neg, Sub};

use pinsker_kernel::language::Branch;

use super::real::Real;

/// Why an operation gave no number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The operation has no value, and a pair of distributions that meets it does not count.
    NoValue(&'static str),
    /// An argument is outside the function's domain, which is an error in the input.
    OutOfDomain(&'static str),
    /// Masses or weights are no law. That is an error even where a binder skips other faults.
    NoLaw(&'static str),
    /// The precision is too low to tell.
    Undecided,
}

/// An extended real, or a fault. A fault passes through every later operation.
#[derive(Clone, Debug)]
pub enum Value<N> {
    Finite(N),
    Infinite { positive: bool },
    Fault(Fault),
}
use Value::{Finite, Infinite};

impl<N: Real> Value<N> {
    pub const INFINITY: Value<N> = Infinite { positive: true };
    const UNDECIDED: Value<N> = Value::Fault(Fault::Undecided);

    pub fn integer(value: i64) -> Value<N> {
        Finite(N::integer(value))
    }

    fn no_value(reason: &'static str) -> Value<N> {
        Value::Fault(Fault::NoValue(reason))
    }

    fn out_of_domain(reason: &'static str) -> Value<N> {
        Value::Fault(Fault::OutOfDomain(reason))
    }

    pub fn finite(&self) -> Option<&N> {
        if let Finite(number) = self {
            Some(number)
        } else {
            None
        }
    }

    /// The same value, in another arithmetic.
    pub fn converted<M>(&self, convert: impl FnOnce(&N) -> M) -> Value<M> {
        match self {
            Finite(number) => Finite(convert(number)),
            &Infinite { positive } => Infinite { positive },
            &Value::Fault(fault) => Value::Fault(fault),
        }
    }

    pub fn sign(&self) -> Option<Ordering> {
        match self {
            Finite(number) => number.sign(),
            Infinite { positive } => Some(if *positive { Greater } else { Less }),
            Value::Fault(_) => None,
        }
    }

    /// The order, if it is certain. Equal infinities are equal.
    pub fn compare(&self, other: &Value<N>) -> Option<Ordering> {
        match (self, other) {
            (Infinite { positive: a }, Infinite { positive: b }) => Some(a.cmp(b)),
            _ => (self.clone() - other.clone()).sign(),
        }
    }

    /// Applies a function that needs to know the sign of its argument.
    fn by_sign(self, function: impl FnOnce(Value<N>, Ordering) -> Value<N>) -> Value<N> {
        match self.sign() {
            Some(sign) => function(self, sign),
            None if matches!(self, Value::Fault(_)) => self,
            None => Value::UNDECIDED,
        }
    }

    /// Applies a function that leaves infinities as they are.
    pub(super) fn map(self, function: impl FnOnce(&N) -> N) -> Value<N> {
        if let Finite(number) = &self {
            Finite(function(number))
        } else {
            self
        }
    }

    pub fn log(self) -> Value<N> {
        self.by_sign(|value, sign| match sign {
            Less => Value::out_of_domain("the logarithm of a negative number"),
            Equal => Value::no_value("the logarithm of 0"),
            Greater => value.map(N::log),
        })
    }

    pub fn sqrt(self) -> Value<N> {
        self.by_sign(|value, sign| {
            if sign == Less {
                Value::out_of_domain("the root of a negative number")
            } else {
                value.map(N::sqrt)
            }
        })
    }

    /// The square root of what is known not to be negative.
    pub fn root(self) -> Value<N> {
        self.max(Value::integer(0)).map(N::sqrt)
    }

    pub fn exp(self) -> Value<N> {
        if matches!(self, Infinite { positive: false }) {
            Value::integer(0)
        } else {
            self.map(N::exp)
        }
    }

    pub fn abs(self) -> Value<N> {
        if matches!(self, Infinite { .. }) {
            Value::INFINITY
        } else {
            self.map(N::abs)
        }
    }

    pub fn lambert(self, branch: Branch) -> Value<N> {
        if branch == Branch::Lower && self.sign().is_some_and(Ordering::is_ge) {
            return Value::out_of_domain("the lower branch of W at a number that is not negative");
        }

        // 11/4 is above e, so most arguments need no digits of e.
        let shifted = |factor: Value<N>| self.clone() * factor + Value::integer(1);
        let plainly = Some(shifted(Value::integer(11) / Value::integer(4)))
            .filter(|value| value.sign() == Some(Greater));
        plainly
            .unwrap_or_else(|| shifted(Value::integer(1).exp()))
            .by_sign(|_, sign| match sign {
                Less => Value::out_of_domain("W of a number below -1/e"),
                _ if branch == Branch::Lower && self.sign().is_none() => Value::UNDECIDED,
                Equal | Greater => self.map(|x| x.lambert(branch)),
            })
    }

    pub fn max(self, other: Value<N>) -> Value<N> {
        match (self, other) {
            (fault @ Value::Fault(_), _) | (_, fault @ Value::Fault(_)) => fault,
            (Finite(a), Finite(b)) => Finite(a.max(&b)),
            (Infinite { positive: false }, other) | (other, Infinite { positive: false }) => other,
            _ => Value::INFINITY,
        }
    }

    pub fn min(self, other: Value<N>) -> Value<N> {
        -(-self).max(-other)
    }

    /// Anything to the power 0 is 1, as is 1 to any power.
    pub fn pow(self, exponent: Value<N>) -> Value<N> {
        let whole = exponent.finite().and_then(N::as_integer);
        match (&self, &exponent, whole) {
            (Value::Fault(_), ..) => self,
            (_, Value::Fault(_), _) => exponent,
            (_, _, Some(0)) => Value::integer(1),
            (Finite(base), _, Some(n @ 1..)) => Finite(base.powi(n)),
            (Infinite { positive }, _, Some(n @ 1..)) => Infinite {
                positive: *positive || n % 2 == 0,
            },
            // A negative whole power is a quotient, so it fails at 0 as division does.
            (_, _, Some(n)) if n > i64::MIN => Value::integer(1) / self.pow(Value::integer(-n)),
            _ => self.by_sign(|base, sign| match (&base, &exponent) {
                // An enclosure that holds a whole number may be that number, for which the power
                // exists.
                (_, Finite(power)) if sign == Less && power.may_be_integer() => Value::UNDECIDED,
                _ if sign == Less => {
                    Value::out_of_domain("a fractional power of a negative number")
                }
                (Finite(base), Finite(power)) if sign == Greater => Finite(base.pow(power)),
                (Finite(number), _) if number.as_integer() == Some(1) => base,
                _ if sign == Greater => (base.log() * exponent).exp(),
                // The base is 0.
                _ => exponent.by_sign(|_, sign| match sign {
                    Less => Value::no_value("division by zero"),
                    Equal => Value::integer(1),
                    Greater => base,
                }),
            }),
        }
    }

    /// `p log(p/q)`, which is 0 at p = 0 and infinite at q = 0.
    pub fn relative_entropy(p: Value<N>, q: Value<N>) -> Value<N> {
        p.by_sign(|p, p_sign| {
            q.by_sign(|q, q_sign| match (p_sign, q_sign) {
                (Less, _) | (_, Less) => Value::out_of_domain("a probability outside [0,1]"),
                (Equal, _) => p,
                (_, Equal) => Value::INFINITY,
                _ => p.clone() * (p / q).log(),
            })
        })
    }

    pub fn binary_kl(self, q: Value<N>) -> Value<N> {
        let complement = Value::relative_entropy(
            Value::integer(1) - self.clone(),
            Value::integer(1) - q.clone(),
        );
        match (Value::relative_entropy(self, q), complement) {
            // An argument outside [0,1] is an error, whatever the other letter gives.
            (_, outside @ Value::Fault(Fault::OutOfDomain(_))) => outside,
            (first, second) => first + second,
        }
    }

    pub fn binary_entropy(self) -> Value<N> {
        let part = |p| Value::relative_entropy(p, Value::integer(1));
        -(part(Value::integer(1) - self.clone()) + part(self))
    }
}

impl<N: Real> Neg for Value<N> {
    type Output = Value<N>;
    fn neg(self) -> Value<N> {
        if let Infinite { positive } = self {
            Infinite {
                positive: !positive,
            }
        } else {
            self.map(N::neg)
        }
    }
}

impl<N: Real> Add for Value<N> {
    type Output = Value<N>;
    fn add(self, other: Value<N>) -> Value<N> {
        match (self, other) {
            (Finite(a), Finite(b)) => Finite(a.add(&b)),
            (fault @ Value::Fault(_), _) | (_, fault @ Value::Fault(_)) => fault,
            (Infinite { positive: a }, Infinite { positive: b }) if a != b => {
                Value::no_value("inf - inf")
            }
            (infinite @ Infinite { .. }, _) | (_, infinite) => infinite,
        }
    }
}

impl<N: Real> Sub for Value<N> {
    type Output = Value<N>;
    fn sub(self, other: Value<N>) -> Value<N> {
        self.add(other.neg())
    }
}

impl<N: Real> Mul for Value<N> {
    type Output = Value<N>;
    fn mul(self, other: Value<N>) -> Value<N> {
        match (self, other) {
            (Finite(a), Finite(b)) => Finite(a.mul(&b)),
            (fault @ Value::Fault(_), _) | (_, fault @ Value::Fault(_)) => fault,
            (Infinite { positive }, other) | (other, Infinite { positive }) => {
                other.by_sign(|_, sign| match sign {
                    Equal => Value::no_value("0 * inf"),
                    Less | Greater => Infinite {
                        positive: positive == (sign == Greater),
                    },
                })
            }
        }
    }
}

impl<N: Real> Div for Value<N> {
    type Output = Value<N>;
    fn div(self, other: Value<N>) -> Value<N> {
        if let Value::Fault(_) = self {
            return self;
        }
        other.by_sign(|other, sign| match (self, other) {
            _ if sign == Equal => Value::no_value("division by zero"),
            (Finite(a), Finite(b)) => Finite(a.div(&b)),
            (Finite(_), _) => Value::integer(0),
            (Infinite { positive }, Finite(_)) => Infinite {
                positive: positive == (sign == Greater),
            },
            _ => Value::no_value("inf / inf"),
        })
    }
}

impl<N: Real> std::iter::Sum for Value<N> {
    fn sum<I: Iterator<Item = Value<N>>>(values: I) -> Value<N> {
        values.fold(Value::integer(0), |sum, value| sum + value)
    }
}
