//! A function with values in [0, 1], under two laws.

use std::sync::Arc;

use fastrand::Rng;
use pinsker_error::Error;
use pinsker_kernel::language::{Quantity, Signature};
use rug::Rational;
use serde_json::Value as Json;

use super::form::{Form, ProbabilityVectors, Recipe, firsts, keep, list, merges, small};
use crate::files::json_numbers;
use crate::interval::{Real, Value};
use crate::scope::{Call, Environment, Valued, World};
use crate::stored::StoredWitness;

const MAX_DRAWN_LETTERS: usize = 5;

/// Its vectors are P and Q, and then (g, 1-g) for each letter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionShape {
    letters: usize,
}

impl Form for FunctionShape {
    fn law_sizes(&self) -> Vec<usize> {
        [vec![self.letters; 2], vec![2; self.letters]].concat()
    }

    fn enter<N: Real, T>(
        &self,
        laws: &[Vec<N>],
        scope: &Environment<N>,
        job: impl FnOnce(&Environment<N>) -> T,
    ) -> T {
        let function = FunctionUnder {
            laws: [&laws[0], &laws[1]],
            values: firsts(&laws[2..]),
        };
        job(&scope.with_laws(&laws[0], &laws[1]).with_world(&function))
    }

    fn parts(&self, laws: &[Vec<Rational>]) -> Vec<(&str, Json)> {
        vec![
            ("P", list(&laws[0])),
            ("Q", list(&laws[1])),
            ("g", list(&firsts(&laws[2..]))),
        ]
    }

    fn read(
        stored: &StoredWitness,
        _: &Arc<Signature>,
    ) -> Result<(FunctionShape, ProbabilityVectors<Rational>), Error> {
        let values = json_numbers(stored.field("g")?)?;
        let shape = FunctionShape {
            letters: values.len(),
        };
        Ok((
            shape,
            stored
                .pair(0)?
                .into_iter()
                .chain(values.into_iter().map(|g| vec![g.clone(), 1u8 - g]))
                .collect(),
        ))
    }

    fn draw(rng: &mut Rng, _: &Arc<Signature>) -> FunctionShape {
        FunctionShape {
            letters: small(rng, 2, MAX_DRAWN_LETTERS),
        }
    }

    fn large(_: &Arc<Signature>, letters: usize) -> Option<FunctionShape> {
        Some(FunctionShape { letters })
    }

    fn sizes(&self) -> Vec<(&'static str, usize)> {
        vec![("letters", self.letters)]
    }

    fn twins(&self) -> Vec<(usize, usize)> {
        vec![(0, 1)]
    }

    fn first_point_mass(&self) -> Option<usize> {
        Some(2)
    }

    fn smaller(&self) -> Vec<(FunctionShape, Vec<Recipe>)> {
        let merged = |merge @ (_, gone): (usize, usize)| {
            let values = keep((2..2 + self.letters).filter(|index| *index != 2 + gone));
            (
                FunctionShape {
                    letters: self.letters - 1,
                },
                [vec![(0, Some(merge)), (1, Some(merge))], values].concat(),
            )
        };
        merges(self.letters).map(merged).collect()
    }
}

pub struct FunctionUnder<'a, N> {
    pub laws: [&'a [N]; 2],
    pub values: Vec<N>,
}

impl<N: Real> World<N> for FunctionUnder<'_, N> {
    fn value(&self, quantity: Quantity, call: &Call<N>) -> Valued<N> {
        let ([p, q], values) = (self.laws, &self.values);
        let support = |law| {
            (0..values.len())
                .zip(law)
                .filter(|(_, mass): &(usize, &N)| !mass.is_zero())
        };
        let mean = |law| {
            support(law)
                .map(|(letter, mass)| Ok(Value::Finite(mass.clone()) * call.at(letter)?))
                .sum()
        };
        let largest = |letters: Vec<usize>| {
            letters
                .into_iter()
                .try_fold(-Value::INFINITY, |most, letter| {
                    Ok(most.max(call.at(letter)?))
                })
        };
        match quantity {
            Quantity::MeanUnderP => mean(p),
            Quantity::MeanUnderQ => mean(q),
            Quantity::Supremum => largest((0..values.len()).collect()),
            Quantity::SupremumUnderQ => largest(support(q).map(|(letter, _)| letter).collect()),
            Quantity::FunctionValue => Ok(Value::Finite(values[call.scope.index].clone())),
            other => unreachable!("`{}` is not of a function", other.name()),
        }
    }
}
