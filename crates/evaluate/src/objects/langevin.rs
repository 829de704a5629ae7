//! A run of noisy gradient descent, in which each update moves a coordinate of its own.
//!
//! Update t moves coordinate t by -η_t L γ_t(z) + σ_t ξ, where z is its sample, |γ_t| <= 1 and ξ is
//! standard normal. So it moves down with probability Φ(r_t γ_t(z)), where r_t = η_t L / σ_t. The
//! hypothesis is drawn from a table, by which of the updates moved down.

use std::sync::Arc;

use fastrand::Rng;
use pinsker_error::Error;
use pinsker_kernel::language::{Function, Quantity, Signature};
use rug::Rational;
use serde_json::{Value as Json, json};

use super::form::{Form, ProbabilityVectors, Recipe, firsts, list, small, table};
use crate::files::{json_items, json_number, json_numbers};
use crate::interval::{Certified, Fault, Real, Value};
use crate::learning::{Learning, mixture, product};
use crate::scope::{Call, Environment, Valued, World};
use crate::stored::StoredWitness;

/// The largest r_t, the most updates, and the most sequences of samples.
const MAX_RATIO: i64 = 8;
const MAX_UPDATES: usize = 8;
const MAX_SEQUENCES: usize = 256;

/// Its vectors are ν, μ, the prior and the rows of the table. Then come the numbers in [0, 1]: each
/// loss, each (1 + γ)/2, and each r as `share_of` gives it.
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
    loss: ProbabilityVectors<N>,
    gradients: ProbabilityVectors<N>,
    ratios: Vec<N>,
}

impl LangevinShape {
    fn split<'a, N: Clone>(&self, laws: &'a [Vec<N>]) -> RunParts<'a, N> {
        let (readout, numbers) = laws[3..].split_at(1 << self.path.len());
        let (tables, ratios) = numbers.split_at(numbers.len() - self.path.len());
        let mut loss = Vec::from_iter(tables.chunks(self.values).map(firsts));
        let gradients = loss.split_off(self.hypotheses);
        RunParts {
            readout,
            loss,
            gradients,
            ratios: firsts(ratios),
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
    let below = |own: N| {
        let chance = Value::call(Function::Phi, 1, |_| {
            Ok::<_, ()>(Value::Finite(own.clone()))
        });
        chance.ok()?.finite().cloned()
    };
    Some(vec![below(level.neg())?, below(level)?])
}

impl Form for LangevinShape {
    fn law_sizes(&self) -> Vec<usize> {
        let updates = self.path.len();
        [
            vec![self.values; 2],
            vec![self.hypotheses; 1 + (1 << updates)],
            vec![2; (self.hypotheses + updates) * self.values + updates],
        ]
        .concat()
    }

    fn enter<N: Real, T>(
        &self,
        laws: &[Vec<N>],
        scope: &Environment<N>,
        job: impl FnOnce(&Environment<N>) -> T,
    ) -> T {
        let RunParts {
            readout,
            loss,
            gradients,
            ratios,
        } = self.split(laws);
        let ratios = Vec::from_iter(ratios.iter().map(ratio_of));
        let moves = |(row, ratio): (&Vec<N>, &N)| {
            let at_value = |own: &N| up_or_down(own.add(own).sub(&N::integer(1)).mul(ratio));
            row.iter()
                .map(at_value)
                .collect::<Option<ProbabilityVectors<N>>>()
        };
        let learning = gradients
            .iter()
            .zip(&ratios)
            .map(moves)
            .collect::<Option<Vec<_>>>()
            .map(|moves| {
                // Given the samples, the updates are independent.
                let output = |sequence: usize| {
                    let value = |sample: usize| {
                        sequence / self.values.pow((self.n - 1 - sample) as u32) % self.values
                    };
                    let updates = moves.iter().zip(&self.path);
                    let signs = updates.fold(vec![N::integer(1)], |law, (own, &sample)| {
                        product(&law, &own[value(sample)])
                    });
                    mixture(&signs, readout)
                };
                let algorithm = (0..self.values.pow(self.n as u32)).map(output).collect();
                Learning::from_table(
                    self.n,
                    [0, 1, 2].map(|law| laws[law].clone()),
                    loss,
                    algorithm,
                )
            });
        job(&scope.with_world(&Run {
            learning,
            path: &self.path,
            ratios,
        }))
    }

