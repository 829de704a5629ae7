//! Runs each `$ pinsker …` in the README and `docs/`, and compares its output and exit status with
//! what is shown.
//!
//! With `PINSKER_UPDATE_MANUAL=1` it writes the output in instead; read the change before you keep
//! it.

use std::path::{Path, PathBuf};
use std::process::Command;

fn run(line: &str, folder: &Path) -> String {
    let words = shlex::split(line).unwrap_or_else(|| panic!("unbalanced quotes in {line}"));
    let mut command = Command::new(insta_cmd::get_cargo_bin("pinsker"));
    // The limit on time is out of reach, so that a slow machine gives the same output.
    let output = command
        .args(words)
        .args(["--timeout", "300"])
        .current_dir(folder)
        .output()
        .unwrap();
    let [notes, result] =
        [output.stderr, output.stdout].map(|bytes| String::from_utf8(bytes).unwrap());
    // Notes on how files were read come before the result, as they do on a terminal.
    let printed = notes + &result;
    assert_eq!(
        output.status.code(),
        Some(status_of(&printed)),
        "pinsker {line}\n{printed}"
    );
    printed
}

/// The exit status that the manual promises for this output.
fn status_of(printed: &str) -> i32 {
    let starts = |word: &str| printed.lines().any(|line| line.starts_with(word));
    match printed
        .lines()
        .find_map(|line| line.strip_prefix("condition (34)"))
        .map(str::trim)
    {
        _ if starts("error") => 2,
        Some("proved") => 0,
        Some("refuted" | "not-applicable") => 1,
        Some(_) => 3,
        None if starts("refuted:")
            || printed.contains(": refuted: ")
            || starts("invalid certificate")
            || printed.contains("not as expected") =>
        {
            1
        }
        None if starts("tested:") || starts("unknown:") => 3,
        None => 0,
    }
}

/// The page with fresh output. A code block whose first line is `# name.ext` or `% name.tex` is saved
/// as that file.
fn refreshed(page: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let refresh = |(index, part): (usize, &str)| match part.split_once('\n') {
        Some(("console", body)) if index % 2 == 1 => {
            let commands = body
                .lines()
                .filter_map(|line| line.strip_prefix("$ pinsker "));
            commands.fold("console\n".to_owned(), |text, line| {
                format!("{text}$ pinsker {line}\n{}", run(line, folder.path()))
            })
        }
        Some((_, body)) if index % 2 == 1 => {
            let first = body
                .lines()
                .next()
                .and_then(|line| line.strip_prefix("# ").or(line.strip_prefix("% ")));
            if let Some(name) = first.filter(|name| name.contains('.') && !name.contains(' ')) {
                std::fs::write(folder.path().join(name), body).unwrap();
            }
            part.to_owned()
        }
        _ => part.to_owned(),
    };
    page.split("```")
        .enumerate()
        .map(refresh)
        .collect::<Vec<_>>()
        .join("```")
}

#[test]
fn the_manual_shows_what_the_commands_print() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = std::fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages: Vec<PathBuf> = docs
        .filter(|path| path.extension().is_some_and(|e| e == "md"))
        .chain([root.join("README.md")])
        .collect();
    let mut commands = 0;
    for path in pages {
        let page = std::fs::read_to_string(&path).unwrap();
        commands += page.matches("\n$ pinsker ").count();
        let fresh = refreshed(&page);
        if std::env::var_os("PINSKER_UPDATE_MANUAL").is_some() {
            std::fs::write(&path, &fresh).unwrap();
        } else if let Some((shown, printed)) = page
            .lines()
            .chain([""])
            .zip(fresh.lines().chain([""]))
            .find(|(a, b)| a != b)
        {
            panic!(
                "{} shows\n{shown}\nbut the command prints\n{printed}",
                path.display()
            );
        }
    }
    assert!(commands >= 7, "only {commands} commands were found");
}
