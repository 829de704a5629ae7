//! The number in a cell: a decimal with a point or a comma, a fraction or a percentage, perhaps
//! with its digits in groups.

use std::borrow::Cow;

use pinsker_error::Error;
use pinsker_kernel::language::parse_rational;

use super::packed::weight::Weight;
use super::packed::weights::Weights;
use super::table::Format;
use super::texts::quoted;
use super::words::MISSING;
use crate::gmp::to_rug;

/// The most that the exponents of one file may add up to. Those that a float can have do not count.
const MAX_EXPONENTS: u64 = 20_000_000;
const FLOAT_EXPONENT: u32 = 400;
/// Exponents up to this are packed, and the reader of literals names the limit on larger ones.
const PACKED_EXPONENT: u32 = 20_000;
/// These group digits, and never mark decimals.
const SPACERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// A cell that is a number, in the form that programs write.
struct Numeral<'a> {
    is_negative: bool,
    /// A decimal with a point, or a fraction of two.
    size: Cow<'a, str>,
    is_percentage: bool,
    /// The point or comma that the cell has before its decimals, and the one that it has between
    /// groups.
    decimal_mark: Option<char>,
    group_mark: Option<char>,
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The digits before the point, those after it, and the exponent.
fn decimal_parts(text: &str) -> Option<(&str, &str, &str)> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent_digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    let has_digits = whole.len() + decimals.len() > 0 && !exponent_digits.is_empty();
    let is_decimal = has_digits
        && [whole, decimals, exponent_digits]
            .into_iter()
            .all(is_digits);
    is_decimal.then_some((whole, decimals, exponent))
}

