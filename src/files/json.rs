//! TOML and JSON with each float kept as its text, so that 0.1 stays 1/10.

use rug::Rational;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value as Json};
use toml::de::{DeTable, DeValue};

use crate::error::Error;
use crate::expr::parse_rational;
use crate::interval::to_rug;

const MAX_NESTING: usize = 8;

pub fn exact_toml(text: &str) -> Result<Map<String, Json>, Error> {
    fn fields(table: &DeTable) -> Map<String, Json> {
        table.iter().map(|(key, value)| (key.get_ref().to_string(), convert(value.get_ref()))).collect()
    }
    fn convert(value: &DeValue) -> Json {
        match value {
            DeValue::String(text) => text.as_ref().into(),
            DeValue::Float(float) => float.as_str().into(),
            DeValue::Integer(n) => {
                i64::from_str_radix(n.as_str(), n.radix()).map_or_else(|_| n.to_string().into(), Json::from)
            }
            DeValue::Boolean(flag) => (*flag).into(),
            DeValue::Datetime(date) => date.to_string().into(),
            DeValue::Array(items) => items.iter().map(|item| convert(item.get_ref())).collect(),
            DeValue::Table(table) => fields(table).into(),
        }
    }
    let table = DeTable::parse(text.trim_start_matches('\u{feff}'))
        .map_err(|error| Error::new(error.to_string().trim_end()))?;
    Ok(fields(table.get_ref()))
}

/// JSON in which every number has become a string. A repeated key is an error, and loses nothing.
pub(super) fn exact_json(text: &str) -> Result<Json, Error> {
    let raw: &RawValue =
        serde_json::from_str(text).map_err(|cause| Error::new(format!("it is not valid JSON: {cause}")))?;
    convert(raw, 0).map_err(|cause| Error::new(cause.to_string()))
}

fn convert(raw: &RawValue, depth: usize) -> Result<Json, serde_json::Error> {
    struct Fields(usize);
    impl<'a> Visitor<'a> for Fields {
        type Value = Json;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'a>>(self, mut entries: A) -> Result<Json, A::Error> {
            let mut fields = Map::new();
            while let Some((key, value)) = entries.next_entry::<String, &RawValue>()? {
                if fields.insert(key.clone(), convert(value, self.0).map_err(serde::de::Error::custom)?).is_some() {
                    return Err(serde::de::Error::custom(format!("the key `{key}` stands twice")));
                }
            }
            Ok(fields.into())
        }
    }
    let text = raw.get();
    match text.chars().next() {
        _ if depth > MAX_NESTING => Err(serde::de::Error::custom("it is nested too deeply to be a distribution")),
        Some('[') => {
            serde_json::from_str::<Vec<&RawValue>>(text)?.into_iter().map(|item| convert(item, depth + 1)).collect()
        }
        Some('{') => serde_json::Deserializer::from_str(text).deserialize_map(Fields(depth + 1)),
        Some('-' | '0'..='9') => Ok(text.into()),
        _ => serde_json::from_str(text),
    }
}

pub fn json_items(json: &Json) -> Result<&[Json], Error> {
    json.as_array().map(Vec::as_slice).ok_or_else(|| Error::new(format!("expected a list, not {json}")))
}

/// A number as it is typed, or as a witness prints one that is close to 1: `1-1e-30`.
pub fn exact_number(text: &str) -> Result<Rational, Error> {
    let near_one = text.trim().strip_prefix('1').filter(|offset| offset.starts_with(['+', '-']));
    let value = to_rug(&parse_rational(near_one.unwrap_or(text)).map_err(Error::new)?);
    Ok(if near_one.is_some() { value + 1u8 } else { value })
}

pub fn json_number(json: &Json) -> Result<Rational, Error> {
    exact_number(&json.as_str().map_or_else(|| json.to_string(), str::to_owned))
}

pub fn json_numbers(json: &Json) -> Result<Vec<Rational>, Error> {
    json_items(json)?.iter().map(json_number).collect()
}
