//! What a command answers: a text in the form that was asked for, and an exit status.

use super::failure::Failure;
use crate::Verdict;

pub const BAD_INPUT: u8 = 2;

/// What to print, and the exit status.
pub type Answer = Result<(String, u8), Failure>;

/// The form of standard output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutputForm {
    Text,
    Json,
    Latex,
}

pub fn status(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Proved => 0,
        Verdict::Refuted | Verdict::NotApplicable => 1,
        _ => 3,
    }
}

/// A result in the form that was asked for.
macro_rules! shown {
    ($form:expr, $result:expr $(, $json_argument:expr)?) => {
        match $form {
            OutputForm::Text => $result.to_string(),
            OutputForm::Json => $result.to_json($($json_argument)?),
            OutputForm::Latex => $result.to_latex(),
        }
    };
}
pub(super) use shown;
