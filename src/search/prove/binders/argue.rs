//! The order in which the rules for a statement with binders are tried.

use pinsker_kernel::language::{Binder, Comparison, Expr, Relation, Set};
use pinsker_kernel::{Generalisation, Goal, Stated, Step};

use super::facts::{Effort, Facts, by_citing, is_denial};
use super::premises::{Premises, add_terms, argued_lemmas, is_infinite_binder};
use crate::budget::{HALF, MOST, THE_REST};
use crate::search::prove::attempt::apply;
use crate::search::prove::search::{Search, attempt, mostly, nested};
use crate::search::prove::stuck::{Found, Stuck};

/// The most steps that leave statements, one after another.
const MAX_NESTED: usize = 10;
/// The most sums, or optima, of one claim that are tried.
const MAX_PLACES: usize = 3;

/// Whether writing out the definitions cannot be the first step, or would ignore what is offered.
pub fn needs_argument(search: &Search, goal: &Goal) -> bool {
    let Ok(stated) = Stated::of(goal) else {
        return false;
    };
    let is_inside = |side: &Expr| side.descendants().skip(1).any(is_infinite_binder);
    let mut sides = stated.comparisons().into_iter().flat_map(Comparison::sides);
    let mut sets = goal.region.domain().declared.into_iter();
    search.arguments.get() > 0
        || search
            .offered
            .iter()
            .any(|lemma| lemma.setting().is_declared())
        || !search.offered_values.is_empty()
        || sets.any(|(_, set)| matches!(set, Set::RealFunctions(..)))
        || sides.any(is_inside)
        || argued_lemmas(search, &stated).next().is_some()
}

pub fn by_argument(search: &Search, goal: &Goal) -> Found {
    let stated = Stated::of(goal)?;
    nested(&search.arguments, MAX_NESTED, || {
        by_each_rule(search, goal, &stated)
    })
}

fn by_each_rule(search: &Search, goal: &Goal, stated: &Stated) -> Found {
    let mut failure = Stuck::at(goal);
    let mut premises = Premises::of(search, stated);
    for reference in premises.for_claim() {
        attempt!(
            failure,
            THE_REST,
            mostly(|| by_citing(search, goal, stated, &reference))
        );
    }

    // These two steps lose nothing.
    if matches!(stated.claim.left.as_binder(), Some((Binder::ForAll, ..))) {
        return search.by(
            goal,
            Step::Fix {
                hypothesis: None,
                place: 0,
            },
        );
    }
    for (index, known) in stated.given.iter().enumerate() {
        let step = Step::Fix {
            hypothesis: Some(index),
            place: 0,
        };
        let is_promise =
            known.as_condition().is_none() && known.sides().into_iter().any(is_infinite_binder);
        if is_promise && !is_denial(stated, known) && apply(goal, &step).is_ok() {
            return search.by(goal, step);
        }
    }

    // What is quick to rule out goes first. A step that loses nothing then gets the most work.
    let facts = Facts::about(goal, stated, &mut premises);
    attempt!(
        failure,
        THE_REST,
        mostly(|| facts.prove(search, goal, Effort::Linear))
    );
    if let Some(step) = termwise_step(goal, stated) {
        attempt!(failure, THE_REST, mostly(|| search.by(goal, step)));
    }
    if let Some(step) = optimum_to_open(goal, stated, &premises) {
        attempt!(failure, THE_REST, mostly(|| search.by(goal, step)));
    }
    let is_promise =
        |known: &Comparison| matches!(known.left.as_binder(), Some((Binder::Exists, ..)));
    if let Some(index) = stated.given.iter().position(is_promise) {
        attempt!(
            failure,
            MOST,
            search.by(
                goal,
                Step::Fix {
                    hypothesis: Some(index),
                    place: 0
                }
            )
        );
    }
    attempt!(failure, HALF, facts.prove(search, goal, Effort::Full));

    if stated.claim.relation == Relation::Equal {
        attempt!(failure, MOST, in_both_directions(search, goal, stated));
    }
    Err(failure)
}

/// The step to the terms of some sums, if they are all the sums of the claim, and are compared.
fn termwise_step(goal: &Goal, stated: &Stated) -> Option<Step> {
    let is_sum = |part: &&Expr| matches!(part.as_binder(), Some((Binder::Sum | Binder::Mean, ..)));
    let sums = Vec::from_iter(stated.claim.parts().into_iter().filter(is_sum));
    let step = Step::Letterwise { place: 0 };
    let terms = apply(goal, &step).ok()?.remove(0);

    let kept = terms.as_statement().ok()?.0.links()[0].parts();
    let is_kept = |sum: &&&Expr| {
        kept.iter()
            .any(|other| other.is_same_up_to_bound_names(sum))
    };
    let opened = sums.len() - sums.iter().filter(is_kept).count();
    let is_alone = stated.claim.sides().into_iter().any(|side| is_sum(&side));
    (opened == sums.len() && (opened > 1 || is_alone)).then_some(step)
}

/// The first optimum of the claim of which no lemma speaks, or else the first.
fn optimum_to_open(goal: &Goal, stated: &Stated, premises: &Premises) -> Option<Step> {
    let mut steps = Vec::new();
    for place in 0..MAX_PLACES {
        let step = Step::Fix {
            hypothesis: None,
            place,
        };
        let Ok(opened) = apply(goal, &step) else {
            break;
        };
        let kept = opened[0].as_statement().ok()?.0.links()[0].parts();
        let mut lost = stated.claim.parts();
        lost.retain(|term| {
            !kept
                .iter()
                .any(|other| other.is_same_up_to_bound_names(term))
        });
        if !lost.into_iter().any(|term| premises.has_lemma_about(term)) {
            return Some(step);
        }
        steps.push(step);
    }
    steps.into_iter().next()
}

fn in_both_directions(search: &Search, goal: &Goal, stated: &Stated) -> Found {
    let [left, right] = stated.claim.sides();
    let at_most = |smaller: &Expr, larger: &Expr| {
        Comparison::new(smaller.clone(), Relation::AtMost, larger.clone()).to_string()
    };
    let mut terms = Vec::new();
    add_terms(&stated.claim, &mut terms);
    let step = Generalisation {
        terms: Vec::from_iter(terms.iter().map(Expr::to_string)),
        hypotheses: Vec::new(),
        lemmas: vec![at_most(left, right), at_most(right, left)],
    };
    search.by(goal, Step::Generalise(step))
}
