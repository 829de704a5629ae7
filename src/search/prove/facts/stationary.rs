//! Puts for a variable the point at which the goal is least, where the slope can be solved for it.

use pinsker_kernel::language::{Expr, Name, Range};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Region, Signs};

use super::board::Board;
use crate::budget::HALF;
use crate::search::numeric::{Survey, solve};
use crate::search::prove::real::ratios::Lemma;
use crate::search::prove::search::{Search, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};

/// The most variables that are removed, one after another.
const MAX_REMOVED: usize = 4;

pub fn at_stationary_point(search: &Search, goal: &Goal, board: &Board) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut failure = Stuck::at(goal);

    let mut points = Vec::new();
    for var in term.variables() {
        // At a constant point the lemma would be the goal again.
        if let Some(point) = solve(&term.derivative(&var)?, &var, region)
            && !point.variables().is_empty()
            && region.require_defined(&point).is_ok()
            && let Ok(least) = region.substitute_checked(term, &[(var.clone(), point.clone())])
            && board.seems_nonnegative(&least)?
        {
            points.push((var, point, least));
        }
    }

    points.sort_by_key(|(_, _, least)| least.weight());
    for (var, point, least) in &points {
        let step = || from_point(search, goal, var, point, least);
        attempt!(failure, HALF, nested(&search.removals, MAX_REMOVED, step));
    }
    Err(failure)
}

/// The term less its least value is a lemma about the ratio of the variable to the point, or about
/// their difference. The other variables are most often a factor of that lemma.
fn from_point(search: &Search, goal: &Goal, var: &Name, point: &Term, least: &Term) -> Found {
    let (region, (term, strict)) = (&goal.region, goal.as_sign()?);
    let mut lemma = Lemma::on(goal);
    let value = if is_positive(region, point) && is_positive(region, &Term::var(var)) {
        let ratio = lemma.bind("w", Expr::var(var) / point.written())?;
        point.times(&Term::var(&ratio))?
    } else {
        let shift = lemma.bind_within("w", Range::default(), Expr::var(var) - point.written())?;
        point + Term::var(&shift)
    };

    let excess = (lemma.region).substitute_checked(term, &[(var.clone(), value)])? - least;
    let on_box = lemma.region.unconditional();
    if strict || Survey::of(&excess, &on_box)?.negative.is_some() {
        return Err(Stuck::at(goal));
    }
    search.by(goal, lemma.step(excess.written(), &Term::one()))
}

fn is_positive(region: &Region, term: &Term) -> bool {
    region.require(term, Signs::POSITIVE).is_ok()
}
