//! LaTeX as papers write it, into the plain form.
//!
//! `tree/` lays the tokens out as TeX does, and `plain/` writes them in the plain form. What has
//! two readings is an error that shows both.

mod plain;
#[cfg(test)]
mod tests;
mod tree;
mod typed;
mod vocabulary;

pub use plain::{Conventions, Known, Meaning, Names, Translator, as_call};
pub use tree::{Assertion, Clause, Kind, Node, Read, assertions, descendants, place_of};
pub use typed::{
    TextRole, is_latex, macros_in, macros_used, plain_domain, plain_statement, plain_text,
};
pub use vocabulary::Vocabulary;
