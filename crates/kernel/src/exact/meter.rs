//! Counts the work done on this thread, so that every computation can be stopped.
//!
//! A unit is about one product of small monomials. A limit in units gives the same result on every
//! machine; a deadline does not.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

/// The work allowed has run out, or a result would be too large to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the computation is beyond the limit on time, work or size")]
pub struct Exhausted;

impl From<Exhausted> for pinsker_error::Error {
    fn from(_: Exhausted) -> pinsker_error::Error {
        pinsker_error::Error::OutOfTime
    }
}

/// A switch that another thread can throw, to stop the calls whose `Options` have it.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A switch that has not been thrown.
    pub fn new() -> Cancel {
        Cancel::default()
    }

    /// Throws the switch. Each call then ends as if its time had run out, and reports what it has.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Cancel::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// What ends a computation early, whichever thread it is on.
#[derive(Clone, Debug, Default)]
pub struct Cutoff {
    pub deadline: Option<Instant>,
    pub cancel: Option<Cancel>,
}

#[derive(Clone, Copy)]
struct Meter {
    spent: u64,
    limit: u64,
    deadline: Option<Instant>,
}

/// The clock is read once in this many units.
const UNITS_PER_TICK: u64 = 2048;
/// The units of work that `aside` allows.
const ASIDE: u64 = 3_000_000;

thread_local! {
    static METER: Cell<Meter> = const { Cell::new(Meter { spent: 0, limit: u64::MAX, deadline: None }) };
    static CANCEL: RefCell<Option<Cancel>> = const { RefCell::new(None) };
}

/// Pays for work before it is done. Work that is refused is not charged.
pub fn charge(units: u64) -> Result<(), Exhausted> {
    let mut meter = METER.get();
    let spent = meter.spent.saturating_add(units);
    if spent > meter.limit {
        return Err(Exhausted);
    }

    let tick = spent / UNITS_PER_TICK != meter.spent / UNITS_PER_TICK;
    if tick && is_late() {
        // With a limit of 0, every later charge fails without reading the clock.
        METER.set(Meter { limit: 0, ..meter });
        return Err(Exhausted);
    }

    meter.spent = spent;
    METER.set(meter);
    Ok(())
}

/// Runs `job` under the tighter of these limits and those already in force.
pub fn within<T>(units: u64, deadline: Option<Instant>, job: impl FnOnce() -> T) -> T {
    let outer = tighten(units, deadline);
    let result = job();
    restore(outer);
    result
}

/// Puts the tighter limits in force, and returns the meter as it was.
fn tighten(units: u64, deadline: Option<Instant>) -> Meter {
    let outer = METER.get();
    METER.set(Meter {
        spent: outer.spent,
        limit: outer.limit.min(outer.spent.saturating_add(units)),
        deadline: outer.deadline.into_iter().chain(deadline).min(),
    });
    outer
}

/// The outer limits hold again, but what has been spent stays spent.
fn restore(outer: Meter) {
    METER.set(Meter {
        spent: spent(),
        ..outer
    });
}

/// The units that may still be spent.
pub fn remaining() -> u64 {
    if is_late() {
        0
    } else {
        METER.get().limit.saturating_sub(spent())
    }
}

/// The units that have been spent on this thread.
pub fn spent() -> u64 {
    METER.get().spent
}

/// Whether the deadline has passed, or the call is cancelled.
pub fn is_late() -> bool {
    deadline().is_some_and(|end| Instant::now() >= end)
        || CANCEL.with_borrow(|cancel| cancel.as_ref().is_some_and(Cancel::is_cancelled))
}

/// Runs `job` under these limits alone, whatever this thread was doing before.
pub fn start<T>(units: u64, cutoff: &Cutoff, job: impl FnOnce() -> T) -> T {
    /// The thread is the caller's, so its state is put back even after a panic.
    struct Restore(Meter, Option<Cancel>);
    impl Drop for Restore {
        fn drop(&mut self) {
            METER.set(self.0);
            CANCEL.set(self.1.take());
        }
    }

    let fresh = Meter {
        spent: 0,
        limit: units,
        deadline: cutoff.deadline,
    };
    let _restore = Restore(METER.replace(fresh), CANCEL.replace(cutoff.cancel.clone()));
    job()
}

/// Runs a short `job` on its own allowance, whatever is left: its result must not depend on when it
/// runs.
pub fn aside<T>(job: impl FnOnce() -> T) -> T {
    let (result, units) = start(ASIDE, &Cutoff::default(), || (job(), spent()));
    METER.set(Meter {
        spent: spent().saturating_add(units),
        ..METER.get()
    });
    result
}

pub fn deadline() -> Option<Instant> {
    METER.get().deadline
}

/// The cutoff in force, for work that is handed to other threads.
pub fn cutoff() -> Cutoff {
    Cutoff {
        deadline: deadline(),
        cancel: CANCEL.with_borrow(Clone::clone),
    }
}
