//! Rényi's divergence, at every order from 0 on.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::ops::Add;

use crate::divergence::ratios;
use crate::interval::{Fault, Real, Value};
use crate::scope::{Environment, Valued};

/// From this order on, the power of the largest ratio is taken out of the sum.
const LARGE_ORDER: i64 = 1000;

/// RENYI(a) = log(Σ p^a q^(1-a))/(a-1), with its limits at the orders 0 and 1. `alpha` gives ALPHA
/// at the same order.
pub fn renyi<N: Real>(
    order: Value<N>,
    alpha: impl Fn() -> Valued<N>,
    scope: &Environment<N>,
) -> Valued<N> {
    // The sum over the letters at which neither mass is 0.
    let on_common_support = |term: &dyn Fn(Value<N>, Value<N>) -> Value<N>| {
        let of_part = |p: &[N], q: &[N]| {
            let common = p
                .iter()
                .zip(q)
                .filter(|(p, q)| !p.is_zero() && !q.is_zero());
            common
                .map(|(p, q)| term(Value::Finite(p.clone()), Value::Finite(q.clone())))
                .sum()
        };
        scope.over_letters(of_part, Value::add)
    };

    let below = order.clone() - Value::integer(1);
    Ok(match order.sign() {
        None => Value::Fault(Fault::Undecided),
        Some(Less) => Value::Fault(Fault::OutOfDomain("a Rényi divergence of negative order")),
        // On disjoint supports the integral is exactly 0, which no enclosure could show.
        _ if on_common_support(&|_, _| Value::integer(1)).sign() == Some(Equal) => Value::INFINITY,
        Some(Equal) => -on_common_support(&|_, q| q).log(),
        _ if below.sign() == Some(Equal) => alpha()?,
        // The integral is M^(a-1) times the mean under P of (p/(qM))^(a-1), which does not
        // overflow.
        _ if order.compare(&Value::integer(LARGE_ORDER)) == Some(Greater) => {
            let largest = |p: &[N], q: &[N]| ratios(p, q).fold(Value::integer(1), Value::max);
            match scope.over_letters(largest, Value::max) {
                most @ Value::Finite(_) => {
                    let share =
                        |p: Value<N>, q| p.clone() * (p / q / most.clone()).pow(below.clone());
                    most.clone().log() + on_common_support(&share).log() / below.clone()
                }
                infinite => infinite,
            }
        }

        // Σ p^a q^(1-a) is 1 + a(a-1) ALPHA(a).
        _ => (Value::integer(1) + order * below.clone() * alpha()?).log() / below,
    })
}
