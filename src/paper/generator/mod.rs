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
mod given_tv;
mod inversion;
mod known;
mod lemma3;
mod metric;
mod pairs;
mod pinsker;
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
pub(crate) use given_tv::BoundInTv;
pub(crate) use metric::{Criterion, Distance};
pub(crate) use pairs::Pairs;
pub(crate) use pinsker::{Infimum, LowerBound, times_square_of_tv};
pub(crate) use quantity::GeneratorConstant;
pub(crate) use ranges::{Property, Ranges, Span};
pub use report::GeneratorReport;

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

/// As [`check`], with what `check --full` adds: whether D_f is symmetric and its root a metric;
/// for one generator, the best constants against the usual divergences and its least value at each
/// total variation; for a family with one parameter, the range on which each property holds. It may
/// take a minute, so set a longer timeout.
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
