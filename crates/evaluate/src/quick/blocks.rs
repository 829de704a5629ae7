//! The masses of two long laws in floating point, a block of letters at a time.

use std::ops::Range;
use std::sync::LazyLock;

use rug::Rational;
use rug::ops::Pow;

use super::float::{Double, Float, power_of_2};
use crate::divergence::Distribution;
use crate::files::{Weight, Weights};

/// So many letters fit the processor's first cache, with all that is computed from them.
pub const BLOCK: usize = 256;
/// A smaller mass is left to MPFR. From here on no mass underflows, and no ratio overflows.
const LEAST_MASS: f64 = power_of_2(-900);
const MAX_DECIMAL_EXPONENT: i32 = 280;

/// The two parts of each number are kept apart, as vector instructions want them.
#[repr(align(64))]
pub struct DoubleColumn {
    hi: [f64; BLOCK],
    lo: [f64; BLOCK],
}

impl DoubleColumn {
    pub const ZEROS: DoubleColumn = DoubleColumn {
        hi: [0.0; BLOCK],
        lo: [0.0; BLOCK],
    };

    #[inline(always)]
    pub fn get(&self, place: usize) -> Double {
        Double {
            hi: self.hi[place],
            lo: self.lo[place],
        }
    }

    #[inline(always)]
    pub fn set(&mut self, place: usize, value: Double) {
        (self.hi[place], self.lo[place]) = (value.hi, value.lo);
    }

    /// Stores a number that will be read as an `N`, and so may need no low part.
    #[inline(always)]
    pub fn store<N: Float>(&mut self, place: usize, value: N) {
        self.hi[place] = value.rough();
        if N::HAS_LOW_PART {
            self.lo[place] = value.widened().lo;
        }
    }
}

/// A law whose masses are its weights times `power` times `factor`.
#[derive(Clone, Copy)]
pub struct Scaled<'a> {
    pub law: &'a Distribution,
    /// A power of 2.
    power: f64,
    /// This is above 2 only if `power` is huge. So a weight that `power` makes underflow has no
    /// safe mass.
    factor: Double,
}

impl<'a> Scaled<'a> {
    /// `None` if the total of the weights is beyond the range of floats.
    pub fn of(law: &'a Distribution) -> Option<Scaled<'a>> {
        let (numer, denom) = (law.total().numer(), law.total().denom());
        let exponent = i64::from(denom.significant_bits()) - i64::from(numer.significant_bits());
        // The least and the largest totals of floats are a little beyond the powers that are
        // floats.
        let exponent = (exponent.abs() <= 1100).then_some(exponent.clamp(-1000, 1000) as i32)?;
        Some(Scaled {
            law,
            power: power_of_2(exponent.into()),
            factor: Double::of(&(law.total().clone() << exponent).recip()),
        })
    }

    /// The weights of some letters, if they are floats.
    #[inline(always)]
    pub fn floats(&self, letters: Range<usize>) -> Option<&'a [f64]> {
        match self.law.weights() {
            Weights::Floats(floats) => Some(&floats[letters]),
            _ => None,
        }
    }

    /// The mass that has this weight. In the safe range it has less than 3 roundings of `f64`.
    #[inline(always)]
    pub fn rough_mass(&self, weight: f64) -> f64 {
        weight * self.power * self.factor.hi
    }

    /// A weight is within 16u², so a mass in the safe range is within 23u², which is below 2^-101.
    /// Returns the bits that are set in the `doubt` of any of the masses.
    #[inline(always)]
    fn load(&self, letters: Range<usize>, masses: &mut DoubleColumn) -> u64 {
        let mut doubts = 0;
        match self.law.weights() {
            Weights::Floats(floats) => {
                for (place, float) in (0..BLOCK).zip(&floats[letters]) {
                    let mass = self.factor.times(float * self.power);
                    masses.set(place, mass);
                    doubts |= doubt(mass.hi);
                }
            }
            weights => {
                let powers = &*POWERS_OF_10;
                for (place, letter) in letters.enumerate() {
                    masses.set(place, approximated(&weights.get(letter), powers));
                }
                for place in 0..BLOCK {
                    let mass = masses.get(place).scaled(self.power) * self.factor;
                    masses.set(place, mass);
                    doubts |= doubt(mass.hi);
                }
            }
        }
        doubts
    }
}