/// Whether the text is one to three digits, and then groups of three, with one of `marks` before
/// each.
fn is_grouped(text: &str, marks: &[char]) -> bool {
    let mut groups = text.split(marks);
    let leads =
        |first: &str| (1..=3).contains(&first.len()) && is_digits(first) && !first.starts_with('0');
    text.contains(marks)
        && groups.next().is_some_and(leads)
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// The mark of a cell such as `1.200`, which may be before decimals or between thousands.
fn doubtful_mark(cell: &str) -> Option<char> {
    let mark = char::from(*cell.as_bytes().get(cell.len().checked_sub(4)?)?);
    (cell.len() <= 7 && ['.', ','].contains(&mark) && is_grouped(cell, &[mark])).then_some(mark)
}

/// The decimal with these two parts, with a point between them and no marks between its groups.
fn plain_decimal(whole: &str, has_groups: bool, decimals: Option<&str>) -> String {
    let mut plain = whole.to_owned();
    if has_groups {
        plain.retain(|character| character.is_ascii_digit());
    }
    if let Some(decimals) = decimals {
        plain.push('.');
        plain.push_str(decimals);
    }
    plain
}

impl Numeral<'_> {
    /// Reads a cell. A doubtful mark is before decimals, unless it is `thousands`.
    fn read(cell: &str, thousands: Option<char>) -> Option<Numeral<'_>> {
        let unsigned = cell.strip_prefix(['+', '-', '−']).unwrap_or(cell);
        if !unsigned
            .starts_with(|first: char| first.is_ascii_digit() || first == '.' || first == ',')
        {
            return None;
        }
        let size = unsigned.strip_suffix('%').map_or(unsigned, str::trim_end);

        let is_in_thousands = thousands.is_some() && doubtful_mark(size) == thousands;
        // Only the last point or comma can be before decimals, and only if there is no other like
        // it.
        let last_mark = size
            .rfind(['.', ','])
            .map(|at| (at, char::from(size.as_bytes()[at])));
        let decimal_mark =
            last_mark.filter(|&(at, mark)| !is_in_thousands && !size[..at].contains(mark));
        let (whole, decimals) = match decimal_mark {
            Some((at, _)) => (&size[..at], Some(&size[at + 1..])),
            None => (size, None),
        };

        let group_mark = ['.', ',']
            .into_iter()
            .find(|&mark| is_grouped(whole, &[mark]));
        let has_groups = group_mark.is_some() || is_grouped(whole, &SPACERS);
        let plain: Cow<str> = if has_groups || matches!(decimal_mark, Some((_, ','))) {
            plain_decimal(whole, has_groups, decimals).into()
        } else {
            size.into()
        };

        let is_well_formed = match size.split_once('/') {
            Some((numer, denom)) => [numer, denom]
                .iter()
                .all(|part| decimal_parts(part.trim()).is_some()),
            None => decimal_parts(&plain).is_some(),
        };
        is_well_formed.then(|| Numeral {
            is_negative: cell.starts_with(['-', '−']),
            size: if size.contains('/') {
                size.into()
            } else {
                plain
            },
            is_percentage: unsigned.ends_with('%'),
            decimal_mark: decimal_mark.map(|(_, mark)| mark),
            group_mark,
        })
    }

    /// The sum of the sizes of the exponents that are far beyond the range of floats.
    fn long_exponents(&self) -> u64 {
        let mut sum = 0;
        for part in self.size.split('/') {
            if let Some((_, _, exponent)) = decimal_parts(part.trim())
                && let Ok(exponent) = exponent.parse::<i32>()
                && exponent.unsigned_abs() > FLOAT_EXPONENT
            {
                sum += u64::from(exponent.unsigned_abs());
            }
        }
        sum
    }

    fn packed(&self) -> Option<Weight> {
        let (whole, decimals, exponent) = decimal_parts(&self.size)?;
        let mut digits: u64 = 0;
        for digit in whole.bytes().chain(decimals.bytes()) {
            digits = digits
                .checked_mul(10)?
                .checked_add(u64::from(digit - b'0'))?;
        }

        let exponent = exponent
            .parse::<i16>()
            .ok()
            .filter(|size| u32::from(size.unsigned_abs()) <= PACKED_EXPONENT)?;
        let places = i16::try_from(decimals.len() + if self.is_percentage { 2 } else { 0 }).ok()?;
        Some(Weight::Decimal {
            digits,
            exponent: exponent.checked_sub(places)?,
        })
    }

    fn weight(&self, format: Format) -> Result<Weight, Error> {
        let float = match format {
            // Every float of 32 bits or fewer was written so that it reads back in 32 bits.
            Format::Array(Some(..=23)) => self.size.parse::<f32>().ok().map(f64::from),
            Format::Array(Some(_)) => self.size.parse::<f64>().ok(),
            Format::Array(None) | Format::Json | Format::Delimited(_) => None,
        };
        if let Some(weight) = float.map(Weight::of_float).or_else(|| self.packed()) {
            return Ok(weight);
        }

        let value = to_rug(&parse_rational(&self.size).map_err(Error::new)?);
        Ok(if self.is_percentage {
            value / 100u8
        } else {
            value
        }
        .into())
    }
}

/// The number that eight characters are the digits of. They are worked on together, as the bytes of
/// one word, in which the first is lowest.
#[inline(always)]
fn eight_digits(text: [u8; 8]) -> Option<u64> {
    const EACH_BYTE: u64 = u64::MAX / 0xff;
    let digits = u64::from_le_bytes(text) ^ (EACH_BYTE * b'0' as u64);
    // A byte is below 10 if it is below 16, and stays so when 6 is added.
    let is_decimal = (digits | digits.wrapping_add(6 * EACH_BYTE)) & (0xf0 * EACH_BYTE) == 0;
    // Each group takes in the one after it, and every other group is kept.
    let join =
        |groups: u64, base: u64, bits: u32| groups.wrapping_mul(base).wrapping_add(groups >> bits);
    let pairs = join(digits, 10, 8) & 0x00ff_00ff_00ff_00ff;
    let fours = join(pairs, 100, 16) & 0x0000_ffff_0000_ffff;
    is_decimal.then_some(join(fours, 10_000, 32) & 0xffff_ffff)
}

