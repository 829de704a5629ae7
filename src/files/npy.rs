//! NumPy's `.npy` files.

use npyz::{Deserialize, NpyFile};

use crate::error::Error;

pub const MAGIC: &[u8] = b"\x93NUMPY";

/// Each entry as the shortest decimal that reads back as it, and the bits of precision of its type.
pub fn entries(bytes: &[u8]) -> Result<(Vec<String>, u32), Error> {
    fn read<T: Deserialize>(bytes: &[u8], show: fn(T) -> String) -> Option<std::io::Result<Vec<String>>> {
        Some(NpyFile::new(bytes).ok()?.data::<T>().ok()?.map(|entry| entry.map(show)).collect())
    }
    let broken = |cause: std::io::Error| Error::new(format!("it is not a whole .npy file: {cause}"));
    let file = NpyFile::new(bytes).map_err(broken)?;
    if file.shape().iter().filter(|length| **length != 1).count() > 1 {
        return Err(Error::new(format!(
            "it has shape {:?}, and a distribution is one row or one column",
            file.shape()
        )));
    }
    if let Some(entries) = read::<f32>(bytes, |x| format!("{x:e}")) {
        return Ok((entries.map_err(broken)?, 23));
    }
    macro_rules! integers {
        ($($type:ty),*) => { None$(.or_else(|| read::<$type>(bytes, |n| n.to_string())))* };
    }
    let entries = read::<f64>(bytes, |x| format!("{x:e}")).or_else(|| integers!(i64, i32, i16, i8, u64, u32, u16, u8));
    let entries = entries.ok_or_else(|| {
        Error::new(format!("its type is {}, and not float64, float32 or an integer", file.dtype().descr()))
    })?;
    Ok((entries.map_err(broken)?, 52))
}
