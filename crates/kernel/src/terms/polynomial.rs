//! Polynomials over Z, for finding factors. Callers multiply the factors back, so none of this is
//! trusted.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use crate::exact::{Exhausted, gcd, meter};

/// The heuristic gcd gives up on integers longer than this.
const MAX_IMAGE_BITS: u64 = 60_000;
const PRIME: u64 = 2_147_483_647;

/// Nonzero coefficients by exponent vector.
#[derive(Clone, PartialEq, Eq, Default)]
pub struct Polynomial(pub BTreeMap<Vec<u32>, BigInt>);

impl Polynomial {
    pub fn add_summand(&mut self, exponents: Vec<u32>, coefficient: BigInt) {
        let sum = self.0.remove(&exponents).unwrap_or_default() + coefficient;
        if !sum.is_zero() {
            self.0.insert(exponents, sum);
        }
    }

    fn degree(&self, var: usize) -> u32 {
        self.0.keys().map(|e| e[var]).max().unwrap_or(0)
    }

    fn variables(&self) -> Vec<usize> {
        (0..self.0.keys().next().map_or(0, Vec::len))
            .filter(|&var| self.degree(var) > 0)
            .collect()
    }

    /// The gcd of the coefficients.
    fn content(&self) -> BigInt {
        self.0
            .values()
            .fold(BigInt::ZERO, |common, c| gcd(&common, c))
    }

    fn map(&self, change: impl Fn(&mut Vec<u32>, &BigInt) -> BigInt) -> Polynomial {
        let mut result = Polynomial::default();
        for (exponents, coefficient) in &self.0 {
            let mut exponents = exponents.clone();
            let coefficient = change(&mut exponents, coefficient);
            result.add_summand(exponents, coefficient);
        }
        result
    }

    /// The primitive part, with a positive leading coefficient.
    fn primitive(&self) -> Polynomial {
        let content = self.content()
            * self
                .0
                .values()
                .next_back()
                .map_or(BigInt::one(), Signed::signum);
        self.map(|_, c| c / &content)
    }

    /// The quotient, if the division is exact over Z.
    pub fn divide(&self, divisor: &Polynomial) -> Result<Option<Polynomial>, Exhausted> {
        let Some((lead, lead_coefficient)) = divisor.0.last_key_value() else {
            return Ok(None);
        };
        let (mut rest, mut quotient) = (self.clone(), Polynomial::default());

        // Long division, by the leading summands in lexicographic order.
        while let Some((exponents, coefficient)) = rest.0.last_key_value() {
            meter::charge(divisor.0.len() as u64 * (2 + coefficient.bits() / 256))?;
            let shift: Option<Vec<u32>> = exponents
                .iter()
                .zip(lead)
                .map(|(a, b)| a.checked_sub(*b))
                .collect();
            let (scale, remainder) = coefficient.div_rem(lead_coefficient);
            let Some(shift) = shift.filter(|_| remainder.is_zero()) else {
                return Ok(None);
            };

            for (exponents, c) in &divisor.0 {
                rest.add_summand(
                    exponents.iter().zip(&shift).map(|(a, b)| a + b).collect(),
                    -c * &scale,
                );
            }
            quotient.add_summand(shift, scale);
        }
        Ok(Some(quotient))
    }

