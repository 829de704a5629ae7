//! Reads the total terms that a step writes. A sum or a table is then *defined* by the term that is
//! read, so no rule relies on how it is read: the reading only has to undo `Term::written`.

use super::workspace::Workspace;
use crate::exact::{Rat, meter};
use crate::language::{Builtin, Expr, Function, Kind, Name, Operator};
use crate::real::functions::Calculus;
use crate::real::lower::ensure_well_formed;
use crate::real::region::Region;
use crate::rejection::{Rejection, ensure};
use crate::terms::{Atom, Term};

impl Workspace {
    /// A variable that a step names must be a symbol at the goal's letters, or a plain one.
    pub fn ensure_in_scope(&self, region: &Region, variable: &Name) -> Result<(), Rejection> {
        let Some(applied) = self.symbols.application(variable) else {
            return region.range(variable).map(drop);
        };
        ensure(
            applied.is_at(region.letters()),
            Rejection::NotAtItsLetters(variable.clone()),
        )
    }

    pub fn read_total(&self, region: &Region, expr: &Expr) -> Result<Term, Rejection> {
        ensure_well_formed(expr)?;
        for name in expr.free_variables() {
            self.ensure_in_scope(region, &name)?;
        }
        power(expr, &Rat::ONE)
    }
}

/// A power of an expression, which is taken factor by factor.
fn power(expr: &Expr, exponent: &Rat) -> Result<Term, Rejection> {
    meter::charge(4)?;
    let plain = |expr: &Expr| power(expr, &Rat::ONE);
    let atom = match expr.kind() {
        Kind::Binary(Operator::Mul, left, right) => {
            return Ok(power(left, exponent)?.times(&power(right, exponent)?)?);
        }
        Kind::Binary(Operator::Div, left, right) => {
            return Ok(power(left, exponent)?.times(&power(right, &-exponent)?)?);
        }
        Kind::Binary(Operator::Pow, base, inner) if let Some(inner) = plain(inner)?.as_rat() => {
            return power(base, &(exponent * inner));
        }
        Kind::Call(Builtin::Real(Function::Sqrt), inner) => {
            return power(&inner[0], &(exponent * Rat::HALF));
        }
        Kind::Call(Builtin::Real(Function::Exp), inner) => {
            let mut product = Term::one();
            for (monomial, coefficient) in plain(&inner[0])?.summands() {
                let atom = Atom::Apply(Function::Exp, Term::single(monomial.clone(), Rat::ONE));
                product = product.times(&Term::atom_power(atom, &(coefficient * exponent))?)?;
            }
            return Ok(product);
        }

        Kind::Var(name) => Atom::Var(name.clone()),
        Kind::Call(Builtin::Real(Function::Pi), _) => Atom::Pi,
        Kind::Call(Builtin::Real(Function::Abs), inner) => Atom::Abs(plain(&inner[0])?),
        Kind::Call(Builtin::Real(function), inner) if Calculus::of(*function).is_some() => {
            Atom::Apply(*function, plain(&inner[0])?)
        }
        Kind::Number(value) => Atom::Base(value.clone().into()),
        Kind::Neg(inner) => Atom::Base(-plain(inner)?),
        Kind::Binary(Operator::Add, left, right) => Atom::Base(plain(left)? + plain(right)?),
        Kind::Binary(Operator::Sub, left, right) => Atom::Base(plain(left)? - plain(right)?),
        _ => return Err(Rejection::NotATerm(expr.clone())),
    };

    match atom {
        _ if exponent.is_zero() => Ok(Term::one()),
        Atom::Base(sum) if exponent.is_integer() && exponent.is_positive() => {
            Ok(sum.integer_power(exponent)?)
        }
        Atom::Base(sum) if sum.is_empty() => Err(Rejection::ZeroFactor),
        _ => Ok(Term::atom_power(atom, exponent)?),
    }
}
