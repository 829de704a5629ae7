//! The library and the command, as their users call them. `docs/testing.md` says what each file
//! tests.

#[path = "../common/mod.rs"]
mod common;

mod bounds;
mod certificates;
mod chains;
mod claims_of_bounds;
mod classical;
mod cli;
mod documented;
mod entropies;
mod files;
mod generators;
mod labels;
mod laws;
mod layers;
mod learning;
mod lemmas;
mod limits;
mod manual;
mod manuscripts;
mod names;
mod observations;
mod outputs;
mod proofs;
mod prover;
mod questions;
mod released;
mod report;
mod restated;
mod soundness;
mod tables;
mod values;
mod witnesses;
