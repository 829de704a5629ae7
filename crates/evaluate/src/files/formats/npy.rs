//! NumPy's `.npy` files: as a table with one column, or entry by entry.

use std::fmt::Write;
use std::io::{BufRead, Read};

use npyz::half::f16;
use npyz::{Deserialize, NpyFile};
use pinsker_error::Error;

use crate::files::packed::weight::Weight;
use crate::files::packed::weights::Weights;
use crate::files::source::Source;
use crate::files::table::{Format, Heading, Purpose, Table};
use crate::files::text::open_regular;
use crate::processor::float_mode::{self, Widen, bits_of_mass};

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy itself refuses a longer header.
const MAX_HEADER: usize = 10_000;

pub(crate) fn table(bytes: &[u8], purpose: Purpose) -> Result<Table, Error> {
    ensure_modest_header(bytes)?;
    let file = NpyFile::new(bytes).map_err(broken)?;
    ensure_usable(&file, purpose)?;

    let needed = bytes_needed(&file);
    let length = file.len();
    let entries = NpyFile::new(bytes).map_err(broken)?.into_inner();
    if needed.is_none_or(|needed| needed > entries.len() as u64) {
        return Err(broken(format!("it is too short for its {length} entries")));
    }
    // A float goes through its shortest decimal, which only the standard rounding reads back.
    if precision(&file).is_some() && !float_mode::is_standard() {
        return Err(Error::new(
            "the processor is not in its standard floating-point mode, so the array can be read \
             only as a whole, with no options and no entry at fault",
        ));
    }

    let mut table = Table::new(Format::Array(precision(&file)), Heading::Absent);
    for_each_text(file, |text| table.push_row([text], None))?;
    Ok(table)
}

/// The array in a file, if the user says nothing of columns or totals, and its header is in order.
/// Where there is none, or an entry is at fault, the table says why.
pub(crate) fn open(source: &Source, purpose: Purpose) -> Option<NpyFile<impl Read + use<>>> {
    if source.column.is_some() || source.labels.is_some() || source.has_total == Some(true) {
        return None;
    }

    let mut reader = open_regular(&source.path)?;
    let length = reader.get_ref().metadata().ok()?.len();
    let start = reader.fill_buf().ok()?;
    if !start.starts_with(MAGIC) || ensure_modest_header(start).is_err() {
        return None;
    }

    let file = NpyFile::new(reader).ok()?;
    ensure_usable(&file, purpose).ok()?;
    (1..=length).contains(&bytes_needed(&file)?).then_some(file)
}

fn bytes_needed(file: &NpyFile<impl Read>) -> Option<u64> {
    file.len().checked_mul(file.dtype().num_bytes()? as u64)
}

/// The bits after the point, if the entries are floats.
pub(crate) fn precision(file: &NpyFile<impl Read>) -> Option<u32> {
    let dtype = file.dtype();
    if f64::reader(&dtype).is_ok() {
        Some(52)
    } else if f32::reader(&dtype).is_ok() {
        Some(23)
    } else if f16::reader(&dtype).is_ok() {
        Some(10)
    } else {
        None
    }
}

fn ensure_usable(file: &NpyFile<impl Read>, purpose: Purpose) -> Result<(), Error> {
    if file.shape().iter().filter(|length| **length != 1).count() > 1 {
        return Err(Error::new(format!(
            "it has shape {:?}, and must be one row or one column",
            file.shape()
        )));
    }
    if file.uses_pickled_array() {
        return Err(Error::new(
            "it holds Python objects; convert it with `.astype(str)` or `.astype(float)`, and \
             save it again",
        ));
    }
    purpose.allow_rows(usize::try_from(file.len()).unwrap_or(usize::MAX))
}

/// Finds the type of the entries among those listed, and returns the `result` for it.
macro_rules! by_type {
    ($file:ident, $entries:ident: $($($type:ty),* => $result:expr;)*) => {
        $($(let $file = match $file.try_data::<$type>() {
            Ok($entries) => return $result,
            Err(file) => file,
        };)*)*
    };
}

