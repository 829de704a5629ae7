//! Encloses a term and its Taylor coefficients along one variable, over a box.

use std::collections::BTreeMap;

use super::bounds::Enclosure;
use super::functions::Calculus;
use super::region::Region;
use crate::exact::{Rat, meter};
use crate::language::{Expr, Name};
use crate::rejection::Rejection;
use crate::terms::{Atom, Monomial, Term};

/// A truncated Taylor series: entry k encloses f⁽ᵏ⁾/k!. Missing entries are zero.
pub type Jet = Vec<Enclosure>;

/// Automatic differentiation in interval arithmetic, along one variable of a box.
///
/// At `order` 0, the values are enclosed wherever the term is defined. At a higher order, the
/// evaluation succeeds only if the term is analytic along the variable on the whole closed box.
pub struct Jets {
    order: usize,
    bits: u32,
    known: BTreeMap<(Atom, Rat), Jet>,
}

impl Jets {
    /// Jets on the box of these `values`, in the variable `along`.
    pub fn new(
        values: impl IntoIterator<Item = (Name, Enclosure)>,
        along: &str,
        order: usize,
        bits: u32,
    ) -> Jets {
        let jet = |(name, value): (Name, Enclosure)| {
            let slope =
                (*name == *along && order > 0).then(|| Enclosure::rational(&Rat::ONE, bits));
            (
                (Atom::Var(name), Rat::ONE),
                [value].into_iter().chain(slope).collect(),
            )
        };
        Jets {
            order,
            bits,
            known: values.into_iter().map(jet).collect(),
        }
    }

    /// The coefficients from 0 to `order`.
    pub fn of(&mut self, term: &Term) -> Result<Jet, Rejection> {
        let mut jet = self.term(term)?;
        jet.resize(self.order + 1, Enclosure::zero(self.bits));
        Ok(jet)
    }

    fn charge(&self, operations: usize) -> Result<(), Rejection> {
        let words = 1 + u64::from(self.bits) / 256;
        Ok(meter::charge(5 * operations as u64 * words * words)?)
    }

    fn term(&mut self, term: &Term) -> Result<Jet, Rejection> {
        // Summands with the same logarithms and exponentials are collected, which narrows the
        // enclosure.
        let mut sum = vec![Enclosure::zero(self.bits)];
        for (shared, polynomial) in term.collect_by(|atom, _| !matches!(atom, Atom::Var(_))) {
            let mut coefficient = Jet::new();
            for (monomial, scale) in polynomial.summands() {
                let summand =
                    self.monomial(monomial, vec![Enclosure::rational(scale, self.bits)])?;
                add(&mut coefficient, summand);
            }
            add(&mut sum, self.monomial(&shared, coefficient)?);
        }
        Ok(sum)
    }

    /// `product` times the jet of a monomial.
    fn monomial(&mut self, monomial: &Monomial, mut product: Jet) -> Result<Jet, Rejection> {
        // The exponents are added first, since each may be huge where their sum is not.
        for (atom, power) in &monomial.with_one_exponential() {
            let factor = self.power(atom, power)?;
            product = self.product(&product, &factor)?;
        }
        Ok(product)
    }

    fn power(&mut self, atom: &Atom, exponent: &Rat) -> Result<Jet, Rejection> {
        let key = (atom.clone(), exponent.clone());
        if let Some(jet) = self.known.get(&key) {
            return Ok(jet.clone());
        }

        let jet = if *exponent == Rat::ONE {
            self.atom(atom)?
        } else {
            let base = self.power(atom, &Rat::ONE)?;
            let natural = exponent.is_integer() && exponent.is_positive();
            self.charge(if exponent.is_integer() { 2 } else { 60 })?;
            self.require_analytic(
                &base,
                natural
                    || base[0].is_positive()
                    || (exponent.is_integer() && base[0].excludes_zero()),
            )?;

            let value = base[0].power(exponent);
            // The k-th coefficient of u^r is binomial(r,k) u^(r-k).
            let mut binomial = Rat::ONE;
            self.compose(&base, value.clone(), |k| {
                binomial = &binomial * (exponent - k + Rat::ONE) / k;
                match exponent - k {
                    _ if binomial.is_zero() => value.scaled(&binomial),
                    lower if lower.is_integer() => base[0].power(&lower).scaled(&binomial),
                    _ => value.mul(&base[0].power(&-k)).scaled(&binomial),
                }
            })?
        };

        self.known.insert(key, jet.clone());
        Ok(jet)
    }

