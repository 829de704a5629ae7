//! Simple rationals near a given one.

use pinsker_evaluate::interval::to_rug;
use pinsker_kernel::exact::Rat;
use rug::ops::Pow;
use rug::{Integer, Rational};

pub fn float(value: &Rat) -> f64 {
    to_rug(value).to_f64()
}

/// The exact value of a float, and 0 for one that is not finite.
pub fn from_float(value: f64) -> Rational {
    Rational::from_f64(value).unwrap_or_default()
}

/// The length in bits of the numerator or the denominator, whichever is longer.
pub(super) fn longest_part(value: &Rational) -> u32 {
    value
        .numer()
        .significant_bits()
        .max(value.denom().significant_bits())
}

/// The fraction with the least denominator in `[lo, hi]`, by continued fractions.
pub fn simplest_between(lo: &Rational, hi: &Rational) -> Rational {
    if *lo <= 0 && *hi >= 0 {
        return Rational::new();
    }
    if *hi < 0 {
        return -simplest_between(&-hi.clone(), &-lo.clone());
    }

    let (mut lo, mut hi) = (lo.clone(), hi.clone());
    let mut wholes = Vec::new();
    // While no whole number lies between them, the ends share their next partial quotient.
    while lo.clone().ceil() > hi && lo <= hi {
        let whole = lo.clone().floor();
        (lo, hi) = ((hi - &whole).recip(), (lo - &whole).recip());
        wholes.push(whole);
    }

    let mut simplest = lo.ceil();
    for whole in wholes.into_iter().rev() {
        simplest = whole + simplest.recip();
    }
    simplest
}

/// The nearest number with about `digits` significant decimal digits.
pub fn decimal_near(value: &Rational, digits: u32) -> Rational {
    let twos =
        i64::from(value.numer().significant_bits()) - i64::from(value.denom().significant_bits());
    let shift = i64::from(digits) - (twos as f64 * std::f64::consts::LOG10_2).ceil() as i64;
    let power = Rational::from(Integer::from(10).pow(shift.unsigned_abs() as u32));
    let scale = if shift >= 0 { power } else { power.recip() };
    (value.clone() * &scale).round() / scale
}

/// Two numbers within about 2^-bits of `value`, relatively: a decimal and a fraction.
pub fn simplifications(value: &Rational, bits: u32) -> [Rational; 2] {
    let radius = value.clone().abs() >> bits;
    let mut decimal = decimal_near(value, 1 + bits * 3 / 10);
    if decimal.is_zero() {
        decimal = value.clone();
    }
    let fraction = simplest_between(&(value.clone() - &radius), &(radius + value));

    // Beyond this, the simplest fraction is a long integer or its reciprocal.
    let extreme = value
        .numer()
        .significant_bits()
        .abs_diff(value.denom().significant_bits())
        > 12;
    if extreme {
        [decimal, fraction]
    } else {
        [fraction, decimal]
    }
}
