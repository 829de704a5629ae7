//! The most that a file may hold.

use pinsker_error::Error;

pub const MAX_LETTERS: usize = 10_000_000;
pub const MAX_CELLS: usize = 40_000_000;

pub fn too_many_letters() -> Error {
    Error::beyond_limit(format!(
        "it has more letters than the limit of {MAX_LETTERS}"
    ))
}

pub fn too_many_cells() -> Error {
    Error::beyond_limit(format!("it is beyond the limit of {MAX_CELLS} cells"))
}
