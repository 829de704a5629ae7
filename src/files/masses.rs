//! Finds the one list of masses, or of raw labels, in a file. What can be read in two ways is an error.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use rug::Rational;
use serde_json::Value as Json;

use super::grid::{Grid, Row};
use super::json::exact_json;
use super::json_number;
use super::{npy, text, total};
use crate::error::Error;

const LABEL_HEADINGS: [&str; 10] =
    ["label", "labels", "class", "category", "target", "y", "outcome", "value", "train", "test"];

/// Nonnegative numbers, which need not sum to 1.
#[derive(Clone, Debug, Default)]
pub struct Masses {
    pub values: Vec<Rational>,
    pub labels: Option<Vec<String>>,
    /// The bits of the floats that they may have been rounded to.
    pub precision: u32,
    pub notes: Vec<String>,
}

impl Masses {
    fn new(values: Vec<Rational>, labels: Option<Vec<String>>) -> Masses {
        Masses { values, labels, precision: 52, notes: Vec::new() }
    }

    /// Whether their `sum` misses 1 by no more than the rounding of this many floats.
    pub fn is_rounding_of_one(&self, sum: &Rational) -> bool {
        (sum.clone() - 1u8).abs() << self.precision <= self.values.len()
    }

    /// `place` names an entry in a message.
    fn checked(self, place: impl Fn(usize) -> String) -> Result<Masses, Error> {
        if let Some(index) = self.values.iter().position(Rational::is_negative) {
            return Err(Error::new(format!("{}: the mass is negative", place(index))));
        }
        let mut seen = HashSet::new();
        match self.labels.iter().flatten().enumerate().find(|(_, label)| !seen.insert(*label)) {
            Some((index, label)) => Err(Error::new(format!("{}: the label `{label}` stands twice", place(index)))),
            None => Ok(self),
        }
    }
}

enum Contents {
    Array(Vec<String>, u32),
    Json(Json),
    Text(String),
}

fn contents(path: &Path) -> Result<Contents, Error> {
    let bytes = text::read_bytes(path)?;
    if bytes.starts_with(npy::MAGIC) {
        return npy::entries(&bytes).map(|(entries, precision)| Contents::Array(entries, precision));
    }
    let text = text::decode(&bytes)?;
    let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    match text.trim_start().starts_with(['[', '{']).then(|| exact_json(&text)) {
        Some(Ok(json)) => Ok(Contents::Json(json)),
        Some(Err(error)) if is_json || text.trim_end().ends_with([']', '}']) => Err(error),
        None if is_json && !text.trim().is_empty() => exact_json(&text).map(Contents::Json),
        _ => Ok(Contents::Text(text)),
    }
}

/// `column` picks one column of a table, or one key of a JSON object. `counts` says that any sum will do.
pub fn read_masses(path: &Path, column: Option<&str>, counts: bool) -> Result<Masses, Error> {
    let entry = |index: usize| format!("entry {}", index + 1);
    let read = || match contents(path)? {
        Contents::Array(entries, precision) => {
            Masses { precision, ..from_json(&entries.into_iter().collect())? }.checked(entry)
        }
        Contents::Json(json) => from_json(keyed(&json, column)?)?.checked(entry),
        Contents::Text(text) => from_text(&text, column, counts),
    };
    read().map_err(|error| error.within(path.display()))
}

fn keyed<'a>(json: &'a Json, key: Option<&str>) -> Result<&'a Json, Error> {
    key.map_or(Ok(json), |key| json.get(key).ok_or_else(|| Error::new(format!("it has no key `{key}`"))))
}

