//! The notations that bind a letter or a variable: sums, extremes, means and events.

mod events;
mod items;
mod letters;
mod means;
mod operators;

pub(super) use items::{counted, items_in};
pub(super) use means::binder_of;
pub(super) use operators::{is_operator, length_of_term};
