//! The laws that a learning problem gives rise to, and the quantities that are read off them.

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

fn largest<N: Real>(values: impl Iterator<Item = N>) -> N {
    values.fold(N::integer(0), |most, value| most.max(&value))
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

    /// E ℓ(W,Z), for a Z that is independent of W and has the weights `data`.
    fn risk(&self, data: &[N]) -> N {
        dot(
            &self.output,
            &self
                .loss
                .iter()
                .map(|row| dot(data, row))
                .collect::<Vec<_>>(),
        )
    }

    pub fn test_loss(&self) -> N {
        self.risk(&self.test)
    }

    /// The expected loss of W on one of its own samples.
    pub fn sample_loss(&self, sample: usize) -> N {
        dot(&self.joint(sample), &self.loss.concat())
    }

    pub fn train_loss(&self) -> N {
        let samples = self.posteriors.len();
        let total = (0..samples).fold(N::integer(0), |sum, sample| {
            sum.add(&self.sample_loss(sample))
        });
        total.div(&N::integer(samples as i64))
    }

    /// (2): the test risk less the expected training loss.
    pub fn gap(&self) -> N {
        self.test_loss().sub(&self.train_loss())
    }

    /// (3): the test risk less the risk under the training law.
    pub fn pp_gap(&self) -> N {
        let shift: Vec<N> = self
            .test
            .iter()
            .zip(&self.train)
            .map(|(mu, nu)| mu.sub(nu))
            .collect();
        self.risk(&shift)
    }

    /// The centred loss E_μ ℓ(w,Z) - ℓ(w,z), with a row for each hypothesis w. Where
    /// μ(z) = 0, the entry is 0.
    pub fn centred(&self) -> impl Iterator<Item = Vec<N>> {
        let centre = |row: &Vec<N>| {
            let mean = dot(&self.test, row);
            row.iter()
                .zip(&self.test)
                .map(|(loss, mu)| {
                    // A value that μ never produces gets 0, which no largest deviation can notice.
                    if mu.is_zero() {
                        N::integer(0)
                    } else {
                        mean.sub(loss)
                    }
                })
                .collect()
        };
        self.loss.iter().map(centre)
    }

    /// The largest variance of the loss under μ.
    pub fn loss_variance(&self) -> N {
        largest(self.centred().map(|row| {
            dot(
                &self.test,
                &row.iter().map(|value| value.powi(2)).collect::<Vec<_>>(),
            )
        }))
    }

    /// The largest log E exp(t (E ℓ - ℓ)) of a hypothesis, under μ. By Jensen, none is negative.
    pub fn loss_cumulant(&self, t: &N) -> N {
        largest(self.centred().map(|row| {
            let tilted = Vec::from_iter(row.iter().map(|value| t.mul(value).exp()));
            dot(&self.test, &tilted).log()
        }))
    }

    /// The most by which a loss falls below its mean, under μ.
    pub fn loss_drop(&self) -> N {
        largest(self.centred().flatten())
    }

    /// The largest range of a hypothesis's loss on the support of μ.
    pub fn loss_spread(&self) -> N {
        largest(
            self.centred()
                .map(|row| largest(row.iter().cloned()).add(&largest(row.iter().map(N::neg)))),
        )
    }

    /// The least Lipschitz constant of the loss under the Hamming metric on the data, or on the
    /// hypotheses.
    pub fn hamming_lipschitz(&self, of_data: bool) -> N {
        // All distances are 1, so the constant is the greatest entry of a line less its least.
        let range = |line: Vec<&N>| {
            largest(line.iter().map(|v| v.sub(line[0])))
                .add(&largest(line.iter().map(|v| line[0].sub(v))))
        };
        match of_data {
            true => largest(self.loss.iter().map(|row| range(row.iter().collect()))),
            false => largest(
                (0..self.train.len()).map(|z| range(self.loss.iter().map(|row| &row[z]).collect())),
            ),
        }
    }

    /// The mean square change in the loss of W when its own sample is replaced by a fresh one.
    pub fn loss_jump(&self, sample: usize) -> N {
        let jump = |row: &Vec<N>, loss: &N| {
            dot(
                &self.train,
                &row.iter()
                    .map(|fresh| fresh.sub(loss).powi(2))
                    .collect::<Vec<_>>(),
            )
        };
        dot(
            &self.joint(sample),
            &self
                .loss
                .iter()
                .flat_map(|row| row.iter().map(move |loss| jump(row, loss)))
                .collect::<Vec<_>>(),
        )
    }

    /// The joint law of (R_i, Δ) and the product of its marginals, where Δ = ℓ(W,Z_i⁻) - ℓ(W,Z_i⁺).
    pub fn loss_difference(&self, sample: usize) -> Result<LawPair<N>, Fault> {
        let (data, posteriors) = (0..self.train.len(), &self.posteriors[sample]);
        if !Self::has_small_super_sample(1, data.len(), self.loss.len()) {
            return Err(Fault::OutOfDomain("a sum over too many pairs of values"));
        }

        // The probability of each value of Δ, given R_i = + and given R_i = -.
        let mut masses = BTreeMap::new();
        for (w, row) in self.loss.iter().enumerate() {
            for pair in data.clone().flat_map(|a| data.clone().map(move |b| [a, b])) {
                let weight = self.train[pair[0]].mul(&self.train[pair[1]]);
                let difference = row[pair[1]].sub(&row[pair[0]]).as_letter();
                let sums = masses
                    .entry(difference.ok_or(Fault::Undecided)?)
                    .or_insert_with(|| [0, 0].map(N::integer));
                for (sum, trained_on) in sums.iter_mut().zip(pair) {
                    *sum = sum.add(&weight.mul(&posteriors[trained_on][w]));
                }
            }
        }

        let half = N::integer(1).div(&N::integer(2));
        let given =
            |sign: usize| Vec::from_iter(masses.values().map(|by_sign| by_sign[sign].clone()));
        Ok(channel(&[half.clone(), half], &[given(0), given(1)]))
    }

    /// The laws of (W, Z^n) and of the product of its marginals.
    pub fn whole(&self) -> Option<LawPair<N>> {
        let sequences =
            || (0..self.n).fold(vec![N::integer(1)], |law, _| product(&law, &self.train));
        self.whole
            .clone()
            .or_else(|| Some(channel(&sequences(), self.algorithm.as_ref()?)))
    }

    /// The probability of each value of the pair Z_i±, and given it, the law of (R_i, W) and the
    /// product of its marginals. The two orders of a pair give the same divergences, and are taken
    /// together.
    pub fn given_own_pair(&self, sample: usize) -> impl Iterator<Item = (N, LawPair<N>)> {
        let (rows, half) = (&self.posteriors[sample], N::integer(1).div(&N::integer(2)));
        let pairs = (0..rows.len()).flat_map(|a| (0..=a).map(move |b| (a, b)));
        pairs
            .filter(|&(a, b)| !self.train[a].is_zero() && !self.train[b].is_zero())
            .map(move |(a, b)| {
                let weight = self.train[a].mul(&self.train[b]);
                // With two equal values, the sign R_i changes nothing, and the two laws are equal.
                if a == b {
                    return (weight, [vec![N::integer(1)], vec![N::integer(1)]]);
                }
                (
                    weight.mul(&N::integer(2)),
                    channel(
                        &[half.clone(), half.clone()],
                        &[rows[a].clone(), rows[b].clone()],
                    ),
                )
            })
    }

    /// As `given_own_pair`, given all n pairs: the laws of (R_i, W) for one sample, or of (R^n, W)
    /// for `None`.
    pub fn given_all_pairs(
        &self,
        sample: Option<usize>,
    ) -> Option<impl Iterator<Item = (N, LawPair<N>)>> {
        let values = self.train.len();
        let algorithm = self
            .algorithm
            .as_ref()
            .filter(|_| Self::has_small_super_sample(self.n, values, self.output.len()))?;

        let possible = |z: &usize| !self.train[*z].is_zero();
        let pairs: Vec<[usize; 2]> = (0..values)
            .filter(possible)
            .flat_map(|a| (0..=a).filter(possible).map(move |b| [a, b]))
            .collect();
        let uniform = |count: usize| vec![N::integer(1).div(&N::integer(count as i64)); count];
        Some((0..pairs.len().pow(self.n as u32)).map(move |index| {
            // The digits of `index` choose the n pairs.
            let chosen: Vec<[usize; 2]> = (0..self.n)
                .map(|i| pairs[index / pairs.len().pow(i as u32) % pairs.len()])
                .collect();

            // An unordered pair of different values stands for both of its orders.
            let weight = chosen.iter().fold(N::integer(1), |weight, &[a, b]| {
                weight
                    .mul(&self.train[a])
                    .mul(&self.train[b])
                    .mul(&N::integer(1 + i64::from(a != b)))
            });

            // Bit i of `signs` is R_i: it says which value of pair i the algorithm is trained on.
            let row = |signs: usize| {
                algorithm[chosen
                    .iter()
                    .enumerate()
                    .fold(0, |row, (i, pair)| row * values + pair[signs >> i & 1])]
                .clone()
            };
            let rows: NumberRows<N> = match sample {
                None => (0..1 << self.n).map(row).collect(),
                // The law of W given R_i is the average over the other signs.
                Some(i) => (0..2)
                    .map(|sign| {
                        (0..1 << self.n)
                            .filter(|signs| signs >> i & 1 == sign)
                            .map(row)
                            .collect::<NumberRows<N>>()
                    })
                    .map(|rows| mixture(&uniform(rows.len()), &rows))
                    .collect(),
            };

            (weight, channel(&uniform(rows.len()), &rows))
        }))
    }
}
