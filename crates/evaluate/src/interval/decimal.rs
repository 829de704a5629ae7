//! Enclosures as decimal text, in which every digit is true.

use std::fmt;

use rug::float::Round;
use rug::ops::Pow;
use rug::{Float, Integer, Rational};
use serde_json::{Value as Json, json};

use super::certified::Certified;
use super::enclosure::both_ends;
use super::real::Real;
use super::value::Value;

/// Digits in each end beyond those that were asked for.
const SPARE_DIGITS: usize = 2;
/// Longer fractions are shown as decimals.
const LONGEST_FRACTION: usize = 24;
/// Ends that agree on fewer digits than were asked for, and fewer than this, are both shown.
const ENOUGH_DIGITS: usize = 9;

/// A number between two decimal bounds, which are rounded outward.
///
/// It prints as a fraction if it is a short one, else as its leading digits followed by `…`, and as
/// `[lo, hi]` if the bounds do not agree on enough digits. The alternate form, `{:#}`, prefers
/// decimals.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Number {
    ends: [DecimalEnd; 2],
    exact: Option<String>,
    digits: usize,
    accurate: bool,
    pub(crate) skips_points: bool,
}

/// `0.digits * 10^point`. Infinity has no point.
#[derive(Clone, Debug, PartialEq, Eq)]
struct DecimalEnd {
    negative: bool,
    digits: String,
    point: Option<i64>,
}

impl DecimalEnd {
    fn infinite(negative: bool) -> DecimalEnd {
        DecimalEnd {
            negative,
            digits: String::new(),
            point: None,
        }
    }

    fn of_float(value: &Float, digits: usize, round: Round) -> DecimalEnd {
        match value.to_sign_string_exp_round(10, Some(digits), round) {
            (negative, digits, Some(point)) => DecimalEnd {
                negative,
                digits,
                point: Some(point.into()),
            },
            _ if value.is_zero() => DecimalEnd {
                negative: false,
                digits: "0".repeat(digits),
                point: Some(1),
            },
            _ => DecimalEnd::infinite(round == Round::Down),
        }
    }

    /// A rational, rounded to `digits` digits. Unlike a detour through binary, this leaves 1/10 as
    /// 0.1.
    fn of_rational(value: &Rational, digits: usize, round: Round) -> DecimalEnd {
        let DecimalEnd {
            point: Some(point), ..
        } = DecimalEnd::of_float(&Float::with_val(64, value), 2, Round::Nearest)
        else {
            return DecimalEnd::infinite(round == Round::Down);
        };

        // The rough exponent may be off by one, so one digit too many is kept at first.
        let shift = digits as i64 + 1 - point;
        let scale = Integer::from(10).pow(shift.unsigned_abs() as u32);
        let mut scaled = if shift >= 0 {
            value.clone() * scale
        } else {
            value.clone() / scale
        };
        let whole = |scaled: &Rational| {
            if round == Round::Down {
                scaled.clone().floor()
            } else {
                scaled.clone().ceil()
            }
        };

        // Digits are dropped before rounding, so that the value is rounded once, and outward.
        let mut dropped = 0;
        while whole(&scaled).abs().to_string().len() > digits {
            (scaled, dropped) = (scaled / 10u8, dropped + 1);
        }

        let text = whole(&scaled).abs().to_string();
        let point = if value.is_zero() {
            1
        } else {
            text.len() as i64 + dropped - shift
        };
        DecimalEnd {
            negative: value.is_negative(),
            digits: text.clone() + &"0".repeat(digits - text.len()),
            point: Some(point),
        }
    }

    /// The text of these `digits`, with `tail` after the last one and before any exponent.
    fn text(&self, digits: &str, tail: &str) -> String {
        let sign = if self.negative { "-" } else { "" };
        let length = digits.len() as i64;
        match self.point {
            None => format!("{sign}inf"),
            _ if digits.is_empty() => "0".into(),
            // A small number, as 0.00123.
            Some(point @ -5..=0) => {
                format!("{sign}0.{}{digits}{tail}", "0".repeat(-point as usize))
            }
            // The point falls among the digits.
            Some(point @ 1..) if point < length => {
                format!(
                    "{sign}{}.{}{tail}",
                    &digits[..point as usize],
                    &digits[point as usize..]
                )
            }
            // A whole number. With a tail, the zeros that pad it would pass for known digits.
            Some(point @ 1..=15) if tail.is_empty() => {
                format!("{sign}{digits:0<width$}", width = point as usize)
            }
            Some(point) => format!(
                "{sign}{}{}{}{tail}e{}",
                &digits[..1],
                if length > 1 { "." } else { "" },
                &digits[1..],
                point - 1
            ),
        }
    }
}

impl fmt::Display for DecimalEnd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(self.digits.trim_end_matches('0'), ""))
    }
}

pub(super) fn bits_for(digits: usize) -> u32 {
    // log2(10) < 10/3.
    (digits * 10 / 3 + 4) as u32
}