/// A cell as programs write a number, such as `12`, `0.25` or `2.5e-07`, if it has one reading and
/// can be packed. This is the quick way to what `Numeral` gives.
#[inline]
pub(super) fn plain_weight(cell: &str, size: Size) -> Option<Weight> {
    /// Appends the digits at the start of `text` to `number`, and returns the rest.
    #[inline(always)]
    fn append<'a>(number: &mut u64, mut text: &'a [u8]) -> Option<&'a [u8]> {
        while let Some((eight, rest)) = text.split_first_chunk()
            && let Some(value) = eight_digits(*eight)
        {
            (*number, text) = (number.checked_mul(100_000_000)?.checked_add(value)?, rest);
        }
        while let [digit @ b'0'..=b'9', rest @ ..] = text {
            *number = number
                .checked_mul(10)?
                .checked_add(u64::from(digit - b'0'))?;
            text = rest;
        }
        Some(text)
    }

    let (mut digits, mut decimals) = (0, 0);
    let mut rest = append(&mut digits, cell.as_bytes()).filter(|rest| rest.len() < cell.len())?;
    if let [b'.', after_point @ ..] = rest {
        rest = append(&mut digits, after_point)?;
        decimals = i16::try_from(after_point.len() - rest.len()).ok()?;
    }

    let exponent: i16 = match rest {
        [] if size != Size::Small && doubtful_mark(cell).is_some() => return None,
        [] => 0,
        [b'e' | b'E', written @ ..] => cell[cell.len() - written.len()..].parse().ok()?,
        _ => return None,
    };
    (u32::from(exponent.unsigned_abs()) <= FLOAT_EXPONENT).then_some(())?;
    Some(match digits {
        0 => Weight::ZERO,
        _ => Weight::Decimal {
            digits,
            exponent: exponent.checked_sub(decimals)?,
        },
    })
}

pub(super) fn is_number(cell: &str) -> bool {
    Numeral::read(cell, None).is_some()
}

/// The value of a cell such as `3`, `3.0` or `3.000e+00`.
pub(super) fn whole_number(cell: &str) -> Option<i64> {
    if let Ok(whole) = cell.parse() {
        return Some(whole);
    }
    let value: f64 = cell.parse().ok()?;
    (value.fract() == 0.0 && value.abs() < 1e15).then_some(value as i64)
}

/// The first of some cells that count up by one, if it is 0 or 1.
pub(super) fn counts_from<'a>(cells: impl IntoIterator<Item = &'a str>) -> Option<i64> {
    let mut numbers = cells.into_iter().map(whole_number);
    let first = numbers.next()?.filter(|first| (0..=1).contains(first))?;
    numbers
        .zip(first + 1..)
        .all(|(number, expected)| number == Some(expected))
        .then_some(first)
}

/// How large the numbers of a column can be, which says whether `1.200` has two readings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Size {
    /// None is in the thousands.
    Small,
    /// Only their ratios matter.
    Relative,
    Absolute,
}

/// The mark that the doubtful ones among these cells have between thousands, if they have one. The
/// other cells may show it. The error is the place of a cell whose two readings they leave open.
fn thousands_mark<'a>(
    cells: impl Iterator<Item = &'a str> + Clone,
    size: Size,
    format: Format,
) -> Result<Option<char>, usize> {
    if size == Size::Small {
        return Ok(None);
    }

    let mut doubtful = cells
        .clone()
        .enumerate()
        .filter_map(|(place, cell)| Some((place, doubtful_mark(cell)?)));
    let Some((place, mark)) = doubtful.next() else {
        return Ok(None);
    };
    let has_both_marks = doubtful.any(|(_, other)| other != mark);

    // A point in JSON or in an array is a program's, and so is before decimals.
    let mut marks_decimals = mark == '.' && !matches!(format, Format::Delimited(_));
    let mut marks_thousands = false;
    let mut are_all_doubtful = true;
    for numeral in cells
        .filter(|cell| doubtful_mark(cell).is_none())
        .filter_map(|cell| Numeral::read(cell, None))
    {
        marks_decimals |= numeral.decimal_mark == Some(mark)
            || numeral.group_mark.is_some_and(|other| other != mark);
        marks_thousands |= numeral.group_mark == Some(mark)
            || numeral.decimal_mark.is_some_and(|other| other != mark);
        are_all_doubtful &= numeral.size == "0";
    }

    match (marks_decimals, marks_thousands) {
        _ if has_both_marks => Err(place),
        (true, false) => Ok(None),
        (false, true) => Ok(Some(mark)),
        // The two readings then differ by a factor of 1000 throughout.
        (false, false) if are_all_doubtful && size == Size::Relative => Ok(None),
        (false, false) | (true, true) => Err(place),
    }
}

