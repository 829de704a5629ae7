//! The conjugate f*(y) = sup over x > 0 of xy - f(x).

use pinsker_evaluate::CompiledGenerator;
use pinsker_evaluate::divergence::conjugate;
use pinsker_evaluate::interval::{Number, to_rug};
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{GENERATOR_VARIABLE, Name, Range, Side};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Approach, Extended, Region, Signs, singular_where_zero};
use rug::Rational;

use super::subject::Examined;
use crate::notation;
use crate::search::numeric::solve;

const VALUE_DIGITS: usize = 9;

#[derive(Clone, Debug)]
pub(crate) struct Conjugate {
    /// The name of its variable.
    pub variable: String,
    /// f'(inf), above which it is infinite, and whether it is finite there, if that is known.
    pub upper: Option<(String, Option<bool>)>,
    /// f'(0+), up to which it is constant, and that constant, -f(0+).
    pub flat: Option<(String, String)>,
    /// Its value between those two, where f' can be inverted.
    pub formula: Option<String>,
    /// Its values at a few points, if it has no formula.
    pub values: Vec<(Rational, Number)>,
}

impl Conjugate {
    /// The conjugate of a convex generator, given its derivatives at 1 and its two limits.
    pub fn of(
        region: &Region,
        generator: &Term,
        at_one: &[Term],
        limits: &[Option<Extended>; 2],
    ) -> Option<Conjugate> {
        let x: Name = GENERATOR_VARIABLE.into();
        let y = region.fresh("y");
        let slope = generator.derivative(&x).ok()?;
        let limit = |term: &Term, side| {
            region
                .limit(term, &x, &Approach::end_of(&Range::positive(), side))
                .ok()
        };
        let finite = |limit: &Option<Extended>| {
            if let Some(Extended::Finite(value)) = limit {
                Some(value.clone())
            } else {
                None
            }
        };

        let [at_zero, slope_at_inf] = limits;
        let lowest = finite(&limit(&slope, Side::Lower));
        let highest = finite(&Some(slope_at_inf.clone()?));

        // At y = f'(inf), xy - f(x) increases with x, so f*(y) is its limit.
        let upper = highest.as_ref().map(|highest| {
            let at_end = match highest.times(&Term::var(&x)) {
                Ok(line) => limit(&(line - generator), Side::Upper),
                Err(_) => None,
            };
            let is_finite = at_end.map(|value| matches!(value, Extended::Finite(_)));
            (highest.to_string(), is_finite)
        });

        // For y <= f'(0+), it decreases, so the supremum is at x = 0.
        let flat = lowest
            .as_ref()
            .zip(finite(at_zero))
            .map(|(lowest, at_zero)| (lowest.to_string(), (-at_zero).to_string()));

        // Between its two limits, y = f'(x) for one x, and f*(y) = xy - f(x).
        let mut between = region.with_variable(&y, Range::default());
        let rooms = [
            lowest.map(|lowest| Term::var(&y) - lowest),
            highest.map(|highest| highest - Term::var(&y)),
        ];
        for room in rooms.into_iter().flatten() {
            between = between.assuming(&room, Signs::POSITIVE).ok()?;
        }

        let is_smooth = region.with_ratio().require_smooth(generator, &x).is_ok();
        let forms = [Some(slope.clone()), integrated(region, &slope, at_one)];
        let by_inverting = |form: Term| {
            let point = solve(&(form - Term::var(&y)), &x, &between)?;
            // xy - f(x) is concave, so it is greatest where its derivative is 0.
            let slope_there = between
                .substitute(&slope, &[(x.clone(), point.clone())])
                .ok()?;
            if !(slope_there - Term::var(&y)).vanishes().ok()? {
                return None;
            }

            let value = between
                .substitute(generator, &[(x.clone(), point.clone())])
                .ok()?;
            let conjugate = point.times(&Term::var(&y)).ok()? - value;
            let (unit, core) = conjugate.cleared().ok()?;
            [unit.times(&core).ok()?.expanded().ok()?, conjugate]
                .map(|form| notation::factored(&form, |_| false).to_string())
                .into_iter()
                .min_by_key(String::len)
        };
        let formula = if is_smooth {
            forms.into_iter().flatten().find_map(by_inverting)
        } else {
            None
        };
        let formula = formula.or_else(|| at_joints(region, generator, &slope, &y));

        Some(Conjugate {
            variable: y.to_string(),
            upper,
            flat,
            formula,
            values: Vec::new(),
        })
    }

