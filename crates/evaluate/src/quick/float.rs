//! The two kinds of floating point in which terms are computed: `f64`, and pairs of them.
//!
//! Only addition, multiplication, division, the square root and the fused multiply-add are used.
//! IEEE 754 rounds these correctly, and Rust neither reorders nor fuses them. No operation
//! branches, and each is inlined, so that a loop over letters compiles to vector instructions.

use std::ops::{Add, Div, Mul, Neg, Sub};

use rug::Rational;

/// The terms of a series that `f64` needs.
pub const HEAD: usize = 12;

/// Barring underflow, each operation has a relative error of at most `UNIT`: one *rounding*.
pub trait Float:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    const UNIT: f64;
    /// Whether the `lo` of a `widened` number can be other than 0.
    const HAS_LOW_PART: bool;

    fn exactly(value: f64) -> Self;
    /// The nearest number of this type, with one rounding.
    fn nearest(value: Double) -> Self;
    fn widened(self) -> Double;
    /// p - q for positive p and q, with one rounding. `f64` may first err by 3u²(p + q), for
    /// u = 2^-53, and by only u²(p + q) where neither `hi` is more than twice the other.
    fn difference(p: Double, q: Double) -> Self;
    /// The square root of a positive number.
    fn sqrt(self) -> Self;
    /// The product with a power of 2, which is exact.
    fn scaled(self, power: f64) -> Self;
    fn choose(condition: bool, then: Self, otherwise: Self) -> Self;
    /// The power series `head` and then `tail`, at `x`. The caller sees to it that the terms of
    /// `tail` add up to less than 2^-53 of the whole, and that each term is below an eighth of the
    /// one before. Then it has at most 4 roundings, for an exact `x`.
    fn series<const T: usize>(x: Self, head: &[Double; HEAD], tail: &[f64; T]) -> Self;

    /// The nearest `f64`.
    #[inline(always)]
    fn rough(self) -> f64 {
        self.widened().hi
    }
}

/// 2^exponent, for an exponent from -1022 to 1023.
#[inline(always)]
pub const fn power_of_2(exponent: i64) -> f64 {
    f64::from_bits((exponent.wrapping_add(1023) as u64) << 52)
}

impl Float for f64 {
    const UNIT: f64 = power_of_2(-53);
    const HAS_LOW_PART: bool = false;

    #[inline(always)]
    fn exactly(value: f64) -> f64 {
        value
    }

    #[inline(always)]
    fn nearest(value: Double) -> f64 {
        value.hi
    }

    #[inline(always)]
    fn widened(self) -> Double {
        Double::exactly(self)
    }

    /// The two inner sums are rounded, and are at most u(p + q) and 2u(p + q). By Sterbenz's lemma
    /// `upper.lo` is 0 within a factor of 2, and the second of them is then exact.
    #[inline(always)]
    fn difference(p: Double, q: Double) -> f64 {
        let upper = two_sum(p.hi, -q.hi);
        upper.hi + (upper.lo + (p.lo - q.lo))
    }

    #[inline(always)]
    fn sqrt(self) -> f64 {
        f64::sqrt(self)
    }

    #[inline(always)]
    fn scaled(self, power: f64) -> f64 {
        self * power
    }

    #[inline(always)]
    fn choose(condition: bool, then: f64, otherwise: f64) -> f64 {
        if condition { then } else { otherwise }
    }

    /// Leaving out the tail costs less than one rounding.
    #[inline(always)]
    fn series<const T: usize>(x: f64, head: &[Double; HEAD], _: &[f64; T]) -> f64 {
        let mut sum = head[HEAD - 1].hi;
        for index in (0..HEAD - 1).rev() {
            sum = sum.mul_add(x, head[index].hi);
        }
        sum
    }
}

/// The number `hi + lo`, where `hi` is that sum rounded to nearest.
///
/// With u = 2^-53, the relative errors are below 4u² for a sum, 5u² for a product and 16u² for a
/// quotient: Algorithms 6, 12 and 17 of Joldes, Muller and Popescu, "Tight and rigorous error
/// bounds for basic building blocks of double-word arithmetic", ACM TOMS 44 (2017). For the root it
/// is below 4u²: Lefèvre, Louvet, Muller, Picot and Rideau, "Accurate calculation of Euclidean
/// norms using double-word arithmetic", ACM TOMS 49 (2023).
#[derive(Clone, Copy, Debug, Default)]
pub struct Double {
    pub hi: f64,
    pub lo: f64,
}

/// The exact sum.
#[inline(always)]
fn two_sum(a: f64, b: f64) -> Double {
    let hi = a + b;
    let part_of_a = hi - b;
    let lo = (a - part_of_a) + (b - (hi - part_of_a));
    Double { hi, lo }
}

/// The exact sum, where `a` is 0 or has the larger exponent.
#[inline(always)]
fn ordered_sum(a: f64, b: f64) -> Double {
    let hi = a + b;
    Double {
        hi,
        lo: b - (hi - a),
    }
}

impl Double {
    pub const NAN: Double = Double {
        hi: f64::NAN,
        lo: f64::NAN,
    };
    pub const LOG_2: Double = Double {
        hi: std::f64::consts::LN_2,
        lo: 2.319_046_813_846_299_6e-17,
    };

