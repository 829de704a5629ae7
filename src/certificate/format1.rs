//! Migrates format 1, whose steps have no ids, no conclusions and no evidence.
//!
//! Each step is for the first open goal. The kernel takes it as it would take one from the search.

use pinsker_kernel::{Goal, Proof, Step};
use serde_json::Value as Json;

use super::evidence::{Supply, supply_convexity, take_with_evidence};
use super::flaw::Flaw;
use super::json::{JsonObject, read_step};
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

pub fn replay(proof: &mut Proof, steps: &[JsonObject], supply: Supply) -> Result<(), Flaw> {
    for (number, fields) in (1..).zip(steps) {
        take(proof, fields, supply).map_err(|flaw| flaw.at_step(number))?;
    }
    Ok(())
}

fn take(proof: &mut Proof, fields: &JsonObject, supply: Supply) -> Result<(), Flaw> {
    let step = migrated(fields, proof.goal()?)?;
    let is_closed_forms = step == Step::ClosedForms;
    let goals_left = take_with_evidence(proof, step)?;
    if is_closed_forms {
        supply_convexity(proof, goals_left - 1, supply)?;
    }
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
