//! The best constant in a claim, between a value that is proved and one that is refuted.
//!
//! A few values of very different sizes are tried, until one seems to hold and one fails. `bracket`
//! closes in on the end between them. `cover` then refutes all that lie beyond it, so that the
//! claim need not be taken to be monotone in the constant. If no value fails, `unbroken` takes an
//! end of the range, and if none holds, `extremes` refutes those that are out of reach.

mod bracket;
mod cover;
mod extremes;
mod ladder;
mod simple;
mod trial;
mod unbroken;

use pinsker_error::Error;
use pinsker_evaluate::constant_value;
use pinsker_evaluate::interval::{Number, Value, with_precision};
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Expr, Statement};
use rug::Rational;

use super::options::Options;
use super::outcome::{Outcome, Verdict};
use crate::budget::{HALF, THE_REST};
use crate::notation::Parser;
use cover::Coverage;
use trial::{ConstantSearch, DecidedValue, FailingValue, Trial};

/// The best value of a constant. It prints as `prove --best` does.
#[derive(Clone, Debug)]
pub struct Best {
    pub(crate) statement: Statement,
    /// The plain form, if it was typed in another.
    pub(crate) reading: Option<Statement>,
    pub(crate) name: String,
    pub(crate) enclosure: Number,
    /// Whether the claim holds below the best value, and fails above it.
    pub(crate) is_greatest: bool,
    pub(crate) proved: Option<DecidedValue>,
    pub(crate) refuted: Option<DecidedValue>,
    /// Whether no value that was tried seems to hold.
    pub(crate) found_none: bool,
    /// Whether no value fails, so that the enclosure reaches to an end of the constant's range.
    pub(crate) is_end_of_range: bool,
    /// What is known of the values beyond the refuted one or, if none was found to hold, of all
    /// values.
    pub(crate) beyond: Beyond,
    pub(crate) other_end: Option<Box<Best>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Beyond {
    /// All of these values fail, as far as the search reaches.
    Fail,
    /// No value was found to hold, and those between these two fail, but for some next to 0.
    FailWithin([String; 2]),
    /// The claim is proved for this value.
    HoldsAgain(String),
    Unknown,
}

impl Best {
    /// One end is proved and the other refuted. An end for which that was not achieved is that of
    /// the constant's range.
    pub fn enclosure(&self) -> &Number {
        &self.enclosure
    }

    /// The best value that was proved, as an expression, and its proof.
    pub fn proved(&self) -> Option<(&str, &Outcome)> {
        self.proved
            .as_ref()
            .map(|(value, outcome)| (value.as_str(), outcome))
    }

    /// The nearest value that was refuted, and its counterexample, which is nearly extremal.
    pub fn refuted(&self) -> Option<(&str, &Outcome)> {
        self.refuted
            .as_ref()
            .map(|(value, outcome)| (value.as_str(), outcome))
    }

    /// If the claim also fails on the other side of the values that hold, the end on that side.
    pub fn other_end(&self) -> Option<&Best> {
        self.other_end.as_deref()
    }

    /// `Proved` if some value is, `Refuted` if every value is, and otherwise `Unknown`.
    pub fn verdict(&self) -> Verdict {
        match &self.proved {
            Some(_) => Verdict::Proved,
            None if self.found_none && self.beyond == Beyond::Fail => Verdict::Refuted,
            None => Verdict::Unknown,
        }
    }
}

/// Encloses the best value of the constant `name` in a statement.
///
/// ```
/// let best = pinsker::best("KL >= c*TV^2", "c", &pinsker::Options::default())?;
/// assert_eq!(best.proved().unwrap().0, "2");
/// # Ok::<(), pinsker::Error>(())
/// ```
pub fn best(statement: impl Into<Statement>, name: &str, options: &Options) -> Result<Best, Error> {
    let statement = statement.into();
    options.run(|| best_constant(&statement, name, options))
}

pub(crate) fn best_constant(
    statement: &Statement,
    name: &str,
    options: &Options,
) -> Result<Best, Error> {
    let search = ConstantSearch::new(statement, name, options)?;
    search.ensure_meaningful()?;

    // The ladder is tried until one value seems to hold and another fails.
    let mut holding = Vec::new();
    let mut failures: Vec<FailingValue> = Vec::new();
    let mut error = None;
    for value in &search.ladder {
        match search.trial(value, 0)? {
            Trial::SeemsToHold => holding.push(value.clone()),
            Trial::Violated(violation) => failures.push(FailingValue {
                value: value.clone(),
                violation: *violation,
            }),
            Trial::Undefined(_, cause) => error = error.or(Some(cause)),
        }

        let least_failure = failures
            .iter()
            .min_by_key(|failure| failure.value.clone().abs());
        if let Some(failure) = least_failure
            && let Some(good) = holding.pop()
        {
            match search.narrow(&good, failure.clone(), 1)? {
                Ok(edge) => return search.ends(&good, edge),
                Err(violation) => failures.push(FailingValue {
                    value: good,
                    violation,
                }),
            }
        }
    }

    failures.sort_by(|a, b| a.value.cmp(&b.value));
    if let (Some(least), Some(most)) = (failures.first(), failures.last()) {
        return search.among_failures(least, most);
    }
    if holding.is_empty() {
        return Err(error.unwrap_or_else(|| Error::new("no value of the constant could be tried")));
    }
    search.among_successes(holding)
}

impl ConstantSearch<'_> {
    /// The end near `edge`, and the one on the other side of `good` if the claim fails there too.
    fn ends(&self, good: &Rational, edge: FailingValue) -> Result<Best, Error> {
        // A constant that changes its sign usually changes its meaning, as in `KL/c`.
        let is_opposite = |value: &&Rational| {
            value.cmp0() == good.cmp0() && (*value < good) == (*good < edge.value)
        };
        let opposite = self
            .ladder
            .iter()
            .filter(|value| *value != good)
            .filter(is_opposite);
        let farthest = opposite.max_by_key(|value| (Rational::from(*value - good)).abs());

        let mut other_edge = None;
        if let Some(value) = farthest
            && let Trial::Violated(violation) = self.trial(value, 0)?
        {
            let failure = FailingValue {
                value: value.clone(),
                violation: *violation,
            };
            other_edge = self.narrow(good, failure, 1)?.ok();
        }

        let share = if other_edge.is_some() { HALF } else { THE_REST };
        let best = share.of_work_and_time(|| self.end(good, edge))?;
        let other_end = match other_edge {
            Some(edge) => Some(Box::new(self.end(good, edge)?)),
            None => None,
        };
        Ok(Best { other_end, ..best })
    }

