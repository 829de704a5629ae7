//! The five core results of the paper, each on random instances and against a snapshot.
//!
//! The random tests use certified evaluation alone, so they check the prover from outside. Each
//! result also has an overstated form, which the same instances must refute.
//!
//! Run one result with `cargo test --test core bretagnolle_huber`. To test a generator of your own,
//! add a line to `generators.rs`.

#[path = "../common/mod.rs"]
mod common;
mod helpers;

mod bretagnolle_huber;
mod condition_34;
mod generators;
mod pinsker_type;
mod subadditivity;
mod threshold;
