//! A claim with a constant in it, and what becomes of it at one value of that constant.

use pinsker_error::Error;
use pinsker_evaluate::interval::{from_rug, to_rug};
use pinsker_evaluate::{Evaluator, Finding, Instance, Refutation, Violation};
use pinsker_kernel::exact::{Exhausted, meter};
use pinsker_kernel::language::{
    Claim, Comparison, Domain, Expr, Kind, Name, Parsed, Range, Statement,
};
use rug::Rational;

use super::ladder::{Restrictions, power_of_ten, reach_for};
use super::simple::decimal;
use crate::budget::QUARTER;
use crate::decide::decision::{Decision, FIRST_ROUND, GROWTH, try_proof};
use crate::decide::options::Options;
use crate::decide::outcome::{Grounds, Outcome, Verdict};
use crate::decide::{examine_hypotheses, validate};
use crate::notation;
use crate::notation::read_domain;
use crate::search::refute::{Refuter, Stop, literals, shrink};

/// A value of the constant as text, with the outcome for it.
pub(crate) type DecidedValue = (String, Outcome);

const MAX_DIGITS: usize = 12;

pub(super) struct ConstantSearch<'a> {
    /// The statement, without the constant in its domain.
    pub statement: Statement,
    /// Its plain form, if it was typed in another.
    pub reading: Option<Statement>,
    /// The claim, with the constant as its last variable, and without the `restrictions`.
    parsed: Parsed,
    /// The evaluator of `parsed`.
    pub evaluator: Evaluator,
    pub name: Name,
    pub range: Range,
    pub restrictions: Restrictions,
    pub ladder: Vec<Rational>,
    /// Values are sought up to 10^this in size, and down to its reciprocal.
    reach: i32,
    pub digits: usize,
    options: &'a Options,
}

/// A value of the constant, and an instance at which the claim fails for it.
#[derive(Clone)]
pub(super) struct FailingValue {
    pub value: Rational,
    pub violation: Violation,
}

pub(super) enum Trial {
    SeemsToHold,
    Violated(Box<Violation>),
    /// The claim is in error at this instance.
    Undefined(Instance<Rational>, Error),
}

impl<'a> ConstantSearch<'a> {
    pub fn new(
        statement: &Statement,
        name: &str,
        options: &'a Options,
    ) -> Result<ConstantSearch<'a>, Error> {
        let (generator, _) = statement.split_domain()?;
        if generator.is_some() {
            return Err(Error::new(
                "a best constant needs a formula for the generator, and no variable",
            ));
        }

        // A domain that is no simple box is first put in the plain form, if it declares the
        // constant.
        let simple = read_domain(&statement.domain);
        let plain = match notation::parse(statement) {
            Ok(parsed) if simple.is_err() && parsed.domain.range(name).is_some() => {
                Some(parsed.text())
            }
            _ => None,
        };
        let statement = plain.as_ref().unwrap_or(statement);

        let (mut domain, _) = notation::parser(&Statement::new("").domain(&statement.domain))?;
        // The constant ranges over all reals unless the domain says otherwise.
        let range = domain.range(name).cloned().unwrap_or_default();
        let others = if domain.range(name).is_some() {
            domain.ranges.retain(|(var, _)| **var != *name);
            domain.to_string()
        } else {
            statement.domain.clone()
        };

        // The constant goes last, so that pushing its value extends an instance of the claim.
        let all = if domain == Domain::default() {
            format!("{name} in {range}")
        } else {
            format!("{others}, {name} in {range}")
        };
        let whole = statement.clone().domain(all);
        let mut parsed = notation::parse_question(&whole)?;
        let Claim::Compare(comparison) = &parsed.claim else {
            return Err(Error::new("a best constant needs one inequality"));
        };
        if !parsed
            .expressions()
            .any(|expr| expr.free_variables().contains(name))
        {
            return Err(Error::new(format!("the claim does not mention `{name}`")));
        }

        let name = Name::from(name);
        let is_restriction = |hypothesis: &Comparison| {
            let slack = &hypothesis.slacks()[0];
            slack.is_number() && slack.free_variables() == [name.clone()].into()
        };
        let (restrictions, given): (Vec<_>, Vec<_>) =
            parsed.given.iter().cloned().partition(is_restriction);
        let evaluator = Evaluator::new(comparison, &given, &parsed.domain)?;
        if !given.is_empty() {
            QUARTER.of_work_and_time(|| examine_hypotheses(&parsed, options))?;
        }

        let mut numbers = Vec::new();
        for part in parsed.expressions().flat_map(Expr::descendants) {
            if let Kind::Number(number) = part.kind() {
                numbers.push(to_rug(number));
            }
        }
        let reach = reach_for(&[numbers, literals(parsed.expressions())].concat());
        let restrictions = Restrictions::new(&name, &range, &restrictions)?;
        let (ladder, range) = restrictions.ladder(range, reach)?;
        parsed.given = given;

