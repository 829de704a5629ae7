//! Decides a comparison at one instance. Only this module can construct a [`Violation`].

mod building;
mod finding;
mod opening;
mod segment;
mod test;

use std::sync::Arc;

use pinsker_error::Error;
use pinsker_kernel::exact::{Exhausted, meter};
use pinsker_kernel::language::{Comparison, Domain, Expr, Kind, Name, Parsed, Relation};
use rug::Rational;

use crate::fault::LocatedFault;
use crate::formula::{Formula, number_at};
use crate::interval::{Certified, Estimate, Number, Real};
use crate::program::{Program, Style};
use crate::stored::StoredWitness;
use crate::tables::{Instance, Layout};
use opening::Opened;
use test::Test;

/// Two sides that are closer than this, and were not told apart, count as tied.
pub const TIE_WIDTH: f64 = 1e-100;
const FIRST_PRECISION: u32 = 128;
const PRECISION_CAP: u32 = 1 << 16;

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
    /// The hypotheses, and then the conditions on the bound variables that have joined the domain.
    pub fn hypotheses(&self) -> &[Comparison] {
        &self.opened.statement.given
    }

    /// The names of those variables.
    pub(super) fn opened(&self) -> &[Name] {
        &self.opened.names
    }

    /// Whether the statement has declarations, binders or conditions.
    pub fn is_declared(&self) -> bool {
        self.style.is_declared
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

    /// The left and the right side at a violation, with enough digits to tell them apart.
    pub(super) fn sides(&self, violation: &Violation, digits: usize) -> Option<[Number; 2]> {
        // An optimum inside another is slow, and most often has a bound on one side alone.
        let is_optimum = |part: &Expr| part.children().into_iter().any(Expr::is_infinite_range);
        let mut optima = self
            .comparison
            .sides()
            .into_iter()
            .flat_map(Expr::descendants)
            .filter(|part| is_optimum(part));
        let is_nested = optima.any(|optimum| optimum.descendants().skip(1).any(is_optimum));
        let digits = if is_nested { digits.min(4) } else { digits };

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
            number_at(&self.program, side, self.style, &instance, digits, || {
                !is_nested
            })
            .ok()
        });
        Some([left?, right?])
    }
}
