//! Decides a comparison at one instance. Only this module can construct a [`Violation`].

mod segment;
mod tie;

use std::cmp::Ordering;
use std::sync::Arc;

use pinsker_error::Error;
use pinsker_kernel::exact::{Exhausted, meter};
use pinsker_kernel::language::{
    Claim, Comparison, Domain, Expr, Kind, Name, Operator, Parsed, Relation, Setting, Signature,
};
use rug::Rational;

use crate::fault::LocatedFault;
use crate::formula::Formula;
use crate::instance::Instance;
use crate::interval::{
    Certified, Estimate, Fault, Interval, Number, Real, Value, precision, with_precision,
};
use crate::scope::{Environment, Evaluable};

/// Two sides that are closer than this, and were not told apart, count as tied.
pub const TIE_WIDTH: f64 = 1e-100;
const FIRST_PRECISION: u32 = 128;
const PRECISION_CAP: u32 = 1 << 16;

/// Evidence that a claim is certainly false at an exact instance that meets its hypotheses.
#[derive(Clone, Debug)]
pub struct Violation {
    statement: Arc<Parsed>,
    instance: Instance<Rational>,
    /// If there is one, the counterexample is on the segment from the instance to this.
    other_end: Option<Box<Instance<Rational>>>,
}

impl Violation {
    pub fn other_end(&self) -> Option<&Instance<Rational>> {
        self.other_end.as_deref()
    }

    pub fn instance(&self) -> &Instance<Rational> {
        &self.instance
    }

    /// What is false there.
    pub(super) fn statement(&self) -> &Arc<Parsed> {
        &self.statement
    }
}

/// What the evaluator finds at one instance. A margin is the slack as a share of the size of the
/// terms, so it is in [-1, 1].
#[derive(Clone, Debug)]
pub enum Finding {
    Holds {
        margin: f64,
    },
    Violated {
        margin: f64,
        violation: Violation,
    },
    /// The sides differ by less than `TIE_WIDTH`, and no precision that was tried told them apart.
    Tied,
    /// The instance is outside the domain, or a hypothesis is false.
    Outside,
    /// An operation has no value, so the pair does not count.
    LeftOut,
    /// The claim is in error.
    Undefined(LocatedFault),
    Undecided,
}

/// One comparison, compiled.
struct Test {
    smaller: Formula,
    larger: Formula,
    relation: Relation,
    slack: Expr,
    /// Whether one product is compared with 0, and so has no size to be measured by.
    is_bare: bool,
}

impl Test {
    fn new(comparison: &Comparison, names: &[Name]) -> Result<Test, Error> {
        let (smaller, larger) = comparison.ordered();
        let bare = |zero: &Expr, other: &Expr| {
            *zero == Expr::integer(0)
                && !matches!(
                    other.kind(),
                    Kind::Binary(Operator::Add | Operator::Sub, ..)
                )
        };
        let is_bare = bare(smaller, larger) || bare(larger, smaller);
        Ok(Test {
            smaller: Formula::new(smaller, names)?,
            larger: Formula::new(larger, names)?,
            relation: comparison.relation,
            slack: larger.clone() - smaller.clone(),
            is_bare,
        })
    }

    fn is_tied(&self, scope: &Environment<Certified>) -> bool {
        let slack = || {
            Some(
                (self.larger.value(scope).ok()? - self.smaller.value(scope).ok()?)
                    .finite()?
                    .abs()
                    .float_bounds()[1],
            )
        };
        precision() > 3 * FIRST_PRECISION && slack().is_some_and(|most| most < TIE_WIDTH)
    }

    /// The order of the larger side to the smaller if it is certain, and the margin.
    fn run<N: Real>(&self, scope: &Environment<N>) -> Result<(Option<Ordering>, N), LocatedFault> {
        let ((smaller, first), (larger, second)) = (
            self.smaller.value_and_size(scope)?,
            self.larger.value_and_size(scope)?,
        );
        let order = larger.compare(&smaller);
        let margin = match (
            larger - smaller,
            first + second + Value::integer(self.is_bare.into()),
        ) {
            (Value::Finite(slack), Value::Finite(size)) if !slack.is_zero() => slack.div(&size),
            _ => N::integer(order.map_or(0, |order| order as i64)),
        };
        Ok((
            order,
            if self.relation == Relation::Equal {
                margin.abs().neg()
            } else {
                margin
            },
        ))
    }
}

