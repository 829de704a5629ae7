//! Why a command has no result.

use std::fmt;

use pinsker_error::printable;

/// A message in which the user's text cannot start a line of its own.
pub struct Failure(String);

impl Failure {
    /// Prefixes the message with the place where the failure was met.
    pub fn within(self, place: impl fmt::Display) -> Failure {
        Failure(format!("{}: {}", printable(&place.to_string()), self.0))
    }
}

/// The library's messages are printable already, and may have several lines.
impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Failure {
        Failure(error.to_string())
    }
}

impl From<&str> for Failure {
    fn from(message: &str) -> Failure {
        Failure(printable(message).into())
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Failure {
        message.as_str().into()
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Failure {
        error.to_string().into()
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
