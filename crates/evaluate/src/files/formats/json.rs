//! JSON as a table: a list, an object of labels and values, JSON Lines, or any layout of pandas'
//! `to_json`.
//!
//! Numbers are kept as their text, so that 0.1 stays 1/10.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use pinsker_error::Error;
use serde::de::{Deserializer, Error as _, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::files::number::{is_number, whole_number};
use crate::files::source::Source;
use crate::files::table::{Format, Heading, Purpose, Table};
use crate::files::texts::{first_repeat, quoted};
use crate::files::words::is_heading_word;

const MAX_NESTING: usize = 8;
/// The heading that the keys of an object get, as a column.
const KEYS: &str = "key";

/// A CSV file may start with a bracket, as in `[0,1),5`, but then it does not end with one.
pub(crate) fn is_json(path: &Path, text: &str) -> bool {
    let is_named = path.extension().is_some_and(|extension| {
        ["json", "jsonl", "ndjson"]
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
    });
    let text = text.trim();
    (is_named && !text.is_empty()) || (text.starts_with(['[', '{']) && text.ends_with([']', '}']))
}

pub(crate) fn table(text: &str, source: &mut Source, purpose: Purpose) -> Result<Table, Error> {
    let mut documents = Vec::new();
    for document in serde_json::Deserializer::from_str(text).into_iter() {
        let document =
            document.map_err(|cause| Error::new(format!("it is not valid JSON: {cause}")))?;
        documents.push(document);
        purpose.allow_rows(documents.len())?;
    }

    let mut reader = JsonReader {
        source,
        purpose,
        depth: 0,
    };
    // Several documents are JSON Lines: one for each row.
    match documents[..] {
        [only] if is_nested(only) => reader.value(only),
        _ => reader.list(&documents),
    }
}

fn is_list(value: &RawValue) -> bool {
    value.get().starts_with('[')
}

fn is_object(value: &RawValue) -> bool {
    value.get().starts_with('{')
}

fn is_nested(value: &RawValue) -> bool {
    is_list(value) || is_object(value)
}

/// A string without its quotes, nothing for `null`, and anything else as it is written.
fn cell(value: &RawValue) -> Cow<'_, str> {
    match value.get() {
        "null" => "".into(),
        written if written.starts_with('"') => {
            serde_json::from_str(written).map_or(written.into(), Cow::Owned)
        }
        written => written.into(),
    }
}

/// The contents of a list or an object. A list has no keys.
#[derive(Default)]
struct Items<'a> {
    keys: Vec<String>,
    values: Vec<&'a RawValue>,
}

impl<'a> Items<'a> {
    fn get(&self, key: &str) -> Option<&'a RawValue> {
        self.keys
            .iter()
            .position(|known| known == key)
            .map(|place| self.values[place])
    }

    fn cells(&self) -> impl Iterator<Item = Cow<'a, str>> {
        self.values.iter().map(|value| cell(value))
    }
}

/// Collects items, up to the limit for this purpose.
struct Collect(Purpose);

impl<'a> Visitor<'a> for Collect {
    type Value = Items<'a>;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Items<'a>, A::Error> {
        let Collect(purpose) = self;
        let mut items = Items::default();
        while let Some(value) = list.next_element()? {
            items.values.push(value);
            purpose
                .allow_rows(items.values.len())
                .map_err(A::Error::custom)?;
        }
        Ok(items)
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Items<'a>, A::Error> {
        let Collect(purpose) = self;
        let mut items = Items::default();
        while let Some((key, value)) = object.next_entry()? {
            items.keys.push(key);
            items.values.push(value);
            purpose
                .allow_rows(items.values.len())
                .map_err(A::Error::custom)?;
        }
        Ok(items)
    }
}

struct JsonReader<'a> {
    source: &'a mut Source,
    purpose: Purpose,
    depth: usize,
}

