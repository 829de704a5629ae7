//! The rows that every table is made of, and the coordinates in which searches move them.
//!
//! A coordinate is unconstrained, and on a log scale. An infinite one is a closed end of a range,
//! or a zero mass.

use std::sync::{Arc, LazyLock};

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::Range;
use rug::{Float, Rational};

use crate::files::total;
use crate::interval::{Estimate, from_rug, to_rug};

/// No coordinate goes further, which keeps witnesses to a few hundred digits.
const LIMIT: f64 = 650.0;

/// One list of numbers in an instance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub length: usize,
    pub kind: RowKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RowKind {
    Law,
    /// The law that a channel or an algorithm gives to one input.
    ConditionalLaw,
    /// The values of a function.
    Values(Arc<Span>),
    /// 1 for the letters of an event, and 0 for the others.
    Event,
    /// The point mass at one letter.
    Letter,
}

/// A range, in which a number's coordinate is a logit or a logarithm.
#[derive(Clone, Debug)]
pub struct Span {
    pub range: Range,
    ends: [Option<f64>; 2],
}

impl PartialEq for Span {
    fn eq(&self, other: &Span) -> bool {
        self.range == other.range
    }
}

impl Eq for Span {}

fn clamped(coordinate: f64) -> f64 {
    coordinate.clamp(-LIMIT, LIMIT)
}

fn rounded(value: f64) -> Estimate {
    let error = 2.0 * f64::EPSILON * value.abs();
    Estimate { value, error }
}

fn shortened(value: f64, bits: u32) -> Rational {
    Float::with_val(bits, value)
        .to_rational()
        .unwrap_or_default()
}

/// Log-weights relative to the largest. A law with no weight at all is taken as uniform.
fn relative(law: &[f64]) -> impl Iterator<Item = f64> {
    let most = law.iter().copied().fold(f64::MIN, f64::max);
    law.iter().map(move |weight| {
        if most == f64::MIN {
            0.0
        } else if weight.is_finite() {
            clamped(weight - most)
        } else {
            *weight
        }
    })
}

impl Span {
    pub fn new(range: &Range) -> Span {
        let ends = [range.lower(), range.upper()];
        Span {
            ends: ends.map(|end| end.map(|value| to_rug(value).to_f64())),
            range: range.clone(),
        }
    }

    /// Whether the range has a closed end on the side of this coordinate.
    pub fn is_closed_toward(&self, coordinate: f64) -> bool {
        let end = if coordinate < 0.0 {
            &self.range.lo
        } else {
            &self.range.hi
        };
        end.as_ref().is_some_and(|end| end.closed)
    }

    pub fn estimate(&self, u: f64) -> Estimate {
        rounded(match self.ends {
            // The logistic function, measured from the nearer end so that nothing cancels.
            [Some(lo), Some(hi)] if u <= 0.0 => lo + (hi - lo) / (1.0 + (-u).exp()),
            [Some(lo), Some(hi)] => hi - (hi - lo) / (1.0 + u.exp()),
            [Some(lo), None] => lo + u.exp(),
            [None, Some(hi)] => hi - (-u).exp(),
            [None, None] => u.sinh(),
        })
    }

    /// The number at this coordinate, with its odds rounded to `bits` bits.
    pub fn exact(&self, u: f64, bits: u32) -> Rational {
        let odds = shortened(clamped(u).exp(), bits);
        match (
            self.range.lower().map(to_rug),
            self.range.upper().map(to_rug),
        ) {
            (Some(lo), _) if u == f64::NEG_INFINITY => lo,
            (_, Some(hi)) if u == f64::INFINITY => hi,
            (Some(lo), Some(hi)) => (hi * &odds + lo) / (odds + 1u8),
            (Some(lo), None) => lo + odds,
            (None, Some(hi)) => hi - odds.recip(),
            (None, None) => shortened(clamped(u).sinh(), bits),
        }
    }
}

impl RowKind {
    pub fn is_law(&self) -> bool {
        matches!(self, RowKind::Law | RowKind::ConditionalLaw)
    }

    /// Whether the entries are masses, which add up when two letters are merged.
    pub fn has_masses(&self) -> bool {
        self.is_law() || *self == RowKind::Letter
    }

    /// Whether the numbers make a row of this kind.
    pub fn admits(&self, row: &[Rational]) -> bool {
        let are_bits = || row.iter().all(|entry| *entry == 0 || *entry == 1);
        match self {
            RowKind::Law | RowKind::ConditionalLaw => {
                !row.iter().any(Rational::is_negative) && total(row) == 1
            }
            RowKind::Values(span) => row
                .iter()
                .all(|value| span.range.contains(&from_rug(value))),
            RowKind::Event => are_bits(),
            RowKind::Letter => are_bits() && total(row) == 1,
        }
    }

    /// An event has the letters whose coordinates are positive, and a letter has the largest.
    fn indicator(&self, coordinates: &[f64]) -> impl Iterator<Item = bool> {
        let places = 0..coordinates.len();
        let largest = places
            .clone()
            .min_by(|&a, &b| coordinates[b].total_cmp(&coordinates[a]));
        places.map(move |place| match self {
            RowKind::Letter => Some(place) == largest,
            _ => coordinates[place] > 0.0,
        })
    }

    /// The row at these coordinates, in `f64`.
    pub fn estimate(&self, coordinates: &[f64]) -> Vec<Estimate> {
        match self {
            RowKind::Law | RowKind::ConditionalLaw => {
                let total: f64 = relative(coordinates).map(f64::exp).sum();
                let mass = |weight: f64| rounded(weight.exp() / total);
                relative(coordinates).map(mass).collect()
            }
            RowKind::Values(span) => coordinates.iter().map(|&u| span.estimate(u)).collect(),
            RowKind::Event | RowKind::Letter => {
                let bits = self.indicator(coordinates);
                bits.map(|bit| Estimate::of(f64::from(bit))).collect()
            }
        }
    }

    /// The row at these coordinates, with each weight rounded to `bits` bits.
    pub fn exact(&self, coordinates: &[f64], bits: u32) -> Vec<Rational> {
        match self {
            RowKind::Law | RowKind::ConditionalLaw => {
                let weights = relative(coordinates).map(|weight| shortened(weight.exp(), bits));
                let weights = Vec::from_iter(weights);

                // Exact division makes the masses sum to 1.
                let total: Rational = weights.iter().sum();
                weights.into_iter().map(|weight| weight / &total).collect()
            }
            RowKind::Values(span) => coordinates.iter().map(|&u| span.exact(u, bits)).collect(),
            RowKind::Event | RowKind::Letter => {
                let bits = self.indicator(coordinates);
                bits.map(|bit| u8::from(bit).into()).collect()
            }
        }
    }
}

impl Row {
    pub fn law(length: usize) -> Row {
        let kind = RowKind::Law;
        Row { length, kind }
    }

    pub fn conditional_law(length: usize) -> Row {
        let kind = RowKind::ConditionalLaw;
        Row { length, kind }
    }

    /// Numbers in [0, 1].
    pub fn shares(length: usize) -> Row {
        static UNIT: LazyLock<Arc<Span>> =
            LazyLock::new(|| Span::new(&Range::closed(Rat::ZERO, Rat::ONE)).into());

        let kind = RowKind::Values(UNIT.clone());
        Row { length, kind }
    }
}
