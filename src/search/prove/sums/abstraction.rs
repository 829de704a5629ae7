//! From a goal about sums to one about real numbers.

use pinsker_kernel::language::Name;
use pinsker_kernel::{Goal, Step};

use crate::search::prove::search::Search;
use crate::search::prove::stuck::Found;

/// Takes the quantities for any numbers. Facts about the others that are `kept` may be used.
pub fn abstractly(search: &Search, goal: &Goal, kept: &[Name]) -> Found {
    let parameters = goal
        .region
        .ranges()
        .keys()
        .filter(|name| goal.region.indexed_as(name).is_none());
    let term = goal.as_sign()?.0;
    let kept = parameters
        .chain(kept)
        .filter(|name| !term.mentions(name))
        .cloned()
        .collect();
    search.by(goal, Step::Abstract { kept })
}
