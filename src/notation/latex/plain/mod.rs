//! Writes the nodes of a formula in the plain form, given what their symbols stand for.

mod arithmetic;
mod binding;
mod declarations;
mod definitions;
mod divergences;
mod entropies;
mod factors;
mod functions;
mod implicit;
mod learning;
mod marginals;
mod names;
mod sets;
mod symbols;
mod tables;
mod text;
mod translator;

pub use factors::as_call;
pub use names::{Known, Meaning, Names};
pub use translator::{Conventions, Translator};
