//! Sub-additivity on Bayes nets.

use pinsker_error::Error;
use pinsker_evaluate::names;
use pinsker_kernel::language::{Builtin, Claim, Comparison, Expr, Relation};

use super::sampling::{WORK, search};
use super::subject::Examined;
use crate::budget::QUARTER;
use crate::decide::{Grounds, Outcome};
use crate::notation;

/// Enough for a proof by chords, where x² f''(x) is not concave.
const LONGER_PROOF: u64 = 60 * WORK;

pub fn claim(generator: &Expr) -> Comparison {
    let divergence = generator.as_divergence();
    let families = Expr::call(Builtin::Quantity(names::FAMILIES), [divergence.clone()]);
    Comparison::new(divergence, Relation::AtMost, families)
}

pub fn examine(subject: &Examined) -> Result<Outcome, Error> {
    let claim = claim(&subject.generator);
    if let Some(proved) = subject.prove(claim.to_string(), WORK)? {
        return Ok(proved);
    }

    let mut parsed = notation::parse(&subject.without_abbreviations()?)?;
    parsed.claim = Claim::Compare(claim.clone());
    let (evidence, _) = search(&claim, &parsed, 90, subject.options)?;
    let longer = match evidence {
        Grounds::Refuted(_) => None,
        _ => QUARTER.of_work_and_time(|| subject.prove(claim.to_string(), LONGER_PROOF))?,
    };
    Ok(longer.unwrap_or_else(|| Outcome::new(&parsed.text(), &parsed, evidence)))
}
