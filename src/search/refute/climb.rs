//! Local search in any number of dimensions: random moves, then the simplex method of Nelder and
//! Mead.

use pinsker_evaluate::interval::Estimate;
use pinsker_evaluate::{Instance, RowKind, Span};

use super::coordinates::{Coordinates, spans, toward_end};
use super::refuter::{FIRST_STARTS, NO_MARGIN, Refuter, Stop};

/// Draws made for each start, of which the best is kept.
const DRAWS_PER_START: usize = 12;
const MAX_SIMPLEX_DIMENSION: usize = 12;

pub(super) struct Climber<'a, 'b> {
    pub refuter: &'a mut Refuter<'b>,
    spans: Vec<Span>,
}

/// The lowest point of a climb so far. Its height is the claim's margin there.
pub(super) struct Lowest {
    pub point: Coordinates,
    height: f64,
}

impl Lowest {
    /// A start that is not evaluated, and counts as infinitely high.
    pub fn starting_at(point: Coordinates) -> Lowest {
        Lowest {
            point,
            height: f64::INFINITY,
        }
    }
}

/// A vertex of the simplex: the finite coordinates of a point, and the height there.
struct SimplexVertex {
    position: Vec<f64>,
    height: f64,
}

/// The point `from + share·(to - from)`.
fn along(from: &[f64], to: &[f64], share: f64) -> Vec<f64> {
    from.iter()
        .zip(to)
        .map(|(a, b)| a + share * (b - a))
        .collect()
}

/// The `template`, with its finite coordinates replaced by those of `position`.
fn placed(template: &Coordinates, position: &[f64]) -> Coordinates {
    let mut point = template.clone();
    let finite = point.all_mut().filter(|u| u.is_finite());
    for (u, value) in finite.zip(position) {
        *u = *value;
    }
    point
}

impl Refuter<'_> {
    /// Runs the searches that suit the claim's expansion, and then `starts` climbs of `moves`
    /// random moves each.
    pub fn climb(&mut self, starts: usize, moves: usize) -> Result<(), Stop> {
        if self.axes().is_empty() || !self.can_draw() {
            return Ok(());
        }

        match self.evaluator.layout.expansion {
            Some("net") => self.search_chains(starts.div_ceil(2))?,
            Some("variables") => self.search_codes(starts)?,
            _ => {}
        }
        self.search_on_equations(starts.div_ceil(2))?;

        let mut climber = Climber::of(self);
        for start in 0..starts {
            let mut best = Lowest::starting_at(climber.refuter.draw());
            // The best of many draws is often just P near Q, so some starts take what comes.
            let draws = if start % 2 == 0 { DRAWS_PER_START } else { 1 };
            for _ in 0..draws {
                // With few coordinates, a climb is quick, and finds a narrow valley.
                let drawn = match starts > FIRST_STARTS && start % 6 == 0 {
                    true => climber.refuter.draw_small(),
                    false => climber.refuter.draw(),
                };
                climber.offer(&mut best, drawn)?;
            }

            let mut step: f64 = 1.0;
            for _ in 0..moves {
                let moved = climber.moved(&best.point, step);
                // The step grows after a success and shrinks after a failure, so that about one
                // move in seven succeeds.
                let is_lower = climber.offer(&mut best, moved)?;
                let factor = if is_lower { 1.6 } else { 0.92 };
                step = (step * factor).clamp(1e-6, 30.0);
            }

            if start % 3 == 0 {
                climber.simplex(&mut best, 3 * moves)?;
            }

            // A margin that floats cannot tell from 0 is worth a certified look.
            if best.height < 1e-9 {
                let instance = best.point.exact(&climber.refuter.evaluator.domain, 53);
                climber.refuter.margin(&instance)?;
            }
        }
        Ok(())
    }
}

impl<'a, 'b> Climber<'a, 'b> {
    pub fn of(refuter: &'a mut Refuter<'b>) -> Self {
        Climber {
            spans: spans(&refuter.evaluator.domain),
            refuter,
        }
    }