    fn parts(&self, laws: &[Vec<Rational>]) -> Vec<(&str, Json)> {
        let RunParts {
            readout,
            loss,
            mut gradients,
            ratios,
        } = self.split(laws);
        for gradient in gradients.iter_mut().flatten() {
            *gradient = gradient.clone() * 2 - 1;
        }
        vec![
            ("n", json!(self.n)),
            ("train", list(&laws[0])),
            ("test", list(&laws[1])),
            ("loss", table(&loss)),
            ("prior", list(&laws[2])),
            ("path", self.path.iter().map(|sample| sample + 1).collect()),
            (
                "ratios",
                list(&Vec::from_iter(ratios.iter().filter_map(|own| {
                    ratio_of(&Certified::rational(own)).exact().cloned()
                }))),
            ),
            ("gradients", table(&gradients)),
            ("readout", table(readout)),
        ]
    }

    fn read(
        stored: &StoredWitness,
        _: &Arc<Signature>,
    ) -> Result<(LangevinShape, ProbabilityVectors<Rational>), Error> {
        let count = |number: &Rational, most: usize| {
            let whole = number
                .numer()
                .to_usize()
                .filter(|own| number.is_integer() && (1..=most).contains(own));
            whole.ok_or_else(|| {
                Error::new(format!("{number} is not a whole number from 1 to {most}"))
            })
        };
        let n = count(&json_number(stored.field("n")?)?, MAX_UPDATES)?;
        let path = json_numbers(stored.field("path")?)?;
        let path = path
            .iter()
            .map(|own| Ok(count(own, n)? - 1))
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
            is_table.then(|| rows.concat()).ok_or_else(|| {
                Error::new(format!("a row of `{key}` needs one entry for each value"))
            })
        };
        let gradients = entries("gradients")?.into_iter().map(|own| (own + 1) / 2);
        let ratios = json_numbers(stored.field("ratios")?)?
            .into_iter()
            .map(share_of)
            .collect::<Result<Vec<_>, _>>()?;
        let numbers = entries("loss")?.into_iter().chain(gradients).chain(ratios);
        laws.extend(stored.laws("readout", 1)?);
        laws.extend(numbers.map(|own: Rational| vec![own.clone(), 1 - own]));
        Ok((shape, laws))
    }

    fn draw(rng: &mut Rng, _: &Arc<Signature>) -> LangevinShape {
        let n = small(rng, 1, 2);
        let path = Vec::from_iter((0..small(rng, 1, 3)).map(|_| rng.usize(..n)));
        LangevinShape {
            n,
            values: small(rng, 2, 3),
            hypotheses: small(rng, 2, 3),
            path,
        }
    }

    fn large(_: &Arc<Signature>, size: usize) -> Option<LangevinShape> {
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

    fn first_point_mass(&self) -> Option<usize> {
        Some(3)
    }

    fn smaller(&self) -> Vec<(LangevinShape, Vec<Recipe>)> {
        Vec::new()
    }
}

struct Run<'a, N> {
    /// `None` if a chance could not be evaluated.
    learning: Option<Learning<N>>,
    path: &'a [usize],
    ratios: Vec<N>,
}

impl<N: Real> World<N> for Run<'_, N> {
    fn value(&self, quantity: Quantity, call: &Call<N>) -> Valued<N> {
        let index = call.scope.index;
        match (quantity, &self.learning) {
            (Quantity::SignalToNoise, _) => Ok(Value::Finite(self.ratios[index].powi(2))),
            (Quantity::Updates, _) => {
                let own = (0..self.path.len()).filter(|&update| self.path[update] == index);
                own.map(|update| call.at(update)).sum()
            }
            (_, Some(learning)) => learning.value(quantity, call),
            (_, None) => Ok(Value::Fault(Fault::Undecided)),
        }
    }
}
