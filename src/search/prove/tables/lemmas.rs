//! Cites a lemma about two laws, for two laws that a sum of the goal compares.

use pinsker_kernel::language::{Expr, Name, Parsed, Setting};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Choice, Goal, Invocation, NamedLetter, Region, Step, SymbolRole};

use super::bounds::by_facts;
use super::reals::as_real_numbers;
use super::shapes::{bound_alphabets, names_of, new_letters, sums_in, term_at};
use super::termwise::term_by_term;
use crate::budget::{HALF, THIRD};
use crate::search::library;
use crate::search::numeric::{Samples, constraints};
use crate::search::prove::attempt::apply;
use crate::search::prove::citations::prove_lemma;
use crate::search::prove::search::{Search, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};

/// The most lemmas that are cited, one after another.
const MAX_CITED: usize = 1;

/// Two laws on the same letters, by their masses there.
#[derive(PartialEq)]
struct Pair {
    letters: Vec<NamedLetter>,
    masses: [Name; 2],
}

fn pairs_in(region: &Region, term: &Term) -> Vec<Pair> {
    let symbols = region.symbols();
    let mut pairs = Vec::new();
    for sum in sums_in(region, term) {
        let letters = new_letters(region, &bound_alphabets(region, &sum));
        let names = names_of(&letters);
        let mut masses = Vec::from_iter(term_at(region, &sum, &names).variables());
        masses.retain(|mass| {
            symbols
                .application(mass)
                .is_some_and(|applied| match applied.symbol.role {
                    SymbolRole::Mass { inputs } => applied.letters[inputs..] == names,
                    SymbolRole::Moment { .. } => applied.letters.ends_with(&names),
                    _ => false,
                })
        });

        for first in &masses {
            for second in masses.iter().filter(|second| *second != first) {
                let pair = Pair {
                    letters: letters.clone(),
                    masses: [first.clone(), second.clone()],
                };
                if !pairs.contains(&pair) {
                    pairs.push(pair);
                }
            }
        }
    }
    pairs
}

fn invocation(lemma: &Parsed, pair: &Pair) -> Step {
    let law = |mass: &Name| Choice::Table {
        letters: names_of(&pair.letters),
        entry: Expr::var(mass),
        positive: None,
    };
    Step::Invoke(Invocation {
        lemma: lemma.clone(),
        alphabets: vec![
            pair.letters
                .iter()
                .map(|letter| letter.alphabet.clone())
                .collect(),
        ],
        values: pair.masses.iter().map(law).collect(),
    })
}

pub fn by_lemmas(search: &Search, goal: &Goal) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut failure = Stuck::at(goal);
    let is_of_pair =
        |lemma: &&Parsed| lemma.setting() == Setting::PAIR && lemma.domain.ranges.is_empty();
    let classical = library::lemmas()
        .iter()
        .take_while(|lemma| !search.citing.contains(lemma));
    let known = constraints(region);

    for lemma in search.offered.iter().chain(classical).filter(is_of_pair) {
        for pair in pairs_in(region, term) {
            let step = invocation(lemma, &pair);
            let Ok(goals) = apply(goal, &step) else {
                continue;
            };

            let with_fact = |case: &Goal| {
                let mut failure = Stuck::at(case);
                let mut facts = constraints(&case.region);
                facts.retain(|fact| !known.contains(fact));
                attempt!(failure, THIRD, as_real_numbers(search, case));
                let samples = Samples::of(case)?;
                attempt!(failure, HALF, term_by_term(search, case, &samples));
                attempt!(failure, HALF, by_facts(search, case, &facts, &samples));
                Err(failure)
            };

            // The lemma is proved last, and so only if it has helped.
            let cite = || {
                let mut steps = Vec::new();
                for case in &goals[1..] {
                    steps.extend(with_fact(case)?);
                }
                Ok([vec![step.clone()], prove_lemma(search, lemma)?, steps].concat())
            };
            attempt!(failure, HALF, nested(&search.cited, MAX_CITED, cite));
        }
    }
    Err(failure)
}
