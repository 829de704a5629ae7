//! The files that a command writes. None may destroy an input, another output, or a log.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::arguments::Output;
use super::failure::Failure;
use super::output::{complain, warn};
use super::watchdog;

/// So much of a file shows what it is.
const START_BYTES: u64 = 1 << 20;

type Contents = Box<dyn FnOnce() -> Result<String, Failure>>;

/// The files that are still to be made and written. That is done after the result is printed, so
/// that a fault in one loses nothing else.
#[derive(Default)]
pub struct Files(Vec<(PathBuf, Contents)>);

impl Files {
    pub fn add(
        &mut self,
        path: &Option<PathBuf>,
        contents: impl FnOnce() -> Result<String, Failure> + 'static,
    ) {
        if let Some(path) = path {
            self.0.push((path.clone(), Box::new(contents)));
        }
    }

    /// Adds a file whose text is ready. If there is no `what` to write, it gives only a note.
    pub fn add_if_found(&mut self, path: &Option<PathBuf>, contents: Option<String>, what: &str) {
        match (path, contents) {
            // Text that is ready goes before any figure, which may yet run out of time.
            (Some(path), Some(text)) => self.0.insert(0, (path.clone(), Box::new(|| Ok(text)))),
            (Some(path), None) => warn(&format!(
                "there is no {what}, so {} was not written",
                path.display()
            )),
            (None, _) => {}
        }
    }

    /// Whether every file was written. `time_left` is that of the command, if it has a limit.
    pub fn write(self, time_left: impl Fn() -> Option<std::time::Duration>) -> bool {
        let mut all_written = true;
        for (path, contents) in self.0 {
            let place = format!("{} could not be written", path.display());
            let written = watchdog::while_drawing(time_left(), &place, contents)
                .and_then(|text| Ok(save(&path, &text)?));
            if let Err(cause) = written {
                complain(&cause.within(place));
                all_written = false;
            }
        }
        all_written
    }
}

/// Refuses, before any work is done, outputs that would replace an input or one another.
pub fn ensure_harmless(outputs: &[Output], inputs: &[&Path]) -> Result<(), Failure> {
    for (index, &(flag, path)) in outputs.iter().enumerate() {
        let refuse = |reason: String| {
            Err(format!("{flag} {} would overwrite {reason}", path.display()).into())
        };
        if inputs
            .iter()
            .any(|input| input.is_file() && is_same(input, path))
        {
            return refuse("a file that this command reads".into());
        }

        // As in `verify --html claims.toml`, where the page's own name was forgotten.
        let sharing = outputs.iter().filter(|(_, other)| is_same(other, path));
        if holds_other_data(path, &Vec::from_iter(sharing.map(|(flag, _)| *flag))) {
            return refuse("a file of another kind; choose another name, or delete it".into());
        }

        // A claim has a certificate or a witness, and never both.
        let clashes = |(other, other_path): &&Output| {
            [*other, flag] != ["--certificate", "--witness"]
                && is_same(other_path, path)
                && matches!(kind_of(path), FileKind::Replaced)
        };
        if let Some((other, _)) = outputs[..index].iter().find(clashes) {
            return refuse(format!("the file of {other}"));
        }
    }
    Ok(())
}

/// Whether the file is neither an earlier result of one of these flags, nor scratch under a name
/// that suits one.
fn holds_other_data(path: &Path, flags: &[&str]) -> bool {
    let mut bytes = Vec::new();
    if path.is_file() && matches!(kind_of(path), FileKind::Replaced) {
        let file = std::fs::File::open(path);
        let _ = file.and_then(|file| file.take(START_BYTES).read_to_end(&mut bytes));
    }
    let start = String::from_utf8_lossy(&bytes);
    let start = start.trim_start_matches('\u{feff}').trim();

    let ending = path.extension().map(|ending| ending.to_ascii_lowercase());
    let has_structure = start.starts_with(['{', '[', '<']) || start.contains("[[claim]]");
    let may_replace = |flag: &&str| {
        let (usual_ending, is_earlier_result) = match *flag {
            "--certificate" => ("json", is_certificate(start)),
            "--witness" => ("json", is_witness(start)),
            "--plot" => ("svg", start.starts_with("<svg")),
            _ => ("html", start.starts_with("<!DOCTYPE html>")),
        };
        match &ending {
            _ if is_earlier_result => true,
            Some(ending) if ending != usual_ending => false,
            Some(_) if usual_ending != "json" => true,
            _ => !has_structure,
        }
    };
    !start.is_empty() && !flags.iter().any(may_replace)
}

fn is_certificate(start: &str) -> bool {
    start.starts_with('{')
        && ["\"format\"", "\"claim\""]
            .iter()
            .all(|key| start.contains(key))
}

/// A witness has its numbers in quotes. It is JSON without spaces, or a problem.
fn is_witness(start: &str) -> bool {
    let lines = Vec::from_iter(start.lines().filter(|line| !line.starts_with('#')));
    match lines[..] {
        ["{}"] => true,
        [json] => {
            let has_quoted_number = json.contains(":\"") || json.contains("[\"");
            json.starts_with('{')
                && has_quoted_number
                && !json.contains(' ')
                && !is_certificate(json)
        }
        [n, train, _, _, _, _] => n.starts_with("n = ") && train.starts_with("train = [\""),
        _ => false,
    }
}

/// Where the path leads, also if nothing is there yet.
fn resolved(path: &Path) -> PathBuf {
    let in_folder = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize()
        .ok()
        .or_else(in_folder)
        .unwrap_or_else(|| path.into())
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

fn is_same(a: &Path, b: &Path) -> bool {
    // Only regular files are opened, since opening a pipe may wait for ever.
    resolved(a) == resolved(b)
        || (a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false))
}

enum FileKind {
    /// The file that standard output goes to, as `/dev/stdout` is after `>> log`.
    StandardOutput,
    StandardError,
    /// A device, a pipe or another open descriptor, which can only be added to.
    Stream,
    Replaced,
}

fn kind_of(path: &Path) -> FileKind {
    let handle = if path.is_file() {
        Handle::from_path(path).ok()
    } else {
        None
    };
    let is = |stream: io::Result<Handle>| handle.is_some() && stream.ok() == handle;
    let is_descriptor = path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd");

    if is(Handle::stdout()) {
        FileKind::StandardOutput
    } else if is(Handle::stderr()) {
        FileKind::StandardError
    } else if is_descriptor || (path.exists() && !path.is_file()) {
        FileKind::Stream
    } else {
        FileKind::Replaced
    }
}

fn save(path: &Path, text: &str) -> io::Result<()> {
    match kind_of(path) {
        FileKind::StandardOutput => io::stdout()
            .write_all(text.as_bytes())
            .and_then(|()| io::stdout().flush()),
        FileKind::StandardError => io::stderr().write_all(text.as_bytes()),
        FileKind::Stream => std::fs::File::options()
            .append(true)
            .open(path)?
            .write_all(text.as_bytes()),
        FileKind::Replaced => replace(&resolved(path), text),
    }
}

/// Replaces the file whole, or leaves it as it was.
fn replace(target: &Path, text: &str) -> io::Result<()> {
    let folder = folder_of(target);
    // This error names no temporary file.
    folder.metadata()?;
    let mut file =
        tempfile::Builder::new().make_in(folder, |name| std::fs::File::create_new(name))?;
    file.write_all(text.as_bytes())?;
    if let Ok(existing) = target.metadata() {
        file.as_file().set_permissions(existing.permissions())?;
    }
    Ok(file.persist(target).map(drop)?)
}
