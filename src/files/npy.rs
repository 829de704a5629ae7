//! NumPy's `.npy` files, as a table with one column.

use npyz::half::f16;
use npyz::{Deserialize, NpyFile};

use super::table::{Format, Heading, Purpose, Table};
use crate::error::Error;

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy itself refuses a longer header.
const MAX_HEADER: usize = 10_000;

pub(super) fn table(bytes: &[u8], purpose: Purpose) -> Result<Table, Error> {
    ensure_modest_header(bytes)?;
    let file = NpyFile::new(bytes).map_err(broken)?;
    if file.shape().iter().filter(|length| **length != 1).count() > 1 {
        return Err(Error::new(format!(
            "it has shape {:?}, and must be one row or one column",
            file.shape()
        )));
    }
    if file.uses_pickled_array() {
        return Err(Error::new(
            "it holds Python objects; convert it with `.astype(str)` or `.astype(float)`, and save it again",
        ));
    }
    purpose.allow_rows(usize::try_from(file.len()).unwrap_or(usize::MAX))?;
    let (length, dtype) = (file.len(), file.dtype());
    let needed = dtype
        .num_bytes()
        .and_then(|size| length.checked_mul(size as u64));
    if needed.is_none_or(|needed| needed > file.into_inner().len() as u64) {
        return Err(broken(format!("it is too short for its {length} entries")));
    }
    macro_rules! integers {
        ($($type:ty),*) => { None$(.or_else(|| column(bytes, None, |n: $type| n.to_string())))* };
    }
    // `{:?}` gives the shortest decimal that reads back as the same float.
    let table = column(bytes, Some(52), |x: f64| format!("{x:?}"))
        .or_else(|| column(bytes, Some(23), |x: f32| format!("{x:?}")))
        .or_else(|| column(bytes, Some(10), |x: f16| format!("{:?}", x.to_f32())))
        .or_else(|| integers!(i64, i32, i16, i8, u64, u32, u16, u8))
        .or_else(|| {
            column(bytes, None, |flag: bool| {
                if flag { "True" } else { "False" }.into()
            })
        })
        .or_else(|| column(bytes, None, |text: String| text));
    table.unwrap_or_else(|| {
        let kinds = "floats of 16, 32 or 64 bits, integers, booleans or strings";
        Err(Error::new(format!(
            "its type is {}, and it must hold {kinds}",
            dtype.descr()
        )))
    })
}

fn broken(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("it is not a whole .npy file: {cause}"))
}

/// `npyz` allocates whatever length the header claims, parses it by recursion, and multiplies the
/// lengths of the axes unchecked. So these are bounded before it sees them.
fn ensure_modest_header(bytes: &[u8]) -> Result<(), Error> {
    let (length, rest) = match &bytes[MAGIC.len()..] {
        [1, _, low, high, rest @ ..] => (usize::from(u16::from_le_bytes([*low, *high])), rest),
        [_, _, a, b, c, d, rest @ ..] => (u32::from_le_bytes([*a, *b, *c, *d]) as usize, rest),
        _ => return Err(broken("it has no header")),
    };
    let header = rest
        .get(..length)
        .filter(|_| length <= MAX_HEADER)
        .ok_or_else(|| broken("its header is too long"))?;
    let header = String::from_utf8_lossy(header);
    // A plain array has one pair of braces, and one pair of brackets around its shape.
    let shape = header
        .split_once('(')
        .and_then(|(_, rest)| rest.split_once(')'))
        .map(|(shape, _)| shape);
    let Some(shape) = shape.filter(|_| header.matches(['(', '[', '{']).count() == 2) else {
        return Err(Error::new(
            "it is not a plain array; if it has fields, save one of them",
        ));
    };
    let mut lengths = shape
        .split(',')
        .map(str::trim)
        .filter(|length| !length.is_empty());
    match lengths.try_fold(1u64, |entries, length| {
        entries.checked_mul(length.parse::<u64>().ok()?.max(1))
    }) {
        Some(_) => Ok(()),
        None => Err(Error::new(format!(
            "it has shape ({shape}), which no array can have"
        ))),
    }
}

/// `None` if the entries are not of type `T`. A float has this many bits of `precision`.
fn column<T: Deserialize>(
    bytes: &[u8],
    precision: Option<u32>,
    show: fn(T) -> String,
) -> Option<Result<Table, Error>> {
    let mut entries = NpyFile::new(bytes).ok()?.data::<T>().ok()?;
    let mut table = Table::new(Format::Array(precision), Heading::Absent);
    let read = entries.try_for_each(|entry| table.push_row([show(entry.map_err(broken)?)], None));
    Some(read.map(|()| table))
}
