//! The exact sum of many floats, in integer arithmetic.

use rug::{Integer, Rational};

use crate::processor::parallel::vectorised;

/// So many numbers below 2^53 add up in 64 bits.
const BLOCK: usize = 1024;
const SIGNIFICAND_BITS: u64 = 53;
/// A float is its significand times 2^(scale - `OFFSET`). The offset leaves room for a second
/// significand below that of the least float.
const OFFSET: u64 = 1075 + SIGNIFICAND_BITS;
const SCALES: usize = 2048 + SIGNIFICAND_BITS as usize;

/// The significand and the scale of a finite float that has no sign.
#[inline(always)]
fn parts(bits: u64) -> (u64, u64) {
    let (exponent, fraction) = (bits >> 52, bits & ((1 << 52) - 1));
    let leading_bit = u64::from(exponent > 0) << 52;
    let scale = exponent.max(1).wrapping_add(SIGNIFICAND_BITS);
    (leading_bit | fraction, scale)
}

/// The value of a finite float that has no sign, from its bits alone.
pub(crate) fn value_of_float(bits: u64) -> Rational {
    let (significand, scale) = parts(bits);
    Rational::from(significand) << (scale as i32 - OFFSET as i32)
}

/// The sum of the floats that are marked, or of all. They are finite, and have no sign.
pub(crate) fn sum_of_floats(floats: &[f64], marks: Option<&[bool]>) -> Rational {
    let mut by_scale = vec![0u128; SCALES];
    let all = [true; BLOCK];
    for (start, block) in (0..).step_by(BLOCK).zip(floats.chunks(BLOCK)) {
        let marks = marks.map_or(&all[..], |marks| &marks[start..]);
        vectorised(
            #[inline(always)]
            || add_block(block, marks, &mut by_scale),
        );
    }

    let parts = (0..).zip(by_scale).filter(|(_, part)| *part > 0);
    let sum: Integer = parts
        .map(|(scale, part): (u32, u128)| Integer::from(part) << scale)
        .sum();
    Rational::from(sum) >> OFFSET as u32
}

/// In most blocks, every float fits two significands at the scale of the largest. Those are added
/// without a branch, and so by vector instructions.
#[inline(always)]
fn add_block(block: &[f64], marks: &[bool], by_scale: &mut [u128]) {
    let marked = || {
        let pairs = block.iter().zip(marks);
        pairs.map(|(float, mark)| float.to_bits() & u64::from(*mark).wrapping_neg())
    };
    // Floats with no sign are in the order of their bits.
    let (_, top) = parts(marked().fold(0, u64::max));
    let (mut upper, mut lower, mut misfits) = (0u64, 0u64, 0u64);
    for bits in marked() {
        let (significand, scale) = parts(bits);
        let below = top.wrapping_sub(scale);
        misfits |= if below > SIGNIFICAND_BITS { bits } else { 0 };
        let shift = below.min(SIGNIFICAND_BITS);
        let shifted_out = significand.wrapping_shl(SIGNIFICAND_BITS.wrapping_sub(shift) as u32);
        upper = upper.wrapping_add(significand.wrapping_shr(shift as u32));
        lower = lower.wrapping_add(shifted_out & ((1 << SIGNIFICAND_BITS) - 1));
    }
    if misfits == 0 {
        by_scale[top as usize] += u128::from(upper);
        by_scale[(top - SIGNIFICAND_BITS) as usize] += u128::from(lower);
        return;
    }
    for (significand, scale) in marked().map(parts) {
        by_scale[scale as usize] += u128::from(significand);
    }
}

#[test]
fn floats_of_any_sizes_add_up_exactly() {
    let mut rng = fastrand::Rng::with_seed(18);
    // From subnormals to the largest floats, and spreads on both sides of a significand.
    for (least, spread) in [
        (0, 1),
        (0, 54),
        (0, 55),
        (900, 54),
        (900, 55),
        (2000, 47),
        (0, 2047),
    ] {
        let mut draw = || match rng.u8(..8) {
            0 => 0.0,
            1 => f64::from_bits(((least + spread) << 52) - 1),
            _ => f64::from_bits(rng.u64(least << 52..(least + spread) << 52)),
        };
        let floats: Vec<f64> = (0..2500).map(|_| draw()).collect();
        let marks: Vec<bool> = floats.iter().map(|_| rng.bool()).collect();
        let exact = |index: usize| Rational::from_f64(floats[index]).unwrap();
        let marked: Rational = (0..2500).filter(|index| marks[*index]).map(exact).sum();
        assert_eq!(sum_of_floats(&floats, Some(&marks)), marked);
        assert_eq!(
            sum_of_floats(&floats, None),
            (0..2500).map(exact).sum::<Rational>()
        );
    }
}
