//! Removes the roots, the logarithms and the denominators that sums stand in.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Function, Range};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Goal, Region, Signs, Step, Through};

use super::discriminant::by_discriminant;
use super::linear::summands::Opening;
use super::linear::termwise::{Sums, by_openings};
use super::reals::as_real_numbers;
use super::shapes::sums_in;
use crate::budget::MOST;
use crate::search::numeric::Samples;
use crate::search::prove::forms::is_exponential;
use crate::search::prove::search::{Search, Then, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};

/// Squares away the roots of sums, and tries only the two methods that most often finish then.
pub fn by_squaring(search: &Search, goal: &Goal) -> Found {
    let term = goal.as_sign()?.0;
    let roots = added_roots(&goal.region, term);
    if roots.is_empty() {
        return Err(Stuck::default());
    }

    squared(search, goal, [&roots, &(&roots - term)], &|squares| {
        let mut failure = Stuck::at(squares);
        attempt!(failure, MOST, by_discriminant(search, squares));
        smoothed(search, squares, &|smooth| by_slopes(search, smooth))
    })
}

/// Bounds the roots of sums by their tangent plane, where squaring would leave a product of sums.
pub fn by_tangents_of_roots(search: &Search, goal: &Goal) -> Found {
    if added_roots(&goal.region, goal.as_sign()?.0).is_empty() {
        return Err(Stuck::default());
    }
    smoothed(search, goal, &|smooth| by_slopes(search, smooth))
}

/// Takes the linear part of the tangent plane term by term, and the rest as real numbers.
fn by_slopes(search: &Search, goal: &Goal) -> Found {
    let term = goal.as_sign()?.0;
    let mut linear = Term::zero();
    for sum in sums_in(&goal.region, term) {
        linear = linear + term.derivative(&sum)?.times(&Term::var(&sum))?;
    }

    let part = linear.written();
    search.by_then(goal, Step::Sum { part }, &|index, subgoal| match index {
        0 => by_openings(
            search,
            subgoal,
            &Samples::of(subgoal)?,
            Sums::AreAnyNumbers,
            &[Opening::OneFactor],
        ),
        _ => as_real_numbers(search, subgoal),
    })
}

/// A root has no tangent at 0, so each sum under one is first moved away from 0.
pub fn smoothed(search: &Search, goal: &Goal, then: Then) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let shift = region.fresh("eps");
    let mut shifted = Vec::new();
    for sum in sums_in(region, term) {
        if region.require_smooth(term, &sum).is_err() {
            shifted.push((sum.clone(), Term::var(&sum) + Term::var(&shift)));
        }
    }
    if shifted.is_empty() {
        return then(goal);
    }

    let wider = region.extended(&shift, Range::closed(Rat::ZERO, Rat::ONE))?;
    let term = wider.substitute(term, &shifted)?.written();
    search.by_then(goal, Step::Perturb { var: shift, term }, &|_, smooth| {
        then(smooth)
    })
}

/// Squares away the roots of sums, or clears the denominators that have sums.
pub fn without_roots(search: &Search, goal: &Goal) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut failure = Stuck::at(goal);
    let roots = added_roots(region, term);
    if !roots.is_empty() {
        let any = |subgoal: &Goal| search.prove_screened(subgoal);
        let square = || squared(search, goal, [&roots, &(&roots - term)], &any);
        attempt!(failure, MOST, nested(&search.squarings, 2, square));
    }

    let (unit, core) = term.cleared()?;
    let below = unit.summands().first().map(|(monomial, _)| {
        monomial
            .partition(|atom, power| power.is_negative() && !is_exponential(atom))
            .0
    });
    if !sums_in(region, &Term::single(below.unwrap_or_default(), Rat::ONE)).is_empty()
        && core.as_rat().is_none()
    {
        let factor = if region.is_nonpositive(&unit) {
            -unit
        } else {
            unit
        }
        .written();
        let clear = || search.by(goal, Step::Factor { factor, power: 1 });
        attempt!(failure, MOST, nested(&search.squarings, 1, clear));
    }
    Err(failure)
}

/// Compares two sums in place of their logarithms.
pub fn without_logarithms(search: &Search, goal: &Goal) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let is_logarithm = |atom: &Atom, _: &Rat| match atom {
        Atom::Apply(Function::Log, inner) => !sums_in(region, inner).is_empty(),
        _ => false,
    };
    let logarithms = Vec::from_iter(term.collect_by(is_logarithm));
    let [(first, weight), (second, other)] = &logarithms[..] else {
        return Err(Stuck::default());
    };
    if first.is_one() || second.is_one() || !(weight + other).vanishes()? {
        return Err(Stuck::default());
    }

    let is_first_smaller = region.is_nonpositive(weight);
    let (smaller, factor) = if is_first_smaller {
        (first, other)
    } else {
        (second, weight)
    };
    let raise = Step::Compare {
        smaller: Term::single(smaller.clone(), Rat::ONE).written(),
        through: Through::Exp,
    };
    let divide = Step::Factor {
        factor: factor.written(),
        power: 1,
    };
    search.by_then(
        goal,
        divide,
        &|_, rest| match rest.as_sign()?.0.summands().len() {
            2 => search.by(rest, raise.clone()),
            _ => search.prove_screened(rest),
        },
    )
}

/// The positive summands that have a square root of sums.
fn added_roots(region: &Region, term: &Term) -> Term {
    let mut roots = Vec::new();
    for (monomial, coefficient) in term.summands() {
        let (under_root, _) = monomial.partition(|_, power| !power.is_integer());
        if coefficient.is_positive()
            && !sums_in(region, &Term::single(under_root, Rat::ONE)).is_empty()
        {
            roots.push((monomial.clone(), coefficient.clone()));
        }
    }
    roots.into_iter().collect()
}

/// Squares a constant bound on one sum, where a fact bounds the square of that sum.
pub fn by_squaring_sum(search: &Search, goal: &Goal, facts: &[(Term, Signs)], then: Then) -> Found {
    let term = goal.as_sign()?.0;
    let [sum] = &sums_in(&goal.region, term)[..] else {
        return Err(Stuck::default());
    };
    let slope = term.derivative(sum)?;
    let smaller = -slope.times(&Term::var(sum))?;
    let larger = term + &smaller;

    let mut is_square_bounded = false;
    for (fact, _) in facts {
        is_square_bounded |= fact.derivative(sum)?.mentions(sum);
    }
    if !is_square_bounded || larger.as_rat().is_none() {
        return Err(Stuck::default());
    }
    squared(search, goal, [&larger, &smaller], then)
}

/// Squares both sides of `larger >= smaller`. If the smaller is negative, there is nothing to show.
pub fn squared(search: &Search, goal: &Goal, [larger, smaller]: [&Term; 2], then: Then) -> Found {
    if goal.region.require(smaller, Signs::NONNEGATIVE).is_ok() {
        let (smaller, through) = (smaller.written(), Through::Power(2));
        let step = Step::Compare { smaller, through };
        return search.by_then(goal, step, &|index, subgoal| match index {
            0 => search.prove_screened(subgoal),
            _ => then(subgoal),
        });
    }

    let (term, part) = (smaller.written(), larger.written());
    search.by_then(goal, Step::Cases { term }, &|index, case| match index {
        0 => squared(search, case, [larger, smaller], then),
        _ => search.by(case, Step::Sum { part: part.clone() }),
    })
}
