//! From a statement to signs of terms in symbols: `expand` and `induct`.

use serde::{Deserialize, Serialize};

use crate::goal::Goal;
use crate::language::prelude::{self, Entry};
use crate::language::{Builtin, Claim, Comparison, Domain, Expr, GENERATOR_VARIABLE, Name};
use crate::logic::{Context, Elaborator, Formula, Misuse};
use crate::real::lower::ensure_well_formed;
use crate::rejection::{Rejection, ensure};
use crate::rules::Subgoals;
use crate::rules::divergence::NormalisedGenerator;
use crate::rules::statement::{comparison, hypothesis};
use crate::sums::{Source, Workspace};

/// What is used when the names of a statement are expanded.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expansion {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hypotheses: Vec<usize>,
    /// Generators that are first shown to be nonnegative, so that their divergences are.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub nonnegative: Vec<Expr>,
}

/// What some comparisons mean, in a statement with this domain. The claim must come first, as it
/// does for the evaluator: the order can decide which alphabet a sum is over.
pub fn elaborated(
    domain: &Domain,
    comparisons: &[&Comparison],
) -> Result<(Context, Vec<Formula>), Rejection> {
    let ill_formed = |misuse: Misuse| Rejection::IllFormed(misuse.message);
    let sides = comparisons.iter().flat_map(|comparison| comparison.sides());
    let mut elaborator = Elaborator::new(domain, sides);
    let mut formulas = Vec::new();
    for comparison in comparisons {
        formulas.push(elaborator.comparison(comparison).map_err(ill_formed)?);
    }

    let context = elaborator.finish().map_err(ill_formed)?;

    // Every rule takes it that an alphabet has a letter.
    let may_be_empty = |entry: &Entry| {
        entry.section.field("expansion") == context.expansion
            && entry.section.field("empty").is_some()
    };
    match context.expansion {
        Some(expansion) if prelude::entries().any(may_be_empty) => {
            Err(Rejection::NoRuleFor(expansion.into()))
        }
        _ => Ok((context, formulas)),
    }
}

/// Each name is its definition. The goals are those about generators, and the claim in each case in
/// which the chosen hypotheses hold. The tables that an expansion derives are taken to be any.
pub fn expand(goal: &Goal, using: &Expansion) -> Subgoals {
    let claim = comparison(goal)?;
    Ok([
        of_generators(goal, using)?,
        in_cases(goal, using, None, claim)?,
    ]
    .concat())
}

/// The claim holds at the least value of a whole variable, and at n + 1 wherever it does at n.
pub fn induct(goal: &Goal, var: &Name, using: &Expansion) -> Subgoals {
    let (claim, given) = (comparison(goal)?, goal.as_statement()?.1);
    let range = goal.region.range(var)?;
    let least = range
        .lo
        .as_ref()
        .filter(|end| end.closed && end.value.is_integer());
    let (Some(least), true) = (least, given.contains(&Comparison::is_whole(var))) else {
        return Err(Rejection::InductionNotOnWholeNumbers);
    };

    let mut varies = goal
        .region
        .facts()
        .iter()
        .any(|fact| fact.term.mentions(var));
    for index in &using.hypotheses {
        let sides = hypothesis(goal, *index)?.sides();
        varies |= sides.iter().any(|side| side.free_variables().contains(var));
    }
    ensure(!varies, Rejection::HypothesisVariesInInduction)?;

    let at = |value: Expr| claim.substitute(&[(var.clone(), value)]);
    let start = in_cases(goal, using, None, &at(Expr::rational(&least.value)))?;
    let step = in_cases(
        goal,
        using,
        Some(claim),
        &at(Expr::var(var) + Expr::integer(1)),
    )?;
    Ok([of_generators(goal, using)?, start, step].concat())
}

/// What is left of a claim, given some hypotheses, and a comparison that holds if it has a value.
fn in_cases(
    goal: &Goal,
    using: &Expansion,
    known: Option<&Comparison>,
    claim: &Comparison,
) -> Subgoals {
    ensure(!goal.region.is_of_laws(), Rejection::AlreadyApplied)?;
    let given = goal.as_statement()?.1;

    // All the hypotheses are read, since each may say which alphabets are one.
    let comparisons = Vec::from_iter([claim].into_iter().chain(given.iter()).chain(known));
    let (context, formulas) = elaborated(&goal.region.domain(), &comparisons)?;
    let (claim, hypotheses) = formulas.split_first().expect("there is a claim");
    ensure(
        known.is_none() || !context.declares_on_words(),
        Rejection::TableVariesInInduction,
    )?;

    let (mut workspace, mut region) = Workspace::on(&goal.region);
    workspace.symbols.generator = comparisons
        .iter()
        .find_map(|stated| stated.generator())
        .cloned();
    region.scope.whole = given
        .iter()
        .filter_map(Comparison::whole_variable)
        .cloned()
        .collect();
    let environment = workspace.environment(&mut region, context)?;

    for generator in &using.nonnegative {
        workspace
            .symbols
            .nonnegative
            .push(goal.region.generator(generator)?);
    }

    let assumed = using
        .hypotheses
        .iter()
        .map(|index| (*index, Source::Assumed));
    let mut cases = vec![region];
    for (index, source) in assumed.chain(known.map(|_| (given.len(), Source::Instance))) {
        let mut next = Vec::new();
        for case in cases {
            next.extend(workspace.learn(case, &hypotheses[index], &environment, source)?);
        }
        cases = next;
    }
    // Of real numbers alone, every instance counts.
    let is_real = |comparison: &&Comparison| comparison.setting().is_real();
    workspace.needs_value =
        comparisons.iter().all(is_real) && goal.region.domain().declared.is_empty();
    for case in cases {
        workspace.prove(case, claim, &environment)?;
    }
    Ok(workspace.finish())
}

/// A statement is in error unless each generator that it writes out is convex, and 0 at 1. After
/// those goals come the signs of the generators that the step names.
fn of_generators(goal: &Goal, using: &Expansion) -> Subgoals {
    let mut comparisons = vec![comparison(goal)?];
    for index in &using.hypotheses {
        comparisons.push(hypothesis(goal, *index)?);
    }

    let parameters = goal.region.without(|_| false);
    let mut goals = Vec::new();
    for part in comparisons
        .into_iter()
        .flat_map(Comparison::sides)
        .flat_map(Expr::descendants)
    {
        if let Some((name @ Builtin::Divergence(_), _)) = part.as_call()
            && name.takes_generator()
            && !part
                .generators()
                .any(|name| *part == Expr::generic_divergence(name))
        {
            let formula = NormalisedGenerator::of(&parameters, part, false)?.formula;
            let goal = Goal::statement(&parameters, Claim::Convex(formula));
            if !goals.contains(&goal) {
                goals.push(goal);
            }
        }
    }

    for generator in &using.nonnegative {
        ensure_well_formed(generator)?;
        ensure(
            parameters.range(GENERATOR_VARIABLE).is_err(),
            Rejection::CapturesRatio,
        )?;
        goals.push(Goal::sign(
            &parameters.with_ratio(),
            parameters.generator(generator)?,
            false,
        ));
    }
    Ok(goals)
}
