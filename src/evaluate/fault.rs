//! An operation that has no value.

use super::interval::Fault;
use crate::error::Error;
use crate::language::Expr;

/// A fault, with the innermost expression that met it.
#[derive(Clone, Debug)]
pub struct LocatedFault {
    pub fault: Fault,
    pub place: Expr,
}

impl From<LocatedFault> for Error {
    fn from(located: LocatedFault) -> Error {
        match located.fault {
            Fault::NoValue(reason) | Fault::OutOfDomain(reason) => Error::Undefined {
                term: located.place.to_string(),
                reason: reason.into(),
            },
            Fault::Undecided => Error::new(format!(
                "it could not be decided whether `{}` is defined, or what its limit is",
                located.place
            )),
        }
    }
}
