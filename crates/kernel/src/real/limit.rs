//! Limits and one-sided Taylor coefficients, read off asymptotic expansions.

use std::cmp::Ordering;

use super::extended::Extended;
use super::region::Region;
use super::series::{Expander, Scale, Series};
use crate::exact::Rat;
use crate::language::{GENERATOR_VARIABLE, Name, Range, Side};
use crate::rejection::Rejection;
use crate::terms::Term;

/// Lengths of expansion tried in turn, beyond the parts that are asked for.
const LENGTHS: [usize; 4] = [1, 3, 8, 16];

/// How a variable approaches a point or an infinity: as the lower end of its range, or as the
/// upper.
#[derive(Clone, Debug)]
pub struct Approach {
    /// `None` is -inf for the lower side, and +inf for the upper.
    pub point: Option<Rat>,
    pub side: Side,
}

impl Approach {
    pub fn end_of(range: &Range, side: Side) -> Approach {
        Approach {
            point: side.of(range).map(|end| end.value.clone()),
            side,
        }
    }
}

/// Taylor coefficients from one side, as far as they exist.
#[derive(Clone, Debug)]
pub struct Taylor {
    pub coefficients: Vec<Term>,
    /// Whether the next coefficient certainly does not exist.
    pub broken: bool,
}

impl Region {
    /// Expands `term` along the approach, to more than `parts` parts, until `read` has an answer.
    fn expand<T>(
        &self,
        term: &Term,
        var: &Name,
        approach: &Approach,
        parts: usize,
        read: impl Fn(&Expander, Series) -> Result<Option<T>, Rejection>,
    ) -> Result<T, Rejection> {
        let inward = Rat::from(if approach.side == Side::Lower { 1 } else { -1 });
        // The variable is centre + direction * u^power, as u falls to 0.
        let (centre, direction, power) = match &approach.point {
            Some(point) => (point.clone(), inward, 1),
            None => (Rat::ZERO, -inward, -1),
        };

        let others = self.without(|name| name == &**var);
        let mut failure = Rejection::ExpansionTooShort;
        // Leading parts may cancel, so a longer expansion is tried until one survives.
        for length in LENGTHS {
            let mut expander =
                Expander::new(&others, var, (&centre, &direction, power), parts + length)?;
            match expander
                .term(term)
                .and_then(|series| read(&expander, series))
            {
                Ok(Some(found)) => return Ok(found),
                Ok(None) => {}
                // A longer expansion supplies neither a sign nor more work.
                Err(last @ (Rejection::NeedsSign { .. } | Rejection::Exhausted(_))) => {
                    return Err(last);
                }
                Err(other) => failure = other,
            }
        }
        Err(failure)
    }

    /// The limit of a term that is defined on the way, for each value of the other variables.
    pub fn limit(
        &self,
        term: &Term,
        var: &Name,
        approach: &Approach,
    ) -> Result<Extended, Rejection> {
        let one = Scale::power(Rat::ZERO);
        self.expand(term, var, approach, 0, |expander, series| {
            // With no part left, the limit is 0 only if the remainder tends to 0.
            let Some((scale, coefficient)) = series.parts.first() else {
                let vanishes = series.error.map_or(Ok(true), |e| {
                    expander.compare(&e, &one).map(Ordering::is_lt)
                })?;
                return Ok(vanishes.then(|| Extended::Finite(Term::zero())));
            };

            Ok(Some(match expander.compare(scale, &one)? {
                Ordering::Less => Extended::Finite(Term::zero()),
                Ordering::Equal => Extended::Finite(coefficient.reduced()?),
                Ordering::Greater if expander.strict_sign(coefficient)?.is_gt() => {
                    Extended::Infinity
                }
                Ordering::Greater => Extended::NegInfinity,
            }))
        })
    }

    /// The coefficients of `(var - point)^k` up to `order`, from one side.
    ///
    /// Germs of terms lie in a Hardy field, so l'Hôpital's rule holds both ways: k! times a
    /// coefficient is the one-sided limit of the k-th derivative.
    pub fn taylor(
        &self,
        term: &Term,
        var: &Name,
        point: &Rat,
        side: Side,
        order: usize,
    ) -> Result<Taylor, Rejection> {
        self.expand(
            term,
            var,
            &Approach {
                point: Some(point.clone()),
                side,
            },
            order,
            |expander, series| {
                let mut parts = series.parts.iter().peekable();
                let mut coefficients = Vec::new();
                for k in 0..=order {
                    let wanted = Scale::power(Rat::from(k as i64));
                    // With no part left, the coefficient is 0 only if the remainder is smaller than
                    // this power.
                    let Some((scale, coefficient)) = parts.peek() else {
                        if series.error.as_ref().map_or(Ok(false), |e| {
                            expander.compare(e, &wanted).map(Ordering::is_ge)
                        })? {
                            return Ok(None);
                        }
                        coefficients.push(Term::zero());
                        continue;
                    };

                    match expander.compare(scale, &wanted)? {
                        Ordering::Less => coefficients.push(Term::zero()),
                        Ordering::Greater => {
                            return Ok(Some(Taylor {
                                coefficients,
                                broken: expander.strict_sign(coefficient).is_ok(),
                            }));
                        }
                        Ordering::Equal => {
                            // From the left, u is point - var, so odd powers change sign.
                            coefficients.push(if side == Side::Upper && k % 2 == 1 {
                                -coefficient
                            } else {
                                coefficient.clone()
                            });
                            parts.next();
                        }
                    }
                }
                Ok(Some(Taylor {
                    coefficients,
                    broken: false,
                }))
            },
        )
    }

    /// The derivatives of a generator at `point` from 0 to `order`, as far as both sides agree on
    /// them. The `coefficients` of the result are f⁽ᵏ⁾ itself, and not f⁽ᵏ⁾/k!.
    pub fn derivatives(
        &self,
        generator: &Term,
        point: &Rat,
        order: usize,
    ) -> Result<Taylor, Rejection> {
        let from = |side| self.taylor(generator, &GENERATOR_VARIABLE.into(), point, side, order);
        let (left, right) = (from(Side::Upper)?, from(Side::Lower)?);

        let (mut coefficients, mut factorial) = (Vec::new(), Rat::ONE);
        for (a, b) in left.coefficients.iter().zip(&right.coefficients) {
            // The derivative certainly fails to exist only if the two sides certainly differ.
            if !(a - b).vanishes()? {
                return Ok(Taylor {
                    coefficients,
                    broken: self.sign(&(a - b))?.is_strict(),
                });
            }
            coefficients.push(a.scaled(&factorial).reduced()?);
            factorial = factorial * Rat::from(coefficients.len() as i64);
        }

        let broken = [left, right]
            .iter()
            .any(|side| side.broken && side.coefficients.len() == coefficients.len());
        Ok(Taylor {
            coefficients,
            broken,
        })
    }

    /// The limit f(0+) of a generator for the lower side, and f'(inf) = lim f(x)/x for the upper.
    pub fn generator_limit(&self, generator: &Term, side: Side) -> Result<Extended, Rejection> {
        let x: Name = GENERATOR_VARIABLE.into();
        let term = match side {
            Side::Lower => generator.clone(),
            Side::Upper => generator.times(&Term::var(&x).integer_power(&-Rat::ONE)?)?,
        };
        self.limit(&term, &x, &Approach::end_of(&Range::positive(), side))
    }
}