    fn end(&self, good: &Rational, edge: FailingValue) -> Result<Best, Error> {
        let is_greatest = *good < edge.value;
        let (proved, edge) = match self.restrictions.is_whole {
            true => self.prove_last_whole_number(good, edge)?,
            false => self.prove_up_to(good, edge)?,
        };

        let (refuted_value, refuted) = self.refute_past(&edge, is_greatest)?;

        // This is quick, and worth having even when the time is up.
        let beyond = meter::aside(|| self.beyond(&refuted_value, &edge, is_greatest))?;
        Ok(self.result(is_greatest, proved, refuted, beyond))
    }

    /// What is known of the values from `refuted` on, to the end of the search's reach.
    fn beyond(
        &self,
        refuted: &Rational,
        edge: &FailingValue,
        is_greatest: bool,
    ) -> Result<Beyond, Error> {
        let [least, most] = self.reach();
        let stop = if is_greatest { most } else { least };
        Ok(match self.cover(refuted, stop, &edge.violation)? {
            Coverage::AllFail => Beyond::Fail,
            Coverage::SeemsToHold(value) => {
                match self.prove(&simple::decimal(&value), meter::remaining())? {
                    Some((value, _)) => Beyond::HoldsAgain(value),
                    None => Beyond::Unknown,
                }
            }
            Coverage::Unknown => Beyond::Unknown,
        })
    }

    /// Every value that was tried fails, from `least` to `most`. Those between them may still hold.
    fn among_failures(&self, least: &FailingValue, most: &FailingValue) -> Result<Best, Error> {
        let [start, stop] = self.reach();
        let coverage = meter::aside(|| self.cover(start, stop, &least.violation))?;
        if let Coverage::SeemsToHold(good) = &coverage
            && let Ok(edge) = self.narrow(good, least.clone(), 1)?
        {
            return self.ends(good, edge);
        }

        // The margin shows which way the claim gets weaker.
        let margin =
            |failure: &FailingValue| self.margin(least.violation.instance(), &failure.value);
        let is_greatest = margin(least) > margin(most);
        let weakest = if is_greatest { least } else { most };
        let refuted = self.refute(&weakest.value, &weakest.violation)?;
        if coverage == Coverage::AllFail && self.fails_out_of_reach(weakest.violation.instance()) {
            return Ok(Best {
                found_none: true,
                ..self.result(is_greatest, None, refuted, Beyond::Fail)
            });
        }

        // The refuted value is then no bound on the best one.
        let beyond = match coverage {
            Coverage::AllFail => Beyond::FailWithin([start, stop].map(simple::decimal)),
            _ => Beyond::Unknown,
        };
        Ok(Best {
            found_none: true,
            refuted,
            ..self.result(is_greatest, None, None, beyond)
        })
    }

    /// The least and the greatest value that the search looks at.
    fn reach(&self) -> [&Rational; 2] {
        [self.ladder.iter().min(), self.ladder.iter().max()]
            .map(|end| end.expect("a range has a value"))
    }

    fn result(
        &self,
        is_greatest: bool,
        proved: Option<DecidedValue>,
        refuted: Option<DecidedValue>,
        beyond: Beyond,
    ) -> Best {
        // An end that was not decided is that of the constant's range.
        let value = |decided: &Option<DecidedValue>, positive| {
            let expr = decided
                .as_ref()
                .and_then(|(text, _)| Parser::default().expression(text).ok());
            let end = match positive {
                true => self.range.upper(),
                false => self.range.lower(),
            };
            let expr = expr.or(end.map(Expr::rational));
            expr.map_or(Value::Infinite { positive }, |expr| constant_value(&expr))
        };

        let end = if is_greatest {
            &self.range.hi
        } else {
            &self.range.lo
        };
        let is_end_of_range = refuted.is_none() && proved.is_some() && end.is_some();
        let enclosure = with_precision(128, || {
            let (below, above) = if is_greatest {
                (&proved, &refuted)
            } else {
                (&refuted, &proved)
            };
            Number::between(&value(below, false), &value(above, true), self.digits)
        });

        Best {
            statement: self.statement.clone(),
            reading: self.reading.clone(),
            name: self.name.to_string(),
            enclosure,
            is_greatest,
            proved,
            refuted,
            found_none: false,
            is_end_of_range,
            beyond,
            other_end: None,
        }
    }
}
