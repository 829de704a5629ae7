//! Two laws on one alphabet.

use std::sync::Arc;

use fastrand::Rng;
use pinsker_error::Error;
use pinsker_kernel::language::Signature;
use rug::Rational;
use serde_json::Value as Json;

use super::form::{Form, ProbabilityVectors, Recipe, list, merges, small};
use crate::interval::Real;
use crate::scope::Environment;
use crate::stored::StoredWitness;

const MAX_DRAWN_LETTERS: usize = 7;

/// Its vectors are P and Q.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PairShape {
    pub letters: usize,
}

impl Form for PairShape {
    fn law_sizes(&self) -> Vec<usize> {
        vec![self.letters; 2]
    }

    fn enter<N: Real, T>(
        &self,
        laws: &[Vec<N>],
        scope: &Environment<N>,
        job: impl FnOnce(&Environment<N>) -> T,
    ) -> T {
        job(&scope.with_laws(&laws[0], &laws[1]))
    }

    fn parts(&self, laws: &[Vec<Rational>]) -> Vec<(&str, Json)> {
        vec![("P", list(&laws[0])), ("Q", list(&laws[1]))]
    }

    fn read(
        stored: &StoredWitness,
        _: &Arc<Signature>,
    ) -> Result<(PairShape, ProbabilityVectors<Rational>), Error> {
        let laws = stored.pair(0)?;
        Ok((
            PairShape {
                letters: laws[0].len(),
            },
            laws,
        ))
    }

    fn draw(rng: &mut Rng, _: &Arc<Signature>) -> PairShape {
        PairShape {
            letters: small(rng, 2, MAX_DRAWN_LETTERS),
        }
    }

    fn large(_: &Arc<Signature>, letters: usize) -> Option<PairShape> {
        Some(PairShape { letters })
    }

    fn sizes(&self) -> Vec<(&'static str, usize)> {
        vec![("letters", self.letters)]
    }

    fn twins(&self) -> Vec<(usize, usize)> {
        vec![(0, 1)]
    }

    fn first_point_mass(&self) -> Option<usize> {
        None
    }

    fn smaller(&self) -> Vec<(PairShape, Vec<Recipe>)> {
        let merged = |merge| {
            (
                PairShape {
                    letters: self.letters - 1,
                },
                vec![(0, Some(merge)), (1, Some(merge))],
            )
        };
        merges(self.letters)
            .filter(|(kept, gone)| kept < gone && self.letters > 2)
            .map(merged)
            .collect()
    }
}
