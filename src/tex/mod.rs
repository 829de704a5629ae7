//! The part of TeX that comes before any mathematics: tokens, macros, conditionals and `\input`.
//!
//! Text goes in, and tokens come out with the user's macros expanded. TeX is never run. The crates
//! that typeset formulas do not serve here: they read one formula, and expand their own macros too.

mod conditionals;
mod definitions;
mod expander;
mod groups;
mod inputs;
mod macros;
#[cfg(test)]
mod tests;
mod tokens;

pub use expander::{Expander, Failure};
pub use tokens::{Fault, Kind, Place, Token, written};
