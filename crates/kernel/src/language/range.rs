//! Intervals with rational or infinite ends.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::literal::parse_rational;
use crate::exact::Rat;

/// One end of a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    Lower,
    Upper,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Lower, Side::Upper];

    pub fn of(self, range: &Range) -> Option<&End> {
        if self == Side::Lower {
            range.lo.as_ref()
        } else {
            range.hi.as_ref()
        }
    }
}

/// A finite end of a range.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct End {
    pub value: Rat,
    pub closed: bool,
}

/// An interval. A missing end is infinite.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Range {
    pub lo: Option<End>,
    pub hi: Option<End>,
}

impl Range {
    pub fn open(lo: Option<Rat>, hi: Option<Rat>) -> Range {
        let open = |value| End {
            value,
            closed: false,
        };
        Range {
            lo: lo.map(open),
            hi: hi.map(open),
        }
    }

    pub fn closed(lo: Rat, hi: Rat) -> Range {
        Range {
            lo: Some(End {
                value: lo,
                closed: true,
            }),
            hi: Some(End {
                value: hi,
                closed: true,
            }),
        }
    }

    pub fn point(value: Rat) -> Range {
        Range::closed(value.clone(), value)
    }

    pub fn positive() -> Range {
        Range::open(Some(Rat::ZERO), None)
    }

    pub fn nonnegative() -> Range {
        let lo = Some(End {
            value: Rat::ZERO,
            closed: true,
        });
        Range { lo, hi: None }
    }

    /// The open interval (0, 1).
    pub fn unit() -> Range {
        Range::open(Some(Rat::ZERO), Some(Rat::ONE))
    }

    pub fn lower(&self) -> Option<&Rat> {
        self.lo.as_ref().map(|end| &end.value)
    }

    pub fn upper(&self) -> Option<&Rat> {
        self.hi.as_ref().map(|end| &end.value)
    }

    pub fn bounds(&self) -> Option<(&Rat, &Rat)> {
        self.lower().zip(self.upper())
    }

    pub fn interior(&self) -> Range {
        Range::open(self.lower().cloned(), self.upper().cloned())
    }

    pub fn as_point(&self) -> Option<&Rat> {
        self.bounds()
            .filter(|(lo, hi)| lo == hi && !self.is_empty())
            .map(|(lo, _)| lo)
    }

    pub fn is_empty(&self) -> bool {
        matches!((&self.lo, &self.hi), (Some(lo), Some(hi))
            if lo.value > hi.value || (lo.value == hi.value && !(lo.closed && hi.closed)))
    }

    pub fn contains(&self, value: &Rat) -> bool {
        !self.meet(&Range::point(value.clone())).is_empty()
    }

    /// The intersection.
    pub fn meet(&self, other: &Range) -> Range {
        // The greater lower end and the lesser upper end. Of two at one value, the open one is
        // stricter.
        let lo = self
            .lo
            .iter()
            .chain(&other.lo)
            .max_by_key(|end| (&end.value, !end.closed));
        let hi = self
            .hi
            .iter()
            .chain(&other.hi)
            .min_by_key(|end| (&end.value, end.closed));
        Range {
            lo: lo.cloned(),
            hi: hi.cloned(),
        }
    }

    /// Reads `[0,1)` or `(-inf,1/2]`. The error is a sentence.
    pub fn parse(text: &str) -> Result<Range, String> {
        let text = text.trim();
        let inside = text
            .strip_prefix(['(', '['])
            .and_then(|rest| rest.strip_suffix([')', ']']));
        let Some((lo, hi)) = inside.and_then(|inside| inside.split_once(',')) else {
            return Err("a range reads like `(0,inf)` or `[0,1/2]`".into());
        };

        let end = |word: &str, infinite: &str, closed: bool| match (word.trim() == infinite, closed)
        {
            (true, true) => Err(format!("`{infinite}` needs a round bracket")),
            (true, false) => Ok(None),
            (false, _) => match parse_rational(word) {
                Ok(value) => Ok(Some(End { value, closed })),
                Err(cause) => Err(format!(
                    "the ends of a range are rationals, `-inf` or `inf`: {cause}"
                )),
            },
        };

        let range = Range {
            lo: end(lo, "-inf", text.starts_with('['))?,
            hi: end(hi, "inf", text.ends_with(']'))?,
        };
        if range.is_empty() {
            Err(format!("the range {range} is empty"))
        } else {
            Ok(range)
        }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.lo {
            None => write!(f, "(-inf,")?,
            Some(End { value, closed }) => {
                write!(f, "{}{value},", if *closed { '[' } else { '(' })?
            }
        }
        match &self.hi {
            None => write!(f, "inf)"),
            Some(End { value, closed }) => write!(f, "{value}{}", if *closed { ']' } else { ')' }),
        }
    }
}
