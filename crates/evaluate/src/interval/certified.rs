//! A real number that is exact while that is cheap, and enclosed after that.

use std::borrow::Cow;
use std::cmp::Ordering;

use pinsker_kernel::language::Branch;
use rug::float::Round;
use rug::ops::Pow;
use rug::{Complete, Float, Integer, Rational};

use super::enclosure::{Interval, precision, with_precision};
use super::real::{Constant, Real, SpecialFunction};

/// A real number: an exact rational, or an interval that holds it.
#[derive(Clone, Debug)]
pub enum Certified {
    Exact(Rational),
    Within(Interval),
}
use Certified::{Exact, Within};

fn length(value: &Rational) -> u64 {
    u64::from(value.numer().significant_bits()) + u64::from(value.denom().significant_bits())
}

/// Sums of unrelated fractions grow without bound, so long results are enclosed instead.
fn longest_exact() -> u64 {
    1024 + 8 * u64::from(precision())
}

impl Certified {
    pub fn interval(&self) -> Cow<'_, Interval> {
        match self {
            Exact(value) => Cow::Owned(Interval::rational(value)),
            Within(interval) => Cow::Borrowed(interval),
        }
    }

    /// A result, which is kept exact unless it is too long.
    fn computed(value: Rational) -> Certified {
        if length(&value) > longest_exact() {
            Within(Interval::rational(&value))
        } else {
            Exact(value)
        }
    }

    fn is(&self, integer: i64) -> bool {
        self.exact().is_some_and(|value| *value == integer)
    }

    /// The exact root of a nonnegative number, if it is rational.
    fn root(&self, degree: u32) -> Option<Certified> {
        let value = self.exact().filter(|value| !value.is_negative())?;
        // A fraction in lowest terms has a rational root only if both its parts have whole ones.
        let root = |n: &Integer| {
            Some(n.clone().root_rem(Integer::new(), degree)).filter(|(_, rest)| rest.is_zero())
        };
        Some(Exact(
            (root(value.numer())?.0, root(value.denom())?.0).into(),
        ))
    }

    /// A number that is known only to be between this one and `upper`.
    pub fn up_to(&self, upper: &Certified) -> Certified {
        if self.exact().is_some() && self.exact() == upper.exact() {
            self.clone()
        } else {
            Within(self.interval().hull(&upper.interval()))
        }
    }

    /// A number that is known only to be between two ends, either of which may be missing.
    pub fn from_ends([lower, upper]: [Option<&Rational>; 2]) -> Certified {
        let any_size = || Within(Interval::entire()).abs();
        match (lower, upper) {
            (Some(lo), Some(hi)) => Certified::rational(lo).up_to(&Certified::rational(hi)),
            (Some(lo), None) => Certified::rational(lo).add(&any_size()),
            (None, Some(hi)) => Certified::rational(hi).sub(&any_size()),
            (None, None) => Within(Interval::entire()),
        }
    }

    /// The number of ways to choose `k` of `n`.
    pub fn binomial(n: u64, k: u64) -> Certified {
        if k.min(n - k) <= 1000 {
            return Certified::computed(Integer::from(n).binomial(k.min(n - k) as u32).into());
        }
        // Through log-factorials, with more bits since they nearly cancel.
        let logs = with_precision(precision() + 64, || {
            Interval::log_factorial(n)
                .sub(&Interval::log_factorial(k))
                .sub(&Interval::log_factorial(n - k))
        });
        Within(logs.exp())
    }

    /// A rational in the enclosure, or 0 if it is unbounded or absurdly small. It is for steering
    /// searches.
    pub fn nearby(&self) -> Rational {
        let lo = self.interval().lo().clone();
        self.exact()
            .cloned()
            .or_else(|| {
                lo.get_exp()
                    .filter(|exponent| exponent.abs() < 1 << 20)
                    .and(lo.to_rational())
            })
            .unwrap_or_default()
    }

    /// The ends, rounded outward to `f64`.
    pub fn float_bounds(&self) -> [f64; 2] {
        // The processor may flush a subnormal number to 0, so none is made.
        let outward = |end: &Float, round, limit: f64| match end.get_exp() {
            Some(..-1020) if end.is_sign_negative() == limit.is_sign_negative() => limit,
            Some(..-1020) => 0.0,
            _ => end.to_f64_round(round),
        };
        let (interval, least) = (self.interval(), 2.0 * f64::MIN_POSITIVE);
        [
            outward(interval.lo(), Round::Down, -least),
            outward(interval.hi(), Round::Up, least),
        ]
    }

    /// The middle, as the nearest `f64`. It is for steering searches.
    pub fn rough(&self) -> f64 {
        match self {
            Exact(value) => value.to_f64(),
            Within(interval) => interval.lo().to_f64() / 2.0 + interval.hi().to_f64() / 2.0,
        }
    }

    /// Whether the width is at most 2^-bits of the size.
    pub fn is_accurate(&self, bits: u32) -> bool {
        let Within(interval) = self else { return true };
        // [a, b] - [a, b] has the upper end b - a, rounded up.
        let width = interval.sub(interval);
        interval.sign().is_some() && (width.hi().clone() << bits) <= *interval.abs().lo()
    }
}

impl Real for Certified {
    const LETTER_COST: u64 = 20;

    fn is_slow() -> bool {
        precision() > 4096
    }

    fn integer(value: i64) -> Certified {
        Exact(value.into())
    }

