//! The steps of formats 2 and 3. Each has an id, states its conclusion, and names its premises.
//!
//! In format 3 a lemma stands once, and may be a premise of several steps. The kernel checks its
//! steps again at each use.

use std::collections::{BTreeSet, HashMap};

use pinsker_kernel::exact::meter;
use pinsker_kernel::{Proof, Proved, Rejection};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::conclusion::Conclusion;
use super::flaw::Flaw;
use super::json::{JsonObject, read_step, write_step};
use super::retired::{Prover, cited_by, prove_again, retired_rule};
use super::tree::distinct_nodes_of;

/// The most steps that a proof may have once each lemma is written out wherever it is used.
const MAX_UNSHARED: usize = 200_000;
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
    for (id, node) in (1..).zip(distinct_nodes_of(proved)?) {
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

/// The steps of a file, by id.
struct Steps(HashMap<u64, WrittenStep>);

/// The first step shows the statement, and the others may be in any order. Format 2 shares no
/// lemma. Gives the retired rules that were met.
pub fn replay(
    proof: &mut Proof,
    written: &[JsonObject],
    may_share: bool,
    prover: Prover,
) -> Result<Vec<&'static str>, Flaw> {
    let (steps, first) = Steps::read(written)?;
    let order = steps.depth_first(first, may_share)?;

    let (mut retired, mut next) = (BTreeSet::new(), 0);
    while let Some(&(id, is_shared)) = order.get(next) {
        let step = &steps.0[&id];
        let at_step = |flaw: Flaw| flaw.at_step(id);
        steps.ensure_states_goal(proof, step).map_err(at_step)?;
        if is_shared && proof.goal()?.as_statement().is_err() {
            return Err(Flaw::malformed(format!(
                "step {id} is used twice, and is no lemma"
            )));
        }

        match retired_rule(&step.rule) {
            Some(rule) => {
                let skipped = steps.depth_first(Some(id), may_share)?;
                let lemmas = cited_by(skipped.iter().map(|(id, _)| &steps.0[id].rule));
                prove_again(proof, rule, &lemmas, prover).map_err(at_step)?;
                retired.insert(rule);
                next += skipped.len();
            }
            None => {
                take(proof, step).map_err(at_step)?;
                next += 1;
            }
        }
    }

    let used = BTreeSet::from_iter(order.iter().map(|(id, _)| id));
    match steps.0.keys().filter(|id| !used.contains(id)).min() {
        Some(id) => Err(Flaw::malformed(format!(
            "step {id} is a premise of no step"
        ))),
        None => Ok(retired.into_iter().collect()),
    }
}

fn take(proof: &mut Proof, step: &WrittenStep) -> Result<(), Flaw> {
    let (needed, named) = (
        proof.take(read_step(step.rule.clone())?)?,
        step.premises.len(),
    );
    if needed != named {
        return Err(Flaw::malformed(format!(
            "its rule needs {needed} premises, and it names {named}"
        )));
    }
    Ok(())
}

impl Steps {
    /// Also gives the id of the first step.
    fn read(written: &[JsonObject]) -> Result<(Steps, Option<u64>), Flaw> {
        let (mut steps, mut first) = (HashMap::new(), None);
        for (place, fields) in (1..).zip(written) {
            let step = WrittenStep::deserialize(fields)
                .map_err(|error| Flaw::malformed(format!("entry {place} of the steps: {error}")))?;
            let id = step.id;
            if steps.insert(id, step).is_some() {
                return Err(Flaw::malformed(format!("two steps have the id {id}")));
            }
            first = first.or(Some(id));
        }
        Ok((Steps(steps), first))
    }

    /// A step and all that it rests on, in the order in which the kernel holds their goals. Each
    /// comes with whether another step has already named it as a premise.
    fn depth_first(&self, root: Option<u64>, may_share: bool) -> Result<Vec<(u64, bool)>, Flaw> {
        let (mut order, mut first_uses) = (Vec::new(), HashMap::new());
        let mut pending = Vec::from_iter(root.map(|id| (id, None)));
        while let Some((id, used_as)) = pending.pop() {
            meter::charge(1).map_err(Rejection::from)?;
            let is_shared = *first_uses.entry(id).or_insert(used_as) != used_as;
            let step = self.0.get(&id).filter(|_| may_share || !is_shared);
            let step = step
                .ok_or_else(|| Flaw::malformed(format!("step {id} is missing, or used twice")))?;
            if order.len() + pending.len() > MAX_UNSHARED {
                return Err(Flaw::malformed(format!(
                    "its steps rest on themselves, or are more than {MAX_UNSHARED} with each \
                     lemma written out"
                )));
            }

            order.push((id, is_shared));
            for (place, &premise) in step.premises.iter().enumerate().rev() {
                pending.push((premise, Some((id, place))));
            }
        }
        Ok(order)
    }

    fn ensure_states_goal(&self, proof: &Proof, step: &WrittenStep) -> Result<(), Flaw> {
        let goal = Conclusion::of(proof.goal()?);
        let shows = match &step.shows {
            Shows::SameAs(id) => self.0.get(id).map(|other| &other.shows),
            text => Some(text),
        };

        let differs = |what: &str, true_one: &str| {
            Err(Flaw::malformed(format!(
                "its {what} is not that of its goal, which is `{true_one:.300}`"
            )))
        };
        if !matches!(shows, Some(Shows::Text(text)) if *text == goal.shows) {
            return differs("conclusion", &goal.shows);
        }
        if step.domain != goal.domain {
            return differs("domain", &goal.domain);
        }
        if step.given != goal.given {
            return differs("list of conditions", &goal.given.join("; "));
        }
        Ok(())
    }
}
