//! Sentences with formulas in them, and how they become plain text, LaTeX or HTML.

mod math;
mod naming;
mod phrase;
mod prose;

pub use math::Math;
pub use naming::{name_what_recurs, names_in};
pub(super) use phrase::say;
pub use phrase::{Label, Phrase};
pub use prose::Prose;
