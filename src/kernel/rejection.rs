//! Why the kernel does not accept a step.

use super::Signs;
use crate::exact::Exhausted;
use crate::kernel::terms::Term;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Rejection {
    /// A side condition. A lemma or a split before the step can supply it.
    #[error("it is not evident that {term} {wanted}")]
    NeedsSign { term: Term, wanted: Signs },
    #[error("{0}")]
    Invalid(String),
    #[error(transparent)]
    Exhausted(#[from] Exhausted),
}

impl Rejection {
    pub fn invalid(reason: impl Into<String>) -> Rejection {
        Rejection::Invalid(reason.into())
    }
}

pub fn ensure(condition: bool, reason: &str) -> Result<(), Rejection> {
    if condition {
        Ok(())
    } else {
        Err(Rejection::invalid(reason))
    }
}
