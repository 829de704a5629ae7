//! Claims about an object or about every generator, derived from simpler claims about it.

mod any_function;
pub mod combining;
pub mod gathered;
pub mod generic;
pub mod learning;
pub mod risks;