fn from_json(json: &Json) -> Result<Masses, Error> {
    let number = |(index, json): (usize, &Json)| match json.as_str().and_then(Grid::number) {
        Some(value) => Ok(value),
        None => json_number(json).map_err(|error| error.within(format!("entry {}", index + 1))),
    };
    let masses = |values: Vec<&Json>, labels| {
        Ok(Masses::new(values.into_iter().enumerate().map(number).collect::<Result<_, _>>()?, labels))
    };
    let is_nested = |json: &Json| json.is_array() || json.is_object();
    let fields = |json: &'_ Json| -> Vec<Json> {
        json.as_array().cloned().or_else(|| Some(json.as_object()?.values().cloned().collect())).unwrap_or_default()
    };
    let is_number = |json: &Json| json.as_str().is_some_and(|text| Grid::number(text).is_some());
    let text = |json: &Json| json.as_str().map_or_else(|| json.to_string(), str::to_owned);
    let items = fields(json);
    match (json, &items[..]) {
        (_, []) => Err(Error::new("it holds no list of masses")),
        (_, [only]) if is_nested(only) && fields(only).iter().all(|item| is_number(item) || is_nested(item)) => {
            from_json(only)
        }
        (Json::Object(object), _) if !items.iter().any(is_nested) => {
            masses(items.iter().collect(), Some(object.keys().cloned().collect()))
        }
        (Json::Object(_), [Json::Array(labels), Json::Array(values)] | [Json::Array(values), Json::Array(labels)])
            if labels.len() == values.len() && !labels.iter().any(is_number) =>
        {
            masses(values.iter().collect(), Some(labels.iter().map(text).collect()))
        }
        (Json::Object(object), _) => Err(Error::new(format!(
            "it has several lists; choose one as FILE:KEY, from {}",
            Vec::from_iter(object.keys().cloned()).join(", ")
        ))),
        _ if !items.iter().any(is_nested) => masses(items.iter().collect(), None),
        _ => {
            let records: Vec<Vec<Json>> = items.iter().map(fields).collect();
            let place = |record: &Vec<Json>| {
                usize::from(record.len() == 2 && (is_number(&record[1]) || !is_number(&record[0])))
            };
            match records.iter().position(|record| record.len() != records[0].len() || !(1..=2).contains(&record.len()))
            {
                Some(index) => Err(Error::new(format!("entry {}: expected a mass, or a label and a mass", index + 1))),
                None => {
                    let labels = (records[0].len() == 2)
                        .then(|| records.iter().map(|record| text(&record[1 - place(record)])).collect());
                    masses(records.iter().map(|record| &record[place(record)]).collect(), labels)
                }
            }
        }
    }
}

fn from_text(text: &str, column: Option<&str>, counts: bool) -> Result<Masses, Error> {
    let grid = Grid::parse(text)?;
    let mut readings = vec![from_grid(&grid, column, counts)];
    let body = &grid.rows[grid.first_numeric().unwrap_or(0)..];
    let is_whole = |cell: &str| cell.trim_end_matches('%').bytes().all(|byte| byte.is_ascii_digit());
    if column.is_none()
        && !text.contains([';', '\t'])
        && body.len() > 1
        && body.iter().all(|row| row.cells.len() <= 2 && row.cells.iter().all(|cell| is_whole(cell)))
    {
        // One column with decimal commas looks like two columns of whole numbers.
        readings.extend(
            body.iter().any(|row| row.cells.len() == 2).then(|| from_grid(&Grid::split(text, b';')?, None, counts)),
        );
    }
    if let (None, [labels, values]) = (column, body)
        && labels.cells.len() == values.cells.len()
        && labels.cells.len() > 1
    {
        // Labels that are numbers, above a row of masses.
        readings.push(from_row(values, Some(labels)));
    }
    if readings.len() == 1 {
        return readings.swap_remove(0);
    }
    let fits = |reading: &&Result<Masses, Error>| {
        reading.as_ref().is_ok_and(|own| own.is_rounding_of_one(&total(&own.values)))
    };
    match &readings.iter().filter(fits).collect::<Vec<_>>()[..] {
        [] => readings.iter().find(|reading| reading.is_ok() && counts).unwrap_or(&readings[0]).clone(),
        [only] => (*only).clone(),
        _ => {
            Err(body[0].error("the table can be read in two ways; give it a heading, and labels that are not numbers"))
        }
    }
}

