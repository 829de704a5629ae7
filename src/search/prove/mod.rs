//! The untrusted search for certificates. It proposes steps, and the kernel says what they leave.

mod algebraic;
mod attempt;
mod boxes;
mod conditions;
mod line;
mod pair;
mod pointwise;
mod search;
mod slopes;
mod space;
mod statement;
mod tangent_points;
mod tangents;

pub use search::{Stuck, find_proof};
