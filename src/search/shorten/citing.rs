//! A claim about a pair, from one or two classical inequalities.

use pinsker_kernel::Goal;
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Claim, Comparison, Parsed, Setting};

use super::tree::Tree;
use crate::search::library::{lemmas, says_the_same};
use crate::search::prove::{apply, combination, prove_goal};

/// A proof of its own is better than a citation, unless it costs more than this.
const LONG: u64 = 18;
/// The work for the arithmetic that joins the lemmas, and for the proof of each.
const JOINING: u64 = 60_000;
const LEMMA: u64 = 600_000;

/// No lemma is cited in a proof of itself, which is the `statement`.
pub fn by_library(
    tree: &Tree,
    statement: &Parsed,
    shortened: &dyn Fn(Tree) -> Tree,
) -> Option<Tree> {
    let (Claim::Compare(claim), _) = tree.goal.as_statement().ok()? else {
        return None;
    };
    (claim.setting() == Setting::PAIR && tree.cost() > LONG).then_some(())?;
    let is_circular = |lemma: &Comparison| {
        statement
            .claim
            .links()
            .iter()
            .chain([claim])
            .any(|link| says_the_same(link, lemma))
    };
    let known = lemmas()
        .iter()
        .filter(|lemma| lemma.setting() == Setting::PAIR && lemma.domain.ranges.is_empty());
    let known = Vec::from_iter(
        known
            .flat_map(|lemma| lemma.claim.links())
            .filter(|lemma| !is_circular(lemma)),
    );
    let pairs =
        (0..known.len()).flat_map(|second| (0..second).map(move |first| vec![first, second]));
    let mut choices = (0..known.len()).map(|only| vec![only]).chain(pairs);
    let searched = |subgoal: &Goal, work| {
        Tree::of(
            subgoal.clone(),
            &mut meter::within(work, None, || prove_goal(subgoal))
                .ok()?
                .iter(),
        )
    };
    choices.find_map(|choice| {
        let cited = Vec::from_iter(choice.iter().map(|&index| known[index].clone()));
        let covers = claim
            .parts()
            .iter()
            .all(|part| cited.iter().any(|lemma| lemma.parts().contains(part)));
        let step = covers.then(|| combination(&tree.goal, cited))??;
        let goals = apply(&tree.goal, &step).ok()?;
        let mut ending = Some(shortened(searched(goals.last()?, JOINING)?))
            .filter(|ending| ending.cost() + 3 < tree.cost());
        ending.as_ref()?;
        Tree::by(&tree.goal, step, |index, subgoal| {
            if index + 1 == goals.len() {
                ending.take()
            } else {
                searched(subgoal, LEMMA)
            }
        })
    })
}
