//! The macros that are in force, in the order of their definitions.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::tokens::{Kind, Lexer, Token};

/// How a macro takes one argument.
#[derive(Clone, Debug, PartialEq)]
pub enum Parameter {
    /// One token, or a group in braces.
    Required,
    /// All that comes before these tokens.
    Until(Vec<Kind>),
    /// These tokens, which are no argument.
    Literal(Vec<Kind>),
    /// A group in square brackets, or else these tokens.
    Optional(Vec<Kind>),
    /// Whether a star follows, as `\BooleanTrue` or `\BooleanFalse`.
    Star,
    /// The star or the size of a paired delimiter, which is no argument.
    Size,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    Macro(Vec<Parameter>, Vec<Kind>),
    /// The standard meaning of this command, as `\let` copies it.
    Standard(Arc<str>),
    /// The meaning depends on a condition that is not evaluated here.
    Doubtful,
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub name: Arc<str>,
    pub meaning: Meaning,
    /// The text that makes this definition.
    pub source: String,
    pub is_global: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Macros {
    definitions: Vec<Arc<Definition>>,
    /// For each name, the indices of its definitions. The last is in force.
    by_name: HashMap<Arc<str>, Vec<usize>>,
}

impl Macros {
    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub(super) fn get(&self, name: &str) -> Option<&Arc<Definition>> {
        Some(&self.definitions[*self.by_name.get(name)?.last()?])
    }

    pub(super) fn add(&mut self, definition: Arc<Definition>) {
        let indices = self.by_name.entry(definition.name.clone()).or_default();
        indices.push(self.definitions.len());
        self.definitions.push(definition);
    }

    pub(super) fn count(&self) -> usize {
        self.definitions.len()
    }

    /// Takes back all but the first `count` definitions, and returns them.
    pub(super) fn split_off(&mut self, count: usize) -> Vec<Arc<Definition>> {
        let later = self.definitions.split_off(count.min(self.count()));
        for definition in &later {
            self.by_name
                .entry(definition.name.clone())
                .or_default()
                .pop();
        }
        later
    }

    /// The text of all the definitions, one to a line.
    pub fn source(&self) -> String {
        let sources = self
            .definitions
            .iter()
            .map(|definition| &*definition.source);
        Vec::from_iter(sources).join("\n")
    }

    /// The text of the definitions that the `texts` need, directly or through each other.
    pub fn used_by<'a>(&'a self, texts: impl IntoIterator<Item = &'a str>) -> Vec<String> {
        let mut used = BTreeSet::new();
        let mut pending = Vec::from_iter(texts);
        while let Some(text) = pending.pop() {
            let tokens: Vec<Token> = Lexer::new(text, 0).collect();
            for name in tokens.iter().filter_map(Token::command) {
                for &index in self.by_name.get(name).into_iter().flatten() {
                    if used.insert(index) {
                        pending.push(&self.definitions[index].source);
                    }
                }
            }
        }
        Vec::from_iter(
            used.iter()
                .map(|&index| self.definitions[index].source.clone()),
        )
    }
}
