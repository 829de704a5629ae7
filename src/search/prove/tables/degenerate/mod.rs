//! The cases that random tables seldom fall in: some sum is 0, or no tables are in the case at all.

pub mod any_letter;
pub mod emptiness;
pub mod vanishing;
