//! Reads exact numbers.

use num_bigint::BigInt;

use crate::exact::Rat;

/// The most digits in a number, and the largest power of ten.
pub const MAX_DIGITS: usize = 20_000;
/// The most bits in all the numbers of one text, written out. That is about 1,000,000 digits.
pub const MAX_LITERAL_BITS: u64 = 3_400_000;

/// The length of the number, such as `2.5e-3`, that starts the text.
pub fn literal_length(text: &str) -> usize {
    let mantissa = text
        .find(|c: char| !c.is_ascii_digit() && c != '.')
        .unwrap_or(text.len());
    let Some(exponent) = text[mantissa..].strip_prefix(['e', 'E']) else {
        return mantissa;
    };
    let unsigned = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    let after = unsigned.trim_start_matches(|c: char| c.is_ascii_digit());
    if after.len() == unsigned.len() {
        mantissa
    } else {
        text.len() - after.len()
    }
}

/// Reads an unsigned decimal, such as `2.5e-3`, exactly. The error is a sentence.
pub fn parse_decimal(text: &str) -> Result<Rat, String> {
    let shown: String = text.chars().take(40).collect();
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    let all_digits = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
    if !all_digits(&digits) || !all_digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent)) {
        return Err(format!("`{shown}` is not a number"));
    }

    let exponent = exponent
        .parse::<i64>()
        .ok()
        .filter(|e| e.unsigned_abs() <= MAX_DIGITS as u64);
    let Some(exponent) = exponent.filter(|_| digits.len() <= MAX_DIGITS) else {
        return Err(format!(
            "`{shown}` is beyond the limit of {MAX_DIGITS} digits, or of {MAX_DIGITS} in the exponent"
        ));
    };

    let digits: BigInt = digits
        .parse()
        .map_err(|_| format!("`{shown}` is not a number"))?;
    let shift = exponent - fraction.len() as i64;
    let scale = BigInt::from(10).pow(shift.unsigned_abs() as u32);
    Ok(if shift >= 0 {
        (digits * scale).into()
    } else {
        Rat::from_big(digits, scale)
    })
}

/// Reads `-3`, `0.25`, `1e-400` or `1/3` exactly. The error is a sentence.
pub fn parse_rational(text: &str) -> Result<Rat, String> {
    let text = text.trim();
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let size = match unsigned.split_once('/') {
        None => parse_decimal(unsigned)?,
        Some((numer, denom)) => match parse_decimal(denom.trim())? {
            denom if denom.is_zero() => return Err(format!("`{text}` divides by zero")),
            denom => parse_decimal(numer.trim())? / denom,
        },
    };
    Ok(if text.starts_with('-') { -size } else { size })
}
