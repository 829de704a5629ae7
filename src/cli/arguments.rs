//! The command line.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, Subcommand};

use super::answer::OutputForm;
use super::bounds_arguments::{BoundsArguments, Reading, SgldArguments};
use crate::{Error, Figure, Options, Statement};

/// A file that the arguments ask for, with its flag.
pub type Output<'a> = (&'static str, &'a Path);

/// Proves or refutes inequalities about f-divergences, with certified arithmetic.
#[derive(Parser)]
#[command(
    name = "pinsker",
    version,
    after_help = "Examples:
  pinsker prove 'KL >= 2*TV^2'
  pinsker check '(x-1)*log(x)'
  pinsker verify --html report.html

Exit status: 0 proved, 1 refuted, 2 bad input, 3 tested or unknown."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print one JSON document
    #[arg(long, global = true)]
    json: bool,
    /// Print the claim or the table as LaTeX
    #[arg(long, global = true, conflicts_with = "json")]
    latex: bool,
    /// Relative accuracy of numbers [default: 15, and 6 for best constants]
    #[arg(long, global = true, value_name = "N")]
    digits: Option<usize>,
    /// Stop after this many seconds, and report what is known [default: 10; 120 for bounds and
    /// sgld; none for verify]
    #[arg(long, global = true, value_name = "S", value_parser = seconds)]
    timeout: Option<Duration>,
    #[arg(skip = Instant::now())]
    started: Instant,
}

