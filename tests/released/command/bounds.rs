//! The `bounds` and `sgld` commands.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use pinsker::{Entries, Problem, Sampling, Schedule, Sgld, Sweep};

use super::sweep::{Table, tabulate, whole};
use super::{Answer, Arguments, Failure, Form, distributions, output, shown};

#[derive(Args)]
#[command(subcommand_negates_reqs = true, subcommand_precedence_over_arg = true)]
pub struct BoundsArguments {
    /// A problem file
    #[arg(required = true)]
    file: Option<PathBuf>,
    #[command(subcommand)]
    example: Option<Example>,
    /// Add this generator, with the Pinsker constant that can be proved for it
    #[arg(long = "f", global = true, value_name = "GENERATOR", allow_hyphen_values = true)]
    generator: Option<String>,
    #[command(flatten)]
    format: Format,
}

#[derive(Subcommand)]
enum Example {
    /// The mean of a Bernoulli law, under squared loss. One argument may be a range: A..B, A..B:STEP or A,B,C
    #[command(after_help = "Example:\n  pinsker bounds bernoulli --n 1..50 --p 0.3 --p-test 0.1 --csv")]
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
    /// The mean of a normal law, under squared loss. One argument may be a range: A..B, A..B:STEP or A,B,C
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
struct Format {
    /// Print a CSV table
    #[arg(long, global = true, conflicts_with_all = ["json", "latex"])]
    csv: bool,
    /// Draw the bounds over a range in this SVG file
    #[arg(long, global = true, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
}

#[derive(Args)]
pub struct SgldArguments {
    /// The number of samples. It, --steps, --lipschitz or --shift may be a range: A..B, A..B:STEP or A,B,C
    #[arg(long)]
    n: String,
    /// The number of steps, unless a file gives it
    #[arg(long, value_name = "T")]
    steps: Option<String>,
    /// A bound on the norm of the gradient
    #[arg(long, value_name = "L", allow_hyphen_values = true)]
    lipschitz: String,
    /// The step size: an expression in the step t, from 1, or a CSV file
    #[arg(long, value_name = "EXPR|FILE", allow_hyphen_values = true)]
    eta: String,
    /// The noise: an expression in t, or a CSV file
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
    #[arg(long, value_name = "TV", default_value = "0", allow_hyphen_values = true)]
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
    format: Format,
}

impl Format {
    fn show(&self, table: Table, form: Form, files: &mut output::Files) -> Answer {
        files.add(&self.plot, || match &table {
            Table::One(_) => Err("a plot needs one argument to be a range, as in --n 1..50".into()),
            Table::Many(sweep) => Ok(sweep.plot()?.to_svg()),
        });
        let text = match table {
            Table::One(bounds) if self.csv => Sweep::new("row", vec![("1".into(), *bounds)]).to_csv(),
            Table::One(bounds) => shown!(form, bounds, None),
            Table::Many(sweep) if self.csv => sweep.to_csv(),
            Table::Many(sweep) => shown!(form, sweep),
        };
        Ok((text, 0))
    }
}

impl BoundsArguments {
    pub fn run(&self, shared: &Arguments, files: &mut output::Files) -> Answer {
        let form = shared.form();
        let generator = self.generator.as_deref();
        let one = |compute: &dyn Fn() -> Result<_, Failure>| {
            output::patiently("computing the bounds", compute).map(|bounds| Table::One(Box::new(bounds)))
        };
        let table = match (&self.example, &self.file) {
            (Some(Example::Bernoulli { n, p, p_test }), None) => {
                tabulate(shared, [("n", n), ("p", p), ("p-test", p_test)], |[n, p, p_test]| {
                    Ok(pinsker::bernoulli_bounds(whole("n", n)?, p, p_test, generator, &shared.options())?)
                })?
            }
            (Some(Example::Gaussian { .. }), None) if generator.is_some() => {
                return Err("--f needs a bounded loss, and the Gaussian example has none".into());
            }
            (Some(Example::Gaussian { n, dim, mean, var, mean_test, var_test }), None) => {
                let arguments = [
                    ("n", &**n),
                    ("dim", dim),
                    ("mean", mean),
                    ("var", var),
                    ("mean-test", mean_test),
                    ("var-test", var_test),
                ];
                tabulate(shared, arguments, |[n, dim, mean, var, mean_test, var_test]| {
                    Ok(pinsker::gaussian_bounds(
                        whole("n", n)?,
                        whole("dim", dim)?,
                        [mean, var],
                        [mean_test, var_test],
                        &shared.options(),
                    )?)
                })?
            }
            (Some(Example::Shift { p, q, reading }), None) => one(&|| {
                let [p, q] = distributions(p, q, reading.entries())?;
                Ok(pinsker::shift_bounds(&p, &q, generator, &shared.options())?)
            })?,
            (None, Some(file)) => {
                one(&|| Ok(pinsker::problem_bounds(&Problem::open(file)?, generator, &shared.options())?))?
            }
            _ => return Err("give a problem file or an example, and not both".into()),
        };
        self.format.show(table, form, files)
    }
}

impl SgldArguments {
    pub fn run(&self, shared: &Arguments, files: &mut output::Files) -> Answer {
        let form = shared.form();
        let schedule = match (&self.sigma, &self.beta) {
            (Some(sigma), _) => Schedule::with_noise(&self.eta, sigma)?,
            (_, beta) => Schedule::with_temperature(&self.eta, beta.as_deref().unwrap_or_default())?,
        };
        let sampling = match self.sampling.as_str() {
            "replacement" => Sampling::Replacement,
            "shuffle" | "shuffled" => Sampling::Shuffle,
            path if std::path::Path::new(path).exists() => Sampling::open(path)?,
            other => {
                return Err(format!(
                    "--sampling is `replacement`, `shuffle` or a file, and `{other}` is none of these"
                )
                .into());
            }
        };
        let in_files =
            schedule.length().or(if let Sampling::Path(path) = &sampling { Some(path.len() as u64) } else { None });
        let steps = self
            .steps
            .clone()
            .or(in_files.map(|steps| steps.to_string()))
            .ok_or("--steps is needed, since no file gives the number")?;
        let arguments = [("n", &*self.n), ("steps", &steps), ("lipschitz", &self.lipschitz), ("shift", &self.shift)];
        let run = |[n, steps, lipschitz, shift]: [&str; 4]| -> Result<Sgld, Failure> {
            Ok(Sgld::new(whole("n", n)?, whole("steps", steps)?, lipschitz, schedule.clone(), sampling.clone())?
                .shift(shift)?)
        };
        match tabulate(shared, arguments, |values| {
            Ok(output::patiently("enclosing the mean over the paths", || {
                run(values).map(|run| run.bounds(&shared.options()))
            })??)
        })? {
            Table::One(bounds) if self.simulate => {
                let run = run(arguments.map(|(_, text)| text))?;
                let simulation = output::patiently("simulating", || {
                    run.simulate(&run.clipped_linear(), self.trials.unwrap_or(run.default_trials()), self.seed)
                })?;
                Ok((
                    if form == Form::Json {
                        bounds.to_json(Some(&simulation))
                    } else {
                        format!("{bounds}\n\n{simulation}")
                    },
                    0,
                ))
            }
            Table::Many(_) if self.simulate => Err("--simulate needs one value of each argument, not a range".into()),
            table => self.format.show(table, form, files),
        }
    }
}
