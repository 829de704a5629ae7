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
    /// The simplest goal in the user's variables that was left open on the way.
    pub simplest: Option<Box<Goal>>,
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

impl std::fmt::Display for Stuck {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let cause = if self.exhausted {
            "the search ran out of time or work"
        } else {
            "no method applies"
        };
        let [goal, simplest] =
            [&self.goal, &self.simplest].map(|goal| goal.as_deref().map(shortened));
        match (&self.reason, &goal) {
            (Some(reason), _) if !self.exhausted => f.write_str(reason)?,
            (_, Some(goal)) => write!(f, "{cause} at {goal}")?,
            (_, None) => f.write_str(cause)?,
        }

        if let Some(text) = &simplest
            && simplest != goal
        {
            write!(f, "; the simplest open goal is {text}")?;
        }
        Ok(())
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
