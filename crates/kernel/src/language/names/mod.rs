//! The tables of built-in names.

pub mod builtin;
pub mod divergences;
pub mod functions;
pub mod operations;
pub mod quantities;
pub mod setting;
