//! A learning problem whose algorithm is a table, or ERM.

use std::sync::Arc;

use fastrand::Rng;
use pinsker_error::Error;
use pinsker_kernel::language::{Quantity, Signature};
use rug::Rational;
use serde_json::{Value as Json, json};

use super::form::{Form, ProbabilityVectors, Recipe, firsts, keep, list, merges, small, table};
use crate::interval::{Fault, Real, Value};
use crate::learning::{Learning, product};
use crate::problem::{Problem, WITNESS_KEYS};
use crate::scope::{Call, Environment, Valued, World};
use crate::stored::StoredWitness;
use crate::symmetric::exact_erm;

/// Its vectors are ν, μ, the prior, a row of the algorithm for each sequence of samples, and then
/// (ℓ, 1-ℓ) for each entry of the loss.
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

    /// The rows of the algorithm, and those of the loss.
    fn tables<'a, N: Clone>(&self, laws: &'a [Vec<N>]) -> (&'a [Vec<N>], ProbabilityVectors<N>) {
        let (algorithm, loss) = laws[3..].split_at(self.sequences());
        (algorithm, loss.chunks(self.values).map(firsts).collect())
    }
}

impl Form for ProblemShape {
    fn law_sizes(&self) -> Vec<usize> {
        let ProblemShape {
            values, hypotheses, ..
        } = *self;
        [
            vec![values; 2],
            vec![hypotheses; 1 + self.sequences()],
            vec![2; hypotheses * values],
        ]
        .concat()
    }

    fn enter<N: Real, T>(
        &self,
        laws: &[Vec<N>],
        scope: &Environment<N>,
        job: impl FnOnce(&Environment<N>) -> T,
    ) -> T {
        let (algorithm, loss) = self.tables(laws);
        if self.is_erm {
            // With no world, each quantity is undecided.
            return match exact_erm(self.n, [0, 1, 2].map(|law| &*laws[law]), &loss) {
                Some(learning) => job(&scope.with_world(&learning)),
                None => job(scope),
            };
        }
        let learning = Learning::from_table(
            self.n,
            [0, 1, 2].map(|law| laws[law].clone()),
            loss,
            algorithm.to_vec(),
        );
        job(&scope.with_world(&learning))
    }

    fn parts(&self, laws: &[Vec<Rational>]) -> Vec<(&str, Json)> {
        let (algorithm, loss) = self.tables(laws);
        let values = [
            json!(self.n),
            list(&laws[0]),
            list(&laws[1]),
            table(&loss),
            match self.is_erm {
                true => json!("erm"),
                false => table(algorithm),
            },
            list(&laws[2]),
        ];
        WITNESS_KEYS.into_iter().zip(values).collect()
    }

