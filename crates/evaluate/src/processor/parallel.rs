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
    let (mut job, mut result) = (Some(job), None);
    run_on_pool(&mut || result = job.take().map(|job| job()));
    result.expect("the job has run")
}

/// This and `for_each_index` are not generic, so that rayon's machinery is compiled once, and not
/// for each job.
fn run_on_pool(job: &mut (dyn FnMut() + Send)) {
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
    let slots = Vec::from_iter((0..length.div_ceil(CHUNK)).map(|_| Mutex::new(None)));
    for_each_index(slots.len(), &|index| {
        let result = job(index * CHUNK..length.min((index + 1) * CHUNK));
        *slots[index].lock().expect("no other job has this slot") = Some(result);
    });

    let filled = |slot: Mutex<Option<T>>| slot.into_inner().ok().flatten();
    let results = slots.into_iter().map(filled).collect::<Option<_>>();
    results.expect("each job has run")
}

fn for_each_index(count: usize, job: &(dyn Fn(usize) + Sync)) {
    if count <= 1 {
        (0..count).for_each(job);
    } else {
        on_all_cores(|| (0..count).into_par_iter().for_each(job));
    }
}

/// Runs `job` as compiled for the widest vectors that this processor has. That reaches only the
/// code which is inlined into it.
#[inline(always)]
pub fn vectorised<T>(job: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(job)
}
