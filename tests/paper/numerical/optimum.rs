//! Numerical optima. A minimum is the value at a feasible point, so it errs upwards only.

use fastrand::Rng;

/// The minimum on [low,high] of a function that falls and then rises, by golden sections.
pub fn minimum(mut low: f64, mut high: f64, cost: impl Fn(f64) -> f64) -> f64 {
    let golden = (5f64.sqrt() - 1.0) / 2.0;
    let (mut left, mut right) = (high - golden * (high - low), low + golden * (high - low));
    let (mut left_cost, mut right_cost) = (cost(left), cost(right));

    for _ in 0..70 {
        if left_cost < right_cost {
            (high, right, right_cost) = (right, left, left_cost);
            left = high - golden * (high - low);
            left_cost = cost(left);
        } else {
            (low, left, left_cost) = (left, right, right_cost);
            right = low + golden * (high - low);
            right_cost = cost(right);
        }
    }
    left_cost.min(right_cost)
}

/// The point of [low,high] at which a monotone condition becomes true, by bisection.
pub fn threshold(mut low: f64, mut high: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..55 {
        let middle = (low + high) / 2.0;
        if holds(middle) {
            high = middle;
        } else {
            low = middle;
        }
    }
    high
}

/// The least cost that a random descent from the law `start` finds. Mass moves between the letters
/// of one block only, so each block keeps its total, and any other letter keeps its mass.
///
/// "x ≤ inf cost" says that x ≤ cost at every law. So each law visited is an instance of it, and
/// the descent looks for the worst one. It raises no false alarm, and a counterexample is a true
/// one.
pub fn minimum_over_laws(
    rng: &mut Rng,
    start: &[f64],
    blocks: &[Vec<usize>],
    cost: impl Fn(&[f64]) -> f64,
) -> f64 {
    let mut best = start.to_vec();
    let mut least = cost(&best);

    for _ in 0..300 {
        let block = &blocks[rng.usize(..blocks.len())];
        let (from, to) = (
            block[rng.usize(..block.len())],
            block[rng.usize(..block.len())],
        );
        let moved = best[from] * rng.f64().powi(3);

        let mut candidate = best.clone();
        candidate[from] -= moved;
        candidate[to] += moved;
        let candidate_cost = cost(&candidate);
        if candidate_cost < least {
            (best, least) = (candidate, candidate_cost);
        }
    }
    least
}

/// The one block that lets a descent reach every law dominated by Q.
pub fn support(q: &[f64]) -> [Vec<usize>; 1] {
    [(0..q.len()).filter(|&x| q[x] > 0.0).collect()]
}

/// The one block that lets a descent reach every law.
pub fn alphabet(q: &[f64]) -> [Vec<usize>; 1] {
    [(0..q.len()).collect()]
}
