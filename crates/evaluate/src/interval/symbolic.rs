//! An enclosure together with a formula, for the equalities that no enclosure can show.
//!
//! At a rational instance, every quantity is made of real functions of fractions. Where a sum may be
//! 0, as `log(125)-3*log(5)` may, the kernel's normal form of its formula shows whether it is.

use std::cmp::Ordering;
use std::convert::Infallible;

use pinsker_kernel::Region;
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Branch, Expr, Function};
use rug::Rational;

use super::certified::Certified;
use super::real::{Constant, Real, SpecialFunction};
use super::value::Value;
use crate::gmp::from_rug;

/// The work for one normal form, and the most nodes of a formula that is kept.
const WORK: u64 = 100_000;
const MAX_SIZE: usize = 20_000;

#[derive(Clone, Debug)]
pub struct Symbolic {
    pub value: Certified,
    /// A formula for a value that is not exact, if one is known.
    formula: Option<Expr>,
}

impl Symbolic {
    pub fn of(value: &Certified) -> Symbolic {
        Symbolic {
            value: value.clone(),
            formula: None,
        }
    }

    fn formula(&self) -> Option<Expr> {
        match self.value.exact() {
            Some(exact) => Some(Expr::rational(&from_rug(exact))),
            None => self.formula.clone(),
        }
    }

    fn new(value: Certified, formula: impl FnOnce() -> Option<Expr>) -> Symbolic {
        let formula = if value.exact().is_some() {
            None
        } else {
            formula()
        };
        let formula =
            formula.filter(|formula| formula.size() <= MAX_SIZE && formula.is_within_limits());
        Symbolic { value, formula }
    }

    fn through(&self, value: Certified, function: Function) -> Symbolic {
        Symbolic::new(value, || Some(Expr::call(function, [self.formula()?])))
    }

    pub fn call(function: Function, arguments: &[Value<Symbolic>]) -> Value<Symbolic> {
        let argument = |place: usize| Ok::<_, Infallible>(arguments[place].clone());
        let Ok(result) = Value::call(function, arguments.len(), argument);

        // The kernel may know more of the function by its name than by its parts.
        let formulas = arguments
            .iter()
            .map(|argument| argument.finite()?.formula());
        match (result, formulas.collect::<Option<Vec<_>>>()) {
            (Value::Finite(result), Some(formulas)) => {
                Value::Finite(Symbolic::new(result.value, || {
                    Some(Expr::call(function, formulas))
                }))
            }
            (result, _) => result,
        }
    }
}

impl Real for Symbolic {
    const LETTER_COST: u64 = 2 * Certified::LETTER_COST;

    fn integer(value: i64) -> Symbolic {
        Symbolic::of(&Certified::integer(value))
    }

    fn constant(value: &Constant) -> Symbolic {
        Symbolic::rational(&value.exact)
    }

    fn rational(value: &Rational) -> Symbolic {
        Symbolic::of(&Certified::rational(value))
    }

    fn pi() -> Symbolic {
        Symbolic::new(Certified::pi(), || Some(Expr::call(Function::Pi, [])))
    }

    fn sign(&self) -> Option<Ordering> {
        self.value.sign()
    }

    fn exact(&self) -> Option<&Rational> {
        self.value.exact()
    }

    fn as_integer(&self) -> Option<i64> {
        self.value.as_integer()
    }

    fn may_be_integer(&self) -> bool {
        self.value.may_be_integer()
    }

    fn neg(&self) -> Symbolic {
        Symbolic::new(self.value.neg(), || Some(-self.formula()?))
    }

    fn add(&self, other: &Symbolic) -> Symbolic {
        let sum = Symbolic::new(self.value.add(&other.value), || {
            Some(self.formula()? + other.formula()?)
        });
        let vanishes = |formula: &Expr| Region::default().lower(formula).ok()?.vanishes().ok();
        match &sum.formula {
            Some(formula)
                if sum.sign().is_none()
                    && meter::within(WORK, None, || vanishes(formula)) == Some(true) =>
            {
                Symbolic::integer(0)
            }
            _ => sum,
        }
    }

    fn mul(&self, other: &Symbolic) -> Symbolic {
        Symbolic::new(self.value.mul(&other.value), || {
            Some(self.formula()? * other.formula()?)
        })
    }

    fn div(&self, other: &Symbolic) -> Symbolic {
        Symbolic::new(self.value.div(&other.value), || {
            Some(self.formula()? / other.formula()?)
        })
    }

    fn abs(&self) -> Symbolic {
        self.through(self.value.abs(), Function::Abs)
    }

    fn max(&self, other: &Symbolic) -> Symbolic {
        match self.sub(other).sign() {
            Some(Ordering::Less) => other.clone(),
            Some(_) => self.clone(),
            None => Symbolic::of(&self.value.max(&other.value)),
        }
    }

    fn powi(&self, exponent: i64) -> Symbolic {
        Symbolic::new(self.value.powi(exponent), || {
            Some(self.formula()?.pow(Expr::integer(exponent)))
        })
    }

    fn pow(&self, exponent: &Symbolic) -> Symbolic {
        Symbolic::new(self.value.pow(&exponent.value), || {
            Some(self.formula()?.pow(exponent.formula()?))
        })
    }

    fn sqrt(&self) -> Symbolic {
        self.through(self.value.sqrt(), Function::Sqrt)
    }

    fn log(&self) -> Symbolic {
        self.through(self.value.log(), Function::Log)
    }

    fn exp(&self) -> Symbolic {
        self.through(self.value.exp(), Function::Exp)
    }

    fn floor(&self) -> Symbolic {
        Symbolic::of(&self.value.floor())
    }

    fn special(&self, function: &SpecialFunction) -> Symbolic {
        Symbolic::of(&self.value.special(function))
    }

    fn lambert(&self, branch: Branch) -> Symbolic {
        Symbolic::of(&self.value.lambert(branch))
    }

    fn kl_inverse(&self, level: &Symbolic) -> Symbolic {
        Symbolic::of(&self.value.kl_inverse(&level.value))
    }
}
