//! The `pinsker` command, for the executable and for the Python package.
//!
//! Arguments and files go in; output and an exit status come out. It uses only the public library.

mod answer;
mod arguments;
mod bounds;
mod bounds_arguments;
mod commands;
mod distributions;
mod failure;
mod files;
mod output;
mod sweep;
mod watchdog;

use std::ffi::OsString;

use clap::Parser;
use pinsker_error::printable;

use answer::{BAD_INPUT, OutputForm};
use arguments::Arguments;
use files::Files;

/// Runs one command, prints its result, and returns the exit status. The first of the `words` is
/// the program's name. It may end the process, so a process calls it once.
pub fn main(words: &[OsString]) -> u8 {
    let arguments = match Arguments::try_parse_from(words) {
        Ok(arguments) => arguments,
        Err(error) => return refuse_arguments(error, words),
    };

    let mut files = Files::default();
    watchdog::start(&arguments);
    let answer = files::ensure_harmless(&arguments.outputs(), &arguments.inputs())
        .and_then(|()| commands::run(&arguments, &mut files));
    watchdog::stop();

    let (text, status) = answer.unwrap_or_else(|error| {
        output::complain(&error);
        let text = if arguments.form() == OutputForm::Json {
            serde_json::json!({ "error": error.to_string() }).to_string()
        } else {
            String::new()
        };
        (text, BAD_INPUT)
    });

    let printed = output::print(&text, arguments.form() == OutputForm::Text).is_ok();
    if files.write(|| arguments.time_left()) && printed {
        status
    } else {
        BAD_INPUT
    }
}

/// Also prints the help and the version, which `clap` returns as errors.
fn refuse_arguments(error: clap::Error, words: &[OsString]) -> u8 {
    if !error.use_stderr() {
        error.exit();
    }

    // The message quotes the arguments, so it is made again from their printable forms.
    let words: Vec<String> = words
        .iter()
        .map(|word| printable(&word.to_string_lossy()).into())
        .collect();
    let error = Arguments::try_parse_from(&words).err().unwrap_or(error);
    let _ = error.print();

    if words
        .iter()
        .take_while(|word| *word != "--")
        .any(|word| word == "--json")
    {
        let message = error.to_string();
        let cause = message
            .split("\n\n")
            .next()
            .unwrap_or_default()
            .trim_start_matches("error: ");
        let _ = output::print(&serde_json::json!({ "error": cause }).to_string(), false);
    }
    BAD_INPUT
}
