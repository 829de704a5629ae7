//! Bounds on the sine, the arctangent and erfc, from series whose error is below their next term.

use super::dyadic::{Dyadic, Round};
use super::enclosure::Enclosure;
use crate::exact::{Rat, meter};

const GUARD_BITS: u32 = 24;
/// No angle with more bits than this before its point is reduced.
const MAX_ANGLE_BITS: i64 = 60;

/// The sum of a series in which term k is `ratio(k)` times `argument` times the one before it. What
/// follows each term must be no larger than the next.
fn alternating(first: Enclosure, argument: &Enclosure, ratio: impl Fn(i64) -> Rat) -> Enclosure {
    let bits = first.bits();
    let size = |term: &Enclosure| term.abs().end(Round::Up).top();
    let (negligible, words) = (
        size(&first).saturating_sub(bits.into()),
        1 + u64::from(bits) / 256,
    );

    let (mut sum, mut term) = (Enclosure::zero(bits), first);
    for k in 1..=i64::from(bits) {
        // Any number of terms gives a bound, so the meter may cut this short.
        if term.is_zero() || size(&term) < negligible || meter::charge(8 * words * words).is_err() {
            break;
        }
        sum = sum.add(&term);
        term = term.mul(argument).scaled(&ratio(k));
    }

    // The remainder lies between the next term and its negative.
    sum.add(&term.hull(&term.neg()))
}

impl Enclosure {
    /// The sine of the angle plus so many quarter `turns`. So one turn gives the cosine.
    pub fn sine(&self, turns: i64) -> Enclosure {
        let bits = self.bits() + GUARD_BITS + MAX_ANGLE_BITS as u32;
        let unit = |value: i64| Enclosure::rational(&value.into(), self.bits());
        let whole = unit(-1).hull(&unit(1));
        let ends = [Round::Down, Round::Up].map(|round| self.end(round));
        let is_modest =
            |end: &&Dyadic| matches!(end, Dyadic::Finite(..)) && end.top() < MAX_ANGLE_BITS;
        if !ends.iter().all(is_modest) {
            return whole;
        }

        let quarter = Enclosure::pi(bits).scaled(&Rat::HALF);
        let ends = ends.map(|end| Enclosure::point(end, bits));

        // The angle is between these two numbers of quarter turns, where each has 1 added to it so
        // that it is not tiny.
        let count = |end: &Enclosure| {
            let one = Enclosure::rational(&Rat::ONE, bits);
            end.mul(&quarter.power(&-Rat::ONE)).add(&one).ends()
        };
        let ((Some(least), _), (_, Some(most))) = (count(&ends[0]), count(&ends[1])) else {
            return whole;
        };
        let below = |count: Rat| count.floor().to_i64().map_or(0, |whole| whole - 1);

        // The value at an end, by Taylor's series about the nearest multiple of π/2.
        let at = |end: &Enclosure, count: &Rat| {
            let nearest = below(count + Rat::HALF);
            let rest = end.add(&quarter.scaled(&(-nearest).into()));
            let square = rest.power(&2.into());
            let value = match (nearest + turns).rem_euclid(2) {
                0 => alternating(rest, &square, |k| Rat::new(-1, 2 * k * (2 * k + 1))),
                _ => alternating(Enclosure::rational(&Rat::ONE, bits), &square, |k| {
                    Rat::new(-1, 2 * k * (2 * k - 1))
                }),
            };
            if (nearest + turns).rem_euclid(4) < 2 {
                value
            } else {
                value.neg()
            }
        };

        // Between its crests and troughs the sine is monotone.
        let mut range = at(&ends[0], &least).hull(&at(&ends[1], &most));
        let first = -below(-&least) - 2;
        for multiple in (first..=below(most)).take(4) {
            match (multiple + turns).rem_euclid(4) {
                1 => range = range.hull(&unit(1)),
                3 => range = range.hull(&unit(-1)),
                _ => {}
            }
        }
        whole.meet(&range)
    }

    /// An enclosure of the arctangent, which increases from -π/2 to π/2.
    pub fn atan(&self) -> Enclosure {
        let bits = self.bits() + GUARD_BITS;
        let one = Enclosure::rational(&Rat::ONE, bits);
        Enclosure::from_ends(self.bits(), |round| {
            let value = match self.end(round) {
                Dyadic::Infinity => Enclosure::pi(bits).scaled(&Rat::HALF),
                Dyadic::NegInfinity => Enclosure::pi(bits).scaled(&-Rat::HALF),
                end @ Dyadic::Finite(..) => {
                    // Three halvings of the angle bring its tangent below 1/5.
                    let halved = |t: Enclosure, _| {
                        let secant = t.power(&2.into()).add(&one).power(&Rat::HALF);
                        t.mul(&secant.add(&one).power(&-Rat::ONE))
                    };
                    let t = (0..3).fold(Enclosure::point(end, bits), halved);
                    let square = t.power(&2.into());
                    alternating(t, &square, |k| Rat::new(1 - 2 * k, 2 * k + 1)).scaled(&8.into())
                }
            };
            value.end(round).clone()
        })
    }

    /// An enclosure of erfc, which decreases from 2 to 0.
    pub fn erfc(&self) -> Enclosure {
        let number = |value: i64| Enclosure::rational(&value.into(), self.bits());
        let range = Enclosure::from_ends(self.bits(), |round| {
            let value = match self.end(round.opposite()) {
                x if x.sign().is_lt() => {
                    number(2).add(&erfc_of_positive(&x.neg(), self.bits()).neg())
                }
                x => erfc_of_positive(x, self.bits()),
            };
            value.end(round).clone()
        });
        range.meet(&number(0).hull(&number(2)))
    }
}

/// An enclosure of erfc(x), for x ≥ 0, to about `wanted` bits.
fn erfc_of_positive(x: &Dyadic, wanted: u32) -> Enclosure {
    if matches!(x, Dyadic::Infinity) {
        return Enclosure::zero(wanted);
    }

    let wanted = wanted + GUARD_BITS;
    let square = x.mul(x, wanted, Round::Up);
    // The least term of the asymptotic series is near exp(-x²). Where that is too large, the power
    // series is summed, which loses twice as many bits to cancellation.
    let is_far = square.compare(&Dyadic::integer(wanted.into())).is_gt();
    let bits = if is_far {
        wanted
    } else {
        wanted + (3 << square.top().clamp(0, 20))
    };

    let (x, root) = (
        Enclosure::point(x, bits),
        Enclosure::pi(bits).power(&-Rat::HALF),
    );
    let square = x.power(&2.into());
    if is_far {
        let lead = square.neg().exp().mul(&x.power(&-Rat::ONE)).mul(&root);
        alternating(lead, &square.power(&-Rat::ONE), |k| Rat::new(1 - 2 * k, 2))
    } else {
        let erf = alternating(x, &square, |k| Rat::new(1 - 2 * k, k * (2 * k + 1)));
        Enclosure::rational(&Rat::ONE, bits).add(&erf.mul(&root).scaled(&Rat::from(-2)))
    }
}