    /// A common divisor, almost always the greatest (Char, Geddes and Gonnet's heuristic).
    fn gcd(&self, other: &Polynomial) -> Result<Option<Polynomial>, Exhausted> {
        let content = gcd(&self.content(), &other.content());
        let Some(var) = self.variables().into_iter().chain(other.variables()).min() else {
            return Ok(Some(self.map(|_, _| content.clone())));
        };

        let (a, b) = (self.primitive(), other.primitive());
        let norm = |p: &Polynomial| p.0.values().map(Signed::abs).max().unwrap_or_default();

        // At a large enough integer, the gcd of the values has the coefficients of the gcd as its
        // digits.
        let mut point: BigInt = norm(&a).min(norm(&b)) * 2 + 29;
        for _ in 0..4 {
            let bits = point.bits() * u64::from(a.degree(var).max(b.degree(var)));
            if bits > MAX_IMAGE_BITS {
                break;
            }
            meter::charge((a.0.len() + b.0.len()) as u64 * (4 + bits / 64) + bits * bits / 4000)?;

            let image = |p: &Polynomial| p.map(|e, c| c * point.pow(std::mem::take(&mut e[var])));
            let (image_a, image_b) = (image(&a), image(&b));
            if !image_a.0.is_empty() && !image_b.0.is_empty() {
                let Some(common) = image_a.gcd(&image_b)? else {
                    break;
                };
                let candidate = common.digits(var, &point).primitive();
                if a.divide(&candidate)?.is_some() && b.divide(&candidate)?.is_some() {
                    return Ok(Some(candidate.map(|_, c| c * &content)));
                }
            }
            point = point * 73_794 / 27_011;
        }
        Ok(None)
    }

    /// Reads each coefficient as balanced digits in base `point`, one for each power of `var`.
    fn digits(&self, var: usize, point: &BigInt) -> Polynomial {
        let mut result = Polynomial::default();
        let half: BigInt = point / 2;
        for (exponents, coefficient) in &self.0 {
            let (mut exponents, mut rest) = (exponents.clone(), coefficient.clone());
            while !rest.is_zero() {
                let (quotient, digit) = (rest + &half).div_mod_floor(point);
                result.add_summand(exponents.clone(), digit - &half);
                (exponents[var], rest) = (exponents[var] + 1, quotient);
            }
        }
        result
    }

