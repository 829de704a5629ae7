//! The paper's own computations: the report on a generator, tables of bounds, and SGLD.
//!
//! Generators, problems and schedules go in, and verdicts and enclosures come out. Verdicts come
//! from `decide` and numbers from `evaluate`; what is trusted here is that each formula is the
//! paper's.

pub mod bounds;
pub mod generator;
pub mod sgld;
