//! Splits CSV, TSV and their like into cells.

use pinsker_error::Error;

use crate::files::number::{counts_from, is_number};
use crate::files::source::{Column, Source};
use crate::files::table::{Format, Heading, Look, Purpose, SAMPLE, Table};
use crate::files::texts::{first_repeat, quoted};

/// No text has this byte in it, so each line is one cell.
const NO_SEPARATOR: u8 = 0;

/// The lines from which the separator is decided.
fn telling_lines(text: &str) -> impl Iterator<Item = &str> {
    let is_telling = |line: &&str| {
        line.contains(char::is_alphanumeric) && !is_comment(line) && !line.starts_with("```")
    };
    text.lines().filter(is_telling).take(SAMPLE)
}

/// Whether a longer text that starts with this one has the same separator.
pub(crate) fn shows_separator(text: &str) -> bool {
    telling_lines(text).count() == SAMPLE
}

pub(crate) fn table(text: &str, source: &Source, purpose: Purpose) -> Result<Table, Error> {
    split(text, 1, separator(text, source, purpose)?, purpose)
}

pub(crate) fn separator(text: &str, source: &Source, purpose: Purpose) -> Result<u8, Error> {
    let mut lines = telling_lines(text).peekable();
    // Excel takes the separator from a first line such as `sep=;`.
    let declared = lines
        .next_if(|line| declared_separator(line).is_some())
        .and_then(declared_separator);
    let lines: Vec<&str> = lines.collect();
    match (declared, purpose) {
        (Some(separator), _) => Ok(separator),
        (None, Purpose::Observations) => Ok(separator_of_labels(&lines, source)),
        (None, _) => separator_of_numbers(&lines, source, purpose),
    }
}

fn declared_separator(line: &str) -> Option<u8> {
    if let [separator] = line.trim_matches('"').strip_prefix("sep=")?.as_bytes() {
        Some(*separator)
    } else {
        None
    }
}

/// A `#` that is quoted, or has no space after it, starts a label such as `#tag`.
fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with("# ")
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// Runs of spaces count as one separator. A quote after a space still quotes.
fn cells_of(record: &csv::StringRecord, separator: u8) -> impl Iterator<Item = &str> + Clone {
    record
        .iter()
        .filter(move |cell| separator != b' ' || !cell.is_empty())
        .map(bare_cell)
}

/// The cell without the spaces around it, and without quotes that follow a space.
fn bare_cell(cell: &str) -> &str {
    if let Some(spaced) = cell.strip_prefix(' ')
        && let Some(opened) = spaced.trim().strip_prefix('"')
        && let Some(unquoted) = opened.strip_suffix('"')
    {
        return unquoted.trim();
    }
    cell.trim()
}

/// The cells of one line.
pub(crate) fn split_line(line: &str, separator: u8) -> Vec<String> {
    let record = reader(line, separator)
        .records()
        .next()
        .and_then(Result::ok)
        .unwrap_or_default();
    cells_of(&record, separator).map(str::to_owned).collect()
}

fn has_separator(line: &str, separator: u8) -> bool {
    // Every other part between quotes is outside them.
    line.trim_matches(' ')
        .split('"')
        .step_by(2)
        .any(|part| part.as_bytes().contains(&separator))
}

fn count_with(lines: &[&str], separator: u8) -> usize {
    lines
        .iter()
        .filter(|line| has_separator(line, separator))
        .count()
}

/// The first separator that most lines have, and that sets a number apart. A comma comes after the
/// others, since it may also mark decimals or stand in a title.
fn separator_of_numbers(all: &[&str], source: &Source, purpose: Purpose) -> Result<u8, Error> {
    let has_digit = |line: &&str| line.contains(|c: char| c.is_ascii_digit());
    let lines: Vec<&str> = all.iter().copied().filter(has_digit).collect();
    let separates = |&separator: &u8| {
        let splits = |line: &str| sets_number_apart(line, separator);
        let count = lines.iter().filter(|line| splits(line)).count();
        2 * count > lines.len()
            || (2 * count == lines.len() && lines.last().copied().is_some_and(splits))
    };

    match [b'\t', b';', b'|', b',', b' '].into_iter().find(separates) {
        Some(b',') | None if has_decimal_commas(all, source, purpose)? => Ok(NO_SEPARATOR),
        found => Ok(found.unwrap_or(b',')),
    }
}

