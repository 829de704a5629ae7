//! Bounds a sum by the means of a function: Jensen's inequality, a chord, and data processing.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::Name;
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, NamedLetter, Region, Step, SymbolRole, Zeros, variable_name};

use super::bounds::{may_replace, with_bound};
use super::linear::termwise::{Sums, term_by_term};
use super::reals::as_real_numbers;
use super::shapes::{
    bound_alphabets, generic_box, mean_of, names_of, new_letters, one_sum, sums_in, term_at,
};
use crate::budget::MOST;
use crate::search::numeric::Samples;
use crate::search::prove::attempt::apply;
use crate::search::prove::conditions::peel_closed_ends;
use crate::search::prove::search::{Search, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};

/// The most sums that are bounded so, one after another.
const MAX_BOUNDED: usize = 2;

pub fn by_means(search: &Search, goal: &Goal, samples: &Samples) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut failure = Stuck::at(goal);
    for sum in sums_in(region, term) {
        let letters = new_letters(region, &bound_alphabets(region, &sum));
        for bound in bounds_on(region, &sum, &letters) {
            let excess = Term::var(&sum) - &bound;
            let excess = if samples.refute(&excess)? {
                -excess
            } else {
                excess
            };
            if !excess.is_empty()
                && !samples.refute(&excess)?
                && may_replace(goal, term, &sum, &bound, samples)?
            {
                attempt!(failure, MOST, bounding(search, goal, &sum, &bound, &excess));
            }
        }
    }
    Err(failure)
}

/// The bound is proved last, since it may well be of no use.
fn bounding(search: &Search, goal: &Goal, sum: &Name, bound: &Term, excess: &Term) -> Found {
    let lemma = Step::Lemma {
        term: excess.written(),
        strict: false,
        everywhere: false,
    };
    let Ok(goals) = apply(goal, &lemma) else {
        // A mean at an end of its range is a case of its own.
        let is_closed_in = |goal: &Goal, var: &Name| {
            let range = goal.region.range(var);
            range.is_ok_and(|range| *range != range.interior())
        };
        let var = bound
            .variables()
            .into_iter()
            .find(|var| is_closed_in(goal, var))
            .ok_or_else(Stuck::default)?;
        let split = peel_closed_ends(&goal.region, &var).ok_or_else(Stuck::default)?;
        return search.by_then(goal, split, &|_, piece| match is_closed_in(piece, &var) {
            true => search.prove_screened(piece),
            false => bounding(search, piece, sum, bound, excess),
        });
    };

    let bounded = || with_bound(search, &goals[1], goals[1].as_sign()?.0, sum, bound);
    let rest = nested(&search.bounds, MAX_BOUNDED, bounded)?;
    let shown = term_by_term(
        search,
        &goals[0],
        &Samples::of(&goals[0])?,
        Sums::AreAnyNumbers,
    )
    .or_else(|_| MOST.of_work(|| by_two_tangents(search, &goals[0], sum)))
    .or_else(|_| search.prove(&goals[0]))?;
    Ok([vec![lemma], shown, rest].concat())
}

/// Data processing, for a summand φ(p,q) of degree 1 and a function g in [0,1] with the means a and
/// b. With the weight g, φ is compared with its tangent plane at (a,b), and with the weight 1 - g
/// with that at (1-a,1-b).
fn by_two_tangents(search: &Search, goal: &Goal, sum: &Name) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let letters = new_letters(region, &bound_alphabets(region, sum));
    let summand = term_at(region, sum, &names_of(&letters));
    let masses = masses_in(region, &summand);
    let mut functions = with_means(region, &masses, &letters).into_iter();
    let (function, means) = functions
        .find(|(_, means)| {
            means
                .iter()
                .all(|mean| mean.variables().is_subset(&term.variables()))
        })
        .ok_or_else(Stuck::default)?;

    let generic = generic_box(region, &Vec::from_iter(means.iter().chain([&summand])));
    let (direction, _) = term.linear_in(sum).ok_or_else(Stuck::default)?;
    let complements = Vec::from_iter(means.iter().map(|mean| Term::one() - mean));
    let mut parts = Vec::new();
    for (weight, point) in [
        (Term::var(&function), means),
        (Term::one() - Term::var(&function), complements),
    ] {
        let is_inside = !point.iter().any(Term::is_empty);
        let point = Vec::from_iter(masses.iter().cloned().zip(point));
        let mut excess = summand.clone();
        for mass in masses.iter().filter(|_| is_inside) {
            let slope = generic.substitute_checked(&summand.derivative(mass)?, &point)?;
            excess = excess - slope.times(&Term::var(mass))?;
        }
        parts.push((weight.clone(), weight.times(&excess)?.times(&direction)?));
    }
    with_each_part(search, goal, &letters, &parts)
}

