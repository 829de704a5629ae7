//! Picks a method by the form of the goal.

use pinsker_kernel::language::Parsed;
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Step, Subject};

use super::conditions::{dissect, resolve_absolute_value, supply};
use super::forms::{conditions, varying_lambert};
use super::memory::Memory;
use super::real::hypotheses::under_hypotheses;
use super::real::lambert::solve_for_lambert;
use super::real::power_mean::by_power_mean;
use super::real::whole_box::on_whole_box;
use super::search::{Methods, Search, attempt, search_within};
use super::statement::of_statement;
use super::stuck::{Found, Stuck};
use super::tables::of_tables;
use crate::budget::HALF;

static METHODS: Methods = Methods {
    prove: by_form,
    supply,
    dissect,
};

/// The steps that prove a statement, which may cite those that are `offered`.
pub fn find_proof(statement: &Parsed, offered: &[Parsed], memory: &Memory) -> Found {
    search_within(&METHODS, statement, offered, &[], memory)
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
    if conditions(&goal.region).next().is_some() {
        return under_hypotheses(search, goal, term);
    }
    on_whole_box(search, goal, term).map_err(|stuck| Stuck {
        exhausted: stuck.exhausted || failure.exhausted,
        ..stuck
    })
}