    fn atom(&mut self, atom: &Atom) -> Result<Jet, Rejection> {
        let mut inner = match atom {
            Atom::Var(name) => return Err(Rejection::NoRange(Expr::var(name))),
            Atom::Pi => return Ok(vec![Enclosure::pi(self.bits)]),
            Atom::Base(inner) | Atom::Abs(inner) | Atom::Apply(_, inner) => self.term(inner)?,
        };

        let value = inner[0].clone();
        match atom {
            Atom::Apply(function, _) => {
                let calculus = Calculus::of_atom(*function);
                self.charge(30)?;
                self.require_analytic(&inner, inner.len() == 1 || (calculus.is_inside)(&value))?;
                // A constant argument needs only the value.
                let order = if inner.len() > 1 { self.order } else { 0 };
                let mut coefficients = (calculus.taylor)(&value, order).into_iter();
                let mut next = || {
                    coefficients
                        .next()
                        .expect("there is a coefficient for each order")
                };
                self.compose(&inner, next(), |_| next())
            }
            Atom::Abs(_) => {
                self.require_analytic(&inner, value.excludes_zero())?;
                // Away from 0, abs(u) is u or -u.
                if !value.is_positive() {
                    inner = inner.iter().map(Enclosure::neg).collect();
                }
                inner[0] = value.abs();
                Ok(inner)
            }
            Atom::Base(_) | Atom::Var(_) | Atom::Pi => {
                self.require_analytic(&inner, value.is_positive())?;
                // Only the points where the term is defined count, and there a `Base` is
                // nonnegative.
                inner[0] = value.nonnegative_part();
                Ok(inner)
            }
        }
    }

    fn require_analytic(&self, argument: &Jet, analytic: bool) -> Result<(), Rejection> {
        // An argument that is constant along the variable needs no derivative.
        if analytic || argument.len() == 1 {
            Ok(())
        } else {
            Err(Rejection::MaybeSingular)
        }
    }

    /// The jet of f(`inner`), from f and its Taylor coefficients k = 1, 2, … over the values of
    /// `inner`.
    fn compose(
        &self,
        inner: &Jet,
        value: Enclosure,
        mut coefficient: impl FnMut(&Rat) -> Enclosure,
    ) -> Result<Jet, Rejection> {
        let mut sum = vec![value];
        // f(u + d) is the sum of the coefficients times the powers of d, which has no constant
        // part.
        let mut increment = inner.clone();
        increment[0] = Enclosure::zero(self.bits);
        let mut power = increment.clone();
        for k in (1..=self.order).filter(|_| inner.len() > 1) {
            if k > 1 {
                power = self.product(&power, &increment)?;
            }
            self.charge(3)?;
            add(
                &mut sum,
                self.product(&power, &vec![coefficient(&Rat::from(k as i64))])?,
            );
        }
        Ok(sum)
    }

    /// The Cauchy product, truncated at `order`.
    fn product(&self, a: &Jet, b: &Jet) -> Result<Jet, Rejection> {
        let mut product =
            vec![Enclosure::zero(self.bits); (a.len() + b.len() - 1).min(self.order + 1)];
        for (i, left) in a.iter().enumerate().filter(|(_, left)| !left.is_zero()) {
            self.charge(b.len())?;
            for (target, right) in product[i..]
                .iter_mut()
                .zip(b)
                .filter(|(_, right)| !right.is_zero())
            {
                *target = target.add(&left.mul(right));
            }
        }
        Ok(product)
    }
}

fn add(sum: &mut Jet, other: Jet) {
    for (k, coefficient) in other.into_iter().enumerate() {
        match sum.get_mut(k) {
            Some(target) => *target = target.add(&coefficient),
            None => sum.push(coefficient),
        }
    }
}

impl Region {
    /// Bounds on the values of a term, by plain interval arithmetic over the box.
    pub fn enclose(&self, term: &Term, bits: u32) -> Result<Enclosure, Rejection> {
        let value = |name: Name| Ok((name.clone(), Enclosure::of_range(self.range(&name)?, bits)));
        let values: Vec<_> = term
            .variables()
            .into_iter()
            .map(value)
            .collect::<Result<_, Rejection>>()?;
        Ok(Jets::new(values, "", 0, bits).of(term)?.swap_remove(0))
    }
}
