//! Bounds a sum by the means of a function: Jensen's inequality, a chord, and data processing.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::Name;
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, NamedLetter, Region, Step, SymbolRole, variable_name};

use super::bounds::{may_replace, with_bound};
use super::linear::termwise::{Sums, term_by_term};
use super::shapes::{
    bound_alphabets, generic_box, mean_of, names_of, new_letters, sums_in, term_at,
};
use crate::budget::MOST;
use crate::search::numeric::Samples;
use crate::search::prove::attempt::apply;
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
        let is_closed = |var: &Name| {
            goal.region
                .range(var)
                .is_ok_and(|range| *range != range.interior())
        };
        let var = bound
            .variables()
            .into_iter()
            .find(is_closed)
            .ok_or_else(Stuck::default)?;
        let mean = Term::var(&var);
        return search.dissect(goal, &mean.times(&(Term::one() - &mean))?, true);
    };

    let bounded = || with_bound(search, &goals[1], goals[1].as_sign()?.0, sum, bound);
    let rest = nested(&search.bounds, MAX_BOUNDED, bounded)?;
    let shown = term_by_term(
        search,
        &goals[0],
        &Samples::of(&goals[0])?,
        Sums::AreAnyNumbers,
    );
    Ok([
        vec![lemma],
        shown.or_else(|_| search.prove(&goals[0]))?,
        rest,
    ]
    .concat())
}

/// Expressions in the means of one function that may bound the sum, from either side.
fn bounds_on(region: &Region, sum: &Name, letters: &[NamedLetter]) -> Vec<Term> {
    let (symbols, names) = (region.symbols(), names_of(letters));
    let summand = term_at(region, sum, &names);
    let mut masses = Vec::from_iter(summand.variables());
    masses.retain(|name| matches!(symbols.role(name), Some(SymbolRole::Mass { .. })));

    let mut bounds = Vec::new();
    for (name, symbol) in symbols.iter() {
        let is_function = matches!(symbol.role, SymbolRole::Function | SymbolRole::Event);
        if !is_function || symbol.alphabets != bound_alphabets(region, sum) {
            continue;
        }
        let function = variable_name(name, &names);
        let mean = |mass: &Name| mean_of(region, &Term::var(&function), &Term::var(mass), letters);
        let Some(means) = masses.iter().map(mean).collect::<Option<Vec<_>>>() else {
            continue;
        };

        let generic = generic_box(region, &Vec::from_iter(means.iter().chain([&summand])));
        let at = |values: Vec<(Name, Term)>| {
            let value = generic.substitute_checked(&summand, &values).ok()?;
            (!symbols.depends_on(&value, letters)).then_some(value)
        };
        match (&masses[..], &means[..], symbol.natural.bounds()) {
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
                let value =
                    |first: Term, second: Term| at(vec![(p.clone(), first), (q.clone(), second)]);
                let terms =
                    value(a.clone(), b.clone()).zip(value(Term::one() - a, Term::one() - b));
                bounds.extend(terms.map(|(one, zero)| one + zero));
            }
            _ => {}
        }
    }
    bounds
}
