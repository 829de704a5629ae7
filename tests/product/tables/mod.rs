//! Claims with declarations and binders. Each expected value is worked out by hand.

mod claims;
mod optima;
mod prelude;
mod values;
