//! The value of a statement at one instance, in certified arithmetic.
//!
//! A typed statement and an exact instance go in. Out comes an enclosure, or a [`Refutation`],
//! which nothing else can construct. `refuted` and every printed digit trust this crate. It asks
//! the kernel for limits and derivatives of generators, and knows nothing of the searches.
//!
//! Use it through the crate `pinsker`: the names here change from one release to the next.

#![allow(
    clippy::len_without_is_empty,
    reason = "no caller asks whether a list is empty"
)]

mod case;
pub mod divergence;
mod evaluator;
mod expansions;
mod fault;
pub mod files;
mod formula;
mod generator;
pub mod gmp;
mod graph;

pub mod interval;

mod learning;
mod member;
pub mod names;

mod problem;
pub mod processor;
mod program;
mod quick;
mod refutation;
mod row;

pub mod specimens;
mod stored;
mod symmetric;
mod tables;
mod witness;

pub use case::{Case, Choices, real_functions};
pub use evaluator::{Evaluator, Finding, TIE_WIDTH, Violation};
pub use expansions::{ProblemShape, Structure, VariablesShape, keys_among};
pub use fault::LocatedFault;
pub use formula::{Formula, constant_value};
pub use generator::{CompiledGenerator, formula_of};
pub use graph::Graph;

pub use learning::{Learning, channel, dot, mixture};
pub use member::{FamilyMember, smooth_at_x};

pub use problem::{Problem, WITNESS_KEYS};
pub use program::Arithmetic;
pub use quick::quick_value;
pub use refutation::Refutation;
pub use row::{Row, RowKind, Span};
pub use stored::StoredWitness;
pub use tables::{Instance, Layout, Shape};
pub use witness::Witness;
