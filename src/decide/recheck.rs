//! Replays a stored certificate.

use std::path::Path;

use pinsker_error::Error;
use pinsker_evaluate::files::read_text;
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::Parsed;
use pinsker_kernel::{Goal, Rejection, Step};

use super::decision::{FIRST_ROUND, GROWTH};
use super::options::Options;
use super::outcome::{NO_VALUE, Outcome};
use crate::certificate::{Certificate, Flaw};
use crate::search::prove::{Memory, prove_goal_using};

const MAX_BYTES: usize = 8 << 20;
const MAX_ROUNDS: u32 = 8;

/// What the kernel makes of a certificate.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Replay {
    /// The certificate proves its statement.
    Valid(Box<Outcome>),
    /// The certificate is rejected, for this reason. That says nothing about the statement.
    Invalid(String),
}

/// Replays the JSON text of a certificate. It is an error if the text is not JSON.
///
/// ```
/// use pinsker::{Options, Replay, prove, recheck};
///
/// let options = Options::default();
/// let json = prove("H2 <= KL", &options)?.certificate().unwrap().to_json();
/// assert!(matches!(recheck(&json, &options)?, Replay::Valid(_)));
/// assert!(matches!(recheck(&json.replace("H2 <= KL", "2*H2 <= KL"), &options)?, Replay::Invalid(_)));
/// # Ok::<(), pinsker::Error>(())
/// ```
pub fn recheck(json: &str, options: &Options) -> Result<Replay, Error> {
    if json.len() > MAX_BYTES {
        return Err(Error::beyond_limit(format!(
            "it is beyond the limit of {} MiB",
            MAX_BYTES >> 20
        )));
    }

    options.run(|| {
        let text = json.trim_start_matches('\u{feff}');
        let json = serde_json::from_str(text)
            .map_err(|cause| Error::new(format!("it is not JSON: {cause}")))?;
        let certificate = match Certificate::read(text, &json) {
            Ok(certificate) => certificate,
            Err(reason) => return Ok(Replay::Invalid(reason)),
        };

        let statement = certificate.statement();
        Ok(match certificate.replay(&prove_again) {
            Ok((proved, retired)) => {
                let mut outcome = Outcome::replayed(&statement, proved, options);
                outcome.retired_rules = retired;
                match outcome.seems_vacuous(options) {
                    true => Replay::Invalid(NO_VALUE.into()),
                    false => Replay::Valid(Box::new(outcome)),
                }
            }
            Err(Flaw::Rejected(Rejection::Exhausted(_))) => {
                Replay::Invalid("replaying it is beyond the limit on time, work or size".into())
            }
            Err(flaw) => Replay::Invalid(flaw.to_string()),
        })
    })
}

/// Seeks a proof of a goal in rounds, as `prove` does. The work of each round is fixed, so the
/// result does not depend on the machine unless the time runs out.
fn prove_again(goal: &Goal, lemmas: &[Parsed]) -> Option<Vec<Step>> {
    let memory = Memory::default();
    for round in 0..MAX_ROUNDS {
        let work = FIRST_ROUND * GROWTH.pow(round);
        match meter::within(work, None, || prove_goal_using(goal, lemmas, &memory)) {
            Ok(steps) => return Some(steps),
            Err(stuck) if stuck.exhausted => {}
            Err(_) => break,
        }
    }
    None
}

/// Replays the certificate in a file.
pub fn recheck_file(path: impl AsRef<Path>, options: &Options) -> Result<Replay, Error> {
    let path = path.as_ref();
    recheck(&read_text(path)?, options).map_err(|error| error.within(path.display()))
}
