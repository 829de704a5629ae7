//! The rules that relate a sum or an extreme to its terms: `termwise`, `member` and `obtain`.

use serde::{Deserialize, Serialize};

use crate::exact::Rat;
use crate::goal::Goal;
use crate::language::{Expr, Name, Range, Side};
use crate::real::extended::Extended::Finite;
use crate::real::limit::Approach;
use crate::real::region::Region;
use crate::real::symbols::{NamedLetter, SymbolRole, numerals};
use crate::rejection::{Rejection, ensure};
use crate::rules::Subgoals;
use crate::signs::Signs;
use crate::sums::{AS_WRITTEN, Missing, Workspace, has_sign, refreshed};
use crate::terms::Term;

/// A part of a summand: a total term, which is first summed over some letters of its own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub over: Vec<NamedLetter>,
    pub term: Expr,
}

/// What becomes of the letters at which a mass is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Zeros {
    /// They are cases where the summand needs that, or where some sum is 0.
    #[default]
    Divided,
    /// They are cases only where the summand needs that.
    Undivided,
    /// A case is left only if the summand there is not its limit from positive masses.
    Limits,
}

impl Zeros {
    pub fn is_divided(&self) -> bool {
        *self == Zeros::Divided
    }
}

/// A summand where each mass is any positive number, whatever the sums are.
struct Generic {
    region: Region,
    masses: Vec<Name>,
    value: Term,
}

impl Generic {
    fn of(workspace: &Workspace, inner: &Region, summand: &Term) -> Result<Generic, Rejection> {
        let is_symbol = |name: &str| workspace.symbols.role(name).is_some();
        let (mut region, mut masses) = (inner.without(is_symbol), Vec::new());
        for name in summand.variables() {
            if let Some(applied) = workspace.symbols.application(&name)
                && !applied.symbol.role.is_zero_or_one()
                && Signs::of_range(&applied.symbol.natural) == Signs::NONNEGATIVE
            {
                region = region.with_variable(&name, Range::positive());
                masses.push(name);
            }
        }
        let value = workspace.total(&mut region, summand, AS_WRITTEN)?;
        Ok(Generic {
            region,
            masses,
            value,
        })
    }

    /// Whether the value in a case is the limit as its zero masses tend to 0, one after another.
    fn has_limit(&self, case: &Region, value: &Term) -> Result<bool, Rejection> {
        let (mut limit, to_zero) = (
            self.value.clone(),
            Approach::end_of(&Range::positive(), Side::Lower),
        );
        let mut zeros = Vec::new();
        for mass in self.masses.iter().filter(|mass| case.range(mass).is_ok()) {
            if !has_sign(case, &case.variable(mass)?, Signs::POSITIVE)? {
                zeros.push(mass);
            }
        }
        for mass in zeros {
            match self.region.limit(&limit, mass, &to_zero) {
                Ok(Finite(nearer)) => limit = nearer,
                Err(exhausted @ Rejection::Exhausted(_)) => return Err(exhausted),
                _ => return Ok(false),
            }
        }
        let is_known = limit
            .variables()
            .iter()
            .all(|name| case.range(name).is_ok());
        Ok(is_known && (limit - value).vanishes()?)
    }
}

/// Leaves the sign of a term in each case of a region.
pub(super) fn leave_in_cases(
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
    zeros: Zeros,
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

    let mut generic = None;
    if zeros == Zeros::Limits {
        generic = Some(Generic::of(&workspace, &inner, &summand)?);
    }
    if let Some(inner) = workspace.with_consequences(inner)? {
        leave_in_cases(&mut workspace, inner, false, &|workspace, region| {
            let value = workspace.total(region, &summand, AS_WRITTEN)?;

            if let Some(generic) = &generic
                && !value.vanishes()?
                && generic.has_limit(region, &value)?
            {
                return Ok(Term::zero());
            }

            // What follows from a sum that is 0 depends on which masses are.
            let is_zero = |range: &Range| range.as_point().is_some_and(Rat::is_zero);
            let mut ranges = region.ranges().iter();
            if zeros != Zeros::Undivided
                && ranges.any(|(name, range)| is_zero(range) && workspace.is_sum(name))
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

    let positive = generic.map(|generic| Goal::sign(&generic.region, generic.value, false));
    Ok(positive.into_iter().chain(workspace.finish()).collect())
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
pub(super) fn restate(mut workspace: Workspace, goal: &Goal, cases: Vec<Region>) -> Subgoals {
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
