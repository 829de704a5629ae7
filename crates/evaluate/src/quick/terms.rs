//! The term T = q f(p/q) of each named divergence, written so that it does not cancel.
//!
//! Roundings are counted as in `elementary`. The letter's numbers and the parameters have one each.

use super::elementary::{MassPair, exp_remainder, log_ratio, relative_entropy};
use super::float::{Double, Float};

/// The most roundings in a term, relative to its `size`.
pub const TERM_ROUNDINGS: f64 = 420.0;

/// The term T of one letter, with the sizes that bound its error.
pub struct LetterSummand<N> {
    pub value: N,
    /// The value, or the sum of the sizes of its parts if they may cancel.
    pub size: f64,
    /// At least |T| + |p ∂T/∂p|, which bounds the effect of an error in the masses.
    pub slope: f64,
}

impl<N: Float> LetterSummand<N> {
    /// The summand for a term with |p ∂T/∂p| <= 2T + 2|p - q|. Each term below says what p ∂T/∂p
    /// is.
    #[inline(always)]
    fn plain(value: N, letter: MassPair<N>) -> LetterSummand<N> {
        let size = value.rough();
        LetterSummand {
            value,
            size,
            slope: 3.0 * size + 2.0 * letter.excess.rough().abs(),
        }
    }
}

pub trait FloatTerm: Sync {
    /// The term at one letter, for masses from 2^-900 to 2. A value that is not finite says that
    /// the formula does not apply.
    fn at<N: Float>(&self, letter: MassPair<N>) -> LetterSummand<N>;
}

/// T = p log(p/q) - (p - q), and p ∂T/∂p = T + (p - q).
pub struct KullbackLeibler;

impl FloatTerm for KullbackLeibler {
    #[inline(always)]
    fn at<N: Float>(&self, letter: MassPair<N>) -> LetterSummand<N> {
        LetterSummand::plain(relative_entropy(letter), letter)
    }
}

/// T = (p - q)²/q. It has 5 roundings, and p ∂T/∂p = 2T + 2(p - q).
pub struct ChiSquared;

impl FloatTerm for ChiSquared {
    #[inline(always)]
    fn at<N: Float>(&self, letter: MassPair<N>) -> LetterSummand<N> {
        LetterSummand::plain(letter.excess * (letter.excess / letter.q), letter)
    }
}

/// T = (√p - √q)². It has 13 roundings, and p ∂T/∂p = T/2 + (p - q)/2.
pub struct Hellinger;

impl FloatTerm for Hellinger {
    #[inline(always)]
    fn at<N: Float>(&self, letter: MassPair<N>) -> LetterSummand<N> {
        let between_roots = letter.excess / (letter.p.sqrt() + letter.q.sqrt());
        LetterSummand::plain(between_roots * between_roots, letter)
    }
}

/// T = (p - q)²/(4 (p + q)). It has 6 roundings, and p ∂T/∂p = p (p + 3q)(p - q)/(4 (p + q)²).
pub struct LeCam;

impl FloatTerm for LeCam {
    #[inline(always)]
    fn at<N: Float>(&self, letter: MassPair<N>) -> LetterSummand<N> {
        let MassPair { p, q, excess } = letter;
        LetterSummand::plain(excess * (excess / (p + q)).scaled(0.25), letter)
    }
}

/// T is the weighted mean of the relative entropies of p and of q from m = tp + (1-t)q. That
/// mixture has 4 roundings, so the term has 403. p ∂T/∂p = tp log(p/m), whose size is at most
/// T + |p - q|.
pub struct JensenShannon {
    /// t and 1 - t.
    pub weights: [Double; 2],
}

impl FloatTerm for JensenShannon {
    #[inline(always)]
    fn at<N: Float>(&self, letter: MassPair<N>) -> LetterSummand<N> {
        let MassPair { p, q, excess } = letter;
        let (of_p, of_q) = (N::nearest(self.weights[0]), N::nearest(self.weights[1]));
        let mixture = of_p * p + of_q * q;
        let from_p = relative_entropy(MassPair {
            p,
            q: mixture,
            excess: of_q * excess,
        });
        let from_q = relative_entropy(MassPair {
            p: q,
            q: mixture,
            excess: -(of_p * excess),
        });
        LetterSummand::plain(of_p * from_p + of_q * from_q, letter)
    }
}

/// The term of ALPHA(a), for an order a <= 1/2 other than 0. With y = a log(p/q), and R the term of
/// the reverse KL, T = (q (exp y - 1 - y) - aR)/(a(a-1)), and p ∂T/∂p = aT + (p - q).
///
/// y has 24 roundings, which the remainder of the exponential magnifies at most 2 + |y| times. So
/// the first part has 178 + 26|y|, and the second has 405.
pub struct Alpha {
    pub order: Double,
    /// 1/(a(a-1)).
    pub factor: Double,
}

impl FloatTerm for Alpha {
    #[inline(always)]
    fn at<N: Float>(&self, letter: MassPair<N>) -> LetterSummand<N> {
        let order = N::nearest(self.order);
        let y = order * log_ratio(letter);
        let first = letter.q * exp_remainder(y);
        let second = order * relative_entropy(letter.swapped());
        let parts = first.rough() * (1.0 + y.rough().abs() / 8.0) + second.rough().abs();
        let size = parts * self.factor.hi.abs();
        LetterSummand {
            value: (first - second) * N::nearest(self.factor),
            size,
            slope: (1.0 + self.order.hi.abs()) * size + letter.excess.rough().abs(),
        }
    }
}

/// -p log p, whatever q is. p ∂T/∂p = T - p.
pub struct Entropy;

impl FloatTerm for Entropy {
    #[inline(always)]
    fn at<N: Float>(&self, MassPair { p, .. }: MassPair<N>) -> LetterSummand<N> {
        let one = N::exactly(1.0);
        let against_1 = MassPair {
            p,
            q: one,
            excess: p - one,
        };
        // For p as it was rounded, the term has 24 roundings. That rounding itself moves it by at
        // most T + p of them, which matters when p is near 1.
        let value = -(p * log_ratio(against_1));
        let (size, mass) = (value.rough().abs(), p.rough());
        LetterSummand {
            value,
            size: size + mass / 256.0,
            slope: 2.0 * size + mass,
        }
    }
}
