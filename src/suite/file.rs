//! Reads a claim file.

use pinsker_error::Error;
use pinsker_evaluate::StoredWitness;
use pinsker_evaluate::files::{from_toml, json_number};
use pinsker_evaluate::interval::from_rug;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::Statement;
use serde::Deserialize;
use serde_json::{Map, Value as Json};

use super::head::{Cause, Head, Highlight, Shared, SharedDefinition, check_latex};
use super::labels::{Location, Origin, Scope};
use crate::decide::Verdict;
use crate::notation;

const FORMAT: u64 = 1;

#[derive(Clone, Debug)]
pub struct ClaimEntry {
    pub id: String,
    pub title: String,
    pub origin: Option<Origin>,
    pub scope: Option<Scope>,
    /// The id of a claim with the same statement, which is counted in its place.
    pub same_as: Option<String>,
    pub statement: Statement,
    /// The lemmas that are offered to its proof.
    pub lemmas: Vec<String>,
    /// The ids of the earlier claims that it may cite.
    pub cited: Vec<String>,
    /// The values that are offered to its proof.
    pub values: Vec<String>,
    /// The source's formula, in LaTeX.
    pub printed: Option<String>,
    /// The id of the reason for which it fails.
    pub cause: Option<String>,
    /// The work that it may take, if that is not the usual.
    pub steps: Option<u64>,
    pub expected: Verdict,
    pub witness: Option<StoredWitness>,
    /// An instance that meets its hypotheses.
    pub met: Option<StoredWitness>,
    /// The claim is known to be false once its larger side is multiplied by this.
    pub factor: Option<Rat>,
    pub note: String,
    /// Its line, if it is a manuscript's. It then passes unless it is refuted.
    pub location: Option<Location>,
}

impl ClaimEntry {
    /// A link of a manuscript's display, which is `printed` there.
    pub(super) fn of_link(statement: Statement, printed: String, location: Location) -> ClaimEntry {
        let file = location
            .file
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        ClaimEntry {
            id: format!(
                "{}:{}",
                file.replace(char::is_whitespace, "_"),
                location.line
            ),
            title: String::new(),
            origin: None,
            scope: None,
            same_as: None,
            statement,
            lemmas: Vec::new(),
            cited: Vec::new(),
            values: Vec::new(),
            printed: Some(printed).filter(|latex| check_latex(Some(latex)).is_ok()),
            cause: None,
            steps: None,
            expected: Verdict::Proved,
            witness: None,
            met: None,
            factor: None,
            note: String::new(),
            location: Some(location),
        }
    }
}

