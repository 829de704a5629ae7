//! Distributions, and the divergences, distances and dual quantities between them.
//!
//! Masses go in, from lists, numbers or `files`, and sums over their letters come out, in either
//! kind of arithmetic.

mod alignment;
mod distribution;
mod duality;
mod gaussian;
mod generator;
mod letters;
mod transport;

pub(crate) use distribution::checked_law;
pub use distribution::{Distribution, Entries, list};
pub use duality::{cgf, conjugate};
pub use gaussian::Gaussian;
pub use generator::Generator;
pub use letters::MergedLetters;
pub use transport::Metric;
