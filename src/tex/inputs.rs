//! Opens a paper, and the files in its folder that it takes in.

use std::path::{Path, PathBuf};

use pinsker_error::Error;
use pinsker_evaluate::files::read_text;

use super::expander::{Expander, Expansion, Failure, from_body};
use super::macros::Meaning;
use super::tokens::{Fault, Kind, Token, written};

/// The most files inside each other, and the most bytes of all files.
const MAX_NESTING: usize = 20;
const MAX_BYTES: u64 = 32 << 20;

impl Expander {
    pub fn open(path: &Path) -> Result<Expander, Error> {
        let mut expander = Expander::default();
        expander.push_file(path)?;
        Ok(expander)
    }

    /// The definitions in a file and in those that it takes in, one to a line.
    pub fn definitions_in(path: &Path) -> Result<String, Error> {
        let mut expander = Expander::open(path)?;
        match expander.read_definitions() {
            Ok(()) => Ok(expander.macros.source()),
            Err(Fault { place, message }) => {
                let file = expander.files[place.file].display();
                Err(Error::new(message).within(format!("{file}:{}", place.line)))
            }
        }
    }

    pub fn is_in_main_file(&self) -> bool {
        self.sources.len() <= 1
    }

    fn push_file(&mut self, path: &Path) -> Result<(), Error> {
        self.bytes_read += path.metadata().map_or(0, |file| file.len()).max(1000);
        if self.bytes_read > MAX_BYTES {
            let limit = format!("the paper is beyond the limit of {} MiB", MAX_BYTES >> 20);
            return Err(Error::beyond_limit(limit).within(path.display()));
        }

        // A comment ends with its line, so the last line needs an end too.
        self.push_text(&(read_text(path)? + "\n"), self.files.len());
        self.files.push(path.into());
        Ok(())
    }

    /// Goes into the file that `token` names, and says whether it is a command for that.
    pub(super) fn include(&mut self, command: &str, token: &Token) -> Expansion<bool> {
        let Some(folder) = self.files.first().and_then(|paper| paper.parent()) else {
            return Ok(false);
        };
        let folder = folder.to_owned();

        match command {
            "endinput" if !self.conditionals.contains(&true) => _ = self.sources.pop(),
            "input" | "include" | "subfile" | "import" => {
                let mut name = self.file_name(token)?;
                if command == "import" {
                    name = format!("{name}/{}", self.file_name(token)?);
                }
                let choices = [format!("{name}.tex"), name.clone()].map(|name| folder.join(name));
                match choices.into_iter().find(|path| path.is_file()) {
                    Some(path) => self.enter(&folder, path, token)?,
                    None => {
                        let cause = format!("there is no file `{name}` in the paper's folder");
                        return Err(Failure::Missing(token.place.fault(cause)));
                    }
                }
            }
            // A package is the paper's own only if it is in the folder.
            "usepackage" | "RequirePackage" => {
                self.optional(token)?;
                for name in self.file_name(token)?.rsplit(',') {
                    let path = folder.join(format!("{}.sty", name.trim()));
                    if path.is_file() && !self.files.contains(&path) {
                        self.enter(&folder, path, token)?;
                    }
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Reads `{name}`, or a name that a space ends, with any macros in it expanded.
    fn file_name(&mut self, user: &Token) -> Expansion<String> {
        let tokens = match self.eat('{') {
            true => self.until(&[Kind::Character('}')], user)?,
            false => self.until(&[Kind::Space], user)?,
        };
        let mut name = String::new();
        for token in tokens {
            let definition = token.command().and_then(|command| self.macros.get(command));
            name += &match definition.map(|definition| &definition.meaning) {
                Some(Meaning::Macro(_, body)) => written(&from_body(body, user)),
                _ => written(&[token]),
            };
        }
        Ok(name.trim().trim_matches('"').into())
    }

    fn enter(&mut self, folder: &Path, path: PathBuf, user: &Token) -> Expansion<()> {
        let refused = |cause: String| Failure::Fatal(user.place.fault(cause));
        let name = path.display();

        // Links are followed first, so that none leads out of the folder.
        let real = [&folder.join("."), &path].map(|path| path.canonicalize().ok());
        if !matches!(&real, [Some(folder), Some(file)] if file.starts_with(folder)) {
            return Err(refused(format!(
                "`{name}` is outside the paper's folder, and is not read"
            )));
        }
        if self.sources.len() > MAX_NESTING {
            return Err(refused(format!(
                "`{name}` takes itself in, or is beyond the limit of {MAX_NESTING} files inside \
                 each other"
            )));
        }
        self.push_file(&path)
            .map_err(|error| refused(error.to_string()))
    }
}
