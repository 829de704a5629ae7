//! Claims about random variables.

pub mod entropies;
pub mod linear;
