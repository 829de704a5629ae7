//! A finite learning problem as a user states it, and its file.

use std::path::Path;

use pinsker_error::Error;
use pinsker_kernel::exact::{Exhausted, meter};
use rug::{Integer, Rational};
use serde_json::{Map, Value as Json};

use crate::divergence::{Metric, checked_law};
use crate::files::{exact_toml, json_items, json_number, json_numbers, read_text};
use crate::interval::{Certified, Real};
use crate::learning::{Learning, NumberRows};
use crate::symmetric::Symmetric;

const FORMAT: u64 = 1;
/// The most numbers that the rows of the algorithm may have, over all sequences or all types.
const MAX_CELLS: u64 = 2_000_000;
const KEYS: [&str; 12] = [
    "format",
    "n",
    "train",
    "test",
    "loss",
    "algorithm",
    "prior",
    "range",
    "data_metric",
    "hypothesis_metric",
    "data_labels",
    "hypothesis_labels",
];

/// The keys of a problem that a witness has, in the order in which it writes them.
pub const WITNESS_KEYS: [&str; 6] = ["n", "train", "test", "loss", "algorithm", "prior"];

#[derive(Clone, Debug)]
enum Algorithm {
    Table(NumberRows<Rational>),
    /// Least training loss, with ties split evenly.
    Erm,
    /// The prior times exp(-β × mean training loss).
    Gibbs(Rational),
}

/// A learning problem with finitely many data values and hypotheses. `docs/bounds.md` describes its
/// file.
#[derive(Clone, Debug)]
pub struct Problem {
    n: usize,
    train: Vec<Rational>,
    test: Vec<Rational>,
    loss: NumberRows<Rational>,
    algorithm: Algorithm,
    #[doc(hidden)]
    pub prior: Option<Vec<Rational>>,
    /// b - a.
    #[doc(hidden)]
    pub width: Rational,
    /// The metrics on the data and on the hypotheses.
    #[doc(hidden)]
    pub metrics: [Metric; 2],
}

impl Problem {
    /// Reads the text of a problem file.
    pub fn parse(text: &str) -> Result<Problem, Error> {
        let fields = exact_toml(text)?;
        Problem::from_fields(&fields).map_err(|(key, error)| {
            // The parsed table has no positions, so the key's line is looked up in the text.
            let starts = |line: &str| {
                line.trim_start()
                    .strip_prefix(key.as_str())
                    .is_some_and(|rest| rest.trim_start().starts_with(['=', '.']))
            };
            let error = error.within(format!("`{key}`"));
            text.lines()
                .position(starts)
                .into_iter()
                .fold(error, |error, line| {
                    error.within(format!("line {}", line + 1))
                })
        })
    }

    /// Reads a problem file.
    pub fn open(path: impl AsRef<Path>) -> Result<Problem, Error> {
        Problem::parse(&read_text(path.as_ref())?)
            .map_err(|error| error.within(path.as_ref().display()))
    }

