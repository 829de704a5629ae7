//! Polynomials over the rationals, in numbered variables.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use rug::Rational;

pub type Exponents = Vec<usize>;

/// A polynomial, by its coefficients. None of them is 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RationalPolynomial(pub BTreeMap<Exponents, Rational>);

impl RationalPolynomial {
    pub fn monomial(exponents: Exponents) -> RationalPolynomial {
        RationalPolynomial(BTreeMap::from([(exponents, 1.into())]))
    }

    pub fn one(variables: usize) -> RationalPolynomial {
        RationalPolynomial::monomial(vec![0; variables])
    }

    /// The monomials of at most this degree, or of `exactly` it, with the constant last. `None` if
    /// there are more than `most`.
    pub fn monomials(
        variables: usize,
        degree: usize,
        exactly: bool,
        most: usize,
    ) -> Option<Vec<RationalPolynomial>> {
        let mut heads: Vec<Exponents> = vec![Vec::new()];
        for place in 0..variables {
            let mut longer = Vec::new();
            for head in &heads {
                let room = degree - head.iter().sum::<usize>();
                let is_last = place + 1 == variables;
                let least = if exactly && is_last { room } else { 0 };
                for power in (least..=room).rev() {
                    longer.push([&head[..], &[power]].concat());
                    if longer.len() > most {
                        return None;
                    }
                }
            }
            heads = longer;
        }

        Some(
            heads
                .into_iter()
                .map(RationalPolynomial::monomial)
                .collect(),
        )
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    fn degrees(&self) -> impl Iterator<Item = usize> {
        self.0.keys().map(|exponents| exponents.iter().sum())
    }

    pub fn degree(&self) -> usize {
        self.degrees().max().unwrap_or(0)
    }

    pub fn is_homogeneous(&self) -> bool {
        self.degrees().min() == self.degrees().max()
    }

    fn add_summand(&mut self, exponents: Exponents, coefficient: Rational) {
        match self.0.entry(exponents) {
            Entry::Vacant(_) if coefficient.is_zero() => {}
            Entry::Vacant(place) => _ = place.insert(coefficient),
            Entry::Occupied(mut place) => {
                *place.get_mut() += coefficient;
                if place.get().is_zero() {
                    place.remove();
                }
            }
        }
    }

    pub fn add_multiple(&mut self, scale: &Rational, other: &RationalPolynomial) {
        for (exponents, coefficient) in &other.0 {
            self.add_summand(exponents.clone(), coefficient.clone() * scale);
        }
    }

    pub fn times(&self, other: &RationalPolynomial) -> RationalPolynomial {
        let mut product = RationalPolynomial::default();
        for (left, a) in &self.0 {
            for (right, b) in &other.0 {
                let exponents = left.iter().zip(right).map(|(i, j)| i + j).collect();
                product.add_summand(exponents, a.clone() * b);
            }
        }
        product
    }
}
