//! Partial derivatives of terms.

use super::{Atom, Monomial, Term};
use crate::exact::{Exhausted, Rat};

impl Term {
    /// The formal derivative. It is the true one at each point where, among the atoms that mention
    /// `var`, no argument of `Base` or `Abs` is zero, and no atom with a fractional exponent is.
    pub fn derivative(&self, var: &str) -> Result<Term, Exhausted> {
        let mut parts = Vec::new();
        for atom in self.atoms().into_iter().filter(|atom| atom.mentions(var)) {
            // atom * d/d(atom), which is then multiplied by the logarithmic derivative of the atom.
            let weighted: Term = self.summands().iter().map(|(m, c)| (m.clone(), c * m.exponent(atom))).collect();
            let over_atom = || weighted.over_monomial(&Monomial::of(atom.clone()));
            parts.push(match atom {
                Atom::Var(_) | Atom::Pi => over_atom(),
                Atom::Base(inner) => over_atom().times(&inner.derivative(var)?)?,
                Atom::Exp(inner) => weighted.times(&inner.derivative(var)?)?,
                Atom::Log(inner) => over_atom().times(&inner.derivative(var)?)?.times(&reciprocal(inner)?)?,
                Atom::Abs(inner) => over_atom()
                    .over_monomial(&Monomial::of(atom.clone()))
                    .times(inner)?
                    .times(&inner.derivative(var)?)?,
            });
        }
        parts.into_iter().sum::<Term>().reduced()
    }
}

/// Of a positive term.
fn reciprocal(term: &Term) -> Result<Term, Exhausted> {
    match term.summands() {
        [_] => term.integer_power(&-Rat::ONE),
        _ => Term::atom_power(Atom::Base(term.clone()), &-Rat::ONE),
    }
}
