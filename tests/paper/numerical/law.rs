//! Laws and functions on a small alphabet, as vectors. The pair (w,z) is the letter w·|Z| + z.

use fastrand::Rng;

pub fn uniform(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * rng.f64()
}

/// A positive number whose logarithm is uniform, so that each scale is as likely as another.
pub fn log_uniform(rng: &mut Rng, low: f64, high: f64) -> f64 {
    uniform(rng, low.ln(), high.ln()).exp()
}

pub fn normalised(weights: &[f64]) -> Vec<f64> {
    scaled(1.0 / weights.iter().sum::<f64>(), weights)
}

/// A random law whose support lies in that of `reference`. About one mass in six is zero.
pub fn random_dominated(rng: &mut Rng, reference: &[f64]) -> Vec<f64> {
    loop {
        let mut weights = Vec::new();
        for &mass in reference {
            let is_zero = mass == 0.0 || rng.u8(..6) == 0;
            weights.push(if is_zero { 0.0 } else { rng.u8(1..30).into() });
        }
        if weights.iter().sum::<f64>() > 0.0 {
            return normalised(&weights);
        }
    }
}

pub fn random_law(rng: &mut Rng, letters: usize) -> Vec<f64> {
    random_dominated(rng, &vec![1.0; letters])
}

/// A random law for each input.
pub fn random_channel(rng: &mut Rng, inputs: usize, outputs: usize) -> Vec<Vec<f64>> {
    (0..inputs).map(|_| random_law(rng, outputs)).collect()
}

/// A random function. Half of them take only the two extreme values, where bounds are tight.
pub fn random_function(rng: &mut Rng, letters: usize, low: f64, high: f64) -> Vec<f64> {
    let is_extreme = rng.bool();
    let mut values = Vec::new();
    for _ in 0..letters {
        let share = if is_extreme {
            rng.f64().round()
        } else {
            rng.f64()
        };
        values.push(low + (high - low) * share);
    }
    values
}

/// A class Γ of `members` and up to two random functions.
pub fn random_class(rng: &mut Rng, members: &[&[f64]]) -> Vec<Vec<f64>> {
    let mut class = Vec::from_iter(members.iter().map(|member| member.to_vec()));
    for _ in 0..rng.usize(0..=2) {
        class.push(random_function(rng, members[0].len(), -1.0, 1.0));
    }
    class
}

pub fn scaled(factor: f64, values: &[f64]) -> Vec<f64> {
    values.iter().map(|value| factor * value).collect()
}

/// (1 - share) P + share Q.
pub fn mixture(p: &[f64], q: &[f64], share: f64) -> Vec<f64> {
    let masses = p.iter().zip(q);
    masses.map(|(p, q)| (1.0 - share) * p + share * q).collect()
}

pub fn product(p: &[f64], q: &[f64]) -> Vec<f64> {
    p.iter().flat_map(|&mass| scaled(mass, q)).collect()
}

/// The law of a channel's output.
pub fn output(channel: &[Vec<f64>], input: &[f64]) -> Vec<f64> {
    let mut masses = vec![0.0; channel[0].len()];
    for (row, input_mass) in channel.iter().zip(input) {
        for (mass, conditional) in masses.iter_mut().zip(row) {
            *mass += input_mass * conditional;
        }
    }
    masses
}

/// E_P g. A letter of mass zero adds nothing, even where g is infinite.
pub fn mean(p: &[f64], g: &[f64]) -> f64 {
    let mut total = 0.0;
    for (&mass, value) in p.iter().zip(g) {
        if mass > 0.0 {
            total += mass * value;
        }
    }
    total
}

pub fn is_dominated(p: &[f64], q: &[f64]) -> bool {
    p.iter().zip(q).all(|(&p, &q)| p == 0.0 || q > 0.0)
}

pub fn total_variation(p: &[f64], q: &[f64]) -> f64 {
    p.iter().zip(q).map(|(p, q)| (p - q).abs()).sum::<f64>() / 2.0
}

/// The integral probability metric W^Γ(P,Q) of (10).
pub fn ipm(class: &[Vec<f64>], p: &[f64], q: &[f64]) -> f64 {
    let mut largest = f64::NEG_INFINITY;
    for g in class {
        largest = largest.max(mean(p, g) - mean(q, g));
    }
    largest
}
