//! The laws that a learning problem gives rise to.

use std::collections::BTreeMap;

use crate::interval::{Fault, Real};

/// Rows of numbers.
pub type NumberRows<N> = Vec<Vec<N>>;
/// Two laws on one alphabet, which a divergence compares.
pub type LawPair<N> = [Vec<N>; 2];

/// The most cells that the super-sample of all n pairs may have.
const MAX_SUPER_CELLS: f64 = 300_000.0;

/// A learning problem with n samples Z_i, and the laws that it gives the hypothesis W.
#[derive(Clone, Debug)]
pub struct Learning<N> {
    pub n: usize,
    /// ν, the law of each sample.
    pub train: Vec<N>,
    /// μ, the law of the test data.
    pub test: Vec<N>,
    pub prior: Vec<N>,
    /// The loss ℓ(w,z), with a row for each hypothesis.
    pub loss: NumberRows<N>,
    /// P_W.
    pub output: Vec<N>,
    /// The law of W given Z_i = z, for each sample i and value z. A symmetric algorithm has one
    /// table for all samples.
    pub posteriors: Vec<NumberRows<N>>,
    /// The law of W given each sequence of samples, the first most significant, if they are few.
    pub algorithm: Option<NumberRows<N>>,
    /// Laws with the same divergences as that of (W, Z^n) and the product of its marginals, where
    /// these do not come from `algorithm`.
    pub whole: Option<LawPair<N>>,
}

pub fn dot<N: Real>(weights: &[N], values: &[N]) -> N {
    weights
        .iter()
        .zip(values)
        .fold(N::integer(0), |sum, (weight, value)| {
            sum.add(&weight.mul(value))
        })
}

/// The law of two independent variables, the first most significant.
pub fn product<N: Real>(first: &[N], second: &[N]) -> Vec<N> {
    first
        .iter()
        .flat_map(|a| second.iter().map(move |b| a.mul(b)))
        .collect()
}

pub fn mixture<N: Real>(weights: &[N], rows: &[Vec<N>]) -> Vec<N> {
    let mut mixed = vec![N::integer(0); rows[0].len()];
    for (weight, row) in weights
        .iter()
        .zip(rows)
        .filter(|(weight, _)| !weight.is_zero())
    {
        mixed
            .iter_mut()
            .zip(row)
            .for_each(|(sum, mass)| *sum = sum.add(&weight.mul(mass)));
    }
    mixed
}

/// The joint law of an input and an output, and the product of its marginals.
pub fn channel<N: Real>(input: &[N], rows: &[Vec<N>]) -> LawPair<N> {
    let joint = input
        .iter()
        .zip(rows)
        .flat_map(|(weight, row)| row.iter().map(move |mass| weight.mul(mass)))
        .collect();
    [joint, product(input, &mixture(input, rows))]
}

impl<N: Real> Learning<N> {
    /// The laws of an algorithm that is given as the law of W for each sequence of samples.
    pub fn from_table(
        n: usize,
        [train, test, prior]: [Vec<N>; 3],
        loss: NumberRows<N>,
        algorithm: NumberRows<N>,
    ) -> Learning<N> {
        let values = train.len();
        // The law of the n - 1 other samples.
        let others = (1..n).fold(vec![N::integer(1)], |law, _| product(&law, &train));
        let posterior = |sample: usize, value: usize| {
            // The rows in which this sample has this value are averaged over the other samples.
            let stride = values.pow((n - 1 - sample) as u32);
            let row = |rest: usize| {
                algorithm[(rest / stride * values + value) * stride + rest % stride].clone()
            };
            mixture(
                &others,
                &(0..others.len()).map(row).collect::<NumberRows<N>>(),
            )
        };

        let posteriors: Vec<NumberRows<N>> = (0..n)
            .map(|sample| (0..values).map(|value| posterior(sample, value)).collect())
            .collect();
        Learning {
            n,
            output: mixture(&train, &posteriors[0]),
            train,
            test,
            prior,
            loss,
            posteriors,
            algorithm: Some(algorithm),
            whole: None,
        }
    }

    /// Whether the super-sample of all n pairs is small enough to be summed over.
    pub fn has_small_super_sample(n: usize, values: usize, hypotheses: usize) -> bool {
        // Each of the n pairs has two values and a sign.
        (2.0 * (values as f64).powi(2)).powf(n as f64) * hypotheses as f64 <= MAX_SUPER_CELLS
    }

