//! Random variables, as functions of some independent sources.
//!
//! One source gives every joint law. With several, an independence that the functions imply holds
//! exactly, however the laws of the sources are moved.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use pinsker_error::Error;
use pinsker_kernel::language::Name;
use rug::Rational;
use serde_json::Value as Json;

use super::form::{Expansion, Form, Recipe, keep, list, merges, small};
use super::information::Joint;
use crate::interval::{Fault, Real};
use crate::learning::product;
use crate::row::Row;
use crate::stored::StoredWitness;

const MAX_DRAWN_SOURCES: usize = 5;

/// Its rows are the laws of the sources.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VariablesShape {
    variables: Arc<[Name]>,
    /// The number of letters of each source.
    sources: Vec<usize>,
    /// The values of the variables at each letter of the sources, the first most significant.
    outcomes: Arc<[Vec<u32>]>,
}

impl VariablesShape {
    /// `values` gives those of the variables, from the letters of the sources.
    pub fn new(
        variables: &Arc<[Name]>,
        sources: Vec<usize>,
        mut values: impl FnMut(&[u32]) -> Vec<u32>,
    ) -> Self {
        let outcome = |row| {
            let mut outcome = values(&letters_at(&sources, row));
            outcome.resize(variables.len(), 0);
            outcome
        };
        VariablesShape {
            variables: variables.clone(),
            outcomes: (0..sources.iter().product()).map(outcome).collect(),
            sources,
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
fn draw_equations(rng: &mut Rng, variables: &Arc<[Name]>) -> VariablesShape {
    let count = variables.len();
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
    VariablesShape::new(variables, sizes, |letters| {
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
    const KEYS: &[&str] = &["variables", "outcomes", "masses"];

    fn rows(&self) -> Vec<Row> {
        self.sources.iter().copied().map(Row::law).collect()
    }

    fn expand<'a, N: Real>(
        &'a self,
        rows: &'a [Vec<N>],
    ) -> Result<Box<dyn Expansion<N> + 'a>, Fault> {
        let masses = rows
            .iter()
            .fold(vec![N::integer(1)], |whole, law| product(&whole, law));
        Ok(Box::new(Joint::new(
            &self.variables,
            &self.outcomes,
            masses,
        )))
    }

    fn parts(&self, laws: &[Vec<Rational>]) -> Vec<Json> {
        // Each variable's values are renumbered in the order in which they are met.
        let mut seen = vec![Vec::new(); self.variables.len()];
        let mut table: BTreeMap<Vec<usize>, Rational> = BTreeMap::new();
        for (row, outcome) in self.outcomes.iter().enumerate() {
            let letters = letters_at(&self.sources, row).into_iter().zip(laws);
            let mass: Rational = letters.map(|(letter, law)| &law[letter as usize]).product();
            let number = |(value, seen): (&u32, &mut Vec<u32>)| {
                seen.extend((!seen.contains(value)).then_some(*value));
                seen.iter().take_while(|known| *known != value).count()
            };
            if !mass.is_zero() {
                *table
                    .entry(outcome.iter().zip(&mut seen).map(number).collect())
                    .or_default() += mass;
            }
        }
        vec![
            self.variables.iter().map(|name| &**name).collect(),
            table.keys().cloned().collect(),
            list(&Vec::from_iter(table.into_values())),
        ]
    }

    fn read(
        stored: &StoredWitness,
        variables: &Arc<[Name]>,
    ) -> Result<(Self, Vec<Vec<Rational>>), Error> {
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
        for name in variables.iter() {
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
        let shape = VariablesShape::new(variables, vec![rows.len()], |row| {
            columns
                .iter()
                .map(|&column| number(rows[row[0] as usize][column]))
                .collect()
        });
        Ok((shape, laws))
    }

    fn draw(rng: &mut Rng, variables: &Arc<[Name]>) -> VariablesShape {
        let count = variables.len();
        match rng.usize(..6) {
            0 if count <= 4 => VariablesShape::new(variables, vec![1 << count], |row| {
                (0..count).map(|place| row[0] >> place & 1).collect()
            }),
            0 | 1 => {
                let (rows, values) = (rng.usize(2..=9), rng.u32(2..=3));
                VariablesShape::new(variables, vec![rows], |_| {
                    (0..count).map(|_| rng.u32(..values)).collect()
                })
            }
            _ => draw_equations(rng, variables),
        }
    }

    fn sizes(&self) -> Vec<(&'static str, usize)> {
        vec![("outcomes", self.outcomes.len())]
    }

    fn twins(&self) -> Vec<(usize, usize)> {
        Vec::new()
    }

    fn smaller(&self) -> Vec<(VariablesShape, Vec<Recipe>)> {
        let (count, mut smaller) = (self.sources.len(), Vec::new());
        for (source, &letters) in self.sources.iter().enumerate() {
            for fixed in (0..letters as u32).filter(|_| count > 1) {
                let mut shape = self.restricted(source, |letter| letter == fixed);
                shape.sources.remove(source);
                smaller.push((shape, keep((0..count).filter(|other| *other != source))));
            }
            for merge @ (_, gone) in merges(letters).filter(|_| letters > 2) {
                let mut shape = self.restricted(source, |letter| letter != gone as u32);
                shape.sources[source] -= 1;
                let recipe = |place| (place, (place == source).then_some(merge));
                smaller.push((shape, (0..count).map(recipe).collect()));
            }
        }
        smaller
    }
}
