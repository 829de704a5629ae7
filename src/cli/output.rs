//! Standard output and standard error.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::AnsiColor;
use pinsker_error::printable;

/// Colours the verdict that starts a line.
fn coloured(line: &str) -> String {
    let colours = [
        ("proved", AnsiColor::Green),
        ("refuted", AnsiColor::Red),
        ("tested", AnsiColor::Yellow),
        ("unknown", AnsiColor::Yellow),
    ];
    for (word, colour) in colours {
        if let Some(rest) = line.strip_prefix(word) {
            let style = colour.on_default().bold();
            return format!("{style}{word}{style:#}{rest}");
        }
    }
    line.into()
}

/// Text is coloured on a terminal, unless `NO_COLOR` is set. A reader that has closed the pipe has
/// all that it wants.
pub fn print(text: &str, is_text: bool) -> io::Result<()> {
    let has_colour = is_text && AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    let painted = has_colour.then(|| text.split_inclusive('\n').map(coloured).collect::<String>());
    let text = painted.as_deref().unwrap_or(text);
    if text.is_empty() {
        return Ok(());
    }

    match writeln!(io::stdout().lock(), "{text}") {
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
    let _ = writeln!(io::stderr(), "note: {}", printable(message));
}

/// Shows a spinner while `job` runs, if standard error is a terminal.
pub fn patiently<T>(doing: &'static str, job: impl FnOnce() -> T) -> T {
    let spinner = indicatif::ProgressBar::new_spinner()
        .with_message(doing)
        .with_finish(indicatif::ProgressFinish::AndClear);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(std::time::Duration::from_millis(150));
    }
    job()
}
