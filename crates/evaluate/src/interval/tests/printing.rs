//! Only true digits are printed, and a number is called exact or accurate only if it is.

use std::time::{Duration, Instant};

use pinsker_kernel::exact::meter;
use pinsker_kernel::language::parse_rational;

use crate::interval::{Certified, Fault, Interval, Number, Value, precision, to_rug};

fn exact(text: &str) -> Value<Certified> {
    match text {
        "inf" | "-inf" => Value::Infinite {
            positive: text == "inf",
        },
        "?" => Value::Fault(Fault::Undecided),
        _ => Value::Finite(Certified::Exact(to_rug(&parse_rational(text).unwrap()))),
    }
}

#[test]
fn each_form_of_a_number() {
    for (lo, hi, digits, shown, accurate) in [
        ("1/3", "1/3", 3, "1/3", true),
        ("0", "0", 3, "0", true),
        ("1e30", "1e30", 3, "1e30", true),
        ("-1.25e-30", "-1.25e-30", 3, "-1.25e-30", true),
        ("1.23451", "1.23452", 4, "1.234…", true),
        ("-0.0123452", "-0.0123451", 4, "-0.01234…", true),
        ("12345.1", "12345.2", 4, "1.234…e4", true),
        ("1234.51", "1234.52", 4, "1.234…e3", true),
        ("5.5001e-9", "5.5002e-9", 1, "5…e-9", true),
        ("0.99999", "1.00001", 3, "[0.99999, 1.0001]", true),
        ("1.2341", "1.2369", 4, "[1.2341, 1.2369]", false),
        ("1.23456789", "1.33456789", 15, "[1.2345, 1.3346]", false),
        ("1.2345678901", "1.2345678909", 15, "1.234567890…", false),
        ("-1.5", "1.5", 2, "[-1.5, 1.5]", false),
        ("1.5", "1500", 2, "[1.5, 1500]", false),
        ("0", "1e-40", 2, "[0, 1e-40]", false),
        ("inf", "inf", 3, "inf", true),
        ("-inf", "2", 3, "[-inf, 2]", false),
        ("?", "?", 3, "[-inf, inf]", false),
    ] {
        let number = Number::between(&exact(lo), &exact(hi), digits);
        assert_eq!(
            (number.to_string().as_str(), number.is_accurate()),
            (shown, accurate)
        );
        assert_eq!(
            number.exact().is_some(),
            lo == hi && parse_rational(lo).is_ok(),
            "{shown}"
        );
    }
}

#[test]
fn the_ends_of_an_enclosure_go_outward() {
    let enclosed = |lo: &str, hi: &str| {
        let value = Value::Finite(
            exact(lo)
                .finite()
                .unwrap()
                .up_to(exact(hi).finite().unwrap()),
        );
        Number::between(&value, &value, 1)
    };
    let ends = |number: &Number| [number.lo(), number.hi(), number.rounded_up(1)];
    assert_eq!(ends(&enclosed("-2/3", "1/3")), ["-0.667", "0.334", "0.4"]);
    assert_eq!(ends(&enclosed("0", "1000/3")), ["0", "334", "400"]);
    assert!(
        enclosed("1/3", "1/2").exact().is_none()
            && (enclosed("1", "2").to_f64() - 1.5).abs() < 1e-9
    );
    let entire = Value::Finite(Certified::Within(Interval::entire()));
    assert_eq!(
        ends(&Number::between(&entire, &entire, 1)),
        ["-inf", "inf", "inf"]
    );
}

#[test]
fn the_precision_rises_until_the_digits_are_there_or_the_cap_is_met() {
    let needing = |bits| {
        let compute = || {
            Ok::<_, ()>(Some(
                if precision() < bits {
                    ["1", "2"]
                } else {
                    ["1", "1"]
                }
                .map(exact),
            ))
        };
        Number::refine_bounds(5, || true, compute)
            .unwrap()
            .unwrap()
            .is_accurate()
    };
    assert_eq!([64, 32_768, 32_769].map(needing), [true, true, false]);
    assert!(
        !Number::between(&exact("1"), &exact("1"), 3)
            .short_of(9)
            .is_accurate()
    );
}

#[test]
fn a_passed_deadline_leaves_fewer_digits_and_says_so() {
    let pi = |deadline| {
        let compute = || {
            Ok::<_, ()>(Some(
                [0, 1].map(|_| Value::Finite(Certified::Within(Interval::pi()))),
            ))
        };
        meter::within(u64::MAX, Some(deadline), || {
            Number::refine_bounds(40_000, || true, compute)
        })
        .unwrap()
        .unwrap()
    };
    let (late, early) = (
        pi(Instant::now()),
        pi(Instant::now() + Duration::from_secs(1 << 20)),
    );
    assert!(
        !late.is_accurate()
            && early.is_accurate()
            && early
                .to_string()
                .starts_with(late.to_string().trim_end_matches('…'))
    );
    assert_eq!(early.to_string().len(), 40_001 + '…'.len_utf8());
}
