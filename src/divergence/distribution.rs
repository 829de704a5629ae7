//! Exact probability vectors, and how two of them are matched.

use std::collections::HashMap;
use std::path::Path;
use std::str::FromStr;

use rug::Rational;

use crate::error::Error;
use crate::expr::parse_rational;
use crate::files::{Masses, exact_number, read_labels, read_masses, total};

const MAX_LETTERS: usize = 10_000_000;
/// The most bits that dividing by their sum may add to the masses.
const MAX_SCALED_BITS: u64 = 1 << 31;

/// Nonnegative rational masses that sum to exactly 1, perhaps with labels.
///
/// ```
/// use pinsker::Distribution;
///
/// assert!("1/2, 0.25, 25e-2".parse::<Distribution>().is_ok());
/// assert!("0.333, 0.333, 0.333".parse::<Distribution>().is_err());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Distribution {
    masses: Vec<Rational>,
    labels: Option<Vec<String>>,
    notes: Vec<String>,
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
    pub(crate) fn new(masses: Vec<Rational>) -> Result<Distribution, Error> {
        let sum = total(&masses);
        Distribution::with_sum(masses, &sum)
    }

    fn with_sum(masses: Vec<Rational>, sum: &Rational) -> Result<Distribution, Error> {
        if masses.len() > MAX_LETTERS {
            return Err(Error::new(format!("there are {} masses, and the limit is {MAX_LETTERS}", masses.len())));
        }
        if let Some(index) = masses.iter().position(Rational::is_negative) {
            return Err(Error::new(format!("mass {} is negative: {}", index + 1, abridged(&masses[index]))));
        }
        if *sum != 1 {
            return Err(Error::new(format!("the masses sum to {}, not 1", abridged(sum))));
        }
        Ok(Distribution { masses, labels: None, notes: Vec::new() })
    }

    /// Reads a file of probabilities: CSV, TSV, JSON or `.npy`.
    pub fn open(path: impl AsRef<Path>) -> Result<Distribution, Error> {
        Distribution::from_file(path.as_ref(), None, Entries::Masses)
    }

    /// Reads what the command line takes: a list, a file, or `FILE:COLUMN`.
    pub fn read(source: &str, entries: Entries) -> Result<Distribution, Error> {
        let exists = |path: &str| Path::new(path).exists();
        let is_list = source.contains(',') || parse_rational(source).is_ok() || source.trim().is_empty();
        match source.rsplit_once(':').filter(|(path, _)| exists(path)) {
            _ if exists(source) => Distribution::from_file(Path::new(source), None, entries),
            Some((path, column)) => Distribution::from_file(Path::new(path), Some(column), entries),
            None if is_list && entries != Entries::Labels => {
                let values = list(source)?;
                Distribution::scaled(total(&values), Masses { values, ..Masses::default() }, entries)
            }
            None => Distribution::from_file(Path::new(source), None, entries),
        }
    }

    fn from_file(path: &Path, column: Option<&str>, entries: Entries) -> Result<Distribution, Error> {
        let mut masses = if entries == Entries::Labels {
            read_labels(path, column)
        } else {
            read_masses(path, column, entries == Entries::Counts)
        }?;
        let sum = total(&masses.values);
        let is_rounded = entries == Entries::Masses && sum != 1 && masses.is_rounding_of_one(&sum);
        masses.notes.extend(
            is_rounded.then(|| format!("the masses sum to {} by rounding, and were rescaled exactly", abridged(&sum))),
        );
        masses.notes.iter_mut().for_each(|note| *note = format!("{}: {note}", path.display()));
        Distribution::scaled(sum, masses, if is_rounded { Entries::Counts } else { entries })
            .map_err(|error| error.within(path.display()))
    }

    fn scaled(mut sum: Rational, masses: Masses, entries: Entries) -> Result<Distribution, Error> {
        let Masses { mut values, labels, notes, .. } = masses;
        if entries != Entries::Masses && sum > 0 {
            let bits = u64::from(sum.numer().significant_bits()) + u64::from(sum.denom().significant_bits());
            if bits * values.len() as u64 > MAX_SCALED_BITS {
                return Err(Error::new(format!(
                    "the sum is a fraction of {bits} bits, too long to divide each entry by; write the entries as decimals"
                )));
            }
            values.iter_mut().for_each(|value| *value /= &sum);
            sum = 1.into();
        }
        let may_be_counts = sum > 0 && !values.iter().any(Rational::is_negative);
        let hint = |error: Error| {
            if may_be_counts { Error::new(format!("{error}; for counts or weights, pass --normalize")) } else { error }
        };
        Ok(Distribution { labels, notes, ..Distribution::with_sum(values, &sum).map_err(hint)? })
    }

    pub(crate) fn masses(&self) -> &[Rational] {
        &self.masses
    }

    /// What was done to the file's contents in reading them, such as rescaling floats.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Whether `align` would leave the masses as they are.
    pub(crate) fn is_aligned_with(&self, other: &Distribution) -> bool {
        self.masses.len() == other.masses.len() && self.labels == other.labels
    }

    /// The two on one alphabet: by label if both have labels, else by position. A label that one
    /// lacks has mass 0 there, and the notes say so.
    pub fn align(&self, other: &Distribution) -> Result<[Distribution; 2], Error> {
        let mut p = self.clone();
        let Some((own, others)) = self.labels.as_ref().zip(other.labels.as_ref()).filter(|(own, others)| own != others)
        else {
            let mut q = other.clone();
            if p.masses.len() != q.masses.len() {
                return Err(Error::new(format!("P has {} masses and Q has {}", p.masses.len(), q.masses.len())));
            }
            if p.labels.is_some() != q.labels.is_some() {
                (p.labels, q.labels) = (None, None);
                p.notes.push("only one of P and Q has labels, so their masses are matched by position".into());
            }
            return Ok([p, q]);
        };
        let places: HashMap<&String, usize> = own.iter().zip(0..).collect();
        let mut is_shared = vec![false; own.len()];
        let mut labels = own.clone();
        let mut q = Distribution { masses: vec![Rational::new(); own.len()], labels: None, notes: other.notes.clone() };
        for (label, mass) in others.iter().zip(&other.masses) {
            match places.get(label) {
                Some(&place) => (q.masses[place], is_shared[place]) = (mass.clone(), true),
                None => {
                    labels.push(label.clone());
                    q.masses.push(mass.clone());
                }
            }
        }
        if !is_shared.contains(&true) {
            return Err(Error::new(format!(
                "P and Q are matched by label, and have none in common: P starts with `{}`, and Q with `{}`",
                own[0], others[0]
            )));
        }
        let lacking: [Vec<&String>; 2] = [
            labels[own.len()..].iter().collect(),
            own.iter().zip(is_shared).filter(|(_, is_shared)| !is_shared).map(|(label, _)| label).collect(),
        ];
        for ((law, name), lacking) in
            [(&mut p, "P"), (&mut q, "Q")].into_iter().zip(lacking).filter(|(_, lacking)| !lacking.is_empty())
        {
            let more = if lacking.len() > 1 { format!(" and {} more", lacking.len() - 1) } else { String::new() };
            law.notes.push(format!("{name} lacks the label `{}`{more}, and has mass 0 there", lacking[0]));
        }
        p.masses.resize(labels.len(), Rational::new());
        (p.labels, q.labels) = (Some(labels.clone()), Some(labels));
        Ok([p, q])
    }
}

