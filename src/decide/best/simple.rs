//! Short ways to write a constant.

use pinsker_evaluate::constant_value;
use pinsker_evaluate::interval::{Certified, Number, Value, with_precision};
use rug::Rational;

use crate::notation::Parser;
use crate::search::numeric::simplest_between;

/// A simple number is a small fraction times one of these, or the root of one.
const MULTIPLIERS: [&str; 10] = [
    "1",
    "log(2)",
    "1/log(2)",
    "e",
    "1/e",
    "pi",
    "1/pi",
    "log(3)",
    "log(2)^2",
    "1/log(2)^2",
];

/// As a decimal if it is one, else as a fraction.
pub(super) fn decimal(value: &Rational) -> String {
    let number = Number::between(
        &Value::Finite(Certified::Exact(value.clone())),
        &Value::Finite(Certified::Exact(value.clone())),
        20,
    );
    if number.lo() == number.hi() {
        number.lo()
    } else {
        value.to_string()
    }
}

/// Closed forms within a hair of `edge`, on the side where the claim holds.
pub(super) fn simple_numbers(edge: &Rational, below: bool) -> Vec<String> {
    let size = |r: &Rational| r.numer().to_f64().abs() * r.denom().to_f64();
    let near = |value: Rational, hairs: u8| {
        let radius = value.clone().abs() * hairs / 20_000_000u32;
        simplest_between(&(value.clone() - &radius), &(radius + value))
    };
    let mut found = Vec::new();
    with_precision(128, || {
        let value_of = |text: &str| {
            constant_value(&Parser::default().expression(text).ok()?)
                .finite()?
                .interval()
                .lo()
                .to_rational()
        };
        for multiplier in MULTIPLIERS {
            let Some(ratio) = value_of(multiplier).map(|unit| near(edge.clone() / unit, 1)) else {
                continue;
            };
            let text = match (multiplier.strip_prefix('1'), ratio == 1) {
                (Some(rest), _) => format!("{ratio}{rest}"),
                (None, true) => multiplier.to_owned(),
                (None, false) => format!("{ratio}*{multiplier}"),
            };
            found.extend(
                (size(&ratio) <= if multiplier == "1" { 100_000.0 } else { 500.0 }).then_some(text),
            );
        }
        let square = near(edge.clone().square(), 2);
        found.extend(
            (*edge > 0 && size(&square) <= 500.0 && found.is_empty())
                .then(|| format!("sqrt({square})")),
        );
        found.retain(|text| value_of(text).is_some_and(|value| (value < *edge) == below));
    });
    found
}
