//! The state of one search, and the order in which its methods run.

use std::collections::BTreeMap;

use fastrand::Rng;
use pinsker_evaluate::interval::{Certified, Estimate, Real, Value, to_rug};
use pinsker_evaluate::{Evaluator, Finding, Instance, LocatedFault, Violation, constant_value};
use pinsker_kernel::exact::Exhausted;
use pinsker_kernel::language::{Expr, Kind, Name};
use rug::Rational;

use crate::budget::Share;
use crate::search::numeric::Density::{Dense, Medium, Minimal, Sparse};
use crate::search::numeric::float;
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Comparison, Domain};

/// The margin of an instance at which the claim says nothing.
pub(super) const NO_MARGIN: f64 = 4.0;

/// The work of a quick look for a counterexample.
pub const QUICK_LOOK: u64 = 60_000;

/// The climbs of the first round.
pub(super) const FIRST_STARTS: usize = 12;

const MOST_COPIES: f64 = 15.0;

/// Why a search ended early.
#[derive(Debug)]
pub enum Stop {
    Violated(Box<Violation>),
    Undefined(Box<(LocatedFault, Instance<Rational>)>),
    Exhausted,
}

impl From<Exhausted> for Stop {
    fn from(_: Exhausted) -> Stop {
        Stop::Exhausted
    }
}

/// Turns a search that ran out of work into one that found nothing.
pub(super) fn settled(result: Result<(), Stop>) -> Result<(), Stop> {
    if matches!(result, Err(Stop::Exhausted)) {
        Ok(())
    } else {
        result
    }
}

/// The random instances that were decided with certified arithmetic.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub held: u64,
    /// The instances of an identity that held only to within `TIE_WIDTH`. In an inequality such
    /// instances are undecided.
    pub tied: u64,
    pub undecided: u64,
    pub left_out: u64,
    /// The instance that held by the least margin, of those where the sides differ.
    pub tightest: Option<(f64, Instance<Rational>)>,
    /// The most letters, samples and so on of the instances that held.
    pub sizes: BTreeMap<String, usize>,
}

impl Tally {
    /// Adds the counts of a search for another claim, whose tightest instance is none of this one.
    pub fn absorb(&mut self, other: Tally) {
        self.held += other.held;
        self.tied += other.tied;
        self.undecided += other.undecided;
        self.left_out += other.left_out;
        for (name, size) in other.sizes {
            self.reach(&name, size);
        }
    }

    fn reach(&mut self, name: &str, size: usize) {
        let largest = self.sizes.entry(name.into()).or_default();
        *largest = size.max(*largest);
    }
}

pub struct Refuter<'a> {
    pub(super) evaluator: &'a Evaluator,
    pub(super) rng: Rng,
    /// Numbers near which something may happen.
    pub(super) anchors: Vec<Rational>,
    /// Whether to go on after a violation, in search of the worst.
    exhaustive: bool,
    pub worst: Option<(f64, Violation)>,
    pub tally: Tally,
}

/// The constants that an expression is written with, and their negatives and reciprocals.
pub fn literals<'a>(expressions: impl IntoIterator<Item = &'a Expr>) -> Vec<Rational> {
    let value = |expr: &Expr| match expr.kind() {
        Kind::Number(value) => Some(to_rug(value)),
        _ if expr.size() > 5 || !expr.is_number() || !expr.free_variables().is_empty() => None,
        _ => match constant_value(expr) {
            Value::Finite(Certified::Exact(value)) => Some(value),
            other => Rational::from_f64(other.finite()?.rough()),
        },
    };

    let mut values: Vec<Rational> = expressions
        .into_iter()
        .flat_map(Expr::descendants)
        .take(2000)
        .filter_map(value)
        .collect();
    values.retain(|value| !value.is_zero() && *value != 1);
    values.sort();
    values.dedup();
    values.truncate(12);

    values
        .into_iter()
        .flat_map(|value| [-value.clone(), value.clone().recip(), value])
        .collect()
}

impl<'a> Refuter<'a> {
    pub fn new(evaluator: &'a Evaluator, anchors: Vec<Rational>, seed: u64) -> Refuter<'a> {
        Refuter {
            evaluator,
            rng: Rng::with_seed(seed),
            anchors,
            exhaustive: false,
            worst: None,
            tally: Tally::default(),
        }
    }

    /// A search that keeps the worst violation in `worst`, and does not stop at the first.
    pub fn exhaustive(self) -> Refuter<'a> {
        Refuter {
            exhaustive: true,
            ..self
        }
    }

