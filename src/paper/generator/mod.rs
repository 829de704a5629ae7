//! The report on one generator, or on a family of them.
//!
//! A generator goes in. Each property is put to `decide` as a claim, or is read off the kernel's
//! expansions.

mod comparisons;
mod conjugate;
mod examine;
mod failure;
mod formula;
mod full;
mod known;
mod lemma3;
mod quantity;
mod ranges;
mod report;
mod sampling;
mod subadditivity;
mod subject;

pub(crate) use comparisons::Extreme;
pub(crate) use conjugate::Conjugate;
use examine::Thoroughness;
pub(crate) use full::Full;
pub(crate) use quantity::GeneratorConstant;
pub(crate) use ranges::{Property, Ranges, Span};
pub use report::GeneratorReport;
pub(crate) use report::Pinsker;

use crate::decide::Options;
use pinsker_error::Error;
use pinsker_kernel::language::Statement;

/// Examines a generator: an expression in `x`, or the name of a divergence. For a family, pass a
/// [`Statement`] whose claim is the generator and whose domain has the parameters.
///
/// ```
/// use pinsker::{Options, Verdict, check};
///
/// let report = check("(x-1)*log(x)", &Options::default())?;
/// assert_eq!(report.condition34().verdict(), Verdict::Proved);
/// assert_eq!(report.pinsker_constant().unwrap().exact(), Some("4"));
/// # Ok::<(), pinsker::Error>(())
/// ```
pub fn check(generator: impl Into<Statement>, options: &Options) -> Result<GeneratorReport, Error> {
    let statement = generator.into();
    options.run(|| examine::examine(&statement, options, Thoroughness::Quick))
}

/// As [`check`], with what `check --full` adds: for one generator, the best constants against the
/// usual divergences and its least value at each total variation; for a family with one parameter,
/// the range on which each property holds. It may take a minute, so set a longer timeout.
///
/// ```
/// let report = pinsker::check_full("H2", &pinsker::Options::default())?;
/// let [lower, upper] = report.comparison("TV").unwrap();
/// assert_eq!((lower.exact(), upper.exact()), (Some("0"), Some("2")));
/// # Ok::<(), pinsker::Error>(())
/// ```
pub fn check_full(
    generator: impl Into<Statement>,
    options: &Options,
) -> Result<GeneratorReport, Error> {
    let statement = generator.into();
    options.run(|| examine::examine(&statement, options, Thoroughness::Full))
}