#[derive(Subcommand)]
pub enum Command {
    /// Prove or refute a claim
    #[command(after_help = "Examples:
  pinsker prove 'TV <= sqrt(1-exp(-KL))'
  pinsker prove 'log(x) <= x-1' --for 'x in (0,inf)' --explain
  pinsker prove 'KL <= c*TV' --given 'RMAX <= 2' --best c")]
    Prove {
        /// Two expressions joined by <=, >=, <, > or ==; or convex(G), or condition34(G)
        #[arg(allow_hyphen_values = true)]
        claim: String,
        #[command(flatten)]
        context: Context,
        /// Enclose the best value of this constant
        #[arg(long, value_name = "NAME")]
        best: Option<String>,
        /// A lemma on the same domain, which is proved first and may then be used; may be repeated
        #[arg(
            long,
            value_name = "CLAIM",
            allow_hyphen_values = true,
            conflicts_with = "best"
        )]
        using: Vec<String>,
        /// A value for a variable that the proof must choose, such as 't=sqrt(2*y)'; may be repeated
        #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
        take: Vec<String>,
        /// Write the witness to this file: a problem file for a learning problem, else JSON
        #[arg(long, value_name = "FILE", conflicts_with = "best")]
        witness: Option<PathBuf>,
        #[command(flatten)]
        sampling: RandomInstances,
    },
    /// Report on a generator: condition (34), its Pinsker constant, and more
    #[command(after_help = "Examples:
  pinsker check '(x-1)*log(x)'
  pinsker check LC --full
  pinsker check 'ALPHA(a)' --for 'a in [-5,5]' --full")]
    Check {
        /// An expression in x, or the name of a divergence
        #[arg(allow_hyphen_values = true)]
        generator: String,
        /// Add symmetry, the metric property, and the best constants against other divergences or a
        /// family's ranges; with --latex, print a proposition
        #[arg(long)]
        full: bool,
        #[command(flatten)]
        context: Context,
        #[command(flatten)]
        sampling: RandomInstances,
    },
    /// Evaluate an expression, with every printed digit true
    #[command(after_help = "Examples:
  pinsker eval '4+2*lambertw(-2/e^2)' --digits 40
  pinsker eval KL --p 1/2,1/2 --q 0.25,0.75")]
    Eval {
        /// A constant, or an expression in laws, in other tables or in random variables
        #[arg(allow_hyphen_values = true)]
        expression: String,
        /// The distribution P: a list such as 1/2,0.25,0.25, or a file
        #[arg(long, value_name = "LIST|FILE", allow_hyphen_values = true)]
        p: Option<String>,
        /// The distribution Q
        #[arg(long, value_name = "LIST|FILE", allow_hyphen_values = true)]
        q: Option<String>,
        #[command(flatten)]
        reading: Reading,
        /// A problem file, which gives `gap` and the other names of the learning setting their
        /// values
        #[arg(long, value_name = "FILE", conflicts_with_all = ["p", "q"])]
        problem: Option<PathBuf>,
        /// A witness, with variables, laws, channels or random variables: JSON, or a file. Or a CSV
        /// file of observations, whose columns are the random variables
        #[arg(long, value_name = "JSON|FILE", conflicts_with_all = ["p", "q", "problem"])]
        at: Option<String>,
        /// What the witness's keys are, such as 'P in laws(X), a in X'; their uses often tell
        #[arg(
            long = "for",
            value_name = "DOMAIN",
            allow_hyphen_values = true,
            requires = "at"
        )]
        domain: Vec<String>,
        /// An abbreviation, such as 'g(x)=x*log(x)'; may be repeated
        #[arg(long = "let", value_name = "DEFINITION")]
        definitions: Vec<String>,
    },
    /// Compute the paper's bounds on a problem, beside the true gap
    #[command(after_help = "Examples:
  pinsker bounds problem.toml --f '(x-1)*log(x)'
  pinsker bounds bernoulli --n 10 --p 0.3 --p-test 0.1")]
    Bounds(BoundsArguments),
    /// Compute the bounds for stochastic gradient Langevin dynamics
    #[command(after_help = "Example:
  pinsker sgld --n 1000 --steps 5000 --lipschitz 1 --eta '0.1/sqrt(t)' --beta 100 --sampling shuffle")]
    Sgld(SgldArguments),
    /// Check the paper's claims, those in claim files, or the displays of a manuscript
    #[command(after_help = "Examples:
  pinsker verify --html report.html
  pinsker verify eq-36 table-1/kl
  pinsker verify mine.toml --seed 7
  pinsker verify paper.tex --for 'x > 0'")]
    Verify {
        /// Claim files or manuscripts in LaTeX, and ids to select from them or from the paper
        #[arg(value_name = "ID|FILE")]
        targets: Vec<String>,
        #[command(flatten)]
        shared: Declarations,
        /// Show each claim's statement, evidence and note
        #[arg(long)]
        details: bool,
        /// Also write a self-contained page with every claim and its evidence
        #[arg(long, value_name = "FILE")]
        html: Option<PathBuf>,
        #[command(flatten)]
        sampling: RandomInstances,
    },
    /// Replay a certificate in the kernel
    #[command(after_help = "Example:
  pinsker prove 'H2 <= KL' --certificate proof.json
  pinsker recheck proof.json")]
    Recheck {
        /// A certificate, as `--certificate` writes it
        file: PathBuf,
        /// Print the proof in words
        #[arg(long)]
        explain: bool,
    },
    /// List the named divergences, or print the definition of one built-in name
    #[command(after_help = "Examples:\n  pinsker list --latex\n  pinsker list RENYI")]
    List {
        /// Any built-in name, such as KL, gap or klinv
        name: Option<String>,
    },
    /// Recompute one of the paper's figures, as SVG
    #[command(after_help = "Example:\n  pinsker figure 2a --plot bernoulli.svg")]
    Figure {
        /// The figure's label in the paper
        #[arg(value_parser = PossibleValuesParser::new(Figure::OF_PAPER))]
        label: String,
        /// Write it to this file, and not to standard output
        #[arg(long, value_name = "FILE.svg")]
        plot: Option<PathBuf>,
    },
    /// Print the completions for a shell
    #[command(
        after_help = "Example:\n  pinsker completions bash > ~/.local/share/bash-completion/completions/pinsker"
    )]
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Declarations {
    /// The declarations, such as 'P, Q in laws(X), t in [0,1]'
    #[arg(long = "for", value_name = "DOMAIN", allow_hyphen_values = true)]
    domain: Vec<String>,
    /// A hypothesis; may be repeated
    #[arg(long, value_name = "CLAIM", allow_hyphen_values = true)]
    given: Vec<String>,
    /// An abbreviation, such as 'g(x)=x*log(x)'; may be repeated
    #[arg(long = "let", value_name = "DEFINITION")]
    definitions: Vec<String>,
}

#[derive(Args)]
pub struct Context {
    #[command(flatten)]
    declarations: Declarations,
    /// A LaTeX file, whose macros the claim, the domain and the hypotheses may use
    #[arg(long, value_name = "FILE.tex")]
    macros: Option<PathBuf>,
    /// Write the certificate to this file, if there is a proof
    #[arg(long, value_name = "FILE")]
    pub certificate: Option<PathBuf>,
    /// Print a short proof, or the counterexample, in words; with --latex, ready to paste
    #[arg(long)]
    pub explain: bool,
    /// Draw the claim, or both sides of (34), in this SVG file
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,
}

#[derive(Args)]
pub struct RandomInstances {
    /// Seed of the random instances
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Random instances to certify, for a claim that is neither proved nor refuted
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    cases: u64,
}

fn seconds(text: &str) -> Result<Duration, String> {
    if let Ok(seconds) = text.parse::<f64>()
        && seconds > 0.0
        && let Ok(duration) = Duration::try_from_secs_f64(seconds)
    {
        return Ok(duration);
    }
    Err("expected a positive number of seconds".into())
}

