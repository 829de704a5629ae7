//! The untrusted search for counterexamples. Only `evaluate::Evaluator` can say that one is found.
//!
//! A compiled comparison goes in, and a certified violation comes out, or a tally of the instances
//! at which it held.

mod chains;
mod climb;
mod codes;
mod coordinates;
mod draw;
mod equations;
mod generator;
mod large;
mod refuter;
mod scan;
mod shrink;

pub use generator::GeneratorRefuter;
pub use refuter::{QUICK_LOOK, Refuter, Stop, Tally, fails_at_once, fails_soon, literals};
pub use shrink::shrink;
