//! Exact algebra over Q: numbers, terms in normal form, their derivatives and their factors.
//!
//! Nothing here knows where the variables range. Identities that depend on a sign are in `kernel`.

mod derivative;
mod factor;
pub mod meter;
mod monomial;
mod polynomial;
mod rat;
mod term;

pub use meter::Exhausted;
pub use monomial::{Atom, Monomial, Name};
pub use rat::Rat;
pub use term::Term;
