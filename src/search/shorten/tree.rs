//! A proof as a tree, and what it costs a reader.

use pinsker_kernel::exact::with_room;
use pinsker_kernel::language::Claim;
use pinsker_kernel::{Goal, Step, Subject};

use super::tangent::Tangent;
use crate::search::library::title_of;
use crate::search::prove::apply;

pub struct Tree {
    pub goal: Goal,
    pub step: Step,
    pub premises: Vec<Tree>,
    /// Whether the goal is a classical result, which a reader needs no proof of.
    pub is_cited: bool,
}

impl Tree {
    /// `None` unless these steps, or the first of them, prove the goal.
    pub fn of(goal: Goal, steps: &mut dyn Iterator<Item = &Step>) -> Option<Tree> {
        let step = match steps.next()? {
            Step::Evident { .. } => Step::EVIDENT,
            other => other.clone(),
        };
        with_room(|| Tree::by(&goal, step, |_, subgoal| Tree::of(subgoal.clone(), steps)))
    }

    /// `premise` proves each numbered goal that the step leaves.
    pub fn by(
        goal: &Goal,
        step: Step,
        mut premise: impl FnMut(usize, &Goal) -> Option<Tree>,
    ) -> Option<Tree> {
        let goals = apply(goal, &step).ok()?;
        let cites = matches!(
            step,
            Step::Combine(_) | Step::Invoke(_) | Step::Entropies(_) | Step::Pointwise { .. }
        );
        let is_tangent = Tangent::used_by(&step).is_some();

        let mut premises = Vec::new();
        for (index, subgoal) in goals.iter().enumerate() {
            let is_cited = (is_tangent && index == 0) || (cites && title_of(subgoal).is_some());
            premises.push(Tree {
                is_cited,
                ..premise(index, subgoal)?
            });
        }
        Some(Tree {
            goal: goal.clone(),
            step,
            premises,
            is_cited: false,
        })
    }

    pub fn improve_premises(&mut self, improve: impl Fn(Tree) -> Tree) {
        for premise in std::mem::take(&mut self.premises) {
            if premise.is_routine() {
                self.premises.push(premise);
            } else {
                self.premises.push(improve(premise));
            }
        }
    }

    pub fn steps(&self) -> Vec<Step> {
        let mut steps = Vec::new();
        let mut pending = vec![self];
        while let Some(next) = pending.pop() {
            steps.push(next.step.clone());
            pending.extend(next.premises.iter().rev());
        }
        steps
    }

    fn is_routine(&self) -> bool {
        self.is_cited
            || matches!(
                self.goal.subject,
                Subject::Statement {
                    claim: Claim::Convex(_),
                    ..
                }
            )
    }

    /// The cost to a reader: about three for each line, and more for what cannot be checked by
    /// hand.
    pub fn cost(&self) -> u64 {
        let of_step = match self.step {
            Step::Subtract | Step::Assume { .. } | Step::Abstract { .. } | Step::Rewrite { .. } => {
                0
            }
            Step::Evident { .. } | Step::Factor { .. } => 1,
            Step::Substitute { .. } => 5,
            Step::Enclose { .. } | Step::Taylor { .. } | Step::Hessian { .. } => 8,
            Step::TwoLetters { .. } => 12,
            _ => 3,
        };

        let length = self
            .goal
            .as_sign()
            .map_or(0, |(term, _)| term.summands().len() as u64 / 6);
        let premises = self.premises.iter().filter(|premise| !premise.is_routine());
        let of_premises: u64 = premises.map(|premise| with_room(|| premise.cost())).sum();
        of_step + length + of_premises
    }
}
