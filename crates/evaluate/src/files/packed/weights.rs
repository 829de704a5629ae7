//! Lists of exact nonnegative numbers, packed so that ten million of them are small.

use std::ops::Range;

use foldhash::HashMap;
use rug::Rational;

use super::float_sum::sum_of_floats;
use super::total::total;
use super::weight::{Weight, decimal};
use crate::processor::parallel::{in_chunks, vectorised};

/// Numbers that must be unpacked are added up this many at a time.
const MIXED_BLOCK: usize = 1 << 20;

/// As for one `Weight`, `==` shows equality and never inequality.
#[derive(Clone, Debug, PartialEq)]
pub enum Weights {
    /// Each is finite, and has no sign. They are read by their bits, which no mode of the processor
    /// changes.
    Floats(Vec<f64>),
    Decimals {
        digits: Vec<u64>,
        exponents: Vec<i16>,
    },
    Mixed(Vec<Weight>),
}

impl Default for Weights {
    fn default() -> Weights {
        Weights::Decimals {
            digits: Vec::new(),
            exponents: Vec::new(),
        }
    }
}

impl Weights {
    pub fn len(&self) -> usize {
        match self {
            Weights::Floats(floats) => floats.len(),
            Weights::Decimals { digits, .. } => digits.len(),
            Weights::Mixed(weights) => weights.len(),
        }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Weight {
        match self {
            Weights::Floats(floats) => Weight::Float(floats[index].to_bits()),
            Weights::Decimals { digits, exponents } => Weight::Decimal {
                digits: digits[index],
                exponent: exponents[index],
            },
            Weights::Mixed(weights) => weights[index].clone(),
        }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Weight> {
        (0..self.len()).map(|index| self.get(index))
    }

    #[inline(always)]
    pub fn is_zero_at(&self, index: usize) -> bool {
        match self {
            Weights::Floats(floats) => floats[index].to_bits() == 0,
            Weights::Decimals { digits, .. } => digits[index] == 0,
            Weights::Mixed(weights) => weights[index].is_zero(),
        }
    }

    /// Which weights in the range are 0, if any is.
    pub fn zeros(&self, range: Range<usize>) -> Option<Vec<bool>> {
        #[inline(always)]
        fn among<T>(all: &[T], is_zero: impl Fn(&T) -> bool) -> Option<Vec<bool>> {
            let has_zero = all
                .iter()
                .fold(false, |found, weight| found | is_zero(weight));
            has_zero.then(|| all.iter().map(is_zero).collect())
        }
        vectorised(
            #[inline(always)]
            || match self {
                Weights::Floats(floats) => among(&floats[range], |float| float.to_bits() == 0),
                Weights::Decimals { digits, .. } => {
                    among(&digits[range], |significand| *significand == 0)
                }
                Weights::Mixed(weights) => among(&weights[range], Weight::is_zero),
            },
        )
    }

    pub fn reserve(&mut self, more: usize) {
        match self {
            Weights::Floats(floats) => floats.reserve_exact(more),
            Weights::Decimals { digits, exponents } => {
                digits.reserve_exact(more);
                exponents.reserve_exact(more);
            }
            Weights::Mixed(weights) => weights.reserve_exact(more),
        }
    }

    /// The list stays packed for as long as its numbers are of one kind.
    #[inline(always)]
    pub fn push(&mut self, weight: Weight) {
        match (&mut *self, weight) {
            (
                Weights::Decimals {
                    digits: all,
                    exponents,
                },
                Weight::Decimal { digits, exponent },
            ) => {
                all.push(digits);
                exponents.push(exponent);
            }
            (Weights::Floats(floats), Weight::Float(bits)) => floats.push(f64::from_bits(bits)),
            (Weights::Floats(floats), weight) if weight.is_zero() => floats.push(0.0),
            (Weights::Mixed(weights), weight) => weights.push(weight),
            (_, weight) => self.push_another_kind(weight),
        }
    }

    #[cold]
    fn push_another_kind(&mut self, weight: Weight) {
        let are_floats =
            matches!(weight, Weight::Float(_)) && self.iter().all(|weight| weight.is_zero());
        *self = match are_floats {
            true => Weights::Floats(vec![0.0; self.len()]),
            false => Weights::Mixed(self.iter().collect()),
        };
        self.push(weight);
    }

    /// The exact sum.
    pub fn sum(&self) -> Rational {
        let Weights::Mixed(weights) = self else {
            return total(&in_chunks(self.len(), |range| self.sum_over(range, None)));
        };
        // Each part is reduced, which for unrelated fractions is most of the work. So parts are
        // few.
        let starts = (0..weights.len()).step_by(MIXED_BLOCK);
        let part =
            |start: usize| self.sum_over(start..weights.len().min(start + MIXED_BLOCK), None);
        total(&Vec::from_iter(starts.map(part)))
    }

    /// The exact sum of the marked weights. The first mark is that of the weight at `start`.
    pub fn sum_where(&self, start: usize, marks: &[bool]) -> Rational {
        self.sum_over(start..start + marks.len(), Some(marks))
    }

    fn sum_over(&self, range: Range<usize>, marks: Option<&[bool]>) -> Rational {
        if let Weights::Floats(floats) = self {
            return sum_of_floats(&floats[range], marks);
        }

        // Decimals with the same exponent are first added as integers.
        let mut by_exponent = HashMap::<i16, u128>::default();
        let mut others = Vec::new();
        for (place, index) in range.enumerate() {
            let is_marked = marks.is_none_or(|marks| marks[place]);
            match self.get(index) {
                Weight::Decimal { digits, exponent } => {
                    *by_exponent.entry(exponent).or_default() +=
                        u128::from(digits * u64::from(is_marked));
                }
                weight if is_marked => others.push(weight.to_rational()),
                _ => {}
            }
        }

        let decimals = by_exponent.into_iter();
        others.extend(decimals.map(|(exponent, digits)| decimal(digits, exponent)));
        total(&others)
    }
}

impl Extend<Weight> for Weights {
    fn extend<I: IntoIterator<Item = Weight>>(&mut self, all: I) {
        all.into_iter().for_each(|weight| self.push(weight));
    }
}

impl FromIterator<Weight> for Weights {
    fn from_iter<I: IntoIterator<Item = Weight>>(all: I) -> Weights {
        let mut weights = Weights::default();
        weights.extend(all);
        weights
    }
}
