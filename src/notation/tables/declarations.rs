//! The tables and letters in a domain: `P, Q in laws(X)`, `a in X` and `w: (X,Y) -> [0,1]`.

use pinsker_error::SyntaxError;
use pinsker_kernel::language::{Domain, Name, Set, is_name, is_set_of_tables};

use crate::notation::domains::{as_list, items, plain_set, read_ranges};
use crate::notation::latex::plain_domain;
use crate::notation::parser::Parse;

/// Reads a domain whose real variables have simple ranges.
pub fn read_domain(text: &str) -> Parse<Domain> {
    let text = plain_domain(text)?;
    let declarations = Declarations::of(&text)?;
    declarations.beside(read_ranges(&declarations.ranges)?)
}

/// A domain with its tables and letters read, and the rest left as text.
pub struct Declarations<'a> {
    text: &'a str,
    declared: Vec<(Name, Set)>,
    /// What the domain says of real variables.
    pub ranges: String,
}

impl<'a> Declarations<'a> {
    pub fn of(text: &'a str) -> Parse<Declarations<'a>> {
        let list = as_list(text);
        let mut declared = Vec::new();
        let mut ranges = Vec::new();

        // In `P, Q in laws(X)`, the name `P` waits for its set.
        let mut waiting = Vec::new();
        for item in items(&list) {
            if is_name(item) {
                waiting.push(item);
                continue;
            }
            let Some((name, set)) = declaration(item) else {
                ranges.append(&mut waiting);
                ranges.push(item);
                continue;
            };

            let set = set.map_err(|cause| error_at(text, item, cause))?;
            for name in waiting.drain(..).chain([name.trim()]) {
                declared.push((name.into(), set.clone()));
            }
        }

        ranges.append(&mut waiting);
        let ranges = if declared.is_empty() {
            text.into()
        } else {
            ranges.join(", ")
        };
        Ok(Declarations {
            text,
            declared,
            ranges,
        })
    }

    /// The domain of these tables and letters, and of the real variables in `reals`.
    pub fn beside(&self, reals: Domain) -> Parse<Domain> {
        let domain = Domain {
            declared: self.declared.clone(),
            ..reals
        };
        domain
            .check_declared()
            .map_err(|cause| error_at(self.text, self.text, cause))?;
        Ok(domain)
    }
}

/// An error under `part`, or under the whole text if the part was typed in another way.
fn error_at(text: &str, part: &str, cause: String) -> SyntaxError {
    let span = text.find(part).map(|start| start..start + part.len());
    SyntaxError::new(text, span.unwrap_or(0..text.len()), cause)
}

/// The last name of an item and its set, unless the item is about real numbers. The error is a
/// sentence.
fn declaration(item: &str) -> Option<(&str, Result<Set, String>)> {
    if let Some((name, signature)) = item.split_once(':')
        && let Some((over, values)) = signature.split_once("->")
    {
        return Some((name, functions(over.trim(), values)));
    }

    let (name, set) = item.split_once(" in ")?;
    // A word before a bracket is no range, so `law(X)` gets the error that lists the sets.
    let word = set.split_once('(').map(|(word, _)| word.trim());
    let is_of_tables = is_set_of_tables(set) || word.is_some_and(is_name);
    is_of_tables.then(|| (name, Set::parse(&plain_set(set))))
}

/// The functions from `X`, `(X,Y)` or `X×Y` to a range.
fn functions(over: &str, values: &str) -> Result<Set, String> {
    if let Ok(Set::Reals(over)) = Set::parse(&plain_set(over)) {
        return Set::parse(&format!("functions({over},{})", plain_set(values)));
    }
    let inside = over
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    let alphabets = inside.unwrap_or(over).replace('*', ",");
    Set::parse(&format!("functions(({alphabets}),{})", plain_set(values)))
}
