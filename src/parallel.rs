//! The threads that share one computation.

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Runs `job` on a pool of our own. The callers of this library may occupy all of rayon's global pool,
/// each waiting for its result, so work that is sent there might never start.
pub fn on_all_cores<T: Send>(job: impl FnOnce() -> T + Send) -> T {
    static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| ThreadPoolBuilder::new().build().ok());
    match &*POOL {
        Some(pool) => pool.install(job),
        None => job(),
    }
}
