//! A learning problem whose algorithm is a table or ERM, and the tables of its sample.

use std::sync::Arc;

use fastrand::Rng;
use pinsker_error::Error;
use pinsker_kernel::language::{Measure, Name};
use rug::Rational;
use serde_json::{Value as Json, json};

use super::form::{
    DerivedRows, Expansion, Form, Recipe, indicator, keep, list, merges, one_row, small, table,
};
use crate::interval::{Fault, Real};
use crate::learning::Learning;
use crate::problem::{Problem, WITNESS_KEYS};
use crate::row::Row;
use crate::stored::StoredWitness;
use crate::symmetric::exact_erm;

/// Its rows are ν, μ, the prior, a row of the algorithm for each sequence of samples, and then the
/// losses of each hypothesis.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProblemShape {
    pub n: usize,
    pub values: usize,
    pub hypotheses: usize,
    /// ERM has no rows, so its sample can be long.
    pub is_erm: bool,
}

impl ProblemShape {
    fn sequences(&self) -> usize {
        match self.is_erm {
            true => 0,
            false => self.values.pow(self.n as u32),
        }
    }
}

impl Form for ProblemShape {
    const KEYS: &[&str] = &WITNESS_KEYS;

    fn rows(&self) -> Vec<Row> {
        [
            vec![
                Row::law(self.values),
                Row::law(self.values),
                Row::law(self.hypotheses),
            ],
            vec![Row::conditional_law(self.hypotheses); self.sequences()],
            vec![Row::shares(self.values); self.hypotheses],
        ]
        .concat()
    }

    fn expand<'a, N: Real>(
        &'a self,
        rows: &'a [Vec<N>],
    ) -> Result<Box<dyn Expansion<N> + 'a>, Fault> {
        let (algorithm, loss) = rows[3..].split_at(self.sequences());
        let laws = [0, 1, 2].map(|law| &*rows[law]);
        Ok(Box::new(match self.is_erm {
            true => exact_erm(self.n, laws, loss).ok_or(Fault::Undecided)?,
            false => Learning::from_table(
                self.n,
                laws.map(<[N]>::to_vec),
                loss.to_vec(),
                algorithm.to_vec(),
            ),
        }))
    }

    fn parts(&self, rows: &[Vec<Rational>]) -> Vec<Json> {
        let (algorithm, loss) = rows[3..].split_at(self.sequences());
        let algorithm = if self.is_erm {
            json!("erm")
        } else {
            table(algorithm)
        };
        vec![
            json!(self.n),
            list(&rows[0]),
            list(&rows[1]),
            table(loss),
            algorithm,
            list(&rows[2]),
        ]
    }

    fn read(
        stored: &StoredWitness,
        _: &Arc<[Name]>,
    ) -> Result<(ProblemShape, Vec<Vec<Rational>>), Error> {
        let field = |key: &str| Some((key.to_owned(), stored.field(key).ok()?.clone()));
        let fields = WITNESS_KEYS.into_iter().filter_map(field).collect();
        let problem = Problem::from_fields(&fields)
            .map_err(|(key, error)| error.within(format!("`{key}`")))?;
        let ([n, values, hypotheses], is_erm, laws) = problem
            .into_laws()
            .ok_or_else(|| Error::new("its algorithm must be a table or \"erm\""))?;
        Ok((
            ProblemShape {
                n,
                values,
                hypotheses,
                is_erm,
            },
            laws,
        ))
    }

    fn draw(rng: &mut Rng, _: &Arc<[Name]>) -> ProblemShape {
        let n = small(rng, 1, 3).min(rng.usize(1..=3));
        // More samples get fewer values, so that there are at most 9 sequences.
        let values = rng.usize(2..=5 - n);
        ProblemShape {
            n,
            values,
            hypotheses: small(rng, 2, 4),
            is_erm: false,
        }
    }

    fn sizes(&self) -> Vec<(&'static str, usize)> {
        vec![
            ("n", self.n),
            ("values", self.values),
            ("hypotheses", self.hypotheses),
        ]
    }

    fn twins(&self) -> Vec<(usize, usize)> {
        [(0, 1)]
            .into_iter()
            .chain((0..self.sequences()).map(|row| (3 + row, 2)))
            .collect()
    }

    fn smaller(&self) -> Vec<(ProblemShape, Vec<Recipe>)> {
        let ProblemShape {
            n,
            values,
            hypotheses,
            is_erm,
        } = *self;
        if is_erm {
            let shorter = |n| (ProblemShape { n, ..*self }, keep(0..3 + hypotheses));
            return [n / 2, n - 1]
                .into_iter()
                .filter(|&n| n > 0)
                .map(shorter)
                .collect();
        }
        let sequences = 0..self.sequences();
        let sample = |sequence: usize, place: usize| sequence / values.pow(place as u32) % values;
        let losses = 3 + sequences.len()..3 + sequences.len() + hypotheses;
        let algorithm = |is_kept: &dyn Fn(usize) -> bool, merge| {
            Vec::from_iter(
                sequences
                    .clone()
                    .filter(|sequence| is_kept(*sequence))
                    .map(|sequence| (3 + sequence, merge)),
            )
        };
        let mut all = Vec::new();
        // One sample is fixed at one value.
        for (place, value) in (0..n)
            .filter(|_| n > 1)
            .flat_map(|place| (0..values).map(move |value| (place, value)))
        {
            let rows = algorithm(&|sequence| sample(sequence, place) == value, None);
            all.push((
                ProblemShape { n: n - 1, ..*self },
                [keep(0..3), rows, keep(losses.clone())].concat(),
            ));
        }
        // One data value is merged into another.
        for merge @ (_, gone) in merges(values) {
            let rows = algorithm(
                &|sequence| (0..n).all(|place| sample(sequence, place) != gone),
                None,
            );
            let laws = vec![(0, Some(merge)), (1, Some(merge)), (2, None)];
            all.push((
                ProblemShape {
                    values: values - 1,
                    ..*self
                },
                [
                    laws,
                    rows,
                    losses.clone().map(|row| (row, Some(merge))).collect(),
                ]
                .concat(),
            ));
        }
        // One hypothesis is merged into another.
        for merge @ (_, gone) in merges(hypotheses) {
            let laws = vec![(0, None), (1, None), (2, Some(merge))];
            let recipes = [
                laws,
                algorithm(&|_| true, Some(merge)),
                keep(losses.clone().filter(|row| *row != losses.start + gone)),
            ];
            all.push((
                ProblemShape {
                    hypotheses: hypotheses - 1,
                    ..*self
                },
                recipes.concat(),
            ));
        }
        all
    }
}

