//! The best constant in a claim, between a value that is proved and one that is refuted.
//!
//! Each counterexample shows how far the constant must give way, and the search starts again from
//! there (Dinkelbach's method). The claim is taken to be monotone in the constant.

use rug::Rational;
use rug::ops::Pow;

use super::comparison::{FIRST_ROUND, GROWTH};
use super::{Decision, Evidence, Options, Outcome, Refutation, try_proof, validate};
use crate::algebra::{Name, meter};
use crate::error::Error;
use crate::expr::{Claim, Domain, Expr, Parsed, Parser, Range, Statement};
use crate::interval::{Certified, Number, Value, from_rug, to_rug, with_precision};
use crate::numeric::{bisect, decimal_near, simplest_between};
use crate::refute::{Hunt, Stop, literals, shrink};
use crate::setting::{Finding, Instance, Judge, Violation, constant_value};

/// Constants are sought from 10^-this to 10^this, and their negatives.
const REACH: i32 = 12;
const MAX_DIGITS: usize = 12;
/// A simple number is a small fraction times one of these, or the root of one.
const MULTIPLIERS: [&str; 10] =
    ["1", "log(2)", "1/log(2)", "e", "1/e", "pi", "1/pi", "log(3)", "log(2)^2", "1/log(2)^2"];

/// The best value of a constant. It prints as `prove --best` does.
#[derive(Clone, Debug)]
pub struct Best {
    pub(crate) statement: Statement,
    /// The plain form, if it was typed in another.
    pub(crate) reading: Option<Statement>,
    pub(crate) name: String,
    pub(crate) enclosure: Number,
    /// Each end's value as text, with the outcome for it.
    pub(crate) proved: Option<(String, Outcome)>,
    pub(crate) refuted: Option<(String, Outcome)>,
    /// Whether every value that was tried is refuted.
    pub(crate) hopeless: bool,
}

impl Best {
    /// One end is proved and the other refuted; an end for which that was not achieved is infinite.
    pub fn enclosure(&self) -> &Number {
        &self.enclosure
    }

    /// The best value that was proved, as an expression, and its proof.
    pub fn proved(&self) -> Option<(&str, &Outcome)> {
        self.proved.as_ref().map(|(value, outcome)| (value.as_str(), outcome))
    }

    /// The nearest value that was refuted, and its counterexample, which is nearly extremal.
    pub fn refuted(&self) -> Option<(&str, &Outcome)> {
        self.refuted.as_ref().map(|(value, outcome)| (value.as_str(), outcome))
    }

