//! Factors of terms and of rationals. Each result is checked by multiplying it back.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use num_bigint::BigInt;
use num_traits::{One, Zero};

use super::monomial::Atom;
use super::polynomial::Polynomial;
use super::term::Term;
use crate::exact::{Exhausted, Rat, meter};

/// Higher powers of an atom count as unrelated variables.
const MAX_DEGREE: i64 = 400;
/// Larger terms are left whole.
const MAX_SUMMANDS: usize = 2000;
/// Heavier terms are left as they are by `reduced`.
const MAX_REDUCED_WEIGHT: u64 = 150;

static SMALL_PRIMES: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let is_prime = |n: &u32| (2..16).all(|d| d == *n || !n.is_multiple_of(d));
    (2..256).filter(is_prime).collect()
});

/// The powers of atoms that stand for the variables of a `Polynomial`.
struct Indeterminates(Vec<(Atom, Rat)>);

impl Indeterminates {
    /// Chooses for each atom one power of which all its exponents are multiples. If the degree
    /// would then be too high, it chooses the atom itself and each leftover power.
    fn of(terms: &[&Term]) -> Indeterminates {
        let mut exponents: BTreeMap<&Atom, Vec<&Rat>> = BTreeMap::new();
        for (atom, exponent) in terms.iter().flat_map(|term| term.powers()) {
            exponents.entry(atom).or_default().push(exponent);
        }

        let mut letters = Vec::new();
        for (atom, exponents) in exponents {
            let step = exponents.iter().fold(Rat::ZERO, |step, e| step.gcd(e));
            // A whole step keeps the factors of x^2 - 1.
            let step = if step.is_integer() && matches!(atom, Atom::Var(_)) {
                Rat::ONE
            } else {
                step
            };

            let mut steps = if exponents
                .iter()
                .all(|&e| e / &step <= Rat::from(MAX_DEGREE))
            {
                vec![step]
            } else {
                exponents
                    .iter()
                    .map(|e| Indeterminates::whole_and_rest(e).1)
                    .chain([Rat::ONE])
                    .collect()
            };

            steps.sort();
            steps.dedup();
            letters.extend(
                steps
                    .into_iter()
                    .filter(Rat::is_positive)
                    .map(|step| (atom.clone(), step)),
            );
        }
        Indeterminates(letters)
    }

    /// Splits an exponent into its floor and the rest. One above `MAX_DEGREE` is all rest.
    fn whole_and_rest(exponent: &Rat) -> (Rat, Rat) {
        let whole = if *exponent <= Rat::from(MAX_DEGREE) {
            exponent.floor()
        } else {
            Rat::ZERO
        };
        (whole.clone(), exponent - whole)
    }

    /// A core (see `cleared`) as a polynomial over Z in these indeterminates.
    fn encode(&self, term: &Term) -> Option<Polynomial> {
        let mut polynomial = Polynomial::default();
        for (monomial, coefficient) in term.summands() {
            let mut exponents = vec![0; self.0.len()];
            for (atom, exponent) in monomial.factors() {
                let letters: Vec<usize> = (0..self.0.len())
                    .filter(|&i| self.0[i].0 == *atom)
                    .collect();
                let (whole, rest) = Indeterminates::whole_and_rest(exponent);
                for &i in &letters {
                    let count = match &self.0[i].1 {
                        step if letters.len() == 1 => exponent / step,
                        step if *step == Rat::ONE => whole.clone(),
                        step => Rat::from(i64::from(*step == rest)),
                    };
                    exponents[i] = count.to_i64()?.try_into().ok()?;
                }
            }
            polynomial.add_summand(exponents, coefficient.numer());
        }
        Some(polynomial)
    }

    /// The term that a polynomial in these indeterminates stands for.
    fn decode(&self, polynomial: &Polynomial) -> Result<Term, Exhausted> {
        let summand = |(exponents, coefficient): (&Vec<u32>, &BigInt)| {
            let mut powers = self
                .0
                .iter()
                .zip(exponents)
                .filter(|(_, count)| **count > 0);
            powers.try_fold(
                Term::from(Rat::from(coefficient.clone())),
                |product, ((atom, step), &count)| {
                    product.times(&Term::atom_power(
                        atom.clone(),
                        &(step * Rat::from(i64::from(count))),
                    )?)
                },
            )
        };
        polynomial.0.iter().map(summand).sum()
    }
}

