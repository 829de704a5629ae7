//! What became of each claim, beside the verdict that was expected.

use std::collections::HashSet;

use pinsker_error::Error;

use super::file::ClaimEntry;
use super::head::Head;
use super::labels::{Location, Origin, Scope, Unread};
use crate::decide::{Outcome, Verdict};

/// One claim of a suite, with what became of it.
#[derive(Clone, Debug)]
pub struct Checked {
    pub(crate) entry: ClaimEntry,
    pub(crate) outcome: Outcome,
    pub(super) refusal: Option<Error>,
}

/// The result of a suite. It prints as the `verify` command does.
#[derive(Clone, Debug)]
pub struct Report {
    pub(crate) claims: Vec<Checked>,
    pub(crate) head: Head,
    pub(crate) is_whole_paper: bool,
    /// `None` unless the suite has a manuscript.
    pub(crate) unread: Option<Vec<Unread>>,
}

impl Checked {
    /// The claim's id.
    pub fn id(&self) -> &str {
        &self.entry.id
    }

    /// Who makes the claim, if its file says so.
    pub fn origin(&self) -> Option<Origin> {
        self.entry.origin
    }

    /// How much of its result the claim states, if its file says so.
    pub fn scope(&self) -> Option<Scope> {
        self.entry.scope
    }

    /// The claim's file and line, if it is a manuscript's.
    pub fn location(&self) -> Option<&Location> {
        self.entry.location.as_ref()
    }

    /// The verdict that the file expects.
    pub fn expected(&self) -> Verdict {
        self.entry.expected
    }

    /// What was found.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// Why the claim was not decided, if it hides a built-in name or no instance meets its
    /// hypotheses. The other claims of its file are decided all the same.
    pub fn refusal(&self) -> Option<&Error> {
        self.refusal.as_ref()
    }

    /// Whether the verdict is the expected one. A proof meets an expected `tested`. A
    /// manuscript's claim passes unless it is refuted.
    pub fn passed(&self) -> bool {
        let (found, expected) = (self.outcome.verdict(), self.expected());
        if self.location().is_some() {
            return found != Verdict::Refuted;
        }
        self.refusal.is_none()
            && (found == expected || (found, expected) == (Verdict::Proved, Verdict::Tested))
    }
}

impl Report {
    /// The claims, in order.
    pub fn claims(&self) -> &[Checked] {
        &self.claims
    }

    /// What a manuscript has that was not checked, in order.
    pub fn unread(&self) -> &[Unread] {
        self.unread.as_deref().unwrap_or_default()
    }

    /// The claims without those that repeat another of them.
    pub(crate) fn distinct(&self) -> Vec<&Checked> {
        let ids: HashSet<&str> = self.claims.iter().map(Checked::id).collect();
        let is_repeat = |checked: &Checked| {
            checked
                .entry
                .same_as
                .as_deref()
                .is_some_and(|first| ids.contains(first))
        };
        self.claims
            .iter()
            .filter(|checked| !is_repeat(checked))
            .collect()
    }

    /// Whether every claim has its expected verdict.
    pub fn passed(&self) -> bool {
        self.claims.iter().all(Checked::passed)
    }
}
