//! Splits text into tokens, and reads exact numbers.

use std::ops::Range;

use num_bigint::BigInt;

use super::{Relation, SyntaxError};
use crate::algebra::Rat;

/// The most digits in a number, and the largest power of ten.
const MAX_DIGITS: usize = 20_000;
/// The most bytes in an expression.
const MAX_LENGTH: usize = 1_000_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Number(Rat),
    Word(String),
    /// One of `+ - * / ^ ( ) , =`.
    Symbol(char),
    Relation(Relation),
    End,
}

const RELATIONS: [Relation; 5] =
    [Relation::AtMost, Relation::AtLeast, Relation::Equal, Relation::Below, Relation::Above];

pub fn tokens(text: &str) -> Result<Vec<(Token, Range<usize>)>, SyntaxError> {
    if text.len() > MAX_LENGTH {
        return Err(SyntaxError::new(text, 0..0, format!("the text is longer than the limit of {MAX_LENGTH} bytes")));
    }
    let mut tokens = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let fail = |length: usize, message: String| SyntaxError::new(text, start..start + length, message);
        let (token, length) = if first.is_whitespace() {
            start += first.len_utf8();
            continue;
        } else if first.is_ascii_digit() || first == '.' {
            let length = literal_length(rest);
            (Token::Number(parse_decimal(&rest[..length]).map_err(|cause| fail(length, cause))?), length)
        } else if first.is_alphabetic() {
            let length = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
            (Token::Word(rest[..length].to_owned()), length)
        } else if let Some(relation) = RELATIONS.into_iter().find(|r| rest.starts_with(r.symbol())) {
            (Token::Relation(relation), relation.symbol().len())
        } else if "+-*/^(),=".contains(first) {
            (Token::Symbol(first), 1)
        } else {
            return Err(fail(first.len_utf8(), format!("{first:?} has no meaning here")));
        };
        tokens.push((token, start..start + length));
        start += length;
    }
    tokens.push((Token::End, start..start));
    Ok(tokens)
}

fn literal_length(text: &str) -> usize {
    let mantissa = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    let Some(exponent) = text[mantissa..].strip_prefix(['e', 'E']) else { return mantissa };
    let unsigned = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    let after = unsigned.trim_start_matches(|c: char| c.is_ascii_digit());
    if after.len() == unsigned.len() { mantissa } else { text.len() - after.len() }
}

fn parse_decimal(text: &str) -> Result<Rat, String> {
    let shown: String = text.chars().take(40).collect();
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    let all_digits = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
    if !all_digits(&digits) || !all_digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent)) {
        return Err(format!("`{shown}` is not a number"));
    }
    let exponent = exponent.parse::<i64>().ok().filter(|e| e.unsigned_abs() <= MAX_DIGITS as u64);
    let Some(exponent) = exponent.filter(|_| digits.len() <= MAX_DIGITS) else {
        return Err(format!(
            "`{shown}` is beyond the limit of {MAX_DIGITS} digits, or of {MAX_DIGITS} in the exponent"
        ));
    };
    let digits: BigInt = digits.parse().map_err(|_| format!("`{shown}` is not a number"))?;
    let shift = exponent - fraction.len() as i64;
    let scale = BigInt::from(10).pow(shift.unsigned_abs() as u32);
    Ok(if shift >= 0 { (digits * scale).into() } else { Rat::from_big(digits, scale) })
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
