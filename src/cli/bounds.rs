//! The `bounds` and `sgld` commands.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use pinsker::{Bounds, Entries, Problem, Sampling, Schedule, Sgld, Simulation};

use super::sweep::{Table, tabulate, whole};
use super::{
    Answer, Arguments, Failure, Files, Form, distributions, files_named_in, output, watchdog,
};

#[derive(Args)]
#[command(subcommand_negates_reqs = true, subcommand_precedence_over_arg = true)]
pub struct BoundsArguments {
    /// A problem file
    #[arg(required = true)]
    file: Option<PathBuf>,
    #[command(subcommand)]
    example: Option<Example>,
    /// Add this generator, with the Pinsker constant that can be proved for it
    #[arg(
        long = "f",
        global = true,
        value_name = "GENERATOR",
        allow_hyphen_values = true
    )]
    generator: Option<String>,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Subcommand)]
enum Example {
    /// The mean of a Bernoulli law, under squared loss. One argument may be a range: A..B,
    /// A..B:STEP or A,B,C
    #[command(
        after_help = "Example:\n  pinsker bounds bernoulli --n 1..50 --p 0.3 --p-test 0.1 --csv"
    )]
    Bernoulli {
        /// The number of samples
        #[arg(long)]
        n: String,
        /// The training probability
        #[arg(long, allow_hyphen_values = true)]
        p: String,
        /// The test probability
        #[arg(long, allow_hyphen_values = true)]
        p_test: String,
    },
    /// The mean of a normal law, under squared loss. One argument may be a range: A..B, A..B:STEP
    /// or A,B,C
    #[command(
        after_help = "Example:\n  pinsker bounds gaussian --n 100 --dim 1 --mean 1 --var 1 --mean-test 1 --var-test 2"
    )]
    Gaussian {
        /// The number of samples
        #[arg(long)]
        n: String,
        /// The dimension
        #[arg(long, default_value = "1")]
        dim: String,
        /// The training mean, in every coordinate
        #[arg(long, allow_hyphen_values = true)]
        mean: String,
        /// The training variance
        #[arg(long, allow_hyphen_values = true)]
        var: String,
        /// The test mean
        #[arg(long, allow_hyphen_values = true)]
        mean_test: String,
        /// The test variance
        #[arg(long, allow_hyphen_values = true)]
        var_test: String,
    },
    /// What a shift from training to test data can cost any model, for a loss in [0,1]
    #[command(
        after_help = "Examples:\n  pinsker bounds shift --p train.csv --q test.csv --normalize\n  pinsker bounds shift --p data.csv:train --q data.csv:test --labels"
    )]
    Shift {
        /// The training law: a list, a file, or FILE:COLUMN
        #[arg(long, value_name = "TRAIN", allow_hyphen_values = true)]
        p: String,
        /// The test law
        #[arg(long, value_name = "TEST", allow_hyphen_values = true)]
        q: String,
        #[command(flatten)]
        reading: Reading,
    },
}

#[derive(Args)]
pub struct Reading {
    /// The entries are counts or weights: divide them by their sum
    #[arg(long)]
    normalize: bool,
    /// The entries are raw labels: count them
    #[arg(long)]
    labels: bool,
}

impl Reading {
    pub fn entries(&self) -> Entries {
        match (self.labels, self.normalize) {
            (true, _) => Entries::Labels,
            (_, true) => Entries::Counts,
            _ => Entries::Masses,
        }
    }
}

#[derive(Args)]
pub struct Format {
    /// Print a CSV table
    #[arg(long, global = true, conflicts_with_all = ["json", "latex"])]
    csv: bool,
    /// Draw the bounds over a range in this SVG file
    #[arg(long, global = true, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,
}

#[derive(Args)]
pub struct SgldArguments {
    /// The number of samples. It, --steps, --lipschitz or --shift may be a range: A..B, A..B:STEP
    /// or A,B,C
    #[arg(long)]
    n: String,
    /// The number of steps, unless a file gives it
    #[arg(long, value_name = "T")]
    steps: Option<String>,
    /// A bound on the norm of the gradient
    #[arg(long, value_name = "L", allow_hyphen_values = true)]
    lipschitz: String,
    /// The step size: an expression in the step t, from 1, a file, or FILE:COLUMN
    #[arg(long, value_name = "EXPR|FILE", allow_hyphen_values = true)]
    eta: String,
    /// The noise: an expression in t, a file, or FILE:COLUMN
    #[arg(
        long,
        value_name = "EXPR|FILE",
        required_unless_present = "beta",
        conflicts_with = "beta",
        allow_hyphen_values = true
    )]
    sigma: Option<String>,
    /// The inverse temperature, for the noise sqrt(2 eta / beta)
    #[arg(long, value_name = "B", allow_hyphen_values = true)]
    beta: Option<String>,
    /// replacement, shuffle, or a file with the sample of each step, numbered from 1
    #[arg(long, value_name = "SCHEME|FILE")]
    sampling: String,
    /// The total variation between the training and the test law
    #[arg(
        long,
        value_name = "TV",
        default_value = "0",
        allow_hyphen_values = true
    )]
    shift: String,
    /// Also run SGLD on a clipped linear loss, and estimate its gap
    #[arg(long, conflicts_with_all = ["csv", "latex", "plot"])]
    simulate: bool,
    /// Runs of the simulation [default: what takes a second or two]
    #[arg(long, value_name = "N", requires = "simulate")]
    trials: Option<u64>,
    /// Seed of the simulation
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    pub format: Format,
}

