//! Distributions, and the divergences, distances and dual quantities between them.

mod distribution;
mod duality;
mod gaussian;
mod sum;
mod transport;

pub(crate) use distribution::list;
pub use distribution::{Distribution, Entries};
pub use duality::{cgf, conjugate};
pub use gaussian::Gaussian;
pub use sum::{Generator, f_divergence, ratios};
pub use transport::Metric;
