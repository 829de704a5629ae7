//! The exact sum of many floats, in integer arithmetic.

use rug::{Integer, Rational};

use crate::processor::parallel::vectorised;

/// So many numbers below 2^53 add up in 64 bits.
pub(super) const BLOCK: usize = 1024;
const SIGNIFICAND_BITS: u64 = 53;
const LEADING_BIT: u64 = 1 << 52;
const FRACTION: u64 = LEADING_BIT - 1;
/// That of infinity and NaN. With its sign, a negative float has a greater one.
const INFINITE_EXPONENT: u64 = 2047;
/// A float is its significand times 2^(scale - `OFFSET`). The offset leaves room for a second
/// significand below that of the least float.
const OFFSET: u64 = 1075 + SIGNIFICAND_BITS;
const SCALES: usize = 2048 + SIGNIFICAND_BITS as usize;

/// The significand and the scale of a finite float that has no sign.
#[inline(always)]
fn parts(bits: u64) -> (u64, u64) {
    let (exponent, fraction) = (bits >> 52, bits & FRACTION);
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
    let (mut sum, mut marked) = (FloatSum::default(), [0.0; BLOCK]);
    for (start, block) in (0..).step_by(BLOCK).zip(floats.chunks(BLOCK)) {
        vectorised(
            #[inline(always)]
            || {
                let Some(marks) = marks else {
                    return sum.add_floats(block);
                };
                let marked = &mut marked[..block.len()];
                for ((kept, float), mark) in marked.iter_mut().zip(block).zip(&marks[start..]) {
                    *kept = f64::from_bits(float.to_bits() & u64::from(*mark).wrapping_neg());
                }
                sum.add_floats(marked);
            },
        );
    }
    sum.value()
}

/// The sum of a block in which every float fits two significands at the scale of the largest, as in
/// most blocks. Those are added without a branch, and so by vector instructions.
pub(super) struct BlockSum {
    scale: u64,
    upper: u64,
    /// This is at a scale that is lower by `SIGNIFICAND_BITS`.
    lower: u64,
    pub has_zero: bool,
}

impl BlockSum {
    /// The sum of at most `BLOCK` floats. `None` unless each is 0, or is positive, normal and fits.
    #[inline(always)]
    pub fn of(block: &[f64]) -> Option<BlockSum> {
        // The upper half of the bits has the sign and then the exponent. Taking 1 from the bits
        // keeps 0 out of the minimum, and can only lower another float's exponent.
        let (mut highest, mut lowest) = (0, u32::MAX);
        for float in block {
            highest = highest.max((float.to_bits() >> 32) as u32);
            lowest = lowest.min((float.to_bits().wrapping_sub(1) >> 32) as u32);
        }
        let (top, bottom) = (u64::from(highest >> 20), u64::from(lowest >> 20));
        if top >= INFINITE_EXPONENT || bottom == 0 || top > bottom + SIGNIFICAND_BITS {
            return None;
        }

        let (mut upper, mut lower, mut zeros) = (0u64, 0u64, 0u64);
        for float in block {
            let bits = float.to_bits();
            let zero_mask = u64::from(bits == 0).wrapping_neg();
            let significand = (bits & FRACTION | LEADING_BIT) & !zero_mask;
            let shift = top.wrapping_sub(bits >> 52);
            let shifted_out = significand.wrapping_shl(SIGNIFICAND_BITS.wrapping_sub(shift) as u32);
            upper = upper.wrapping_add(significand.wrapping_shr(shift as u32));
            lower = lower.wrapping_add(shifted_out & (LEADING_BIT | FRACTION));
            zeros = zeros.wrapping_add(u64::from(bits == 0));
        }
        Some(BlockSum {
            scale: top + SIGNIFICAND_BITS,
            upper,
            lower,
            has_zero: zeros != 0,
        })
    }
}

/// For each scale, the sum of the significands that have it.
pub(super) struct FloatSum(Vec<u128>);

impl Default for FloatSum {
    fn default() -> FloatSum {
        FloatSum(vec![0; SCALES])
    }
}

impl FloatSum {
    #[inline(always)]
    pub fn add(&mut self, block: &BlockSum) {
        self.0[block.scale as usize] += u128::from(block.upper);
        self.0[(block.scale - SIGNIFICAND_BITS) as usize] += u128::from(block.lower);
    }

    /// Adds at most `BLOCK` finite floats that have no sign.
    #[inline(always)]
    fn add_floats(&mut self, block: &[f64]) {
        if let Some(sum) = BlockSum::of(block) {
            return self.add(&sum);
        }
        for float in block {
            let (significand, scale) = parts(float.to_bits());
            self.0[scale as usize] += u128::from(significand);
        }
    }

    pub fn value(&self) -> Rational {
        let mut sum = Integer::new();
        for (scale, part) in self.0.iter().enumerate() {
            if *part > 0 {
                sum += Integer::from(*part) << scale;
            }
        }
        Rational::from(sum) >> OFFSET as u32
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
        (1, 53),
        (900, 53),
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
