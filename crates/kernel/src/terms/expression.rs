//! A term, written out as an expression.

use std::fmt;

use super::monomial::{Atom, Monomial};
use super::term::Term;
use crate::exact::Rat;
use crate::language::{Expr, Function};

/// Sums longer than this are bracketed in groups, which keeps the tree shallow.
const MAX_CHAIN: usize = 64;

impl From<&Term> for Expr {
    /// Positive summands come first, and negative powers go below the line.
    fn from(term: &Term) -> Expr {
        let mut summands: Vec<_> = term.summands().iter().rev().collect();
        summands.sort_by_key(|(_, coefficient)| coefficient.is_negative());
        let chain = |group: &[&(Monomial, Rat)]| {
            group.iter().fold(None, |sum: Option<Expr>, (monomial, c)| {
                let product = |c: &Rat| product(monomial.factors(), c);
                Some(match sum {
                    None => product(c),
                    Some(sum) if c.is_negative() => sum - product(&-c),
                    Some(sum) => sum + product(c),
                })
            })
        };

        let group = MAX_CHAIN.max(summands.len().isqrt());
        summands
            .chunks(group)
            .filter_map(chain)
            .reduce(|a, b| a + b)
            .unwrap_or_else(|| Expr::integer(0))
    }
}

/// One summand as a fraction, with its exponentials joined into one.
fn product(factors: &[(Atom, Rat)], coefficient: &Rat) -> Expr {
    let (mut above, mut below) = (Vec::new(), Vec::new());
    let mut exponent = Term::zero();
    for (atom, power) in factors {
        let base = match atom {
            Atom::Apply(Function::Exp, inner) => {
                exponent = exponent + inner.scaled(power);
                continue;
            }
            Atom::Var(name) => Expr::var(name),
            Atom::Pi => Expr::call(Function::Pi, []),
            Atom::Base(inner) => inner.into(),
            Atom::Abs(inner) => Expr::call(Function::Abs, [inner.into()]),
            Atom::Apply(function, inner) => Expr::call(*function, [inner.into()]),
        };
        let side = if power.is_negative() {
            &mut below
        } else {
            &mut above
        };
        side.push(match power.abs() {
            size if size == Rat::ONE => base,
            size if size == Rat::HALF => Expr::call(Function::Sqrt, [base]),
            size => base.pow(Expr::rational(&size)),
        });
    }
    if !exponent.is_empty() {
        above.push(Expr::call(Function::Exp, [(&exponent).into()]));
    }

    let (numer, denom) = (
        Rat::from(coefficient.abs().numer()),
        Rat::from(coefficient.denom()),
    );
    if numer != Rat::ONE || above.is_empty() {
        above.insert(0, Expr::rational(&numer));
    }
    if denom != Rat::ONE {
        below.insert(0, Expr::rational(&denom));
    }
    if coefficient.is_negative() {
        above[0] = -above[0].clone();
    }

    let multiply = |factors: Vec<Expr>| factors.into_iter().reduce(|a, b| a * b);
    let above = multiply(above).expect("a factor was put above the line");
    multiply(below)
        .into_iter()
        .fold(above, |above, below| above / below)
}

impl Term {
    /// The term as an expression of the language.
    pub fn written(&self) -> Expr {
        self.into()
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Expr::from(self).fmt(f)
    }
}