fn from_row(row: &Row, heading: Option<&Row>) -> Result<Masses, Error> {
    let named = usize::from(
        Grid::number(&row.cells[0]).is_none() || heading.is_some_and(|heading| heading.cells[0].is_empty()),
    );
    let values = (named..row.cells.len()).map(|column| Grid::required_number(row, column)).collect::<Result<_, _>>()?;
    let labels = heading.filter(|heading| heading.cells.len() == row.cells.len() && row.cells.len() > 1 + named);
    Masses::new(values, labels.map(|heading| heading.cells[named..].to_vec()))
        .checked(|index| format!("line {}, column {}", row.line, named + index + 1))
}

fn from_grid(grid: &Grid, column: Option<&str>, counts: bool) -> Result<Masses, Error> {
    let chosen = column
        .map(|name| grid.heading(&[name]).ok_or_else(|| Error::new(format!("it has no column `{name}`"))))
        .transpose()?;
    let mut start = chosen.map_or_else(|| grid.first_numeric(), |(row, _)| Ok(row + 1))?;
    // pandas heads an unnamed column with 0, after an empty cell for the index.
    start += usize::from(grid.rows.get(start).is_some_and(|row| row.cells == ["", "0"]));
    let (above, mut body) = grid.rows.split_at(start);
    let heading = above.last();
    match body {
        [] => return Err(Error::new("it has no rows of numbers")),
        [row] if chosen.is_none() && (row.cells.len() > 2 || Grid::number(&row.cells[0]).is_some()) => {
            return from_row(row, heading);
        }
        _ => {}
    }
    let width = body.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let is_numeric = |column: &usize| {
        body.iter().filter(|row| row.cells.get(*column).is_some_and(|cell| Grid::number(cell).is_some())).count() * 2
            > body.len()
    };
    let is_index = |column: &usize| {
        (0..=1).any(|first| body.iter().zip(first..).all(|(row, n)| row.cells.get(*column) == Some(&n.to_string())))
    };
    let columns: Vec<usize> = (0..width).filter(|column| !(width > 2 && *column == 0 && is_index(column))).collect();
    let (value, label) = match (chosen, &columns[..]) {
        (Some((_, value)), _) => (value, (0..width).find(|column| *column != value && !is_numeric(column))),
        (None, &[only]) => (only, None),
        (None, &[first, second]) if is_numeric(&first) && !is_numeric(&second) => (first, Some(second)),
        (None, &[first, second])
            if !is_numeric(&first)
                || body.iter().all(|row| {
                    row.cells.get(first).and_then(|cell| Grid::number(cell)).is_none_or(|n| n.is_integer())
                }) =>
        {
            (second, Some(first))
        }
        _ => {
            let names = heading.map_or(String::new(), |heading| format!(", from {}", heading.cells.join(", ")));
            return Err(
                body[0].error(format!("there are several columns of numbers; choose one as FILE:COLUMN{names}"))
            );
        }
    };
    let label_of = |row: &Row| label.map(|column| row.cells.get(column).cloned().unwrap_or_default());
    let values = |rows: &[Row]| rows.iter().map(|row| Grid::required_number(row, value)).collect::<Result<Vec<_>, _>>();
    // With counts no sum would show that a row was lost.
    let skipped = heading.filter(|_| counts && chosen.is_none());
    let mut notes = Vec::from_iter(skipped.map(|row| format!("`{}` was read as a heading", row.cells.join(","))));
    if let [rows @ .., last] = body
        && label_of(last)
            .is_some_and(|label| ["total", "sum"].contains(&label.trim_end_matches(':').to_lowercase().as_str()))
        && total(&values(rows)?) == Grid::required_number(last, value)?
    {
        notes.push(format!("line {} is the total of the others, and was left out", last.line));
        body = rows;
    }
    let is_grouped = |cell: &String| {
        cell.split_once([',', '.']).is_some_and(|(whole, rest)| {
            !whole.starts_with('0') && (1..=3).contains(&whole.len()) && rest.len() == 3 && cell.contains(',')
        })
    };
    if let Some(row) = body.iter().find(|row| counts && row.cells.get(value).is_some_and(is_grouped)) {
        return Err(row.error(format!(
            "the comma in `{}` may group thousands or mark decimals; write the number without it",
            row.cells[value]
        )));
    }
    let masses = Masses { notes, ..Masses::new(values(body)?, body.iter().map(label_of).collect()) };
    masses.checked(|index| format!("line {}", body[index].line))
}

