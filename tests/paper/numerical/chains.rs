//! The chain rules and sub-additivity: Lemmas 4, 5, 8 and 10.

use fastrand::Rng;

use super::generator::Generator::{self, ChiSquared, Hellinger, JensenShannon, Kl};
use super::generator::x_log_x;
use super::law::{mean, mixture, output, product, random_channel, random_law, scaled};
use super::tally::Tally;

/// The joint law of the past and one more letter, which becomes the last digit of the index.
fn extended(past: &[f64], kernel: &[Vec<f64>]) -> Vec<f64> {
    let mut joint = Vec::new();
    for (&mass, row) in past.iter().zip(kernel) {
        joint.extend(scaled(mass, row));
    }
    joint
}

/// The law of the bits in `mask`, on the same indices.
fn marginal(joint: &[f64], mask: usize) -> Vec<f64> {
    let mut masses = vec![0.0; joint.len()];
    for (word, mass) in joint.iter().enumerate() {
        masses[word & mask] += mass;
    }
    masses
}

/// (58) for H², on a random Bayes net of two to four bits.
pub fn lemma_4(rng: &mut Rng, tally: &mut Tally) {
    let (mut p, mut q) = (vec![1.0], vec![1.0]);
    let (mut hellinger_sum, mut chi_squared_sum) = (0.0, 0.0);
    for _ in 0..rng.usize(2..=4) {
        let parents = rng.usize(..p.len());
        for law in [&mut p, &mut q] {
            let rows = random_channel(rng, law.len(), 2);
            let kernel = Vec::from_iter((0..law.len()).map(|past| rows[past & parents].clone()));
            *law = extended(law, &kernel);
        }

        let family = 2 * parents + 1;
        let (p_family, q_family) = (marginal(&p, family), marginal(&q, family));
        hellinger_sum += Hellinger.divergence(&p_family, &q_family);
        chi_squared_sum += ChiSquared.divergence(&p_family, &q_family);
    }

    let hellinger = Hellinger.divergence(&p, &q);
    tally.at_most(hellinger, hellinger_sum);
    tally.overstated("0.95 times the sum", hellinger, 0.95 * hellinger_sum);
    tally.overstated("χ² for H²", ChiSquared.divergence(&p, &q), chi_squared_sum);
}

/// The two sides of (59), for a random chain of bits in place of SGLD. A step reads either the fair
/// bit R, or another fair bit that stays hidden, as the other samples do. So the path is not
/// Markov.
fn path_and_steps(rng: &mut Rng, f: Generator) -> (f64, f64) {
    // The law of the path, given R and the hidden bit.
    let start = random_law(rng, 2);
    let mut paths = [[start.clone(), start.clone()], [start.clone(), start]];
    let given_r = |paths: &[[Vec<f64>; 2]; 2]| {
        paths
            .each_ref()
            .map(|[first, second]| mixture(first, second, 0.5))
    };

    let mut steps = 0.0;
    for _ in 0..rng.usize(1..=4) {
        let reads_r = rng.u8(..3) > 0;
        let kernels = [random_channel(rng, 2, 2), random_channel(rng, 2, 2)];

        if reads_r {
            let [first, second] = given_r(&paths).map(|path| marginal(&path, 1));
            for state in 0..2 {
                // Both laws of (R,W_t) have the mass of this state as their total, and D_f is
                // homogeneous. So the divergence has the weight that the mean in (59) gives it.
                let first = scaled(first[state] / 2.0, &kernels[0][state]);
                let second = scaled(second[state] / 2.0, &kernels[1][state]);
                let independent = product(&[1.0, 1.0], &mixture(&first, &second, 0.5));
                steps += f.divergence(&[first, second].concat(), &independent);
            }
        }

        for (r, pair) in paths.iter_mut().enumerate() {
            for (hidden, path) in pair.iter_mut().enumerate() {
                let rows = &kernels[if reads_r { r } else { hidden }];
                let kernel = Vec::from_iter((0..path.len()).map(|past| rows[past % 2].clone()));
                *path = extended(path, &kernel);
            }
        }
    }

    let [first, second] = given_r(&paths);
    let either = mixture(&first, &second, 0.5);
    let information = (f.divergence(&first, &either) + f.divergence(&second, &either)) / 2.0;
    (information, steps)
}

/// (59), corrected to H², KL and JS.
pub fn lemma_5(rng: &mut Rng, tally: &mut Tally) {
    for f in [Hellinger, Kl, JensenShannon] {
        let (information, steps) = path_and_steps(rng, f);
        tally.at_most(information, steps);
        tally.overstated("0.95 times the sum", information, 0.95 * steps);
    }
}

fn entropy(law: &[f64]) -> f64 {
    -law.iter().map(|&mass| x_log_x(mass)).sum::<f64>()
}

/// (104), with I(W;Z) = H(W) + H(Z) - H(W,Z).
pub fn lemma_8(rng: &mut Rng, tally: &mut Tally) {
    let (data, hypotheses) = (rng.usize(2..=4), rng.usize(2..=4));
    let (data_law, prior) = (random_law(rng, data), random_law(rng, hypotheses));
    let posterior = random_channel(rng, data, hypotheses);
    let marginal = output(&posterior, &data_law);

    let correction = Kl.divergence(&marginal, &prior);
    if correction.is_infinite() {
        return;
    }
    let joint = extended(&data_law, &posterior);
    let information = entropy(&marginal) + entropy(&data_law) - entropy(&joint);
    let by_datum = Vec::from_iter(posterior.iter().map(|row| Kl.divergence(row, &prior)));
    let conditional = mean(&data_law, &by_datum);

    tally.equal(information, conditional - correction);
    tally.overstated(
        "1.05 KL(P_W‖Q_W)",
        information,
        conditional - 1.05 * correction,
    );
}

/// (128), for two to four letters that may each depend on the whole past.
pub fn lemma_10(rng: &mut Rng, tally: &mut Tally) {
    let (mut p, mut q) = (vec![1.0], vec![1.0]);
    let (mut sum_of_roots, mut sum_of_squares) = (0.0, 0.0);
    for _ in 0..rng.usize(2..=4) {
        let letters = rng.usize(2..=3);
        let p_kernel = random_channel(rng, p.len(), letters);
        let mut q_kernel = random_channel(rng, p.len(), letters);
        let mut by_past = Vec::new();
        for (p_row, q_row) in p_kernel.iter().zip(&mut q_kernel) {
            // The bound is tight only where most rows agree.
            if rng.bool() {
                q_row.clone_from(p_row);
            }
            by_past.push(Hellinger.divergence(p_row, q_row));
        }

        let conditional = mean(&p, &by_past);
        sum_of_roots += conditional.sqrt();
        sum_of_squares += conditional;
        (p, q) = (extended(&p, &p_kernel), extended(&q, &q_kernel));
    }

    let distance = Hellinger.divergence(&p, &q).sqrt();
    tally.at_most(distance, sum_of_roots);
    tally.overstated("0.95 times the sum", distance, 0.95 * sum_of_roots);
    tally.overstated(
        "the sum inside the root",
        distance,
        f64::sqrt(sum_of_squares),
    );
}
