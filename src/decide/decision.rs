//! A statement that is being decided, and one attempt at its proof.

use pinsker_evaluate::{Case, Choices};
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::Parsed;
use pinsker_kernel::{Proved, Rejection, Step};

use super::options::Options;
use crate::certificate::{Flaw, prove_by};
use crate::search::prove::{Memory, Stuck, find_proof};

/// The work that each search gets in the first round, and the factor by which it grows.
pub(super) const FIRST_ROUND: u64 = 1_500_000;
pub(super) const GROWTH: u64 = 5;

/// From a statement, the lemmas on offer and a memory, to the steps of a proof.
type ProofSearch = fn(&Parsed, &[Parsed], &Memory) -> Result<Vec<Step>, Stuck>;

#[derive(Clone, Copy)]
pub(crate) struct Decision<'a> {
    pub parsed: &'a Parsed,
    pub options: &'a Options,
}

/// Searches with at most `work`, and has the kernel check what is found.
pub(crate) fn try_proof(parsed: &Parsed, work: u64) -> Result<Proved, Stuck> {
    try_proof_using(parsed, &[], &Memory::default(), work)
}

/// As `try_proof`, with lemmas to prove on the way, and the memory of what earlier searches proved.
pub(super) fn try_proof_using(
    parsed: &Parsed,
    lemmas: &[Parsed],
    memory: &Memory,
    work: u64,
) -> Result<Proved, Stuck> {
    try_search(find_proof, parsed, lemmas, memory, work)
}

/// As `try_proof_using`, with another way to `find` the steps.
pub(super) fn try_search(
    find: ProofSearch,
    parsed: &Parsed,
    lemmas: &[Parsed],
    memory: &Memory,
    work: u64,
) -> Result<Proved, Stuck> {
    // Lemmas with binders are the steps of an argument, which a brief attempt would only begin.
    let is_argued = lemmas.iter().any(|lemma| lemma.setting().is_declared());
    let work = if is_argued {
        work.max(FIRST_ROUND * GROWTH)
    } else {
        work
    };

    // A quarter of what is left is kept for the kernel.
    let work = work.min(meter::remaining() / 4 * 3);
    let steps = meter::within(work, None, || find(parsed, lemmas, memory))?;

    prove_by(parsed.clone(), steps).map_err(|flaw| match flaw {
        Flaw::Rejected(Rejection::Exhausted(exhausted)) => exhausted.into(),
        _ => Stuck {
            reason: Some(format!(
                "the kernel rejected the proof that was found: {flaw}"
            )),
            ..Stuck::default()
        },
    })
}

/// The statement at these formulas, if they meet what it asks of them.
pub(super) fn case_of(statement: &Parsed, choices: Choices) -> Option<Case> {
    Case::new(statement, choices, &|wanted| {
        try_proof(wanted, FIRST_ROUND).ok()
    })
}
