//! Every rounding goes its own way, against exact arithmetic and MPFR.

use std::cmp::Ordering;

use fastrand::Rng;
use num_bigint::BigInt;
use pinsker_evaluate::interval::{from_rug, to_rug};
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Branch, Range};
use pinsker_kernel::real::bounds::dyadic::Dyadic::{self, Finite, Infinity, NegInfinity};
use pinsker_kernel::real::bounds::dyadic::Round::{self, Down, Up};
use pinsker_kernel::real::bounds::{Enclosure, elementary};
use rug::ops::Pow;
use rug::{Float, Rational};

fn exact(number: &Dyadic) -> Rational {
    to_rug(&number.to_rat().unwrap())
}

fn draw(rng: &mut Rng) -> Dyadic {
    let mantissa = [
        rng.i64(-9..10),
        rng.i64(..) >> rng.u32(..64),
        (1 << 50) + rng.i64(-2..3),
    ][rng.usize(..3)];
    let length = BigInt::from(mantissa).bits() as i64;
    Finite(
        mantissa.into(),
        [rng.i64(-3..5), rng.i64(-150..7)][rng.usize(..2)] - length,
    )
}

/// The two bounds hold `value`, and are within a few units of the last place of `size`.
#[track_caller]
fn assert_brackets(bound: impl Fn(Round) -> Dyadic, value: &Rational, size: &Rational, bits: u32) {
    let (lo, hi) = (exact(&bound(Down)), exact(&bound(Up)));
    assert!(
        lo <= *value && *value <= hi && (hi.clone() - &lo) << bits <= size.clone().abs() * 64u8,
        "{lo} and {hi} for {value}"
    );
}

#[test]
fn arithmetic_and_functions_are_bracketed() {
    let mut rng = Rng::with_seed(34);
    for _ in 0..1500 {
        let (a, b, bits) = (
            draw(&mut rng),
            draw(&mut rng),
            [rng.u32(4..12), rng.u32(12..130)][rng.usize(..2)],
        );
        let (x, y) = (exact(&a), exact(&b));
        let near = |bound: &dyn Fn(Round) -> Dyadic, value: Rational| {
            assert_brackets(bound, &value, &value, bits)
        };
        assert_eq!(a.compare(&b), x.cmp(&y));
        assert_brackets(
            |round| a.add(&b, bits, round),
            &(x.clone() + &y),
            &(x.clone().abs() + y.clone().abs()),
            bits,
        );
        near(&|round| a.mul(&b, bits, round), x.clone() * &y);
        near(
            &|round| elementary::exp(&a, bits, round),
            Float::with_val(900, &x).exp().to_rational().unwrap(),
        );
        if x > 0 {
            near(&|round| a.recip(bits, round), x.clone().recip());
            near(&|round| a.power(5, bits + 2, round), x.clone().pow(5));
            near(
                &|round| a.sqrt(bits, round),
                Float::with_val(900, &x).sqrt().to_rational().unwrap(),
            );
            near(
                &|round| elementary::log(&a, bits, round),
                Float::with_val(900, &x).ln().to_rational().unwrap(),
            );
        }
    }
}

