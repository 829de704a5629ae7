//! Theorem 1 in the form of Corollary 1: the best law η, with W-marginal P_W, between P_i and P_W ×
//! μ.
//!
//! By the KKT conditions, each row of the best η is P_i(·|w) with its ratio to μ clipped to a
//! window. The window's width is common to all rows, and its place makes the row sum to 1. So one
//! number is searched for in floats; the rows are then rounded to rationals, and their cost is
//! certified.

use pinsker_evaluate::divergence::Metric;
use pinsker_evaluate::interval::{Certified, Fault, Real, Value};
use pinsker_evaluate::names;
use pinsker_evaluate::{Learning, dot};
use pinsker_kernel::exact::Exhausted;
use rug::Rational;

use super::table::BoundValue;
use crate::search::numeric::{from_float, simplest_between};

type Enclosed = Value<Certified>;

/// The law of Z_i given one hypothesis that can be output.
struct Conditional {
    weight: Certified,
    row: Vec<Certified>,
    rough_weight: f64,
    rough_row: Vec<f64>,
}

struct SampleLaws<'a> {
    conditionals: Vec<Conditional>,
    test: &'a [Certified],
    rough_test: Vec<f64>,
}

/// The upper end of the window, from its lower end.
type Window<'a> = &'a dyn Fn(f64) -> f64;

/// The point in `[lo, hi]` at which `is_low` stops holding.
fn threshold(mut lo: f64, mut hi: f64, steps: usize, is_low: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..steps {
        let middle = (lo + hi) / 2.0;
        if is_low(middle) {
            lo = middle;
        } else {
            hi = middle;
        }
    }
    hi
}

