//! From expressions to terms, checking on the way that each operation is defined on the region.

use super::extended::Extended;
use super::extended::Extended::{Finite, Infinity, NegInfinity};
use super::functions::{Calculus, past_branch_point};
use super::region::Region;
use crate::exact::{Rat, meter};
use crate::language::{
    Branch, Builtin, Expr, Function, GENERATOR_VARIABLE, Kind, OfGenerator, Operator, Range,
    check_call,
};
use crate::rejection::{Rejection, ensure};
use crate::signs::Signs;
use crate::terms::{Atom, Term};

type Lowered = Result<Extended, Rejection>;

impl Region {
    /// Reads an expression of a step as a term, after checking that it is well formed.
    pub fn read(&self, expr: &Expr) -> Result<Term, Rejection> {
        ensure_well_formed(expr)?;
        self.lower(expr)
    }

    /// The term for an expression that is finite on the region.
    pub fn lower(&self, expr: &Expr) -> Result<Term, Rejection> {
        match self.lower_extended(expr)? {
            Finite(term) => Ok(term),
            NegInfinity | Infinity => Err(Rejection::Infinite(expr.clone())),
        }
    }

    /// The value of an expression that is finite on the whole region, or infinite on all of it, as
    /// `kl(1,0)` is.
    pub fn lower_extended(&self, expr: &Expr) -> Lowered {
        meter::charge(4)?;
        match expr.kind() {
            Kind::Number(value) => Ok(Finite(value.clone().into())),
            Kind::Var(name) => self.variable(name).map(Finite),
            Kind::Neg(inner) => self.lower_extended(inner).map(|value| -value),
            Kind::Binary(operator, left, right) => {
                let (left, right) = (self.lower_extended(left)?, self.lower_extended(right)?);
                self.binary(*operator, left, right)
            }
            Kind::Call(Builtin::Real(function), arguments) => self.call(*function, arguments),
            Kind::Call(Builtin::OfGenerator(number), arguments) => {
                let second = self.curvature_at_one(&arguments[0])?;
                Ok(Finite(match number {
                    OfGenerator::F2 => second,
                    OfGenerator::Sigma => self.power(&second, &-Rat::HALF)?.scaled(&Rat::HALF),
                }))
            }
            Kind::Call(Builtin::Divergence(_) | Builtin::OfPair(_), _) => {
                Err(Rejection::NoRange(expr.clone()))
            }
            Kind::Call(builtin @ Builtin::Quantity(_), _) => {
                Err(Rejection::NoRuleFor(builtin.name().into()))
            }
            Kind::Call(Builtin::OfLaws(_) | Builtin::Information | Builtin::Generic(_), _)
            | Kind::Names(_)
            | Kind::Form(..) => Err(Rejection::NotATerm(expr.clone())),
        }
    }

    /// An arithmetic operation on the extended reals.
    fn binary(&self, operator: Operator, left: Extended, right: Extended) -> Lowered {
        Ok(match (operator, left, right) {
            (Operator::Sub, a, b) => return self.binary(Operator::Add, a, -b),
            (Operator::Add, Finite(a), Finite(b)) => Finite(a + b),
            (Operator::Mul, Finite(a), Finite(b)) => Finite(a.times(&b)?),
            (Operator::Div, Finite(a), Finite(b)) => Finite(self.quotient(&a, &b)?),
            (Operator::Pow, Finite(a), Finite(b)) => Finite(self.general_power(&a, &b)?),

            // From here on an operand is infinite. What is not listed, such as inf - inf, has no
            // value.
            (Operator::Add, infinite, Finite(_)) | (Operator::Add, Finite(_), infinite) => infinite,
            (Operator::Add, a, b) if a == b => a,
            (Operator::Div, Finite(_), _) => Finite(Term::zero()),
            (Operator::Mul | Operator::Div, infinite, Finite(term))
            | (Operator::Mul, Finite(term), infinite) => match self.sign(&term)? {
                Signs::POSITIVE => infinite,
                Signs::NEGATIVE => -infinite,
                _ => {
                    return Err(Rejection::NeedsSign {
                        term,
                        wanted: Signs::NONZERO,
                    });
                }
            },
            (Operator::Pow, Infinity, Finite(exponent)) => {
                self.require(&exponent, Signs::POSITIVE).map(|_| Infinity)?
            }
            _ => {
                return Err(Rejection::IndeterminateForm);
            }
        })
    }

    /// `base^exponent`, for an exponent that need not be rational.
    fn general_power(&self, base: &Term, exponent: &Term) -> Result<Term, Rejection> {
        match exponent.as_rat() {
            Some(exponent) => self.power(base, &exponent),
            // 0^b is 0 only for b > 0. Any other base must be positive, and a^b is exp(b log a).
            None if base.vanishes()? => self
                .require(exponent, Signs::POSITIVE)
                .map(|_| Term::zero()),
            None => self.exp(&exponent.times(&self.log(base)?)?),
        }
    }

