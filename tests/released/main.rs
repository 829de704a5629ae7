//! The two promises to users of a release: their programs keep working, and their files keep
//! opening.
//!
//! `command/` is the command of version 0.1.0, a program that uses most of the library. The other
//! folders have that version's files, in format 1. Nothing in them is ever edited.

#[rustfmt::skip]
#[path = "command/mod.rs"]
mod cli;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Failed, Trial};
use pinsker::{Certificate, Options, Replay, Suite, Verdict, recheck};

/// With this set, the test's own executable acts as the released command.
const AS_COMMAND: &str = "PINSKER_AS_RELEASED_COMMAND";

/// Arguments, the exit status, and a part of the output.
const RUNS: [(&str, i32, &str); 11] = [
    ("prove KL>=2*TV^2 --explain", 0, "Gilardoni"),
    ("prove KL<=TV --json", 1, r#""verdict": "refuted""#),
    ("prove KL>=c*TV^2 --best c", 0, "proved for c = 2"),
    ("prove KL>=", 2, ""),
    ("check CHI2", 0, "f''(1) = 2"),
    ("eval CHI2 --p 1/2,1/2 --q 1/4,3/4", 0, "1/3"),
    ("recheck certificates/pinsker.json", 0, "proved"),
    ("verify claims/classical.toml", 0, "all as expected"),
    // The one hypothesis has mean loss 7/8 under the test law, and 9/16 under the training law.
    ("eval gap --problem problems/erm.toml", 0, "5/16"),
    // W = Z has no training loss, and its test loss is 2 with probability 1/2.
    ("eval gap --problem problems/every-key.toml", 0, "1\n"),
    // The training losses are both 0, so W is uniform, and the test losses are 1 and 1/2.
    ("eval gap --problem problems/gibbs.toml", 0, "3/4"),
];

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released")
}

fn ensure(condition: bool, failure: impl std::fmt::Display) -> Result<(), Failed> {
    if condition {
        Ok(())
    } else {
        Err(failure.into())
    }
}

fn run_command((line, status, expected): (&str, i32, &str)) -> Result<(), Failed> {
    let mut command = Command::new(std::env::current_exe()?);
    command
        .args(line.split(' '))
        .args(["--timeout", "300"])
        .env(AS_COMMAND, "1")
        .current_dir(root());
    let output = command.output()?;
    let printed = String::from_utf8_lossy(&output.stdout);
    ensure(
        output.status.code() == Some(status) && printed.contains(expected),
        format!("{output:?}"),
    )
}

/// It proves its statement, and so does the certificate that the library now writes for that proof.
fn open_certificate(path: &Path) -> Result<(), Failed> {
    let (text, options) = (
        std::fs::read_to_string(path)?,
        Options::default().steps(u64::MAX),
    );
    let stored: Certificate = serde_json::from_str(&text)?;
    let Replay::Valid(outcome) = recheck(&text, &options)? else {
        return Err("it is invalid".into());
    };
    ensure(
        outcome.verdict() == Verdict::Proved && *outcome.statement() == stored.statement(),
        &outcome,
    )?;
    let rewritten = outcome
        .certificate()
        .ok_or("it has no certificate")?
        .to_json();
    let again = recheck(&rewritten, &options)?;
    ensure(
        matches!(&again, Replay::Valid(same) if same.statement() == outcome.statement()),
        &again,
    )
}

/// Every claim is read, its id is still built in, and each stored witness still refutes its claim.
fn open_claims(path: &Path) -> Result<(), Failed> {
    let (text, suite, paper) = (
        std::fs::read_to_string(path)?,
        Suite::open(path)?,
        Suite::paper(),
    );
    let written: Vec<&str> = text.split("[[claim]]").skip(1).collect();
    ensure(
        suite.ids().count() == written.len(),
        "some claims were not read",
    )?;
    for (id, entry) in suite.ids().zip(written) {
        ensure(
            path.ends_with("classical.toml") || paper.ids().any(|own| own == id),
            format!("`{id}` is gone"),
        )?;
        if entry.contains("witness =") {
            let report = suite.clone().only(id)?.verify(&Options::default())?;
            ensure(report.passed(), &report)?;
        }
    }
    Ok(())
}

fn for_each_file(folder: &str, count: usize, open: fn(&Path) -> Result<(), Failed>) -> Vec<Trial> {
    let entries = std::fs::read_dir(root().join(folder)).expect("the folder exists");
    let paths: Vec<PathBuf> = entries
        .map(|entry| entry.expect("it can be read").path())
        .collect();
    assert_eq!(
        paths.len(),
        count,
        "the release had {count} files in `{folder}`"
    );
    let trial = |path: PathBuf| {
        let name = format!(
            "{folder}::{}",
            path.file_stem().unwrap_or_default().display()
        );
        Trial::test(name, move || open(&path))
    };
    paths.into_iter().map(trial).collect()
}

fn main() -> ExitCode {
    if std::env::var_os(AS_COMMAND).is_some() {
        return cli::main();
    }
    let runs = RUNS.map(|run| Trial::test(format!("command::{}", run.0), move || run_command(run)));
    let files = [
        for_each_file("certificates", 77, open_certificate),
        for_each_file("claims", 9, open_claims),
    ];
    let trials = runs
        .into_iter()
        .chain(files.into_iter().flatten())
        .collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
