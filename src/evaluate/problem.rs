//! A finite learning problem as a user states it, and its file.

use std::path::Path;

use rug::{Integer, Rational};
use serde_json::{Map, Value as Json};

use super::learning::{Learning, Table, product};
use crate::error::Error;
use crate::evaluate::divergence::{Metric, checked_law};
use crate::evaluate::interval::{Certified, Real};
use crate::exact::{Exhausted, meter};
use crate::files::{exact_toml, json_items, json_number, json_numbers, read_text};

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

#[derive(Clone, Debug)]
enum Algorithm {
    Table(Table<Rational>),
    /// Least training loss, with ties split evenly.
    Erm,
    /// The prior times exp(-β × mean training loss).
    Gibbs(Rational),
}

/// A learning problem with finitely many data values and hypotheses. `docs/bounds.md` describes its
/// file.
///
/// ```
/// let problem = pinsker::Problem::parse(r#"
///     n = 5
///     train = [0.5, 0.5]
///     test = ["1/3", "2/3"]
///     loss = [[0, 1], [1, 0]]
///     algorithm = "erm"
/// "#)?;
/// # Ok::<(), pinsker::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Problem {
    n: usize,
    train: Vec<Rational>,
    test: Vec<Rational>,
    loss: Table<Rational>,
    algorithm: Algorithm,
    pub(crate) prior: Option<Vec<Rational>>,
    /// b - a.
    pub(crate) width: Rational,
    /// On the data, and on the hypotheses.
    pub(crate) metrics: [Metric; 2],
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

    /// The error names its key.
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

    pub(crate) fn summary(&self) -> String {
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

    pub(crate) fn loss(&self) -> &Table<Rational> {
        &self.loss
    }

    /// Its size, and its vectors in the order of `Shape::Learning`, if the algorithm is a table.
    pub(super) fn into_laws(self) -> Option<([usize; 3], Table<Rational>)> {
        let prior = self.prior_or_uniform();
        let Algorithm::Table(rows) = self.algorithm else {
            return None;
        };
        let sizes = [self.n, self.train.len(), self.loss.len()];
        // An entry l of the loss is stored as the law (l, 1 - l), so that every part is a law.
        let entries = self
            .loss
            .concat()
            .into_iter()
            .map(|loss| vec![loss.clone(), 1u8 - loss]);
        Some((
            sizes,
            [self.train, self.test, prior]
                .into_iter()
                .chain(rows)
                .chain(entries)
                .collect(),
        ))
    }

    fn prior_or_uniform(&self) -> Vec<Rational> {
        self.prior
            .clone()
            .unwrap_or_else(|| vec![Rational::from((1, self.loss.len())); self.loss.len()])
    }

    /// The laws, at the precision in force. ERM and Gibbs see only the counts of the values, so the
    /// sum is over those types and not over sequences.
    pub(crate) fn laws(&self) -> Result<Learning<Certified>, Exhausted> {
        let certified =
            |numbers: &Vec<Rational>| numbers.iter().map(Certified::rational).collect::<Vec<_>>();
        let [train, test, prior] =
            [&self.train, &self.test, &self.prior_or_uniform()].map(certified);
        let loss: Table<Certified> = self.loss.iter().map(certified).collect();
        let (n, values, hypotheses) = (self.n, train.len(), loss.len());
        if let Algorithm::Table(rows) = &self.algorithm {
            meter::charge((n * rows.len() * hypotheses) as u64 * 8)?;
            return Ok(Learning::from_table(
                n,
                [train, test, prior],
                loss,
                rows.iter().map(certified).collect(),
            ));
        }
        // `joint[z][w]` is n times P(Z_i = z, W = w), which by symmetry is the same for every i.
        let mut joint = vec![vec![Certified::integer(0); hypotheses]; values];
        let (mut weights, mut cells) = (Vec::new(), Vec::new());
        // The first type has all n samples equal, and so the multinomial coefficient 1.
        let mut counts = vec![0; values];
        counts[0] = n;
        let mut coefficient = Certified::integer(1);
        loop {
            meter::charge((hypotheses * values) as u64 * 8)?;
            // The probability of this type: its coefficient times the product of mass^count.
            let weight = counts
                .iter()
                .zip(&train)
                .fold(coefficient.clone(), |weight, (&count, mass)| {
                    weight.mul(&mass.powi(count as i64))
                });
            if !weight.is_zero() {
                // The joint law of the type and W. Each value's share of it is in proportion to its
                // count.
                let row = product(std::slice::from_ref(&weight), &self.row(&counts, &prior));
                for (sums, &count) in joint
                    .iter_mut()
                    .zip(&counts)
                    .filter(|(_, count)| **count > 0)
                {
                    sums.iter_mut().zip(&row).for_each(|(sum, mass)| {
                        *sum = sum.add(&mass.mul(&Certified::integer(count as i64)))
                    });
                }
                weights.push(weight);
                cells.extend(row);
            }
            let Some(ratio) = next_type(&mut counts) else {
                break;
            };
            coefficient = coefficient.mul(&Certified::rational(&ratio));
        }
        let scale = |row: &[Certified], by: &Certified| {
            row.iter().map(|mass| mass.div(by)).collect::<Vec<_>>()
        };
        let total = Certified::integer(n as i64);
        let output = scale(
            &super::learning::mixture(&vec![Certified::integer(1); values], &joint),
            &total,
        );
        // The law of W given Z_i = z. For a value of no mass any law will do, and P_W is taken.
        let posterior = |(row, mass): (&Vec<Certified>, &Certified)| {
            if mass.is_zero() {
                output.clone()
            } else {
                scale(row, &total.mul(mass))
            }
        };
        // The digits of `index`, in base `values`, are a sequence of samples.
        let sequence = |index: usize| {
            let mut counts = vec![0; values];
            (0..n).for_each(|i| counts[index / values.pow(i as u32) % values] += 1);
            self.row(&counts, &prior)
        };
        let algorithm = Learning::<Certified>::has_small_super_sample(n, values, hypotheses)
            .then(|| (0..values.pow(n as u32)).map(sequence).collect());
        let (posteriors, whole) = (
            vec![joint.iter().zip(&train).map(posterior).collect()],
            Some([cells, product(&weights, &output)]),
        );
        Ok(Learning {
            n,
            train,
            test,
            prior,
            loss,
            output,
            posteriors,
            algorithm,
            whole,
        })
    }

    /// The law of W given the counts of the values in the sample.
    fn row(&self, counts: &[usize], prior: &[Certified]) -> Vec<Certified> {
        let total = |row: &Vec<Rational>| {
            row.iter()
                .zip(counts)
                .map(|(loss, &count)| loss.clone() * count)
                .sum::<Rational>()
        };
        let totals: Vec<Rational> = self.loss.iter().map(total).collect();
        let weights: Vec<Certified> = match &self.algorithm {
            Algorithm::Gibbs(beta) => {
                // The least total is subtracted in the exponent, so that for β ≥ 0 no weight
                // exceeds the prior.
                let possible = totals
                    .iter()
                    .zip(prior)
                    .filter(|(_, prior)| !prior.is_zero());
                let least = possible
                    .map(|(total, _)| total)
                    .min()
                    .cloned()
                    .unwrap_or_default();
                let weight = |(total, prior): (&Rational, &Certified)| {
                    Certified::rational(&((least.clone() - total) * beta / self.n))
                        .exp()
                        .mul(prior)
                };
                totals.iter().zip(prior).map(weight).collect()
            }
            // ERM: weight 1 on each minimizer. `laws` never sends a table here.
            Algorithm::Table(_) | Algorithm::Erm => totals
                .iter()
                .map(|total| Certified::integer((Some(total) == totals.iter().min()).into()))
                .collect(),
        };
        let sum = weights
            .iter()
            .fold(Certified::integer(0), |sum, weight| sum.add(weight));
        weights.iter().map(|weight| weight.div(&sum)).collect()
    }
}

/// Steps to the next way of counting, and gives the ratio of the two multinomial coefficients.
fn next_type(counts: &mut [usize]) -> Option<Rational> {
    let first = counts
        .iter()
        .position(|&count| count > 0)
        .filter(|first| first + 1 < counts.len())?;
    // One sample of the first value in use moves to the next value; the rest go back to value 0.
    let moved = std::mem::take(&mut counts[first]);
    counts[0] = moved - 1;
    counts[first + 1] += 1;
    Some(Rational::from((moved, counts[first + 1])))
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
) -> Result<Table<Rational>, Error> {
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
