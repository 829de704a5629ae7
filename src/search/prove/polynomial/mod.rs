//! Polynomials in several variables.

pub mod cones;
pub mod orthant;
pub mod squares;
