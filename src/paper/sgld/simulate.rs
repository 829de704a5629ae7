//! Runs the update (53) in floats, and estimates the gap by Monte Carlo. Nothing here is certified.

use std::time::Instant;

use fastrand::Rng;
use pinsker_error::Error;

use super::run::{Sampling, Sgld};

/// The most steps and samples that all the trials of one simulation may take together.
const MAX_WORK: u64 = 2_000_000_000;
const MAX_STEPS: u64 = 50_000_000;

/// A loss with its gradient, and the law of the data.
pub trait Task {
    /// One training or test example.
    type Datum;

    /// The starting point W_0.
    fn start(&self) -> Vec<f64>;

    /// Draws one example. Each call of `uniform` gives a new number in [0, 1).
    fn draw(&self, uniform: &mut dyn FnMut() -> f64) -> Self::Datum;

    /// The loss of the weights on one example. The bounds need it to be in [0, 1].
    fn loss(&self, weights: &[f64], datum: &Self::Datum) -> f64;

    /// Writes the gradient of the loss in the weights. The bounds need its norm to be at most L.
    fn gradient(&self, weights: &[f64], datum: &Self::Datum, gradient: &mut [f64]);
}

/// One weight, z = ±1 with equal probability, and the loss 1/2 - L w z clipped to [0, 1].
#[derive(Clone, Copy, Debug)]
pub struct ClippedLinear(f64);

impl Task for ClippedLinear {
    type Datum = f64;

    fn start(&self) -> Vec<f64> {
        vec![0.0]
    }

    fn draw(&self, uniform: &mut dyn FnMut() -> f64) -> f64 {
        if uniform() < 0.5 { -1.0 } else { 1.0 }
    }

    fn loss(&self, weights: &[f64], z: &f64) -> f64 {
        let ClippedLinear(lipschitz) = self;
        (0.5 - lipschitz * weights[0] * z).clamp(0.0, 1.0)
    }

    fn gradient(&self, weights: &[f64], z: &f64, gradient: &mut [f64]) {
        let ClippedLinear(lipschitz) = self;
        gradient[0] = if (lipschitz * weights[0]).abs() < 0.5 {
            -lipschitz * z
        } else {
            0.0
        };
    }
}

/// A Monte Carlo estimate of the gap, with training and test data from one law.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Simulation {
    /// The mean over the trials.
    pub gap: f64,
    /// The half-width of its 95% confidence interval, by the normal approximation.
    pub half_width: f64,
    /// The number of independent runs.
    pub trials: u64,
}

/// A standard normal draw, by Box and Muller's method.
fn normal(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (std::f64::consts::TAU * rng.f64()).cos()
}

impl Sgld {
    /// The loss that `--simulate` uses, with this run's Lipschitz constant.
    pub fn clipped_linear(&self) -> ClippedLinear {
        ClippedLinear(self.lipschitz.to_f64())
    }

    /// A number of trials that takes a second or two.
    pub fn default_trials(&self) -> u64 {
        (40_000_000 / (self.steps + 2 * self.n)).clamp(30, 20_000)
    }

    /// Trains `trials` times on new data. The same seed gives the same result.
    pub fn simulate(&self, task: &impl Task, trials: u64, seed: u64) -> Result<Simulation, Error> {
        Ok(self
            .simulate_until(task, trials, seed, None)?
            .expect("with no deadline, every trial is run"))
    }

    /// As `simulate`, with only the trials that start before the `deadline`. `None` if these are
    /// fewer than two.
    pub fn simulate_until(
        &self,
        task: &impl Task,
        trials: u64,
        seed: u64,
        deadline: Option<Instant>,
    ) -> Result<Option<Simulation>, Error> {
        let work = trials.saturating_mul(self.steps + 2 * self.n);
        if trials < 2 || work > MAX_WORK || self.steps.max(self.n) > MAX_STEPS {
            let limits = format!(
                "at least 2 trials, at most {MAX_STEPS} steps and samples in each, and at most \
                 {MAX_WORK} in all"
            );
            return Err(Error::new(format!(
                "{trials} trials would take {work} steps and samples; a simulation has {limits}"
            )));
        }

        let schedule = self.schedule.compiled()?;
        schedule.blocks(self.steps, &self.lipschitz)?;
        let schedule: Vec<[f64; 2]> = (1..=self.steps).map(|step| schedule.rough(step)).collect();

        let mut rng = Rng::with_seed(seed);
        // Welford's updates of the mean and of the sum of squares about it, which need no list of
        // the trials.
        let (mut done, mut gap, mut squares) = (0, 0.0, 0.0);
        while done < trials && deadline.is_none_or(|deadline| Instant::now() < deadline) {
            let one = self.trial(task, &schedule, &mut rng);
            done += 1;
            let deviation = one - gap;
            gap += deviation / done as f64;
            squares += deviation * (one - gap);
        }

        if done < 2 {
            return Ok(None);
        }
        let half_width = 1.96 * (squares / (done - 1) as f64 / done as f64).sqrt();
        Ok(Some(Simulation {
            gap,
            half_width,
            trials: done,
        }))
    }

    fn trial<T: Task>(&self, task: &T, schedule: &[[f64; 2]], rng: &mut Rng) -> f64 {
        let n = self.n as usize;
        let data: Vec<T::Datum> = (0..2 * n).map(|_| task.draw(&mut || rng.f64())).collect();
        let (train, test) = data.split_at(n);
        let mut weights = task.start();
        let mut gradient = vec![0.0; weights.len()];
        let mut order: Vec<usize> = (0..n).collect();

        for (step, [eta, sigma]) in schedule.iter().enumerate() {
            let sample = match &self.sampling {
                Sampling::Replacement => rng.usize(..n),
                Sampling::Path(path) => path[step] as usize - 1,
                Sampling::Shuffle => {
                    order.swap(step % n, rng.usize(step % n..n));
                    order[step % n]
                }
            };
            task.gradient(&weights, &train[sample], &mut gradient);
            for (weight, slope) in weights.iter_mut().zip(&gradient) {
                *weight += sigma * normal(rng) - eta * slope;
            }
        }

        test.iter()
            .zip(train)
            .map(|(fresh, seen)| task.loss(&weights, fresh) - task.loss(&weights, seen))
            .sum::<f64>()
            / n as f64
    }
}