impl Number {
    /// The document that `eval --json` prints.
    pub fn to_json(&self) -> String {
        format!("{:#}", json!({ "value": self.fields() }))
    }

    /// The object that stands for the number in every JSON document.
    #[doc(hidden)]
    pub fn fields(&self) -> Json {
        let mut fields = json!({ "lo": self.lo(), "hi": self.hi() });
        if let Some(exact) = self.exact() {
            fields["exact"] = exact.into();
        }
        fields["accurate"] = self.is_accurate().into();
        if self.skips_points {
            fields["undefined_points_skipped"] = true.into();
        }
        fields
    }

    /// Whether an `inf` or a `sup` in the expression was seen to skip points that have no value.
    pub fn skips_points(&self) -> bool {
        self.skips_points
    }

    /// The same enclosure, as the answer to a request for more `digits` than it was made with.
    pub(super) fn short_of(self, digits: usize) -> Number {
        Number {
            accurate: false,
            digits,
            ..self
        }
    }

    /// The upper end, rounded up to fewer digits.
    #[doc(hidden)]
    pub fn rounded_up(&self, digits: usize) -> String {
        let end = pinsker_kernel::language::parse_rational(&self.hi())
            .map(|hi| DecimalEnd::of_rational(&super::to_rug(&hi), digits, Round::Up));
        end.map_or_else(|_| self.hi(), |end| end.to_string())
    }

    /// An enclosure of a number that is at least `lo` and at most `hi`.
    #[doc(hidden)]
    pub fn between(lo: &Value<Certified>, hi: &Value<Certified>, digits: usize) -> Number {
        let end = |value: &Value<Certified>, round| match value {
            Value::Finite(Certified::Exact(exact)) => {
                DecimalEnd::of_rational(exact, digits + SPARE_DIGITS, round)
            }
            Value::Finite(Certified::Within(interval)) => DecimalEnd::of_float(
                if round == Round::Down {
                    interval.lo()
                } else {
                    interval.hi()
                },
                digits + SPARE_DIGITS,
                round,
            ),
            Value::Infinite { positive } => DecimalEnd::infinite(!positive),
            // Nothing is known of this end.
            Value::Fault(_) => DecimalEnd::infinite(round == Round::Down),
        };
        let ends = both_ends(|round| end(if round == Round::Down { lo } else { hi }, round));

        let (exact, accurate) = match (lo, hi) {
            (Value::Finite(a), Value::Finite(b))
                if a.exact().is_some() && a.exact() == b.exact() =>
            {
                (a.exact(), true)
            }
            (Value::Finite(a), Value::Finite(b)) => (
                None,
                Certified::Within(a.interval().hull(&b.interval()))
                    .is_accurate(bits_for(digits) - 3),
            ),
            _ => (None, ends[0] == ends[1]),
        };

        Number {
            ends,
            exact: exact.map(Rational::to_string),
            digits,
            accurate,
            skips_points: false,
        }
    }

    /// The lower bound: a decimal, perhaps with an exponent, or `-inf` or `inf`.
    pub fn lo(&self) -> String {
        self.ends[0].to_string()
    }

    /// The upper bound, in the same form.
    pub fn hi(&self) -> String {
        self.ends[1].to_string()
    }

    /// The value as a fraction, when it is known to be one.
    pub fn exact(&self) -> Option<&str> {
        self.exact.as_deref()
    }

    /// Whether the enclosure is as narrow as was asked.
    pub fn is_accurate(&self) -> bool {
        self.accurate
    }

    /// The middle of the enclosure, rounded to an `f64`. This is not certified.
    pub fn to_f64(&self) -> f64 {
        self.ends
            .iter()
            .map(|end| end.to_string().parse().unwrap_or(f64::NAN) / 2.0)
            .sum()
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [lo, hi] = &self.ends;
        if let Some(exact) = self
            .exact
            .as_ref()
            .filter(|exact| exact.len() <= if f.alternate() { 5 } else { LONGEST_FRACTION })
        {
            return f.write_str(exact);
        }

        // Leading digits that both ends share, at one sign and exponent, are those of the number.
        let shared = lo
            .digits
            .bytes()
            .zip(hi.digits.bytes())
            .take_while(|(a, b)| a == b)
            .count();

        if lo == hi {
            lo.fmt(f)
        } else if (lo.negative, lo.point) == (hi.negative, hi.point)
            && shared >= self.digits.min(ENOUGH_DIGITS)
        {
            f.write_str(&lo.text(&lo.digits[..self.digits.min(shared)], "…"))
        } else if self.accurate {
            write!(f, "[{lo}, {hi}]")
        } else {
            // Digits far past the first one that differs say nothing, so the ends are rounded
            // outward again.
            let short = |end: &DecimalEnd, round| {
                pinsker_kernel::language::parse_rational(&end.to_string())
                    .map_or(end.clone(), |value| {
                        DecimalEnd::of_rational(&super::to_rug(&value), shared + 4, round)
                    })
            };
            write!(f, "[{}, {}]", short(lo, Round::Down), short(hi, Round::Up))
        }
    }
}
