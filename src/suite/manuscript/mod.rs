//! A manuscript in LaTeX as a claim file: each link of each display that can be read is a claim.

mod comments;
mod conventions;
mod definitions;
mod displays;
mod document;
mod links;
mod printed;
mod scope;

use std::path::Path;

pub(super) use displays::in_one_line;
use pinsker_error::Error;
use pinsker_kernel::exact::with_room;
use pinsker_kernel::language::Statement;

use super::file::ClaimEntry;
use super::head::Head;
use super::labels::Unread;

pub(super) fn read(
    path: &Path,
    shared: &Statement,
) -> Result<(Head, Vec<ClaimEntry>, Vec<Unread>), Error> {
    let document = document::Document::read(path, shared)?;
    let (entries, unread) = with_room(|| displays::claims_of(&document))?;
    let head = Head {
        title: path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into(),
        ..Head::default()
    };
    Ok((head, entries, unread))
}
