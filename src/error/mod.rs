//! The one error type: what was wrong with the input.

mod syntax;

use std::fmt;

pub use syntax::SyntaxError;

use crate::exact::Exhausted;
use crate::printable::printable;

/// Bad input. The message names the cause and, where there is one, the place.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    message: String,
}

impl Error {
    /// The message may quote the user's text, so it is kept to one line.
    pub(crate) fn new(message: impl Into<String>) -> Error {
        Error { message: printable(&message.into()).into() }
    }

    /// Says where the error was met.
    pub(crate) fn within(self, place: impl fmt::Display) -> Error {
        Error { message: format!("{}: {}", printable(&place.to_string()), self.message) }
    }
}

/// The same as `Display`, so that `unwrap` and `?` in a test show the message.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl From<SyntaxError> for Error {
    fn from(error: SyntaxError) -> Error {
        Error { message: error.to_string() }
    }
}

impl From<Exhausted> for Error {
    fn from(_: Exhausted) -> Error {
        Error::new("the time ran out before there was a result; allow more with --timeout")
    }
}
