//! Puts the report on a generator together, one property at a time.

use pinsker_error::Error;
use pinsker_evaluate::Witness;
use pinsker_kernel::Signs;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, GENERATOR_VARIABLE, Kind, Operator, Side, Statement};
use pinsker_kernel::terms::Term;

use super::conjugate::Conjugate;
use super::formula::{formula, limit, singular_divisors};
use super::full::{Full, Known};
use super::known::KnownDivergence;
use super::pinsker::{self, Infimum, LowerBound};
use super::report::{GeneratorReport, Shifted};
use super::subject::Examined;
use super::{lemma3, subadditivity};
use crate::budget::{HALF, QUARTER};
use crate::decide::{Grounds, Options, Outcome, Verdict, examine_hypotheses};
use crate::notation;

/// The properties that the rest of the report depends on.
struct Basics {
    convex: Outcome,
    condition34: Outcome,
    /// The verdict on f(1) = 0.
    zero_at_one: Verdict,
    /// Why f is not a generator at all, if that is known.
    obstacle: Option<String>,
}

impl Basics {
    /// Why f is not known to be a generator, if it is not.
    fn doubt(&self) -> Option<&str> {
        match &self.obstacle {
            Some(obstacle) => Some(obstacle),
            None if self.zero_at_one != Verdict::Proved => Some(MAY_NOT_VANISH),
            None if self.convex.verdict() != Verdict::Proved => {
                Some("it could not be shown that f is convex")
            }
            None => None,
        }
    }
}

const MAY_NOT_VANISH: &str = "it could not be shown that f(1) = 0";

/// How much of the report is wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Thoroughness {
    Quick,
    Full,
}

pub fn examine(
    statement: &Statement,
    options: &Options,
    extent: Thoroughness,
) -> Result<GeneratorReport, Error> {
    let subject = Examined::new(statement, options)?;
    let family = notation::parse(&subject.about(format!("convex({})", statement.claim)))?;
    let met = match family.given.is_empty() {
        true => None,
        false => Some(QUARTER.of_work_and_time(|| examine_hypotheses(&family, options))?),
    };

    let mut report = without_singular_members(subject, extent)?;
    note_instance(&mut report, &met);
    Ok(report)
}

/// Gives each proved result the instance that meets the family's hypotheses.
fn note_instance(report: &mut GeneratorReport, met: &Option<Option<Witness>>) {
    let mut outcomes = vec![
        &mut report.convex,
        &mut report.condition34,
        &mut report.lemma3,
        &mut report.subadditive,
    ];
    if let Some(full) = &mut report.full {
        outcomes.extend([&mut full.distance.symmetric, &mut full.distance.metric]);
    }
    for outcome in outcomes {
        if outcome.verdict() == Verdict::Proved {
            outcome.met.clone_from(met);
        }
    }

    if let Some(shifted) = &mut report.shifted {
        note_instance(&mut shifted.report, met);
    }
}

fn without_singular_members(
    subject: Examined,
    extent: Thoroughness,
) -> Result<GeneratorReport, Error> {
    let (statement, options) = (subject.statement, subject.options);
    let error = match subject.basics() {
        Ok(basics) => return with_shift(&subject, basics, extent),
        Err(error) => error,
    };

    // A family is often typed with a formula that a few members lack. Those are left out.
    let left_out = singular_divisors(&subject.region, &subject.generator);
    if left_out.is_empty() {
        return Err(error);
    }
    let mut narrower = statement.clone();
    for divisor in &left_out {
        narrower = narrower.given(format!("({divisor})^2 > 0"));
    }
    let subject = Examined::new(&narrower, options)?;
    let mut report = with_shift(&subject, subject.basics()?, extent)?;
    report.left_out = left_out.iter().map(Expr::to_string).collect();
    if let Some(shifted) = &mut report.shifted {
        shifted.report.left_out.clone_from(&report.left_out);
    }
    Ok(report)
}

