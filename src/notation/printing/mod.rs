//! The kernel's terms and goals, as text for a reader.

mod factored;
mod goals;

pub use factored::{factored, logarithms};
pub use goals::goal_text;
