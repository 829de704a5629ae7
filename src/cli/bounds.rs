//! The `bounds` and `sgld` commands.

use super::answer::{Answer, OutputForm};
use super::arguments::Arguments;
use super::bounds_arguments::{
    BoundsArguments, Example, SgldArguments, TableOutput, files_named_in,
};
use super::distributions::distributions;
use super::failure::Failure;
use super::files::Files;
use super::sweep::{BoundsTable, tabulate, whole};
use super::{output, watchdog};
use crate::{Bounds, Problem, Sampling, Schedule, Sgld, Simulation};

impl TableOutput {
    fn show(&self, table: BoundsTable, form: OutputForm, files: &mut Files) -> Answer {
        let text = table.text(form, self.csv);
        files.add(&self.plot, || match table {
            BoundsTable::One(_) => {
                Err("a plot needs one argument to be a range, as in --n 1..50".into())
            }
            BoundsTable::Many(sweep) => Ok(sweep.plot()?.to_svg()),
        });
        Ok((text, 0))
    }
}

fn one_row(compute: impl FnOnce() -> Result<Bounds, Failure>) -> Result<BoundsTable, Failure> {
    let bounds = output::patiently("computing the bounds", compute)?;
    Ok(BoundsTable::One(Box::new(bounds)))
}

impl BoundsArguments {
    pub fn run(&self, shared: &Arguments, files: &mut Files) -> Answer {
        let table = match (&self.example, &self.file) {
            (Some(example), None) => self.of_example(example, shared)?,
            (None, Some(file)) => one_row(|| {
                let problem = Problem::open(file)?;
                let generator = self.generator.as_deref();
                Ok(crate::problem_bounds(
                    &problem,
                    generator,
                    &shared.options(),
                )?)
            })?,
            _ => return Err("give a problem file or an example, and not both".into()),
        };
        self.format.show(table, shared.form(), files)
    }

    fn of_example(&self, example: &Example, shared: &Arguments) -> Result<BoundsTable, Failure> {
        let generator = self.generator.as_deref();
        match example {
            Example::Bernoulli { n, p, p_test } => {
                let arguments = [("n", &**n), ("p", p), ("p-test", p_test)];
                tabulate(shared, self.format.csv, arguments, |[n, p, p_test]| {
                    let n = whole("n", n)?;
                    Ok(crate::bernoulli_bounds(
                        n,
                        p,
                        p_test,
                        generator,
                        &shared.options(),
                    )?)
                })
            }

            Example::Gaussian { .. } if generator.is_some() => {
                Err("--f needs a bounded loss, and the Gaussian example has none".into())
            }
            Example::Gaussian {
                n,
                dim,
                mean,
                var,
                mean_test,
                var_test,
            } => {
                let arguments = [
                    ("n", &**n),
                    ("dim", dim),
                    ("mean", mean),
                    ("var", var),
                    ("mean-test", mean_test),
                    ("var-test", var_test),
                ];
                tabulate(shared, self.format.csv, arguments, |values| {
                    let [n, dim, mean, var, mean_test, var_test] = values;
                    Ok(crate::gaussian_bounds(
                        whole("n", n)?,
                        whole("dim", dim)?,
                        [mean, var],
                        [mean_test, var_test],
                        &shared.options(),
                    )?)
                })
            }

            Example::Shift { p, q, reading } => one_row(|| {
                let [p, q] = distributions(p, q, reading.entries())?;
                Ok(crate::shift_bounds(&p, &q, generator, &shared.options())?)
            }),
        }
    }
}

impl SgldArguments {
    /// The bounds are finished, and are printed whether or not there is time for the simulation.
    fn with_simulation(&self, run: &Sgld, bounds: &Bounds, shared: &Arguments) -> Answer {
        const NO_TIME: &str = "the time ran out before the simulation had a result";
        let shown = |simulation: Option<&Simulation>| match simulation {
            _ if shared.form() == OutputForm::Json => bounds.to_json(simulation),
            Some(simulation) => format!("{bounds}\n\n{simulation}"),
            None => bounds.to_string(),
        };
        let alone = shown(None);
        watchdog::keep(|| (alone, NO_TIME.into()));

        let trials = self.trials.unwrap_or(run.default_trials());
        let simulate =
            || run.simulate_until(&run.clipped_linear(), trials, self.seed, shared.deadline());
        let simulation = output::patiently("simulating", simulate)?;
        match simulation.map(|simulation| simulation.trials) {
            None => output::warn(NO_TIME),
            Some(done) if done < trials => output::warn(&format!(
                "the time ran out after {done} of the {trials} trials"
            )),
            Some(_) => {}
        }
        Ok((shown(simulation.as_ref()), 0))
    }

    fn read_sampling(&self) -> Result<Sampling, Failure> {
        match self.sampling.as_str() {
            "replacement" => Ok(Sampling::Replacement),
            "shuffle" | "shuffled" => Ok(Sampling::Shuffle),
            path if files_named_in(path).next().is_some() => {
                let (sampling, reading) = Sampling::read(path)?;
                output::warn(&reading);
                Ok(sampling)
            }
            other => Err(format!(
                "--sampling is `replacement`, `shuffle` or a file, and `{other}` is none of these"
            )
            .into()),
        }
    }

    pub fn run(&self, shared: &Arguments, files: &mut Files) -> Answer {
        let form = shared.form();
        let schedule = match (&self.sigma, &self.beta) {
            (Some(sigma), _) => Schedule::with_noise(&self.eta, sigma)?,
            (_, beta) => {
                Schedule::with_temperature(&self.eta, beta.as_deref().unwrap_or_default())?
            }
        };
        let sampling = self.read_sampling()?;
        let steps = match (&self.steps, schedule.length(), &sampling) {
            (Some(steps), ..) => steps.clone(),
            (_, Some(length), _) => length.to_string(),
            (_, _, Sampling::Path(path)) => path.len().to_string(),
            _ => return Err("--steps is needed, since no file gives the number".into()),
        };

        let arguments = [
            ("n", &*self.n),
            ("steps", &steps),
            ("lipschitz", &self.lipschitz),
            ("shift", &self.shift),
        ];
        let run = |[n, steps, lipschitz, shift]: [&str; 4]| -> Result<Sgld, Failure> {
            let (n, steps) = (whole("n", n)?, whole("steps", steps)?);
            let run = Sgld::new(n, steps, lipschitz, schedule.clone(), sampling.clone())?;
            Ok(run.shift(shift)?)
        };
        let table = tabulate(shared, self.format.csv, arguments, |values| {
            output::patiently("enclosing the mean over the paths", || {
                Ok(run(values)?.bounds(&shared.options())?)
            })
        })?;

        match table {
            BoundsTable::One(bounds) if self.simulate => {
                self.with_simulation(&run(arguments.map(|(_, text)| text))?, &bounds, shared)
            }
            BoundsTable::Many(_) if self.simulate => {
                Err("--simulate needs one value of each argument, not a range".into())
            }
            table => self.format.show(table, form, files),
        }
    }
}
