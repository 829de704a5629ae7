//! Closed intervals of MPFR numbers, rounded outward.

use std::cell::Cell;
use std::cmp::Ordering;

use rug::float::Round::{self, Down, Up};
use rug::float::{Constant, Special};
use rug::ops::{AssignRound, Pow};
use rug::{Float, Rational};

use crate::processor::parallel::on_all_cores;

thread_local!(static PRECISION: Cell<u32> = const { Cell::new(64) });

/// The bits that results have on this thread.
pub fn precision() -> u32 {
    PRECISION.get()
}

pub fn with_precision<T>(bits: u32, job: impl FnOnce() -> T) -> T {
    let outer = PRECISION.replace(bits);
    let result = job();
    PRECISION.set(outer);
    result
}

/// The lower and the upper end, side by side when one takes longer than waking a thread.
pub(super) fn both_ends<T: Send>(end: impl Fn(Round) -> T + Sync) -> [T; 2] {
    match precision() {
        bits @ 100_000.. => on_all_cores(|| {
            rayon::join(
                || with_precision(bits, || end(Down)),
                || with_precision(bits, || end(Up)),
            )
        })
        .into(),
        _ => [end(Down), end(Up)],
    }
}

/// An enclosure of a real number. An infinite end only means that no bound is known on that side.
#[derive(Clone, Debug)]
pub struct Interval {
    lo: Float,
    hi: Float,
}

pub(super) fn rounded<T>(value: T, round: Round) -> Float
where
    Float: AssignRound<T, Round = Round, Ordering = Ordering>,
{
    Float::with_val_round(precision(), value, round).0
}

impl Interval {
    /// NaN, which MPFR gives outside a domain and for `0 * inf`, becomes a missing bound.
    pub(super) fn new(mut lo: Float, mut hi: Float) -> Interval {
        if lo.is_nan()
            || hi.is_nan()
            || (lo.is_infinite() && lo > 0)
            || (hi.is_infinite() && hi < 0)
        {
            return Interval::entire();
        }
        for end in [&mut lo, &mut hi].into_iter().filter(|end| end.is_zero()) {
            end.abs_mut();
        }
        Interval { lo, hi }
    }

    pub fn entire() -> Interval {
        Interval {
            lo: Float::with_val(2, Special::NegInfinity),
            hi: Float::with_val(2, Special::Infinity),
        }
    }

    /// One correctly rounded result and its ternary value give both ends.
    pub(super) fn around<T>(value: T) -> Interval
    where
        Float: AssignRound<T, Round = Round, Ordering = Ordering>,
    {
        let (lo, direction) = Float::with_val_round(precision(), value, Down);
        let mut hi = lo.clone();
        if direction.is_ne() {
            hi.next_up();
        }
        Interval::new(lo, hi)
    }

    pub fn rational(value: &Rational) -> Interval {
        Interval::around(value)
    }

    pub(super) fn point(value: &Float) -> Interval {
        Interval::new(value.clone(), value.clone())
    }

    pub fn pi() -> Interval {
        Interval::around(Constant::Pi)
    }

    pub(super) fn log_factorial(n: u64) -> Interval {
        Interval::around(Float::with_val(66, u128::from(n) + 1).ln_gamma_ref())
    }

    pub fn lo(&self) -> &Float {
        &self.lo
    }

    pub fn hi(&self) -> &Float {
        &self.hi
    }

    pub(super) fn end(&self, round: Round) -> &Float {
        if round == Down { &self.lo } else { &self.hi }
    }

    pub(super) fn from_ends(end: impl Fn(Round) -> Float + Sync) -> Interval {
        let [lo, hi] = both_ends(end);
        Interval::new(lo, hi)
    }

    /// The sign, if it is certain.
    pub fn sign(&self) -> Option<Ordering> {
        self.lo.cmp0().filter(|sign| Some(*sign) == self.hi.cmp0())
    }

    /// The least interval that contains both.
    pub fn hull(&self, other: &Interval) -> Interval {
        Interval::new(
            rounded(self.lo.min_ref(&other.lo), Down),
            rounded(self.hi.max_ref(&other.hi), Up),
        )
    }

    pub fn neg(&self) -> Interval {
        Interval::new(-self.hi.clone(), -self.lo.clone())
    }

    pub fn add(&self, other: &Interval) -> Interval {
        Interval::from_ends(|round| rounded(self.end(round) + other.end(round), round))
    }

