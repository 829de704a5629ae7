//! An operation that has no value.

use std::fmt;

use super::interval::Fault;
use crate::language::Expr;

/// A fault, with the innermost expression that met it.
#[derive(Clone, Debug)]
pub struct Trouble {
    pub fault: Fault,
    pub place: Expr,
}

impl fmt::Display for Trouble {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.fault {
            Fault::NoValue(reason) | Fault::OutOfDomain(reason) => {
                write!(f, "`{}` is undefined: it is {reason}", self.place)
            }
            Fault::Undecided => {
                write!(f, "it could not be decided whether `{}` is defined, or what its limit is", self.place)
            }
        }
    }
}
