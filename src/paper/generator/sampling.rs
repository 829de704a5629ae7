//! The short search for a counterexample that the report makes.

use pinsker_error::Error;
use pinsker_evaluate::{Evaluator, Refutation, Violation};
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Comparison, Parsed};

use crate::decide::{Grounds, Options};
use crate::search::refute::{Refuter, Stop};

/// The report is meant to be quick; `prove` searches for longer.
pub const WORK: u64 = 1_000_000;
const MAX_CASES: u64 = 100;

/// A short search for a counterexample, by climbing from `starts` points.
pub(super) fn search(
    claim: &Comparison,
    parsed: &Parsed,
    starts: usize,
    options: &Options,
) -> Result<(Grounds, Option<Violation>), Error> {
    let evaluator = Evaluator::new(claim, &parsed.given, &parsed.domain)?;
    let mut refuter = Refuter::new(&evaluator, Vec::new(), options.seed);

    let mut stop = meter::within(WORK, None, || refuter.sample(options.cases.min(MAX_CASES)));
    if matches!(stop, Ok(()) | Err(Stop::Exhausted)) {
        stop = meter::within(4 * WORK, None, || refuter.climb(starts, 120));
    }

    if let Err(Stop::Violated(violation)) = stop {
        let violation = refuter.plainest(*violation, starts, WORK / 2);
        let refutation = Refutation::new(&evaluator, &violation, options.value_digits());
        return Ok((Grounds::Refuted(refutation), Some(violation)));
    }
    let open = Grounds::Open {
        tally: refuter.tally,
        least_slack: None,
        reason: "a short search found no proof".into(),
    };
    Ok((open, None))
}
