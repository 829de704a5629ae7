//! The goals of the short proof that the kernel checked last on this thread.
//!
//! A certificate states the goal of each step. To work them out again would take as long as the
//! check.

use std::cell::RefCell;

use pinsker_kernel::{Goal, Proved};

/// The goals of a longer proof are not held in memory.
pub(super) const MOST_STEPS: usize = 300;

/// The goal of each step, and the number of goals that the step leaves.
pub(super) type Goals = Vec<(Goal, usize)>;

thread_local!(static LATEST: RefCell<Option<(Proved, Goals)>> = RefCell::default());

pub(super) fn keep(proved: &Proved, goals: Goals) {
    let is_whole = goals.len() == proved.steps().len();
    LATEST.set(is_whole.then(|| (proved.clone(), goals)));
}

/// `None` unless this is the latest proof.
pub(super) fn goals_of(proved: &Proved) -> Option<Goals> {
    let (latest, goals) = LATEST.take()?;
    let is_same = latest.statement() == proved.statement() && latest.steps() == proved.steps();
    is_same.then_some(goals)
}
