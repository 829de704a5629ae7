//! Decides which column of a table has the values, and which has their labels.

use pinsker_error::Error;

use super::body::Body;
use super::heading::{is_damaged, no_column};
use super::labels::{Labels, Standing, normalised};
use super::number::{counts_from, is_number, whole_number};
use super::source::{Column, Source};
use super::texts::{Texts, first_repeat, quoted};
use super::words::{CLASS, COUNT, LABEL, MEASURE, MISSING, REMARK, STEP, VALUE, Words};

/// The most columns that a message lists.
const MAX_LISTED: usize = 8;
const MAX_COMPARED: usize = 16;

/// What the values of a table are to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Masses,
    Counts,
    /// One number for each step, perhaps under one of these headings.
    Series(Words),
}

impl Body<'_> {
    pub(super) fn find(&self, column: &Column) -> Result<usize, Error> {
        let names = self.heading.as_deref().unwrap_or_default();
        let name = match column {
            Column::At(place) if *place < self.width => return Ok(*place),
            Column::At(place) => {
                return Err(Error::new(format!("it has no column #{}", place + 1)));
            }
            Column::Named(name) => name,
        };

        let mut found: Vec<usize> = (0..names.len())
            .filter(|&place| names[place] == *name)
            .collect();
        if found.is_empty() {
            found.extend(
                (0..names.len())
                    .filter(|&place| names[place].to_lowercase() == name.to_lowercase()),
            );
        }

        match found[..] {
            [only] => Ok(only),
            [] => Err(no_column(name, names.iter().map(String::as_str))),
            [first, second, ..] => Err(Error::new(format!(
                "two columns are headed {}; choose one as FILE:#{} or FILE:#{}",
                quoted(name),
                first + 1,
                second + 1
            ))),
        }
    }

    /// These columns, as the user would name them.
    pub(super) fn choices(&self, columns: &[usize]) -> String {
        let choice = |&column: &usize| match self.name(column) {
            Some(name) if !name.is_empty() => quoted(name),
            _ => format!("`#{}`", column + 1),
        };
        columns
            .iter()
            .take(MAX_LISTED)
            .map(choice)
            .collect::<Vec<_>>()
            .join(", ")
    }

    pub(super) fn is_headed(&self, column: usize, words: Words) -> bool {
        self.name(column).is_some_and(|name| words.has(name))
    }

    fn has_text(&self, column: usize) -> bool {
        self.sample(column)
            .any(|cell| !(cell.is_empty() || is_number(cell) || MISSING.has(cell)))
    }

    pub(super) fn is_whole(&self, column: usize) -> bool {
        self.sample(column).all(|cell| whole_number(cell).is_some())
    }

    fn is_distinct(&self, column: usize) -> bool {
        first_repeat(self.sample(column)).is_none()
    }

    /// The column of the values: the one that the user names, or the only one that can have them.
    pub(super) fn value_column(&self, source: &Source, wanted: Wanted) -> Result<usize, Error> {
        if let Some(column) = &source.column {
            return self.find(column);
        }
        let words = match wanted {
            Wanted::Series(words) => words,
            Wanted::Masses | Wanted::Counts => VALUE,
        };
        // A column headed `count` may have the values even if they are all damaged or missing.
        let may_have_values = |&column: &usize| {
            if self.is_headed(column, words) {
                self.sample(column)
                    .any(|cell| cell.contains(char::is_numeric) || is_damaged(cell))
            } else {
                self.sample(column).any(is_number)
            }
        };
        let mut numeric = Vec::from_iter((0..self.width).filter(may_have_values));
        // A heading such as `lr` names the very role that is asked for.
        if matches!(wanted, Wanted::Series(_))
            && numeric.iter().any(|&column| self.is_headed(column, words))
        {
            numeric.retain(|&column| self.is_headed(column, words));
        }

        // The comparisons are in pairs, so a wide table is asked about at once.
        let gives_way = |column: usize| {
            let mut others = numeric.iter().filter(|&&other| other != column);
            numeric.len() <= MAX_COMPARED
                && others.any(|&other| self.describes(column, other, wanted))
        };
        let candidates =
            Vec::from_iter(numeric.iter().copied().filter(|&column| !gives_way(column)));
        match (&candidates[..], &numeric[..]) {
            (_, []) if self.width == 1 => Ok(0),
            (_, []) => Err(self.table.no_numbers()),
            (&[only], _) if self.is_index(only) => Ok(self.width - 1),
            // In `2020,$12`, the year is not the value just because the amount is no plain number.
            (&[only], _) => match (only + 1..self.width).find(|&later| self.has_amounts(later)) {
                Some(later) if !self.is_headed(only, words) => Err(self.several(&[only, later])),
                _ => Ok(only),
            },
            ([], all) | (all, _) => Err(self.several(all)),
        }
    }

    fn several(&self, columns: &[usize]) -> Error {
        Error::new(format!(
            "it has several columns of numbers; choose one as FILE:COLUMN, from {}",
            self.choices(columns)
        ))
    }

    /// Whether each cell is a number with a sign of currency or a unit.
    fn has_amounts(&self, column: usize) -> bool {
        let is_amount = |cell: &str| is_damaged(cell) && cell.contains(char::is_numeric);
        self.has_text(column) && self.sample(column).all(is_amount)
    }

    /// Whether a column of text before the `values` tells all the rows apart.
    fn has_names_before(&self, values: usize) -> bool {
        (0..values).any(|column| self.has_text(column) && self.is_distinct(column))
    }

    /// Whether a column with numbers in it can only number, label or remark on the rows of
    /// `values`. A heading alone seldom shows that: `Year,Value` and `n,observed` mislead.
    fn describes(&self, column: usize, values: usize, wanted: Wanted) -> bool {
        let is_before = column < values;
        let has_value_heading = self.is_headed(values, VALUE);

        if self.is_index(values) && !self.is_index(column) {
            return false;
        }
        if self.has_text(column) && !self.is_headed(column, VALUE) {
            return !self.has_text(values) || has_value_heading;
        }
        if self.is_index(column) || self.is_headed(column, CLASS) {
            return is_before || has_value_heading;
        }
        if self.is_headed(column, REMARK) {
            return has_value_heading;
        }
        if matches!(wanted, Wanted::Series(_)) && self.is_headed(column, STEP) {
            return self.is_whole(column) && !self.is_headed(values, STEP);
        }
        if !is_before || self.is_headed(column, VALUE) {
            return false;
        }
        // Where text has the labels, numbers that do not count the rows are data of their own.
        if self.has_names_before(values) && counts_from(self.cells(column)).is_none() {
            return false;
        }

        // What is left may be labels if it stands before the values.
        let is_named = self.is_headed(column, LABEL) || self.is_headed(column, STEP);
        let may_be_classes = self.is_whole(column) && self.is_distinct(column);
        let is_numbering = || may_be_classes && self.is_dense(column);
        match self.heading {
            _ if is_named && has_value_heading => true,
            _ if may_be_classes && self.is_headed(values, COUNT) => true,
            // Distinct whole numbers beside fractions are no probabilities.
            _ if may_be_classes && wanted == Wanted::Masses && !self.is_whole(values) => true,
            Some(_) => has_value_heading && is_numbering(),
            None => is_numbering() && self.are_plainly_labels(column, values),
        }
    }

    /// Whether the numbers of a column are distinct and run from 0 or 1, as classes do, though a
    /// few may be missing.
    fn is_dense(&self, column: usize) -> bool {
        let numbers = || self.cells(column).filter_map(whole_number);
        let are_small = numbers()
            .max()
            .is_some_and(|most| most < 2 * self.rows.len() as i64);
        are_small && numbers().min().is_some_and(|least| least <= 1) && self.is_distinct(column)
    }

    /// Whether a column with numbers in it can only be the labels of the `values`, and not values
    /// of its own.
    fn are_plainly_labels(&self, labels: usize, values: usize) -> bool {
        if self.has_text(labels) {
            return !self.has_text(values);
        }
        let are_classes = self.heading.is_none()
            && (counts_from(self.cells(labels)).is_some()
                || (self.is_dense(labels) && !self.is_dense(values)));
        self.is_whole(labels) && self.is_distinct(labels) && (!self.is_whole(values) || are_classes)
    }

    /// The columns that may have the labels of the `values`, and how sure that is.
    fn label_columns(&self, values: usize) -> (Vec<usize>, Standing) {
        let may_have_labels = |&column: &usize| {
            column != values
                && !self.is_headed(column, VALUE)
                && !(column > values && self.is_headed(column, REMARK))
        };
        let others: Vec<usize> = (0..self.width).filter(may_have_labels).collect();

        // Under `x,y` or `observed,value`, each column may be a distribution of its own.
        let is_named = |column| {
            let is_plain = self.has_text(column)
                || self.is_headed(column, CLASS)
                || self.is_headed(values, VALUE)
                || (column < values && !self.is_headed(values, LABEL));
            self.is_headed(column, LABEL) && is_plain
        };
        let is_text_before = |column| column < values && self.has_text(column);
        let is_number_before = |column| {
            let is_beside_values =
                self.is_headed(values, VALUE) || self.are_plainly_labels(column, values);
            column < values && !self.is_index(column) && self.is_whole(column) && is_beside_values
        };
        // A column of remarks has gaps, and one of labels has none.
        let is_text_after =
            |column| self.has_text(column) && self.sample(column).all(|cell| !cell.is_empty());

        // The first of these kinds that the table has is taken.
        let kinds: [&dyn Fn(usize) -> bool; 7] = [
            &|column| is_named(column) && self.has_text(column),
            &|column| is_named(column) && self.is_headed(column, CLASS),
            &|column| is_text_before(column) && !self.is_index(column) && self.is_distinct(column),
            &is_named,
            &is_text_before,
            &is_number_before,
            &is_text_after,
        ];
        for is_of_kind in kinds {
            let columns = among(&others, is_of_kind);
            if let Some(&first) = columns.first() {
                return (columns, self.standing_of(first));
            }
        }
        self.doubtful_label_columns(values, &others)
    }

    /// The columns that may have the labels of the `values`, and how sure that is, where none of
    /// the `others` says what it holds.
    fn doubtful_label_columns(&self, values: usize, others: &[usize]) -> (Vec<usize>, Standing) {
        let indices = among(others, |column| self.is_index(column));
        let mut doubtful = among(others, |column| {
            !self.is_index(column)
                && self.is_distinct(column)
                && (column < values || (indices.is_empty() && self.is_whole(column)))
        });
        let is_measured =
            |&column: &usize| self.is_headed(column, MEASURE) && self.is_distinct(column);
        doubtful.extend((0..values).filter(is_measured));

        let row_names = among(&indices, |column| {
            self.standing_of(column) == Standing::Labels
        });
        if !row_names.is_empty() {
            return ([row_names, doubtful].concat(), Standing::Labels);
        }
        if let Some(&column) = doubtful.first() {
            let standing = Standing::Column {
                name: self.choices(&[column]),
                are_whole: self.is_whole(column),
                is_before_values: column < values,
            };
            return (vec![column], standing);
        }
        match indices.first() {
            Some(&column) => (vec![column], self.standing_of(column)),
            None => (Vec::new(), Standing::Labels),
        }
    }

    fn standing_of(&self, column: usize) -> Standing {
        let is_unnamed = self.heading.is_none() || self.is_index(column);
        let are_quoted = self.table.look(self.rows.start).starts_with_quote;
        match counts_from(self.cells(column)) {
            Some(first) if is_unnamed => Standing::RowNumbers { first, are_quoted },
            _ => Standing::Labels,
        }
    }

    /// The columns that make up the labels of the `values`, and how sure that is.
    pub(super) fn chosen_labels(
        &self,
        values: usize,
        source: &Source,
    ) -> Result<(Vec<usize>, Standing), Error> {
        let Some(columns) = &source.labels else {
            return Ok(self.label_columns(values));
        };
        let columns = columns.iter().map(|column| self.find(column));
        Ok((columns.collect::<Result<_, _>>()?, Standing::Labels))
    }

    /// The labels of the `values`, if they have any, and where they are from.
    pub(super) fn labels(
        &self,
        values: usize,
        source: &Source,
    ) -> Result<Option<(Labels, String)>, Error> {
        let (columns, standing) = self.chosen_labels(values, source)?;
        if columns.is_empty() {
            return Ok(None);
        }
        if columns.len() > 1 && source.labels.is_none() {
            return Err(Error::new(format!(
                "the labels may be in any of {}; choose one as FILE:labels=COLUMN, or join them \
                 as FILE:labels=A+B",
                self.choices(&columns)
            )));
        }

        let mut texts = Texts::default();
        for row in self.rows.clone() {
            let label_in = |&column: &usize| normalised(self.table.cell(row, column));
            match &columns[..] {
                [only] => texts.push(&label_in(only)),
                several => texts.push(&Vec::from_iter(several.iter().map(label_in)).join(" | ")),
            }
        }

        let names: Vec<String> = columns
            .iter()
            .map(|&column| self.describe(column))
            .collect();
        Ok(Some((Labels { texts, standing }, names.join(" and "))))
    }
}

/// The `columns` that are of a kind.
fn among(columns: &[usize], is_of_kind: impl Fn(usize) -> bool) -> Vec<usize> {
    columns
        .iter()
        .copied()
        .filter(|&column| is_of_kind(column))
        .collect()
}
