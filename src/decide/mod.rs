//! From a statement to a verdict: validation, then both searches on one budget.
//!
//! Typed text goes in, and an [`Outcome`] comes out. Only `outcome.rs` is trusted: it gives a
//! verdict on a text only with a `Proved` or a `Refutation` of that text.

mod advice;
mod at;
mod best;
mod comparison;
mod decision;
mod evaluate;
mod generator;
mod generic;
mod hypotheses;
mod inference;
mod left_out;
mod lemmas;
mod observations;
mod options;
mod outcome;
mod question;
mod recheck;
mod schedule;
mod validate;

pub use at::At;
pub use best::{Best, best};
pub(crate) use best::{Beyond, best_constant};
pub(crate) use decision::{Decision, try_proof};

pub(crate) use evaluate::number_of;
pub(crate) use hypotheses::examine as examine_hypotheses;
pub(crate) use lemmas::EarlierClaim;
pub use observations::Observations;
pub(crate) use options::Limit;
pub use options::Options;
pub(crate) use outcome::Grounds;
pub use outcome::{Outcome, Verdict};
pub use question::eval;
pub(crate) use question::{Question, read_and_evaluate};
pub use recheck::{Replay, recheck, recheck_file};

use pinsker_error::Error;
use pinsker_evaluate::{StoredWitness, real_functions};
use pinsker_kernel::language::{Claim, Statement};

use crate::notation;
use lemmas::Lemmas;

/// Proves or refutes a statement.
///
/// ```
/// use pinsker::{Options, Statement, Verdict, prove};
///
/// let options = Options::default();
/// assert_eq!(prove("KL >= 2*TV^2", &options)?.verdict(), Verdict::Proved);
///
/// let outcome = prove(Statement::new("log(x) <= x/3").domain("x in (0,inf)"), &options)?;
/// assert_eq!(outcome.verdict(), Verdict::Refuted);
/// assert!(outcome.witness().is_some());
/// # Ok::<(), pinsker::Error>(())
/// ```
pub fn prove(statement: impl Into<Statement>, options: &Options) -> Result<Outcome, Error> {
    let statement = statement.into();
    options.run(|| {
        notation::parse_question(&statement)?;
        let outcome = decide_with_lemmas(&statement, None, &[], options)?;
        outcome.with_hypotheses_examined(options)
    })
}

/// As `decide`, after the lemmas that the options offer, and with claims that may be `cited`.
pub(crate) fn decide_with_lemmas(
    statement: &Statement,
    witness: Option<&StoredWitness>,
    cited: &[EarlierClaim],
    options: &Options,
) -> Result<Outcome, Error> {
    let using = |lemma: &Statement, lemmas: &Lemmas| decide_using(lemma, None, lemmas, options);
    let lemmas = Lemmas::of(statement, cited, options, using)?;
    decide_using(statement, witness, &lemmas, options)
}

/// Decides a statement under the limits in force. A stored `witness` is tried first, and must be a
/// counterexample.
pub(crate) fn decide(
    statement: &Statement,
    witness: Option<&StoredWitness>,
    options: &Options,
) -> Result<Outcome, Error> {
    decide_using(statement, witness, &Lemmas::default(), options)
}

fn decide_using(
    statement: &Statement,
    witness: Option<&StoredWitness>,
    lemmas: &Lemmas,
    options: &Options,
) -> Result<Outcome, Error> {
    let parsed = notation::parse(statement)?;
    let decision = Decision {
        parsed: &parsed,
        options,
    };

    if parsed.generator().is_some() || !real_functions(&parsed).is_empty() {
        let mut evidence = decision.for_every_formula(witness, lemmas)?;
        lemmas.explain(&mut evidence);
        return Ok(Outcome::new(statement, &parsed, evidence));
    }

    let unproved = validate::divergences(&decision)?;
    let mut evidence = match &parsed.claim {
        Claim::Compare(_) | Claim::Chain(_) => match unproved {
            // If f(1) may not be 0, even the values are in doubt, so nothing can be refuted or
            // tested.
            Some(unproved) if unproved.affects_value => Grounds::unknown(unproved.reason),
            _ => {
                let obstacle = unproved.map(|unproved| unproved.reason);
                let found = decision.links(witness, lemmas, obstacle);
                found.map_err(|error| validate::pointing_at_law(error, statement, &parsed))?
            }
        },
        Claim::Convex(generator) | Claim::Condition34(generator) => {
            decision.generator(generator, witness)?
        }
    };
    lemmas.explain(&mut evidence);
    Ok(Outcome::new(statement, &parsed, evidence))
}
