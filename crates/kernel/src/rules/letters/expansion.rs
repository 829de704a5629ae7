//! From a statement to signs of terms in symbols: `expand`.

use serde::{Deserialize, Serialize};

use crate::goal::Goal;
use crate::language::{Builtin, Claim, Comparison, Domain, Expr, GENERATOR_VARIABLE};
use crate::logic::{Context, Elaborator, Formula, Misuse};
use crate::real::environment::Environment;
use crate::real::lower::ensure_well_formed;
use crate::real::region::Region;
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
    let mut elaborator = Elaborator::new(domain, sides).with_free_letters();
    let mut formulas = Vec::new();
    for comparison in comparisons {
        formulas.push(elaborator.comparison(comparison).map_err(ill_formed)?);
    }

    Ok((elaborator.finish().map_err(ill_formed)?, formulas))
}

/// Each name is its definition. The goals are those about generators, and the claim in each case in
/// which the chosen hypotheses hold. The tables that an expansion derives are taken to be any.
pub fn expand(goal: &Goal, using: &Expansion) -> Subgoals {
    let claim = comparison(goal)?;
    Ok([
        of_generators(goal, using)?,
        in_cases(goal, using, &[], claim)?,
    ]
    .concat())
}

/// A step in the making, with a symbol for each table of the statement.
pub(super) struct Opened {
    pub workspace: Workspace,
    pub region: Region,
    pub environment: Environment,
    pub formulas: Vec<Formula>,
}

pub(super) fn opened(
    goal: &Goal,
    using: &Expansion,
    comparisons: &[&Comparison],
) -> Result<Opened, Rejection> {
    ensure(!goal.region.has_symbols(), Rejection::AlreadyApplied)?;
    let (context, formulas) = elaborated(&goal.region.domain(), comparisons)?;

    let (mut workspace, mut region) = Workspace::on(&goal.region);
    workspace.symbols.generator = comparisons
        .iter()
        .find_map(|stated| stated.generator())
        .cloned();
    let given = goal.as_statement()?.1;
    region.scope.whole = given
        .iter()
        .filter_map(Comparison::whole_variable)
        .cloned()
        .collect();
    let environment = workspace.environment(&mut region, context)?;

    for generator in &using.nonnegative {
        let generator = goal.region.generator(generator)?;
        workspace.symbols.nonnegative.push(generator);
    }
    Ok(Opened {
        workspace,
        region,
        environment,
        formulas,
    })
}

/// What is left of a claim, given some hypotheses, and comparisons that hold if they have values.
pub(in crate::rules) fn in_cases(
    goal: &Goal,
    using: &Expansion,
    known: &[Comparison],
    claim: &Comparison,
) -> Subgoals {
    // All the hypotheses are read, since each may say which alphabets are one.
    let given = goal.as_statement()?.1;
    let comparisons = Vec::from_iter([claim].into_iter().chain(given.iter()).chain(known));
    let Opened {
        mut workspace,
        region,
        environment,
        formulas,
    } = opened(goal, using, &comparisons)?;
    let (claim, hypotheses) = formulas.split_first().expect("there is a claim");
    ensure(
        known.is_empty() || !environment.context.declares_on_words(),
        Rejection::TableVariesInInduction,
    )?;

    let assumed = using
        .hypotheses
        .iter()
        .map(|index| (*index, Source::Assumed));
    let mut cases = vec![region];
    let instances = (given.len()..hypotheses.len()).map(|index| (index, Source::Instance));
    for (index, source) in assumed.chain(instances) {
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
pub(in crate::rules) fn of_generators(goal: &Goal, using: &Expansion) -> Subgoals {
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
            && !part.is_generic_divergence()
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
