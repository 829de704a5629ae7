//! The threads that share one computation.

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Runs `job` on a pool of our own. The callers of this library may occupy all of rayon's global
/// pool, each waiting for its result, so work that is sent there might never start.
pub fn on_all_cores<T: Send>(job: impl FnOnce() -> T + Send) -> T {
    static POOL: LazyLock<Option<ThreadPool>> =
        LazyLock::new(|| ThreadPoolBuilder::new().build().ok());
    let Some(pool) = &*POOL else { return job() };
    if rayon::current_thread_index().is_none() || pool.current_thread_index().is_some() {
        return pool.install(job);
    }
    // A worker of another pool would take up that pool's jobs while it waited, on this call's time.
    // Waiting for a plain thread prevents that.
    std::thread::scope(|scope| scope.spawn(|| pool.install(job)).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
