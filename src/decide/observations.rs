//! Columns of labels, as random variables.

use std::path::Path;

use pinsker_error::Error;
use pinsker_evaluate::files::{JointCounts, count_columns, count_file, is_table_of_labels};
use pinsker_kernel::exact::with_room;
use pinsker_kernel::language::{Name, random_variables};
use serde_json::{Map, Value as Json};

use crate::notation::Parser;

/// Columns of labels, taken as random variables under the empirical law of the rows. Only the
/// different rows are kept, with their counts. `docs/files.md` has the rules.
///
/// ```
/// use pinsker::{At, Observations, Options, eval};
///
/// let (x, y) = (["a", "a", "b", "b"], ["no", "no", "no", "yes"]);
/// let table = Observations::from_columns([("X", x), ("Y", y)])?;
/// let dependence = eval("I(CHI2)(X;Y)", At::Observations(&table), &Options::default())?;
/// assert_eq!(dependence.exact(), Some("1/3"));
/// # Ok::<(), pinsker::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Observations(JointCounts);

impl Observations {
    /// Reads these columns of a CSV or TSV file, whose first row names its columns.
    pub fn open(
        path: impl AsRef<Path>,
        columns: &[impl AsRef<str>],
    ) -> Result<Observations, Error> {
        let wanted = Vec::from_iter(columns.iter().map(|name| name.as_ref().to_owned()));
        count_file(path.as_ref(), &|_| Ok(wanted.clone())).map(Observations)
    }

    /// Reads the columns that an expression names. It may use the abbreviations in `definitions`.
    pub fn open_for(
        path: impl AsRef<Path>,
        expression: &str,
        definitions: &[impl AsRef<str>],
    ) -> Result<Observations, Error> {
        let choose = |names: &[String]| Observations::variables_in(expression, definitions, names);
        count_file(path.as_ref(), &choose).map(Observations)
    }

    /// Counts the rows of named columns of one length. An empty label is a missing value.
    pub fn from_columns<'a>(
        columns: impl IntoIterator<Item = (&'a str, impl IntoIterator<Item = &'a str>)>,
    ) -> Result<Observations, Error> {
        let mut listed = Vec::new();
        for (name, labels) in columns {
            listed.push((name, Vec::from_iter(labels)));
        }
        count_columns(&listed).map(Observations)
    }

    /// The random variables of an expression, when it is read beside a table with these `columns`.
    pub fn variables_in(
        expression: &str,
        definitions: &[impl AsRef<str>],
        columns: &[impl AsRef<str>],
    ) -> Result<Vec<String>, Error> {
        let definitions = Vec::from_iter(definitions.iter().map(AsRef::as_ref));
        let columns = Vec::from_iter(columns.iter().map(|name| Name::from(name.as_ref())));
        with_room(|| {
            let mut parser = Parser::default().with_columns(columns);
            for definition in definitions {
                parser.define(definition)?;
            }
            let expr = parser.expression(expression)?;

            let variables = random_variables([&expr]).map_err(Error::new)?;
            Ok(Vec::from_iter(variables.iter().map(Name::to_string)))
        })
    }

    /// Whether a file is a table of observations, and not a witness in JSON or TOML.
    pub fn is_table(path: impl AsRef<Path>) -> bool {
        is_table_of_labels(path.as_ref())
    }

    /// How the table was read, and what in it may not be meant, such as `NA` counted as a label.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    pub(super) fn names(&self) -> impl Iterator<Item = Name> {
        self.0.names.iter().map(|name| name.as_str().into())
    }

    /// The empirical law, as the fields of a witness.
    pub(super) fn witness_fields(&self) -> Map<String, Json> {
        let (mut outcomes, mut masses) = (Vec::new(), Vec::new());
        for (outcome, count) in &self.0.outcomes {
            outcomes.push(Json::from(&outcome[..]));
            masses.push(Json::from(format!("{count}/{}", self.0.rows)));
        }
        Map::from_iter([
            ("variables".into(), self.0.names.clone().into()),
            ("outcomes".into(), outcomes.into()),
            ("masses".into(), masses.into()),
        ])
    }
}
