//! The file that holds a proof.

use serde::{Deserialize, Serialize};

use super::Step;
use crate::expr::Statement;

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

    /// The error is a sentence.
    pub(crate) fn read(json: &serde_json::Value) -> Result<Certificate, String> {
        match json.get("format").and_then(serde_json::Value::as_u64) {
            Some(FORMAT) => Certificate::deserialize(json).map_err(|error| error.to_string()),
            Some(other) => Err(format!("it has format {other}, and this release reads format {FORMAT}")),
            None => Err("it has no `format` number".into()),
        }
    }

    /// The file's text, with one step to a line.
    pub fn to_json(&self) -> String {
        let compact = |value: serde_json::Result<String>| value.expect("strings and integers serialise");
        let head = compact(serde_json::to_string(&Certificate { steps: Vec::new(), ..self.clone() }));
        let steps: Vec<String> = self.steps.iter().map(|step| compact(serde_json::to_string(step))).collect();
        format!("{}\n{}\n]}}\n", head.trim_end_matches("]}"), steps.join(",\n"))
    }
}
