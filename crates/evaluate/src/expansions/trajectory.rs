//! A fair bit R, and a Markov chain whose steps may depend on it.

use std::sync::Arc;

use fastrand::Rng;
use pinsker_error::Error;
use pinsker_kernel::language::{Measure, Name};
use rug::Rational;
use serde_json::Value as Json;

use super::form::{
    DerivedRows, Expansion, Form, MAX_STATES, Recipe, indicator, keep, list, merges, one_row,
    small, table,
};
use crate::files::json_items;

use crate::interval::{Fault, Real};
use crate::learning::mixture;
use crate::row::Row;
use crate::stored::StoredWitness;

/// Its rows are the law of W_0 and then, for each step, each value of the bit and each state,
/// the law of the next state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TrajectoryShape {
    states: usize,
    steps: usize,
}

impl Form for TrajectoryShape {
    const KEYS: &[&str] = &["start", "kernels"];

    fn rows(&self) -> Vec<Row> {
        let mut rows = vec![Row::law(self.states)];
        rows.resize(
            1 + 2 * self.steps * self.states,
            Row::conditional_law(self.states),
        );
        rows
    }

    fn expand<'a, N: Real>(
        &'a self,
        rows: &'a [Vec<N>],
    ) -> Result<Box<dyn Expansion<N> + 'a>, Fault> {
        let kernels = &rows[1..];

        // The kernels of step t + 1 start from what those of step t give, for the same bit.
        let mut before = vec![rows[0].clone(); 2];
        for (place, kernel) in kernels
            .chunks(self.states)
            .take(2 * self.steps - 2)
            .enumerate()
        {
            before.push(mixture(&before[place], kernel));
        }
        Ok(Box::new(Trajectory {
            shape: self,
            kernels,
            before,
        }))
    }

    fn parts(&self, rows: &[Vec<Rational>]) -> Vec<Json> {
        let of_step =
            |rows: &[Vec<Rational>]| rows.chunks(self.states).map(table).collect::<Json>();
        vec![
            list(&rows[0]),
            rows[1..].chunks(2 * self.states).map(of_step).collect(),
        ]
    }

    fn read(
        stored: &StoredWitness,
        _: &Arc<[Name]>,
    ) -> Result<(TrajectoryShape, Vec<Vec<Rational>>), Error> {
        let laws = [stored.laws("start", 0)?, stored.laws("kernels", 3)?].concat();
        let (states, steps) = (laws[0].len(), json_items(stored.field("kernels")?)?.len());
        if steps == 0
            || states
                .checked_pow(steps as u32 + 1)
                .is_none_or(|paths| paths > MAX_STATES / 2)
        {
            return Err(Error::new(format!(
                "a trajectory has a step, and at most {} paths",
                MAX_STATES / 2
            )));
        }
        Ok((TrajectoryShape { states, steps }, laws))
    }

    fn draw(rng: &mut Rng, _: &Arc<[Name]>) -> TrajectoryShape {
        TrajectoryShape {
            states: small(rng, 2, 3),
            steps: rng.usize(1..=3),
        }
    }

    fn large(size: usize) -> Option<TrajectoryShape> {
        match size {
            ..=8 => Some(TrajectoryShape {
                states: 2,
                steps: size,
            }),
            9..=16 => Some(TrajectoryShape {
                states: size,
                steps: 1,
            }),
            _ => None,
        }
    }

    fn sizes(&self) -> Vec<(&'static str, usize)> {
        vec![("states", self.states), ("steps", self.steps)]
    }

    fn twins(&self) -> Vec<(usize, usize)> {
        let TrajectoryShape { states, steps } = *self;
        let under_first_bit =
            (0..steps).flat_map(|step| (0..states).map(move |state| 1 + 2 * step * states + state));
        under_first_bit.map(|row| (row, row + states)).collect()
    }

    fn smaller(&self) -> Vec<(TrajectoryShape, Vec<Recipe>)> {
        let TrajectoryShape { states, steps } = *self;
        let rows = 0..1 + 2 * steps * states;
        let without_step = |step: usize| {
            let kept = rows
                .clone()
                .filter(|row| *row == 0 || (row - 1) / (2 * states) != step);
            (
                TrajectoryShape {
                    states,
                    steps: steps - 1,
                },
                keep(kept),
            )
        };
        let without_state = |merge @ (_, gone): (usize, usize)| {
            let kept = rows
                .clone()
                .filter(|row| *row == 0 || (row - 1) % states != gone);
            (
                TrajectoryShape {
                    states: states - 1,
                    steps,
                },
                kept.map(|row| (row, Some(merge))).collect(),
            )
        };
        let shorter = (0..steps).filter(|_| steps > 1).map(without_step);
        shorter
            .chain(merges(states).filter(|_| states > 2).map(without_state))
            .collect()
    }
}

struct Trajectory<'a, N> {
    shape: &'a TrajectoryShape,
    kernels: &'a [Vec<N>],
    /// For each step and each value of the bit, the law of the state that the step starts from.
    before: Vec<Vec<N>>,
}

impl<N: Real> Trajectory<'_, N> {
    /// The law of the path, if `chance` gives that of each step from one state to another.
    fn paths(&self, chance: impl Fn(usize, usize, usize) -> N) -> Vec<N> {
        let states = self.shape.states;
        let mut paths = self.before[0].clone();
        for step in 0..self.shape.steps {
            let mut longer = Vec::new();
            for (path, mass) in paths.iter().enumerate() {
                longer.extend((0..states).map(|to| mass.mul(&chance(step, path % states, to))));
            }
            paths = longer;
        }
        paths
    }

    fn chance_given_bit(&self, bit: usize, step: usize, from: usize, to: usize) -> &N {
        &self.kernels[(2 * step + bit) * self.shape.states + from][to]
    }

    /// The chance of a step, when only the state that it starts from is known.
    fn chance_given_state(&self, step: usize, from: usize, to: usize) -> N {
        let weights = [0, 1].map(|bit| &self.before[2 * step + bit][from]);
        let total = weights[0].add(weights[1]);
        if total.is_zero() {
            return total;
        }

        let [first, second] =
            [0, 1].map(|bit| weights[bit].mul(self.chance_given_bit(bit, step, from, to)));
        first.add(&second).div(&total)
    }
}

impl<N: Real> Expansion<N> for Trajectory<'_, N> {
    fn size(&self, alphabet: &str) -> Option<usize> {
        match alphabet {
            "T" => Some(self.shape.steps),
            "S" => Some(self.shape.states),
            _ => None,
        }
    }

    fn table(&self, name: &str, _: Option<&Measure>) -> DerivedRows<'_, N> {
        let steps = self.shape.steps;
        let given_bit =
            |bit| self.paths(|step, from, to| self.chance_given_bit(bit, step, from, to).clone());
        match name {
            "K" => Ok(self.kernels.into()),
            "before" => Ok((&self.before).into()),
            "next" => one_row(indicator(steps, steps, |step, later| later == step + 1).concat()),
            "paths" => Ok(vec![given_bit(0), given_bit(1)].into()),
            "chain" => {
                one_row(self.paths(|step, from, to| self.chance_given_state(step, from, to)))
            }
            _ => unreachable!("a trajectory has no table `{name}`"),
        }
    }
}
