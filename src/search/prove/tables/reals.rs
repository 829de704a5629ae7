//! Hands a goal about tables to the methods for real numbers, with the facts that it needs.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Function, Name, Range};
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{Goal, Instantiation, Region, Signs, Step};

use super::leaves::at_one_letter;
use super::shapes::{apart_from_zero, generic_box, sums_in};
use crate::budget::{HALF, THE_REST, THIRD};
use crate::search::numeric::{Samples, Survey};
use crate::search::prove::attempt::apply;
use crate::search::prove::forms::{is_polynomial, is_transcendental, oriented};
use crate::search::prove::search::{Search, attempt, mostly};
use crate::search::prove::stuck::{Found, Stuck};

/// Takes the entries and sums for any numbers that meet the facts.
pub fn as_real_numbers(search: &Search, goal: &Goal) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut failure = Stuck::at(goal);
    if let Some(side) = side_of_absolute_bound(region)? {
        let lemma = Step::Lemma {
            term: side.0.written(),
            strict: false,
            everywhere: false,
        };
        return search.by_then(goal, lemma, &|index, subgoal| match index {
            0 => search.by_then(
                subgoal,
                Step::Sum {
                    part: side.1.written(),
                },
                &|_, rest| search.by(rest, Step::Abstract { kept: Vec::new() }),
            ),
            _ => as_real_numbers(search, subgoal),
        });
    }

    // Each round keeps the facts about the variables that are kept so far.
    let mut kept: Vec<Name> = Vec::new();
    for round in 0..4 {
        let step = Step::Abstract { kept: kept.clone() };
        let abstracted = apply(goal, &step)?.remove(0);
        let survey = Survey::of(term, &abstracted.region)?;
        if survey.negative.is_none() && (survey.inhabited || !needs_free_sums(goal)?) {
            if round == 0 && term.variables().len() > 2 {
                attempt!(failure, THIRD, by_tangent_lines(search, goal));
            }
            if region.letters().is_empty() {
                attempt!(failure, THIRD, search.by(goal, step));
            } else {
                if is_piecewise_polynomial(&term.cleared()?.1) || term.variables().len() < 3 {
                    attempt!(failure, THIRD, search.by(goal, step.clone()));
                }
                attempt!(failure, THE_REST, mostly(|| at_one_letter(search, goal)));
                attempt!(failure, HALF, search.by(goal, step));
            }
        }

        let mut more = Vec::new();
        for fact in region.facts() {
            let variables = fact.term.variables();
            let is_kept = |name: &Name| term.mentions(name) || kept.contains(name);
            if term.as_rat().is_some() || variables.iter().any(is_kept) {
                more.extend(variables.into_iter().filter(|name| !is_kept(name)));
            }
        }
        if more.is_empty() {
            break;
        }
        kept.extend(more);
        kept.sort();
        kept.dedup();
    }

    // A point of the box need not come from any tables.
    Err(Stuck {
        lead: None,
        ..failure
    })
}

fn is_piecewise_polynomial(term: &Term) -> bool {
    term.powers().all(|(atom, exponent)| match atom {
        Atom::Var(_) => exponent.is_integer(),
        Atom::Abs(inner) => is_polynomial(inner),
        _ => false,
    }) || is_polynomial(term)
}

/// Whether the term is negative at some values of the sums that no fact is about. A sample of a box
/// does not show that, if an equation is among the facts.
fn needs_free_sums(goal: &Goal) -> Result<bool, Stuck> {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut free = sums_in(region, term);
    free.retain(|sum| region.facts().iter().all(|fact| !fact.term.mentions(sum)));
    Ok(!free.is_empty() && Samples::of(goal)?.detached(&free, 1.0, 0).refute(term)?)
}

/// From a fact that |z| <= b: b - z or b + z, if that is not yet known to be nonnegative, and b -
/// |z|.
fn side_of_absolute_bound(region: &Region) -> Result<Option<(Term, Term)>, Stuck> {
    for fact in region.facts().iter().filter(|fact| !fact.signs.is_mixed()) {
        let slack = oriented(fact);
        for (monomial, coefficient) in slack.summands() {
            if let [(Atom::Abs(inner), exponent)] = monomial.factors()
                && *exponent == Rat::ONE
                && coefficient.is_negative()
            {
                let bound = &slack - Term::single(monomial.clone(), coefficient.clone());
                for side in [
                    &bound + inner.scaled(coefficient),
                    &bound - inner.scaled(coefficient),
                ] {
                    if !Signs::NONNEGATIVE.includes(region.sign(&side)?) {
                        return Ok(Some((side, slack)));
                    }
                }
            }
        }
    }
    Ok(None)
}

