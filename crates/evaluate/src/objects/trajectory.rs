//! A fair bit R, and a Markov chain whose steps may depend on it.

use std::sync::Arc;

use fastrand::Rng;
use pinsker_error::Error;
use pinsker_kernel::language::{Quantity, Signature};
use rug::Rational;
use serde_json::Value as Json;

use super::form::{Form, MAX_STATES, ProbabilityVectors, Recipe, keep, list, merges, small, table};
use crate::files::json_items;
use crate::graph::Graph;
use crate::interval::Real;
use crate::learning::channel;
use crate::scope::{Call, Environment, Valued, World};
use crate::stored::StoredWitness;

/// Its vectors are the law of W_0 and then, for each step, each value of the bit and each state,
/// the law of the next state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TrajectoryShape {
    states: usize,
    steps: usize,
}

impl Form for TrajectoryShape {
    fn law_sizes(&self) -> Vec<usize> {
        vec![self.states; 1 + 2 * self.steps * self.states]
    }

    fn enter<N: Real, T>(
        &self,
        laws: &[Vec<N>],
        scope: &Environment<N>,
        job: impl FnOnce(&Environment<N>) -> T,
    ) -> T {
        // The nodes are the bit, W_0, and then each state with the bit and the last state as
        // parents.
        let parents = [Vec::new(), Vec::new()]
            .into_iter()
            .chain((1..=self.steps).map(|step| vec![0, step]))
            .collect();
        let graph = Graph {
            sizes: [vec![2], vec![self.states; self.steps + 1]].concat(),
            parents,
        };
        let bit = vec![N::integer(1).div(&N::integer(2)); 2];
        let joint = graph.joint(&[&[bit], laws].concat());
        job(&scope.with_world(&Trajectory {
            graph,
            joint,
            kernels: &laws[1..],
        }))
    }

    fn parts(&self, laws: &[Vec<Rational>]) -> Vec<(&str, Json)> {
        let of_step =
            |rows: &[Vec<Rational>]| rows.chunks(self.states).map(table).collect::<Json>();
        vec![
            ("start", list(&laws[0])),
            (
                "kernels",
                laws[1..].chunks(2 * self.states).map(of_step).collect(),
            ),
        ]
    }

    fn read(
        stored: &StoredWitness,
        _: &Arc<Signature>,
    ) -> Result<(TrajectoryShape, ProbabilityVectors<Rational>), Error> {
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

    fn draw(rng: &mut Rng, _: &Arc<Signature>) -> TrajectoryShape {
        TrajectoryShape {
            states: small(rng, 2, 3),
            steps: rng.usize(1..=3),
        }
    }

    fn large(_: &Arc<Signature>, size: usize) -> Option<TrajectoryShape> {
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

    fn first_point_mass(&self) -> Option<usize> {
        Some(2)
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

/// Node 0 of the graph is the bit R, and node t + 1 is the state W_t.
struct Trajectory<'a, N> {
    graph: Graph,
    /// The law of the bit and the path.
    joint: Vec<N>,
    kernels: &'a [Vec<N>],
}

impl<N: Real> World<N> for Trajectory<'_, N> {
    fn value(&self, quantity: Quantity, call: &Call<N>) -> Valued<N> {
        let Trajectory {
            graph,
            joint,
            kernels,
        } = self;
        let states: Vec<usize> = (1..graph.sizes.len()).collect();
        let information = |nodes: &[usize]| {
            let law = graph.marginal(joint, &[&[0], nodes].concat());
            // The bit is fair, so the law given each of its values is twice the joint law.
            let rows: Vec<Vec<N>> = law
                .chunks(law.len() / 2)
                .map(|row| row.iter().map(|mass| mass.add(mass)).collect())
                .collect();
            let [p, q] = channel(&vec![N::integer(1).div(&N::integer(2)); 2], &rows);
            call.of(&p, &q)
        };
        match quantity {
            Quantity::Kernels => {
                let step = |(rows, from): (&[Vec<N>], &usize)| {
                    let (start, (first, second)) = (
                        graph.marginal(joint, &[*from]),
                        rows.split_at(rows.len() / 2),
                    );
                    call.of(&channel(&start, first)[0], &channel(&start, second)[0])
                };
                kernels
                    .chunks(2 * graph.sizes[1])
                    .zip(&states)
                    .map(step)
                    .sum()
            }
            Quantity::Path => information(&states),
            Quantity::Steps => states.windows(2).map(information).sum(),
            Quantity::Starts => states.windows(2).map(|step| information(&step[..1])).sum(),
            Quantity::Markov => {
                // Each step of the chain has the conditional law of W_t given W_t-1 alone.
                let size = graph.sizes[1];
                let chain =
                    states
                        .windows(2)
                        .fold(graph.marginal(joint, &states[..1]), |chain, step| {
                            let (from, both) = (
                                graph.marginal(joint, &step[..1]),
                                graph.marginal(joint, step),
                            );
                            let next = |path: usize, state: usize| match &from[path % size] {
                                never if never.is_zero() => never.clone(),
                                start => chain[path]
                                    .mul(&both[path % size * size + state])
                                    .div(start),
                            };
                            (0..chain.len())
                                .flat_map(|path| (0..size).map(move |state| (path, state)))
                                .map(|(path, state)| next(path, state))
                                .collect()
                        });
                call.of(&graph.marginal(joint, &states), &chain)
            }
            other => unreachable!("`{}` is not of a trajectory", other.name()),
        }
    }
}
