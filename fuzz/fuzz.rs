//! Fuzzes the part that `PINSKER_FUZZ` names. `run.sh` builds and starts it.
#![no_main]

use std::sync::LazyLock;

use pinsker::{
    At, Distribution, Entries, Expression, Options, Problem, Replay, Sampling, Schedule, Statement,
    Suite, Verdict, eval, prove, recheck,
};

fn options() -> Options {
    Options::default().steps(150_000).cases(2).digits(5)
}

/// The lines are a claim, its domain, and its abbreviations. Each is also read as an expression.
fn parser(text: &str) {
    for expression in text
        .lines()
        .filter_map(|line| line.parse::<Expression>().ok())
    {
        let printed = expression.to_string();
        // Printing adds brackets, which may pass the limit on nesting.
        match printed.parse::<Expression>() {
            Ok(again) => assert!(again.is_plain() && again.to_string() == printed),
            Err(error) => assert!(error.to_string().contains("limit"), "{printed}: {error}"),
        }
        if let Ok(value) = eval(&printed, At::Nothing, &options()) {
            drop((value.to_string(), expression.to_latex(&value)));
        }
    }
    let mut lines = text.lines();
    let statement = Statement::new(lines.next().unwrap_or("")).domain(lines.next().unwrap_or(""));
    if let Ok(outcome) = prove(lines.fold(statement, Statement::define), &options()) {
        drop((outcome.to_json(true), outcome.to_latex()));
    }
}

fn files(bytes: &[u8]) {
    static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());
    let path = FOLDER.path().join("input.csv").display().to_string();
    std::fs::write(&path, bytes).unwrap();
    for source in [path.clone(), format!("{path}:p")] {
        for entries in [Entries::Masses, Entries::Counts, Entries::Labels] {
            if let Ok(law) = Distribution::read(&source, entries) {
                assert!(law.align(&law).is_ok());
            }
        }
    }
    drop((Schedule::with_noise(&path, "1"), Sampling::open(&path)));
    if let Ok(problem) = Problem::open(&path) {
        drop(eval("gap", At::Problem(&problem), &options()));
    }
    let manuscript = path.replace(".csv", ".tex");
    std::fs::write(&manuscript, bytes).unwrap();
    for path in [path, manuscript] {
        if let Ok(report) = Suite::open(&path).and_then(|suite| suite.verify(&options())) {
            drop(report.to_html(&[]));
        }
    }
}

fn certificate(text: &str) {
    if let Ok(Replay::Valid(outcome)) = recheck(text, &options().steps(1_500_000)) {
        let searched = prove(outcome.statement().clone(), &options());
        assert!(
            !searched.is_ok_and(|searched| searched.verdict() == Verdict::Refuted),
            "a false claim was accepted"
        );
    }
}

static PART: LazyLock<String> = LazyLock::new(|| std::env::var("PINSKER_FUZZ").unwrap());

libfuzzer_sys::fuzz_target!(
    |bytes: &[u8]| match (PART.as_str(), str::from_utf8(bytes)) {
        ("parser", Ok(text)) => parser(text),
        ("recheck", Ok(text)) => certificate(text),
        ("files", _) => files(bytes),
        _ => {}
    }
);
