//! Reads a column of raw labels, and counts them.

use foldhash::HashSet;
use pinsker_error::Error;

use super::body::{Body, entries};
use super::formats::{npy, read_table};
use super::heading::{MAX_PREAMBLE, heading_or_data};
use super::labels::are_alike;
use super::masses::Masses;
use super::number::{counts_from, is_number};
use super::source::{Column, Source};
use super::stream;
use super::table::{Purpose, Table};
use super::tally::{LabelCounts, NOT_AVAILABLE};
use super::words::{REMARK, VALUE, is_heading_word};

pub fn read_observations(source: &Source) -> Result<Masses, Error> {
    match from_array(source).or_else(|| streamed(source)) {
        Some(masses) => Ok(masses),
        None => from_table(source),
    }
}

fn missing_label() -> Error {
    Error::new("the label is missing")
}

fn from_array(source: &Source) -> Option<Masses> {
    let file = npy::open(source, Purpose::Observations)?;
    let count = file.len() as usize;

    let mut tally = LabelCounts::default();
    let add = |label: &str| match label {
        "" => Err(missing_label()),
        _ => tally.add(label).map(drop),
    };
    npy::for_each_text(file, add).ok()?;

    let masses = tally.into_masses().ok()?;
    Some(Masses {
        reading: format!(
            "{}; {} different labels",
            entries(count),
            masses.weights.len()
        ),
        ..masses
    })
}

/// The rows of data, and the column of the labels.
fn layout<'a>(table: &'a Table, source: &Source) -> Result<(Body<'a>, usize), Error> {
    let body = rows_of_data(table, source)?;
    body.ensure_even()?;
    let column = match &source.column {
        Some(column) => body.find(column)?,
        None => only_column(&body)?,
    };
    ensure_one_heading(&body)?;
    Ok((body, column))
}

fn rows_of_data<'a>(table: &'a Table, source: &Source) -> Result<Body<'a>, Error> {
    match Body::as_told(table, source)? {
        Some(body) => Ok(body),
        None => by_structure(table, source),
    }
}

pub(super) fn streamed(source: &Source) -> Option<Masses> {
    let (table, rest) = stream::open(source, Purpose::Observations)?;
    let (top, column) = layout(&table, source).ok()?;
    let mut tally = LabelCounts::default();
    for label in top.cells(column) {
        if label.is_empty() {
            return None;
        }
        tally.add(label).ok()?;
    }

    // Whether the first row is a heading depends on which labels come later, and not on how often.
    // So that is decided again, from the top and one later row with each label.
    let mut abridged = table.clone();
    let mut is_kept = Vec::new();
    let mut spellings = HashSet::default();
    let heading = top.name(column);
    let rows = rest.for_each(&top, |row| {
        let label = row[column];
        if Some(label) == heading {
            return None;
        }

        let letter = tally.add(label).ok()?;
        is_kept.resize(is_kept.len().max(letter + 1), false);
        // An accented letter has two spellings, which the layout tells apart.
        let is_new = if label.is_ascii() {
            !std::mem::replace(&mut is_kept[letter], true)
        } else {
            !spellings.contains(label) && spellings.insert(label.to_owned())
        };
        if is_new {
            abridged.push_row(row, None).ok()?;
        }
        Some(())
    })?;

    let again = rows_of_data(&abridged, source).ok()?;
    if again.rows.start != top.rows.start || again.heading != top.heading {
        return None;
    }
    let masses = tally.into_masses().ok()?;
    Some(described(masses, &top, column, top.rows.len() + rows))
}

fn described(masses: Masses, body: &Body, column: usize, rows: usize) -> Masses {
    let from = if body.width == 1 && body.heading.is_none() {
        String::new()
    } else {
        format!(" from {}", body.describe(column))
    };
    Masses {
        reading: format!(
            "{}; {} different labels{from}",
            body.summary(rows),
            masses.weights.len()
        ),
        ..masses
    }
}

