//! Where a search for a proof ended.

use pinsker_kernel::exact::Exhausted;
use pinsker_kernel::language::Name;
use pinsker_kernel::{Goal, Rejection, Step};
use rug::Rational;

use crate::notation::goal_text;

/// Where a search ended.
#[derive(Clone, Debug, Default)]
pub struct Stuck {
    /// The goal for which no method worked.
    pub goal: Option<Box<Goal>>,
    /// The smallest goals that seemed true and were left open, the smallest first.
    pub open: Vec<Goal>,
    /// A point at which some goal was false, so that the claim may be too.
    pub lead: Option<Vec<(Name, Rational)>>,
    /// Whether more work might have helped.
    pub exhausted: bool,
    /// The kernel's reason, if it could not read the claim.
    pub reason: Option<String>,
}

impl Stuck {
    pub fn at(goal: &Goal) -> Stuck {
        Stuck {
            goal: Some(Box::new(goal.clone())),
            ..Stuck::default()
        }
    }

    pub fn false_at(goal: &Goal, point: Vec<(Name, Rational)>) -> Stuck {
        Stuck {
            lead: Some(point),
            ..Stuck::at(goal)
        }
    }
}

impl From<Exhausted> for Stuck {
    fn from(_: Exhausted) -> Stuck {
        Stuck {
            exhausted: true,
            ..Stuck::default()
        }
    }
}

impl From<Rejection> for Stuck {
    fn from(rejection: Rejection) -> Stuck {
        match rejection {
            Rejection::Exhausted(exhausted) => exhausted.into(),
            other => Stuck {
                reason: Some(other.to_string()),
                ..Stuck::default()
            },
        }
    }
}

pub type Found = Result<Vec<Step>, Stuck>;

impl Stuck {
    /// Why the search ended.
    pub fn cause(&self) -> &str {
        match &self.reason {
            _ if self.exhausted => "the search ran out of time or work",
            Some(reason) => reason,
            None => "no method applies",
        }
    }
}

impl std::fmt::Display for Stuck {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.goal {
            Some(goal) if self.exhausted || self.reason.is_none() => {
                write!(f, "{} at {}", self.cause(), shortened(goal))
            }
            _ => f.write_str(self.cause()),
        }
    }
}

fn shortened(goal: &Goal) -> String {
    const LONGEST: usize = 300;
    let text = goal_text(goal);
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
