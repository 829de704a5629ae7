//! Reads the masses or the counts of one distribution, with their labels.

use std::ops::Range;

use pinsker_error::Error;
use rug::Rational;
use rug::ops::Pow;

use super::body::{Body, entries};
use super::columns::Wanted;
use super::formats::{npy, read_table};
use super::heading::is_damaged;
use super::labels::{Labels, Standing, are_alike, normalised};
use super::limits::{MAX_LETTERS, too_many_letters};
use super::number::{Size, counts_from, is_number, plain_weight, read_weights};
use super::packed::weight::Weight;
use super::packed::weights::Weights;
use super::source::Source;
use super::stream;
use super::table::{Format, Purpose};
use super::texts::{first_repeat, quoted};
use super::words::{COUNT, INDEX, LABEL, REMARK, TOTAL, VALUE};

/// With this many decimals, a number was rounded by a program. With fewer, the rounding is too
/// large to undo.
const MANY_DECIMALS: i16 = 9;

/// Nonnegative numbers, which need not sum to 1.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Masses {
    pub weights: Weights,
    pub labels: Option<Labels>,
    /// The bits after the point of the floats in an array.
    pub precision: Option<u32>,
    /// Which rows and columns were taken.
    pub reading: String,
    pub notes: Vec<String>,
    /// Whether the first row is a lone `0`, which may be pandas' heading. It is kept as a letter
    /// with no mass, which changes no divergence if the other file has it too.
    pub starts_with_zero: bool,
    /// Whether the weights are known to be all above 0.
    pub are_positive: bool,
}

impl Masses {
    pub fn of(weights: Weights) -> Masses {
        Masses {
            weights,
            ..Masses::default()
        }
    }

    /// Whether their `sum` misses 1 by no more than a program's rounding can explain.
    pub fn is_rounding_of_one(&self, sum: &Rational) -> bool {
        let count = Rational::from(self.weights.len());
        let of_floats = count.clone() >> self.precision.unwrap_or(52);

        // The largest significand and the most decimals that any mass is written with.
        let mut largest = None;
        let mut decimals = None;
        if !matches!(self.weights, Weights::Floats(_)) {
            for weight in self.weights.iter() {
                if let Weight::Decimal {
                    digits: significand @ 1..,
                    exponent,
                } = weight
                {
                    largest = largest.max(Some(significand));
                    decimals = decimals.max(Some(-exponent));
                }
            }
        }
        let digits = largest.map(|significand| significand.ilog10() as i16 + 1);

        let unit = |places: Option<i16>| match places {
            Some(places) if places >= MANY_DECIMALS => Rational::from(10).pow(-i32::from(places)),
            _ => Rational::new(),
        };
        // pandas' JSON keeps 10 decimals, and R keeps 15 significant digits.
        let of_decimals = (unit(decimals) * count / 2u8).max(unit(digits) * 5u8);
        let allowance = of_floats.max(of_decimals).min(Rational::from((1, 128)));
        (sum.clone() - 1u8).abs() <= allowance
    }
}

/// Reads the masses in a file. `are_counts` says that any sum will do.
pub fn read_masses(source: &Source, are_counts: bool) -> Result<Masses, Error> {
    let size = if are_counts {
        Size::Relative
    } else {
        Size::Small
    };
    match from_array(source).or_else(|| streamed(source, size)) {
        Some(masses) if masses.weights.len() > MAX_LETTERS => Err(too_many_letters()),
        Some(masses) => Ok(masses),
        None => from_table(source, size),
    }
}

fn wanted(size: Size) -> Wanted {
    match size {
        Size::Relative => Wanted::Counts,
        _ => Wanted::Masses,
    }
}

fn from_array(source: &Source) -> Option<Masses> {
    let file = npy::open(source, Purpose::Masses)?;
    Some(Masses {
        precision: npy::precision(&file),
        reading: entries(file.len() as usize),
        weights: npy::weights(file)?,
        ..Masses::default()
    })
}

