//! The best constant when no value fails: the end of its range at which the claim says the most.

use std::cmp::Ordering;

use pinsker_error::Error;
use pinsker_evaluate::Formula;
use pinsker_evaluate::interval::{Certified, Real, with_precision};
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::Comparison;
use rug::Rational;

use super::simple::decimal;
use super::trial::ConstantSearch;
use super::{Best, Beyond};
use crate::budget::HALF;
use crate::search::refute::Refuter;

/// The random instances at which the direction is looked for.
const INSTANCES: usize = 24;

impl ConstantSearch<'_> {
    /// `holding` has the values that seem to hold, and is not empty.
    pub(super) fn among_successes(&self, mut holding: Vec<Rational>) -> Result<Best, Error> {
        holding.sort();
        holding.dedup();
        // The claim is stronger where it has less slack, or where its hypotheses have more.
        let mut trends = self.trends(&self.evaluator.comparison, &holding)?;
        for hypothesis in self.evaluator.hypotheses() {
            let reversed = self.trends(hypothesis, &holding)?.into_iter();
            trends.extend(reversed.map(Ordering::reverse));
        }
        let [rises, falls] = [Ordering::Greater, Ordering::Less].map(|way| trends.contains(&way));
        if rises != falls {
            return self.at_end_of_range(&holding, falls);
        }

        let upper = HALF.of_work_and_time(|| self.at_end_of_range(&holding, true))?;
        let lower = self.at_end_of_range(&holding, false)?;
        Ok(Best {
            other_end: Some(Box::new(lower)),
            ..upper
        })
    }

    /// The ways in which the slack of a comparison is seen to move as the constant grows.
    fn trends(&self, comparison: &Comparison, values: &[Rational]) -> Result<Vec<Ordering>, Error> {
        if !self.is_in(comparison) || comparison.as_condition().is_some() {
            return Ok(Vec::new());
        }
        let place = self.evaluator.domain.ranges.len() - 1;
        let slack = Formula::under(&comparison.slacks()[0], &self.evaluator.domain)?;
        let mut refuter = Refuter::new(&self.evaluator, Vec::new(), 0);
        let mut trends = Vec::new();

        for _ in 0..INSTANCES {
            let Some(instance) = refuter.random_instance() else {
                break;
            };
            if meter::is_late() {
                break;
            }

            let mut instance = instance.map(Certified::rational);
            let mut slacks = Vec::new();
            for value in values {
                instance.variables[place] = Certified::rational(value);
                slacks.extend(with_precision(128, || slack.at(&instance).ok()));
            }
            for (before, after) in slacks.iter().zip(slacks.iter().skip(1)) {
                trends.extend(after.compare(before));
            }
        }
        Ok(trends)
    }

    fn at_end_of_range(&self, sorted: &[Rational], is_greatest: bool) -> Result<Best, Error> {
        let mut values = Vec::from_iter(sorted);
        if is_greatest {
            values.reverse();
        }
        let mut proved = None;
        for value in values {
            proved = HALF.of_work_and_time(|| self.prove(&decimal(value), u64::MAX))?;
            if proved.is_some() {
                break;
            }
        }
        Ok(self.result(is_greatest, proved, None, Beyond::Unknown))
    }
}