/// The entries, if they are all finite numbers that are not negative.
pub(crate) fn weights(file: NpyFile<impl Read>) -> Option<Weights> {
    fn floats<T: Widen>(
        entries: impl Iterator<Item = std::io::Result<T>>,
        length: usize,
    ) -> Option<Weights> {
        let mut floats = Vec::with_capacity(length);
        for entry in entries {
            let bits = bits_of_mass(entry.ok()?);
            floats.push((bits < f64::INFINITY.to_bits()).then_some(f64::from_bits(bits))?);
        }
        Some(Weights::Floats(floats))
    }

    fn counts<T: TryInto<u64>>(
        entries: impl Iterator<Item = std::io::Result<T>>,
    ) -> Option<Weights> {
        let count = |entry: std::io::Result<T>| entry.ok()?.try_into().ok();
        entries
            .map(|entry| count(entry).map(Weight::whole))
            .collect()
    }

    let length = file.len() as usize;
    by_type!(file, entries:
        f64, f32, f16 => floats(entries, length);
        i64, i32, i16, i8, u64, u32, u16, u8 => counts(entries);
    );
    drop(file);
    None
}

/// Gives `visit` each entry as text.
pub(crate) fn for_each_text(
    file: NpyFile<impl Read>,
    visit: impl FnMut(&str) -> Result<(), Error>,
) -> Result<(), Error> {
    fn shown<T>(
        entries: impl Iterator<Item = std::io::Result<T>>,
        mut visit: impl FnMut(&str) -> Result<(), Error>,
        show: impl Fn(&mut String, T) -> std::fmt::Result,
    ) -> Result<(), Error> {
        let mut text = String::new();
        for entry in entries {
            text.clear();
            show(&mut text, entry.map_err(broken)?).map_err(broken)?;
            visit(&text)?;
        }
        Ok(())
    }

    // `{:?}` gives the shortest decimal that reads back as the same float.
    by_type!(file, entries:
        f64, f32 => shown(entries, visit, |text, x| write!(text, "{x:?}"));
        f16 => shown(entries, visit, |text, x| write!(text, "{:?}", x.to_f32()));
        i64, i32, i16, i8, u64, u32, u16, u8 =>
            shown(entries, visit, |text, n| write!(text, "{n}"));
        bool => shown(entries, visit, |text, flag| {
            text.write_str(if flag { "True" } else { "False" })
        });
        String => shown(entries, visit, |text, entry| text.write_str(&entry));
    );

    let kinds = "floats of 16, 32 or 64 bits, integers, booleans or strings";
    Err(Error::new(format!(
        "its type is {}, and it must hold {kinds}",
        file.dtype().descr()
    )))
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
    if length > rest.len() || length > MAX_HEADER {
        return Err(broken("its header is too long"));
    }

    let header = String::from_utf8_lossy(&rest[..length]);
    let Some(shape) = plain_shape(&header) else {
        return Err(Error::new(
            "it is not a plain array; if it has fields, save one of them",
        ));
    };
    if product_of_lengths(shape).is_none() {
        return Err(Error::new(format!(
            "it has shape ({shape}), which no array can have"
        )));
    }
    Ok(())
}

/// The shape in the header of a plain array, which has one pair of braces, and one pair of brackets
/// around its shape.
fn plain_shape(header: &str) -> Option<&str> {
    let (_, rest) = header.split_once('(')?;
    let (shape, _) = rest.split_once(')')?;
    (header.matches(['(', '[', '{']).count() == 2).then_some(shape)
}

/// The product of the nonzero lengths in a shape, if they are numbers and it fits in 64 bits.
fn product_of_lengths(shape: &str) -> Option<u64> {
    let mut product: u64 = 1;
    for length in shape.split(',').map(str::trim) {
        if !length.is_empty() {
            product = product.checked_mul(length.parse::<u64>().ok()?.max(1))?;
        }
    }
    Some(product)
}
