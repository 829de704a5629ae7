//! Migrates format 1, whose steps have no ids, no conclusions and no evidence.
//!
//! Each step is for the first open goal. The kernel takes it as it would take one from the search.

use pinsker_kernel::{Goal, Proof, Step};
use serde_json::Value as Json;

use super::evidence::take_with_evidence;
use super::flaw::Flaw;
use super::json::{JsonObject, read_step};
use super::retired::{Prover, cited_by, prove_again, retired_rule};
use crate::notation::{Parser, read_range};

/// The fields whose strings are words, and neither terms nor ranges.
const WORDS: [&str; 7] = [
    "rule",
    "var",
    "new",
    "from",
    "through",
    "bounded",
    "divergence",
];

/// Gives the retired rule that was met, if one was.
pub fn replay(
    proof: &mut Proof,
    steps: &[JsonObject],
    prover: Prover,
) -> Result<Vec<&'static str>, Flaw> {
    for (index, fields) in steps.iter().enumerate() {
        let at_step = |flaw: Flaw| flaw.at_step(index as u64 + 1);

        // Nothing tells which of the later steps are for its premises, so none of them is used.
        if let Some(rule) = retired_rule(fields) {
            let lemmas = cited_by(steps[index..].iter());
            prove_again(proof, rule, &lemmas, prover).map_err(at_step)?;
            while proof.goal().is_ok() {
                prove_again(proof, rule, &lemmas, prover).map_err(at_step)?;
            }
            return Ok(vec![rule]);
        }
        take(proof, fields).map_err(at_step)?;
    }
    Ok(Vec::new())
}

fn take(proof: &mut Proof, fields: &JsonObject) -> Result<(), Flaw> {
    let step = migrated(fields, proof.goal()?)?;
    take_with_evidence(proof, step)?;
    Ok(())
}

fn migrated(fields: &JsonObject, goal: &Goal) -> Result<Step, Flaw> {
    if fields.contains_key("by") {
        return Err(Flaw::malformed("unknown field `by`"));
    }
    read_step(fields.clone()).or_else(|flaw| {
        // Format 1 allowed informal notation in a step that was written by hand.
        let new = fields.get("new").and_then(Json::as_str).map(Into::into);
        let parser = Parser::new(goal.region.ranges().keys().cloned().chain(new));
        let mut plain = fields.clone();
        respell_fields(&mut plain, &parser);
        read_step(plain).map_err(|_| flaw)
    })
}

fn respell_fields(fields: &mut JsonObject, parser: &Parser) {
    for (key, value) in fields {
        if !WORDS.contains(&key.as_str()) {
            respell(value, parser);
        }
    }
}

fn respell(json: &mut Json, parser: &Parser) {
    match json {
        Json::String(text) => {
            if let Some(range) = read_range(text) {
                *text = range.to_string();
            } else if let Ok(expression) = parser.expression(text) {
                *text = expression.to_string();
            }
        }
        Json::Array(items) => items.iter_mut().for_each(|item| respell(item, parser)),
        Json::Object(fields) => respell_fields(fields, parser),
        Json::Null | Json::Bool(_) | Json::Number(_) => {}
    }
}
