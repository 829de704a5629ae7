//! Standard output, standard error and output files.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

/// A reader that has closed the pipe has all that it wants.
pub fn print(text: &str) -> io::Result<()> {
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

/// Replaces the file whole, or leaves it as it was.
pub fn write_whole(path: &Path, text: &str) -> Result<(), String> {
    let write = || -> io::Result<()> {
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
    };
    write().map_err(|cause| format!("{} could not be written: {cause}", path.display()))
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
