//! Closes in on the end between a value that holds and one that fails.
//!
//! Each counterexample shows how far the constant must give way, and the search starts again from
//! there (Dinkelbach's method).

use pinsker_error::Error;
use pinsker_evaluate::{Finding, Violation};
use pinsker_kernel::exact::meter;
use rug::Rational;

use super::ladder::power_of_ten;
use super::simple::{decimal, simple_numbers};
use super::trial::{ConstantSearch, DecidedValue, FailingValue, Trial};
use crate::budget::{HALF, THE_REST};
use crate::decide::decision::{FIRST_ROUND, GROWTH};
use crate::search::numeric::{bisect, decimal_near};

/// The most counterexamples that one narrowing follows.
const MAX_COUNTEREXAMPLES: usize = 40;

impl ConstantSearch<'_> {
    /// Whether the end is at 0, which no relative accuracy would reach.
    fn ends_at_zero(&self, good: &Rational, edge: &Rational) -> bool {
        *good == 0 && edge.clone().abs() <= self.tiny()
    }

    /// Moves a refuted value toward `good`, until `rounds` of search do not refute one just beyond
    /// it. The inner error is a violation at `good` itself.
    pub(super) fn narrow(
        &self,
        good: &Rational,
        mut edge: FailingValue,
        rounds: u32,
    ) -> Result<Result<FailingValue, Violation>, Error> {
        let digits = self.digits;
        let direction = if *good < edge.value { -1 } else { 1 };
        let toward_good = power_of_ten(-(digits as i32) - 2) * direction;
        let mut hypotheses = self.evaluator.hypotheses().iter();
        let is_in_hypothesis = hypotheses.any(|hypothesis| self.is_in(hypothesis));
        let mut holding = good.clone();

        for count in 0..MAX_COUNTEREXAMPLES {
            let is_violated = |value: &Rational| {
                let finding = self.finding(edge.violation.instance(), value)?;
                Ok(matches!(finding, Finding::Violated { .. }))
            };
            if is_violated(good) == Ok(true) {
                return Ok(Err(edge.violation));
            }
            if self.restrictions.is_whole || self.ends_at_zero(good, &edge.value) {
                break;
            }

            // The first bisection also has to find the order of magnitude.
            let magnitudes = self.tiny().denom().significant_bits() as usize;
            let halvings = 30 + 4 * digits + if count == 0 { magnitudes } else { 0 };
            let Ok((last_violated, _)) =
                bisect(edge.value.clone(), good.clone(), halvings, is_violated)
            else {
                break;
            };
            edge.value = last_violated;

            let beyond = edge.value.clone().abs() * &toward_good + &edge.value;
            let is_short_of_holding = match toward_good > 0 {
                true => beyond < holding,
                false => beyond > holding,
            };
            if !is_short_of_holding {
                break;
            }

            // An instance that only just meets a hypothesis moves the edge by next to nothing.
            let next = match is_in_hypothesis {
                true => (beyond + &holding) / 2u8,
                false => beyond,
            };
            let next = decimal_near(&next, digits as u32 + 4);
            match self.trial(&next, rounds)? {
                Trial::Violated(violation) => {
                    edge = FailingValue {
                        value: next,
                        violation: *violation,
                    }
                }
                Trial::SeemsToHold if is_in_hypothesis => holding = next,
                Trial::SeemsToHold | Trial::Undefined(..) => break,
            }
        }
        Ok(Ok(edge))
    }

    /// Proves a value as near to the edge as it can. A failed proof suggests that the edge is not
    /// yet the true one, so a longer search moves it; the edge is returned as well.
    pub(super) fn prove_up_to(
        &self,
        good: &Rational,
        mut edge: FailingValue,
    ) -> Result<(Option<DecidedValue>, FailingValue), Error> {
        for rounds in [2, 3] {
            if let Some(proved) =
                HALF.of_work_and_time(|| self.prove_near(good, &edge.value, false))?
            {
                return Ok((Some(proved), edge));
            }
            edge = self.narrow(good, edge.clone(), rounds)?.unwrap_or(edge);
        }
        Ok((self.prove_near(good, &edge.value, true)?, edge))
    }

    /// As `prove_up_to` for a constant that is a whole number, by bisection down to two neighbours.
    pub(super) fn prove_last_whole_number(
        &self,
        good: &Rational,
        mut edge: FailingValue,
    ) -> Result<(Option<DecidedValue>, FailingValue), Error> {
        let mut good = good.clone();
        while (edge.value.clone() - &good).abs() > 1 {
            let middle = ((edge.value.clone() + &good) / 2u8).floor();
            let is_near = (edge.value.clone() - &good).abs() < 8;
            match self.trial(&middle, is_near.into())? {
                Trial::SeemsToHold => good = middle,
                Trial::Violated(violation) => {
                    edge = FailingValue {
                        value: middle,
                        violation: *violation,
                    }
                }
                Trial::Undefined(..) => break,
            }
        }
        Ok((self.prove(&decimal(&good), meter::remaining())?, edge))
    }

    /// Refutes a short decimal just past the edge, or else the edge itself. Also returns the value
    /// that was tried last.
    pub(super) fn refute_past(
        &self,
        edge: &FailingValue,
        is_above: bool,
    ) -> Result<(Rational, Option<DecidedValue>), Error> {
        let step = edge.value.clone().abs()
            * power_of_ten(-(self.digits as i32) - 1)
            * if is_above { 3 } else { -3 };
        let past = decimal_near(&(step + &edge.value), self.digits as u32 + 2);
        let past = if self.restrictions.is_whole {
            edge.value.clone()
        } else {
            past
        };
        if let Some(refuted) = self.refute(&past, &edge.violation)? {
            return Ok((past, Some(refuted)));
        }
        let refuted = self.refute(&edge.value, &edge.violation)?;
        Ok((edge.value.clone(), refuted))
    }

    /// Proves a simple number at the edge if there is one, else a decimal just short of it. As a
    /// last resort it gives way by more and more.
    fn prove_near(
        &self,
        good: &Rational,
        edge: &Rational,
        last_resort: bool,
    ) -> Result<Option<DecidedValue>, Error> {
        let digits = self.digits;
        let short_by = |places: usize| {
            let step = edge.clone().abs()
                * power_of_ten(-(places as i32) - 1)
                * if good < edge { -4 } else { 4 };
            decimal(&decimal_near(&(step + edge), places as u32 + 2))
        };

        let mut values: Vec<String> = Vec::new();
        if self.ends_at_zero(good, edge) {
            values.push("0".into());
        } else if last_resort {
            for places in [digits, 4, 2, 0] {
                if places <= digits {
                    values.push(short_by(places));
                }
            }
            values.push(decimal(good));
        } else {
            values.extend(simple_numbers(edge, good < edge));
            values.push(short_by(digits));
        }
        values.dedup();

        for (index, value) in values.iter().enumerate() {
            let is_last = index + 1 == values.len();
            let work = if is_last || last_resort {
                FIRST_ROUND * GROWTH.pow(2)
            } else {
                FIRST_ROUND * 2
            };
            let share = if is_last { THE_REST } else { HALF };
            if let Some(found) = share.of_work_and_time(|| self.prove(value, work))? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}
