//! The declarations of a claim: its real variables with their ranges, and its tables and letters.

use std::fmt;

use pinsker_error::SyntaxError;

use super::brackets::split_outside_brackets;
use super::names::builtin::Builtin;
use super::names::sets::{SETS_OF_TABLES, Set};
use super::names::user::is_name;
use super::range::Range;
use super::tree::Name;

const MAX_VARIABLES: usize = 64;

/// What a claim declares, in the order given.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Domain {
    /// The real variables.
    pub ranges: Vec<(Name, Range)>,
    /// The tables and letters.
    pub declared: Vec<(Name, Set)>,
}

/// Whether the text after an `in` starts a set of tables or of letters, and not one of numbers.
pub fn is_set_of_tables(set: &str) -> bool {
    match set.split_once('(') {
        Some((word, _)) => SETS_OF_TABLES.contains(&word.trim()),
        None => is_name(set.trim()) && !["R", "N", "generators"].contains(&set.trim()),
    }
}

impl Domain {
    pub fn of_reals(ranges: Vec<(Name, Range)>) -> Domain {
        Domain {
            ranges,
            declared: Vec::new(),
        }
    }

    /// Reads `P in laws(X), t in [0,1]`. `x, y in [0,1]` gives both the same set.
    pub fn parse(text: &str) -> Result<Domain, SyntaxError> {
        let fail = |cause: String| SyntaxError::new(text, 0..text.len(), cause);
        let mut declared = Vec::new();
        let mut others = Vec::new();

        let mut waiting = Vec::new();
        for item in split_outside_brackets(text, ",") {
            match item.split_once(" in ") {
                None => waiting.push(item),
                Some((name, set)) if is_set_of_tables(set) => {
                    let set = Set::parse(set).map_err(fail)?;
                    let names = waiting.drain(..).chain([name]);
                    declared.extend(names.map(|name| (name.trim().into(), set.clone())));
                }
                Some(_) => others.extend(waiting.drain(..).chain([item])),
            }
        }
        if declared.is_empty() {
            return Domain::parse_ranges(text);
        }

        let domain = Domain {
            declared,
            ..Domain::parse_ranges(&[others, waiting].concat().join(","))?
        };
        domain.check_declared().map_err(fail)?;
        Ok(domain)
    }

    /// Checks the names of the tables, the letters and their alphabets. The error is a sentence.
    pub fn check_declared(&self) -> Result<(), String> {
        if self.declared.len() > MAX_VARIABLES {
            return Err(format!(
                "a domain has at most {MAX_VARIABLES} tables and letters"
            ));
        }

        for (place, (name, set)) in self.declared.iter().enumerate() {
            check_variable_name(name)?;
            let mut earlier = self.declared[..place].iter();
            if self.range(name).is_some() || earlier.any(|(other, _)| other == name) {
                return Err(format!("`{name}` is declared twice"));
            }
            for alphabet in set.alphabets() {
                if self.range(&alphabet).is_some() || self.set(&alphabet).is_some() {
                    return Err(format!(
                        "`{alphabet}` is declared, and cannot name an alphabet"
                    ));
                }
            }
        }
        Ok(())
    }

    fn parse_ranges(text: &str) -> Result<Domain, SyntaxError> {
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
        let ranges = names.iter().map(|&name| (name.into(), Range::positive()));
        Domain::of_reals(ranges.collect())
    }

    /// The set of a table or a letter.
    pub fn set(&self, name: &str) -> Option<&Set> {
        let (_, set) = self.declared.iter().find(|(other, _)| **other == *name)?;
        Some(set)
    }

    /// The names of the tables and letters.
    pub fn declared_names(&self) -> impl Iterator<Item = Name> {
        self.declared.iter().map(|(name, _)| name.clone())
    }

    pub fn range(&self, name: &str) -> Option<&Range> {
        self.ranges
            .iter()
            .find(|(var, _)| **var == *name)
            .map(|(_, range)| range)
    }

    /// The names of the real variables.
    pub fn names(&self) -> impl Iterator<Item = Name> {
        self.ranges.iter().map(|(name, _)| name.clone())
    }
}

/// A variable may share the spelling of a function that needs brackets, such as `h` or `sigma`.
pub fn check_variable_name(name: &str) -> Result<(), String> {
    if !is_name(name) {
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
        let mut parts = Vec::new();
        for (name, set) in &self.declared {
            parts.push(format!("{name} in {set}"));
        }
        for (name, range) in &self.ranges {
            parts.push(format!("{name} in {range}"));
        }
        f.write_str(&parts.join(", "))
    }
}
