//! Results as text and as JSON.

mod bounds;
mod explain;
mod generator;
mod json;
mod outcome;
mod suite;

pub use bounds::Sweep;
