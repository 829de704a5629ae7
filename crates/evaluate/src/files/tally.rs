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

    /// The number of different labels.
    pub fn len(&self) -> usize {
        self.counts.len()
    }

    pub fn texts(&self) -> &Texts {
        &self.texts
    }

    /// A word for a missing value, if all labels but such words are numbers.
    pub fn missing_among_numbers(&self) -> Option<&'static str> {
        let word = self.word_for_missing()?;
        let is_datum = |label| NOT_AVAILABLE.contains(&label) || is_number(label);
        self.texts.iter().all(is_datum).then_some(word)
    }

    fn word_for_missing(&self) -> Option<&'static str> {
        let is_counted = |word: &&str| self.letters.contains_key(*word);
        NOT_AVAILABLE.into_iter().find(is_counted)
    }

    /// The error is a word for a missing value, which among numbers can be nothing else.
    pub fn into_masses(self) -> Result<Masses, &'static str> {
        if let Some(missing) = self.missing_among_numbers() {
            return Err(missing);
        }

        let mut notes = Vec::new();
        if let Some(missing) = self.word_for_missing() {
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
