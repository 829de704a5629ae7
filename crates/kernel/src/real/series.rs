//! Asymptotic expansions as u → 0+, in powers of u, powers of L = -log u, and exponentials of
//! these.
//!
//! The other variables are held fixed, and appear in the coefficients.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::region::Region;
use crate::exact::{Rat, meter};
use crate::language::{Function, Name};
use crate::rejection::Rejection;
use crate::signs::Signs;
use crate::terms::{Atom, Term};

pub type Expanded = Result<Series, Rejection>;

/// A rate of growth: `u^power * L^log * exp(sum of c * u^-a * L^b)`. The sum is keyed by `(a, b)`,
/// and each of its parts is unbounded.
#[derive(Clone, Debug, PartialEq)]
pub struct Scale {
    power: Rat,
    log: Rat,
    growth: BTreeMap<(Rat, Rat), Term>,
}

impl Scale {
    pub fn power(power: Rat) -> Scale {
        Scale {
            power,
            log: Rat::ZERO,
            growth: BTreeMap::new(),
        }
    }

    /// The scale u^-a L^b, for the key `(a, b)`.
    fn unbounded(key: (Rat, Rat)) -> Scale {
        Scale {
            log: key.1,
            ..Scale::power(-key.0)
        }
    }

    fn times(&self, other: &Scale) -> Scale {
        let mut growth = self.growth.clone();
        for (key, coefficient) in &other.growth {
            let sum = growth.entry(key.clone()).or_default();
            *sum = &*sum + coefficient;
        }
        growth.retain(|_, coefficient| !coefficient.is_empty());
        Scale {
            power: &self.power + &other.power,
            log: &self.log + &other.log,
            growth,
        }
    }

    /// The scale to a nonzero power.
    fn pow(&self, exponent: &Rat) -> Scale {
        let growth = self
            .growth
            .iter()
            .map(|(key, c)| (key.clone(), c.scaled(exponent)))
            .collect();
        Scale {
            power: &self.power * exponent,
            log: &self.log * exponent,
            growth,
        }
    }

    /// The logarithm, less its multiple of log L.
    fn exponent(&self) -> BTreeMap<(Rat, Rat), Term> {
        let mut parts = self.growth.clone();
        let linear = parts.entry((Rat::ZERO, Rat::ONE)).or_default();
        *linear = &*linear - Term::from(self.power.clone());
        parts
    }
}

/// An asymptotic expansion: coefficients by decreasing scale, and a remainder that is O(`error`),
/// which is below all of them. An expansion with no `error` is exact.
#[derive(Clone, Debug, Default)]
pub struct Series {
    pub parts: Vec<(Scale, Term)>,
    pub error: Option<Scale>,
}

impl Series {
    fn single(scale: Scale, coefficient: Term) -> Series {
        Series {
            parts: vec![(scale, coefficient)],
            error: None,
        }
    }

    pub(crate) fn constant(value: Term) -> Series {
        if value.is_empty() {
            Series::default()
        } else {
            Series::single(Scale::power(Rat::ZERO), value)
        }
    }

    /// The scale s for which the whole series is O(s). `None` if the series is zero.
    fn order(&self) -> Option<&Scale> {
        self.parts
            .first()
            .map(|(scale, _)| scale)
            .or(self.error.as_ref())
    }
}

/// The arithmetic of expansions, as one variable moves along a path.
pub struct Expander<'a> {
    pub(crate) region: &'a Region,
    pub(super) var: &'a str,
    /// Parts kept in each series.
    length: usize,
    pub(super) known: BTreeMap<(Atom, Rat), Series>,
}

impl<'a> Expander<'a> {
    /// Expands along `var = centre + direction * u^power`.
    pub fn new(
        region: &'a Region,
        var: &'a Name,
        path: (&Rat, &Rat, i64),
        length: usize,
    ) -> Result<Self, Rejection> {
        let mut expander = Expander {
            region,
            var,
            length,
            known: BTreeMap::new(),
        };
        let (centre, direction, power) = path;
        let moving = Series::single(Scale::power(power.into()), direction.clone().into());
        let series = expander.sum([Series::constant(centre.clone().into()), moving])?;
        expander
            .known
            .insert((Atom::Var(var.clone()), Rat::ONE), series);
        Ok(expander)
    }

    /// Compares two scales: `Greater` means that `a / b` tends to infinity, and `Equal` that it is
    /// 1.
    pub fn compare(&self, a: &Scale, b: &Scale) -> Result<Ordering, Rejection> {
        // With the same exponential, a lower power of u is larger, and the power of L breaks a tie.
        if a.growth == b.growth {
            return Ok(b.power.cmp(&a.power).then_with(|| a.log.cmp(&b.log)));
        }
        // Otherwise the fastest part of log(a/b) decides.
        for coefficient in a.times(&b.pow(&-Rat::ONE)).exponent().values().rev() {
            if !coefficient.vanishes()? {
                return self.strict_sign(coefficient);
            }
        }
        Ok(a.log.cmp(&b.log))
    }

