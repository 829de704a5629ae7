//! One exact nonnegative number, packed.

use rug::ops::Pow;
use rug::{Integer, Rational};

use super::float_sum::value_of_float;

/// Equal numbers may be packed in different ways, so `==` on these shows equality and never
/// inequality.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Weight {
    /// `digits * 10^exponent`.
    Decimal {
        digits: u64,
        exponent: i16,
    },
    /// The bits of a finite `f64` that has no sign.
    Float(u64),
    Fraction(u64, u64),
    /// Never 0.
    Long(Box<Rational>),
}

impl Weight {
    pub const ZERO: Weight = Weight::whole(0);

    pub const fn whole(count: u64) -> Weight {
        Weight::Decimal {
            digits: count,
            exponent: 0,
        }
    }

    /// The exact size of a finite float.
    pub fn of_float(value: f64) -> Weight {
        Weight::Float(value.abs().to_bits())
    }

    pub fn is_zero(&self) -> bool {
        matches!(
            self,
            Weight::Decimal { digits: 0, .. } | Weight::Float(0) | Weight::Fraction(0, _)
        )
    }

    pub fn to_rational(&self) -> Rational {
        match self {
            Weight::Decimal { digits, exponent } => decimal((*digits).into(), *exponent),
            Weight::Float(bits) => value_of_float(*bits),
            Weight::Fraction(numer, denom) => (*numer, *denom).into(),
            Weight::Long(value) => (**value).clone(),
        }
    }
}

impl From<Rational> for Weight {
    fn from(value: Rational) -> Weight {
        match (value.numer().to_u64(), value.denom().to_u64()) {
            (Some(count), Some(1)) => Weight::whole(count),
            (Some(numer), Some(denom)) => Weight::Fraction(numer, denom),
            _ => Weight::Long(Box::new(value)),
        }
    }
}

/// `digits * 10^exponent`.
pub(crate) fn decimal(digits: u128, exponent: i16) -> Rational {
    let power = Integer::from(10).pow(u32::from(exponent.unsigned_abs()));
    if exponent < 0 {
        (Integer::from(digits), power).into()
    } else {
        (power * digits).into()
    }
}
