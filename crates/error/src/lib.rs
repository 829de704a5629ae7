//! The one error type: what was wrong with the input.

mod printable;
mod syntax;

use std::fmt;

pub use printable::printable;
pub use syntax::SyntaxError;

/// Bad input. It prints as a message that names the cause and, where there is one, the place.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A text that cannot be read, or that has two readings.
    #[error("{0}")]
    Syntax(Box<SyntaxError>),
    /// An operation outside its domain.
    #[error("`{term}` is undefined: it is {reason}")]
    #[non_exhaustive]
    Undefined {
        /// The innermost expression that has no value.
        term: String,
        /// What it amounts to, such as "the logarithm of 0".
        reason: String,
    },
    /// A divergence whose parameter is out of range, or whose generator is not convex with f(1) =
    /// 0.
    #[error("`{divergence}`: {reason}")]
    #[non_exhaustive]
    NotADivergence {
        /// The divergence, in the plain form.
        divergence: String,
        /// The condition that fails, and where.
        reason: String,
    },
    /// Hypotheses that contradict each other or the domain, so that every claim would follow.
    #[error("no instance meets the hypotheses: {reason}")]
    #[non_exhaustive]
    NoInstance {
        /// Which of them is proved to fail.
        reason: String,
    },
    /// Input that is larger than the manual allows.
    #[error("{message}")]
    #[non_exhaustive]
    BeyondLimit {
        /// It names the limit.
        message: String,
    },
    /// The time or the steps ran out, or the call was cancelled, before there was any result.
    #[error("the time ran out before there was a result; allow more with --timeout")]
    OutOfTime,
    /// Another error, with where it was met.
    #[error("{place}: {cause}")]
    #[non_exhaustive]
    Within {
        /// A file, a line, a key, a claim, or the values of the variables.
        place: String,
        /// What is wrong there.
        cause: Box<Error>,
    },
    /// Any other fault in the input. A later release may give some of these a variant of their own.
    #[error("{message}")]
    #[non_exhaustive]
    Invalid {
        /// It names the cause.
        message: String,
    },
}

impl Error {
    /// The message may quote the user's text, so it is kept to one line.
    #[doc(hidden)]
    pub fn new(message: impl Into<String>) -> Error {
        Error::Invalid {
            message: printable(&message.into()).into(),
        }
    }

    #[doc(hidden)]
    pub fn beyond_limit(message: impl Into<String>) -> Error {
        Error::BeyondLimit {
            message: printable(&message.into()).into(),
        }
    }

    #[doc(hidden)]
    pub fn not_a_divergence(divergence: impl fmt::Display, reason: impl Into<String>) -> Error {
        Error::NotADivergence {
            divergence: divergence.to_string(),
            reason: reason.into(),
        }
    }

    #[doc(hidden)]
    pub fn undefined(term: impl fmt::Display, reason: impl Into<String>) -> Error {
        Error::Undefined {
            term: term.to_string(),
            reason: reason.into(),
        }
    }

    #[doc(hidden)]
    pub fn no_instance(reason: String) -> Error {
        Error::NoInstance { reason }
    }

    /// Says where the error was met.
    #[doc(hidden)]
    pub fn within(self, place: impl fmt::Display) -> Error {
        Error::Within {
            place: printable(&place.to_string()).into(),
            cause: Box::new(self),
        }
    }

    /// The error itself, without the places around it.
    pub fn innermost(&self) -> &Error {
        if let Error::Within { cause, .. } = self {
            cause.innermost()
        } else {
            self
        }
    }
}

/// The same as `Display`, so that `unwrap` and `?` in a test show the message.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl From<SyntaxError> for Error {
    fn from(error: SyntaxError) -> Error {
        Error::Syntax(Box::new(error))
    }
}
