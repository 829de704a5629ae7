//! Rules that prove a more general goal, with new variables.

use serde::{Deserialize, Serialize};

use crate::exact::Rat;
use crate::goal::Goal;
use crate::language::{Expr, Name, Range};
use crate::rejection::{Rejection, ensure};
use crate::rules::Subgoals;
use crate::signs::Signs;
use crate::terms::Term;

/// A lemma is proved for every value of `var` in `range`, and is used at `value`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Instantiation {
    pub var: Name,
    pub range: Range,
    pub value: Expr,
}

/// The term is at least a nonnegative weight times an instance of a lemma.
pub fn instance(goal: &Goal, lemma: &Expr, bindings: &[Instantiation], weight: &Expr) -> Subgoals {
    let (term, strict) = goal.as_sign()?;
    let region = &goal.region;
    // The lemma keeps the facts about its variables, and holds whatever the others are.
    let mentioned = lemma.free_variables();
    let mut scope = region.without(|name| !mentioned.contains(name));

    let mut values = Vec::new();
    for Instantiation { var, range, value } in bindings {
        region.ensure_new(var)?;
        scope = scope.extended(var, range.clone())?;
        let value = region.read(value)?;
        region.require_within(&value, range)?;
        values.push((var.clone(), value));
    }

    let (lemma, weight) = (scope.read(lemma)?, region.read(weight)?);
    region.require(&weight, Signs::above_zero(strict))?;
    let used = weight.times(&region.substitute(&lemma, &values)?)?;

    Ok(vec![
        Goal::sign(&scope, lemma, strict),
        Goal::sign(region, term - used, false),
    ])
}

/// A term that is continuous for `var` in [0, 1], and nonnegative for `var` > 0, is so at 0.
pub fn perturb(goal: &Goal, var: &Name, perturbed: &Expr) -> Subgoals {
    let (term, strict) = goal.as_sign()?;
    ensure(!strict, Rejection::StrictAtLimit)?;
    let closed = goal
        .region
        .extended(var, Range::closed(Rat::ZERO, Rat::ONE))?;
    // It is defined at 0 too, and a term is continuous where it is defined.
    let perturbed = closed.read(perturbed)?;
    let limit = goal
        .region
        .substitute(&perturbed, &[(var.clone(), Term::zero())])?;

    Ok(vec![
        Goal::sign(&closed.narrowed(var, &Range::unit()), perturbed, false),
        Goal::sign(&goal.region, term - limit, false),
    ])
}

/// Forgets what the variables stand for, and all but those that are `kept`.
pub fn abstracted(goal: &Goal, kept: &[Name]) -> Subgoals {
    let (term, strict) = goal.as_sign()?;
    let region = goal
        .region
        .without(|name| !term.mentions(name) && !kept.iter().any(|kept_name| **kept_name == *name));
    Ok(vec![Goal::sign(&region, term.clone(), strict)])
}

/// A lemma is proved on the region for every value of a new variable, and is a fact at one value.
pub fn parameter(goal: &Goal, binding: &Instantiation, lemma: &Expr) -> Subgoals {
    let (term, strict) = goal.as_sign()?;
    let (region, Instantiation { var, range, value }) = (&goal.region, binding);
    let (wider, value) = (region.extended(var, range.clone())?, region.read(value)?);
    region.require_within(&value, range)?;
    let lemma = wider.read(lemma)?;
    let fact = region.substitute(&lemma, &[(var.clone(), value)])?;
    let informed = region.knowing(&fact, Signs::NONNEGATIVE, false)?;
    Ok(vec![
        Goal::sign(&wider, lemma, false),
        Goal::sign(&informed, term.clone(), strict),
    ])
}
