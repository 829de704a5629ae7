//! Finds the heading of a table of numbers, and the first of its rows of data.
//!
//! Above the data may stand titles, and then a heading. A damaged first row must not pass for
//! either.

use pinsker_error::Error;

use super::body::Body;
use super::number::{counts_from, is_number, not_a_number, whole_number};
use super::source::Source;
use super::table::{Format, Heading, Table};
use super::texts::{first_repeat, quoted};
use super::words::{LABEL, MISSING, is_heading_word};

/// A heading is among this many rows at the top.
pub(super) const MAX_PREAMBLE: usize = 30;

impl<'a> Body<'a> {
    /// What the format or the user says of the heading, if that settles it.
    pub fn as_told(table: &'a Table, source: &Source) -> Result<Option<Body<'a>>, Error> {
        Ok(match (&table.heading, source.column_name()) {
            (Heading::Given(names), _) => Some(Body::bare(table, 0).headed(names.clone())),
            (Heading::Absent, _) => Some(Body::bare(table, 0)),
            (Heading::Unknown, Some(name)) => Some(Body::under(table, name)?),
            (Heading::Unknown, None) => None,
        })
    }

    /// The rows under the heading that has this name.
    fn under(table: &'a Table, name: &str) -> Result<Body<'a>, Error> {
        let is_name = |cell: &str| cell.to_lowercase() == name.to_lowercase();
        let top = 0..table.len().min(MAX_PREAMBLE);
        let with_name: Vec<usize> = top.filter(|&row| table.row(row).any(is_name)).collect();

        // A title may be the same word, and so may a label.
        let usual = table.usual_width(0..table.len());
        let is_plainly_heading = |row: usize| table.width(row) >= usual && !has_number(table, row);
        let is_data = |row: usize| {
            table.width(row) == usual && has_number(table, row) && !is_title(table, row)
        };
        let plain_heading = with_name.iter().find(|&&row| is_plainly_heading(row));
        if let Some(&heading) = plain_heading.or(with_name.first())
            && !(0..heading).any(is_data)
        {
            return Ok(Body::below(table, heading));
        }

        let body = Body::bare(table, 0);
        match body.comment_cells() {
            Some(names) if names.iter().any(|cell| is_name(cell)) => Ok(body.headed(names)),
            _ => Err(no_column(name, table.row(0))),
        }
    }

    /// The body of a table whose data have numbers.
    pub fn of_numbers(table: &'a Table, source: &Source) -> Result<Body<'a>, Error> {
        if let Some(body) = Body::as_told(table, source)? {
            return Ok(body);
        }
        let start = first_row_of_numbers(table)?;
        if source.has_heading == Some(false) {
            return Ok(Body::bare(table, start));
        }

        let above = heading_above(table, start, source.has_heading == Some(true))?;
        let body = Body::bare(table, start);
        let are_usual_names = |cells: &Vec<String>| cells.iter().all(|cell| is_heading_word(cell));
        // One cell above two columns may be a title, and then the first row of numbers may still be
        // the heading.
        let is_settled = match above {
            Some(row) => {
                table.width(row) >= table.width(start).min(2) || table.look(row).starts_with_quote
            }
            None => {
                source.has_heading.is_none()
                    && body
                        .comment_cells()
                        .is_some_and(|cells| are_usual_names(&cells))
            }
        };
        if !is_settled
            && (is_numeric_heading(table, start, source)?
                || (above.is_none() && source.has_heading == Some(true)))
        {
            return Ok(Body::below(table, start));
        }

        if let Some(heading) = above {
            return Ok(Body::below(table, heading));
        }

        // A comment with as many words as there are columns may be chance. Above one row its words
        // are doubtful labels.
        let is_heading = |cells: &Vec<String>| body.rows.len() == 1 || are_usual_names(cells);
        Ok(match body.comment_cells().filter(is_heading) {
            Some(names) => Body {
                is_heading_a_comment: true,
                ..body.headed(names)
            },
            None => body,
        })
    }
}

pub(super) fn no_column<'a>(name: &str, names: impl Iterator<Item = &'a str>) -> Error {
    let names: Vec<String> = names
        .filter(|name| !name.is_empty())
        .take(8)
        .map(quoted)
        .collect();
    let hint = if names.is_empty() {
        String::new()
    } else {
        format!("; it starts with {}", names.join(", "))
    };
    Error::new(format!("it has no column {}{hint}", quoted(name)))
}

/// The error for a row that may be a heading or data.
pub(super) fn heading_or_data(table: &Table, row: usize, data: &str) -> Error {
    let cells = quoted(&table.row(row).take(12).collect::<Vec<_>>().join(","));
    table.error(
        row,
        format!(
            "{cells} can be read as a heading (FILE:heading=yes) or as {data} (FILE:heading=no); \
             write the one that you mean"
        ),
    )
}

fn has_number(table: &Table, row: usize) -> bool {
    table.row(row).any(is_number)
}

/// Whether a row that has a number is a title all the same, as `Class shares, 2026` is. It is if
/// the table below it has another shape, or a heading of its own from which the row is set apart.
fn is_title(table: &Table, row: usize) -> bool {
    let Some(next) =
        (row + 1..table.len().min(MAX_PREAMBLE)).find(|&below| has_number(table, below))
    else {
        return false;
    };

    let is_wordy = table
        .row(row)
        .any(|cell| cell.contains(' ') && !is_number(cell));
    let is_apart = table.has_gap_below(row);
    let is_other_style = table.look(row).is_prose && !table.look(next).is_prose;
    let has_known_heading = (row + 1..next).any(|between| table.row(between).any(is_heading_word));
    let is_other_shape = table.width(row) != table.width(next);
    if next > row + 1 {
        (is_wordy || has_known_heading) && (is_apart || is_other_style || is_other_shape)
    } else {
        is_wordy && is_other_style && (is_apart || is_other_shape)
    }
}

fn first_row_of_numbers(table: &Table) -> Result<usize, Error> {
    let found = (0..table.len()).find(|&row| has_number(table, row) && !is_title(table, row));
    match found {
        Some(row) if row <= MAX_PREAMBLE => Ok(row),
        Some(_) => Err(Error::new(format!(
            "its first {MAX_PREAMBLE} rows have no number"
        ))),
        None => Err(table.no_numbers()),
    }
}

/// Whether a cell is meant for a number, and is not one: `NaN`, `inf`, `#DIV/0!`, `<5` or `1O`.
pub(super) fn is_damaged(cell: &str) -> bool {
    let bare = cell.trim_start_matches(['-', '+', '.', '<', '>', '~', '$', '€', '£', '\'']);
    let is_spreadsheet_error = bare
        .strip_prefix('#')
        .is_some_and(|code| code.starts_with(char::is_uppercase));
    let is_mistyped = bare.starts_with(char::is_numeric)
        && bare.chars().filter(|c| c.is_alphabetic()).count() < 3;
    let is_infinite = ["inf", "infinity", "∞"].contains(&&*bare.to_lowercase());
    cell.is_empty() || MISSING.has(cell) || is_infinite || is_spreadsheet_error || is_mistyped
}

/// The row of words above `start`, if it is a heading. Unless the user `vouches` for it, it is an
/// error if that row looks more like data whose number is damaged.
fn heading_above(table: &Table, start: usize, vouches: bool) -> Result<Option<usize>, Error> {
    let Some(row) = start.checked_sub(1) else {
        return Ok(None);
    };
    let width = table.width(start);
    let body = Body::bare(table, start);

    // `label,p` is a heading even above `a,0,5`, where it is the data that have a cell too many.
    let has_usual_names = table.width(row) > 1 && table.row(row).all(is_heading_word);
    let is_heading = table.width(row) >= width || has_usual_names || body.lacks_first_name(row);

    // Above one row of numbers stand labels, which may be anything.
    let is_over_one_row =
        start + 1 == table.len() && table.row(start).filter(|cell| is_number(cell)).count() > 1;
    if !vouches && !is_over_one_row {
        ensure_no_damaged_data(table, row)?;
    }
    Ok(is_heading.then_some(row))
}

/// Refuses a `row` just above the first numbers, or a row above that, if it looks like data whose
/// number is damaged.
fn ensure_no_damaged_data(table: &Table, row: usize) -> Result<(), Error> {
    let start = row + 1;
    let width = table.width(start);
    let is_full = |row: usize| table.width(row) >= width;
    let value = (0..width)
        .rfind(|&column| is_number(table.cell(start, column)))
        .unwrap_or(0);

    let is_known = |row: usize| table.row(row).any(is_heading_word);
    let is_wordy = |row: usize| table.row(row).any(|cell| cell.contains(' '));
    let is_right_above = |upper: usize| {
        width > 1 && upper + 1 == row && !is_wordy(upper) && !table.has_gap_below(upper)
    };
    // A second heading, or a title between a heading and its data, is a row of data.
    let is_under_heading = !is_known(row)
        && (0..row).any(|upper| is_full(upper) && (is_known(upper) || is_right_above(upper)));

    // A spreadsheet pads a title with empty cells, which looks like a label whose value is missing.
    let is_padded_title = table.width(row) < width && table.has_gap_below(row);
    let has_damaged_value =
        table.written_width(row) >= width && !is_padded_title && is_damaged(table.cell(row, value));

    let missing = (0..row).find(|&upper| is_full(upper) && MISSING.has(table.cell(upper, value)));
    let damaged = match missing {
        Some(upper) => upper,
        None if is_under_heading || has_damaged_value => row,
        None => return Ok(()),
    };
    Err(not_a_number(table.cell(damaged, value)).within(table.place(damaged)))
}

/// Whether the first row of numbers is a heading all the same: pandas names unnamed columns 0, 1,
/// …, and the classes above a row of counts are often numbers.
fn is_numeric_heading(table: &Table, row: usize, source: &Source) -> Result<bool, Error> {
    if row + 1 == table.len() || table.width(row + 1) < 2 {
        return Ok(false);
    }
    if is_heading_of_program(table, row) {
        return Ok(true);
    }

    let has_one_row_of_numbers_below = row + 2 == table.len()
        && table.row(row + 1).skip(1).all(is_number)
        && (table.width(row) > 2 || is_number(table.cell(row, 0)));
    if has_one_row_of_numbers_below {
        if let Some(answer) = are_labels_over_values(table, row) {
            return Ok(answer);
        }
    } else if !may_be_heading(table, row) {
        return Ok(false);
    }

    // The row has both readings, so the user must say.
    source
        .has_heading
        .ok_or_else(|| heading_or_data(table, row, "data"))
}

/// Whether a row with numbers is written as pandas or R writes a heading.
fn is_heading_of_program(table: &Table, row: usize) -> bool {
    let width = table.width(row);
    let first = table.cell(row, 0);
    let names_from = |column: usize| counts_from(table.row(row).skip(column));
    let is_pandas = names_from(0) == Some(0) || names_from(1) == Some(0);

    // An empty corner, or none at all, is above row names.
    let is_over_one_row = row + 2 == table.len()
        && (table.format != Format::Delimited(b',') || table.look(row).starts_with_quote);
    let has_no_corner =
        width + 1 == table.width(row + 1) && (names_from(0) == Some(0) || is_over_one_row);

    // R quotes its heading, and never its numbers.
    let is_quoted = table.look(row).starts_with_quote
        && (row + 1..table.len()).all(|below| !table.look(below).starts_with_quote);

    (first.is_empty() && (is_pandas || width > 2))
        || has_no_corner
        || (is_quoted && table.row(row).all(is_number))
        || (LABEL.has(first) && first.len() > 1 && names_from(1) == Some(0))
}

/// Whether a row with numbers has some sign of a heading, though none that settles it.
fn may_be_heading(table: &Table, row: usize) -> bool {
    let first = table.cell(row, 0);
    let is_wordy_title =
        table.look(row).is_prose && !table.look(row + 1).is_prose && first.contains(' ');
    let has_bare_names = table.width(row) > 1
        && counts_from(table.row(row)) == Some(0)
        && table.row(row).all(|cell| !cell.contains('.'));

    first.is_empty()
        || (LABEL.has(first) && first.len() > 1)
        || has_bare_names
        || is_wordy_title
        || has_year_above_others(table, row)
}

/// Whether the row ends in a year, as `Country,2019` does, above numbers that are no years. A round
/// number is taken for a count.
fn has_year_above_others(table: &Table, row: usize) -> bool {
    let is_year = |cell: &str| whole_number(cell).is_some_and(|year| (1950..2050).contains(&year));
    let last = table.width(row) - 1;
    let below = Body::bare(table, row + 1);
    let cell = table.cell(row, last);
    !is_number(table.cell(row, 0))
        && is_year(cell)
        && cell != "2000"
        && !below.sample(last).any(is_year)
}

/// Whether `row` has the labels of the numbers in the one row below it, and is not itself a label
/// with a value. Labels are text or distinct whole numbers, so often only one reading is possible.
/// `None` if both are.
fn are_labels_over_values(table: &Table, row: usize) -> Option<bool> {
    let has_row_names = !is_number(table.cell(row + 1, 0));
    let [upper, lower] = [row, row + 1].map(|row| table.row(row).skip(has_row_names.into()));
    let are_whole = |cell: &str| whole_number(cell).is_some();
    let are_labels = upper
        .clone()
        .all(|cell| are_whole(cell) || !is_number(cell))
        && first_repeat(upper.clone()).is_none();

    if table.width(row) > 2 {
        // The other reading is two distributions, one to a row.
        let is_plain = counts_from(upper.clone()).is_some()
            || !upper.clone().all(is_number)
            || !lower.clone().all(are_whole);
        return if are_labels {
            (is_plain || LABEL.has(table.cell(row, 0))).then_some(true)
        } else {
            Some(false)
        };
    }

    let mut left = [row, row + 1].map(|row| whole_number(table.cell(row, 0)));
    left.sort();
    match left {
        _ if !are_labels => Some(false),
        [None, _] => Some(true),
        // The two classes of a binary label, beside counts that are not another such pair.
        [Some(0), Some(1)] | [Some(1), Some(2)] if counts_from(upper.clone()).is_none() => {
            Some(false)
        }
        _ => None,
    }
}
