//! Claim files, and the suite that runs them.
//!
//! TOML goes in, and a verdict for each claim comes out, beside the one that was expected. It
//! decides through `decide` alone.

mod checked;
mod file;
mod head;
mod labels;
mod manuscript;
mod order;
mod run;
#[cfg(test)]
mod tests;

pub use checked::{Checked, Report};
pub(crate) use file::ClaimEntry;
pub(crate) use head::{SharedDefinition, defined_name};
pub use labels::{Location, Origin, Scope, Unread};
pub use run::{Suite, assert_verified};
