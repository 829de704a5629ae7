//! Limits and settings that every command shares.

use std::time::{Duration, Instant};

use pinsker_error::Error;
use pinsker_evaluate::StoredWitness;
use pinsker_kernel::exact::meter::{self, Cancel, Cutoff};
use pinsker_kernel::exact::with_room;

const PATIENCE: Duration = Duration::from_secs(120);
const MAX_DIGITS: usize = 2_000_000;
/// More than any machine does in a second, so that under a timeout the clock is what ends a search.
const WORK_PER_SECOND: f64 = 60e6;

/// How long to search, and how many digits to give.
///
/// ```
/// let options = pinsker::Options::default().digits(30).timeout(std::time::Duration::from_secs(2));
/// ```
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) lemmas: Vec<String>,
    pub(crate) values: Vec<String>,
    pub(crate) limit: Option<Limit>,
    pub(crate) digits: Option<usize>,
    pub(crate) seed: u64,
    pub(crate) cases: u64,
    pub(crate) cancel: Option<Cancel>,
    /// The steps that a claim file sets aside for this claim, because it is hard.
    pub(crate) expected_steps: u64,
    /// An instance that a claim file has stored, to show that the hypotheses can be met.
    pub(crate) met: Option<StoredWitness>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Limit {
    Time(Duration),
    Steps(u64),
}

impl Default for Options {
    fn default() -> Options {
        Options {
            lemmas: Vec::new(),
            values: Vec::new(),
            limit: None,
            digits: None,
            seed: 0,
            cases: 1000,
            cancel: None,
            expected_steps: 0,
            met: None,
        }
    }
}

impl Options {
    /// Offers a value, such as `t=sqrt(2*y)`, for a variable that a proof must choose: that of an
    /// optimum, of a `forall` hypothesis or of a lemma.
    #[must_use]
    pub fn take(mut self, value: impl Into<String>) -> Options {
        self.values.push(value.into());
        self
    }

    /// Bounds the whole call, which then reports what it has. The default is 10 seconds, and 120
    /// for tables of bounds.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Options {
        Options {
            limit: Some(Limit::Time(timeout)),
            ..self
        }
    }

    /// Bounds the work instead of the time, so that the result is the same on every machine. Ten
    /// million steps take about a second.
    #[must_use]
    pub fn steps(self, steps: u64) -> Options {
        Options {
            limit: Some(Limit::Steps(steps)),
            ..self
        }
    }

    /// The relative accuracy of numbers, in decimal digits. The default is 15, and 6 for best
    /// constants.
    #[must_use]
    pub fn digits(self, digits: usize) -> Options {
        Options {
            digits: Some(digits),
            ..self
        }
    }

    /// Seeds the random instances. The default is 0.
    #[must_use]
    pub fn seed(self, seed: u64) -> Options {
        Options { seed, ..self }
    }

    /// The random instances to certify for a claim that is neither proved nor refuted. The default
    /// is 1000.
    #[must_use]
    pub fn cases(self, cases: u64) -> Options {
        Options { cases, ..self }
    }

    /// Lets another thread stop the call, which then reports what it has.
    #[must_use]
    pub fn cancel_with(self, cancel: &Cancel) -> Options {
        Options {
            cancel: Some(cancel.clone()),
            ..self
        }
    }

    /// Offers [`prove`](crate::prove) a lemma, on the domain and with the hypotheses and
    /// abbreviations of its statement. The lemma is proved first, and is never assumed.
    #[must_use]
    pub fn using(mut self, lemma: impl Into<String>) -> Options {
        self.lemmas.push(lemma.into());
        self
    }

    pub(crate) fn value_digits(&self) -> usize {
        self.digits.unwrap_or(15)
    }

    /// As `run`, for work that ends by itself: the default limit is only a last resort.
    pub(crate) fn run_patiently<T>(
        &self,
        job: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        Options {
            limit: self.limit.or(Some(Limit::Time(PATIENCE))),
            ..self.clone()
        }
        .run(job)
    }

    /// Runs `job` under these limits, on a stack that is deep enough.
    pub(crate) fn run<T>(&self, job: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        if self
            .digits
            .is_some_and(|digits| !(1..=MAX_DIGITS).contains(&digits))
        {
            return Err(Error::new(format!(
                "the number of digits must be from 1 to {MAX_DIGITS}"
            )));
        }

        let (work, deadline) = match self.limit.unwrap_or(Limit::Time(Duration::from_secs(10))) {
            Limit::Time(timeout) => (
                (timeout.as_secs_f64() * WORK_PER_SECOND) as u64,
                Instant::now().checked_add(timeout),
            ),
            Limit::Steps(steps) => (steps, None),
        };
        let cutoff = Cutoff {
            deadline,
            cancel: self.cancel.clone(),
        };
        meter::start(work, &cutoff, || with_room(job))
    }
}
