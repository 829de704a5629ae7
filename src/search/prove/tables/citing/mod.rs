//! Cites a lemma of the library, or of the user, at tables that the goal has.
//!
//! | File | The lemma is about |
//! |---|---|
//! | `pairs.rs` | two laws that the goal compares |
//! | `functions.rs` | any functions, which are solved for from the goal's summands |
//! | `rescaled.rs` | a function with values in [0,1], where the goal's has other bounds |

mod functions;
mod pairs;
mod rescaled;

use std::cmp::Reverse;

use pinsker_kernel::language::{Comparison, Name, Parsed, Relation};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Signs, Step};

use self::rescaled::Bounded;
pub use self::rescaled::order_of_bounds;
use super::bounds::by_facts;
use super::comparisons::by_comparisons;
use super::linear::termwise::{Sums, term_by_term};
use super::reals::as_real_numbers;
use super::roots::by_squaring_sum;
use super::shapes::{relates_copies, sums_in};
use crate::budget::{HALF, MOST, THE_REST, THIRD};
use crate::search::library;
use crate::search::numeric::{Samples, constraints};
use crate::search::prove::attempt::apply;
use crate::search::prove::citations::{prove_lemma, relevant_lemmas};
use crate::search::prove::forms::is_transcendental;
use crate::search::prove::search::{Search, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};

/// The most lemmas that are cited, one after another.
const MAX_CITED: usize = 3;

/// Which lemmas are tried, and how they are used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cited {
    /// Those about copies of laws, which nothing else ties to those laws.
    OfCopies,
    /// The others, each as a bound that replaces a sum. The samples rule out most of them at once.
    AsBounds,
    AsFacts,
    /// Those of the library about any functions, where each of their sums is one of the goal.
    OfFunctions,
}

pub fn by_lemmas(search: &Search, goal: &Goal, how: Cited) -> Found {
    let is_wanted = match how {
        Cited::OfCopies => relates_copies(goal),
        Cited::AsBounds => search.denials.get() == 0,
        Cited::AsFacts | Cited::OfFunctions => search.denials.get() == 0 && search.cited.get() == 0,
    };
    if !is_wanted {
        return Err(Stuck::default());
    }
    nested(&search.cited, MAX_CITED, || {
        let mut failure = Stuck::at(goal);
        if how == Cited::OfFunctions
            && let Some(bounded) = Bounded::in_goal(goal, is_transcendental)
        {
            let cite =
                |wide: &Goal, bounded: &Bounded| by_each_lemma(search, wide, how, Some(bounded));
            attempt!(failure, MOST, bounded.with_width(search, goal, &cite));
        }
        attempt!(failure, THE_REST, by_each_lemma(search, goal, how, None));
        Err(failure)
    })
}

/// Each step that may help, with the lemma that it cites.
fn candidates<'a>(
    search: &'a Search,
    goal: &Goal,
    how: Cited,
    bounded: Option<&Bounded>,
) -> Result<Vec<(&'a Parsed, Step)>, Stuck> {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut found = Vec::new();
    if how == Cited::OfFunctions {
        for lemma in library::before(&search.citing) {
            let steps = functions::invocations(region, term, lemma, bounded)?;
            // A later lemma about a bounded function is the more general.
            if bounded.is_some() && !steps.is_empty() {
                found.clear();
            }
            found.extend(steps.into_iter().map(|step| (lemma, step)));
        }
        return Ok(found);
    }

    let stated = search
        .statements
        .borrow()
        .last()
        .cloned()
        .unwrap_or_default();
    let sides = Vec::from_iter(stated.iter().flat_map(Comparison::sides).cloned());
    let pairs = pairs::pairs_in(region, term, &Samples::of(goal)?)?;
    for lemma in relevant_lemmas(search, &sides) {
        if lemma.whole_numbers().is_empty() != (how == Cited::OfCopies) {
            let steps = pairs
                .iter()
                .filter_map(|pair| pairs::invocations(region, lemma, pair));
            found.extend(steps.flatten().map(|step| (lemma, step)));
        }
    }
    Ok(found)
}

