//! The arguments of the `bounds` and `sgld` commands.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};

use crate::Entries;

#[derive(Args)]
#[command(subcommand_negates_reqs = true, subcommand_precedence_over_arg = true)]
pub struct BoundsArguments {
    /// A problem file
    #[arg(required = true)]
    pub file: Option<PathBuf>,
    #[command(subcommand)]
    pub example: Option<Example>,
    /// Add this generator, with the Pinsker constant that can be proved for it
    #[arg(
        long = "f",
        global = true,
        value_name = "GENERATOR",
        allow_hyphen_values = true
    )]
    pub generator: Option<String>,
    #[command(flatten)]
    pub format: TableOutput,
}

#[derive(Subcommand)]
pub enum Example {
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
pub struct TableOutput {
    /// Print a CSV table
    #[arg(long, global = true, conflicts_with_all = ["json", "latex"])]
    pub csv: bool,
    /// Draw the bounds over a range in this SVG file
    #[arg(long, global = true, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,
}

#[derive(Args)]
pub struct SgldArguments {
    /// The number of samples. It, --steps, --lipschitz or --shift may be a range: A..B, A..B:STEP
    /// or A,B,C
    #[arg(long)]
    pub n: String,
    /// The number of steps, unless a file gives it
    #[arg(long, value_name = "T")]
    pub steps: Option<String>,
    /// A bound on the norm of the gradient
    #[arg(long, value_name = "L", allow_hyphen_values = true)]
    pub lipschitz: String,
    /// The step size: an expression in the step t, from 1, a file, or FILE:COLUMN
    #[arg(long, value_name = "EXPR|FILE", allow_hyphen_values = true)]
    pub eta: String,
    /// The noise: an expression in t, a file, or FILE:COLUMN
    #[arg(
        long,
        value_name = "EXPR|FILE",
        required_unless_present = "beta",
        conflicts_with = "beta",
        allow_hyphen_values = true
    )]
    pub sigma: Option<String>,
    /// The inverse temperature, for the noise sqrt(2 eta / beta)
    #[arg(long, value_name = "B", allow_hyphen_values = true)]
    pub beta: Option<String>,
    /// replacement, shuffle, or a file with the sample of each step, numbered from 1
    #[arg(long, value_name = "SCHEME|FILE")]
    pub sampling: String,
    /// The total variation between the training and the test law
    #[arg(
        long,
        value_name = "TV",
        default_value = "0",
        allow_hyphen_values = true
    )]
    pub shift: String,
    /// Also run SGLD on a clipped linear loss, and estimate its gap
    #[arg(long, conflicts_with_all = ["csv", "latex", "plot"])]
    pub simulate: bool,
    /// Runs of the simulation [default: what takes a second or two]
    #[arg(long, value_name = "N", requires = "simulate")]
    pub trials: Option<u64>,
    /// Seed of the simulation
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    pub format: TableOutput,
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
}

impl SgldArguments {
    pub fn inputs(&self) -> Vec<&Path> {
        [&self.eta, &self.sampling]
            .into_iter()
            .chain(&self.sigma)
            .flat_map(|text| files_named_in(text))
            .collect()
    }
}

/// The files that an argument such as `FILE:COLUMN` may name.
pub fn files_named_in(argument: &str) -> impl Iterator<Item = &Path> {
    let ends = argument
        .match_indices(':')
        .map(|(end, _)| end)
        .chain([argument.len()]);
    ends.map(|end| Path::new(&argument[..end]))
        .filter(|path| path.exists())
}
