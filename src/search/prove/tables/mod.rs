//! The search over sums: goals about tables, whatever quantities they came from.
//!
//! `strategy.rs` tries the methods in turn. Each checks its guess on random tables before the
//! kernel is asked, so a wrong turn costs little.

mod bounds;
mod choices;
mod comparisons;
mod discriminant;
mod emptiness;
mod extremes;
mod generator;
mod leaves;
mod lemmas;
mod means;
mod pair;
mod reals;
mod roots;
mod shapes;
mod statement;
mod strategy;
mod summands;
mod termwise;
mod weights;
mod zeros;

pub use shapes::letter_for;
pub use statement::{by_expanding, has_tables};
pub use strategy::of_tables;
