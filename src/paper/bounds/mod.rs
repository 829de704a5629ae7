//! Every bound of the paper on one problem, certified, beside the true gap.
//!
//! A problem, an example or two laws go in, and an enclosure of each gap and bound comes out.

mod added;
pub(crate) mod claims;
mod examples;
mod finite;
mod interpolate;
mod table;

pub use examples::{bernoulli_bounds, gaussian_bounds, shift_bounds};
pub use finite::problem_bounds;
pub use table::{Bound, Bounds};
pub(crate) use table::{BoundRow, BoundValue, GapColumn};
