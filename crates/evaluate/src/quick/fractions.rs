//! Rational divergences of counts and decimals as fractions, where these are short.
//!
//! A sum of unrelated fractions is too long to be of use, and so is any sum of floats.

use foldhash::HashMap;
use rug::{Integer, Rational};

use crate::divergence::Distribution;
use crate::files::{Weight, Weights, total};

/// The most different denominators in a sum that is worth having exactly.
pub const FEW_KINDS: usize = 2000;

pub fn have_floats(laws: [&Distribution; 2]) -> bool {
    laws.iter()
        .any(|law| matches!(law.weights(), Weights::Floats(_)))
}

/// χ², where it is finite, if Q has few different masses, as a uniform law has. It is the sum of
/// p²/q, less 1.
pub fn chi_squared([p, q]: [&Distribution; 2]) -> Option<Rational> {
    // For each weight of Q, the squares of P's: decimals by their exponent, and then the others.
    let mut squares = HashMap::<Weight, (HashMap<i16, Integer>, Rational)>::default();
    for (weight, other) in p
        .weights()
        .iter()
        .zip(q.weights().iter())
        .filter(|(weight, _)| !weight.is_zero())
    {
        let (decimals, others) = squares.entry(other).or_default();
        match weight {
            Weight::Decimal { digits, exponent } => {
                *decimals.entry(exponent).or_default() += u128::from(digits).pow(2)
            }
            _ => *others += weight.to_rational().square(),
        }
        let is_short = others.denom().significant_bits() <= 1024;
        (is_short && squares.len() <= FEW_KINDS).then_some(())?;
    }

    let mut terms = Vec::new();
    for (weight, (decimals, mut sum)) in squares {
        for (exponent, digits) in decimals {
            sum += Weight::Decimal {
                digits: 1,
                exponent,
            }
            .to_rational()
            .square()
                * digits;
        }
        terms.push(sum / weight.to_rational());
    }
    Some(total(&terms) * q.total() / p.total().clone().square() - 1u8)
}
