//! Exact probability vectors.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use npyz::half::f16;
use pinsker_error::{Error, printable};
use pinsker_kernel::exact::Rat;
use rug::Rational;

use crate::files::{
    CopiedFloats, Labels, MAX_LETTERS, Masses, Source, Weight, Weights, exact_number, read_masses,
    read_observations, too_many_letters, total,
};
use crate::interval::{Fraction, to_fraction, to_rug};
use crate::processor::float_mode::Widen;

/// The most bits that dividing by their sum may add to one block of masses.
const MAX_SCALED_BITS: u64 = 1 << 31;
/// The masses of a longer law are unpacked this many at a time, and are not kept.
const BLOCK: usize = 1 << 20;

/// Nonnegative rational masses that sum to exactly 1, perhaps with labels.
#[derive(Clone, Debug)]
pub struct Distribution {
    pub(super) law: Arc<WeightedLaw>,
    pub(super) labels: Option<Arc<Labels>>,
    pub(super) notes: Vec<String>,
    reading: Option<String>,
    /// See `Masses`.
    pub(super) starts_with_zero: bool,
}

/// Each mass is its weight divided by the total.
#[derive(Debug)]
pub(super) struct WeightedLaw {
    weights: Weights,
    total: Rational,
    /// Whether the weights are known to be all above 0, which saves a pass over them.
    are_positive: bool,
    masses: OnceLock<Vec<Rational>>,
}

impl WeightedLaw {
    /// `weights` are these ones in another order, or with more zeros.
    pub fn rearranged(&self, weights: Weights) -> Arc<WeightedLaw> {
        Arc::new(WeightedLaw {
            weights,
            total: self.total.clone(),
            are_positive: false,
            masses: OnceLock::new(),
        })
    }

    fn mass(&self, letter: usize) -> Rational {
        match self.masses.get() {
            Some(masses) => masses[letter].clone(),
            None if self.total == 1 => self.weights.get(letter).to_rational(),
            None => self.weights.get(letter).to_rational() / &self.total,
        }
    }
}

/// What the entries of a list or a file are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Entries {
    /// Probabilities, which sum to 1.
    #[default]
    Masses,
    /// Counts or weights, which are divided by their sum.
    Counts,
    /// Observations, whose empirical law is taken.
    Labels,
}

impl Distribution {
    /// Reads a file of probabilities: CSV, TSV, JSON or `.npy`.
    pub fn open(path: impl AsRef<Path>) -> Result<Distribution, Error> {
        Distribution::from_file(&Source::whole(path.as_ref()), Entries::Masses)
    }

    /// Reads what the command line takes: a list, a file, or `FILE:COLUMN`. `docs/files.md` has the
    /// rules.
    pub fn read(source: &str, entries: Entries) -> Result<Distribution, Error> {
        // A file that exists wins over a list, since a file's name may have a comma in it.
        let is_bracketed = source.starts_with('[') && source.ends_with(']');
        let is_list = is_bracketed
            || source.contains(',')
            || exact_number(source).is_ok()
            || source.trim().is_empty();
        if is_list && entries != Entries::Labels && Source::file_in(source).is_none() {
            return Distribution::from_list(list(source)?, entries);
        }
        Distribution::from_file(&Source::parse(source)?, entries)
    }

    /// The law with these exact masses, which must sum to 1.
    pub fn from_fractions(
        masses: impl IntoIterator<Item = Fraction>,
    ) -> Result<Distribution, Error> {
        let exact = |mass: Fraction| match mass.into_raw() {
            (_, denom) if denom == 0.into() => Err(Error::new("a mass has the denominator 0")),
            (numer, denom) => Ok(to_rug(&Rat::from_big(numer, denom))),
        };
        // One more than the limit is enough to refuse, even if the iterator has no end.
        let masses = masses
            .into_iter()
            .take(MAX_LETTERS + 1)
            .map(exact)
            .collect::<Result<_, _>>()?;
        Distribution::from_list(checked_law(masses)?, Entries::Masses)
    }

    /// The empirical law of these counts.
    pub fn from_counts(counts: impl IntoIterator<Item = u64>) -> Result<Distribution, Error> {
        let weights: Weights = counts
            .into_iter()
            .take(MAX_LETTERS + 1)
            .map(Weight::whole)
            .collect();
        if weights.len() > MAX_LETTERS {
            return Err(too_many_letters());
        }
        let sum = weights.sum();
        Distribution::scaled(Masses::of(weights), sum, Entries::Counts)
    }

    /// The law whose masses are the exact values of these floats. If they miss a sum of 1 only by
    /// rounding, they are rescaled exactly, and a [note](Distribution::notes) says so.
    pub fn from_floats(masses: &[f64]) -> Result<Distribution, Error> {
        Distribution::from_rounded(floats(masses)?, None)
    }

    /// The same for floats of single precision, whose rounding is larger.
    pub fn from_singles(masses: &[f32]) -> Result<Distribution, Error> {
        Distribution::from_rounded(floats(masses)?, Some(f32::MANTISSA_DIGITS - 1))
    }

