//! A random learning problem, small enough to sum over every training set.

use fastrand::Rng;

use super::law::{
    log_uniform, mean, mixture, output, product, random_channel, random_dominated, random_function,
    random_law, uniform,
};

pub struct Problem {
    /// The number n of samples, as the divisor of a mean over them.
    pub n: f64,
    /// ν.
    pub train: Vec<f64>,
    /// μ.
    pub test: Vec<f64>,
    /// ℓ(w,z), as a row for each hypothesis.
    pub loss: Vec<Vec<f64>>,
    /// The width b - a of the range of the loss.
    pub width: f64,
    /// The law of W given Z_i = z, for each i and z.
    pub posteriors: Vec<Vec<Vec<f64>>>,
    /// P_W.
    pub marginal: Vec<f64>,
    /// Q_W, which is P_W in half of the problems.
    pub prior: Vec<f64>,
    /// The generalization gap (2), summed from its definition and not from (17).
    pub gap: f64,
}

impl Problem {
    pub fn random(rng: &mut Rng) -> Self {
        let (samples, data, hypotheses) = (rng.usize(1..=2), rng.usize(2..=3), rng.usize(1..=3));
        let n = samples as f64;

        // Many bounds are tight only where ν is near μ, and the algorithm nearly ignores its data.
        let test = random_law(rng, data);
        let train = match rng.u8(..4) {
            0 => test.clone(),
            1 => mixture(&test, &random_dominated(rng, &test), 0.2),
            2 => random_dominated(rng, &test),
            _ => random_law(rng, data),
        };
        let blind = random_law(rng, hypotheses);
        let sensitivity = log_uniform(rng, 0.05, 4.0).min(1.0);
        let choices = random_channel(rng, data.pow(samples as u32), hypotheses);

        let (least, width) = (rng.f64(), uniform(rng, 0.5, 2.0));
        let mut loss = Vec::new();
        for _ in 0..hypotheses {
            loss.push(random_function(rng, data, least, least + width));
        }

        let mut gap = 0.0;
        let mut posteriors = vec![vec![vec![0.0; hypotheses]; data]; samples];
        for (index, choice) in choices.iter().enumerate() {
            let training_set = &[index % data, index / data][..samples];
            let algorithm = mixture(&blind, choice, sensitivity);
            for (i, &z) in training_set.iter().enumerate() {
                let other_mass = if samples == 2 {
                    train[training_set[1 - i]]
                } else {
                    1.0
                };
                for (w, mass) in algorithm.iter().enumerate() {
                    posteriors[i][z][w] += other_mass * mass;
                    gap += train[z] * other_mass * mass * (mean(&test, &loss[w]) - loss[w][z]) / n;
                }
            }
        }

        let marginal = output(&posteriors[0], &train);
        let prior = if rng.bool() {
            marginal.clone()
        } else {
            random_law(rng, hypotheses)
        };
        Self {
            n,
            train,
            test,
            loss,
            width,
            posteriors,
            marginal,
            prior,
            gap,
        }
    }

    /// The joint law P_i of (W,Z_i), for each i.
    pub fn joints(&self) -> Vec<Vec<f64>> {
        let mut joints = Vec::new();
        for posterior in &self.posteriors {
            let mut joint = Vec::new();
            for w in 0..self.marginal.len() {
                for (row, mass) in posterior.iter().zip(&self.train) {
                    joint.push(mass * row[w]);
                }
            }
            joints.push(joint);
        }
        joints
    }

    /// Q = Q_W ⊗ μ.
    pub fn reference(&self) -> Vec<f64> {
        product(&self.prior, &self.test)
    }

    /// The centred loss E_μ ℓ(w,Z) - ℓ(w,z), on the pairs (w,z).
    pub fn centred(&self) -> Vec<f64> {
        let mut centred = Vec::new();
        for row in &self.loss {
            let risk = mean(&self.test, row);
            centred.extend(row.iter().map(|loss| risk - loss));
        }
        centred
    }

    /// The largest variance under μ of the loss of a hypothesis.
    pub fn variance(&self) -> f64 {
        let mut largest: f64 = 0.0;
        for row in self.centred().chunks(self.test.len()) {
            let squares = Vec::from_iter(row.iter().map(|value| value * value));
            largest = largest.max(mean(&self.test, &squares));
        }
        largest
    }
}
