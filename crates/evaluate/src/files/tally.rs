//! Counts labels as they come.

use foldhash::HashMap;
use pinsker_error::Error;

use super::labels::{Labels, Standing, normalised};
use super::limits::{MAX_LETTERS, too_many_letters};
use super::masses::Masses;
use super::number::is_number;
use super::packed::weight::Weight;
use super::texts::Texts;

/// What R, NumPy and spreadsheets write for a missing value. Among words, each may also be a label.
pub(super) const NOT_AVAILABLE: [&str; 5] = ["NA", "NaN", "nan", "#N/A", "<NA>"];

/// How often each label has come. The labels are in the order in which they first came.
#[derive(Default)]
pub(super) struct LabelCounts {
    letters: HashMap<Box<str>, usize>,
    texts: Texts,
    counts: Vec<u64>,
}

impl LabelCounts {
    /// Counts a label, and returns its letter.
    pub fn add(&mut self, label: &str) -> Result<usize, Error> {
        let label = normalised(label);
        let letter = match self.letters.get(&*label) {
            Some(letter) => *letter,
            None if self.counts.len() == MAX_LETTERS => return Err(too_many_letters()),
            None => {
                self.texts.push(&label);
                self.letters.insert(label.into(), self.counts.len());
                self.counts.push(0);
                self.counts.len() - 1
            }
        };
        self.counts[letter] += 1;
        Ok(letter)
    }

    /// The different labels.
    pub fn texts(&self) -> &Texts {
        &self.texts
    }

    /// The error is a word for a missing value, which among numbers can be nothing else.
    pub fn into_masses(self) -> Result<Masses, &'static str> {
        let mut notes = Vec::new();
        let is_counted = |word: &&str| self.letters.contains_key(*word);
        if let Some(missing) = NOT_AVAILABLE.into_iter().find(is_counted) {
            if (self.texts.iter()).all(|label| label == missing || is_number(label)) {
                return Err(missing);
            }
            notes.push(format!(
                "`{missing}` was counted as a label, and not as a missing value"
            ));
        }

        Ok(Masses {
            weights: self.counts.into_iter().map(Weight::whole).collect(),
            labels: Some(Labels {
                texts: self.texts,
                standing: Standing::Labels,
            }),
            notes,
            ..Masses::default()
        })
    }
}
