//! Files as people save them: text encodings, exact TOML and JSON, tables and NumPy arrays.

mod exact;
mod grid;
mod json;
mod masses;
mod npy;
mod text;
mod total;

pub use exact::{exact_number, exact_toml, from_toml, json_items, json_number, json_numbers};
pub use grid::Grid;
pub use masses::{Masses, read_labels, read_masses};
pub use text::read_text;
pub use total::total;
