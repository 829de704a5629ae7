//! The rules for tables: sums, extremes, quantifiers, definitions and citation.
//!
//! None of them knows a quantity by name. Each leaves one goal for each case that is not evident.

pub mod chords;
pub mod expansion;
pub mod induction;
pub mod instances;
pub mod terms;
pub mod two_letters;
