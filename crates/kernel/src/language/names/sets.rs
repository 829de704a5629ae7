//! The sets that a name can be declared in, such as `laws(X,Y)`.

use std::fmt;
use std::slice::from_ref;

use super::user::{Name, is_name};
use crate::language::brackets::split_outside_brackets;
use crate::language::range::Range;

/// The words that make a set of tables.
pub const SETS_OF_TABLES: [&str; 4] = ["laws", "channels", "functions", "events"];

/// A set, as it is written after `in`. Each list of names is a product of alphabets.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Set {
    Reals(Range),
    /// The whole numbers from 1.
    Whole,
    Letters(Name),
    Laws(Vec<Name>),
    Channels(Vec<Name>, Vec<Name>),
    Functions(Vec<Name>, Range),
    Events(Vec<Name>),
    /// All functions from the first interval to the second.
    RealFunctions(Range, Range),
}

/// Reads the name of an alphabet. The error is a sentence.
pub fn alphabet_name(word: &str) -> Result<Name, String> {
    match word.trim() {
        "R" => Err("`R` is the set of real numbers, and cannot name an alphabet".into()),
        "N" => Err("`N` is the set of whole numbers, and cannot name an alphabet".into()),
        "generators" => Err("a generator is declared in the domain alone".into()),
        word if SETS_OF_TABLES.contains(&word) => Err(Set::EXPECTED.into()),
        name if is_name(name) => Ok(name.into()),
        other => Err(format!("expected the name of an alphabet, not `{other}`")),
    }
}

/// Reads `X` or `(X,Y)`.
fn product(text: &str) -> Result<Vec<Name>, String> {
    let inside = text.trim().strip_prefix('(');
    let inside = inside.and_then(|rest| rest.strip_suffix(')'));
    inside
        .unwrap_or(text)
        .split(',')
        .map(alphabet_name)
        .collect()
}

fn range(text: &str) -> Result<Range, String> {
    match text.trim() {
        "R" => Ok(Range::default()),
        other => Range::parse(other),
    }
}

impl Set {
    /// Reads a set in the plain form. The error is a sentence.
    pub fn parse(text: &str) -> Result<Set, String> {
        let text = text.trim();
        if text == "N" {
            return Ok(Set::Whole);
        }
        if text == "R" || text.starts_with(['(', '[']) {
            return range(text).map(Set::Reals);
        }
        let Some((word, rest)) = text.split_once('(') else {
            return alphabet_name(text).map(Set::Letters);
        };

        let inside = rest.strip_suffix(')').ok_or("expected `)`")?;
        let arguments = Vec::from_iter(split_outside_brackets(inside, ","));
        Ok(match (word.trim(), &arguments[..]) {
            ("laws", _) => Set::Laws(product(inside)?),
            ("events", _) => Set::Events(product(inside)?),
            ("channels", [inputs, outputs]) => Set::Channels(product(inputs)?, product(outputs)?),
            ("functions", [over]) if let Ok(over) = range(over) => {
                Set::RealFunctions(over, Range::default())
            }
            ("functions", [over, values]) if let Ok(over) = range(over) => {
                Set::RealFunctions(over, range(values)?)
            }
            ("functions", [over]) => Set::Functions(product(over)?, Range::default()),
            ("functions", [over, values]) => Set::Functions(product(over)?, range(values)?),
            _ => return Err(Set::EXPECTED.into()),
        })
    }

    pub const EXPECTED: &str = "a set reads like `laws(X)`, `channels(X,Y)`, `channels((X,Y),Z)`, \
                                `functions((X,Y),[0,1])`, `functions([0,inf))`, `events(X)`, `X` \
                                or `(0,inf)`";

    pub fn is_finite(&self) -> bool {
        matches!(self, Set::Letters(_) | Set::Events(_))
    }

    /// The alphabets that it names, in order and with repeats.
    pub fn alphabets(&self) -> Vec<Name> {
        match self {
            Set::Reals(_) | Set::Whole | Set::RealFunctions(..) => Vec::new(),
            Set::Letters(alphabet) => vec![alphabet.clone()],
            Set::Laws(over) | Set::Events(over) | Set::Functions(over, _) => over.clone(),
            Set::Channels(inputs, outputs) => [&inputs[..], outputs].concat(),
        }
    }

    /// The set on other alphabets. `None` if a letter would stand for several.
    pub fn on(&self, images: &[(Name, Vec<Name>)]) -> Option<Set> {
        let image = |names: &[Name]| {
            let mut factors = Vec::new();
            for name in names {
                let found = images.iter().find(|(alphabet, _)| alphabet == name);
                factors.extend_from_slice(found.map_or(from_ref(name), |(_, image)| image));
            }
            factors
        };
        Some(match self {
            Set::Letters(alphabet) => match &image(from_ref(alphabet))[..] {
                [only] => Set::Letters(only.clone()),
                _ => return None,
            },
            Set::Laws(over) => Set::Laws(image(over)),
            Set::Events(over) => Set::Events(image(over)),
            Set::Channels(inputs, outputs) => Set::Channels(image(inputs), image(outputs)),
            Set::Functions(over, range) => Set::Functions(image(over), range.clone()),
            Set::Reals(_) | Set::Whole | Set::RealFunctions(..) => self.clone(),
        })
    }
}

impl fmt::Display for Set {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let grouped = |names: &[Name]| match names {
            [only] => only.to_string(),
            _ => format!("({})", names.join(",")),
        };

        match self {
            Set::Reals(range) if *range == Range::default() => f.write_str("R"),
            Set::Reals(range) => range.fmt(f),
            Set::Whole => f.write_str("N"),
            Set::Letters(alphabet) => f.write_str(alphabet),
            Set::Laws(over) => write!(f, "laws({})", over.join(",")),
            Set::Events(over) => write!(f, "events({})", over.join(",")),
            Set::Channels(inputs, outputs) => {
                write!(f, "channels({},{})", grouped(inputs), grouped(outputs))
            }
            Set::Functions(over, range) if *range == Range::default() => {
                write!(f, "functions({})", grouped(over))
            }
            Set::Functions(over, range) => write!(f, "functions({},{range})", grouped(over)),
            Set::RealFunctions(over, range) => write!(f, "functions({over},{range})"),
        }
    }
}
