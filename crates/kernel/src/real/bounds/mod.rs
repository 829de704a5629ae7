//! The kernel's own interval arithmetic, on integers alone.
//!
//! The contract of every operation: if the operands contain real numbers at which the operation
//! is defined, then the result contains its value there.

pub mod dyadic;
pub mod elementary;
mod enclosure;
mod lambert;
mod special;

pub use enclosure::Enclosure;
