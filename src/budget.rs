//! The shares in which the work and the time that remain are given out.

use std::time::Instant;

use pinsker_kernel::exact::meter;

/// Nested shares would shrink to nothing, so this much work is not divided.
const SMALL_WORK: u64 = 300_000;

/// A fraction of what remains of the budget. What a job does not spend is left for the next.
#[derive(Clone, Copy)]
pub struct Share {
    taken: u32,
    parts: u32,
}

pub const THE_REST: Share = Share::one_in(1);
/// For a method that the samples say is likely to be the right one.
pub const MOST: Share = Share { taken: 3, parts: 4 };
pub const HALF: Share = Share::one_in(2);
pub const THIRD: Share = Share::one_in(3);
pub const QUARTER: Share = Share::one_in(4);
pub const SIXTH: Share = Share::one_in(6);
pub const EIGHTH: Share = Share::one_in(8);
/// For a method that seldom works, and is quick when it does.
pub const A_GLANCE: Share = Share::one_in(30);

impl Share {
    /// One of so many equal parts.
    pub const fn one_in(parts: usize) -> Share {
        Share {
            taken: 1,
            parts: parts as u32,
        }
    }

    fn of(self, work: u64) -> u64 {
        work / u64::from(self.parts) * u64::from(self.taken)
    }

    /// Runs `job` on this share of the work.
    pub fn of_work<T>(self, job: impl FnOnce() -> T) -> T {
        let remaining = meter::remaining();
        let least = (remaining - remaining / 8).min(SMALL_WORK);
        meter::within(self.of(remaining).max(least), None, job)
    }

    /// Runs `job` on this share of both the work and the time.
    pub fn of_work_and_time<T>(self, job: impl FnOnce() -> T) -> T {
        let now = Instant::now();
        let deadline = meter::deadline()
            .map(|end| now + end.saturating_duration_since(now) / self.parts * self.taken);
        meter::within(self.of(meter::remaining()), deadline, job)
    }
}