    /// A real function of the language at these arguments.
    fn call(&self, function: Function, arguments: &[Expr]) -> Lowered {
        let argument = |index: usize| self.lower_extended(&arguments[index]);
        Ok(match function {
            Function::E => Finite(self.exp(&Term::one())?),
            Function::Pi => Finite(Term::atom(Atom::Pi)),
            Function::Sqrt => self.binary(Operator::Pow, argument(0)?, Finite(Rat::HALF.into()))?,
            Function::Abs => match argument(0)? {
                Finite(term) => Finite(self.abs(&term)?),
                Infinity | NegInfinity => Infinity,
            },
            Function::Max => (0..arguments.len())
                .try_fold(NegInfinity, |most, i| self.max(most, argument(i)?))?,
            Function::Min => {
                -((0..arguments.len())
                    .try_fold(NegInfinity, |most, i| self.max(most, -argument(i)?))?)
            }
            Function::BinaryEntropy => {
                let p = self.lower(&arguments[0])?;
                Finite(-(self.x_log_x(&p)? + self.x_log_x(&(Term::one() - p))?))
            }
            // The two letters' terms, of which either may be infinite.
            Function::BinaryKl => {
                let (p, q) = (self.lower(&arguments[0])?, self.lower(&arguments[1])?);
                let complement = self.relative_entropy(&(Term::one() - &p), &(Term::one() - &q))?;
                self.binary(Operator::Add, self.relative_entropy(&p, &q)?, complement)?
            }

            defined if let Some(value) = defined.definition(&arguments[0]) => {
                self.lower_extended(&value)?
            }
            atomic => {
                let calculus = Calculus::of(atomic)
                    .ok_or_else(|| Rejection::NoRuleFor(atomic.name().into()))?;
                match argument(0)? {
                    // Both branches of W end at the point (-1/e, -1).
                    Finite(term)
                        if Branch::of(atomic).is_some()
                            && past_branch_point(&term)?.vanishes()? =>
                    {
                        Finite(-Term::one())
                    }
                    Finite(term) => Finite(self.apply(calculus, &term)?),
                    infinite => (calculus.at_infinity)(infinite == Infinity)
                        .ok_or_else(|| Rejection::NoLimit(atomic.name()))?,
                }
            }
        })
    }

    fn max(&self, a: Extended, b: Extended) -> Lowered {
        Ok(match (a, b) {
            // max(a,b) = (a + b + abs(a-b))/2.
            (Finite(a), Finite(b)) => Finite((&a + &b + self.abs(&(a - b))?).scaled(&Rat::HALF)),
            (NegInfinity, other) | (other, NegInfinity) => other,
            _ => Infinity,
        })
    }

    /// x log x, with 0 log 0 = 0.
    fn x_log_x(&self, x: &Term) -> Result<Term, Rejection> {
        if self.is_zero(x)? {
            Ok(Term::zero())
        } else {
            Ok(x.times(&self.log(x)?)?)
        }
    }

    /// Whether the term is 0 throughout the region: identically, or by a fact.
    fn is_zero(&self, term: &Term) -> Result<bool, Rejection> {
        Ok(term.vanishes()? || (self.is_conditional() && self.sign(term)? == Signs::ZERO))
    }

    /// `p log(p/q)`, extended to p = 0 and q = 0.
    fn relative_entropy(&self, p: &Term, q: &Term) -> Lowered {
        // 0 log(0/q) is 0 for every q >= 0.
        if self.is_zero(p)? {
            return self
                .require(q, Signs::NONNEGATIVE)
                .map(|_| Finite(Term::zero()));
        }
        if q.vanishes()? {
            return self.require(p, Signs::POSITIVE).map(|_| Infinity);
        }
        Ok(Finite(self.x_log_x(p)? - p.times(&self.log(q)?)?))
    }

    /// The formula in `x` of a generator: a name from the catalogue, or that formula itself.
    pub fn formula_of(&self, generator: &Expr) -> Result<Expr, Rejection> {
        match generator.as_call() {
            Some((Builtin::Divergence(named), arguments))
                if !Builtin::Divergence(named).takes_generator() =>
            {
                let value = arguments
                    .first()
                    .map(|a| self.parameter(Builtin::Divergence(named), a))
                    .transpose()?;
                Ok(named.generator(arguments.first(), value.and_then(|v| v.as_rat()).as_ref()))
            }
            Some((Builtin::Divergence(_), arguments)) => Ok(arguments[0].clone()),
            _ => Ok(generator.clone()),
        }
    }

    /// The argument of a name such as `JS`, which must be in the range that the name allows.
    fn parameter(&self, function: Builtin, argument: &Expr) -> Result<Term, Rejection> {
        let value = self.lower(argument)?;
        self.require_within(&value, &function.parameter_range().unwrap_or_default())?;
        Ok(value)
    }

    /// This region with the generators' variable, free in (0, inf).
    pub fn with_ratio(&self) -> Region {
        self.with_variable(&GENERATOR_VARIABLE.into(), Range::positive())
    }

    /// A generator as a term over `with_ratio`.
    pub fn generator(&self, generator: &Expr) -> Result<Term, Rejection> {
        self.with_ratio().lower(&self.formula_of(generator)?)
    }

    /// f''(1) of a generator.
    fn curvature_at_one(&self, generator: &Expr) -> Result<Term, Rejection> {
        let derivatives = self
            .derivatives(&self.generator(generator)?, &Rat::ONE, 2)?
            .coefficients;
        derivatives
            .get(2)
            .cloned()
            .ok_or_else(|| Rejection::NotTwiceDifferentiable(generator.clone()))
    }
}

/// An expression that a certificate could not hold is refused in a step too.
pub(crate) fn ensure_well_formed(expr: &Expr) -> Result<(), Rejection> {
    ensure(expr.reads_back(), Rejection::TermTooLarge)?;
    ensure(
        !expr.setting().is_declared(),
        Rejection::NotATerm(expr.clone()),
    )?;
    let mut calls = expr.descendants().filter_map(Expr::as_call);
    calls
        .try_for_each(|(builtin, arguments)| check_call(builtin, arguments))
        .map_err(Rejection::IllFormed)
}
