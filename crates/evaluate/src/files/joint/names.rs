//! Finds the row that names the columns of a table of observations, and the columns that are wanted.

use pinsker_error::Error;

use crate::files::heading::MAX_PREAMBLE;
use crate::files::labels::normalised;
use crate::files::number::{counts_from, is_number};
use crate::files::table::{SAMPLE, Table};
use crate::files::texts::{first_repeat, quoted};

/// The most columns that a message lists.
const MAX_LISTED: usize = 20;

/// Given the names of the columns of a table, the names of those that are wanted.
pub type Choice<'a> = &'a dyn Fn(&[String]) -> Result<Vec<String>, Error>;

pub(super) struct ColumnNames {
    /// The row that has the names. Those above it are titles.
    pub row: usize,
    /// A name, which may be empty, for each cell of a row of data.
    pub names: Vec<String>,
    /// The places of the columns that are wanted.
    pub chosen: Vec<usize>,
}

impl ColumnNames {
    /// The first row that has the names that are wanted, if only titles stand above it.
    pub fn find(top: &Table, choose: Choice) -> Result<ColumnNames, Error> {
        let widths = Vec::from_iter((0..top.len().min(SAMPLE)).map(|row| filled_width(top, row)));
        let rows_of_width = |width: &usize| widths.iter().filter(|other| *other == width).count();
        let Some(usual_width) = widths.iter().copied().max_by_key(rows_of_width) else {
            return Err(Error::new("it is empty"));
        };

        // If no row will do, the fault to report is that of the first row that is wide enough.
        let mut faults = Vec::new();
        for (row, &width) in widths.iter().enumerate().take(MAX_PREAMBLE) {
            let is_phrase = top.written_cell(row, 0).contains(' ');
            let is_lone_title = width == 1 && (usual_width > 1 || is_phrase);
            // A spreadsheet of one column writes a blank line as `""`.
            let is_set_apart =
                width == 0 || top.has_gap_below(row) || is_above_plainer_row(top, row);
            match ColumnNames::in_row(top, row, choose) {
                Ok(names) => return Ok(names),
                Err(fault) => faults.push((width < usual_width.min(2), fault)),
            }
            if !is_lone_title && !is_set_apart {
                break;
            }
        }
        let likeliest = faults.into_iter().min_by_key(|(is_narrow, _)| *is_narrow);
        Err(likeliest.expect("the table has a row").1)
    }

    fn in_row(top: &Table, row: usize, choose: Choice) -> Result<ColumnNames, Error> {
        let mut names = Vec::from_iter(top.written_row(row).map(|name| normalised(name).into()));
        if lacks_first_name(top, row) {
            names.insert(0, String::new());
        }

        let chosen = choose(&names).and_then(|wanted| places_of(&wanted, &names));
        match chosen {
            Ok(chosen) => Ok(ColumnNames { row, names, chosen }),
            Err(fault) => Err(fault.within(format!(
                "{} names the columns {}",
                top.place(row),
                listed(&names)
            ))),
        }
    }
}

/// The number of cells of a row, up to the last that is not empty.
pub(super) fn filled_width(table: &Table, row: usize) -> usize {
    let last = table.written_row(row).rposition(|cell| !cell.is_empty());
    last.map_or(0, |last| last + 1)
}

/// Whether the row has a comma before a space, as a title has, and the next has none.
fn is_above_plainer_row(table: &Table, row: usize) -> bool {
    row + 1 < table.len() && table.look(row).is_prose && !table.look(row + 1).is_prose
}

/// Whether the row has no cell above the names of the rows, as R writes it. Those names are
/// distinct, and are in quotes or are the numbers from 1.
fn lacks_first_name(table: &Table, row: usize) -> bool {
    let below = row + 1..table.len().min(SAMPLE);
    let width = table.written_row(row).len();
    let row_names = below.clone().map(|row| table.written_cell(row, 0));

    let is_one_short = !below.is_empty()
        && (below.clone()).all(|row| table.written_row(row).len() == width + 1)
        && (below.clone()).any(|row| filled_width(table, row) > width);
    let are_quoted = (row..below.end).all(|row| table.look(row).starts_with_quote)
        && !row_names.clone().any(is_number);
    let are_numbered = counts_from(row_names.clone()) == Some(1);
    is_one_short && (are_quoted || are_numbered) && first_repeat(row_names).is_none()
}

/// The place of each of the `wanted` names, which must stand once among the `names`.
pub(super) fn places_of(wanted: &[String], names: &[String]) -> Result<Vec<usize>, Error> {
    if wanted.is_empty() {
        return Err(Error::new(
            "none of the columns is taken as a random variable, as X is in H(X)",
        ));
    }

    let mut places = Vec::new();
    for name in wanted {
        let name = normalised(name);
        let with_name = Vec::from_iter((0..names.len()).filter(|&place| names[place] == name));
        match with_name[..] {
            [place] if places.contains(&place) => {}
            [place] => places.push(place),
            [] => return Err(Error::new(format!("there is no column {}", quoted(&name)))),
            [first, second, ..] => {
                return Err(Error::new(format!(
                    "columns {} and {} are both named {}; rename one",
                    first + 1,
                    second + 1,
                    quoted(&name)
                )));
            }
        }
    }
    Ok(places)
}

fn listed(names: &[String]) -> String {
    let named = Vec::from_iter(names.iter().filter(|name| !name.is_empty()));
    let shown = Vec::from_iter(named.iter().take(MAX_LISTED).map(|name| quoted(name)));
    match named.len() - shown.len() {
        0 => shown.join(", "),
        others => format!("{} and {others} more", shown.join(", ")),
    }
}
