//! From a file to bytes, and from bytes to text.

use std::borrow::Cow;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use pinsker_error::Error;

pub(super) const MAX_BYTES: u64 = 256 << 20;

/// A file within the limit, that can be opened again: no pipe or device.
pub(super) fn open_regular(path: &Path) -> Option<BufReader<File>> {
    let metadata = path.metadata().ok()?;
    if !metadata.is_file() || metadata.len() > MAX_BYTES {
        return None;
    }
    Some(BufReader::with_capacity(1 << 16, File::open(path).ok()?))
}

pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let too_long =
        || Error::beyond_limit(format!("it is beyond the limit of {} MiB", MAX_BYTES >> 20));
    let unreadable = |cause: std::io::Error| Error::new(cause.to_string());

    let file = File::open(path).map_err(unreadable)?;
    let length = file.metadata().map_err(unreadable)?.len();
    if length > MAX_BYTES {
        return Err(too_long());
    }

    // A device or a pipe has no length, and may never end.
    let mut bytes = Vec::with_capacity(length as usize + 1);
    file.take(MAX_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(unreadable)?;
    if bytes.len() as u64 > MAX_BYTES {
        Err(too_long())
    } else {
        Ok(bytes)
    }
}

/// UTF-8, or UTF-16 with a byte-order mark. Every line ends in `\n` alone.
pub fn read_text(path: &Path) -> Result<String, Error> {
    read_bytes(path)
        .and_then(|bytes| decode(&bytes))
        .map_err(|error| error.within(path.display()))
}

pub(super) fn decode(bytes: &[u8]) -> Result<String, Error> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    with_plain_lines(text, is_malformed)
}

/// What a decoder gave, if it is text, with every line ending in `\n` alone.
pub(super) fn with_plain_lines(text: Cow<str>, is_malformed: bool) -> Result<String, Error> {
    if is_malformed || text.contains('\0') {
        return Err(Error::new(
            "it is not text in UTF-8, or in UTF-16 with a byte-order mark; save it as UTF-8, and \
             a spreadsheet as CSV UTF-8",
        ));
    }
    Ok(if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into_owned()
    })
}
