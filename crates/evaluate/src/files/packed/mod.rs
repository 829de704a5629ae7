//! Long lists of exact numbers, in little memory.

pub mod float_copy;
pub mod float_sum;
pub mod total;
pub mod weight;
pub mod weights;
