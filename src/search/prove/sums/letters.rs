//! Sums over letters: one letter at a time, from the outermost, until no sum is left.
//!
//! At each letter the goal is replaced by its tangent plane in the sums over that letter. What is
//! not such a sum is spread over the letter by one of its laws. Multiples of p - q, which sums to
//! 0, can then make the summand stationary where the laws agree: that is Jensen's inequality.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Letter, Name, Range};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Goal, Letters, Signs, Step, Through};

use super::conditional::conditionally;
use super::ratios::in_ratios;
use crate::budget::{HALF, THE_REST, THIRD};
use crate::search::prove::attempt::apply;
use crate::search::prove::forms::is_polynomial;
use crate::search::prove::search::{Search, attempt};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::summands::{
    Plane, added_roots, flattened, laws_of, letter_of, letters_in_order, letterwise_step,
    slope_at_equality, sums_in, written_weights,
};

/// For a term that mentions sums, none of whose letters has been taken yet.
pub fn of_sums(search: &Search, goal: &Goal, term: &Term) -> Found {
    let region = &goal.region;
    let hides_a_sum = |inner: &Term| !sums_in(region, inner).is_empty();
    if let Some(Atom::Abs(inner)) =
        term.find_atom(&|atom| matches!(atom, Atom::Abs(inner) if hides_a_sum(inner)))
    {
        let term = inner.written();
        return search.by(goal, Step::Cases { term });
    }
    let mut failure = Stuck::at(goal);
    let roots = added_roots(region, term);
    if !roots.is_empty() {
        attempt!(
            failure,
            HALF,
            squared(search, goal, &roots, &(&roots - term))
        );
    }
    attempt!(failure, THE_REST, by_every_letter(search, goal, term));
    Err(failure)
}

/// Squares both sides of `larger >= smaller`, where the smaller is not negative.
fn squared(search: &Search, goal: &Goal, larger: &Term, smaller: &Term) -> Found {
    if goal.region.require(smaller, Signs::NONNEGATIVE).is_err() {
        let cases = Step::Cases {
            term: smaller.written(),
        };
        return search.by_then(goal, cases, &|case, subgoal| match case {
            0 => squared(search, subgoal, larger, smaller),
            _ => {
                let part = larger.written();
                search.by(subgoal, Step::Sum { part })
            }
        });
    }
    let square = Step::Compare {
        smaller: smaller.written(),
        through: Through::Power(2),
    };
    search.by_then(goal, square, &|index, subgoal| match index {
        0 => search.prove(subgoal),
        _ => by_every_letter(search, subgoal, subgoal.as_sign()?.0),
    })
}

fn by_every_letter(search: &Search, goal: &Goal, term: &Term) -> Found {
    let mut letters = letters_in_order(&goal.region);
    // If a marginal stands among the laws, the sum that defines it is taken last.
    let mut after_a_sum = goal
        .region
        .indexed()
        .iter()
        .skip_while(|variable| variable.as_sum().is_none());
    if after_a_sum.any(|variable| letter_of(variable).is_some()) {
        letters.reverse();
    }
    smoothed(search, goal, term, &|smooth| {
        over_letters(search, smooth, &letters)
    })
}

/// A root has no tangent at 0, so each sum under one is first moved away from 0.
pub fn smoothed(search: &Search, goal: &Goal, term: &Term, then: &dyn Fn(&Goal) -> Found) -> Found {
    let region = &goal.region;
    let shift = region.fresh("eps");
    let mut shifted = Vec::new();
    for sum in sums_in(region, term) {
        if region.require_smooth(term, &sum.name).is_err() {
            shifted.push((sum.name.clone(), Term::var(&sum.name) + Term::var(&shift)));
        }
    }
    if shifted.is_empty() {
        return then(goal);
    }
    let wider = region.extended(&shift, Range::closed(Rat::ZERO, Rat::ONE))?;
    let perturb = Step::Perturb {
        term: wider.substitute(term, &shifted)?.written(),
        var: shift,
    };
    search.by_then(goal, perturb, &|_, subgoal| then(subgoal))
}

