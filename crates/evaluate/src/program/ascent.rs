//! Looks for a point at which the body of a supremum is large. Any point gives a lower bound, so no
//! verdict trusts this search.

use fastrand::Rng;

use rug::Rational;

use super::machine::{Arithmetic, Held, Machine};
use super::node::{Optimum, Unknown};
use crate::expansions::MAX_STATES;
use crate::fault::LocatedFault;
use crate::interval::{Estimate, Fault, Value};

/// Each coordinate is moved in turn, this many times: to steer a search, and to bound an optimum.
pub const SWEEPS_OF_A_GUESS: usize = 24;
pub const SWEEPS_OF_A_BOUND: usize = 160;

/// The terms that one evaluation of the body is charged, besides those of its binders.
pub const TERMS_OF_A_POINT: u64 = 4;

/// No coordinate goes further. A mass is then 10^-26 of another.
const LIMIT: f64 = 60.0;

/// The coordinates of each unknown, row by row.
pub type Point = Vec<Vec<Vec<f64>>>;

impl Unknown {
    /// Its rows at these coordinates, if they are in its set.
    pub(super) fn exact(&self, coordinates: &[Vec<f64>], bits: u32) -> Option<Vec<Vec<Rational>>> {
        let mut rows = Vec::from_iter(coordinates.iter().map(|row| self.kind.exact(row, bits)));
        if self.is_whole {
            rows[0][0].round_mut();
        }
        rows.iter().all(|row| self.kind.admits(row)).then_some(rows)
    }
}

impl<N: Arithmetic> Machine<'_, N> {
    pub(super) fn assign_unknown(&mut self, unknown: &Unknown, mut rows: Vec<Vec<N>>) {
        let held = match unknown.sizes {
            Some(_) => Held::Rows(rows.into()),
            None => Held::Number(Value::Finite(rows.remove(0).remove(0))),
        };
        self.assign(unknown.cell, held);
    }

    /// A lower bound on the body, if the conditions certainly hold and it certainly has a value.
    pub(super) fn attained(&mut self, optimum: &Optimum) -> Option<Value<N>> {
        self.count(TERMS_OF_A_POINT, &optimum.body.place).ok()?;
        for condition in &optimum.conditions {
            self.holds(condition)
                .map_err(|fault| self.skip(fault))
                .ok()??
                .then_some(())?;
        }
        let [lower, _] = self
            .bounds(&optimum.body)
            .map_err(|fault| self.skip(fault))
            .ok()?;
        Some(lower)
    }

    /// Takes note of a fault at a point of an optimum's range.
    pub(super) fn skip(&mut self, located: LocatedFault) {
        match located.fault {
            Fault::NoValue(_) | Fault::OutOfDomain(_) => self.has_skipped = true,
            Fault::NoLaw(_) => self.no_law = Some(located),
            Fault::Undecided => {}
        }
    }
}

impl Machine<'_, Estimate> {
    /// The body at its least favourable, so that rounding noise does not attract the search.
    fn height(&mut self, optimum: &Optimum, point: &Point) -> f64 {
        for (unknown, coordinates) in optimum.unknowns.iter().zip(point) {
            let mut rows = Vec::from_iter(coordinates.iter().map(|row| unknown.kind.estimate(row)));
            if unknown.is_whole {
                rows[0][0] = Estimate::of(rows[0][0].value.round());
            }
            self.assign_unknown(unknown, rows);
        }

        match self.attained(optimum) {
            Some(Value::Finite(body)) if (body.value - body.error).is_finite() => {
                body.value - body.error
            }
            Some(Value::Infinite { positive: true }) => f64::INFINITY,
            _ => f64::NEG_INFINITY,
        }
    }

    /// The highest point that is found, and its height.
    pub(super) fn ascend(&mut self, optimum: &Optimum, sweeps: usize) -> Option<(Point, f64)> {
        let mut point = Vec::new();
        for unknown in &optimum.unknowns {
            let place = &optimum.body.place;
            point.push(match &unknown.sizes {
                Some([rows, length]) => {
                    let (rows, length) =
                        (self.size(rows, place).ok()?, self.size(length, place).ok()?);
                    (rows.saturating_mul(length) <= MAX_STATES)
                        .then(|| vec![vec![0.0; length]; rows])?
                }
                None => vec![vec![0.0]],
            });
        }
        let mut height = self.height(optimum, &point);

        // The starts have very different sizes, with equal coordinates and with random ones.
        let mut rng = Rng::with_seed(0);
        for (start, size) in [1.0, -1.0, 3.0, -3.0, 10.0, -10.0]
            .repeat(1 + sweeps / 20)
            .into_iter()
            .enumerate()
        {
            let mut other = point.clone();
            for coordinate in other.iter_mut().flatten().flatten() {
                *coordinate = if start < 6 {
                    size
                } else {
                    size * (2.0 * rng.f64() - 1.0)
                };
            }
            let other_height = self.height(optimum, &other);
            if other_height > height {
                (point, height) = (other, other_height);
            }
        }

        // A divergence from a law with zero masses is finite only on its support, so point masses
        // are tried too.
        let letters = point.iter().flatten().map(Vec::len).max().unwrap_or(0);
        for letter in 0..letters {
            if height > f64::NEG_INFINITY
                || self.count(letters as u64, &optimum.body.place).is_err()
            {
                break;
            }
            for (unknown, rows) in optimum.unknowns.iter().zip(&mut point) {
                for row in rows.iter_mut().filter(|_| unknown.kind.is_law()) {
                    let kept = letter % row.len();
                    row.fill(f64::NEG_INFINITY);
                    row[kept] = 0.0;
                }
            }
            height = self.height(optimum, &point);
        }

        // A coordinate's step doubles after a success, and turns back and halves after a failure.
        let mut steps = vec![1.0f64; point.iter().flatten().flatten().count()];
        let copying = steps.len() as u64 / 8;
        for _ in 0..sweeps {
            for (axis, step) in steps.iter_mut().enumerate() {
                if height.is_infinite() || self.count(copying, &optimum.body.place).is_err() {
                    return Some((point, height));
                }

                let mut moved = point.clone();
                let coordinate = moved.iter_mut().flatten().flatten().nth(axis)?;

                // A zero mass is tried with less and less weight.
                let target = if coordinate.is_finite() {
                    *coordinate + *step
                } else {
                    step.abs().ln()
                };
                *coordinate = target.clamp(-LIMIT, LIMIT);

                let moved_height = self.height(optimum, &moved);
                *step *= if moved_height > height { 2.0 } else { -0.5 };
                if moved_height > height {
                    (point, height) = (moved, moved_height);
                }
            }
        }
        Some((point, height))
    }
}
