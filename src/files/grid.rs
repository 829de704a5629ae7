//! A text table as rows of cells, whatever separates them, and the numbers in its cells.

use std::path::Path;

use rug::Rational;

use super::text::read_text;
use crate::error::Error;
use crate::expr::parse_rational;
use crate::interval::to_rug;

const MISSING: [&str; 8] = ["na", "n/a", "nan", "null", "none", "#n/a", "-", "?"];

#[derive(Clone, Debug)]
pub struct Row {
    pub line: u64,
    pub cells: Vec<String>,
}

/// It has no blank row, no comment line, and no column that is empty throughout.
#[derive(Clone, Debug)]
pub struct Grid {
    pub(super) rows: Vec<Row>,
}

impl Row {
    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::new(format!("line {}: {message}", self.line))
    }
}

/// The separator that the last lines use, since a title may hold anything.
fn separator(text: &str) -> u8 {
    let declared =
        text.lines().next().and_then(|line| line.trim().strip_prefix("sep=")).and_then(|rest| rest.bytes().next());
    let lines: Vec<&str> = text
        .lines()
        .rev()
        .filter(|line| line.contains(|c: char| c.is_alphanumeric()) && !line.starts_with('#'))
        .take(40)
        .collect();
    let outside_quotes =
        |line: &str, separator: char| line.trim().split('"').step_by(2).any(|part| part.contains(separator));
    let is_used =
        |separator: &char| 2 * lines.iter().filter(|line| outside_quotes(line, *separator)).count() >= lines.len();
    let is_spaced = || {
        lines
            .first()
            .is_some_and(|line| line.split_whitespace().next_back().is_some_and(|last| parse_rational(last).is_ok()))
    };
    let found =
        ['\t', ';', '|', ','].into_iter().find(is_used).or_else(|| (is_used(&' ') && is_spaced()).then_some(' '));
    declared.unwrap_or(found.map_or(b',', |separator| separator as u8))
}

impl Grid {
    pub fn open(path: &Path) -> Result<Grid, Error> {
        Grid::parse(&read_text(path)?).map_err(|error| error.within(path.display()))
    }

    pub(super) fn parse(text: &str) -> Result<Grid, Error> {
        Grid::split(text, separator(text))
    }

    pub(super) fn split(text: &str, separator: u8) -> Result<Grid, Error> {
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
        let mut rows = Vec::new();
        let mut reader = reader.from_reader(text.as_bytes());
        let mut record = csv::StringRecord::new();
        while reader.read_record(&mut record).map_err(|cause| Error::new(cause.to_string()))? {
            let cell = |cell: &str| cell.trim_matches('"').trim().to_owned();
            let cells: Vec<String> =
                record.iter().filter(|cell| separator != b' ' || !cell.is_empty()).map(cell).collect();
            let is_comment =
                cells.first().is_some_and(|first| first == "#" || first.starts_with("# ") || first.starts_with("sep="));
            if !is_comment && cells.iter().any(|cell| !cell.is_empty()) {
                // The reader stands after the record's line break, if it has one.
                let end = reader.position();
                rows.push(Row {
                    line: end.line() - u64::from(text.as_bytes().get(end.byte() as usize - 1) == Some(&b'\n')),
                    cells,
                });
            }
        }
        let width = rows.iter().map(|row| row.cells.len()).max().ok_or_else(|| Error::new("it is empty"))?;
        let mut used = vec![false; width];
        for row in &rows {
            used.iter_mut().zip(&row.cells).for_each(|(used, cell)| *used |= !cell.is_empty());
        }
        for row in &mut rows {
            let mut used = used.iter();
            row.cells.retain(|_| used.next() == Some(&true));
            while row.cells.pop_if(|cell| cell.is_empty()).is_some() {}
        }
        Ok(Grid { rows })
    }

    /// A decimal with a point or a comma, a fraction, or a percentage.
    pub(super) fn number(cell: &str) -> Option<Rational> {
        if !cell.starts_with(|c: char| c.is_ascii_digit() || "+-.,−".contains(c)) {
            return None;
        }
        let (digits, percent) = cell.strip_suffix('%').map_or((cell, false), |digits| (digits, true));
        let mut digits = digits.replace('−', "-");
        if !digits.contains('.') {
            digits = digits.replacen(',', ".", 1);
        }
        parse_rational(&digits).ok().map(|value| to_rug(&value) / if percent { 100u8 } else { 1 })
    }

