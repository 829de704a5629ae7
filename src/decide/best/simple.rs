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

/// The value as a decimal if it is a short one, else as a fraction.
pub(super) fn decimal(value: &Rational) -> String {
    let exact = Value::Finite(Certified::Exact(value.clone()));
    let number = Number::between(&exact, &exact, 20);
    if number.lo() == number.hi() {
        number.lo()
    } else {
        value.to_string()
    }
}

/// Closed forms within a hair of `edge`, on the side where the claim holds.
pub(super) fn simple_numbers(edge: &Rational, below: bool) -> Vec<String> {
    let size = |ratio: &Rational| ratio.numer().to_f64().abs() * ratio.denom().to_f64();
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
            let Some(unit) = value_of(multiplier) else {
                continue;
            };
            let ratio = near(edge.clone() / unit, 1);
            let text = match (multiplier.strip_prefix('1'), ratio == 1) {
                (Some(rest), _) => format!("{ratio}{rest}"),
                (None, true) => multiplier.to_owned(),
                (None, false) => format!("{ratio}*{multiplier}"),
            };
            let largest = if multiplier == "1" { 100_000.0 } else { 500.0 };
            if size(&ratio) <= largest {
                found.push(text);
            }
        }

        let square = near(edge.clone().square(), 2);
        if *edge > 0 && size(&square) <= 500.0 && found.is_empty() {
            found.push(format!("sqrt({square})"));
        }
        found.retain(|text| value_of(text).is_some_and(|value| (value < *edge) == below));
    });
    found
}
