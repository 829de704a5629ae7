//! The rules that take a statement with declarations or binders, and leave statements.
//!
//! They work on the text of the statement, and unfold no definition. So a divergence or an optimum
//! stays one term, and a proof is as long as the argument that a person would give.
//!
//! | File | Job |
//! |---|---|
//! | `stated.rs` | a statement that is being changed, and the check of each that is left |
//! | `form.rs` | what the form of a term shows: its signs, and whether it always has a value |
//! | `fix.rs` | a new name for a point of a quantifier or an optimum |
//! | `letterwise.rs` | a comparison of sums, from that of their terms |
//! | `cite.rs` | a lemma, a hypothesis or an optimum at chosen values |
//! | `facts.rs` | a claim from other claims, with its large terms as numbers |

pub mod cite;
pub mod facts;
pub mod fix;
mod form;
pub mod letterwise;
mod stated;

pub use cite::{Premise, Reference, Universe};
pub use facts::Generalisation;
pub use stated::Stated;
