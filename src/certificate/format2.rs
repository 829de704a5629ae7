//! Format 2, in which each step has an id, states its conclusion, and names its premises.

use std::collections::HashMap;

use pinsker_kernel::{Proof, Proved, Rejection, Step};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::conclusion::Conclusion;
use super::evidence::{Supply, supply_convexity};
use super::flaw::Flaw;
use super::json::{JsonObject, read_step, write_step};
use super::tree::nodes_of;

/// A bisection repeats one term on every piece, so a conclusion this long is written only once.
const LONG: usize = 200;

/// What every step has, besides its rule.
#[derive(Serialize, Deserialize)]
struct WrittenStep {
    id: u64,
    shows: Shows,
    #[serde(rename = "for", default, skip_serializing_if = "String::is_empty")]
    domain: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    given: Vec<String>,
    #[serde(flatten)]
    rule: JsonObject,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    premises: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a conclusion, or the id of a step that has it written out"
)]
enum Shows {
    Text(String),
    SameAs(u64),
}

pub fn write(proved: &Proved) -> Result<Vec<JsonObject>, Rejection> {
    let mut first_ids: HashMap<String, u64> = HashMap::new();
    let mut steps = Vec::new();
    for (id, node) in (1..).zip(nodes_of(proved)?) {
        let Conclusion {
            shows,
            domain,
            given,
        } = Conclusion::of(&node.goal);

        let first = if shows.len() > LONG {
            *first_ids.entry(shows.clone()).or_insert(id)
        } else {
            id
        };
        let shows = if first == id {
            Shows::Text(shows)
        } else {
            Shows::SameAs(first)
        };

        let premises = node
            .children
            .iter()
            .map(|&index| index as u64 + 1)
            .collect();
        let written = WrittenStep {
            id,
            shows,
            domain,
            given,
            rule: write_step(&node.step),
            premises,
        };
        match serde_json::to_value(written) {
            Ok(Json::Object(fields)) => steps.push(fields),
            _ => unreachable!("a step is an object of strings, integers and lists"),
        }
    }
    Ok(steps)
}

/// The first step shows the statement. The others may be in any order, and each is a premise once.
pub fn replay(proof: &mut Proof, steps: &[JsonObject], supply: Supply) -> Result<(), Flaw> {
    let mut unused = HashMap::new();
    let mut texts = HashMap::new();
    let mut pending = Vec::new();
    for (place, fields) in (1..).zip(steps) {
        let step = WrittenStep::deserialize(fields)
            .map_err(|error| Flaw::malformed(format!("entry {place} of the steps: {error}")))?;
        let id = step.id;
        if let Shows::Text(text) = &step.shows {
            texts.insert(id, text.clone());
        }
        if unused.insert(id, step).is_some() {
            return Err(Flaw::malformed(format!("two steps have the id {id}")));
        }
        if place == 1 {
            pending.push(id);
        }
    }

    // Depth first, which is the order in which the kernel holds the goals.
    while let Some(id) = pending.pop() {
        let step = unused
            .remove(&id)
            .ok_or_else(|| Flaw::malformed(format!("step {id} is missing, or used twice")))?;
        pending.extend(step.premises.iter().rev());
        take(proof, step, &texts, supply).map_err(|flaw| flaw.at_step(id))?;
    }

    match unused.keys().min() {
        Some(id) => Err(Flaw::malformed(format!(
            "step {id} is a premise of no step"
        ))),
        None => Ok(()),
    }
}

/// `texts` has the conclusions that are written out, by id.
fn take(
    proof: &mut Proof,
    step: WrittenStep,
    texts: &HashMap<u64, String>,
    supply: Supply,
) -> Result<(), Flaw> {
    let goal = Conclusion::of(proof.goal()?);
    let stated = match &step.shows {
        Shows::Text(text) => Some(text),
        Shows::SameAs(id) => texts.get(id),
    };

    let differs = |what: &str, true_one: &str| {
        Err(Flaw::malformed(format!(
            "its {what} is not that of its goal, which is `{true_one:.300}`"
        )))
    };
    if stated != Some(&goal.shows) {
        return differs("conclusion", &goal.shows);
    }
    if step.domain != goal.domain {
        return differs("domain", &goal.domain);
    }
    if step.given != goal.given {
        return differs("list of conditions", &goal.given.join("; "));
    }

    let rule = read_step(step.rule)?;
    let is_closed_forms = rule == Step::ClosedForms;
    match (proof.take(rule)?, step.premises.len()) {
        (needed, named) if needed == named => Ok(()),
        (needed, 1) if is_closed_forms => supply_convexity(proof, needed - 1, supply),
        (needed, named) => Err(Flaw::malformed(format!(
            "its rule needs {needed} premises, and it names {named}"
        ))),
    }
}