    /// The margin, certified unless an estimate shows it to be clearly positive.
    pub(super) fn margin(&mut self, instance: &Instance<Rational>) -> Result<f64, Stop> {
        let instance = &self.with_whole_numbers(instance.clone());
        let record = self.worst.as_ref().map_or(0.0, |(margin, _)| *margin);

        // Certifying is slow, so it is skipped where the estimate is clearly no violation.
        if let Some(margin) = self.evaluator.estimate(&instance.map(Estimate::rational))?
            && margin.error < 1e-4 * margin.value.abs()
            && margin.value - margin.error > record
        {
            return Ok(margin.value);
        }

        Ok(match self.certify(instance)? {
            Finding::Holds { margin } | Finding::Violated { margin, .. } => margin,
            Finding::Tied
            | Finding::Outside
            | Finding::LeftOut
            | Finding::Undefined(_)
            | Finding::Undecided => NO_MARGIN,
        })
    }

    pub fn certify(&mut self, instance: &Instance<Rational>) -> Result<Finding, Stop> {
        let instance = self.with_whole_numbers(instance.clone());
        let finding = self.evaluator.find(&instance)?;
        match &finding {
            Finding::Undefined(located) => {
                return Err(Stop::Undefined(Box::new((located.clone(), instance))));
            }
            Finding::Violated { margin, violation } => self.note(*margin, violation.clone())?,
            _ => {}
        }
        Ok(finding)
    }

    /// A violation ends the search, unless the worst is sought.
    pub(super) fn note(&mut self, margin: f64, violation: Violation) -> Result<(), Stop> {
        if !self.exhaustive {
            return Err(Stop::Violated(Box::new(violation)));
        }
        if self.worst.as_ref().is_none_or(|(worst, _)| margin < *worst) {
            self.worst = Some((margin, violation));
        }
        Ok(())
    }

    /// Rounds the variables that must be whole.
    pub(super) fn with_whole_numbers(
        &self,
        mut instance: Instance<Rational>,
    ) -> Instance<Rational> {
        for &place in &self.evaluator.whole {
            let largest = self.largest_whole(place);
            let value = &mut instance.variables[place];
            value.round_mut();
            if let Some(largest) = Rational::from_f64(largest).filter(|cap| cap < value) {
                *value = largest;
            }
        }
        instance
    }

    /// The cap on a whole variable, since many copies of a law take too long to evaluate.
    pub(super) fn largest_whole(&self, place: usize) -> f64 {
        let (_, range) = &self.evaluator.domain.ranges[place];
        match range.lower() {
            Some(least) if self.evaluator.has_powers() => float(least).ceil() + MOST_COPIES,
            _ => f64::INFINITY,
        }
    }

    /// Whether any instance is within the limit on the entries of a law. None is for a law on the
    /// alphabet of `Ber(p)^40`.
    pub(super) fn can_draw(&self) -> bool {
        self.evaluator.layout.is_within_limit(1)
    }

    /// Whether an instance with two letters in each alphabet is beyond that limit.
    pub fn is_beyond_limit(&self) -> bool {
        !self.evaluator.layout.is_within_limit(2)
    }

    /// Looks for a clear violation among the simplest instances. A tie takes long to certify, and
    /// is left to `try_simplest`.
    pub fn glance(&mut self) -> Result<(), Stop> {
        if !self.can_draw() {
            return Ok(());
        }
        let rng = self.rng.clone();
        for instance in self.simple_instances() {
            let instance = self.with_whole_numbers(instance);
            let estimate = self.evaluator.estimate(&instance.map(Estimate::rational))?;
            if estimate.is_some_and(|margin| margin.value + margin.error < 0.0) {
                self.certify(&instance)?;
            }
        }
        self.rng = rng;
        Ok(())
    }

    /// A few milliseconds on the simplest instances.
    pub fn try_simplest(&mut self) -> Result<(), Stop> {
        if !self.can_draw() {
            return Ok(());
        }
        for instance in self.simple_instances() {
            self.margin(&instance)?;
        }
        match self.axes().len() {
            0 => Ok(()),
            1 if self.evaluator.equations.is_empty() => self.scan(&[Medium], false),
            _ => self.climb(4, 40),
        }
    }

