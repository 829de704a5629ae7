//! The value of a total term in one case: each monomial, or 0 if that is undefined there.
//!
//! A variable whose value is 0 or 1 is always decided here. So no term of a goal has one, and an
//! indicator can be multiplied into a term without anything cancelling.

use super::workspace::{Workspace, has_sign};
use crate::exact::{Rat, meter, with_room};
use crate::language::{Function, Name};
use crate::real::functions::Calculus;
use crate::real::region::Region;
use crate::real::symbols::{SymbolRole, numerals};
use crate::rejection::Rejection;
use crate::signs::Signs;
use crate::terms::{Atom, Monomial, Term};

/// The letters of a term, and those that are put for them.
pub type Lettering<'a> = (&'a [Name], &'a [Name]);

pub const AS_WRITTEN: Lettering = (&[], &[]);

/// The value of a term in a case, or `None` if it is evidently undefined there.
type Partial = Result<Option<Term>, Rejection>;

impl Workspace {
    /// The value of a variable. One of a symbol is added to the region when it is first met.
    pub fn variable(&self, region: &mut Region, name: &Name) -> Result<Term, Rejection> {
        let Some(applied) = self.symbols.application(name) else {
            return region.variable(name);
        };

        let zero_or_one = |is_one: bool| Term::from(Rat::from(i64::from(is_one)));
        match &applied.symbol.role {
            SymbolRole::Indicator { term, signs } => {
                let lettering = (&numerals(applied.letters.len())[..], &applied.letters[..]);
                Ok(zero_or_one(match self.strict(region, term, lettering)? {
                    Some(value) => has_sign(region, &value, *signs)?,
                    None => false,
                }))
            }
            SymbolRole::Same if applied.letters[0] == applied.letters[1] => Ok(Term::one()),
            role => {
                region.mention(name, &applied.symbol.natural);
                let value = region.variable(name)?;
                if role.is_zero_or_one() {
                    return Ok(zero_or_one(has_sign(region, &value, Signs::POSITIVE)?));
                }
                Ok(value)
            }
        }
    }

    /// The value of a total term.
    pub fn total(
        &self,
        region: &mut Region,
        term: &Term,
        lettering: Lettering,
    ) -> Result<Term, Rejection> {
        let mut summands = Vec::new();
        for (monomial, coefficient) in term.summands() {
            if self.has_zero_factor(region, monomial, lettering) {
                continue;
            }
            if let Some(value) = self.monomial(region, monomial, lettering)? {
                summands.push(value.scaled(coefficient));
            }
        }
        Ok(summands.into_iter().sum())
    }

    /// A monomial with a variable that is 0 is 0 or undefined, so the other factors do not matter.
    fn has_zero_factor(&self, region: &mut Region, monomial: &Monomial, at: Lettering) -> bool {
        for (atom, _) in monomial.factors() {
            if let Atom::Var(name) = atom {
                let name = self.symbols.relettered_variable(name, at.0, at.1);
                if self
                    .variable(region, &name)
                    .is_ok_and(|value| value.is_empty())
                {
                    return true;
                }
            }
        }
        false
    }

    /// The value of a term, which is undefined if any of its monomials is.
    pub(super) fn strict(&self, region: &mut Region, term: &Term, at: Lettering) -> Partial {
        let mut summands = Vec::new();
        for (monomial, coefficient) in term.summands() {
            match with_room(|| self.monomial(region, monomial, at))? {
                Some(value) => summands.push(value.scaled(coefficient)),
                None => return Ok(None),
            }
        }
        Ok(Some(summands.into_iter().sum()))
    }

    fn monomial(&self, region: &mut Region, monomial: &Monomial, at: Lettering) -> Partial {
        let mut product = Term::one();
        for (atom, exponent) in monomial.factors() {
            match self.factor(region, atom, exponent, at)? {
                Some(value) => product = product.times(&value)?,
                None => return Ok(None),
            }
        }
        Ok(Some(product))
    }

    /// A power of an atom. `Atom` says where that is defined.
    pub(super) fn factor(
        &self,
        region: &mut Region,
        atom: &Atom,
        exponent: &Rat,
        at: Lettering,
    ) -> Partial {
        meter::charge(4)?;
        let inner = match atom.argument() {
            Some(argument) => match self.strict(region, argument, at)? {
                Some(inner) => inner,
                None => return Ok(None),
            },
            None => Term::zero(),
        };

        let base = match atom {
            Atom::Var(name) => {
                self.variable(region, &self.symbols.relettered_variable(name, at.0, at.1))?
            }
            Atom::Pi => Term::atom(Atom::Pi),
            Atom::Base(_) => inner,
            Atom::Abs(_) => region.abs(&inner)?,
            Atom::Apply(Function::Exp, _) => return region.exp(&inner.scaled(exponent)).map(Some),
            Atom::Apply(function, _) => {
                let calculus = Calculus::of_atom(*function);
                for margin in (calculus.margins)(&inner)? {
                    if !has_sign(region, &margin, Signs::POSITIVE)? {
                        return Ok(None);
                    }
                }
                region.apply(calculus, &inner)?
            }
        };

        let required = Signs::required_by(atom, exponent);
        if required != Signs::ANY && !has_sign(region, &base, required)? {
            return Ok(None);
        }
        region.power(&base, exponent).map(Some)
    }

    /// The same value, with the normal form of each sum that is a factor of a monomial.
    pub fn in_moments(&self, region: &mut Region, term: &Term) -> Result<Term, Rejection> {
        let is_sum = |atom: &Atom, exponent: &Rat| {
            matches!(atom, Atom::Var(name)
                if matches!(self.symbols.role(name), Some(SymbolRole::Sum { .. })))
                && exponent.is_integer()
                && exponent.is_positive()
        };

        let mut summands = Vec::new();
        for (sums, mut product) in term.collect_by(is_sum) {
            for (atom, exponent) in sums.factors() {
                if let Atom::Var(name) = atom
                    && let Some(applied) = self.symbols.application(name)
                    && let SymbolRole::Sum { normal, .. } = &applied.symbol.role
                {
                    let arguments = numerals(applied.letters.len());
                    let value = self.total(region, normal, (&arguments, &applied.letters))?;
                    product = product.times(&value.integer_power(exponent)?)?;
                }
            }
            summands.push(product);
        }
        Ok(summands.into_iter().sum())
    }
}
