//! Standard output, standard error and output files.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::AnsiColor;

use super::Failure;

/// Colours the verdict that starts a line.
fn coloured(line: &str) -> String {
    let colours = [
        ("proved", AnsiColor::Green),
        ("refuted", AnsiColor::Red),
        ("tested", AnsiColor::Yellow),
        ("unknown", AnsiColor::Yellow),
    ];
    let paint = |(word, colour): (&str, AnsiColor)| {
        let style = colour.on_default().bold();
        line.strip_prefix(word).map(|rest| format!("{style}{word}{style:#}{rest}"))
    };
    colours.into_iter().find_map(paint).unwrap_or_else(|| line.into())
}

/// Text is coloured on a terminal, unless `NO_COLOR` is set. A reader that has closed the pipe has all that it wants.
pub fn print(text: &str, is_text: bool) -> io::Result<()> {
    let has_colour = is_text && AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    let painted = has_colour.then(|| text.split_inclusive('\n').map(coloured).collect::<String>());
    let text = painted.as_deref().unwrap_or(text);
    match if text.is_empty() { Ok(()) } else { writeln!(io::stdout().lock(), "{text}") } {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            complain(&error);
            Err(error)
        }
        _ => Ok(()),
    }
}

pub fn complain(error: &dyn Display) {
    let _ = writeln!(io::stderr(), "error: {error}");
}

pub fn warn(message: &str) {
    let _ = writeln!(io::stderr(), "note: {message}");
}

/// The files that a command was asked for. They are written after its result is printed, so that a
/// fault in one loses nothing else.
#[derive(Default)]
pub struct Files(Vec<(PathBuf, Result<String, Failure>)>);

impl Files {
    pub fn add(&mut self, path: &Option<PathBuf>, contents: impl FnOnce() -> Result<String, Failure>) {
        self.0.extend(path.clone().map(|path| (path, contents())));
    }

    /// It is no fault if there is no `what` to write.
    pub fn add_if_found(&mut self, path: &Option<PathBuf>, contents: Option<String>, what: &str) {
        match (path, contents) {
            (Some(path), None) => warn(&format!("there is no {what}, so {} was not written", path.display())),
            (_, contents) => self.0.extend(path.clone().zip(contents.map(Ok))),
        }
    }

    /// Whether every file was written.
    pub fn write(self) -> bool {
        let write = |(path, contents): (PathBuf, Result<String, Failure>)| {
            let written = contents.and_then(|text| Ok(write_whole(&path, &text)?));
            written.map_err(|cause| complain(&format!("{} could not be written: {cause}", path.display())))
        };
        self.0.into_iter().map(write).filter(Result::is_err).count() == 0
    }
}

/// Replaces the file whole, or leaves it as it was.
fn write_whole(path: &Path, text: &str) -> io::Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let existing = target.metadata().ok();
    // A device or a pipe cannot be replaced, only written to.
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return std::fs::write(path, text);
    }
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    folder.metadata()?;
    let mut file = tempfile::Builder::new().make_in(folder, |name| std::fs::File::create_new(name))?;
    file.write_all(text.as_bytes())?;
    existing.map_or(Ok(()), |metadata| file.as_file().set_permissions(metadata.permissions()))?;
    Ok(file.persist(target).map(drop)?)
}

/// Shows a spinner while `job` runs, if standard error is a terminal.
pub fn patiently<T>(doing: &'static str, job: impl FnOnce() -> T) -> T {
    let spinner =
        indicatif::ProgressBar::new_spinner().with_message(doing).with_finish(indicatif::ProgressFinish::AndClear);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(std::time::Duration::from_millis(150));
    }
    job()
}