/// Whether the separator splits the line into cells, one of which is a number.
fn sets_number_apart(line: &str, separator: u8) -> bool {
    // A row of a million numbers shows its separator in its first few.
    let start = &line[..line.floor_char_boundary(1000)];
    if !start.as_bytes().contains(&separator) {
        return false;
    }

    let cells = split_line(start, separator);
    let is_one_percentage = separator == b' ' && is_number(start.trim()) && start.contains('%');
    cells.len() > 1 && cells.iter().any(|cell| is_number(cell)) && !is_one_percentage
}

/// Whether lines such as `0,5` are one column with decimal commas, and not two columns.
fn has_decimal_commas(lines: &[&str], source: &Source, purpose: Purpose) -> Result<bool, Error> {
    let is_one_number = |line: &&&str| !line.contains('.') && is_number(line.trim());
    let (above, body) =
        lines.split_at(lines.len() - lines.iter().rev().take_while(is_one_number).count());
    let pairs: Vec<(&str, &str)> = body
        .iter()
        .filter_map(|line| line.trim().split_once(','))
        .collect();

    let heading = above.last().map(|line| split_line(line, b','));
    let has_two_columns = matches!(source.column, Some(Column::At(1..)))
        || heading.as_ref().is_some_and(|cells| cells.len() > 1)
        || (heading.is_none() && source.has_heading == Some(true));
    if body.len() < 2 || pairs.is_empty() || has_two_columns {
        return Ok(false);
    }

    let wholes = || pairs.iter().map(|(whole, _)| *whole);
    let are_labels = pairs.len() == body.len() && first_repeat(wholes()).is_none();
    // No count is written `05`, and no two labels are the same.
    let has_leading_zero = pairs
        .iter()
        .any(|(_, rest)| rest.len() > 1 && rest.starts_with('0'));
    let is_one_column = source.column == Some(Column::At(0))
        || has_leading_zero
        || (!are_labels && (heading.is_some() || wholes().all(|whole| whole == "0")));
    // R's heading has no cell above its row numbers.
    let has_row_numbers = body.len() > 2 && counts_from(wholes()) == Some(1);
    let are_counts =
        are_labels && purpose == Purpose::Masses && !body.iter().any(|line| line.contains('%'));
    if is_one_column || (are_counts && (heading.is_none() || has_row_numbers)) {
        return Ok(is_one_column);
    }

    let (whole, rest) = pairs[0];
    Err(Error::new(format!(
        "{} can be read as one number with a decimal comma (FILE:#1), or as two columns \
         (FILE:#2); write the one that you mean",
        quoted(&format!("{whole},{rest}"))
    )))
}

/// Labels may have any separator in them, so it is the one that most lines have, and a space only
/// where the cells plainly end at it.
fn separator_of_labels(lines: &[&str], source: &Source) -> u8 {
    // The last of equals is taken.
    let commonest = [b'|', b',', b';', b'\t']
        .into_iter()
        .max_by_key(|separator| count_with(lines, *separator));
    let separator =
        commonest.filter(|separator| 2 * count_with(lines, *separator) >= lines.len().max(1));

    let is_whole_heading =
        |line: &&str| Some(line.trim().trim_matches('"')) == source.column_name();
    match (separator, lines.iter().position(is_whole_heading)) {
        // Below a heading with one cell, only R's row names make a second column.
        (Some(separator @ (b'|' | b';')), Some(heading))
            if !has_row_names(&lines[heading + 1..], separator) =>
        {
            b','
        }
        (Some(separator), _) => separator,
        (None, _) if is_spaced(lines, source) => b' ',
        (None, _) => b',',
    }
}

/// Whether each line starts with a name of its own, which is a number or in quotes.
fn has_row_names(lines: &[&str], separator: u8) -> bool {
    let mut names = Vec::new();
    for line in lines {
        let Some((name, _)) = line.trim().split_once(char::from(separator)) else {
            return false;
        };
        names.push(name);
    }

    let is_name = |name: &&str| {
        is_number(name) || (name.len() > 1 && name.starts_with('"') && name.ends_with('"'))
    };
    names.iter().all(is_name) && first_repeat(names).is_none()
}

