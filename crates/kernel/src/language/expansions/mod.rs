//! What the built-in names stand for, as expressions.

pub mod closed_forms;
pub mod generators;
pub mod meanings;
pub mod samples;
