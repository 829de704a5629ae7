//! Unconstrained coordinates on a log scale, in which instances are drawn and moved.

use pinsker_evaluate::interval::{Estimate, to_rug};
use pinsker_evaluate::{Instance, Shape};
use pinsker_kernel::language::{Domain, Range};
use rug::{Float, Rational};

use crate::search::numeric::float;

/// No coordinate goes further, which keeps witnesses to a few hundred digits.
const LIMIT: f64 = 650.0;

/// A variable is a logit or a logarithm within its range, and a mass is a log-weight. An infinite
/// coordinate is a closed end, or a zero mass.
#[derive(Clone, Debug)]
pub struct Coordinates {
    pub shape: Shape,
    pub variables: Vec<f64>,
    pub laws: Vec<Vec<f64>>,
}

fn clamped(coordinate: f64) -> f64 {
    coordinate.clamp(-LIMIT, LIMIT)
}

/// Log-weights relative to the largest. A law with no weight at all is taken as uniform.
fn relative(law: &[f64]) -> impl Iterator<Item = f64> {
    let most = law.iter().copied().fold(f64::MIN, f64::max);
    law.iter().map(move |weight| {
        if most == f64::MIN {
            0.0
        } else if weight.is_finite() {
            clamped(weight - most)
        } else {
            *weight
        }
    })
}

impl Coordinates {
    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut f64> {
        self.variables
            .iter_mut()
            .chain(self.laws.iter_mut().flatten())
    }

    /// Changes the coordinate with this index in `all_mut`, if there is one.
    pub fn change(&mut self, index: usize, change: impl FnOnce(f64) -> f64) {
        if let Some(u) = self.all_mut().nth(index) {
            *u = change(*u);
        }
    }

    /// The instance in `f64`. `ends` holds the ends of each variable's range.
    pub fn estimate(&self, ends: &[[Option<f64>; 2]]) -> Instance<Estimate> {
        let rounded = |value: f64| Estimate {
            value,
            error: 2.0 * f64::EPSILON * value.abs(),
        };
        let variable = |(&u, ends): (&f64, &[Option<f64>; 2])| match *ends {
            // The logistic function, measured from the nearer end so that nothing cancels.
            [Some(lo), Some(hi)] if u <= 0.0 => lo + (hi - lo) / (1.0 + (-u).exp()),
            [Some(lo), Some(hi)] => hi - (hi - lo) / (1.0 + u.exp()),
            [Some(lo), None] => lo + u.exp(),
            [None, Some(hi)] => hi - (-u).exp(),
            [None, None] => u.sinh(),
        };

        let law = |law: &Vec<f64>| {
            let total: f64 = relative(law).map(f64::exp).sum();
            relative(law)
                .map(|weight| rounded(weight.exp() / total))
                .collect()
        };

        let variables = self
            .variables
            .iter()
            .zip(ends)
            .map(variable)
            .map(rounded)
            .collect();
        Instance {
            variables,
            shape: self.shape.clone(),
            laws: self.laws.iter().map(law).collect(),
        }
    }

    /// The instance, with each weight rounded to `bits` bits.
    pub fn exact(&self, domain: &Domain, bits: u32) -> Instance<Rational> {
        let short = |value: f64| {
            Float::with_val(bits, value)
                .to_rational()
                .unwrap_or_default()
        };

        let variable = |(&u, (_, range)): (&f64, &(_, Range))| {
            let (lo, hi) = (range.lower().map(to_rug), range.upper().map(to_rug));
            let odds = short(clamped(u).exp());
            match (lo, hi) {
                (Some(lo), _) if u == f64::NEG_INFINITY => lo,
                (_, Some(hi)) if u == f64::INFINITY => hi,
                (Some(lo), Some(hi)) => (hi * &odds + lo) / (odds + 1u8),
                (Some(lo), None) => lo + odds,
                (None, Some(hi)) => hi - odds.recip(),
                (None, None) => short(clamped(u).sinh()),
            }
        };

        let law = |law: &Vec<f64>| {
            let weights: Vec<Rational> = relative(law).map(|weight| short(weight.exp())).collect();
            // Exact division makes the masses sum to 1.
            let total: Rational = weights.iter().sum();
            weights.into_iter().map(|weight| weight / &total).collect()
        };

        let variables = self
            .variables
            .iter()
            .zip(&domain.ranges)
            .map(variable)
            .collect();
        Instance {
            variables,
            shape: self.shape.clone(),
            laws: self.laws.iter().map(law).collect(),
        }
    }
}

/// The lower and the upper end of each variable's range, where it is finite.
pub fn ends(domain: &Domain) -> Vec<[Option<f64>; 2]> {
    domain
        .ranges
        .iter()
        .map(|(_, range)| [range.lower().map(float), range.upper().map(float)])
        .collect()
}