/// A comparison with its hypotheses, compiled.
pub struct Evaluator {
    statement: Arc<Parsed>,
    /// The claim, or the link of it that is evaluated.
    pub comparison: Comparison,
    pub domain: Domain,
    pub setting: Setting,
    pub signature: Arc<Signature>,
    /// The work of one estimate on one letter.
    cost: u64,
    /// The length of the longest literal, in bits.
    literal_bits: u32,
    claim: Test,
    /// The other links of a chain. An instance counts only if these have values too.
    others: Vec<Test>,
    given: Vec<Test>,
    /// The places of the variables that are whole numbers.
    pub whole: Vec<usize>,
    /// The places of the other hypotheses that are equations.
    pub equations: Vec<usize>,
}

impl Evaluator {
    pub fn new(
        claim: &Comparison,
        given: &[Comparison],
        domain: &Domain,
    ) -> Result<Evaluator, Error> {
        let statement = Parsed {
            claim: Claim::Compare(claim.clone()),
            domain: domain.clone(),
            given: given.to_vec(),
        };
        Evaluator::of_link(&statement, 0)
    }

    /// The evaluator for one comparison of a claim, which may be a chain. What violates that link
    /// refutes the whole.
    pub fn of_link(statement: &Parsed, link: usize) -> Result<Evaluator, Error> {
        let Parsed { domain, given, .. } = statement;
        let claim = &statement.claim.links()[link];
        let others = statement.claim.links().iter().enumerate();
        let others = others.filter(|(place, _)| *place != link);
        let names: Vec<Name> = domain.names().collect();

        let all = || given.iter().chain([claim]);
        let nodes = || {
            all()
                .flat_map(Comparison::sides)
                .flat_map(Expr::descendants)
        };
        let literal_bits = nodes()
            .filter_map(|node| {
                if let Kind::Number(value) = node.kind() {
                    Some(value.bits())
                } else {
                    None
                }
            })
            .max();

        let is_whole = |name: &Name| {
            given
                .iter()
                .any(|hypothesis| hypothesis.whole_variable() == Some(name))
        };
        let is_equation = |hypothesis: &Comparison| {
            hypothesis.relation == Relation::Equal && hypothesis.whole_variable().is_none()
        };

        Ok(Evaluator {
            whole: (0..names.len())
                .filter(|&place| is_whole(&names[place]))
                .collect(),
            equations: (0..given.len())
                .filter(|&place| is_equation(&given[place]))
                .collect(),
            statement: Arc::new(statement.clone()),
            comparison: claim.clone(),
            domain: domain.clone(),
            setting: statement.setting(),
            signature: Arc::new(Signature::of(statement.expressions()).map_err(Error::new)?),
            cost: 2 + nodes()
                .map(|node| if node.as_call().is_some() { 4 } else { 1 })
                .sum::<u64>()
                / 4,
            literal_bits: literal_bits.unwrap_or(0) as u32,
            claim: Test::new(claim, &names)?,
            others: others
                .map(|(_, other_link)| Test::new(other_link, &names))
                .collect::<Result<_, _>>()?,
            given: given
                .iter()
                .map(|hypothesis| Test::new(hypothesis, &names))
                .collect::<Result<_, _>>()?,
        })
    }

    pub fn hypotheses(&self) -> &[Comparison] {
        &self.statement.given
    }

    /// Whether the violation is one that this found.
    pub(super) fn has_found(&self, violation: &Violation) -> bool {
        Arc::ptr_eq(&self.statement, &violation.statement)
    }

    pub fn is_identity(&self) -> bool {
        self.claim.relation == Relation::Equal
    }

    fn charge<N>(&self, instance: &Instance<N>, factor: u64) -> Result<(), Exhausted> {
        meter::charge(
            self.cost * factor * (1 + instance.laws.iter().map(Vec::len).sum::<usize>() as u64 / 2),
        )
    }

