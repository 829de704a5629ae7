//! Side conditions and absolute values: making the sign of an auxiliary term evident.

use pinsker_kernel::language::{End, Name, Range};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Goal, Region, Signs, Step};

use super::attempt::apply;
use super::cuts::{Closed, MAX_CUTS, cut_at, split_at};
use super::forms::{factors_of, has_whole_sums};
use super::search::{Search, Then, attempt, nested};
use super::stuck::{Found, Stuck};
use crate::budget::{EIGHTH, HALF, MOST, THE_REST};
use crate::search::numeric::{Survey, rational_roots, solve};

/// Makes it evident that `term` has one of the `wanted` signs, and goes on with `then`.
pub fn supply(search: &Search, goal: &Goal, term: &Term, wanted: Signs, then: Then) -> Found {
    let unmet = || Stuck {
        reason: Some(format!("it could not be shown that {term} {wanted}")),
        ..Stuck::at(goal)
    };
    let known = term
        .variables()
        .iter()
        .all(|name| goal.region.range(name).is_ok());
    if !known || wanted.includes(goal.region.sign(term)?) {
        return Err(unmet());
    }

    let strict = !wanted.includes(Signs::ZERO);
    let survey = Survey::of(term, &goal.region)?;
    // No sample meets an equation, so each sign is tried, first the one that the box suggests.
    if !survey.inhabited && wanted.is_mixed() {
        let is_negative = !Survey::of(term, &goal.region.unconditional())?.positive;
        let mut failure = unmet();
        let likely = if is_negative { -term } else { term.clone() };
        for side in [likely.clone(), -likely] {
            attempt!(
                failure,
                THE_REST,
                with_lemma(search, goal, &side, strict, then)
            );
        }
        return dissect(search, goal, term, strict).map_err(|_| failure);
    }

    // If either sign would do, the samples choose.
    let negative =
        !wanted.includes(Signs::POSITIVE) || (wanted.includes(Signs::NEGATIVE) && !survey.positive);
    let mut failure = unmet();
    // Samples miss the zeros of |u|, but not a change in the sign of u.
    let has_zero = survey.zero
        || (under_abs(term) != term && Survey::of(under_abs(term), &goal.region)?.is_mixed());
    if has_whole_sums(goal, term) || !(survey.is_mixed() || (strict && has_zero)) {
        attempt!(failure, HALF, {
            let side = if negative { -term } else { term.clone() };
            with_lemma(search, goal, &side, strict, then)
        });
    }

    // Failing a lemma, the zeros of the term get pieces of their own.
    if strict || wanted.is_mixed() {
        attempt!(failure, THE_REST, dissect(search, goal, term, strict));
    }
    Err(failure)
}

/// Proves that `term` >= 0, or > 0 if `strict`, and goes on with `then`, which has that as a fact.
pub fn with_lemma(search: &Search, goal: &Goal, term: &Term, strict: bool, then: Then) -> Found {
    let whole = goal.region.unconditional();
    let on_box = || {
        Survey::of(term, &whole)
            .is_ok_and(|survey| survey.negative.is_none() && !(strict && survey.zero))
    };
    // A fact about the whole box survives the rules that drop conditions.
    let everywhere =
        !goal.region.is_conditional() || (whole.require_defined(term).is_ok() && on_box());

    let step = Step::Lemma {
        term: term.written(),
        strict,
        everywhere,
    };
    let [claim, informed] = &apply(goal, &step)?[..] else {
        return Err(Stuck::at(goal));
    };
    Ok([vec![step], search.prove(claim)?, then(informed)?].concat())
}

/// Removes one absolute value from the term. `None` if it has none.
pub fn resolve_absolute_value(search: &Search, goal: &Goal, term: &Term) -> Option<Found> {
    let atom = term.find_atom(&|atom| matches!(atom, Atom::Abs(_)))?;
    let inner = atom.argument()?;
    let resolved = |goal: &Goal| match goal.as_sign()?.0.find_atom(&|other| other == atom) {
        Some(_) => Err(Stuck::at(goal)),
        None => search.prove(goal),
    };
    Some(with_sign_decided(search, goal, inner, &resolved))
}

