//! The extended real line.

use crate::terms::Term;

/// An extended real, such as the value of a limit.
#[derive(Clone, Debug, PartialEq)]
pub enum Extended {
    NegInfinity,
    Finite(Term),
    Infinity,
}

impl std::ops::Neg for Extended {
    type Output = Extended;

    fn neg(self) -> Extended {
        match self {
            Extended::NegInfinity => Extended::Infinity,
            Extended::Finite(term) => Extended::Finite(-term),
            Extended::Infinity => Extended::NegInfinity,
        }
    }
}
