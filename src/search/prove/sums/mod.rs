//! Goals about sums over letters.

pub mod conditional;
pub mod letters;
pub mod ratios;
