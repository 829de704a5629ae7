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
        let mut take = || {
            let step = migrated(fields, proof.goal()?)?;
            let is_closed_forms = step == Step::ClosedForms;
            match take_with_evidence(proof, step)? {
                left if is_closed_forms => supply_convexity(proof, left - 1, supply),
                _ => Ok(()),
            }
        };
        take().map_err(|flaw: Flaw| flaw.at_step(number))?;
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
    fields
        .iter_mut()
        .filter(|(key, _)| !WORDS.contains(&key.as_str()))
        .for_each(|(_, value)| respell(value, parser));
}

fn respell(json: &mut Json, parser: &Parser) {
    match json {
        Json::String(text) => {
            let range = read_range(text).map(|range| range.to_string());
            if let Some(plain) = range.or_else(|| Some(parser.expression(text).ok()?.to_string())) {
                *text = plain;
            }
        }
        Json::Array(items) => items.iter_mut().for_each(|item| respell(item, parser)),
        Json::Object(fields) => respell_fields(fields, parser),
        Json::Null | Json::Bool(_) | Json::Number(_) => {}
    }
}
