//! The threads and the vector instructions that share one computation.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::float_mode;

/// A long list is shared out in runs of this length.
pub const CHUNK: usize = 1 << 15;

/// A forked process, such as one of Python's workers, has none of its parent's threads. So it makes
/// a pool of its own.
fn pool() -> Option<Arc<ThreadPool>> {
    static POOL: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);
    // A thread keeps the floating-point mode that it starts with, so these are not kept.
    if !float_mode::is_standard() {
        return ThreadPoolBuilder::new().build().ok().map(Arc::new);
    }
    let mut kept = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    let process = std::process::id();
    if kept.as_ref().is_none_or(|(owner, _)| *owner != process) {
        let pool = Arc::new(ThreadPoolBuilder::new().build().ok()?);
        // Dropping the parent's pool would signal threads that do not exist.
        std::mem::forget(kept.replace((process, pool)));
    }
    kept.as_ref().map(|(_, pool)| pool.clone())
}

/// Runs `job` on a pool of our own. The callers of this library may occupy all of rayon's global
/// pool, each waiting for its result, so work that is sent there might never start.
pub fn on_all_cores<T: Send>(job: impl FnOnce() -> T + Send) -> T {
    let Some(pool) = pool() else { return job() };
    if rayon::current_thread_index().is_none() || pool.current_thread_index().is_some() {
        return pool.install(job);
    }
    // A worker of another pool would take up that pool's jobs while it waited, on this call's time.
    // Waiting for a plain thread prevents that.
    std::thread::scope(|scope| scope.spawn(|| pool.install(job)).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Runs a `job` whose parts are long, and themselves call `on_all_cores`. On that pool, a part that
/// waited would take up another, under its own meter and precision. A caller's pool is kept to, but
/// not rayon's global one, which a forked process lacks.
pub fn on_own_threads<T: Send>(job: impl FnOnce() -> T + Send) -> T {
    if rayon::current_thread_index().is_some() {
        return job();
    }
    match ThreadPoolBuilder::new().build() {
        Ok(pool) => pool.install(job),
        Err(_) => job(),
    }
}

/// The result of `job` on each run of the places `0..length`, in order. The runs do not depend on
/// the number of cores, and so nor does the result.
pub fn in_chunks<T: Send>(length: usize, job: impl Fn(Range<usize>) -> T + Sync) -> Vec<T> {
    let of_chunk = |index: usize| job(index * CHUNK..length.min((index + 1) * CHUNK));
    match length.div_ceil(CHUNK) {
        chunks @ ..=1 => (0..chunks).map(of_chunk).collect(),
        chunks => on_all_cores(|| (0..chunks).into_par_iter().map(of_chunk).collect()),
    }
}

/// Runs `job` as compiled for the widest vectors that this processor has. That reaches only the
/// code which is inlined into it.
#[inline(always)]
pub fn vectorised<T>(job: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(job)
}