impl Arguments {
    pub fn form(&self) -> OutputForm {
        match (self.json, self.latex) {
            (true, _) => OutputForm::Json,
            (_, true) => OutputForm::Latex,
            _ => OutputForm::Text,
        }
    }

    /// The limit on the whole command, if it has one.
    pub fn time_limit(&self) -> Option<Duration> {
        let usual = match self.command {
            Command::Check { full: true, .. } => Some(60),
            Command::Prove { .. }
            | Command::Check { .. }
            | Command::Eval { .. }
            | Command::Recheck { .. } => Some(10),
            Command::Bounds(_) | Command::Sgld(_) => Some(120),
            Command::Verify { .. }
            | Command::List { .. }
            | Command::Figure { .. }
            | Command::Completions { .. } => None,
        };
        self.timeout.or(usual.map(Duration::from_secs))
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.time_limit()
            .map(|limit| limit.saturating_sub(self.started.elapsed()))
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.started.checked_add(self.time_limit()?)
    }

    pub fn is_late(&self) -> bool {
        self.time_left() == Some(Duration::ZERO)
    }

    /// The files that the command may read.
    pub fn inputs(&self) -> Vec<&Path> {
        match &self.command {
            Command::Verify { targets, .. } => targets.iter().map(Path::new).collect(),
            Command::Prove { context, .. } | Command::Check { context, .. } => {
                context.macros.iter().map(PathBuf::as_path).collect()
            }
            Command::Bounds(bounds) => bounds.inputs(),
            Command::Sgld(sgld) => sgld.inputs(),
            // The others read no file, or write none.
            _ => Vec::new(),
        }
    }

    /// The files that the command is asked to write.
    pub fn outputs(&self) -> Vec<Output<'_>> {
        let asked = match &self.command {
            Command::Prove {
                context, witness, ..
            } => {
                vec![
                    ("--certificate", &context.certificate),
                    ("--witness", witness),
                    ("--plot", &context.plot),
                ]
            }
            Command::Check { context, .. } => vec![
                ("--certificate", &context.certificate),
                ("--plot", &context.plot),
            ],
            Command::Bounds(BoundsArguments { format, .. })
            | Command::Sgld(SgldArguments { format, .. }) => {
                vec![("--plot", &format.plot)]
            }
            Command::Verify { html, .. } => vec![("--html", html)],
            Command::Figure { plot, .. } => vec![("--plot", plot)],
            Command::Eval { .. }
            | Command::Recheck { .. }
            | Command::List { .. }
            | Command::Completions { .. } => Vec::new(),
        };
        asked
            .into_iter()
            .filter_map(|(flag, path)| Some((flag, path.as_deref()?)))
            .collect()
    }

    /// The library's options, with the time that is left now.
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        if let Some(digits) = self.digits {
            options = options.digits(digits);
        }
        if let Some(left) = self.time_left() {
            options = options.timeout(left);
        }
        if let Command::Prove { using, take, .. } = &self.command {
            options = take.iter().fold(options, Options::take);
            for lemma in using {
                options = options.using(lemma);
            }
        }

        match &self.command {
            Command::Prove { sampling, .. }
            | Command::Check { sampling, .. }
            | Command::Verify { sampling, .. } => options.seed(sampling.seed).cases(sampling.cases),
            _ => options,
        }
    }
}

impl Context {
    pub fn statement(&self, claim: &str) -> Result<Statement, Error> {
        let macros = self.macros.as_ref().map(crate::macros_in).transpose()?;
        Ok(self
            .declarations
            .statement(claim)
            .macros(macros.unwrap_or_default()))
    }
}

impl Declarations {
    pub fn statement(&self, claim: &str) -> Statement {
        let mut statement = Statement::new(claim).domain(self.domain.join(", "));
        for hypothesis in &self.given {
            statement = statement.given(hypothesis);
        }
        for definition in &self.definitions {
            statement = statement.define(definition);
        }
        statement
    }
}

#[test]
fn every_command_that_may_run_long_has_the_limit_that_its_help_states() {
    let limit = |line: &str| {
        Arguments::parse_from(line.split(' '))
            .time_limit()
            .map(|limit| limit.as_secs())
    };
    assert_eq!(limit("pinsker prove 1<2"), Some(10));
    assert_eq!(limit("pinsker bounds problem.toml"), Some(120));
    assert_eq!(
        limit("pinsker bounds bernoulli --n 1..9000 --p 0 --p-test 0"),
        Some(120)
    );
    assert_eq!(
        limit("pinsker sgld --n 1 --lipschitz 1 --eta 1 --sigma 1 --sampling shuffle"),
        Some(120)
    );
    assert_eq!(
        (limit("pinsker verify"), limit("pinsker verify --timeout 3")),
        (None, Some(3))
    );
}
