//! Files as people and programs save them, read exactly.
//!
//! A table is read in three stages, and each decides from the structure alone. No reading is ever
//! chosen because its numbers sum to 1, and what has two readings is an error that names both.
//!
//! 1. The format (`formats`): from bytes to a `Table` of cells, as text.
//! 2. The layout (`heading`, `body`, `columns`): from the table to its heading, its rows of data,
//!    and the column of each role.
//! 3. The contents (`masses`, `observations`, `series`): from those columns to exact numbers with
//!    their labels.
//!
//! A long file with nothing unusual in it is never held whole: see `stream`, and `formats::npy`.
//! Nor is a table whose columns are random variables: see `joint`.

mod body;
mod columns;
mod distinct_keys;
mod exact;
mod formats;
mod heading;
mod joint;
mod labels;
mod limits;
mod masses;
mod number;
mod observations;
mod packed;
mod series;
mod source;
mod stream;
mod table;
mod tally;
#[cfg(test)]
mod tests;
mod text;
mod texts;
mod words;

pub use distinct_keys::DistinctKeys;
pub use exact::{
    exact_json, exact_number, exact_toml, from_toml, json_items, json_number, json_numbers,
};
pub use joint::counts::JointCounts;
pub use joint::kind::is_table_of_labels;
pub use joint::reader::{count_columns, count_file};
pub use labels::{Labels, Standing};
pub use limits::{MAX_LETTERS, too_many_letters};
pub use masses::{Masses, read_masses};
pub use observations::read_observations;
pub use packed::float_copy::CopiedFloats;
pub use packed::total::total;
pub use packed::weight::Weight;
pub use packed::weights::Weights;
pub use series::read_series;
pub use source::Source;
pub use text::read_text;
pub use texts::Texts;
pub use words::{NOISE, SAMPLE, STEP_SIZE, Words};
