//! Atoms, and products of their rational powers.

use std::cmp::Ordering;

use super::term::Term;
use crate::exact::{Exhausted, Rat};
use crate::language::{Function, Name};

/// What a term is a polynomial in.
///
/// A term is *defined* at a point when each `Base` is nonnegative, each argument of `Apply` is in
/// the domain of its function, each atom with a fractional exponent is nonnegative, and each atom
/// with a negative exponent is nonzero. It is continuous on the set where it is defined.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Atom {
    Var(Name),
    Pi,
    /// A term kept whole, so that it can carry a negative or fractional exponent.
    Base(Term),
    Abs(Term),
    /// A function that has a row in `real/functions/`, such as `log` or `exp`.
    Apply(Function, Term),
}

impl Atom {
    pub fn argument(&self) -> Option<&Term> {
        match self {
            Atom::Var(_) | Atom::Pi => None,
            Atom::Base(inner) | Atom::Abs(inner) | Atom::Apply(_, inner) => Some(inner),
        }
    }

    pub fn mentions(&self, var: &str) -> bool {
        match self {
            Atom::Var(name) => **name == *var,
            _ => self.argument().is_some_and(|inner| inner.mentions(var)),
        }
    }

    /// The number under a root such as 2^(1/3). Its exponent is kept in (0, 1).
    fn radicand(&self) -> Option<Rat> {
        if let Atom::Base(inner) = self {
            inner.as_rat().filter(Rat::is_positive)
        } else {
            None
        }
    }
}

/// A product of distinct atoms with nonzero exponents, sorted by atom.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Monomial(Vec<(Atom, Rat)>);

impl Monomial {
    pub const ONE: Monomial = Monomial(Vec::new());

    /// `atom^exponent`, as a rational times a monomial.
    pub fn power(atom: Atom, exponent: &Rat) -> Result<(Monomial, Rat), Exhausted> {
        // The whole part of a number's exponent is rational: 2^(7/3) = 4 * 2^(1/3).
        let (exponent, scale) = match atom.radicand() {
            Some(number) => (exponent - exponent.floor(), number.pow(&exponent.floor())?),
            None => (exponent.clone(), Rat::ONE),
        };
        Ok((
            if exponent.is_zero() {
                Monomial::ONE
            } else {
                Monomial(vec![(atom, exponent)])
            },
            scale,
        ))
    }

    pub fn of(atom: Atom) -> Monomial {
        Monomial(vec![(atom, Rat::ONE)])
    }

    /// A factor of a monomial, alone.
    pub(super) fn raw_power(atom: Atom, exponent: Rat) -> Monomial {
        Monomial(vec![(atom, exponent)])
    }

    pub fn factors(&self) -> &[(Atom, Rat)] {
        &self.0
    }

    pub fn is_one(&self) -> bool {
        self.0.is_empty()
    }

    /// The exponent of `atom`, which is 0 if the atom is absent.
    pub fn exponent(&self, atom: &Atom) -> Rat {
        self.0
            .iter()
            .find(|(a, _)| a == atom)
            .map_or(Rat::ZERO, |(_, e)| e.clone())
    }

    /// The factors that `keep` accepts, and the others.
    pub fn partition(&self, keep: impl Fn(&Atom, &Rat) -> bool) -> (Monomial, Monomial) {
        let (kept, rest) = self
            .0
            .iter()
            .cloned()
            .partition(|(atom, exponent)| keep(atom, exponent));
        (Monomial(kept), Monomial(rest))
    }

    /// The factors, with all the exponentials joined into one at the end.
    pub fn with_one_exponential(&self) -> Vec<(Atom, Rat)> {
        let (mut factors, mut exponent) = (Vec::new(), Term::zero());
        for (atom, power) in &self.0 {
            match atom {
                // exp(a)^r exp(b)^s = exp(r a + s b).
                Atom::Apply(Function::Exp, inner) => exponent = exponent + inner.scaled(power),
                _ => factors.push((atom.clone(), power.clone())),
            }
        }
        factors.extend(
            (!exponent.is_empty()).then_some((Atom::Apply(Function::Exp, exponent), Rat::ONE)),
        );
        factors
    }

    /// The product, as a rational times a monomial.
    pub fn times(&self, other: &Monomial) -> (Monomial, Rat) {
        self.combine(other, |a, b| a + b)
    }

    /// The quotient, as a rational times a monomial.
    pub fn over(&self, other: &Monomial) -> (Monomial, Rat) {
        self.combine(other, |a, b| a - b)
    }

    /// The greatest common divisor: each atom to the lesser of its two exponents.
    pub(super) fn meet(&self, other: &Monomial) -> Monomial {
        self.combine(other, |a, b| a.min(b).clone()).0
    }

    /// Applies `join` to each atom's two exponents. Whole powers of a number go to the rational.
    fn combine(&self, other: &Monomial, join: impl Fn(&Rat, &Rat) -> Rat) -> (Monomial, Rat) {
        let mut factors = Vec::with_capacity(self.0.len() + other.0.len());
        let mut scale = Rat::ONE;
        for (atom, a, b) in self.aligned(other) {
            let mut exponent = join(a, b);
            // Both exponents of a radicand are in [0, 1), so one step brings the result back there.
            if let Some(number) = atom.radicand() {
                if exponent >= Rat::ONE {
                    (exponent, scale) = (exponent - Rat::ONE, scale * number);
                } else if exponent.is_negative() {
                    (exponent, scale) = (exponent + Rat::ONE, scale / number);
                }
            }
            if !exponent.is_zero() {
                factors.push((atom.clone(), exponent));
            }
        }
        (Monomial(factors), scale)
    }

    /// Each atom of either monomial, with its exponent in both.
    fn aligned<'a>(
        &'a self,
        other: &'a Monomial,
    ) -> impl Iterator<Item = (&'a Atom, &'a Rat, &'a Rat)> {
        static ABSENT: Rat = Rat::ZERO;
        // Both lists are sorted by atom, so they are merged in one pass.
        let (mut left, mut right) = (self.0.iter().peekable(), other.0.iter().peekable());
        std::iter::from_fn(move || {
            let order = match (left.peek(), right.peek()) {
                // Copies of one name are the usual case, and need not be read.
                (Some((Atom::Var(a), _)), Some((Atom::Var(b), _))) if Name::ptr_eq(a, b) => {
                    Ordering::Equal
                }
                (Some((a, _)), Some((b, _))) => a.cmp(b),
                (Some(_), None) => Ordering::Less,
                (None, _) => Ordering::Greater,
            };
            match order {
                Ordering::Less => left.next().map(|(atom, a)| (atom, a, &ABSENT)),
                Ordering::Greater => right.next().map(|(atom, b)| (atom, &ABSENT, b)),
                Ordering::Equal => left
                    .next()
                    .zip(right.next())
                    .map(|((atom, a), (_, b))| (atom, a, b)),
            }
        })
    }
}

/// The lexicographic order of exponent vectors.
impl Ord for Monomial {
    fn cmp(&self, other: &Monomial) -> Ordering {
        self.aligned(other)
            .map(|(_, a, b)| a.cmp(b))
            .find(|order| order.is_ne())
            .unwrap_or(Ordering::Equal)
    }
}

impl PartialOrd for Monomial {
    fn partial_cmp(&self, other: &Monomial) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