/// Reads a row or a column of numbers, none of which may be negative. In messages, `what` names one
/// of them and `place` says where it is.
pub(super) fn read_weights<'a>(
    cells: impl ExactSizeIterator<Item = &'a str> + Clone,
    (format, size): (Format, Size),
    what: &str,
    place: impl Fn(usize) -> String,
) -> Result<Weights, Error> {
    if !matches!(format, Format::Array(Some(_)))
        && let Some(weights) = cells.clone().map(|cell| plain_weight(cell, size)).collect()
    {
        return Ok(weights);
    }

    let thousands = thousands_mark(cells.clone(), size, format).map_err(|index| {
        let cell = cells.clone().nth(index).unwrap_or_default();
        let (large, small) = (cell.replace(['.', ','], ""), cell.replace(',', "."));
        let readings = format!(
            "`{cell}` can be read as `{large}` or as `{small}0`; write the one that you mean"
        );
        Error::new(readings).within(place(index))
    })?;

    let mut exponents = 0;
    let mut are_percentages = None;
    let mut read = |cell: &str| {
        let numeral = Numeral::read(cell, thousands).ok_or_else(|| not_a_number(cell))?;
        exponents += numeral.long_exponents();
        if exponents >= MAX_EXPONENTS {
            return Err(Error::beyond_limit(format!(
                "the exponents are beyond the limit of {MAX_EXPONENTS} in all"
            )));
        }

        let weight = numeral.weight(format)?;
        if weight.is_zero() {
            return Ok(Weight::ZERO);
        }
        if numeral.is_negative {
            return Err(Error::new(format!("{what} is negative")));
        }
        // Among weights, a `30` below `50%` may have lost its sign of percent.
        if *are_percentages.get_or_insert(numeral.is_percentage) != numeral.is_percentage
            && size == Size::Relative
        {
            return Err(Error::new(
                "percentages are mixed with plain numbers; write all of them one way",
            ));
        }
        Ok(weight)
    };

    let mut weights = Weights::default();
    for (index, cell) in cells.enumerate() {
        weights.push(read(cell).map_err(|error| error.within(place(index)))?);
    }
    Ok(weights)
}

pub(super) fn not_a_number(cell: &str) -> Error {
    Error::new(match cell {
        "" => "a value is missing; write 0 if that is meant".into(),
        _ if MISSING.has(cell) => format!("a value is missing: it is {}", quoted(cell)),
        _ => format!("{} is not a number", quoted(cell)),
    })
}

#[test]
fn the_quick_reading_of_a_number_is_the_careful_one() {
    let (mut rng, mut plain) = (fastrand::Rng::with_seed(5), 0);
    for _ in 0..20_000 {
        let mut character = || rng.choice("0000112345678999..eE+-,% /".chars().collect::<Vec<_>>());
        let cell: String = (0..24).filter_map(|_| character()).collect();
        let cell = &cell[..rng.usize(..24)];
        if let Some(weight) = plain_weight(cell, Size::Relative) {
            let careful = Numeral::read(cell, None)
                .unwrap()
                .weight(Format::Json)
                .unwrap();
            assert_eq!(weight.to_rational(), careful.to_rational(), "{cell}");
            assert_eq!(doubtful_mark(cell), None);
            plain += 1;
        }
    }
    assert!(plain > 1000);
    assert_eq!(eight_digits(*b"90817263"), Some(90_817_263));
    for (place, byte) in (0..8).flat_map(|place| (0..=u8::MAX).map(move |byte| (place, byte))) {
        let mut text = *b"99999999";
        text[place] = byte;
        assert_eq!(eight_digits(text).is_some(), byte.is_ascii_digit());
    }
}
