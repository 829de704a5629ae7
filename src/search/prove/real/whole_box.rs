//! Picks the method for a term on a whole box, by the number of its variables.

use pinsker_kernel::Goal;
use pinsker_kernel::terms::Term;

use super::algebraic::factorise;
use super::line::in_one_variable;
use super::space::in_several_variables;
use crate::search::prove::forms::{SMALL, is_polynomial};
use crate::search::prove::search::Search;
use crate::search::prove::stuck::{Found, Stuck};

/// Proves a term that has its sign on the whole box.
pub fn on_whole_box(search: &Search, goal: &Goal, term: &Term) -> Found {
    let variables = Vec::from_iter(term.variables());
    // Clearing the denominators of a large term only makes it harder to enclose.
    let keep_whole =
        variables.len() == 1 && term.weight() > SMALL && !is_polynomial(&term.cleared()?.1);
    if !keep_whole && let Some(found) = factorise(search, goal, term)? {
        return found;
    }

    match &variables[..] {
        [] => Err(Stuck::at(goal)),
        [var] => in_one_variable(search, goal, term, var),
        variables => in_several_variables(search, goal, term, variables),
    }
}