    /// Reads a problem from the fields of its file. The error names its key.
    pub(super) fn from_fields(fields: &Map<String, Json>) -> Result<Problem, (String, Error)> {
        fn optional<T>(
            fields: &Map<String, Json>,
            key: &str,
            read: impl FnOnce(&Json) -> Result<T, Error>,
        ) -> Result<Option<T>, (String, Error)> {
            fields
                .get(key)
                .map(read)
                .transpose()
                .map_err(|error| (key.to_owned(), error))
        }

        fn required<T>(
            fields: &Map<String, Json>,
            key: &str,
            read: impl FnOnce(&Json) -> Result<T, Error>,
        ) -> Result<T, (String, Error)> {
            optional(fields, key, read)?
                .ok_or_else(|| (key.to_owned(), Error::new("it is missing")))
        }

        // The format goes first: a later one may have keys that are unknown here.
        optional(fields, "format", |format| {
            ensure(
                format.as_u64() == Some(FORMAT),
                format!("this release reads format {FORMAT}, not {format}"),
            )
        })?;
        if let Some(key) = fields.keys().find(|key| !KEYS.contains(&key.as_str())) {
            return Err((
                key.clone(),
                Error::new(format!(
                    "there is no such key; the keys are {}",
                    KEYS.join(", ")
                )),
            ));
        }

        let n = required(fields, "n", |n| {
            json_number(n).and_then(|n| {
                n.numer()
                    .to_usize()
                    .filter(|size| n.is_integer() && (1..=1_000_000_000).contains(size))
                    .ok_or_else(|| Error::new("it is a whole number from 1 to 1e9"))
            })
        })?;

        // The training law fixes the number of data values, and the loss that of the hypotheses.
        let train = required(fields, "train", |json| law(json, None))?;
        let values = train.len();
        let test = required(fields, "test", |json| {
            law(json, Some((values, "data value")))
        })?;

        let range = optional(fields, "range", |json| match &json_numbers(json)?[..] {
            [a, b] if a < b => Ok([a.clone(), b.clone()]),
            _ => Err(Error::new("it is [a, b] with a < b")),
        })?;
        let [least, most] = range.unwrap_or([Rational::new(), Rational::from(1)]);
        let loss = required(fields, "loss", |json| {
            rows(json, |row| {
                let row = json_numbers(row)?;
                ensure(
                    row.len() == values,
                    format!(
                        "it has {} entries, and there are {values} data values",
                        row.len()
                    ),
                )?;
                match row.iter().find(|loss| **loss < least || **loss > most) {
                    Some(outside) => Err(Error::new(format!(
                        "{outside} is outside [{least}, {most}]; give the loss's `range = [a, b]`"
                    ))),
                    None => Ok(row),
                }
            })
        })?;

        let hypotheses = loss.len();
        let algorithm = required(fields, "algorithm", |json| {
            algorithm(json, n, values, hypotheses)
        })?;
        let prior = optional(fields, "prior", |json| {
            law(json, Some((hypotheses, "hypothesis")))
        })?;

        // Each of the two spaces has Hamming's metric, unless the file gives another.
        let mut metrics = [Metric::hamming(), Metric::hamming()];
        for (metric, (space, size)) in metrics
            .iter_mut()
            .zip([("data", values), ("hypothesis", hypotheses)])
        {
            let labels = optional(fields, &format!("{space}_labels"), |json| {
                let labels: Vec<String> = json_items(json)?
                    .iter()
                    .map(|label| {
                        label
                            .as_str()
                            .map_or_else(|| label.to_string(), str::to_owned)
                    })
                    .collect();
                ensure(
                    labels.len() == size,
                    format!("there are {} labels for {size} items", labels.len()),
                )
                .map(|()| labels)
            })?;

            let read = |json: &Json| {
                Metric::from_rows(rows(json, json_numbers)?, labels.as_deref())?.fitting(size)
            };
            *metric =
                optional(fields, &format!("{space}_metric"), read)?.unwrap_or_else(Metric::hamming);
        }

        Ok(Problem {
            n,
            train,
            test,
            loss,
            algorithm,
            prior,
            width: most - least,
            metrics,
        })
    }

    #[doc(hidden)]
    pub fn summary(&self) -> String {
        let algorithm = match &self.algorithm {
            Algorithm::Table(_) => "a given algorithm".into(),
            Algorithm::Erm => "ERM".into(),
            Algorithm::Gibbs(beta) => format!("Gibbs with β = {beta}"),
        };
        format!(
            "{algorithm}: n = {}, |Z| = {}, |W| = {}, b - a = {}",
            self.n,
            self.train.len(),
            self.loss.len(),
            self.width
        )
    }

    #[doc(hidden)]
    pub fn loss(&self) -> &NumberRows<Rational> {
        &self.loss
    }

    /// The sizes [n, |Z|, |W|], whether the algorithm is ERM, and the rows in the order of
    /// `ProblemShape`. `None` for the Gibbs algorithm.
    pub(super) fn into_laws(self) -> Option<([usize; 3], bool, NumberRows<Rational>)> {
        let prior = self.prior_or_uniform();
        let (is_erm, rows) = match self.algorithm {
            Algorithm::Table(rows) => (false, rows),
            Algorithm::Erm => (true, Vec::new()),
            Algorithm::Gibbs(_) => return None,
        };
        let sizes = [self.n, self.train.len(), self.loss.len()];

        Some((
            sizes,
            is_erm,
            [self.train, self.test, prior]
                .into_iter()
                .chain(rows)
                .chain(self.loss)
                .collect(),
        ))
    }