impl Term {
    /// Writes a core (see `cleared`) as a product of powers. The factors need not be irreducible.
    pub fn factors(&self) -> Result<Vec<(Term, u32)>, Exhausted> {
        let whole = vec![(self.clone(), 1)];
        let alphabet = Indeterminates::of(&[self]);
        let polynomial = (self.summands().len() <= MAX_SUMMANDS)
            .then(|| alphabet.encode(self))
            .flatten();
        let found = polynomial
            .map(|p| p.factors())
            .transpose()?
            .unwrap_or_default();
        if matches!(found[..], [] | [(_, 1)]) {
            return Ok(whole);
        }

        let (mut factors, mut product) = (Vec::new(), Term::one());
        for (polynomial, multiplicity) in found {
            let factor = alphabet.decode(&polynomial)?.primitive().1;
            product = product.times(&factor.integer_power(&i64::from(multiplicity).into())?)?;
            factors.push((factor, multiplicity));
        }
        // The factoring is not trusted: it counts only if it multiplies back.
        Ok(if product == *self { factors } else { whole })
    }

    /// The same function, with the factors cancelled that the coefficient of each logarithm, root
    /// or exponential shares with its denominator. A coefficient that would grow is left as it is.
    pub fn reduced(&self) -> Result<Term, Exhausted> {
        let is_denominator = |(atom, exponent): &(Atom, Rat)| {
            matches!(atom, Atom::Base(_)) && exponent.is_negative()
        };
        if self.weight() > MAX_REDUCED_WEIGHT || !self.powers().any(is_denominator) {
            return Ok(self.clone());
        }

        let is_rational = |atom: &Atom, exponent: &Rat| {
            matches!(atom, Atom::Var(_) | Atom::Base(_)) && exponent.is_integer()
        };

        let mut parts = Vec::new();
        for (shape, coefficient) in self.collect_by(|atom, exponent| !is_rational(atom, exponent)) {
            // Each denominator is cancelled as often as it divides the numerator exactly.
            let (mut unit, mut core) = coefficient.cleared()?;
            for (atom, exponent) in unit.clone().powers().filter(|power| is_denominator(power)) {
                let (content, divisor) = atom
                    .argument()
                    .map(Term::primitive)
                    .unwrap_or((Rat::ONE, Term::one()));
                for _ in 0..(-exponent).floor().to_i64().unwrap_or(0) {
                    let Some(quotient) =
                        core.divide_exactly(&divisor)?.filter(|_| !core.is_empty())
                    else {
                        break;
                    };
                    (core, unit) = (
                        quotient,
                        unit.times(&Term::atom_power(atom.clone(), &Rat::ONE)?)?
                            .scaled(&content.recip()),
                    );
                }
            }

            let shortest =
                Some(unit.times(&core)?).filter(|reduced| reduced.weight() <= coefficient.weight());
            parts.push(
                shortest
                    .unwrap_or(coefficient)
                    .times(&Term::single(shape, Rat::ONE))?,
            );
        }
        Ok(parts.into_iter().sum())
    }

    /// The core that gives this core when multiplied by the core `divisor`, if one is found.
    pub fn divide_exactly(&self, divisor: &Term) -> Result<Option<Term>, Exhausted> {
        let alphabet = Indeterminates::of(&[self, divisor]);
        let (Some(a), Some(b)) = (alphabet.encode(self), alphabet.encode(divisor)) else {
            return Ok(None);
        };
        let Some(quotient) = a.divide(&b)? else {
            return Ok(None);
        };
        let quotient = alphabet.decode(&quotient)?;
        Ok((quotient.times(divisor)? == *self).then_some(quotient))
    }
}

impl Rat {
    /// Writes a positive rational as a product of powers of integers above 1: small primes, and
    /// what is left of the numerator and the denominator.
    pub fn prime_powers(&self) -> Result<Vec<(Rat, i64)>, Exhausted> {
        let mut powers = Vec::new();
        for (mut rest, direction) in [(self.numer(), 1), (self.denom(), -1)] {
            for &prime in &*SMALL_PRIMES {
                if rest.is_one() {
                    break;
                }
                let mut count = 0;
                while (&rest % prime).is_zero() {
                    meter::charge(1 + rest.bits() / 512)?;
                    rest /= prime;
                    count += direction;
                }
                if count != 0 {
                    powers.push((i64::from(prime).into(), count));
                }
            }

            let mut count = direction;
            // What is left is not factored, but a perfect power is recognised.
            for degree in [2, 3, 5] {
                while !rest.is_one()
                    && rest.bits() < 4096
                    && rest.nth_root(degree).pow(degree) == rest
                {
                    (rest, count) = (rest.nth_root(degree), count * i64::from(degree));
                }
            }
            if !rest.is_one() {
                powers.push((rest.into(), count));
            }
        }
        Ok(powers)
    }
}
