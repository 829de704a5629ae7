//! The rules for tables: sums, extremes, quantifiers, definitions and citation.
//!
//! None of them knows a quantity by name. Each leaves one goal for each case that is not evident.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Subgoals;
use super::divergence::NormalisedGenerator;
use super::statement::{comparison, hypothesis};
use crate::exact::Rat;
use crate::goal::Goal;
use crate::language::{
    Builtin, Claim, Comparison, Domain, Expr, GENERATOR_VARIABLE, Name, Parsed, Range, Side,
    is_name, is_whole,
};
use crate::logic::{Context, Elaborator, Formula, Misuse};
use crate::real::environment::Environment;
use crate::real::extended::Extended::Finite;
use crate::real::lower::ensure_well_formed;
use crate::real::region::Region;
use crate::real::symbols::{NamedLetter, SymbolRole, numerals};
use crate::rejection::{Rejection, ensure};
use crate::signs::Signs;
use crate::sums::{AS_WRITTEN, Choice, Missing, Source, Workspace, has_sign, refreshed};
use crate::terms::Term;

/// A part of a summand: a total term, which is first summed over some letters of its own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub over: Vec<NamedLetter>,
    pub term: Expr,
}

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

/// What some comparisons mean, in a statement with this domain.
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

    // The tables of an expansion are not free, and no rule knows how they are tied.
    let context = elaborator.finish().map_err(ill_formed)?;
    match context.expansion {
        Some(expansion) => Err(Rejection::NoRuleFor(expansion.into())),
        None => Ok((context, formulas)),
    }
}

/// Each name is its definition. The goals are those about generators, and the claim in each case in
/// which the chosen hypotheses hold.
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
    let comparisons = Vec::from_iter(given.iter().chain(known).chain([claim]));
    let (context, formulas) = elaborated(&goal.region.domain(), &comparisons)?;
    let (mut workspace, mut region) = Workspace::on(&goal.region);
    region.scope.whole = given
        .iter()
        .filter_map(Comparison::whole_variable)
        .cloned()
        .collect();
    let environment = workspace.environment(&mut region, context)?;

    for generator in &using.nonnegative {
        workspace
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
            next.extend(workspace.learn(case, &formulas[index], &environment, source)?);
        }
        cases = next;
    }
    for case in cases {
        workspace.prove(case, &formulas[formulas.len() - 1], &environment)?;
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
        if matches!(part.as_call(), Some((name @ Builtin::Divergence(_), _)) if name.takes_generator())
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

/// Leaves the sign of a term in each case of a region.
fn leave_in_cases(
    workspace: &mut Workspace,
    region: Region,
    strict: bool,
    job: &dyn Fn(&mut Workspace, &mut Region) -> Result<Term, Missing>,
) -> Result<(), Rejection> {
    for (case, term) in workspace.cases(region, job)? {
        match term {
            Ok(term) if !strict && term.vanishes()? => {}
            Ok(term) => workspace.leave(&case, term, strict)?,
            Err(_) => workspace.leave_empty(&case)?,
        }
    }
    Ok(())
}

/// A sum is nonnegative if its summand is at new letters, and it is then at least its term `at` any
/// letters of the goal. That sum, less that term, is taken from the goal.
pub fn termwise(
    goal: &Goal,
    letters: &[NamedLetter],
    parts: &[Part],
    at: Option<&[Name]>,
) -> Subgoals {
    let (term, strict) = goal.as_sign()?;
    let (mut workspace, region) = Workspace::on(&goal.region);
    let mut inner = region.clone();
    workspace.add_letters(&mut inner, letters)?;
    if let Some(at) = at {
        ensure_on(&region, at, letters.iter().map(|letter| &letter.alphabet))?;
    }

    let mut summand = Term::zero();
    for Part { over, term } in parts {
        let mut innermost = inner.clone();
        workspace.add_letters(&mut innermost, over)?;
        let term = workspace.read_total(&innermost, term)?;
        summand = summand + workspace.sum(over, &term)?;
    }

    if let Some(inner) = workspace.with_consequences(inner)? {
        leave_in_cases(&mut workspace, inner, false, &|workspace, region| {
            let value = workspace.total(region, &summand, AS_WRITTEN)?;

            // What follows from a sum that is 0 depends on which masses are.
            let is_zero = |range: &Range| range.as_point().is_some_and(Rat::is_zero);
            let mut ranges = region.ranges().iter();
            if ranges.any(|(name, range)| is_zero(range) && workspace.is_sum(name))
                && !Signs::NONNEGATIVE.includes(region.sign(&value)?)
            {
                for name in value.variables() {
                    let variable = Term::var(&name);
                    if region.sign(&variable)? == Signs::NONNEGATIVE
                        && workspace.symbols.depends_on(&variable, letters)
                    {
                        has_sign(region, &variable, Signs::POSITIVE)?;
                    }
                }
            }
            Ok(value)
        })?;
    }

    let sum = workspace.sum(letters, &summand)?;
    let names = Vec::from_iter(letters.iter().map(|letter| letter.name.clone()));
    leave_in_cases(&mut workspace, region, strict, &|workspace, region| {
        let mut rest = refreshed(region, term)? - workspace.total(region, &sum, AS_WRITTEN)?;
        if let Some(at) = at {
            rest = rest + workspace.total(region, &summand, (&names, at))?;
        }
        Ok(workspace.in_moments(region, &rest)?.reduced()?)
    })?;
    Ok(workspace.finish())
}

/// The letters must be those of the goal, and on these alphabets.
fn ensure_on<'a>(
    region: &Region,
    letters: &[Name],
    alphabets: impl Iterator<Item = &'a Name>,
) -> Result<(), Rejection> {
    let alphabet = |name: &Name| region.letter(name).map(|letter| &letter.alphabet);
    let found: Option<Vec<&Name>> = letters.iter().map(alphabet).collect();
    ensure(
        found == Some(alphabets.collect()),
        Rejection::ChoiceMismatch,
    )
}

