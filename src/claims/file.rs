//! Reads a claim file.

use serde::Deserialize;
use serde_json::Value as Json;

use crate::algebra::Rat;
use crate::decide::Verdict;
use crate::error::Error;
use crate::expr::Statement;
use crate::files::{exact_toml, json_number};
use crate::interval::from_rug;
use crate::setting::Witness;

const FORMAT: u64 = 1;

#[derive(Clone, Debug)]
pub struct Entry {
    pub id: String,
    pub title: String,
    pub statement: Statement,
    pub expected: Verdict,
    pub witness: Option<Witness>,
    /// The claim is known to be false once its larger side is multiplied by this.
    pub factor: Option<Rat>,
    pub note: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: Option<u64>,
    #[serde(default)]
    claim: Vec<Written>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    id: String,
    #[serde(default)]
    title: String,
    statement: String,
    #[serde(default, rename = "for")]
    domain: String,
    #[serde(default)]
    given: Texts,
    #[serde(default, rename = "let")]
    definitions: Texts,
    expected: Verdict,
    witness: Option<toml::Table>,
    factor: Option<toml::Value>,
    #[serde(default)]
    note: String,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
enum Texts {
    One(String),
    Many(Vec<String>),
}

impl Default for Texts {
    fn default() -> Texts {
        Texts::Many(Vec::new())
    }
}

impl From<Texts> for Vec<String> {
    fn from(texts: Texts) -> Vec<String> {
        match texts {
            Texts::One(text) => vec![text],
            Texts::Many(texts) => texts,
        }
    }
}

pub fn read(text: &str) -> Result<Vec<Entry>, Error> {
    let text = text.trim_start_matches('\u{feff}');
    let syntax = |error: toml::de::Error| Error::new(error.to_string().trim_end());
    let exact = Json::from(exact_toml(text)?);
    if let Some(other) = exact["format"].as_u64().filter(|format| *format != FORMAT) {
        return Err(Error::new(format!("it has format {other}, and this release reads format {FORMAT}")));
    }
    let File { format: _format, claim } = toml::from_str(text).map_err(syntax)?;
    if claim.is_empty() {
        return Err(Error::new("it has no `[[claim]]`"));
    }
    let entry = |(index, written): (usize, Written)| {
        let Written { id, title, statement, domain, given, definitions, expected, witness, factor, note } = written;
        if id.is_empty() || id.contains(char::is_whitespace) {
            return Err(Error::new(format!(
                "claim {}: an id is one word, such as `lemma-1` or `lemma-1/corrected`",
                index + 1
            )));
        }
        let statement = Statement { claim: statement, domain, given: given.into(), definitions: definitions.into() };
        let parsed = statement.parse().map_err(|error| Error::from(error).within(format!("claim `{id}`")))?;
        let witness = witness.and(exact["claim"][index]["witness"].as_object());
        let witness = witness.map(|fields| Witness::stored(fields.clone(), &parsed.domain));
        let read = |_| {
            json_number(&exact["claim"][index]["factor"])
                .ok()
                .filter(|factor| *factor > 0 && *factor < 1)
                .map(|factor| from_rug(&factor))
        };
        let factor = factor
            .map(read)
            .map(|factor| factor.ok_or_else(|| Error::new(format!("claim `{id}`: a `factor` is a number in (0,1)"))))
            .transpose()?;
        Ok(Entry { id, title, statement, expected, witness, factor, note: note.trim().replace('\n', " ") })
    };
    claim.into_iter().enumerate().map(entry).collect()
}
