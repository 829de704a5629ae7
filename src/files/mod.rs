//! Files as people and programs save them, read exactly.
//!
//! A table is read in three stages, and each decides from the structure alone. No reading is ever
//! chosen because its numbers sum to 1, and what has two readings is an error that names both.
//!
//! | Stage | Modules | From | To |
//! |---|---|---|---|
//! | format | `delimited`, `json`, `npy` | bytes | a `Table` of cells, as text |
//! | layout | `heading`, `columns` | the table | its heading, its rows of data, and the column of each role |
//! | contents | `masses`, `observations`, `series` | those columns | exact numbers with their labels |
//!
//! A long file with nothing unusual in it is never held whole: see `stream`, and `npy`.

mod columns;
mod delimited;
mod distinct_keys;
mod exact;
mod float_sum;
mod heading;
mod json;
mod labels;
mod masses;
mod npy;
mod number;
mod observations;
mod series;
mod source;
mod stream;
mod table;
mod tally;
#[cfg(test)]
mod tests;
mod text;
mod texts;
mod total;
mod weight;
mod weights;
mod words;

pub use distinct_keys::DistinctKeys;
pub use exact::{
    exact_json, exact_number, exact_toml, from_toml, json_items, json_number, json_numbers,
};
pub use labels::{Labels, Standing};
pub use masses::{MAX_LETTERS, Masses, read_masses, too_many_letters};
pub use observations::read_observations;
pub use series::read_series;
pub use source::Source;
pub use text::read_text;
pub use texts::Texts;
pub use total::total;
pub use weight::Weight;
pub use weights::Weights;
pub use words::{NOISE, SAMPLE, STEP_SIZE, Words};
