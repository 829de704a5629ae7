//! The proof rules. Each takes a goal and the data of a step, and returns goals that together imply
//! it.

pub mod axiom;
pub mod binders;
mod citation;
pub mod combine;
mod divergence;
pub mod entropies;
mod extent;
pub mod generator;
pub mod letters;
pub mod pointwise;
pub mod real;
mod shannon;
pub mod statement;
mod values;

pub use citation::Citation;
pub use combine::{Combination, LemmaAt};
pub use entropies::{Abstraction, Inequality, OfInformation};
pub use extent::gathering;
pub use letters::chords::Chords;
pub use letters::expansion::{Expansion, elaborated};
pub use letters::instances::{Invocation, at_any_point};
pub use letters::terms::{Part, Zeros};
pub use real::algebraic::{Squares, Through};
pub use real::generalise::Instantiation;
pub use real::structure::Piece;
pub use shannon::{Extension, Replica};

use crate::goal::Goal;
use crate::rejection::Rejection;

type Subgoals = Result<Vec<Goal>, Rejection>;
