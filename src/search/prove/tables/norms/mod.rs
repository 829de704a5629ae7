//! Absolute values and distances: the triangle inequality, and those of Hölder and Minkowski.

pub mod magnitudes;
pub mod metric;
pub mod triangle;
