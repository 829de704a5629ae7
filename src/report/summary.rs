//! What `verify` says of the whole paper, on one screen. Each verdict in it is read off the claims.

use std::collections::BTreeSet;

use super::results::{KINDS, ResultRow, Status, numbered};
use crate::decide::Verdict;
use crate::suite::{Checked, Report, Scope};

pub(super) const HEADING: &str = "The claims about the paper. Each line has a verdict, an id, \
    [who claims it, how much of the result it states]\nand a title. A refuted control is no error \
    of the paper. A summary follows the list.";

const WIDTH: usize = 96;

/// What can become of a numbered result, in the order of the summary.
const STANDINGS: [&str; 9] = [
    "proved as printed",
    "proved with a correction",
    "refuted, and a correction is proved in an encoding",
    "refuted, and a correction is proved in part",
    "refuted only in a step or a stand-in",
    "proved in an encoding",
    "proved in part",
    "without a proof",
    "refuted",
];

/// The result's index among the `STANDINGS`.
fn standing(row: &ResultRow) -> usize {
    let is_proved = |checked: &&Checked| checked.outcome.verdict() == Verdict::Proved;
    let proof = row.correction.or(Some(row.main)).filter(is_proved);
    match (row.status(), proof.map(Checked::scope)) {
        (Status::Proved, _) => 0,
        (Status::Corrected, _) => 1,
        (Status::Refuted, _) if row.main.scope() == Some(Scope::Step) => 4,
        (Status::Refuted, Some(Some(Scope::Encoding))) => 2,
        (Status::Refuted, Some(_)) => 3,
        (Status::Partial, Some(Some(Scope::Encoding))) => 5,
        (Status::Partial, Some(_)) => 6,
        (Status::Partial, None) => 7,
        (Status::Refuted, None) => 8,
    }
}

/// The names of the results, as in "Theorem 2; Lemmas 4, 8, 10".
fn listed(rows: &[&ResultRow]) -> String {
    let mut groups = Vec::new();
    for (kind, names) in KINDS.iter().enumerate() {
        let mut numbers = Vec::new();
        for row in rows {
            if let Some((kind_of_row, number)) = numbered(row.stem)
                && kind_of_row == kind
            {
                numbers.push(Vec::from_iter(number.iter().map(u64::to_string)).join("."));
            }
        }
        if !numbers.is_empty() {
            let name = names[usize::from(numbers.len() > 1)];
            groups.push(format!("{name} {}", numbers.join(", ")));
        }
    }
    groups.join("; ")
}

fn wrapped(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < WIDTH => *line += &format!(" {word}"),
            _ => lines.push(word.into()),
        }
    }
    lines
}

impl Report {
    /// A line for each standing that some numbered result has, as in "2 proved in part:
    /// Lemmas 9, 11".
    pub(super) fn standings(&self) -> Vec<String> {
        let mut rows = self.results();
        rows.retain(|row| numbered(row.stem).is_some());

        let mut lines = Vec::new();
        for (place, words) in STANDINGS.iter().enumerate() {
            let group = Vec::from_iter(rows.iter().filter(|row| standing(row) == place));
            if !group.is_empty() {
                lines.push(format!("{} {words}: {}", group.len(), listed(&group)));
            }
        }
        lines
    }

    pub(super) fn summary(&self) -> String {
        let mut lines = wrapped(&format!("Summary of \"{}\"", self.head.title));
        lines.extend(wrapped(&self.head.source));

        lines.push("The core results:".into());
        for highlight in &self.head.highlights {
            let verdict = self.least_verdict(&highlight.claims);
            lines.push(format!("  {verdict:8} {}", highlight.title));
        }

        lines.push("The numbered results:".into());
        for line in self.standings() {
            lines.push(format!("  {}", wrapped(&line).join("\n    ")));
        }

        let trusted = self
            .claims
            .iter()
            .flat_map(|checked| checked.outcome.trusted());
        let trusted = BTreeSet::from_iter(trusted);
        let names = Vec::from_iter(trusted.into_iter().map(|theorem| theorem.name())).join(", ");
        lines.extend(wrapped(&format!("Theorems taken on trust: {names}")));
        lines.push(
            "To read more: docs/errata.md; `pinsker verify ID --details`; \
             `pinsker verify --html FILE`"
                .into(),
        );
        lines.join("\n")
    }
}
