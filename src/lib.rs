//! Proves or refutes inequalities about f-divergences, with certified arithmetic.
//!
//! | Function | Command | Job |
//! |---|---|---|
//! | [`prove`], [`best`] | `prove` | decides a claim; encloses its best constant |
//! | [`check`] | `check` | reports on one generator |
//! | [`eval`] | `eval` | evaluates an expression to any number of digits |
//! | [`problem_bounds`], [`bernoulli_bounds`], [`gaussian_bounds`], [`shift_bounds`] | `bounds` | computes the paper's bounds |
//! | [`Sgld::bounds`], [`Sgld::simulate`] | `sgld` | the same for Langevin dynamics |
//! | [`recheck`], [`recheck_file`] | `recheck` | replays a certificate |
//! | [`Suite::verify`] | `verify` | runs a file of claims, or those of the paper |
//! | [`Figure::of_paper`], [`Catalogue`] | `figure`, `list` | draws the paper's figures; lists and defines the built-in names |
//!
//! An [`Outcome`] has its [`Witness`] and the [`ProofStep`]s of its proof as values. A
//! [`Distribution`] comes from text, a file or numbers. [`Options`] limit a call, and a [`Cancel`]
//! stops it.
//!
//! ```
//! use pinsker::{Options, Verdict, prove};
//!
//! let options = Options::default();
//! assert_eq!(prove("TV <= sqrt(1-exp(-KL))", &options)?.verdict(), Verdict::Proved);
//! assert_eq!(prove("KL >= 2.001*TV^2", &options)?.verdict(), Verdict::Refuted);
//! # Ok::<(), pinsker::Error>(())
//! ```

#![warn(missing_docs)]

mod budget;
mod certificate;
pub mod cli;
mod decide;
pub mod measure;
mod notation;
mod paper;
mod report;
mod search;
mod suite;
mod tex;

pub use certificate::{Certificate, ProofStep};
pub use decide::{
    At, Best, Observations, Options, Outcome, Replay, Verdict, best, eval, prove, recheck,
    recheck_file,
};
pub use notation::latex::macros_in;
pub use paper::bounds::{
    Bound, Bounds, bernoulli_bounds, gaussian_bounds, problem_bounds, shift_bounds,
};
pub use paper::generator::{GeneratorReport, check, check_full};
pub use paper::sgld::{ClippedLinear, Sampling, Schedule, Sgld, Simulation, Task};
pub use pinsker_error::SyntaxError;
pub use pinsker_evaluate::divergence::Entries;
pub use pinsker_evaluate::interval::{Fraction, Number};
pub use pinsker_kernel::Theorem;
pub use pinsker_kernel::language::Law;
pub use report::{Catalogue, Definition, Expression, Figure, Sweep};
pub use suite::{Checked, Location, Origin, Report, Scope, Suite, Unread, assert_verified};

// These examples stand here, since they use the whole library.

/// # Example
///
/// ```
/// use pinsker::{Error, Options, Statement, prove};
///
/// let Err(Error::Syntax(syntax)) = prove("KL <= 2*VT", &Options::default()) else { panic!() };
/// assert_eq!(&syntax.text()[syntax.span()], "VT");
///
/// let error = prove(Statement::new("log(x) <= x").domain("x in [0,1]"), &Options::default()).unwrap_err();
/// assert!(matches!(error.innermost(), Error::Undefined { term, .. } if term == "log(x)"));
/// ```
pub use pinsker_error::Error;

/// # Example
///
/// ```
/// use pinsker::{Cancel, Options, Verdict, prove};
///
/// let cancel = Cancel::new();
/// let options = Options::default().steps(u64::MAX).cancel_with(&cancel);
/// assert_eq!(prove("H2 <= KL", &options)?.verdict(), Verdict::Proved);
/// cancel.cancel();
/// assert_eq!(prove("H2 <= KL", &options)?.verdict(), Verdict::Unknown);
/// # Ok::<(), pinsker::Error>(())
/// ```
pub use pinsker_kernel::exact::meter::Cancel;

/// # Example
///
/// ```
/// use pinsker::Statement;
///
/// let statement = Statement::new("g(x) <= x-1").domain("x in (0,inf)").define("g(x)=log(x)");
/// assert_eq!(statement.claim, "g(x) <= x-1");
/// ```
pub use pinsker_kernel::language::Statement;

/// # Example
///
/// ```
/// use pinsker::{At, Law, Options, eval, prove};
///
/// let options = Options::default();
/// let outcome = prove("CHI2 <= TV", &options)?;
/// let [p, q] = [Law::P, Law::Q].map(|law| outcome.witness().unwrap().law(law).unwrap());
/// let excess = eval("min(CHI2,9)-TV", At::Pair(&p, &q), &options)?;
/// assert!(excess.lo().parse::<f64>().unwrap() > 0.0);
/// # Ok::<(), pinsker::Error>(())
/// ```
pub use pinsker_evaluate::Witness;

/// # Example
///
/// ```
/// let problem = pinsker::Problem::parse(r#"
///     n = 5
///     train = [0.5, 0.5]
///     test = ["1/3", "2/3"]
///     loss = [[0, 1], [1, 0]]
///     algorithm = "erm"
/// "#)?;
/// # Ok::<(), pinsker::Error>(())
/// ```
pub use pinsker_evaluate::Problem;

/// # Examples
///
/// ```
/// use pinsker::Distribution;
///
/// assert!("1/2, 0.25, 25e-2".parse::<Distribution>().is_ok());
/// assert!("0.333, 0.333, 0.333".parse::<Distribution>().is_err());
/// ```
///
/// ```
/// use pinsker::{Distribution, Fraction};
///
/// let law = Distribution::from_counts([3, 1])?;
/// assert_eq!(law, Distribution::from_floats(&[0.75, 0.25])?);
/// assert_eq!(law.fractions().next(), Some(Fraction::new(3.into(), 4.into())));
/// # Ok::<(), pinsker::Error>(())
/// ```
///
/// ```
/// use pinsker::{At, Distribution, Options, eval};
///
/// let p = Distribution::from_weights(&[3.0, 1.0])?.labelled(["cat", "dog"])?;
/// let q = Distribution::from_weights(&[1.0, 3.0])?.labelled(["dog", "cat"])?;
/// assert_eq!(eval("TV", At::Pair(&p, &q), &Options::default())?.exact(), Some("0"));
/// # Ok::<(), pinsker::Error>(())
/// ```
pub use pinsker_evaluate::divergence::Distribution;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/tutorial.md")]
struct Tutorial;
