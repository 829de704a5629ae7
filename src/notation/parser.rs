//! What the forgiving reader knows before it reads a text.

use std::cell::Cell;

use pinsker_error::SyntaxError;
use pinsker_kernel::language::{Comparison, Definition, Grammar, Name, Setting};

pub type Parse<T> = Result<T, SyntaxError>;

/// The variables and abbreviations that a text may use.
#[derive(Clone, Debug, Default)]
pub struct Parser {
    pub(super) variables: Vec<Name>,
    pub(super) definitions: Vec<Definition>,
    /// The variable that is a generator.
    pub(super) generator: Option<Name>,
    /// What is known, from outside the text, to be ranged over.
    pub setting: Setting,
    /// What the domain says beyond the ranges of its variables, such as `y < x`.
    pub(super) conditions: Vec<Comparison>,
    /// The names that are known, from outside the text, to be of random variables.
    pub(super) random: Vec<Name>,
    pub(super) informal: Cell<bool>,
    /// The bytes read and the nodes expanded, in all texts so far.
    pub(super) work: Cell<usize>,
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

    pub fn definitions(&self) -> &[Definition] {
        &self.definitions
    }

    /// Whether a text so far was not in the plain form, so that the user should see how it was
    /// read.
    pub fn met_informal(&self) -> bool {
        self.informal.get()
    }
}
