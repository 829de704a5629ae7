//! Columns of labels from Python, as random variables.

use pinsker::{Error, Observations};
use pyo3::prelude::*;

use crate::call::raised;

/// The name of a column, its different labels, and for each row the place of its label among those.
#[derive(FromPyObject)]
pub struct Column(String, Vec<String>, Vec<usize>);

/// What `at=` gives.
#[derive(FromPyObject)]
pub enum Point {
    /// A witness as JSON, or the name of a file.
    Text(String),
    Columns(Vec<Column>),
}

impl Point {
    /// The observations of the expression's random variables. `None` for a witness.
    pub fn observations(
        &self,
        expression: &str,
        definitions: &[String],
    ) -> Result<Option<Observations>, Error> {
        match self {
            Point::Text(path) if Observations::is_table(path) => {
                Observations::open_for(path, expression, definitions).map(Some)
            }
            Point::Text(_) => Ok(None),
            Point::Columns(columns) => {
                Observations::from_columns(columns.iter().map(Column::named_labels)).map(Some)
            }
        }
    }
}

impl Column {
    fn named_labels(&self) -> (&str, impl Iterator<Item = &str>) {
        let Column(name, labels, rows) = self;
        (name, rows.iter().map(|&place| labels[place].as_str()))
    }
}

/// The random variables of an expression, when it is read beside a table with these columns.
#[pyfunction]
pub fn variables_in(
    expression: &str,
    definitions: Vec<String>,
    columns: Vec<String>,
) -> PyResult<Vec<String>> {
    Observations::variables_in(expression, &definitions, &columns).map_err(raised)
}
