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
mod induction;
mod lemmas;
mod objects;
mod quantifiers;
mod rewriting;
mod sources;
mod summands;
mod sums;
mod two_values;
mod writer;

pub use dispatch::WRITER;
