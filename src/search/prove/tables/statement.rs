//! The first step for a statement about tables: its names become their definitions.

use pinsker_kernel::language::Comparison;
use pinsker_kernel::{Goal, Step};

use crate::search::prove::attempt::apply;
use crate::search::prove::search::Search;
use crate::search::prove::stuck::Found;

/// Whether the statement has declarations or binders.
pub fn has_tables(goal: &Goal, claim: &Comparison, given: &[Comparison]) -> bool {
    let is_declared = |comparison: &Comparison| {
        use pinsker_kernel::language::Object;
        let moved = std::env::var("MOVED").unwrap_or_default();
        comparison.setting().is_declared()
            || (comparison.generator().is_none()
                && match comparison.setting().main_object() {
                    Some(Object::Several | Object::Function) => moved.contains('l'),
                    Some(Object::Laws) => moved.contains('p'),
                    _ => false,
                })
    };
    !goal.region.domain().declared.is_empty() || given.iter().chain([claim]).any(is_declared)
}

/// Uses each hypothesis that the kernel can read. Those about real variables have been assumed.
pub fn by_expanding(search: &Search, goal: &Goal, given: &[Comparison]) -> Found {
    let all = Vec::from_iter((0..given.len()).filter(|&index| !given[index].setting().is_real()));
    let expand = |hypotheses: &[usize]| Step::Expand {
        hypotheses: hypotheses.to_vec(),
    };
    if all.is_empty() || apply(goal, &expand(&all)).is_ok() {
        return search.by(goal, expand(&all));
    }

    let mut usable = Vec::new();
    for index in all {
        usable.push(index);
        if apply(goal, &expand(&usable)).is_err() {
            usable.pop();
        }
    }
    search.by(goal, expand(&usable))
}