/// Counts a column of raw labels.
pub fn read_labels(path: &Path, column: Option<&str>) -> Result<Masses, Error> {
    let read = || {
        let (labels, note) = match contents(path)? {
            Contents::Array(entries, _) => (entries, None),
            Contents::Json(json) => {
                let items = super::json_items(keyed(&json, column)?)?;
                (items.iter().map(|item| item.as_str().map_or_else(|| item.to_string(), str::to_owned)).collect(), None)
            }
            Contents::Text(text) => labels_in(Grid::parse(&text)?, column)?,
        };
        let (mut places, mut numbers) = (HashMap::new(), HashMap::new());
        let (mut names, mut counts) = (Vec::new(), Vec::<u64>::new());
        for label in &labels {
            // 1, 1.0 and 1e0 are one label.
            let place = *places.entry(label.as_str()).or_insert_with(|| {
                let number = Grid::number(label).filter(|_| !label.starts_with("00")).map(|number| number.to_string());
                let place = number.clone().map_or(names.len(), |number| *numbers.entry(number).or_insert(names.len()));
                if place == names.len() {
                    names.push(number.unwrap_or_else(|| label.clone()));
                    counts.push(0);
                }
                place
            });
            counts[place] += 1;
        }
        let values = counts.into_iter().map(Rational::from).collect();
        Ok(Masses { notes: note.into_iter().collect(), ..Masses::new(values, Some(names)) })
    };
    read().map_err(|error: Error| error.within(path.display()))
}

fn labels_in(mut grid: Grid, column: Option<&str>) -> Result<(Vec<String>, Option<String>), Error> {
    if let ([_], None) = (&grid.rows[..], column) {
        return Ok((grid.rows.swap_remove(0).cells, None));
    }
    let (start, place, note) = match column {
        Some(name) => grid
            .heading(&[name])
            .map(|(row, place)| (row + 1, place, None))
            .ok_or_else(|| Error::new(format!("it has no column `{name}`")))?,
        None => {
            if let Some(row) = grid.rows.iter().find(|row| row.cells.len() > 1) {
                return Err(row.error("there are several columns; choose one as FILE:COLUMN"));
            }
            let is_unique =
                |index: usize| grid.rows.iter().filter(|row| row.cells == grid.rows[index].cells).count() == 1;
            let is_number = |row: &Row| Grid::number(&row.cells[0]).is_some();
            let above_numbers = grid
                .first_numeric()
                .ok()
                .filter(|&first| first <= 20 && grid.rows[first..].iter().all(is_number) && (0..first).all(is_unique));
            let start = grid
                .heading(&LABEL_HEADINGS)
                .map(|(row, _)| row + 1)
                .filter(|&start| (0..start).all(is_unique))
                .or(above_numbers)
                .unwrap_or(0);
            let note = match start {
                0 => (is_unique(0) && !is_number(&grid.rows[0])).then(|| {
                    format!(
                        "`{}` was counted as a label; if it is a heading, give it as FILE:COLUMN",
                        grid.rows[0].cells[0]
                    )
                }),
                _ => Some(format!("`{}` was read as a heading", grid.rows[start - 1].cells[0])),
            };
            (start, 0, note)
        }
    };
    // Two columns of different lengths leave the shorter one empty at the end.
    while grid.rows.pop_if(|row| row.cells.get(place).is_none_or(String::is_empty)).is_some() {}
    let label = |mut row: Row| match row.cells.get_mut(place).map(std::mem::take) {
        Some(label) if !label.is_empty() => Ok(label),
        _ => Err(row.error("the label is missing")),
    };
    Ok((grid.rows.into_iter().skip(start).map(label).collect::<Result<_, _>>()?, note))
}
