//! Binary floating-point bounds of any length, with directed rounding.

use std::cmp::Ordering;

use num_bigint::{BigInt, Sign};
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use crate::exact::Rat;

/// Exponents saturate here, far below the point where their sums overflow.
const MAX_EXPONENT: i64 = 1 << 50;

/// A direction of rounding: `Down` gives a lower bound, and `Up` an upper bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Round {
    Down,
    Up,
}

impl Round {
    pub fn opposite(self) -> Round {
        if self == Round::Down {
            Round::Up
        } else {
            Round::Down
        }
    }

    /// The rounded quotient, for a nonzero divisor.
    pub fn divide(self, numer: &BigInt, denom: &BigInt) -> BigInt {
        if self == Round::Down {
            numer.div_floor(denom)
        } else {
            numer.div_ceil(denom)
        }
    }

    /// The rounded value of `n * 2^shift`.
    pub fn shift(self, n: &BigInt, shift: i64) -> BigInt {
        match self {
            _ if shift >= 0 => n << shift,
            Round::Down => n >> -shift,
            Round::Up => -(-n >> -shift),
        }
    }
}

/// An end of an interval: a dyadic rational, or an infinity.
#[derive(Clone, Debug)]
pub enum Dyadic {
    NegInfinity,
    /// `mantissa * 2^exponent`.
    Finite(BigInt, i64),
    Infinity,
}
use Dyadic::{Finite, Infinity, NegInfinity};

impl Dyadic {
    pub const ZERO: Dyadic = Finite(BigInt::ZERO, 0);

    pub fn integer(n: i64) -> Dyadic {
        Finite(n.into(), 0)
    }

    /// The trivial bound: -inf from below, and +inf from above.
    pub fn extreme(round: Round) -> Dyadic {
        if round == Round::Down {
            NegInfinity
        } else {
            Infinity
        }
    }

    /// `mantissa * 2^exponent`, rounded to `bits` significant bits.
    pub fn rounded(mantissa: BigInt, exponent: i64, bits: u32, round: Round) -> Dyadic {
        if mantissa.is_zero() {
            return Dyadic::ZERO;
        }

        let top = exponent + mantissa.bits() as i64;
        if top.abs() > MAX_EXPONENT {
            // Beyond the range of exponents, the result is the nearest bound in the direction of
            // rounding.
            let away_from_zero = mantissa.is_positive() == (round == Round::Up);
            return match (top > 0, away_from_zero) {
                (true, true) => Dyadic::extreme(round),
                (true, false) => Finite(mantissa.signum(), MAX_EXPONENT - 1),
                (false, true) => Finite(mantissa.signum(), -MAX_EXPONENT),
                (false, false) => Dyadic::ZERO,
            };
        }

        match mantissa.bits() as i64 - i64::from(bits) {
            ..=0 => Finite(mantissa, exponent),
            excess => Finite(round.shift(&mantissa, -excess), exponent + excess),
        }
    }

    /// `numer / denom * 2^exponent`, for a nonzero `denom`.
    pub fn quotient(
        numer: &BigInt,
        denom: &BigInt,
        exponent: i64,
        bits: u32,
        round: Round,
    ) -> Dyadic {
        if denom.is_one() {
            return Dyadic::rounded(numer.clone(), exponent, bits, round);
        }
        let shift = (i64::from(bits) + denom.bits() as i64 - numer.bits() as i64).max(0);
        Dyadic::rounded(
            round.divide(&(numer << shift), denom),
            exponent - shift,
            bits,
            round,
        )
    }

    /// The exact value, unless it is infinite or absurdly long.
    pub fn to_rat(&self) -> Option<Rat> {
        match self {
            Finite(m, e @ 0..=100_000) => Some((m << e).into()),
            Finite(m, e @ -100_000..0) => Some(Rat::from_big(m.clone(), BigInt::one() << -e)),
            _ => None,
        }
    }

