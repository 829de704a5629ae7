//! What the forgiving reader knows before it reads a text.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::sync::Arc;

use pinsker_error::SyntaxError;
use pinsker_kernel::language::{Comparison, Definition, Domain, Expr, Grammar, Name, Set, Setting};

pub type Parse<T> = Result<T, SyntaxError>;

/// An expression, and the part of a text that it was read from.
#[derive(Clone, Debug)]
pub struct Place {
    pub expr: Expr,
    pub text: Arc<str>,
    pub span: Range<usize>,
}

/// The variables, tables and abbreviations that a text may use.
#[derive(Clone, Debug, Default)]
pub struct Parser {
    pub(super) variables: Vec<Name>,
    /// The tables and letters.
    pub(super) declared: Vec<(Name, Set)>,
    /// Whether the claim or a hypothesis is known to have a binder.
    pub(super) has_binders: bool,
    pub(super) definitions: Vec<Definition>,
    /// The definitions of the LaTeX macros.
    pub(super) macros: String,
    /// The variable that is a generator.
    pub(super) generator: Option<Name>,
    /// What is known, from outside the text, to be ranged over.
    pub setting: Setting,
    /// What the domain says beyond the ranges of its variables, such as `y < x`.
    pub(super) conditions: Vec<Comparison>,
    /// The names that are known, from outside the text, to be of random variables.
    pub(super) random: Vec<Name>,
    /// The columns of a file of observations, which are random variables however they are spelt.
    pub(super) columns: Vec<Name>,
    /// Where each expression so far stands, inner ones first, if that is being recorded.
    pub(super) places: Option<RefCell<Vec<Place>>>,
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

    /// A parser that knows the variables, tables and letters of a domain.
    pub fn of(domain: &Domain) -> Parser {
        Parser {
            declared: domain.declared.clone(),
            ..Parser::new(domain.names())
        }
    }

    /// Takes these names for random variables inside `H(…)` and `I(…)`.
    #[must_use]
    pub fn with_columns(self, names: impl IntoIterator<Item = Name>) -> Parser {
        Parser {
            columns: names.into_iter().collect(),
            ..self
        }
    }

    #[must_use]
    pub fn with_generator(self, generator: Option<&Name>) -> Parser {
        Parser {
            generator: generator.cloned(),
            ..self
        }
    }

    /// The strict grammar with the same declarations, and no abbreviations yet.
    pub fn grammar(&self) -> Grammar {
        Grammar::new(self.variables.clone())
            .with_declared(self.declared.iter().map(|(name, _)| name.clone()))
            .with_generator(self.generator.clone())
    }

    /// Whether the domain declares this name, in any set.
    pub(super) fn is_declared(&self, name: &str) -> bool {
        let tables = self.declared.iter().map(|(name, _)| name);
        let mut names = self.variables.iter().chain(tables).chain(&self.generator);
        names.any(|declared| **declared == *name)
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
