//! What `verify` says of the whole paper, on one screen. Each verdict in it is read off the claims.

use std::collections::BTreeSet;

use super::results::{KINDS, ResultRow, Status, numbered};
use crate::decide::Verdict;
use crate::suite::{Checked, Origin, Report, Scope};

pub(super) const PAPER: &str = "W. Liu, G. Yu, L. Wang and R. Liao, \"An Information-Theoretic \
    Framework for Out-of-Distribution Generalization with Applications to Stochastic Gradient \
    Langevin Dynamics\"";

pub(super) const HEADING: &str = "The claims about the paper. Each line has a verdict, an id, \
    [who claims it, how much of the result it states]\nand a title. A refuted control is no error \
    of the paper. A summary follows the list.";

const WIDTH: usize = 96;

/// Each core result, with the starts of the ids of the claims that make it up.
const CORE: [(&str, &[&str]); 5] = [
    (
        "Pinsker-type inequalities, (36) with b - a on the left",
        &["eq-36/corrected", "pinsker"],
    ),
    ("the Bretagnolle-Huber inequality", &["bretagnolle-huber"]),
    ("the threshold δ of Fig. 4", &["fig-4/"]),
    (
        "condition (34), for each generator of Table I",
        &["table-1/"],
    ),
    ("sub-additivity of H² on Bayes nets", &["lemma-4"]),
];

/// What can become of a numbered result, in the order of the summary.
const STANDINGS: [&str; 7] = [
    "proved as printed",
    "refuted, and proved as corrected",
    "refuted, and a correction is proved in an encoding",
    "refuted, and a correction is proved in part",
    "proved in an encoding",
    "proved in part",
    "without a proof",
];

/// The result's index among the `STANDINGS`.
fn standing(row: &ResultRow) -> usize {
    let is_proved = |checked: &&Checked| checked.outcome.verdict() == Verdict::Proved;
    let proof = row.correction.or(Some(row.main)).filter(is_proved);
    match (row.status(), proof.map(Checked::scope)) {
        (Status::Proved, _) => 0,
        (Status::Corrected, _) => 1,
        (Status::Refuted, Some(Some(Scope::Encoding))) => 2,
        (Status::Refuted, Some(_)) => 3,
        (Status::Partial, Some(Some(Scope::Encoding))) => 4,
        (Status::Partial, Some(_)) => 5,
        (_, None) => 6,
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
                numbers.push(number[0].to_string());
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
    pub(super) fn summary(&self) -> String {
        let mut lines = wrapped(&format!("Summary of {PAPER}"));

        lines.push("The five core results:".into());
        for (name, starts) in CORE {
            lines.push(format!("  {:8} {name}", self.least_verdict(starts)));
        }

        let mut rows = self.results();
        rows.retain(|row| numbered(row.stem).is_some());
        lines.push(format!(
            "The {} numbered results. An encoding leaves one step to a note, which is not checked:",
            rows.len()
        ));
        for (place, words) in STANDINGS.iter().enumerate() {
            let group = Vec::from_iter(rows.iter().filter(|row| standing(row) == place));
            if !group.is_empty() {
                let line = format!("{} {words}: {}", group.len(), listed(&group));
                lines.push(format!("  {}", wrapped(&line).join("\n    ")));
            }
        }

        let trusted = self
            .claims
            .iter()
            .flat_map(|checked| checked.outcome.trusted());
        let trusted = BTreeSet::from_iter(trusted);
        let names = Vec::from_iter(trusted.into_iter().map(|theorem| theorem.name())).join(", ");
        lines.push(format!("Theorems taken on trust: {names}"));
        lines.push(
            "To read more: docs/errata.md; `pinsker verify ID --details`; \
             `pinsker verify --html FILE`"
                .into(),
        );
        lines.join("\n")
    }

    /// The verdict on the first claim that is not proved, or else `proved`, among those whose ids
    /// have one of these `starts`. Controls do not count.
    fn least_verdict(&self, starts: &[&str]) -> Verdict {
        let is_counted = |checked: &&Checked| {
            starts.iter().any(|start| checked.id().starts_with(start))
                && checked.origin() != Some(Origin::Control)
        };
        let verdicts = self
            .claims
            .iter()
            .filter(is_counted)
            .map(|checked| checked.outcome.verdict());
        let least = verdicts.min_by_key(|verdict| *verdict == Verdict::Proved);
        least.unwrap_or(Verdict::Unknown)
    }
}