/// A long column of plain numbers, with no total.
pub(super) fn streamed(source: &Source, size: Size) -> Option<Masses> {
    let (table, rest) = stream::open(source, Purpose::Masses)?;
    let top = Body::of_numbers(&table, source).ok()?;
    top.ensure_even().ok()?;
    let values = top.value_column(source, wanted(size)).ok()?;
    let (label_columns, _) = top.chosen_labels(values, source).ok()?;

    // Whether whole numbers are classes may depend on the largest of them.
    let may_be_classes = |column| {
        column != values && top.is_whole(column) && counts_from(top.cells(column)).is_none()
    };
    let is_named = source.column.is_some() || top.is_headed(values, COUNT);
    let is_doubtful = |column| may_be_classes(column) && !top.is_headed(column, LABEL);
    let is_settled = ((top.heading.is_some() && is_named) || !(0..top.width).any(is_doubtful))
        && label_columns.len() <= 1
        && source.has_total != Some(true)
        && top
            .cells(values)
            .all(|cell| plain_weight(cell, size).is_some());
    if !is_settled {
        return None;
    }

    let mut masses = from_column(&top, source, (table.format, size), |_| String::new()).ok()?;
    // Growing by doubling would for a moment hold the list twice.
    let room = rest.expected_rows.min(MAX_LETTERS);
    masses.weights.reserve(room);
    if let Some(labels) = &mut masses.labels {
        labels.texts.reserve(room);
    }
    let read = rest.for_each(&top, |row| {
        masses.weights.push(plain_weight(row[values], size)?);
        if let Some(labels) = &mut masses.labels {
            labels.texts.push(&normalised(row[label_columns[0]]));
        }
        Purpose::Masses.allow_rows(masses.weights.len()).ok()
    });

    let count = masses.weights.len();
    // The caller refuses a list that is too long.
    if Purpose::Masses.allow_rows(count).is_err() {
        return Some(masses);
    }
    read?;

    let is_bare = masses.labels.is_none() && is_from_numpy(&top);
    if !is_bare
        && source.has_total.is_none()
        && !matches!(total_among(&masses, size == Size::Relative), Ok(None))
    {
        return None;
    }
    if let Some(labels) = &masses.labels {
        ensure_distinct(labels, None).ok()?;
    }
    masses.reading = masses
        .reading
        .replacen(&top.summary(top.rows.len()), &top.summary(count), 1);
    Some(masses)
}

pub(super) fn from_table(source: &Source, size: Size) -> Result<Masses, Error> {
    let mut source = source.clone();
    let table = read_table(&mut source, Purpose::Masses)?;
    let body = Body::of_numbers(&table, &source)?;
    body.ensure_even()?;
    if body.rows.len().max(body.width) > MAX_LETTERS + usize::from(body.width > 1) {
        return Err(too_many_letters());
    }

    let numbers = (table.format, size);
    let row = body.columns_of_row(&source);
    let place = |index: usize| match &row {
        Some(columns) => format!(
            "{}, column {}",
            table.place(body.rows.start),
            columns.start + index + 1
        ),
        None => table.place(body.rows.start + index),
    };
    let mut masses = match row.clone() {
        Some(columns) => from_row(&body, columns, &source, numbers, place)?,
        None => from_column(&body, &source, numbers, place)?,
    };

    // Programs write no total below a bare list or an array.
    let is_bare =
        masses.labels.is_none() && (row.is_some() || !table.is_delimited() || is_from_numpy(&body));
    let total = match source.has_total {
        Some(has_total) => has_total.then(|| masses.weights.len() - 1),
        None if is_bare => None,
        None => total_among(&masses, size == Size::Relative)
            .map_err(|(index, error)| error.within(place(index)))?,
    };
    if let Some(labels) = &masses.labels {
        ensure_distinct(labels, total).map_err(|(index, error)| error.within(place(index)))?;
    }
    if let Some(total) = total {
        leave_out(&mut masses, total);
        masses.notes.push(format!(
            "{} is the total of the others, and was left out",
            place(total)
        ));
    }

    if masses.weights.len() > MAX_LETTERS {
        return Err(too_many_letters());
    }
    masses.precision = match table.format {
        Format::Array(precision) => precision,
        Format::Delimited(_) | Format::Json => None,
    };
    Ok(masses)
}

