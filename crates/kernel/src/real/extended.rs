//! The extended real line.

use crate::terms::Term;

/// An extended real, such as the value of a limit.
#[derive(Clone, Debug, PartialEq)]
pub enum Extended {
    NegInfinity,
    Finite(Term),
    Infinity,
}
