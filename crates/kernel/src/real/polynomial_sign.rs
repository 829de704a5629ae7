//! Evident signs of polynomials: by their coefficients, their discriminant, and Sturm's theorem.

use super::region::Region;
use crate::exact::{Rat, meter};
use crate::language::{End, Name};
use crate::rejection::Rejection;
use crate::signs::Signs;
use crate::terms::{Atom, Monomial, Term};

/// Polynomials of higher degree are only enclosed.
const MAX_DEGREE: i64 = 600;
/// The numbers in a Sturm sequence grow quickly with the degree.
const MAX_STURM_DEGREE: usize = 16;

impl Region {
    /// Writes the core in a basis of polynomials in one variable that are positive inside its
    /// range, and looks at the signs of the coefficients. These may mention the variable inside
    /// atoms.
    pub(crate) fn sign_by_coefficients(&self, core: &Term, var: &Name) -> Result<Signs, Rejection> {
        let Some(mut coefficients) = as_polynomial(core, var)? else {
            return Ok(Signs::ANY);
        };

        let range = self.range(var)?;
        // `at_ends` lists the coefficients that give the values at the closed ends.
        let closed = |end: &End, index: usize| end.closed.then_some(index);
        let at_ends = match (&range.lo, &range.hi) {
            (Some(lo), Some(hi)) => {
                // x = (lo*u + hi)/(u + 1) for u > 0, and the basis is (x-lo)^i (hi-x)^(n-i).
                substitute_affine(&mut coefficients, &lo.value, &(&hi.value - &lo.value))?;
                coefficients.reverse();
                substitute_affine(&mut coefficients, &Rat::ONE, &Rat::ONE)?;
                [closed(hi, 0), closed(lo, coefficients.len() - 1)]
            }
            // On a half line, the basis is the powers of the distance from its end.
            (Some(end), None) | (None, Some(end)) => {
                substitute_affine(
                    &mut coefficients,
                    &end.value,
                    &Rat::from(if range.hi.is_none() { 1 } else { -1 }),
                )?;
                [closed(end, 0), None]
            }
            // On the whole line only even powers have a sign, and all but the first vanish at 0.
            (None, None) if coefficients.iter().skip(1).step_by(2).all(Term::is_empty) => {
                [Some(0), None]
            }
            (None, None) => return Ok(Signs::ANY),
        };

        // Inside the range every element of the basis is positive, so the signs add. At an end only
        // one is not 0.
        let (mut inside, mut ends) = (Signs::ZERO, Signs::NONE);
        for (index, coefficient) in coefficients.iter().enumerate() {
            let signs = self.sign(coefficient)?;
            inside = inside.plus(signs);
            if inside.is_mixed() {
                return Ok(Signs::ANY);
            }
            if at_ends.contains(&Some(index)) {
                ends = ends.join(signs);
            }
        }
        Ok(inside.join(ends))
    }

    /// The signs of a quadratic, by its discriminant: `4a (a x² + b x + c)` is
    /// `(2ax + b)² + 4ac - b²`, whatever a, b and c depend on.
    pub(crate) fn sign_of_quadratic(&self, core: &Term, var: &Name) -> Result<Signs, Rejection> {
        let Some(coefficients) = as_polynomial(core, var)? else {
            return Ok(Signs::ANY);
        };
        let [c, b, a] = &coefficients[..] else {
            return Ok(Signs::ANY);
        };

        // So the quadratic has the sign of a wherever 4ac - b² is positive.
        let leading = self.sign(a)?;
        if !leading.is_strict() || core.summands().len() > 12 {
            return Ok(Signs::ANY);
        }
        Ok(self
            .sign(&(a.times(c)?.scaled(&4.into()) - b.times(b)?))?
            .plus(Signs::NONNEGATIVE)
            .times(leading))
    }

