//! Steps as JSON, with nothing passed over.

use pinsker_kernel::exact::meter;
use pinsker_kernel::{MAX_STEP_WORK, Step};
use serde::Deserialize;
use serde_json::{Map, Value as Json};

use super::flaw::Flaw;

pub type JsonObject = Map<String, Json>;

pub fn write_step(step: &Step) -> JsonObject {
    match serde_json::to_value(step) {
        Ok(Json::Object(fields)) => fields,
        _ => unreachable!("a step is an object of strings, integers and lists"),
    }
}

pub fn read_step(fields: JsonObject) -> Result<Step, Flaw> {
    let written = Json::Object(fields);
    let step = meter::within(MAX_STEP_WORK, None, || Step::deserialize(&written));
    let step = step.map_err(Flaw::malformed)?;
    ensure_understood(&written, &write_step(&step).into()).map_err(Flaw::Malformed)?;
    Ok(step)
}

/// Requires all that was `written` to be part of what was `understood`. This catches what `serde`
/// lets through: the fields of a rule that has none, and a list in the place of an object.
pub fn ensure_understood(written: &Json, understood: &Json) -> Result<(), String> {
    match (written, understood) {
        (Json::Object(written), Json::Object(understood)) => {
            for (key, value) in written {
                let Some(known) = understood.get(key) else {
                    return Err(format!("unknown field `{key}`"));
                };
                ensure_understood(value, known)?;
            }
            Ok(())
        }
        (Json::Array(written), Json::Array(understood)) if written.len() == understood.len() => {
            for (item, known) in written.iter().zip(understood) {
                ensure_understood(item, known)?;
            }
            Ok(())
        }
        // A number or a term has many spellings.
        (Json::String(_), Json::String(_)) => Ok(()),
        _ if written == understood => Ok(()),
        _ => Err(format!("expected {understood}, not {written}")),
    }
}