    /// The same for floats of half precision, which are given by their bits.
    pub fn from_halves(bits: &[u16]) -> Result<Distribution, Error> {
        let masses = Vec::from_iter(bits.iter().copied().map(f16::from_bits));
        Distribution::from_rounded(floats(&masses)?, Some(f16::MANTISSA_DIGITS - 1))
    }

    /// The exact values of these floats, divided by their exact sum.
    pub fn from_weights(weights: &[f64]) -> Result<Distribution, Error> {
        Distribution::normalised(floats(weights)?)
    }

    /// The same for floats of single precision.
    pub fn from_single_weights(weights: &[f32]) -> Result<Distribution, Error> {
        Distribution::normalised(floats(weights)?)
    }

    fn normalised(copy: CopiedFloats) -> Result<Distribution, Error> {
        let masses = Masses {
            are_positive: copy.are_positive,
            ..Masses::of(copy.weights)
        };
        Distribution::scaled(masses, copy.sum, Entries::Counts)
    }

    /// The floats had `precision` bits after the point, if they were narrower than `f64`.
    fn from_rounded(copy: CopiedFloats, precision: Option<u32>) -> Result<Distribution, Error> {
        let mut masses = Masses {
            precision,
            are_positive: copy.are_positive,
            ..Masses::of(copy.weights)
        };
        if copy.sum != 1 && !undo_rounding(&mut masses, &copy.sum) {
            return Err(wrong_sum(&copy.sum));
        }
        Distribution::scaled(masses, copy.sum, Entries::Counts)
    }

    /// Gives each mass a label, by which the law is [aligned](Distribution::align) with another.
    pub fn labelled(
        self,
        labels: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Distribution, Error> {
        let labels = labels.into_iter().take(self.len() + 1);
        let labels = Labels::new(labels)?;
        if labels.texts.len() != self.len() {
            return Err(Error::new(format!(
                "the {} masses need as many labels",
                self.len()
            )));
        }
        Ok(Distribution {
            labels: Some(Arc::new(labels)),
            ..self
        })
    }

    /// The exact masses, in order.
    pub fn fractions(&self) -> impl ExactSizeIterator<Item = Fraction> {
        (0..self.len()).map(|letter| to_fraction(&self.law.mass(letter)))
    }

    fn from_list(values: Vec<Rational>, entries: Entries) -> Result<Distribution, Error> {
        ensure_nonnegative(&values)?;
        let sum = total(&values);
        let weights = values.into_iter().map(Weight::from).collect();
        Distribution::scaled(Masses::of(weights), sum, entries)
    }

    fn from_file(source: &Source, mut entries: Entries) -> Result<Distribution, Error> {
        let path = source.path.display();
        let mut read = || {
            let mut masses = match entries {
                Entries::Labels => read_observations(source)?,
                Entries::Masses | Entries::Counts => {
                    read_masses(source, entries == Entries::Counts)?
                }
            };
            let sum = masses.weights.sum();
            // Masses that miss 1 only by rounding are divided by their sum, as counts are.
            if entries == Entries::Masses && sum != 1 && undo_rounding(&mut masses, &sum) {
                entries = Entries::Counts;
            }
            // These quote the file's own words, which may hold control characters.
            for remark in masses.notes.iter_mut().chain([&mut masses.reading]) {
                *remark = printable(&format!("{path}: {remark}")).into();
            }
            Distribution::scaled(masses, sum, entries)
        };
        read().map_err(|error| error.within(&path))
    }

    fn scaled(masses: Masses, sum: Rational, entries: Entries) -> Result<Distribution, Error> {
        let Masses {
            weights,
            labels,
            reading,
            notes,
            starts_with_zero,
            are_positive,
            ..
        } = masses;

        if sum == 0 || (entries == Entries::Masses && sum != 1) {
            let hint = if sum == 0 {
                ""
            } else {
                "; for counts or weights, pass --normalize"
            };
            return Err(Error::new(format!("{}{hint}", wrong_sum(&sum))));
        }

        // Each mass is a weight over the sum, so a long sum makes every mass of a block as long.
        let bits =
            u64::from(sum.numer().significant_bits()) + u64::from(sum.denom().significant_bits());
        if bits * weights.len().min(BLOCK) as u64 > MAX_SCALED_BITS {
            return Err(Error::new(format!(
                "the sum is a fraction of {bits} bits, too long to divide each entry by; write the entries as decimals"
            )));
        }

        Ok(Distribution {
            law: Arc::new(WeightedLaw {
                weights,
                total: sum,
                are_positive,
                masses: OnceLock::new(),
            }),
            labels: labels.map(Arc::new),
            notes,
            reading: Some(reading).filter(|reading| !reading.is_empty()),
            starts_with_zero,
        })
    }

    /// The number of letters.
    #[doc(hidden)]
    pub fn len(&self) -> usize {
        self.law.weights.len()
    }

    /// Each mass is its weight over the `total`.
    #[doc(hidden)]
    pub fn weights(&self) -> &Weights {
        &self.law.weights
    }

    #[doc(hidden)]
    pub fn total(&self) -> &Rational {
        &self.law.total
    }

    /// Whether no mass is 0, if that is known without a pass over them.
    pub(crate) fn is_known_positive(&self) -> bool {
        self.law.are_positive
    }

    #[doc(hidden)]
    pub fn mass(&self, letter: usize) -> Rational {
        self.law.mass(letter)
    }

    /// All the masses, which are kept once they are asked for.
    #[doc(hidden)]
    pub fn masses(&self) -> &[Rational] {
        self.law.masses.get_or_init(|| {
            (0..self.len())
                .map(|letter| self.law.mass(letter))
                .collect()
        })
    }

    /// The masses in order, in blocks of a size that is cheap to hold.
    #[doc(hidden)]
    pub fn blocks(&self) -> impl Iterator<Item = Cow<'_, [Rational]>> {
        // A law of one block keeps its masses for the next call; a longer one would cost too much.
        blocks_of(self.len()).map(|letters| match self.len() {
            ..=BLOCK => self.masses().into(),
            _ => letters.map(|letter| self.law.mass(letter)).collect(),
        })
    }

