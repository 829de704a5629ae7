//! Refutes a whole range of values of the constant, or finds one in it that seems to hold.
//!
//! Interval arithmetic shows that one instance is a counterexample for every value in a short
//! range. The ranges are laid end to end, and where the instance stops serving, a search finds the
//! next.

use std::convert::Infallible;

use pinsker_error::Error;
use pinsker_evaluate::{Instance, Violation};
use rug::Rational;

use super::trial::{ConstantSearch, Trial};
use crate::search::numeric::{decimal_near, minimise, simplest_between};

/// The most ranges, and the most searches for a new instance, on each side of 0.
const MAX_RANGES: usize = 440;
const MAX_SEARCHES: usize = 24;
/// A range that is shorter than 2^-this of its ends is not worth trying.
const FINEST: u32 = 80;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Coverage {
    AllFail,
    SeemsToHold(Rational),
    Unknown,
}

impl ConstantSearch<'_> {
    /// Goes through the values from `start` to `stop`, beginning with the instance of `violation`.
    pub(super) fn cover(
        &self,
        start: &Rational,
        stop: &Rational,
        violation: &Violation,
    ) -> Result<Coverage, Error> {
        let mut instance = violation.instance().clone();
        let mut coverage = Coverage::AllFail;
        for [from, to] in around_zero(start, stop, &self.tiny()) {
            match self.cover_one_sign(from, &to, &mut instance)? {
                Coverage::AllFail => {}
                Coverage::Unknown => coverage = Coverage::Unknown,
                holding @ Coverage::SeemsToHold(_) => return Ok(holding),
            }
        }
        Ok(coverage)
    }

    fn cover_one_sign(
        &self,
        mut at: Rational,
        stop: &Rational,
        instance: &mut Instance<Rational>,
    ) -> Result<Coverage, Error> {
        let fails = |instance: &Instance<Rational>, ends: [&Rational; 2]| {
            self.evaluator
                .fails_throughout(instance, ends)
                .unwrap_or(false)
        };
        let mut step = stop.clone() - &at;
        let mut searches = 0;

        // The steps double, so a longer reach needs more of them.
        for _ in 0..MAX_RANGES + 4 * self.tiny().denom().significant_bits() as usize {
            let is_last = step.clone().abs() >= (stop.clone() - &at).abs();
            let next = if is_last {
                stop.clone()
            } else {
                short_of(&at, &step)
            };

            let mut is_covered = fails(instance, [&at, &next]);
            // If the instance serves at both ends, it is the enclosure that is too wide.
            let serves_at = |end: &Rational| fails(instance, [end, end]);
            let is_spent = !(is_covered || (serves_at(&at) && serves_at(&next)));
            if is_spent && searches < MAX_SEARCHES {
                searches += 1;
                let found = match self.trial(&next, 0)? {
                    Trial::SeemsToHold => return Ok(self.allowed_near(next)),
                    Trial::Violated(violation) => violation.instance().clone(),
                    Trial::Undefined(found, _) => found,
                };
                if fails(&found, [&at, &at]) {
                    is_covered = fails(&found, [&at, &next]);
                    *instance = found;
                }
            }

            match is_covered {
                true if is_last => return Ok(Coverage::AllFail),
                true => (at, step) = (next, step * 2u8),
                false if step.clone().abs() << FINEST <= at.clone().abs() => break,
                false => step /= 4u8,
            }
        }

        // The ranges shrink as they near values at which the claim only just holds, and may never
        // get there.
        let nearest = self.least_violated(instance, at, step, stop);
        let radius = nearest.clone().abs() >> 20u32;
        let simplest = simplest_between(&(nearest.clone() - &radius), &(radius + &nearest));
        let [least, most] = self.reach();
        for value in [simplest, nearest] {
            let is_within_reach = *least <= value && value <= *most;
            if is_within_reach && matches!(self.trial(&value, 0)?, Trial::SeemsToHold) {
                return Ok(self.allowed_near(value));
            }
        }
        Ok(Coverage::Unknown)
    }

    /// Reports a value that seems to hold, or a whole number next to it if the constant must be
    /// whole.
    fn allowed_near(&self, value: Rational) -> Coverage {
        if self.restrictions.allow(&value) {
            return Coverage::SeemsToHold(value);
        }
        let holds = |whole: &Rational| {
            self.restrictions.allow(whole) && self.counterexample(whole).is_none()
        };
        let mut neighbours = [value.clone().floor(), value.ceil()].into_iter();
        neighbours
            .find(holds)
            .map_or(Coverage::Unknown, Coverage::SeemsToHold)
    }

    /// The value between `at` and `stop` at which the instance first comes closest to satisfying
    /// the claim.
    fn least_violated(
        &self,
        instance: &Instance<Rational>,
        at: Rational,
        mut step: Rational,
        stop: &Rational,
    ) -> Rational {
        let shortfall = |value: &Rational| -self.margin(instance, value);
        let point = |value: Rational| (value.clone(), shortfall(&value));
        // Walk on with growing steps until the shortfall rises, so that the last three points
        // bracket its minimum.
        let [mut oldest, mut previous, mut last] = [at.clone(), at.clone(), at].map(point);
        loop {
            let ((_, shortfall_before), (reached, shortfall_now)) = (&previous, &last);
            let is_falling = shortfall_now <= shortfall_before;
            if !is_falling || reached == stop || step == 0 {
                break;
            }
            step *= 2u8;
            let overshoots = step.clone().abs() >= (stop.clone() - reached).abs();
            let next = if overshoots {
                stop.clone()
            } else {
                step.clone() + reached
            };
            (oldest, previous, last) = (previous, last, point(next));
        }

        let mut points = [oldest, previous, last];
        points.sort_by(|(first, _), (second, _)| first.cmp(second));
        let Ok((value, _)) = minimise(points, 100, |value| Ok::<_, Infallible>(shortfall(value)));
        value
    }
}

/// A decimal with few digits, between three quarters of the way from `at` to `at + step` and all of
/// it.
fn short_of(at: &Rational, step: &Rational) -> Rational {
    let target = at + step.clone() * 7u8 / 8u8;
    let room = step.clone().abs() / 8u8;
    let mut decimals = (1..60).map(|digits| decimal_near(&target, digits));
    decimals
        .find(|decimal| (decimal.clone() - &target).abs() <= room)
        .unwrap_or(target)
}

/// The parts of the way from `start` to `stop` that are within reach: one of each sign, and 0
/// itself.
fn around_zero(start: &Rational, stop: &Rational, tiny: &Rational) -> Vec<[Rational; 2]> {
    if start.cmp0() == stop.cmp0() {
        return vec![[start.clone(), stop.clone()]];
    }
    let nearest = |end: &Rational| tiny.clone() * end.cmp0() as i8;
    vec![
        [start.clone(), nearest(start)],
        [Rational::new(), Rational::new()],
        [nearest(stop), stop.clone()],
    ]
}
