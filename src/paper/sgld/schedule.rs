//! Step sizes and noise levels, and enclosures of the weights x_t = η_t²L²/σ_t² that they give.

use pinsker_error::Error;
use pinsker_evaluate::files::{self, NOISE, STEP_SIZE, Words, read_series};
use pinsker_evaluate::interval::{Certified, Estimate, Real, Value, from_rug};
use pinsker_evaluate::{Arithmetic, Formula, Instance};
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Expr, Function, Name};
use rug::Rational;

use crate::notation::Parser;

/// Steps are taken together while their weights differ by less than this factor.
const BLOCK_RATIO: f64 = 1.001;

#[derive(Clone, Debug)]
enum ScheduleSource {
    /// An expression in the step `t`, and in `eta` for the noise.
    Formula(Expr),
    Listed(Vec<Rational>),
}

/// The step size η_t and the noise σ_t of each step t, from 1.
#[derive(Clone, Debug)]
pub struct Schedule {
    eta: ScheduleSource,
    /// σ_t².
    variance: ScheduleSource,
    /// How each file was read, and each expression that was not in the plain form.
    pub(super) readings: Vec<String>,
}

/// Consecutive steps, whose weights are all between two floats.
#[derive(Clone, Copy, Debug)]
pub(super) struct StepBlock {
    pub steps: u64,
    pub weight: [f64; 2],
}

fn formula(what: &str, text: &str) -> Result<Expr, Error> {
    let expr = Parser::new(["t".into()])
        .expression(text)
        .map_err(|error| Error::from(error).within(what))?;
    if expr.setting().is_real() {
        Ok(expr)
    } else {
        Err(Error::new(format!(
            "{what} is an expression in the step `t`"
        )))
    }
}

/// An expression, or else a file whose column may be headed by one of `words`. The note says how it
/// was read.
fn source(
    (what, symbol, words): ScheduleQuantity,
    text: &str,
) -> Result<(ScheduleSource, Option<String>), Error> {
    // A missing file should be reported as that, and not as an expression that makes no sense.
    let has_extension = |known: &&str| text.split(':').any(|part| part.ends_with(known));
    let names_file = files::Source::file_in(text).is_some_and(|(path, _)| !path.is_dir());
    let extensions = [".csv", ".tsv", ".txt", ".json", ".npy"];
    if !names_file && !extensions.iter().any(has_extension) {
        let expr = formula(what, text)?;
        return Ok((ScheduleSource::Formula(expr), reading(symbol, text)));
    }

    let file = files::Source::parse(text)?;
    let series = read_series(&file, words, what, |_| None)
        .map_err(|error| error.within(file.path.display()))?;
    let note = format!(
        "{symbol} is from {}: {}",
        file.path.display(),
        series.reading
    );
    Ok((ScheduleSource::Listed(series.values), Some(note)))
}

/// How an expression was read, if it is not in the plain form.
fn reading(symbol: &str, text: &str) -> Option<String> {
    let parser = Parser::new(["t".into()]);
    let plain = parser.expression(text).ok()?;
    if !parser.met_informal() {
        return None;
    }
    Some(format!("{symbol} was read as {plain}"))
}

/// A quantity of the schedule: in words, as a symbol, and as the heading of a column.
type ScheduleQuantity = (&'static str, &'static str, Words);
const ETA: ScheduleQuantity = ("the step size", "η", STEP_SIZE);
const SIGMA: ScheduleQuantity = ("the noise", "σ", NOISE);

