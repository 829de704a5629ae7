//! Distributions on finite alphabets, and the divergences between them.

mod distribution;
mod sum;

pub use distribution::Distribution;
pub use sum::{Generator, f_divergence, ratios};
