//! The result for a manuscript as text: by file and line, as a compiler reports.

use std::fmt;

use pinsker_error::printable;

use super::outcome::counted;
use crate::decide::Verdict;
use crate::suite::{Checked, Location, Report};

/// What a refutation of a manuscript's line does and does not show.
const FALSE_AS_IT_STANDS: &str = "the line is false as it stands, on the declared domain; it may \
                                  rest on a hypothesis in the prose";

impl Checked {
    /// What a reader must know beside the refutation of a manuscript's line.
    pub(super) fn cautions(&self) -> Vec<&'static str> {
        if self.location().is_none() || self.outcome.verdict() != Verdict::Refuted {
            return Vec::new();
        }
        let mut cautions = vec![FALSE_AS_IT_STANDS];
        if self.outcome.statement().to_string().contains("H2") {
            cautions.push(
                "H2 is at most 2 here; if the paper's is half of it, a `% pinsker let:` can say so",
            );
        }
        cautions
    }

    fn located_lines(&self, location: &Location, has_details: bool) -> String {
        let outcome = &self.outcome;
        let mut text = format!("{location}: {}: {}", outcome.verdict(), outcome.statement());
        let mut details = outcome.details();
        if outcome.verdict() == Verdict::Proved && !has_details {
            details.retain(|line| {
                line.contains("left out") || line.contains("skips") || line.contains("hypothes")
            });
        }
        for line in details.iter().map(String::as_str).chain(self.cautions()) {
            text.extend(["\n    ", line]);
        }
        text
    }
}

impl Report {
    /// Writes each line of the manuscripts, and the counts.
    pub(super) fn write_manuscript(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = Vec::new();
        for checked in &self.claims {
            match checked.location() {
                Some(location) => {
                    lines.push((location, checked.located_lines(location, f.alternate())))
                }
                None => writeln!(f, "{checked}")?,
            }
        }
        for unread in self.unread() {
            lines.push((
                &unread.location,
                format!("{}: unread: {}", unread.location, printable(&unread.reason)),
            ));
        }
        lines.sort_by_key(|(location, _)| (location.rank, location.line));
        for (_, text) in lines {
            writeln!(f, "{text}")?;
        }

        let counts = match self.claims.is_empty() {
            true => "nothing was checked".to_owned(),
            false => self.counts_in_words(),
        };
        write!(
            f,
            "\n{}: {counts}; {} unread",
            counted(self.claims.len() as u64, "claim"),
            self.unread().len()
        )
    }
}
