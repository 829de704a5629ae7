//! Arithmetic on the extended reals in one case. `docs/language.md` has the table that this
//! follows.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::workspace::{Missing, has_sign, sign_of};
use crate::exact::Rat;
use crate::language::{Expr, Function, Operator};
use crate::real::extended::Extended::{self, Finite, Infinity, NegInfinity};
use crate::real::region::Region;
use crate::rejection::Rejection;
use crate::signs::Signs;
use crate::terms::Term;

pub type Valued = Result<Extended, Missing>;

pub fn finite(value: Extended) -> Result<Term, Missing> {
    match value {
        Finite(term) => Ok(term),
        Infinity | NegInfinity => Err(Missing::Error),
    }
}

fn sign(region: &Region, value: &Extended) -> Result<Ordering, Rejection> {
    match value {
        Finite(term) => sign_of(region, term),
        Infinity => Ok(Greater),
        NegInfinity => Ok(Less),
    }
}

pub fn binary(region: &Region, operator: Operator, left: Extended, right: Extended) -> Valued {
    Ok(match (operator, left, right) {
        (Operator::Sub, a, b) => return binary(region, Operator::Add, a, -b),
        (Operator::Add, Finite(a), Finite(b)) => Finite(a + b),
        (Operator::Add, infinite, Finite(_)) | (Operator::Add, Finite(_), infinite) => infinite,
        (Operator::Add, a, b) if a == b => a,
        (Operator::Add, ..) => return Err(Missing::NoValue),

        (Operator::Mul, Finite(a), Finite(b)) => Finite(a.times(&b)?),
        (Operator::Div, Finite(a), Finite(b)) => match sign_of(region, &b)? {
            Equal => return Err(Missing::NoValue),
            Less | Greater => Finite(region.quotient(&a, &b)?),
        },
        (Operator::Div, Finite(_), _) => Finite(Term::zero()),
        (Operator::Div, _, Infinity | NegInfinity) => return Err(Missing::NoValue),
        (Operator::Mul | Operator::Div, a, b) => match [sign(region, &a)?, sign(region, &b)?] {
            [Equal, _] | [_, Equal] => return Err(Missing::NoValue),
            [first, second] if first == second => Infinity,
            _ => NegInfinity,
        },

        // For b > 0 and b ≠ 1, b^y is exp(y log b) at y = ±inf too, as in e^(-KL).
        (Operator::Pow, Finite(base), exponent @ (Infinity | NegInfinity))
            if region.sign(&base)? == Signs::POSITIVE =>
        {
            match (region.sign(&(base - Term::one()))?, exponent) {
                (Signs::POSITIVE, Infinity) | (Signs::NEGATIVE, NegInfinity) => Infinity,
                (Signs::POSITIVE | Signs::NEGATIVE, _) => Finite(Term::zero()),
                _ => return Err(Missing::Error),
            }
        }
        (Operator::Pow, base, exponent) => return power(region, base, &finite(exponent)?),
    })
}

fn power(region: &Region, base: Extended, exponent: &Term) -> Valued {
    if let (Finite(base), Some(exponent)) = (&base, exponent.as_rat()) {
        // These need no case for a base that is 0.
        let is_whole = exponent.is_integer();
        if !exponent.is_negative() && (is_whole || has_sign(region, base, Signs::NONNEGATIVE)?) {
            return Ok(Finite(region.power(base, &exponent)?));
        }
        if is_whole && sign_of(region, base)? != Equal {
            return Ok(Finite(region.power(base, &exponent)?));
        }
    }

    Ok(match (sign(region, &base)?, base) {
        (Less, _) => return Err(Missing::Error),
        (Greater, Finite(base)) => Finite(match exponent.as_rat() {
            Some(exponent) => region.power(&base, &exponent)?,
            None => region.exp(&exponent.times(&region.log(&base)?)?)?,
        }),
        (of_base, _) => match (of_base, sign_of(region, exponent)?) {
            (_, Equal) => Finite(Term::one()),
            (Equal, Less) => return Err(Missing::NoValue),
            (Greater, Greater) => Infinity,
            _ => Finite(Term::zero()),
        },
    })
}

