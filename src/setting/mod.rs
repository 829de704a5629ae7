//! What claims range over: instances, and the value of an expression at one.

mod formula;
mod generator;
mod instance;
mod judge;
mod net;

pub use formula::{Formula, Trouble, constant_value};
pub use generator::formula_of;
pub use instance::{Instance, Shape, Witness};
pub use judge::{Finding, Judge, Violation};
pub use net::Graph;
