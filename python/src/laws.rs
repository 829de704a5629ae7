//! Distributions from Python's numbers, and the values of expressions.

use std::path::PathBuf;

use numpy::PyReadonlyArray1;
use pinsker::{At, Distribution, Entries, Error, Expression, Observations, Options, Problem};
use pyo3::prelude::*;

use crate::call::{Limits, Shown, interruptibly, raised};
use crate::observations::Point;

#[pyclass(frozen, from_py_object, module = "pinsker._native")]
#[derive(Clone)]
pub struct Law(Distribution);

fn of_floats(floats: &[f64], normalize: bool) -> PyResult<Law> {
    let make = if normalize {
        Distribution::from_weights
    } else {
        Distribution::from_floats
    };
    make(floats).map(Law).map_err(raised)
}

/// An array is copied while the interpreter's lock is held, so that no Python thread can change it.
#[pymethods]
impl Law {
    #[staticmethod]
    fn of_list(floats: Vec<f64>, normalize: bool) -> PyResult<Law> {
        of_floats(&floats, normalize)
    }

    #[staticmethod]
    fn of_doubles(array: PyReadonlyArray1<f64>, normalize: bool) -> PyResult<Law> {
        of_floats(array.as_slice()?, normalize)
    }

    #[staticmethod]
    fn of_singles(array: PyReadonlyArray1<f32>, normalize: bool) -> PyResult<Law> {
        let make = if normalize {
            Distribution::from_single_weights
        } else {
            Distribution::from_singles
        };
        make(array.as_slice()?).map(Law).map_err(raised)
    }

    /// From the bits of floats of half precision.
    #[staticmethod]
    fn of_halves(bits: PyReadonlyArray1<u16>) -> PyResult<Law> {
        Distribution::from_halves(bits.as_slice()?)
            .map(Law)
            .map_err(raised)
    }

    #[staticmethod]
    fn of_counts(array: PyReadonlyArray1<u64>) -> PyResult<Law> {
        let counts = array.as_slice()?.iter().copied();
        Distribution::from_counts(counts).map(Law).map_err(raised)
    }

    /// A list, a file or `FILE:COLUMN`, as the command takes them.
    #[staticmethod]
    fn read(py: Python, source: String, normalize: bool, labels: bool) -> PyResult<Law> {
        let entries = match (labels, normalize) {
            (true, _) => Entries::Labels,
            (_, true) => Entries::Counts,
            _ => Entries::Masses,
        };
        interruptibly(py, Options::default(), move |_| {
            Distribution::read(&source, entries).map(Law)
        })
    }

    fn labelled(&self, py: Python, labels: Vec<String>) -> PyResult<Law> {
        let law = self.0.clone();
        interruptibly(py, Options::default(), move |_| {
            law.labelled(labels).map(Law)
        })
    }
}

/// The two on one alphabet, with notes on how they were read and what was done to them.
pub fn aligned([p, q]: &[Law; 2]) -> Result<([Distribution; 2], Vec<String>), Error> {
    let laws = p.0.align(&q.0)?;
    let notes = [notes_on("p", &laws[0]), notes_on("q", &laws[1])].concat();
    Ok((laws, notes))
}

fn notes_on(name: &str, law: &Distribution) -> Vec<String> {
    let notes = law.notes().iter().map(String::as_str);
    let notes = law.reading().into_iter().chain(notes);
    notes.map(|note| format!("{name}: {note}")).collect()
}

/// At one law or two, at a problem file, at a witness, at observations, or at nothing. With the
/// notes on how they were read. The `texts` are the expression and its declarations.
#[pyfunction]
pub fn evaluate(
    py: Python,
    texts: [String; 2],
    definitions: Vec<String>,
    laws: [Option<Law>; 2],
    problem: Option<PathBuf>,
    point: Option<Point>,
    limits: Limits,
) -> PyResult<(Shown, Vec<String>)> {
    let [text, domain] = texts;
    interruptibly(py, limits.options()?, move |options| {
        let (laws, mut notes) = match laws {
            [Some(p), Some(q)] => aligned(&[p, q]).map(|(laws, notes)| (laws.map(Some), notes))?,
            [p, q] => {
                let named = [("p", &p), ("q", &q)].into_iter();
                let notes = named.filter_map(|(name, law)| Some(notes_on(name, &law.as_ref()?.0)));
                let notes = notes.flatten().collect();
                ([p, q].map(|law| Some(law?.0)), notes)
            }
        };
        let problem = problem.map(Problem::open).transpose()?;
        let observations = match &point {
            Some(point) => point.observations(&text, &definitions)?,
            None => None,
        };
        notes.extend(observations.iter().flat_map(Observations::notes).cloned());

        let at = match (&laws, &problem, &point) {
            _ if let Some(table) = &observations => At::Observations(table),
            ([Some(p), Some(q)], ..) => At::Pair(p, q),
            ([Some(p), None], ..) => At::One(pinsker::Law::P, p),
            ([None, Some(q)], ..) => At::One(pinsker::Law::Q, q),
            (_, Some(problem), _) => At::Problem(problem),
            (.., Some(Point::Text(json))) if json.trim_start().starts_with('{') => At::Json(json),
            (.., Some(Point::Text(path))) => At::JsonFile(path.as_ref()),
            _ => At::Nothing,
        };
        let (expression, number) =
            Expression::evaluated_for(&text, &domain, &definitions, at, options)?;
        let shown = (
            number.to_json(),
            number.to_string(),
            expression.to_latex(&number),
        );
        let is_as_typed = expression.is_plain() || expression.to_string() == text;
        notes.extend((!is_as_typed).then(|| format!("read as {expression}")));
        let skipped =
            "a binder over reals or tables has skipped points at which its body has no value";
        notes.extend(number.skips_points().then(|| skipped.into()));
        Ok((shown, notes))
    })
}

/// Whether a word has a meaning with no declaration, as `KL` has.
#[pyfunction]
pub fn is_expression(word: &str) -> bool {
    word.parse::<Expression>()
        .is_ok_and(|expression| expression.is_plain())
}
