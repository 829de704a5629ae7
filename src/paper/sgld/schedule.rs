//! Step sizes and noise levels, and enclosures of the weights x_t = η_t²L²/σ_t² that they give.

use pinsker_error::Error;
use pinsker_evaluate::files::{self, NOISE, STEP_SIZE, Words, read_series};
use pinsker_evaluate::interval::{Certified, Estimate, Real, Value, from_rug};
use pinsker_evaluate::{Formula, Instance};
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
    if !names_file
        && ![".csv", ".tsv", ".txt", ".json", ".npy"]
            .iter()
            .any(has_extension)
    {
        return Ok((
            ScheduleSource::Formula(formula(what, text)?),
            reading(symbol, text),
        ));
    }
    let file = files::Source::parse(text)?;
    let series = read_series(&file, words, what, |_| None)
        .map_err(|error| error.within(file.path.display()))?;
    Ok((
        ScheduleSource::Listed(series.values),
        Some(format!(
            "{symbol} is from {}: {}",
            file.path.display(),
            series.reading
        )),
    ))
}

/// How an expression was read, if it is not in the plain form.
fn reading(symbol: &str, text: &str) -> Option<String> {
    let parser = Parser::new(["t".into()]);
    let plain = parser
        .expression(text)
        .ok()
        .filter(|_| parser.met_informal())?;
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
            (ScheduleSource::Listed(a), ScheduleSource::Listed(b)) if a.len() != b.len() => {
                Err(Error::new(format!(
                    "there are {} step sizes and {} noise levels",
                    a.len(),
                    b.len()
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
        [&self.eta, &self.variance].into_iter().find_map(|source| {
            if let ScheduleSource::Listed(values) = source {
                Some(values.len() as u64)
            } else {
                None
            }
        })
    }

    /// The weight as a constant expression, if it is the same at every step.
    pub(super) fn constant_weight(&self, lipschitz: &Rational) -> Result<Option<Expr>, Error> {
        let fixed = |source: &ScheduleSource| match source {
            ScheduleSource::Formula(expr) => {
                Some(expr.clone()).filter(|expr| !expr.free_variables().contains("t"))
            }
            ScheduleSource::Listed(values) => values
                .iter()
                .all(|value| *value == values[0])
                .then(|| Expr::rational(&from_rug(&values[0]))),
        };
        let Some((eta, variance)) = fixed(&self.eta).zip(fixed(&self.variance)) else {
            return Ok(None);
        };
        if self
            .compiled()?
            .weight(1, 1, lipschitz)?
            .is_some_and(|weight| weight.is_zero())
        {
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
    fn at<N: Real>(&self, step: u64, t: N) -> Result<[N; 2], String> {
        let value =
            |which: usize, source: &ScheduleSource, eta: N| match (source, &self.formulas[which]) {
                (ScheduleSource::Listed(values), _) => Ok(N::rational(&values[step as usize - 1])),
                (_, formula) => match formula
                    .as_ref()
                    .map(|formula| formula.at(&Instance::point(vec![t.clone(), eta])))
                {
                    Some(Ok(Value::Finite(value))) => Ok(value),
                    Some(Err(located)) => Err(Error::from(located).to_string()),
                    _ => Err("it is infinite".into()),
                },
            };
        // η goes first, because the variance may be written in terms of it.
        let eta = value(0, &self.schedule.eta, N::integer(0))?;
        Ok([eta.clone(), value(1, &self.schedule.variance, eta)?])
    }

    /// η and σ as floats, for the simulator.
    pub fn rough(&self, step: u64) -> [f64; 2] {
        self.at(step, Estimate::of(step as f64))
            .map_or([0.0; 2], |[eta, variance]| {
                [eta.value, variance.value.sqrt()]
            })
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
        let (mut blocks, mut first, mut length): (Vec<StepBlock>, _, u64) = (Vec::new(), 1, 1);
        while first <= steps {
            let last = (first + length - 1).min(steps);
            match self
                .weight(first, last, lipschitz)?
                .map(|weight| weight.float_bounds())
            {
                Some([_, hi]) if first == last && hi > 1e100 => {
                    return Err(Error::beyond_limit(format!(
                        "at step {first}: η²L²/σ² is beyond the limit of 1e100"
                    )));
                }
                // The enclosure is of one step, or narrow, or negligible.
                Some(weight @ [lo, hi])
                    if first == last || (hi <= lo * BLOCK_RATIO && hi <= 1e100) || hi < 1e-250 =>
                {
                    // It joins the block before it, if the two together are still narrow.
                    match blocks.last_mut() {
                        Some(block)
                            if block.weight[1].max(hi) <= block.weight[0].min(lo) * BLOCK_RATIO =>
                        {
                            *block = StepBlock {
                                steps: block.steps + last + 1 - first,
                                weight: [block.weight[0].min(lo), block.weight[1].max(hi)],
                            };
                        }
                        _ => blocks.push(StepBlock {
                            steps: last + 1 - first,
                            weight,
                        }),
                    }
                    // After a success try a longer run, but a file's values are taken one at a
                    // time.
                    (first, length) = (
                        last + 1,
                        if self.schedule.length().is_some() {
                            1
                        } else {
                            length + length / 4 + 1
                        },
                    );
                }
                // Too wide: try half as many steps.
                _ => length = length.div_ceil(2),
            }
        }
        Ok(blocks)
    }
}
