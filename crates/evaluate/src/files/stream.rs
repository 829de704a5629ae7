//! A long table of text, of which only the top is held.
//!
//! The layout is decided from the top, as it is for any table. The rows below are then taken one by
//! one, for as long as none of them could have changed that decision. At the first that could, or
//! at any fault, the result is `None`, and the file is read whole. So streaming changes no result
//! and no message.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};

use super::body::Body;
use super::formats::{delimited, json};
use super::limits::MAX_CELLS;
use super::number::{counts_from, is_number, whole_number};
use super::source::Source;
use super::table::{Format, Purpose, Table};
use super::text;

/// More than any decision looks at, of those that do not look at every row.
const TOP_LINES: usize = 4000;
const MIN_TOP_ROWS: usize = 3200;
const MAX_TOP_BYTES: u64 = 8 << 20;
const BLOCK_BYTES: u64 = 1 << 16;

/// The lines below the top.
pub(super) struct Rest {
    file: BufReader<File>,
    /// A little more than their number, if they are as long as those of the top.
    pub expected_rows: usize,
}

pub(super) fn open(source: &Source, purpose: Purpose) -> Option<(Table, Rest)> {
    let mut file = text::open_regular(&source.path)?;
    let mut top = Vec::new();
    let mut start = file.by_ref().take(MAX_TOP_BYTES);
    for _ in 0..TOP_LINES {
        let length = start.read_until(b'\n', &mut top).ok()?;
        if length == 0 || !top.ends_with(b"\n") {
            return None;
        }
    }

    // The rest is taken as UTF-8, so the top must not be UTF-16.
    std::str::from_utf8(&top).ok()?;
    let top = text::decode(&top).ok()?;
    let may_be_json = json::is_json(&source.path, &top) || top.trim_start().starts_with(['[', '{']);
    if may_be_json || !delimited::shows_separator(&top) {
        return None;
    }

    let table = delimited::table(&top, source, purpose).ok()?;
    let table = table.finished(purpose).ok()?;
    if table.len() < MIN_TOP_ROWS {
        return None;
    }

    let bytes = file.get_ref().metadata().ok()?.len() as usize;
    let expected_rows = (bytes / top.len() + 1) * (TOP_LINES + TOP_LINES / 8);
    Some((
        table,
        Rest {
            file,
            expected_rows,
        },
    ))
}

impl Rest {
    /// Gives `visit` the cells of each row, which must be like those of the `top`. Returns the
    /// number of rows.
    pub fn for_each(
        mut self,
        top: &Body,
        mut visit: impl FnMut(&[&str]) -> Option<()>,
    ) -> Option<usize> {
        let Format::Delimited(separator @ ..=127) = top.table.format else {
            return None;
        };

        // Numbers are a heading if they alone are in quotes, which any later row might undo.
        let is_quoted = |row: usize| top.table.look(row).starts_with_quote;
        let are_numbers =
            |names: &Vec<String>| names.iter().all(|name| is_number(name) || name.is_empty());
        let is_doubtful = top.rows.start.checked_sub(1).is_some_and(is_quoted)
            && top.heading.as_ref().is_some_and(are_numbers);
        if is_doubtful
            || !top.table.has_every_column()
            || top.table.written_width(top.rows.end - 1) != top.width
        {
            return None;
        }

        // Each column that numbers the rows, with its next number.
        let mut numberings = Vec::new();
        for column in 0..top.width {
            if let Some(first) = counts_from(top.cells(column)) {
                numberings.push((column, first + top.rows.len() as i64));
            }
        }

        let mut block = Vec::new();
        let mut rows = 0;
        while let Some(text) = self.next_lines(&mut block)? {
            let mut cells = Vec::new();
            let has_quotes = text.contains('"');
            for line in split(text, b'\n') {
                let line = line.strip_suffix('\r').unwrap_or(line);
                if line.is_empty() {
                    continue;
                }

                rows += 1;
                cells.clear();
                for field in
                    split(line, separator).filter(|field| separator != b' ' || !field.is_empty())
                {
                    cells.push(plain_cell(field, has_quotes)?);
                }

                let is_row = cells.len() == top.width && !cells[0].starts_with(['#', '`']);
                if !is_row || (top.rows.end + rows) * top.width > MAX_CELLS {
                    return None;
                }
                for (column, next) in &mut numberings {
                    if whole_number(cells[*column])? != *next {
                        return None;
                    }
                    *next += 1;
                }
                visit(&cells)?;
            }
        }
        Some(rows)
    }

    /// Some whole lines, or nothing at the end of the file. It fails unless they are text whose
    /// lines end in LF or CRLF.
    fn next_lines<'a>(&mut self, block: &'a mut Vec<u8>) -> Option<Option<&'a str>> {
        block.clear();
        self.file
            .by_ref()
            .take(BLOCK_BYTES)
            .read_to_end(block)
            .ok()?;
        self.file.read_until(b'\n', block).ok()?;

        let ends_line = |place: usize| block[place..].starts_with(b"\r\n");
        if !memchr::memchr2_iter(b'\r', 0, block).all(ends_line) {
            return None;
        }
        let text = std::str::from_utf8(block).ok()?;
        Some((!text.is_empty()).then_some(text))
    }
}

/// As `str::split` does for an ASCII character, but with vector instructions.
#[inline]
fn split(text: &str, separator: u8) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = memchr::memchr_iter(separator, text.as_bytes()).chain([text.len()]);
    ends.map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}

/// A cell that is not empty, and has no quote but perhaps two around it. So no separator or line's
/// end in the row was inside quotes.
#[inline]
fn plain_cell(field: &str, may_have_quotes: bool) -> Option<&str> {
    let mut cell = field;
    if may_have_quotes {
        let unquoted = field
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'));
        cell = Some(unquoted.unwrap_or(field)).filter(|inner| !inner.contains('"'))?;
    }
    Some(cell.trim()).filter(|cell| !cell.is_empty())
}