    pub fn sub(&self, other: &Interval) -> Interval {
        Interval::from_ends(|round| rounded(self.end(round) - other.end(round.reverse()), round))
    }

    pub fn mul(&self, other: &Interval) -> Interval {
        if self.lo >= 0 && other.lo >= 0 {
            return Interval::from_ends(|round| rounded(self.end(round) * other.end(round), round));
        }
        match (self.sign(), other.sign()) {
            (Some(Ordering::Less), Some(_)) => self.neg().mul(other).neg(),
            (Some(_), Some(Ordering::Less)) => self.mul(&other.neg()).neg(),
            _ => self.over_corners(other, |a, b, round| rounded(a * b, round)),
        }
    }

    pub fn div(&self, other: &Interval) -> Interval {
        match other.sign() {
            Some(Ordering::Greater) if self.lo >= 0 => Interval::from_ends(|round| {
                rounded(self.end(round) / other.end(round.reverse()), round)
            }),
            Some(Ordering::Less | Ordering::Greater) => {
                self.over_corners(other, |a, b, round| rounded(a / b, round))
            }
            _ => Interval::entire(),
        }
    }

    /// The hull of the values at the four corners, for an operation that is monotone in each
    /// operand.
    fn over_corners(
        &self,
        other: &Interval,
        operation: impl Fn(&Float, &Float, Round) -> Float + Sync,
    ) -> Interval {
        Interval::from_ends(|round| {
            let corners = [(Down, Down), (Down, Up), (Up, Down), (Up, Up)];
            let values = corners
                .into_iter()
                .map(|(a, b)| operation(self.end(a), other.end(b), round));
            // MPFR's own min and max drop NaN, which must survive here.
            let outer = |a: Float, b: Float| {
                if a.is_nan() || (!b.is_nan() && (a < b) == (round == Down)) {
                    a
                } else {
                    b
                }
            };
            values.reduce(outer).expect("there are four corners")
        })
    }

    pub fn abs(&self) -> Interval {
        self.max(&self.neg()).max(&Interval::point(&Float::new(2)))
    }

    pub fn max(&self, other: &Interval) -> Interval {
        Interval::from_ends(|round| rounded(self.end(round).max_ref(other.end(round)), round))
    }

    pub fn powi(&self, exponent: i64) -> Interval {
        let size = exponent.unsigned_abs();
        let base = if size.is_multiple_of(2) {
            self.abs()
        } else {
            self.clone()
        };
        let power = Interval::from_ends(|round| rounded(base.end(round).pow(size), round));
        if exponent < 0 {
            Interval::around(1).div(&power)
        } else {
            power
        }
    }

    pub fn sqrt(&self) -> Interval {
        Interval::from_ends(|round| rounded(self.end(round).sqrt_ref(), round))
    }

    /// One logarithm is enough for a narrow interval, since log(hi) <= log(lo) + (hi-lo)/lo.
    pub fn log(&self) -> Interval {
        let growth = rounded(rounded(&self.hi - &self.lo, Up) / &self.lo, Up);
        if self.lo > 0 && is_tiny(&growth) {
            let at_lo = Interval::around(self.lo.ln_ref());
            return Interval::new(at_lo.lo, rounded(&at_lo.hi + &growth, Up));
        }
        Interval::from_ends(|round| rounded(self.end(round).ln_ref(), round))
    }

    /// One exponential is enough for a narrow interval, since exp(d) <= 1 + 2d for d in [0, 1].
    pub fn exp(&self) -> Interval {
        // 1 + x <= exp(x) <= 1 + x + x² for |x| <= 1, which is all the precision holds when x is
        // this small.
        let is_slight = |end: &Float| {
            end.get_exp()
                .is_some_and(|exponent| exponent < -(precision() as i32) / 2)
        };
        if is_slight(&self.lo) && is_slight(&self.hi) {
            let (linear, square) = (
                Interval::around(1).add(self),
                with_precision(32, || self.powi(2)),
            );
            return linear.hull(&linear.add(&square));
        }

        let width = rounded(&self.hi - &self.lo, Up);
        if is_tiny(&width) {
            let at_lo = Interval::exp_of(&self.lo);
            let growth = rounded(&(width * 2u8) + 1u8, Up);
            return Interval::new(at_lo.lo, rounded(&at_lo.hi * &growth, Up));
        }

        Interval::from_ends(|round| rounded(self.end(round).exp_ref(), round))
    }
}

fn is_tiny(size: &Float) -> bool {
    size.is_zero() || size.get_exp().is_some_and(|exponent| exponent < -20)
}
