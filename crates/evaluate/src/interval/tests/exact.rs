//! Where a number passes between exact and enclosed, it stays true.

use pinsker_kernel::language::Branch;
use rug::ops::Pow;
use rug::{Float, Integer, Rational};

use super::{Bits, Member, check, holds};
use crate::interval::{Certified, Interval, Real, with_precision};

fn exact(text: &str) -> Certified {
    Certified::Exact(text.parse().unwrap())
}

#[test]
fn mixed_arithmetic_contains_the_exact_result() {
    fn property(bits: Bits, a: Member, b: Member, kinds: u8, power: i8) -> bool {
        let (x, y, power) = (a.0.clone(), b.0.clone(), i32::from(power));
        with_precision(bits.0, || {
            let kind = |member: &Member, is_exact| {
                if is_exact {
                    Certified::rational(&member.0)
                } else {
                    Certified::Within(member.interval())
                }
            };
            let (a, b) = (kind(&a, kinds & 1 == 0), kind(&b, kinds & 2 == 0));
            let has = |result: Certified, value: Rational| {
                let [lo, hi] = result.float_bounds();
                holds(&result.interval(), &value)
                    && lo <= value
                    && value <= hi
                    && result.sign().is_none_or(|sign| sign == value.cmp0())
            };
            has(a.sub(&b), x.clone() - &y)
                && has(a.mul(&b), x.clone() * &y)
                && (y == 0 || has(a.div(&b), x.clone() / &y))
                && has(a.abs(), x.clone().abs())
                && has(a.max(&b), x.clone().max(y.clone()))
                && has(a.up_to(&b), x.clone())
                && has(a.up_to(&b), y)
                && (a.may_be_integer() || !x.is_integer())
                && ((x == 0 && power < 0) || has(a.powi(power.into()), x.pow(power)))
        })
    }
    check(property as fn(_, _, _, _, _) -> _);
}

#[test]
fn what_has_no_value_has_no_bound() {
    let straddling = exact("-1").up_to(&exact("1"));
    let undefined = [
        exact("0").div(&exact("0")),
        exact("0").div(&straddling),
        exact("0").powi(-1),
        exact("-4").sqrt(),
        exact("0").lambert(Branch::Lower),
    ];
    for value in undefined {
        assert_eq!(value.float_bounds(), [f64::NEG_INFINITY, f64::INFINITY]);
    }
    let [nan, zero, infinity] = [f64::NAN, 0.0, f64::INFINITY].map(|end| Float::with_val(9, end));
    for (lo, hi) in [
        (&nan, &zero),
        (&zero, &nan),
        (&infinity, &infinity),
        (&-infinity.clone(), &-infinity.clone()),
    ] {
        let interval = Interval::new(lo.clone(), hi.clone());
        assert!(*interval.lo() == -infinity.clone() && *interval.hi() == infinity);
    }
}

#[test]
fn unbounded_operands_keep_their_products() {
    let ends = [f64::NEG_INFINITY, -2.0, 0.0, 3.0, f64::INFINITY];
    let ranges = || (0..4).flat_map(|i| (i.max(1)..5).map(move |j| (ends[i], ends[j])));
    for (a, b) in ranges().flat_map(|a| ranges().map(move |b| (a, b))) {
        let [first, second] =
            [a, b].map(|(lo, hi)| Interval::new(Float::with_val(9, lo), Float::with_val(9, hi)));
        for (x, y) in [(a.0, b.0), (a.0, b.1), (a.1, b.0), (a.1, b.1)] {
            let [x, y] = [x, y].map(|end| Rational::from_f64(end.clamp(-1e9, 1e9)).unwrap());
            assert!(
                holds(&first.mul(&second), &(x.clone() * &y))
                    && (y == 0 || holds(&first.div(&second), &(x / y))),
                "{a:?} {b:?}"
            );
        }
    }
}

#[test]
fn binomials_hold_the_whole_numbers() {
    for (n, k) in [
        (0u32, 0u32),
        (5, 2),
        (9, 7),
        (2500, 1100),
        (2500, 1400),
        (2002, 1001),
    ] {
        let binomial = Certified::binomial(n.into(), k.into());
        assert!(
            holds(&binomial.interval(), &Integer::from(n).binomial(k)) && binomial.is_accurate(50),
            "{n} {k}"
        );
    }
}

#[test]
fn ends_that_are_computed_side_by_side_keep_their_order_and_their_precision() {
    let third = with_precision(100_000, || {
        Interval::rational(&1.into()).div(&Interval::rational(&3.into()))
    });
    assert!(holds(&third, &Rational::from((1, 3))) && Certified::Within(third).is_accurate(99_990));
}

#[test]
fn accuracy_is_relative_to_the_least_size() {
    let of = |lo, hi| exact(lo).up_to(&exact(hi));
    assert!(of("16", "17").is_accurate(4) && of("-17", "-16").is_accurate(4));
    assert!(
        !of("15", "16").is_accurate(4)
            && !of("0", "1").is_accurate(0)
            && !of("-1", "1").is_accurate(0)
    );
}

/// The shortcuts for narrow and for slight arguments, at the edges of where they apply.
#[test]
fn narrow_intervals_keep_both_ends() {
    for (bits, centre, halvings) in [8, 40, 200]
        .into_iter()
        .flat_map(|bits| (0..110u32).flat_map(move |k| [0, 1, 1000].map(|c| (bits, c, k))))
    {
        let radius = Rational::from((5, 7)) >> halvings;
        let [below, above]: [Rational; 2] = [centre - radius.clone(), centre + radius];
        for ends in [
            [&below, &above],
            [&below, &below],
            [&above, &above],
            [&above, &(above.clone() + 3u8)],
            [&(below.clone() - 3u8), &below],
        ] {
            let interval = with_precision(bits, || {
                Interval::rational(ends[0]).hull(&Interval::rational(ends[1]))
            });
            let (exp, log) = with_precision(bits, || (interval.exp(), interval.log()));
            for end in [interval.lo(), interval.hi()].map(|end| Float::with_val(500, end)) {
                assert!(
                    holds(&exp, &end.clone().exp()) && (end <= 0 || holds(&log, &end.ln())),
                    "{interval:?}"
                );
            }
        }
    }
}

#[test]
fn lambert_holds_both_ends_of_a_wide_argument_and_keeps_to_its_branch() {
    let image = |w: &Rational| Interval::rational(w).mul(&Interval::rational(w).exp());
    for (bits, centre, halvings) in [64, 700, 5000].into_iter().flat_map(|bits| {
        [-40, -12, -9, -7, -4, 1, 30]
            .into_iter()
            .flat_map(move |c| [0u32, 2, 4, 9, 50].map(|k| (bits, c, k)))
    }) {
        let (branch, direction) = if centre < -8 {
            (Branch::Lower, -1)
        } else {
            (Branch::Principal, 1)
        };
        let ends = [
            Rational::from((centre, 8)),
            Rational::from((centre, 8)) + (Rational::from(direction) >> halvings),
        ];
        let w = with_precision(bits, || {
            image(&ends[0]).hull(&image(&ends[1])).lambert(branch)
        });
        assert!(ends.iter().all(|end| holds(&w, end)), "{ends:?}");
        assert!(
            halvings < 50 || Certified::Within(w).is_accurate(40),
            "{ends:?}"
        );
    }
}
