//! The rules for goals about real variables.

pub mod algebraic;
pub mod calculus;
pub mod generalise;
pub mod numeric;
pub mod structure;
