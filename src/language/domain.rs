//! Intervals with rational or infinite ends, and boxes of them.

use std::fmt;

use super::parse::plain_domain;
use super::{Function, SyntaxError, parse_rational};
use crate::exact::Rat;
use crate::language::Name;

const MAX_VARIABLES: usize = 64;

/// A finite end of a range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct End {
    pub value: Rat,
    pub closed: bool,
}

/// An interval. A missing end is infinite.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Range {
    pub lo: Option<End>,
    pub hi: Option<End>,
}

impl Range {
    pub fn open(lo: Option<Rat>, hi: Option<Rat>) -> Range {
        let open = |value| End { value, closed: false };
        Range { lo: lo.map(open), hi: hi.map(open) }
    }

    pub fn closed(lo: Rat, hi: Rat) -> Range {
        Range { lo: Some(End { value: lo, closed: true }), hi: Some(End { value: hi, closed: true }) }
    }

    pub fn point(value: Rat) -> Range {
        Range::closed(value.clone(), value)
    }

    pub fn positive() -> Range {
        Range::open(Some(Rat::ZERO), None)
    }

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
        self.bounds().filter(|(lo, hi)| lo == hi && !self.is_empty()).map(|(lo, _)| lo)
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
        let lo = self.lo.iter().chain(&other.lo).max_by_key(|end| (&end.value, !end.closed));
        let hi = self.hi.iter().chain(&other.hi).min_by_key(|end| (&end.value, end.closed));
        Range { lo: lo.cloned(), hi: hi.cloned() }
    }

    /// Reads `[0,1)` or `(-inf,1/2]`. The error is a sentence.
    pub fn parse(text: &str) -> Result<Range, String> {
        let shape = || "a range reads like `(0,inf)` or `[0,1/2]`".to_owned();
        let inside = text.trim().strip_prefix(['(', '[']).and_then(|rest| rest.strip_suffix([')', ']']));
        let (lo, hi) = inside.and_then(|inside| inside.split_once(',')).ok_or_else(shape)?;
        let end = |text: &str, infinite: &[&str], closed: bool| match text.trim() {
            word if infinite.contains(&&*word.to_lowercase()) && closed => {
                Err(format!("`{word}` needs a round bracket"))
            }
            word if infinite.contains(&&*word.to_lowercase()) => Ok(None),
            word => match parse_rational(word) {
                Ok(value) => Ok(Some(End { value, closed })),
                Err(cause) => Err(format!("the ends of a range are rationals, `-inf` or `inf`: {cause}")),
            },
        };
        let range = Range {
            lo: end(lo, &["-inf", "-∞", "-infinity", "-oo"], text.trim().starts_with('['))?,
            hi: end(hi, &["inf", "+inf", "∞", "infinity", "oo"], text.trim().ends_with(']'))?,
        };
        if range.is_empty() { Err(format!("the range {range} is empty")) } else { Ok(range) }
    }
}

/// The variables of a claim with their ranges, in the order given.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Domain(pub Vec<(Name, Range)>);

impl Domain {
    /// Reads `x in (0,inf), t in [0,1]`. `x, y in [0,1]` gives both the same range, and
    /// `0 < x <= 1` is a range too.
    pub fn parse(text: &str) -> Result<Domain, SyntaxError> {
        let plain = plain_domain(text).map_err(|cause| SyntaxError::new(text, 0..text.len(), cause))?;
        let text = plain.as_str();
        let mut domain = Domain::default();
        let mut start = 0;
        while !text[start..].trim().is_empty() {
            let rest = &text[start..];
            let length = rest.find([')', ']']).map_or(rest.len(), |at| at + 1);
            let fail = |message: String| SyntaxError::new(text, start..start + length, message);
            let shape = || fail("a domain reads like `x in (0,inf), t in [0,1]`".into());
            let (head, range) = rest[..length].split_at(rest[..length].find(['(', '[']).ok_or_else(shape)?);
            let head = if start == 0 { head } else { head.trim_start().strip_prefix(',').ok_or_else(shape)? };
            let head = head.trim_end();
            let names = head.strip_suffix(" in").or_else(|| head.strip_suffix('∈')).ok_or_else(shape)?;
            let range = Range::parse(range).map_err(fail)?;
            for name in names.split(',').map(str::trim) {
                check_variable_name(name).map_err(fail)?;
                if domain.range(name).is_some() {
                    return Err(fail(format!("`{name}` has two ranges")));
                }
                if domain.0.len() == MAX_VARIABLES {
                    return Err(fail(format!("a domain has at most {MAX_VARIABLES} variables")));
                }
                domain.0.push((name.into(), range.clone()));
            }
            start += length;
        }
        Ok(domain)
    }

    pub fn range(&self, name: &str) -> Option<&Range> {
        self.0.iter().find(|(var, _)| **var == *name).map(|(_, range)| range)
    }

    pub fn names(&self) -> impl Iterator<Item = Name> {
        self.0.iter().map(|(name, _)| name.clone())
    }
}

/// A variable may share the spelling of a function that needs brackets, such as `h` or `sigma`.
pub(super) fn check_variable_name(name: &str) -> Result<(), String> {
    let well_formed = name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    if !well_formed {
        return Err(format!("`{name}` is not a name: use a letter, then letters, digits or `_`"));
    }
    if name == "inf" || Function::reserved(name).is_some_and(|function| function.arity().contains(&0)) {
        return Err(format!("`{name}` is built in, and cannot name a variable"));
    }
    Ok(())
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.lo {
            None => write!(f, "(-inf,")?,
            Some(End { value, closed }) => write!(f, "{}{value},", if *closed { '[' } else { '(' })?,
        }
        match &self.hi {
            None => write!(f, "inf)"),
            Some(End { value, closed }) => write!(f, "{value}{}", if *closed { ']' } else { ')' }),
        }
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<String> = self.0.iter().map(|(name, range)| format!("{name} in {range}")).collect();
        f.write_str(&parts.join(", "))
    }
}