fn by_each_lemma(search: &Search, goal: &Goal, how: Cited, bounded: Option<&Bounded>) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut failure = Stuck::at(goal);
    let known = constraints(region);
    let new_facts = |case: &Goal| {
        let mut facts = constraints(&case.region);
        facts.retain(|fact| !known.contains(fact) && fact.0.summands().len() > 1);
        facts
    };

    // The lemma is proved last, and so only if it has helped.
    let (mut useful, mut seen) = (Vec::new(), Vec::new());
    for (lemma, step) in candidates(search, goal, how, bounded)? {
        let Ok(mut cases) = apply(goal, &step) else {
            continue;
        };
        cases.remove(0);
        if cases.is_empty() {
            attempt!(
                failure,
                MOST,
                Ok([vec![step], prove_lemma(search, lemma)?].concat())
            );
            continue;
        }

        let facts = Vec::from_iter(cases.iter().flat_map(new_facts));
        let sums = sums_in(region, term);
        let shared_with = |fact: &Term| sums.iter().filter(|sum| fact.mentions(sum)).count();
        let shared = facts
            .iter()
            .map(|(fact, _)| shared_with(fact))
            .max()
            .unwrap_or(0);
        // A power that the normal form does not cancel would bring in a new sum, equal to an old
        // one.
        let is_old = |sum: &Name| region.range(sum).is_ok();
        let is_matched = |case: &Goal| {
            facts
                .iter()
                .all(|(fact, _)| sums_in(&case.region, fact).iter().all(is_old))
        };
        let is_of_goal = shared > 0 && (how != Cited::OfFunctions || cases.iter().all(is_matched));
        if (is_of_goal || bounded.is_some()) && !seen.contains(&facts) {
            useful.push((Reverse(shared), lemma, step, cases));
            seen.push(facts);
        }
    }

    // An equation loses nothing.
    let is_bound = |lemma: &Parsed| lemma.claim.links()[0].relation != Relation::Equal;
    useful.sort_by_key(|(shared, lemma, _, cases)| (*shared, is_bound(lemma), cases.len()));
    for (_, lemma, step, cases) in useful {
        attempt!(failure, MOST, {
            // The cases in which the lemma says something are the likeliest to fail.
            let mut proofs = vec![Vec::new(); cases.len()];
            for is_informed in [true, false] {
                for (case, proof) in cases.iter().zip(&mut proofs) {
                    let facts = new_facts(case);
                    if facts.is_empty() != is_informed {
                        *proof = with_facts(search, case, &facts, how)?;
                    }
                }
            }
            Ok([vec![step], prove_lemma(search, lemma)?, proofs.concat()].concat())
        });
    }
    Err(failure)
}

fn with_facts(search: &Search, goal: &Goal, facts: &[(Term, Signs)], how: Cited) -> Found {
    let samples = Samples::of(goal)?;
    if facts.is_empty() || samples.points.is_empty() {
        return search.prove(goal);
    }

    let mut failure = Stuck::at(goal);
    if how != Cited::AsFacts {
        attempt!(failure, THE_REST, by_facts(search, goal, facts, &samples));
    }
    attempt!(failure, THIRD, as_real_numbers(search, goal));
    let by_same_facts = |squares: &Goal| by_facts(search, squares, facts, &samples);
    attempt!(
        failure,
        MOST,
        by_squaring_sum(search, goal, facts, &by_same_facts)
    );
    if ![Cited::AsBounds, Cited::OfFunctions].contains(&how) {
        attempt!(
            failure,
            HALF,
            term_by_term(search, goal, &samples, Sums::AreAnyNumbers)
        );
        attempt!(failure, HALF, by_comparisons(search, goal, &samples));
    }
    Err(failure)
}
