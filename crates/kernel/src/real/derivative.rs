//! Partial derivatives of terms.

use super::functions::Calculus;
use crate::exact::Exhausted;
use crate::terms::{Atom, Monomial, Term};

impl Term {
    /// The formal derivative. It is the true one at each point where, among the atoms that mention
    /// `var`, no argument of `Base` or `Abs` is zero, and no atom with a fractional exponent is.
    pub fn derivative(&self, var: &str) -> Result<Term, Exhausted> {
        let mut parts = Vec::new();
        for atom in self.atoms().into_iter().filter(|atom| atom.mentions(var)) {
            // The chain rule: the partial derivative in the atom, times the derivative of the atom.
            let weighted: Term = self
                .summands()
                .iter()
                .map(|(m, c)| (m.clone(), c * m.exponent(atom)))
                .collect();
            let over_atom = |term: &Term| term.over_monomial(&Monomial::of(atom.clone()));
            let partial = over_atom(&weighted);
            parts.push(match atom {
                Atom::Var(_) | Atom::Pi => partial,
                Atom::Base(inner) => partial.times(&inner.derivative(var)?)?,
                // |u|' = u u' / |u|.
                Atom::Abs(inner) => over_atom(&partial)
                    .times(inner)?
                    .times(&inner.derivative(var)?)?,
                Atom::Apply(function, inner) => {
                    let outer = (Calculus::of_atom(*function).derivative)(inner)?;
                    partial.times(&inner.derivative(var)?)?.times(&outer)?
                }
            });
        }
        parts.into_iter().sum::<Term>().reduced()
    }
}