impl<'a> SampleLaws<'a> {
    fn new(laws: &'a Learning<Certified>, sample: usize) -> SampleLaws<'a> {
        let rough = |row: &[Certified]| row.iter().map(Certified::rough).collect();
        let conditional = |(joint, weight): (&[Certified], &Certified)| {
            let row: Vec<Certified> = joint.iter().map(|mass| mass.div(weight)).collect();
            Conditional {
                rough_weight: weight.rough(),
                rough_row: rough(&row),
                weight: weight.clone(),
                row,
            }
        };
        let joint = laws.joint(sample);
        let conditionals = joint
            .chunks(laws.test.len())
            .zip(&laws.output)
            .filter(|(_, weight)| !weight.is_zero())
            .map(conditional)
            .collect();
        SampleLaws {
            conditionals,
            test: &laws.test,
            rough_test: rough(&laws.test),
        }
    }

    /// Rows of negligible weight are not worth a search.
    fn weighty(&self) -> impl Iterator<Item = &Conditional> {
        self.conditionals
            .iter()
            .filter(|conditional| conditional.rough_weight > 1e-40)
    }

    /// The ratios of a row to μ, clipped. Where μ is 0, the ratio is at the top of the window.
    fn clipped(&self, conditional: &Conditional, window: Window) -> Vec<f64> {
        let ratios = |lo: f64| {
            conditional
                .rough_row
                .iter()
                .zip(&self.rough_test)
                .map(move |(p, mu)| (p / mu).min(window(lo)).max(lo))
        };
        let mass = |lo: f64| {
            ratios(lo)
                .zip(&self.rough_test)
                .map(|(ratio, mu)| ratio * mu)
                .sum::<f64>()
        };
        // The mass of the row grows with the lower end of the window, and must be 1.
        ratios(threshold(0.0, 1.0, 54, |lo| mass(lo) < 1.0)).collect()
    }

    /// The mean over the rows of a function of a clipped ratio, the mass of P and that of μ, summed
    /// over the data.
    fn rough_mean(&self, window: Window, summand: impl Fn(f64, f64, f64) -> f64) -> f64 {
        let row = |conditional: &Conditional| {
            self.clipped(conditional, window)
                .iter()
                .zip(&conditional.rough_row)
                .zip(&self.rough_test)
                .map(|((ratio, p), mu)| summand(*ratio, *p, *mu))
                .sum::<f64>()
        };
        self.weighty()
            .map(|conditional| conditional.rough_weight * row(conditional))
            .sum()
    }

    /// The clipped ratios of each row as rationals, and the row of η that they give.
    fn rounded(&self, window: Window) -> Vec<[Vec<Certified>; 2]> {
        let simple = |ratio: &f64| {
            Certified::Exact(simplest_between(
                &from_float(ratio * (1.0 - 4e-16)),
                &from_float(ratio * (1.0 + 4e-16)),
            ))
        };
        let round = |conditional: &Conditional| {
            let ratios: Vec<Certified> = match conditional.rough_weight > 1e-40 {
                true => self
                    .clipped(conditional, window)
                    .iter()
                    .map(simple)
                    .collect(),
                false => vec![Certified::integer(1); self.test.len()],
            };

            // Rounding has spoilt the sum, so the row is normalised exactly. Any such η gives a
            // valid bound.
            let total = dot(&ratios, self.test);
            let row = ratios
                .iter()
                .zip(self.test)
                .map(|(ratio, mu)| ratio.mul(mu).div(&total))
                .collect();
            [ratios, row]
        };
        self.conditionals.iter().map(round).collect()
    }

    fn mean<T>(&self, rows: &[T], value: impl Fn(&Conditional, &T) -> Enclosed) -> Enclosed {
        self.conditionals
            .iter()
            .zip(rows)
            .map(|(conditional, row)| {
                Value::Finite(conditional.weight.clone()) * value(conditional, row)
            })
            .sum()
    }

    /// `cost` at the rounded η, at η = P_i and at η = P_W × μ, whichever is least.
    fn least(
        &self,
        rounded: &[[Vec<Certified>; 2]],
        cost: impl Fn(&[&[Certified]]) -> Result<Enclosed, Exhausted>,
    ) -> Result<Enclosed, Exhausted> {
        let candidates: [Vec<&[Certified]>; 3] = [
            rounded.iter().map(|[_, row]| &row[..]).collect(),
            self.conditionals
                .iter()
                .map(|conditional| &conditional.row[..])
                .collect(),
            vec![self.test; rounded.len()],
        ];

        let mut least = Value::INFINITY;
        for rows in &candidates {
            match cost(rows)? {
                // 0 * inf, for a constant loss and an infinite divergence, is no bound.
                Value::Fault(_) => {}
                cost => least = least.min(cost),
            }
        }
        Ok(least)
    }

    /// The mean over the rows of the sum of `μ f(η/μ)`, for a generator that grows faster than
    /// linearly.
    fn divergence(
        &self,
        rows: &[&[Certified]],
        generator: impl Fn(Certified) -> Certified,
    ) -> Enclosed {
        let letter = |(eta, mu): (&Certified, &Certified)| match mu.is_zero() {
            true if eta.is_zero() => Value::integer(0),
            true => Value::INFINITY,
            false => Value::Finite(mu.mul(&generator(eta.div(mu)))),
        };
        self.mean(rows, |_, row| row.iter().zip(self.test).map(letter).sum())
    }

    fn distance(&self, rows: &[&[Certified]], metric: &Metric) -> Result<Enclosed, Exhausted> {
        let distances: Vec<Certified> = self
            .conditionals
            .iter()
            .zip(rows)
            .map(|(conditional, row)| metric.wasserstein(&conditional.row, row))
            .collect::<Result<_, _>>()?;
        Ok(self.mean(&distances, |_, distance| Value::Finite(distance.clone())))
    }
}

fn average(values: Vec<Enclosed>) -> Enclosed {
    let count = Value::integer(values.len() as i64);
    values.into_iter().sum::<Enclosed>() / count
}

/// The least `(b-a) TV(P_i, η) + sqrt(v χ²(η ‖ P_W × μ))`, between a dual bound and the cost of one
/// η.
pub fn tv_and_chi2(laws: &Learning<Certified>, width: &Rational) -> BoundValue {
    let Value::Finite(variance) = laws.quantity(names::LOSS_VARIANCE) else {
        return BoundValue::Value(Value::Fault(Fault::Undecided));
    };
    let width = Certified::rational(width);
    let ends = |sample: usize| {
        let sample = SampleLaws::new(laws, sample);

        // At the optimum, the clipped ratio times (b-a)/span has variance v under Q.
        let is_narrow = |log_span: f64| {
            let span = log_span.exp();
            sample.rough_mean(&|lo| lo + span, |ratio, _, mu| mu * (ratio - 1.0).powi(2))
                * (width.rough() / span).powi(2)
                > variance.rough()
        };
        let span = threshold(-20.0, 200.0, 58, is_narrow).exp();
        let rounded = sample.rounded(&|lo| lo + span);

        let cost = |rows: &[&[Certified]]| {
            let chi2 = sample.divergence(rows, |ratio| ratio.sub(&Certified::integer(1)).powi(2));
            let tv = sample.distance(rows, &Metric::hamming())?;
            Ok(Value::Finite(width.clone()) * tv + (Value::Finite(variance.clone()) * chi2).root())
        };
        let upper = sample
            .least(&rounded, cost)
            .unwrap_or(Value::Fault(Fault::Undecided));

        // For u with range at most b-a on each row and variance at most v under Q, every η costs at
        // least E_P u - E_Q u: the first part by TV's dual form, and the second by Cauchy-Schwarz.
        let ratios: Vec<&Vec<Certified>> = rounded.iter().map(|[ratios, _]| ratios).collect();
        let gain = sample.mean(&ratios, |conditional, u| {
            Value::Finite(dot(&conditional.row, u).sub(&dot(sample.test, u)))
        });
        let spread = sample.mean(&ratios, |_, u| {
            let mean = dot(sample.test, u);
            let squares: Vec<_> = u.iter().map(|u| u.sub(&mean).powi(2)).collect();
            Value::Finite(dot(sample.test, &squares))
        });
        let mut widest = Certified::integer(0);
        for u in &ratios {
            let most = u.iter().fold(u[0].clone(), |most, value| most.max(value));
            let minus_least = u
                .iter()
                .fold(u[0].neg(), |most, value| most.max(&value.neg()));
            widest = widest.max(&most.add(&minus_least));
        }
        let widest = Value::Finite(widest);

        // The clipped ratios are scaled down until they meet both conditions.
        let by_variance = if spread.sign().is_some_and(|sign| sign.is_eq()) {
            Value::integer(0)
        } else {
            (spread / Value::Finite(variance.clone())).root()
        };
        let lower = match gain / (widest / Value::Finite(width.clone())).max(by_variance) {
            Value::Finite(lower) => Value::Finite(lower.max(&Certified::integer(0))),
            _ => Value::integer(0),
        };

        // The indicator of the values that μ never takes is such a u even when v = 0.
        let unseen: Vec<Certified> = sample
            .test
            .iter()
            .map(|mu| Certified::integer(mu.is_zero().into()))
            .collect();
        let singular = sample.mean(&ratios, |conditional, _| {
            Value::Finite(width.mul(&dot(&conditional.row, &unseen)))
        });
        (lower.max(singular), upper)
    };

    let (lower, upper) = (0..laws.posteriors.len()).map(ends).unzip();
    BoundValue::Between([average(lower), average(upper)])
}

/// `L E_W W1(P_i(·|W), η(·|W)) + sqrt(2σ² KL(η ‖ P_W × μ))`, with Hoeffding's σ, at the η that is
/// best under the Hamming metric.
pub fn wasserstein_and_kl(
    laws: &Learning<Certified>,
    metric: &Metric,
    lipschitz: &Rational,
) -> Result<BoundValue, Exhausted> {
    let [Value::Finite(spread), Value::Finite(swing)] =
        [names::LOSS_SPREAD, names::LIPSCHITZ_IN_DATA].map(|name| laws.quantity(name))
    else {
        return Err(Exhausted);
    };
    let swing = swing.rough();
    let value = |sample: usize| {
        let sample = SampleLaws::new(laws, sample);

        // At the optimum, the log of the window's ratio is 4 swing sqrt(KL/2) / spread.
        let is_narrow = |log_span: f64| {
            let stretch = log_span.exp().exp();
            let kl = sample.rough_mean(&|lo| lo * stretch, |ratio, _, mu| {
                mu * (ratio * ratio.ln() - ratio + 1.0)
            });
            4.0 * swing * (kl.max(0.0) / 2.0).sqrt() > log_span.exp() * spread.rough()
        };
        let stretch = threshold(-8.0, 3.4, 30, is_narrow).exp().exp();

        sample.least(&sample.rounded(&|lo| lo * stretch), |rows| {
            // The generator x log x - x + 1, which is 1 at 0.
            let one = Certified::integer(1);
            let kl = sample.divergence(rows, |ratio| {
                if ratio.is_zero() {
                    one.clone()
                } else {
                    ratio.mul(&ratio.log().sub(&one)).add(&one)
                }
            });
            Ok(
                Value::Finite(Certified::rational(lipschitz)) * sample.distance(rows, metric)?
                    + Value::Finite(spread.clone()) * (kl / Value::integer(2)).root(),
            )
        })
    };

    let values = (0..laws.posteriors.len()).map(value);
    Ok(BoundValue::Value(average(
        values.collect::<Result<_, _>>()?,
    )))
}
