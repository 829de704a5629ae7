//! Closed intervals with dyadic or infinite ends.

use std::cmp::Ordering;

use super::dyadic::Dyadic;
use super::dyadic::Round::{self, Down, Up};
use super::elementary;
use crate::exact::Rat;
use crate::language::Range;

/// Larger integer exponents go through `exp` and `log`.
const MAX_INTEGER_EXPONENT: i64 = 1 << 20;

/// A closed interval that holds a real number. Each operation rounds outward, to `bits` bits.
#[derive(Clone, Debug)]
pub struct Enclosure {
    lo: Dyadic,
    hi: Dyadic,
    bits: u32,
}

impl Enclosure {
    pub(super) fn from_ends(bits: u32, end: impl Fn(Round) -> Dyadic) -> Enclosure {
        Enclosure {
            lo: end(Down),
            hi: end(Up),
            bits,
        }
    }

    pub(super) fn point(value: &Dyadic, bits: u32) -> Enclosure {
        Enclosure::from_ends(bits, |_| value.clone())
    }

    pub fn bits(&self) -> u32 {
        self.bits
    }

    pub fn zero(bits: u32) -> Enclosure {
        Enclosure::from_ends(bits, |_| Dyadic::ZERO)
    }

    pub fn rational(value: &Rat, bits: u32) -> Enclosure {
        let (numer, denom) = (value.numer(), value.denom());
        Enclosure::from_ends(bits, |round| {
            Dyadic::quotient(&numer, &denom, 0, bits, round)
        })
    }

    /// An interval that holds the closure of a range.
    pub fn of_range(range: &Range, bits: u32) -> Enclosure {
        Enclosure::from_ends(bits, |round| {
            match if round == Down {
                range.lower()
            } else {
                range.upper()
            } {
                Some(value) => Dyadic::quotient(&value.numer(), &value.denom(), 0, bits, round),
                None => Dyadic::extreme(round),
            }
        })
    }

    pub fn pi(bits: u32) -> Enclosure {
        Enclosure::from_ends(bits, |round| elementary::pi(bits, round))
    }

    pub(super) fn end(&self, round: Round) -> &Dyadic {
        if round == Down { &self.lo } else { &self.hi }
    }

    /// The lower and the upper end, where they can be written down.
    pub fn ends(&self) -> (Option<Rat>, Option<Rat>) {
        (self.lo.to_rat(), self.hi.to_rat())
    }

    /// The signs of the lower and the upper end.
    pub fn signs(&self) -> (Ordering, Ordering) {
        (self.lo.sign(), self.hi.sign())
    }

    pub fn is_zero(&self) -> bool {
        self.lo.sign().is_eq() && self.hi.sign().is_eq()
    }

    pub fn is_positive(&self) -> bool {
        self.lo.sign().is_gt()
    }

    pub fn excludes_zero(&self) -> bool {
        self.lo.sign().is_gt() || self.hi.sign().is_lt()
    }

    /// The least interval that holds both.
    pub(super) fn hull(&self, other: &Enclosure) -> Enclosure {
        Enclosure::from_ends(self.bits, |round| {
            outermost(self.end(round).clone(), other.end(round).clone(), round)
        })
    }

    /// The common part of two intervals that hold the same number.
    pub(super) fn meet(&self, other: &Enclosure) -> Enclosure {
        Enclosure::from_ends(self.bits, |round| {
            outermost(
                self.end(round).clone(),
                other.end(round).clone(),
                round.opposite(),
            )
        })
    }

    pub fn neg(&self) -> Enclosure {
        Enclosure::from_ends(self.bits, |round| self.end(round.opposite()).neg())
    }

    pub fn add(&self, other: &Enclosure) -> Enclosure {
        Enclosure::from_ends(self.bits, |round| {
            self.end(round).add(other.end(round), self.bits, round)
        })
    }

