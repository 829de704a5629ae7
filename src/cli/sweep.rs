//! Arguments that may be ranges, and the tables that they give.

use std::sync::{Arc, Mutex};

use indicatif::{ProgressBar, ProgressIterator};
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};

use super::answer::{OutputForm, shown};
use super::arguments::Arguments;
use super::failure::Failure;
use super::{output, watchdog};
use crate::{At, Bounds, Options, Sweep};

const MAX_ROWS: usize = 10_000;

fn number(text: &str) -> Result<BigRational, Failure> {
    let value = crate::eval(text, At::Nothing, &Options::default())?;
    value
        .exact()
        .and_then(|exact| exact.parse().ok())
        .ok_or_else(|| format!("`{text}` is not a rational number").into())
}

pub fn whole(name: &str, text: &str) -> Result<u64, Failure> {
    let value = number(text).map_err(|cause| cause.within(format!("--{name}")))?;
    match value.to_integer().to_u64() {
        Some(whole) if value.is_integer() => Ok(whole),
        _ => Err(format!("--{name} must be a whole number, not {text}").into()),
    }
}

/// A decimal if the value is a short one, else a fraction.
fn written(value: &BigRational) -> String {
    let decimal = value.to_f64().map(|float| float.to_string());
    decimal
        .filter(|decimal| number(decimal).is_ok_and(|read| read == *value))
        .unwrap_or_else(|| value.to_string())
}

/// The values of `A..B`, `A..B:STEP` or `A,B,C`. `None` if the text is one value.
fn values(text: &str, is_whole: bool) -> Result<Option<Vec<String>>, Failure> {
    let Some((first, rest)) = text.split_once("..") else {
        if !text.contains(',') {
            return Ok(None);
        }
        let listed = text.split(',').map(|value| value.trim().to_owned());
        return Ok(Some(listed.collect()));
    };

    let rest = rest.trim_start_matches('=');
    let (last, step) = match rest.split_once(':') {
        Some((last, step)) => (last, Some(step)),
        None => (rest, None),
    };
    let (first, last) = (number(first)?, number(last)?);
    let step = match step {
        Some(step) => number(step)?,
        None if is_whole => BigRational::from_integer(1.into()),
        None => (&last - &first) / BigRational::from_integer(20.into()),
    };
    if !step.is_positive() || last < first {
        return Err(format!("the range `{text}` must go upward, by a positive step").into());
    }

    let count = ((last - &first) / &step).to_integer() + 1;
    let Some(rows) = ToPrimitive::to_usize(&count).filter(|rows| *rows <= MAX_ROWS) else {
        return Err(format!(
            "the range `{text}` has {count} values, and the limit is {MAX_ROWS}; \
             give a step, as in 1..1000:10"
        )
        .into());
    };
    let value = |k: usize| written(&(&first + &step * BigRational::from_integer(k.into())));
    Ok(Some((0..rows).map(value).collect()))
}

pub enum BoundsTable {
    One(Box<Bounds>),
    Many(Sweep),
}

impl BoundsTable {
    pub fn text(&self, form: OutputForm, as_csv: bool) -> String {
        match self {
            BoundsTable::One(bounds) if as_csv => {
                Sweep::new("row", vec![("1".into(), (**bounds).clone())]).to_csv()
            }
            BoundsTable::One(bounds) => shown!(form, bounds, None),
            BoundsTable::Many(sweep) if as_csv => sweep.to_csv(),
            BoundsTable::Many(sweep) => shown!(form, sweep),
        }
    }
}

/// The rows of a range so far. The watchdog shares them, and prints them if one row overruns the
/// limit.
#[derive(Clone, Default)]
struct Rows(Arc<Mutex<Vec<(String, Bounds)>>>);

impl Rows {
    fn with<T>(&self, job: impl FnOnce(&mut Vec<(String, Bounds)>) -> T) -> T {
        job(&mut self
            .0
            .lock()
            .unwrap_or_else(|poisoned| poisoned.into_inner()))
    }

    fn table(&self, argument: &str) -> BoundsTable {
        BoundsTable::Many(Sweep::new(argument, self.with(|rows| rows.clone())))
    }

    fn shortfall(&self, wanted: usize) -> String {
        format!(
            "the time ran out after {} of the {wanted} rows",
            self.with(|rows| rows.len())
        )
    }
}

/// Runs `compute` on the values of the named arguments, of which at most one is a range. If the
/// time runs out, the table has the rows that were finished.
pub fn tabulate<const N: usize>(
    shared: &Arguments,
    as_csv: bool,
    arguments: [(&'static str, &str); N],
    compute: impl Fn([&str; N]) -> Result<Bounds, Failure>,
) -> Result<BoundsTable, Failure> {
    let given = arguments.map(|(_, text)| text);
    let mut ranges = Vec::new();
    for (index, (name, text)) in arguments.into_iter().enumerate() {
        let found = values(text, ["n", "dim", "steps"].contains(&name))
            .map_err(|cause| cause.within(format!("--{name}")))?;
        if let Some(values) = found {
            ranges.push((index, name, values));
        }
    }

    match &ranges[..] {
        [] => Ok(BoundsTable::One(Box::new(compute(given)?))),
        [(index, name, values)] => {
            let progress = ProgressBar::new(values.len() as u64)
                .with_finish(indicatif::ProgressFinish::AndClear);
            let rows = Rows::default();
            let form = shared.form();
            let name = *name;
            let wanted = values.len();

            for (done, value) in values.iter().enumerate().progress_with(progress) {
                let mut texts = given;
                texts[*index] = value;
                let row = compute(texts);
                if shared.is_late() && done > 0 {
                    output::warn(&rows.shortfall(wanted));
                    break;
                }
                let row = row?;
                rows.with(|rows| rows.push((value.clone(), row)));

                let finished = rows.clone();
                watchdog::keep(move || {
                    (
                        finished.table(name).text(form, as_csv),
                        finished.shortfall(wanted),
                    )
                });
            }
            Ok(rows.table(name))
        }
        [(_, first, _), (_, second, _), ..] => Err(format!(
            "only one argument may be a range, and both --{first} and --{second} are"
        )
        .into()),
    }
}
