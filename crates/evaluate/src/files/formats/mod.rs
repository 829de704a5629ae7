//! From the bytes of a file to a table of cells, in each format that is read.

pub mod delimited;
pub mod json;
pub mod npy;

use pinsker_error::Error;

use super::source::Source;
use super::table::{Purpose, Table};
use super::text;

/// Reads the file whole. A key of a JSON object may hold a whole table, and then `source` has its
/// column no more.
pub(super) fn read_table(source: &mut Source, purpose: Purpose) -> Result<Table, Error> {
    let bytes = text::read_bytes(&source.path)?;
    let table = if bytes.starts_with(npy::MAGIC) {
        npy::table(&bytes, purpose)?
    } else {
        let text = text::decode(&bytes)?;
        drop(bytes);
        if json::is_json(&source.path, &text) {
            json::table(&text, source, purpose)?
        } else {
            delimited::table(&text, source, purpose)?
        }
    };
    table.finished(purpose)
}
