//! Decides a comparison at one instance. Only this module can construct a [`Violation`].

mod opening;
mod segment;
mod test;

use std::sync::Arc;

use pinsker_error::Error;
use pinsker_kernel::exact::{Exhausted, meter};
use pinsker_kernel::language::{Claim, Comparison, Domain, Expr, Kind, Name, Parsed, Relation};
use rug::Rational;

use crate::fault::LocatedFault;
use crate::formula::{Formula, ensure_affordable, number_at};
use crate::interval::{
    Certified, Estimate, Fault, Number, Real, Symbolic, precision, with_precision,
};
use crate::program::{Arithmetic, MAX_TERMS, Machine, Program, Style};
use crate::stored::StoredWitness;
use crate::tables::{Instance, Layout};
use opening::Opened;
use test::Test;

/// Two sides that are closer than this, and were not told apart, count as tied.
pub const TIE_WIDTH: f64 = 1e-100;
const FIRST_PRECISION: u32 = 128;
const PRECISION_CAP: u32 = 1 << 16;

/// An instance with longer numbers has a tie only by design, and then its ratios are exactly 1.
const MAX_BITS_OF_A_TIE: u32 = 400;

/// The terms of one evaluation, up to which a search may make the alphabets large.
const AFFORDABLE_TERMS: f64 = 100_000.0;

/// Evidence that a claim is certainly false at an exact instance that meets its hypotheses.
#[derive(Clone, Debug)]
pub struct Violation {
    statement: Arc<Parsed>,
    /// The statement's domain, with the bound variables that the instance has values for.
    domain: Arc<Domain>,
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

