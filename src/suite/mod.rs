//! Claim files, and the suite that runs them.

mod file;
mod labels;
mod suite;

pub use labels::{Origin, Scope};
pub use suite::{Checked, Report, Suite, assert_verified};
