//! The laws of the arithmetic, at random precisions down to 2 bits and near singular points.

mod exact;
mod printing;
mod values;

use pinsker_kernel::language::Branch;
use pinsker_kernel::real::bounds::Enclosure;
use quickcheck::{Arbitrary, Gen, QuickCheck, Testable};
use rug::ops::Pow;
use rug::{Float, Rational};

use super::{Certified, Interval, Number, Real, Value, from_rug, to_rug, with_precision};

/// Far above any precision under test, so that the reference's own rounding cannot matter.
const REFERENCE_BITS: u32 = 3000;

fn check(property: impl Testable) {
    QuickCheck::new()
        .rng(Gen::from_size_and_seed(100, 34))
        .tests(600)
        .quickcheck(property);
}

#[derive(Clone, Debug)]
struct Bits(u32);

impl Arbitrary for Bits {
    fn arbitrary(g: &mut Gen) -> Bits {
        Bits(2 + u32::arbitrary(g) % if bool::arbitrary(g) { 12 } else { 300 })
    }
}

/// A small fraction, or one within 2^-k of 0, 1 or -1.
#[derive(Clone, Debug)]
struct Point(Rational);

impl Arbitrary for Point {
    fn arbitrary(g: &mut Gen) -> Point {
        let fraction = Rational::from((i16::arbitrary(g) % 200, 1 + u8::arbitrary(g) % 40));
        Point(match u8::arbitrary(g) % 4 {
            0 => (fraction >> u32::from(u8::arbitrary(g))) + i8::arbitrary(g) % 2,
            _ => fraction,
        })
    }
}

/// An interval, and a point that it contains.
#[derive(Clone, Debug)]
struct Member(Rational, [Rational; 2]);

impl Arbitrary for Member {
    fn arbitrary(g: &mut Gen) -> Member {
        let point = Point::arbitrary(g).0;
        let mut reach = || match u8::arbitrary(g) % 3 {
            0 => Rational::new(),
            1 => Point::arbitrary(g).0.abs() >> (u32::arbitrary(g) % 60),
            _ => Point::arbitrary(g).0.abs(),
        };
        let ends = [point.clone() - reach(), point.clone() + reach()];
        Member(point, ends)
    }
}

impl Member {
    fn interval(&self) -> Interval {
        Interval::rational(&self.1[0]).hull(&Interval::rational(&self.1[1]))
    }

    fn kernel(&self, bits: u32) -> Enclosure {
        Enclosure::of_range(
            &pinsker_kernel::language::Range::closed(from_rug(&self.1[0]), from_rug(&self.1[1])),
            bits,
        )
    }

    fn float(&self) -> Float {
        Float::with_val(REFERENCE_BITS, &self.0)
    }
}

fn holds<T>(interval: &Interval, value: &T) -> bool
where
    Float: PartialOrd<T>,
{
    interval.lo() <= value && interval.hi() >= value
}

fn kernel_holds<T: PartialOrd<Rational>>(enclosure: &Enclosure, value: &T) -> bool {
    let (lo, hi) = enclosure.ends();
    lo.is_none_or(|lo| *value >= to_rug(&lo)) && hi.is_none_or(|hi| *value <= to_rug(&hi))
}

#[test]
fn arithmetic_contains_the_exact_result() {
    fn property(bits: Bits, a: Member, b: Member, power: i8) -> bool {
        let (x, y, power) = (a.0.clone(), b.0.clone(), i32::from(power % 9));
        with_precision(bits.0, || {
            let (a, b) = (a.interval(), b.interval());
            holds(&a.add(&b), &(x.clone() + &y))
                && holds(&a.sub(&b), &(x.clone() - &y))
                && holds(&a.mul(&b), &(x.clone() * &y))
                && (y == 0 || holds(&a.div(&b), &(x.clone() / &y)))
                && holds(&a.abs(), &x.clone().abs())
                && holds(&a.max(&b), &x.clone().max(y))
                && ((x == 0 && power < 0) || holds(&a.powi(power.into()), &x.pow(power)))
        })
    }
    check(property as fn(_, _, _, _) -> _);
}

#[test]
fn functions_contain_the_value_at_a_higher_precision() {
    fn property(bits: Bits, a: Member) -> bool {
        with_precision(bits.0, || {
            let interval = a.interval();
            holds(&interval.exp(), &a.float().exp())
                && holds(
                    &Value::Finite(Certified::Within(interval.clone()))
                        .erf()
                        .finite()
                        .unwrap()
                        .interval(),
                    &Float::with_val(700, &a.0).erf(),
                )
                && (a.0 <= 0
                    || (holds(&interval.log(), &a.float().ln())
                        && holds(&interval.sqrt(), &a.float().sqrt())))
        })
    }
    check(property as fn(_, _) -> _);
}

