//! What claims range over: instances, and the value of an expression at one.

pub mod divergence;
mod formula;
mod generator;
mod instance;
pub mod interval;
mod judge;
mod learning;
mod names;
mod net;
mod problem;
mod shape;
mod witness;

pub use formula::{Formula, Trouble, constant_value};
pub use generator::{Compiled, formula_of};
pub use instance::Instance;
pub use judge::{Finding, Judge, TIE_WIDTH, Violation};
pub use learning::{Learning, channel, dot, mixture};
pub use net::Graph;
pub use problem::Problem;
pub use shape::Shape;
pub use witness::Witness;
