//! Files as people save them: text encodings, exact TOML and JSON, tables and NumPy arrays.

mod grid;
mod json;
mod masses;
mod npy;
mod text;
mod total;

pub use grid::Grid;
pub use json::{exact_number, exact_toml, json_items, json_number, json_numbers};
pub use masses::{Masses, read_labels, read_masses};
pub use text::read_text;
pub use total::total;