/// A word whose top bit is clear just if the mass is in the safe range, from `LEAST_MASS` to 2.
/// Positive floats are in the order of their bits, and all others have greater bits than 2 has.
/// Vector instructions gather these words more quickly than they do truth values.
#[inline(always)]
pub fn doubt(mass: f64) -> u64 {
    let bits = mass.to_bits();
    bits.wrapping_sub(LEAST_MASS.to_bits()) | 2f64.to_bits().wrapping_sub(bits)
}

static POWERS_OF_10: LazyLock<Vec<Double>> = LazyLock::new(|| {
    (-MAX_DECIMAL_EXPONENT..=MAX_DECIMAL_EXPONENT)
        .map(|exponent| Double::of(&Rational::from(10).pow(exponent)))
        .collect()
});

/// A weight as a `Double`, which is not finite if the weight is out of range.
#[inline(always)]
fn approximated(weight: &Weight, powers_of_10: &[Double]) -> Double {
    match *weight {
        Weight::Decimal { digits, exponent } => {
            let place = usize::try_from(i32::from(exponent) + MAX_DECIMAL_EXPONENT);
            let power = place.ok().and_then(|place| powers_of_10.get(place));
            Double::whole(digits) * *power.unwrap_or(&Double::NAN)
        }
        Weight::Float(bits) => Double::exactly(f64::from_bits(bits)),
        Weight::Fraction(numer, denom) => Double::whole(numer) / Double::whole(denom),
        Weight::Long(ref value) => Double::of(value),
    }
}

/// Some consecutive letters. One is *regular* if both its masses are in the safe range.
pub struct LetterBlock {
    pub letters: Range<usize>,
    /// Both are 1 where there is no regular letter, and every term is 0 there.
    pub masses: [DoubleColumn; 2],
    pub is_regular: [bool; BLOCK],
    pub are_all_regular: bool,
}

impl LetterBlock {
    pub const EMPTY: LetterBlock = LetterBlock {
        letters: 0..0,
        masses: [DoubleColumn::ZEROS, DoubleColumn::ZEROS],
        is_regular: [false; BLOCK],
        are_all_regular: false,
    };

    /// Takes the next letters before `end`, and says whether there were any. Those that are not
    /// regular, and at which neither mass is 0, are added to `left_out`.
    #[inline(always)]
    pub fn advance(&mut self, laws: &[Scaled; 2], end: usize, left_out: &mut Vec<u32>) -> bool {
        self.letters = self.letters.end..end.min(self.letters.end + BLOCK);
        let (start, count) = (self.letters.start, self.letters.len());
        if count == 0 {
            return false;
        }

        let [p, q] = &mut self.masses;
        let p_doubts = laws[0].load(start..start + count, p);
        let q_doubts = laws[1].load(start..start + count, q);

        self.are_all_regular = count == BLOCK && (p_doubts | q_doubts) >> 63 == 0;
        if self.are_all_regular {
            self.is_regular = [true; BLOCK];
            return true;
        }

        for place in 0..BLOCK {
            let doubts = doubt(p.hi[place]) | doubt(q.hi[place]);
            self.is_regular[place] = (place < count) & (doubts >> 63 == 0);
        }

        let one = Double::exactly(1.0);
        for place in 0..BLOCK {
            p.set(
                place,
                Double::choose(self.is_regular[place], p.get(place), one),
            );
            q.set(
                place,
                Double::choose(self.is_regular[place], q.get(place), one),
            );
        }

        let [p, q] = [laws[0].law.weights(), laws[1].law.weights()];
        for (letter, is_regular) in self.letters.clone().zip(self.is_regular) {
            if !(is_regular | p.is_zero_at(letter) | q.is_zero_at(letter)) {
                left_out.push(letter as u32);
            }
        }
        true
    }

    /// An empty block, whose next letter is `start`.
    #[inline(always)]
    pub fn before(start: usize) -> LetterBlock {
        LetterBlock {
            letters: start..start,
            ..LetterBlock::EMPTY
        }
    }

    pub fn regular_letters(&self) -> impl Iterator<Item = u32> {
        let letters = self.letters.clone().zip(self.is_regular);
        letters.filter_map(|(letter, is_regular)| is_regular.then_some(letter as u32))
    }
}
