//! The two ratios at which a convex generator is tangent to its best lower bound, for a given TV.
//!
//! With A(x) = f(x) + f'(x)(1-x), the extremal pair has ratios low < 1 < high with A(low) =
//! A(high), and 1/TV = 1/(high-1) + 1/(1-low).

use pinsker_evaluate::interval::{from_rug, to_rug};
use pinsker_kernel::Region;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{GENERATOR_VARIABLE, Name, Side};
use pinsker_kernel::terms::Term;
use rug::Rational;

use crate::search::numeric::{Probe, bisect, decimal_near, from_float};
use crate::search::prove::stuck::Stuck;

/// The variable for TV in a generator, which no text can name.
pub const TV: &str = "#TV";

pub struct TangentPoints {
    generator: Term,
    /// A, in `x` and TV.
    intercept: Probe,
}

impl TangentPoints {
    /// The generator mentions only `x` and TV.
    pub fn new(generator: Term) -> Result<TangentPoints, Stuck> {
        let x: Name = GENERATOR_VARIABLE.into();
        let intercept = &generator
            + generator
                .derivative(&x)?
                .times(&(Term::one() - Term::var(&x)))?;
        Ok(TangentPoints {
            intercept: Probe::new(&intercept, &[x, TV.into()]),
            generator,
        })
    }

    /// The low and the high ratio, to about `digits` digits of their distances from 0 and 1.
    pub fn at(&self, tv: &Rat, digits: u32) -> Result<[Rat; 2], Stuck> {
        let tv = to_rug(tv);
        // `odds` is q / (1-p).
        let ratios = |odds: &Rational| {
            let rest = (1u8 - tv.clone()) / (odds.clone() + 1u8);
            [
                rest.clone() / (rest.clone() + &tv),
                tv.clone() / (rest * odds) + 1u8,
            ]
        };
        let too_small = |odds: &Rational| {
            let [low, high] =
                ratios(odds).map(|x| self.intercept.value(&[x, tv.clone()], digits * 10 / 3));
            Ok(high? < low?)
        };

        let extreme = Rational::from(1) << 60u32;
        let (odds, _) = bisect(
            extreme.clone().recip(),
            extreme,
            10 + digits as usize * 10 / 3,
            too_small,
        )?;

        let round = |x: Rational| {
            if x < 0.5 {
                decimal_near(&x, digits)
            } else {
                decimal_near(&(x - 1u8), digits) + 1u8
            }
        };
        Ok(ratios(&odds).map(|x| from_rug(&round(x))))
    }

    /// The low and the high ratio as polynomials in TV, right up to `degree` as TV tends to 0.
    pub fn series(&self, degree: usize, tv: &Term) -> Result<Option<[Term; 2]>, Stuck> {
        let region = Region::default();
        let Ok(taylor) = region.taylor(
            &self.generator,
            &GENERATOR_VARIABLE.into(),
            &Rat::ONE,
            Side::Lower,
            degree + 1,
        ) else {
            return Ok(None);
        };
        let coefficients = taylor
            .coefficients
            .get(2..)
            .filter(|c| c.len() == degree && !c[0].is_empty());
        let Some(coefficients) = coefficients else {
            return Ok(None);
        };
        if coefficients
            .iter()
            .any(|coefficient| !coefficient.variables().is_empty())
        {
            return Ok(None);
        }

        // -A(1+u) is proportional to u² B(u).
        let mut b = vec![Rat::ONE];
        for (k, coefficient) in (2..).zip(&coefficients[1..]) {
            let ratio = region.quotient(coefficient, &coefficients[0])?;
            let ratio = match ratio.as_rat() {
                Some(exact) if exact.bits() < 80 => exact,
                _ => {
                    let value = Probe::new(&ratio, &[]).value(&[], 40)?;
                    from_rug(&decimal_near(&from_float(value), 10))
                }
            };
            b.push(ratio * Rat::from(k));
        }

        // high = 1 + TV (1+r) and low = 1 - TV (1 + 1/r), where r² = B(low-1) / B(high-1).
        let one = Truncated::constant(Rat::ONE, degree);
        let mut r = one.clone();
        let offsets = |r: &Truncated| {
            [
                one.plus(&one.over(r)).shifted(&-Rat::ONE),
                one.plus(r).shifted(&Rat::ONE),
            ]
        };
        for _ in 1..degree {
            let [low, high] = offsets(&r).map(|offset| offset.substituted_in(&b));
            r = r.plus(&low.over(&high).over(&r)).scaled(&Rat::HALF);
        }

        let polynomial = |Truncated(factor): Truncated, sign: i64| -> Result<Term, Stuck> {
            let mut sum = Term::zero();
            for coefficient in factor.iter().rev() {
                sum = (sum + Term::from(coefficient * Rat::from(sign))).times(tv)?;
            }
            Ok(sum + Term::one())
        };
        Ok(Some([
            polynomial(one.plus(&one.over(&r)), -1)?,
            polynomial(one.plus(&r), 1)?,
        ]))
    }
}

/// A power series cut to a fixed length.
#[derive(Clone)]
struct Truncated(Vec<Rat>);

impl Truncated {
    fn constant(value: Rat, length: usize) -> Truncated {
        Truncated(
            [value]
                .into_iter()
                .chain(std::iter::repeat(Rat::ZERO))
                .take(length)
                .collect(),
        )
    }

    fn scaled(&self, scale: &Rat) -> Truncated {
        Truncated(self.0.iter().map(|c| c * scale).collect())
    }

    /// Times `scale` and the variable.
    fn shifted(&self, scale: &Rat) -> Truncated {
        Truncated(
            [Rat::ZERO]
                .into_iter()
                .chain(self.scaled(scale).0)
                .take(self.0.len())
                .collect(),
        )
    }

    fn plus(&self, other: &Truncated) -> Truncated {
        Truncated(self.0.iter().zip(&other.0).map(|(a, b)| a + b).collect())
    }

    fn times(&self, other: &Truncated) -> Truncated {
        let mut product = Vec::new();
        for n in 0..self.0.len() {
            let mut sum = Rat::ZERO;
            for k in 0..=n {
                sum = sum + &self.0[k] * &other.0[n - k];
            }
            product.push(sum);
        }
        Truncated(product)
    }

    /// The quotient by a series whose constant term is not 0.
    fn over(&self, divisor: &Truncated) -> Truncated {
        let mut quotient: Vec<Rat> = Vec::new();
        for n in 0..self.0.len() {
            let mut rest = self.0[n].clone();
            for (k, known) in quotient.iter().enumerate() {
                rest = rest - known * &divisor.0[n - k];
            }
            quotient.push(rest / &divisor.0[0]);
        }
        Truncated(quotient)
    }

    fn substituted_in(&self, polynomial: &[Rat]) -> Truncated {
        let constant = |c: &Rat| Truncated::constant(c.clone(), self.0.len());
        let mut sum = constant(&Rat::ZERO);
        for coefficient in polynomial.iter().rev() {
            sum = sum.times(self).plus(&constant(coefficient));
        }
        sum
    }
}