impl Schedule {
    /// From η and σ. Each is an expression in `t`, a file, or `FILE:COLUMN`.
    pub fn with_noise(eta: &str, sigma: &str) -> Result<Schedule, Error> {
        let (sigma, sigma_reading) = source(SIGMA, sigma)?;
        let variance = match sigma {
            // Keeping the sign shows a negative σ.
            ScheduleSource::Formula(sigma) => {
                ScheduleSource::Formula(sigma.clone() * Expr::call(Function::Abs, [sigma]))
            }
            ScheduleSource::Listed(sigmas) => {
                ScheduleSource::Listed(sigmas.into_iter().map(Rational::square).collect())
            }
        };

        let (eta, eta_reading) = source(ETA, eta)?;
        match (&eta, &variance) {
            (ScheduleSource::Listed(sizes), ScheduleSource::Listed(levels))
                if sizes.len() != levels.len() =>
            {
                Err(Error::new(format!(
                    "there are {} step sizes and {} noise levels",
                    sizes.len(),
                    levels.len()
                )))
            }
            _ => Ok(Schedule {
                eta,
                variance,
                readings: eta_reading.into_iter().chain(sigma_reading).collect(),
            }),
        }
    }

    /// From η and the inverse temperature β, with σ_t = sqrt(2η_t/β).
    pub fn with_temperature(eta: &str, beta: &str) -> Result<Schedule, Error> {
        let variance =
            ScheduleSource::Formula(Expr::integer(2) * Expr::var("eta") / formula("β", beta)?);
        let (eta, eta_reading) = source(ETA, eta)?;
        Ok(Schedule {
            eta,
            variance,
            readings: eta_reading.into_iter().chain(reading("β", beta)).collect(),
        })
    }

    /// The number of steps, if a file gives it.
    pub fn length(&self) -> Option<u64> {
        match (&self.eta, &self.variance) {
            (ScheduleSource::Listed(values), _) | (_, ScheduleSource::Listed(values)) => {
                Some(values.len() as u64)
            }
            _ => None,
        }
    }

    /// The weight as a constant expression, if it is the same at every step.
    pub(super) fn constant_weight(&self, lipschitz: &Rational) -> Result<Option<Expr>, Error> {
        let fixed = |source: &ScheduleSource| match source {
            ScheduleSource::Formula(expr) if !expr.free_variables().contains("t") => {
                Some(expr.clone())
            }
            ScheduleSource::Listed(values) if values.iter().all(|value| *value == values[0]) => {
                Some(Expr::rational(&from_rug(&values[0])))
            }
            _ => None,
        };
        let (Some(eta), Some(variance)) = (fixed(&self.eta), fixed(&self.variance)) else {
            return Ok(None);
        };

        let first_weight = self.compiled()?.weight(1, 1, lipschitz)?;
        if first_weight.is_some_and(|weight| weight.is_zero()) {
            return Ok(Some(Expr::integer(0)));
        }

        let variance = variance.substitute(&[("eta".into(), eta.clone())]);
        Ok(Some(
            (eta * Expr::rational(&from_rug(lipschitz))).pow(Expr::integer(2)) / variance,
        ))
    }

    pub(super) fn compiled(&self) -> Result<CompiledSchedule<'_>, Error> {
        let names: [Name; 2] = ["t".into(), "eta".into()];
        let compile = |source: &ScheduleSource| {
            if let ScheduleSource::Formula(expr) = source {
                Formula::new(expr, &names).map(Some)
            } else {
                Ok(None)
            }
        };
        Ok(CompiledSchedule {
            schedule: self,
            formulas: [compile(&self.eta)?, compile(&self.variance)?],
        })
    }
}

pub(super) struct CompiledSchedule<'a> {
    schedule: &'a Schedule,
    formulas: [Option<Formula>; 2],
}

