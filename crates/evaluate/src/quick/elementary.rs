//! The logarithm and the exponential, in forms that do not cancel, with their errors.
//!
//! An error is counted in roundings, and is relative unless it is called absolute. A product or a
//! quotient has the errors of both operands and one more. A sum of like signs has the larger error
//! and one more. Counts are rounded up, which covers the terms of second order.

use super::float::{Double, Float, HEAD, power_of_2};

/// Two positive masses, and their difference, which is known as well as they are.
#[derive(Clone, Copy)]
pub struct MassPair<N> {
    pub p: N,
    pub q: N,
    /// p - q.
    pub excess: N,
}

impl<N: Float> MassPair<N> {
    #[inline(always)]
    pub fn swapped(self) -> MassPair<N> {
        MassPair {
            p: self.q,
            q: self.p,
            excess: -self.excess,
        }
    }
}

/// The head and the tail of the series whose coefficients are the reciprocals of these.
const fn reciprocals<const T: usize>(denominators: [f64; HEAD + 10]) -> ([Double; HEAD], [f64; T]) {
    let (mut head, mut tail, mut index) = ([Double::NAN; HEAD], [0.0; T], 0);
    while index < HEAD + T {
        match index.checked_sub(HEAD) {
            None => head[index] = Double::reciprocal(denominators[index]),
            Some(place) => tail[place] = 1.0 / denominators[index],
        }
        index += 1;
    }
    (head, tail)
}

/// (atanh z - z)/z³ = 1/3 + z²/5 + z⁴/7 + …. For |z| < 0.201, the terms after the 12th are below
/// 2^-58 of the whole, and those after the 22nd below 2^-105.
const ATANH: ([Double; HEAD], [f64; 10]) = {
    let (mut odd, mut index) = ([3.0; HEAD + 10], 1);
    while index < odd.len() {
        odd[index] = odd[index - 1] + 2.0;
        index += 1;
    }
    reciprocals(odd)
};

/// (exp r - 1 - r)/r² = 1/2! + r/3! + …. For |r| < 0.347, the terms after the 12th are below 2^-53
/// of the whole, and those after the 21st below 2^-105. Factorials up to 22! are exact in `f64`.
const EXP: ([Double; HEAD], [f64; 9]) = {
    let (mut factorials, mut index) = ([2.0; HEAD + 10], 1);
    while index < factorials.len() {
        factorials[index] = factorials[index - 1] * (index + 2) as f64;
        index += 1;
    }
    reciprocals(factorials)
};

/// Adding this rounds a small number to a whole one, which is then in the last bits of the sum.
const ROUNDER: f64 = 1.5 * power_of_2(52);

/// log(p/q) = k log 2 + 2z + 2 `rest`, where z = (p - 2^k q)/(p + 2^k q) and `rest` = atanh z - z.
struct Reduced<N> {
    k: f64,
    z: N,
    rest: N,
}

impl<N: Float> Reduced<N> {
    /// The bits of a positive float, read as an integer, are 2^52 (log₂ + 1023) less at most
    /// 0.0861 × 2^52. So k is within 0.5861 of log₂(p/q). Hence |z| < 0.201, and unless k = 0, the
    /// ratio p/q is outside (0.7506, 1.332).
    #[inline(always)]
    fn of(MassPair { p, q, excess }: MassPair<N>) -> Reduced<N> {
        let apart = (p.rough().to_bits()).wrapping_sub(q.rough().to_bits()) as i64;
        let k = apart.wrapping_add(1 << 51) >> 52;
        let near = q.scaled(power_of_2(k));
        let z = N::choose(k == 0, excess, p - near) / (p + near);
        let square = z * z;
        Reduced {
            k: f64::from(k as i32),
            z,
            rest: z * square * N::series(square, &ATANH.0, &ATANH.1),
        }
    }

    #[inline(always)]
    fn log(&self) -> N {
        N::exactly(self.k) * N::nearest(Double::LOG_2) + (self.z + self.rest).scaled(2.0)
    }
}

/// L = log(p/q). If the letter's numbers have n roundings each, it has at most 7n + 15.
///
/// For k = 0, z has 2n + 2, and `rest` is below z/70. Otherwise, take p and q as they were given,
/// which moves L by 2n. Then z has 3 and `rest` 14, so atanh z has 3 + 14/70 + 1.
/// With |2 atanh z| < 0.408, the absolute
/// error is below 2n + 2.5 + 2(|L| + 0.408) + |L|, and |L| > 0.286.
#[inline(always)]
pub fn log_ratio<N: Float>(letter: MassPair<N>) -> N {
    Reduced::of(letter).log()
}

/// p log(p/q) - (p - q), which is never negative. If the letter's numbers have 4 roundings each, it
/// has at most 400.
///
/// For k = 0 it is (p - q) z + 2p `rest`. The first part has 15, and the second has 43 and is below
/// a twelfth of the first. Otherwise pL has 48 and p - q has 4. They cancel most at the two edges:
/// they are 7.7 and 6.7 times their difference at p/q = 1.332, and 6.4 and 7.4 times at 0.7506.
#[inline(always)]
pub fn relative_entropy<N: Float>(letter: MassPair<N>) -> N {
    let (MassPair { p, excess, .. }, reduced) = (letter, Reduced::of(letter));
    let near_1 = excess * reduced.z + (p * reduced.rest).scaled(2.0);
    N::choose(reduced.k == 0.0, near_1, p * reduced.log() - excess)
}

/// exp y - 1 - y, which is never negative, with at most 125 + 2|y| roundings for an exact y. It is
/// NaN for y > 600.
///
/// Write y = k log 2 + r. For k = 0 the series has 8. Otherwise r has the absolute error 2|y| +
/// 1.1, so exp y has 2|y| + 4.1. That cancels most against 1 + y at y = 0.346, where both are below
/// 21 times their difference.
#[inline(always)]
pub fn exp_remainder<N: Float>(y: N) -> N {
    // Below -600, the exponential is far less than one rounding of the result.
    let exponent = N::choose(y.rough() < -600.0, N::exactly(-600.0), y);
    let shifted = exponent.rough() * std::f64::consts::LOG2_E + ROUNDER;
    let k = shifted - ROUNDER;
    let power = power_of_2(shifted.to_bits().wrapping_sub(ROUNDER.to_bits()) as i64);
    let r = exponent - N::exactly(k) * N::nearest(Double::LOG_2);
    let near_0 = r * r * N::series(r, &EXP.0, &EXP.1);
    let one = N::exactly(1.0);
    let far = (one + (r + near_0)).scaled(power) - (one + y);
    let value = N::choose(k == 0.0, near_0, far);
    N::choose(y.rough() <= 600.0, value, N::exactly(f64::NAN))
}
