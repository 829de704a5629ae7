//! A claim about a pair, from one or two classical inequalities.

use pinsker_kernel::Goal;
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Claim, Comparison, Parsed, Setting};

use super::tree::Tree;
use crate::search::library::{lemmas, says_the_same};
use crate::search::prove::{apply, combination, prove_goal};

/// A direct proof is better than a citation, unless it costs more than this.
const LONG: u64 = 12;
/// The work for the arithmetic that joins the lemmas, and for the proof of each.
const JOINING: u64 = 60_000;
const LEMMA: u64 = 600_000;

/// A proof from one or two lemmas of the library. If the `statement` is one of them, only those
/// before it are cited, so that the proofs go in no circle.
pub fn by_library(
    tree: &Tree,
    statement: &Parsed,
    shortened: &dyn Fn(Tree) -> Tree,
) -> Option<Tree> {
    let (Claim::Compare(claim), _) = tree.goal.as_statement().ok()? else {
        return None;
    };
    if claim.setting() != Setting::PAIR || tree.cost() <= LONG {
        return None;
    }

    let is_circular = |lemma: &Comparison| {
        statement
            .claim
            .links()
            .iter()
            .chain([claim])
            .any(|link| says_the_same(link, lemma))
    };
    let mut known = Vec::new();
    for lemma in lemmas() {
        if lemma.claim.links().iter().any(is_circular) {
            break;
        }
        if lemma.setting() == Setting::PAIR && lemma.domain.ranges.is_empty() {
            known.extend(lemma.claim.links());
        }
    }

    // Each lemma alone, and then each pair.
    let mut choices = Vec::from_iter(known.iter().map(|&only| vec![only]));
    for (place, &second) in known.iter().enumerate() {
        choices.extend(known[..place].iter().map(|&first| vec![first, second]));
    }
    choices
        .iter()
        .find_map(|cited| by_lemmas(tree, claim, cited, shortened))
}

/// A proof from the `cited` lemmas, if they cover the claim's parts and it is clearly the shorter.
fn by_lemmas(
    tree: &Tree,
    claim: &Comparison,
    cited: &[&Comparison],
    shortened: &dyn Fn(Tree) -> Tree,
) -> Option<Tree> {
    for part in &claim.parts() {
        if !cited.iter().any(|lemma| lemma.parts().contains(part)) {
            return None;
        }
    }
    let step = combination(&tree.goal, cited.iter().copied().cloned().collect())?;
    let goals = apply(&tree.goal, &step).ok()?;

    // The last goal joins the lemmas. It decides the length, so it is proved first.
    let ending = shortened(searched(goals.last()?, JOINING)?);
    if ending.cost() + 3 >= tree.cost() {
        return None;
    }

    let mut ending = Some(ending);
    Tree::by(&tree.goal, step, |index, subgoal| {
        if index + 1 == goals.len() {
            ending.take()
        } else {
            searched(subgoal, LEMMA)
        }
    })
}

/// The search's proof of the goal, within so much `work`.
fn searched(goal: &Goal, work: u64) -> Option<Tree> {
    let steps = meter::within(work, None, || prove_goal(goal)).ok()?;
    Tree::of(goal.clone(), &mut steps.iter())
}