/// Takes from the goal the sum of each summand, which has the nonnegative weight as a factor.
fn with_each_part(
    search: &Search,
    goal: &Goal,
    letters: &[NamedLetter],
    parts: &[(Term, Term)],
) -> Found {
    let Some(((weight, summand), later)) = parts.split_first() else {
        return as_real_numbers(search, goal);
    };
    let divide = Step::Factor {
        factor: weight.written(),
        power: 1,
    };
    let step = one_sum(letters, &[], summand, Zeros::Divided);
    search.by_all(goal, step, &|premise| match premise.region.letters().len()
        > goal.region.letters().len()
    {
        true => search
            .by(premise, divide.clone())
            .or_else(|_| search.prove(premise)),
        false => with_each_part(search, premise, letters, later),
    })
}

fn masses_in(region: &Region, summand: &Term) -> Vec<Name> {
    let is_mass =
        |name: &Name| matches!(region.symbols().role(name), Some(SymbolRole::Mass { .. }));
    Vec::from_iter(summand.variables().into_iter().filter(is_mass))
}

/// Each function at the letters, with its means under these masses, if the goal has them all.
fn with_means(region: &Region, masses: &[Name], letters: &[NamedLetter]) -> Vec<(Name, Vec<Term>)> {
    let alphabets = Vec::from_iter(letters.iter().map(|letter| letter.alphabet.clone()));
    let mut found = Vec::new();
    for (name, symbol) in region.symbols().iter() {
        let is_function = matches!(symbol.role, SymbolRole::Function | SymbolRole::Event);
        if !is_function || symbol.alphabets != alphabets {
            continue;
        }
        let function = variable_name(name, &names_of(letters));
        let mean = |mass: &Name| {
            let mean = mean_of(region, &Term::var(&function), &Term::var(mass), letters)?;
            Some(region.read(&mean.written()).unwrap_or(mean))
        };
        if let Some(means) = masses.iter().map(mean).collect() {
            found.push((function, means));
        }
    }
    found
}

/// Expressions in the means of one function that may bound the sum, from either side.
fn bounds_on(region: &Region, sum: &Name, letters: &[NamedLetter]) -> Vec<Term> {
    let (symbols, names) = (region.symbols(), names_of(letters));
    let summand = term_at(region, sum, &names);
    let masses = masses_in(region, &summand);

    let mut bounds = Vec::new();
    for (function, means) in with_means(region, &masses, letters) {
        let range = symbols
            .application(&function)
            .and_then(|applied| applied.symbol.natural.bounds());
        let generic = generic_box(region, &Vec::from_iter(means.iter().chain([&summand])));
        let at = |values: Vec<(Name, Term)>| {
            let value = generic.substitute_checked(&summand, &values).ok()?;
            (!symbols.depends_on(&value, letters)).then_some(value)
        };
        match (&masses[..], &means[..], range) {
            // The mean of a convex function is between its value at the mean, and its chord there.
            ([law], [mean], range) if summand.mentions(&function) => {
                let value =
                    |point: Term| at(vec![(law.clone(), Term::one()), (function.clone(), point)]);
                let chord = |(lo, hi): (&Rat, &Rat)| {
                    let (left, right) = (value(lo.clone().into())?, value(hi.clone().into())?);
                    let share = (mean - Term::from(lo.clone())).scaled(&(hi - lo).recip());
                    Some(&left + share.times(&(right - &left)).ok()?)
                };
                bounds.extend(range.filter(|(lo, hi)| lo < hi).and_then(chord));
                bounds.extend(value(mean.clone()));
            }
            // A divergence is at least that of a bit that is 1 with the function for its chance.
            ([p, q], [a, b], Some((lo, hi))) if !lo.is_negative() && *hi <= Rat::ONE => {
                // A product of powers has no formula at a mean of 0, and is 0 there.
                let value = |first: Term, second: Term| {
                    let is_zero = first.is_empty() || second.is_empty();
                    at(vec![(p.clone(), first), (q.clone(), second)]).or(is_zero.then(Term::zero))
                };
                let terms =
                    value(a.clone(), b.clone()).zip(value(Term::one() - a, Term::one() - b));
                bounds.extend(terms.map(|(one, zero)| one + zero));
            }
            _ => {}
        }
    }
    bounds
}
