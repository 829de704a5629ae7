//! An operation that has no value.

use pinsker_error::Error;
use pinsker_kernel::language::Expr;

use crate::interval::Fault;

/// A fault, with the innermost expression that met it.
#[derive(Clone, Debug)]
pub struct LocatedFault {
    pub fault: Fault,
    pub place: Expr,
}

impl From<LocatedFault> for Error {
    fn from(located: LocatedFault) -> Error {
        match located.fault {
            Fault::NoValue(reason) | Fault::OutOfDomain(reason) | Fault::NoLaw(reason) => {
                Error::undefined(&located.place, reason)
            }
            Fault::Undecided => Error::new(format!(
                "it could not be decided whether `{}` is defined, or what its limit is",
                located.place
            )),
        }
    }
}
