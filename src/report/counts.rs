//! The verdicts of a suite, counted by origin and scope. One total would mix a paper's errors with
//! controls that it never claimed, and its theorems with special cases of them.

use std::collections::BTreeMap;

use crate::decide::Verdict;
use crate::suite::{Checked, Origin, Report, Scope};

pub(super) const VERDICTS: [Verdict; 4] = [
    Verdict::Proved,
    Verdict::Refuted,
    Verdict::Tested,
    Verdict::Unknown,
];

/// The distinct claims with one origin and one scope.
pub(super) struct Count {
    pub origin: Option<Origin>,
    pub scope: Option<Scope>,
    /// The number with each verdict, in the order of `VERDICTS`.
    pub verdicts: [usize; 4],
}

impl Checked {
    /// The claim's origin and scope, as far as it has them.
    pub(super) fn labels(&self) -> Vec<&'static str> {
        self.origin()
            .map(Origin::as_str)
            .into_iter()
            .chain(self.scope().map(Scope::as_str))
            .collect()
    }
}

impl Report {
    pub(super) fn is_labelled(&self) -> bool {
        self.claims
            .iter()
            .any(|checked| !checked.labels().is_empty())
    }

    pub(super) fn counts(&self) -> Vec<Count> {
        let mut counts: BTreeMap<_, [usize; 4]> = BTreeMap::new();
        for checked in self.distinct() {
            let verdicts = counts
                .entry((checked.origin(), checked.scope()))
                .or_default();
            for (count, verdict) in verdicts.iter_mut().zip(VERDICTS) {
                *count += usize::from(checked.outcome.verdict() == verdict);
            }
        }
        counts
            .into_iter()
            .map(|((origin, scope), verdicts)| Count {
                origin,
                scope,
                verdicts,
            })
            .collect()
    }

    /// The counts as a heading and rows of cells. A verdict that no claim has gets no column.
    pub(super) fn table_of_counts(&self) -> Vec<Vec<String>> {
        let counts = self.counts();
        let columns: Vec<usize> = (0..VERDICTS.len())
            .filter(|&column| counts.iter().any(|count| count.verdicts[column] > 0))
            .collect();

        let mut heading = vec!["origin".to_owned(), "scope".to_owned()];
        heading.extend(
            columns
                .iter()
                .map(|&column| VERDICTS[column].as_str().to_owned()),
        );
        let mut table = vec![heading];
        for count in &counts {
            let mut row = vec![
                count.origin.map_or("-", Origin::as_str).to_owned(),
                count.scope.map_or("-", Scope::as_str).to_owned(),
            ];
            row.extend(
                columns
                    .iter()
                    .map(|&column| count.verdicts[column].to_string()),
            );
            table.push(row);
        }
        table
    }
}
