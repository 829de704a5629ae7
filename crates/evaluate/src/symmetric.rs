//! The laws of ERM and of the Gibbs algorithm, which see only the counts of the values in a sample.
//!
//! So the sum is over those *types*, and not over sequences. Types that give W the same law are
//! merged, which changes no divergence, since they have the same likelihood ratios.

use foldhash::HashMap;
use pinsker_kernel::exact::{Exhausted, meter};
use rug::{Integer, Rational};

use crate::interval::{Certified, Real};
use crate::learning::{Learning, NumberRows, mixture, product};

/// A learning problem whose algorithm is ERM or the Gibbs algorithm.
pub struct Symmetric<'a> {
    pub n: usize,
    pub train: &'a [Rational],
    pub loss: &'a NumberRows<Rational>,
    /// The inverse temperature of the Gibbs algorithm. ERM has none.
    pub beta: Option<&'a Rational>,
}

/// Some types that give W one law.
struct Class {
    law: Vec<Certified>,
    /// The sum over these types of weight times count, for each data value.
    counted: Vec<Certified>,
}

fn certified(numbers: &[Rational]) -> Vec<Certified> {
    numbers.iter().map(Certified::rational).collect()
}

fn divided(row: &[Certified], by: &Certified) -> Vec<Certified> {
    row.iter().map(|mass| mass.div(by)).collect()
}

fn total(numbers: &[Certified]) -> Certified {
    numbers
        .iter()
        .fold(Certified::integer(0), |sum, number| sum.add(number))
}

/// The laws of ERM in any arithmetic, from ν, μ and the prior. `None` unless all its numbers are
/// exact, since ERM must see its ties.
pub fn exact_erm<N: Real>(
    n: usize,
    [train, test, prior]: [&[N]; 3],
    loss: &[Vec<N>],
) -> Option<Learning<N>> {
    fn exact<N: Real>(row: &[N]) -> Option<Vec<Rational>> {
        row.iter().map(|number| number.exact().cloned()).collect()
    }
    let erm = Symmetric {
        n,
        train: &exact(train)?,
        loss: &loss.iter().map(|row| exact(row)).collect::<Option<_>>()?,
        beta: None,
    };
    let found = erm
        .laws(certified(&exact(test)?), certified(&exact(prior)?))
        .ok()?;

    let row = |row: &Vec<Certified>| Some(Vec::from_iter(exact(row)?.iter().map(N::rational)));
    let table = |rows: &[Vec<Certified>]| rows.iter().map(row).collect::<Option<NumberRows<N>>>();
    let [joint, independent] = found.whole.as_ref()?;
    Some(Learning {
        n,
        train: train.to_vec(),
        test: test.to_vec(),
        prior: prior.to_vec(),
        loss: loss.to_vec(),
        output: row(&found.output)?,
        posteriors: vec![table(&found.posteriors[0])?],
        algorithm: found.algorithm.as_deref().and_then(table),
        whole: Some([row(joint)?, row(independent)?]),
    })
}

