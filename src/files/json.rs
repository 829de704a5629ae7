//! JSON with each number kept as its text, so that 0.1 stays 1/10.

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value as Json};

use crate::error::Error;

const MAX_NESTING: usize = 8;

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
