//! What the keys of a witness are, where no declarations say so.
//!
//! `[1, 0]` may be a law, an event or a function, and `2` a number, an alphabet or a letter. Each
//! reading that the numbers allow is tried. A name means its numbers in each of them, so the
//! choice decides only whether the expression makes sense, whether `H(…)` is of a law, and whether a
//! bracket is an argument or a factor.

use pinsker_evaluate::files::json_number;
use pinsker_kernel::language::{Name, Range, Set};
use rug::Rational;
use serde_json::{Map, Value as Json};

/// The most readings that are tried.
const MAX_READINGS: usize = 2000;

#[derive(Clone)]
pub enum Role {
    Number,
    Alphabet,
    /// A table or a letter. Its alphabets have no names, and are whatever its uses call for.
    Member(Set),
}

/// The keys that a text mentions, each with the roles that it may have, the likeliest first.
pub struct Readings(Vec<(Name, Vec<Role>)>);

/// The numbers in some nested lists, and the length of the first list at each depth.
fn flattened(json: &Json) -> Option<(Vec<Rational>, Vec<usize>)> {
    let (mut level, mut lengths) = (vec![json], Vec::new());
    while let Json::Array(first) = level.first()? {
        lengths.push(Some(first.len()).filter(|length| *length > 0)?);
        let lists = level.iter().map(|list| list.as_array());
        level = lists
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect();
    }
    let numbers = level.into_iter().map(|number| json_number(number).ok());
    Some((numbers.collect::<Option<_>>()?, lengths))
}

fn roles_of_list(json: &Json) -> Vec<Role> {
    let Some((numbers, lengths)) = flattened(json) else {
        return Vec::new();
    };
    let unnamed = |count: usize| vec![Name::from(""); count];
    let is_law = |row: &[Rational]| {
        !row.iter().any(Rational::is_negative) && row.iter().sum::<Rational>() == 1
    };

    // A channel with one row is also a joint law, for which `K(x)(b)` would be a product. So the
    // reading with the most inputs comes first.
    let mut sets = Vec::new();
    for inputs in (0..lengths.len()).rev() {
        let outputs = unnamed(lengths.len() - inputs);
        if numbers
            .chunks(lengths[inputs..].iter().product())
            .all(is_law)
        {
            sets.push(if inputs == 0 {
                Set::Laws(outputs)
            } else {
                Set::Channels(unnamed(inputs), outputs)
            });
        }
    }
    if numbers.iter().all(|number| *number == 0 || *number == 1) {
        sets.push(Set::Events(unnamed(lengths.len())));
    }
    sets.push(Set::Functions(unnamed(lengths.len()), Range::default()));
    sets.into_iter().map(Role::Member).collect()
}

impl Readings {
    /// `texts` are an expression and its abbreviations. The keys that are `settled` have no role.
    pub fn of(fields: &Map<String, Json>, texts: &[&str], settled: &[&str]) -> Readings {
        let words = texts
            .iter()
            .flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let words = Vec::from_iter(words.map(|word| word.trim_start_matches(char::is_numeric)));

        let mut keys = Vec::new();
        for (key, value) in fields {
            let letter = Role::Member(Set::Letters("".into()));
            let roles = match value {
                Json::Array(_) => roles_of_list(value),
                Json::String(_) | Json::Number(_)
                    if json_number(value)
                        .is_ok_and(|number| number.is_integer() && number >= 0) =>
                {
                    match key.starts_with(char::is_uppercase) && value.is_number() {
                        true => vec![Role::Alphabet, Role::Number, letter],
                        false => vec![Role::Number, letter, Role::Alphabet],
                    }
                }
                _ => Vec::new(),
            };
            if words.contains(&&**key) && !settled.contains(&&**key) && !roles.is_empty() {
                keys.push((key.as_str().into(), roles));
            }
        }
        Readings(keys)
    }

    /// The names of the keys that are lists.
    pub fn tables(&self) -> impl Iterator<Item = &Name> {
        let lists = self
            .0
            .iter()
            .filter(|(_, roles)| matches!(roles[0], Role::Member(_)));
        lists.map(|(name, _)| name)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each choice of one role for every key.
    pub fn all(&self) -> impl Iterator<Item = Vec<(Name, Role)>> {
        let count = self
            .0
            .iter()
            .map(|(_, roles)| roles.len())
            .fold(1, usize::saturating_mul);
        (0..count.min(MAX_READINGS)).map(|mut index| {
            let mut reading = Vec::new();
            for (name, roles) in self.0.iter().rev() {
                reading.push((name.clone(), roles[index % roles.len()].clone()));
                index /= roles.len();
            }
            reading
        })
    }
}
