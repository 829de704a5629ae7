//! Instances to start from: the simplest ones, and random ones with zeros, tiny masses and P near
//! Q.

use pinsker_evaluate::interval::to_rug;
use pinsker_evaluate::{Instance, Shape};
use pinsker_kernel::language::Object;
use rug::Rational;

use super::coordinates::Coordinates;
use super::refuter::Refuter;
use crate::search::numeric::{Density, grid, middle};

/// Every way to write 1 as `letters` multiples of `1/parts`.
fn compositions(letters: usize, parts: u32) -> Vec<Vec<Rational>> {
    let mut heads: Vec<Vec<u32>> = vec![Vec::new()];
    for _ in 1..letters {
        heads = heads
            .into_iter()
            .flat_map(|head| {
                (0..=parts - head.iter().sum::<u32>())
                    .rev()
                    .map(move |n| [&head[..], &[n]].concat())
            })
            .collect();
    }
    let complete = |head: Vec<u32>| {
        head.iter()
            .copied()
            .chain([parts - head.iter().sum::<u32>()])
            .map(|n| Rational::from((n, parts)))
            .collect()
    };
    heads.into_iter().map(complete).collect()
}

impl Refuter<'_> {
    pub(super) fn simple_instances(&mut self) -> Vec<Instance<Rational>> {
        let ranges = self.evaluator.domain.ranges.iter().map(|(_, range)| range);
        let centre = |range: &pinsker_kernel::language::Range| {
            to_rug(&range.as_point().cloned().unwrap_or_else(|| middle(range)))
        };
        let centres: Vec<Rational> = ranges.clone().map(centre).collect();
        let mut points = vec![centres.clone()];
        let axes: Vec<Vec<Rational>> = ranges
            .map(|range| grid(range, Density::Sparse, &[]))
            .collect();
        let count = if self.evaluator.setting.is_real() {
            100
        } else {
            5
        };
        points.extend((0..count).filter(|_| !axes.is_empty()).map(|_| {
            axes.iter()
                .map(|axis| axis[self.rng.usize(..axis.len())].clone())
                .collect()
        }));
        let pairs = |point: &Vec<Rational>| {
            let laws = [(2, 2), (2, 3), (2, 4), (3, 2)]
                .map(|(letters, parts)| compositions(letters, parts));
            let all = laws.iter().flat_map(|laws| {
                laws.iter()
                    .flat_map(|p| laws.iter().map(|q| (p.clone(), q.clone())))
            });
            all.filter(|(p, q)| p >= q)
                .map(|(p, q)| Instance::pair(point.clone(), p, q))
                .collect::<Vec<_>>()
        };
        match self.evaluator.setting.main_object() {
            None => points.into_iter().map(Instance::point).collect(),
            Some(Object::Laws) => points.iter().flat_map(pairs).collect(),
            _ if self.axes().len() == centres.len() => points
                .into_iter()
                .map(|coordinates| self.point(coordinates))
                .collect(),
            _ => Vec::new(),
        }
    }

    /// Nearly normal, with variance 1.
    pub(super) fn normal(&mut self) -> f64 {
        (0..3).map(|_| 2.0 * self.rng.f64() - 1.0).sum()
    }

    pub(super) fn draw_variables(&mut self) -> Vec<Rational> {
        let point = Coordinates {
            laws: Vec::new(),
            ..self.draw()
        };
        point.exact(&self.evaluator.domain, 8).variables
    }

    pub(super) fn draw(&mut self) -> Coordinates {
        let (shape, domain) = (
            Shape::draw(&self.evaluator.signature, &mut self.rng),
            &self.evaluator.domain,
        );
        // The coordinates are logarithms of weights, so a wide spread gives tiny masses, and -inf
        // gives 0.
        let spread = [0.5, 1.0, 1.0, 2.0, 2.0, 5.0, 30.0][self.rng.usize(..7)];
        let zeros = [0.0, 0.0, 0.15, 0.4][self.rng.usize(..4)];
        let closed = |end: &Option<pinsker_kernel::language::End>| {
            end.as_ref().is_some_and(|end| end.closed)
        };
        let variable = |(_, range): &(_, pinsker_kernel::language::Range)| match (
            self.normal() * spread * 1.5,
            self.rng.f64() < zeros,
        ) {
            (u, true) if closed(if u < 0.0 { &range.lo } else { &range.hi }) => {
                u.signum() * f64::INFINITY
            }
            (u, _) => u,
        };
        let variables = domain.ranges.iter().map(variable).collect();
        let mut weight = || {
            if self.rng.f64() < zeros {
                f64::NEG_INFINITY
            } else {
                self.normal() * spread
            }
        };
        let mut laws: Vec<Vec<f64>> = shape
            .law_sizes()
            .into_iter()
            .map(|size| (0..size).map(|_| weight()).collect())
            .collect();
        // A quarter of the instances have P close to Q, where sharp constants are approached.
        if self.rng.usize(..4) == 0 {
            let distance = (-8.0 * self.rng.f64()).exp();
            for (near, law) in shape.twins() {
                laws[near] = laws[law]
                    .clone()
                    .into_iter()
                    .map(|weight| weight + distance * self.normal())
                    .collect();
            }
        }
        // A sum with a uniform source is independent of the other summand.
        if self.evaluator.setting.has(Object::Variables) {
            let share = self.rng.f64() * 1.2;
            (laws.iter_mut().filter(|_| self.rng.f64() < share)).for_each(|law| law.fill(0.0));
        }
        // Deterministic rows, and functions that are 0 or 1, are where most bounds are tight.
        if let Some(free) = shape.first_point_mass()
            && self.rng.usize(..5) < 2
        {
            let first = if self.rng.bool() {
                free
            } else {
                laws.len() - laws.iter().rev().take_while(|law| law.len() == 2).count()
            };
            for law in laws.iter_mut().skip(first.max(free)) {
                let kept = self.rng.usize(..law.len());
                law.iter_mut().enumerate().for_each(|(place, weight)| {
                    *weight = if place == kept {
                        0.0
                    } else {
                        f64::NEG_INFINITY
                    }
                });
            }
        }
        Coordinates {
            shape,
            variables,
            laws,
        }
    }
}
