//! Local search in any number of dimensions: random moves, then the simplex method of Nelder and
//! Mead.

use pinsker_evaluate::Instance;
use pinsker_evaluate::interval::Estimate;
use pinsker_kernel::language::Object;

use super::coordinates::{Coordinates, ends};
use super::refuter::{NO_MARGIN, Refuter, Stop};

/// Draws made for each start, of which the best is kept.
const DRAWS_PER_START: usize = 12;
const MAX_SIMPLEX_DIMENSION: usize = 12;

pub(super) struct Climber<'a, 'b> {
    pub refuter: &'a mut Refuter<'b>,
    ends: Vec<[Option<f64>; 2]>,
}

impl Refuter<'_> {
    pub fn climb(&mut self, starts: usize, moves: usize) -> Result<(), Stop> {
        if self.axes().is_empty() || !self.can_draw() {
            return Ok(());
        }
        if self.evaluator.setting.has(Object::Net) {
            self.search_chains(starts.div_ceil(2))?;
        }
        if self.evaluator.setting.has(Object::Variables) {
            self.search_codes(starts)?;
        }
        self.search_on_equations(starts.div_ceil(2))?;
        let mut climber = Climber::of(self);
        for start in 0..starts {
            let mut best = (climber.refuter.draw(), f64::INFINITY);
            // The best of many draws is often just P near Q, so some starts take what comes.
            for _ in 0..if start % 2 == 0 { DRAWS_PER_START } else { 1 } {
                let drawn = climber.refuter.draw();
                climber.offer(&mut best, drawn)?;
            }
            let mut step = 1.0;
            for _ in 0..moves {
                let moved = climber.moved(&best.0, step);
                // The step grows after a success and shrinks after a failure, so that about one
                // move in seven succeeds.
                step = (step
                    * if climber.offer(&mut best, moved)? {
                        1.6
                    } else {
                        0.92f64
                    })
                .clamp(1e-6, 30.0);
            }
            if start % 3 == 0 {
                climber.simplex(&mut best, 3 * moves)?;
            }
            // A margin that floats cannot tell from 0 is worth a certified look.
            if best.1 < 1e-9 {
                let instance = best.0.exact(&climber.refuter.evaluator.domain, 53);
                climber.refuter.margin(&instance)?;
            }
        }
        Ok(())
    }
}

impl<'a, 'b> Climber<'a, 'b> {
    pub fn of(refuter: &'a mut Refuter<'b>) -> Self {
        Climber {
            ends: ends(&refuter.evaluator.domain),
            refuter,
        }
    }

    /// The instance in `f64`.
    pub fn rough(&self, point: &Coordinates) -> Instance<Estimate> {
        let mut instance = point.estimate(&self.ends);
        for &place in &self.refuter.evaluator.whole {
            instance.variables[place] = Estimate::of(
                instance.variables[place]
                    .value
                    .round()
                    .min(self.refuter.largest_whole(place)),
            );
        }
        instance
    }

    /// The margin at its most favourable, so that rounding noise does not attract the search.
    fn height(&mut self, point: &Coordinates) -> Result<f64, Stop> {
        pinsker_kernel::exact::meter::charge(4)?;
        let margin = self.refuter.evaluator.estimate(&self.rough(point))?;
        Ok(margin.map_or(NO_MARGIN, |margin| margin.value + margin.error))
    }

    /// Keeps the point if it is no higher than the best, and says whether it is lower.
    pub fn offer(
        &mut self,
        best: &mut (Coordinates, f64),
        point: Coordinates,
    ) -> Result<bool, Stop> {
        let height = self.height(&point)?;
        // The first point that seems to violate the claim is certified at once.
        if height < 0.0 && best.1 >= 0.0 {
            self.refuter
                .margin(&point.exact(&self.refuter.evaluator.domain, 53))?;
        }
        let better = height < best.1;
        if height <= best.1 {
            *best = (point, height);
        }
        Ok(better)
    }

