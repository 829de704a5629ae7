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
//! | [`Figure::of_paper`], [`Catalogue`] | `figure`, `list` | draws the paper's figures; lists the divergences |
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

mod certificate;
mod decide;
mod error;
mod evaluate;
mod exact;
mod files;
mod float_mode;
mod gmp;
mod kernel;
mod language;
pub mod measure;
mod notation;
mod paper;
mod parallel;
mod printable;
mod report;
mod search;
mod suite;

pub use certificate::{Certificate, ProofStep};
pub use decide::{
    At, Best, Options, Outcome, Replay, Verdict, best, eval, prove, recheck, recheck_file,
};
pub use error::{Error, SyntaxError};
pub use evaluate::divergence::{Distribution, Entries};
pub use evaluate::interval::{Fraction, Number};
pub use evaluate::{Problem, Witness};
pub use exact::meter::Cancel;
pub use kernel::Theorem;
pub use language::{Law, Statement};
pub use paper::bounds::{
    Bound, Bounds, bernoulli_bounds, gaussian_bounds, problem_bounds, shift_bounds,
};
pub use paper::generator::{GeneratorReport, check, check_full};
pub use paper::sgld::{ClippedLinear, Sampling, Schedule, Sgld, Simulation, Task};
pub use report::{Catalogue, Expression, Figure, Sweep};
pub use suite::{Checked, Origin, Report, Scope, Suite, assert_verified};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/tutorial.md")]
struct Tutorial;