#[test]
fn a_rational_power_contains_the_exact_root() {
    fn property(bits: Bits, base: Point, numer: i8, degree: u8) -> bool {
        let (root, numer, degree) = (
            base.0.abs() + Rational::from((1, 7)),
            i32::from(numer % 6),
            1 + i32::from(degree % 90),
        );
        let power = with_precision(bits.0, || {
            let base = Certified::rational(&root.clone().pow(degree));
            base.pow(&Certified::rational(&(numer, degree).into()))
                .interval()
                .into_owned()
        });
        holds(&power, &root.pow(numer))
    }
    check(property as fn(_, _, _, _) -> _);
}

#[test]
fn lambert_inverts_w_exp_w_on_both_branches() {
    fn property(bits: Bits, w: Point) -> bool {
        let (w, branch) = (
            w.0.clone(),
            if w.0 >= -1 {
                Branch::Principal
            } else {
                Branch::Lower
            },
        );
        let inverse = with_precision(bits.0 + 20, || {
            Interval::rational(&w)
                .mul(&Interval::rational(&w).exp())
                .lambert(branch)
        });
        let ordinary = (w.clone() + 1u8).abs() > 0.1;
        holds(&inverse, &w) && (!ordinary || Float::with_val(64, inverse.hi() - inverse.lo()) < 0.1)
    }
    check(property as fn(_, _) -> _);
}

#[test]
fn the_kernels_bounds_contain_the_results_of_mpfr() {
    fn property(bits: Bits, a: Member, b: Member, numer: i8, denom: u8) -> bool {
        let (x, y, bits) = (a.kernel(bits.0), b.kernel(bits.0), bits.0);
        let exponent = Rational::from((numer % 9, 1 + denom % 4));
        let power = || match exponent.numer().to_i32().filter(|_| exponent.is_integer()) {
            Some(whole) => kernel_holds(&x.power(&from_rug(&exponent)), &a.0.clone().pow(whole)),
            // The root may be rational, so the check is made on its power.
            None => {
                let (lo, hi) = x.power(&from_rug(&exponent)).ends();
                let (target, degree) = (
                    a.0.clone().pow(exponent.numer().to_i32_wrapping()),
                    exponent.denom().to_i32_wrapping(),
                );
                lo.is_none_or(|lo| !lo.is_positive() || to_rug(&lo).pow(degree) <= target)
                    && hi.is_none_or(|hi| to_rug(&hi).pow(degree) >= target)
            }
        };
        kernel_holds(&x.add(&y), &(a.0.clone() + &b.0))
            && kernel_holds(&x.mul(&y), &(a.0.clone() * &b.0))
            && kernel_holds(&x.abs(), &a.0.clone().abs())
            && kernel_holds(&x.exp(), &a.float().exp())
            && kernel_holds(
                &Enclosure::pi(bits),
                &Float::with_val(REFERENCE_BITS, rug::float::Constant::Pi),
            )
            && (a.0 <= 0 || kernel_holds(&x.log(), &a.float().ln()))
            && (a.0 == 0 || (a.0 < 0 && !exponent.is_integer()) || power())
    }
    check(property as fn(_, _, _, _, _) -> _);
}

#[test]
fn the_kernels_bounds_are_tight() {
    fn property(bits: Bits, x: Point) -> bool {
        let (x, bits) = (
            Enclosure::rational(&from_rug(&(x.0.abs() + 2u8)), bits.0 + 20),
            bits.0,
        );
        [
            x.exp(),
            x.log(),
            x.power(&pinsker_kernel::exact::Rat::new(-2, 3)),
        ]
        .iter()
        .all(|value| match value.ends() {
            (Some(lo), Some(hi)) => to_rug(&(&hi - &lo)) << bits <= to_rug(&lo),
            _ => false,
        })
    }
    check(property as fn(_, _) -> _);
}

#[test]
fn decimal_ends_are_rounded_outward() {
    fn property(x: Point, scale: i8, digits: u8, enclosed: bool) -> bool {
        let value = x.0 * Rational::from(10).pow(i32::from(scale));
        let number = Value::Finite(if enclosed {
            Certified::Within(Interval::rational(&value))
        } else {
            Certified::Exact(value.clone())
        });
        let number = Number::between(&number, &number, 1 + usize::from(digits % 16));
        let read = |text: String| to_rug(&pinsker_kernel::language::parse_rational(&text).unwrap());
        read(number.lo()) <= value && value <= read(number.hi()) && number.is_accurate()
    }
    check(property as fn(_, _, _, _) -> _);
}

#[test]
fn the_traps_of_mpfr_are_avoided() {
    let exact = |n: i64| Interval::rational(&n.into());
    let zero = exact(1).sub(&exact(1));
    assert!(zero.lo().is_sign_positive(), "1 - 1 rounded down is -0");
    for undefined in [
        exact(1).div(&zero),
        exact(-1).log(),
        exact(-1).sqrt(),
        exact(-1).log().max(&exact(5)).neg().powi(3),
    ] {
        assert!(
            undefined.lo().is_infinite(),
            "{undefined:?} claims a lower bound"
        );
    }
    let underflow = exact(-1_000_000_000_000).exp();
    assert!(underflow.lo().is_zero() && *underflow.hi() > 0);
}
