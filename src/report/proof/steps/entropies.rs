//! The step that derives a claim about random variables from Shannon's inequalities.

use std::collections::BTreeSet;

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Comparison, Expr, Measure, Name, Relation};
use pinsker_kernel::{Abstraction, Citation, Inequality, Replica};

use super::objects::{by_arithmetic, premises};
use super::writer::{Writer, new_target};
use crate::report::proof::goals::{Place, Target};
use crate::report::proof::text::{Math, Phrase, say};

fn cited(place: &Place, citation: &Citation) -> Phrase {
    let values = citation
        .lemma
        .domain
        .names()
        .zip(citation.values.iter().cloned());
    let changed = values.filter(|(name, value)| **name != *value.to_string());
    let changes =
        Vec::from_iter(changed.map(|(name, value)| {
            say!("{} for {}", place.math(&value), Math::of(&Expr::var(&name)))
        }));
    let lemma = Phrase::listed(
        citation.lemma.claim.links().iter().map(Math::comparison),
        "and",
    );
    match changes.is_empty() {
        true => say!("Use {}", lemma),
        false => say!("Use {}, with {}", lemma, Phrase::listed(changes, "and")),
    }
}

fn combination(parts: impl Iterator<Item = (Rat, Expr)>) -> Expr {
    let add = |sum: Option<Expr>, (weight, part): (Rat, Expr)| {
        let scaled = if weight.abs() == Rat::ONE {
            part
        } else {
            Expr::rational(&weight.abs()) * part
        };
        Some(match (sum, weight.is_negative()) {
            (None, false) => scaled,
            (None, true) => -scaled,
            (Some(sum), false) => sum + scaled,
            (Some(sum), true) => sum - scaled,
        })
    };
    parts.fold(None, add).unwrap_or(Expr::integer(0))
}

/// I(A;B|C) = H(A,C) + H(B,C) - H(A,B,C) - H(C), or H(A|C) = H(A,C) - H(C). `None` for a joint
/// entropy.
fn in_joint_entropies(measure: &Measure) -> Option<Math> {
    let Measure {
        of, with, given, ..
    } = measure;
    let groups = match (with.is_empty(), given.is_empty()) {
        (true, true) => return None,
        (true, false) => vec![(1, vec![of, given]), (-1, vec![given])],
        (false, _) => vec![
            (1, vec![of, given]),
            (1, vec![with, given]),
            (-1, vec![of, with, given]),
            (-1, vec![given]),
        ],
    };

    let mut parts = Vec::new();
    for (sign, lists) in groups {
        let names = BTreeSet::from_iter(lists.into_iter().flatten().cloned());
        if !names.is_empty() {
            let (of, with, given) = (Vec::from_iter(names), Vec::new(), Vec::new());
            let joint = Measure {
                of,
                with,
                given,
                divergence: None,
            };
            parts.push((Rat::from(sign), joint.written()));
        }
    }
    Some(Math::of(&measure.written()).equals(Math::of(&combination(parts.into_iter()))))
}

pub fn entropies(writer: Writer, place: &Place, step: &Abstraction, target: Target) -> Phrase {
    let aliases = Vec::from_iter(
        step.measures
            .iter()
            .map(|(name, measure)| (name.clone(), measure.written())),
    );
    let (mut said, mut lemmas) = premises(writer, place);
    let mut last = lemmas.pop().expect("the rule leaves the claim");
    for Replica { new, of, over } in &step.copies {
        let [new, of, over] = [new, of, over].map(|names| Math::of(&Expr::names(names.clone())));
        said.push(say!(
            "Given {}, draw {} with the law of {}, independently of all else (the copy lemma). ",
            over,
            new,
            of
        ));
    }
    let given = place
        .goal()
        .as_statement()
        .map(|(_, given)| given.to_vec())
        .unwrap_or_default();
    let mut identities: Vec<Vec<(Rat, Name)>> = Vec::new();
    for Inequality { sum, by, plus } in &step.inequalities {
        // An identity serves for both directions.
        let opposite = Vec::from_iter(sum.iter().map(|(weight, name)| (-weight, name.clone())));
        if by.is_empty() && identities.contains(&opposite) {
            continue;
        }
        let sign = if by.is_empty() { "" } else { " >= 0" };
        identities.extend(by.is_empty().then(|| sum.to_vec()));

        // An identity that is the whole claim may be the chain rule itself.
        if by.is_empty()
            && target.is_claim()
            && step
                .inequalities
                .iter()
                .all(|other| other.by.is_empty() && other.plus.is_empty())
        {
            let mut used = step.measures.clone();
            used.retain(|(name, _)| sum.iter().any(|(_, other)| other == name));
            let equations = used
                .iter()
                .filter_map(|(_, measure)| in_joint_entropies(measure));
            let equations = Phrase::listed(equations, "and").within("In joint entropies, {}. ");
            if !equations.is_empty() {
                said.push(equations);
                continue;
            }
        }

        let sum = combination(
            sum.iter()
                .map(|(weight, name)| (weight.clone(), Expr::var(name).substitute(&aliases))),
        );
        let by = combination(
            by.iter()
                .map(|(weight, measure)| (weight.clone(), measure.written())),
        );
        said.push(match sum == by {
            true => say!("As always, {}. ", Math::of(&sum).then(sign)),
            false => say!(
                "By the chain rule, {}. ",
                Math::comparison(&Comparison::new(sum, Relation::Equal, by)).then(sign)
            ),
        });
        let used = Vec::from_iter(
            plus.iter()
                .filter_map(|(_, index)| Some(Math::comparison(given.get(*index)?))),
        );
        if !used.is_empty() {
            said.push(say!("By hypothesis, {}. ", Phrase::listed(used, "and")));
        }
    }
    for cited_step in &step.cites {
        said.push(say!(
            "{}, for the two laws that {} compares",
            cited(place, &cited_step.citation),
            Math::of(&cited_step.of.written())
        ));
        if !cited_step.processed.is_empty() {
            said.push(say!(
                ", and the channel that draws {}",
                Math::of(&Expr::names(cited_step.processed.clone()))
            ));
        }
        said.push(". ".into());
    }
    for lemma in &lemmas {
        said.push(say!("¶{}¶", writer.prove(lemma, new_target(lemma, place))));
    }

    last.speller.aliases = aliases;
    match said.is_empty() {
        true => say!(
            "No information is negative. {}",
            writer.prove(&last, target)
        ),
        false => say!(
            "{}{}",
            said,
            by_arithmetic(writer, place, &last, None, target)
        ),
    }
}
