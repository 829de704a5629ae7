//! Goals about sums over letters.

pub mod abstraction;
pub mod conditional;
pub mod facts;
pub mod leaves;
pub mod letters;
pub mod means;
pub mod multipliers;
pub mod named_sums;
pub mod ratios;