    /// A polynomial over Q in one variable, with no root in the closure of its range, has one sign.
    pub(crate) fn sign_by_sturm(&self, core: &Term, var: &Name) -> Result<Signs, Rejection> {
        let Some(coefficients) = as_polynomial(core, var)? else {
            return Ok(Signs::ANY);
        };
        let first: Option<Vec<Rat>> = coefficients.iter().map(Term::as_rat).collect();
        let Some(first) = first.filter(|first| first.len() <= MAX_STURM_DEGREE + 1) else {
            return Ok(Signs::ANY);
        };

        // The Sturm sequence: p, p', and then each negated remainder.
        let slope = (1..)
            .zip(&first[1..])
            .map(|(k, c)| c * Rat::from(k))
            .collect();
        let mut sequence: Vec<Vec<Rat>> = vec![first, slope];
        while let [.., dividend, divisor] = &sequence[..]
            && divisor.len() > 1
        {
            sequence.push(negated_remainder(dividend.clone(), divisor)?);
        }

        // At an infinite end, a polynomial has the sign of its leading term.
        let signs_at = |point: Option<&Rat>, infinity: i64| -> Vec<std::cmp::Ordering> {
            let value = |p: &Vec<Rat>| match point {
                Some(x) => p.iter().rev().fold(Rat::ZERO, |sum, c| sum * x + c),
                None => p.last().map_or(Rat::ZERO, |lead| {
                    lead * Rat::from(if p.len().is_multiple_of(2) {
                        infinity
                    } else {
                        1
                    })
                }),
            };
            sequence.iter().map(|p| value(p).sign()).collect()
        };
        let changes = |mut signs: Vec<std::cmp::Ordering>| {
            signs.retain(|sign| sign.is_ne());
            signs.dedup();
            signs.len()
        };

        let range = self.range(var)?;
        let (left, right) = (signs_at(range.lower(), -1), signs_at(range.upper(), 1));
        // The number of roots between the ends is the drop in the number of sign changes.
        let sign = left[0];
        Ok(
            if sign.is_ne() && right[0].is_ne() && changes(left) == changes(right) {
                Signs::of(sign)
            } else {
                Signs::ANY
            },
        )
    }
}

/// -(dividend mod divisor), for coefficients that are listed lowest first.
fn negated_remainder(mut dividend: Vec<Rat>, divisor: &[Rat]) -> Result<Vec<Rat>, Rejection> {
    let Some((lead, lower)) = divisor.split_last() else {
        return Ok(Vec::new());
    };
    while dividend.len() >= divisor.len() {
        let scale = dividend.pop().unwrap_or(Rat::ZERO) / lead;
        meter::charge(divisor.len() as u64 * (4 + scale.bits().pow(2) / 2000))?;
        dividend
            .iter_mut()
            .rev()
            .zip(lower.iter().rev())
            .for_each(|(target, c)| *target = &*target - &scale * c);
    }

    while dividend.pop_if(|lead| lead.is_zero()).is_some() {}
    Ok(dividend.into_iter().map(|c| -c).collect())
}

/// The first variable in which a core has degree 1 or more.
pub fn main_variable(core: &Term) -> Option<&Name> {
    core.powers().find_map(|(atom, exponent)| match atom {
        Atom::Var(var) if *exponent >= Rat::ONE => Some(var),
        _ => None,
    })
}

/// The coefficients of the whole powers of `var` in a core, lowest first, if its degree is 1 or
/// more.
fn as_polynomial(core: &Term, var: &Name) -> Result<Option<Vec<Term>>, Rejection> {
    let atom = &Atom::Var(var.clone());
    let mut groups: Vec<Vec<(Monomial, Rat)>> = Vec::new();
    for (monomial, coefficient) in core.summands() {
        // A fractional part of the power stays in the coefficient.
        let whole = monomial.exponent(atom).floor();
        let Some(degree @ 0..=MAX_DEGREE) = whole.to_i64() else {
            return Ok(None);
        };
        groups.resize(groups.len().max(degree as usize + 1), Vec::new());
        groups[degree as usize].push((
            monomial.over(&Monomial::power(atom.clone(), &whole)?.0).0,
            coefficient.clone(),
        ));
    }
    Ok((groups.len() > 1).then(|| groups.into_iter().map(Term::from_iter).collect()))
}

/// Turns the coefficients of p(x) into those of a positive multiple of p(offset + scale*x).
fn substitute_affine(
    coefficients: &mut [Term],
    offset: &Rat,
    scale: &Rat,
) -> Result<(), Rejection> {
    // With x = y/d for a common denominator d, all the arithmetic stays in the integers.
    let denominator = Rat::from(offset.gcd(scale).denom());
    let stretch = |coefficients: &mut dyn Iterator<Item = &mut Term>, ratio: &Rat| {
        let mut power = Rat::ONE;
        coefficients
            .filter(|_| *ratio != Rat::ONE)
            .try_for_each(|coefficient| {
                meter::charge(coefficient.weight() * (1 + power.bits() / 64))?;
                *coefficient = coefficient.scaled(&power);
                power = &power * ratio;
                Ok::<(), Rejection>(())
            })
    };

    stretch(&mut coefficients.iter_mut().rev(), &denominator)?;
    let offset = offset * &denominator;
    // The shift is Horner's scheme, once for each coefficient.
    for done in (0..coefficients.len()).filter(|_| !offset.is_zero()) {
        for k in (done + 1..coefficients.len()).rev() {
            meter::charge(3 + coefficients[k].weight() * (1 + offset.bits() / 64))?;
            coefficients[k - 1] = &coefficients[k - 1] + coefficients[k].scaled(&offset);
        }
    }

    stretch(&mut coefficients.iter_mut(), &(scale * denominator))
}
