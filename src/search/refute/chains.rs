//! The nets on which sub-additivity is most likely to fail: chains of three binary nodes.
//!
//! Given the middle node, the likelihood ratio is r·a·b, with a and b independent and of mean 1. So
//! the question is whether E f(rab) > E f(ra) + E f(rb), and two values of each are the worst case:
//! five parameters. The first node has one law under both P and Q, and selects a. The first value
//! of the middle node has the ratio r·a, and after it the last node has the ratio b.

use pinsker_evaluate::{Graph, Structure};

use super::climb::{Climber, Lowest};
use super::coordinates::Coordinates;
use super::refuter::{Refuter, Stop};

const DRAWS_PER_START: usize = 30;
const MOVES_PER_START: usize = 100;

/// What happens at the second value of the middle node. Each number is the log-odds of a first
/// value.
#[derive(Clone, Copy)]
enum Chain {
    /// Almost nothing, since the first value is rare. That suits an f that is smooth at 1. The
    /// numbers are the middle node's rows under P and under Q, and then the last node's row.
    Rare([f64; 6]),
    /// The same as at the first, with P and Q exchanged. That suits an f with a kink, such as TV's.
    /// The numbers are for the first node, the middle node's rows under P, and the last node's row.
    Mirrored([f64; 5]),
}

impl Chain {
    /// The net, with the variables and the other tables of `rest`.
    fn net(self, rest: &Coordinates) -> Coordinates {
        let rows = match self {
            Chain::Rare([p0, p1, q0, q1, p, q]) => [[0.0, p0, p1, p, 0.0], [0.0, q0, q1, q, 0.0]],
            Chain::Mirrored([x, p0, p1, p, q]) => [[x, p0, p1, p, q], [x, -p0, -p1, q, p]],
        };
        let law = |log_odds: &f64| vec![log_odds.min(0.0), (-log_odds).min(0.0)];
        let graph = Graph {
            sizes: vec![2; 3],
            parents: vec![vec![], vec![0], vec![1]],
        };
        let others = rest.rows[..rest.shape.start_of_structure()].iter().cloned();
        Coordinates {
            shape: rest.shape.with_structure(Structure::Net(graph)),
            variables: rest.variables.clone(),
            rows: others.chain(rows.as_flattened().iter().map(law)).collect(),
        }
    }

    fn map(self, change: impl FnMut(f64) -> f64) -> Chain {
        match self {
            Chain::Rare(numbers) => Chain::Rare(numbers.map(change)),
            Chain::Mirrored(numbers) => Chain::Mirrored(numbers.map(change)),
        }
    }
}

impl Refuter<'_> {
    /// Climbs from the best of some random chains, `starts` times.
    pub(super) fn search_chains(&mut self, starts: usize) -> Result<(), Stop> {
        let mut climber = Climber::of(self);
        for start in 0..starts {
            let mut chain = climber.refuter.draw_chain(start);
            let mut best = Lowest::starting_at(chain.net(&climber.refuter.draw()));
            for attempt in 0..DRAWS_PER_START + MOVES_PER_START {
                let refuter = &mut *climber.refuter;
                let (next, rest) = if attempt < DRAWS_PER_START {
                    (refuter.draw_chain(start), refuter.draw())
                } else {
                    let step = (-4.0 * refuter.rng.f64()).exp() * 2.0;
                    let mut moved = |coordinate: f64| coordinate + step * refuter.normal();
                    let mut rest = best.point.clone();
                    for coordinate in &mut rest.variables {
                        *coordinate = moved(*coordinate);
                    }
                    (chain.map(moved), rest)
                };
                if climber.offer(&mut best, next.net(&rest))? {
                    chain = next;
                }
            }
        }
        Ok(())
    }

    /// A zero mass makes a or b zero or infinite. One to a row is enough: with more, most claims
    /// are equalities, from which no move leads down.
    fn draw_chain(&mut self, start: usize) -> Chain {
        let spread = [0.5, 1.5, 4.0][self.rng.usize(..3)];
        let rarity = -2.0 - 10.0 * self.rng.f64();
        let ratio = 2.0 * spread * self.normal();
        let [p, q] = [rarity + ratio.min(0.0), rarity - ratio.max(0.0)];
        let centres = match start % 2 {
            0 => Chain::Rare([p, p, q, q, 0.0, 0.0]),
            _ => Chain::Mirrored([0.0; 5]),
        };
        let mut chain = centres.map(|centre| centre + spread * self.normal());

        let (zero, sure) = (f64::NEG_INFINITY, f64::INFINITY);
        let mut sometimes = |number: &mut f64, value| {
            if self.rng.bool() {
                *number = value;
            }
        };
        match &mut chain {
            Chain::Rare([p0, _, q0, _, p, q]) => {
                let (first, last) = if start.is_multiple_of(4) {
                    (p0, p)
                } else {
                    (q0, q)
                };
                sometimes(first, zero);
                sometimes(last, zero);
            }
            Chain::Mirrored([_, p0, p1, _, q]) => {
                sometimes(p0, 0.0);
                sometimes(p1, sure);
                sometimes(q, zero);
            }
        }
        chain
    }
}
