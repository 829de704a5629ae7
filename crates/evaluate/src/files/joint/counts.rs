//! Counts rows of labels as they come.

use foldhash::{HashMap, HashSet};
use pinsker_error::Error;
use unicode_normalization::UnicodeNormalization;

use crate::files::limits::MAX_LETTERS;
use crate::files::number::is_number;
use crate::files::tally::LabelCounts;
use crate::files::text::MAX_BYTES;
use crate::files::texts::{Texts, quoted};
use crate::files::words::MISSING;

/// The different rows of some columns, and how often each stands. Its empirical law gives each
/// outcome its count over the number of rows.
#[derive(Clone, Debug)]
pub struct JointCounts {
    pub names: Vec<String>,
    /// A label for each column, numbered as they first came, with the count of that outcome.
    pub outcomes: Vec<(Box<[u32]>, u64)>,
    pub rows: u64,
    /// How the table was read, and what in it may not be meant.
    pub notes: Vec<String>,
}

struct ColumnTally {
    name: String,
    labels: LabelCounts,
    /// The first label that may stand for a missing value, with its place.
    first_doubtful: Option<(String, u64)>,
}

impl ColumnTally {
    /// Whether the labels that may stand for missing values can be nothing else.
    fn has_gaps_among_numbers(&self) -> bool {
        let mut labels = self.labels.texts().iter();
        labels.all(|label| is_number(label) || may_be_missing(label))
    }
}

pub(super) struct RowCounter {
    columns: Vec<ColumnTally>,
    counts: HashMap<Box<[u32]>, u64>,
    /// The outcome of the latest row.
    outcome: Vec<u32>,
    /// The length of all the different labels.
    label_bytes: u64,
    /// What a message calls the place of a row: its "line", or its "row".
    unit: &'static str,
}

impl RowCounter {
    pub fn new(names: impl IntoIterator<Item = String>, unit: &'static str) -> RowCounter {
        let column = |name| ColumnTally {
            name,
            labels: LabelCounts::default(),
            first_doubtful: None,
        };
        RowCounter {
            columns: names.into_iter().map(column).collect(),
            counts: HashMap::default(),
            outcome: Vec::new(),
            label_bytes: 0,
            unit,
        }
    }

    /// Counts a row, which has a label for each column.
    pub fn add<'a>(&mut self, row: impl Iterator<Item = &'a str>, place: u64) -> Result<(), Error> {
        self.outcome.clear();
        for (column, label) in self.columns.iter_mut().zip(row) {
            if label.is_empty() {
                let fault = format!("the value of {} is missing", quoted(&column.name));
                return Err(Error::new(fault).within(format!("{} {place}", self.unit)));
            }
            if self.label_bytes + label.len() as u64 > MAX_BYTES {
                let limit = format!("the labels are beyond the limit of {} MiB", MAX_BYTES >> 20);
                return Err(Error::beyond_limit(limit));
            }

            let known_labels = column.labels.texts().len();
            let letter = column.labels.add(label)?;
            if letter == known_labels {
                self.label_bytes += label.len() as u64;
                if column.first_doubtful.is_none() && may_be_missing(label) {
                    column.first_doubtful = Some((label.to_owned(), place));
                }
            }
            self.outcome.push(letter as u32);
        }

        if let Some(count) = self.counts.get_mut(&self.outcome[..]) {
            *count += 1;
        } else if self.counts.len() < MAX_LETTERS {
            self.counts.insert(self.outcome[..].into(), 1);
        } else {
            let limit = format!("it has more different rows than the limit of {MAX_LETTERS}");
            return Err(Error::beyond_limit(limit));
        }
        Ok(())
    }

    pub fn finished(self) -> Result<JointCounts, Error> {
        let rows: u64 = self.counts.values().sum();
        if rows == 0 {
            return Err(Error::new("it has no rows of observations"));
        }

        let (mut names, mut sizes, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        for column in self.columns {
            let name = quoted(&column.name);
            sizes.push(format!("{} in {name}", column.labels.texts().len()));
            notes.extend(two_spellings(column.labels.texts()).map(|[first, second]| {
                format!("in {name}, {first} and {second} were counted as two labels")
            }));

            if let Some((label, place)) = &column.first_doubtful {
                let (label, place) = (quoted(label), format!("{} {place}", self.unit));
                if column.has_gaps_among_numbers() {
                    let fault = format!("the value of {name} is missing: it is {label}");
                    return Err(Error::new(fault).within(place));
                }
                notes.push(format!(
                    "{place}: in {name}, {label} was counted as a label, and not as a missing value"
                ));
            }
            names.push(column.name);
        }
        let noun = if rows == 1 { "row" } else { "rows" };
        notes.insert(
            0,
            format!("{rows} {noun}; different labels: {}", sizes.join(", ")),
        );

        // The order of a hash table differs from run to run.
        let mut outcomes = Vec::from_iter(self.counts);
        outcomes.sort_unstable();
        Ok(JointCounts {
            names,
            outcomes,
            rows,
            notes,
        })
    }
}

/// Whether the label is a program's word for a missing value, or a spreadsheet's error such as
/// `#DIV/0!`. In lower case, `none` is an answer like any other.
fn may_be_missing(label: &str) -> bool {
    let is_spreadsheet_error = label.starts_with('#') && label.ends_with(['!', '?']);
    is_spreadsheet_error || (label != "none" && MISSING.has(label))
}

/// Two labels that may be meant as one, such as `1` and `1.0`, or `yes` and `Yes`.
fn two_spellings(labels: &Texts) -> Option<[String; 2]> {
    let mut seen = HashSet::default();
    let second = labels.iter().find(|label| !seen.insert(plain(label)))?;
    let first = labels.iter().find(|label| plain(label) == plain(second))?;
    Some([quoted(first), quoted(second)])
}

/// The label without its case, the width of its characters, or a last `.` or `.0`.
fn plain(label: &str) -> String {
    let stem = label.strip_suffix(".0").or(label.strip_suffix('.'));
    stem.unwrap_or(label)
        .nfkc()
        .flat_map(char::to_lowercase)
        .collect()
}
