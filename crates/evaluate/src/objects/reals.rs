//! No object at all, for a claim about real variables alone.

use std::sync::Arc;

use fastrand::Rng;
use pinsker_error::Error;
use pinsker_kernel::language::Signature;
use rug::Rational;
use serde_json::Value as Json;

use super::form::{Form, ProbabilityVectors, Recipe};
use crate::interval::Real;
use crate::scope::Environment;
use crate::stored::StoredWitness;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reals;

impl Form for Reals {
    fn law_sizes(&self) -> Vec<usize> {
        Vec::new()
    }

    fn enter<N: Real, T>(
        &self,
        _: &[Vec<N>],
        scope: &Environment<N>,
        job: impl FnOnce(&Environment<N>) -> T,
    ) -> T {
        job(scope)
    }

    fn parts(&self, _: &[Vec<Rational>]) -> Vec<(&str, Json)> {
        Vec::new()
    }

    fn read(
        _: &StoredWitness,
        _: &Arc<Signature>,
    ) -> Result<(Reals, ProbabilityVectors<Rational>), Error> {
        Ok((Reals, Vec::new()))
    }

    fn draw(_: &mut Rng, _: &Arc<Signature>) -> Reals {
        Reals
    }

    fn sizes(&self) -> Vec<(&'static str, usize)> {
        Vec::new()
    }

    fn twins(&self) -> Vec<(usize, usize)> {
        Vec::new()
    }

    fn first_point_mass(&self) -> Option<usize> {
        Some(0)
    }

    fn smaller(&self) -> Vec<(Reals, Vec<Recipe>)> {
        Vec::new()
    }
}
