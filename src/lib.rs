//! Proves or refutes inequalities about f-divergences, with certified arithmetic.
//!
//! | Function | Command | Job |
//! |---|---|---|
//! | [`prove`], [`best`] | `prove` | decides a claim; encloses its best constant |
//! | [`check`] | `check` | reports on one generator |
//! | [`eval`] | `eval` | evaluates an expression to any number of digits |
//! | [`recheck`] | `recheck` | replays a certificate |
//! | [`Suite::verify`] | `verify` | runs a file of claims, or those of the paper |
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
mod claims;
mod decide;
mod divergence;
mod error;
mod expr;
mod files;
mod generator;
mod interval;
mod kernel;
mod numeric;
mod prove;
mod refute;
mod report;
mod setting;

pub use claims::{Checked, Report, Suite, assert_verified};
pub use decide::{At, Best, Options, Outcome, Replay, Verdict, best, eval, prove, recheck};
pub use divergence::Distribution;
pub use error::Error;
pub use expr::Statement;
pub use generator::{GeneratorReport, check};
pub use interval::Number;
pub use kernel::{Certificate, Theorem};
pub use setting::Witness;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
