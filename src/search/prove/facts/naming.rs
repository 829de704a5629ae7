//! Changes of variable that lose nothing: a variable that its facts pin to one value, and a new
//! name for a root.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{End, Range, Side};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Goal, Instantiation, Signs, Step};

use super::board::Board;
use super::sides::Route;
use crate::search::prove::stuck::Stuck;

/// Puts its value for a variable whose lower bound is also an upper bound.
pub fn with_pinned_variable(goal: &Goal, board: &Board) -> Result<Option<Route>, Stuck> {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    for var in term.variables() {
        let range = region.range(&var)?;
        let ends = Vec::from_iter(range.lower().into_iter().chain(range.upper()));
        for slack in &board.inequalities {
            let Some((slope, rest)) = slack.linear_in(&var) else {
                continue;
            };
            let Some(slope) = slope.as_rat().filter(|slope| !slope.is_zero()) else {
                continue;
            };
            let value = rest.scaled(&-slope.recip());
            let is_end = value.as_rat().is_some_and(|value| ends.contains(&&value));
            if !is_end && !board.inequalities.contains(&-slack) {
                continue;
            }

            let (var, value, new) = (var.clone(), value.written(), None);
            if region.is_nonpositive(slack)
                && let Some(route) = Route::at(goal).then(Step::Solve { var, value, new })
            {
                return Ok(Some(route));
            }
        }
    }
    Ok(None)
}

/// Names c√x, where a logarithm has 1 - c√x and so needs a condition on x.
pub fn with_root_named(goal: &Goal) -> Option<Route> {
    let (region, term) = (&goal.region, goal.as_sign().ok()?.0);
    for argument in term.atoms().into_iter().filter_map(Atom::argument) {
        let root = Term::one() - argument;
        let ([var], [(monomial, _)]) = (&Vec::from_iter(root.variables())[..], root.summands())
        else {
            continue;
        };
        if monomial.exponent(&Atom::Var(var.clone())) != Rat::HALF {
            continue;
        }

        let end = |side: Side| {
            let (value, distance) = match side {
                Side::Lower => (Rat::ZERO, &root),
                Side::Upper => (Rat::ONE, argument),
            };
            let signs = region.require(distance, Signs::NONNEGATIVE).ok()?;
            let closed = signs.includes(Signs::ZERO);
            Some(End { value, closed })
        };
        let range = Range {
            lo: Some(end(Side::Lower)?),
            hi: Some(end(Side::Upper)?),
        };

        let new = region.fresh("z");
        let scale = region
            .quotient(&Term::var(var), &root.times(&root).ok()?)
            .ok()?;
        let value = scale
            .times(&Term::var(&new).integer_power(&2.into()).ok()?)
            .ok()?;
        return Route::at(goal).then(Step::Solve {
            var: var.clone(),
            value: value.written(),
            new: Some(Instantiation {
                var: new,
                range,
                value: root.written(),
            }),
        });
    }
    None
}
