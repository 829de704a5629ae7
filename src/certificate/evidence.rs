//! Finds the evidence for signs that the search, or a certificate of format 1, only calls evident.

use pinsker_kernel::exact::meter;
use pinsker_kernel::language::Parsed;
use pinsker_kernel::{
    Evidence, MAX_STEP_WORK, PRECISIONS, Proof, Proved, Rejection, Step, main_variable,
};

use super::flaw::Flaw;
use super::latest;

/// Has the kernel take the steps, each of which is for the first goal that is still open.
pub fn prove_by(statement: Parsed, steps: impl IntoIterator<Item = Step>) -> Result<Proved, Flaw> {
    let mut proof = Proof::of(statement)?;
    let mut goals = Vec::new();
    for (number, step) in (1..).zip(steps) {
        let is_kept = goals.len() < latest::MOST_STEPS;
        let goal = proof.goal().ok().filter(|_| is_kept).cloned();
        let count = take_with_evidence(&mut proof, step)
            .map_err(|rejection| Flaw::from(rejection).at_step(number))?;
        goals.extend(goal.map(|goal| (goal, count)));
    }

    let proved = proof.finish()?;
    latest::keep(&proved, goals);
    Ok(proved)
}

/// Takes the step, with evidence if it only calls a sign evident. Gives the number of goals that
/// the step leaves.
pub(super) fn take_with_evidence(proof: &mut Proof, step: Step) -> Result<usize, Rejection> {
    if step != Step::EVIDENT {
        return proof.take(step);
    }

    let (term, _) = proof.goal()?.as_sign()?;
    let term = term.clone();
    let mut take = |by: Vec<Evidence>| proof.take(Step::Evident { by });
    if let Ok(count) = take(vec![Evidence::Summands]) {
        return Ok(count);
    }

    let (_, core) = meter::within(MAX_STEP_WORK, None, || term.cleared())?;
    let var = main_variable(&core);
    // More precision helps only a constant, whose enclosure has no width of its own.
    let precisions = if term.variables().is_empty() {
        &PRECISIONS[..]
    } else {
        &PRECISIONS[..1]
    };

    // The cheapest come first.
    let mut candidates = vec![Evidence::Fact, Evidence::Exponents];
    if let Some(var) = var {
        candidates.push(Evidence::Basis(var.clone()));
        candidates.push(Evidence::Discriminant(var.clone()));
    }
    candidates.extend(precisions.iter().map(|bits| Evidence::Interval(*bits)));
    candidates.extend(var.cloned().map(Evidence::Sturm));
    for candidate in &candidates {
        if let Ok(count) = take(vec![candidate.clone()]) {
            return Ok(count);
        }
    }

    // One piece may show that the term is not negative, and another that it is not 0.
    take([vec![Evidence::Summands], candidates].concat())
}
