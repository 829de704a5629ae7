//! Claims about random variables.

mod cuts;
pub mod entropies;
pub mod linear;
