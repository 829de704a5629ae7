//! A claim about random variables that is not linear, as a claim about real numbers: wherever
//! sampling finds it false, an inequality that excludes that point is added.

use std::collections::BTreeMap;

use pinsker_kernel::exact::{Rat, meter};
use pinsker_kernel::language::{Comparison, Expr, Kind, Operator};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{
    Abstraction, Goal, Inequality, OfInformation, Region, Rejection, Signs, Step,
};

use super::linear::Linear;
use crate::budget::{EIGHTH, THE_REST};
use crate::search::numeric::{Survey, float};
use crate::search::prove::attempt::apply;
use crate::search::prove::citations::prove_lemma;
use crate::search::prove::search::{Search, attempt};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::shannon::{self, LinearForm, LinearRow};

/// The most inequalities that are added to a claim that is not linear.
const MAX_CUTS: usize = 16;
/// The random points that are drawn in search of more, and how many may be found to need none.
const MAX_DRAWS: usize = 4000;
const POINTS_INSIDE: usize = 40;

/// The method of cutting planes: while a sample violates the claim, adds an inequality of Shannon's
/// that excludes the sample.
pub fn with_cuts(
    search: &Search,
    goal: &Goal,
    mut linear: Linear,
    cites: Vec<OfInformation>,
) -> Found {
    let hypotheses = std::mem::take(&mut linear.hypotheses);
    let (straight, curved): (Vec<_>, Vec<_>) = hypotheses
        .into_iter()
        .partition(|hypothesis| linear.is_linear(&hypothesis.slack));
    linear.hypotheses = straight;
    let kept = curved.iter().map(|hypothesis| hypothesis.index).collect();
    let mut step = Abstraction {
        measures: linear.measures.clone(),
        cites,
        kept,
        divisors: has_compound_divisor(&linear.claim),
        ..Abstraction::default()
    };

    for _ in 0..MAX_CUTS {
        let mut region = apply(goal, &Step::Entropies(step.clone()))?
            .pop()
            .ok_or_else(Stuck::default)?
            .region;
        for hypothesis in &curved {
            region = region.assuming(&hypothesis.slack, Signs::NONNEGATIVE)?;
        }
        let mut point = None;
        for slack in linear.claim.slacks() {
            point = point.or(Survey::of(&inside(&region, &slack)?, &region)?.negative);
        }
        let Some(point) = point else { break };

        let mut values = Vec::new();
        for (name, value) in point {
            if linear.shannon(&name).is_some() {
                values.push((Term::var(&name), value.to_f64().clamp(0.0, 1e100)));
            }
        }
        let cut = new_cut(&mut linear, &values, &step.inequalities)?;
        step.inequalities.push(cut.ok_or_else(|| Stuck::at(goal))?);
    }

    let mut failure = Stuck::at(goal);
    let has_quotients = linear
        .claim
        .sides()
        .into_iter()
        .flat_map(Expr::descendants)
        .any(divides_by_variable);
    if !has_quotients {
        return by_abstraction(search, goal, step);
    }

    // A proof about ratios may need more inequalities than the samples have asked for.
    attempt!(failure, EIGHTH, by_abstraction(search, goal, step.clone()));
    add_facets(&mut linear, &mut step.inequalities)?;
    attempt!(failure, THE_REST, by_abstraction(search, goal, step));
    Err(failure)
}

/// Adds inequalities until they seem to be all that Shannon's say of the measures.
fn add_facets(linear: &mut Linear, cuts: &mut Vec<Inequality>) -> Result<(), Stuck> {
    let mut names = Vec::from_iter(linear.measures.iter().map(|(name, _)| name.clone()));
    names.retain(|name| linear.shannon(name).is_some());

    let (mut random, mut inside) = (fastrand::Rng::with_seed(0), 0);
    for _ in 0..MAX_DRAWS {
        meter::charge(5)?;
        let point = BTreeMap::from_iter(names.iter().map(|name| (name, random.f64())));
        let holds = |cut: &Inequality| {
            let summands = cut
                .sum
                .iter()
                .map(|(weight, name)| float(weight) * point.get(name).unwrap_or(&1.0));
            summands.sum::<f64>() >= 0.0
        };
        if !cuts.iter().all(holds) {
            continue;
        }

        let values = point.iter().map(|(name, value)| (Term::var(name), *value));
        match excluding(linear, values.collect())? {
            Some(cut) => cuts.push(cut),
            None => inside += 1,
        }
        if inside == POINTS_INSIDE || cuts.len() > MAX_CUTS {
            break;
        }
    }
    Ok(())
}