/// The report on f, which holds that on f - f(1) if f(1) is not 0.
fn with_shift(
    subject: &Examined,
    basics: Basics,
    extent: Thoroughness,
) -> Result<GeneratorReport, Error> {
    if basics.zero_at_one != Verdict::Refuted {
        return report(subject, basics, extent);
    }
    let typed = QUARTER.of_work_and_time(|| report(subject, basics, extent))?;

    let (constant, generator) = less_value_at_one(subject, &typed.formula);
    let statement = (subject.without_abbreviations()?).with_claim(generator.to_string());
    let subject = Examined::new(&statement, subject.options)?;
    let report = report(&subject, subject.basics()?, extent)?;
    Ok(GeneratorReport {
        shifted: Some(Box::new(Shifted { constant, report })),
        ..typed
    })
}

/// The constant -f(1), and the formula of f - f(1).
fn less_value_at_one(subject: &Examined, formula: &Expr) -> (Expr, Expr) {
    let region = &subject.region;
    let at_one = formula.at(Expr::integer(1));
    let Some(value) = region
        .lower(&at_one)
        .ok()
        .or(subject.at_one.first().cloned())
    else {
        return (-at_one.clone(), formula.clone() - at_one);
    };

    let written = |term: &Term| notation::factored(term, |factor| region.is_nonpositive(factor));
    let generator = match formula.kind() {
        Kind::Binary(Operator::Add, rest, last)
            if region.lower(last).is_ok_and(|last| last == value) =>
        {
            rest.clone()
        }
        _ if region.is_nonpositive(&value) => formula.clone() + written(&-&value),
        _ => formula.clone() - written(&value),
    };
    (written(&-value), generator)
}

fn report(
    subject: &Examined,
    basics: Basics,
    extent: Thoroughness,
) -> Result<GeneratorReport, Error> {
    let pinsker = subject.pinsker(&basics)?;
    let Examined {
        region,
        generator,
        at_one,
        ..
    } = subject;
    let obstacle = basics.obstacle.as_deref();
    let limits = Side::BOTH.map(|side| limit(region, generator, side));

    // What follows is for a true generator only, and σ_f needs f''(1) > 0.
    let term = match obstacle {
        None => subject.term.as_ref(),
        Some(_) => None,
    };
    let is_positive = |term: &Term| {
        region
            .sign(term)
            .is_ok_and(|signs| signs == Signs::POSITIVE)
    };
    let curvature = match at_one.get(2) {
        Some(second) if is_positive(second) && obstacle.is_none() => Some(second),
        _ => None,
    };
    let inverse_root = curvature.and_then(|second| region.power(second, &-Rat::HALF).ok());
    let doubt = basics.doubt();
    let conjugate = term.and_then(|term| Conjugate::of(region, term, &limits));
    let conjugate = conjugate.map(|conjugate| conjugate.with_values(subject, doubt.is_none()));

    let mut report = GeneratorReport {
        statement: subject.statement.clone(),
        left_out: Vec::new(),
        formula: formula(region, generator),
        divergence: generator.as_divergence(),
        standard_form: term.and_then(|term| standard_form(term, at_one)),
        sigma: inverse_root.map(|root| subject.quantity(&root.scaled(&Rat::HALF))),
        lemma3: subject.lemma3(curvature, obstacle)?,
        subadditive: match obstacle {
            Some(reason) => Outcome::skipped(&subject.about("sub-additivity"), reason),
            None => subadditivity::examine(subject)?,
        },
        known: match term {
            Some(term) => KnownDivergence::of(subject, term)?,
            None => None,
        },
        full: None,
        conjugate,
        limits: limits.map(|limit| Some(subject.extended(&limit?))),
        at_one: at_one.iter().map(|value| subject.quantity(value)).collect(),
        pinsker,
        convex: basics.convex.clone(),
        condition34: basics.condition34.clone(),
        shifted: None,
    };

    if extent == Thoroughness::Full {
        let known = Known {
            doubt,
            is_zero_at_one: basics.zero_at_one == Verdict::Proved,
            properties: [&report.convex, &report.condition34, &report.subadditive],
            pinsker: report.pinsker.as_ref(),
        };
        report.full = Some(Full::of(subject, &known)?);
    }
    Ok(report)
}