const TOO_MANY_SAMPLES: Fault = Fault::OutOfDomain("a sum over too many samples");

impl<N: Real> Expansion<N> for Learning<N> {
    fn size(&self, alphabet: &str) -> Option<usize> {
        match alphabet {
            "I" => Some(self.posteriors.len()),
            "Z" => Some(self.train.len()),
            "W" => Some(self.loss.len()),
            "Signs" => self.super_sample_algorithm().map(|_| 1 << self.n),
            _ => None,
        }
    }

    /// A symmetric algorithm treats all samples alike, so the first stands for them all.
    fn repeats(&self, alphabet: &str) -> usize {
        if alphabet == "I" {
            self.n / self.posteriors.len()
        } else {
            1
        }
    }

    fn table(&self, name: &str, _: Option<&Measure>) -> DerivedRows<'_, N> {
        let samples = self.posteriors.len();
        let signs = || self.size("Signs").ok_or(TOO_MANY_SAMPLES);
        let rows = match name {
            "nu" => std::slice::from_ref(&self.train).into(),
            "mu" => std::slice::from_ref(&self.test).into(),
            "Q_W" => std::slice::from_ref(&self.prior).into(),
            "loss" => one_row(self.loss.concat())?,
            "A" if samples == 1 => (&self.posteriors[0]).into(),
            "A" => self.posteriors.concat().into(),

            "together" | "apart" => {
                let [together, apart] = self.whole().ok_or(TOO_MANY_SAMPLES)?;
                one_row(if name == "together" { together } else { apart })?
            }
            "U" => one_row(self.law_of_all_pairs().ok_or(TOO_MANY_SAMPLES)?)?,
            "A_U" => self.given_all_pairs().ok_or(TOO_MANY_SAMPLES)?.into(),
            "signs" => one_row(vec![
                N::integer(1).div(&N::integer(signs()? as i64));
                signs()?
            ])?,
            "sign" => {
                // Bit i of a letter of `Signs` is R_i.
                let signs = signs()?;
                let is_sign = |row: usize, bit| (row % signs) >> (row / signs) & 1 == bit;
                indicator(samples * signs, 2, is_sign).into()
            }
            "Delta" => self.loss_differences()?.into(),
            _ => unreachable!("a learning problem has no table `{name}`"),
        };
        Ok(rows)
    }
}