/// Removes the letter at `place`, with its label.
fn leave_out(masses: &mut Masses, place: usize) {
    let others = masses
        .weights
        .iter()
        .enumerate()
        .filter(|(index, _)| *index != place);
    masses.weights = others.map(|(_, weight)| weight).collect();

    if let Some(Labels { texts, .. }) = &mut masses.labels {
        let others = texts
            .iter()
            .enumerate()
            .filter(|(index, _)| *index != place);
        *texts = others.map(|(_, label)| label).collect();
    }
}

/// `savetxt` writes every number with an exponent.
fn is_from_numpy(body: &Body) -> bool {
    body.sample(body.width - 1)
        .all(|cell| cell.contains("e+") || cell.contains("e-"))
}

impl Body<'_> {
    /// If the values run along one row, their columns. The row may have a name before them, and
    /// remarks after.
    pub(super) fn columns_of_row(&self, source: &Source) -> Option<Range<usize>> {
        if self.rows.len() != 1 || source.column.is_some() {
            return None;
        }

        let cell = |column: usize| self.table.cell(self.rows.start, column);
        // In `label,count` over `0,5` the one row is one letter. A heading such as `x,y` or `p,q`
        // has labels.
        let is_role = |column: usize| {
            self.name(column)
                .is_some_and(|name| name.len() > 1 && (LABEL.has(name) || INDEX.has(name)))
        };
        let is_value = is_number(cell(0))
            || is_damaged(cell(0))
            || (self.heading.is_some() && cell(0).split(' ').any(is_number));
        let first = usize::from(!is_value || self.name(0) == Some("") || is_role(0));
        let is_remark =
            |column: &usize| self.is_headed(*column, REMARK) && !is_number(cell(*column));
        let columns = first..self.width - (first..self.width).rev().take_while(is_remark).count();

        let has_label_column = columns.clone().any(is_role)
            && columns.clone().any(|column| self.is_headed(column, VALUE));
        let values = columns
            .clone()
            .filter(|&column| is_number(cell(column)) || (column == 0 && is_value));
        (values.count() > 1 && !has_label_column).then_some(columns)
    }

    pub(super) fn along_row(
        &self,
        columns: Range<usize>,
    ) -> impl ExactSizeIterator<Item = &str> + Clone {
        columns.map(|column| self.table.cell(self.rows.start, column))
    }

    pub(super) fn summary_of_row(&self, columns: &Range<usize>) -> String {
        let mut summary = format!("one row of {} values", columns.len());
        if columns.start > 0 {
            summary += &format!(", named {}", quoted(self.table.cell(self.rows.start, 0)));
        }
        summary
    }
}

fn from_row(
    body: &Body,
    columns: Range<usize>,
    source: &Source,
    numbers: (Format, Size),
    place: impl Fn(usize) -> String,
) -> Result<Masses, Error> {
    let weights = read_weights(body.along_row(columns.clone()), numbers, "the mass", place)?;
    let are_labels_declined = source.labels.as_ref().is_some_and(Vec::is_empty);
    let labels = match &body.heading {
        Some(names) if !are_labels_declined => {
            Some(labels_in_heading(body, &names[columns.clone()]))
        }
        _ => None,
    };

    let from = if labels.is_some() && !body.is_heading_a_comment {
        "; labels from the heading"
    } else {
        ""
    };
    let reading = body.summary_of_row(&columns) + from;
    Ok(Masses {
        weights,
        labels,
        reading,
        ..Masses::default()
    })
}

fn labels_in_heading(body: &Body, names: &[String]) -> Labels {
    let standing = match counts_from(names.iter().map(String::as_str)) {
        _ if body.is_heading_a_comment => Standing::Comment,
        Some(first) => Standing::RowNumbers {
            first,
            are_quoted: false,
        },
        None => Standing::Labels,
    };
    Labels {
        texts: names.iter().map(|name| normalised(name)).collect(),
        standing,
    }
}

