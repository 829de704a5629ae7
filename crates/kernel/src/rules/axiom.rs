//! The rule that takes a statement on trust, because it is listed in `axioms.toml`.

use super::Subgoals;
use super::divergence::Generators;
use super::pointwise::spelt_out;
use super::statement::comparison;
use crate::goal::Goal;
use crate::language::axioms::axiom_named;
use crate::language::{Builtin, Comparison, Expr, Pair, Parsed};
use crate::rejection::{Rejection, ensure};

/// The goal is the axiom, perhaps with more hypotheses, on a smaller box, or for one f-divergence.
pub fn axiom(goal: &Goal, id: &str) -> Subgoals {
    let differs = || Rejection::NotTheAxiom(id.into());
    let axiom = &axiom_named(id).ok_or_else(differs)?.statement;
    if *goal == Goal::root(axiom) {
        return Ok(Vec::new());
    }

    let (claim, given) = (comparison(goal)?, goal.as_statement()?.1);
    let has_binders = |stated: &Comparison| stated.setting().is_declared();
    ensure(!given.iter().chain([claim]).any(has_binders), differs())?;
    ensure(!goal.region.has_symbols(), Rejection::NotTheTypedStatement)?;

    let (mut stated, mut generators) =
        (axiom.claim.links()[0].clone(), Generators::on(&goal.region));
    if let Some((variable, divergence)) = divergence_for_variable(axiom, claim) {
        if !divergence.is_generic_divergence() {
            generators.generator(divergence, Pair::USUAL)?;
        }
        stated = stated.map(|side| side.replaced(&variable, divergence));
    }
    ensure(spelt_out(claim) == spelt_out(&stated), differs())?;
    ensure(goal.region.domain().declared.is_empty(), differs())?;

    for hypothesis in &axiom.given {
        let missing = Rejection::MissingHypothesis(Box::new(hypothesis.clone()));
        ensure(given.contains(hypothesis), missing)?;
    }
    for (name, range) in &axiom.domain.ranges {
        goal.region
            .require_within(&goal.region.variable(name)?, range)?;
    }
    Ok(generators.convexity())
}

/// If the axiom speaks of its generator only through `DF(f)`: that, and the claim's divergence.
fn divergence_for_variable<'a>(axiom: &Parsed, claim: &'a Comparison) -> Option<(Expr, &'a Expr)> {
    let variable = Expr::generic_divergence(axiom.claim.links()[0].generator()?);
    let has_other_use = |side: &Expr| {
        let without = side.replaced(&variable, &Expr::integer(0));
        without.generators().next().is_some()
    };
    if axiom.expressions().any(has_other_use) || !axiom.given.is_empty() {
        return None;
    }

    let mut parts = claim.sides().into_iter().flat_map(Expr::descendants);
    let found = parts.find(|part| matches!(part.as_call(), Some((Builtin::Divergence(_), _))))?;
    Some((variable, found))
}
