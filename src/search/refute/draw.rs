//! Instances to start from: the simplest ones, and random ones with zeros, tiny masses and P near
//! Q.

use std::f64::consts::LN_2;

use pinsker_evaluate::interval::{from_rug, to_rug};
use pinsker_evaluate::{Instance, RowKind, Shape, Span};
use pinsker_kernel::language::Range;
use rug::Rational;

use super::coordinates::{Coordinates, toward_end};
use super::refuter::Refuter;
use crate::search::numeric::{Density, grid, middle};

/// The instances with ties that a claim with binders is first tried at.
const TIED_INSTANCES: usize = 60;

/// Every way to write 1 as `letters` multiples of `1/parts`.
fn compositions(letters: usize, parts: u32) -> Vec<Vec<Rational>> {
    let mut heads: Vec<Vec<u32>> = vec![Vec::new()];
    for _ in 1..letters {
        let mut longer = Vec::new();
        for head in &heads {
            let left = parts - head.iter().sum::<u32>();
            for next in (0..=left).rev() {
                longer.push([&head[..], &[next]].concat());
            }
        }
        heads = longer;
    }

    // The last letter takes what is left.
    let mut laws = Vec::new();
    for mut counts in heads {
        counts.push(parts - counts.iter().sum::<u32>());
        laws.push(counts.iter().map(|&n| Rational::from((n, parts))).collect());
    }
    laws
}

/// The pairs (P, Q) on up to three letters whose masses are simple fractions, each in one order.
fn simple_pairs(variables: &[Rational]) -> Vec<Instance<Rational>> {
    let mut pairs = Vec::new();
    for (letters, parts) in [(2, 2), (2, 3), (2, 4), (3, 2), (1, 1)] {
        let laws = compositions(letters, parts);
        for p in &laws {
            for q in laws.iter().filter(|q| p >= *q) {
                pairs.push(Instance::pair(variables.to_vec(), p.clone(), q.clone()));
            }
        }
    }
    pairs
}

