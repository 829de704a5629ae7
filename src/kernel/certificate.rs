//! The file that holds a proof.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::Step;
use crate::language::Statement;

/// The version of the format that this release writes.
const FORMAT: u64 = 1;

/// A statement as it was typed, and steps that are meant to prove it. It is trusted only once it
/// has been replayed, by [`recheck`](crate::recheck).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    format: u64,
    claim: String,
    #[serde(rename = "for", default)]
    domain: Option<String>,
    #[serde(default)]
    given: Vec<String>,
    #[serde(rename = "let", default)]
    definitions: Vec<String>,
    pub(crate) steps: Vec<Step>,
}

impl Certificate {
    pub(crate) fn new(statement: &Statement, steps: Vec<Step>) -> Certificate {
        let Statement { claim, domain, given, definitions } = statement.clone();
        Certificate { format: FORMAT, claim, domain: Some(domain), given, definitions, steps }
    }

    /// What the certificate claims to prove.
    pub fn statement(&self) -> Statement {
        let Certificate { claim, domain, given, definitions, .. } = self;
        let domain = domain.clone().unwrap_or_default();
        Statement { claim: claim.clone(), domain, given: given.clone(), definitions: definitions.clone() }
    }

    /// Reads `text`, which is JSON and has the value `json`. Nothing in it may be passed over, since a
    /// person who reads the file must see the statement that the kernel sees. The error is a sentence.
    pub(crate) fn read(text: &str, json: &Json) -> Result<Certificate, String> {
        match json.get("format").and_then(Json::as_u64) {
            Some(FORMAT) => {}
            Some(other) => return Err(format!("it has format {other}, and this release reads format {FORMAT}")),
            None => return Err("it has no `format` number".into()),
        }
        // Only the text shows a repeated key: `json` has kept the last.
        let certificate: Certificate = serde_json::from_str(text).map_err(|error| error.to_string())?;
        let understood = serde_json::to_value(&certificate).map_err(|error| error.to_string())?;
        ensure_understood(json, &understood).map(|()| certificate)
    }

    /// The file's text, with one step to a line.
    pub fn to_json(&self) -> String {
        let compact = |value: serde_json::Result<String>| value.expect("strings and integers serialise");
        let head = compact(serde_json::to_string(&Certificate { steps: Vec::new(), ..self.clone() }));
        let steps: Vec<String> = self.steps.iter().map(|step| compact(serde_json::to_string(step))).collect();
        format!("{}\n{}\n]}}\n", head.trim_end_matches("]}"), steps.join(",\n"))
    }
}

/// Requires all that was `written` to be part of what was `understood`. This catches what `serde`
/// lets through: the fields of a rule that has none, and a list in the place of an object.
fn ensure_understood(written: &Json, understood: &Json) -> Result<(), String> {
    match (written, understood) {
        (Json::Object(written), Json::Object(understood)) => written.iter().try_for_each(|(key, value)| {
            let known = understood.get(key).ok_or_else(|| format!("unknown field `{key}`"))?;
            ensure_understood(value, known)
        }),
        (Json::Array(written), Json::Array(understood)) if written.len() == understood.len() => {
            written.iter().zip(understood).try_for_each(|(item, known)| ensure_understood(item, known))
        }
        _ if written == understood => Ok(()),
        _ => Err(format!("expected {understood}, not {written}")),
    }
}
