//! The real variables of a claim, with their ranges.

use std::fmt;

use pinsker_error::SyntaxError;

use super::names::builtin::Builtin;
use super::range::Range;
use super::tree::Name;

const MAX_VARIABLES: usize = 64;

/// The variables of a claim with their ranges, in the order given.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Domain {
    pub ranges: Vec<(Name, Range)>,
}

impl Domain {
    /// Reads `x in (0,inf), t in [0,1]`. `x, y in [0,1]` gives both the same range.
    pub fn parse(text: &str) -> Result<Domain, SyntaxError> {
        let mut domain = Domain::default();
        let mut start = 0;
        while !text[start..].trim().is_empty() {
            let rest = &text[start..];
            let length = rest.find([')', ']']).map_or(rest.len(), |at| at + 1);
            let fail = |message: String| SyntaxError::new(text, start..start + length, message);
            let shape = || fail("a domain reads like `x in (0,inf), t in [0,1]`".into());

            let (head, range) =
                rest[..length].split_at(rest[..length].find(['(', '[']).ok_or_else(shape)?);
            let head = if start == 0 {
                head
            } else {
                head.trim_start().strip_prefix(',').ok_or_else(shape)?
            };
            let head = head.trim_end();
            let names = head.strip_suffix(" in").ok_or_else(shape)?;
            let range = Range::parse(range).map_err(fail)?;

            for name in names.split(',').map(str::trim) {
                check_variable_name(name).map_err(fail)?;
                if domain.range(name).is_some() {
                    return Err(fail(format!("`{name}` has two ranges")));
                }
                if domain.ranges.len() == MAX_VARIABLES {
                    return Err(fail(format!(
                        "a domain has at most {MAX_VARIABLES} variables"
                    )));
                }
                domain.ranges.push((name.into(), range.clone()));
            }
            start += length;
        }
        Ok(domain)
    }

    /// These variables, each in (0, inf).
    pub fn positive(names: &[&str]) -> Domain {
        Domain {
            ranges: names
                .iter()
                .map(|&name| (name.into(), Range::positive()))
                .collect(),
        }
    }

    pub fn range(&self, name: &str) -> Option<&Range> {
        self.ranges
            .iter()
            .find(|(var, _)| **var == *name)
            .map(|(_, range)| range)
    }

    pub fn names(&self) -> impl Iterator<Item = Name> {
        self.ranges.iter().map(|(name, _)| name.clone())
    }
}

/// A variable may share the spelling of a function that needs brackets, such as `h` or `sigma`.
pub fn check_variable_name(name: &str) -> Result<(), String> {
    let well_formed = name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    if !well_formed {
        return Err(format!(
            "`{name}` is not a name: use a letter, then letters, digits or `_`"
        ));
    }
    if name == "inf"
        || Builtin::reserved(name).is_some_and(|function| function.arity().contains(&0))
    {
        return Err(format!("`{name}` is built in, and cannot name a variable"));
    }
    Ok(())
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<String> = self
            .ranges
            .iter()
            .map(|(name, range)| format!("{name} in {range}"))
            .collect();
        f.write_str(&parts.join(", "))
    }
}