pub(super) fn from_table(source: &Source) -> Result<Masses, Error> {
    let mut source = source.clone();
    let table = read_table(&mut source, Purpose::Observations)?;
    if table.len() == 1 && table.is_delimited() && source.column.is_none() && table.width(0) > 1 {
        let masses = counted(table.row(0), |index| {
            format!("{}, column {}", table.place(0), index + 1)
        })?;
        return Ok(Masses {
            reading: format!("one row of {} labels", table.width(0)),
            ..masses
        });
    }
    let (mut body, column) = layout(&table, &source)?;

    // Two columns of different lengths leave the shorter one empty at its end.
    let has_longer_column = (0..body.width).any(|other| other != column && !body.is_index(other));
    let empty = if has_longer_column {
        body.rows
            .clone()
            .rev()
            .take_while(|&row| table.cell(row, column).is_empty())
            .count()
    } else {
        0
    };
    body.rows.end -= empty.min(body.rows.len() - 1);

    let mut masses = counted(body.cells(column), |index| {
        table.place(body.rows.start + index)
    })?;
    if empty > 0 {
        let place = table.place(body.rows.end);
        masses
            .notes
            .push(format!("the column is empty from {place} on"));
    }
    Ok(described(masses, &body, column, body.rows.len()))
}

fn counted<'a>(
    mut observations: impl Iterator<Item = &'a str> + Clone,
    place: impl Fn(usize) -> String,
) -> Result<Masses, Error> {
    let mut tally = LabelCounts::default();
    for (index, label) in observations.clone().enumerate() {
        if label.is_empty() {
            return Err(missing_label().within(place(index)));
        }
        tally.add(label)?;
    }
    tally.into_masses().map_err(|missing| {
        let index = observations.position(|label| label == missing).unwrap_or(0);
        Error::new(format!("the label is missing: it is `{missing}`")).within(place(index))
    })
}

/// The one column that does not just number the rows.
fn only_column(body: &Body) -> Result<usize, Error> {
    let numbers_rows = |column: usize| {
        body.is_index(column)
            || (column == 0 && body.width > 1 && counts_from(body.cells(0)).is_some())
    };
    let is_remark = |column: usize| column > 0 && body.is_headed(column, REMARK);
    let columns: Vec<usize> = (0..body.width)
        .filter(|&column| !numbers_rows(column) && !is_remark(column))
        .collect();

    let has_counts = |column: usize| {
        let name = body.name(column).unwrap_or_default();
        let is_split = name.starts_with("train") || name.starts_with("test");
        body.width > 1
            && body.is_headed(column, VALUE)
            && !is_split
            && body.sample(column).all(is_number)
    };
    match columns[..] {
        [only] if !has_counts(only) => Ok(only),
        _ if columns.iter().any(|&column| has_counts(column)) => Err(Error::new(format!(
            "it seems to have counts, which take --normalize; for raw labels, choose a column as \
             FILE:COLUMN, from {}",
            body.choices(&columns)
        ))),
        _ => Err(Error::new(format!(
            "it has several columns; choose one as FILE:COLUMN, from {}",
            body.choices(&Vec::from_iter(0..body.width))
        ))),
    }
}

/// Where files were joined end to end, each heading would be counted as a label.
fn ensure_one_heading(body: &Body) -> Result<(), Error> {
    let Some(names) = &body.heading else {
        return Ok(());
    };
    let is_telling = names.len() > 1 || (names[0].len() > 1 && is_heading_word(&names[0]));
    if !is_telling || !body.table.is_delimited() {
        return Ok(());
    }

    let repeats = |row: &usize| {
        names
            .iter()
            .enumerate()
            .all(|(column, name)| body.table.cell(*row, column) == name)
    };
    if let Some(row) = body.rows.clone().find(repeats)
        && !names.iter().any(|name| is_number(name))
    {
        return Err(body.table.error(
            row,
            "the heading stands here again; remove it, or rename the column if this is a label",
        ));
    }
    Ok(())
}

/// The body of a table for which the user names no column.
fn by_structure<'a>(table: &'a Table, source: &Source) -> Result<Body<'a>, Error> {
    let usual = table.usual_width(0..table.len());
    let top = if usual > 1 {
        (0..table.len())
            .find(|&row| table.width(row) >= usual)
            .unwrap_or(0)
    } else {
        below_titles(table)
    };

    // R's heading is one cell short, and stands right above its quoted or numbered rows.
    let rows = Body::bare(table, top);
    let has_row_names = table.look(top).starts_with_quote || counts_from(rows.sample(0)).is_some();
    if usual > 1
        && top > 0
        && has_row_names
        && !table.has_gap_below(top - 1)
        && rows.lacks_first_name(top - 1)
    {
        return Ok(Body::below(table, top - 1));
    }

    let column = if let Some(Column::At(column)) = source.column {
        column
    } else {
        usual.saturating_sub(1)
    };
    let is_numbered_below =
        usual > 1 && counts_from(Body::bare(table, top + 1).sample(0)).is_some();
    let has_heading = match source.has_heading {
        Some(told) => told,
        None if usual > 1 && counts_from(rows.sample(0)).is_some() => false,
        None if usual > 1 && (table.cell(top, 0).is_empty() || is_numbered_below) => true,
        // The user has yet to choose a column, and is offered the names in the first row.
        None if usual > 1 && source.column.is_none() => !table.row(top).any(is_number),
        None => starts_with_heading(&rows, column)
            .ok_or_else(|| heading_or_data(table, top, "a label"))?,
    };
    Ok(if has_heading {
        Body::below(table, top)
    } else {
        rows
    })
}

