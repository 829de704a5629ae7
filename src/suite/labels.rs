//! How a claim stands to its source, so that a verdict on a special case is not taken for one on
//! the theorem.

use std::fmt;
use std::path::PathBuf;

use serde::Deserialize;

/// Who makes a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Origin {
    /// The paper that is being checked makes the claim.
    Paper,
    /// A repair of something in the paper.
    Correction,
    /// The paper does not claim it. It shows where a result ends, or that the search can fail a
    /// claim.
    Control,
    /// A known result from elsewhere.
    Classical,
}

/// How much of its result a claim states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Scope {
    /// The result as its source states it, or as corrected.
    Full,
    /// A special case.
    Instance,
    /// One step of its proof, or a stand-in for it.
    Step,
    /// A claim that stands for the result only through a step that is argued in its note.
    Encoding,
}

impl Origin {
    /// The word in a claim file.
    pub fn as_str(self) -> &'static str {
        match self {
            Origin::Paper => "paper",
            Origin::Correction => "correction",
            Origin::Control => "control",
            Origin::Classical => "classical",
        }
    }
}

impl Scope {
    /// The word in a claim file.
    pub fn as_str(self) -> &'static str {
        match self {
            Scope::Full => "full",
            Scope::Instance => "instance",
            Scope::Step => "step",
            Scope::Encoding => "encoding",
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// A line of a manuscript. It prints as `paper.tex:12`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The manuscript, or a file that it takes in.
    pub file: PathBuf,
    /// The number of the line, from 1.
    pub line: usize,
    /// The rank of its display in the manuscript.
    pub(crate) rank: usize,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.file.to_string_lossy();
        write!(f, "{}:{}", pinsker_error::printable(&file), self.line)
    }
}

/// A display of a manuscript, or a link of one, that has not been checked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unread {
    /// Where it stands.
    pub location: Location,
    /// Why it was not read, with the comment that would declare a missing symbol.
    pub reason: String,
}
