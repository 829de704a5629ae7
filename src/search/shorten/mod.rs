//! Looks briefly for a proof that is quicker to read.
//!
//! Steps go in, and steps for the same statement come out. Nothing here is trusted.

mod citing;
mod elementary;
mod tangent;
mod tree;

use elementary::{by_calculus, by_squaring, by_tangents, outright};
pub use tangent::Tangent;
use tree::Tree;

use pinsker_kernel::exact::{meter, with_room};
use pinsker_kernel::language::Parsed;
use pinsker_kernel::{Goal, Step};

/// The work that one idea may take at one goal.
const IDEA: u64 = 150_000;
/// A proof that costs no more than this is left as it is.
const SHORT: u64 = 3;

/// Another proof of the same goal.
type Idea<'a> = &'a dyn Fn(&Tree) -> Option<Tree>;

/// Steps for the same statement that cost a reader less, if any are found.
pub fn shorten(statement: &Parsed, steps: &[Step]) -> Option<Vec<Step>> {
    let tree = Tree::of(Goal::root(statement), &mut steps.iter())?;
    let before = tree.steps();
    Some(shortened(tree, statement).steps()).filter(|after| *after != before)
}

/// The goals are taken from the root down, since a new idea there replaces the most.
fn shortened(mut tree: Tree, statement: &Parsed) -> Tree {
    if tree.cost() <= SHORT || meter::remaining() < IDEA {
        return tree;
    }

    let goal = tree.goal.clone();
    let ideas: [Idea; 5] = [
        &|_| outright(&goal),
        &without_its_step,
        &|_| by_squaring(&goal, outright),
        &|_| by_tangents(&goal, statement),
        &|_| by_calculus(&goal),
    ];
    for idea in ideas {
        if let Some(candidate) = meter::within(IDEA, None, || idea(&tree))
            && candidate.cost() < tree.cost()
        {
            tree = candidate;
        }
    }

    tree.improve_premises(|premise| with_room(|| shortened(premise, statement)));
    let joined = meter::within(IDEA, None, || with_common_step_first(&tree));
    tree = joined
        .filter(|joined| joined.cost() <= tree.cost())
        .unwrap_or(tree);
    citing::by_library(&tree, statement, &|premise| shortened(premise, statement)).unwrap_or(tree)
}

/// A lemma or a division into cases is of no use if one premise's proof works without it.
fn without_its_step(tree: &Tree) -> Option<Tree> {
    let is_optional = matches!(
        tree.step,
        Step::Lemma { .. }
            | Step::Cases { .. }
            | Step::Trichotomy { .. }
            | Step::Split { .. }
            | Step::Sum { .. }
            | Step::Member { .. }
            | Step::Obtain { .. }
    );
    if !is_optional {
        return None;
    }

    let mut premises = tree.premises.iter().rev().take(3);
    premises.find_map(|premise| Tree::of(tree.goal.clone(), &mut premise.steps().iter()))
}

/// A step that each case starts with is taken once, before the range is divided.
fn with_common_step_first(tree: &Tree) -> Option<Tree> {
    let (Step::Split { .. }, [first, others @ ..]) = (&tree.step, &tree.premises[..]) else {
        return None;
    };
    let is_rewriting = |step: &Step| matches!(step, Step::Factor { .. } | Step::Compare { .. });
    if !is_rewriting(&first.step) || !others.iter().all(|case| is_rewriting(&case.step)) {
        return None;
    }

    let (_, sides) = first.premises.split_last()?;
    let mut steps = vec![first.step.clone()];
    steps.extend(sides.iter().flat_map(Tree::steps));
    steps.push(tree.step.clone());
    for case in &tree.premises {
        steps.extend(case.premises.last()?.steps());
    }
    Tree::of(tree.goal.clone(), &mut steps.iter())
}
