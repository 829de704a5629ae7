//! Reads the columns of a table of observations, from a file or from memory, in one pass.

use std::path::Path;

use pinsker_error::{Error, printable};

use super::blocks::RowBlocks;
use super::counts::{JointCounts, RowCounter};
use super::names::{Choice, ColumnNames, filled_width, places_of};
use crate::files::labels::normalised;
use crate::files::number::is_number;
use crate::files::table::Table;
use crate::files::texts::quoted;
use crate::files::words::{COUNT, TOTAL, VALUE};

/// Counts the rows of the chosen columns of a delimited file.
pub fn count_file(path: &Path, choose: Choice) -> Result<JointCounts, Error> {
    let mut counts = count_rows(path, choose).map_err(|error| error.within(path.display()))?;
    // These quote the file's own words, which may hold control characters.
    for note in &mut counts.notes {
        *note = printable(&format!("{}: {note}", path.display())).into();
    }
    Ok(counts)
}

/// Counts the rows of these named columns, which must be of one length.
pub fn count_columns(columns: &[(&str, Vec<&str>)]) -> Result<JointCounts, Error> {
    let names = Vec::from_iter(
        columns
            .iter()
            .map(|(name, _)| normalised(name).into_owned()),
    );
    places_of(&names, &names)?;

    let (first_name, first_labels) = &columns[0];
    for (name, labels) in columns {
        if labels.len() != first_labels.len() {
            return Err(Error::new(format!(
                "the columns differ in length: {} has {}, and {} has {}",
                quoted(first_name),
                first_labels.len(),
                quoted(name),
                labels.len()
            )));
        }
    }

    let mut counter = RowCounter::new(names, "row");
    for row in 0..first_labels.len() {
        counter.add(
            columns.iter().map(|(_, labels)| labels[row]),
            row as u64 + 1,
        )?;
    }
    let mut counts = counter.finished()?;
    for note in &mut counts.notes {
        *note = printable(note).into();
    }
    Ok(counts)
}

fn count_rows(path: &Path, choose: Choice) -> Result<JointCounts, Error> {
    let mut blocks = RowBlocks::open(path)?;
    let top = loop {
        match blocks.next_block()? {
            Some(block) if block.len() > 0 => break block,
            Some(_) => {}
            None => return Err(Error::new("it is empty")),
        }
    };
    let heading = ColumnNames::find(&top, choose)?;

    let names = heading
        .chosen
        .iter()
        .map(|&place| heading.names[place].clone());
    let mut counter = RowCounter::new(names, "line");
    let (mut passed_over, mut totals) = (heading.row, Totals::default());
    let (mut next, mut first_row) = (Some(top), heading.row + 1);
    while let Some(block) = next {
        for row in first_row..block.len() {
            ensure_observation(&block, row, &heading.names)?;
            totals.meet(&block, row);
            let labels = heading
                .chosen
                .iter()
                .map(|&place| block.written_cell(row, place));
            counter.add(labels, block.look(row).line.into())?;
        }
        passed_over += block.later_comments;
        (next, first_row) = (blocks.next_block()?, 0);
    }
    totals.ensure_none()?;

    let mut counts = counter.finished()?;
    if passed_over > 0 {
        let note = format!("lines of titles or comments were passed over: {passed_over}");
        counts.notes.push(note);
    }
    counts
        .notes
        .extend(note_on_weights(&heading.names, &counts));
    Ok(counts)
}

/// Refuses a row whose cells may be under the wrong names, and a heading that stands again.
fn ensure_observation(block: &Table, row: usize, names: &[String]) -> Result<(), Error> {
    // Spreadsheets pad a row, or the heading, with empty cells.
    let written = block.written_row(row).len();
    if written != names.len() {
        let named = names.iter().rposition(|name| !name.is_empty());
        let named = named.map_or(0, |last| last + 1);
        if written < named || filled_width(block, row) > named {
            let (noun, hint) = match written {
                1 => ("cell", ""),
                _ if written < named => ("cells", ""),
                _ => ("cells", "; a cell with a separator in it needs quotes"),
            };
            let fault = format!("it has {written} {noun}, and the heading has {named}{hint}");
            return Err(block.error(row, fault));
        }
    }

    // Files that were joined end to end each bring a heading, and perhaps a byte-order mark. One
    // letter above one column may well be a label too.
    let cells = block
        .written_row(row)
        .map(|cell| cell.trim_start_matches('\u{feff}'));
    let is_telling = names.len() > 1 || names[0].len() > 1;
    if is_telling && cells.eq(names) && !names.iter().any(|name| is_number(name)) {
        return Err(block.error(
            row,
            "the heading stands here again; remove it, or rename the column if this is a label",
        ));
    }
    Ok(())
}

/// Watches for a last row that is named a total, as no other row is.
#[derive(Default)]
struct Totals {
    rows_named_so: u64,
    /// The line and the first cell of the latest row, if that is named a total.
    latest: Option<(u32, String)>,
}

impl Totals {
    fn meet(&mut self, block: &Table, row: usize) {
        let first_cell = block.written_cell(row, 0);
        self.latest = None;
        if TOTAL.has(first_cell) {
            self.rows_named_so += 1;
            self.latest = Some((block.look(row).line, quoted(first_cell)));
        }
    }

    fn ensure_none(self) -> Result<(), Error> {
        match self.latest {
            Some((line, word)) if self.rows_named_so == 1 => {
                let fault = format!(
                    "the row {word} may be a total; remove it, or move it up if it is an \
                     observation"
                );
                Err(Error::new(fault).within(format!("line {line}")))
            }
            _ => Ok(()),
        }
    }
}

/// A table that lists each outcome beside its count or its mass is not one of observations.
fn note_on_weights(names: &[String], counts: &JointCounts) -> Option<String> {
    let are_rows_distinct = counts.outcomes.len() as u64 == counts.rows;
    let is_weight = |name: &str| COUNT.has(name) || (are_rows_distinct && VALUE.has(name));
    let weight = (names.iter()).find(|name| is_weight(name) && !counts.names.contains(name))?;
    Some(format!(
        "each row was counted once, and {} was not taken as its weight",
        quoted(weight)
    ))
}
