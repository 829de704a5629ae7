//! Steps by rules that the kernel no longer has. Their goals are proved again.
//!
//! Such a step is not checked, and neither are those that it rests on. All that is taken from them
//! is the lemmas that they cite, which the search may use once it has proved them.

use pinsker_kernel::language::Parsed;
use pinsker_kernel::{Goal, Proof, Step};
use serde::Deserialize;
use serde_json::Value as Json;

use super::evidence::take_with_evidence;
use super::flaw::Flaw;
use super::json::JsonObject;

const RETIRED: [&str; 22] = [
    "any-sample",
    "attained",
    "closed-forms",
    "each-sample",
    "each-update",
    "four-laws",
    "gaussian-channel",
    "informations",
    "jensen",
    "laws",
    "margin",
    "maximiser",
    "order-zero",
    "pair",
    "quadratic",
    "summand",
    "unfold",
    "unfold-jointly",
    "view",
    "weaken",
    "young",
    "young-at-letters",
];

/// A search for the steps that prove a goal, which may cite some lemmas.
pub type Prover<'a> = &'a dyn Fn(&Goal, &[Parsed]) -> Option<Vec<Step>>;

/// The rule of a step, if it is a retired one.
pub fn retired_rule(step: &JsonObject) -> Option<&'static str> {
    let rule = step.get("rule")?.as_str()?;
    RETIRED.into_iter().find(|retired| *retired == rule)
}

/// The lemmas that some steps cite. One that is cited in the proof of another comes before it.
pub fn cited_by<'a>(steps: impl DoubleEndedIterator<Item = &'a JsonObject>) -> Vec<Parsed> {
    let mut lemmas = Vec::new();
    for step in steps.rev() {
        let cites = step.get("cites").and_then(Json::as_array);
        for citation in cites.into_iter().flatten() {
            if let Ok(lemma) = Parsed::deserialize(&citation["lemma"])
                && lemma.check().is_ok()
                && !lemmas.contains(&lemma)
            {
                lemmas.push(lemma);
            }
        }
    }
    lemmas
}

/// Has the kernel take a new proof of the next goal.
pub fn prove_again(
    proof: &mut Proof,
    rule: &str,
    lemmas: &[Parsed],
    prover: Prover,
) -> Result<(), Flaw> {
    let Some(steps) = prover(proof.goal()?, lemmas) else {
        return Err(Flaw::malformed(format!(
            "the rule `{rule}` is retired, and no other proof of its goal was found within the \
             limits on time and work"
        )));
    };
    for step in steps {
        take_with_evidence(proof, step)?;
    }
    Ok(())
}