impl Format {
    fn show(&self, table: Table, form: Form, files: &mut Files) -> Answer {
        let text = table.text(form, self.csv);
        files.add(&self.plot, || match table {
            Table::One(_) => Err("a plot needs one argument to be a range, as in --n 1..50".into()),
            Table::Many(sweep) => Ok(sweep.plot()?.to_svg()),
        });
        Ok((text, 0))
    }
}

impl BoundsArguments {
    pub fn inputs(&self) -> Vec<&Path> {
        match &self.example {
            Some(Example::Shift { p, q, .. }) => {
                files_named_in(p).chain(files_named_in(q)).collect()
            }
            _ => self.file.as_deref().into_iter().collect(),
        }
    }

    pub fn run(&self, shared: &Arguments, files: &mut Files) -> Answer {
        let form = shared.form();
        let generator = self.generator.as_deref();
        let one = |compute: &dyn Fn() -> Result<_, Failure>| {
            output::patiently("computing the bounds", compute)
                .map(|bounds| Table::One(Box::new(bounds)))
        };
        let table = match (&self.example, &self.file) {
            (Some(Example::Bernoulli { n, p, p_test }), None) => tabulate(
                shared,
                self.format.csv,
                [("n", n), ("p", p), ("p-test", p_test)],
                |[n, p, p_test]| {
                    Ok(pinsker::bernoulli_bounds(
                        whole("n", n)?,
                        p,
                        p_test,
                        generator,
                        &shared.options(),
                    )?)
                },
            )?,
            (Some(Example::Gaussian { .. }), None) if generator.is_some() => {
                return Err("--f needs a bounded loss, and the Gaussian example has none".into());
            }
            (
                Some(Example::Gaussian {
                    n,
                    dim,
                    mean,
                    var,
                    mean_test,
                    var_test,
                }),
                None,
            ) => {
                let arguments = [
                    ("n", &**n),
                    ("dim", dim),
                    ("mean", mean),
                    ("var", var),
                    ("mean-test", mean_test),
                    ("var-test", var_test),
                ];
                tabulate(
                    shared,
                    self.format.csv,
                    arguments,
                    |[n, dim, mean, var, mean_test, var_test]| {
                        Ok(pinsker::gaussian_bounds(
                            whole("n", n)?,
                            whole("dim", dim)?,
                            [mean, var],
                            [mean_test, var_test],
                            &shared.options(),
                        )?)
                    },
                )?
            }
            (Some(Example::Shift { p, q, reading }), None) => one(&|| {
                let [p, q] = distributions(p, q, reading.entries())?;
                Ok(pinsker::shift_bounds(&p, &q, generator, &shared.options())?)
            })?,
            (None, Some(file)) => one(&|| {
                Ok(pinsker::problem_bounds(
                    &Problem::open(file)?,
                    generator,
                    &shared.options(),
                )?)
            })?,
            _ => return Err("give a problem file or an example, and not both".into()),
        };
        self.format.show(table, form, files)
    }
}

impl SgldArguments {
    pub fn inputs(&self) -> Vec<&Path> {
        [&self.eta, &self.sampling]
            .into_iter()
            .chain(&self.sigma)
            .flat_map(|text| files_named_in(text))
            .collect()
    }

    /// The bounds are finished, and are printed whether or not there is time for the simulation.
    fn with_simulation(&self, run: &Sgld, bounds: &Bounds, shared: &Arguments) -> Answer {
        const NO_TIME: &str = "the time ran out before the simulation had a result";
        let shown = |simulation: Option<&Simulation>| match simulation {
            _ if shared.form() == Form::Json => bounds.to_json(simulation),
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

    pub fn run(&self, shared: &Arguments, files: &mut Files) -> Answer {
        let form = shared.form();
        let schedule = match (&self.sigma, &self.beta) {
            (Some(sigma), _) => Schedule::with_noise(&self.eta, sigma)?,
            (_, beta) => {
                Schedule::with_temperature(&self.eta, beta.as_deref().unwrap_or_default())?
            }
        };
        let sampling = match self.sampling.as_str() {
            "replacement" => Sampling::Replacement,
            "shuffle" | "shuffled" => Sampling::Shuffle,
            path if files_named_in(path).next().is_some() => {
                let (sampling, reading) = Sampling::read(path)?;
                output::warn(&reading);
                sampling
            }
            other => {
                return Err(format!(
                    "--sampling is `replacement`, `shuffle` or a file, and `{other}` is none of these"
                )
                .into());
            }
        };
        let in_files = schedule
            .length()
            .or(if let Sampling::Path(path) = &sampling {
                Some(path.len() as u64)
            } else {
                None
            });
        let steps = self
            .steps
            .clone()
            .or(in_files.map(|steps| steps.to_string()))
            .ok_or("--steps is needed, since no file gives the number")?;
        let arguments = [
            ("n", &*self.n),
            ("steps", &steps),
            ("lipschitz", &self.lipschitz),
            ("shift", &self.shift),
        ];
        let run = |[n, steps, lipschitz, shift]: [&str; 4]| -> Result<Sgld, Failure> {
            Ok(Sgld::new(
                whole("n", n)?,
                whole("steps", steps)?,
                lipschitz,
                schedule.clone(),
                sampling.clone(),
            )?
            .shift(shift)?)
        };
        match tabulate(shared, self.format.csv, arguments, |values| {
            Ok(output::patiently(
                "enclosing the mean over the paths",
                || run(values).map(|run| run.bounds(&shared.options())),
            )??)
        })? {
            Table::One(bounds) if self.simulate => {
                self.with_simulation(&run(arguments.map(|(_, text)| text))?, &bounds, shared)
            }
            Table::Many(_) if self.simulate => {
                Err("--simulate needs one value of each argument, not a range".into())
            }
            table => self.format.show(table, form, files),
        }
    }
}
