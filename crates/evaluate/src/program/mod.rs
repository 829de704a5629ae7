//! The one evaluator of terms.
//!
//! A term of the kernel's `logic` goes in. It is compiled once, with the prelude's definitions
//! written out, and then run at many instances, in any arithmetic.
//!
//! | Module | Job |
//! |---|---|
//! | `node`, `operations` | the compiled form, and its operators |
//! | `compile_roots`, `compile`, `compile_binders`, `compile_calls` | from terms to nodes |
//! | `inputs` | finds the tables and the sizes that a program reads |
//! | `machine`, `binders`, `tables` | the values of numbers, of binders and conditions, and of laws |
//! | `worked` | what the kernel works out, such as the limits of a generator |
//! | `special` | sums over types, and large powers, which the general sums could not afford |
//! | `bounds`, `ascent`, `boxes` | the two ends of an optimum: a point that is found, and an enclosure |
//! | `lenient` | enclosures on a box that has points without a value |
//! | `arithmetic` | what differs from one arithmetic to another |

mod arithmetic;
mod ascent;
mod binders;
mod bounds;
mod boxes;
mod compile;
mod compile_binders;
mod compile_calls;
mod compile_roots;
mod inputs;
mod lenient;
mod machine;
mod node;
mod operations;
mod special;
mod tables;
#[cfg(test)]
mod tests;
mod worked;

pub use compile::Style;
pub use compile_roots::Root;
pub use inputs::{Inputs, MAX_TERMS};
pub use machine::{Arithmetic, Machine, Valued};
pub use node::{Program, Shared, Worked};
