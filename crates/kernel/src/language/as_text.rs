//! The terms, ranges and numbers of a step are stored as strings in the plain form.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::claim::Comparison;
use super::domain::Domain;
use super::generic::split_domain;
use super::grammar::Grammar;
use super::information::Measure;
use super::laws::LawTerm;
use super::literal::parse_rational;
use super::names::operations::is_channel_name;
use super::names::quantities::Quantity;
use super::range::Range;
use super::statement::{Parsed, Statement};
use super::tree::{Expr, Kind, Name};
use crate::exact::{Rat, meter};

/// A few characters, such as `1e20000`, can stand for a long number. So what is read is paid for,
/// by its `words`.
macro_rules! as_text {
    ($type:ty, $parse:expr, $words:expr) => {
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<$type, D::Error> {
                let value = $parse(String::deserialize(deserializer)?.as_str())
                    .map_err(D::Error::custom)?;
                meter::charge($words(&value)).map_err(D::Error::custom)?;
                Ok(value)
            }
        }
    };
}

as_text!(Rat, parse_rational, words_of_number);
as_text!(Range, Range::parse, |range: &Range| range
    .lower()
    .into_iter()
    .chain(range.upper())
    .map(words_of_number)
    .sum());
as_text!(
    Expr,
    |text| Grammar::OPEN
        .expression(text)
        .map_err(|error| error.message().to_owned()),
    words_of_term
);

as_text!(
    Comparison,
    |text| Grammar::OPEN
        .comparison(text)
        .map_err(|error| error.message().to_owned()),
    |comparison: &Comparison| words_of_term(&comparison.left) + words_of_term(&comparison.right)
);
as_text!(
    Quantity,
    |text| Quantity::all()
        .find(|quantity| quantity.name() == text)
        .ok_or("expected the name of a quantity"),
    |_| 1
);
as_text!(
    LawTerm,
    |text| match is_channel_name(text) {
        true => Ok(LawTerm::named(text)),
        false => LawTerm::of(&of_laws(text)?),
    },
    |law: &LawTerm| words_of_term(&law.written())
);
as_text!(
    Measure,
    |text| of_laws(text)?
        .as_measure()
        .ok_or_else(|| "expected an entropy or an information".to_owned()),
    |measure: &Measure| words_of_term(&measure.written())
);

fn of_laws(text: &str) -> Result<Expr, String> {
    Grammar::OF_LAWS
        .expression(text)
        .map_err(|error| error.message().to_owned())
}

/// A cited statement, in the plain form.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StatementText {
    claim: String,
    #[serde(rename = "for", default, skip_serializing_if = "String::is_empty")]
    domain: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    given: Vec<String>,
}

impl Serialize for Parsed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Statement {
            claim,
            domain,
            given,
            ..
        } = self.text();
        StatementText {
            claim,
            domain,
            given,
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Parsed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Parsed, D::Error> {
        let StatementText {
            claim,
            domain,
            given,
        } = StatementText::deserialize(deserializer)?;

        // Each text is paid for before the next is read.
        let (generator, ranges) = split_domain(&domain).map_err(D::Error::custom)?;
        let ranges = Domain::parse(&ranges).map_err(|error| D::Error::custom(error.message()))?;
        let grammar = Grammar::of(&ranges).with_generator(generator);
        for text in given.iter().chain([&claim]) {
            let read = grammar
                .hypothesis(text)
                .map_err(|error| D::Error::custom(error.message()))?;
            meter::charge(100 + words_of_term(&(read.left - read.right)))
                .map_err(D::Error::custom)?;
        }

        let statement = Statement {
            given,
            ..Statement::new(claim).domain(domain)
        };
        statement
            .parse_plain()
            .map_err(|error| D::Error::custom(error.message()))
    }
}

fn words_of_number(number: &Rat) -> u64 {
    number.bits() / 64
}

fn words_of_term(term: &Expr) -> u64 {
    term.descendants()
        .map(|part| {
            if let Kind::Number(number) = part.kind() {
                words_of_number(number)
            } else {
                0
            }
        })
        .sum()
}

/// Reads the strings of a step that may name tables. They have no meaning until the goal's
/// declarations are known.
pub struct GoalScope(Grammar);

impl GoalScope {
    pub fn new(domain: &Domain, generator: Option<Name>) -> GoalScope {
        GoalScope(Grammar::of(domain).with_generator(generator))
    }

    pub fn term(&self, text: &str) -> Result<Expr, String> {
        self.0
            .expression(text)
            .map_err(|error| error.message().into())
    }

    pub fn comparison(&self, text: &str) -> Result<Comparison, String> {
        self.0
            .hypothesis(text)
            .map_err(|error| error.message().into())
    }
}
