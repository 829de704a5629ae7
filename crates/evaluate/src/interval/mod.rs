//! Numbers: certified enclosures on MPFR, and the quick estimates that searches use.
//!
//! The contract of every operation on an [`Interval`]: the result contains the value at each choice
//! of points from the operands. This is the only folder that picks a rounding direction for MPFR.

mod certified;
mod decimal;
mod enclosure;
mod estimate;
mod fixed_log;
mod functions;
mod growth;
mod kl_inverse;
mod lambert;
mod long_exp;
mod real;
mod refine;
mod sloped;
mod special;
mod symbolic;
#[cfg(test)]
mod tests;
mod value;

pub use certified::Certified;
pub use decimal::Number;
pub use enclosure::{Interval, precision, with_precision};
pub use estimate::Estimate;
pub use growth::Growth;
pub use real::{Constant, Real};
pub use refine::precision_for;
pub use sloped::Sloped;
pub use symbolic::Symbolic;
pub use value::{Fault, Value};

pub use crate::gmp::{Fraction, from_rug, to_fraction, to_rug};
