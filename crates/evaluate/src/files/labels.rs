//! The names of the letters of a distribution. They are text: `1.10` is not `1.1`.

use std::borrow::Cow;

use pinsker_error::Error;
use unicode_normalization::UnicodeNormalization;

use super::number::is_number;
use super::text::MAX_BYTES;
use super::texts::{Texts, first_repeat, quoted};

/// One label for each letter. No two are the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Labels {
    pub texts: Texts,
    pub standing: Standing,
}

impl Labels {
    /// The labels that a calling program gives, which must be distinct.
    pub fn new(labels: impl Iterator<Item = impl AsRef<str>>) -> Result<Labels, Error> {
        let mut texts = Texts::default();
        let mut bytes = 0;
        for label in labels {
            let label = normalised(label.as_ref());
            bytes += label.len() as u64;
            if bytes > MAX_BYTES {
                let limit = format!("the labels are beyond the limit of {} MiB", MAX_BYTES >> 20);
                return Err(Error::beyond_limit(limit));
            }
            texts.push(&label);
        }

        if let Some(index) = first_repeat(texts.iter()) {
            return Err(Error::new(format!(
                "the label {} stands twice",
                quoted(texts.get(index))
            )));
        }
        Ok(Labels {
            texts,
            standing: Standing::Labels,
        })
    }
}

/// How sure it is that some texts are labels. One file often cannot tell, and it matters only
/// beside another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    Labels,
    /// Unnamed numbers that count up from 0 or 1: classes, or only the places of the rows. R quotes
    /// its own.
    RowNumbers {
        first: i64,
        are_quoted: bool,
    },
    /// Distinct numbers in a column: classes, or the values of another distribution.
    Column {
        name: String,
        are_whole: bool,
        is_before_values: bool,
    },
    /// The words of a comment, of which there is one for each value.
    Comment,
}

/// The label in Unicode's normal form C, since an accented letter is one character on some systems
/// and two on others.
pub(super) fn normalised(label: &str) -> Cow<'_, str> {
    if label.is_ascii() {
        label.into()
    } else {
        label.nfc().collect::<String>().into()
    }
}

/// Whether the labels are plainly one series, as `a`, `b`, `c` or `class 1`, `class 2` are. Neither
/// a heading nor a total is part of one.
pub(super) fn are_alike<'a>(labels: impl Iterator<Item = &'a str> + Clone) -> bool {
    let stem = |label: &'a str| match label.trim_end_matches(|c: char| c.is_ascii_digit()) {
        _ if is_number(label) => Some(""),
        _ if label.len() == 1 && label.starts_with(char::is_alphabetic) => Some("a letter"),
        stem => (stem.len() < label.len()).then_some(stem),
    };
    let mut stems = labels.map(stem);
    let Some(Some(first)) = stems.next() else {
        return false;
    };
    stems.all(|stem| stem == Some(first))
}
