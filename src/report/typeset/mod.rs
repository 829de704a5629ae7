//! Lays out a syntax tree as mathematics, once for both MathML and LaTeX.
//!
//! A statement or an expression goes in, and a `Layout` comes out, which either writer can print.

mod display;
mod expression;
mod folding;
mod forms;
mod latex;
mod layout;
mod mathml;
mod names;
mod notation;
mod sets;
mod statement;
mod symbols;
mod template;
#[cfg(test)]
mod tests;

pub(super) use folding::Folder;
pub(super) use latex::{table, text};
pub(super) use layout::Layout;
