//! The sine, the cosine and the arctangent.

use super::calculus::Calculus;
use crate::exact::Rat;
use crate::language::Function;
use crate::real::bounds::Enclosure;
use crate::real::extended::Extended::Finite;
use crate::real::region::Region;
use crate::real::series::{Expander, Series};
use crate::rejection::Rejection;
use crate::signs::Signs;
use crate::terms::{Atom, Term};

/// No greater multiple of an arctangent is taken out of an angle.
const MAX_MULTIPLE: i64 = 8;

pub const SIN: Calculus = Calculus {
    margins: |_| Ok(Vec::new()),
    is_inside: |_| true,
    at: |region, u| Ok(Turn::of(region, u)?.sin),
    at_infinity: |_| None,
    signs: |region, u| signs_of_sine(region, u, 0),
    derivative: |u| Ok(applied(Function::Cos, u)),
    taylor: |u, order| wave_coefficients(u, 0, order),
    series: |expander, u| expander.analytic(Function::Sin, u),
};

pub const COS: Calculus = Calculus {
    margins: |_| Ok(Vec::new()),
    is_inside: |_| true,
    at: |region, u| Ok(Turn::of(region, u)?.cos),
    at_infinity: |_| None,
    signs: |region, u| signs_of_sine(region, u, 1),
    derivative: |u| Ok(-applied(Function::Sin, u)),
    taylor: |u, order| wave_coefficients(u, 1, order),
    series: |expander, u| expander.analytic(Function::Cos, u),
};

pub const ATAN: Calculus = Calculus {
    margins: |_| Ok(Vec::new()),
    is_inside: |_| true,
    at: arctangent,
    at_infinity: |is_positive| {
        Some(Finite(pi_times(Rat::new(
            if is_positive { 1 } else { -1 },
            2,
        ))))
    },
    signs: Region::sign,
    derivative: |u| Term::atom_power(Atom::Base(Term::one() + u.times(u)?), &-Rat::ONE),
    taylor: arctangent_coefficients,
    series: arctangent_series,
};

fn applied(function: Function, u: &Term) -> Term {
    Term::atom(Atom::Apply(function, u.clone()))
}

fn pi_times(multiple: Rat) -> Term {
    Term::atom(Atom::Pi).scaled(&multiple)
}

/// The cosine and the sine of an angle.
struct Turn {
    cos: Term,
    sin: Term,
}

impl Turn {
    /// The summands whose cosine and sine are known are taken out of the angle.
    fn of(region: &Region, angle: &Term) -> Result<Turn, Rejection> {
        let (mut rest, mut known) = (angle.clone(), Turn::of_twelfths(region, 0)?);
        for (monomial, multiple) in angle.summands() {
            let whole = |scale: i64| (multiple * Rat::from(scale)).to_i64();
            let part = match (monomial.factors(), whole(12), whole(1)) {
                ([(_, exponent)], ..) if *exponent != Rat::ONE => continue,
                // A sixth or a quarter of π would bring in roots, so it is taken only if it is all.
                ([(Atom::Pi, _)], Some(k), _)
                    if k % 6 == 0
                        || (angle.summands().len() == 1 && (k % 2 == 0 || k % 3 == 0)) =>
                {
                    Turn::of_twelfths(region, k.rem_euclid(24))?
                }
                ([(Atom::Apply(Function::Atan, t), _)], _, Some(k))
                    if (-MAX_MULTIPLE..=MAX_MULTIPLE).contains(&k) =>
                {
                    Turn::of_arctangent(region, t, k)?
                }
                _ => continue,
            };
            known = known.plus(&part)?;
            rest = rest - Term::single(monomial.clone(), multiple.clone());
        }

        if rest.vanishes()? {
            return Ok(known);
        }
        // The cosine is even, and the sine is odd.
        let orientation = Rat::from(rest.primitive().0.sign() as i64);
        let rest = rest.scaled(&orientation);
        known.plus(&Turn {
            cos: applied(Function::Cos, &rest),
            sin: applied(Function::Sin, &rest).scaled(&orientation),
        })
    }

    /// The turn by kπ/12, where k is from 0 to 23 and is a multiple of 2 or of 3.
    fn of_twelfths(region: &Region, k: i64) -> Result<Turn, Rejection> {
        let cosine = |k: i64| {
            // The cosine is even and has the period 24, and it changes sign from k to 12 - k.
            let folded = k.rem_euclid(24).min((-k).rem_euclid(24));
            let quarters = match folded.min(12 - folded) {
                0 => 4,
                2 => 3,
                3 => 2,
                4 => 1,
                _ => 0,
            };
            let size = region.power(&Rat::new(quarters, 4).into(), &Rat::HALF)?;
            Ok::<_, Rejection>(if folded > 6 { -size } else { size })
        };
        Ok(Turn {
            cos: cosine(k)?,
            sin: cosine(k - 6)?,
        })
    }

