//! A claim about a pair, from one or two classical inequalities.

use super::elementary::by_squaring;
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Claim, Comparison, Expr, Name, Parsed, Setting, Statement};
use pinsker_kernel::{Choice, Goal, Invocation, Step, variable_name};

use super::tree::Tree;
use crate::notation;
use crate::search::library::{lemmas, says_the_same};
use crate::search::prove::{apply, combination, prove_goal};

/// A direct proof is better than a citation, unless it costs more than this.
const LONG: u64 = 12;
/// The work for the arithmetic that joins the lemmas, and for the proof of each.
const JOINING: u64 = 60_000;
const LEMMA: u64 = 2_000_000;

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
    // Each other part of a lemma must be one that the second lemma bounds.
    let count = |part: &Expr| {
        cited
            .iter()
            .chain([&claim])
            .filter(|link| link.parts().contains(&part))
            .count()
    };
    if cited
        .iter()
        .flat_map(|lemma| lemma.parts())
        .any(|part| count(part) < 2)
    {
        return None;
    }
    by_combining(tree, cited, shortened).or_else(|| by_invoking(tree, cited, shortened))
}

/// For a claim whose larger side stays finite, so that its definitions must first settle the cases
/// in which a divergence is not.
fn by_invoking(
    tree: &Tree,
    cited: &[&Comparison],
    shortened: &dyn Fn(Tree) -> Tree,
) -> Option<Tree> {
    if !matches!(tree.step, Step::Expand(_)) {
        return None;
    }
    let candidate = Tree::by(&tree.goal, tree.step.clone(), |index, goal| {
        let old = &tree.premises[index];
        match goal.as_sign().is_ok() && old.cost() > LONG {
            true => invoking(goal, cited, shortened),
            false => Tree::of(goal.clone(), &mut old.steps().iter()),
        }
    })?;
    (candidate.cost() + 3 < tree.cost()).then_some(candidate)
}

/// A proof by the `cited` lemmas, at the laws P and Q, and then by the rules for real numbers.
fn invoking(goal: &Goal, cited: &[&Comparison], shortened: &dyn Fn(Tree) -> Tree) -> Option<Tree> {
    let Some((lemma, later)) = cited.split_first() else {
        let kept = Vec::from_iter(goal.region.ranges().keys().cloned());
        let joined = |real: &Goal| searched(real, LEMMA);
        let ending = Tree::by(goal, Step::Abstract { kept }, |_, real| {
            by_squaring(real, joined).or_else(|| joined(real))
        });
        return ending.map(shortened);
    };

    let letters = vec![Name::from("x")];
    let law = |name: &str| Choice::Table {
        entry: Expr::var(&variable_name(name, &letters)),
        letters: letters.clone(),
    };
    let step = Step::Invoke(Invocation {
        lemma: notation::parse(&Statement::new(lemma.to_string())).ok()?,
        alphabets: vec![
            goal.region
                .symbols()
                .application("P")?
                .symbol
                .alphabets
                .clone(),
        ],
        values: vec![law("P"), law("Q")],
    });

    // The lemma is proved only if the rest can be.
    let goals = apply(goal, &step).ok()?;
    let cases = goals[1..]
        .iter()
        .map(|case| invoking(case, later, shortened));
    let mut cases = cases.collect::<Option<Vec<Tree>>>()?.into_iter();
    Tree::by(goal, step, |index, subgoal| match index {
        0 => searched(subgoal, LEMMA),
        _ => cases.next(),
    })
}

fn by_combining(
    tree: &Tree,
    cited: &[&Comparison],
    shortened: &dyn Fn(Tree) -> Tree,
) -> Option<Tree> {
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
