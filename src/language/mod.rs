//! The language: syntax trees, what each name means, parsing and printing.

mod catalogue;
mod claim;
mod definitions;
mod domain;
mod error;
mod factored;
mod literal;
mod names;
mod parse;
mod print;
mod scopes;
mod spellings;
mod statement;
#[cfg(test)]
mod tests;
mod tree;

pub use catalogue::{Divergence, GENERATOR_VARIABLE};
pub use claim::{Claim, Comparison, Relation, Setting};
pub use definitions::Definition;
pub use domain::{Domain, End, Range};
pub use error::SyntaxError;
pub use literal::parse_rational;
pub use names::{Function, Quantity};
pub use parse::{GREEK, Parser};
pub use scopes::check_scopes;
pub use statement::{Parsed, Statement};
pub use tree::{Expr, Kind, Name, Operator};
