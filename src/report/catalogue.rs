//! The built-in names: the divergences with the normalisation of each, and every name's definition.

use std::fmt;

use pinsker_error::Error;
use pinsker_kernel::language::prelude::{self, Entry};
use pinsker_kernel::language::{Builtin, Divergence, Expr, Form, Kind, OfLaws};
use serde_json::{Value as Json, json};

use super::definition::{Definition, grammar_of, read_body};
use super::primitives::{SECTIONS, SYMBOLS};
use super::typeset::{Layout, table, text};
use crate::notation::Parser;
use crate::suite::{ClaimEntry, Suite};

/// An error quotes no more of an unknown name than this many characters.
const LONGEST_QUOTED: usize = 40;

/// A divergence whose entry in the prelude has a `title`.
struct CatalogueRow {
    entry: &'static Entry,
    /// The name with its parameters, and without its laws.
    name: &'static str,
    title: &'static str,
    /// The formula, in the masses of the letters.
    sum: &'static str,
    range: &'static str,
    /// Other normalisations in the literature, and related divergences.
    note: &'static str,
    generator: Option<Expr>,
}

fn rows() -> Vec<CatalogueRow> {
    let mut rows = Vec::new();
    for entry in prelude::entries() {
        let Some(title) = entry.field("title") else {
            continue;
        };
        rows.push(CatalogueRow {
            entry,
            name: entry.head.strip_suffix("(P||Q)").unwrap_or(entry.head),
            title,
            sum: entry.field("sum").unwrap_or_default(),
            range: entry.field("range").unwrap_or_default(),
            note: entry.field("note").unwrap_or_default(),
            generator: read_body(entry).as_ref().and_then(generator_in),
        });
    }
    rows
}

/// The f of a formula that is `DF(f)(P||Q)`, perhaps after some special cases, as that of `ALPHA`
/// is.
fn generator_in(formula: &Expr) -> Option<Expr> {
    let divergence = match formula.kind() {
        Kind::Form(Form::Apply(_), children) if children[0] == Expr::named("if") => {
            return generator_in(children.last()?);
        }
        Kind::Call(Builtin::OfLaws(OfLaws::Between), arguments)
            if arguments[1..] == ["P", "Q"].map(Expr::named) =>
        {
            &arguments[0]
        }
        _ => formula,
    };
    match divergence.as_call()? {
        (Builtin::Divergence(Divergence::CUSTOM), [generator]) => Some(generator.clone()),
        _ => None,
    }
}

/// The built-in names, and the library of lemmas. It prints as the `list` command does.
///
/// ```
/// assert!(pinsker::Catalogue::new().to_string().contains("(sqrt(x)-1)^2"));
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Catalogue;

impl Catalogue {
    /// The catalogue of this release.
    pub fn new() -> Catalogue {
        Catalogue
    }

    /// Every meaning of every built-in name, each by itself.
    pub fn definitions(&self) -> Vec<Definition> {
        let mut definitions = Vec::new();
        for (section, primitives) in SECTIONS {
            for primitive in primitives {
                definitions.push(Definition::of_primitive(section, primitive));
            }
        }
        definitions.extend(prelude::entries().map(Definition::of_entry));
        definitions
    }

    /// The definition that `list NAME` prints. The name may be spelt as in a claim, such as `χ²` or
    /// `ln`. For an unknown one, the error suggests the nearest.
    pub fn definition(&self, name: &str) -> Result<Definition, Error> {
        let name = name.trim();
        let mut meanings = self.meanings(name);
        if meanings.is_empty()
            && let Some(usual) = usual_spelling(name)
        {
            meanings = self.meanings(usual);
        }
        if meanings.is_empty() {
            return Err(self.unknown(name));
        }

        let first = meanings.remove(0);
        Ok(first.with_other_meanings(meanings))
    }

    /// The definitions that have this name, or that are written with it as `I(A;B|C)` is with `I`.
    fn meanings(&self, name: &str) -> Vec<Definition> {
        let mut meanings = self.definitions();
        meanings.retain(|definition| {
            let written = definition.written().and_then(|call| call.split('(').next());
            definition.name() == name || written == Some(name)
        });
        meanings
    }