/// The first row of one column that is not a title. A title is unlike any label: it is a phrase
/// that stands once, above a blank line, a usual heading, or nothing but numbers.
fn below_titles(table: &Table) -> usize {
    let text = |row: usize| table.cell(row, 0);
    let stands_once = |row: usize| {
        let mut equal_rows = (0..table.len()).filter(|&other| text(other) == text(row));
        equal_rows.nth(1).is_none()
    };
    let is_phrase = |&row: &usize| {
        let has_words = table.width(row) > 1 || (text(row).contains(' ') && !is_number(text(row)));
        let is_blank = row > 0 && table.width(row) == 0;
        is_blank || (has_words && stands_once(row))
    };
    let phrases = (0..(table.len() - 1).min(MAX_PREAMBLE))
        .take_while(is_phrase)
        .count();

    let is_over_heading = text(phrases).len() > 1 && is_heading_word(text(phrases));
    let are_numbers_below = || (phrases + 1..table.len()).all(|row| is_number(text(row)));
    match (0..phrases).rfind(|&row| table.has_gap_below(row)) {
        _ if phrases == 0 => {
            usize::from(table.has_gap_below(0) && text(1).len() > 1 && is_heading_word(text(1)))
        }
        _ if is_over_heading => phrases,
        // The last phrase above numbers is their heading.
        _ if are_numbers_below() => phrases - usize::from(is_number(text(phrases))),
        Some(last_title) => last_title + 1,
        None => 0,
    }
}

/// Whether the first cell of a column is its heading. `None` if it may as well be a label.
fn starts_with_heading(rows: &Body, column: usize) -> Option<bool> {
    let first = rows.cells(column).next()?;
    let rest = || rows.cells(column).skip(1);

    // NumPy writes its heading as a comment.
    let has_comment_heading = rows
        .comment_cells()
        .is_some_and(|cells| is_number(first) || cells.iter().all(|cell| is_heading_word(cell)));
    if (rest().len() == 0 || has_comment_heading) && !is_heading_word(first) {
        return Some(false);
    }

    if first == "0" {
        // pandas heads an unnamed column with 0. That is plain only if a label 0 would be written
        // another way.
        let is_written_otherwise =
            rest().all(|cell| !is_number(cell)) || rest().any(|cell| cell.ends_with(".0"));
        return (is_written_otherwise && rest().all(|cell| cell != "0")).then_some(true);
    }

    let is_truth_value =
        |cell: &str| cell.eq_ignore_ascii_case("true") || cell.eq_ignore_ascii_case("false");
    let is_datum =
        |cell: &str| is_number(cell) || is_truth_value(cell) || NOT_AVAILABLE.contains(&cell);
    // `x` heads a vector from R, and is one of the labels `x`, `y`, `z`; `train` is one of `train`,
    // `test`.
    let is_like_first = |cell: &str| {
        cell != first
            && (is_heading_word(cell) || (cell.len() == 1 && first.len() == 1 && !is_number(cell)))
    };
    let is_usual_heading =
        is_heading_word(first) && !rest().take(MAX_PREAMBLE * 100).any(is_like_first);

    match rest().any(|cell| cell == first) {
        _ if is_datum(first) || first.is_empty() => Some(false),
        true => (!is_usual_heading || first.len() == 1).then_some(false),
        false if is_usual_heading || rest().all(is_datum) => Some(true),
        // R quotes its heading `x` whatever the labels are.
        false if first == "x" && rows.table.look(rows.rows.start).starts_with_quote => Some(true),
        // One of a series, as `c17` is among `c3` and `c5`.
        false => (first.len() > 1 && !is_heading_word(first) && are_alike(rows.sample(column)))
            .then_some(false),
    }
}