fn from_column(
    body: &Body,
    source: &Source,
    numbers: (Format, Size),
    place: impl Fn(usize) -> String,
) -> Result<Masses, Error> {
    let (_, size) = numbers;
    let values = body.value_column(source, wanted(size))?;
    let labels = body.labels(values, source)?;
    let weights = read_weights(body.cells(values), numbers, "the mass", place)?;

    let of_labels = match &labels {
        Some((labels, from)) if !matches!(labels.standing, Standing::Column { .. }) => {
            format!("labels from {from}, ")
        }
        _ => String::new(),
    };
    let is_plain_list = body.width == 1 && body.heading.is_none();
    let of_columns = if is_plain_list {
        String::new()
    } else {
        format!("; {of_labels}values from {}", body.describe(values))
    };

    Ok(Masses {
        reading: body.summary(weights.len()) + &of_columns,
        starts_with_zero: is_plain_list
            && body.table.is_delimited()
            && body.table.cell(body.rows.start, 0) == "0",
        weights,
        labels: labels.map(|(labels, _)| labels),
        ..Masses::default()
    })
}

/// An error about the letter at this place.
type Misplaced = (usize, Error);

/// The place of the entry that is the total of the others, if there is one.
fn total_among(masses: &Masses, are_counts: bool) -> Result<Option<usize>, Misplaced> {
    let weights = &masses.weights;
    let labels = masses.labels.as_ref().map(|labels| &labels.texts);
    let sum = weights.sum();
    let last = weights.len() - 1;

    // Whether an entry is the sum of the others, to within one part in `parts`.
    let is_sum = |index: usize, parts: u64| {
        let entry = weights.get(index).to_rational();
        entry > 0 && (entry.clone() * 2u8 - &sum).abs() * parts <= entry
    };
    let is_named = |index: usize| labels.is_some_and(|labels| TOTAL.has(labels.get(index)));
    // The entries above a total may each have been rounded.
    for index in [last, 0] {
        if is_named(index) && is_sum(index, 50) {
            return Ok(Some(index));
        }
    }

    let entry = weights.get(last).to_rational();
    let is_stale_total = is_named(last)
        && last > 0
        && weights
            .iter()
            .take(last)
            .all(|weight| weight.to_rational() < entry);
    let has_three_positive = weights
        .iter()
        .filter(|weight| !weight.is_zero())
        .nth(2)
        .is_some();
    // Among masses, a last entry of 1/2 is the sum of the others in every distribution that has it.
    let may_be_total = has_three_positive
        && is_sum(last, 1_000_000_000)
        && (are_counts || entry > 0.75)
        && !labels.is_some_and(|labels| are_alike(labels.iter()));
    if !is_stale_total && !may_be_total {
        return Ok(None);
    }

    let fact = if may_be_total {
        "this is the sum of the others"
    } else {
        "this is named a total, and is not the sum of the others"
    };
    let readings =
        "it can be read as their total (FILE:total=yes) or as one more letter (FILE:total=no)";
    let message = format!("{fact}, so {readings}; write the one that you mean");
    Err((last, Error::new(message)))
}

fn ensure_distinct(labels: &Labels, total: Option<usize>) -> Result<(), Misplaced> {
    // Row numbers are distinct, and doubtful labels are looked at only beside those of another
    // file.
    if labels.standing != Standing::Labels {
        return Ok(());
    }

    let texts = &labels.texts;
    let is_missing = |&index: &usize| texts.get(index).is_empty() && Some(index) != total;
    let (index, fault) = if let Some(index) = (0..texts.len()).find(is_missing) {
        (index, "the label is missing".to_owned())
    } else if let Some(index) = first_repeat(texts.iter()) {
        (
            index,
            format!("the label {} stands twice", quoted(texts.get(index))),
        )
    } else {
        return Ok(());
    };

    let hint = "if the labels are elsewhere, write FILE:labels=COLUMN, FILE:labels=A+B or \
                FILE:labels=none";
    Err((index, Error::new(format!("{fault}; {hint}"))))
}
