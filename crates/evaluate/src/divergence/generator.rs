//! What the dual quantities need to know of a generator.

use pinsker_kernel::language::Side;

use crate::interval::Value;

/// A convex function f on (0, inf) with f(1) = 0, in one kind of arithmetic.
pub trait Generator<N> {
    fn at(&self, ratio: N) -> Value<N>;
    /// f(0+) for the lower side, and f'(inf) for the upper.
    fn limit(&self, side: Side) -> Value<N>;

    /// D_f(P‖Q).
    fn divergence(&self, p: Vec<N>, q: Vec<N>) -> Value<N>;
}
