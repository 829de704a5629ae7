//! Rows of cells, as text, whatever format they came in.

use pinsker_error::Error;

use super::limits::{MAX_CELLS, MAX_LETTERS, too_many_cells, too_many_letters};
use super::texts::Texts;

/// Room for titles and a total, when rows are counted before it is known which hold data.
const SPARE_ROWS: usize = 100;
/// The layout is decided from this many rows at the top. All rows are then held to it.
pub const SAMPLE: usize = 200;

/// What a table is read for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Masses,
    Observations,
    Series,
}

impl Purpose {
    /// Refuses a table as soon as it is seen to be too long.
    pub fn allow_rows(self, rows: usize) -> Result<(), Error> {
        match self {
            Purpose::Masses if rows > MAX_LETTERS + SPARE_ROWS => Err(too_many_letters()),
            _ if rows > MAX_CELLS => Err(too_many_cells()),
            _ => Ok(()),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// Text with this separator. People edit it, so it may have titles, totals and grouped digits.
    Delimited(u8),
    #[default]
    Json,
    /// A NumPy array. If its entries are floats, with this many bits after the point, each cell
    /// stands for the float that is nearest to it.
    Array(Option<u32>),
}

/// What the format itself says of the heading.
#[derive(Clone, Debug, Default)]
pub enum Heading {
    /// The heading may be among the rows.
    #[default]
    Unknown,
    Absent,
    Given(Vec<String>),
}

/// How a line of text is written, where that tells a title or a heading from data.
#[derive(Clone, Copy, Debug, Default)]
pub struct Look {
    pub line: u32,
    pub starts_with_quote: bool,
    /// Whether the line has a comma before a space.
    pub is_prose: bool,
}

/// Rows of cells, none of them blank. A column that is empty throughout does not count.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub format: Format,
    pub heading: Heading,
    /// The comment lines above the first row, without their `#`.
    pub comments: Vec<String>,
    /// The number of comment lines among the rows.
    pub later_comments: usize,
    purpose: Purpose,
    cells: Texts,
    row_ends: Vec<u32>,
    /// The look of each row of delimited text.
    looks: Vec<Look>,
    /// The columns that count, by their places in the file.
    columns: Vec<u32>,
}

impl Table {
    /// The table once its last row is in, without its empty columns.
    pub fn finished(self, purpose: Purpose) -> Result<Table, Error> {
        Table { purpose, ..self }.without_empty_columns()
    }

    /// Whether no column before the last is empty throughout.
    pub fn has_every_column(&self) -> bool {
        self.columns.last().map(|last| *last as usize + 1) == Some(self.columns.len())
    }

    pub fn new(format: Format, heading: Heading) -> Table {
        Table {
            format,
            heading,
            ..Table::default()
        }
    }

    pub fn push_row<T: AsRef<str>>(
        &mut self,
        cells: impl IntoIterator<Item = T>,
        look: Option<Look>,
    ) -> Result<(), Error> {
        for cell in cells {
            if self.cells.len() == MAX_CELLS {
                return Err(too_many_cells());
            }
            self.cells.push(cell.as_ref());
        }
        self.row_ends.push(self.cells.len() as u32);
        self.looks.extend(look);
        Ok(())
    }

    fn without_empty_columns(mut self) -> Result<Table, Error> {
        let mut is_used = if let Heading::Given(names) = &self.heading {
            vec![true; names.len()]
        } else {
            Vec::new()
        };
        for cells in (0..self.len()).map(|row| self.places(row)) {
            is_used.resize(is_used.len().max(cells.len()), false);
            for (is_used, cell) in is_used.iter_mut().zip(cells) {
                *is_used |= !self.cells.get(cell).is_empty();
            }
        }

        self.columns = (0..)
            .zip(is_used)
            .filter(|(_, is_used)| *is_used)
            .map(|(place, _)| place)
            .collect();
        if self.len() == 0 || self.columns.is_empty() {
            Err(Error::new("it is empty"))
        } else {
            Ok(self)
        }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.row_ends.len()
    }

    fn places(&self, row: usize) -> std::ops::Range<usize> {
        let start = row.checked_sub(1).map_or(0, |above| self.row_ends[above]);
        start as usize..self.row_ends[row] as usize
    }

    /// The text of a cell, which is empty if the row is too short to have it.
    pub fn cell(&self, row: usize, column: usize) -> &str {
        let place = self
            .columns
            .get(column)
            .and_then(|&column| self.places(row).nth(column as usize));
        place.map_or("", |place| self.cells.get(place))
    }

    /// The number of cells that the row is written with, empty ones included.
    pub fn written_width(&self, row: usize) -> usize {
        self.columns
            .partition_point(|&column| (column as usize) < self.places(row).len())
    }

    /// The number of cells up to the last that is not empty.
    pub fn width(&self, row: usize) -> usize {
        (0..self.written_width(row))
            .rfind(|&column| !self.cell(row, column).is_empty())
            .map_or(0, |last| last + 1)
    }

    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.width(row)).map(move |column| self.cell(row, column))
    }

    /// The cells of a row as it is written, whichever columns count.
    pub fn written_row(
        &self,
        row: usize,
    ) -> impl ExactSizeIterator<Item = &str> + DoubleEndedIterator {
        self.places(row).map(|place| self.cells.get(place))
    }

    /// One of those cells, which is empty if the row is too short to have it.
    pub fn written_cell(&self, row: usize, column: usize) -> &str {
        let place = self.places(row).nth(column);
        place.map_or("", |place| self.cells.get(place))
    }

    pub fn look(&self, row: usize) -> Look {
        self.looks.get(row).copied().unwrap_or_default()
    }

    /// Whether a blank line or a comment follows the row.
    pub fn has_gap_below(&self, row: usize) -> bool {
        self.looks
            .get(row + 1)
            .is_some_and(|below| below.line > self.look(row).line + 1)
    }

    pub fn is_delimited(&self) -> bool {
        matches!(self.format, Format::Delimited(_))
    }

    /// The most common width among these rows; of equally common ones, the later.
    pub fn usual_width(&self, rows: impl Iterator<Item = usize>) -> usize {
        let widths: Vec<usize> = rows.take(SAMPLE).map(|row| self.width(row)).collect();
        let count = |width: &usize| widths.iter().filter(|other| *other == width).count();
        widths.iter().copied().max_by_key(count).unwrap_or(0)
    }

    /// Names a row in a message.
    pub fn place(&self, row: usize) -> String {
        match self.looks.get(row) {
            Some(look) => format!("line {}", look.line),
            None => format!("entry {}", row + 1),
        }
    }

    pub fn no_numbers(&self) -> Error {
        let hint = if self.purpose == Purpose::Masses {
            "; for a column of raw labels, pass --labels"
        } else {
            ""
        };
        Error::new(format!("it has no numbers{hint}"))
    }

    pub fn error(&self, row: usize, message: impl Into<String>) -> Error {
        Error::new(message).within(self.place(row))
    }
}
