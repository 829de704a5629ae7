//! The asymptotic expansion of a term, from those of its atoms.

use super::functions::Calculus;
use super::series::{Expanded, Expander, Series};
use crate::exact::Rat;
use crate::terms::{Atom, Term};

impl Expander<'_> {
    /// The expansion of a term that is defined along the path.
    pub fn term(&mut self, term: &Term) -> Expanded {
        let mut summands = Vec::new();
        for (monomial, coefficient) in term.collect_by(|atom, _| atom.mentions(self.var)) {
            // The exponentials are joined first, since their growth may cancel.
            let factors = monomial.with_one_exponential();
            let mut product = Series::constant(coefficient);
            for (atom, exponent) in &factors {
                let factor = self.atom_power(atom, exponent)?;
                product = self.product(&product, &factor)?;
            }
            summands.push(product);
        }
        self.sum(summands)
    }

    /// The expansion of `atom^exponent`, which is worked out once.
    fn atom_power(&mut self, atom: &Atom, exponent: &Rat) -> Expanded {
        let key = (atom.clone(), exponent.clone());
        if let Some(series) = self.known.get(&key) {
            return Ok(series.clone());
        }

        let series = match atom.argument().filter(|_| *exponent == Rat::ONE) {
            None if matches!(exponent.to_i64(), Some(2..=200)) => {
                let (lower, base) = (
                    self.atom_power(atom, &(exponent - Rat::ONE))?,
                    self.atom_power(atom, &Rat::ONE)?,
                );
                self.product(&lower, &base)?
            }
            None => self
                .atom_power(atom, &Rat::ONE)
                .and_then(|base| self.power(&base, exponent))?,
            Some(inner) => {
                let inner = self.term(inner)?;
                match atom {
                    Atom::Apply(function, _) => (Calculus::of_atom(*function).series)(self, inner)?,
                    Atom::Abs(_) => self.abs(inner)?,
                    Atom::Base(_) | Atom::Var(_) | Atom::Pi => inner,
                }
            }
        };

        self.known.insert(key, series.clone());
        Ok(series)
    }
}