    /// Looks near a point at which a proof failed.
    pub fn follow(&mut self, lead: &[(Name, Rational)]) -> Result<(), Stop> {
        self.anchors
            .splice(0..0, lead.iter().map(|(_, value)| value.clone()));
        let value = |name: Name| {
            lead.iter()
                .find(|(var, _)| *var == name)
                .map(|(_, value)| value.clone())
        };
        match self.evaluator.domain.names().map(value).collect() {
            Some(point) if self.evaluator.layout.is_empty() => {
                self.margin(&Instance::point(point)).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// One round of every method. Later rounds look more closely.
    pub fn search(&mut self, round: u32) -> Result<(), Stop> {
        // The density of the scan along each axis, by the number of axes and the round.
        let plans: &[&[_]] = match (self.axes().len(), round) {
            (1, 0) => &[&[Dense]],
            (2, 0) => &[&[Medium, Sparse], &[Dense, Minimal], &[Minimal, Dense]],
            (2, 1) => &[&[Sparse, Dense], &[Dense, Sparse]],
            (2, 2) => &[&[Dense, Medium]],
            (3, 1) => &[&[Sparse, Sparse, Sparse]],
            (3, 3) => &[&[Medium, Medium, Sparse]],
            _ => &[],
        };

        // One axis is scanned densely in the first round, and a constant has nothing to move.
        let is_scanned = self.axes().len() == 1 && round == 0;
        if !is_scanned && !self.axes().is_empty() {
            self.climb(FIRST_STARTS << round.min(6), 100 << round.min(3))?;
        }

        for plan in plans {
            let orders = if self.evaluator.layout.is_empty() {
                plan.len()
            } else {
                1
            };
            for reversed in [false, true].into_iter().take(orders) {
                settled(Share::one_in(plans.len()).of_work(|| self.scan(plan, reversed)))?;
            }
        }
        Ok(())
    }

    /// A small instance, which need not meet the hypotheses.
    pub fn random_instance(&mut self) -> Option<Instance<Rational>> {
        if !self.can_draw() {
            return None;
        }
        let drawn = self.draw();
        Some(self.with_whole_numbers(drawn.exact(&self.evaluator.domain, 20)))
    }

    /// Certifies random instances until `cases` of them hold, or too many say nothing.
    pub fn sample(&mut self, cases: u64) -> Result<(), Stop> {
        let attempts = if self.axes().is_empty() || self.is_beyond_limit() {
            1
        } else {
            cases.saturating_mul(20)
        };

        for _ in 0..attempts {
            let most_undecided = cases.saturating_add(4 * self.tally.held);
            if self.tally.held >= cases || self.tally.undecided >= most_undecided {
                break;
            }
            let Some(instance) = self.random_instance() else {
                break;
            };

            match self.certify(&instance)? {
                // On one letter all laws are equal, so that the claim holds there says nothing.
                _ if instance.shape.is_trivial() => {}
                Finding::Holds { margin } => self.count(instance, margin),
                Finding::Tied if self.evaluator.is_identity() => {
                    self.tally.tied += 1;
                    self.count(instance, 0.0);
                }
                Finding::Undecided | Finding::Tied => self.tally.undecided += 1,
                Finding::LeftOut => self.tally.left_out += 1,
                Finding::Violated { .. } | Finding::Outside | Finding::Undefined(_) => {}
            }
        }
        Ok(())
    }

    /// Counts an instance at which the claim holds.
    pub(super) fn count(&mut self, instance: Instance<Rational>, margin: f64) {
        self.tally.held += 1;
        for (name, size) in instance.shape.sizes() {
            self.tally.reach(name, size);
        }

        // A number of copies is capped, as an alphabet is.
        for &place in &self.evaluator.whole {
            if let Some(copies) = instance.variables[place].numer().to_usize()
                && self.largest_whole(place).is_finite()
            {
                let (name, _) = &self.evaluator.domain.ranges[place];
                self.tally.reach(name, copies);
            }
        }

        let least = self.tally.tightest.as_ref().map(|(least, _)| *least);
        if margin > 0.0 && least.is_none_or(|least| margin < least) {
            self.tally.tightest = Some((margin, instance));
        }
    }
}

/// Whether a quick look finds a counterexample to a statement.
pub fn fails_at_once(claim: &Comparison, given: &[Comparison], domain: &Domain) -> bool {
    Evaluator::new(claim, given, domain).is_ok_and(|evaluator| {
        let mut refuter = Refuter::new(&evaluator, Vec::new(), 0);
        let looked = meter::within(QUICK_LOOK, None, || refuter.try_simplest());
        matches!(looked, Err(Stop::Violated(_)))
    })
}

/// Whether the first round of the search does. It also looks far out, and on many letters.
pub fn fails_soon(claim: &Comparison, given: &[Comparison], domain: &Domain) -> bool {
    Evaluator::new(claim, given, domain).is_ok_and(|evaluator| {
        let mut refuter = Refuter::new(&evaluator, literals(claim.sides()), 0);
        let near = || refuter.try_simplest().and_then(|()| refuter.search(0));
        let looked = settled(meter::within(10 * QUICK_LOOK, None, near))
            .and_then(|()| meter::within(30 * QUICK_LOOK, None, || refuter.try_large(0)));
        matches!(looked, Err(Stop::Violated(_)))
    })
}
