//! Exact probability vectors.

use std::str::FromStr;

use rug::Rational;

use crate::error::Error;
use crate::expr::parse_rational;
use crate::interval::to_rug;

/// Nonnegative rational masses that sum to exactly 1.
///
/// ```
/// use pinsker::Distribution;
///
/// assert!("1/2, 0.25, 25e-2".parse::<Distribution>().is_ok());
/// assert!("0.333, 0.333, 0.333".parse::<Distribution>().is_err());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Distribution(Vec<Rational>);

impl Distribution {
    pub(crate) fn new(masses: Vec<Rational>) -> Result<Distribution, Error> {
        if let Some(index) = masses.iter().position(|mass| mass.is_negative()) {
            return Err(Error::new(format!("mass {} is negative: {}", index + 1, abridged(&masses[index]))));
        }
        match total(&masses) {
            sum if sum == 1 => Ok(Distribution(masses)),
            sum => Err(Error::new(format!("the masses sum to {}, not 1", abridged(&sum)))),
        }
    }

    /// Reads a file of masses, separated by commas or line breaks.
    pub fn open(path: impl AsRef<std::path::Path>) -> Result<Distribution, Error> {
        let text = crate::files::read_text(path.as_ref())?;
        let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
        lines.join(",").parse().map_err(|error: Error| error.within(path.as_ref().display()))
    }

    pub(crate) fn masses(&self) -> &[Rational] {
        &self.0
    }
}

/// Adds in halves, which keeps the operands of equal length when the denominators are unrelated.
pub(crate) fn total(masses: &[Rational]) -> Rational {
    if masses.len() <= 8 {
        return masses.iter().sum();
    }
    let (left, right) = masses.split_at(masses.len() / 2);
    total(left) + total(right)
}

fn abridged(value: &Rational) -> String {
    let excess = rug::Float::with_val(53, value.clone() - 1u8);
    match value.numer().significant_bits() + value.denom().significant_bits() {
        ..=130 => value.to_string(),
        _ if excess.clone().abs() < 1e-6 => {
            format!("1 {} about {:.3e}", if excess > 0 { '+' } else { '-' }, excess.abs())
        }
        _ => format!("about {:.7}", rug::Float::with_val(53, value)),
    }
}

/// Reads a list such as `1/2,0.25,1e-3`.
impl FromStr for Distribution {
    type Err = Error;

    fn from_str(list: &str) -> Result<Distribution, Error> {
        let list = list.trim();
        let list = list.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(list);
        let mass = |(index, text): (usize, &str)| match parse_rational(text) {
            Ok(mass) => Ok(to_rug(&mass)),
            Err(_) if text.trim().is_empty() => Err(Error::new(format!("mass {} is missing", index + 1))),
            Err(cause) => Err(Error::new(format!("mass {}: {cause}", index + 1))),
        };
        Distribution::new(list.split(',').enumerate().map(mass).collect::<Result<_, _>>()?)
    }
}