    /// The margin in `f64`. Where a hypothesis fails it is above 1, and falls toward where they
    /// hold.
    pub fn estimate(&self, instance: &Instance<Estimate>) -> Result<Option<Estimate>, Exhausted> {
        self.estimate_without(instance, &[])
    }

    /// As `estimate`, as if the hypotheses in the places `granted` held.
    pub fn estimate_without(
        &self,
        instance: &Instance<Estimate>,
        granted: &[usize],
    ) -> Result<Option<Estimate>, Exhausted> {
        self.charge(instance, 1)?;
        Ok(instance.enter(|scope| {
            for hypothesis in self.hypotheses_without(granted) {
                let (order, margin) = hypothesis.run(scope).ok()?;
                if order.is_some_and(|order| !hypothesis.relation.allows(order)) {
                    return Some(Estimate::of(2.0 - margin.value));
                }
            }
            self.claim
                .run(scope)
                .ok()
                .map(|(_, margin)| margin)
                .filter(|margin| (margin.value + margin.error).is_finite())
        }))
    }

    fn hypotheses_without(&self, granted: &[usize]) -> impl Iterator<Item = &Test> {
        let others = self.given.iter().enumerate();
        others.filter_map(|(place, test)| (!granted.contains(&place)).then_some(test))
    }

    /// The certified finding. The precision rises with the length of the numbers involved.
    pub fn find(&self, instance: &Instance<Rational>) -> Result<Finding, Exhausted> {
        if !instance.is_in(&self.domain) {
            return Ok(Finding::Outside);
        }

        let longest = instance
            .numbers()
            .map(|n| {
                n.numer()
                    .significant_bits()
                    .max(n.denom().significant_bits())
            })
            .max();
        let cap = (512 + 8 * (longest.unwrap_or(0) + self.literal_bits)).min(PRECISION_CAP);
        let certified = instance.map(Certified::rational);

        // A violation may be as small as a power of the numbers' last digits, so the cap grows with
        // them.
        let mut bits = FIRST_PRECISION;
        loop {
            self.charge(
                instance,
                20 + u64::from(bits).pow(2) / 20_000 + u64::from(bits + longest.unwrap_or(0)) / 16,
            )?;
            let (finding, settled) = with_precision(bits, || {
                certified.enter(|scope| self.find_in(instance, scope))
            });
            if settled || bits >= cap {
                return Ok(finding);
            }

            // An identity that holds is never settled, so the precisions between would be wasted.
            let is_likely_tie = self.is_identity() && cap <= 16 * FIRST_PRECISION;
            bits = if is_likely_tie {
                cap
            } else {
                (bits * 3).min(cap)
            };
        }
    }

    /// The finding, and whether more precision would leave it and its margin as they are.
    fn find_in(
        &self,
        instance: &Instance<Rational>,
        scope: &Environment<Certified>,
    ) -> (Finding, bool) {
        let at_fault = |located: LocatedFault| match located.fault {
            Fault::Undecided => (Finding::Undecided, false),
            // A pair that meets inf - inf or the like does not count. For real numbers alone it is
            // an error.
            Fault::NoValue(_) if !self.setting.is_real() => (Finding::LeftOut, true),
            Fault::NoValue(_) | Fault::OutOfDomain(_) => (Finding::Undefined(located), true),
        };

        // The normal form does not depend on the precision, so it is tried at the first alone.
        let may_be_exact = precision() == FIRST_PRECISION;
        let run = |test: &Test| match test.run(scope)? {
            (None, _)
                if may_be_exact
                    && tie::vanishes(&test.slack, &self.domain, instance) == Some(true) =>
            {
                Ok((Some(Ordering::Equal), Certified::integer(0)))
            }
            outcome => Ok(outcome),
        };

        // Every hypothesis must certainly hold before the claim is looked at.
        for hypothesis in &self.given {
            match run(hypothesis) {
                Ok((Some(order), _)) if hypothesis.relation.allows(order) => {}
                Ok((Some(_), _)) => return (Finding::Outside, true),
                Ok((None, _)) => return (Finding::Undecided, false),
                Err(located) => return at_fault(located),
            }
        }

        if let Some(located) = self.others.iter().find_map(|link| link.run(scope).err()) {
            return at_fault(located);
        }

        match run(&self.claim) {
            Ok((Some(order), margin)) => {
                let (settled, margin) = (
                    margin.is_accurate(40),
                    Some(margin.rough())
                        .filter(|m| m.is_finite())
                        .unwrap_or(f64::from(order as i8)),
                );
                let violated = || match instance.is_of(&self.signature) {
                    true => {
                        let violation = Violation {
                            statement: self.statement.clone(),
                            instance: instance.clone(),
                            other_end: None,
                        };
                        Finding::Violated { margin, violation }
                    }
                    // The search made the instance, so it is not taken on trust that its vectors
                    // are laws.
                    false => Finding::Outside,
                };
                (
                    if self.claim.relation.allows(order) {
                        Finding::Holds { margin }
                    } else {
                        violated()
                    },
                    settled,
                )
            }
            Ok((None, _)) => (
                if self.claim.is_tied(scope) {
                    Finding::Tied
                } else {
                    Finding::Undecided
                },
                false,
            ),
            Err(located) => at_fault(located),
        }
    }

