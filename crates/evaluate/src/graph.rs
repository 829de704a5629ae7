//! Bayes nets: a directed acyclic graph, with one conditional table to a node.

use crate::interval::Real;

/// The graph of a Bayes net. The nodes are in topological order, so each parent comes before its
/// child.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    /// The number of values of each node.
    pub sizes: Vec<usize>,
    pub parents: Vec<Vec<usize>>,
}

impl Graph {
    /// The number of rows in a node's table: one for each value of its parents, the first most
    /// significant.
    pub fn parent_states(&self, node: usize) -> usize {
        self.parents[node]
            .iter()
            .map(|&parent| self.sizes[parent])
            .product()
    }

    /// The length of each row of all the tables of one law, in order.
    pub fn row_sizes(&self) -> impl Iterator<Item = usize> {
        (0..self.sizes.len())
            .flat_map(|node| std::iter::repeat_n(self.sizes[node], self.parent_states(node)))
    }

    /// Each graph with one node or one edge less, and the rows of the tables that it keeps: those
    /// in which the lost parent has one fixed value.
    pub fn cuts(&self) -> Vec<(Graph, Vec<usize>)> {
        let nodes = 0..self.sizes.len();

        // Fixes `parent` at `value`, for one child alone, or else for all and removes that node.
        let cut = |parent: usize, value: usize, only_child: Option<usize>| {
            let (mut graph, mut rows, mut first_row) = (self.clone(), Vec::new(), 0);
            for node in nodes.clone() {
                let place = self.parents[node]
                    .iter()
                    .position(|&p| p == parent)
                    .filter(|_| only_child.is_none_or(|c| c == node));
                // Rows are numbered with the first parent most significant.
                let stride = place.map(|place| {
                    self.parents[node][place + 1..]
                        .iter()
                        .map(|&p| self.sizes[p])
                        .product::<usize>()
                });
                let kept = (0..self.parent_states(node)).filter(|row| {
                    stride.is_none_or(|stride| row / stride % self.sizes[parent] == value)
                });
                rows.extend(
                    kept.filter(|_| only_child.is_some() || node != parent)
                        .map(|row| first_row + row),
                );
                first_row += self.parent_states(node);
                place.map(|place| graph.parents[node].remove(place));
            }

            if only_child.is_none() {
                graph.sizes.remove(parent);
                graph.parents.remove(parent);
                // The later nodes move down by one.
                graph
                    .parents
                    .iter_mut()
                    .flatten()
                    .for_each(|p| *p -= usize::from(*p > parent));
            }
            (graph, rows)
        };

        let whole_nodes = nodes
            .clone()
            .filter(|_| self.sizes.len() > 1)
            .map(|node| (node, None));
        let edges = nodes.clone().flat_map(|child| {
            self.parents[child]
                .iter()
                .map(move |&parent| (parent, Some(child)))
        });
        whole_nodes
            .chain(edges)
            .flat_map(|(parent, child)| {
                (0..self.sizes[parent]).map(move |value| (parent, value, child))
            })
            .map(|(parent, value, child)| cut(parent, value, child))
            .collect()
    }

    /// The index of the values that `nodes` take in a state of the first `known` nodes.
    fn project(&self, state: usize, known: usize, nodes: impl IntoIterator<Item = usize>) -> usize {
        let value = |node: usize| {
            state / self.sizes[node + 1..known].iter().product::<usize>() % self.sizes[node]
        };
        nodes
            .into_iter()
            .fold(0, |index, node| index * self.sizes[node] + value(node))
    }

    /// The joint law of all the nodes.
    pub fn joint<N: Real>(&self, mut rows: &[Vec<N>]) -> Vec<N> {
        let mut joint = vec![N::integer(1)];
        // The chain rule: each state of the earlier nodes is extended by the row that its parents
        // select.
        for node in 0..self.sizes.len() {
            let table;
            (table, rows) = rows.split_at(self.parent_states(node));
            let row = |state| &table[self.project(state, node, self.parents[node].iter().copied())];
            joint = joint
                .iter()
                .enumerate()
                .flat_map(|(state, mass)| row(state).iter().map(|next| mass.mul(next)))
                .collect();
        }
        joint
    }

    /// The law of some nodes, the first most significant.
    pub fn marginal<N: Real>(&self, joint: &[N], nodes: &[usize]) -> Vec<N> {
        let mut law = vec![N::integer(0); nodes.iter().map(|&node| self.sizes[node]).product()];
        for (state, mass) in joint.iter().enumerate() {
            let cell = &mut law[self.project(state, self.sizes.len(), nodes.iter().copied())];
            *cell = cell.add(mass);
        }
        law
    }

    /// The law of a node together with its parents.
    pub fn family<N: Real>(&self, joint: &[N], node: usize) -> Vec<N> {
        self.marginal(joint, &[&self.parents[node][..], &[node]].concat())
    }
}
