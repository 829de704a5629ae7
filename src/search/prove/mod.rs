//! The untrusted search for proofs. It proposes steps, and the kernel says what they leave.
//!
//! A statement goes in, and steps come out, or the goal at which it was stuck. `dispatch.rs` picks
//! a method by the form of the goal. A method is a function that takes one step or a few, and hands
//! the goals that they leave back to `search.rs`.

mod attempt;
mod binders;
mod citations;
mod conditions;
mod cuts;
mod dispatch;
mod entropy;
mod facts;
mod forms;
mod memory;
mod objects;
mod open_claims;
mod polynomial;
mod real;
mod restating;
mod search;
mod statement;
mod stuck;
mod tables;

pub use attempt::apply;
pub use citations::vocabulary;
pub use dispatch::{find_proof, find_proof_nearby, prove_goal, prove_goal_using};
pub use memory::Memory;
pub use objects::combining::combination;
pub use open_claims::as_claim;
pub use stuck::Stuck;
pub use tables::letter_for;