    /// The turn by k atan(t): cos + i sin = ((1 + it) / sqrt(1 + t²))^k.
    fn of_arctangent(region: &Region, t: &Term, k: i64) -> Result<Turn, Rejection> {
        let step = Turn {
            cos: Term::one(),
            sin: t.scaled(&k.signum().into()),
        };
        let power =
            (0..k.abs()).try_fold(Turn::of_twelfths(region, 0)?, |sum, _| sum.plus(&step))?;
        let scale = region.power(&(Term::one() + t.times(t)?), &Rat::new(-k.abs(), 2))?;
        Ok(Turn {
            cos: power.cos.times(&scale)?.reduced()?,
            sin: power.sin.times(&scale)?.reduced()?,
        })
    }

    /// The turn by the sum of two angles, from the addition formulas.
    fn plus(&self, other: &Turn) -> Result<Turn, Rejection> {
        Ok(Turn {
            cos: self.cos.times(&other.cos)? - self.sin.times(&other.sin)?,
            sin: self.sin.times(&other.cos)? + self.cos.times(&other.sin)?,
        })
    }
}

/// The signs of sin(u + turns π/2). The sine is positive between 0 and π, and 0 at those two.
fn signs_of_sine(region: &Region, u: &Term, turns: i64) -> Result<Signs, Rejection> {
    let (lower, upper) = region.enclose(u, 96)?.sine(turns).signs();
    let enclosed = Signs::between(lower, upper);
    if enclosed.is_strict() {
        return Ok(enclosed);
    }

    let angle = u + pi_times(Rat::new(turns, 2));
    let (from_zero, to_pi) = (
        region.sign(&angle)?,
        region.sign(&(pi_times(Rat::ONE) - &angle))?,
    );
    let both = from_zero.join(to_pi);
    Ok(if Signs::NONNEGATIVE.includes(both) {
        enclosed.meet(from_zero.times(to_pi))
    } else {
        enclosed
    })
}

/// The Taylor coefficients of sin(u + turns π/2). Each derivative is the one before it, a quarter
/// turn further on.
fn wave_coefficients(u: &Enclosure, turns: i64, order: usize) -> Vec<Enclosure> {
    let mut coefficients = vec![u.sine(turns)];
    coefficients.extend((order > 0).then(|| u.sine(turns + 1)));
    for k in 2..=order as i64 {
        coefficients.push(coefficients[k as usize - 2].scaled(&Rat::new(-1, k * (k - 1))));
    }
    coefficients
}

/// atan(u) in normal form. The arctangent is odd, and atan(1) is π/4.
fn arctangent(_: &Region, u: &Term) -> Result<Term, Rejection> {
    if u.vanishes()? {
        return Ok(Term::zero());
    }
    let orientation = Rat::from(u.primitive().0.sign() as i64);
    let u = u.scaled(&orientation);
    let value = match u.as_rat() {
        Some(one) if one == Rat::ONE => pi_times(Rat::new(1, 4)),
        _ => applied(Function::Atan, &u),
    };
    Ok(value.scaled(&orientation))
}

/// The Taylor coefficients of atan at u. The coefficients g of its derivative 1/(1 + (u+d)²), in
/// powers of d, have (1+u²) g_k + 2u g_k-1 + g_k-2 = 0.
fn arctangent_coefficients(u: &Enclosure, order: usize) -> Vec<Enclosure> {
    let one = Enclosure::rational(&Rat::ONE, u.bits());
    let slope = u.power(&2.into()).add(&one).power(&-Rat::ONE);
    let (mut previous, mut current) = (Enclosure::zero(u.bits()), slope.clone());
    let mut coefficients = vec![u.atan()];
    for k in 1..=order as i64 {
        coefficients.push(current.scaled(&Rat::new(1, k)));
        let next = u
            .scaled(&2.into())
            .mul(&current)
            .add(&previous)
            .mul(&slope)
            .neg();
        (previous, current) = (current, next);
    }
    coefficients
}

/// The expansion of atan(u). Toward an infinity, it is ±π/2 - atan(1/u).
fn arctangent_series(expander: &Expander, u: Series) -> Result<Series, Rejection> {
    let Some(direction) = expander.infinity_of(&u)? else {
        return expander.analytic(Function::Atan, u);
    };
    let reciprocal = expander.product(
        &expander.power(&u, &-Rat::ONE)?,
        &Series::constant(-Term::one()),
    )?;
    let limit = Series::constant(pi_times(Rat::new(direction as i64, 2)));
    expander.sum([limit, expander.analytic(Function::Atan, reciprocal)?])
}
