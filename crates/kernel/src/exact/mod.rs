//! The ground floor: exact rationals, and the meter that every computation charges its work to.
//!
//! It imports nothing from the rest of the crate.

pub mod meter;
mod rat;
mod stack;

pub use meter::Exhausted;
pub use rat::Rat;
pub(crate) use rat::{gcd, owned_operators};
pub use stack::with_room;