fn abridged(value: &Rational) -> String {
    let excess = rug::Float::with_val(53, value.clone() - 1u8);
    match value.numer().significant_bits() + value.denom().significant_bits() {
        ..=60 => value.to_string(),
        _ if excess.clone().abs() < 1e-6 => {
            format!("1 {} about {:.3e}", if excess > 0 { '+' } else { '-' }, excess.abs())
        }
        _ => format!("about {:.7}", rug::Float::with_val(53, value)),
    }
}

/// Reads a list of exact numbers, such as `1/2,0.25,1e-3`.
pub(crate) fn list(text: &str) -> Result<Vec<Rational>, Error> {
    let text = text.trim();
    let text = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
    let entry = |(index, text): (usize, &str)| match exact_number(text) {
        Ok(value) => Ok(value),
        Err(_) if text.trim().is_empty() => Err(Error::new(format!("entry {} is missing", index + 1))),
        Err(cause) => Err(Error::new(format!("entry {}: {cause}", index + 1))),
    };
    text.split(',').enumerate().map(entry).collect()
}

/// Reads a list such as `1/2,0.25,1e-3`.
impl FromStr for Distribution {
    type Err = Error;

    fn from_str(text: &str) -> Result<Distribution, Error> {
        Distribution::new(list(text)?)
    }
}
