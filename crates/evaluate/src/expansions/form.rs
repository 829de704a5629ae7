//! What each expansion must provide.

use std::borrow::Cow;
use std::sync::Arc;

use fastrand::Rng;
use pinsker_error::Error;
use pinsker_kernel::language::{Measure, Name};
use rug::Rational;
use serde_json::Value as Json;

use crate::interval::{Fault, Real};
use crate::row::Row;
use crate::stored::StoredWitness;

/// The most entries of a stored table, and the most states of a stored net or trajectory.
pub const MAX_STATES: usize = 1 << 16;

/// The rows of a table, with its first input the most significant.
pub type DerivedRows<'a, N> = Result<Cow<'a, [Vec<N>]>, Fault>;

/// How a row of a smaller instance is made: from the row at this index, with one letter merged into
/// another.
pub type Recipe = (usize, Option<(usize, usize)>);

/// The alphabets and the tables that a section of the prelude declares, at one instance.
pub trait Expansion<N: Clone> {
    /// The number of letters of an alphabet. `None` if it is the length of a table's rows.
    fn size(&self, alphabet: &str) -> Option<usize>;

    /// How many letters each one stands for, where all the letters of an alphabet are alike.
    fn repeats(&self, _alphabet: &str) -> usize {
        1
    }

    /// A table by its name. The tables of random variables belong to one `measure`.
    fn table(&self, name: &str, measure: Option<&Measure>) -> DerivedRows<'_, N>;
}

/// The discrete part of what has no fixed size, such as the graph of a net.
pub trait Form: Sized {
    /// The keys that a witness is written with.
    const KEYS: &[&str];

    fn rows(&self) -> Vec<Row>;

    fn expand<'a, N: Real>(
        &'a self,
        rows: &'a [Vec<N>],
    ) -> Result<Box<dyn Expansion<N> + 'a>, Fault>;

    /// The value of each key.
    fn parts(&self, rows: &[Vec<Rational>]) -> Vec<Json>;

    /// The inverse of `parts`. The caller checks the lengths and the signs.
    fn read(
        stored: &StoredWitness,
        variables: &Arc<[Name]>,
    ) -> Result<(Self, Vec<Vec<Rational>>), Error>;

    // The rest only steers the search, and no verdict trusts it.

    /// A small random one.
    fn draw(rng: &mut Rng, variables: &Arc<[Name]>) -> Self;

    /// One with about this many states, if that is not too large to evaluate.
    fn large(_size: usize) -> Option<Self> {
        None
    }

    /// Its numbers of nodes, samples and so on, which a `tested` result reports.
    fn sizes(&self) -> Vec<(&'static str, usize)>;

    /// The indices of the rows whose difference is what a divergence sees.
    fn twins(&self) -> Vec<(usize, usize)>;

    /// Those with one letter, node, edge, step, sample or hypothesis less.
    fn smaller(&self) -> Vec<(Self, Vec<Recipe>)>;
}

/// A table that has one row.
pub fn one_row<'a, N: Clone>(row: Vec<N>) -> DerivedRows<'a, N> {
    Ok(Cow::Owned(vec![row]))
}

/// The rows of 1 and 0 that say where a relation holds.
pub fn indicator<N: Real>(
    rows: usize,
    columns: usize,
    holds: impl Fn(usize, usize) -> bool,
) -> Vec<Vec<N>> {
    let entry = |row, column| N::integer(holds(row, column).into());
    (0..rows)
        .map(|row| (0..columns).map(|column| entry(row, column)).collect())
        .collect()
}

/// Each letter that is kept, with another that is merged into it.
pub fn merges(letters: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..letters).flat_map(move |gone| {
        (0..letters)
            .filter(move |kept| *kept != gone)
            .map(move |kept| (kept, gone))
    })
}

/// These rows, unchanged.
pub fn keep(indices: impl IntoIterator<Item = usize>) -> Vec<Recipe> {
    indices.into_iter().map(|index| (index, None)).collect()
}

/// A whole number from `least` to `most`, the small ones more often.
pub fn small(rng: &mut Rng, least: usize, most: usize) -> usize {
    rng.usize(least..=most).min(rng.usize(least..=most))
}

pub fn list(numbers: &[Rational]) -> Json {
    numbers.iter().map(Rational::to_string).collect()
}

pub fn table(rows: &[Vec<Rational>]) -> Json {
    rows.iter().map(|row| list(row)).collect()
}