    /// The sign of a term that must evidently be positive or evidently be negative.
    pub fn strict_sign(&self, term: &Term) -> Result<Ordering, Rejection> {
        match self.region.sign(term)? {
            Signs::POSITIVE => Ok(Ordering::Greater),
            Signs::NEGATIVE => Ok(Ordering::Less),
            _ => Err(Rejection::NeedsSign {
                term: term.clone(),
                wanted: Signs::NONZERO,
            }),
        }
    }

    fn largest(&self, scales: impl IntoIterator<Item = Scale>) -> Result<Option<Scale>, Rejection> {
        scales
            .into_iter()
            .try_fold(None, |largest, scale| match largest {
                Some(largest) if self.compare(&largest, &scale)?.is_ge() => Ok(Some(largest)),
                _ => Ok(Some(scale)),
            })
    }

    /// Whether a part of this scale is larger than the remainder.
    fn matters(&self, scale: &Scale, error: Option<&Scale>) -> Result<bool, Rejection> {
        error.map_or(Ok(true), |error| Ok(self.compare(scale, error)?.is_gt()))
    }

    pub(crate) fn sum(&self, all: impl IntoIterator<Item = Series>) -> Expanded {
        let (parts, errors): (Vec<_>, Vec<_>) = all
            .into_iter()
            .map(|series| (series.parts, series.error))
            .unzip();

        // The largest remainder swallows every part that is no larger.
        let mut error = self.largest(errors.into_iter().flatten())?;

        // An insertion sort by decreasing scale, which adds the coefficients of equal scales.
        let mut sorted: Vec<(Scale, Term)> = Vec::new();
        'parts: for (scale, coefficient) in parts.into_iter().flatten() {
            meter::charge(4 + coefficient.weight())?;
            if !self.matters(&scale, error.as_ref())? {
                continue;
            }
            let mut index = sorted.len();
            while index > 0 {
                match self.compare(&scale, &sorted[index - 1].0)? {
                    Ordering::Greater => index -= 1,
                    Ordering::Less => break,
                    Ordering::Equal => {
                        sorted[index - 1].1 = &sorted[index - 1].1 + coefficient;
                        continue 'parts;
                    }
                }
            }
            sorted.insert(index, (scale, coefficient));
        }

