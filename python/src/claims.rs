//! Deciding claims, and replaying their certificates.

use std::path::PathBuf;

use pinsker::{Error, GeneratorReport, Options, Replay, Statement, Suite};
use pyo3::prelude::*;

use crate::call::{Limits, Shown, interruptibly};

#[derive(FromPyObject)]
pub struct Typed {
    claim: String,
    domain: String,
    given: Vec<String>,
    definitions: Vec<String>,
    macros: String,
}

impl Typed {
    fn statement(self) -> Statement {
        let statement = Statement::new(self.claim)
            .domain(self.domain)
            .macros(self.macros);
        let statement = self.given.into_iter().fold(statement, Statement::given);
        self.definitions
            .into_iter()
            .fold(statement, Statement::define)
    }
}

#[pyclass(frozen, module = "pinsker._native")]
pub struct Outcome(pinsker::Outcome);

impl Outcome {
    fn of(outcome: &pinsker::Outcome) -> Outcome {
        Outcome(outcome.clone())
    }
}

#[pymethods]
impl Outcome {
    fn shown(&self, py: Python) -> PyResult<Shown> {
        let outcome = self.0.clone();
        interruptibly(py, Options::default(), move |_| {
            Ok((
                outcome.to_json(false),
                outcome.to_string(),
                outcome.to_latex(),
            ))
        })
    }

    fn certificate(&self) -> Option<String> {
        self.0
            .certificate()
            .map(|certificate| certificate.to_json())
    }

    /// With its proof shortened: as text and as LaTeX, and then the proof or the counterexample in
    /// both.
    fn explained(&self, py: Python) -> PyResult<([String; 2], [Option<String>; 2])> {
        let outcome = self.0.clone();
        interruptibly(py, Options::default(), move |options| {
            let outcome = outcome.shortened(options);
            let words = outcome.explanation().or_else(|| outcome.example());
            Ok((
                [outcome.to_string(), outcome.to_latex()],
                [words, outcome.latex_explanation()],
            ))
        })
    }
}

#[pyfunction]
pub fn prove(py: Python, typed: Typed, limits: Limits) -> PyResult<Outcome> {
    interruptibly(py, limits.options()?, |options| {
        pinsker::prove(typed.statement(), options).map(Outcome)
    })
}

#[pyfunction]
pub fn macros_in(py: Python, path: PathBuf) -> PyResult<String> {
    interruptibly(py, Options::default(), move |_| pinsker::macros_in(path))
}

/// With the outcomes at the proved end and at the refuted one.
#[pyfunction]
pub fn best(
    py: Python,
    typed: Typed,
    name: String,
    limits: Limits,
) -> PyResult<(Shown, [Option<Outcome>; 2])> {
    interruptibly(py, limits.options()?, move |options| {
        let best = pinsker::best(typed.statement(), &name, options)?;
        let ends =
            [best.proved(), best.refuted()].map(|end| end.map(|(_, outcome)| Outcome::of(outcome)));
        Ok(((best.to_json(), best.to_string(), best.to_latex()), ends))
    })
}

/// The report on f, and then that on f - f(1) if f(1) is not 0.
#[pyfunction]
pub fn check(py: Python, typed: Typed, full: bool, limits: Limits) -> PyResult<Vec<Examined>> {
    interruptibly(py, limits.options()?, move |options| {
        let check = if full {
            pinsker::check_full
        } else {
            pinsker::check
        };
        let report = check(typed.statement(), options)?;
        Ok([&report]
            .into_iter()
            .chain(report.shifted())
            .map(examined)
            .collect())
    })
}

/// A report, with the outcomes for convexity, condition (34), Lemma 3 and sub-additivity, and if it
/// is full, for symmetry and the metric property.
type Examined = (Shown, Vec<Outcome>);

fn examined(report: &GeneratorReport) -> Examined {
    let mut outcomes = vec![
        report.convex(),
        report.condition34(),
        report.lemma3(),
        report.subadditive(),
    ];
    outcomes.extend(report.symmetric().into_iter().chain(report.metric()));
    let shown = (report.to_json(), report.to_string(), report.to_latex());
    (shown, outcomes.into_iter().map(Outcome::of).collect())
}

/// With the outcome of each claim. No files mean the paper, and no ids mean all.
#[pyfunction]
pub fn verify(
    py: Python,
    files: Vec<PathBuf>,
    ids: Vec<String>,
    shared: Typed,
    limits: Limits,
) -> PyResult<(Shown, Vec<Outcome>)> {
    interruptibly(py, limits.options()?, move |options| {
        let mut suite = if files.is_empty() {
            Suite::paper()
        } else {
            Suite::default()
        };
        let shared = shared.statement();
        for file in files {
            suite = suite.join(Suite::open_with(file, &shared)?)?;
        }
        if !ids.is_empty() {
            suite = suite.select(&ids)?;
        }
        let report = suite.verify(options)?;
        let outcomes = report
            .claims()
            .iter()
            .map(|checked| Outcome::of(checked.outcome()));
        Ok((
            (report.to_json(), report.to_string(), report.to_latex()),
            outcomes.collect(),
        ))
    })
}

/// The text, and the outcome if the certificate is valid.
type Replayed = (String, Option<Outcome>);

fn replayed(replay: Result<Replay, Error>) -> Result<Replayed, Error> {
    replay.map(|replay| match &replay {
        Replay::Valid(outcome) => (replay.to_string(), Some(Outcome::of(outcome))),
        _ => (replay.to_string(), None),
    })
}

#[pyfunction]
pub fn recheck(py: Python, certificate: String, limits: Limits) -> PyResult<Replayed> {
    interruptibly(py, limits.options()?, move |options| {
        replayed(pinsker::recheck(&certificate, options))
    })
}

#[pyfunction]
pub fn recheck_file(py: Python, path: PathBuf, limits: Limits) -> PyResult<Replayed> {
    interruptibly(py, limits.options()?, move |options| {
        replayed(pinsker::recheck_file(path, options))
    })
}