    /// P_i, with the hypothesis most significant.
    pub fn joint(&self, sample: usize) -> Vec<N> {
        let cell = |w: usize| {
            self.train
                .iter()
                .zip(&self.posteriors[sample])
                .map(move |(weight, row)| weight.mul(&row[w]))
        };
        (0..self.output.len()).flat_map(cell).collect()
    }

    /// For each sample i and each sign R_i, the law of Δ = ℓ(W,Z_i⁻) - ℓ(W,Z_i⁺).
    pub fn loss_differences(&self) -> Result<NumberRows<N>, Fault> {
        let data = 0..self.train.len();
        if !Self::has_small_super_sample(1, data.len(), self.loss.len()) {
            return Err(Fault::OutOfDomain("a sum over too many pairs of values"));
        }

        // For each value of Δ, its probability in each row.
        let rows = 2 * self.posteriors.len();
        let mut masses = BTreeMap::new();
        for (w, losses) in self.loss.iter().enumerate() {
            for pair in data.clone().flat_map(|a| data.clone().map(move |b| [a, b])) {
                let weight = self.train[pair[0]].mul(&self.train[pair[1]]);
                let difference = losses[pair[1]].sub(&losses[pair[0]]).as_letter();
                let sums = masses
                    .entry(difference.ok_or(Fault::Undecided)?)
                    .or_insert_with(|| vec![N::integer(0); rows]);

                for (row, sum) in sums.iter_mut().enumerate() {
                    let (sample, trained_on) = (row / 2, pair[row % 2]);
                    *sum = sum.add(&weight.mul(&self.posteriors[sample][trained_on][w]));
                }
            }
        }

        let law = |row: usize| masses.values().map(|sums| sums[row].clone()).collect();
        Ok((0..rows).map(law).collect())
    }

    /// The laws of (W, Z^n) and of the product of its marginals.
    pub fn whole(&self) -> Option<LawPair<N>> {
        let sequences =
            || (0..self.n).fold(vec![N::integer(1)], |law, _| product(&law, &self.train));
        self.whole
            .clone()
            .or_else(|| Some(channel(&sequences(), self.algorithm.as_ref()?)))
    }

    /// The algorithm, if the super-sample of all n pairs is small enough to be summed over.
    pub fn super_sample_algorithm(&self) -> Option<&NumberRows<N>> {
        let is_small = Self::has_small_super_sample(self.n, self.train.len(), self.loss.len());
        self.algorithm.as_ref().filter(|_| is_small)
    }

    /// The values that all n pairs can have. The signs are fair, so the two orders of a pair give
    /// the same divergences, and are one letter.
    fn all_pairs(&self) -> Vec<Vec<[usize; 2]>> {
        let possible = Vec::from_iter((0..self.train.len()).filter(|&z| !self.train[z].is_zero()));
        let mut pairs = Vec::new();
        for (place, &first) in possible.iter().enumerate() {
            pairs.extend(possible[..=place].iter().map(|&second| [first, second]));
        }

        // The digits of `index` choose the n pairs.
        let choice = |index: usize| {
            let digit = |sample: usize| index / pairs.len().pow(sample as u32) % pairs.len();
            (0..self.n).map(|sample| pairs[digit(sample)]).collect()
        };
        (0..pairs.len().pow(self.n as u32)).map(choice).collect()
    }

    pub fn law_of_all_pairs(&self) -> Option<Vec<N>> {
        self.super_sample_algorithm()?;

        let mut law = Vec::new();
        for pairs in self.all_pairs() {
            let mut mass = N::integer(1);
            for [a, b] in pairs {
                let orders = N::integer(1 + i64::from(a != b));
                mass = mass.mul(&self.train[a]).mul(&self.train[b]).mul(&orders);
            }
            law.push(mass);
        }
        Some(law)
    }

    /// The law of W, for each value of all the pairs and then of all the signs.
    pub fn given_all_pairs(&self) -> Option<NumberRows<N>> {
        let algorithm = self.super_sample_algorithm()?;

        let mut rows = Vec::new();
        for pairs in self.all_pairs() {
            // Bit i of `signs` is R_i: it says which value of pair i the algorithm is trained on.
            for signs in 0..1usize << self.n {
                let mut sequence = 0;
                for (sample, pair) in pairs.iter().enumerate() {
                    sequence = sequence * self.train.len() + pair[signs >> sample & 1];
                }
                rows.push(algorithm[sequence].clone());
            }
        }
        Some(rows)
    }
}
