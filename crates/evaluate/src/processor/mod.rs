//! The processor's threads, vector instructions and floating-point mode.

pub mod float_mode;
pub mod parallel;
