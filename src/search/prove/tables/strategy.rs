//! The order in which the methods for tables are tried.

use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Goal, Step};

use super::bounds::{
    by_facts, by_isolating, by_one_term, extreme_of_facts, extreme_to_attain, where_attained,
    with_all_terms,
};
use super::choices::by_choosing;
use super::comparisons::by_comparisons;
use super::emptiness::by_emptiness;
use super::lemmas::by_lemmas;
use super::reals::as_real_numbers;
use super::shapes::{IN_MOMENTS, extremes_in, sums_in};
use super::termwise::term_by_term;
use crate::budget::{HALF, THE_REST, THIRD};
use crate::search::numeric::{Samples, constraints};
use crate::search::prove::attempt::apply;
use crate::search::prove::search::{Search, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};

/// The most goals about tables, each left by the one before it.
const MAX_NESTED: usize = 12;

pub fn of_tables(search: &Search, goal: &Goal, term: &Term) -> Found {
    let found = nested(&search.of_tables, MAX_NESTED, || {
        by_each_method(search, goal, term)
    });
    if std::env::var_os("TRACE").is_some() {
        eprintln!(
            "{}{} {} {:?}",
            " ".repeat(search.of_tables.get() * 2),
            if found.is_ok() { "OK" } else { "NO" },
            crate::notation::goal_text(goal),
            found.as_ref().err().and_then(|stuck| stuck.reason.clone())
        );
    }
    found
}

fn by_each_method(search: &Search, goal: &Goal, term: &Term) -> Found {
    let region = &goal.region;
    let mut failure = Stuck::at(goal);
    let samples = Samples::of(goal)?;

    // The samples know nothing of universal facts, so a goal that fails on them needs one.
    if samples.refute(term)? {
        return by_choosing(search, goal);
    }
    if term.as_rat().is_some() {
        return by_emptiness(search, goal);
    }

    let has_sums = !sums_in(region, term).is_empty();
    if has_sums && apply(goal, &IN_MOMENTS).is_ok_and(|left| left.is_empty()) {
        return Ok(vec![IN_MOMENTS]);
    }
    let is_last_resort = !has_sums && extremes_in(region, term).is_empty();
    attempt!(
        failure,
        if is_last_resort { THE_REST } else { THIRD },
        as_real_numbers(search, goal)
    );

    if has_sums && apply(goal, &IN_MOMENTS).is_ok_and(|left| left[0].subject != goal.subject) {
        let next = |_, normal: &Goal| as_real_numbers(search, normal);
        attempt!(failure, THIRD, search.by_then(goal, IN_MOMENTS, &next));
    }

    if let Some(inner) = kink_of_sums(goal, term) {
        return search.by(
            goal,
            Step::Cases {
                term: inner.written(),
            },
        );
    }
    if let Some(extreme) = extreme_to_attain(goal, &samples)?.or_else(|| extreme_of_facts(goal)) {
        attempt!(failure, THE_REST, where_attained(search, goal, &extreme));
    }

    if samples.points.is_empty() {
        attempt!(
            failure,
            HALF,
            with_all_terms(search, goal, &|informed| as_real_numbers(search, informed))
        );
        attempt!(failure, HALF, by_emptiness(search, goal));
        return Err(failure);
    }

    attempt!(failure, THIRD, by_one_term(search, goal, &samples));
    if has_sums {
        attempt!(failure, HALF, term_by_term(search, goal, &samples));
        attempt!(failure, HALF, by_comparisons(search, goal, &samples));
        let prove = |bound: &Goal| term_by_term(search, bound, &Samples::of(bound)?);
        attempt!(failure, HALF, by_isolating(search, goal, &samples, &prove));
    }
    attempt!(
        failure,
        HALF,
        by_facts(search, goal, &constraints(region), &samples)
    );
    attempt!(
        failure,
        HALF,
        with_all_terms(search, goal, &|informed| as_real_numbers(search, informed))
    );

    attempt!(failure, HALF, by_choosing(search, goal));
    attempt!(failure, THE_REST, by_lemmas(search, goal));
    Err(failure)
}

/// What stands in an absolute value that has a sum or an extreme.
fn kink_of_sums<'a>(goal: &Goal, term: &'a Term) -> Option<&'a Term> {
    let region = &goal.region;
    let has_sums =
        |inner: &Term| !sums_in(region, inner).is_empty() || !extremes_in(region, inner).is_empty();
    let is_kink = |atom: &Atom| matches!(atom, Atom::Abs(inner) if has_sums(inner));
    term.find_atom(&is_kink)?.argument()
}