/// The slack of a series shows only when its guard bits are all 0 or all 1, so these are searched
/// for.
#[test]
fn series_are_bracketed_where_rounding_leaves_no_room() {
    let mut rng = Rng::with_seed(34);
    for _ in 0..600 {
        let (bits, target) = (
            rng.u32(8..100),
            Float::with_val(7, rng.f64() * [0.02, 0.4, 3.0, 60.0][rng.usize(..4)] + 1e-3),
        );
        let dyadic = |value: Float| {
            let (mantissa, exponent) = value.to_integer_exp().unwrap();
            Finite(mantissa.to_string().parse().unwrap(), exponent.into())
        };
        for nudge in [-1, 1] {
            let nudged = |value: Float| value + (Float::with_val(9, nudge) >> 200u32);
            let (above_one, sign) = (
                Float::with_val(300, Float::with_val(7, target.exp_m1_ref())) + 1u8,
                if rng.bool() { 1 } else { -1 },
            );
            let (x, y) = (
                nudged(above_one.ln()),
                nudged((Float::with_val(300, &target) * sign as f64).exp()),
            );
            let (exp, log) = (
                Float::with_val(900, x.exp_ref()).to_rational().unwrap(),
                Float::with_val(900, y.ln_ref()).to_rational().unwrap(),
            );
            assert_brackets(
                |round| elementary::exp(&dyadic(x.clone()), bits, round),
                &exp,
                &exp,
                bits,
            );
            assert_brackets(
                |round| elementary::log(&dyadic(y.clone()), bits, round),
                &log,
                &log,
                bits,
            );
        }
    }
    let pi = Float::with_val(900, rug::float::Constant::Pi)
        .to_rational()
        .unwrap();
    (4..400).for_each(|bits| assert_brackets(|round| elementary::pi(bits, round), &pi, &pi, bits));
}

#[test]
fn overflow_and_underflow_saturate_outward() {
    let power = |sign: i64, exponent| Finite(sign.into(), exponent);
    for (sign, exponent) in [(1, 1 << 51), (-1, 1 << 51), (1, -1 << 51), (-1, -1 << 51)] {
        let [lo, hi] = [Down, Up].map(|round| Dyadic::rounded(sign.into(), exponent, 8, round));
        assert!(
            lo.compare(&power(sign, exponent)).is_lt()
                && hi.compare(&power(sign, exponent)).is_gt(),
            "{lo:?} {hi:?}"
        );
        assert!(!matches!(lo, Infinity) && !matches!(hi, NegInfinity));
    }
    let unchanged = |number: Dyadic| {
        let Finite(mantissa, exponent) = number.clone() else {
            return false;
        };
        Dyadic::rounded(mantissa, exponent, 64, Down)
            .compare(&number)
            .is_eq()
    };
    assert!(unchanged(power(1 << 40, 1 << 46)) && unchanged(power(1 << 40, -1 << 46)));
    assert!(
        Dyadic::rounded(1.into(), 1 << 50, 8, Down)
            .compare(&power(1, 1 << 50))
            .is_le()
    );
    let (huge, exp) = (power(1, 60), |x: &Dyadic, round| {
        elementary::exp(x, 8, round)
    });
    assert!(matches!(
        (exp(&huge, Down), exp(&huge, Up)),
        (Finite(..), Infinity)
    ));
    assert_eq!(
        [Down, Up].map(|round| exp(&huge.neg(), round).sign()),
        [Ordering::Equal, Ordering::Greater]
    );
    assert!(matches!(
        elementary::log(&Dyadic::ZERO, 8, Down),
        NegInfinity
    ));
}

