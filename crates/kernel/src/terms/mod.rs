//! Terms in normal form over Q and their factors.
//!
//! Nothing here knows where the variables range, so every operation is an identity wherever its
//! operands are defined. Identities that depend on a sign are in `real/build.rs`.

mod expression;
mod factor;
mod monomial;
mod polynomial;
mod term;

pub use monomial::{Atom, Monomial};
pub use term::Term;
