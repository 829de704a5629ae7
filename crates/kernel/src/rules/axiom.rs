//! The rule that takes a statement on trust, because it is listed in `axioms.toml`.

use super::Subgoals;
use super::learning::samples::of_any_sample;
use super::statement::comparison;
use crate::goal::Goal;
use crate::language::axioms::axiom_named;
use crate::rejection::{Rejection, ensure};

/// The goal is the axiom, perhaps with more hypotheses or on a smaller box.
pub fn axiom(goal: &Goal, id: &str) -> Subgoals {
    let differs = || Rejection::NotTheAxiom(id.into());
    let axiom = &axiom_named(id).ok_or_else(differs)?.statement;
    let (claim, given) = (comparison(goal)?, goal.as_statement()?.1);
    ensure(!goal.region.is_of_laws(), Rejection::NotTheTypedStatement)?;

    // The samples can be renumbered, so what holds for the first holds for each.
    let stated = &axiom.claim.links()[0];
    ensure(
        claim == stated || *claim == of_any_sample(stated),
        differs(),
    )?;
    ensure(goal.region.domain().declared.is_empty(), differs())?;

    for hypothesis in &axiom.given {
        let missing = Rejection::MissingHypothesis(Box::new(hypothesis.clone()));
        ensure(given.contains(hypothesis), missing)?;
    }
    for (name, range) in &axiom.domain.ranges {
        goal.region
            .require_within(&goal.region.variable(name)?, range)?;
    }
    Ok(Vec::new())
}
