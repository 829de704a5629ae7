//! What each kind of object must provide.

use std::sync::Arc;

use fastrand::Rng;
use pinsker_error::Error;
use pinsker_kernel::language::Signature;
use rug::Rational;
use serde_json::Value as Json;

use crate::interval::Real;
use crate::scope::Environment;
use crate::stored::StoredWitness;

/// The most states that the joint law of a stored net or trajectory may have.
pub const MAX_STATES: usize = 1 << 16;

/// Probability vectors. A number in [0, 1] is the first entry of a vector of length 2.
pub type ProbabilityVectors<N> = Vec<Vec<N>>;

/// How a vector of a smaller instance is made: from the vector at this index, with two entries
/// merged.
pub type Recipe = (usize, Option<(usize, usize)>);

/// The discrete part of an object. With it, *every* list of probability vectors of the right
/// lengths is one such object, so one search and one way of shrinking serve them all.
pub trait Form: Sized {
    /// The length of each probability vector.
    fn law_sizes(&self) -> Vec<usize>;

    /// Runs `job` in the scope of the object that has these vectors.
    fn enter<N: Real, T>(
        &self,
        laws: &[Vec<N>],
        scope: &Environment<N>,
        job: impl FnOnce(&Environment<N>) -> T,
    ) -> T;

    /// The keys and values that a witness is written with.
    fn parts(&self, laws: &[Vec<Rational>]) -> Vec<(&str, Json)>;

    /// The inverse of `parts`. The caller checks the lengths and the signs.
    fn read(
        stored: &StoredWitness,
        signature: &Arc<Signature>,
    ) -> Result<(Self, ProbabilityVectors<Rational>), Error>;

    /// Whether it has the laws or the variables that a statement names.
    fn is_for(&self, _signature: &Signature) -> bool {
        true
    }

    // The rest only steers the search, and no verdict trusts it.

    /// A small random one.
    fn draw(rng: &mut Rng, signature: &Arc<Signature>) -> Self;

    /// One with about this many letters or states, if that is not too large to evaluate.
    fn large(_signature: &Arc<Signature>, _size: usize) -> Option<Self> {
        None
    }

    /// Its numbers of letters, samples and so on, which a `tested` result reports.
    fn sizes(&self) -> Vec<(&'static str, usize)>;

    /// The indices of the vectors whose difference is what a divergence sees.
    fn twins(&self) -> Vec<(usize, usize)>;

    /// The index from which the vectors are worth trying as point masses, if any are.
    fn first_point_mass(&self) -> Option<usize>;

    /// Those with one letter, node, edge, step, sample or hypothesis less.
    fn smaller(&self) -> Vec<(Self, Vec<Recipe>)>;
}

/// Each letter that is kept, with another that is merged into it.
pub fn merges(letters: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..letters).flat_map(move |gone| {
        (0..letters)
            .filter(move |kept| *kept != gone)
            .map(move |kept| (kept, gone))
    })
}

/// These vectors, unchanged.
pub fn keep(indices: impl IntoIterator<Item = usize>) -> Vec<Recipe> {
    indices.into_iter().map(|index| (index, None)).collect()
}

/// A whole number from `least` to `most`, the small ones more often.
pub fn small(rng: &mut Rng, least: usize, most: usize) -> usize {
    rng.usize(least..=most).min(rng.usize(least..=most))
}

/// The numbers in [0, 1] that these vectors of length 2 stand for.
pub fn firsts<N: Clone>(laws: &[Vec<N>]) -> Vec<N> {
    laws.iter().map(|law| law[0].clone()).collect()
}

pub fn list(numbers: &[Rational]) -> Json {
    numbers.iter().map(Rational::to_string).collect()
}

pub fn table(rows: &[Vec<Rational>]) -> Json {
    rows.iter().map(|row| list(row)).collect()
}
