//! The search over sums: goals about tables, whatever quantities they came from.
//!
//! `strategy.rs` tries the methods in turn. Each checks its guess on random tables before the
//! kernel is asked, so a wrong turn costs little.

mod bounds;
mod choices;
mod comparisons;
mod emptiness;
mod lemmas;
mod reals;
mod shapes;
mod statement;
mod strategy;
mod summands;
mod termwise;
mod weights;

pub use statement::{by_expanding, has_tables};
pub use strategy::of_tables;
