//! A run of noisy gradient descent, in which each update moves a coordinate of its own.
//!
//! Update t moves coordinate t by -η_t L γ_t(z) + σ_t ξ, where z is its sample, |γ_t| <= 1 and ξ is
//! standard normal. So it moves down with probability Φ(r_t γ_t(z)), where r_t = η_t L / σ_t. The
//! hypothesis is drawn from a table, by which of the updates moved down. A random path is the given
//! one or its reverse, with equal chances.

use std::sync::Arc;

use fastrand::Rng;
use pinsker_error::Error;
use pinsker_kernel::language::{Function, Measure, Name};
use rug::Rational;
use serde_json::{Value as Json, json};

use super::form::{DerivedRows, Expansion, Form, Recipe, indicator, list, one_row, small, table};
use crate::files::{json_items, json_number, json_numbers};
use crate::interval::{Certified, Fault, Real, Value};
use crate::learning::{Learning, mixture, product};
use crate::row::Row;
use crate::stored::StoredWitness;

/// The largest r_t, the most updates, and the most sequences of samples.
const MAX_RATIO: i64 = 8;
const MAX_UPDATES: usize = 8;
const MAX_SEQUENCES: usize = 256;

/// Its rows are ν, μ, the prior and those of the table. Then come numbers in [0, 1]: the losses of
/// each hypothesis, (1 + γ)/2 for each update, and each r as `share_of` gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LangevinShape {
    n: usize,
    values: usize,
    hypotheses: usize,
    /// The sample of each update, numbered from 0.
    path: Vec<usize>,
}

struct RunParts<'a, N> {
    readout: &'a [Vec<N>],
    loss: &'a [Vec<N>],
    gradients: &'a [Vec<N>],
    ratios: &'a [N],
}

impl LangevinShape {
    /// The learning problem of one path. `moves` has the law of each update's direction, for each
    /// value of its sample. Given the samples, the updates are independent.
    fn along<N: Real>(
        &self,
        path: &[usize],
        rows: &[Vec<N>],
        moves: &[Vec<Vec<N>>],
    ) -> Learning<N> {
        let parts = self.split(rows);
        let mut algorithm = Vec::new();
        for sequence in 0..self.values.pow(self.n as u32) {
            let mut directions = vec![N::integer(1)];
            for (laws, &sample) in moves.iter().zip(path) {
                let value = sequence / self.values.pow((self.n - 1 - sample) as u32) % self.values;
                directions = product(&directions, &laws[value]);
            }
            algorithm.push(mixture(&directions, parts.readout));
        }

        let laws = [0, 1, 2].map(|law| rows[law].clone());
        Learning::from_table(self.n, laws, parts.loss.to_vec(), algorithm)
    }

    fn split<'a, N>(&self, rows: &'a [Vec<N>]) -> RunParts<'a, N> {
        let (readout, rest) = rows[3..].split_at(1 << self.path.len());
        let (loss, rest) = rest.split_at(self.hypotheses);
        let (gradients, ratios) = rest.split_at(self.path.len());
        RunParts {
            readout,
            loss,
            gradients,
            ratios: &ratios[0],
        }
    }
}

/// The ratio for a number in [0, 1]. Half of these give a ratio below 1, where the bounds are tight.
fn ratio_of<N: Real>(share: &N) -> N {
    let most = N::integer(MAX_RATIO);
    most.mul(share)
        .div(&most.sub(&N::integer(MAX_RATIO - 1).mul(share)))
}

/// Its inverse.
fn share_of(ratio: Rational) -> Result<Rational, Error> {
    if !(0..=MAX_RATIO).contains(&ratio) {
        return Err(Error::beyond_limit(format!(
            "a ratio is from 0 to the limit of {MAX_RATIO}"
        )));
    }
    Ok(ratio.clone() * MAX_RATIO / (ratio * (MAX_RATIO - 1) + MAX_RATIO))
}

/// The chances that a standard normal variable is above `level`, and below it.
fn up_or_down<N: Real>(level: N) -> Option<Vec<N>> {
    let below = |point: N| {
        let chance = Value::call(Function::Phi, 1, |_| {
            Ok::<_, ()>(Value::Finite(point.clone()))
        });
        chance.ok()?.finite().cloned()
    };
    Some(vec![below(level.neg())?, below(level)?])
}

impl Form for LangevinShape {
    const KEYS: &[&str] = &[
        "n",
        "train",
        "test",
        "loss",
        "prior",
        "path",
        "ratios",
        "gradients",
        "readout",
    ];

    fn rows(&self) -> Vec<Row> {
        let updates = self.path.len();
        [
            vec![
                Row::law(self.values),
                Row::law(self.values),
                Row::law(self.hypotheses),
            ],
            vec![Row::conditional_law(self.hypotheses); 1 << updates],
            vec![Row::shares(self.values); self.hypotheses + updates],
            vec![Row::shares(updates)],
        ]
        .concat()
    }

