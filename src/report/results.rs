//! Each result once, with its verdict, scope and correction.

use std::collections::HashMap;

use pinsker_error::printable;

use crate::decide::Verdict;
use crate::suite::{Checked, Origin, Report, Scope};

/// The kinds of numbered result, singular and plural, in the order of the table.
pub(super) const KINDS: [[&str; 2]; 4] = [
    ["Theorem", "Theorems"],
    ["Proposition", "Propositions"],
    ["Lemma", "Lemmas"],
    ["Corollary", "Corollaries"],
];

/// The claims whose ids are the same up to the first `/`.
pub(super) struct ResultRow<'a> {
    pub stem: &'a str,
    pub claims: Vec<&'a Checked>,
    /// The claim that decides the result.
    pub main: &'a Checked,
    pub correction: Option<&'a Checked>,
}

/// What has become of a result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    /// A claim of full scope is proved.
    Proved,
    /// The result is false, and a correction of full scope is proved.
    Corrected,
    Refuted,
    /// The result is not refuted, and no claim of full scope proves it.
    Partial,
}

impl Status {
    pub fn as_str(self) -> &'static str {
        match self {
            Status::Proved => "proved",
            Status::Corrected => "corrected",
            Status::Refuted => "refuted",
            Status::Partial => "partial",
        }
    }
}

/// The index in `KINDS` and the number, for an id such as `lemma-3` or `theorem-2.1`.
pub(super) fn numbered(stem: &str) -> Option<(usize, Vec<u64>)> {
    let (kind, number) = stem.split_once('-')?;
    let number = number
        .split('.')
        .map(|digits| digits.parse().ok())
        .collect::<Option<_>>()?;
    let kind = KINDS
        .iter()
        .position(|[singular, _]| singular.to_lowercase() == kind)?;
    Some((kind, number))
}

fn stem(checked: &Checked) -> &str {
    checked.id().split('/').next().unwrap_or_default()
}

impl Report {
    /// The numbered results in their order, and then the others.
    pub(super) fn results(&self) -> Vec<ResultRow<'_>> {
        let mut groups: Vec<(&str, Vec<&Checked>)> = Vec::new();
        let mut places = HashMap::new();
        for checked in &self.claims {
            let place = *places.entry(stem(checked)).or_insert(groups.len());
            if place == groups.len() {
                groups.push((stem(checked), Vec::new()));
            }
            let (_, claims) = &mut groups[place];
            claims.push(checked);
        }

        groups.sort_by_key(|(stem, _)| (numbered(stem).is_none(), numbered(stem)));
        let rows = groups.into_iter();
        rows.filter_map(|(stem, claims)| ResultRow::of(stem, &claims))
            .collect()
    }

    /// The correction of a refuted claim that is no control: its own, or that of its result.
    pub(super) fn correction_of<'a>(&'a self, checked: &'a Checked) -> Option<&'a Checked> {
        let is_fault = checked.outcome.verdict() == Verdict::Refuted
            && checked.origin() != Some(Origin::Control);
        is_fault.then_some(())?;

        let of_result = self
            .claims
            .iter()
            .filter(|other| stem(other) == stem(checked));
        let of_result = Vec::from_iter(of_result);
        let row = ResultRow::of(stem(checked), &of_result)?;
        if row.main.id() == checked.id() {
            return row.correction;
        }
        [checked.id(), row.stem].into_iter().find_map(|id| {
            let wanted = format!("{id}/corrected");
            of_result.iter().copied().find(|other| other.id() == wanted)
        })
    }

    /// The first verdict that is not `proved` among the claims with these ids, or else `proved`.
    pub(super) fn least_verdict(&self, ids: &[String]) -> Verdict {
        for id in ids {
            let checked = self.claims.iter().find(|checked| checked.id() == id);
            let verdict = checked.map_or(Verdict::Unknown, |checked| checked.outcome.verdict());
            if verdict != Verdict::Proved {
                return verdict;
            }
        }
        Verdict::Proved
    }
}

impl<'a> ResultRow<'a> {
    fn of(stem: &'a str, claims: &[&'a Checked]) -> Option<ResultRow<'a>> {
        let claims = || claims.iter().copied();
        let is_correction = |checked: &&Checked| {
            checked.origin() == Some(Origin::Correction) || checked.id().ends_with("/corrected")
        };
        let is_false = |checked: &&Checked| checked.outcome.verdict() == Verdict::Refuted;

        // A case that is false makes the result false, whatever else is proved.
        let false_case = || {
            claims().filter(is_false).find(|checked| {
                checked.origin() == Some(Origin::Paper) && checked.scope() != Some(Scope::Step)
            })
        };
        // Of several cases in full, the result is no better than the least.
        let weakest_in_full = || {
            let claimed = claims().filter(|case| case.origin() != Some(Origin::Control));
            claimed.min_by_key(|case| {
                (
                    case.scope() != Some(Scope::Full),
                    case.outcome.verdict() == Verdict::Proved,
                )
            })
        };
        let main = claims()
            .find(|checked| checked.id() == stem)
            .or_else(false_case)
            .or_else(weakest_in_full)
            .or_else(|| claims().next())?;

        // Only a false result has a correction. A proved one is best, and then the widest.
        let corrections = claims()
            .filter(is_correction)
            .filter(|checked| checked.id() != main.id() && is_false(&main));
        let correction = corrections.min_by_key(|checked| {
            (
                checked.outcome.verdict() != Verdict::Proved,
                checked.scope() != Some(Scope::Full),
                checked.scope() != Some(Scope::Encoding),
            )
        });

        Some(ResultRow {
            stem,
            claims: claims().collect(),
            main,
            correction,
        })
    }

    pub fn status(&self) -> Status {
        let is_proved_in_full = |checked: &Checked| {
            checked.outcome.verdict() == Verdict::Proved && checked.scope() == Some(Scope::Full)
        };
        match self.main.outcome.verdict() {
            Verdict::Refuted if self.correction.is_some_and(is_proved_in_full) => Status::Corrected,
            Verdict::Refuted => Status::Refuted,
            _ if is_proved_in_full(self.main) => Status::Proved,
            _ => Status::Partial,
        }
    }

    pub fn name(&self) -> String {
        match (numbered(self.stem), self.stem.split_once('-')) {
            (Some(_), Some((kind, number))) => {
                format!("{}{} {number}", kind[..1].to_uppercase(), &kind[1..])
            }
            _ => printable(self.stem).into(),
        }
    }
}
