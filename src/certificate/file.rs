//! The file that holds a proof.

use pinsker_evaluate::files::DistinctKeys;
use pinsker_kernel::language::{Parsed, Statement};
use pinsker_kernel::{Proof, Proved, Rejection};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::flaw::Flaw;
use super::json::{JsonObject, ensure_understood};
use super::retired::Prover;
use super::{format1, steps};
use crate::notation;

/// The version of the format that this release writes. It reads every earlier one.
const FORMAT: u64 = 3;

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
    /// The definitions of the LaTeX macros that the statement uses.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    macros: Vec<String>,
    /// The statement in the plain form, which format 1 does not have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    plain: Option<Plain>,
    steps: Vec<JsonObject>,
}

/// The statement in the plain form, with its abbreviations expanded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Plain {
    claim: String,
    #[serde(rename = "for", default)]
    domain: String,
    #[serde(default)]
    given: Vec<String>,
}

impl Plain {
    fn of(statement: &Parsed) -> Plain {
        let Statement {
            claim,
            domain,
            given,
            ..
        } = statement.text();
        Plain {
            claim,
            domain,
            given,
        }
    }

    fn statement(&self) -> Statement {
        let mut statement = Statement::new(&self.claim).domain(&self.domain);
        statement.given = self.given.clone();
        statement
    }

    fn states(&self, statement: &Parsed) -> bool {
        if *self == Plain::of(statement) {
            return true;
        }

        // Other spacing or brackets do no harm. The count is compared first, to bound the work.
        if self.given.len() != statement.given.len() {
            return false;
        }
        self.statement().parse_plain().as_ref() == Ok(statement)
    }
}

impl Certificate {
    /// `typed` is the text of the statement that was `proved`.
    pub(crate) fn of(typed: &Statement, proved: &Proved) -> Result<Certificate, Rejection> {
        let Statement {
            claim,
            domain,
            given,
            definitions,
            ..
        } = typed.clone();
        let plain = Some(Plain::of(proved.statement()));
        let steps = steps::write(proved)?;
        Ok(Certificate {
            format: FORMAT,
            claim,
            domain: Some(domain),
            given,
            definitions,
            macros: notation::latex::macros_used(typed),
            plain,
            steps,
        })
    }

    /// What the certificate claims to prove.
    pub fn statement(&self) -> Statement {
        let domain = self.domain.clone().unwrap_or_default();
        let mut statement = Statement::new(&self.claim).domain(domain);
        statement.given = self.given.clone();
        statement.definitions = self.definitions.clone();
        statement.macros = self.macros.join("\n");

        // Format 2 took some LaTeX that TeX does not, such as `x^2^y`. Its plain form still holds.
        if let Some(plain) = self.plain.as_ref().filter(|_| self.format == 2)
            && notation::latex::plain_statement(&statement).is_err()
        {
            statement = plain.statement();
        }
        notation::as_stored(statement, self.plain.as_ref().map(|plain| &*plain.domain))
    }

    /// Reads `text`, which is JSON and has the value `json`. Nothing in it may be passed over,
    /// since a person who reads the file must see the statement that the kernel sees. The error is
    /// a sentence.
    pub(crate) fn read(text: &str, json: &Json) -> Result<Certificate, String> {
        match json.get("format").and_then(Json::as_u64) {
            Some(1..=FORMAT) => {}
            Some(other) => {
                return Err(format!(
                    "it has format {other}, and this release reads formats 1 to {FORMAT}"
                ));
            }
            None => return Err("it has no `format` number".into()),
        }

        // Only the text shows a repeated key: `json` has kept the last.
        let DistinctKeys = serde_json::from_str(text).map_err(|error| error.to_string())?;
        let certificate: Certificate =
            serde_json::from_str(text).map_err(|error| error.to_string())?;
        let understood = serde_json::to_value(&certificate).map_err(|error| error.to_string())?;
        ensure_understood(json, &understood)?;
        Ok(certificate)
    }

    /// Also gives the retired rules whose goals `prover` has proved again.
    pub(crate) fn replay(&self, prover: Prover) -> Result<(Proved, Vec<&'static str>), Flaw> {
        let statement =
            notation::parse(&self.statement()).map_err(|error| Flaw::malformed(error.message()))?;
        let flaw = match (self.format, &self.plain) {
            (1, None) => None,
            (1, Some(_)) => Some("unknown field `plain`"),
            (_, Some(plain)) if plain.states(&statement) => None,
            (_, Some(_)) => Some("its plain form is not that of its statement"),
            (_, None) => Some("missing field `plain`"),
        };
        if let Some(flaw) = flaw {
            return Err(Flaw::malformed(flaw));
        }

        let mut proof = Proof::of(statement)?;
        let retired = match self.format {
            1 => format1::replay(&mut proof, &self.steps, prover)?,
            format => steps::replay(&mut proof, &self.steps, format > 2, prover)?,
        };
        Ok((proof.finish()?, retired))
    }

    /// The file's text, with one step to a line.
    pub fn to_json(&self) -> String {
        let compact =
            |value: serde_json::Result<String>| value.expect("strings and integers serialise");
        let head = compact(serde_json::to_string(&Certificate {
            steps: Vec::new(),
            ..self.clone()
        }));
        let steps: Vec<String> = self
            .steps
            .iter()
            .map(|step| compact(serde_json::to_string(step)))
            .collect();
        format!(
            "{}\n{}\n]}}\n",
            head.trim_end_matches("]}"),
            steps.join(",\n")
        )
    }
}
