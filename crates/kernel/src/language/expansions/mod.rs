//! What names come to as formulas: generators, and the closed forms of families.

pub mod closed_forms;
pub mod generators;
