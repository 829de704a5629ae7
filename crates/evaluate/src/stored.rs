//! A witness as a claim file stores it, before it is known what it must be a witness of.

use pinsker_error::Error;
use pinsker_kernel::language::{Domain, Expr, GENERATOR_VARIABLE, Grammar, Name, Parsed};
use rug::Rational;
use serde_json::{Map, Value as Json};

use crate::case::{Choices, real_functions};
use crate::divergence::checked_law;
use crate::files::{json_items, json_number, json_numbers};
use crate::specimens::SPECIMENS;

/// The fields of a stored witness, sorted into variables and parts.
#[derive(Clone, Debug)]
pub struct StoredWitness {
    /// The variables of the domain.
    variables: Map<String, Json>,
    /// What else the claim ranges over, under the usual keys.
    parts: Map<String, Json>,
}

/// The key of the two ends of a segment that holds a counterexample.
pub const BETWEEN: &str = "between";

/// The key under which a part is written: its own, with a `_` for each variable that it must avoid.
pub fn key_of(part: &str, is_variable: impl Fn(&str) -> bool) -> String {
    let mut key = part.to_owned();
    while is_variable(&key) {
        key.push('_');
    }
    key
}

impl StoredWitness {
    /// Sorts the fields into variables and parts.
    pub fn new(fields: Map<String, Json>, domain: &Domain) -> StoredWitness {
        let is_variable = |key: &str| domain.range(key).is_some();
        let (variables, others): (Map<_, _>, Map<_, _>) =
            fields.into_iter().partition(|(key, _)| is_variable(key));
        let under_usual_key = |(key, value): (String, Json)| {
            let usual = key.trim_end_matches('_');
            (
                if key_of(usual, is_variable) == key {
                    usual.to_owned()
                } else {
                    key
                },
                value,
            )
        };
        StoredWitness {
            variables,
            parts: others.into_iter().map(under_usual_key).collect(),
        }
    }

    /// The witness as one of this domain, without the parts that are `ignored`.
    pub(super) fn under(&self, domain: &Domain, ignored: &[Name]) -> StoredWitness {
        let mut fields = Map::from_iter(
            self.keys()
                .zip(self.variables.values().chain(self.parts.values()).cloned()),
        );
        fields.retain(|key, _| !ignored.iter().any(|name| **name == **key));
        StoredWitness::new(fields, domain)
    }

    /// The two ends, if the witness is a segment.
    pub fn ends(&self, domain: &Domain) -> Option<[StoredWitness; 2]> {
        let is_alone = self.variables.len() + self.parts.len() == 1;
        let [Json::Object(first), Json::Object(last)] = &self.field(BETWEEN).ok()?.as_array()?[..]
        else {
            return None;
        };
        is_alone.then(|| [first, last].map(|end| StoredWitness::new(end.clone(), domain)))
    }

    /// The parameters of a family of generators, and the point at which that member fails.
    pub fn split(&self) -> [StoredWitness; 2] {
        [&self.variables, &self.parts].map(|fields| StoredWitness {
            variables: fields.clone(),
            parts: Map::new(),
        })
    }

    /// The formulas for the statement's generator and real functions, and the rest of the witness.
    pub fn choices(&self, statement: &Parsed) -> Result<(Choices, StoredWitness), Error> {
        let (mut choices, mut rest) = (Choices::default(), self.clone());
        if let Some(name) = statement.generator() {
            let formula = self.field(name)?.as_str();
            rest.parts.shift_remove(&**name);
            choices.generator = SPECIMENS
                .iter()
                .find(|specimen| Some(specimen.formula) == formula);
            if choices.generator.is_none() {
                let known = SPECIMENS
                    .each_ref()
                    .map(|specimen| specimen.formula)
                    .join(", ");
                return Err(Error::new(format!(
                    "in a witness, `{name}` is one of {known}"
                )));
            }
        }

        let grammar = Grammar::new([GENERATOR_VARIABLE.into()]);
        for (name, ..) in real_functions(statement) {
            let read = self
                .field(name)?
                .as_str()
                .and_then(|text| grammar.expression(text).ok());
            let formula = read.filter(Expr::is_number).ok_or_else(|| {
                Error::new(format!(
                    "in a witness, `{name}` is a formula in `x`, such as \"x^2\""
                ))
            })?;
            rest.parts.shift_remove(&**name);
            choices.functions.push((name.clone(), formula));
        }
        Ok((choices, rest))
    }

    pub fn has_variable(&self, name: &str) -> bool {
        self.variables.contains_key(name)
    }

    pub fn variable(&self, name: &str) -> Result<Rational, Error> {
        let value = self
            .variables
            .get(name)
            .ok_or_else(|| Error::new(format!("`{name}` is missing")))?;
        json_number(value).map_err(|error| error.within(format!("`{name}`")))
    }

    /// The keys, as they are written.
    pub(super) fn keys(&self) -> impl Iterator<Item = String> {
        let parts = self
            .parts
            .keys()
            .map(|part| key_of(part, |key| self.has_variable(key)));
        self.variables.keys().cloned().chain(parts)
    }

    pub(super) fn field(&self, part: &str) -> Result<&Json, Error> {
        let found = self.parts.get(part);
        found.ok_or_else(|| Error::new(format!("`{part}` is missing")))
    }

    /// The probability vectors that lie `depth` lists deep under a key.
    pub(super) fn laws(&self, key: &str, depth: usize) -> Result<Vec<Vec<Rational>>, Error> {
        let mut lists = vec![self.field(key)?];
        for _ in 0..depth {
            lists = lists
                .into_iter()
                .map(json_items)
                .collect::<Result<Vec<_>, _>>()?
                .into_iter()
                .flatten()
                .collect();
        }
        let law = |json| checked_law(json_numbers(json)?);
        lists
            .into_iter()
            .map(law)
            .collect::<Result<_, Error>>()
            .map_err(|error| error.within(format!("`{key}`")))
    }

    /// The vectors under `P`, and then those under `Q`.
    pub(super) fn pair(&self, depth: usize) -> Result<Vec<Vec<Rational>>, Error> {
        Ok([self.laws("P", depth)?, self.laws("Q", depth)?].concat())
    }
}
