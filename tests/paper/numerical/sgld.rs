//! Langevin dynamics: Theorems 3 to 5 on runs of (53) itself, and Lemma 12.

use std::f64::consts::TAU;

use fastrand::Rng;

use super::law::{log_uniform, random_channel, random_function, random_law, total_variation};
use super::tally::Tally;

/// The data are ±1, and the loss is (1 - z tanh w)/2, which lies in [0,1] and has L = 1/2.
const DATA: [f64; 2] = [1.0, -1.0];
const LIPSCHITZ: f64 = 0.5;

struct Update {
    sample: usize,
    rate: f64,
    noise: f64,
}

/// E tanh W_T, from the state w. Each Gaussian mean is a trapezoid sum on [-6,6]. Its error has no
/// known sign. A grid eight times as fine moves the gap of these runs by 2e-6 at most.
fn mean_prediction(w: f64, updates: &[Update], training_set: &[f64]) -> f64 {
    let Some((update, later)) = updates.split_first() else {
        return w.tanh();
    };
    let gradient = -training_set[update.sample] * LIPSCHITZ / w.cosh().powi(2);
    let centre = w - update.rate * gradient;

    let spacing = 0.125;
    let mut total = 0.0;
    for node in -48..=48 {
        let xi = spacing * f64::from(node);
        let weight = spacing * (-xi * xi / 2.0).exp() / TAU.sqrt();
        total += weight * mean_prediction(centre + update.noise * xi, later, training_set);
    }
    total
}

/// Checks gap ≤ TV(ν,μ) + the mean over i of `term`, on a run of one or two updates from W_0 = 0.
/// `term` takes η_t²L²/σ_t² for each t in T_i. The path is fixed, and a random path is a mean of
/// these.
fn check_run(rng: &mut Rng, tally: &mut Tally, term: fn(&[f64]) -> f64) {
    let samples = rng.usize(1..=2);
    let train = if rng.bool() {
        vec![0.5, 0.5]
    } else {
        random_law(rng, 2)
    };
    let test = if rng.bool() {
        train.clone()
    } else {
        random_law(rng, 2)
    };
    let mut updates = Vec::new();
    for _ in 0..rng.usize(1..=2) {
        let noise = log_uniform(rng, 0.5, 4.0);
        let rate = noise * log_uniform(rng, 0.2, 6.0);
        updates.push(Update {
            sample: rng.usize(..samples),
            rate,
            noise,
        });
    }

    // The gap of w is tanh(w) (the mean of the training set - E_μ Z)/2.
    let mut gap = 0.0;
    for index in 0..1 << samples {
        let letters = &[index % 2, index / 2][..samples];
        let mass: f64 = letters.iter().map(|&z| train[z]).product();
        let training_set = Vec::from_iter(letters.iter().map(|&z| DATA[z]));
        let excess = training_set.iter().sum::<f64>() / samples as f64 - (test[0] - test[1]);
        gap += mass * mean_prediction(0.0, &updates, &training_set) * excess / 2.0;
    }

    let mut dependence = 0.0;
    for sample in 0..samples {
        let mut ratios = Vec::new();
        for update in updates.iter().filter(|update| update.sample == sample) {
            ratios.push((update.rate * LIPSCHITZ / update.noise).powi(2));
        }
        dependence += term(&ratios) / samples as f64;
    }

    let shift = total_variation(&train, &test);
    tally.at_most(gap, shift + dependence);
    tally.overstated("0.7 times the sum", gap, shift + 0.7 * dependence);
}

/// (55).
pub fn theorem_3(rng: &mut Rng, tally: &mut Tally) {
    check_run(rng, tally, |ratios| {
        let total: f64 = ratios.iter().sum();
        f64::min(total.sqrt() / 2.0, (1.0 - (-total / 2.0).exp()).sqrt())
    });
}

/// The bound (147) on the information in one update.
fn step_information(ratio: &f64) -> f64 {
    1.0 - (-ratio / 16.0).exp()
}

/// (56).
pub fn theorem_4(rng: &mut Rng, tally: &mut Tally) {
    check_run(rng, tally, |ratios| {
        2.0 * ratios
            .iter()
            .map(step_information)
            .map(f64::sqrt)
            .sum::<f64>()
    });
}

/// (57), without its remainder and without Assumption 1.
pub fn theorem_5(rng: &mut Rng, tally: &mut Tally) {
    check_run(rng, tally, |ratios| {
        2.0 * ratios.iter().map(step_information).sum::<f64>().sqrt()
    });
}

fn squared_distance(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| (a - b).powi(2)).sum()
}

/// (130), corrected to 2L² for a W that is independent of the super-sample, and to 4L² for any W.
pub fn lemma_12(rng: &mut Rng, tally: &mut Tally) {
    let (data, hypotheses, dimension) = (rng.usize(2..=4), rng.usize(1..=3), rng.usize(1..=3));
    let train = random_law(rng, data);
    let marginal = random_law(rng, hypotheses);
    let given_pair = random_channel(rng, data * data, hypotheses);

    let mut lipschitz_squared: f64 = 0.0;
    let (mut independent, mut dependent) = (0.0, 0.0);
    for (w, marginal_mass) in marginal.iter().enumerate() {
        let mut gradients = Vec::new();
        for _ in 0..data {
            let gradient = random_function(rng, dimension, -1.0, 1.0);
            lipschitz_squared = lipschitz_squared.max(squared_distance(&gradient, &[0.0; 3]));
            gradients.push(gradient);
        }

        for (pair, posterior) in given_pair.iter().enumerate() {
            let (plus, minus) = (pair / data, pair % data);
            let distance = squared_distance(&gradients[plus], &gradients[minus]);
            independent += train[plus] * train[minus] * marginal_mass * distance;
            dependent += train[plus] * train[minus] * posterior[w] * distance;
        }
    }

    tally.at_most(independent, 2.0 * lipschitz_squared);
    tally.at_most(dependent, 4.0 * lipschitz_squared);
    tally.overstated("as printed, L²/2", independent, lipschitz_squared / 2.0);
    tally.overstated("1.9 L²", independent, 1.9 * lipschitz_squared);
    tally.overstated("2 L² for any W", dependent, 2.0 * lipschitz_squared);
}
