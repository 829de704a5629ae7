//! The proof rules. Each takes a goal and the data of a step, and returns goals that together imply
//! it.

pub mod axiom;
mod citation;
pub mod combine;
mod divergence;
pub mod entropies;
mod extent;
pub mod generator;
pub mod learning;
pub mod letters;
pub mod real;
mod shannon;
pub mod statement;
pub mod sums;
pub mod unfold;
mod values;

pub use citation::Citation;
pub use combine::Combination;
pub use entropies::{Abstraction, Inequality, OfInformation};
pub use learning::risks::{Loss, View};
pub use letters::expansion::{Expansion, elaborated};
pub use letters::instances::{Invocation, at_any_point};
pub use letters::terms::Part;
pub use real::algebraic::{Squares, Through};
pub use real::generalise::Instantiation;
pub use real::structure::Piece;
pub use shannon::{Extension, Replica};

use crate::goal::Goal;
use crate::rejection::Rejection;

type Subgoals = Result<Vec<Goal>, Rejection>;
