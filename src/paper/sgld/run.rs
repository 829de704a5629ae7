//! A run of the update (53): its sizes, its schedule, and how it draws its samples.

use std::path::Path;

use pinsker_error::{Error, printable};
use pinsker_evaluate::files::{SAMPLE, Source, json_number, read_series};
use rug::Rational;

use super::schedule::Schedule;

const MAX_STEPS: u64 = 1_000_000_000;

/// Which sample each step uses.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sampling {
    /// A new uniform draw at each step.
    Replacement,
    /// A new random order for each pass. The last pass may be partial.
    Shuffle,
    /// These samples, numbered from 1.
    Path(Vec<u64>),
}

impl Sampling {
    /// Reads a path of sample numbers, from a file or `FILE:COLUMN`.
    pub fn open(path: impl AsRef<Path>) -> Result<Sampling, Error> {
        Sampling::read(path).map(|(sampling, _)| sampling)
    }

    /// As `open`, with a sentence that says how the file was read.
    pub fn read(path: impl AsRef<Path>) -> Result<(Sampling, String), Error> {
        let path = path.as_ref();
        let source = match path.to_str() {
            Some(text) => Source::parse(text)?,
            None => Source::whole(path),
        };
        let sample = |value: &Rational| {
            value
                .numer()
                .to_u64()
                .filter(|whole| value.is_integer() && *whole > 0)
        };
        let check = |value: &Rational| match sample(value) {
            Some(_) => None,
            None => Some(format!("samples are numbered from 1, and this is {value}")),
        };

        let file = source.path.display();
        let series = read_series(&source, SAMPLE, "the sample", check)
            .map_err(|error| error.within(&file))?;
        let reading = printable(&format!("{file}: {}", series.reading)).into();
        let samples = series.values.iter().filter_map(sample).collect();
        Ok((Sampling::Path(samples), reading))
    }
}

/// A run of the update (53).
///
/// ```
/// use pinsker::{Options, Sampling, Schedule, Sgld};
///
/// let run = Sgld::new(100, 100, "1", Schedule::with_noise("1", "1")?, Sampling::Shuffle)?;
/// assert_eq!(run.bounds(&Options::default())?.get("imi").unwrap().exact(), Some("1/2"));
/// # Ok::<(), pinsker::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sgld {
    pub(super) n: u64,
    pub(super) steps: u64,
    pub(super) lipschitz: Rational,
    pub(super) schedule: Schedule,
    pub(super) sampling: Sampling,
    pub(super) shift: Rational,
}

impl Sgld {
    /// `steps` steps on `n` samples, for a loss whose gradients have norm at most `lipschitz`.
    pub fn new(
        n: u64,
        steps: u64,
        lipschitz: &str,
        schedule: Schedule,
        sampling: Sampling,
    ) -> Result<Sgld, Error> {
        let lipschitz = json_number(&lipschitz.into())
            .map_err(|error| error.within("the Lipschitz constant"))?;

        let fault = match &sampling {
            _ if !(1..=MAX_STEPS).contains(&n) || !(1..=MAX_STEPS).contains(&steps) => {
                format!("n and the number of steps must be from 1 to the limit of {MAX_STEPS}")
            }
            _ if lipschitz.is_negative() => "the Lipschitz constant is negative".into(),
            _ if schedule.length().is_some_and(|length| length != steps) => {
                format!(
                    "the schedule has {} steps, not {steps}",
                    schedule.length().unwrap_or(0)
                )
            }
            Sampling::Path(path) if path.len() as u64 != steps => {
                format!("the path has {} steps, not {steps}", path.len())
            }
            Sampling::Path(path) if path.iter().any(|sample| !(1..=n).contains(sample)) => {
                format!("the path has a sample outside 1 to {n}")
            }
            Sampling::Replacement | Sampling::Shuffle | Sampling::Path(_) => {
                return Ok(Sgld {
                    n,
                    steps,
                    lipschitz,
                    schedule,
                    sampling,
                    shift: Rational::new(),
                });
            }
        };
        Err(Error::new(fault))
    }

    /// Sets the total variation between the training and the test law, which is 0 by default.
    pub fn shift(self, tv: &str) -> Result<Sgld, Error> {
        match json_number(&tv.into()).map_err(|error| error.within("the shift"))? {
            shift if (0..=1).contains(&shift) => Ok(Sgld { shift, ..self }),
            _ => Err(Error::new(format!(
                "the shift is a total variation, in [0,1], not {tv}"
            ))),
        }
    }
}
