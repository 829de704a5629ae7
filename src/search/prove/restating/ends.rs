//! Proves a statement inside the ranges of its variables, and then at each closed end.

use pinsker_kernel::language::Comparison;
use pinsker_kernel::{Goal, Step};

use crate::budget::{HALF, THE_REST};
use crate::search::prove::attempt::apply;
use crate::search::prove::conditions::peel_closed_ends;
use crate::search::prove::search::{Search, attempt};
use crate::search::prove::stuck::{Found, Stuck};

/// The faces of a box are too many beyond this.
const MAX_CLOSED: usize = 4;

/// The step that gives the closed ends of one variable pieces of their own.
fn split_of(goal: &Goal) -> Option<Step> {
    let (_, given) = goal.as_statement().ok()?;
    let whole = Vec::from_iter(given.iter().filter_map(Comparison::whole_variable));
    let real = goal
        .region
        .ranges()
        .keys()
        .filter(|var| !whole.contains(var));

    let splits = Vec::from_iter(real.filter_map(|var| peel_closed_ends(&goal.region, var)));
    splits
        .first()
        .filter(|_| splits.len() <= MAX_CLOSED)
        .cloned()
}

pub fn has_closed_end(goal: &Goal) -> bool {
    split_of(goal).is_some()
}

pub fn apart_from_ends(search: &Search, goal: &Goal) -> Found {
    let Some(split) = split_of(goal) else {
        return search.prove(goal);
    };
    let Step::Split { ranges, .. } = &split else {
        return Err(Stuck::at(goal));
    };
    let pieces = apply(goal, &split)?;

    // The inside is the likeliest to fail, so it goes first.
    let mut proofs = vec![Vec::new(); pieces.len()];
    let inside = usize::from(ranges[0].as_point().is_some());
    proofs[inside] = apart_from_ends(search, &pieces[inside])?;
    for place in (0..pieces.len()).filter(|place| *place != inside) {
        proofs[place] = on_face(search, &pieces[place])?;
    }
    Ok([vec![split], proofs.concat()].concat())
}

fn on_face(search: &Search, goal: &Goal) -> Found {
    let mut failure = Stuck::at(goal);
    if has_closed_end(goal) {
        attempt!(failure, HALF, search.prove(goal));
    }
    attempt!(failure, THE_REST, apart_from_ends(search, goal));
    Err(failure)
}
