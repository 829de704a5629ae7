//! The sum of a term over the regular letters, with a bound on its error.
//!
//! The error has three sources.
//!
//! 1. **Roundings.** A term has `TERM_ROUNDINGS`. Adding a block in pairs has 8 more, and adding
//!    the 128 blocks of a chunk in `Double` has 32. The chunks are added exactly.
//! 2. **The masses** are known to 2^-101, and the roundings are counted from the masses as they are
//!    held. A divergence's term is homogeneous, so a common error moves it in proportion, and the
//!    rest is an error of 2^-100 in p; that of entropy depends on p alone. To first order, each
//!    moves by less than 2^-99 times its `slope`. The masses use 46u² of that 2^-100, which is
//!    64u². Where p and q are within a factor of 2, the error of `Float::difference` is 3u² more in
//!    p. Elsewhere it is 9u² of p - q, which is a negligible part of a rounding.
//! 3. **The rest.** Where p = q the slope is 0, and the second order is below 2^-198 (p + q). An
//!    underflow loses 2^-1074. In a weight, a mass, or the remainder of a quotient or a root, that
//!    acts as an error below 2^-140 in a mass. In any later step it is magnified by at most 2^60,
//!    through a parameter.

use std::ops::Range;

use rug::Rational;

use super::blocks::{BLOCK, DoubleColumn, LetterBlock, Scaled};
use super::elementary::MassPair;
use super::float::{Double, Float, power_of_2};
use super::terms::{FloatTerm, TERM_ROUNDINGS};
use crate::interval::{Certified, Real};
use crate::processor::parallel::{CHUNK, in_chunks, vectorised};

// Each is more than is needed, which covers the roundings in the bound itself.
const ROUNDINGS: f64 = TERM_ROUNDINGS + 92.0;
const PERTURBATION: f64 = power_of_2(-97);
const FLOOR: f64 = power_of_2(-190);
/// A block whose error is above this is left out, so that no sum overflows.
const MAX_ERROR: f64 = power_of_2(880);

const _: () = assert!(BLOCK == 1 << 8 && CHUNK / BLOCK <= 128);

/// A sum over the letters at which neither mass is 0, but for those that are `left_out`.
pub struct Partial {
    pub sum: Certified,
    pub left_out: Vec<u32>,
}

/// An enclosure of the sum of a term over the regular letters, computed in `N`.
pub fn sum<N: Float>(term: &impl FloatTerm, laws: [Scaled; 2]) -> Partial {
    let chunks = in_chunks(laws[0].law.len(), |letters| {
        vectorised(
            #[inline(always)]
            || of_chunk::<N>(term, &laws, letters),
        )
    });

    let (mut sum, mut error, mut left_out) = (Rational::new(), FLOOR, Vec::new());
    for chunk in chunks {
        sum += chunk.sum.to_rational().expect("each block is finite");
        error += chunk.error;
        left_out.extend(chunk.left_out);
    }

    let error = Rational::from_f64(error).expect("each block is finite");
    let [lo, hi] = [sum.clone() - &error, sum + error].map(|end| Certified::rational(&end));
    Partial {
        sum: lo.up_to(&hi),
        left_out,
    }
}

#[derive(Default)]
struct Chunk {
    sum: Double,
    error: f64,
    left_out: Vec<u32>,
}

#[inline(always)]
fn of_chunk<N: Float>(term: &impl FloatTerm, laws: &[Scaled; 2], letters: Range<usize>) -> Chunk {
    let (mut chunk, mut block) = (Chunk::default(), LetterBlock::before(letters.start));
    let (mut values, mut errors) = (DoubleColumn::ZEROS, [0.0; BLOCK]);
    while block.advance(laws, letters.end, &mut chunk.left_out) {
        // The processor overlaps more letters in two short loops than in one long one.
        let [p, q] = &block.masses;
        for place in 0..BLOCK {
            values.store(place, N::difference(p.get(place), q.get(place)));
        }
        for (place, error) in errors.iter_mut().enumerate() {
            let summand = term.at(MassPair {
                p: N::nearest(p.get(place)),
                q: N::nearest(q.get(place)),
                excess: N::nearest(values.get(place)),
            });
            values.store(place, summand.value);
            *error = ROUNDINGS * N::UNIT * summand.size + PERTURBATION * summand.slope;
        }
        if !block.are_all_regular {
            for (error, is_regular) in errors.iter_mut().zip(block.is_regular) {
                *error = f64::choose(is_regular, *error, 0.0);
            }
        }

        // Pairwise summation leaves the block's sum, and its error, in the first place.
        macro_rules! in_pairs {
            ($($half:literal)*) => { $(for place in 0..$half {
                let pair = N::nearest(values.get(place)) + N::nearest(values.get(place + $half));
                values.store(place, pair);
                errors[place] += errors[place + $half];
            })* };
        }
        in_pairs!(128 64 32 16 8 4 2 1);

        let (sum, error) = (values.get(0), errors[0]);
        if (sum.hi + sum.lo).is_finite() && error <= MAX_ERROR {
            (chunk.sum, chunk.error) = (chunk.sum + sum, chunk.error + error);
        } else {
            chunk.left_out.extend(block.regular_letters());
        }
    }
    chunk
}
