//! The goals that a search has left open, as claims in the names of its statement.

use std::cell::RefCell;

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Claim, Comparison, Relation};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Subject};

use crate::notation::factored;

const MAX_KEPT: usize = 12;
/// A heavier term is of no use to a reader.
const MAX_WEIGHT: u64 = 60;

/// The smallest open goals so far, the smallest first.
#[derive(Default)]
pub struct OpenClaims(RefCell<Vec<(u64, Goal)>>);

impl OpenClaims {
    pub fn note(&self, goal: &Goal) {
        let size = match &goal.subject {
            Subject::Sign { term, .. }
                if term.as_rat().is_none() && goal.region.letters().is_empty() =>
            {
                term.weight()
            }
            Subject::Statement {
                claim: Claim::Compare(claim),
                ..
            } => claim.slacks()[0].size() as u64,
            _ => return,
        };
        let mut kept = self.0.borrow_mut();
        if size <= MAX_WEIGHT && kept.iter().all(|(_, old)| old.subject != goal.subject) {
            let place = kept.partition_point(|(old, _)| *old <= size);
            kept.insert(place, (size, goal.clone()));
            kept.truncate(MAX_KEPT);
        }
    }

    pub fn take(&self) -> Vec<Goal> {
        Vec::from_iter(self.0.take().into_iter().map(|(_, goal)| goal))
    }
}

/// `None` if the goal has a sum that is no multiple of one of the statement's quantities.
pub fn as_claim(goal: &Goal) -> Option<Comparison> {
    let Ok((term, strict)) = goal.as_sign() else {
        return goal.as_statement().ok()?.0.links().first().cloned();
    };

    let symbols = goal.region.symbols();
    let (mut multiples, mut quantities) = (Vec::new(), Vec::new());
    for var in term
        .variables()
        .into_iter()
        .filter(|var| symbols.role(var).is_some())
    {
        let (quantity, scale) = symbols.quantities.iter().find_map(|(quantity, value)| {
            let (scale, _) = value.linear_in(&var).filter(|(_, rest)| rest.is_empty())?;
            Some((quantity, scale.as_rat().filter(Rat::is_positive)?))
        })?;
        multiples.push((var.clone(), Term::var(&var).scaled(&scale.recip())));
        quantities.push((var, quantity.clone()));
    }

    // The summands with a minus sign go to the smaller side.
    let term = goal
        .region
        .unconditional()
        .substitute(term, &multiples)
        .ok()?;
    let positive = term
        .summands()
        .iter()
        .filter(|(_, coefficient)| coefficient.is_positive());
    let larger: Term = positive.cloned().collect();
    let written = |side: &Term| factored(side, |_| false).substitute(&quantities);
    let relation = if strict {
        Relation::Below
    } else {
        Relation::AtMost
    };
    Some(Comparison::new(
        written(&(&larger - &term)),
        relation,
        written(&larger),
    ))
}
