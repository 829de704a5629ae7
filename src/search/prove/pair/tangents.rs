//! Lower bounds on divergences in terms of TV, by two tangents on each of several ranges of TV.

use std::cell::OnceCell;

use pinsker_kernel::exact::{Rat, meter};
use pinsker_kernel::language::{GENERATOR_VARIABLE, Range};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Member, Step};

use super::tangent_points::TangentPoints;
use crate::budget::{HALF, THIRD};
use crate::search::numeric::{Survey, middle};
use crate::search::prove::attempt::apply;
use crate::search::prove::cuts::split_at;
use crate::search::prove::forms::TV;
use crate::search::prove::search::{Search, attempt};
use crate::search::prove::stuck::{Found, Stuck};

const MAX_HALVINGS: usize = 44;
const SERIES_DEGREES: [usize; 4] = [2, 4, 7, 10];

struct Cover<'a> {
    search: &'a Search,
    /// `None` if the generator has parameters.
    points: Option<TangentPoints>,
    series: [OnceCell<Option<[Term; 2]>>; 4],
}

pub fn by_two_tangents(search: &Search, goal: &Goal, weights: &[(&Member, Term)]) -> Found {
    let mut generator = Term::zero();
    for (member, weight) in weights {
        generator = generator + weight.times(&goal.region.generator(&member.generator)?)?;
    }

    let is_fixed = generator
        .variables()
        .iter()
        .all(|name| [GENERATOR_VARIABLE, TV].contains(&&**name));
    let points = if is_fixed {
        Some(TangentPoints::new(generator)?)
    } else {
        None
    };
    let cover = Cover {
        search,
        points,
        series: Default::default(),
    };
    cover.run(goal, 0)
}

impl Cover<'_> {
    /// Proves the goal by one pair of tangents on the whole range of TV, or else halves the range.
    fn run(&self, goal: &Goal, depth: usize) -> Found {
        let range = goal.region.range(TV)?;
        let mut failure = Stuck::at(goal);
        let (lo, hi) = range.bounds().ok_or_else(Stuck::default)?;
        let centre = middle(range);
        let step = |[low, high]: [Term; 2]| Step::Tangents {
            low: low.written(),
            high: high.written(),
        };

        if let Some(points) = &self.points
            && lo < hi
        {
            // A shorter range needs tangent points that are nearer to the best.
            let digits = 5 + depth as u32 / 2;
            let best = step(points.at(&centre, digits)?.map(Term::from));
            attempt!(failure, THIRD, self.take(goal, &best));

            // Where the best tangents fail at the point they were made for, the goal is false or
            // tight there.
            let there = Goal {
                region: goal.region.narrowed(TV, &Range::point(centre.clone())),
                ..goal.clone()
            };
            if depth > 0 && depth.is_multiple_of(4) {
                let precise = step(points.at(&centre, 16)?.map(Term::from));
                if !plausible(&there, &precise, Some(&centre))? {
                    return Err(failure);
                }
            }
        }

        for points in self.curves(goal, lo, hi, depth)? {
            attempt!(failure, HALF, self.take(goal, &step(points)));
        }
        if self.points.is_none() || depth == MAX_HALVINGS || lo == hi || meter::remaining() < 1000 {
            return Err(failure);
        }

        let split = split_at(&TV.into(), range, &[centre], false);
        let halves = apply(goal, &split)?;
        let lower = self.run(&halves[0], depth + 1)?;
        let upper = self.run(&halves[1], depth + 1)?;
        Ok([vec![split], lower, upper].concat())
    }

    fn take(&self, goal: &Goal, step: &Step) -> Found {
        if plausible(goal, step, None)? {
            self.search.by(goal, step.clone())
        } else {
            Err(Stuck::default())
        }
    }

    /// Tangent points that move with TV: for equality along a curve, and for the two ends of its
    /// range.
    fn curves(
        &self,
        goal: &Goal,
        lo: &Rat,
        hi: &Rat,
        depth: usize,
    ) -> Result<Vec<[Term; 2]>, Stuck> {
        let region = &goal.region;
        let tv = region.variable(TV)?;
        let (one, two) = (Term::one(), Rat::from(2));
        let (below, above) = (&one - &tv, &one + &tv);
        let mut curves = Vec::new();

        // These are the ratios of the symmetric pair on two letters.
        if depth <= 2 || lo.is_zero() {
            curves.push([
                region.quotient(&below, &above)?,
                region.quotient(&above, &below)?,
            ]);
        }

        if let Some(points) = &self.points
            && *hi <= Rat::HALF
            && (lo.is_zero() || depth <= 3)
        {
            curves.push([&one - tv.scaled(&two), &one + tv.scaled(&two)]);
            let count = if depth > 1 { 4 } else { 2 };
            for (cell, degree) in self.series.iter().zip(SERIES_DEGREES).take(count) {
                if cell.get().is_none() {
                    let _ = cell.set(points.series(degree, &tv)?);
                }
                curves.extend(cell.get().cloned().flatten());
            }
        }

        // As TV tends to 1, the low ratio tends to 0 and the high one to infinity.
        if *hi == Rat::ONE || depth <= 3 {
            let inverse = region.quotient(&one, &below)?;
            for low in [Term::zero(), below.clone(), below.times(&below)?] {
                curves.push([low, inverse.clone()]);
            }
            for high in [
                inverse.times(&inverse)?,
                Rat::from(1_000_000_000_000).into(),
            ] {
                curves.push([below.clone(), high]);
            }
        }
        curves.dedup();
        Ok(curves)
    }
}

/// Whether the step applies, and no sample contradicts what it leaves.
fn plausible(goal: &Goal, step: &Step, tv: Option<&Rat>) -> Result<bool, Stuck> {
    let Ok(subgoals) = apply(goal, step) else {
        return Ok(false);
    };
    for subgoal in subgoals.iter().rev() {
        let fixed = Vec::from_iter(tv.map(|tv| (TV.into(), tv.clone().into())));
        let term = subgoal.region.substitute(subgoal.as_sign()?.0, &fixed)?;
        if Survey::of(&term, &subgoal.region)?.negative.is_some() {
            return Ok(false);
        }
    }
    Ok(true)
}
