//! A goal in the divergences, entropies and means of named laws: the order of the methods.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Function, Letter, Name};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Goal, Indexed, Signs, Step, Through};

use super::abstraction::abstractly;
use super::facts::by_facts;
use super::leaves::at_one_letter;
use super::letters::smoothed;
use super::means::{by_discriminant, by_jensen, on_two_letters};
use super::multipliers::letter_by_letter;
use crate::budget::{HALF, THE_REST, THIRD};
use crate::search::numeric::solve;
use crate::search::prove::attempt::apply;
use crate::search::prove::search::{Search, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::summands::{added_roots, letters_in_order, quantities_in};

/// If every summand is a multiple of the logarithm of a quantity, those that are subtracted.
fn smaller_of_logarithms(term: &Term, hides_one: &dyn Fn(&Term) -> bool) -> Option<Term> {
    let is_logarithm = |(atom, _): &(Atom, Rat)| matches!(atom, Atom::Apply(Function::Log, inner) if hides_one(inner));
    let mut summands = term.summands().iter();
    let subtracted = summands
        .clone()
        .filter(|(_, own)| own.is_negative())
        .cloned();
    summands
        .all(|(own, _)| own.factors().iter().any(is_logarithm))
        .then(|| -subtracted.collect::<Term>())
}

/// For a goal in extremes alone: one of them is a ratio at some letter, and there the others
/// bound the masses.
fn at_extreme(search: &Search, goal: &Goal, term: &Term) -> Found {
    let (extremes, mut failure) = (quantities_in(&goal.region, term), Stuck::at(goal));
    for own in extremes
        .iter()
        .filter(|_| extremes.iter().all(|own| own.bound().is_some()))
    {
        let ratio = own
            .bound()
            .and_then(|bound| solve(bound, &own.name, &goal.region));
        let put = Step::Solve {
            var: own.name.clone(),
            value: ratio.ok_or_else(Stuck::default)?.written(),
            new: None,
        };
        let at_letter = |there: &Goal| {
            search.by_then(there, put.clone(), &|_, last| {
                at_one_letter(search, last, last.as_sign()?.0)
            })
        };
        let step = Step::Attained {
            extreme: own.name.clone(),
        };
        attempt!(
            failure,
            HALF,
            search.by_then(goal, step, &|_, there| at_letter(there))
        );
    }
    Err(failure)
}

pub fn of_named_laws(search: &Search, goal: &Goal, term: &Term) -> Found {
    let region = &goal.region;
    let hides_one = |inner: &Term| !quantities_in(region, inner).is_empty();
    if let Some(Atom::Abs(inner)) =
        term.find_atom(&|atom| matches!(atom, Atom::Abs(inner) if hides_one(inner)))
    {
        let term = inner.written();
        return nested(&search.kinks, 6, || search.by(goal, Step::Cases { term }));
    }
    let mut failure = Stuck::at(goal);
    attempt!(failure, THIRD, abstractly(search, goal, &[]));
    attempt!(failure, HALF, through_channel(search, goal, term));
    attempt!(failure, HALF, on_two_letters(search, goal, term));
    attempt!(failure, HALF, by_facts(search, goal, term));
    // What is no sum cannot be taken letter by letter, unless it bounds each letter.
    if quantities_in(region, term)
        .iter()
        .any(|own| own.as_sum().is_none() && own.bound().is_none())
    {
        return Err(failure);
    }
    attempt!(failure, HALF, by_discriminant(search, goal, term));
    let roots = added_roots(region, term);
    if !roots.is_empty() {
        attempt!(
            failure,
            HALF,
            nested(&search.squarings, 1, || without_roots(
                search,
                goal,
                &roots,
                &(&roots - term)
            ))
        );
    }
    if let Some(smaller) = smaller_of_logarithms(term, &hides_one) {
        let raise = Step::Compare {
            smaller: smaller.written(),
            through: Through::Exp,
        };
        attempt!(
            failure,
            THIRD,
            nested(&search.squarings, 1, || search.by(goal, raise))
        );
    }
    attempt!(failure, THIRD, at_extreme(search, goal, term));
    let letters = letters_in_order(region);
    attempt!(
        failure,
        HALF,
        smoothed(search, goal, term, &|own| letter_by_letter(
            search, own, &letters
        ))
    );
    attempt!(failure, THE_REST, by_jensen(search, goal, term));
    Err(failure)
}

/// Squares both sides of `larger >= smaller`. If the smaller is negative, nothing is to show.
fn without_roots(search: &Search, goal: &Goal, larger: &Term, smaller: &Term) -> Found {
    if goal.region.require(smaller, Signs::NONNEGATIVE).is_ok() {
        return search.by(
            goal,
            Step::Compare {
                smaller: smaller.written(),
                through: Through::Power(2),
            },
        );
    }
    search.by_then(
        goal,
        Step::Cases {
            term: smaller.written(),
        },
        &|case, subgoal| match case {
            0 => without_roots(search, subgoal, larger, smaller),
            _ => search.by(
                subgoal,
                Step::Sum {
                    part: larger.written(),
                },
            ),
        },
    )
}

/// Data processing. The sum at the input is spread over the outputs by the rows of the channel,
/// and at each output it is then above its tangent: that is the log-sum inequality.
fn through_channel(search: &Search, goal: &Goal, term: &Term) -> Found {
    let region = &goal.region;
    let letter = |own: &Indexed| {
        own.as_sum()
            .and_then(|(over, _)| over.first().copied().filter(|_| over.len() == 1))
    };
    let mut sums = quantities_in(region, term);
    let is_after = |own: &&Indexed| {
        own.as_sum()
            .is_some_and(|(_, summand)| !quantities_in(region, summand).is_empty())
    };
    sums.sort_by_key(is_after);
    let [before, after] = sums[..] else {
        return Err(Stuck::default());
    };
    let (Some(input), Some(output), Some((weight, _))) =
        (letter(before), letter(after), term.linear_in(&before.name))
    else {
        return Err(Stuck::default());
    };
    let is_row =
        |own: &&Indexed| own.is_mass_of(output) && own.letters.contains(&input) && input != output;
    let row = &region
        .indexed()
        .iter()
        .find(is_row)
        .ok_or_else(Stuck::default)?
        .name;
    let summand = before.as_sum().ok_or_else(Stuck::default)?.1;

    let spread = region.fresh("spread");
    let name = Step::Abbreviate {
        name: spread.clone(),
        over: vec![input, output],
        summand: summand.times(&Term::var(row))?.written(),
    };
    let part = weight
        .times(&(Term::var(&before.name) - Term::var(&spread)))?
        .written();
    let take = |letter: Letter, weights: [(&Name, Term); 2]| {
        let weights =
            weights.map(|(name, own): (_, Term)| -> (Name, Expr) { (name.clone(), own.written()) });
        Step::Letterwise {
            letter,
            weights: weights.to_vec(),
        }
    };
    let named = apply(goal, &name)?.swap_remove(0);
    let at_input = take(input, [(&before.name, weight.clone()), (&spread, -&weight)]);
    let at_output = take(output, [(&spread, weight.clone()), (&after.name, -&weight)]);
    let steps = search.by_then(&named, Step::Sum { part }, &|index, own| match index {
        0 => search.by_then(own, at_input.clone(), &|_, inner| {
            let partial = &inner
                .region
                .indexed()
                .last()
                .ok_or_else(Stuck::default)?
                .name;
            search.by(
                inner,
                take(output, [(partial, -&weight), (row, weight.times(summand)?)]),
            )
        }),
        _ => search.by_then(own, at_output.clone(), &|_, inner| {
            letter_by_letter(search, inner, &[input])
        }),
    })?;
    Ok([vec![name], steps].concat())
}
