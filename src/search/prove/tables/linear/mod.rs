//! One sum with a nonnegative summand, whose weights a linear program finds.

pub mod elimination;
pub mod summands;
pub mod termwise;
mod values;
mod weights;
mod zeros;
