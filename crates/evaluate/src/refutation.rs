//! A counterexample, with the statement that it is a counterexample to.

use std::sync::Arc;

use pinsker_kernel::language::Parsed;
use rug::Rational;

use crate::case::Case;
use crate::evaluator::{Evaluator, Violation};
use crate::interval::Number;
use crate::tables::Instance;
use crate::witness::Witness;

/// A certified counterexample. Only this crate can make one: from a [`Violation`] here, and for
/// generators in `member.rs`.
#[derive(Clone, Debug)]
pub struct Refutation {
    pub(super) statement: Arc<Parsed>,
    pub(super) witness: Witness,
    pub(super) sides: Option<[Number; 2]>,
    pub(super) reason: Option<String>,
    pub(super) is_of_hypothesis: bool,
}

/// The link that fails, and the bound variables that the witness has values for, if there are any.
fn what_fails(evaluator: &Evaluator, statement: &Parsed, has_sides: bool) -> Option<String> {
    let link =
        (statement.claim.links().len() > 1).then(|| format!("the link {}", evaluator.comparison));
    if evaluator.opened().is_empty() {
        return Some(format!("{} fails", link?));
    }

    let (subject, names) = (
        link.unwrap_or("the claim".into()),
        evaluator.opened().join(" and "),
    );
    let sides = if has_sides {
        ", where the two sides are taken"
    } else {
        ""
    };
    Some(format!(
        "{subject} is about every {names}, and fails at this {names}{sides}"
    ))
}

impl Refutation {
    /// `evaluator` found the violation, and gives the two sides at it to this many `digits`.
    pub fn new(evaluator: &Evaluator, violation: &Violation, digits: usize) -> Refutation {
        let sides = evaluator
            .has_found(violation)
            .then(|| evaluator.sides(violation, digits));
        Refutation::with_sides(evaluator, violation, sides.flatten())
    }

    /// For a caller that wants the witness alone.
    pub fn without_sides(evaluator: &Evaluator, violation: &Violation) -> Refutation {
        Refutation::with_sides(evaluator, violation, None)
    }

    fn with_sides(
        evaluator: &Evaluator,
        violation: &Violation,
        sides: Option<[Number; 2]>,
    ) -> Refutation {
        let statement = violation.statement().clone();
        let witness = |instance: &Instance<Rational>| instance.witness(violation.domain());
        let other_end = violation.other_end().map(witness);
        let crossing = "the equation holds somewhere between these, and the claim fails all the way; \
                        its sides are those at the first";

        Refutation {
            reason: match other_end {
                Some(_) => Some(crossing.into()),
                None => what_fails(evaluator, &statement, sides.is_some()),
            },
            witness: witness(violation.instance()).up_to(other_end),
            sides,
            statement,
            is_of_hypothesis: false,
        }
    }

    /// What is false for some formulas is false for variables in their place. `None` unless this
    /// refutes that case.
    pub fn in_general(self, case: &Case) -> Option<Refutation> {
        (*case.statement() == *self.statement).then(|| Refutation {
            statement: Arc::new(case.general.clone()),
            witness: self
                .witness
                .with_choices(case.general.generator(), &case.choices),
            ..self
        })
    }

    pub fn statement(&self) -> &Parsed {
        &self.statement
    }

    pub fn witness(&self) -> &Witness {
        &self.witness
    }

    /// The values of the left and the right side.
    pub fn sides(&self) -> Option<&[Number; 2]> {
        self.sides.as_ref()
    }

    /// What fails at the witness, where that is not the claim as it stands.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    /// Whether a generator fails a hypothesis of (34), and not its inequality.
    pub fn is_of_hypothesis(&self) -> bool {
        self.is_of_hypothesis
    }
}