    fn read(
        stored: &StoredWitness,
        _: &Arc<Signature>,
    ) -> Result<(ProblemShape, ProbabilityVectors<Rational>), Error> {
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

    fn draw(rng: &mut Rng, _: &Arc<Signature>) -> ProblemShape {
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

    fn first_point_mass(&self) -> Option<usize> {
        Some(3)
    }

    fn smaller(&self) -> Vec<(ProblemShape, Vec<Recipe>)> {
        let ProblemShape {
            n,
            values,
            hypotheses,
            is_erm,
        } = *self;
        if is_erm {
            let shorter = |n| {
                (
                    ProblemShape { n, ..*self },
                    keep(0..3 + hypotheses * values),
                )
            };
            return [n / 2, n - 1]
                .into_iter()
                .filter(|&n| n > 0)
                .map(shorter)
                .collect();
        }
        let (sequences, entries) = (0..self.sequences(), 0..hypotheses * values);
        let sample = |sequence: usize, place: usize| sequence / values.pow(place as u32) % values;
        let loss = |is_kept: &dyn Fn(usize) -> bool| {
            keep(
                entries
                    .clone()
                    .filter(|entry| is_kept(*entry))
                    .map(|entry| 3 + sequences.len() + entry),
            )
        };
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
                [keep(0..3), rows, loss(&|_| true)].concat(),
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
                [laws, rows, loss(&|entry| entry % values != gone)].concat(),
            ));
        }
        // One hypothesis is merged into another.
        for merge @ (_, gone) in merges(hypotheses) {
            let laws = vec![(0, None), (1, None), (2, Some(merge))];
            let recipes = [
                laws,
                algorithm(&|_| true, Some(merge)),
                loss(&|entry| entry / values != gone),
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

impl<N: Real> World<N> for Learning<N> {
    fn value(&self, quantity: Quantity, call: &Call<N>) -> Valued<N> {
        let sample = call.scope.index;
        let too_large = || {
            Ok(Value::Fault(Fault::OutOfDomain(
                "a sum over too many samples",
            )))
        };
        let posteriors = || {
            self.train
                .iter()
                .zip(&self.posteriors[sample])
                .filter(|(weight, _)| !weight.is_zero())
        };
        Ok(Value::Finite(match quantity {
            Quantity::Gap => self.gap(),
            Quantity::PpGap => self.pp_gap(),
            Quantity::TrainLoss => self.train_loss(),
            Quantity::TestLoss => self.test_loss(),
            Quantity::SampleLoss => self.sample_loss(sample),
            Quantity::LossCumulant => match call.at(sample)? {
                Value::Finite(t) => self.loss_cumulant(&t),
                _ => return Ok(Value::Fault(Fault::OutOfDomain("an infinite argument"))),
            },
            Quantity::LossInfo => {
                return match self.loss_difference(sample) {
                    Ok([p, q]) => call.of(&p, &q),
                    Err(fault) => Ok(Value::Fault(fault)),
                };
            }
            Quantity::SampleSize => N::integer(self.n as i64),
            Quantity::LossVariance => self.loss_variance(),
            Quantity::LossDrop => self.loss_drop(),
            Quantity::LossSpread => self.loss_spread(),
            Quantity::LossJump => self.loss_jump(sample),
            Quantity::LipschitzInData => self.hamming_lipschitz(true),
            Quantity::LipschitzInHypothesis => self.hamming_lipschitz(false),
            Quantity::Mean => {
                let count = self.posteriors.len();
                return Ok((0..count)
                    .map(|sample| call.at(sample))
                    .sum::<Valued<N>>()?
                    / Value::integer(count as i64));
            }
            Quantity::First => return call.at(0),
            Quantity::Joint => {
                return call.of(&self.joint(sample), &product(&self.output, &self.test));
            }
            Quantity::Prior => {
                return call.of(&self.joint(sample), &product(&self.prior, &self.test));
            }
            Quantity::Info => {
                return call.of(&self.joint(sample), &product(&self.output, &self.train));
            }
            Quantity::Shift => return call.of(&self.train, &self.test),
            Quantity::Marginal => return call.of(&self.output, &self.prior),
            Quantity::Posterior => {
                return call
                    .mean_over(posteriors().map(|(weight, row)| {
                        (weight.clone(), [row.clone(), self.output.clone()])
                    }));
            }
            Quantity::WorstPosterior => {
                return posteriors().try_fold(-Value::INFINITY, |most, (_, row)| {
                    Ok(most.max(call.of(row, &self.prior)?))
                });
            }
            Quantity::SampleInfo => {
                return self
                    .whole()
                    .map_or_else(too_large, |[p, q]| call.of(&p, &q));
            }
            Quantity::ConditionalInfo => return call.mean_over(self.given_own_pair(sample)),
            Quantity::ConditionalInfoGivenAll => {
                return self
                    .given_all_pairs(Some(sample))
                    .map_or_else(too_large, |pairs| call.mean_over(pairs));
            }
            Quantity::SuperInfo => {
                return self
                    .given_all_pairs(None)
                    .map_or_else(too_large, |pairs| call.mean_over(pairs));
            }
            other => unreachable!("`{}` is not of a learning problem", other.name()),
        }))
    }
}