    /// Adds certified values if there is no formula. Their bounds rest on the convexity of f.
    pub(super) fn with_values(self, subject: &Examined, is_generator: bool) -> Conjugate {
        let wanted = self.formula.is_none() && is_generator && subject.region.ranges().is_empty();
        let compiled = CompiledGenerator::new(&subject.generator.as_divergence()).ok();
        let Some(compiled) = compiled else {
            return self;
        };
        if !wanted {
            return self;
        }

        let at = |y: Rational| {
            let mut rounds = 0..2;
            let bounds = || Ok::<_, ()>(Some(conjugate(&compiled, &y)));
            let number = Number::refine_bounds(VALUE_DIGITS, || rounds.next().is_some(), bounds);
            let number = number
                .ok()
                .flatten()
                .filter(|value| value.to_f64().is_finite())?;
            Some((y, number))
        };

        // The points are on both sides of f'(1), where f*(y) is y.
        let slope = subject
            .at_one
            .get(1)
            .and_then(Term::as_rat)
            .unwrap_or(Rat::ZERO);

        let offsets = [-Rat::ONE, Rat::new(1, 10), Rat::ONE];
        let points = offsets.iter().map(|offset| to_rug(&(&slope + offset)));
        Conjugate {
            values: points.filter_map(at).collect(),
            ..self
        }
    }
}

/// f' with `x` in one place, when f'' is a multiple of a power of a linear function.
fn integrated(region: &Region, slope: &Term, at_one: &[Term]) -> Option<Term> {
    let x: Name = GENERATOR_VARIABLE.into();
    let region = region.with_ratio();
    let second = slope.derivative(&x).ok()?;
    let moving = second
        .collect_by(|atom, _| atom.mentions(&x))
        .into_keys()
        .collect::<Vec<_>>();
    if moving.len() != 1 {
        return None;
    }
    let [(atom, exponent)] = moving[0].factors() else {
        return None;
    };

    // The integral of c u^r, for a linear u, is c u^(r+1)/((r+1) u'). The constant comes from
    // f'(1).
    let line = Term::atom(atom.clone());
    let (line_slope, _) = line.linear_in(&x)?;
    let rate = line_slope.scaled(&(exponent + Rat::ONE));
    let primitive = second
        .times(&Term::atom_power(atom.clone(), &Rat::ONE).ok()?)
        .ok()?
        .times(&region.power(&rate, &-Rat::ONE).ok()?)
        .ok()?;
    Some(&primitive - region.substitute(&primitive, &[(x, Term::one())]).ok()? + at_one.get(1)?)
}

/// The conjugate of a piecewise linear f, for which the supremum is at a joint.
fn at_joints(region: &Region, generator: &Term, slope: &Term, y: &Name) -> Option<String> {
    let x: Name = GENERATOR_VARIABLE.into();
    let region = region.with_ratio();
    let is_piecewise_linear = slope.derivative(&x).ok()?.vanishes().ok()?;
    if !is_piecewise_linear {
        return None;
    }

    let mut lines = Vec::new();
    for (kink, _) in singular_where_zero(generator, &x) {
        let joint = solve(&kink, &x, &region)?;
        if region.sign(&joint).ok()? != Signs::POSITIVE {
            return None;
        }
        let product = joint.times(&Term::var(y)).ok()?;
        let value = region.substitute(generator, &[(x.clone(), joint)]).ok()?;
        lines.push((product - value).to_string());
    }
    if lines.len() > 1 {
        Some(format!("max({})", lines.join(",")))
    } else {
        lines.pop()
    }
}