    pub(super) fn required_number(row: &Row, column: usize) -> Result<Rational, Error> {
        match row.cells.get(column).filter(|cell| !cell.is_empty()) {
            Some(cell) => Grid::number(cell)
                .ok_or_else(|| row.error(format!("`{}` is not a number", cell.chars().take(40).collect::<String>()))),
            None => Err(row.error(format!("column {} has no value", column + 1))),
        }
    }

    /// The row that has one of `names` as a cell, and the place of that cell.
    pub(super) fn heading(&self, names: &[&str]) -> Option<(usize, usize)> {
        let place =
            |row: &Row| row.cells.iter().position(|cell| names.iter().any(|name| cell.eq_ignore_ascii_case(name)));
        self.rows.iter().take(20).enumerate().find_map(|(index, row)| Some((index, place(row)?)))
    }

    /// The numbers under one of these headings, each with its line. `None` if there is no such column.
    pub fn column(&self, names: &[&str]) -> Result<Option<Vec<(u64, Rational)>>, Error> {
        let below = |(index, column): (usize, usize)| {
            self.rows[index + 1..].iter().map(|row| Ok((row.line, Grid::required_number(row, column)?))).collect()
        };
        self.heading(names).map(below).transpose()
    }

    /// The numbers of a table with one row or one column, below any heading.
    pub fn list(&self) -> Result<Vec<(u64, Rational)>, Error> {
        let body = &self.rows[self.first_numeric()?..];
        if let Some(row) = body.iter().find(|row| row.cells.len() > 1 && body.len() > 1) {
            return Err(row.error("there are several columns, and no heading says which one to read"));
        }
        body.iter()
            .flat_map(|row| (0..row.cells.len()).map(move |column| Ok((row.line, Grid::required_number(row, column)?))))
            .collect()
    }

    /// The rows above this one are titles and headings. A damaged first row of data must not pass for one.
    pub(super) fn first_numeric(&self) -> Result<usize, Error> {
        let first = self.rows.iter().position(|row| row.cells.iter().any(|cell| Grid::number(cell).is_some()));
        let first = first.ok_or_else(|| Error::new("it has no numbers"))?;
        let (above, width) = (&self.rows[..first], self.rows[first].cells.len());
        let last_cell = |row: &Row| row.cells.last().map_or(String::new(), |cell| cell.to_lowercase());
        if let Some(row) = above.iter().find(|row| MISSING.contains(&last_cell(row).as_str())) {
            return Err(row.error("a value is missing"));
        }
        let is_damaged_value = |cell: String| {
            let cell = cell.trim_start_matches(['-', '+', '.', '<', '>', '~', '$', '\'']);
            ["inf", "infinity", "∞"].contains(&cell) || cell.starts_with(|c: char| c.is_numeric() || c == '#')
        };
        let has_numbers_only = self.rows[first].cells.iter().all(|cell| Grid::number(cell).is_some());
        let is_one_row = first + 1 == self.rows.len() && has_numbers_only && width > 1;
        // A title with a comma in it has two cells as well, and is told from a heading by its spaces.
        let is_heading = |row: &Row| row.cells.len() == width && !row.cells.iter().any(|cell| cell.contains(' '));
        let heading = above.iter().rposition(|row| row.cells.len() == width);
        let damaged = match heading {
            Some(heading) if heading + 1 < first && width > 1 => Some(&above[heading + 1]),
            Some(heading) if !is_one_row && is_damaged_value(last_cell(&above[heading])) => Some(&above[heading]),
            Some(heading) if width > 1 && heading > 0 && is_heading(&above[heading - 1]) => {
                Some(&above[heading]).filter(|_| !is_one_row)
            }
            _ => None,
        };
        damaged.map_or(Ok(()), |row| Grid::required_number(row, width - 1).map(drop))?;
        Ok(first)
    }
}
