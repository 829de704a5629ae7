//! What a statement ranges over: alphabets, and tables on them.
//!
//! A [`Layout`] lists them. A [`Shape`] gives each alphabet a size, and an [`Instance`] gives each
//! table its numbers, as rows. So one routine draws, shrinks, prints and reads every witness.

mod draw;
mod instance;
mod json;
mod layout;
mod shape;

pub use instance::Instance;
pub use layout::Layout;
pub use shape::Shape;
