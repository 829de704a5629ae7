//! Untrusted numerical tools that both searches use: where to look, and what a term seems to do
//! there.
//!
//! Terms and ranges go in, and guesses come out: signs, roots and simple fractions. It may use
//! floats.

mod grid;
mod line;
mod model;
mod probe;
mod roots;
mod samples;
mod simple;

pub use grid::{Density, grid, middle};
pub use line::{bisect, minimise};
pub use probe::{Probe, Survey};
pub use roots::{quadratic_roots, rational_roots, solve};
pub use samples::{Samples, constraints, has_copies, has_generator};
pub use simple::{decimal_near, float, from_float, simplest_between, simplifications};