    /// Whether the claim is certainly false or in error, for every value of the last variable
    /// between two `ends`. The `instance` has the other variables, and the caller knows it to be in
    /// the domain.
    pub fn fails_throughout(
        &self,
        instance: &Instance<Rational>,
        ends: [&Rational; 2],
    ) -> Result<bool, Exhausted> {
        let sorted = [ends[0].min(ends[1]), ends[0].max(ends[1])];
        self.fails_between(instance, sorted.map(Some))
    }

    /// As `fails_throughout`, from a lower end to an upper one, either of which may be missing.
    pub fn fails_between(
        &self,
        instance: &Instance<Rational>,
        ends: [Option<&Rational>; 2],
    ) -> Result<bool, Exhausted> {
        let finding = self.find_throughout(instance, ends)?;
        Ok(matches!(
            finding,
            Finding::Violated { .. } | Finding::Undefined(_)
        ))
    }

    /// What is certain for all the values of the last variable between these ends.
    pub fn find_throughout(
        &self,
        instance: &Instance<Rational>,
        [lower, upper]: [Option<&Rational>; 2],
    ) -> Result<Finding, Exhausted> {
        let bits = 2 * FIRST_PRECISION
            + (2 * (instance.bits() + self.literal_bits)).min(PRECISION_CAP / 16);
        self.charge(instance, 20 + u64::from(bits).pow(2) / 20_000)?;
        let mut certified = instance.map(Certified::rational);
        Ok(with_precision(bits, || {
            let any_size = Certified::Within(Interval::entire()).abs();
            certified.variables.push(match (lower, upper) {
                (Some(lo), Some(hi)) => Certified::rational(lo).up_to(&Certified::rational(hi)),
                (Some(lo), None) => Certified::rational(lo).add(&any_size),
                (None, Some(hi)) => Certified::rational(hi).sub(&any_size),
                (None, None) => Certified::Within(Interval::entire()),
            });
            certified.enter(|scope| self.find_in(instance, scope)).0
        }))
    }

    /// The left and the right side at a violation, with enough digits to tell them apart.
    pub(super) fn sides(&self, violation: &Violation, digits: usize) -> Option<[Number; 2]> {
        let instance = violation.instance.map(Certified::rational);
        let mut sides = [&self.claim.smaller, &self.claim.larger];
        if matches!(self.claim.relation, Relation::AtLeast | Relation::Above) {
            sides.reverse();
        }

        let margin = match self.find(&violation.instance) {
            Ok(Finding::Violated { margin, .. }) if margin != 0.0 => margin.abs(),
            _ => 1.0,
        };
        // A small margin needs more digits before the two sides can be told apart.
        let digits = digits.max((3.0 - margin.log10()).min(60.0) as usize);
        let [left, right] = sides.map(|side| side.number(&instance, digits, || true).ok());
        Some([left?, right?])
    }
}
