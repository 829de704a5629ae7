//! The arithmetic that every formula is written in once, for search and for certification alike.

use std::cmp::Ordering;

use pinsker_kernel::language::Branch;
use rug::Rational;

use super::enclosure::Interval;

/// A rational, ready for both kinds of arithmetic.
#[derive(Clone, Debug)]
pub struct Constant {
    pub exact: Rational,
    pub nearest: f64,
}

impl From<Rational> for Constant {
    fn from(exact: Rational) -> Constant {
        Constant {
            nearest: exact.to_f64(),
            exact,
        }
    }
}

/// A smooth function that has a formula of its own for each kind of arithmetic.
pub struct SpecialFunction {
    /// A whole number at which the function has a whole value, and that value.
    pub whole_point: (i64, i64),
    /// Encloses its values on an interval.
    pub on_interval: fn(&Interval) -> Interval,
    pub on_float: fn(f64) -> f64,
}

/// A real number known to some accuracy. An operation outside its domain gives a number of which
/// nothing is known; `Value` checks the domains first.
pub trait Real: Clone {
    /// The work of one letter of a divergence, in the meter's units.
    const LETTER_COST: u64;

    fn integer(value: i64) -> Self;
    fn constant(value: &Constant) -> Self;
    fn rational(value: &Rational) -> Self;
    fn pi() -> Self;

    /// The sign, if it is certain.
    fn sign(&self) -> Option<Ordering>;
    /// The value, if it is certainly this rational.
    fn exact(&self) -> Option<&Rational>;
    /// The value, if it is certainly this small integer.
    fn as_integer(&self) -> Option<i64>;
    fn may_be_integer(&self) -> bool;

    fn neg(&self) -> Self;
    fn add(&self, other: &Self) -> Self;
    fn mul(&self, other: &Self) -> Self;
    fn div(&self, other: &Self) -> Self;
    fn abs(&self) -> Self;
    fn max(&self, other: &Self) -> Self;
    fn powi(&self, exponent: i64) -> Self;
    /// A power of a positive base.
    fn pow(&self, exponent: &Self) -> Self;
    fn sqrt(&self) -> Self;
    fn log(&self) -> Self;
    fn exp(&self) -> Self;
    fn floor(&self) -> Self;
    fn special(&self, function: &SpecialFunction) -> Self;
    fn lambert(&self, branch: Branch) -> Self;
    /// The largest q with kl(self, q) ≤ level, for `self` in [0,1) and a positive level.
    fn kl_inverse(&self, level: &Self) -> Self;

    fn sub(&self, other: &Self) -> Self {
        self.add(&other.neg())
    }

    /// Whether one operation takes long enough to be worth a look at the clock.
    fn is_slow() -> bool {
        false
    }

    /// A key that tells this value of a random variable from its others.
    fn as_letter(&self) -> Option<Rational> {
        self.exact().cloned()
    }

    fn is_zero(&self) -> bool {
        self.sign() == Some(Ordering::Equal)
    }
}
