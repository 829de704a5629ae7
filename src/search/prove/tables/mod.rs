//! The search over sums: goals about tables, whatever quantities they came from.
//!
//! `strategy.rs` tries the methods in turn. Each checks its guess on random tables before the
//! kernel is asked, so a wrong turn costs little.

mod bounds;
mod choices;
mod citing;
mod comparisons;
mod degenerate;
pub mod derive;
mod discriminant;
mod extremes;
mod generator;
mod gibbs;
mod leaves;
mod linear;
mod means;
mod norms;
mod pair;
mod rates;
mod reals;
mod roots;
mod shapes;
mod statement;
mod stationary;
mod strategy;
mod subadditive;

pub(super) use linear::elimination::by_combining_facts;
pub use shapes::letter_for;
pub use statement::{by_derivation, by_derivation_given, by_expanding, by_growing, has_tables};
pub use strategy::of_tables;
