//! Lays out a syntax tree as mathematics, once for both MathML and LaTeX.
//!
//! A statement or an expression goes in, and a `Layout` comes out, which either writer can print.

mod display;
mod expression;
mod latex;
mod layout;
mod mathml;
mod names;
mod notation;
mod statement;
mod symbols;

pub(super) use latex::{table, text};

pub(super) use layout::Layout;