impl Examined<'_> {
    fn basics(&self) -> Result<Basics, Error> {
        let typed = &self.statement.claim;
        let mut condition34 = self.decide(format!("condition34({typed})"), HALF)?;
        let mut convex = self.decide(format!("convex({typed})"), HALF)?;
        // (34) includes convexity.
        if condition34.verdict() == Verdict::Proved && convex.verdict() != Verdict::Proved {
            convex = condition34.clone();
        }

        // A named generator is 0 at 1 by its definition.
        let generator = &self.generator;
        let is_named = generator.as_divergence() == *generator
            && !generator.calls(|name| name.takes_generator());
        let at_one = formula(&self.region, generator).at(Expr::integer(1));
        let zero_at_one = if is_named {
            None
        } else {
            Some(self.decide(format!("{at_one} == 0"), QUARTER)?)
        };
        let nonzero = (zero_at_one.as_ref()).and_then(|outcome| failure(outcome, "f(1) is not 0"));
        let zero_at_one = zero_at_one.map_or(Verdict::Proved, |outcome| outcome.verdict());
        let obstacle = nonzero.or_else(|| failure(&convex, "f is not convex"));

        let failed_hypothesis = match condition34.evidence() {
            Grounds::Refuted(refutation) if refutation.is_of_hypothesis() => refutation
                .reason()
                .and_then(|reason| failure(&condition34, reason)),
            _ => None,
        };
        // (34) says nothing about a function that fails its hypotheses.
        if let Some(reason) = obstacle.clone().or(failed_hypothesis) {
            condition34 = Outcome::not_applicable(condition34.statement(), reason);
        } else if zero_at_one != Verdict::Proved && condition34.verdict() == Verdict::Proved {
            condition34 = Outcome::skipped(condition34.statement(), MAY_NOT_VANISH);
        }

        Ok(Basics {
            convex,
            condition34,
            zero_at_one,
            obstacle,
        })
    }

    fn pinsker(&self, basics: &Basics) -> Result<Option<Infimum>, Error> {
        if basics.doubt().is_some() {
            return Ok(None);
        }
        if basics.condition34.verdict() == Verdict::Proved
            && let Some(local) = pinsker::local(self, LowerBound::Gilardoni)
        {
            return Ok(Some(local));
        }
        if self.at_one.get(2).is_some_and(Term::is_empty) {
            return Ok(pinsker::local(self, LowerBound::Zero));
        }

        // A best constant is sought for one generator, and not for a family.
        match self.region.ranges().is_empty() {
            true => pinsker::of_one(self).map(Some),
            false => Ok(None),
        }
    }

    fn lemma3(&self, curvature: Option<&Term>, obstacle: Option<&str>) -> Result<Outcome, Error> {
        let skipped = |reason| Ok(Outcome::skipped(&self.about("Lemma 3"), reason));
        match curvature {
            Some(_) if self.region.range("gap").is_ok() => {
                skipped("the parameter `gap` hides the gap; rename it")
            }
            Some(second) => lemma3::examine(self, second),
            None => skipped(obstacle.unwrap_or("σ_f needs f''(1) > 0")),
        }
    }
}

/// f(x) - f'(1)(x-1), which gives the same divergence and is nonnegative. `None` if that is f
/// itself.
fn standard_form(generator: &Term, at_one: &[Term]) -> Option<String> {
    let slope = at_one.get(1).filter(|slope| !slope.is_empty())?;
    let tangent = slope
        .times(&(Term::var(&GENERATOR_VARIABLE.into()) - Term::one()))
        .ok()?;
    Some((generator - tangent).to_string())
}

/// `what` fails, if the outcome is a refutation. In a family that is known of one member only, so
/// it is named.
fn failure(outcome: &Outcome, what: &str) -> Option<String> {
    let member = outcome.witness()?.member();
    Some(if member.is_empty() {
        what.to_owned()
    } else {
        format!("for {member}, {what}")
    })
}
