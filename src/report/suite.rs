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
            let plain = outcome
                .reading()
                .map(|plain| format!(" (read as: {plain})"));
            format!("{}{}", outcome.statement(), plain.unwrap_or_default())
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
        let same = entry
            .same_as
            .iter()
            .map(|first| format!("same as {}", printable(first)));
        let labels: Vec<String> = self
            .labels()
            .into_iter()
            .map(String::from)
            .chain(same)
            .collect();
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

/// In full: the statement, the evidence and the note.
impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n    {}", self.line(0), self.outcome.statement())?;
        self.outcome
            .reading()
            .iter()
            .try_for_each(|plain| write!(f, "\n    read as: {plain}"))?;
        let note =
            (!self.entry.note.is_empty()).then(|| format!("note: {}", printable(&self.entry.note)));
        self.outcome
            .details()
            .into_iter()
            .chain(note)
            .try_for_each(|line| write!(f, "\n    {line}"))
    }
}

/// The alternate form, `{:#}`, shows every claim in full.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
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
            for row in self.table_of_counts() {
                write!(f, "\n{:12}{:10}", row[0], row[1])?;
                row[2..]
                    .iter()
                    .try_for_each(|cell| write!(f, "{cell:>9}"))?;
            }
            writeln!(f)?;
            match self.claims.len() - self.distinct().len() {
                0 => "counted above".to_owned(),
                repeats => {
                    format!(
                        "{} counted above, and {repeats} the same as one of those",
                        self.claims.len() - repeats
                    )
                }
            }
        } else {
            let count = |verdict| {
                self.claims
                    .iter()
                    .filter(|checked| checked.outcome.verdict() == verdict)
                    .count()
            };
            let found = VERDICTS.into_iter().filter(|&verdict| count(verdict) > 0);
            found
                .map(|verdict| format!("{} {verdict}", count(verdict)))
                .collect::<Vec<_>>()
                .join(", ")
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