    fn expand<'a, N: Real>(
        &'a self,
        rows: &'a [Vec<N>],
    ) -> Result<Box<dyn Expansion<N> + 'a>, Fault> {
        let parts = self.split(rows);
        let ratios = Vec::from_iter(parts.ratios.iter().map(ratio_of));

        // For each update and each value of its sample, the law of the direction of its move.
        let mut moves = Vec::new();
        for (shares, ratio) in parts.gradients.iter().zip(&ratios) {
            let at_value = |share: &N| up_or_down(share.add(share).sub(&N::integer(1)).mul(ratio));
            let laws: Option<Vec<_>> = shares.iter().map(at_value).collect();
            moves.push(laws.ok_or(Fault::Undecided)?);
        }

        Ok(Box::new(Run {
            learning: self.along(&self.path, rows, &moves),
            shape: self,
            rows,
            moves,
            ratios,
        }))
    }

    fn parts(&self, rows: &[Vec<Rational>]) -> Vec<Json> {
        let parts = self.split(rows);
        let mut gradients = parts.gradients.to_vec();
        for gradient in gradients.iter_mut().flatten() {
            *gradient = gradient.clone() * 2 - 1;
        }
        let ratio = |share| ratio_of(&Certified::rational(share)).exact().cloned();

        vec![
            json!(self.n),
            list(&rows[0]),
            list(&rows[1]),
            table(parts.loss),
            list(&rows[2]),
            self.path.iter().map(|sample| sample + 1).collect(),
            list(&Vec::from_iter(parts.ratios.iter().filter_map(ratio))),
            table(&gradients),
            table(parts.readout),
        ]
    }

    fn read(
        stored: &StoredWitness,
        _: &Arc<[Name]>,
    ) -> Result<(LangevinShape, Vec<Vec<Rational>>), Error> {
        let count = |number: &Rational, most: usize| {
            let whole = number
                .numer()
                .to_usize()
                .filter(|whole| number.is_integer() && (1..=most).contains(whole));
            whole.ok_or_else(|| {
                Error::new(format!("{number} is not a whole number from 1 to {most}"))
            })
        };
        let n = count(&json_number(stored.field("n")?)?, MAX_UPDATES)?;
        let path = json_numbers(stored.field("path")?)?;
        let path = path
            .iter()
            .map(|sample| Ok(count(sample, n)? - 1))
            .collect::<Result<Vec<_>, Error>>()?;
        let mut laws = [
            stored.laws("train", 0)?,
            stored.laws("test", 0)?,
            stored.laws("prior", 0)?,
        ]
        .concat();
        let shape = LangevinShape {
            n,
            values: laws[0].len(),
            hypotheses: laws[2].len(),
            path,
        };
        if shape.path.len() > MAX_UPDATES || shape.values.saturating_pow(n as u32) > MAX_SEQUENCES {
            return Err(Error::beyond_limit(format!(
                "a run is limited to {MAX_UPDATES} updates and {MAX_SEQUENCES} sequences of samples"
            )));
        }
        let entries = |key: &str| {
            let rows = json_items(stored.field(key)?)?.iter().map(json_numbers);
            let rows = rows.collect::<Result<Vec<_>, Error>>()?;
            let is_table = rows.iter().all(|row| row.len() == shape.values);
            is_table.then_some(rows).ok_or_else(|| {
                Error::new(format!("a row of `{key}` needs one entry for each value"))
            })
        };
        let mut gradients = entries("gradients")?;
        for gradient in gradients.iter_mut().flatten() {
            *gradient = (gradient.clone() + 1) / 2;
        }
        let ratios = json_numbers(stored.field("ratios")?)?
            .into_iter()
            .map(share_of);

        laws.extend(stored.laws("readout", 1)?);
        laws.extend(entries("loss")?);
        laws.extend(gradients);
        laws.push(ratios.collect::<Result<_, _>>()?);
        Ok((shape, laws))
    }

    fn draw(rng: &mut Rng, _: &Arc<[Name]>) -> LangevinShape {
        let n = small(rng, 1, 2);
        let path = Vec::from_iter((0..small(rng, 1, 3)).map(|_| rng.usize(..n)));
        LangevinShape {
            n,
            values: small(rng, 2, 3),
            hypotheses: small(rng, 2, 3),
            path,
        }
    }

    fn large(size: usize) -> Option<LangevinShape> {
        (size <= 6).then(|| LangevinShape {
            n: 2,
            values: 2,
            hypotheses: 2,
            path: (0..size).map(|update| update % 2).collect(),
        })
    }

    fn sizes(&self) -> Vec<(&'static str, usize)> {
        vec![
            ("n", self.n),
            ("values", self.values),
            ("hypotheses", self.hypotheses),
            ("updates", self.path.len()),
        ]
    }

    fn twins(&self) -> Vec<(usize, usize)> {
        vec![(0, 1)]
    }

    fn smaller(&self) -> Vec<(LangevinShape, Vec<Recipe>)> {
        Vec::new()
    }
}

struct Run<'a, N> {
    learning: Learning<N>,
    shape: &'a LangevinShape,
    rows: &'a [Vec<N>],
    moves: Vec<Vec<Vec<N>>>,
    ratios: Vec<N>,
}

impl<N: Real> Expansion<N> for Run<'_, N> {
    fn size(&self, alphabet: &str) -> Option<usize> {
        match alphabet {
            "T" => Some(self.shape.path.len()),
            "Routes" => Some(2),
            _ => self.learning.size(alphabet),
        }
    }

    fn table(&self, name: &str, measure: Option<&Measure>) -> DerivedRows<'_, N> {
        let path = &self.shape.path;
        let reversed = || Vec::from_iter(path.iter().rev().copied());
        let uses = |path: &[usize]| {
            indicator(path.len(), self.learning.n, |update, sample| {
                path[update] == sample
            })
            .concat()
        };
        match name {
            "uses" => one_row(uses(path)),
            "ratio" => one_row(self.ratios.clone()),
            "route" => one_row(vec![N::integer(1).div(&N::integer(2)); 2]),
            "uses_path_mean" => Ok(vec![uses(path), uses(&reversed())].into()),
            "A_path_mean" => {
                let other = self.shape.along(&reversed(), self.rows, &self.moves);
                let rows = [self.learning.table("A", None)?, other.table("A", None)?];
                Ok(rows.concat().into())
            }
            _ => self.learning.table(name, measure),
        }
    }
}