    pub fn sign(&self) -> Ordering {
        match self {
            NegInfinity => Ordering::Less,
            Finite(m, _) => m.sign().cmp(&Sign::NoSign),
            Infinity => Ordering::Greater,
        }
    }

    /// The least `t` with `|self| < 2^t`, for a nonzero number.
    pub fn top(&self) -> i64 {
        if let Finite(m, e) = self {
            e + m.bits() as i64
        } else {
            i64::MAX
        }
    }

    pub fn neg(&self) -> Dyadic {
        match self {
            NegInfinity => Infinity,
            Finite(m, e) => Finite(-m, *e),
            Infinity => NegInfinity,
        }
    }

    /// The sum of two lower bounds or two upper bounds, whose infinities have the sign of `round`.
    pub fn add(&self, other: &Dyadic, bits: u32, round: Round) -> Dyadic {
        let (large, small) = if self.top() >= other.top() {
            (self, other)
        } else {
            (other, self)
        };
        let (Finite(m, e), Finite(n, f)) = (large, small) else {
            return Dyadic::extreme(round);
        };
        if m.is_zero() || n.is_zero() {
            return if m.is_zero() {
                small.clone()
            } else {
                large.clone()
            };
        }

        // Rounding both to a common unit first keeps the shifts short when the exponents are far
        // apart.
        let unit = (*e.min(f)).max(large.top() - 2 * i64::from(bits) - 2);
        Dyadic::rounded(
            round.shift(m, e - unit) + round.shift(n, f - unit),
            unit,
            bits,
            round,
        )
    }

    /// The product. Zero times an infinite bound is zero, since the bound stands for finite
    /// numbers.
    pub fn mul(&self, other: &Dyadic, bits: u32, round: Round) -> Dyadic {
        match (self, other) {
            (Finite(m, e), Finite(n, f)) => Dyadic::rounded(m * n, e + f, bits, round),
            _ if self.sign().is_eq() || other.sign().is_eq() => Dyadic::ZERO,
            _ if self.sign() == other.sign() => Infinity,
            _ => NegInfinity,
        }
    }

    /// The reciprocal of a nonzero number.
    pub fn recip(&self, bits: u32, round: Round) -> Dyadic {
        if let Finite(m, e) = self {
            Dyadic::quotient(&BigInt::one(), m, -e, bits, round)
        } else {
            Dyadic::ZERO
        }
    }

    /// A whole power of a nonnegative number, by repeated squaring.
    pub fn power(&self, exponent: u64, bits: u32, round: Round) -> Dyadic {
        (0..u64::BITS - exponent.leading_zeros())
            .rev()
            .fold(Dyadic::integer(1), |power, bit| {
                let square = power.mul(&power, bits, round);
                if exponent >> bit & 1 == 1 {
                    square.mul(self, bits, round)
                } else {
                    square
                }
            })
    }

    /// The square root of a nonnegative number.
    pub fn sqrt(&self, bits: u32, round: Round) -> Dyadic {
        let Finite(m, e) = self else { return Infinity };
        // The exponent is made even, and the mantissa long enough for its integer root.
        let shift = 2 * i64::from(bits) + e.rem_euclid(2);
        let scaled: BigInt = m << shift;
        let root = scaled.sqrt();
        let step_up = round == Round::Up && &root * &root != scaled;
        Dyadic::rounded(root + u8::from(step_up), (e - shift) / 2, bits, round)
    }

    pub fn compare(&self, other: &Dyadic) -> Ordering {
        // With equal signs, the place of the top bit decides, and only a tie needs the mantissas.
        let by_size = match (self, other) {
            _ if self.sign() != other.sign() || self.sign().is_eq() => {
                return self.sign().cmp(&other.sign());
            }
            (Finite(m, e), Finite(n, f)) if self.top() == other.top() => {
                (m.magnitude() << (e - e.min(f))).cmp(&(n.magnitude() << (f - e.min(f))))
            }
            _ => self.top().cmp(&other.top()),
        };
        if self.sign().is_lt() {
            by_size.reverse()
        } else {
            by_size
        }
    }
}
