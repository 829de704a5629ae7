//! A proof in the making, and the only way to make a [`Proved`].

use std::collections::BTreeSet;

use crate::exact::{Exhausted, meter};
use crate::goal::Goal;
use crate::language::Parsed;
use crate::language::axioms::Theorem;
use crate::rejection::Rejection;
use crate::step::{Step, apply};

/// Work is drawn from a credit that each step tops up, so a short certificate cannot take long.
const MAX_CREDIT: u64 = 10_000_000;
const CREDIT_PER_STEP: u64 = 400_000;
/// The most that the open goals may weigh together.
const MAX_HELD: u64 = 1_000_000;

/// A proof in the making. The invariant is that the open goals together imply the statement.
pub struct Proof {
    statement: Parsed,
    steps: Vec<Step>,
    /// A stack, with the next goal on top.
    open: Vec<Goal>,
    /// The units of work that the next step may spend.
    credit: u64,
    /// The weight of the open goals.
    held: u64,
}

impl Proof {
    /// Starts a proof of a well-formed statement, which is its one open goal.
    pub fn of(statement: Parsed) -> Result<Proof, Rejection> {
        statement
            .check()
            .map_err(|(_, cause)| Rejection::IllFormed(cause))?;

        let root = Goal::root(&statement);
        Ok(Proof {
            statement,
            steps: Vec::new(),
            credit: MAX_CREDIT,
            held: root.weight(),
            open: vec![root],
        })
    }

    /// The goal that the next step is for.
    pub fn goal(&self) -> Result<&Goal, Rejection> {
        self.open.last().ok_or(Rejection::NoGoalLeft)
    }

    /// Replaces the next goal by those that the step leaves, and returns their number. They come
    /// next, in the rule's order. A step that is rejected changes no goal.
    pub fn take(&mut self, step: Step) -> Result<usize, Rejection> {
        let (goal, before) = (self.goal()?, meter::spent());
        let (weight, applied) = (
            goal.weight(),
            meter::within(self.credit, None, || apply(goal, &step)),
        );
        self.credit = self.credit.saturating_sub(meter::spent() - before);
        let subgoals = applied?;

        let held = self.held - weight + subgoals.iter().map(Goal::weight).sum::<u64>();
        if held > MAX_HELD {
            return Err(Exhausted.into());
        }
        (self.held, self.credit) = (held, (self.credit + CREDIT_PER_STEP).min(MAX_CREDIT));

        let count = subgoals.len();
        self.open.pop();
        self.open.extend(subgoals.into_iter().rev());
        self.steps.push(step);
        Ok(count)
    }

    /// Ends the proof, which must have no open goal.
    pub fn finish(self) -> Result<Proved, Rejection> {
        match self.open.len() {
            0 => Ok(Proved {
                statement: self.statement,
                steps: self.steps,
            }),
            count => Err(Rejection::GoalsOpen(count)),
        }
    }
}

/// A statement that the kernel has reduced to no goals. Nothing else can make one.
#[derive(Clone, Debug)]
pub struct Proved {
    statement: Parsed,
    steps: Vec<Step>,
}

impl Proved {
    pub fn statement(&self) -> &Parsed {
        &self.statement
    }

    /// The steps in preorder: each comes before those that prove the goals which it leaves.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The theorems that were taken on trust.
    pub fn trusted(&self) -> Vec<Theorem> {
        self.steps
            .iter()
            .filter_map(Step::theorem)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }
}
