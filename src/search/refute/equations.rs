//! Counterexamples that must meet an equation, which no random instance does.
//!
//! The climb stays on the equation by solving it for one coordinate after each move. A point at
//! which the claim seems to fail is then made exact: by a secant where the equation is linear along
//! a segment, and otherwise by giving that segment.

use pinsker_evaluate::Instance;
use pinsker_evaluate::interval::{Certified, Real};
use pinsker_kernel::language::{Comparison, Expr, Range};
use rug::Rational;

use super::climb::Climber;
use super::coordinates::Coordinates;
use super::refuter::{NO_MARGIN, Refuter, Stop};
use crate::search::numeric::{Density, grid, simplest_between};

const MOVES: usize = 60;
const BISECTIONS: usize = 44;
/// The lengths of the numbers in a witness, in bits. The shortest that works is kept.
const LENGTHS: [u32; 8] = [2, 3, 5, 8, 12, 18, 27, 40];

/// A point on the equation, with the coordinate that was solved for.
struct Solved {
    point: Coordinates,
    axis: usize,
    height: f64,
}

fn shifted(point: &Coordinates, axis: usize, step: f64) -> Coordinates {
    let mut point = point.clone();
    point.change(axis, |u| u + step);
    point
}

impl Refuter<'_> {
    pub(super) fn search_on_equations(&mut self, starts: usize) -> Result<(), Stop> {
        // An information that is 0 is at its least, and changes sign nowhere.
        let is_independence = |&index: &usize| {
            let Comparison { left, right, .. } = &self.evaluator.hypotheses()[index];
            left.as_measure().is_some() && *right == Expr::integer(0)
        };
        if self.evaluator.equations.iter().any(is_independence) {
            return Ok(());
        }

        let equation = match self.evaluator.equations[..] {
            [] => return Ok(()),
            [only] => only,
            _ => {
                for _ in 0..MOVES * starts {
                    self.try_secants()?;
                }
                return Ok(());
            }
        };
        if self.evaluator.layout.is_empty() {
            self.search_diagonal(equation)?;
        }

        let mut climber = Climber::of(self);
        for _ in 0..starts {
            let mut best: Option<Solved> = None;
            for done in 0..MOVES {
                let point = match &best {
                    Some(best) => {
                        // The steps shrink as the climb goes on.
                        let progress = done as f64 / MOVES as f64;
                        let step = (1.0 - 3.0 * (progress + climber.refuter.rng.f64())).exp();
                        climber.moved(&best.point, step)
                    }
                    None => climber.refuter.draw(),
                };
                if let Some(solved) = climber.solved(equation, &point)?
                    && best
                        .as_ref()
                        .is_none_or(|best| solved.height.total_cmp(&best.height).is_lt())
                {
                    best = Some(solved);
                }
            }

            if let Some(best) = best.filter(|best| best.height < 0.0) {
                climber.refuter.certify_near(equation, &best)?;
            }
        }
        Ok(())
    }

    /// A symmetric claim is often tightest where all its variables are equal.
    fn search_diagonal(&mut self, equation: usize) -> Result<(), Stop> {
        let evaluator = self.evaluator;
        let domain = &evaluator.domain.ranges;
        let common = domain
            .iter()
            .fold(Range::default(), |all, (_, range)| all.meet(range));
        if domain.len() < 2 || common.is_empty() {
            return Ok(());
        }

        let at = |value: &Rational| Instance::point(vec![value.clone(); domain.len()]);
        let sign = |value: &Rational| {
            let residual = evaluator.residual(equation, &at(value).map(Certified::rational))?;
            Ok::<_, Stop>(residual.and_then(|value| value.sign()))
        };

        for ends in grid(&common, Density::Sparse, &[]).windows(2) {
            let (mut lo, mut hi) = (ends[0].clone(), ends[1].clone());
            let start = sign(&lo)?;
            if start == sign(&hi)? {
                continue;
            }

            for _ in 0..BISECTIONS {
                let middle = (lo.clone() + &hi) / 2u8;
                if sign(&middle)? == start {
                    lo = middle;
                } else {
                    hi = middle;
                }
            }

            self.certify(&at(&simplest_between(&lo, &hi)))?;
            if let Some(violation) = evaluator.find_between([&at(&lo), &at(&hi)])? {
                self.note(0.0, violation)?;
            }
        }
        Ok(())
    }

    /// Makes a point exact: by a secant if one meets the equation, and else as a short segment.
    fn certify_near(&mut self, equation: usize, solved: &Solved) -> Result<(), Stop> {
        let evaluator = self.evaluator;
        let segments = LENGTHS.map(|bits| {
            let radius = 4.0 / f64::from(bits).exp2();
            [-radius, radius].map(|step| {
                let end = shifted(&solved.point, solved.axis, step).exact(&evaluator.domain, bits);
                self.with_whole_numbers(end)
            })
        });

        for ends in &segments {
            if let Some(root) = self.secant(equation, ends)? {
                self.certify(&root)?;
            }
        }

        for [first, last] in &segments {
            if let Some(violation) = evaluator.find_between([first, last])? {
                return self.note(solved.height, violation);
            }
        }
        Ok(())
    }

    /// Moves a random point onto each of several equations in turn, each along another variable.
    fn try_secants(&mut self) -> Result<(), Stop> {
        let evaluator = self.evaluator;
        let mut instance = self.draw().exact(&evaluator.domain, 4);
        let mut free: Vec<usize> = (0..instance.variables.len()).collect();
        self.rng.shuffle(&mut free);

        for (&equation, axis) in evaluator.equations.iter().zip(free) {
            let mut other = instance.clone();
            other.variables[axis] += Rational::from((1, 16));
            instance = self
                .secant(equation, &[instance.clone(), other])?
                .unwrap_or(instance);
        }
        self.certify(&instance).map(drop)
    }

    /// The point on the line through two instances at which the equation holds, if it is linear
    /// there.
    fn secant(
        &self,
        equation: usize,
        ends: &[Instance<Rational>; 2],
    ) -> Result<Option<Instance<Rational>>, Stop> {
        let residual = |end: &Instance<Rational>| {
            let value = self
                .evaluator
                .residual(equation, &end.map(Certified::rational))?;
            Ok::<_, Stop>(value.and_then(|value| value.exact().cloned()))
        };
        let (Some(start), Some(stop)) = (residual(&ends[0])?, residual(&ends[1])?) else {
            return Ok(None);
        };

        if start == stop {
            return Ok(None);
        }

        let share = start.clone() / (start - stop);
        let mut last = ends[1].numbers();
        let root =
            ends[0].map(|first| (last.next().unwrap_or(first).clone() - first) * &share + first);
        let is_root = root.is_of(&self.evaluator.layout)
            && residual(&root)?.is_some_and(|value| value.is_zero());
        Ok(is_root.then_some(root))
    }
}