    /// 1/value, within 2u².
    pub const fn reciprocal(value: f64) -> Double {
        let hi = 1.0 / value;
        Double {
            hi,
            lo: (-hi).mul_add(value, 1.0) / value,
        }
    }

    #[inline(always)]
    pub fn whole(count: u64) -> Double {
        let (upper, lower) = ((count >> 32) as u32, count as u32);
        ordered_sum(f64::from(upper) * power_of_2(32), f64::from(lower))
    }

    /// The product with an `f64`, within 2u², by Algorithm 9.
    #[inline(always)]
    pub fn times(self, factor: f64) -> Double {
        let product = self.hi * factor;
        let rounded_off = self.hi.mul_add(factor, -product);
        ordered_sum(product, self.lo.mul_add(factor, rounded_off))
    }

    /// A rational, within 2u². It is NaN for 0, and for a size outside 2^±960, where `lo` could
    /// underflow.
    pub fn of(value: &Rational) -> Double {
        let value = rug::Float::with_val(128, value);
        if value.get_exp().is_none_or(|exponent| exponent.abs() > 960) {
            return Double::NAN;
        }
        let hi = value.to_f64();
        ordered_sum(hi, (value - hi).to_f64())
    }

    /// The exact value. `None` unless it is finite.
    pub fn to_rational(self) -> Option<Rational> {
        Some(Rational::from_f64(self.hi)? + Rational::from_f64(self.lo)?)
    }
}

impl Add for Double {
    type Output = Double;

    #[inline(always)]
    fn add(self, other: Double) -> Double {
        let (upper, lower) = (two_sum(self.hi, other.hi), two_sum(self.lo, other.lo));
        let most = ordered_sum(upper.hi, upper.lo + lower.hi);
        ordered_sum(most.hi, lower.lo + most.lo)
    }
}

impl Neg for Double {
    type Output = Double;

    #[inline(always)]
    fn neg(self) -> Double {
        self.scaled(-1.0)
    }
}

impl Sub for Double {
    type Output = Double;

    #[inline(always)]
    fn sub(self, other: Double) -> Double {
        self + -other
    }
}

impl Mul for Double {
    type Output = Double;

    #[inline(always)]
    fn mul(self, other: Double) -> Double {
        let product = self.hi * other.hi;
        let rounded_off = self.hi.mul_add(other.hi, -product);
        let cross = self.hi.mul_add(other.lo, self.lo * other.lo);
        ordered_sum(product, rounded_off + self.lo.mul_add(other.hi, cross))
    }
}

impl Div for Double {
    type Output = Double;

    #[inline(always)]
    fn div(self, divisor: Double) -> Double {
        let quotient = self.hi / divisor.hi;
        // The divisor times that quotient, by Algorithm 7.
        let product = divisor.hi * quotient;
        let rounded_off = divisor.hi.mul_add(quotient, -product);
        let most = ordered_sum(product, divisor.lo * quotient);
        let back = ordered_sum(most.hi, most.lo + rounded_off);
        let remainder = (self.hi - back.hi) + (self.lo - back.lo);
        ordered_sum(quotient, remainder / divisor.hi)
    }
}

impl Float for Double {
    /// 16u².
    const UNIT: f64 = power_of_2(-102);
    const HAS_LOW_PART: bool = true;

    #[inline(always)]
    fn exactly(value: f64) -> Double {
        Double { hi: value, lo: 0.0 }
    }

    #[inline(always)]
    fn nearest(value: Double) -> Double {
        value
    }

    #[inline(always)]
    fn widened(self) -> Double {
        self
    }

    #[inline(always)]
    fn difference(p: Double, q: Double) -> Double {
        p - q
    }

    #[inline(always)]
    fn sqrt(self) -> Double {
        let root = self.hi.sqrt();
        let remainder = self.lo + (-root).mul_add(root, self.hi);
        ordered_sum(root, remainder / (2.0 * root))
    }

    #[inline(always)]
    fn scaled(self, power: f64) -> Double {
        Double {
            hi: self.hi * power,
            lo: self.lo * power,
        }
    }

    #[inline(always)]
    fn choose(condition: bool, then: Double, otherwise: Double) -> Double {
        Double {
            hi: f64::choose(condition, then.hi, otherwise.hi),
            lo: f64::choose(condition, then.lo, otherwise.lo),
        }
    }

    /// The tail is summed in `f64`. It is so small that this costs less than one rounding.
    #[inline(always)]
    fn series<const T: usize>(x: Double, head: &[Double; HEAD], tail: &[f64; T]) -> Double {
        /// Four terms, and `rest` after them. The processor can work on several of these at once,
        /// which Horner's scheme would not allow.
        #[inline(always)]
        fn four(terms: &[Double], [x, square, fourth]: [Double; 3], rest: Double) -> Double {
            (terms[0] + terms[1] * x) + (terms[2] + terms[3] * x) * square + rest * fourth
        }

        let mut rest = tail[T - 1];
        for index in (0..T - 1).rev() {
            rest = rest.mul_add(x.hi, tail[index]);
        }

        let square = x * x;
        let powers = [x, square, square * square];
        let last = four(&head[8..], powers, Double::exactly(rest));
        four(&head[..4], powers, four(&head[4..8], powers, last))
    }
}
