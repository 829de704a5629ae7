//! The result of a suite as text: a line for each claim, and a summary.

use std::fmt;

use super::outcome::{counted, padded};
use crate::claims::{Checked, Report};
use crate::decide::Verdict;
use crate::printable::printable;

/// Up to this many claims are shown in full.
const FEW: usize = 3;

impl Checked {
    fn line(&self, width: usize) -> String {
        let Checked { entry, outcome } = self;
        let subject = if entry.title.is_empty() { entry.statement.to_string() } else { printable(&entry.title).into() };
        let mark = match (self.passed(), outcome.verdict()) {
            (false, _) => format!("  FAILED: expected {}", entry.expected),
            (_, Verdict::Tested) => format!(" ({}, no proof)", counted(outcome.instances(), "instance")),
            _ => String::new(),
        };
        format!("{:8} {}  {subject}{mark}", outcome.verdict(), padded(&printable(&entry.id), width))
    }
}

/// In full: the statement, the evidence and the note.
impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n    {}", self.line(0), self.entry.statement)?;
        self.entry.statement.reading().iter().try_for_each(|plain| write!(f, "\n    read as: {plain}"))?;
        let note = (!self.entry.note.is_empty()).then(|| format!("note: {}", printable(&self.entry.note)));
        self.outcome.details().into_iter().chain(note).try_for_each(|line| write!(f, "\n    {line}"))
    }
}

/// The alternate form, `{:#}`, shows every claim in full.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.claims.iter().map(|checked| checked.id().chars().count()).max().unwrap_or(0);
        for checked in &self.claims {
            if f.alternate() || self.claims.len() <= FEW || !checked.passed() {
                writeln!(f, "{checked}")?
            } else {
                writeln!(f, "{}", checked.line(width))?
            }
        }
        let count =
            |verdict: Verdict| self.claims.iter().filter(|checked| checked.outcome.verdict() == verdict).count();
        let counts = [Verdict::Proved, Verdict::Refuted, Verdict::Tested, Verdict::Unknown]
            .map(|verdict| (count(verdict), verdict));
        let counts: Vec<String> = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, verdict)| format!("{count} {verdict}"))
            .collect();
        let failed: Vec<&str> = self.claims.iter().filter(|checked| !checked.passed()).map(Checked::id).collect();
        let ending = if failed.is_empty() {
            "all as expected".to_owned()
        } else {
            format!("not as expected: {}", printable(&failed.join(", ")))
        };
        write!(f, "\n{}: {}; {ending}", counted(self.claims.len() as u64, "claim"), counts.join(", "))
    }
}