    pub(super) fn domain(&self) -> &Domain {
        &self.domain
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

/// What one run of the program shows.
enum Judgement<N> {
    /// Whether the claim holds, and its margin.
    Decided(bool, N),
    Outside,
    OpenHypothesis,
    OpenClaim,
    /// The binders have too many terms.
    BeyondReach,
}

/// A comparison with its hypotheses, compiled.
pub struct Evaluator {
    statement: Arc<Parsed>,
    /// The claim, or the link of it that is evaluated.
    pub comparison: Comparison,
    opened: Opened,
    /// The statement's domain, with the bound variables that the link is about for all values.
    pub domain: Arc<Domain>,
    pub layout: Arc<Layout>,
    program: Program,
    style: Style,
    /// Whether an operation that has no value is an error, as it is for real numbers alone.
    is_about_numbers: bool,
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
    /// The most letters that a search should give to an alphabet.
    pub most_letters: usize,
}

impl Evaluator {
    /// The evaluator whose instances have the variables of this domain, and no others.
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
        Evaluator::of_opened(&statement, 0, Opened::closed(&statement, 0))
    }

    /// The evaluator for one comparison of a claim, which may be a chain. What violates that link
    /// refutes the whole.
    pub fn of_link(statement: &Parsed, link: usize) -> Result<Evaluator, Error> {
        let closed = Evaluator::of_opened(statement, link, Opened::closed(statement, link))?;
        if !closed.style.is_declared {
            return Ok(closed);
        }

        let opened = Opened::new(statement, link, &closed.layout);
        if opened.names.is_empty() {
            Ok(closed)
        } else {
            Evaluator::of_opened(statement, link, opened)
        }
    }

    /// As `of_link`, for a witness that may lack the values of the bound variables.
    pub fn for_witness(
        statement: &Parsed,
        link: usize,
        witness: &StoredWitness,
    ) -> Result<Evaluator, Error> {
        let evaluator = Evaluator::of_link(statement, link)?;
        let [first, _] = witness
            .ends(&statement.domain)
            .unwrap_or_else(|| [witness.clone(), witness.clone()]);
        if evaluator
            .opened()
            .iter()
            .all(|name| first.field(name).is_ok())
        {
            return Ok(evaluator);
        }
        Evaluator::of_opened(statement, link, Opened::closed(statement, link))
    }

    fn of_opened(statement: &Parsed, link: usize, opened: Opened) -> Result<Evaluator, Error> {
        let Parsed { domain, given, .. } = &opened.statement;
        let links = statement.claim.links();

        let mut comparisons = Vec::from_iter([&opened.link].into_iter().chain(given));
        let nodes = comparisons.iter().flat_map(|comparison| comparison.sides());
        let (mut weight, mut literal_bits) = (0, 0);
        for node in nodes.flat_map(Expr::descendants) {
            weight += if node.as_call().is_some() { 4 } else { 1 };
            if let Kind::Number(value) = node.kind() {
                literal_bits = literal_bits.max(value.bits() as u32);
            }
        }

        for (place, other) in links.iter().enumerate() {
            if place != link || opened.has_letters {
                comparisons.push(other);
            }
        }
        let is_declared =
            !statement.domain.declared.is_empty() || statement.expressions().any(Expr::has_forms);
        let style = Style {
            is_declared,
            trusts_roots: false,
        };
        let (program, mut tests, context) = Test::compile(&comparisons, domain, style)?;
        let (others, hypotheses) = (tests.split_off(1 + given.len()), tests.split_off(1));

        let mut most_letters = usize::MAX;
        if is_declared {
            ensure_affordable(program.terms_with(2), "with two letters in each alphabet, ")?;
            let is_affordable = |letters: &usize| program.terms_with(*letters) <= AFFORDABLE_TERMS;
            most_letters = (3..=1024).take_while(is_affordable).last().unwrap_or(2);
        }

        let is_whole = |name: &Name| {
            given
                .iter()
                .any(|hypothesis| hypothesis.whole_variable() == Some(name))
        };
        let whole = domain
            .names()
            .enumerate()
            .filter(|(_, name)| is_whole(name));
        let is_equation = |&place: &usize| {
            hypotheses[place].relation == Relation::Equal && given[place].whole_variable().is_none()
        };

        Ok(Evaluator {
            whole: whole.map(|(place, _)| place).collect(),
            equations: (0..given.len()).filter(is_equation).collect(),
            most_letters,
            statement: Arc::new(statement.clone()),
            comparison: links[link].clone(),
            domain: Arc::new(domain.clone()),
            layout: Arc::new(Layout::of(&context)?),
            program,
            style,
            is_about_numbers: !is_declared && statement.expressions().all(Expr::is_number),
            cost: 2 + weight / 4,
            literal_bits,
            claim: tests.remove(0),
            others,
            given: hypotheses,
            opened,
        })
    }

    /// The hypotheses, and then the conditions on the bound variables that have joined the domain.
    pub fn hypotheses(&self) -> &[Comparison] {
        &self.opened.statement.given
    }

    /// The names of those variables.
    pub(super) fn opened(&self) -> &[Name] {
        &self.opened.names
    }

    /// Whether the claim takes powers of laws, whose cost grows with the number of copies.
    pub fn has_powers(&self) -> bool {
        self.program.has_powers
    }

    /// Reads a stored witness. It may have values for the bound variables of other links.
    pub fn read(&self, stored: &StoredWitness) -> Result<Instance<Rational>, Error> {
        let mut ignored = Vec::new();
        for part in self.statement.expressions().flat_map(Expr::descendants) {
            if let Kind::Form(form, _) = part.kind() {
                ignored.extend_from_slice(form.bound_names());
            }
        }
        ignored.retain(|name| {
            let is_a_part = self.layout.names().any(|key| key == name)
                || self.layout.keys_of_expansion().contains(&&**name);
            !is_a_part && self.domain.range(name).is_none()
        });
        Instance::read(
            &stored.under(&self.domain, &ignored),
            &self.domain,
            &self.layout,
        )
    }

    /// The larger side less the smaller, unless the claim is a condition.
    pub fn slack_at(&self, instance: &Instance<Rational>, digits: usize) -> Option<Number> {
        let (smaller, larger) = self.opened.link.ordered();
        let slack = Formula::under(&(larger.clone() - smaller.clone()), &self.domain);
        slack
            .ok()?
            .number(&instance.map(Certified::rational), digits, || true)
            .ok()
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
            self.cost * factor * (1 + instance.rows.iter().map(Vec::len).sum::<usize>() as u64 / 2),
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
        let margin = self.program.run_at(instance, |machine| {
            for hypothesis in self.hypotheses_without(granted) {
                if let (Some(false), margin) = hypothesis.run(machine)? {
                    return Ok(Estimate::of(2.0 - margin.value));
                }
            }
            Ok(self.claim.run(machine)?.1)
        });
        Ok(margin
            .ok()
            .filter(|margin| (margin.value + margin.error).is_finite()))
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
            let (finding, settled) = with_precision(bits, || self.find_in(instance, &certified));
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

    fn judge<N: Arithmetic>(&self, machine: &mut Machine<N>) -> Result<Judgement<N>, LocatedFault> {
        if self.style.is_declared && self.program.terms_on(machine) > MAX_TERMS {
            return Ok(Judgement::BeyondReach);
        }

        // Every hypothesis must certainly hold before the claim is looked at.
        for hypothesis in &self.given {
            match hypothesis.run(machine)? {
                (Some(true), _) => {}
                (Some(false), _) => return Ok(Judgement::Outside),
                (None, _) => return Ok(Judgement::OpenHypothesis),
            }
        }
        for link in &self.others {
            link.run(machine)?;
        }

        Ok(match self.claim.run(machine)? {
            (Some(holds), margin) => Judgement::Decided(holds, margin),
            (None, _) => Judgement::OpenClaim,
        })
    }

    /// The judgement in enclosures or, where those cannot tell, with the help of normal forms.
    fn judge_exactly(
        &self,
        instance: &Instance<Rational>,
        certified: &Instance<Certified>,
    ) -> Result<Judgement<Certified>, LocatedFault> {
        let judgement = self
            .program
            .run_at(certified, |machine| self.judge(machine));
        let may_be_exact = match &judgement {
            // The normal form does not depend on the precision, so it is tried at the first alone.
            Ok(Judgement::OpenHypothesis | Judgement::OpenClaim) => {
                precision() == FIRST_PRECISION
                    && instance.bits() <= MAX_BITS_OF_A_TIE
                    && !self.program.has_optimum
            }
            Err(located) => located.fault == Fault::Undecided && self.style.is_declared,
            Ok(_) => false,
        };
        if !may_be_exact {
            return judgement;
        }

        let judgement = self
            .program
            .run_at(&certified.map(Symbolic::of), |machine| self.judge(machine))?;
        Ok(match judgement {
            Judgement::Decided(holds, margin) => Judgement::Decided(holds, margin.value),
            Judgement::Outside => Judgement::Outside,
            Judgement::OpenHypothesis => Judgement::OpenHypothesis,
            Judgement::OpenClaim => Judgement::OpenClaim,
            Judgement::BeyondReach => Judgement::BeyondReach,
        })
    }

    /// The finding, and whether more precision would leave it and its margin as they are.
    fn find_in(
        &self,
        instance: &Instance<Rational>,
        certified: &Instance<Certified>,
    ) -> (Finding, bool) {
        let (holds, margin) = match self.judge_exactly(instance, certified) {
            Ok(Judgement::Decided(holds, margin)) => (holds, margin),
            Ok(Judgement::Outside) => return (Finding::Outside, true),
            Ok(Judgement::BeyondReach) => return (Finding::Undecided, true),
            Ok(Judgement::OpenHypothesis) => return (Finding::Undecided, self.program.has_optimum),
            Ok(Judgement::OpenClaim) => return self.at_open_claim(certified),
            Err(located) => return self.at_fault(located),
        };

        let settled = margin.is_accurate(40) || self.program.has_optimum;
        let margin = Some(margin.rough()).filter(|margin| margin.is_finite());
        let margin = margin.unwrap_or(if holds { 1.0 } else { -1.0 });
        let finding = match holds {
            true => Finding::Holds { margin },
            // The search made the instance, so it is not taken on trust that its rows are laws.
            false if !instance.is_of(&self.layout) => Finding::Outside,
            false => Finding::Violated {
                margin,
                violation: self.violation(instance, None),
            },
        };
        (finding, settled)
    }

    fn violation(
        &self,
        instance: &Instance<Rational>,
        other_end: Option<&Instance<Rational>>,
    ) -> Violation {
        Violation {
            statement: self.statement.clone(),
            domain: self.domain.clone(),
            instance: instance.clone(),
            other_end: other_end.cloned().map(Box::new),
        }
    }

    fn at_open_claim(&self, certified: &Instance<Certified>) -> (Finding, bool) {
        let may_be_tied = precision() > 3 * FIRST_PRECISION;
        if !may_be_tied && !self.program.has_optimum {
            return (Finding::Undecided, false);
        }

        // More precision does not give an optimum a bound on its other side.
        match self
            .program
            .run_at(certified, |machine| Ok(self.claim.distance(machine)))
        {
            Ok(Some(distance)) if may_be_tied && distance < TIE_WIDTH => {
                (Finding::Tied, self.program.has_optimum)
            }
            Ok(Some(distance)) => (
                Finding::Undecided,
                self.program.has_optimum && distance > 1e-20,
            ),
            _ => (Finding::Undecided, self.program.has_optimum),
        }
    }

    fn at_fault(&self, located: LocatedFault) -> (Finding, bool) {
        let mut skipping = self.opened.skipping.iter().flat_map(Expr::descendants);
        match located.fault {
            Fault::Undecided => (Finding::Undecided, self.program.has_optimum),
            Fault::NoLaw(_) => (Finding::Undefined(located), true),
            _ if skipping.any(|part| *part == located.place) => (Finding::LeftOut, true),
            // An instance that meets inf - inf or the like does not count.
            Fault::NoValue(_) if !self.is_about_numbers => (Finding::LeftOut, true),
            Fault::NoValue(_) | Fault::OutOfDomain(_) => (Finding::Undefined(located), true),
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
        ends: [Option<&Rational>; 2],
    ) -> Result<Finding, Exhausted> {
        let bits = 2 * FIRST_PRECISION
            + (2 * (instance.bits() + self.literal_bits)).min(PRECISION_CAP / 16);
        self.charge(instance, 20 + u64::from(bits).pow(2) / 20_000)?;
        let mut certified = instance.map(Certified::rational);
        Ok(with_precision(bits, || {
            certified.variables.push(Certified::from_ends(ends));
            self.find_in(instance, &certified).0
        }))
    }

    /// The left and the right side at a violation, with enough digits to tell them apart.
    pub(super) fn sides(&self, violation: &Violation, digits: usize) -> Option<[Number; 2]> {
        if self.claim.is_condition {
            return None;
        }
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
        let [left, right] = sides.map(|side| {
            number_at(&self.program, side, self.style, &instance, digits, || true).ok()
        });
        Some([left?, right?])
    }
}
