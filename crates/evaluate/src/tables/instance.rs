//! One point of all that a statement ranges over.

use pinsker_kernel::language::Domain;
use rug::Rational;

use super::layout::Layout;
use super::shape::Shape;
use crate::expansions::Structure;
use crate::interval::from_rug;

/// Values for the real variables of the domain, and the rows that the shape calls for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instance<N> {
    pub variables: Vec<N>,
    pub shape: Shape,
    pub rows: Vec<Vec<N>>,
}

impl<N> Instance<N> {
    pub fn point(variables: Vec<N>) -> Instance<N> {
        Instance {
            variables,
            shape: Shape::empty(),
            rows: Vec::new(),
        }
    }

    pub fn pair(variables: Vec<N>, p: Vec<N>, q: Vec<N>) -> Instance<N> {
        Instance {
            variables,
            shape: Shape::with_letters(Layout::pair(), p.len(), None),
            rows: vec![p, q],
        }
    }

    /// The same variables and tables, with another structure and its rows.
    pub fn with_structure(mut self, structure: Structure, rows: Vec<Vec<N>>) -> Instance<N> {
        self.rows.splice(self.shape.start_of_structure().., rows);
        self.shape = self.shape.with_structure(structure);
        self
    }

    /// An instance that has these variables and this structure, and no other table.
    pub fn of_structure(variables: Vec<N>, structure: Structure, rows: Vec<Vec<N>>) -> Instance<N> {
        let layout = Layout {
            expansion: Some(structure.name()),
            ..Layout::default()
        };
        let shape = Shape::with_letters(&layout.into(), 0, Some(structure));
        Instance {
            variables,
            shape,
            rows,
        }
    }

    pub fn numbers(&self) -> impl Iterator<Item = &N> {
        self.variables.iter().chain(self.rows.iter().flatten())
    }

    /// Converts the numbers, in the order of `numbers`.
    pub fn map<M>(&self, mut convert: impl FnMut(&N) -> M) -> Instance<M> {
        let mut all = |numbers: &Vec<N>| numbers.iter().map(&mut convert).collect();
        Instance {
            variables: all(&self.variables),
            shape: self.shape.clone(),
            rows: self.rows.iter().map(all).collect(),
        }
    }

    pub(super) fn has_the_lengths_of_its_shape(&self) -> bool {
        let lengths = self.shape.rows().iter().map(|row| row.length);
        self.rows.iter().map(Vec::len).eq(lengths)
    }
}

impl Instance<Rational> {
    /// The total length of the instance's numbers, in bits.
    pub fn bits(&self) -> u32 {
        self.numbers()
            .map(|n| n.numer().significant_bits() + n.denom().significant_bits())
            .sum()
    }

    /// Whether the instance has the tables of the layout, and each is what it is declared to be.
    pub fn is_of(&self, layout: &Layout) -> bool {
        let mut rows = self.shape.rows().iter().zip(&self.rows);
        **self.shape.layout() == *layout
            && self.shape.structure().map(|structure| structure.name()) == layout.expansion
            && !self.shape.0.sizes.letters.contains(&0)
            && self.has_the_lengths_of_its_shape()
            && rows.all(|(row, numbers)| row.kind.admits(numbers))
    }

    pub fn is_in(&self, domain: &Domain) -> bool {
        let mut values = domain.ranges.iter().zip(&self.variables);
        domain.ranges.len() == self.variables.len()
            && values.all(|((_, range), value)| range.contains(&from_rug(value)))
    }
}
