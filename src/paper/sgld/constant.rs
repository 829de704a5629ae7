//! The mean over the paths when every step has the same weight: only the number of uses is random.

use std::collections::BTreeMap;

use pinsker_evaluate::interval::{Certified, Real, Value, precision};
use pinsker_kernel::exact::{Exhausted, meter};
use rug::Rational;

use super::curves::Curve;
use super::run::{Sampling, Sgld};

/// The law of the number of steps that use one sample, and the probability that it leaves out.
fn uses(run: &Sgld) -> Result<(Vec<(u64, Certified)>, Certified), Exhausted> {
    let (n, steps, zero) = (run.n, run.steps, Certified::integer(0));
    let share = |samples: u64| Certified::Exact(Rational::from((samples, n)));
    match &run.sampling {
        Sampling::Path(path) => {
            let tally = |items: &mut dyn Iterator<Item = u64>| {
                items.fold(BTreeMap::new(), |mut counts, item| {
                    (*counts.entry(item).or_insert(0u64) += 1, counts).1
                })
            };
            // First the uses of each sample, and then the samples with each number of uses.
            let by_uses = tally(&mut tally(&mut path.iter().copied()).into_values());
            Ok((
                by_uses
                    .into_iter()
                    .map(|(uses, samples)| (uses, share(samples)))
                    .collect(),
                zero,
            ))
        }
        Sampling::Replacement if n > 1 => {
            // Beyond this window the binomial's tails are below the precision; what they weigh is
            // still counted.
            let (mean, depth) = (steps as f64 / n as f64, f64::from(precision()));
            let reach = (2.0 * mean * depth).sqrt() + depth;
            let (first, last) = (
                (mean - reach).max(0.0) as u64,
                ((mean + reach) as u64).min(steps),
            );
            let mut mass = Certified::binomial(steps, first)
                .mul(&share(1).powi(first as i64))
                .mul(&share(n - 1).powi((steps - first) as i64));
            let (mut law, mut rest) = (Vec::new(), Certified::integer(1));
            for k in first..=last {
                meter::charge(20)?;
                rest = rest.sub(&mass);
                // Each binomial mass follows from the one before it.
                let next = mass.mul(&Certified::Exact(
                    Rational::from((steps - k, k + 1)) / (n - 1),
                ));
                law.push((k, std::mem::replace(&mut mass, next)));
            }
            Ok((
                law,
                if (first, last) == (0, steps) {
                    zero
                } else {
                    rest.max(&zero)
                },
            ))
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
        for (uses, mass) in law
            .iter()
            .filter(|(_, mass)| curve != Curve::Theorem4 && !mass.is_zero())
        {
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
