//! Reads text in the encodings that editors and spreadsheets write.

use std::path::Path;

use crate::error::Error;

/// UTF-8, or UTF-16 with a byte-order mark. Every line ends in `\n` alone.
pub fn read_text(path: &Path) -> Result<String, Error> {
    decode(&std::fs::read(path).map_err(|cause| Error::file(path, cause))?)
        .map_err(|error| error.within(path.display()))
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
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}
