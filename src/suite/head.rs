//! What the claims of a file share: its source, its declarations and its definitions.

use std::collections::BTreeSet;

use pinsker_error::Error;
use pinsker_kernel::language::{Expr, Name, Statement};
use serde::Deserialize;

use crate::notation;

const LONGEST_LATEX: usize = 1000;

/// The part of a claim file that comes before the claims.
#[derive(Clone, Debug, Default)]
pub struct Head {
    pub title: String,
    pub source: String,
    /// What a reader must know of how the claims stand to their source.
    pub note: String,
    /// The ids of the results that a report shows first.
    pub highlights: Vec<Highlight>,
    pub causes: Vec<Cause>,
    pub definitions: Vec<SharedDefinition>,
}

/// An abbreviation that every claim of the file may use.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SharedDefinition {
    #[serde(rename = "let")]
    pub text: String,
    #[serde(default)]
    pub title: String,
    /// The source's formula, in LaTeX.
    pub printed: Option<String>,
    /// How a use of it is typeset, with #1, #2 and so on for its arguments.
    pub latex: Option<String>,
}

/// One reason for which several claims of the source fail.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cause {
    pub id: String,
    pub title: String,
    #[serde(default)]
    pub note: String,
}

/// A main result, which may be spread over several claims.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Highlight {
    pub title: String,
    pub claims: Vec<String>,
}

/// The declarations and the definitions that a claim may draw on.
pub struct Shared<'a> {
    /// Each name, and the text that declares it.
    declarations: Vec<(Name, String)>,
    definitions: &'a [SharedDefinition],
}

fn runs_of_letters(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(|sign: char| !sign.is_alphanumeric() && sign != '_');
    parts.filter(|word| !word.is_empty())
}

/// Every name that a text may use. The lexer finds `c` in `2c²`, and keeps a binder's set whole.
fn words(text: &str) -> BTreeSet<String> {
    let typed = runs_of_letters(text).map(String::from);
    let mut words = BTreeSet::from_iter(typed.chain(notation::words_of(text)));
    for (name, letter) in notation::GREEK {
        if words.contains(&letter.to_string()) {
            words.insert(name.into());
        }
    }
    words
}

/// The name that an abbreviation defines.
pub fn defined_name(text: &str) -> &str {
    runs_of_letters(text).next().unwrap_or_default()
}

/// The words of an abbreviation's body that are not its parameters.
fn words_of_body(text: &str) -> BTreeSet<String> {
    let (head, body) = text.split_once('=').unwrap_or((text, ""));
    &words(body) - &words(head)
}

/// Refuses LaTeX that is too long for a report, whose readers of it are recursive.
pub fn check_latex(latex: Option<&str>) -> Result<(), Error> {
    match latex.map_or(0, str::len) {
        0..=LONGEST_LATEX => Ok(()),
        length => Err(Error::new(format!(
            "a formula in LaTeX has {length} bytes, and at most {LONGEST_LATEX} are allowed"
        ))),
    }
}

impl Head {
    pub fn check(&self) -> Result<(), Error> {
        for definition in &self.definitions {
            check_latex(definition.printed.as_deref())?;
            check_latex(definition.latex.as_deref())?;
        }
        match self
            .highlights
            .iter()
            .find(|highlight| highlight.claims.is_empty())
        {
            Some(empty) => Err(Error::new(format!(
                "the highlight `{}` has no `claims`",
                empty.title
            ))),
            None => Ok(()),
        }
    }

    /// That of several files: the first that has a title gives it.
    pub fn join(&mut self, other: Head) {
        if self.title.is_empty() && self.source.is_empty() {
            (self.title, self.source) = (other.title, other.source);
        }
        self.note = [&*self.note, &*other.note].join("\n\n").trim().into();
        self.highlights.extend(other.highlights);
        self.causes.extend(other.causes);
        self.definitions.extend(other.definitions);
    }
}

impl<'a> Shared<'a> {
    pub fn new(domain: &str, definitions: &'a [SharedDefinition]) -> Result<Shared<'a>, Error> {
        let whole = Statement::new("0 <= 0").domain(domain);
        let parsed = notation::parse(&whole)?;
        if !parsed.given.is_empty() {
            let rule = "a shared range has rational ends; any other bound is a claim's `given`";
            return Err(Error::new(rule));
        }

        let mut declarations = Vec::new();
        if let (Some(name), _) = whole.split_domain()? {
            declarations.push((name.clone(), format!("{name} in generators")));
        }
        for (name, set) in &parsed.domain.declared {
            declarations.push((name.clone(), format!("{name} in {set}")));
        }
        for (name, range) in &parsed.domain.ranges {
            declarations.push((name.clone(), format!("{name} in {range}")));
        }
        Ok(Shared {
            declarations,
            definitions,
        })
    }

    /// The statement with the shared names that it or the `hints` use, unless it gives them
    /// meanings of its own.
    pub fn completed(&self, written: Statement, hints: &[String]) -> Result<Statement, Error> {
        if self.declarations.is_empty() && self.definitions.is_empty() {
            return Ok(written);
        }
        let mut hidden = BTreeSet::from_iter(
            written
                .definitions
                .iter()
                .map(|text| Name::from(defined_name(text))),
        );
        if let Ok((domain, _)) = notation::parser(&Statement::new("").domain(&written.domain)) {
            hidden.extend(domain.names().chain(domain.declared_names()));
            hidden.extend(written.split_domain()?.0);
        }

        // A definition uses only those before it.
        let texts = [&written.claim]
            .into_iter()
            .chain(&written.given)
            .chain(hints);
        let mut used = BTreeSet::from_iter(texts.flat_map(|text| words(text)));
        used.extend(
            written
                .definitions
                .iter()
                .flat_map(|text| words_of_body(text)),
        );
        let mut statement = written.clone();
        for SharedDefinition { text, .. } in self.definitions.iter().rev() {
            let name = defined_name(text);
            if !used.is_disjoint(&words(name)) && !hidden.contains(name) {
                used.extend(words_of_body(text));
                statement.definitions.insert(0, text.clone());
            }
        }

        // A short form such as `KL` has P and Q without naming them, and only `Bit` narrows those.
        let is_binary_pair = |(name, text): &(Name, String)| {
            ["P", "Q"].contains(&&**name) && words(text).contains("Bit")
        };

        // A word may be a bound name, and only a reading tells.
        let mut declarations = Vec::from_iter(&self.declarations);
        declarations.retain(|declared @ (name, _)| {
            (used.contains(&**name) || is_binary_pair(declared)) && !hidden.contains(name)
        });
        let with = |declarations: &[&(Name, String)]| {
            let mut texts = Vec::from_iter(declarations.iter().map(|(_, text)| &**text));
            texts.extend(Some(written.domain.trim()).filter(|text| !text.is_empty()));
            statement.clone().domain(texts.join(", "))
        };
        let wide = with(&declarations);
        let (parsed, (_, parser)) = (notation::parse(&wide)?, notation::parser(&wide)?);
        let bodies = parser
            .definitions()
            .iter()
            .map(|definition| &definition.body);
        let read: Vec<&Expr> = parsed.expressions().chain(bodies).collect();
        let has = |name: &Name, expr: &Expr| {
            expr.mentions(name) || expr.generators().any(|other| other == name)
        };
        let may_have_pair = read.iter().any(|expr| !expr.setting().is_real());
        declarations.retain(|declared @ (name, _)| {
            read.iter().any(|expr| has(name, expr)) || is_binary_pair(declared) && may_have_pair
        });
        Ok(with(&declarations))
    }
}