    pub fn moved(&mut self, point: &Coordinates, step: f64) -> Coordinates {
        let mut point = point.clone();
        let (count, twins) = (point.all_mut().count(), point.shape.twins());
        let refuter = &mut *self.refuter;
        let index = refuter.rng.usize(..count);
        // The moves: all coordinates, one afresh, one mass to 0, a pair of laws together, or one
        // coordinate.
        match refuter.rng.usize(..10) {
            0..=2 => point.all_mut().for_each(|u| *u += step * refuter.normal()),
            3 => point
                .all_mut()
                .skip(index)
                .take(1)
                .for_each(|u| *u = 3.0 * refuter.normal()),
            4 if index >= point.variables.len() => point
                .all_mut()
                .skip(index)
                .take(1)
                .for_each(|u| *u = f64::NEG_INFINITY),
            kind @ (5 | 6) if !twins.is_empty() => {
                let (a, b) = twins[refuter.rng.usize(..twins.len())];
                let (letter, shift) = (
                    refuter.rng.usize(..point.laws[a].len()),
                    step * refuter.normal(),
                );
                if kind == 5 {
                    // The ratio on this letter stays.
                    [a, b]
                        .into_iter()
                        .for_each(|law| point.laws[law][letter] += shift);
                } else {
                    // Every log-ratio is scaled, which moves P toward Q or away from it.
                    let scaled = |(p, q): (&f64, &f64)| {
                        if (p - q).is_finite() {
                            q + (p - q) * shift.clamp(-3.0, 1.0).exp()
                        } else {
                            *p
                        }
                    };
                    point.laws[a] = point.laws[a]
                        .iter()
                        .zip(&point.laws[b])
                        .map(scaled)
                        .collect();
                }
            }
            _ => point
                .all_mut()
                .skip(index)
                .take(1)
                .for_each(|u| *u += 2.0 * step * refuter.normal()),
        }
        point
    }

    /// Follows the narrow valleys that random moves cannot.
    fn simplex(&mut self, best: &mut (Coordinates, f64), steps: usize) -> Result<(), Stop> {
        let template = best.0.clone();
        // Zero masses and closed ends stay as they are.
        let origin: Vec<f64> = best
            .0
            .all_mut()
            .map(|u| *u)
            .filter(|u| u.is_finite())
            .collect();
        let n = origin.len();
        if !(1..=MAX_SIMPLEX_DIMENSION).contains(&n) {
            return Ok(());
        }
        let place = |values: &[f64]| {
            let mut point = template.clone();
            point
                .all_mut()
                .filter(|u| u.is_finite())
                .zip(values)
                .for_each(|(u, value)| *u = *value);
            point
        };
        let along = |from: &[f64], to: &[f64], share: f64| -> Vec<f64> {
            from.iter()
                .zip(to)
                .map(|(a, b)| a + share * (b - a))
                .collect()
        };
        let vertex = |this: &mut Self, values: Vec<f64>| {
            Ok::<_, Stop>((this.height(&place(&values))?, values))
        };
        let mut vertices = Vec::new();
        for axis in 0..=n {
            vertices.push(vertex(
                self,
                (0..n)
                    .map(|i| origin[i] + if i == axis { 0.3 } else { 0.0 })
                    .collect(),
            )?);
        }
        for _ in 0..steps {
            vertices.sort_by(|a, b| a.0.total_cmp(&b.0));
            if vertices[n].0 - vertices[0].0 <= 1e-12 * vertices[0].0.abs() {
                break;
            }
            let centre: Vec<f64> = (0..n)
                .map(|i| vertices[..n].iter().map(|v| v.1[i]).sum::<f64>() / n as f64)
                .collect();
            // The worst vertex is reflected. That is extended if it is the new best, and contracted
            // if it is still the worst.
            let mut next = vertex(self, along(&centre, &vertices[n].1, -1.0))?;
            if next.0 < vertices[0].0 || next.0 >= vertices[n - 1].0 {
                let other = vertex(
                    self,
                    along(
                        &centre,
                        &vertices[n].1,
                        if next.0 < vertices[0].0 { -2.0 } else { 0.5 },
                    ),
                )?;
                next = if other.0 < next.0 { other } else { next };
            }
            if next.0 < vertices[n].0 {
                vertices[n] = next;
            } else {
                // Nothing helped, so the simplex shrinks toward its best vertex.
                for k in 1..=n {
                    vertices[k] = vertex(self, along(&vertices[0].1, &vertices[k].1, 0.5))?;
                }
            }
        }
        let lowest = vertices
            .iter()
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(&origin, |vertex| &vertex.1);
        self.offer(best, place(lowest)).map(drop)
    }
}
