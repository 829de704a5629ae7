//! The untrusted search for counterexamples. Only `setting::Judge` can say that one is found.

mod climb;
mod coordinates;
mod draw;
mod generator;
mod hunt;
mod scan;
mod shrink;

pub use generator::GeneratorHunt;
pub use hunt::{Hunt, Stop, Tally, literals};
pub use shrink::shrink;
