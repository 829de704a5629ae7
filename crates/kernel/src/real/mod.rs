//! Terms on a region of real variables: their signs, limits, series and enclosures.

pub mod bounds;
pub(crate) mod build;
mod derivative;
pub(crate) mod environment;
pub(crate) mod evidence;
mod expansion;
pub(crate) mod extended;
pub(crate) mod functions;
pub mod jet;
pub(crate) mod limit;
pub(crate) mod lower;
pub(crate) mod polynomial_sign;
pub(crate) mod region;
mod series;
pub(crate) mod sign;
pub(crate) mod symbols;