/// Whether spaces separate cells, and are not parts of labels such as `class 1` or `2 stars`.
fn is_spaced(lines: &[&str], source: &Source) -> bool {
    let rows: Vec<Vec<String>> = lines.iter().map(|line| split_line(line, b' ')).collect();
    let ([first, ..], Some(last)) = (&rows[..], rows.last()) else {
        return false;
    };
    let body = &rows[1.min(rows.len() - 1)..];

    let names_column = first.len() > 1
        && first
            .iter()
            .any(|cell| Some(cell.as_str()) == source.column_name());
    let are_numbers = body.iter().flatten().all(|cell| is_number(cell));
    let first_cells = body
        .iter()
        .map(|row| row.first().map_or("", String::as_str));
    let are_numbered = body.len() > 2 && counts_from(first_cells).is_some();
    let has_quotes = lines.last().is_some_and(|line| line.contains('"'));
    let is_even = last.len() > 1 && body.iter().all(|row| row.len() == last.len());

    // Numbers that are wrapped over uneven lines are no labels with spaces, though they make no
    // table either.
    let has_runs_of_numbers = are_numbers && body.iter().any(|row| row.len() > 1);
    has_runs_of_numbers
        || (is_even && (rows.len() == 1 || names_column || are_numbered || has_quotes))
}

/// The length of some first rows of the text that are whole, whatever follows it.
pub(crate) fn length_of_whole_rows(text: &str, separator: u8) -> usize {
    if !text.contains('"') {
        return text.rfind('\n').map_or(0, |end| end + 1);
    }

    // A line may end inside quotes, so the last row is held back.
    let (mut reader, mut record) = (reader(text, separator), csv::ByteRecord::new());
    let mut last_start = 0;
    while let Ok(true) = reader.read_byte_record(&mut record) {
        last_start = record.position().map_or(0, csv::Position::byte);
    }
    last_start as usize
}

/// The rows of a text that starts on the line `first_line` of its file.
pub(crate) fn split(
    text: &str,
    first_line: u32,
    separator: u8,
    purpose: Purpose,
) -> Result<Table, Error> {
    let mut table = Table::new(Format::Delimited(separator), Heading::Unknown);
    let mut reader = reader(text, separator);
    let mut record = csv::StringRecord::new();
    let mut start = 0;
    let mut next_line = first_line;
    while reader
        .read_record(&mut record)
        .map_err(|cause| Error::new(cause.to_string()))?
    {
        // The reader passes over empty lines, so its record is what follows them.
        let consumed = &text[start..reader.position().byte() as usize];
        let written = consumed.trim_start_matches('\n');
        let line = next_line + (consumed.len() - written.len()) as u32;
        start += consumed.len();
        next_line = first_line + (reader.position().line() as u32 - 1);
        let written = written.trim();
        ensure_quotes_close(written, &record)
            .map_err(|error| error.within(format!("line {line}")))?;

        let is_first = first_line == 1 && table.len() == 0;
        // Among raw labels a lone `#` is one, unless it continues the comments at the top.
        let is_empty_comment = written == "#"
            && (purpose != Purpose::Observations || (is_first && !table.comments.is_empty()));
        if is_comment(written) || is_empty_comment {
            if separator == b' ' && is_number(written[1..].trim()) {
                let readings = format!(
                    "{} can be read as a comment or as the label `#`; remove it, or quote the `#`",
                    quoted(written)
                );
                return Err(Error::new(readings).within(format!("line {line}")));
            }
            if is_first {
                table.comments.push(written[1..].trim().into());
            } else {
                table.later_comments += 1;
            }
            continue;
        }

        // pandas writes a missing value in a lone column as `""`, so that is no blank line.
        let is_blank = cells_of(&record, separator).all(str::is_empty) && written != "\"\"";
        // A table that is pasted from Markdown stands between two fences.
        let is_fence = written.starts_with("```");
        if is_blank || is_fence || (is_first && declared_separator(written).is_some()) {
            continue;
        }

        let is_prose = table.len() < SAMPLE
            && separator == b','
            && record.iter().skip(1).any(|cell| cell.starts_with(' '));
        let look = Look {
            line,
            starts_with_quote: written.starts_with('"'),
            is_prose,
        };
        table.push_row(cells_of(&record, separator), Some(look))?;
        purpose.allow_rows(table.len())?;
    }
    Ok(table)
}

/// A quote that is never closed swallows the lines after it. A cell that rightly has several lines
/// is in the text between two quotes, with its own quotes doubled.
fn ensure_quotes_close(written: &str, record: &csv::StringRecord) -> Result<(), Error> {
    let is_enclosed = |cell: &str| written.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
    let cells_of_several_lines = record.iter().filter(|cell| cell.contains('\n'));
    if cells_of_several_lines.take(SAMPLE).all(is_enclosed) {
        return Ok(());
    }
    Err(Error::new(
        "a quote is opened and not closed; close it, or double it inside a quoted cell",
    ))
}