/// Goes on with `then` once `term` has one sign, by a lemma or by cases. Failing a lemma, it first
/// tries to divide the region along the zeros of the term, and to prove each piece afresh.
fn with_sign_decided(search: &Search, goal: &Goal, term: &Term, then: Then) -> Found {
    let survey = Survey::of(term, &goal.region)?;
    let mut failure = Stuck::at(goal);
    if !survey.is_mixed() {
        attempt!(failure, HALF, {
            let side = if survey.positive { term.clone() } else { -term };
            with_lemma(search, goal, &side, false, then)
        });
    } else if has_whole_sums(goal, term) && term.variables().len() > 1 {
        for side in [term.clone(), -term] {
            attempt!(
                failure,
                EIGHTH,
                with_lemma(search, goal, &side, false, then)
            );
        }
    }

    attempt!(failure, THE_REST, dissect(search, goal, term, false));
    attempt!(failure, THE_REST, {
        let term = term.written();
        search.by_then(goal, Step::Cases { term }, &|_, case| then(case))
    });
    Err(failure)
}

/// The factors that may change the sign of `term`, and if `isolate`, those that may be 0.
fn doubtful_factors(region: &Region, term: &Term, isolate: bool) -> Result<Vec<Term>, Stuck> {
    let mut doubtful = Vec::new();
    for (factor, odd) in factors_of(term)? {
        let signs = region.sign(&factor)?;
        if (odd && signs.is_mixed()) || (isolate && signs.includes(Signs::ZERO)) {
            doubtful.push(if isolate {
                under_abs(&factor).clone()
            } else {
                factor
            });
        }
    }
    Ok(doubtful)
}

/// Divides the region along zeros of `term`, which get pieces of their own if `isolate`.
pub fn dissect(search: &Search, goal: &Goal, term: &Term, isolate: bool) -> Found {
    let region = &goal.region;
    let doubtful = doubtful_factors(region, term, isolate)?;

    // The simplest division is of one range: at rational roots, or else at its closed ends.
    for factor in &doubtful {
        if let [var] = &Vec::from_iter(factor.variables())[..] {
            let roots = rational_roots(factor, var, region)?;
            if !roots.is_empty() {
                return search.by(goal, split_at(var, region.range(var)?, &roots, isolate));
            }
        }
    }
    if isolate {
        for var in doubtful.iter().flat_map(Term::variables) {
            if let Some(step) = peel_closed_ends(region, &var) {
                return search.by(goal, step);
            }
        }
    }

    let mut failure = Stuck::at(goal);
    for factor in &doubtful {
        let mut survey = Survey::of(factor, region)?;
        // No sample meets an equation, so the whole box stands in for it.
        if !survey.inhabited {
            survey = Survey::of(factor, &region.unconditional())?;
        }
        if !(survey.is_mixed() || (isolate && survey.zero)) {
            continue;
        }

        if goal.as_sign().is_ok() && !has_whole_sums(goal, factor) {
            let closed = if isolate {
                Closed::NEITHER
            } else {
                Closed::BOTH
            };
            let variables = factor.variables();
            for var in &variables {
                if let Some(root) = solve(factor, var, region) {
                    let is_last = doubtful.len() == 1 && variables.last() == Some(var);
                    let share = if is_last { MOST } else { HALF };
                    attempt!(failure, share, cut_at(search, goal, var, &root, closed));
                }
            }
        }

        // A statement cannot change its coordinates, so its cases are conditions.
        if isolate && goal.as_statement().is_ok() {
            let term = factor.written();
            let cases = || search.by(goal, Step::Trichotomy { term });
            attempt!(failure, THE_REST, nested(&search.cases, MAX_CUTS, cases));
        }
        if survey.is_mixed() && !isolate && has_whole_sums(goal, factor) {
            attempt!(failure, THE_REST, {
                let term = factor.written();
                search.by(goal, Step::Cases { term })
            });
        }
    }
    Err(failure)
}

/// The u of a term |u|, and any other term itself.
fn under_abs(term: &Term) -> &Term {
    match term.summands() {
        [(monomial, _)] if let [(Atom::Abs(inner), _)] = monomial.factors() => inner,
        _ => term,
    }
}

/// The step that gives each closed end of a range a piece of its own.
pub fn peel_closed_ends(region: &Region, var: &Name) -> Option<Step> {
    let range = region
        .range(var)
        .ok()
        .filter(|range| **range != range.interior() && range.as_point().is_none())?;
    let point = |end: &Option<End>| {
        end.as_ref()
            .filter(|end| end.closed)
            .map(|end| Range::point(end.value.clone()))
    };
    let ranges = [point(&range.lo), Some(range.interior()), point(&range.hi)]
        .iter()
        .flatten()
        .cloned()
        .collect();
    Some(Step::Split {
        var: var.clone(),
        ranges,
    })
}
