//! The language's rules for infinities and undefined operations, case by case.

use std::cmp::Ordering::{Equal, Greater, Less};

use pinsker_kernel::language::Branch;

use crate::interval::{Certified, Fault, Interval, Real, Value};

type Extended = Value<Certified>;

/// `?` is a number of unknown sign, `~n` is only known to be near n, and `none` is an operation's
/// lack of a value.
fn read(text: &str) -> Extended {
    let around = |centre: &str, radius: f64| {
        let end = |offset: f64| {
            Interval::rational(
                &rug::Rational::from_f64(centre.parse::<f64>().unwrap() + offset).unwrap(),
            )
        };
        Value::Finite(Certified::Within(end(-radius).hull(&end(radius))))
    };
    match text {
        "inf" | "-inf" => Value::Infinite {
            positive: text == "inf",
        },
        "none" => Value::Fault(Fault::NoValue("")),
        "?" => around("0", 0.1),
        _ if let Some(centre) = text.strip_prefix('~') => around(centre, 0.01),
        _ => Value::Finite(Certified::Exact(text.parse().unwrap())),
    }
}

/// An enclosure is shown to two places, after `~`.
fn show(value: Extended) -> String {
    match value {
        Value::Finite(Certified::Exact(exact)) => exact.to_string(),
        Value::Finite(enclosed) => format!("~{:.2}", enclosed.rough()),
        Value::Infinite { positive } => if positive { "inf" } else { "-inf" }.into(),
        Value::Fault(Fault::NoValue(_)) => "none".into(),
        Value::Fault(Fault::OutOfDomain(_) | Fault::NoLaw(_)) => "error".into(),
        Value::Fault(Fault::Undecided) => "undecided".into(),
    }
}

/// Each case is its arguments and then its result.
#[track_caller]
fn table(operation: impl Fn(Extended, Extended) -> Extended, cases: &str) {
    for case in cases.split(';') {
        let words: Vec<&str> = case.split_whitespace().collect();
        assert_eq!(
            show(operation(read(words[0]), read(words[words.len() - 2]))),
            words[words.len() - 1],
            "{case}"
        );
    }
}

#[test]
fn arithmetic() {
    table(
        |a, b| a + b,
        "1 1/2 3/2; inf 1 inf; 1 -inf -inf; inf inf inf; inf -inf none; none inf none; inf none none",
    );
    table(
        |a, b| a - b,
        "1 3 -2; inf inf none; 1 inf -inf; inf -inf inf",
    );
    table(
        |a, b| a * b,
        "2 3 6; inf -2 -inf; -inf -inf inf; 2 -inf -inf; 0 inf none; ? inf undecided; 0 ? 0; ? 0 0; none inf none",
    );
    table(
        |a, b| a / b,
        "1 4 1/4; 1 0 none; inf 0 none; 1 -inf 0; inf -2 -inf; -inf 2 -inf; inf inf none; 1 ? undecided",
    );
    table(|a, b| a / b, "none ? none; 1 none none; 0 ~2 0; 1 ~2 ~0.50");
    table(
        Value::max,
        "1 2 2; 2 1 2; -inf 1 1; 1 -inf 1; inf 1 inf; -inf -inf -inf; none inf none; inf none none; ? 0 ~0.05",
    );
    table(Value::min, "1 2 1; inf 1 1; 1 -inf -inf");
    table(|a, b| [a, b].into_iter().sum(), "1 2 3; inf -inf none");
}

#[test]
fn powers() {
    table(
        Value::pow,
        "0 0 1; inf 0 1; none 0 none; 1 none none; -2 3 -8; -2 -2 1/4; 0 -1 none; ? -1 undecided; 2 1 2",
    );
    table(
        Value::pow,
        "-inf 2 inf; -inf 3 -inf; -inf 1 -inf; inf 3 inf; inf -1 0; inf 1/2 inf; inf -1/2 0; -inf 1/2 error",
    );
    table(
        Value::pow,
        "8 2/3 4; 2 1/2 ~1.41; 0 1/2 0; 0 -1/2 none; 0 ? undecided; 0 inf 0; -8 1/3 error; ? 1/2 undecided",
    );
    table(
        Value::pow,
        "-2 ~2 undecided; -2 ~2.5 error; 1 inf 1; 2 inf inf; 1/2 inf 0; 2 -inf 0; ~1 inf undecided; 1 ? 1",
    );
    table(
        Value::pow,
        "-1 1000001 -1; -1 -1000000 1; 0 4000000000 0; 2 ~3 ~8.00; -1 -9223372036854775808 undecided",
    );
}

#[test]
fn functions() {
    table(
        |a, _| a.log(),
        "1 0; 2 ~0.69; 0 none; -1 error; inf inf; -inf error; ? undecided; none none",
    );
    table(
        |a, _| a.sqrt(),
        "4/9 2/3; 0 0; 4/3 ~1.15; -1 error; inf inf; ? undecided",
    );
    table(|a, _| a.root(), "4 2; ? ~0.16");
    table(|a, _| a.exp(), "0 1; 1 ~2.72; inf inf; -inf 0");
    table(|a, _| a.abs(), "-2 2; ~-2 ~2.00; -inf inf; none none");
    table(|a, _| a.erf(), "0 0; 1 ~0.84; inf 1; -inf -1");
    table(
        |a, _| a.lambert(Branch::Principal),
        "0 0; 1 ~0.57; inf inf; -367/1000 ~-0.93; -368/1000 error; ~-0.368 undecided",
    );
    table(
        |a, _| a.lambert(Branch::Lower),
        "0 error; 1 error; -1/10 ~-3.58; -1 error; ? undecided",
    );
    table(
        |a, _| a.binary_entropy(),
        "0 0; 1 0; 1/4 ~0.56; 2 error; -1 error",
    );
    table(
        Value::binary_kl,
        "0 0 0; 1 1 0; 1 0 inf; 0 1 inf; 1/2 1/4 ~0.14; 0 -1 error; ? 2 error; 2 1/2 error",
    );
}

#[test]
fn order() {
    for (a, b, order) in [
        ("inf", "inf", Some(Equal)),
        ("-inf", "inf", Some(Less)),
        ("inf", "1", Some(Greater)),
        ("?", "0", None),
        ("1", "2", Some(Less)),
        ("2", "2", Some(Equal)),
    ] {
        assert_eq!(read(a).compare(&read(b)), order, "{a} {b}");
    }
    assert_eq!(
        ["0", "1", "?"].map(|text| read(text).finite().unwrap().is_zero()),
        [true, false, false]
    );
    assert!(
        read("1/2")
            .finite()
            .is_some_and(|half| !half.may_be_integer() && half.as_integer().is_none())
    );
}