impl CompiledSchedule<'_> {
    /// η and σ² for `t`, which may be an enclosure of several steps if no file is involved.
    fn at<N: Arithmetic>(&self, step: u64, t: N) -> Result<[N; 2], String> {
        let value = |source: &ScheduleSource, formula: &Option<Formula>, eta: N| {
            if let ScheduleSource::Listed(values) = source {
                return Ok(N::rational(&values[step as usize - 1]));
            }
            let point = Instance::point(vec![t.clone(), eta]);
            match formula.as_ref().map(|formula| formula.at(&point)) {
                Some(Ok(Value::Finite(value))) => Ok(value),
                Some(Err(located)) => Err(Error::from(located).to_string()),
                _ => Err("it is infinite".into()),
            }
        };

        // η goes first, because the variance may be written in terms of it.
        let [of_eta, of_variance] = &self.formulas;
        let eta = value(&self.schedule.eta, of_eta, N::integer(0))?;
        let variance = value(&self.schedule.variance, of_variance, eta.clone())?;
        Ok([eta, variance])
    }

    /// η and σ as floats, for the simulator.
    pub fn rough(&self, step: u64) -> [f64; 2] {
        match self.at(step, Estimate::of(step as f64)) {
            Ok([eta, variance]) => [eta.value, variance.value.sqrt()],
            Err(_) => [0.0; 2],
        }
    }

    /// Encloses the weights of the steps from `first` to `last`. `None` if the range must be
    /// divided.
    pub fn weight(
        &self,
        first: u64,
        last: u64,
        lipschitz: &Rational,
    ) -> Result<Option<Certified>, Error> {
        meter::charge(60)?;
        // With t as the interval [first, last], one evaluation encloses all these steps.
        let t = Certified::integer(first as i64).up_to(&Certified::integer(last as i64));
        let weight =
            self.at(first, t)
                .and_then(|[eta, variance]| match (eta.sign(), variance.sign()) {
                    // A step of size 0 has weight 0, whatever its noise.
                    (Some(sign), _) if sign.is_eq() => Ok(eta),
                    (Some(sign), _) if sign.is_lt() => Err("the step size is negative".into()),
                    (_, Some(sign)) if sign.is_gt() => Ok(eta
                        .mul(&Certified::rational(lipschitz))
                        .powi(2)
                        .div(&variance)),
                    _ => Err("the noise must be positive".into()),
                });

        match weight {
            Ok(weight) => Ok(Some(weight)),
            // The fault may come only from the width of the interval.
            Err(_) if first < last => Ok(None),
            Err(cause) => Err(Error::new(format!("at step {first}: {cause}"))),
        }
    }

    /// All the steps, in order.
    pub fn blocks(&self, steps: u64, lipschitz: &Rational) -> Result<Vec<StepBlock>, Error> {
        let mut blocks = Vec::new();
        let mut first = 1;
        let mut length: u64 = 1;

        while first <= steps {
            let last = (first + length - 1).min(steps);
            let weight = self.weight(first, last, lipschitz)?;
            match weight.map(|weight| weight.float_bounds()) {
                Some([_, hi]) if first == last && hi > 1e100 => {
                    return Err(Error::beyond_limit(format!(
                        "at step {first}: η²L²/σ² is beyond the limit of 1e100"
                    )));
                }
                // The enclosure is of one step, or narrow, or negligible.
                Some(weight @ [lo, hi])
                    if first == last || (hi <= lo * BLOCK_RATIO && hi <= 1e100) || hi < 1e-250 =>
                {
                    let steps = last + 1 - first;
                    append(&mut blocks, StepBlock { steps, weight });
                    first = last + 1;
                    // After a success try a longer run, but a file's values are taken one at a
                    // time.
                    length = match self.schedule.length() {
                        Some(_) => 1,
                        None => length + length / 4 + 1,
                    };
                }
                // Too wide: try half as many steps.
                _ => length = length.div_ceil(2),
            }
        }
        Ok(blocks)
    }
}

/// Adds a block at the end. It joins the block before it, if the two together are still narrow.
fn append(blocks: &mut Vec<StepBlock>, block: StepBlock) {
    if let Some(last) = blocks.last_mut() {
        let ([last_lo, last_hi], [lo, hi]) = (last.weight, block.weight);
        let (lo, hi) = (last_lo.min(lo), last_hi.max(hi));
        if hi <= lo * BLOCK_RATIO {
            last.steps += block.steps;
            last.weight = [lo, hi];
            return;
        }
    }
    blocks.push(block);
}
