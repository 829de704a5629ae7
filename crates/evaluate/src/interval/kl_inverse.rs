//! The largest q with kl(p,q) ≤ c: a guess by Newton's method, certified by a change of sign.
//!
//! With y = -log(1-q), kl(p,q) is -h(p) - p log(1 - e^-y) + (1-p) y. For q ≥ p that is convex and
//! increasing in y, so Newton's method closes in from above.

use std::cmp::Ordering::{Equal, Greater, Less};

use rug::Float;

use super::certified::Certified::{self, Within};
use super::enclosure::{Interval, precision, with_precision};
use super::estimate::Estimate;
use super::real::Real;
use super::value::{Fault, Value};

const MAX_STEPS: usize = 200;
const GUARD_BITS: u32 = 64;

impl<N: Real> Value<N> {
    /// The largest q with kl(p,q) ≤ c, where p is `self`.
    pub fn kl_inverse(self, c: Value<N>) -> Value<N> {
        let room = Value::integer(1) - self.clone();
        match ([&self, &room, &c].map(Value::sign), &self, &c) {
            (_, Value::Fault(_), _) => self,
            (_, _, Value::Fault(_)) => c,
            (signs, ..) if signs.contains(&Some(Less)) => Value::Fault(Fault::OutOfDomain(
                "the inverse of kl at a negative level, or at a probability outside [0,1]",
            )),
            (signs, ..) if signs.contains(&None) => Value::Fault(Fault::Undecided),
            ([_, Some(Equal), _] | [_, _, Some(Equal)], ..) => self,
            (_, Value::Finite(p), Value::Finite(c)) => Value::Finite(p.kl_inverse(c)),
            _ => Value::integer(1),
        }
    }
}

/// A guess at y = -log(1-q), for p in [0,1) and c > 0. It is not trusted.
fn guess(p: &Float, c: &Float, bits: u32) -> Float {
    let (p, c) = (Float::with_val(bits, p), Float::with_val(bits, c));
    let room = 1u8 - p.clone();
    let x_log_x = |x: &Float| {
        if x.is_zero() {
            x.clone()
        } else {
            x.clone().ln() * x
        }
    };
    let level = c.clone() - x_log_x(&p) - x_log_x(&room);

    // Two upper bounds: dropping -p log q, and Pinsker's inequality. A NaN is passed over.
    let pinsker = -(-(c / 2u8).sqrt() - &p).ln_1p();
    let mut y = (level.clone() / &room).min(&pinsker);

    for _ in 0..MAX_STEPS {
        let q = -(-y.clone()).exp_m1();
        let excess = room.clone() * &y - q.clone().ln() * &p - &level;
        let next = y.clone() - excess / (1u8 - p.clone() / q);
        if next.partial_cmp(&y) != Some(Less) {
            break;
        }
        y = next;
    }
    y
}

impl Certified {
    pub(super) fn solve_kl(&self, c: &Certified) -> Certified {
        let (wanted, finite) = (precision(), |x: &Certified| Value::Finite(x.clone()));
        with_precision(wanted + GUARD_BITS, || {
            let y = guess(self.interval().lo(), c.interval().lo(), precision());
            let (p, room) = (finite(self), Value::integer(1) - finite(self));

            // The q of a y, if that is certainly above p, and kl(p,q) is on this side of c.
            let bound = |y: Float, side| {
                let y = Value::Finite(Within(Interval::point(&y)));
                let q = -(-y.clone()).expm1();
                let kl =
                    room.clone() * y - p.clone() * q.clone().log() - p.clone().binary_entropy();
                let is_bound =
                    q.compare(&p) == Some(Greater) && kl.compare(&finite(c)) == Some(side);
                q.finite().filter(|_| is_bound).cloned()
            };

            let end = |side, direction: i32| {
                let shifts = (1..=8).rev().map(|eighths| wanted * eighths / 8 - 4);
                let moved = |shift| y.clone() + (y.clone() >> shift) * direction;
                shifts.map(moved).find_map(|y| bound(y, side))
            };

            // The inverse is between p and 1 in any case.
            let lower = end(Less, -1).unwrap_or_else(|| self.clone());
            lower.up_to(&end(Greater, 1).unwrap_or_else(|| Certified::integer(1)))
        })
    }
}

impl Estimate {
    pub(super) fn solve_kl(&self, c: &Estimate) -> Estimate {
        let [p, level] = [self, c].map(|argument| Float::with_val(53, argument.value));
        let q = -(-guess(&p, &level, 96).to_f64()).exp_m1();
        // The slope of kl in q is (q-p)/(q(1-q)).
        let inherited = c.error * q * (1.0 - q) / (q - self.value) + 4.0 * self.error;
        Estimate::rounded(q, inherited, false)
    }
}
