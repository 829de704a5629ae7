//! Two laws that are Markov on one directed acyclic graph.

use std::sync::Arc;

use fastrand::Rng;
use pinsker_error::Error;
use pinsker_kernel::language::{Measure, Name};
use rug::Rational;
use serde_json::{Value as Json, json};

use super::form::{DerivedRows, Expansion, Form, MAX_STATES, Recipe, keep, one_row, small, table};
use crate::graph::Graph;
use crate::interval::{Fault, Real};
use crate::row::Row;
use crate::stored::StoredWitness;

const MAX_DRAWN_NODES: usize = 5;

/// Its rows are those of all the tables of P, and then those of Q.
impl Form for Graph {
    const KEYS: &[&str] = &["sizes", "parents", "P", "Q"];

    fn rows(&self) -> Vec<Row> {
        self.row_sizes()
            .chain(self.row_sizes())
            .map(Row::law)
            .collect()
    }

    fn expand<'a, N: Real>(
        &'a self,
        rows: &'a [Vec<N>],
    ) -> Result<Box<dyn Expansion<N> + 'a>, Fault> {
        let (of_p, of_q) = rows.split_at(rows.len() / 2);
        Ok(Box::new(Net {
            graph: self,
            rows: [of_p, of_q],
            joint: [self.joint(of_p), self.joint(of_q)],
        }))
    }

    fn parts(&self, rows: &[Vec<Rational>]) -> Vec<Json> {
        let mut rest = rows;
        let mut tables = || {
            (0..self.sizes.len())
                .map(|node| {
                    table(
                        rest.split_off(..self.parent_states(node))
                            .unwrap_or_default(),
                    )
                })
                .collect()
        };
        vec![json!(self.sizes), json!(self.parents), tables(), tables()]
    }

    fn read(stored: &StoredWitness, _: &Arc<[Name]>) -> Result<(Graph, Vec<Vec<Rational>>), Error> {
        Ok((read_graph(stored)?, stored.pair(2)?))
    }

    fn draw(rng: &mut Rng, _: &Arc<[Name]>) -> Graph {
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

    fn large(size: usize) -> Option<Graph> {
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

/// Gives all the rows the length of the longest, by letters that have no mass.
fn padded<N: Real>(mut rows: Vec<Vec<N>>) -> Vec<Vec<N>> {
    let length = rows.iter().map(Vec::len).max().unwrap_or(0);
    for row in &mut rows {
        row.resize(length, N::integer(0));
    }
    rows
}

impl<N: Real> Expansion<N> for Net<'_, N> {
    fn size(&self, alphabet: &str) -> Option<usize> {
        (alphabet == "V").then_some(self.graph.sizes.len())
    }

    fn table(&self, name: &str, _: Option<&Measure>) -> DerivedRows<'_, N> {
        let (graph, law) = (self.graph, usize::from(name.starts_with('Q')));
        let (nodes, joint) = (0..graph.sizes.len(), &self.joint[law]);

        let rows = match &name[1..] {
            "" => return one_row(joint.clone()),
            "_F" => nodes.map(|node| graph.family(joint, node)).collect(),
            "_C" => nodes
                .map(|node| graph.marginal(joint, &graph.parents[node]))
                .collect(),
            "_V" => {
                // A node with fewer states of its parents gets empty rows, which `P_C` never picks.
                let most = nodes
                    .clone()
                    .map(|node| graph.parent_states(node))
                    .max()
                    .unwrap_or(0);
                let (mut rows, mut rest) = (Vec::new(), self.rows[law]);
                for node in nodes {
                    rows.extend_from_slice(
                        rest.split_off(..graph.parent_states(node))
                            .unwrap_or_default(),
                    );
                    rows.resize((node + 1) * most, Vec::new());
                }
                rows
            }
            _ => unreachable!("a net has no table `{name}`"),
        };
        Ok(padded(rows).into())
    }
}
