//! Random variables, as functions of some independent sources.
//!
//! One source gives every joint law. With several, an independence that the functions imply holds
//! exactly, however the laws of the sources are moved.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use pinsker_error::Error;
use pinsker_kernel::language::{Quantity, Signature};
use rug::Rational;
use serde_json::Value as Json;

use super::form::{Form, ProbabilityVectors, Recipe, keep, list, merges, small};
use crate::information::Joint;
use crate::interval::Real;
use crate::scope::{Call, Environment, Valued, World};
use crate::stored::StoredWitness;

const MAX_DRAWN_SOURCES: usize = 5;

/// Its vectors are the laws of the sources.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VariablesShape {
    signature: Arc<Signature>,
    /// The number of letters of each source.
    sources: Vec<usize>,
    /// The values of the variables at each letter of the sources, the first most significant.
    outcomes: Arc<[Vec<u32>]>,
}

impl VariablesShape {
    /// `values` gives those of the variables, from the letters of the sources.
    pub fn new(
        signature: &Arc<Signature>,
        sources: Vec<usize>,
        mut values: impl FnMut(&[u32]) -> Vec<u32>,
    ) -> Self {
        let outcome = |row| {
            let mut outcome = values(&letters_at(&sources, row));
            outcome.resize(signature.variables.len(), 0);
            outcome
        };
        VariablesShape {
            signature: signature.clone(),
            outcomes: (0..sources.iter().product()).map(outcome).collect(),
            sources,
        }
    }

    pub(crate) fn joint<N: Real>(&self, laws: &[Vec<N>]) -> Joint<'_, N> {
        let times = |whole: Vec<N>, law: &Vec<N>| {
            whole
                .iter()
                .flat_map(|a| law.iter().map(|b| a.mul(b)))
                .collect()
        };
        Joint {
            variables: &self.signature.variables,
            outcomes: &self.outcomes,
            masses: laws.iter().fold(vec![N::integer(1)], times),
        }
    }

    /// With the rows at which one source has one of some letters.
    fn restricted(&self, source: usize, is_kept: impl Fn(u32) -> bool) -> VariablesShape {
        let rows =
            (0..self.outcomes.len()).filter(|&row| is_kept(letters_at(&self.sources, row)[source]));
        VariablesShape {
            outcomes: rows.map(|row| self.outcomes[row].clone()).collect(),
            ..self.clone()
        }
    }
}

fn letters_at(sources: &[usize], mut row: usize) -> Vec<u32> {
    let mut letters = vec![0; sources.len()];
    for (letter, size) in letters.iter_mut().zip(sources).rev() {
        (row, *letter) = (row / size, (row % size) as u32);
    }
    letters
}

/// Each variable, in turn, is a simple function of two sources or earlier variables.
fn draw_equations(rng: &mut Rng, signature: &Arc<Signature>) -> VariablesShape {
    let count = signature.variables.len();
    let sources = rng.usize(1..=count.clamp(2, MAX_DRAWN_SOURCES));
    let (mut order, is_chain) = (Vec::from_iter(0..count), rng.bool());
    if !is_chain || rng.bool() {
        rng.shuffle(&mut order);
    }
    // The inputs are numbered: the sources, and then the variables in that order.
    let equation = |place: usize| match place {
        _ if !is_chain => (
            rng.usize(..8),
            [(); 2].map(|()| rng.usize(..sources + place)),
        ),
        0 => (0, [0, 0]),
        _ if place >= sources => (0, [sources + place - 1; 2]),
        _ => (rng.usize(..7), [sources + place - 1, place]),
    };
    let equations = Vec::from_iter((0..count).map(equation));
    let sizes = (0..sources)
        .map(|place| if place < 2 { small(rng, 2, 3) } else { 2 })
        .collect();
    VariablesShape::new(signature, sizes, |letters| {
        let (mut inputs, mut values) = (letters.to_vec(), vec![0; count]);
        for (&variable, &(operation, [a, b])) in order.iter().zip(&equations) {
            let (a, b) = (inputs[a], inputs[b]);
            values[variable] = match operation {
                0 | 1 => a,
                2 => (a + b) % 2,
                3 => a.min(b),
                4 => a.max(b),
                5 => (3 * a + b) % 64,
                // An erasure.
                6 => (a + 1) * (b % 2),
                _ => 0,
            };
            inputs.push(values[variable]);
        }
        values
    })
}

impl Form for VariablesShape {
    fn law_sizes(&self) -> Vec<usize> {
        self.sources.clone()
    }

    fn enter<N: Real, T>(
        &self,
        laws: &[Vec<N>],
        scope: &Environment<N>,
        job: impl FnOnce(&Environment<N>) -> T,
    ) -> T {
        job(&scope.with_world(&self.joint(laws)))
    }

