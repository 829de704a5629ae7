//! The plain names of symbols, such as `p_hat` for `\hat{p}`, and what each stands for.

use std::collections::{BTreeSet, HashMap};

use pinsker_kernel::language::{Name, Set};

use super::text::Plain;
use crate::notation::latex::tree::{Kind, Node, Symbol};
use crate::notation::symbols::GREEK;

#[derive(Clone, Debug)]
pub enum Meaning {
    /// A real variable, with its set if that is a plain range.
    Number(Option<Set>),
    /// A letter, or a name that a plain binder has bound.
    Letter,
    Table(Set),
    Generator,
    /// The numbers of parameters in the subscript and in the bracket, and the rank of the body.
    Abbreviation {
        lowered: usize,
        bracketed: usize,
        /// For a paper's own definition: whether a bar stands among them, as in `L(x|y)`.
        has_bar: Option<bool>,
        rank: usize,
        takes_tables: bool,
        /// In a manuscript: the keys of the names that it depends on.
        variables: BTreeSet<String>,
    },
    /// A parameter of a definition, which may be anything.
    Parameter,
    /// The n of `\sum_{i=1}^n`, which is the size of this alphabet.
    Size(Name),
    /// A column of observations, which is a random variable however it is spelt.
    Column,
    /// A name whose definition could not be read, with the reason.
    Lost(String),
}

impl Meaning {
    /// An abbreviation in the plain form. If its name ends in `_`, its parameters are subscripts.
    pub fn of_plain_definition(
        name: &str,
        parameters: usize,
        rank: usize,
        takes_tables: bool,
    ) -> Meaning {
        let lowered = if name.ends_with('_') { parameters } else { 0 };
        Meaning::Abbreviation {
            lowered,
            bracketed: parameters - lowered,
            has_bar: None,
            rank,
            takes_tables,
            variables: BTreeSet::new(),
        }
    }

    /// What a name in this set is.
    pub fn of(set: &Set) -> Meaning {
        match set {
            Set::Reals(_) | Set::Whole => Meaning::Number(Some(set.clone())),
            Set::Letters(_) => Meaning::Letter,
            _ => Meaning::Table(set.clone()),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Known {
    /// The name in the plain form.
    pub spelling: String,
    pub meaning: Meaning,
}

impl Known {
    pub fn key(spelling: &str) -> String {
        key(spelling)
    }

    /// The name as an entry of `Names`.
    pub fn entry(spelling: &str, meaning: Meaning) -> (String, Known) {
        let spelling = spelling.to_owned();
        (key(&spelling), Known { spelling, meaning })
    }
}

/// A declared law whose alphabets are named after its random variables.
#[derive(Clone)]
pub struct Joint {
    pub key: String,
    pub law: Plain,
    pub alphabets: Vec<Name>,
}

impl Joint {
    /// The alphabets of these names, if they are distinct alphabets of the law.
    pub fn among(&self, names: &[&str]) -> Option<Vec<Name>> {
        let mut found = Vec::new();
        for name in names {
            let alphabet = self
                .alphabets
                .iter()
                .find(|alphabet| ***alphabet == **name)?;
            if found.contains(alphabet) {
                return None;
            }
            found.push(alphabet.clone());
        }
        Some(found)
    }
}

/// What each name stands for, under the name that `key` gives.
pub type Names = HashMap<String, Known>;

/// One name for the spellings `θ_1` and `theta_1`.
pub fn key(spelling: &str) -> String {
    let part = |part: &str| {
        let greek = GREEK.iter().find(|(_, letter)| part.chars().eq([*letter]));
        greek.map_or(part, |(name, _)| name).to_owned()
    };
    Vec::from_iter(spelling.split('_').map(part)).join("_")
}

/// The name of a symbol, with its stem, its font, an `index` and its marks in that order.
pub fn name_of(symbol: &Symbol, stem: &str, index: &str) -> String {
    let mut parts = vec![stem];
    parts.extend(symbol.font);
    parts.extend(Some(index).filter(|index| !index.is_empty()));
    parts.extend(&symbol.marks);
    parts.join("_")
}

/// A subscript as a part of a name, unless it has an operation: `Y_given_X` for `Y|X`.
pub fn index_of(lower: &[Node]) -> Option<String> {
    let mut index = String::new();
    for node in lower {
        if !node.upper.is_empty() {
            return None;
        }
        index += &match &node.kind {
            Kind::Number(digits) if node.is_bare() && !digits.contains('.') => digits.clone(),
            Kind::Symbol(symbol) if symbol.stem == "∞" => "inf".into(),
            Kind::Symbol(symbol) => name_of(symbol, &symbol.stem, &index_of(&node.lower)?),
            Kind::Text(words) if words.chars().all(|c| c.is_alphanumeric() || c == ' ') => {
                words.replace(' ', "_")
            }
            Kind::Sign(",") => "_".into(),
            Kind::Sign("|") => "_given_".into(),
            Kind::Sign("star") => "star".into(),
            Kind::Group(inside) => index_of(inside)?,
            _ => return None,
        };
    }
    Some(index)
}

/// The symbol in LaTeX, for a message.
pub fn latex_of(node: &Node) -> String {
    let Some(symbol) = node.symbol() else {
        return "…".into();
    };
    let is_greek = GREEK
        .iter()
        .any(|(name, _)| name.eq_ignore_ascii_case(symbol.stem.trim_start_matches("var")));
    let mut latex = match &*symbol.stem {
        stem if is_greek || ["ell", "Theta", "Pi"].contains(&stem) => format!("\\{stem}"),
        stem if stem.chars().count() > 1 && !stem.contains('_') => format!("\\mathrm{{{stem}}}"),
        stem => stem.into(),
    };
    if let Some(font) = symbol.font {
        latex = format!("\\math{font}{{{latex}}}");
    }
    for mark in &symbol.marks {
        latex = match *mark {
            "prime" => latex + "'",
            "star" => latex + "^*",
            "under" => format!("\\underline{{{latex}}}"),
            accent => format!("\\{accent}{{{latex}}}"),
        };
    }

    let part = |node: &Node| match &node.kind {
        Kind::Number(text) | Kind::Text(text) => text.clone(),
        Kind::Sign(sign) => sign.replace("==", "="),
        _ => latex_of(node),
    };
    if !node.lower.is_empty() {
        latex += &format!(
            "_{{{}}}",
            Vec::from_iter(node.lower.iter().map(part)).join(" ")
        );
    }
    latex
}
