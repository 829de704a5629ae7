//! A function of two reals on a box: an enclosure of its values, and one of each partial derivative.
//!
//! At a kink, the slopes hold the derivatives from both sides, so the mean value theorem still
//! applies. Where nothing is known of a derivative, its enclosure is the whole line.

use std::cmp::Ordering;
use std::convert::Infallible;

use pinsker_kernel::language::{Branch, Function};
use rug::Rational;

use super::certified::Certified;
use super::real::{Constant, Real, SpecialFunction};
use super::value::Value;

#[derive(Clone, Debug)]
pub struct Sloped {
    pub value: Certified,
    pub slopes: [Certified; 2],
}

fn unknown() -> Certified {
    Certified::from_ends([None, None])
}

impl Sloped {
    pub fn fixed(value: &Certified) -> Sloped {
        let slopes = [0, 0].map(Certified::integer);
        Sloped {
            value: value.clone(),
            slopes,
        }
    }

    pub fn variable(values: Certified, axis: usize) -> Sloped {
        let slopes = [0, 1].map(|other| Certified::integer((other == axis).into()));
        Sloped {
            value: values,
            slopes,
        }
    }

    /// The chain rule, for a function with these values and this derivative.
    fn through(&self, value: Certified, derivative: &Certified) -> Sloped {
        let slopes = self.slopes.each_ref().map(|slope| slope.mul(derivative));
        Sloped { value, slopes }
    }

    /// The same, for a function of two arguments.
    fn with(&self, other: &Sloped, value: Certified, derivatives: [&Certified; 2]) -> Sloped {
        let slope = |axis: usize| {
            self.slopes[axis]
                .mul(derivatives[0])
                .add(&other.slopes[axis].mul(derivatives[1]))
        };
        Sloped {
            value,
            slopes: [slope(0), slope(1)],
        }
    }

    /// A function of the language. The smooth ones that MPFR computes get their derivatives here.
    pub fn call(function: Function, arguments: &[Value<Sloped>]) -> Value<Sloped> {
        let argument = |place: usize| Ok::<_, Infallible>(arguments[place].clone());
        let Ok(result) = Value::call(function, arguments.len(), argument);
        let (Value::Finite(result), [Value::Finite(inner)]) = (&result, arguments) else {
            return result;
        };

        let (x, y) = (
            Value::Finite(inner.value.clone()),
            Value::Finite(result.value.clone()),
        );
        let (one, two) = (Value::integer(1), Value::integer(2));
        let square = |value: Value<Certified>| value.pow(Value::integer(2));
        let bell = |value| (-square(value)).exp() / Value::Finite(Certified::pi()).sqrt();
        let derivative = match function {
            Function::Sin => x.cos(),
            Function::Cos => -x.sin(),
            Function::Atan => one.clone() / (one + square(x)),
            Function::Sinh => x.cosh(),
            Function::Cosh => x.sinh(),
            Function::Tanh => one - square(y),
            Function::Log1p => one.clone() / (one + x),
            Function::Expm1 => one + y,
            Function::Erf => two * bell(x),
            Function::Erfc => -two * bell(x),
            Function::Phi => bell(x / two.clone().sqrt()) / two.sqrt(),
            _ => return Value::Finite(result.clone()),
        };
        Value::Finite(inner.through(
            result.value.clone(),
            derivative.finite().unwrap_or(&unknown()),
        ))
    }
}

impl Real for Sloped {
    const LETTER_COST: u64 = 3 * Certified::LETTER_COST;

    fn integer(value: i64) -> Sloped {
        Sloped::fixed(&Certified::integer(value))
    }

    fn constant(value: &Constant) -> Sloped {
        Sloped::rational(&value.exact)
    }

    fn rational(value: &Rational) -> Sloped {
        Sloped::fixed(&Certified::rational(value))
    }

    fn pi() -> Sloped {
        Sloped::fixed(&Certified::pi())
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

    fn neg(&self) -> Sloped {
        self.through(self.value.neg(), &Certified::integer(-1))
    }

    fn add(&self, other: &Sloped) -> Sloped {
        let slopes = [0, 1].map(|axis| self.slopes[axis].add(&other.slopes[axis]));
        Sloped {
            value: self.value.add(&other.value),
            slopes,
        }
    }

    fn mul(&self, other: &Sloped) -> Sloped {
        self.with(
            other,
            self.value.mul(&other.value),
            [&other.value, &self.value],
        )
    }

    fn div(&self, other: &Sloped) -> Sloped {
        let (quotient, reciprocal) = (
            self.value.div(&other.value),
            Certified::integer(1).div(&other.value),
        );
        let in_divisor = quotient.mul(&reciprocal).neg();
        self.with(other, quotient, [&reciprocal, &in_divisor])
    }

    fn abs(&self) -> Sloped {
        Sloped {
            value: self.value.abs(),
            ..self.max(&self.neg())
        }
    }

    fn max(&self, other: &Sloped) -> Sloped {
        match self.value.sub(&other.value).sign() {
            Some(Ordering::Less) => other.clone(),
            Some(_) => self.clone(),
            None => Sloped {
                value: self.value.max(&other.value),
                slopes: [0, 1].map(|axis| self.slopes[axis].up_to(&other.slopes[axis])),
            },
        }
    }

    fn powi(&self, exponent: i64) -> Sloped {
        let derivative = self
            .value
            .powi(exponent.saturating_sub(1))
            .mul(&Certified::integer(exponent));
        self.through(self.value.powi(exponent), &derivative)
    }

    fn pow(&self, exponent: &Sloped) -> Sloped {
        let power = self.value.pow(&exponent.value);
        let (in_base, in_exponent) = (
            power.mul(&exponent.value).div(&self.value),
            power.mul(&self.value.log()),
        );
        self.with(exponent, power, [&in_base, &in_exponent])
    }

    fn sqrt(&self) -> Sloped {
        let root = self.value.sqrt();
        let derivative = Certified::integer(1).div(&root.add(&root));
        self.through(root, &derivative)
    }

    fn log(&self) -> Sloped {
        self.through(self.value.log(), &Certified::integer(1).div(&self.value))
    }

    fn exp(&self) -> Sloped {
        let value = self.value.exp();
        self.through(value.clone(), &value)
    }

    fn floor(&self) -> Sloped {
        match self.value.floor() {
            whole @ Certified::Exact(_) => Sloped::fixed(&whole),
            several => self.through(several, &unknown()),
        }
    }

    fn special(&self, function: &SpecialFunction) -> Sloped {
        self.through(self.value.special(function), &unknown())
    }

    fn lambert(&self, branch: Branch) -> Sloped {
        // W' = 1/(exp(W) (1 + W)).
        let w = self.value.lambert(branch);
        let one = Certified::integer(1);
        let derivative = one.div(&w.exp().mul(&w.add(&one)));
        self.through(w, &derivative)
    }

    fn kl_inverse(&self, level: &Sloped) -> Sloped {
        self.with(
            level,
            self.value.kl_inverse(&level.value),
            [&unknown(), &unknown()],
        )
    }
}
