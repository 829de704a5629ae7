//! The unconstrained coordinates in which instances are drawn and moved.

use pinsker_evaluate::interval::Estimate;
use pinsker_evaluate::{Instance, RowKind, Shape, Span};
use pinsker_kernel::language::Domain;
use rug::Rational;

/// A number is a logit or a logarithm within its range, and a mass is a log-weight. An infinite
/// coordinate is a closed end, or a zero mass.
#[derive(Clone, Debug)]
pub struct Coordinates {
    pub shape: Shape,
    pub variables: Vec<f64>,
    pub rows: Vec<Vec<f64>>,
}

impl Coordinates {
    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut f64> {
        self.variables
            .iter_mut()
            .chain(self.rows.iter_mut().flatten())
    }

    /// Changes the coordinate with this index in `all_mut`, if there is one.
    pub fn change(&mut self, index: usize, change: impl FnOnce(f64) -> f64) {
        if let Some(u) = self.all_mut().nth(index) {
            *u = change(*u);
        }
    }

    /// The kind of the row that has the coordinate with this index. `None` for a variable.
    pub fn kind_at(&self, index: usize) -> Option<&RowKind> {
        let mut place = index.checked_sub(self.variables.len())?;
        for row in self.shape.rows() {
            if place < row.length {
                return Some(&row.kind);
            }
            place -= row.length;
        }
        None
    }

    /// The instance in `f64`, for variables with these ranges.
    pub fn estimate(&self, spans: &[Span]) -> Instance<Estimate> {
        let rows = self.shape.rows().iter().zip(&self.rows);
        Instance {
            variables: spans
                .iter()
                .zip(&self.variables)
                .map(|(span, &u)| span.estimate(u))
                .collect(),
            shape: self.shape.clone(),
            rows: rows
                .map(|(row, coordinates)| row.kind.estimate(coordinates))
                .collect(),
        }
    }

    /// The instance, with each weight rounded to `bits` bits.
    pub fn exact(&self, domain: &Domain, bits: u32) -> Instance<Rational> {
        let variables = spans(domain).into_iter().zip(&self.variables);
        let rows = self.shape.rows().iter().zip(&self.rows);
        Instance {
            variables: variables.map(|(span, &u)| span.exact(u, bits)).collect(),
            shape: self.shape.clone(),
            rows: rows
                .map(|(row, coordinates)| row.kind.exact(coordinates, bits))
                .collect(),
        }
    }
}

/// The range of each variable.
pub fn spans(domain: &Domain) -> Vec<Span> {
    domain
        .ranges
        .iter()
        .map(|(_, range)| Span::new(range))
        .collect()
}

/// The coordinate of the end on one side of a range, if that is closed. For an open end, it is
/// that of a plain number on the same side.
pub fn toward_end(span: &Span, side: f64) -> f64 {
    if span.is_closed_toward(side) {
        side.signum() * f64::INFINITY
    } else {
        side.signum()
    }
}