/// A factor of known sign stands outside the bars, so that q |p/q - 1| is |p - q|.
fn absolute(region: &Region, term: &Term) -> Result<Term, Rejection> {
    let (unit, core) = term.cleared()?;
    if region.sign(&unit)?.is_mixed() || region.require_defined(&core).is_err() {
        return region.abs(term);
    }
    Ok(region.abs(&unit)?.times(&region.abs(&core)?)?)
}

pub fn larger(region: &Region, first: Extended, second: Extended) -> Valued {
    Ok(match (first, second) {
        (Finite(a), Finite(b)) => {
            Finite((&a + &b + absolute(region, &(a - b))?).scaled(&Rat::HALF))
        }
        (NegInfinity, other) | (other, NegInfinity) => other,
        _ => Infinity,
    })
}

pub fn call(region: &Region, function: Function, arguments: Vec<Extended>) -> Valued {
    Ok(match (function, &arguments[..]) {
        (Function::Sqrt, [base]) => return power(region, base.clone(), &Rat::HALF.into()),
        (Function::Abs, [Finite(term)]) => Finite(absolute(region, term)?),
        (Function::Exp, [Finite(term)]) => Finite(region.exp(term)?),
        (Function::Exp, [NegInfinity]) => Finite(Term::zero()),
        (Function::Sin | Function::Cos | Function::Tan, [Infinity | NegInfinity]) => {
            return Err(Missing::NoValue);
        }
        (Function::Abs, _) | (Function::Exp | Function::Log, [Infinity]) => Infinity,
        (Function::Log, [Finite(term)]) => match sign_of(region, term)? {
            Greater => Finite(region.log(term)?),
            Equal => return Err(Missing::NoValue),
            Less => return Err(Missing::Error),
        },
        (Function::Floor, [Finite(term)]) if let Some(whole) = floor(region, term)? => {
            Finite(whole.into())
        }
        (Function::Max | Function::Min, _) => {
            let oriented = |value: Extended| {
                if function == Function::Max {
                    value
                } else {
                    -value
                }
            };
            let mut most = NegInfinity;
            for argument in arguments {
                most = larger(region, most, oriented(argument))?;
            }
            oriented(most)
        }
        _ => {
            let (mut written, is_kl) = (Vec::new(), function == Function::BinaryKl);
            for argument in arguments {
                written.push(match argument {
                    // A fact may have put a probability at an end, where kl has another formula.
                    Finite(term) if is_kl && region.sign(&term)? == Signs::ZERO => Expr::integer(0),
                    Finite(term)
                        if is_kl && region.sign(&(Term::one() - &term))? == Signs::ZERO =>
                    {
                        Expr::integer(1)
                    }
                    Finite(term) => term.written(),
                    Infinity => infinity(),
                    NegInfinity => -infinity(),
                });
            }
            return lowered(region, &Expr::call(function, written));
        }
    })
}

/// The greatest whole number that is at most the term, with a case for each that it may be. `None`
/// unless an enclosure on the box shows that they are few.
fn floor(region: &Region, term: &Term) -> Result<Option<Rat>, Rejection> {
    const MAX_CASES: i64 = 8;
    let (Some(lo), Some(hi)) = region.enclose(term, 96)?.ends() else {
        return Ok(None);
    };
    let (least, mut whole) = (lo.floor(), hi.floor());
    if &whole - &least >= Rat::from(MAX_CASES) {
        return Ok(None);
    }

    while whole > least
        && !has_sign(
            region,
            &(term - Term::from(whole.clone())),
            Signs::NONNEGATIVE,
        )?
    {
        whole = whole - Rat::ONE;
    }
    Ok(Some(whole))
}

/// An expression over the reals whose value is +inf.
fn infinity() -> Expr {
    Expr::call(Function::BinaryKl, [Expr::integer(1), Expr::integer(0)])
}

/// The value of an expression over the reals. It is in error where it is evidently undefined.
pub fn lowered(region: &Region, expr: &Expr) -> Valued {
    match region.lower_extended(expr) {
        Err(Rejection::NeedsSign { term, wanted })
            if region.sign(&term)?.meet(wanted) == Signs::NONE =>
        {
            // Some functions have a formula of their own at 0, so that is a case apart.
            has_sign(region, &term, Signs::ZERO)?;
            Err(Missing::Error)
        }
        Err(Rejection::IndeterminateForm | Rejection::Infinite(_) | Rejection::NoLimit(_)) => {
            Err(Missing::Error)
        }
        other => Ok(other?),
    }
}