    fn prior_or_uniform(&self) -> Vec<Rational> {
        self.prior
            .clone()
            .unwrap_or_else(|| vec![Rational::from((1, self.loss.len())); self.loss.len()])
    }

    /// The laws, at the precision in force.
    #[doc(hidden)]
    pub fn laws(&self) -> Result<Learning<Certified>, Exhausted> {
        let certified =
            |numbers: &Vec<Rational>| numbers.iter().map(Certified::rational).collect::<Vec<_>>();
        let [train, test, prior] =
            [&self.train, &self.test, &self.prior_or_uniform()].map(certified);

        let beta = match &self.algorithm {
            Algorithm::Table(rows) => {
                meter::charge((self.n * rows.len() * self.loss.len()) as u64 * 8)?;
                let [loss, rows] =
                    [&self.loss, rows].map(|table| table.iter().map(certified).collect());
                return Ok(Learning::from_table(
                    self.n,
                    [train, test, prior],
                    loss,
                    rows,
                ));
            }
            Algorithm::Erm => None,
            Algorithm::Gibbs(beta) => Some(beta),
        };

        let symmetric = Symmetric {
            n: self.n,
            train: &self.train,
            loss: &self.loss,
            beta,
        };
        symmetric.laws(test, prior)
    }
}

fn ensure(condition: bool, message: String) -> Result<(), Error> {
    if condition {
        Ok(())
    } else {
        Err(Error::new(message))
    }
}

fn law(json: &Json, length: Option<(usize, &str)>) -> Result<Vec<Rational>, Error> {
    let masses = json_numbers(json)?;
    if let Some((length, each)) = length {
        ensure(
            masses.len() == length,
            format!(
                "it has {} masses, and needs {length}: one for each {each}",
                masses.len()
            ),
        )?;
    }
    checked_law(masses)
}

fn rows(
    json: &Json,
    read: impl Fn(&Json) -> Result<Vec<Rational>, Error>,
) -> Result<NumberRows<Rational>, Error> {
    let rows = json_items(json)?;
    ensure(!rows.is_empty(), "it has no rows".into())?;
    (1..)
        .zip(rows)
        .map(|(number, row)| read(row).map_err(|error| error.within(format!("row {number}"))))
        .collect()
}

fn algorithm(json: &Json, n: usize, values: usize, hypotheses: usize) -> Result<Algorithm, Error> {
    let algorithm = match json {
        Json::Array(given) => {
            let needed = u32::try_from(n)
                .ok()
                .and_then(|n| values.checked_pow(n))
                .filter(|_| n <= 64);
            ensure(
                needed == Some(given.len()),
                format!(
                    "it has {} rows, and needs one for each of the {values}^{n} sequences of samples",
                    given.len()
                ),
            )?;
            return Ok(Algorithm::Table(rows(json, |row| {
                law(row, Some((hypotheses, "hypothesis")))
            })?));
        }
        Json::String(name) if name.eq_ignore_ascii_case("erm") => Algorithm::Erm,
        Json::Object(fields) if fields.len() == 1 && fields.contains_key("gibbs") => {
            Algorithm::Gibbs(json_number(&fields["gibbs"])?)
        }
        _ => return Err(Error::new("it is a table, \"erm\", or { gibbs = β }")),
    };

    // There are C(n + values - 1, n) types. With a lower index of 64 that is already past the
    // limit.
    let types = Integer::from(n + values - 1).binomial((values - 1).min(n).min(64) as u32);
    let cells = types.clone() * hypotheses;
    let size = if types.significant_bits() > 50 {
        "more than 1e15".into()
    } else {
        types.to_string()
    };
    let message = format!(
        "the problem is too large: it has {size} types of sample and {hypotheses} hypotheses, and the limit on their product is {MAX_CELLS}"
    );
    ensure(cells <= MAX_CELLS, message).map(|()| algorithm)
}
