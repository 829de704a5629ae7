//! The calculus of each function that stays in a term as an atom.
//!
//! The other functions of the language are defined from these, in `real/lower.rs` and
//! `language/names/functions.rs`. A function here is analytic on its domain, which is open; every
//! rule relies on that. Besides their rows, `log` and `exp` have the identities that turn products
//! into sums, in `real/build.rs`, and W has its defining equation there.

mod calculus;
mod circular;
mod erfc;
mod exponential;
mod lambert;

pub use calculus::Calculus;
pub use lambert::{along_branch, past_branch_point};

use crate::language::Function;

impl Calculus {
    /// The row of a function. `None` if it is defined from others, or is only evaluated.
    pub fn of(function: Function) -> Option<&'static Calculus> {
        match function {
            Function::Log => Some(&exponential::LOG),
            Function::Exp => Some(&exponential::EXP),
            Function::LambertW0 => Some(&lambert::LAMBERT_W0),
            Function::LambertWm1 => Some(&lambert::LAMBERT_WM1),
            Function::Sin => Some(&circular::SIN),
            Function::Cos => Some(&circular::COS),
            Function::Atan => Some(&circular::ATAN),
            Function::Erfc => Some(&erfc::ERFC),
            _ => None,
        }
    }

    pub fn of_atom(function: Function) -> &'static Calculus {
        Calculus::of(function).expect("only a function in this table becomes an atom")
    }
}
