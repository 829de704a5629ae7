//! Room for recursion, on the caller's own thread.

/// Enough for any walk over one expression or term that is within the limits, even unoptimised.
const NEEDED: usize = 8 << 20;
/// Pages that are never touched cost nothing.
const SEGMENT: usize = 32 << 20;

/// Runs `job` on a new segment of stack, if the one in use is nearly full. Each call of the library
/// starts with this, and so does each level of a recursion that the limits on input do not bound.
pub fn with_room<T>(job: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(NEEDED, SEGMENT, job)
}
