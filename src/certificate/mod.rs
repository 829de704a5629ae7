//! Proofs as files: format 3, and the migration of formats 1 and 2.
//!
//! JSON goes in, and is fed to the kernel one typed step at a time; a `Proved` comes back out as
//! JSON. None of this is trusted, since the kernel works out every goal itself. The checks here are
//! for the person who reads the file: it must say what the kernel saw.

mod conclusion;
mod evidence;
mod file;
mod flaw;
mod format1;
mod json;
mod latest;
mod retired;
mod steps;
mod tree;

pub use evidence::prove_by;
pub use file::Certificate;
pub use flaw::Flaw;
pub use tree::{ProofNode, ProofStep, nodes_of, steps_of};
