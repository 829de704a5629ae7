//! The report on a generator, as text and as a proposition in LaTeX.
//!
//! The proposition has an item for each result that is proved or refuted. `properties.rs` and
//! `constants.rs` write the items, and all else goes in the remark after it.

mod constants;
mod explanation;
mod item;
mod math;
mod properties;
mod proposition;
mod remark;
mod text;