impl Climber<'_, '_> {
    /// The point, with one random coordinate moved to where the equation changes sign.
    fn solved(&mut self, equation: usize, point: &Coordinates) -> Result<Option<Solved>, Stop> {
        let evaluator = self.refuter.evaluator;
        let count = point.clone().all_mut().count();
        let axis = self.refuter.rng.usize(..count.max(1));
        let is_above = |step: f64| -> Result<Option<bool>, Stop> {
            let instance = self.rough(&shifted(point, axis, step));
            Ok(match evaluator.residual(equation, &instance)? {
                Some(residual) if residual.value.is_finite() => Some(residual.value > 0.0),
                _ => None,
            })
        };

        let Some(start) = is_above(0.0)? else {
            return Ok(None);
        };
        for mut far in [0.1, -0.1, 0.5, -0.5, 2.0, -2.0, 8.0, -8.0, 30.0, -30.0] {
            if is_above(far)? != Some(!start) {
                continue;
            }

            let mut near = 0.0;
            for _ in 0..BISECTIONS {
                let middle = f64::midpoint(near, far);
                if is_above(middle)? == Some(start) {
                    near = middle;
                } else {
                    far = middle;
                }
            }

            let point = shifted(point, axis, near);
            let margin = evaluator.estimate_without(&self.rough(&point), &[equation])?;
            // The point is on the equation only to within the last bisection.
            let height = margin.map_or(NO_MARGIN, |margin| margin.value + margin.error + 1e-10);
            return Ok(Some(Solved {
                point,
                axis,
                height,
            }));
        }
        Ok(None)
    }
}
