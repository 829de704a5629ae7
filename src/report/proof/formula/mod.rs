//! The kernel's terms, written as a mathematician would write them.

mod logarithms;
mod printer;
mod product;
mod quantities;
mod signs;
mod speller;
mod tidy;

pub use printer::is_long;
pub use product::negated;
pub use quantities::{Constant, Quantity};
pub use speller::{Speller, sum_over};
pub use tidy::{as_typed, tidied};
