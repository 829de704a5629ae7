//! What a statement means: terms over tables, with its names resolved and its alphabets matched.
//!
//! A syntax tree goes in, and a [`Term`] or a [`Formula`] comes out, with the [`Context`] that
//! declares its names. A short form such as `KL` comes out as the prelude's definition, applied to
//! tables that it has declared. `refuted` and every printed digit trust this folder.

mod context;
mod elaborate;
mod gathering;
mod term;
mod varying;

pub use elaborate::{Elaborator, Misuse};
pub use gathering::Gathering;
pub use term::{
    Alphabet, Argument, Body, Call, Context, Declaration, Declared, Definition, Formula, Gather,
    Generator, Item, Letter, Origin, Sort, Table, TableKind, TableType, Term, TermKind, Variable,
};