impl Refuter<'_> {
    pub(super) fn simple_instances(&mut self) -> Vec<Instance<Rational>> {
        let ranges = self.evaluator.domain.ranges.iter().map(|(_, range)| range);
        let centre =
            |range: &Range| to_rug(&range.as_point().cloned().unwrap_or_else(|| middle(range)));
        let centres: Vec<Rational> = ranges.clone().map(centre).collect();
        let mut points = vec![centres.clone()];

        // The middle of the domain is followed by random points of a sparse grid.
        let axes: Vec<Vec<Rational>> = ranges
            .map(|range| grid(range, Density::Sparse, &[]))
            .collect();
        let layout = &self.evaluator.layout;
        let count = if layout.is_empty() { 100 } else { 5 };
        if !axes.is_empty() {
            for _ in 0..count {
                let point = axes
                    .iter()
                    .map(|axis| axis[self.rng.usize(..axis.len())].clone());
                points.push(point.collect());
            }
        }

        if layout.is_empty() {
            points.into_iter().map(Instance::point).collect()
        } else if layout.is_pair() {
            points
                .iter()
                .flat_map(|point| simple_pairs(point))
                .collect()
        } else if self.evaluator.is_declared() && self.evaluator.most_letters > 2 {
            (0..TIED_INSTANCES)
                .map(|_| self.with_ties(&centres))
                .collect()
        } else {
            Vec::new()
        }
    }

    /// An instance in which many numbers are equal. A condition changes there.
    fn with_ties(&mut self, centres: &[Rational]) -> Instance<Rational> {
        let mut drawn = self.draw();
        for coordinate in drawn
            .rows
            .iter_mut()
            .flatten()
            .filter(|coordinate| coordinate.is_finite())
        {
            *coordinate = if coordinate.abs() < 1.0 {
                0.0
            } else {
                coordinate.signum() * LN_2
            };
        }

        let mut instance = drawn.exact(&self.evaluator.domain, 1);
        for (place, (_, range)) in self.evaluator.domain.ranges.iter().enumerate() {
            let plain = Rational::from((self.rng.u8(..=2), 2u8));
            instance.variables[place] = if range.contains(&from_rug(&plain)) {
                plain
            } else {
                centres[place].clone()
            };
        }
        instance
    }

    /// A sum of three uniform numbers, which is nearly normal, with mean 0 and variance 1.
    pub(super) fn normal(&mut self) -> f64 {
        (0..3).map(|_| 2.0 * self.rng.f64() - 1.0).sum()
    }

    pub(super) fn draw(&mut self) -> Coordinates {
        let evaluator = self.evaluator;
        let shape = Shape::draw(&evaluator.layout, evaluator.most_letters, &mut self.rng);
        // The coordinates are logarithms of weights, so a wide spread gives tiny masses, and -inf
        // gives 0.
        let spread = [0.5, 1.0, 1.0, 2.0, 2.0, 5.0, 30.0][self.rng.usize(..7)];
        let chance_of_zero = [0.0, 0.0, 0.15, 0.4][self.rng.usize(..4)];

        let mut variables = Vec::new();
        for (_, range) in &evaluator.domain.ranges {
            let u = self.normal() * spread * 1.5;
            let wants_end = self.rng.f64() < chance_of_zero;
            let nearer_end = if u < 0.0 { &range.lo } else { &range.hi };
            if wants_end && nearer_end.as_ref().is_some_and(|end| end.closed) {
                variables.push(u.signum() * f64::INFINITY);
            } else {
                variables.push(u);
            }
        }

        let mut rows = Vec::new();
        for row in shape.rows() {
            let mut coordinates = Vec::new();
            for _ in 0..row.length {
                let is_extreme = self.rng.f64() < chance_of_zero;
                coordinates.push(match &row.kind {
                    RowKind::Law | RowKind::ConditionalLaw if is_extreme => f64::NEG_INFINITY,
                    RowKind::Values(span) => self.draw_value(span, spread, is_extreme),
                    _ => self.normal() * spread,
                });
            }
            rows.push(coordinates);
        }
        self.make_special(&shape, &mut rows);
        Coordinates {
            shape,
            variables,
            rows,
        }
    }

    /// Of a few draws, one with the fewest coordinates, and with more than one letter if any has.
    pub(super) fn draw_small(&mut self) -> Coordinates {
        let size = |drawn: &Coordinates| {
            let coordinates: usize = drawn.rows.iter().map(Vec::len).sum();
            (drawn.shape.is_trivial(), coordinates)
        };
        let draws = (0..8).map(|_| self.draw());
        draws.min_by_key(size).expect("there are some draws")
    }

    /// A value of a function, which is often exponentiated, and so is of a moderate size.
    fn draw_value(&mut self, span: &Span, spread: f64, is_extreme: bool) -> f64 {
        let is_bounded = span.range.bounds().is_some();
        let u = self.normal()
            * if is_bounded {
                1.4 * spread
            } else {
                spread.min(3.0)
            };
        match is_extreme {
            true if span.is_closed_toward(u) => toward_end(span, u),
            true => 0.0,
            false => u,
        }
    }

    /// At random, brings P near Q, makes sources uniform, and makes rows deterministic.
    fn make_special(&mut self, shape: &Shape, rows: &mut [Vec<f64>]) {
        // A quarter of the instances have P close to Q, where sharp constants are approached.
        if self.rng.usize(..4) == 0 {
            let distance = (-8.0 * self.rng.f64()).exp();
            for (near, law) in shape.twins() {
                rows[near] = rows[law]
                    .clone()
                    .into_iter()
                    .map(|weight| weight + distance * self.normal())
                    .collect();
            }
        }

        // A sum with a uniform source is independent of the other summand.
        if self.evaluator.layout.expansion == Some("variables") {
            let share = self.rng.f64() * 1.2;
            for law in &mut rows[shape.start_of_structure()..] {
                if self.rng.f64() < share {
                    law.fill(0.0);
                }
            }
        }

        // Deterministic rows, and functions that have two values, are where most bounds are tight.
        let may_be_extreme =
            |kind: &RowKind| matches!(kind, RowKind::ConditionalLaw | RowKind::Values(_));
        let has_extremes =
            rows.is_empty() || shape.rows().iter().any(|row| may_be_extreme(&row.kind));
        if !has_extremes || self.rng.usize(..5) >= 2 {
            return;
        }

        let with_channels = self.rng.bool();
        for (row, coordinates) in shape.rows().iter().zip(rows) {
            match &row.kind {
                RowKind::ConditionalLaw if with_channels => {
                    coordinates.fill(f64::NEG_INFINITY);
                    coordinates[self.rng.usize(..row.length)] = 0.0;
                }
                RowKind::Values(span) => coordinates.fill_with(|| toward_end(span, self.normal())),
                _ => {}
            }
        }
    }
}
