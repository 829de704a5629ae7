//! Copies a caller's floats, and checks and sums each block while it is in the processor's cache.
//! A pass over a long array costs more in waiting for memory than in arithmetic.

use rayon::prelude::*;
use rug::Rational;

use super::float_sum::{BLOCK, BlockSum, FloatSum};
use super::weights::Weights;
use crate::processor::float_mode::{Widen, bits_of_mass};
use crate::processor::parallel::{CHUNK, in_chunks, on_all_cores, vectorised};

/// The floats in a block. It is short, so that the processor fetches the next while it sums one.
const RUN: usize = 128;
const _: () = assert!(RUN <= BLOCK);

/// Floats as weights, with what was learnt in copying them.
pub struct CopiedFloats {
    pub weights: Weights,
    /// The exact sum.
    pub sum: Rational,
    /// Whether the weights are known to be all above 0.
    pub are_positive: bool,
}

impl CopiedFloats {
    /// The error is the place of the first float that is negative or not finite.
    pub fn of<T: Widen>(all: &[T]) -> Result<CopiedFloats, usize> {
        // Whole blocks are collected into memory that need not be cleared first.
        let (blocks, sums): (Vec<_>, Vec<_>) = match all.len() {
            ..=CHUNK => all.chunks(RUN).map(copied_block).unzip(),
            _ => on_all_cores(|| {
                let blocks = all.par_chunks(RUN).with_min_len(CHUNK / RUN);
                blocks.map(copied_block).unzip()
            }),
        };
        let mut floats = blocks.into_flattened();
        floats.truncate(all.len());

        let (mut sum, mut are_positive) = (FloatSum::default(), true);
        for block in &sums {
            let Some(block) = block else {
                return CopiedFloats::of_uneven(floats);
            };
            sum.add(block);
            are_positive &= !block.has_zero;
        }
        Ok(CopiedFloats {
            weights: Weights::Floats(floats),
            sum: sum.value(),
            are_positive,
        })
    }

    /// Checks and sums the copy in passes of its own, where a block has no `BlockSum`.
    fn of_uneven(floats: Vec<f64>) -> Result<CopiedFloats, usize> {
        // In the order of their bits, infinity, NaN and the negative floats come after all others.
        let is_mass = |float: &f64| float.to_bits() < f64::INFINITY.to_bits();
        let are_masses = in_chunks(floats.len(), |range| {
            vectorised(
                #[inline(always)]
                || {
                    floats[range]
                        .iter()
                        .fold(true, |all, float| all & is_mass(float))
                },
            )
        });
        if are_masses.contains(&false) {
            return Err(floats.iter().take_while(|float| is_mass(float)).count());
        }

        let weights = Weights::Floats(floats);
        Ok(CopiedFloats {
            sum: weights.sum(),
            weights,
            are_positive: false,
        })
    }
}

/// The floats with -0 as 0, and with zeros after them to fill a block.
#[inline(always)]
fn copied_block<T: Widen>(floats: &[T]) -> ([f64; RUN], Option<BlockSum>) {
    let copy_of = |float: T| f64::from_bits(bits_of_mass(float));
    vectorised(
        #[inline(always)]
        || {
            let block = match floats.as_array::<RUN>() {
                // A whole block is written once, with no test of its length.
                Some(whole) => std::array::from_fn(|place| copy_of(whole[place])),
                None => {
                    std::array::from_fn(|place| floats.get(place).copied().map_or(0.0, copy_of))
                }
            };
            let sum = BlockSum::of(&block[..floats.len()]);
            (block, sum)
        },
    )
}

#[test]
fn a_copy_has_the_floats_their_sum_and_their_first_fault() {
    let mut rng = fastrand::Rng::with_seed(5);
    for length in [1, RUN, RUN + 1, CHUNK + RUN + 7] {
        for odd_one in [0.5, 0.0, -0.0, 1e-30, 5e-324, f64::MAX] {
            let mut floats = Vec::from_iter((0..length).map(|_| 1.0 - rng.f64()));
            let place = rng.usize(..length);
            floats[place] = odd_one;

            let copy = CopiedFloats::of(&floats).unwrap();
            let exact = |float: &f64| Rational::from_f64(*float).unwrap();
            assert_eq!(copy.sum, floats.iter().map(exact).sum::<Rational>());
            assert_eq!(copy.weights.is_zero_at(place), odd_one == 0.0);
            assert_eq!(copy.weights, Weights::Floats(floats.clone()));
            assert!(copy.are_positive || odd_one != 0.5);
            assert!(!copy.are_positive || odd_one != 0.0);

            for fault in [-5e-324, -1.0, f64::INFINITY, f64::NAN, -f64::NAN] {
                floats[place] = fault;
                assert_eq!(CopiedFloats::of(&floats).err(), Some(place));
            }
        }
    }
}
