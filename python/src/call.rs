//! One call of the library: without the interpreter's lock, and so that Ctrl-C stops it.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pinsker::{Cancel, Error, Options};
use pyo3::exceptions::{PyRuntimeError, PyTimeoutError, PyValueError};
use pyo3::prelude::*;

/// How long Ctrl-C may wait to be seen.
const POLL: Duration = Duration::from_millis(20);
/// That of a program's main thread.
const STACK_BYTES: usize = 8 << 20;

pyo3::create_exception!(
    pinsker,
    InputError,
    PyValueError,
    "Bad input. The message names the cause."
);

/// The options of the commands, and the keywords that take their place.
const KEYWORDS: [(&str, &str); 15] = [
    ("--normalize", "normalize=True"),
    ("--labels", "labels=True"),
    ("--timeout", "timeout="),
    ("--digits", "digits="),
    ("--for", "domain="),
    ("--given", "given="),
    ("--let", "let="),
    ("--using", "using="),
    ("--take", "take="),
    ("--steps", "steps="),
    ("--problem", "problem="),
    ("--best", "pinsker.best"),
    ("--at", "at="),
    ("--p", "p="),
    ("--q", "q="),
];

pub fn raised(error: Error) -> PyErr {
    let mut message = error.to_string();
    for (flag, keyword) in KEYWORDS {
        message = message.replace(&format!(" {flag}"), &format!(" {keyword}"));
    }
    match error.innermost() {
        Error::OutOfTime => PyTimeoutError::new_err(message),
        _ => InputError::new_err(message),
    }
}

/// A result as JSON, as text and as LaTeX.
pub type Shown = (String, String, String);

#[derive(FromPyObject)]
pub struct Limits {
    timeout: Option<f64>,
    digits: Option<usize>,
    seed: u64,
    cases: u64,
    using: Vec<String>,
    take: Vec<String>,
}

impl Limits {
    pub fn options(&self) -> PyResult<Options> {
        let mut options = Options::default().seed(self.seed).cases(self.cases);
        options = self.digits.into_iter().fold(options, Options::digits);
        options = self.using.iter().fold(options, Options::using);
        options = self.take.iter().fold(options, Options::take);
        let Some(seconds) = self.timeout else {
            return Ok(options);
        };
        match Duration::try_from_secs_f64(seconds) {
            Ok(timeout) if seconds > 0.0 => Ok(options.timeout(timeout)),
            _ => Err(InputError::new_err(
                "the timeout must be a positive number of seconds",
            )),
        }
    }
}

/// Runs `job` on a thread of its own, since only the calling thread can see a signal. After Ctrl-C
/// the job is cancelled and is not waited for, as one operation of MPFR cannot be interrupted.
pub fn interruptibly<T: Send + 'static>(
    py: Python,
    options: Options,
    job: impl FnOnce(&Options) -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let (cancel, (sender, receiver)) = (Cancel::new(), mpsc::channel());
    let options = options.cancel_with(&cancel);
    std::thread::Builder::new()
        .name("pinsker".into())
        .stack_size(STACK_BYTES)
        .spawn(move || drop(sender.send(job(&options))))?;
    py.detach(move || {
        loop {
            match receiver.recv_timeout(POLL) {
                Ok(result) => return result.map_err(raised),
                Err(RecvTimeoutError::Timeout) => {
                    Python::attach(|py| py.check_signals()).inspect_err(|_| cancel.cancel())?;
                }
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err(
                        "pinsker met a fault of its own; please report it",
                    ));
                }
            }
        }
    })
}
