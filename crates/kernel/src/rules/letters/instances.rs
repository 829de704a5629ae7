//! The rules that use a general fact at chosen values: `take` and `invoke`.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::expansion::elaborated;
use super::terms::restate;
use crate::goal::Goal;
use crate::language::{Comparison, Expr, Name, Parsed, is_name, is_whole};
use crate::real::environment::Environment;
use crate::rejection::{Rejection, ensure};
use crate::rules::Subgoals;
use crate::sums::{Choice, Missing, Source, Workspace};

/// A statement that is cited, and what stands for its names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Invocation {
    pub lemma: Parsed,
    /// The factors that stand for each of its alphabets, in the order in which it meets them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub alphabets: Vec<Vec<Name>>,
    /// For its real variables, and then for its tables and letters.
    pub values: Vec<Choice>,
}

/// What holds for all values holds for the chosen ones, where those are in its range.
pub fn take(goal: &Goal, index: usize, values: &[Choice]) -> Subgoals {
    let universal = goal.region.universals().get(index);
    let universal = universal.ok_or(Rejection::NoSuchHypothesis)?;
    let (mut workspace, region) = Workspace::on(&goal.region);

    let cases = workspace.learn_at(region, &universal.body, &|workspace, region| {
        workspace.point(region, &universal.items, values, &universal.environment)
    })?;
    restate(workspace, goal, cases)
}

/// The goal in each case of a new point at which a universal statement holds. This is no rule,
/// since the range may be empty: it shows the search what there is to choose.
pub fn at_any_point(goal: &Goal, index: usize) -> Subgoals {
    let universal = goal.region.universals().get(index);
    let universal = universal.ok_or(Rejection::NoSuchHypothesis)?;
    let (mut workspace, region) = Workspace::on(&goal.region);

    let mut cases = Vec::new();
    for (case, point) in workspace.at_any_point(region, &universal.items, &universal.environment)? {
        cases.extend(workspace.learn(case, &universal.body, &point, Source::Instance)?);
    }
    restate(workspace, goal, cases)
}

/// A lemma holds with the chosen alphabets and values, where those meet its domain and hypotheses.
/// A lemma comes from a certificate, so it is checked as a user's statement is.
pub(crate) fn ensure_well_formed(lemma: &Parsed) -> Result<(), Rejection> {
    lemma
        .check()
        .map_err(|(_, cause)| Rejection::IllFormed(cause))?;
    ensure(
        lemma.expressions().all(Expr::reads_back),
        Rejection::TermTooLarge,
    )
}

/// The first goal is the lemma.
pub fn invoke(goal: &Goal, invocation: &Invocation) -> Subgoals {
    let Invocation {
        lemma,
        alphabets,
        values,
    } = invocation;
    ensure_well_formed(lemma)?;
    let [claim] = lemma.claim.links() else {
        return Err(Rejection::LemmaNotAComparison);
    };

    let comparisons = Vec::from_iter([claim].into_iter().chain(&lemma.given));
    let (context, formulas) = elaborated(&lemma.domain, &comparisons)?;
    if let Some(expansion) = context.expansion {
        // Such a lemma holds for tables that are tied to each other, and the chosen ones need not
        // be.
        return Err(Rejection::NoRuleFor(expansion.into()));
    }
    for (declared, choice) in context.declarations.iter().zip(values) {
        if lemma.given.contains(&Comparison::is_whole(&declared.name)) {
            let known = Vec::from_iter(&goal.region.scope.whole);
            let is_whole = matches!(choice, Choice::Number(value) if is_whole(value, &known));
            ensure(is_whole, Rejection::LemmaNeedsWholeNumbers)?;
        }
    }
    ensure(
        values.len() == context.declarations.len(),
        Rejection::ChoiceMismatch,
    )?;

    let mut images = Vec::new();
    let mut chosen = alphabets.iter();
    for alphabet in &context.alphabets {
        let image = match alphabet.value {
            Some(_) => Vec::new(),
            None => chosen.next().ok_or(Rejection::ChoiceMismatch)?.clone(),
        };
        ensure(
            image.iter().all(|name| is_name(name)),
            Rejection::NoSuchAlphabet,
        )?;
        images.push(image);
    }
    let is_complete = chosen.next().is_none() && alphabets.iter().all(|image| !image.is_empty());
    ensure(is_complete, Rejection::ChoiceMismatch)?;

    let blank = Environment {
        context: context.into(),
        alphabets: images.into(),
        with_first_letter: Rc::default(),
        declared: Rc::default(),
        bound: Vec::new(),
    };
    let (claim, hypotheses) = formulas.split_first().expect("there is a claim");
    let (mut workspace, region) = Workspace::on(&goal.region);
    let cases = workspace.learn_at(region, claim, &|workspace, region| {
        let mut environment = blank.clone();
        for (declared, choice) in blank.context.declarations.iter().zip(values) {
            let value = workspace.chosen(region, &declared.declaration, choice, &environment)?;
            environment.declare(value);
        }
        for (hypothesis, stated) in hypotheses.iter().zip(&lemma.given) {
            if stated.whole_variable().is_none()
                && !workspace.holds(region, hypothesis, &environment)?
            {
                return Err(Missing::Error);
            }
        }
        Ok(environment)
    })?;
    Ok([vec![Goal::root(lemma)], restate(workspace, goal, cases)?].concat())
}