#[derive(Deserialize)]
struct Version {
    format: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ClaimFile {
    #[serde(rename = "format")]
    _format: Option<u64>,
    #[serde(default)]
    title: String,
    #[serde(default)]
    source: String,
    #[serde(default)]
    note: String,
    #[serde(default, rename = "for")]
    domain: OneOrMany,
    #[serde(default, rename = "let")]
    abbreviations: OneOrMany,
    #[serde(default)]
    definition: Vec<SharedDefinition>,
    #[serde(default)]
    highlight: Vec<Highlight>,
    #[serde(default)]
    cause: Vec<Cause>,
    #[serde(default)]
    claim: Vec<WrittenClaim>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenClaim {
    id: String,
    #[serde(default)]
    title: String,
    origin: Option<Origin>,
    scope: Option<Scope>,
    same_as: Option<String>,
    statement: String,
    #[serde(default, rename = "for")]
    domain: String,
    #[serde(default)]
    given: OneOrMany,
    #[serde(default, rename = "let")]
    definitions: OneOrMany,
    #[serde(default)]
    using: OneOrMany,
    #[serde(default)]
    take: OneOrMany,
    printed: Option<String>,
    cause: Option<String>,
    steps: Option<u64>,
    expected: Verdict,
    witness: Option<Map<String, Json>>,
    met: Option<Map<String, Json>>,
    factor: Option<Json>,
    #[serde(default)]
    note: String,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl Default for OneOrMany {
    fn default() -> OneOrMany {
        OneOrMany::Many(Vec::new())
    }
}

impl From<OneOrMany> for Vec<String> {
    fn from(texts: OneOrMany) -> Vec<String> {
        match texts {
            OneOrMany::One(text) => vec![text],
            OneOrMany::Many(texts) => texts,
        }
    }
}

pub fn read(text: &str) -> Result<(Head, Vec<ClaimEntry>), Error> {
    // A later format may have keys that this one lacks, so its number is looked at first.
    let Version { format } = from_toml(text)?;
    if let Some(other) = format
        && other != FORMAT
    {
        return Err(Error::new(format!(
            "it has format {other}, and this release reads format {FORMAT}"
        )));
    }

    let file: ClaimFile = from_toml(text)?;
    if file.claim.is_empty() {
        return Err(Error::new("it has no `[[claim]]`"));
    }

    let plain = |text| SharedDefinition {
        text,
        ..SharedDefinition::default()
    };
    let abbreviations = Vec::from(file.abbreviations).into_iter().map(plain);
    let head = Head {
        title: file.title,
        source: file.source,
        note: file.note.trim().into(),
        highlights: file.highlight,
        causes: file.cause,
        definitions: abbreviations.chain(file.definition).collect(),
    };
    head.check()?;
    let shared = Shared::new(&Vec::from(file.domain).join(", "), &head.definitions);
    let shared = shared.map_err(|error| error.within("the file's `for`"))?;

    let mut entries = Vec::new();
    for (number, written) in (1usize..).zip(file.claim) {
        if written.id.is_empty() || written.id.contains(char::is_whitespace) {
            let rule = "an id is one word, such as `lemma-1` or `lemma-1/corrected`";
            return Err(Error::new(format!("claim {number}: {rule}")));
        }
        let place = format!("claim `{}`", written.id);
        let entry = written
            .into_entry(&shared)
            .and_then(|entry| with_citations(entry, &entries));
        entries.push(entry.map_err(|error| error.within(place))?);
    }
    Ok((head, entries))
}

fn is_formula(text: &str) -> bool {
    text.contains(|sign: char| "<>=≤≥\\(".contains(sign))
}

/// A lemma that compares nothing is the id of an earlier claim.
fn with_citations(mut entry: ClaimEntry, earlier: &[ClaimEntry]) -> Result<ClaimEntry, Error> {
    for text in std::mem::take(&mut entry.lemmas) {
        match earlier.iter().find(|candidate| candidate.id == text) {
            Some(cited) if cited.expected == Verdict::Proved => entry.cited.push(text),
            Some(_) => {
                return Err(Error::new(format!(
                    "it uses `{text}`, which is not expected to be proved"
                )));
            }
            None if is_formula(&text) => entry.lemmas.push(text),
            None => {
                return Err(Error::new(format!(
                    "it uses `{text}`, which is no comparison, and no earlier claim has that id"
                )));
            }
        }
    }
    Ok(entry)
}

impl WrittenClaim {
    fn into_entry(self, shared: &Shared) -> Result<ClaimEntry, Error> {
        let mut statement = Statement::new(self.statement).domain(self.domain);
        statement.given = self.given.into();
        statement.definitions = self.definitions.into();
        let (lemmas, values): (Vec<String>, Vec<String>) = (self.using.into(), self.take.into());
        let hints = lemmas.iter().chain(&values).filter(|text| is_formula(text));
        let statement = shared.completed(statement, &Vec::from_iter(hints.cloned()))?;

        check_latex(self.printed.as_deref())?;
        let parsed = notation::parse(&statement)?;
        Ok(ClaimEntry {
            id: self.id,
            title: self.title,
            origin: self.origin,
            scope: self.scope,
            same_as: self.same_as,
            statement,
            lemmas,
            values,
            printed: self.printed,
            cause: self.cause,
            cited: Vec::new(),
            steps: self.steps,
            expected: self.expected,
            witness: self
                .witness
                .map(|fields| StoredWitness::new(fields, &parsed.domain)),
            met: self
                .met
                .map(|fields| StoredWitness::new(fields, &parsed.domain)),
            factor: self.factor.as_ref().map(read_factor).transpose()?,
            note: self.note.trim().replace('\n', " "),
            location: None,
        })
    }
}

fn read_factor(factor: &Json) -> Result<Rat, Error> {
    match json_number(factor) {
        Ok(factor) if factor > 0 && factor < 1 => Ok(from_rug(&factor)),
        _ => Err(Error::new("a `factor` is a number in (0,1)")),
    }
}
