//! Replays a stored certificate.

use std::path::Path;

use pinsker_error::Error;
use pinsker_evaluate::files::read_text;
use pinsker_kernel::Rejection;

use super::options::Options;
use super::outcome::Outcome;
use crate::certificate::{Certificate, Flaw};
use crate::search::prove::prove_goal;

const MAX_BYTES: usize = 8 << 20;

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
        Ok(match certificate.replay(&|goal| prove_goal(goal).ok()) {
            Ok(proved) => Replay::Valid(Box::new(Outcome::replayed(&statement, proved, options))),
            Err(Flaw::Rejected(Rejection::Exhausted(_))) => {
                Replay::Invalid("replaying it is beyond the limit on time, work or size".into())
            }
            Err(flaw) => Replay::Invalid(flaw.to_string()),
        })
    })
}

/// Replays the certificate in a file.
pub fn recheck_file(path: impl AsRef<Path>, options: &Options) -> Result<Replay, Error> {
    let path = path.as_ref();
    recheck(&read_text(path)?, options).map_err(|error| error.within(path.display()))
}
