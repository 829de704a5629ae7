//! The discrete part of an instance: how many probability vectors it has, and what each one is.

use super::Graph;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Reals,
    /// P and Q, on this many letters.
    Pair(usize),
    /// The rows of all the tables of P, then those of Q.
    Net(Graph),
    /// P and Q on this many letters, then (g, 1-g) for each letter.
    Function(usize),
    /// The law of W_0, then for each step, each value of the bit and each state, the law of the next state.
    Trajectory {
        states: usize,
        steps: usize,
    },
    /// ν, μ, the prior, a row of the algorithm for each sequence, then (ℓ, 1-ℓ) for each entry of the loss.
    Learning {
        n: usize,
        values: usize,
        hypotheses: usize,
    },
}

/// How a vector of a smaller instance is made: from the vector at this index, with two entries merged.
pub type Recipe = (usize, Option<(usize, usize)>);

fn merges(letters: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..letters).flat_map(move |gone| (0..letters).filter(move |kept| *kept != gone).map(move |kept| (kept, gone)))
}

impl Shape {
    /// The length of each probability vector.
    pub fn law_sizes(&self) -> Vec<usize> {
        match *self {
            Shape::Reals => Vec::new(),
            Shape::Pair(letters) => vec![letters; 2],
            Shape::Net(ref graph) => graph.row_sizes().chain(graph.row_sizes()).collect(),
            Shape::Function(letters) => [vec![letters; 2], vec![2; letters]].concat(),
            Shape::Trajectory { states, steps } => vec![states; 1 + 2 * steps * states],
            Shape::Learning { n, values, hypotheses } => {
                [vec![values; 2], vec![hypotheses; 1 + values.pow(n as u32)], vec![2; hypotheses * values]].concat()
            }
        }
    }

    /// The indices of the vectors whose difference is what a divergence sees.
    pub fn twins(&self) -> Vec<(usize, usize)> {
        match *self {
            Shape::Reals => Vec::new(),
            Shape::Pair(_) | Shape::Function(_) => vec![(0, 1)],
            Shape::Net(ref graph) => {
                let rows = graph.row_sizes().count();
                (0..rows).map(|row| (row, rows + row)).collect()
            }
            Shape::Trajectory { states, steps } => (0..steps)
                .flat_map(|step| (0..states).map(move |state| 1 + 2 * step * states + state))
                .map(|row| (row, row + states))
                .collect(),
            Shape::Learning { n, values, .. } => {
                [(0, 1)].into_iter().chain((0..values.pow(n as u32)).map(|row| (3 + row, 2))).collect()
            }
        }
    }

    /// The graph of a trajectory: the bit, W_0, and then each state with the bit and the last state as parents.
    pub fn chain(states: usize, steps: usize) -> Graph {
        let parents = [Vec::new(), Vec::new()].into_iter().chain((1..=steps).map(|step| vec![0, step])).collect();
        Graph { sizes: [vec![2], vec![states; steps + 1]].concat(), parents }
    }

    /// Shapes with one letter, node, edge, step, sample or hypothesis less.
    pub fn smaller(&self) -> Vec<(Shape, Vec<Recipe>)> {
        let keep = |rows: &mut dyn Iterator<Item = usize>| rows.map(|row| (row, None)).collect::<Vec<Recipe>>();
        match *self {
            Shape::Reals | Shape::Pair(..=2) | Shape::Function(..=1) => Vec::new(),
            Shape::Pair(letters) => merges(letters)
                .filter(|(kept, gone)| kept < gone)
                .map(|m| (Shape::Pair(letters - 1), vec![(0, Some(m)), (1, Some(m))]))
                .collect(),
            Shape::Function(letters) => {
                let smaller = |m: (usize, usize)| {
                    [vec![(0, Some(m)), (1, Some(m))], keep(&mut (2..2 + letters).filter(|row| *row != 2 + m.1))]
                        .concat()
                };
                merges(letters).map(|m| (Shape::Function(letters - 1), smaller(m))).collect()
            }
            Shape::Net(ref graph) => {
                let half = graph.row_sizes().count();
                let both = |rows: Vec<usize>| {
                    keep(&mut [0, half].into_iter().flat_map(|start| rows.iter().map(move |row| start + row)))
                };
                graph.smaller().into_iter().map(|(graph, rows)| (Shape::Net(graph), both(rows))).collect()
            }
            Shape::Trajectory { states, steps } => {
                let rows = 0..1 + 2 * steps * states;
                let shorter =
                    |step: usize| keep(&mut rows.clone().filter(|row| *row == 0 || (row - 1) / (2 * states) != step));
                let narrower = |m: (usize, usize)| {
                    rows.clone()
                        .filter(|row| *row == 0 || (row - 1) % states != m.1)
                        .map(|row| (row, Some(m)))
                        .collect()
                };
                let shorter = (0..steps)
                    .filter(|_| steps > 1)
                    .map(|step| (Shape::Trajectory { states, steps: steps - 1 }, shorter(step)));
                shorter
                    .chain(
                        merges(states)
                            .filter(|_| states > 2)
                            .map(|m| (Shape::Trajectory { states: states - 1, steps }, narrower(m))),
                    )
                    .collect()
            }
            Shape::Learning { n, values, hypotheses } => {
                let (sequences, entries) = (0..values.pow(n as u32), 0..hypotheses * values);
                let digit = |sequence: usize, place: usize| sequence / values.pow(place as u32) % values;
                let loss = |wanted: &dyn Fn(usize) -> bool| {
                    keep(&mut entries.clone().filter(|e| wanted(*e)).map(|e| 3 + sequences.len() + e))
                };
                let algorithm = |wanted: &dyn Fn(usize) -> bool, m| {
                    sequences.clone().filter(|s| wanted(*s)).map(|s| (3 + s, m)).collect::<Vec<Recipe>>()
                };
                let mut all = Vec::new();
                for (place, value) in
                    (0..n).filter(|_| n > 1).flat_map(|place| (0..values).map(move |value| (place, value)))
                {
                    let recipes = [keep(&mut (0..3)), algorithm(&|s| digit(s, place) == value, None), loss(&|_| true)];
                    all.push((Shape::Learning { n: n - 1, values, hypotheses }, recipes.concat()));
                }
                for m in merges(values) {
                    let rows = algorithm(&|s| (0..n).all(|place| digit(s, place) != m.1), None);
                    let recipes = [vec![(0, Some(m)), (1, Some(m)), (2, None)], rows, loss(&|e| e % values != m.1)];
                    all.push((Shape::Learning { n, values: values - 1, hypotheses }, recipes.concat()));
                }
                for m in merges(hypotheses) {
                    let recipes = [
                        vec![(0, None), (1, None), (2, Some(m))],
                        algorithm(&|_| true, Some(m)),
                        loss(&|e| e / values != m.1),
                    ];
                    all.push((Shape::Learning { n, values, hypotheses: hypotheses - 1 }, recipes.concat()));
                }
                all
            }
        }
    }
}