    pub fn mul(&self, other: &Enclosure) -> Enclosure {
        Enclosure::from_ends(self.bits, |round| {
            let product = |a: &Dyadic, b: &Dyadic| a.mul(b, self.bits, round);
            // With the first factor fixed, the extreme is at the end of `other` that its sign
            // selects.
            let extreme = |a: &Dyadic| {
                product(
                    a,
                    other.end(if a.sign().is_lt() {
                        round.opposite()
                    } else {
                        round
                    }),
                )
            };
            match other.signs() {
                (Ordering::Equal | Ordering::Greater, _) => extreme(self.end(round)),
                (_, Ordering::Equal | Ordering::Less) => extreme(self.end(round.opposite())),
                _ => outermost(extreme(&self.lo), extreme(&self.hi), round),
            }
        })
    }

    pub fn scaled(&self, scale: &Rat) -> Enclosure {
        if *scale == Rat::ONE {
            self.clone()
        } else {
            self.mul(&Enclosure::rational(scale, self.bits))
        }
    }

    pub fn abs(&self) -> Enclosure {
        let lo = outermost(
            outermost(self.lo.clone(), self.hi.neg(), Up),
            Dyadic::ZERO,
            Up,
        );
        Enclosure {
            lo,
            hi: outermost(self.lo.neg(), self.hi.clone(), Up),
            bits: self.bits,
        }
    }

    /// The part where a root or a logarithm is defined.
    pub fn nonnegative_part(&self) -> Enclosure {
        Enclosure::from_ends(self.bits, |round| {
            outermost(self.end(round).clone(), Dyadic::ZERO, Up)
        })
    }

    fn recip(&self) -> Enclosure {
        // 1/x is decreasing on each side of 0, and unbounded near it.
        let straddles = self.lo.sign().is_lt() && self.hi.sign().is_gt();
        Enclosure::from_ends(self.bits, |round| match self.end(round.opposite()) {
            end if straddles || end.sign().is_eq() => Dyadic::extreme(round),
            end => end.recip(self.bits, round),
        })
    }

    /// A rational power. A fractional one is taken on the nonnegative part.
    pub fn power(&self, exponent: &Rat) -> Enclosure {
        if exponent.is_negative() {
            return self.power(&-exponent).recip();
        }

        let bits = self.bits;
        let small = |exponent: &Rat| {
            exponent
                .to_i64()
                .filter(|n| *n <= MAX_INTEGER_EXPONENT)
                .map(i64::unsigned_abs)
        };
        let through_log = |base: &Enclosure| base.log().scaled(exponent).exp();

        match small(exponent) {
            Some(1) => self.clone(),
            Some(n) => {
                // An odd power is increasing. An even one is so on the absolute value.
                let base = if n % 2 == 0 { self.abs() } else { self.clone() };
                Enclosure::from_ends(bits, |round| match base.end(round) {
                    end if end.sign().is_lt() => end.neg().power(n, bits, round.opposite()).neg(),
                    end => end.power(n, bits, round),
                })
            }
            None if exponent.is_even() => through_log(&self.abs()),
            None if exponent.is_integer() => self.power(&(exponent - Rat::ONE)).mul(self),
            // A half-integer power is a whole power of the square root.
            None if small(&(exponent + exponent)).is_some() => {
                let base = self.nonnegative_part();
                Enclosure::from_ends(bits, |round| base.end(round).sqrt(bits, round))
                    .power(&(exponent + exponent))
            }
            None => through_log(self),
        }
    }

    pub fn exp(&self) -> Enclosure {
        Enclosure::from_ends(self.bits, |round| {
            elementary::exp(self.end(round), self.bits, round)
        })
    }

    pub fn log(&self) -> Enclosure {
        Enclosure::from_ends(self.bits, |round| match self.end(round) {
            end if end.sign().is_gt() => elementary::log(end, self.bits, round),
            _ => Dyadic::extreme(round),
        })
    }
}

/// The lesser of two bounds for `Down`, and the greater for `Up`.
fn outermost(a: Dyadic, b: Dyadic, round: Round) -> Dyadic {
    if a.compare(&b).is_lt() == (round == Down) {
        a
    } else {
        b
    }
}