#[test]
fn intervals_of_every_sign_and_extent_hold_their_results() {
    let ranges = [
        "(-inf,inf)",
        "(-inf,-2]",
        "(-inf,0]",
        "[-3,-1/3]",
        "[-3,0]",
        "[-3,2]",
        "[-1/3,5]",
        "[0,0]",
        "[0,2]",
        "[1/3,2]",
        "[0,inf)",
        "[-1,inf)",
    ];
    let points = [-999, -9, -6, -3, -1, 0, 1, 3, 6, 15, 999].map(|n| Rat::new(n, 3));
    let members = || {
        ranges
            .iter()
            .map(|text| Range::parse(text).unwrap())
            .flat_map(|range| {
                points
                    .iter()
                    .filter(|point| range.contains(point))
                    .map(|point| (Enclosure::of_range(&range, 20), to_rug(point)))
                    .collect::<Vec<_>>()
            })
    };
    let holds = |enclosure: Enclosure, value: Rational| {
        let ((lo, hi), signs) = (enclosure.ends(), enclosure.signs());
        let has_sign = signs.0 <= value.cmp0()
            && value.cmp0() <= signs.1
            && !(enclosure.excludes_zero() && value == 0);
        let has_kind =
            (!enclosure.is_positive() || value > 0) && (!enclosure.is_zero() || value == 0);
        has_sign
            && has_kind
            && lo.is_none_or(|lo| to_rug(&lo) <= value)
            && hi.is_none_or(|hi| value <= to_rug(&hi))
    };
    for (a, x) in members() {
        assert!(
            members()
                .all(|(b, y)| holds(a.mul(&b), x.clone() * &y)
                    && holds(a.add(&b.neg()), x.clone() - y)),
            "{a:?}"
        );
        assert!(
            (-3..5).all(
                |n| (x == 0 && n < 0) || holds(a.power(&i64::from(n).into()), x.clone().pow(n))
            ),
            "{a:?}"
        );
        assert!(
            holds(a.abs(), x.clone().abs())
                && (x <= 0 || holds(a.log(), Float::with_val(99, &x).ln().to_rational().unwrap()))
        );
    }
    for (n, exponent) in (-255..0i64).flat_map(|n| [3, 5, 7i32].map(|exponent| (n, exponent))) {
        assert!(holds(
            Enclosure::rational(&n.into(), 8).power(&i64::from(exponent).into()),
            Rational::from(n).pow(exponent)
        ));
    }
    for exponent in [4_000_000i64, 4_000_001] {
        let exact = Float::with_val(200, Rational::from((-10_001, 10_000)))
            .pow(exponent)
            .to_rational()
            .unwrap();
        assert!(holds(
            Enclosure::rational(&Rat::new(-10_001, 10_000), 80).power(&exponent.into()),
            exact
        ));
    }
}

/// The bounds are checked by the defining equation in MPFR, and must be narrow.
#[test]
fn lambert_is_bracketed_on_both_branches() {
    let mut rng = Rng::with_seed(34);
    for case in 0..400 {
        let branch = [Branch::Principal, Branch::Lower][case % 2];
        // From next to the branch point out to about ±100.
        let distance = Float::with_val(600, rng.f64() * 18.0 - 13.0).exp();
        let w = if branch == Branch::Principal {
            distance - 1u8
        } else {
            -distance - 1u8
        };
        let z = from_rug(&(w.clone().exp() * &w).to_rational().unwrap());
        let (Some(lo), Some(hi)) = Enclosure::rational(&z, 128).lambert(branch).ends() else {
            panic!("{w}")
        };
        assert!(to_rug(&lo) <= w && w <= to_rug(&hi), "{w}");
        assert!(to_rug(&(hi - lo)) < 1e-25, "{w}");
    }
}

/// Each enclosure of a range holds MPFR's value at points of it, and that of a point is narrow.
#[test]
fn circular_functions_and_erfc_are_bracketed() {
    type Pair = (fn(&Enclosure) -> Enclosure, fn(Float) -> Float);
    let functions: [Pair; 4] = [
        (|angle| angle.sine(0), Float::sin),
        (|angle| angle.sine(1), Float::cos),
        (Enclosure::atan, Float::atan),
        (Enclosure::erfc, Float::erfc),
    ];
    let mut rng = Rng::with_seed(34);
    for (ours, theirs) in functions.into_iter().cycle().take(800) {
        let start = draw(&mut rng).to_rat().unwrap();
        let width = Rat::new(rng.i64(0..3) * rng.i64(0..40), 10);
        let range = Range::closed(start.clone(), &start + &width);
        let (Some(lo), Some(hi)) = ours(&Enclosure::of_range(&range, 128)).ends() else {
            panic!("{range}")
        };
        for tenths in 0..=10 {
            let point = &start + &width * Rat::new(tenths, 10);
            let value = theirs(Float::with_val(2000, to_rug(&point)));
            assert!(to_rug(&lo) <= value && value <= to_rug(&hi), "{range}");
        }
        assert!(!width.is_zero() || to_rug(&(hi - lo)) < 1e-25, "{range}");
    }
}
