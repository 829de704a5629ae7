//! Reads one number for each step of a run: step sizes, noise levels, or samples.

use pinsker_error::Error;
use rug::Rational;

use super::body::Body;
use super::columns::Wanted;
use super::formats::read_table;
use super::heading::heading_or_data;
use super::number::{Size, read_weights, whole_number};
use super::source::Source;
use super::table::Purpose;
use super::words::{NOISE, SAMPLE, STEP, STEP_SIZE, UPDATE, Words};

/// Nonnegative numbers, in the order of the steps.
pub struct StepSeries {
    pub values: Vec<Rational>,
    /// Which rows and columns were taken.
    pub reading: String,
}

/// Reads a series from a row, or from a column that may be headed by one of `words`. In messages,
/// `what` names one value. `check` may refuse a value, with a sentence.
pub fn read_series(
    source: &Source,
    words: Words,
    what: &str,
    check: impl Fn(&Rational) -> Option<String>,
) -> Result<StepSeries, Error> {
    let mut source = source.clone();
    let table = read_table(&mut source, Purpose::Series)?;
    let body = Body::of_numbers(&table, &source)?;
    body.ensure_even()?;

    let size = if words == SAMPLE {
        Size::Absolute
    } else {
        Size::Small
    };
    let numbers = (table.format, size);
    // A heading with names above one row is that of a table with one step.
    let has_names = (0..body.width).any(|column| body.is_headed(column, words));
    let row = if has_names {
        None
    } else {
        body.columns_of_row(&source)
    };
    let place = |index: usize| table.place(body.rows.start + if row.is_some() { 0 } else { index });

    let (weights, reading) = match &row {
        Some(columns) => (
            read_weights(body.along_row(columns.clone()), numbers, what, place)?,
            body.summary_of_row(columns),
        ),
        None => {
            let column = column_of(&body, &source, words, what)?;
            ensure_consecutive(&body, column)?;
            let from = if body.width == 1 && body.heading.is_none() {
                String::new()
            } else {
                format!("; values from {}", body.describe(column))
            };
            (
                read_weights(body.cells(column), numbers, what, place)?,
                body.summary(body.rows.len()) + &from,
            )
        }
    };

    let values: Vec<Rational> = weights.iter().map(|weight| weight.to_rational()).collect();
    for (index, value) in values.iter().enumerate() {
        if let Some(fault) = check(value) {
            return Err(Error::new(fault).within(place(index)));
        }
    }
    Ok(StepSeries { values, reading })
}

fn column_of(body: &Body, source: &Source, words: Words, what: &str) -> Result<usize, Error> {
    let has = |words| (0..body.width).any(|column| body.is_headed(column, words));
    if source.column.is_none() && !has(words) && [STEP_SIZE, NOISE].into_iter().any(has) {
        return Err(Error::new(format!(
            "it has no column `{}` for {what}",
            words.first()
        )));
    }

    // pandas heads an unnamed column with 0, and a warm-up starts with a step of 0.
    let is_bare = body.table.is_delimited()
        && body.width == 1
        && body.heading.is_none()
        && body.rows.len() > 1;
    if is_bare && source.has_heading.is_none() && body.table.cell(body.rows.start, 0) == "0" {
        return Err(heading_or_data(
            body.table,
            body.rows.start,
            "the first step",
        ));
    }
    body.value_column(source, Wanted::Series(words))
}

/// A column that numbers the steps must count up by one, or rows are missing or out of order.
fn ensure_consecutive(body: &Body, values: usize) -> Result<(), Error> {
    // `global_step` numbers the steps, but `batch_size` and an `epoch` that repeats do not.
    let may_count_steps = |column: usize| {
        let mut words = body.name(column).unwrap_or_default().split(['_', '/', ' ']);
        let numbers = || body.sample(column).map(whole_number);
        let mut neighbours = numbers().zip(numbers().skip(1));
        words
            .next_back()
            .is_some_and(|word| STEP.has(word) || UPDATE.has(word))
            && neighbours.all(|(number, next)| number.is_some() && number < next)
    };
    let is_numbering = |column: &usize| {
        let is_unnamed = *column == 0 && body.heading.is_none() && body.is_whole(0);
        is_unnamed || (body.is_headed(*column, STEP) && body.name(*column) != Some("epoch"))
    };

    let others = || (0..body.width).filter(|&column| column != values);
    let plainly = others().find(is_numbering);
    let Some(column) = plainly.or_else(|| others().find(|&column| may_count_steps(column))) else {
        return Ok(());
    };

    let steps = || body.cells(column).map(whole_number);
    for (index, (step, next)) in steps().zip(steps().skip(1)).enumerate() {
        if step.is_none_or(|step| Some(step + 1) != next) {
            let row = body.rows.start + index + 1;
            return Err(body.table.error(row, "the steps are not consecutive"));
        }
    }
    Ok(())
}