/// The goal again in each of some regions.
fn restate(mut workspace: Workspace, goal: &Goal, cases: Vec<Region>) -> Subgoals {
    let (term, strict) = goal.as_sign()?;
    for case in cases {
        workspace.leave(&case, refreshed(&case, term)?, strict)?;
    }
    Ok(workspace.finish())
}

/// The cases in which a total term is positive at some letters, each with the value of another
/// there, and the cases in which it is not.
fn where_positive(
    workspace: &mut Workspace,
    region: Region,
    [guard, term]: [&Term; 2],
    letters: &[Name],
) -> Result<Vec<(Region, Option<Term>)>, Rejection> {
    let formal = numerals(letters.len());
    let cases = workspace.cases(region, &|workspace, region| {
        let guard = workspace.total(region, guard, (&formal, letters))?;
        if !has_sign(region, &guard, Signs::POSITIVE)? {
            return Err(Missing::NoValue);
        }
        Ok(workspace.total(region, term, (&formal, letters))?)
    })?;
    Ok(Vec::from_iter(
        cases.into_iter().map(|(case, value)| (case, value.ok())),
    ))
}

/// A term of a maximum is at most the maximum, and so is a term of a sum that has no negative
/// one. A term of a minimum is at least the minimum.
pub fn member(goal: &Goal, of: &Name, at: &[Name]) -> Subgoals {
    let (mut workspace, mut region) = Workspace::on(&goal.region);
    workspace.ensure_in_scope(&region, of)?;
    let not_a_bound = || Rejection::NoTermsOf(of.clone());
    let applied = goal
        .region
        .symbols()
        .application(of)
        .ok_or_else(not_a_bound)?;
    let (side, guard, term) = match &applied.symbol.role {
        SymbolRole::Extreme {
            side, guard, term, ..
        } => (*side, guard, term),
        _ => {
            let summand = applied.symbol.nonnegative_summand();
            (Side::Upper, &Term::one(), summand.ok_or_else(not_a_bound)?)
        }
    };
    ensure_on(&region, at, applied.symbol.role.over().iter())?;

    workspace.variable(&mut region, of)?;
    let letters = [&applied.letters[..], at].concat();
    let mut cases = Vec::new();
    for (case, value) in where_positive(&mut workspace, region, [guard, term], &letters)? {
        let Some(value) = value else {
            cases.push(case);
            continue;
        };
        let excess = case.variable(of)? - value;
        let excess = if side == Side::Upper { excess } else { -excess };
        cases.extend(workspace.restricted(&case, &excess, Signs::NONNEGATIVE)?);
    }
    restate(workspace, goal, cases)
}

