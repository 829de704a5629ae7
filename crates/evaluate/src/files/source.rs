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
        let number = text
            .strip_prefix('#')
            .and_then(|digits| digits.parse::<usize>().ok());
        number
            .and_then(|number| number.checked_sub(1))
            .map_or_else(|| Column::Named(text.trim().into()), Column::At)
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
        let cuts = text
            .rmatch_indices(':')
            .map(|(at, _)| (&text[..at], &text[at + 1..]));
        let mut candidates = [(text, "")]
            .into_iter()
            .chain(cuts)
            .map(|(path, rest)| (Path::new(path), rest));
        candidates.find(|(path, _)| path.exists())
    }

    /// Text that names no file is taken as a path all the same, so that opening it says what is
    /// wrong.
    pub fn parse(text: &str) -> Result<Source, Error> {
        let (path, rest) = Source::file_in(text).unwrap_or((Path::new(text), ""));
        let (mut source, mut name) = (Source::whole(path), Vec::new());
        for part in rest.split(':').filter(|_| !rest.is_empty()) {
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
