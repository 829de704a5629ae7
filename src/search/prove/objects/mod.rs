//! Claims about several laws, a learning problem, or every generator.

pub mod combining;
pub mod generic;
pub mod learning;
