//! The meaning of a statement about tables, as signs of terms in symbols.
//!
//! Terms of [`crate::logic`] go in, with the prelude's definitions. What comes out is a term over
//! the reals for each *case*: zero masses, infinite sums and the branches of `if` are all found by
//! dividing a region until each sign that matters is evident.
//!
//! | File | Job |
//! |---|---|
//! | `workspace.rs` | the symbols and the goals of one step, and why a value may be missing |
//! | `totals.rs` | the value of a total term in one case |
//! | `cases.rs` | how a region is divided, and what follows in each part |
//! | `normal.rs` | the normal form of a sum: linearity, the order of summation, and Σp = 1 |
//! | `operations.rs` | arithmetic on the extended reals |
//! | `binders.rs` | sums, extremes and quantifiers over letters |
//! | `meaning.rs`, `tables.rs`, `copies.rs` | terms, tables and calls of definitions |
//! | `generator.rs` | the values of a generator that is a variable |
//! | `formulas.rs` | what it takes to prove a formula, and what is learnt from one |
//! | `written.rs`, `choices.rs` | the terms that a step writes, and the values that it chooses |

mod binders;
mod cases;
mod choices;
mod copies;
mod formulas;
mod generator;
mod meaning;
mod normal;
mod operations;
mod tables;
mod totals;
mod workspace;
mod written;

pub use choices::Choice;
pub(crate) use formulas::Source;
pub(crate) use meaning::{Compared, refreshed};
pub(crate) use totals::AS_WRITTEN;
pub(crate) use workspace::{Missing, Workspace, has_sign};
