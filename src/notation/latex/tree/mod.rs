//! A formula as TeX lays it out: symbols with their scripts, fractions, brackets and rows.
//!
//! Tokens go in, and nodes come out. Nothing here knows what a symbol stands for.

mod builder;
mod commands;
mod fences;
mod layout;
mod node;
mod pieces;
mod remarks;
mod rows;
mod words;

pub use builder::{Lexing, build};
pub use fences::{MAX_NESTING, too_deep};
pub use node::{Kind, Node, Read, Symbol, descendants, place_of, split};
pub use rows::{Assertion, Clause, assertions, ensure_no_connective};
