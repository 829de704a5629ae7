//! Quantities that need floating point only to select letters, and so come out exact.

use std::ops::Range;

use rug::Rational;

use super::blocks::{BLOCK, LetterBlock, Scaled, doubt};
use super::float::{Double, power_of_2};
use super::sum::Partial;
use crate::files::total;
use crate::interval::{Certified, Real};
use crate::processor::parallel::{in_chunks, vectorised};

/// The error in p - γq is below 2^-99 (p + γq), so a difference of this share has the right sign.
const SURE_MARGIN: f64 = power_of_2(-95);
/// In `f64`, p and γq have less than 5 roundings each, so this share is wide enough for them.
const PLAIN_MARGIN: f64 = power_of_2(-49);
/// A ratio of two masses in `f64` has 3 roundings, so one below this share of another is less.
const SURELY_LESS: f64 = 1.0 - power_of_2(-49);

/// The sum of max(p - γq, 0), which is P(A) - γQ(A) for the set A on which p > γq. Here γ is from 1
/// to 2^60, and `rough` is within 2^-104 of it.
pub fn hockey_stick(gamma: &Certified, rough: Double, laws: [Scaled; 2]) -> Partial {
    let chunks = in_chunks(laws[0].law.len(), |letters| {
        let (is_above, left_out) = vectorised(
            #[inline(always)]
            || above(rough, &laws, letters.clone()),
        );
        let weights = laws.map(|side| side.law.weights().sum_where(letters.start, &is_above));
        (weights, left_out)
    });
    let [p, q] = [0, 1].map(|side| {
        let parts = Vec::from_iter(chunks.iter().map(|(weights, _)| weights[side].clone()));
        Certified::Exact(total(&parts) / laws[side].law.total())
    });
    Partial {
        sum: p.sub(&gamma.mul(&q)),
        left_out: chunks.into_iter().flat_map(|chunk| chunk.1).collect(),
    }
}

/// Which of the letters surely have p > γq, and those that are left out.
#[inline(always)]
fn above(gamma: Double, laws: &[Scaled; 2], letters: Range<usize>) -> (Vec<bool>, Vec<u32>) {
    let (mut all, mut left_out) = (Vec::with_capacity(letters.len()), Vec::new());
    let (mut block, mut is_above, mut is_open) = (
        LetterBlock::before(letters.start),
        [false; BLOCK],
        [false; BLOCK],
    );
    let have_one_total = laws[0].law.total() == laws[1].law.total();

    for start in letters.clone().step_by(BLOCK) {
        let whole = start..start + BLOCK;
        if whole.end <= letters.end && is_plain(gamma.hi, laws, whole, &mut is_above) {
            all.extend_from_slice(&is_above);
            continue;
        }

        block.letters = start..start;
        block.advance(laws, letters.end, &mut left_out);
        let mut is_any_open = false;
        for place in 0..BLOCK {
            let (p, q) = (
                block.masses[0].get(place),
                block.masses[1].get(place) * gamma,
            );
            let (excess, margin) = ((p - q).hi, SURE_MARGIN * (p.hi + q.hi));
            is_above[place] = block.is_regular[place] & (excess > margin);
            is_open[place] = block.is_regular[place] & (excess.abs() <= margin);
            is_any_open |= is_open[place];
        }

        all.extend_from_slice(&is_above[..block.letters.len()]);
        if is_any_open {
            // Ties are common among counts, and add nothing.
            let [p, q] = laws.map(|side| side.law.weights());
            let is_tie = |letter| have_one_total && p.get(letter) == q.get(letter);
            let open = block.letters.clone().zip(is_open);
            let open = open.filter(|&(letter, is_open)| is_open && !is_tie(letter));
            left_out.extend(open.map(|(letter, _)| letter as u32));
        }
    }
    (all, left_out)
}

/// Whether `f64` tells at each letter of a block if p > γq, as in most blocks of floats. If it does,
/// the answers are in `is_above`.
#[inline(always)]
fn is_plain(
    gamma: f64,
    [p_law, q_law]: &[Scaled; 2],
    letters: Range<usize>,
    is_above: &mut [bool; BLOCK],
) -> bool {
    let (Some(p_weights), Some(q_weights)) = (p_law.floats(letters.clone()), q_law.floats(letters))
    else {
        return false;
    };

    let mut doubts = 0;
    for ((is_above, p), q) in is_above.iter_mut().zip(p_weights).zip(q_weights) {
        let (p, q) = (p_law.rough_mass(*p), q_law.rough_mass(*q));
        let threshold = gamma * q;
        *is_above = p > threshold;

        // The top bit is the sign, which is set where the difference is within the margin.
        let clearance = (p - threshold).abs() - PLAIN_MARGIN * (p + threshold);
        doubts |= doubt(p) | doubt(q) | clearance.to_bits();
    }
    doubts >> 63 == 0
}

/// The letters at which neither mass is 0, less some at which p/q is surely not the largest.
pub fn largest_ratios(laws: [Scaled; 2]) -> Vec<u32> {
    let of_chunk = |letters: Range<usize>| {
        let (mut block, mut kept) = (LetterBlock::before(letters.start), Vec::new());
        let (mut largest, mut leaders) = (0.0, Vec::new());
        while block.advance(&laws, letters.end, &mut kept) {
            for letter in block.regular_letters() {
                let place = letter as usize - block.letters.start;
                let ratio = block.masses[0].get(place).hi / block.masses[1].get(place).hi;
                if ratio >= SURELY_LESS * largest {
                    largest = ratio.max(largest);
                    leaders.push((letter, ratio));
                }
            }
        }
        leaders.retain(|(_, ratio)| *ratio >= SURELY_LESS * largest);
        kept.extend(leaders.into_iter().map(|(letter, _)| letter));
        kept
    };
    let chunks = in_chunks(laws[0].law.len(), |letters| {
        vectorised(|| of_chunk(letters))
    });
    chunks.concat()
}

/// The mass that each law has where the other has none.
pub fn unshared(laws: [Scaled; 2]) -> [Rational; 2] {
    if laws.iter().all(|side| side.law.is_known_positive()) {
        return Default::default();
    }

    let chunks = in_chunks(laws[0].law.len(), |letters| {
        [0, 1].map(|side| {
            let zeros = laws[1 - side].law.weights().zeros(letters.clone());
            let weights = laws[side].law.weights();
            zeros.map_or_else(Rational::new, |zeros| {
                weights.sum_where(letters.start, &zeros)
            })
        })
    });
    [0, 1].map(|side| {
        let parts = Vec::from_iter(chunks.iter().map(|parts| parts[side].clone()));
        total(&parts) / laws[side].law.total()
    })
}