        let reading = notation::reading(&whole).map(|plain| plain.domain(domain.to_string()));
        Ok(ConstantSearch {
            statement: statement.clone().domain(others),
            reading,
            parsed,
            evaluator,
            name,
            range,
            restrictions,
            ladder,
            reach,
            digits: options.digits.unwrap_or(6).min(MAX_DIGITS),
            options,
        })
    }

    /// The least positive value within reach.
    pub fn tiny(&self) -> Rational {
        power_of_ten(-self.reach)
    }

    /// Whether the constant stands in the comparison.
    pub fn is_in(&self, comparison: &Comparison) -> bool {
        comparison.slacks()[0].free_variables().contains(&self.name)
    }

    /// An instance at which the claim fails for this value, or is in error.
    pub fn counterexample(&self, value: &Rational) -> Option<Instance<Rational>> {
        match self.trial(value, 0).ok()? {
            Trial::SeemsToHold => None,
            Trial::Violated(violation) => Some(violation.instance().clone()),
            Trial::Undefined(instance, _) => Some(instance),
        }
    }

    /// Requires the divergences of the claim to have values.
    pub fn ensure_meaningful(&self) -> Result<(), Error> {
        let (_, parsed) = self.fixed(&self.ladder[0].to_string())?;
        let unproved = validate::divergences(&Decision {
            parsed: &parsed,
            options: self.options,
        })?;
        match unproved {
            Some(unproved) if unproved.affects_value => Err(Error::new(unproved.reason)),
            _ => Ok(()),
        }
    }

    /// The statement with the constant defined as `value`.
    fn fixed(&self, value: &str) -> Result<(Statement, Parsed), Error> {
        let mut statement = self.statement.clone();
        // As the first abbreviation it is known to all the others, and the claim keeps its text.
        let definition = format!("{}={value}", self.name);
        statement.definitions.insert(0, definition);
        let parsed = notation::parse(&statement)?;
        Ok((statement, parsed))
    }

    fn evaluator_at(&self, value: &Rational) -> Result<Evaluator, Error> {
        let parsed = self
            .parsed
            .with(&self.name, &Expr::rational(&from_rug(value)));
        let Claim::Compare(comparison) = &parsed.claim else {
            unreachable!("the claim is a comparison")
        };
        Evaluator::new(comparison, &parsed.given, &parsed.domain)
    }

    /// The worst violation that `rounds` of search find; with no rounds, the first of a short
    /// search.
    pub fn trial(&self, value: &Rational, rounds: u32) -> Result<Trial, Error> {
        let evaluator = self.evaluator_at(value)?;
        let anchors = literals(self.parsed.expressions());
        let mut refuter = Refuter::new(&evaluator, anchors, self.options.seed);
        if rounds > 0 {
            refuter = refuter.exhaustive();
        }

        let work = (FIRST_ROUND * GROWTH.pow(rounds)).min(meter::remaining() / 4);
        let searched = meter::within(work, None, || {
            refuter.try_simplest()?;
            for round in 0..rounds {
                refuter.search(round)?;
            }
            Ok(())
        });

        Ok(match searched {
            Err(Stop::Violated(violation)) => Trial::Violated(violation),
            Err(Stop::Undefined(undefined)) => {
                let (located, instance) = *undefined;
                let cause = validate::undefined_at(&evaluator, &located, &instance);
                Trial::Undefined(instance, cause)
            }
            Ok(()) | Err(Stop::Exhausted) => match refuter.worst {
                Some((_, violation)) => Trial::Violated(Box::new(violation)),
                None => Trial::SeemsToHold,
            },
        })
    }

    /// What an instance shows for this value of the constant.
    pub fn finding(
        &self,
        instance: &Instance<Rational>,
        value: &Rational,
    ) -> Result<Finding, Exhausted> {
        let mut instance = instance.clone();
        instance.variables.push(value.clone());
        self.evaluator.find(&instance)
    }

    /// The margin of that finding, or 0 if it has none.
    pub fn margin(&self, instance: &Instance<Rational>, value: &Rational) -> f64 {
        match self.finding(instance, value) {
            Ok(Finding::Holds { margin } | Finding::Violated { margin, .. }) => margin,
            _ => 0.0,
        }
    }

    pub fn prove(&self, value: &str, work: u64) -> Result<Option<DecidedValue>, Error> {
        let (statement, parsed) = self.fixed(value)?;
        // Each end of the answer is an ordinary outcome, with its own certificate or witness.
        let Ok(proved) = try_proof(&parsed, work) else {
            return Ok(None);
        };
        let outcome = Outcome::new(&statement, &parsed, Grounds::Proved(proved));
        match outcome.with_hypotheses_examined(self.options) {
            Ok(outcome) if outcome.verdict() == Verdict::Proved => {
                Ok(Some((value.into(), outcome)))
            }
            // A value that leaves no instance makes the claim empty, and not true.
            Ok(_) | Err(Error::NoInstance { .. }) => Ok(None),
            Err(error) => Err(error),
        }
    }

    pub fn refute(
        &self,
        value: &Rational,
        near: &Violation,
    ) -> Result<Option<DecidedValue>, Error> {
        let text = decimal(value);
        let (statement, parsed) = self.fixed(&text)?;
        let Claim::Compare(comparison) = &parsed.claim else {
            unreachable!("the claim is a comparison")
        };

        let evaluator = Evaluator::new(comparison, &parsed.given, &parsed.domain)?;
        // A certified finding is quick, and worth having even when the time is up.
        let Ok(Finding::Violated { violation, .. }) =
            meter::aside(|| evaluator.find(near.instance()))
        else {
            return Ok(None);
        };

        let violation = meter::within(FIRST_ROUND, None, || shrink(&evaluator, violation));
        let refutation = Refutation::new(&evaluator, &violation, self.options.value_digits());
        let outcome = Outcome::new(&statement, &parsed, Grounds::Refuted(refutation));
        Ok(Some((text, outcome)))
    }
}
