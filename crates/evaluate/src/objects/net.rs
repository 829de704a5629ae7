//! Two laws that are Markov on one directed acyclic graph.

use std::sync::Arc;

use fastrand::Rng;
use pinsker_error::Error;
use pinsker_kernel::language::{Quantity, Signature};
use rug::Rational;
use serde_json::{Value as Json, json};

use super::form::{Form, MAX_STATES, ProbabilityVectors, Recipe, keep, small, table};
use crate::graph::Graph;
use crate::interval::Real;
use crate::scope::{Call, Environment, Valued, World};
use crate::stored::StoredWitness;

const MAX_DRAWN_NODES: usize = 5;

/// Its vectors are the rows of all the tables of P, and then those of Q.
impl Form for Graph {
    fn law_sizes(&self) -> Vec<usize> {
        self.row_sizes().chain(self.row_sizes()).collect()
    }

    fn enter<N: Real, T>(
        &self,
        laws: &[Vec<N>],
        scope: &Environment<N>,
        job: impl FnOnce(&Environment<N>) -> T,
    ) -> T {
        let (p_rows, q_rows) = laws.split_at(laws.len() / 2);
        let net = Net {
            graph: self,
            rows: [p_rows, q_rows],
            joint: [self.joint(p_rows), self.joint(q_rows)],
        };
        job(&scope
            .with_laws(&net.joint[0], &net.joint[1])
            .with_world(&net))
    }

    fn parts(&self, laws: &[Vec<Rational>]) -> Vec<(&str, Json)> {
        let mut rest = laws;
        let mut tables = || {
            (0..self.sizes.len())
                .map(|node| table(rest.split_off(..self.rows(node)).unwrap_or_default()))
                .collect()
        };
        vec![
            ("sizes", json!(self.sizes)),
            ("parents", json!(self.parents)),
            ("P", tables()),
            ("Q", tables()),
        ]
    }

    fn read(
        stored: &StoredWitness,
        _: &Arc<Signature>,
    ) -> Result<(Graph, ProbabilityVectors<Rational>), Error> {
        Ok((read_graph(stored)?, stored.pair(2)?))
    }

    fn draw(rng: &mut Rng, _: &Arc<Signature>) -> Graph {
        let nodes = small(rng, 2, MAX_DRAWN_NODES);
        let sizes = (0..nodes)
            .map(|_| if nodes <= 3 { small(rng, 2, 3) } else { 2 })
            .collect();
        let density = rng.f64();
        let parents = (0..nodes)
            .map(|node| (0..node).filter(|_| rng.f64() < density).collect())
            .collect();
        Graph { sizes, parents }
    }

    fn large(_: &Arc<Signature>, size: usize) -> Option<Graph> {
        // A chain of many binary nodes, or of two with many values.
        let sizes = match size {
            ..=8 => vec![2; size],
            9..=32 => vec![size; 2],
            _ => return None,
        };
        let parents = (0..sizes.len()).map(|node| Vec::from_iter(node.checked_sub(1)));
        Some(Graph {
            parents: parents.collect(),
            sizes,
        })
    }

    fn sizes(&self) -> Vec<(&'static str, usize)> {
        let values = self.sizes.iter().copied().max().unwrap_or(0);
        vec![("nodes", self.sizes.len()), ("values", values)]
    }

    fn twins(&self) -> Vec<(usize, usize)> {
        let rows = self.row_sizes().count();
        (0..rows).map(|row| (row, rows + row)).collect()
    }

    fn first_point_mass(&self) -> Option<usize> {
        None
    }

    fn smaller(&self) -> Vec<(Graph, Vec<Recipe>)> {
        let half = self.row_sizes().count();
        let of_both_laws = |rows: Vec<usize>| {
            keep(
                [0, half]
                    .into_iter()
                    .flat_map(|start| rows.iter().map(move |row| start + row)),
            )
        };
        self.cuts()
            .into_iter()
            .map(|(graph, rows)| (graph, of_both_laws(rows)))
            .collect()
    }
}

fn read_graph(stored: &StoredWitness) -> Result<Graph, Error> {
    let shape = |error: serde_json::Error| {
        Error::new(format!(
            "`sizes` and `parents` are lists of whole numbers: {error}"
        ))
    };
    let sizes: Vec<usize> =
        serde_json::from_value(stored.field("sizes")?.clone()).map_err(shape)?;
    let parents: Vec<Vec<usize>> =
        serde_json::from_value(stored.field("parents")?.clone()).map_err(shape)?;
    let ordered = |(node, parents): (usize, &Vec<usize>)| {
        parents.iter().chain([&node]).is_sorted_by(|a, b| a < b)
    };
    if sizes.len() != parents.len() || !parents.iter().enumerate().all(ordered) {
        return Err(Error::new(
            "each node needs a list of parents, which are earlier nodes in increasing order",
        ));
    }
    match sizes
        .iter()
        .try_fold(1usize, |states, &size| states.checked_mul(size))
    {
        Some(1..=MAX_STATES) if !sizes.is_empty() => Ok(Graph { sizes, parents }),
        _ => Err(Error::new(format!(
            "a net has from 1 to {MAX_STATES} states"
        ))),
    }
}

struct Net<'a, N> {
    graph: &'a Graph,
    /// Of the tables of P, and of Q.
    rows: [&'a [Vec<N>]; 2],
    joint: [Vec<N>; 2],
}

impl<N: Real> World<N> for Net<'_, N> {
    fn value(&self, quantity: Quantity, call: &Call<N>) -> Valued<N> {
        let Net {
            graph,
            rows: [p_rows, q_rows],
            joint: [p, q],
        } = self;
        let nodes = 0..graph.sizes.len();
        match quantity {
            Quantity::Families => nodes
                .map(|node| call.of(&graph.family(p, node), &graph.family(q, node)))
                .sum(),
            Quantity::Nodes => nodes.map(|node| call.at(node)).sum(),
            Quantity::GivenParents => {
                // The node's table has a row for each value of its parents, which P weights.
                let node = call.scope.index;
                let first_row: usize = (0..node).map(|earlier| graph.rows(earlier)).sum();
                let weights = graph.marginal(p, &graph.parents[node]).into_iter();
                let conditional = |(weight, row): (N, usize)| {
                    (weight, [p_rows[row].clone(), q_rows[row].clone()])
                };
                call.mean_over(weights.zip(first_row..).map(conditional))
            }
            other => unreachable!("`{}` is not of a net", other.name()),
        }
    }
}
