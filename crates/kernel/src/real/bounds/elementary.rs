//! Bounds on `exp`, `log` and pi, from power series in fixed point.

use std::cell::RefCell;
use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use super::dyadic::Dyadic::{self, Finite, Infinity, NegInfinity};
use super::dyadic::Round;

const GUARD_BITS: i64 = 16;
/// Beyond 2^this, the argument of `exp` is replaced by that bound.
const MAX_EXP_ARGUMENT: i64 = 40;

/// A bound on e^x, from the Taylor series at a reduced argument.
pub fn exp(x: &Dyadic, bits: u32, round: Round) -> Dyadic {
    // exp(x) = 1/exp(-x), and the reciprocal turns the rounding round.
    if x.sign().is_lt() {
        return exp(&x.neg(), bits + 2, round.opposite()).recip(bits, round);
    }
    if x.sign().is_eq() {
        return Dyadic::integer(1);
    }
    let (Finite(m, e), ..=MAX_EXP_ARGUMENT) = (x, x.top().max(0).saturating_sub(1)) else {
        let least = Finite(BigInt::one(), MAX_EXP_ARGUMENT);
        return if round == Round::Up {
            Infinity
        } else {
            exp(&least, bits, round)
        };
    };

    // exp(x) = exp(y)^(2^halvings), with y = x / 2^halvings below 2^-6.
    let halvings = (x.top() + 6).max(0);
    let point = i64::from(bits) + halvings + GUARD_BITS;
    let y = round.shift(m, e - halvings + point);
    assert!(
        y <= BigInt::one() << (point - 6),
        "the bound on the error needs a small argument"
    );

    // The Taylor series of exp(y), in units of 2^-point.
    let (mut term, mut sum, mut count) = (BigInt::one() << point, BigInt::zero(), 0u32);
    while !term.is_zero() {
        sum += &term;
        count += 1;
        term = ((term * &y) >> point) / count;
    }

    // Each term is rounded down by less than 3 units, and what follows the last is less than 4.
    let slack = if round == Round::Up { 3 * count + 4 } else { 0 };
    let squared = (0..halvings).fold(Finite(sum + slack, -point), |power, _| {
        power.mul(&power, point as u32, round)
    });
    squared.mul(&Dyadic::integer(1), bits, round)
}

/// A bound on log x, for a nonnegative `x`.
pub fn log(x: &Dyadic, bits: u32, round: Round) -> Dyadic {
    let Finite(m, e) = x else { return Infinity };
    if m.is_zero() {
        return NegInfinity;
    }

    // x = w * 2^twos with w = m / unit in [3/4, 3/2), and log w = 2 atanh((w-1)/(w+1)).
    let length = m.bits() - u64::from(m * 4 < BigInt::from(3) << m.bits());
    let (unit, twos) = (BigInt::one() << length, e + length as i64);
    let (numer, denom) = (m - &unit, m + &unit);

    // Near x = 1 the result is small, so the fixed point moves to keep its relative accuracy.
    let cancelled = if twos == 0 {
        (denom.bits() - numer.bits()) as i64
    } else {
        0
    };
    let point = i64::from(bits) + GUARD_BITS + cancelled;
    let mut half = if numer.is_negative() {
        -odd_series(&-numer, &denom, point, 1, round.opposite())
    } else {
        odd_series(&numer, &denom, point, 1, round)
    };

    if twos != 0 {
        half += half_log_two(point, if twos > 0 { round } else { round.opposite() }) * twos;
    }
    Dyadic::rounded(half, 1 - point, bits, round)
}

/// A bound on π, by Machin's formula: π = 16 atan(1/5) - 4 atan(1/239).
pub fn pi(bits: u32, round: Round) -> Dyadic {
    let point = i64::from(bits) + GUARD_BITS;
    let arctan = |n: u32, round| odd_series(&BigInt::one(), &n.into(), point, -1, round);
    Dyadic::rounded(
        arctan(5, round) * 16 - arctan(239, round.opposite()) * 4,
        -point,
        bits,
        round,
    )
}

/// A bound on log(2)/2 = atanh(1/3), in units of 2^-point.
fn half_log_two(point: i64, round: Round) -> BigInt {
    thread_local!(static KNOWN: RefCell<BTreeMap<(i64, bool), BigInt>> = RefCell::default());
    let compute = || odd_series(&BigInt::one(), &3.into(), point, 1, round);
    KNOWN.with_borrow_mut(|known| {
        known
            .entry((point, round == Round::Up))
            .or_insert_with(compute)
            .clone()
    })
}

/// The sum of `sign^k z^(2k+1) / (2k+1)` in units of 2^-point, for z = numer/denom in [0, 1/3]:
/// atanh(z) when `sign` is 1, and atan(z) when it is -1.
fn odd_series(numer: &BigInt, denom: &BigInt, point: i64, sign: i32, round: Round) -> BigInt {
    if numer.is_zero() {
        return BigInt::zero();
    }

    let mut power: BigInt = (numer << point) / denom;
    let square: BigInt = (&power * &power) >> point;
    let (mut sum, mut count) = (BigInt::zero(), 0u32);
    while !power.is_zero() {
        sum += &power / (2 * count + 1) * sign.pow(count);
        power = (power * &square) >> point;
        count += 1;
    }

    // Each power is low by less than 2 units, so each term is off by less than 3, as is the tail.
    let slack = 3 * count + 3;
    if round == Round::Up {
        sum + slack
    } else {
        sum - slack
    }
}
