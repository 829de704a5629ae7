//! Claims with declarations and binders. Each expected value is worked out by hand.

mod claims;
mod functions;
mod optima;
mod prelude;
mod values;
