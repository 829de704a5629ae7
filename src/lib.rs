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
//! ```
//! use pinsker::{Options, Verdict, prove};
//!
//! let options = Options::default();
//! assert_eq!(prove("TV <= sqrt(1-exp(-KL))", &options)?.verdict(), Verdict::Proved);
//! assert_eq!(prove("KL >= 2.001*TV^2", &options)?.verdict(), Verdict::Refuted);
//! # Ok::<(), pinsker::Error>(())
//! ```

mod algebra;
mod bounds;
mod claims;
mod decide;
mod divergence;
mod error;
mod expr;
mod files;
mod generator;
mod interval;
mod kernel;
pub mod measure;
mod numeric;
mod parallel;
mod printable;
mod prove;
mod refute;
mod report;
mod setting;
mod sgld;

pub use bounds::{Bound, Bounds, bernoulli_bounds, gaussian_bounds, problem_bounds, shift_bounds};
pub use claims::{Checked, Origin, Report, Scope, Suite, assert_verified};
pub use decide::{At, Best, Options, Outcome, Replay, Verdict, best, eval, prove, recheck, recheck_file};
pub use divergence::{Distribution, Entries};
pub use error::Error;
pub use expr::Statement;
pub use generator::{GeneratorReport, check};
pub use interval::Number;
pub use kernel::{Certificate, Theorem};
pub use report::{Catalogue, Expression, Figure, Sweep};
pub use setting::{Problem, Witness};
pub use sgld::{ClippedLinear, Sampling, Schedule, Sgld, Simulation, Task};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