    fn parts(&self, laws: &[Vec<Rational>]) -> Vec<(&str, Json)> {
        // Each variable's values are renumbered in the order in which they are met.
        let mut seen = vec![Vec::new(); self.signature.variables.len()];
        let mut table: BTreeMap<Vec<usize>, Rational> = BTreeMap::new();
        for (row, outcome) in self.outcomes.iter().enumerate() {
            let letters = letters_at(&self.sources, row).into_iter().zip(laws);
            let mass: Rational = letters.map(|(letter, law)| &law[letter as usize]).product();
            let number = |(value, seen): (&u32, &mut Vec<u32>)| {
                seen.extend((!seen.contains(value)).then_some(*value));
                seen.iter().take_while(|own| *own != value).count()
            };
            if !mass.is_zero() {
                *table
                    .entry(outcome.iter().zip(&mut seen).map(number).collect())
                    .or_default() += mass;
            }
        }
        vec![
            (
                "variables",
                self.signature
                    .variables
                    .iter()
                    .map(|name| &**name)
                    .collect(),
            ),
            ("outcomes", table.keys().cloned().collect()),
            ("masses", list(&Vec::from_iter(table.into_values()))),
        ]
    }

    fn read(
        stored: &StoredWitness,
        signature: &Arc<Signature>,
    ) -> Result<(Self, ProbabilityVectors<Rational>), Error> {
        let misread = |key: &str, form: &str| Error::new(format!("`{key}` must be {form}"));
        let names: Vec<String> = serde_json::from_value(stored.field("variables")?.clone())
            .map_err(|_| misread("variables", "a list of names"))?;
        let rows: Vec<Vec<i64>> = serde_json::from_value(stored.field("outcomes")?.clone())
            .map_err(|_| misread("outcomes", "a list of rows of whole numbers"))?;
        let laws = stored.laws("masses", 0)?;
        if rows.len() != laws[0].len() || rows.iter().any(|row| row.len() != names.len()) {
            return Err(misread(
                "outcomes",
                "one row for each mass, with one value for each variable",
            ));
        }
        let mut columns = Vec::new();
        for name in &signature.variables {
            match Vec::from_iter((0..names.len()).filter(|&column| *names[column] == **name))[..] {
                [column] => columns.push(column),
                _ => {
                    return Err(misread(
                        "variables",
                        &format!("a list in which `{name}` stands once"),
                    ));
                }
            }
        }
        let mut numbers: BTreeMap<i64, u32> = BTreeMap::new();
        let mut number = |value| {
            let next = numbers.len() as u32;
            *numbers.entry(value).or_insert(next)
        };
        let shape = VariablesShape::new(signature, vec![rows.len()], |row| {
            columns
                .iter()
                .map(|&column| number(rows[row[0] as usize][column]))
                .collect()
        });
        Ok((shape, laws))
    }

    fn is_for(&self, signature: &Signature) -> bool {
        self.signature.variables == signature.variables
    }

    fn draw(rng: &mut Rng, signature: &Arc<Signature>) -> VariablesShape {
        let count = signature.variables.len();
        match rng.usize(..6) {
            0 if count <= 4 => VariablesShape::new(signature, vec![1 << count], |row| {
                (0..count).map(|place| row[0] >> place & 1).collect()
            }),
            0 | 1 => {
                let (rows, values) = (rng.usize(2..=9), rng.u32(2..=3));
                VariablesShape::new(signature, vec![rows], |_| {
                    (0..count).map(|_| rng.u32(..values)).collect()
                })
            }
            _ => draw_equations(rng, signature),
        }
    }

    fn sizes(&self) -> Vec<(&'static str, usize)> {
        vec![("outcomes", self.outcomes.len())]
    }

    fn twins(&self) -> Vec<(usize, usize)> {
        Vec::new()
    }

    fn first_point_mass(&self) -> Option<usize> {
        None
    }

    fn smaller(&self) -> Vec<(VariablesShape, Vec<Recipe>)> {
        let (count, mut smaller) = (self.sources.len(), Vec::new());
        for (source, &letters) in self.sources.iter().enumerate() {
            for fixed in (0..letters as u32).filter(|_| count > 1) {
                let mut shape = self.restricted(source, |letter| letter == fixed);
                shape.sources.remove(source);
                smaller.push((shape, keep((0..count).filter(|own| *own != source))));
            }
            for merge @ (_, gone) in merges(letters).filter(|_| letters > 2) {
                let mut shape = self.restricted(source, |letter| letter != gone as u32);
                shape.sources[source] -= 1;
                let recipe = |own| (own, (own == source).then_some(merge));
                smaller.push((shape, (0..count).map(recipe).collect()));
            }
        }
        smaller
    }
}

impl<N: Real> World<N> for Joint<'_, N> {
    fn value(&self, quantity: Quantity, _: &Call<N>) -> Valued<N> {
        unreachable!("`{}` is not of random variables", quantity.name())
    }

    fn joint(&self) -> Option<&Joint<'_, N>> {
        Some(self)
    }
}