    fn constant(value: &Constant) -> Certified {
        Exact(value.exact.clone())
    }

    fn rational(value: &Rational) -> Certified {
        Exact(value.clone())
    }

    fn pi() -> Certified {
        Within(Interval::pi())
    }

    fn sign(&self) -> Option<Ordering> {
        match self {
            Exact(value) => Some(value.cmp0()),
            Within(interval) => interval.sign(),
        }
    }

    fn exact(&self) -> Option<&Rational> {
        if let Exact(value) = self {
            Some(value)
        } else {
            None
        }
    }

    fn as_integer(&self) -> Option<i64> {
        self.exact()
            .filter(|value| value.is_integer())?
            .numer()
            .to_i64()
    }

    fn may_be_integer(&self) -> bool {
        match self {
            Exact(value) => value.is_integer(),
            Within(interval) => interval.lo().clone().ceil() <= *interval.hi(),
        }
    }

    fn neg(&self) -> Certified {
        match self {
            Exact(value) => Exact((-value).complete()),
            Within(interval) => Within(interval.neg()),
        }
    }

    fn add(&self, other: &Certified) -> Certified {
        match (self, other) {
            (Exact(a), Exact(b)) => Certified::computed((a + b).complete()),
            _ => Within(self.interval().add(&other.interval())),
        }
    }

    fn mul(&self, other: &Certified) -> Certified {
        match (self, other) {
            (Exact(a), Exact(b)) => Certified::computed((a * b).complete()),
            // Zero times any real number is exactly 0, however wide its enclosure.
            _ if self.is(0) || other.is(0) => Certified::integer(0),
            _ => Within(self.interval().mul(&other.interval())),
        }
    }

    fn div(&self, other: &Certified) -> Certified {
        match (self, other) {
            // The divisor may be 0, so nothing is known of the quotient.
            _ if other.sign().is_none_or(Ordering::is_eq) => Within(Interval::entire()),
            (Exact(a), Exact(b)) => Certified::computed((a / b).complete()),
            _ if self.is(0) => Certified::integer(0),
            _ => Within(self.interval().div(&other.interval())),
        }
    }

    fn abs(&self) -> Certified {
        self.exact().map_or_else(
            || Within(self.interval().abs()),
            |value| Exact(value.clone().abs()),
        )
    }

    fn max(&self, other: &Certified) -> Certified {
        match self.sub(other).sign() {
            Some(Ordering::Less) => other.clone(),
            Some(_) => self.clone(),
            // The enclosures overlap, so either may be the larger.
            None => Within(self.interval().max(&other.interval())),
        }
    }

    fn powi(&self, exponent: i64) -> Certified {
        match (self, i32::try_from(exponent)) {
            _ if exponent == 0 => Certified::integer(1),
            (Exact(value), _) if value.is_zero() && exponent > 0 => self.clone(),
            (Exact(value), _) if value.clone().abs() == 1 => {
                if exponent % 2 == 0 {
                    self.abs()
                } else {
                    self.clone()
                }
            }
            (Exact(value), Ok(small))
                if !value.is_zero()
                    && length(value) * exponent.unsigned_abs() <= longest_exact() =>
            {
                Exact(value.pow(small).complete())
            }
            _ => Within(self.interval().powi(exponent)),
        }
    }

    fn pow(&self, exponent: &Certified) -> Certified {
        let fraction = exponent
            .exact()
            .and_then(|r| r.numer().to_i64().zip(r.denom().to_u32()));
        match fraction {
            _ if self.is(1) => self.clone(),
            // An exact root keeps the result rational, so that an equality can be seen to hold.
            Some((numer, 2)) => self.sqrt().powi(numer),
            Some((numer, degree @ ..=64)) if let Some(root) = self.root(degree) => root.powi(numer),
            // The caller has seen to it that the base is positive.
            _ => self.log().mul(exponent).exp(),
        }
    }

    fn sqrt(&self) -> Certified {
        self.root(2)
            .unwrap_or_else(|| Within(self.interval().sqrt()))
    }

    fn log(&self) -> Certified {
        if self.is(1) {
            Certified::integer(0)
        } else {
            Within(self.interval().log())
        }
    }

    fn exp(&self) -> Certified {
        if self.is(0) {
            Certified::integer(1)
        } else {
            Within(self.interval().exp())
        }
    }

    fn floor(&self) -> Certified {
        let Within(x) = self else {
            return Exact(self.nearby().floor());
        };
        let [lo, hi] = [x.lo(), x.hi()].map(|end| end.clone().floor());
        match lo
            .get_exp()
            .is_none_or(|size| size < 1 << 16)
            .then(|| lo.to_rational())
        {
            Some(Some(whole)) if lo == hi => Exact(whole),
            _ => Within(Interval::new(lo, hi)),
        }
    }

    fn special(&self, function: &SpecialFunction) -> Certified {
        let (point, value) = function.whole_point;
        if self.is(point) || (point == 0 && self.is_zero()) {
            Certified::integer(value)
        } else {
            Within((function.on_interval)(&self.interval()))
        }
    }

    fn kl_inverse(&self, level: &Certified) -> Certified {
        self.solve_kl(level)
    }

    fn lambert(&self, branch: Branch) -> Certified {
        if self.is(0) && branch == Branch::Principal {
            self.clone()
        } else {
            Within(self.interval().lambert(branch))
        }
    }
}