    /// Factors with multiplicities: those free of a variable, repeated ones, and small linear ones.
    pub fn factors(&self) -> Result<Vec<(Polynomial, u32)>, Exhausted> {
        let mut found: Vec<(Polynomial, u32)> = Vec::new();
        let mut pending = vec![self.primitive()];
        'pending: while let Some(next) = pending.pop() {
            if next.variables().is_empty() {
                continue;
            }
            for (factor, multiplicity) in &mut found {
                if let Some(quotient) = next.divide(factor)? {
                    *multiplicity += 1;
                    pending.push(quotient);
                    continue 'pending;
                }
            }
            match next.split()? {
                Some((divisor, quotient)) => pending.extend([quotient, divisor]),
                None => found.push((next, 1)),
            }
        }
        Ok(found)
    }

    /// A proper divisor and its cofactor, if one is found.
    fn split(&self) -> Result<Option<(Polynomial, Polynomial)>, Exhausted> {
        let variables = self.variables();
        let proper = |divisor: Option<Polynomial>| -> Result<_, Exhausted> {
            let Some(divisor) = divisor
                .filter(|d| !d.variables().is_empty())
                .map(|d| d.primitive())
            else {
                return Ok(None);
            };
            Ok(self
                .divide(&divisor)?
                .filter(|q| !q.variables().is_empty())
                .map(|quotient| (divisor, quotient)))
        };

        for &var in variables.iter().filter(|_| variables.len() > 1) {
            if let Some(split) = proper(self.content_in(var)?)? {
                return Ok(Some(split));
            }
        }

        // With no content left, every factor involves every variable, so one derivative is enough.
        let Some(&var) = variables.iter().min_by_key(|&&var| self.degree(var)) else {
            return Ok(None);
        };
        if self.degree(var) == 1 {
            return Ok(None);
        }

        let slope = self.map(|e, c| {
            let power = e[var];
            e[var] = power.saturating_sub(1);
            c * power
        });
        meter::charge(u64::from(self.degree(var)).pow(2) / 8 + 2 * self.0.len() as u64)?;
        // A repeated factor divides the derivative. A cheap test modulo a prime comes before the
        // gcd.
        if !coprime_modulo_prime(self.image(var), slope.image(var))
            && let Some(split) = proper(self.gcd(&slope)?)?
        {
            return Ok(Some(split));
        }

        if variables.len() == 1 {
            proper(self.small_linear_factor(var)?)
        } else {
            Ok(None)
        }
    }

    /// The gcd of the coefficients of the powers of `var`.
    fn content_in(&self, var: usize) -> Result<Option<Polynomial>, Exhausted> {
        meter::charge(2 * self.0.len() as u64)?;
        let mut by_power: BTreeMap<u32, Polynomial> = BTreeMap::new();
        for (exponents, coefficient) in &self.0 {
            let mut exponents = exponents.clone();
            let power = std::mem::take(&mut exponents[var]);
            by_power
                .entry(power)
                .or_default()
                .add_summand(exponents, coefficient.clone());
        }

        let mut coefficients: Vec<Polynomial> = by_power.into_values().collect();
        coefficients.sort_by_key(|c| c.0.len());
        let mut common = coefficients.first().cloned();
        for next in coefficients.iter().skip(1) {
            let Some(so_far) = common.filter(|c| c.0.len() > 1) else {
                return Ok(None);
            };
            common = so_far.gcd(next)?;
        }
        Ok(common)
    }

    /// A factor `q*var - p` with small `p` and `q`, of a polynomial in `var` alone.
    fn small_linear_factor(&self, var: usize) -> Result<Option<Polynomial>, Exhausted> {
        let (Some((lowest, low)), Some((_, high))) =
            (self.0.first_key_value(), self.0.last_key_value())
        else {
            return Ok(None);
        };

        // By the rational root theorem, q divides the leading coefficient and p the lowest.
        let divisors = |n: &BigInt| {
            (1..=12i64)
                .filter(|d| (n % d).is_zero())
                .collect::<Vec<_>>()
        };

        let image = self.image(var);
        for q in divisors(high) {
            for p in divisors(low).into_iter().flat_map(|p| [p, -p]) {
                if !coprime_modulo_prime(
                    image.clone(),
                    vec![(-p).rem_euclid(PRIME as i64) as u64, q as u64],
                ) {
                    let constant = vec![0; lowest.len()];
                    let mut linear = constant.clone();
                    linear[var] = 1;
                    return Ok(Some(Polynomial(BTreeMap::from([
                        (constant, (-p).into()),
                        (linear, q.into()),
                    ]))));
                }
            }
        }
        Ok(None)
    }

    /// The coefficients in `var` modulo `PRIME`, with fixed values for the other variables.
    fn image(&self, var: usize) -> Vec<u64> {
        let mut image = vec![0; self.degree(var) as usize + 1];
        for (exponents, coefficient) in &self.0 {
            let residue = coefficient.mod_floor(&PRIME.into()).to_u64().unwrap_or(0);
            let others = exponents
                .iter()
                .enumerate()
                .filter(|(other, _)| *other != var);
            let value = others.fold(residue, |value, (other, &power)| {
                value * power_modulo_prime(48_271 + 7_919 * other as u64, power.into()) % PRIME
            });
            let sum = &mut image[exponents[var] as usize];
            *sum = (*sum + value) % PRIME;
        }
        image
    }
}

fn power_modulo_prime(base: u64, exponent: u64) -> u64 {
    (0..u64::BITS - exponent.leading_zeros())
        .rev()
        .fold(1, |power, bit| {
            let square = power * power % PRIME;
            if exponent >> bit & 1 == 1 {
                square * (base % PRIME) % PRIME
            } else {
                square
            }
        })
}

/// Whether two polynomials in one variable, lowest coefficient first, are coprime modulo `PRIME`.
fn coprime_modulo_prime(mut a: Vec<u64>, mut b: Vec<u64>) -> bool {
    loop {
        while b.pop_if(|lead| *lead == 0).is_some() {}
        let Some((&lead, lower)) = b.split_last() else {
            return a.len() == 1;
        };
        // Euclid's algorithm, with inverses by Fermat's little theorem.
        let inverse = power_modulo_prime(lead, PRIME - 2);
        while a.len() >= b.len() {
            let scale = a.pop().unwrap_or(0) * inverse % PRIME;
            for (target, c) in a.iter_mut().rev().zip(lower.iter().rev()) {
                *target = (*target + PRIME - scale * c % PRIME) % PRIME;
            }
        }
        (a, b) = (b, a);
    }
}
