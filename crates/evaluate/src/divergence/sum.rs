//! The sum that defines an f-divergence, with its rule for zero masses.

use pinsker_kernel::exact::meter;
use pinsker_kernel::language::Side;

use crate::interval::{Fault, Real, Value};

/// A convex function f on (0, inf) with f(1) = 0, in one kind of arithmetic.
pub trait Generator<N> {
    fn at(&self, ratio: N) -> Value<N>;
    /// f(0+) for the lower side, and f'(inf) for the upper.
    fn limit(&self, side: Side) -> Value<N>;
}

/// The sum of q f(p/q), with q f(0+) where p = 0, p f'(inf) where q = 0, and nothing where both
/// are.
pub fn f_divergence<N: Real>(generator: &impl Generator<N>, p: &[N], q: &[N]) -> Value<N> {
    let letter = |(p, q): (&N, &N)| match (p.is_zero(), q.is_zero()) {
        // f(1) = 0, also when its terms cancel only in exact arithmetic.
        _ if p.sub(q).is_zero() => Value::integer(0),
        (true, _) => Value::Finite(q.clone()) * generator.limit(Side::Lower),
        (_, true) => Value::Finite(p.clone()) * generator.limit(Side::Upper),
        _ => Value::Finite(q.clone()) * generator.at(p.div(q)),
    };
    let mut sum = Value::integer(0);
    for (count, masses) in (1..).zip(p.iter().zip(q)) {
        if count % 1024 == 0 && meter::is_late() {
            return Value::Fault(Fault::Undecided);
        }
        sum = sum + letter(masses);
    }
    sum
}

/// The ratios p/q on the letters that either law can produce.
pub fn ratios<'a, N: Real>(p: &'a [N], q: &'a [N]) -> impl Iterator<Item = Value<N>> + 'a {
    let possible = p
        .iter()
        .zip(q)
        .filter(|(p, q)| !(p.is_zero() && q.is_zero()));
    possible.map(|(p, q)| {
        if q.is_zero() {
            Value::INFINITY
        } else {
            Value::Finite(p.div(q))
        }
    })
}
