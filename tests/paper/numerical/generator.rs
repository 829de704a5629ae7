//! Six generators of Table I, with their divergences (4) and cumulant generating functions (6).

use std::f64::consts::LN_2;

use fastrand::Rng;

use super::law::{mean, normalised};
use super::optimum::{minimum, threshold};
use super::tally::TOLERANCE;

/// A generator with f(1) = f'(1) = 0 that meets condition (34).
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Generator {
    Kl,
    ChiSquared,
    Hellinger,
    ReverseKl,
    JensenShannon,
    LeCam,
}

use Generator::{ChiSquared, Hellinger, JensenShannon, Kl, LeCam, ReverseKl};

pub fn x_log_x(x: f64) -> f64 {
    if x == 0.0 { 0.0 } else { x * x.ln() }
}

impl Generator {
    pub fn random(rng: &mut Rng) -> Self {
        [Kl, ChiSquared, Hellinger, ReverseKl, JensenShannon, LeCam][rng.usize(..6)]
    }

    pub fn at(self, x: f64) -> f64 {
        let value = match self {
            Kl => x_log_x(x) - (x - 1.0),
            ChiSquared => (x - 1.0).powi(2),
            Hellinger => (x.sqrt() - 1.0).powi(2),
            ReverseKl => (x - 1.0) - x.ln(),
            JensenShannon => x_log_x(x) / 2.0 - x_log_x((x + 1.0) / 2.0),
            LeCam => (x - 1.0).powi(2) / (4.0 * (x + 1.0)),
        };
        // Rounding can give a negative value near 1, and the bounds take square roots.
        value.abs()
    }

    pub fn derivative(self, x: f64) -> f64 {
        match self {
            Kl => x.ln(),
            ChiSquared => 2.0 * (x - 1.0),
            Hellinger => 1.0 - 1.0 / x.sqrt(),
            ReverseKl => 1.0 - 1.0 / x,
            JensenShannon => (2.0 * x / (x + 1.0)).ln() / 2.0,
            LeCam => 0.25 - (x + 1.0).powi(-2),
        }
    }

    /// f''(1).
    pub fn curvature(self) -> f64 {
        match self {
            ChiSquared => 2.0,
            Kl | ReverseKl => 1.0,
            Hellinger => 0.5,
            JensenShannon | LeCam => 0.25,
        }
    }

    /// f'(∞).
    pub fn recession(self) -> f64 {
        match self {
            Kl | ChiSquared => f64::INFINITY,
            Hellinger | ReverseKl => 1.0,
            JensenShannon => LN_2 / 2.0,
            LeCam => 0.25,
        }
    }

    /// f*(y), for y < f'(∞). It is constant below f'(0), where x = 0 attains the supremum.
    pub fn conjugate(self, y: f64) -> f64 {
        let y = y.max(self.derivative(0.0));
        match self {
            Kl => y.exp_m1(),
            ChiSquared => y + y * y / 4.0,
            Hellinger => y / (1.0 - y),
            ReverseKl => -(1.0 - y).ln(),
            JensenShannon => -(2.0 - (2.0 * y).exp()).ln() / 2.0,
            LeCam => 1.0 - y - (1.0 - 4.0 * y).sqrt(),
        }
    }

    /// (f*)'(y), for y < f'(∞).
    pub fn conjugate_slope(self, y: f64) -> f64 {
        match self {
            Kl => y.exp(),
            ChiSquared => (1.0 + y / 2.0).max(0.0),
            Hellinger => (1.0 - y).powi(-2),
            ReverseKl => 1.0 / (1.0 - y),
            JensenShannon => 1.0 / (2.0 * (-2.0 * y).exp() - 1.0),
            LeCam => (1.0 / (0.25 - y).sqrt() - 1.0).max(0.0),
        }
    }

    /// D_f(P‖Q).
    pub fn divergence(self, p: &[f64], q: &[f64]) -> f64 {
        let mut total = 0.0;
        for (&p, &q) in p.iter().zip(q) {
            if q > 0.0 {
                total += q * self.at(p / q);
            } else if p > 0.0 {
                total += p * self.recession();
            }
        }
        total
    }

    /// An interval that holds the best λ of (6). At that λ the density (f*)'(g - λ) has mean 1, so
    /// it is at most 1/Q(x) at each letter x, and at least 1 at some letter.
    fn multiplier_range(self, q: &[f64], g: &[f64]) -> (f64, f64) {
        let (mut low, mut high) = (f64::NEG_INFINITY, f64::NEG_INFINITY);
        for (&mass, &value) in q.iter().zip(g) {
            if mass > 0.0 {
                low = low.max(value - self.derivative(1.0 / mass));
                high = high.max(value);
            }
        }
        (low, high)
    }

    /// The law with the density (f*)'(g - λ) of (80), for the λ that solves (81).
    pub fn tilted(self, q: &[f64], g: &[f64]) -> Vec<f64> {
        let mass_at = |x: usize, lambda: f64| {
            if q[x] > 0.0 {
                q[x] * self.conjugate_slope(g[x] - lambda)
            } else {
                0.0
            }
        };
        let masses = |lambda: f64| (0..q.len()).map(move |x| mass_at(x, lambda));

        let (low, high) = self.multiplier_range(q, g);
        let lambda = threshold(low, high, |lambda| masses(lambda).sum::<f64>() <= 1.0);
        normalised(&Vec::from_iter(masses(lambda)))
    }

    /// An upper bound on Λ(g): the objective of (6) at the best λ found.
    pub fn cgf_from_above(self, q: &[f64], g: &[f64]) -> f64 {
        let (low, high) = self.multiplier_range(q, g);
        minimum(low, high, |lambda| {
            let mut objective = lambda;
            for (&mass, value) in q.iter().zip(g) {
                if mass > 0.0 {
                    objective += mass * self.conjugate(value - lambda);
                }
            }
            objective
        })
    }

    /// Λ(g), to within the tolerance on both sides, so that it may stand on either side of a claim.
    /// By Fenchel-Young, every law dominated by Q gives a lower bound.
    pub fn cgf(self, q: &[f64], g: &[f64]) -> f64 {
        let tilted = self.tilted(q, g);
        let lower = mean(&tilted, g) - self.divergence(&tilted, q);
        let upper = self.cgf_from_above(q, g);

        let is_narrow = (upper - lower).abs() <= TOLERANCE * (1.0 + upper.abs());
        assert!(
            is_narrow,
            "{self:?}: {lower} <= Λ({g:?}) <= {upper} under {q:?}"
        );
        upper
    }
}
