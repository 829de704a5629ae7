//! The conjugate f*(y) = sup over x > 0 of xy - f(x).

use pinsker_evaluate::CompiledGenerator;
use pinsker_evaluate::divergence::conjugate;
use pinsker_evaluate::interval::{Number, to_rug};
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, GENERATOR_VARIABLE, Name, Range, Side};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Approach, Extended, Region};
use rug::Rational;

use super::inversion::{Branch, branches};
use super::subject::Examined;

const VALUE_DIGITS: usize = 9;

#[derive(Clone, Debug)]
pub(crate) struct Conjugate {
    /// The name of its variable.
    pub variable: Name,
    /// f'(inf), above which it is infinite, and whether it is finite there, if that is known.
    pub upper: Option<(Expr, Option<bool>)>,
    /// f'(0+), up to which it is constant, and that constant, -f(0+).
    pub flat: Option<(Expr, Expr)>,
    /// Its value between those two. There are no branches unless f' can be inverted.
    pub branches: Vec<Branch>,
    /// Its values at a few points, if it has no formula.
    pub values: Vec<(Rational, Number)>,
}

impl Conjugate {
    /// The conjugate of a convex generator, given its two limits.
    pub fn of(
        region: &Region,
        generator: &Term,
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
            (highest.written(), is_finite)
        });

        // For y <= f'(0+), it decreases, so the supremum is at x = 0.
        let flat = lowest
            .as_ref()
            .zip(finite(at_zero))
            .map(|(lowest, at_zero)| (lowest.written(), (-at_zero).written()));

        Some(Conjugate {
            branches: branches(region, generator, &y),
            variable: y,
            upper,
            flat,
            values: Vec::new(),
        })
    }

    /// Its value between f'(0+) and f'(inf), in the plain form.
    pub fn formula(&self) -> Option<String> {
        let (last, others) = self.branches.split_last()?;
        let mut formula = last.formula.to_string();
        for branch in others.iter().rev() {
            let (y, end) = (&self.variable, branch.end.as_ref()?);
            formula = format!("if({y}<={end},{},{formula})", branch.formula);
        }
        Some(formula)
    }

    /// Adds certified values if there is no formula. Their bounds rest on the convexity of f.
    pub(super) fn with_values(self, subject: &Examined, is_generator: bool) -> Conjugate {
        let wanted = self.branches.is_empty() && is_generator && subject.region.ranges().is_empty();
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