    /// How the file was read, such as "p.csv: 3 rows; labels from `label`, values from `count`".
    pub fn reading(&self) -> Option<&str> {
        self.reading.as_deref()
    }

    /// What was done to the file's contents in reading them, such as rescaling floats.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

/// Two are equal if they have the same masses, labels and notes.
impl PartialEq for Distribution {
    fn eq(&self, other: &Distribution) -> bool {
        self.is_aligned_with(other) && self.notes == other.notes && self.blocks().eq(other.blocks())
    }
}

impl Eq for Distribution {}

fn floats(all: &[impl Widen]) -> Result<CopiedFloats, Error> {
    if all.len() > MAX_LETTERS {
        return Err(too_many_letters());
    }
    CopiedFloats::of(all)
        .map_err(|index| Error::new(format!("mass {} is {}", index + 1, all[index].widened())))
}

/// Whether their `sum` misses 1 only by rounding. If so, a note says that they are rescaled.
fn undo_rounding(masses: &mut Masses, sum: &Rational) -> bool {
    let is_rounding = masses.is_rounding_of_one(sum);
    if is_rounding {
        masses.notes.push(format!(
            "the masses sum to {} by rounding, and were rescaled exactly",
            abridged(sum)
        ));
    }
    is_rounding
}

fn blocks_of(letters: usize) -> impl Iterator<Item = Range<usize>> {
    (0..letters)
        .step_by(BLOCK)
        .map(move |start| start..letters.min(start + BLOCK))
}

/// The masses, if they are those of a distribution.
pub(crate) fn checked_law(masses: Vec<Rational>) -> Result<Vec<Rational>, Error> {
    ensure_nonnegative(&masses)?;
    match total(&masses) {
        sum if sum == 1 => Ok(masses),
        sum => Err(wrong_sum(&sum)),
    }
}

fn ensure_nonnegative(masses: &[Rational]) -> Result<(), Error> {
    match masses.iter().position(Rational::is_negative) {
        _ if masses.len() > MAX_LETTERS => Err(too_many_letters()),
        Some(index) => Err(Error::new(format!(
            "mass {} is negative: {}",
            index + 1,
            abridged(&masses[index])
        ))),
        None => Ok(()),
    }
}

fn wrong_sum(sum: &Rational) -> Error {
    Error::new(format!("the masses sum to {}, not 1", abridged(sum)))
}

fn abridged(value: &Rational) -> String {
    // A sum very near 1 is shown by its distance from 1, which rounding to a few digits would hide.
    let excess = rug::Float::with_val(53, value.clone() - 1u8);
    match value.numer().significant_bits() + value.denom().significant_bits() {
        ..=60 => value.to_string(),
        _ if excess.clone().abs() < 1e-6 => {
            format!(
                "1 {} about {:.3e}",
                if excess > 0 { '+' } else { '-' },
                excess.abs()
            )
        }
        _ if (1e-3..1e9).contains(&value.to_f64().abs()) => format!("about {:.7}", value.to_f64()),
        _ => format!("about {:.7}", rug::Float::with_val(53, value)),
    }
}

/// Reads a list of exact numbers, such as `1/2,0.25,1e-3`.
pub fn list(text: &str) -> Result<Vec<Rational>, Error> {
    let text = text.trim();
    let text = text
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
        .unwrap_or(text);
    let entry = |(index, text): (usize, &str)| match exact_number(text) {
        Ok(value) => Ok(value),
        Err(_) if text.trim().is_empty() => {
            Err(Error::new(format!("entry {} is missing", index + 1)))
        }
        Err(cause) => Err(Error::new(format!("entry {}: {cause}", index + 1))),
    };
    text.split(',').enumerate().map(entry).collect()
}

/// Reads a list such as `1/2,0.25,1e-3`.
impl FromStr for Distribution {
    type Err = Error;

    fn from_str(text: &str) -> Result<Distribution, Error> {
        Distribution::from_list(checked_law(list(text)?)?, Entries::Masses)
    }
}