    /// `Proved` if some value is, `Refuted` if all that were tried are, and otherwise `Unknown`.
    pub fn verdict(&self) -> super::Verdict {
        match (&self.proved, self.hopeless) {
            (Some(_), _) => super::Verdict::Proved,
            (None, true) => super::Verdict::Refuted,
            (None, false) => super::Verdict::Unknown,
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

struct Quest<'a> {
    /// Without the constant in its domain.
    statement: Statement,
    /// With the constant as its last variable.
    parsed: Parsed,
    judge: Judge,
    name: Name,
    options: &'a Options,
}

enum Trial {
    Clean,
    Violated(Box<Violation>),
    Undefined(Error),
}

pub(crate) fn best_constant(statement: &Statement, name: &str, options: &Options) -> Result<Best, Error> {
    let mut domain = Domain::parse(&statement.domain)?;
    let range = domain.range(name).cloned().unwrap_or_default();
    let others = if domain.range(name).is_some() {
        domain.0.retain(|(var, _)| **var != *name);
        domain.to_string()
    } else {
        statement.domain.clone()
    };
    let all = if domain.0.is_empty() { format!("{name} in {range}") } else { format!("{others}, {name} in {range}") };
    let whole = statement.clone().domain(all);
    let parsed = whole.parse()?;
    let Claim::Compare(comparison) = &parsed.claim else {
        return Err(Error::new("a best constant needs an inequality"));
    };
    if !parsed.expressions().any(|expr| expr.free_variables().contains(name)) {
        return Err(Error::new(format!("the claim does not mention `{name}`")));
    }
    let judge = Judge::new(comparison, &parsed.given, &parsed.domain)?;
    let reading = whole.reading().map(|plain| plain.domain(domain.to_string()));
    let quest = Quest { statement: statement.clone().domain(others), parsed, judge, name: name.into(), options };
    Ok(Best { reading, ..quest.run(&range)? })
}

impl Quest<'_> {
    /// The statement with the constant defined as `value`.
    fn fixed(&self, value: &str) -> Result<(Statement, Parsed), Error> {
        let mut statement = self.statement.clone();
        statement.definitions.insert(0, format!("{}={value}", self.name));
        let parsed = statement.parse()?;
        Ok((statement, parsed))
    }

    fn judge_at(&self, value: &Rational) -> Result<Judge, Error> {
        let parsed = self.parsed.with(&self.name, &Expr::rational(&from_rug(value)));
        let Claim::Compare(comparison) = &parsed.claim else { unreachable!("the claim is a comparison") };
        Judge::new(comparison, &parsed.given, &parsed.domain)
    }

    /// The worst violation that `rounds` of search find; with no rounds, the first of a short search.
    fn trial(&self, value: &Rational, rounds: u32) -> Result<Trial, Error> {
        let judge = self.judge_at(value)?;
        let hunt = Hunt::new(&judge, literals(self.parsed.expressions()), self.options.seed);
        let mut hunt = if rounds > 0 { hunt.exhaustive() } else { hunt };
        let search = || hunt.glance().and_then(|()| (0..rounds).try_for_each(|round| hunt.search(round)));
        Ok(match meter::within((FIRST_ROUND * GROWTH.pow(rounds)).min(meter::remaining() / 4), None, search) {
            Err(Stop::Violated(violation)) => Trial::Violated(violation),
            Err(Stop::Undefined(found)) => Trial::Undefined(validate::undefined_at(&judge, &found.0, &found.1)),
            _ => hunt.worst.map_or(Trial::Clean, |(_, violation)| Trial::Violated(Box::new(violation))),
        })
    }

    fn finding(&self, violation: &Violation, value: &Rational) -> Result<Finding, crate::algebra::Exhausted> {
        let mut instance: Instance<Rational> = violation.instance().clone();
        instance.variables.push(value.clone());
        self.judge.find(&instance)
    }

    fn run(&self, range: &Range) -> Result<Best, Error> {
        let digits = self.options.digits.unwrap_or(6).min(MAX_DIGITS);
        let ten = |exponent: i32| Rational::from(10).pow(exponent);
        let mut ladder =
            vec![ten(-REACH), ten(REACH), Rational::from(1), Rational::new(), -ten(REACH), Rational::from(-1)];
        ladder.retain(|value| range.contains(&from_rug(value)));
        for (end, inward) in [(&range.lo, 1), (&range.hi, -1)] {
            ladder.extend(
                end.as_ref()
                    .map(|end| to_rug(&end.value) + if end.closed { Rational::new() } else { ten(-REACH) * inward }),
            );
        }
        let (statement, parsed) = self.fixed(&ladder[0].to_string())?;
        let doubt = validate::divergences(&Decision { statement: &statement, parsed: &parsed, options: self.options })?;
        if let Some(doubt) = doubt.filter(|doubt| doubt.affects_value) {
            return Err(Error::new(doubt.reason));
        }

        let (mut clean, mut violated, mut error): (Vec<Rational>, Vec<(Rational, Violation)>, _) =
            (Vec::new(), Vec::new(), None);
        let mut bracket = None;
        for value in ladder {
            match self.trial(&value, 0)? {
                Trial::Clean => clean.push(value),
                Trial::Violated(violation) => violated.push((value, *violation)),
                Trial::Undefined(cause) => error = error.or(Some(cause)),
            }
            if let (Some(good), Some((bad, violation))) =
                (clean.pop_if(|_| !violated.is_empty()), violated.iter().min_by_key(|(bad, _)| bad.clone().abs()))
            {
                match self.narrow(&good, (bad.clone(), violation.clone()), digits, 1)? {
                    Ok(edge) => bracket = Some((good, edge)),
                    Err(violation) => violated.push((good, violation)),
                }
            }
            if bracket.is_some() {
                break;
            }
        }
        let (mut proved, mut refuted, mut hopeless) = (None, None, false);
        let rising;
        if let Some((good, mut edge)) = bracket {
            rising = good < edge.0;
            for rounds in [2, 3, 0] {
                proved = meter::time_share(if rounds > 0 { 2 } else { 1 }, || {
                    self.prove_near(&good, &edge.0, digits, rounds == 0)
                })?;
                if proved.is_some() || rounds == 0 {
                    break;
                }
                edge = self.narrow(&good, edge.clone(), digits, rounds)?.unwrap_or(edge);
            }
            let step = (edge.0.clone().abs() * ten(-(digits as i32) - 1)) * if rising { 3 } else { -3 };
            refuted = self
                .refute(&decimal_near(&(step + &edge.0), digits as u32 + 2), &edge.1)?
                .map_or_else(|| self.refute(&edge.0, &edge.1), |r| Ok(Some(r)))?;
        } else if let Some((_, violation)) = violated.first() {
            // The margin shows which way the claim gets weaker.
            let margin = |value| match self.finding(violation, value) {
                Ok(Finding::Holds { margin } | Finding::Violated { margin, .. }) => margin,
                _ => 0.0,
            };
            let (least, most) = (
                violated.iter().min_by_key(|(v, _)| v).unwrap_or(&violated[0]),
                violated.iter().max_by_key(|(v, _)| v).unwrap_or(&violated[0]),
            );
            (rising, hopeless) = (margin(&least.0) > margin(&most.0), true);
            let (value, violation) = if rising { least } else { most };
            refuted = self.refute(value, violation)?;
        } else {
            let most = clean
                .iter()
                .max()
                .ok_or_else(|| error.unwrap_or_else(|| Error::new("no value of the constant could be tried")))?;
            (rising, proved) = (true, self.prove(&most.to_string(), u64::MAX)?);
        }
        let end = |found: &Option<(String, Outcome)>, positive| {
            let value = found.as_ref().and_then(|(text, _)| Parser::default().expression(text).ok());
            value.map_or(Value::Infinite { positive }, |expr| constant_value(&expr))
        };
        let enclosure = with_precision(128, || {
            let (good, bad) = (end(&proved, !rising), end(&refuted, rising));
            if rising { Number::between(&good, &bad, digits) } else { Number::between(&bad, &good, digits) }
        });
        Ok(Best {
            statement: self.statement.clone(),
            reading: None,
            name: self.name.to_string(),
            enclosure,
            proved,
            refuted,
            hopeless,
        })
    }

    /// Moves a refuted value toward `good`, until no search refutes one just beyond it. The error is
    /// a violation at `good` itself.
    fn narrow(
        &self,
        good: &Rational,
        mut edge: (Rational, Violation),
        digits: usize,
        rounds: u32,
    ) -> Result<Result<(Rational, Violation), Violation>, Error> {
        let tolerance = Rational::from(10).pow(-(digits as i32) - 2) * if *good < edge.0 { -1 } else { 1 };
        let is_violated = |violation: &Violation, value: &Rational| {
            Ok(matches!(self.finding(violation, value)?, Finding::Violated { .. }))
        };
        for step in 0..40 {
            if is_violated(&edge.1, good) == Ok(true) {
                return Ok(Err(edge.1));
            }
            if *good == 0 && edge.0.clone().abs() <= Rational::from(10).pow(-REACH) {
                break;
            }
            let Ok((last, _)) =
                bisect(edge.0.clone(), good.clone(), 30 + 4 * digits + 40 * usize::from(step == 0), |value| {
                    is_violated(&edge.1, value)
                })
            else {
                break;
            };
            edge.0 = last;
            let next = decimal_near(&(edge.0.clone().abs() * &tolerance + &edge.0), digits as u32 + 4);
            match self.trial(&next, rounds)? {
                Trial::Violated(violation) => edge = (next, *violation),
                _ => break,
            }
        }
        Ok(Ok(edge))
    }

    /// Proves a simple number at the edge if there is one, else a decimal just short of it. As a last
    /// resort it gives way by more and more.
    fn prove_near(
        &self,
        good: &Rational,
        edge: &Rational,
        digits: usize,
        last_resort: bool,
    ) -> Result<Option<(String, Outcome)>, Error> {
        let short_by = |places: usize| {
            let step =
                edge.clone().abs() * Rational::from(10).pow(-(places as i32) - 1) * if good < edge { -4 } else { 4 };
            decimal(&decimal_near(&(step + edge), places as u32 + 2))
        };
        let mut values: Vec<String> = match last_resort {
            _ if *good == 0 && edge.clone().abs() <= Rational::from(10).pow(-REACH) => vec!["0".into()],
            true => [digits, 4, 2, 0]
                .into_iter()
                .filter(|places| *places <= digits)
                .map(short_by)
                .chain([decimal(good)])
                .collect(),
            false => simple_numbers(edge, good < edge).into_iter().chain([short_by(digits)]).collect(),
        };
        values.dedup();
        for (index, value) in values.iter().enumerate() {
            let work =
                if index + 1 == values.len() || last_resort { FIRST_ROUND * GROWTH.pow(2) } else { FIRST_ROUND * 2 };
            if let Some(found) =
                meter::time_share(if index + 1 == values.len() { 1 } else { 2 }, || self.prove(value, work))?
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn prove(&self, value: &str, work: u64) -> Result<Option<(String, Outcome)>, Error> {
        let (statement, parsed) = self.fixed(value)?;
        Ok(try_proof(&statement, &parsed, work)
            .ok()
            .map(|proved| (value.to_owned(), Outcome::new(&statement, &parsed, Evidence::Proved(proved)))))
    }

    fn refute(&self, value: &Rational, near: &Violation) -> Result<Option<(String, Outcome)>, Error> {
        let (judge, text) = (self.judge_at(value)?, decimal(value));
        let (statement, parsed) = self.fixed(&text)?;
        // A certified finding is quick, and worth having even when the time is up.
        let Ok(Finding::Violated { violation, .. }) = meter::aside(|| judge.find(near.instance())) else {
            return Ok(None);
        };
        let refutation = Refutation::new(
            &judge,
            &meter::within(FIRST_ROUND, None, || shrink(&judge, violation)),
            self.options.value_digits(),
        );
        Ok(Some((text, Outcome::new(&statement, &parsed, Evidence::Refuted(refutation)))))
    }
}

/// As a decimal if it is one, else as a fraction.
fn decimal(value: &Rational) -> String {
    let number = Number::between(
        &Value::Finite(Certified::Exact(value.clone())),
        &Value::Finite(Certified::Exact(value.clone())),
        20,
    );
    if number.lo() == number.hi() { number.lo() } else { value.to_string() }
}

/// Closed forms within a hair of `edge`, on the side where the claim holds.
fn simple_numbers(edge: &Rational, below: bool) -> Vec<String> {
    let size = |r: &Rational| r.numer().to_f64().abs() * r.denom().to_f64();
    let near = |value: Rational, hairs: u8| {
        let radius = value.clone().abs() * hairs / 20_000_000u32;
        simplest_between(&(value.clone() - &radius), &(radius + value))
    };
    let mut found = Vec::new();
    with_precision(128, || {
        let value_of = |text: &str| {
            constant_value(&Parser::default().expression(text).ok()?).finite()?.interval().lo().to_rational()
        };
        for multiplier in MULTIPLIERS {
            let Some(ratio) = value_of(multiplier).map(|unit| near(edge.clone() / unit, 1)) else { continue };
            let text = match (multiplier.strip_prefix('1'), ratio == 1) {
                (Some(rest), _) => format!("{ratio}{rest}"),
                (None, true) => multiplier.to_owned(),
                (None, false) => format!("{ratio}*{multiplier}"),
            };
            found.extend((size(&ratio) <= if multiplier == "1" { 100_000.0 } else { 500.0 }).then_some(text));
        }
        let square = near(edge.clone().square(), 2);
        found.extend((*edge > 0 && size(&square) <= 500.0 && found.is_empty()).then(|| format!("sqrt({square})")));
        found.retain(|text| value_of(text).is_some_and(|value| (value < *edge) == below));
    });
    found
}
