//! Reads text in the encodings that editors and spreadsheets write.

use std::io::Read;
use std::path::Path;

use crate::error::Error;

const MAX_BYTES: u64 = 256 << 20;
const MAX_ENTRIES: u64 = 40_000_000;
/// Only exponents beyond those of floats count.
const MAX_DIGITS: u64 = 20_000_000;

/// A device or a pipe may never end, so no more than the limit is read.
pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    match std::fs::File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes)) {
        Ok(length) if length as u64 > MAX_BYTES => {
            Err(Error::new(format!("it is beyond the limit of {} MiB", MAX_BYTES >> 20)))
        }
        Ok(_) => Ok(bytes),
        Err(cause) => Err(Error::new(cause.to_string())),
    }
}

/// UTF-8, or UTF-16 with a byte-order mark. Every line ends in `\n` alone.
pub fn read_text(path: &Path) -> Result<String, Error> {
    read_bytes(path).and_then(|bytes| decode(&bytes)).map_err(|error| error.within(path.display()))
}

pub(super) fn decode(bytes: &[u8]) -> Result<String, Error> {
    let units = |bytes: &[u8], unit: fn([u8; 2]) -> u16| match bytes.as_chunks() {
        (pairs, []) => String::from_utf16(&pairs.iter().copied().map(unit).collect::<Vec<_>>()).ok(),
        _ => None,
    };
    let text = match bytes {
        [b'P', b'K', 3, 4, ..] => return Err(Error::new("it is a spreadsheet or an archive; save it as CSV")),
        [0xff, 0xfe, rest @ ..] => units(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => units(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => {
            String::from_utf8(rest.to_vec()).ok().filter(|text| !text.contains('\0'))
        }
    };
    let text = text.ok_or_else(|| Error::new("it is not text in UTF-8 or UTF-16; save it as UTF-8"))?;
    within_limits(&text)?;
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

/// A short text can stand for very many entries, or very long ones.
fn within_limits(text: &str) -> Result<(), Error> {
    let (mut words, mut digits) = (0u64, 0u64);
    for word in text.split([',', ';', '\n', '\r', '\t', '|', ' ', '/']) {
        let exponent = word.rsplit_once(['e', 'E']).filter(|(before, _)| !before.contains(char::is_alphabetic));
        let exponent =
            exponent.and_then(|(_, after)| after.trim_matches(|c: char| !c.is_ascii_digit()).parse::<u16>().ok());
        (words, digits) = (words + 1, digits + u64::from(exponent.filter(|size| *size > 400).unwrap_or(0)));
    }
    match (words, digits) {
        (MAX_ENTRIES.., _) => Err(Error::new(format!("it is beyond the limit of {MAX_ENTRIES} cells"))),
        (_, MAX_DIGITS..) => Err(Error::new(format!("its exponents are beyond the limit of {MAX_DIGITS} in all"))),
        _ => Ok(()),
    }
}
