//! The exponential to many thousands of digits, on all cores. MPFR's uses only one.
//!
//! The argument is cut into runs of bits that double in length, and the series of each is summed
//! exactly.

use rayon::prelude::*;
use rug::ops::Pow;
use rug::{Float, Integer, Rational};

use super::enclosure::{Interval, precision, with_precision};
use crate::processor::parallel::on_all_cores;

/// Below this precision, MPFR is as quick.
const LEAST_BITS: u32 = 30_000;
const GUARD_BITS: u32 = 32;

/// Binary splitting of the exponential series. With r = m/2^k, the sum over n in `from..to` of the
/// product of r/i for i from `from` to n is t/(q 2^(k (to-from))). This gives q and t. `powers`
/// holds m^(2^j), and the length is cut at a power of two.
fn series(powers: &[Integer], k: u32, from: u32, to: u32) -> [Integer; 2] {
    if to == from + 1 {
        return [from.into(), powers[0].clone()];
    }
    let level = (to - from - 1).ilog2();
    let middle = from + (1 << level);
    let ([left_q, left_t], [right_q, right_t]) = (
        series(powers, k, from, middle),
        series(powers, k, middle, to),
    );
    [
        left_q * &right_q,
        ((left_t * right_q) << (k as usize * (to - middle) as usize))
            + right_t * &powers[level as usize],
    ]
}

/// exp(m/2^k).
fn of_run(m: &Integer, k: u32) -> Interval {
    // With |r| < 2^size, the n-th term is below 2^-gained. Once 2|r| <= n, those after it add up to
    // less than it.
    let size = i64::from(m.significant_bits()) - i64::from(k);
    let (mut terms, mut gained) = (1u32, -size);
    while gained < i64::from(precision()) || i64::from(terms.ilog2()) <= size {
        terms += 1;
        gained += i64::from(terms.ilog2()) - size;
    }

    let powers: Vec<Integer> =
        (0..terms.saturating_sub(1).max(1).ilog2()).fold(vec![m.clone()], |mut powers, level| {
            powers.push(powers[level as usize].clone().pow(2));
            powers
        });
    let [q, t] = series(&powers, k, 1, terms + 1);
    let sum = Interval::around(
        &(Float::with_val(t.significant_bits().max(2), t) >> (k as usize * terms as usize)) / &q,
    );

    let tail = Interval::rational(&(Rational::from(1) >> precision()));
    Interval::around(1).add(&sum).add(&tail.hull(&tail.neg()))
}

/// exp(x) as the product of the exponentials of its runs of bits, for x ≠ 0 and at any precision.
fn by_runs(x: &Float) -> Option<Interval> {
    let (mantissa, exponent) = x.to_integer_exp()?;
    let (bits, places) = (precision() + GUARD_BITS, u32::try_from(-exponent).ok()?);
    let (mut runs, mut rest, mut k) = (Vec::new(), mantissa, 4);
    while !rest.is_zero() {
        k = (2 * k).min(places);
        let run = (rest.clone().abs() >> (places - k)) * rest.cmp0() as i8;
        rest -= run.clone() << (places - k);
        let zeros = run.find_one(0).unwrap_or(0).min(k);
        runs.extend((!run.is_zero()).then(|| (run >> zeros, k - zeros)));
    }

    let factors = runs
        .par_iter()
        .with_max_len(1)
        .map(|(m, k)| with_precision(bits, || of_run(m, *k)));
    on_all_cores(|| factors.reduce_with(|a, b| with_precision(bits, || a.mul(&b))))
}

impl Interval {
    pub(super) fn exp_of(x: &Float) -> Interval {
        let is_suited = precision() >= LEAST_BITS
            && x.get_exp()
                .is_some_and(|exponent| (-(precision() as i32)..=3).contains(&exponent));
        is_suited
            .then(|| by_runs(x))
            .flatten()
            .unwrap_or_else(|| Interval::around(x.exp_ref()))
    }
}

#[test]
fn it_holds_the_exponential_of_mpfr_and_is_narrow() {
    let mut rng = fastrand::Rng::with_seed(34);
    for bits in (2..300).chain([1000, 5000]) {
        let fraction = Rational::from((
            rng.i64(1..1 << 40) * [1, -1][rng.usize(..2)],
            rng.u64(1 << 37..1 << 38),
        )) >> [0, 0, 3, 60][rng.usize(..4)];
        let x = Float::with_val([bits + 8, 8][rng.usize(..2)], fraction);
        let (found, exact) = (
            with_precision(bits, || by_runs(&x).unwrap()),
            Float::with_val(2 * bits + 200, x.exp_ref()),
        );
        assert!(
            *found.lo() <= exact && exact <= *found.hi(),
            "{x} at {bits} bits"
        );
        assert!(
            Float::with_val(53, found.hi() - found.lo()) << bits < exact,
            "{x} at {bits} bits"
        );
    }
}
