//! A file, with what the user says about how to read it: `FILE:COLUMN:heading=no`.

use std::path::{Path, PathBuf};

use pinsker_error::Error;

#[derive(Clone, Debug, Default)]
pub struct Source {
    pub path: PathBuf,
    /// The column of the values, or of the observations.
    pub column: Option<Column>,
    /// The columns whose cells make up a label. There may be none.
    pub labels: Option<Vec<Column>>,
    /// Whether the table starts with a heading.
    pub has_heading: Option<bool>,
    /// Whether its last row is a total.
    pub has_total: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Column {
    Named(String),
    /// From 0; it is typed `#1`.
    At(usize),
}

impl Column {
    fn parse(text: &str) -> Column {
        if let Some(digits) = text.strip_prefix('#')
            && let Ok(number @ 1..) = digits.parse::<usize>()
        {
            return Column::At(number - 1);
        }
        Column::Named(text.trim().into())
    }
}

impl Source {
    pub fn whole(path: &Path) -> Source {
        Source {
            path: path.into(),
            ..Source::default()
        }
    }

    /// The file that `text` names, if there is one, and the rest. A file's own name may have colons
    /// in it.
    pub fn file_in(text: &str) -> Option<(&Path, &str)> {
        if Path::new(text).exists() {
            return Some((Path::new(text), ""));
        }
        for (colon, _) in text.rmatch_indices(':') {
            let path = Path::new(&text[..colon]);
            if path.exists() {
                return Some((path, &text[colon + 1..]));
            }
        }
        None
    }

    /// Text that names no file is taken as a path all the same, so that opening it says what is
    /// wrong.
    pub fn parse(text: &str) -> Result<Source, Error> {
        let (path, rest) = Source::file_in(text).unwrap_or((Path::new(text), ""));
        let mut source = Source::whole(path);
        if rest.is_empty() {
            return Ok(source);
        }

        // Whatever is no option belongs to the name of the column, which may have colons in it.
        let mut name = Vec::new();
        for part in rest.split(':') {
            let yes_or_no = |answer| match answer {
                "yes" => Ok(Some(true)),
                "no" => Ok(Some(false)),
                _ => Err(Error::new(format!("`{part}`: the answer is `yes` or `no`"))),
            };
            match part.split_once('=') {
                Some(("heading", answer)) => source.has_heading = yes_or_no(answer)?,
                Some(("total", answer)) => source.has_total = yes_or_no(answer)?,
                Some(("labels", "none")) => source.labels = Some(Vec::new()),
                Some(("labels", columns)) => {
                    source.labels = Some(columns.split('+').map(Column::parse).collect())
                }
                _ => name.push(part),
            }
        }
        source.column = (!name.is_empty()).then(|| Column::parse(&name.join(":")));
        Ok(source)
    }

    /// The heading that was asked for.
    pub(super) fn column_name(&self) -> Option<&str> {
        if let Some(Column::Named(name)) = &self.column {
            Some(name)
        } else {
            None
        }
    }
}