    /// The instance in `f64`.
    pub fn rough(&self, point: &Coordinates) -> Instance<Estimate> {
        let mut instance = point.estimate(&self.spans);
        for &place in &self.refuter.evaluator.whole {
            let whole = instance.variables[place].value.round();
            instance.variables[place] = Estimate::of(whole.min(self.refuter.largest_whole(place)));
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
    pub fn offer(&mut self, best: &mut Lowest, point: Coordinates) -> Result<bool, Stop> {
        let height = self.height(&point)?;
        // The first point that seems to violate the claim is certified at once.
        if height < 0.0 && best.height >= 0.0 {
            self.refuter
                .margin(&point.exact(&self.refuter.evaluator.domain, 53))?;
        }

        let is_lower = height < best.height;
        if height <= best.height {
            *best = Lowest { point, height };
        }
        Ok(is_lower)
    }

    /// The point after one random move, whose size is about `step`.
    pub fn moved(&mut self, point: &Coordinates, step: f64) -> Coordinates {
        let mut point = point.clone();
        let count = point.all_mut().count();
        let twins = point.shape.twins();
        let refuter = &mut *self.refuter;
        if count == 0 {
            return refuter.draw();
        }
        let index = refuter.rng.usize(..count);

        // The moves: all coordinates, one afresh, one to an extreme, two rows together, or one
        // coordinate.
        match refuter.rng.usize(..10) {
            0..=2 => {
                for u in point.all_mut() {
                    *u += step * refuter.normal();
                }
            }
            3 => point.change(index, |_| 3.0 * refuter.normal()),
            4 if let Some(kind) = point.kind_at(index) => {
                let extreme = match kind {
                    RowKind::Values(span) => toward_end(span, refuter.normal()),
                    RowKind::Event | RowKind::Letter => 3.0 * refuter.normal(),
                    RowKind::Law | RowKind::ConditionalLaw => f64::NEG_INFINITY,
                };
                point.change(index, |_| extreme);
            }
            kind @ (5 | 6) if !twins.is_empty() => {
                let (a, b) = twins[refuter.rng.usize(..twins.len())];
                let letter = refuter.rng.usize(..point.rows[a].len());
                let shift = step * refuter.normal();

                if kind == 5 {
                    // The ratio on this letter stays.
                    point.rows[a][letter] += shift;
                    point.rows[b][letter] += shift;
                } else {
                    // Every log-ratio is scaled, which moves P toward Q or away from it.
                    let factor = shift.clamp(-3.0, 1.0).exp();
                    let scaled = |(p, q): (&f64, &f64)| {
                        if (p - q).is_finite() {
                            q + (p - q) * factor
                        } else {
                            *p
                        }
                    };
                    let log_weights = point.rows[a].iter().zip(&point.rows[b]);
                    point.rows[a] = log_weights.map(scaled).collect();
                }
            }
            _ => point.change(index, |u| u + 2.0 * step * refuter.normal()),
        }
        point
    }

    fn vertex(
        &mut self,
        template: &Coordinates,
        position: Vec<f64>,
    ) -> Result<SimplexVertex, Stop> {
        let height = self.height(&placed(template, &position))?;
        Ok(SimplexVertex { position, height })
    }

    /// The method of Nelder and Mead, which follows the narrow valleys that random moves cannot.
    fn simplex(&mut self, best: &mut Lowest, steps: usize) -> Result<(), Stop> {
        let template = best.point.clone();
        // Zero masses and closed ends stay as they are.
        let coordinates = best.point.all_mut().map(|u| *u);
        let origin: Vec<f64> = coordinates.filter(|u| u.is_finite()).collect();
        let n = origin.len();
        if !(1..=MAX_SIMPLEX_DIMENSION).contains(&n) {
            return Ok(());
        }

        // The first simplex has a vertex along each axis, and the origin last.
        let mut vertices = Vec::new();
        for axis in 0..=n {
            let position = (0..n).map(|i| origin[i] + if i == axis { 0.3 } else { 0.0 });
            vertices.push(self.vertex(&template, position.collect())?);
        }

        for _ in 0..steps {
            vertices.sort_by(|a, b| a.height.total_cmp(&b.height));
            if vertices[n].height - vertices[0].height <= 1e-12 * vertices[0].height.abs() {
                break;
            }
            self.simplex_step(&template, &mut vertices)?;
        }

        let lowest = vertices.iter().min_by(|a, b| a.height.total_cmp(&b.height));
        let position = lowest.map_or(&origin, |vertex| &vertex.position);
        self.offer(best, placed(&template, position))?;
        Ok(())
    }

    /// Replaces the worst vertex, or shrinks the simplex. The `vertices` are sorted by height.
    fn simplex_step(
        &mut self,
        template: &Coordinates,
        vertices: &mut [SimplexVertex],
    ) -> Result<(), Stop> {
        let n = vertices.len() - 1;
        let worst = &vertices[n];
        let mut centre = Vec::new();
        for i in 0..n {
            let sum: f64 = vertices[..n].iter().map(|vertex| vertex.position[i]).sum();
            centre.push(sum / n as f64);
        }

        // The worst vertex is reflected. That is extended if it is the new best, and contracted if
        // it is still the worst.
        let mut next = self.vertex(template, along(&centre, &worst.position, -1.0))?;
        let is_best = next.height < vertices[0].height;
        if is_best || next.height >= vertices[n - 1].height {
            let share = if is_best { -2.0 } else { 0.5 };
            let other = self.vertex(template, along(&centre, &worst.position, share))?;
            if other.height < next.height {
                next = other;
            }
        }

        if next.height < worst.height {
            vertices[n] = next;
        } else {
            // Nothing helped, so the simplex shrinks toward its best vertex.
            for k in 1..=n {
                let halfway = along(&vertices[0].position, &vertices[k].position, 0.5);
                vertices[k] = self.vertex(template, halfway)?;
            }
        }
        Ok(())
    }
}
