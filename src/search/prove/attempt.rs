//! Trying one step.

use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Claim, Comparison};
use pinsker_kernel::{Goal, MAX_STEP_WORK, Rejection, Signs, Step, Subject, charge_for_step};

/// What the step leaves. For an evident sign the search asks only whether there is evidence, and
/// leaves it to `certificate::prove_by` to name it for the steps that are kept.
pub fn apply(goal: &Goal, step: &Step) -> Result<Vec<Goal>, Rejection> {
    if *step != Step::EVIDENT {
        return pinsker_kernel::apply(goal, step);
    }
    meter::within(MAX_STEP_WORK, None, || {
        charge_for_step(goal)?;
        let (term, strict) = goal.as_sign()?;
        goal.region
            .require(term, Signs::above_zero(strict))
            .map(|_| Vec::new())
    })
}

/// The same statement, with another claim.
pub fn with_claim(goal: &Goal, other: &Comparison) -> Goal {
    let mut changed = goal.clone();
    if let Subject::Statement { claim, .. } = &mut changed.subject {
        *claim = Claim::Compare(other.clone());
    }
    changed
}
