//! The laws that `--p` and `--q` give.

use super::failure::Failure;
use super::output;
use crate::{Distribution, Entries};

fn distribution(flag: &str, source: &str, entries: Entries) -> Result<Distribution, Failure> {
    Distribution::read(source, entries).map_err(|error| Failure::from(error).within(flag))
}

/// One law. How it was read goes to standard error.
pub fn alone(flag: &str, source: &str, entries: Entries) -> Result<Distribution, Failure> {
    let law = distribution(flag, source, entries)?;
    if let Some(reading) = law.reading() {
        output::warn(reading);
    }
    for note in law.notes() {
        output::warn(note);
    }
    Ok(law)
}

/// P and Q on one alphabet. What was done to them goes to standard error.
pub fn distributions(p: &str, q: &str, entries: Entries) -> Result<[Distribution; 2], Failure> {
    let read = |flag: &str, source: &str| distribution(flag, source, entries);
    let (p, q) = std::thread::scope(|scope| {
        let q = scope.spawn(|| read("--q", q));
        let p = read("--p", p);
        let q = q
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        (p, q)
    });
    let (p, q) = (p?, q?);
    for reading in [&p, &q].into_iter().filter_map(Distribution::reading) {
        output::warn(reading);
    }

    let laws = p.align(&q)?;
    for note in laws.iter().flat_map(Distribution::notes) {
        output::warn(note);
    }
    Ok(laws)
}
