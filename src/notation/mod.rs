//! Mathematics as people type, paste and read it: LaTeX, Unicode and informal text.
//!
//! Typed text goes in, and its plain form comes out, or an error that points at the place. Whatever
//! has two readings is an error that shows both. No verdict trusts this folder: see `reading.rs`.

mod bounds;
mod cursor;
mod domains;
mod factored;
mod generic;
mod goals;
mod hiding;
mod laws;
mod lexer;
mod operators;
mod reading;
mod spellings;
mod statements;
mod symbols;
#[cfg(test)]
mod tests;
mod unknown;
mod words;

use std::cell::Cell;

use cursor::Cursor;
pub use domains::{read_domain, read_range};
pub use hiding::ensure_no_entropy_of_two_laws;
use lexer::Token;
pub use symbols::GREEK;

use crate::error::SyntaxError;
use crate::language::{Claim, Comparison, Definition, Expr, Grammar, Name, Setting};

type Parse<T> = Result<T, SyntaxError>;

/// The variables and abbreviations that a text may use.
#[derive(Clone, Debug, Default)]
pub struct Parser {
    variables: Vec<Name>,
    definitions: Vec<Definition>,
    /// The variable that is a generator.
    generator: Option<Name>,
    /// What is known, from outside the text, to be ranged over.
    pub setting: Setting,
    /// What the domain says beyond the ranges of its variables, such as `y < x`.
    conditions: Vec<Comparison>,
    /// The names that are known, from outside the text, to be of random variables.
    random: Vec<Name>,
    informal: Cell<bool>,
    /// The bytes read and the nodes expanded, in all texts so far.
    work: Cell<usize>,
}

impl Parser {
    pub fn new(variables: impl IntoIterator<Item = Name>) -> Parser {
        Parser {
            variables: variables.into_iter().collect(),
            ..Parser::default()
        }
    }

    #[must_use]
    pub fn with_generator(self, generator: Option<&Name>) -> Parser {
        Parser {
            generator: generator.cloned(),
            ..self
        }
    }

    /// The strict grammar with the same variables, and no abbreviations yet.
    pub fn grammar(&self) -> Grammar {
        Grammar::new(self.variables.clone()).with_generator(self.generator.clone())
    }

    pub fn expression(&self, text: &str) -> Parse<Expr> {
        self.whole(text, |cursor| cursor.sum())
    }

    /// A name from the catalogue, or an expression in `x`.
    pub fn generator(&self, text: &str) -> Parse<Expr> {
        self.whole(text, |cursor| cursor.generator(true))
    }

    /// The comparisons of a hypothesis, which may be a chain.
    pub fn links(&self, text: &str) -> Parse<Vec<Comparison>> {
        self.whole(text, |cursor| cursor.hypothesis())
    }

    pub fn claim(&self, text: &str) -> Parse<Claim> {
        self.whole(text, |cursor| cursor.claim())
    }

    /// Adds an abbreviation such as `g(x)=x*log(x)` or `c=1/2`.
    pub fn define(&mut self, text: &str) -> Parse<()> {
        let definition = self.whole(text, |cursor| cursor.definition())?;
        self.definitions.push(definition);
        Ok(())
    }

    pub fn definitions(&self) -> &[Definition] {
        &self.definitions
    }

    /// Whether a text so far was not in the plain form, so that the user should see how it was
    /// read.
    pub fn met_informal(&self) -> bool {
        self.informal.get()
    }

    fn whole<T>(&self, text: &str, read: impl FnOnce(&mut Cursor) -> Parse<T>) -> Parse<T> {
        let mut cursor = Cursor::new(self, text)?;
        let result = read(&mut cursor)?;
        match cursor.peek() {
            Token::End => Ok(result),
            Token::Symbol(')') => Err(cursor.error("this bracket closes nothing")),
            Token::Relation(_) | Token::Symbol('=') => {
                Err(cursor.error("no further comparison can stand here"))
            }
            _ => Err(cursor.error("an operator is missing before this")),
        }
    }
}
