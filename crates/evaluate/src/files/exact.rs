//! TOML with each number kept as its text, so that 0.1 stays 1/10, and the exact values of those
//! texts.

use std::borrow::Cow;

use pinsker_error::{Error, SyntaxError};
use pinsker_kernel::language::parse_rational;
use rug::Rational;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::distinct_keys::DistinctKeys;
use crate::gmp::to_rug;

/// The most that the exponents of one file may add up to. Those that a float can have do not count.
const MAX_EXPONENTS: u64 = 20_000_000;

/// Reads TOML into `T`, which sees as strings all floats, and the integers that are too long for 64
/// bits.
pub fn from_toml<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    let text = text.trim_start_matches('\u{feff}');
    let at_line = |error| toml_error(text, &error);
    let mut table = DeTable::parse(text).map_err(at_line)?;

    let mut exponents = 0;
    for (_, value) in table.get_mut().iter_mut() {
        keep_as_text(value, &mut exponents);
    }
    if exponents >= MAX_EXPONENTS {
        return Err(Error::beyond_limit(format!(
            "its exponents are beyond the limit of {MAX_EXPONENTS} in all"
        )));
    }
    T::deserialize(toml::de::Deserializer::from(table)).map_err(at_line)
}

/// The error with the line of `text` that it is about, if it is about one.
fn toml_error(text: &str, error: &toml::de::Error) -> Error {
    let Some(span) = error.span().filter(|span| text.get(span.clone()).is_some()) else {
        return Error::new(error.message());
    };

    let start = text[..span.start].rfind('\n').map_or(0, |end| end + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    let inside = |at: usize| (at - start).min(line.len());
    let number = 1 + text[..start].matches('\n').count();
    SyntaxError::new(line, inside(span.start)..inside(span.end), error.message())
        .on_line(number)
        .into()
}

/// Turns floats, long integers and dates into strings. Also adds up the long `exponents`, by which
/// a short text could stand for very long numbers.
fn keep_as_text(value: &mut Spanned<DeValue>, exponents: &mut u64) {
    let value = value.get_mut();
    match value {
        DeValue::Float(float) => *value = DeValue::String(Cow::Owned(float.as_str().into())),
        DeValue::Integer(whole) if i64::from_str_radix(whole.as_str(), whole.radix()).is_err() => {
            *value = DeValue::String(whole.to_string().into());
        }
        DeValue::Datetime(date) => *value = DeValue::String(date.to_string().into()),
        DeValue::Array(items) => {
            for item in items.iter_mut() {
                keep_as_text(item, exponents);
            }
        }
        DeValue::Table(table) => {
            for (_, item) in table.iter_mut() {
                keep_as_text(item, exponents);
            }
        }
        DeValue::String(_) | DeValue::Integer(_) | DeValue::Boolean(_) => {}
    }

    let Some(text) = value.as_str() else {
        return;
    };
    for part in text.split('/') {
        if let Some((_, exponent)) = part.trim().rsplit_once(['e', 'E'])
            && let Ok(exponent) = exponent.parse::<i16>()
            && exponent.unsigned_abs() > 400
        {
            *exponents += u64::from(exponent.unsigned_abs());
        }
    }
}

pub fn exact_toml(text: &str) -> Result<Map<String, Json>, Error> {
    from_toml(text)
}

/// A number as it is typed, or as a witness prints one that is close to 1: `1-1e-30`.
pub fn exact_number(text: &str) -> Result<Rational, Error> {
    let near_one = text
        .trim()
        .strip_prefix('1')
        .filter(|offset| offset.starts_with(['+', '-']));
    let value = to_rug(&parse_rational(near_one.unwrap_or(text)).map_err(Error::new)?);
    Ok(if near_one.is_some() {
        value + 1u8
    } else {
        value
    })
}

pub fn json_items(json: &Json) -> Result<&[Json], Error> {
    json.as_array()
        .map(Vec::as_slice)
        .ok_or_else(|| Error::new(format!("expected a list, not {json}")))
}

/// A JSON object, with each decimal as the text that it was written with, so that no digit is lost.
pub fn exact_json(text: &str) -> Result<serde_json::Map<String, Json>, Error> {
    use serde_json::value::RawValue;
    fn exact(raw: &RawValue, depth: usize) -> serde_json::Result<Json> {
        match raw.get() {
            text if text.starts_with('[') && depth < 8 => {
                let items: Vec<&RawValue> = serde_json::from_str(text)?;
                items
                    .into_iter()
                    .map(|item| exact(item, depth + 1))
                    .collect()
            }
            text if text.starts_with(|c: char| c == '-' || c.is_ascii_digit()) => {
                Ok(text.parse::<i64>().map_or_else(|_| text.into(), Json::from))
            }
            text => serde_json::from_str(text),
        }
    }

    let read = || {
        let DistinctKeys = serde_json::from_str(text)?;
        let fields: std::collections::BTreeMap<String, &RawValue> = serde_json::from_str(text)?;
        fields
            .into_iter()
            .map(|(key, raw)| Ok((key, exact(raw, 0)?)))
            .collect::<serde_json::Result<_>>()
    };
    read().map_err(|error: serde_json::Error| {
        Error::new(format!("it is not a valid JSON object: {error}"))
    })
}

pub fn json_number(json: &Json) -> Result<Rational, Error> {
    match json.as_str() {
        Some(text) => exact_number(text),
        None => exact_number(&json.to_string()),
    }
}

pub fn json_numbers(json: &Json) -> Result<Vec<Rational>, Error> {
    json_items(json)?.iter().map(json_number).collect()
}
