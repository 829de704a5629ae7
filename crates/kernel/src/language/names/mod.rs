//! The tables of built-in names.

pub mod builtin;
pub mod divergences;
pub mod forms;
pub mod functions;
pub mod operations;
pub mod quantities;
pub mod sets;
pub mod setting;
pub mod user;
