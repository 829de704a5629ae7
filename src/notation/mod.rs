//! Mathematics as people type, paste and read it: LaTeX, Unicode and informal text.
//!
//! Typed text goes in, and its plain form comes out, or an error that points at the place. Whatever
//! has two readings is an error that shows both. No verdict trusts this folder: see `reading.rs`.

mod bounds;
mod cursor;
mod domains;
mod elementary;
mod generic;
mod hiding;
pub mod latex;
mod laws;
mod lexer;
mod operators;
mod parser;
mod printing;
mod reading;
mod spellings;
mod statements;
mod symbols;
mod tables;
#[cfg(test)]
mod tests;
mod texts;
mod unknown;
mod words;

pub use domains::read_range;
pub use hiding::{ensure_no_entropy_of_two_laws, parse_question, renamed};
pub use lexer::words_of;
pub use parser::Parser;
pub use printing::{factored, goal_text, logarithms};

pub(crate) use reading::{as_stored, locate};
pub use reading::{lone_expression, parse, parse_term, parser, read, reading};
pub use symbols::GREEK;
pub use tables::read_domain;
