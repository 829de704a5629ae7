//! The passages of a proof. Each file has the words for one family of the kernel's rules.

mod binders;
mod calculus;
mod cases;
mod definitions;
mod dispatch;
mod entropies;
mod facts;
mod generators;
mod identities;
mod lemmas;
mod objects;
mod rewriting;
mod sums;
mod writer;

pub use dispatch::WRITER;