        let mut parts = Vec::new();
        for (scale, coefficient) in sorted {
            // The first part that is dropped becomes the remainder.
            if parts.len() == self.length {
                error = Some(scale);
                break;
            }
            if !coefficient.vanishes()? {
                parts.push((scale, coefficient));
            }
        }
        Ok(Series { parts, error })
    }

    pub(crate) fn product(&self, a: &Series, b: &Series) -> Expanded {
        // Each remainder is multiplied by the order of the other factor.
        let spoiled = [(a, b), (b, a)].map(|(a, b)| Some(a.error.as_ref()?.times(b.order()?)));
        let error = self.largest(spoiled.into_iter().flatten())?;

        let mut parts = Vec::new();
        for (left, c) in &a.parts {
            for (right, d) in &b.parts {
                let scale = left.times(right);
                if !self.matters(&scale, error.as_ref())? {
                    break;
                }
                parts.push((scale, c.times(d)?));
            }
        }
        self.sum([Series { parts, error }])
    }

    /// The value at `small`, which tends to 0, of the analytic function with these Taylor
    /// coefficients.
    pub(crate) fn compose(
        &self,
        small: &Series,
        mut coefficient: impl FnMut(&Rat) -> Rat,
    ) -> Expanded {
        self.compose_with(small, |k| Ok(coefficient(k).into()))
    }

    /// As `compose`, for coefficients that are terms in the other variables.
    fn compose_with(
        &self,
        small: &Series,
        mut coefficient: impl FnMut(&Rat) -> Result<Term, Rejection>,
    ) -> Expanded {
        // Taylor's theorem: the remainder is of the order of the next power.
        let error = small
            .order()
            .map(|order| order.pow(&Rat::from(self.length as i64 + 1)));
        let mut power = Series {
            error,
            ..Series::constant(Term::one())
        };

        let mut summands = Vec::new();
        for k in 0..=self.length as i64 {
            let scale = coefficient(&k.into())?;
            let scaled = |(part, c): &(Scale, Term)| match scale.as_rat() {
                Some(number) => Ok((part.clone(), c.scaled(&number))),
                None => c.times(&scale).map(|product| (part.clone(), product)),
            };
            let parts = power.parts.iter().map(scaled).collect::<Result<_, _>>()?;
            summands.push(Series {
                parts,
                error: power.error.clone(),
            });
            power = self.sum([
                self.product(&power, small)?,
                Series {
                    parts: Vec::new(),
                    error: summands[0].error.clone(),
                },
            ])?;
        }

        self.sum(summands)
    }

    /// Writes a series as `coefficient * scale * (1 + small)`.
    fn factor_out(&self, series: &Series) -> Result<(Scale, Term, Series), Rejection> {
        let ((scale, coefficient), rest) = series
            .parts
            .split_first()
            .ok_or(Rejection::ExpansionTooShort)?;
        // The leading coefficient must be nonzero for every value of the other variables.
        self.strict_sign(coefficient)?;

        let inverse = Series::single(
            scale.pow(&-Rat::ONE),
            self.region.power(coefficient, &-Rat::ONE)?,
        );
        let small = self.product(
            &Series {
                parts: rest.to_vec(),
                error: series.error.clone(),
            },
            &inverse,
        )?;
        Ok((scale.clone(), coefficient.clone(), small))
    }

    pub(super) fn abs(&self, series: Series) -> Expanded {
        match series.parts.first() {
            // Close to the limit, the term has the sign of its leading part.
            Some((_, lead)) if self.strict_sign(lead)?.is_lt() => {
                self.product(&series, &Series::constant(-Term::one()))
            }
            _ => Ok(series),
        }
    }

    pub(crate) fn power(&self, base: &Series, exponent: &Rat) -> Expanded {
        if base.parts.is_empty() && exponent.is_positive() {
            return Ok(Series {
                parts: Vec::new(),
                error: base.error.as_ref().map(|error| error.pow(exponent)),
            });
        }

        let (scale, coefficient, small) = self.factor_out(base)?;
        // (c s (1+small))^r is c^r s^r times the binomial series.
        let mut binomial = Rat::ONE;
        let near_one = self.compose(&small, |k| {
            if k.is_positive() {
                binomial = &binomial * (exponent - k + Rat::ONE) / k;
            }
            binomial.clone()
        })?;

        self.product(
            &near_one,
            &Series::single(
                scale.pow(exponent),
                self.region.power(&coefficient, exponent)?,
            ),
        )
    }

    pub(crate) fn log(&self, series: &Series) -> Expanded {
        let (scale, coefficient, small) = self.factor_out(series)?;
        if !scale.log.is_zero() {
            return Err(Rejection::IteratedLogarithm);
        }

        // log(c s (1+small)) is log s + log c + the series of log(1+small).
        let unbounded = scale
            .exponent()
            .into_iter()
            .map(|(key, c)| Series::single(Scale::unbounded(key), c));
        let near_zero = self.compose(&small, |k| match k {
            _ if k.is_zero() => Rat::ZERO,
            _ if k.is_even() => -k.recip(),
            _ => k.recip(),
        })?;
        self.sum(unbounded.chain([Series::constant(self.region.log(&coefficient)?), near_zero]))
    }

    /// The sign of the infinity that a series tends to, if its leading part is unbounded.
    pub(crate) fn infinity_of(&self, series: &Series) -> Result<Option<Ordering>, Rejection> {
        match series.parts.first() {
            Some((scale, lead)) if self.compare(scale, &Scale::power(Rat::ZERO))?.is_gt() => {
                self.strict_sign(lead).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// A function of a series that tends to a point of its domain, by Taylor's theorem there.
    pub(crate) fn analytic(&self, function: Function, mut series: Series) -> Expanded {
        let one = Scale::power(Rat::ZERO);
        let is_constant = series.parts.first().is_some_and(|(scale, _)| *scale == one);
        let centre = if is_constant {
            series.parts.remove(0).1
        } else {
            Default::default()
        };
        if let Some(order) = series.order()
            && self.compare(order, &one)?.is_ge()
        {
            return Err(Rejection::NoFiniteArgument(function.name()));
        }

        // The derivatives are worked out in a variable of their own, which the centre then
        // replaces.
        let t: Name = "t".into();
        let mut derivative = Term::atom(Atom::Apply(function, Term::var(&t)));
        self.compose_with(&series, |k| {
            if k.is_positive() {
                derivative = derivative.derivative(&t)?.scaled(&k.recip());
            }
            self.region
                .substitute_checked(&derivative, &[(t.clone(), centre.clone())])
        })
    }

    pub(crate) fn exp(&self, series: Series) -> Expanded {
        let one = Scale::power(Rat::ZERO);
        // An error in the exponent becomes a factor, which is near 1 only if the error tends to 0.
        if series.error.as_ref().map_or(Ok(false), |error| {
            self.compare(error, &one).map(Ordering::is_ge)
        })? {
            return Err(Rejection::ExpansionTooShort);
        }

        // Unbounded parts give the scale, the constant part the coefficient, and the rest is small.
        let (mut scale, mut coefficient) = (one.clone(), Term::one());
        let mut small = Series {
            parts: Vec::new(),
            error: series.error,
        };
        for (part, c) in series.parts {
            match (self.compare(&part, &one)?, c.as_rat()) {
                (Ordering::Less, _) => small.parts.push((part, c)),
                (Ordering::Equal, _) => coefficient = self.region.exp(&c)?,
                _ if !part.growth.is_empty() => {
                    return Err(Rejection::TowerOfExponentials);
                }
                // exp(c L) is u^-c.
                (_, Some(c)) if part.power.is_zero() && part.log == Rat::ONE => scale.power = -c,
                _ => drop(scale.growth.insert((-part.power, part.log), c)),
            }
        }

        let mut factorial = Rat::ONE;
        let near_one = self.compose(&small, |k| {
            factorial = &factorial * k.max(&Rat::ONE);
            factorial.recip()
        })?;
        self.product(&near_one, &Series::single(scale, coefficient))
    }
}
