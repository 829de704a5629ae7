//! The rows of data of a table, with the names of its columns.

use std::ops::Range;

use pinsker_error::Error;

use super::formats::delimited::split_line;
use super::number::counts_from;
use super::table::{Format, SAMPLE, Table};
use super::texts::{first_repeat, quoted};
use super::words::INDEX;

/// The rows of data of a table.
pub(super) struct Body<'a> {
    pub table: &'a Table,
    /// A name, which may be empty, for each column.
    pub heading: Option<Vec<String>>,
    /// Whether the heading is a comment, which may be no heading at all.
    pub is_heading_a_comment: bool,
    pub rows: Range<usize>,
    pub width: usize,
    /// The number of rows above the heading.
    pub titles: usize,
}

impl<'a> Body<'a> {
    /// The rows from `start` on, with no heading.
    pub fn bare(table: &'a Table, start: usize) -> Body<'a> {
        let rows = start..table.len();
        let width = rows
            .clone()
            .take(SAMPLE)
            .map(|row| table.width(row))
            .max()
            .unwrap_or(0);
        Body {
            table,
            heading: None,
            is_heading_a_comment: false,
            rows,
            width,
            titles: start,
        }
    }

    /// The rows below the row `heading`.
    pub fn below(table: &'a Table, heading: usize) -> Body<'a> {
        let mut names: Vec<String> = table.row(heading).map(str::to_owned).collect();
        let body = Body::bare(table, heading + 1);
        if body.lacks_first_name(heading) {
            names.insert(0, String::new());
        }
        names.resize(names.len().max(table.written_width(heading)), String::new());
        Body {
            titles: heading,
            ..body.headed(names)
        }
    }

    pub fn headed(self, names: Vec<String>) -> Body<'a> {
        Body {
            width: names.len(),
            heading: Some(names),
            ..self
        }
    }

    /// Whether the row `heading` has no cell above the row names, as R writes it. Between commas, a
    /// cell too many may instead be the end of a number such as `1,200`, so there the names must be
    /// R's: in quotes, or the numbers from 1.
    pub fn lacks_first_name(&self, heading: usize) -> bool {
        let table = self.table;
        let is_one_short = table.usual_width(self.rows.clone()) == table.written_width(heading) + 1;
        let are_names = || {
            table.format != Format::Delimited(b',')
                || table.width(heading) == 1
                || table.look(self.rows.start).starts_with_quote
                || counts_from(self.sample(0)) == Some(1)
        };
        is_one_short && are_names() && first_repeat(self.sample(0)).is_none()
    }

    /// The last comment above the data, if it has a cell for each column, as NumPy's `header` does.
    pub fn comment_cells(&self) -> Option<Vec<String>> {
        let Format::Delimited(separator) = self.table.format else {
            return None;
        };
        if self.rows.start != 0 {
            return None;
        }
        let comment = self.table.comments.last()?;

        for separator in [separator, b' ', b','] {
            let cells = split_line(comment, separator);
            if cells.len() == self.width {
                return Some(cells);
            }
        }

        // Between spaces, the `#` may itself be the first label.
        if separator != b' ' || self.rows.len() != 1 {
            return None;
        }
        let cells = split_line(&format!("# {comment}"), b' ');
        (cells.len() == self.width).then_some(cells)
    }

    pub fn name(&self, column: usize) -> Option<&str> {
        self.heading.as_ref().map(|names| names[column].as_str())
    }

    /// Names a column in a message.
    pub fn describe(&self, column: usize) -> String {
        self.name(column)
            .filter(|name| !name.is_empty())
            .map_or_else(|| format!("column {}", column + 1), quoted)
    }

    pub fn cells(&self, column: usize) -> impl ExactSizeIterator<Item = &'a str> + Clone + use<'a> {
        let table = self.table;
        self.rows.clone().map(move |row| table.cell(row, column))
    }

    pub fn sample(
        &self,
        column: usize,
    ) -> impl ExactSizeIterator<Item = &'a str> + Clone + use<'a> {
        self.cells(column).take(SAMPLE)
    }

    /// Whether the column only tells the rows apart: pandas and R leave its name empty.
    pub fn is_index(&self, column: usize) -> bool {
        if self.width <= 1 {
            return false;
        }
        let Some(name) = self.name(column) else {
            return false;
        };

        match name.to_lowercase().as_str() {
            "" => column == 0,
            // Beside `yes` it has counts.
            "no" => counts_from(self.sample(column)).is_some(),
            _ => INDEX.has(name),
        }
    }

    /// A row with a cell too many has a separator inside a value. Between spaces, so might one with
    /// too few.
    pub fn ensure_even(&self) -> Result<(), Error> {
        if self.rows.is_empty() {
            return Err(Error::new("it has no rows below its heading"));
        }

        let table = self.table;
        let width = if self.heading.is_some() {
            self.width
        } else {
            table.usual_width(self.rows.clone())
        };
        let is_odd = |row: &usize| {
            table.width(*row) > width
                || (table.format == Format::Delimited(b' ') && table.width(*row) < width)
        };
        let Some(row) = self.rows.clone().find(is_odd) else {
            return Ok(());
        };

        let message = format!(
            "it has {} cells, and the table has {width}; a cell with a separator in it needs \
             quotes",
            table.width(row)
        );
        Err(table.error(row, message))
    }

    /// How the rows were found, such as "3 rows with no heading".
    pub fn summary(&self, count: usize) -> String {
        let counted = |count: usize, noun: &str| {
            format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
        };
        let passed_over = self.titles + self.table.later_comments;
        match (self.table.is_delimited(), &self.heading, passed_over) {
            (false, ..) => entries(count),
            (true, Some(_), 0) => counted(count, "row"),
            (true, None, 0) => format!("{}, with no heading", counted(count, "row")),
            (true, _, _) => {
                format!(
                    "{}, without {} of titles or comments",
                    counted(count, "row"),
                    counted(passed_over, "line")
                )
            }
        }
    }
}

pub(super) fn entries(count: usize) -> String {
    format!("{count} entr{}", if count == 1 { "y" } else { "ies" })
}
