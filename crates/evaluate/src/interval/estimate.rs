//! An `f64` with a running estimate of its error. It steers searches, and decides no verdict.

use std::cmp::Ordering;

use pinsker_kernel::language::Branch;
use rug::{Float, Rational};

use super::lambert;
use super::real::{Constant, Real, SpecialFunction};

/// A floating-point value, and an estimate of its absolute error.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub value: f64,
    pub error: f64,
}

impl Estimate {
    #[inline]
    pub fn of(value: f64) -> Estimate {
        Estimate { value, error: 0.0 }
    }

    /// The result of one more rounded operation. Arithmetic on small integers stays exact.
    #[inline]
    pub(super) fn rounded(value: f64, inherited: f64, exact: bool) -> Estimate {
        if exact && inherited == 0.0 {
            return Estimate::of(value);
        }
        Estimate {
            value,
            // The last term allows for underflow.
            error: inherited + value.abs() * f64::EPSILON + 1e-305,
        }
    }

    /// A function that is smooth near the value. Its error is read off the two ends.
    fn through(&self, function: fn(f64) -> f64) -> Estimate {
        let value = function(self.value);
        let change = |step: f64| (function(self.value + step) - value).abs();
        let inherited = match self.error {
            0.0 => 0.0,
            error => change(error).max(change(-error)),
        };
        Estimate::rounded(value, inherited, self.is_zero() && value.fract() == 0.0)
    }

    #[inline]
    fn is_whole(self) -> bool {
        self.error == 0.0 && self.value.abs() < 1e7 && f64::from(self.value as i32) == self.value
    }

    /// The error relative to the least size that the value may have.
    #[inline]
    fn relative_error(self) -> f64 {
        if self.error < self.value.abs() {
            self.error / (self.value.abs() - self.error)
        } else {
            f64::NAN
        }
    }
}

// The searches call the short operations in their inner loops, from another crate.
impl Real for Estimate {
    const LETTER_COST: u64 = 1;

    #[inline]
    fn integer(value: i64) -> Estimate {
        Estimate::of(value as f64)
    }

    #[inline]
    fn constant(value: &Constant) -> Estimate {
        Estimate::rounded(
            value.nearest,
            0.0,
            value.nearest.abs() < 1e15 && value.exact.is_integer(),
        )
    }

    fn rational(value: &Rational) -> Estimate {
        let nearest = value.to_f64();
        Estimate::rounded(nearest, 0.0, nearest.abs() < 1e15 && value.is_integer())
    }

    fn pi() -> Estimate {
        Estimate::rounded(std::f64::consts::PI, 0.0, false)
    }

    #[inline]
    fn sign(&self) -> Option<Ordering> {
        (self.value.abs() > self.error || self.error == 0.0)
            .then(|| self.value.partial_cmp(&0.0))
            .flatten()
    }

    fn exact(&self) -> Option<&Rational> {
        None
    }

    /// Values that differ by rounding alone are one letter.
    fn as_letter(&self) -> Option<Rational> {
        Rational::from_f64((self.value * 1e12).round())
    }

    fn as_integer(&self) -> Option<i64> {
        self.is_whole().then_some(self.value as i64)
    }

    fn may_be_integer(&self) -> bool {
        (self.value - self.value.round()).abs() <= self.error
    }

    #[inline]
    fn neg(&self) -> Estimate {
        Estimate {
            value: -self.value,
            ..*self
        }
    }

    #[inline]
    fn add(&self, other: &Estimate) -> Estimate {
        let sum = self.value + other.value;
        Estimate::rounded(
            sum,
            self.error + other.error,
            // The sum was not rounded if either summand can be recovered from it.
            sum - self.value == other.value && sum - other.value == self.value,
        )
    }

    #[inline]
    fn mul(&self, other: &Estimate) -> Estimate {
        let inherited =
            self.value.abs() * other.error + (other.value.abs() + other.error) * self.error;
        // "Whole" numbers are below 1e7, so their product fits in 53 bits.
        let exact = self.is_zero() || other.is_zero() || (self.is_whole() && other.is_whole());
        Estimate::rounded(self.value * other.value, inherited, exact)
    }

    #[inline]
    fn div(&self, other: &Estimate) -> Estimate {
        let value = self.value / other.value;
        let inherited = self.error / other.value.abs()
            + (value.abs() + self.error / other.value.abs()) * other.relative_error();
        Estimate::rounded(
            value,
            inherited,
            self.is_zero() || self.value == other.value,
        )
    }

    #[inline]
    fn abs(&self) -> Estimate {
        Estimate {
            value: self.value.abs(),
            ..*self
        }
    }

    fn max(&self, other: &Estimate) -> Estimate {
        match self.sub(other).sign() {
            Some(Ordering::Less) => *other,
            Some(_) => *self,
            None => Estimate {
                value: self.value.max(other.value),
                error: self.error + other.error,
            },
        }
    }

    fn powi(&self, exponent: i64) -> Estimate {
        let size = exponent.unsigned_abs();
        // Square and multiply, from the highest bit of the exponent down.
        let power =
            (0..u64::BITS - size.leading_zeros())
                .rev()
                .fold(Estimate::of(1.0), |power, bit| {
                    let square = power.mul(&power);
                    if size >> bit & 1 == 1 {
                        square.mul(self)
                    } else {
                        square
                    }
                });
        if exponent < 0 {
            Estimate::of(1.0).div(&power)
        } else {
            power
        }
    }

    fn pow(&self, exponent: &Estimate) -> Estimate {
        self.log().mul(exponent).exp()
    }

    fn sqrt(&self) -> Estimate {
        let value = self.value.sqrt();
        if self.is_zero() {
            *self
        } else {
            Estimate::rounded(value, self.error / value, value == 1.0)
        }
    }

    fn log(&self) -> Estimate {
        Estimate::rounded(self.value.ln(), self.relative_error(), self.value == 1.0)
    }

    fn exp(&self) -> Estimate {
        let value = self.value.exp();
        // exp(e) - 1 <= e (1 + e) for a small error e.
        let inherited = if self.error < 0.5 {
            value * self.error * (1.0 + self.error)
        } else {
            (self.value + self.error).exp()
        };
        Estimate::rounded(value, inherited, self.is_zero())
    }

    fn floor(&self) -> Estimate {
        Estimate::of(self.value.floor())
    }

    fn special(&self, function: &SpecialFunction) -> Estimate {
        self.through(function.on_float)
    }

    fn kl_inverse(&self, level: &Estimate) -> Estimate {
        self.solve_kl(level)
    }

    fn lambert(&self, branch: Branch) -> Estimate {
        if self.is_zero() || !self.value.is_finite() {
            return *self;
        }
        let value = lambert::guess(&Float::with_val(53, self.value), branch, 64).to_f64();
        Estimate::rounded(
            value,
            // x W'(x) = W / (1 + W).
            self.relative_error() * (value / (1.0 + value)).abs(),
            false,
        )
    }
}
