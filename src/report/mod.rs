//! Results as text and as JSON.

mod explain;
mod generator;
mod json;
mod outcome;
mod suite;
