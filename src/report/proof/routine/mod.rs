//! The goals that one clause settles, by an argument that every reader knows.
//!
//! The kernel has proved each goal, often by a longer route. A reason is given only where exact
//! algebra on the goal, or the form of that route, shows that it applies.

mod facts;
mod kinks;
mod machine;
mod reason;
mod schwarz;
mod squares;
mod tangents;

pub use machine::{by_machine, is_about_reals};
pub use reason::{Reason, constants_in, reason};
pub use squares::sum_of_squares;
pub use tangents::tangent_at;