/// Bounds each positive summand below by log y <= y - 1, at its ratio y to one other summand. That
/// proves Gibbs' inequality and the weighted inequality of the means at one letter.
pub fn by_tangent_lines(search: &Search, goal: &Goal) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let generic = generic_box(region, &[term]);
    for tangents in tangents_for(region, &generic, term)? {
        let mut rest = term.clone();
        for (ratio, scale) in &tangents {
            rest = rest - scale.times(&(ratio - Term::one() - generic.log(ratio)?))?;
        }
        if !rest.vanishes()? && !generic.is_nonpositive(&-rest) {
            continue;
        }

        let ratios = tangents.iter().map(|(ratio, _)| ratio);
        let is_positive = |ratio: &&Term| {
            region.require_defined(ratio).is_ok() && region.require(ratio, Signs::POSITIVE).is_ok()
        };
        let doubtful: Term = ratios.filter(|ratio| !is_positive(ratio)).cloned().sum();
        return match apart_from_zero(region, &doubtful) {
            Some(split) => search.by_then(goal, split, &|index, case| match index {
                0 => as_real_numbers(search, case),
                _ => by_tangent_lines(search, case),
            }),
            None => with_tangents(search, goal, &tangents),
        };
    }
    Err(Stuck::at(goal))
}

/// Lists of ratios y, each with the multiple of y - 1 - log y that may be taken from the term.
fn tangents_for(
    region: &Region,
    generic: &Region,
    term: &Term,
) -> Result<Vec<Vec<(Term, Term)>>, Stuck> {
    let negatives = term
        .summands()
        .iter()
        .filter(|(_, weight)| weight.is_negative());
    if !is_transcendental(term) && (negatives.count() > 1 || term.summands().len() < 4) {
        return Ok(Vec::new());
    }

    // The weights are in the plain variables, and the shapes in the entries and the sums.
    let is_log = |atom: &Atom, _: &Rat| matches!(atom, Atom::Apply(Function::Log, _));
    let is_shape = |atom: &Atom, _: &Rat| {
        let variables = Term::single(Monomial::of(atom.clone()), Rat::ONE).variables();
        matches!(atom, Atom::Apply(Function::Exp, _))
            || variables
                .iter()
                .any(|name| region.symbols().role(name).is_some())
    };
    let (mut positive, mut bases) = (Vec::new(), Vec::new());
    for (shape, weight) in term.collect_by(is_shape) {
        let (logarithms, plain) = shape.partition(is_log);
        let plain = Term::single(plain, Rat::ONE);
        match generic.sign(&weight)? {
            sign if sign.is_mixed() || generic.sign(&plain)? != Signs::POSITIVE => {}
            Signs::POSITIVE | Signs::NONNEGATIVE if logarithms.is_one() => {
                positive.push((weight, plain))
            }
            _ => bases.push((generic.abs(&weight)?, plain)),
        }
    }

    let without_logs = term
        .collect_by(is_log)
        .remove(&Monomial::ONE)
        .unwrap_or_default();
    let mut lists = Vec::new();
    bases.dedup();
    for (size, base) in bases.iter().take(4) {
        // Each positive summand is bounded by itself, or all that has no logarithm is as one.
        let mut each = Vec::new();
        for (weight, shape) in positive.iter().filter(|(_, shape)| shape != base) {
            each.push((generic.quotient(shape, base)?, weight.times(base)?));
        }
        lists.extend((!each.is_empty()).then_some(each));

        let scale = size.times(base)?;
        if without_logs != *term
            && let Ok(ratio) = generic.quotient(&(&without_logs + &scale), &scale)
            && generic.sign(&ratio)? == Signs::POSITIVE
        {
            lists.push(vec![(ratio, scale)]);
        }
    }
    Ok(lists)
}

/// Takes scale (y - 1 - log y) from the term, for each ratio y and its scale.
fn with_tangents(search: &Search, goal: &Goal, tangents: &[(Term, Term)]) -> Found {
    let Some(((ratio, scale), others)) = tangents.split_first() else {
        return Err(Stuck::at(goal));
    };
    let var = goal.region.fresh(if goal.region.letter("y").is_some() {
        "w"
    } else {
        "y"
    });
    let y = Expr::var(&var);
    let step = Step::Instance {
        lemma: y.clone() - Expr::integer(1) - Expr::call(Function::Log, [y]),
        bindings: vec![Instantiation {
            var,
            range: Range::positive(),
            value: ratio.written(),
        }],
        weight: scale.written(),
    };

    let [lemma, rest] = &apply(goal, &step)?[..] else {
        return Err(Stuck::at(goal));
    };
    let of_rest = match others {
        [] if apply(rest, &Step::EVIDENT).is_ok() => vec![Step::EVIDENT],
        [] => search.by(rest, Step::Abstract { kept: Vec::new() })?,
        _ => with_tangents(search, rest, others)?,
    };
    Ok([vec![step], search.prove(lemma)?, of_rest].concat())
}