impl Symmetric<'_> {
    /// The laws of the problem, at the precision in force.
    pub fn laws(
        &self,
        test: Vec<Certified>,
        prior: Vec<Certified>,
    ) -> Result<Learning<Certified>, Exhausted> {
        let (n, values, hypotheses) = (self.n, self.train.len(), self.loss.len());
        // `joint[z][w]` is P(Z_i = z, W = w), which by symmetry is the same for every i.
        let mut joint = vec![vec![Certified::integer(0); hypotheses]; values];
        let (mut weights, mut cells) = (Vec::new(), Vec::new());
        let (classes, scale) = self.classes(&prior)?;
        for Class { law, counted } in classes {
            meter::charge((hypotheses * values) as u64 * 4)?;
            // The probability of the class with Z_i = z, for each z.
            let shares = divided(&counted, &scale);
            for (sums, share) in joint
                .iter_mut()
                .zip(&shares)
                .filter(|(_, share)| !share.is_zero())
            {
                for (sum, mass) in sums.iter_mut().zip(&law) {
                    *sum = sum.add(&share.mul(mass));
                }
            }
            let weight = total(&shares);
            cells.extend(law.iter().map(|mass| weight.mul(mass)));
            weights.push(weight);
        }

        let (train, output) = (
            certified(self.train),
            mixture(&vec![Certified::integer(1); values], &joint),
        );
        // The law of W given Z_i = z. For a value of no mass any law will do, and P_W is taken.
        let posterior = |(row, mass): (&Vec<Certified>, &Certified)| match mass.is_zero() {
            true => output.clone(),
            false => divided(row, mass),
        };

        // The digits of `index`, in base `values`, are a sequence of samples.
        let sequence = |index: usize| {
            let mut counts = vec![0; values];
            (0..n).for_each(|i| counts[index / values.pow(i as u32) % values] += 1);
            self.law(&self.excesses(&counts, &prior), &prior)
        };
        let algorithm = Learning::<Certified>::has_small_super_sample(n, values, hypotheses)
            .then(|| (0..values.pow(n as u32)).map(sequence).collect());

        Ok(Learning {
            n,
            posteriors: vec![joint.iter().zip(&train).map(posterior).collect()],
            whole: Some([cells, product(&weights, &output)]),
            loss: self.loss.iter().map(|row| certified(row)).collect(),
            train,
            test,
            prior,
            output,
            algorithm,
        })
    }

    /// The classes of types, and the total of their `counted` over all classes and values.
    fn classes(&self, prior: &[Certified]) -> Result<(Vec<Class>, Certified), Exhausted> {
        let values = self.train.len();
        // Whole numbers multiply and add with no gcd, so a short common denominator is taken out.
        let short_multiple = |common: Integer, mass: &Rational| {
            Some(common.lcm(mass.denom())).filter(|multiple| multiple.significant_bits() <= 64)
        };
        let common = self.train.iter().try_fold(Integer::from(1), short_multiple);
        let common = Certified::Exact(common.map_or(1.into(), Rational::from));
        let masses = Vec::from_iter(certified(self.train).iter().map(|mass| mass.mul(&common)));

        let (mut classes, mut places) = (Vec::new(), HashMap::default());
        // The first type has all n samples equal, and so the multinomial coefficient 1.
        let (mut counts, mut coefficient) = (vec![0; values], Certified::integer(1));
        counts[0] = self.n;
        loop {
            meter::charge((self.loss.len() * values) as u64 * 4)?;
            let powers = counts
                .iter()
                .zip(&masses)
                .map(|(&count, mass)| mass.powi(count as i64));
            let weight = powers.fold(coefficient.clone(), |weight, power| weight.mul(&power));
            if !weight.is_zero() {
                let place = *places
                    .entry(self.excesses(&counts, prior))
                    .or_insert_with_key(|excesses| {
                        classes.push(Class {
                            law: self.law(excesses, prior),
                            counted: vec![Certified::integer(0); values],
                        });
                        classes.len() - 1
                    });
                for (sum, &count) in classes[place]
                    .counted
                    .iter_mut()
                    .zip(&counts)
                    .filter(|(_, count)| **count > 0)
                {
                    *sum = sum.add(&weight.mul(&Certified::integer(count as i64)));
                }
            }

            let Some(ratio) = next_type(&mut counts) else {
                let samples = Certified::integer(self.n as i64);
                return Ok((classes, common.powi(self.n as i64).mul(&samples)));
            };
            coefficient = coefficient.mul(&Certified::Exact(ratio));
        }
    }

    /// All that the algorithm sees of a type: by how much each hypothesis's total loss exceeds the
    /// least, or for ERM, whether it does.
    fn excesses(&self, counts: &[usize], prior: &[Certified]) -> Vec<Rational> {
        let total = |row: &Vec<Rational>| {
            let parts = row
                .iter()
                .zip(counts)
                .filter(|(loss, count)| **count > 0 && !loss.is_zero());
            parts
                .map(|(loss, &count)| loss.clone() * count)
                .sum::<Rational>()
        };
        let totals: Vec<Rational> = self.loss.iter().map(total).collect();

        // Gibbs never gives a hypothesis that the prior excludes.
        let possible = totals
            .iter()
            .zip(prior)
            .filter(|(_, prior)| self.beta.is_none() || !prior.is_zero());
        let least = possible
            .map(|(total, _)| total)
            .min()
            .cloned()
            .unwrap_or_default();

        let excess = |total: Rational| match self.beta {
            Some(_) => total - &least,
            None => u8::from(total > least).into(),
        };
        totals.into_iter().map(excess).collect()
    }

    /// The law of W.
    fn law(&self, excesses: &[Rational], prior: &[Certified]) -> Vec<Certified> {
        let weight = |(excess, prior): (&Rational, &Certified)| match self.beta {
            Some(beta) => Certified::Exact(-excess.clone() * beta / self.n)
                .exp()
                .mul(prior),
            None => Certified::integer(excess.is_zero().into()),
        };
        let weights = Vec::from_iter(excesses.iter().zip(prior).map(weight));
        divided(&weights, &total(&weights))
    }
}

/// Steps to the next way of counting, and gives the ratio of the two multinomial coefficients.
fn next_type(counts: &mut [usize]) -> Option<Rational> {
    let first = counts
        .iter()
        .position(|&count| count > 0)
        .filter(|first| first + 1 < counts.len())?;
    // One sample of the first value in use moves to the next value; the rest go back to value 0.
    let moved = std::mem::take(&mut counts[first]);
    counts[0] = moved - 1;
    counts[first + 1] += 1;
    Some(Rational::from((moved, counts[first + 1])))
}
