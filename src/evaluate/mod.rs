//! The value of a statement at one instance, in certified arithmetic.
//!
//! A typed statement and an exact instance go in. Out comes an enclosure, or a [`Refutation`],
//! which nothing else can construct. `refuted` and every printed digit trust this folder. It asks
//! the kernel for limits and derivatives of generators, and knows nothing of the searches.

pub mod divergence;
mod evaluator;
mod fault;
mod formula;
mod generator;
mod graph;
mod information;
mod instance;
pub mod interval;
mod laws;
mod learning;
mod member;
mod objects;
mod problem;
mod quick;
mod refutation;
mod renyi;
mod scope;
mod stored;
mod symmetric;
mod witness;

pub use evaluator::{Evaluator, Finding, TIE_WIDTH, Violation};
pub use fault::LocatedFault;
pub use formula::{Formula, constant_value};
pub use generator::formula_of;
pub use graph::Graph;
pub use instance::Instance;
pub use learning::{Learning, channel, dot, mixture};
pub use member::{FamilyMember, smooth_at_x};
pub use objects::{PairShape, ProblemShape, SeveralShape, Shape, VariablesShape};
pub use problem::{Problem, WITNESS_KEYS};
pub use quick::quick_value;
pub use refutation::Refutation;
pub use stored::StoredWitness;
pub use witness::Witness;

/// A divergence's generator, ready to be evaluated.
pub type Compiled = generator::Compiled<Formula>;
