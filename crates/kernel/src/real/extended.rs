//! The extended real line.

use crate::terms::Term;

/// The value of a limit.
#[derive(Clone, Debug, PartialEq)]
pub enum Extended {
    NegInfinity,
    Finite(Term),
    Infinity,
}