fn divides_by_variable(part: &Expr) -> bool {
    matches!(part.kind(), Kind::Binary(Operator::Div, _, divisor)
        if !divisor.free_variables().is_empty())
}

/// The term of an expression where it is defined. The search for real numbers proves that later.
fn inside(region: &Region, expr: &Expr) -> Result<Term, Stuck> {
    match region.lower(expr) {
        Err(Rejection::NeedsSign { term, wanted })
            if region.sign(&term)?.includes(Signs::POSITIVE)
                && wanted.includes(Signs::POSITIVE)
                && region.sign(&term)? != Signs::POSITIVE =>
        {
            inside(&region.knowing(&term, Signs::POSITIVE, false)?, expr)
        }
        lowered => Ok(lowered?),
    }
}

fn has_compound_divisor(claim: &Comparison) -> bool {
    let mut parts = claim.sides().into_iter().flat_map(Expr::descendants);
    parts.any(|part| {
        matches!(part.kind(), Kind::Binary(Operator::Div, _, divisor)
            if divisor.is_operation() && !divisor.free_variables().is_empty())
    })
}

/// Takes a step of the rule `entropies`, and proves what it leaves.
fn by_abstraction(search: &Search, goal: &Goal, step: Abstraction) -> Found {
    let goals = apply(goal, &Step::Entropies(step.clone()))?;

    // The lemmas take longest, so they come last.
    let lemma_of = |subgoal: &Goal| {
        let (claim, _) = subgoal.as_statement().ok()?;
        step.cites
            .iter()
            .map(|cited| &cited.citation.lemma)
            .find(|lemma| lemma.claim == *claim)
    };
    let mut proofs = vec![Vec::new(); goals.len()];
    let mut order = Vec::from_iter((0..goals.len()).rev());
    order.sort_by_key(|&place| lemma_of(&goals[place]).is_some());
    for place in order {
        proofs[place] = match lemma_of(&goals[place]) {
            Some(lemma) => prove_lemma(search, lemma)?,
            None => search.prove(&goals[place])?,
        };
    }
    Ok([vec![Step::Entropies(step)], proofs.concat()].concat())
}

/// Beside very large values, the linear program does not see what fails among the small ones. So the
/// values are capped at each of them in turn.
fn new_cut(
    linear: &mut Linear,
    values: &[(Term, f64)],
    known: &[Inequality],
) -> Result<Option<Inequality>, Stuck> {
    let mut caps = Vec::from_iter(values.iter().map(|(_, value)| 10.0 * value));
    caps.sort_by(|first, second| second.total_cmp(first));
    caps.dedup();

    for cap in caps {
        let capped = values
            .iter()
            .map(|(term, value)| (term.clone(), value.min(cap)));
        if let Some(cut) = excluding(linear, capped.collect())?
            && known.iter().all(|earlier| earlier.sum != cut.sum)
        {
            return Ok(Some(cut));
        }
    }
    Ok(None)
}

/// An inequality that fails where some measures have these values.
fn excluding(
    linear: &mut Linear,
    mut values: Vec<(Term, f64)>,
) -> Result<Option<Inequality>, Stuck> {
    let others = linear.columns()?;
    // Only a hypothesis can bring in a constant.
    if others[..linear.hypotheses.len()]
        .iter()
        .any(|column| column.form.contains_key(&LinearRow::Other(0)))
    {
        values.push((Term::one(), 1.0));
    }

    let forms: Vec<(LinearForm, f64)> = values
        .iter()
        .map(|(term, value)| (linear.form(term), *value))
        .collect();
    let cone = shannon::whole_cone(&linear.extension, &others).ok_or_else(Stuck::default)?;
    let Some(coefficients) = shannon::separating(&forms, &cone)? else {
        return Ok(None);
    };
    let scaled = |((term, _), coefficient): (&(Term, f64), &Rat)| term.scaled(coefficient);
    let term: Term = values.iter().zip(&coefficients).map(scaled).sum();
    let target = linear.form(&term);
    let found = shannon::combination(&linear.extension, &target, &others)?;
    Ok(found.map(|found| linear.inequality(&term, found)))
}