/// Takes these letters in turn. A sum over any other letter is by now a constant.
pub fn over_letters(search: &Search, goal: &Goal, letters: &[Letter]) -> Found {
    let term = goal.as_sign()?.0;
    let Some((&letter, inner)) = letters.split_first() else {
        return in_ratios(search, goal, term);
    };
    let plane = Plane::of(&goal.region, term, letters)?;
    if plane.weights.is_empty() {
        return over_letters(search, goal, inner);
    }
    let mut failure = Stuck::at(goal);
    let laws = laws_of(&goal.region, &plane, letter);
    let is_constant = goal.region.letters_of(&plane.rest).is_empty()
        && Plane::of(&goal.region, &plane.rest, inner)?
            .weights
            .is_empty();
    // A constant that is not negative may be no help.
    if !plane.rest.is_empty()
        && is_constant
        && goal.region.require(&plane.rest, Signs::NONNEGATIVE).is_ok()
    {
        attempt!(
            failure,
            THIRD,
            letterwise(search, goal, letters, &plane, &[])
        );
    }
    attempt!(
        failure,
        HALF,
        by_tangents(search, goal, letters, &plane, &laws)
    );
    if plane.rest.is_empty() {
        attempt!(
            failure,
            THE_REST,
            letterwise(search, goal, letters, &plane, &[])
        );
    }
    for law in laws.iter().rev().filter(|_| !plane.rest.is_empty()) {
        let spread = [(law.clone(), plane.rest.clone())];
        attempt!(
            failure,
            HALF,
            letterwise(search, goal, letters, &plane, &spread)
        );
    }
    if let Ok(laws) = <[Name; 2]>::try_from(laws) {
        attempt!(
            failure,
            THE_REST,
            by_chords(search, goal, inner, &plane, laws)
        );
    }
    if let [inner] = inner {
        attempt!(
            failure,
            THE_REST,
            conditionally(search, goal, [letter, *inner], &plane)
        );
    }
    Err(failure)
}

/// The step for the first of `letters`, with these multiples of its laws, and what follows it.
fn letterwise(
    search: &Search,
    goal: &Goal,
    letters: &[Letter],
    plane: &Plane,
    multiples: &[(Name, Term)],
) -> Found {
    let step = letterwise_step(letters[0], plane, multiples);
    search.by_then(goal, step, &|index, subgoal| match index {
        0 => over_letters(search, subgoal, &letters[1..]),
        _ => in_ratios(search, subgoal, subgoal.as_sign()?.0),
    })
}

/// Where no tangent will do, the ratio of the laws may be taken to have two values.
pub fn by_chords(
    search: &Search,
    goal: &Goal,
    inner: &[Letter],
    plane: &Plane,
    laws: [Name; 2],
) -> Found {
    // Each such letter costs two variables. More than one is within reach only for polynomials.
    let is_rational = |(name, _): &(Name, Term)| {
        let core = flattened(&goal.region, name).and_then(|(_, summand)| Ok(summand.cleared()?.1));
        core.is_ok_and(|core| is_polynomial(&core))
    };
    if inner.len() > usize::from(plane.weights.iter().all(is_rational)) {
        return Err(Stuck::at(goal));
    }
    let step = Step::Chords {
        weights: written_weights(plane, &[(laws[1].clone(), plane.rest.clone())]),
        ends: ["low", "high"].map(|stem| goal.region.fresh(stem)),
        laws,
    };
    search.by_then(goal, step, &|_, subgoal| {
        over_letters(search, subgoal, inner)
    })
}

/// Subtracts the tangent of the summand at the point where the laws of the letter agree.
fn by_tangents(
    search: &Search,
    goal: &Goal,
    letters: &[Letter],
    plane: &Plane,
    laws: &[Name],
) -> Found {
    let Some((reference, others)) = laws.split_last() else {
        return Err(Stuck::at(goal));
    };
    let (mut goal, mut steps) = (goal.clone(), Vec::new());
    let (mut multiples, mut of_reference) = (Vec::new(), plane.rest.clone());
    for law in others {
        let mut slope = Term::zero();
        for (over, summand) in slope_at_equality(&goal.region, plane, letters[0], law)? {
            slope = slope + summed(&mut goal, &mut steps, &over, summand)?;
        }
        of_reference = of_reference + &slope;
        multiples.push((law.clone(), -slope));
    }
    if multiples.iter().all(|(_, slope)| slope.is_empty()) {
        return Err(Stuck::at(&goal));
    }
    multiples.push((reference.clone(), of_reference));
    steps.extend(letterwise(search, &goal, letters, plane, &multiples)?);
    Ok(steps)
}

/// The sum of a term over some letters. If there are any, a step gives that sum a name.
fn summed(
    goal: &mut Goal,
    steps: &mut Vec<Step>,
    over: &Letters,
    summand: Term,
) -> Result<Term, Stuck> {
    if over.is_empty() || summand.is_empty() {
        return Ok(summand);
    }
    let name = goal.region.fresh("slope");
    let step = Step::Abbreviate {
        name: name.clone(),
        over: over.iter().copied().collect(),
        summand: summand.written(),
    };
    *goal = apply(goal, &step)?.swap_remove(0);
    steps.push(step);
    Ok(Term::var(&name))
}