impl JsonReader<'_> {
    fn items<'a>(&self, value: &'a RawValue) -> Result<Items<'a>, Error> {
        let items =
            serde_json::Deserializer::from_str(value.get()).deserialize_any(Collect(self.purpose));
        let items = items.map_err(|cause| Error::new(cause.to_string()))?;
        match first_repeat(items.keys.iter().map(String::as_str)) {
            Some(place) => Err(Error::new(format!(
                "the key {} stands twice",
                quoted(&items.keys[place])
            ))),
            None => Ok(items),
        }
    }

    fn value(&mut self, value: &RawValue) -> Result<Table, Error> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(Error::new("it is nested too deeply to be a table"));
        }
        let items = self.items(value)?;
        if is_list(value) {
            self.list(&items.values)
        } else {
            self.object(&items)
        }
    }

    fn list(&mut self, values: &[&RawValue]) -> Result<Table, Error> {
        let kind = |value: &RawValue| (is_list(value), is_object(value));
        if let Some(odd) = values
            .iter()
            .position(|value| kind(value) != kind(values[0]))
        {
            return Err(Error::new(format!(
                "entry {} is of another kind than the first",
                odd + 1
            )));
        }

        match values {
            // A matrix of one row is that row.
            [only] if is_list(only) => self.value(only),
            [first, ..] if is_object(first) => self.records(values, None),
            [first, ..] if is_list(first) => {
                // Rows of several cells may start with a heading, as in a CSV file.
                let heading = if self.items(first)?.values.len() > 1 {
                    Heading::Unknown
                } else {
                    Heading::Absent
                };
                self.rows(values, None, heading)
            }
            _ => self.rows(values, None, Heading::Absent),
        }
    }

    /// The table in which each value is one row: a list, or one cell. An `index` gives each row a
    /// first cell.
    fn rows(
        &self,
        values: &[&RawValue],
        index: Option<&[String]>,
        heading: Heading,
    ) -> Result<Table, Error> {
        let mut table = Table::new(Format::Json, heading);
        for (row, value) in values.iter().enumerate() {
            let name = index.map(|index| Cow::from(&index[row]));
            if is_list(value) {
                table.push_row(name.into_iter().chain(self.items(value)?.cells()), None)?;
            } else {
                table.push_row(name.into_iter().chain([cell(value)]), None)?;
            }
        }
        Ok(table)
    }

    /// The table in which each value is an object for one row, whose keys are the heading.
    fn records(&self, values: &[&RawValue], index: Option<&[String]>) -> Result<Table, Error> {
        let mut table = Table::new(Format::Json, Heading::Absent);
        let mut heading = Vec::from_iter(index.map(|_| KEYS.to_owned()));
        let mut columns: HashMap<String, usize> = HashMap::new();

        for (row, value) in values.iter().enumerate() {
            let record = self.items(value)?;
            let mut cells = Vec::from_iter(index.map(|index| Cow::from(&index[row])));
            for (key, value) in record.keys.into_iter().zip(record.values) {
                // Keys may come in any order, or first appear in a later record.
                let column = *columns.entry(key).or_insert_with_key(|key| {
                    heading.push(key.clone());
                    heading.len() - 1
                });
                cells.resize(cells.len().max(column + 1), "".into());
                cells[column] = cell(value);
            }
            table.push_row(cells, None)?;
        }
        table.heading = Heading::Given(heading);
        Ok(table)
    }

    fn object(&mut self, object: &Items) -> Result<Table, Error> {
        let nested: Vec<usize> = (0..object.values.len())
            .filter(|&place| is_nested(object.values[place]))
            .collect();
        // A flat object is labels and their values.
        if nested.is_empty() {
            return self.rows(
                &object.values,
                Some(&object.keys),
                Heading::Given(vec![KEYS.into(), "value".into()]),
            );
        }
        if let Some(table) = self.of_pandas(object)? {
            return Ok(table);
        }

        let chosen = nested
            .iter()
            .copied()
            .find(|&place| Some(&*object.keys[place]) == self.source.column_name());
        // A number beside a list may be a mass, where a string is only a remark.
        let has_numbers = object.values.iter().any(|value| is_number(value.get()));
        if chosen.is_none() && has_numbers {
            return Err(several(object));
        }
        if chosen.is_none()
            && object.values.iter().all(|value| is_object(value))
            && self.has_row_keys(object)?
        {
            return self.records(&object.values, Some(&object.keys));
        }

        // Otherwise each key holds a column, or one of them holds the table.
        let leading = chosen.unwrap_or(nested[0]);
        let column = self.items(object.values[leading])?;
        if !column.values.iter().any(|value| is_nested(value)) {
            return self.columns(object, leading, chosen.is_some());
        }

        // The key holds a whole table.
        if chosen.is_some() {
            self.source.column = None;
        } else if nested.len() > 1 {
            return Err(several(object));
        }
        self.value(object.values[leading])
    }

    /// The layouts `split` and `table`, which keep their rows under `data`.
    fn of_pandas(&self, object: &Items) -> Result<Option<Table>, Error> {
        let list = |key: &str| match object.get(key) {
            Some(value) if is_list(value) => self.items(value).map(Some),
            _ => Ok(None),
        };
        let texts = |items: Items| items.cells().map(Cow::into_owned).collect::<Vec<String>>();

        let Some(data) = list("data")? else {
            return Ok(None);
        };
        if self.source.column_name() == Some("data") {
            return Ok(None);
        }
        if object.get("schema").is_some() {
            return self.records(&data.values, None).map(Some);
        }

        // A series has a name where a data frame has columns.
        let names = match (list("columns")?, object.get("name").map(cell)) {
            (Some(columns), _) => texts(columns),
            (None, Some(name)) if name.is_empty() => vec!["value".into()],
            (None, Some(name)) => vec![name.into_owned()],
            (None, None) => return Ok(None),
        };

        let index = list("index")?.map(texts);
        if index
            .as_ref()
            .is_some_and(|index| index.len() != data.values.len())
        {
            return Err(Error::new("`index` and `data` have different lengths"));
        }
        let heading = index.iter().map(|_| KEYS.to_owned()).chain(names).collect();
        self.rows(&data.values, index.as_deref(), Heading::Given(heading))
            .map(Some)
    }

    /// Whether an object of objects has a key for each row, as in pandas' layout `index`, and not
    /// for each column.
    fn has_row_keys(&self, object: &Items) -> Result<bool, Error> {
        let outer = &object.keys;
        let inner = self.items(object.values[0])?.keys;
        let name = self.source.column_name();
        let are_numbers = |keys: &[String]| keys.iter().all(|key| whole_number(key).is_some());
        let have_heading_words = |keys: &[String]| keys.iter().all(|key| is_heading_word(key));
        // The column that was asked for decides; then the shape; then which keys look like a
        // heading.
        Ok(match (outer.len(), inner.len()) {
            _ if name.is_some() => inner.iter().any(|key| Some(key.as_str()) == name),
            (1, _) => false,
            (_, 1) => true,
            _ => {
                (are_numbers(outer) && !are_numbers(&inner))
                    || (have_heading_words(&inner) && !have_heading_words(outer))
            }
        })
    }

    /// The table in which each key holds a column: a list, or an object with a key for each row. A
    /// column with other rows than the `leading` one is an error, or is left out if that
    /// `is_chosen`.
    fn columns(&self, object: &Items, leading: usize, is_chosen: bool) -> Result<Table, Error> {
        let rows = self.items(object.values[leading])?;
        let mut heading = Vec::new();
        if !rows.keys.is_empty() {
            heading.push(KEYS.to_owned());
        }

        let mut columns = Vec::new();
        for (key, value) in object.keys.iter().zip(&object.values) {
            if !is_nested(value) {
                continue;
            }
            let column = self.items(value)?;
            if column.keys == rows.keys && column.values.len() == rows.values.len() {
                heading.push(key.clone());
                columns.push(column.values);
            } else if !is_chosen {
                return Err(several(object));
            }
        }

        let mut table = Table::new(Format::Json, Heading::Given(heading));
        for row in 0..rows.values.len() {
            let name = rows.keys.get(row).map(Cow::from);
            let cells = columns.iter().map(|column| cell(column[row]));
            table.push_row(name.into_iter().chain(cells), None)?;
        }
        Ok(table)
    }
}

fn several(object: &Items) -> Error {
    let keys: Vec<String> = object.keys.iter().take(8).map(|key| quoted(key)).collect();
    Error::new(format!(
        "it has several parts; choose one as FILE:KEY, from {}",
        keys.join(", ")
    ))
}
