//! Why a list of steps is no proof.

use pinsker_kernel::Rejection;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Flaw {
    #[error(transparent)]
    Rejected(#[from] Rejection),
    /// The file does not say what the kernel saw, or is not of its format.
    #[error("{0}")]
    Malformed(String),
    #[error("step {0}: {1}")]
    AtStep(u64, Box<Flaw>),
}

impl Flaw {
    pub fn malformed(reason: impl ToString) -> Flaw {
        Flaw::Malformed(reason.to_string())
    }

    /// Names the step, unless the work ran out, which is no step's fault.
    pub fn at_step(self, id: u64) -> Flaw {
        match self {
            Flaw::Rejected(Rejection::Exhausted(_)) => self,
            _ => Flaw::AtStep(id, Box::new(self)),
        }
    }
}
