//! Picks a method by the form of the goal.

use pinsker_kernel::language::Parsed;
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Step, Subject};

use super::conditions::{dissect, resolve_absolute_value, supply};
use super::facts::{after_calculus, before_calculus};
use super::forms::{conditions, is_transcendental, varying_lambert};
use super::memory::Memory;
use super::real::hypotheses::under_hypotheses;
use super::real::lambert::solve_for_lambert;
use super::real::power_mean::by_power_mean;
use super::real::whole_box::on_whole_box;
use super::restating::{
    apart_from_ends, carried_over, has_closed_end, summand_by_summand, with_fewer_hypotheses,
};
use super::search::{Methods, Search, attempt, search_within};
use super::statement::of_statement;
use super::stuck::{Found, Stuck};
use super::tables::of_tables;
use crate::budget::{HALF, QUARTER, Share, THE_REST};

static METHODS: Methods = Methods {
    prove: by_form,
    supply,
    dissect,
};

/// The steps that prove a statement, which may cite those that are `offered`.
pub fn find_proof(statement: &Parsed, offered: &[Parsed], memory: &Memory) -> Found {
    search_within(&METHODS, statement, offered, &[], memory, Search::prove)
}

/// As `find_proof`, through a statement that says a little more or a little less.
pub fn find_proof_nearby(statement: &Parsed, offered: &[Parsed], memory: &Memory) -> Found {
    let mut failure = Stuck::default();
    if let Some(lemmas) = summand_by_summand(statement) {
        attempt!(
            failure,
            HALF,
            find_proof(statement, &[offered, &lemmas].concat(), memory)
        );
    }

    let weaker = with_fewer_hypotheses(statement);
    let has_ends = has_closed_end(&Goal::root(statement));
    for (place, fewer) in weaker.iter().enumerate() {
        let share = Share::one_in(weaker.len() - place + usize::from(has_ends));
        attempt!(
            failure,
            share,
            carried_over(find_proof(fewer, offered, memory)?, fewer, statement)
        );
    }
    if has_ends {
        attempt!(
            failure,
            THE_REST,
            search_within(&METHODS, statement, offered, &[], memory, apart_from_ends)
        );
    }
    Err(failure)
}

/// The steps that prove a goal inside a proof.
pub fn prove_goal(goal: &Goal) -> Found {
    Search::new(&METHODS).prove(goal)
}

/// As `prove_goal`, with lemmas that may be cited.
pub fn prove_goal_using(goal: &Goal, offered: &[Parsed], memory: &Memory) -> Found {
    let mut search = Search::new(&METHODS);
    (search.offered, search.memory) = (offered.to_vec(), memory.clone());
    search.prove(goal)
}

fn by_form(search: &Search, goal: &Goal) -> Found {
    match &goal.subject {
        Subject::Statement { claim, given } => of_statement(search, goal, claim, given),
        Subject::Curvature { .. } => search.by(goal, Step::Differentiate),
        Subject::Sign { term, .. } => of_sign(search, goal, term),
    }
}

fn of_sign(search: &Search, goal: &Goal, term: &Term) -> Found {
    if goal.region.has_symbols() {
        return of_tables(search, goal, term);
    }

    // Absolute values go first, since the other methods need a smooth term.
    if let Some(found) = resolve_absolute_value(search, goal, term) {
        return found;
    }

    let mut failure = Stuck::at(goal);
    if let Some(w) = varying_lambert(term) {
        attempt!(failure, HALF, solve_for_lambert(search, goal, term, w));
    }
    if term.variables().len() > 1 {
        attempt!(failure, HALF, by_power_mean(search, goal, term));
    }
    attempt!(failure, THE_REST, before_calculus(search, goal, term));

    let by_calculus = || match conditions(&goal.region).next() {
        Some(_) => under_hypotheses(search, goal, term),
        None => on_whole_box(search, goal, term),
    };
    let is_fresh = search.derivatives.get() == 0 && search.cuts.get() == 0;
    let found = if is_fresh && term.variables().len() > 1 && is_transcendental(term) {
        let glance = QUARTER.of_work(by_calculus);
        if glance.is_ok() {
            return glance;
        }
        attempt!(failure, HALF, after_calculus(search, goal, term));
        match glance {
            Err(stuck) if stuck.exhausted => by_calculus(),
            settled => settled,
        }
    } else {
        by_calculus()
    };
    found.map_err(|stuck| Stuck {
        exhausted: stuck.exhausted || failure.exhausted,
        ..stuck
    })
}
