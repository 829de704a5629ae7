//! The mean over the paths when every step has the same weight: only the number of uses is random.

use std::collections::BTreeMap;

use pinsker_evaluate::interval::{Certified, Real, Value, precision};
use pinsker_kernel::exact::{Exhausted, meter};
use rug::Rational;

use super::curves::Curve;
use super::run::{Sampling, Sgld};

/// How often each item occurs.
fn counts(items: impl Iterator<Item = u64>) -> BTreeMap<u64, u64> {
    let mut counts = BTreeMap::new();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    counts
}

/// The law of the number of steps that use one sample, and the probability that it leaves out.
fn uses(run: &Sgld) -> Result<(Vec<(u64, Certified)>, Certified), Exhausted> {
    let Sgld { n, steps, .. } = *run;
    let zero = Certified::integer(0);
    let share = |samples: u64| Certified::Exact(Rational::from((samples, n)));

    match &run.sampling {
        Sampling::Path(path) => {
            let uses_by_sample = counts(path.iter().copied());
            let samples_by_uses = counts(uses_by_sample.into_values()).into_iter();
            let law = samples_by_uses.map(|(uses, samples)| (uses, share(samples)));
            Ok((law.collect(), zero))
        }
        Sampling::Replacement if n > 1 => {
            // Beyond this window the binomial's tails are below the precision; what they weigh is
            // still counted.
            let mean = steps as f64 / n as f64;
            let depth = f64::from(precision());
            let reach = (2.0 * mean * depth).sqrt() + depth;
            let first = (mean - reach).max(0.0) as u64;
            let last = ((mean + reach) as u64).min(steps);

            let mut mass = Certified::binomial(steps, first)
                .mul(&share(1).powi(first as i64))
                .mul(&share(n - 1).powi((steps - first) as i64));
            let mut law = Vec::new();
            let mut rest = Certified::integer(1);
            for k in first..=last {
                meter::charge(20)?;
                rest = rest.sub(&mass);
                // Each binomial mass follows from the one before it.
                let ratio = Rational::from((steps - k, k + 1)) / (n - 1);
                let next = mass.mul(&Certified::Exact(ratio));
                law.push((k, mass));
                mass = next;
            }

            let is_whole_law = first == 0 && last == steps;
            let left_out = if is_whole_law { zero } else { rest.max(&zero) };
            Ok((law, left_out))
        }
        // Every pass uses the sample once, and the last, partial, pass may.
        Sampling::Replacement | Sampling::Shuffle => Ok((
            vec![
                (steps / n, share(n - steps % n)),
                (steps / n + 1, share(steps % n)),
            ],
            zero,
        )),
    }
}

pub(super) fn expectations(
    run: &Sgld,
    weight: &Value<Certified>,
) -> Result<[Value<Certified>; 5], Exhausted> {
    let Value::Finite(weight) = weight else {
        return Ok(Curve::ALL.map(|_| weight.clone()));
    };

    let (law, left_out) = uses(run)?;
    let mut values = Curve::ALL.map(|_| Value::integer(0));
    for (value, curve) in values.iter_mut().zip(Curve::ALL) {
        let summand = curve.summand(weight);
        let after = |uses: &Certified| curve.of_sum(&summand.mul(uses));
        // The tail that was left out adds at most the bound for a sample that every step uses.
        let mut mean = Certified::integer(0)
            .up_to(&left_out.mul(&after(&Certified::integer(run.steps as i64))));
        for (uses, mass) in &law {
            if curve == Curve::Theorem4 || mass.is_zero() {
                continue;
            }
            meter::charge(300)?;
            mean = mean.add(&mass.mul(&after(&Certified::integer(*uses as i64))));
        }

        // Theorem 4 is linear in the number of uses.
        *value = Value::Finite(if curve == Curve::Theorem4 {
            after(&Certified::Exact(Rational::from((run.steps, run.n))))
        } else {
            mean
        });
    }
    Ok(values)
}