    fn unknown(&self, name: &str) -> Error {
        let name = String::from_iter(name.chars().take(LONGEST_QUOTED));
        let definitions = self.definitions();

        // In a name of one or two letters, a slip makes a different word.
        let most_slips = match name.chars().count() {
            ..=2 => 0,
            3..=6 => 1,
            7.. => 2,
        };
        let mut candidates = Vec::new();
        for known in definitions.iter().map(Definition::name) {
            let slips = strsim::damerau_levenshtein(&known.to_lowercase(), &name.to_lowercase());
            if slips <= most_slips {
                candidates.push((slips, known));
            }
        }

        Error::new(match candidates.into_iter().min() {
            Some((_, nearest)) => format!("unknown name `{name}`; did you mean `{nearest}`?"),
            None => format!(
                "unknown name `{name}`; `pinsker list` shows the divergences, and docs/names.md \
                 every built-in name"
            ),
        })
    }

    /// The document that `list --json` prints.
    pub fn to_json(&self) -> String {
        let entry = |row: &CatalogueRow| {
            json!({
                "name": row.name,
                "title": row.title,
                "generator": row.generator.as_ref().map(Expr::to_string),
                "definition": row.sum,
                "range": row.range,
                "note": row.note,
            })
        };
        let lemma = |entry: &ClaimEntry| {
            let ClaimEntry {
                id,
                title,
                statement,
                ..
            } = entry;
            json!({
                "id": id,
                "title": title,
                "statement": statement.claim,
                "for": statement.domain,
            })
        };

        let lemmas: Json = Suite::library().entries().iter().map(lemma).collect();
        let divergences: Json = rows().iter().map(entry).collect();
        super::json::text(&json!({ "divergences": divergences, "lemmas": lemmas }))
    }

    /// The f-divergences with their generators, as a LaTeX `tabular`.
    pub fn to_latex(&self) -> String {
        let math = |expr: &Expr| format!("${}$", Layout::of_expression(expr).latex());
        let mut lines = vec![["divergence", "name", "$f(x)$"].map(String::from).to_vec()];
        for row in rows() {
            if let Some(generator) = &row.generator
                && let Some(grammar) = grammar_of(row.entry)
                && let Ok(name) = grammar.expression(row.name)
            {
                lines.push(vec![text(row.title), math(&name), math(generator)]);
            }
        }
        table("lll", lines)
    }
}

impl fmt::Display for Catalogue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in rows() {
            let CatalogueRow {
                name,
                generator,
                title,
                sum,
                range,
                note,
                ..
            } = row;
            writeln!(f, "{name:10} {title}: {sum}, in {range}")?;
            if let Some(generator) = generator {
                writeln!(f, "{:11}f(x) = {generator}", "")?;
            }
            if !note.is_empty() {
                writeln!(f, "{:11}{note}", "")?;
            }
        }

        write!(
            f,
            "\nLogarithms are natural. DF(f) is Σ q f(p/q) for any convex f with f(1) = 0, and \
             rev(…) swaps P and Q.\n`pinsker list NAME` prints the definition of any built-in \
             name.\n\nLemmas that a proof may cite:"
        )?;
        for lemma in Suite::library().entries() {
            write!(f, "\n  {}: {}", lemma.title, lemma.statement)?;
        }
        Ok(())
    }
}

/// The built-in name that a book's symbol stands for, or that a claim would be read as having.
fn usual_spelling(typed: &str) -> Option<&'static str> {
    if let Some((_, name)) = SYMBOLS.iter().find(|(symbol, _)| *symbol == typed) {
        return Some(name);
    }

    for brackets in ["", "(7)"] {
        let Ok(expr) = Parser::default().expression(&format!("{typed}{brackets}")) else {
            continue;
        };
        let (builtin, arguments) = expr.as_call()?;
        // `D_{KL}(Q||P)` is read as a call of `rev`, which is not the name that was typed.
        if arguments
            .iter()
            .all(|argument| *argument == Expr::integer(7))
        {
            return Some(builtin.name());
        }
    }
    None
}