/// Names letters at which an extreme is attained, at which a positive sum has a positive term,
/// or at which a law has mass.
pub fn obtain(goal: &Goal, of: &Name, letters: &[NamedLetter]) -> Subgoals {
    let (mut workspace, mut region) = Workspace::on(&goal.region);
    let no_terms = || Rejection::NoTermsOf(of.clone());
    let applied = goal.region.symbols().application(of).ok_or_else(no_terms)?;
    let names = Vec::from_iter(letters.iter().map(|letter| letter.name.clone()));
    let mut inner = region.clone();
    workspace.add_letters(&mut inner, letters)?;

    let (guard, attained, all) = match &applied.symbol.role {
        // A mass is named at the new letters, which are its outputs.
        SymbolRole::Mass { inputs } => {
            workspace.ensure_in_scope(&inner, of)?;
            let (given, outputs) = applied.letters.split_at(*inputs);
            let is_drawn = outputs == names && !given.iter().any(|name| names.contains(name));
            ensure(is_drawn, Rejection::ChoiceMismatch)?;
            let formal = numerals(applied.letters.len());
            let mass = workspace
                .symbols
                .relettered(&Term::var(of), &applied.letters, &formal);
            (mass, None, applied.letters.clone())
        }
        role => {
            workspace.ensure_in_scope(&region, of)?;
            ensure_on(&inner, &names, role.over().iter())?;
            let all = [&applied.letters[..], &names].concat();
            match role {
                SymbolRole::Extreme { guard, term, .. } => (guard.clone(), Some(term), all),
                _ => (role.summand().ok_or_else(no_terms)?.clone(), None, all),
            }
        }
    };

    // The guard is positive at some letters if its sum is.
    let formal = numerals(all.len());
    if !matches!(applied.symbol.role, SymbolRole::Mass { .. }) {
        let value = workspace.variable(&mut region, of)?;
        let count = match attained {
            None => value,
            Some(_) => {
                let guard_at = |workspace: &mut Workspace, region: &mut Region| {
                    Ok(Some(Finite(workspace.total(
                        region,
                        &guard,
                        (&formal, &all),
                    )?)))
                };
                let table = workspace.tabulate(&inner, letters, &guard_at)?;
                workspace.sum(letters, &table.total)?
            }
        };
        leave_in_cases(&mut workspace, region, true, &|workspace, region| {
            Ok(workspace.total(region, &count, AS_WRITTEN)?)
        })?;
        workspace.variable(&mut inner, of)?;
    }

    let mut cases = Vec::new();
    if let Some(inner) = workspace.with_consequences(inner)? {
        let terms = [&guard, attained.unwrap_or(&guard)];
        for (case, value) in where_positive(&mut workspace, inner, terms, &all)? {
            match (value, attained) {
                (None, _) => {}
                (Some(_), None) => cases.push(case),
                (Some(value), Some(_)) => {
                    let excess = case.variable(of)? - value;
                    cases.extend(workspace.restricted(&case, &excess, Signs::ZERO)?);
                }
            }
        }
    }
    restate(workspace, goal, cases)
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

/// The goal in each case of a new point at which a universal statement holds. This is no rule, since
/// the range may be empty: it shows the search what there is to choose.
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
/// The first goal is the lemma.
pub fn invoke(goal: &Goal, invocation: &Invocation) -> Subgoals {
    let Invocation {
        lemma,
        alphabets,
        values,
    } = invocation;
    lemma
        .check()
        .map_err(|(_, cause)| Rejection::IllFormed(cause))?;
    ensure(
        lemma.expressions().all(Expr::reads_back),
        Rejection::TermTooLarge,
    )?;
    let [claim] = lemma.claim.links() else {
        return Err(Rejection::LemmaNotAComparison);
    };

    let comparisons = Vec::from_iter(lemma.given.iter().chain([claim]));
    let (context, formulas) = elaborated(&lemma.domain, &comparisons)?;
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
        declared: Rc::default(),
        bound: Vec::new(),
    };
    let (claim, hypotheses) = formulas.split_last().expect("there is a claim");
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
