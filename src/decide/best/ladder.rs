//! The values that a constant may take, and those of them that are tried first.

use pinsker_error::Error;
use pinsker_evaluate::interval::{from_rug, to_rug};
use pinsker_evaluate::{Evaluator, Finding, Instance};
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Comparison, Domain, Expr, Name, Range, Relation};
use rug::Rational;
use rug::ops::Pow;

use crate::search::numeric::{Density, bisect, decimal_near, grid};

/// Constants are sought from 10^-this to 10^this, and their negatives, unless the claim's own
/// numbers call for more.
const USUAL_REACH: i32 = 12;
const MAX_REACH: i32 = 700;
/// The digits to which an end such as that of `c < pi` is found.
const END_DIGITS: u32 = 14;

pub(super) fn power_of_ten(exponent: i32) -> Rational {
    Rational::from(10).pow(exponent)
}

/// The power of ten up to which a claim with these numbers is searched.
pub(super) fn reach_for(numbers: &[Rational]) -> i32 {
    let digits = |number: &Rational| {
        let bits = (number.numer().significant_bits()).abs_diff(number.denom().significant_bits());
        (bits * 3 / 10) as i32
    };
    let most = numbers.iter().map(digits).max().unwrap_or(0);
    (2 * most + 6).clamp(USUAL_REACH, MAX_REACH)
}

/// The hypotheses that are about the constant alone. They are part of its range: a value that
/// breaks one makes the claim empty, and not true.
pub(super) struct Restrictions {
    evaluator: Evaluator,
    pub is_whole: bool,
}

impl Restrictions {
    pub fn new(name: &Name, range: &Range, given: &[Comparison]) -> Result<Restrictions, Error> {
        let one = Expr::integer(1);
        let truth = Comparison::new(one.clone(), Relation::Equal, one);
        let domain = Domain::of_reals(vec![(name.clone(), range.clone())]);
        let evaluator = Evaluator::new(&truth, given, &domain)?;
        Ok(Restrictions {
            is_whole: !evaluator.whole.is_empty(),
            evaluator,
        })
    }

    pub fn allow(&self, value: &Rational) -> bool {
        let finding = meter::aside(|| self.evaluator.find(&Instance::point(vec![value.clone()])));
        matches!(finding, Ok(Finding::Holds { .. }))
    }

    /// Whether every value between these ends certainly breaks a restriction.
    pub fn exclude(&self, ends: [Option<&Rational>; 2]) -> bool {
        let point = Instance::point(Vec::new());
        let finding = meter::aside(|| self.evaluator.find_throughout(&point, ends));
        matches!(finding, Ok(Finding::Outside))
    }

    /// The values that are tried first, in order, with the least and the greatest within reach; and
    /// the range, less what is certainly excluded at its ends.
    pub fn ladder(&self, mut range: Range, reach: i32) -> Result<(Vec<Rational>, Range), Error> {
        let mut candidates = unrestricted_ladder(&range, reach);
        if self.is_whole {
            let neighbours = |value: &Rational| [value.clone().ceil(), value.clone().floor()];
            candidates = candidates.iter().flat_map(neighbours).collect();
            candidates.dedup();
        }
        let (mut ladder, excluded): (Vec<_>, Vec<_>) =
            candidates.into_iter().partition(|value| self.allow(value));
        if ladder.is_empty() {
            let mut points = grid(&range, Density::Medium, &[]).into_iter();
            ladder.extend(points.find(|value| self.allow(value)));
        }
        let (Some(least), Some(most)) =
            (ladder.iter().min().cloned(), ladder.iter().max().cloned())
        else {
            return Err(Error::new(
                "no value of the constant was found that meets its range and hypotheses",
            ));
        };

        let below = excluded.iter().filter(|value| **value < least).max();
        let above = excluded.iter().filter(|value| **value > most).min();
        if let Some([inside, outside]) = below.and_then(|value| self.boundary(least, value)) {
            let lower = range.lower().map(to_rug);
            if self.exclude([lower.as_ref(), Some(&outside)]) {
                range = range.meet(&Range::open(Some(from_rug(&outside)), None));
            }
            ladder.push(inside);
        }
        if let Some([inside, outside]) = above.and_then(|value| self.boundary(most, value)) {
            let upper = range.upper().map(to_rug);
            if self.exclude([Some(&outside), upper.as_ref()]) {
                range = range.meet(&Range::open(None, Some(from_rug(&outside))));
            }
            ladder.push(inside);
        }
        Ok((ladder, range))
    }

    /// A value that is allowed, and one next to it that is not.
    fn boundary(&self, allowed: Rational, excluded: &Rational) -> Option<[Rational; 2]> {
        let snapped = |value: &Rational| match self.is_whole {
            true => value.clone().round(),
            false => value.clone(),
        };
        let is_allowed = |value: &Rational| Ok(self.allow(&snapped(value)));
        let (inside, outside) = bisect(allowed.clone(), excluded.clone(), 140, is_allowed).ok()?;
        if self.is_whole {
            return Some([snapped(&inside), snapped(&outside)]);
        }

        // Short decimals are quicker to prove with, and to read.
        let outward = if allowed < *excluded { 1 } else { -1 };
        let step: Rational = inside.clone().abs() * power_of_ten(1 - END_DIGITS as i32) * outward;
        let [nearest, within, beyond] = [Rational::new(), -step.clone(), step]
            .map(|offset| decimal_near(&(offset + &inside), END_DIGITS));
        let inside = [nearest, within].into_iter().find(|end| self.allow(end))?;
        Some([inside, beyond])
    }
}

fn unrestricted_ladder(range: &Range, reach: i32) -> Vec<Rational> {
    let (tiny, huge) = (power_of_ten(-reach), power_of_ten(reach));
    let mut ladder = vec![
        tiny.clone(),
        huge.clone(),
        1.into(),
        0.into(),
        -huge,
        (-1).into(),
    ];
    ladder.retain(|value| range.contains(&from_rug(value)));

    // An open end is approached to within a small part of the range.
    let margin = range.bounds().map_or(tiny.clone(), |(lo, hi)| {
        tiny.min(to_rug(&(hi - lo)) / 1000u32)
    });
    for (end, inward) in [(&range.lo, margin.clone()), (&range.hi, -margin)] {
        let Some(end) = end else { continue };
        let offset = if end.closed { Rational::new() } else { inward };
        ladder.push(to_rug(&end.value) + offset);
    }
    ladder
}
