//! The result of a suite as text: a line for each claim, and a summary.

use std::fmt;

use pinsker_error::printable;

use super::counts::VERDICTS;
use super::outcome::{counted, padded};
use super::summary::HEADING;
use crate::decide::Verdict;
use crate::suite::{Checked, Report};

/// Up to this many claims are shown in full.
const FEW: usize = 3;

impl Checked {
    fn line(&self, width: usize) -> String {
        let Checked { entry, outcome, .. } = self;
        let subject = if entry.title.is_empty() {
            // With no title, the line may be all that is shown of what was decided.
            match outcome.reading() {
                Some(plain) => format!("{} (read as: {plain})", outcome.statement()),
                None => outcome.statement().to_string(),
            }
        } else {
            printable(&entry.title).into()
        };

        let mark = match (self.passed(), outcome.verdict()) {
            _ if self.refusal().is_some() => "  FAILED: the claim is in error".into(),
            (false, _) => format!("  FAILED: expected {}", entry.expected),
            (_, Verdict::Tested) => {
                format!(" ({}, no proof)", counted(outcome.instances(), "instance"))
            }
            _ => String::new(),
        };

        let mut labels = Vec::from_iter(self.labels().into_iter().map(String::from));
        if let Some(first) = &entry.same_as {
            labels.push(format!("same as {}", printable(first)));
        }
        let labels = if labels.is_empty() {
            String::new()
        } else {
            format!("[{}] ", labels.join(", "))
        };

        format!(
            "{:8} {}  {labels}{subject}{mark}",
            outcome.verdict(),
            padded(&printable(&entry.id), width)
        )
    }
}

/// The claim in full: its statement, its evidence and its note.
impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n    {}", self.line(0), self.outcome.statement())?;
        if let Some(plain) = self.outcome.reading() {
            write!(f, "\n    read as: {plain}")?;
        }
        for line in self.outcome.details() {
            write!(f, "\n    {line}")?;
        }
        if !self.entry.note.is_empty() {
            write!(f, "\n    note: {}", printable(&self.entry.note))?;
        }
        Ok(())
    }
}

impl Report {
    /// Writes the table of counts, and returns the words that refer to it in the last line.
    fn write_counts(&self, f: &mut fmt::Formatter<'_>) -> Result<String, fmt::Error> {
        for row in self.table_of_counts() {
            write!(f, "\n{:12}{:10}", row[0], row[1])?;
            for cell in &row[2..] {
                write!(f, "{cell:>9}")?;
            }
        }
        writeln!(f)?;

        let distinct = self.distinct().len();
        Ok(match self.claims.len() - distinct {
            0 => "counted above".to_owned(),
            repeats => format!("{distinct} counted above, and {repeats} the same as one of those"),
        })
    }

    /// The number of claims with each verdict, as in "3 proved, 1 refuted".
    pub(super) fn counts_in_words(&self) -> String {
        let mut counts = Vec::new();
        for verdict in VERDICTS {
            let count = self
                .claims
                .iter()
                .filter(|checked| checked.outcome.verdict() == verdict)
                .count();
            if count > 0 {
                counts.push(format!("{count} {verdict}"));
            }
        }
        counts.join(", ")
    }
}

/// The alternate form, `{:#}`, shows every claim in full.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.unread.is_some() {
            return self.write_manuscript(f);
        }
        let width = self
            .claims
            .iter()
            .map(|checked| checked.id().chars().count())
            .max()
            .unwrap_or(0);
        if self.is_whole_paper {
            writeln!(f, "{HEADING}\n")?;
        }
        for checked in &self.claims {
            if f.alternate() || self.claims.len() <= FEW || !checked.passed() {
                writeln!(f, "{checked}")?
            } else {
                writeln!(f, "{}", checked.line(width))?
            }
        }

        let counts = if self.is_labelled() && self.claims.len() > FEW {
            self.write_counts(f)?
        } else {
            self.counts_in_words()
        };
        let failed: Vec<&str> = self
            .claims
            .iter()
            .filter(|checked| !checked.passed())
            .map(Checked::id)
            .collect();
        let ending = if failed.is_empty() {
            "all as expected".to_owned()
        } else {
            format!("not as expected: {}", printable(&failed.join(", ")))
        };

        if self.is_whole_paper {
            writeln!(f, "\n{}", self.summary())?;
        }
        write!(
            f,
            "\n{}: {counts}; {ending}",
            counted(self.claims.len() as u64, "claim")
        )
    }
}
