//! Claim files, and the suite that runs them.

mod file;
mod suite;

pub use suite::{Checked, Report, Suite, assert_verified};
