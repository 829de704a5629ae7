//! The goals that have been proved on the way to one statement, or in the proofs that it cites.
//!
//! A search meets a goal again by another route, and in each later round. A proof holds wherever
//! its goal stands, so it is found once.

use std::cell::RefCell;
use std::rc::Rc;

use pinsker_kernel::language::{Expr, Name, Parsed};
use pinsker_kernel::{Goal, Proved, Step, Subject};

use super::attempt::apply;
use crate::certificate::nodes_of;

/// A proof that took less work is as quick to find again, and keeping it would slow each lookup.
const WORTH_KEEPING: u64 = 10_000;
const MAX_KEPT: usize = 500;

/// The proofs that are worth keeping, with their proofs. Clones share one store.
#[derive(Clone, Default)]
pub struct Memory {
    found: Rc<RefCell<Vec<ProvedGoal>>>,
    /// From the proofs of lemmas. A lemma is cited on a region with more facts than its own.
    learnt: Rc<RefCell<Vec<ProvedGoal>>>,
    cited: Rc<RefCell<Vec<Parsed>>>,
    /// The lemmas that would have finished a proof, had there been the work to prove them.
    pub(super) wanted: Rc<RefCell<Vec<Parsed>>>,
    /// The values that the user offers for the variables that a proof must choose.
    pub offered_values: Rc<[(Name, Expr)]>,
}

struct ProvedGoal {
    goal: Goal,
    steps: Vec<Step>,
}

impl Memory {
    pub fn proof_of(&self, goal: &Goal) -> Option<Vec<Step>> {
        let (found, learnt) = (self.found.borrow(), self.learnt.borrow());
        let same = found
            .iter()
            .chain(learnt.iter())
            .find(|solved| solved.goal == *goal);
        let serves = |solved: &&ProvedGoal| {
            solved.goal.subject == goal.subject && proves(&solved.steps, goal)
        };
        let solved = same.or_else(|| learnt.iter().find(serves))?;
        Some(solved.steps.clone())
    }

    /// Whether the lemma was offered with its proof, and is not merely used in that of another.
    pub fn is_cited(&self, lemma: &Parsed) -> bool {
        self.cited.borrow().contains(lemma)
    }

    pub fn keep(&self, goal: &Goal, steps: &[Step], work: u64) {
        let mut found = self.found.borrow_mut();
        if work >= WORTH_KEEPING && found.len() < MAX_KEPT {
            let (goal, steps) = (goal.clone(), steps.to_vec());
            found.push(ProvedGoal { goal, steps });
        }
    }

    /// Keeps the proof of a lemma, and of each goal that one of its statements leaves.
    pub fn learn(&self, proof: &Proved) {
        // A proof about tables with names is cited whole, and so need not be taken apart.
        self.cited.borrow_mut().push(proof.statement().clone());
        if proof.statement().setting().is_declared() && proof.statement().claim.links().len() == 1 {
            let (goal, steps) = (Goal::root(proof.statement()), proof.steps().to_vec());
            return self.learnt.borrow_mut().push(ProvedGoal { goal, steps });
        }

        let Ok(nodes) = nodes_of(proof) else { return };
        // The steps of a goal are consecutive, and end with those of its last subgoal.
        let mut ends = Vec::from_iter(1..=nodes.len());
        for (index, node) in nodes.iter().enumerate().rev() {
            ends[index] = node.children.last().map_or(index + 1, |&last| ends[last]);
        }

        let mut worth_keeping = vec![0];
        for node in &nodes {
            let is_statement = matches!(node.goal.subject, Subject::Statement { .. });
            match node.step {
                // The second goal is the same statement, with one more fact.
                Step::Lemma { .. } if is_statement => worth_keeping.push(node.children[0]),
                _ if is_statement => worth_keeping.extend(&node.children),
                _ => {}
            }
        }

        let mut learnt = self.learnt.borrow_mut();
        for index in worth_keeping {
            let goal = nodes[index].goal.clone();
            if learnt.iter().all(|solved| solved.goal != goal) {
                let steps = proof.steps()[index..ends[index]].to_vec();
                learnt.push(ProvedGoal { goal, steps });
            }
        }
    }
}

fn proves(steps: &[Step], goal: &Goal) -> bool {
    let mut open = vec![goal.clone()];
    for step in steps {
        match open.pop().map(|next| apply(&next, step)) {
            Some(Ok(subgoals)) => open.extend(subgoals.into_iter().rev()),
            _ => return false,
        }
    }
    open.is_empty()
}
