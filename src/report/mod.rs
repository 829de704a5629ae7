//! Results as text, JSON, LaTeX, HTML and SVG.
//!
//! Results go in, and text comes out. It may evaluate in order to draw, but it decides nothing.

mod bounds;
mod catalogue;
mod counts;
mod definition;
mod expression;
mod generator;
mod html;
mod json;
mod latex;
mod manuscript;
mod outcome;
mod plot;
mod primitives;
mod proof;
mod reach;
mod results;
mod suite;
mod summary;
mod typeset;

pub use bounds::Sweep;
pub use catalogue::Catalogue;
pub use definition::Definition;
pub use expression::Expression;
pub use plot::Figure;
