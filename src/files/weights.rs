//! Exact nonnegative numbers, packed so that ten million of them are small.

use std::collections::BTreeMap;

use rug::ops::Pow;
use rug::{Integer, Rational};

use super::total;

/// Numbers that are unpacked are added up this many at a time.
const BLOCK: usize = 1 << 20;

/// Equal numbers may be packed in different ways, so `==` on these shows equality and never
/// inequality.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Weight {
    /// `digits * base^exponent`, for a decimal or a binary float.
    Scaled {
        digits: u64,
        base: u8,
        exponent: i16,
    },
    Fraction(u64, u64),
    Long(Box<Rational>),
}

impl Weight {
    pub const ZERO: Weight = Weight::whole(0);

    pub const fn whole(count: u64) -> Weight {
        Weight::Scaled {
            digits: count,
            base: 10,
            exponent: 0,
        }
    }

    /// The exact size of a finite float.
    pub fn of_float(value: f64) -> Weight {
        let (digits, exponent, _) = num_traits::Float::integer_decode(value);
        if digits == 0 {
            Weight::ZERO
        } else {
            Weight::Scaled {
                digits,
                base: 2,
                exponent,
            }
        }
    }

    pub fn is_zero(&self) -> bool {
        match self {
            Weight::Scaled { digits, .. } | Weight::Fraction(digits, _) => *digits == 0,
            Weight::Long(value) => value.is_zero(),
        }
    }

    pub fn to_rational(&self) -> Rational {
        match self {
            Weight::Scaled {
                digits,
                base,
                exponent,
            } => scaled((*digits).into(), *base, *exponent),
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

fn scaled(digits: u128, base: u8, exponent: i16) -> Rational {
    let power = Integer::from(base).pow(u32::from(exponent.unsigned_abs()));
    if exponent < 0 {
        (Integer::from(digits), power).into()
    } else {
        (power * digits).into()
    }
}

/// The exact sum. Numbers with the same scale are first added as integers.
pub fn sum_of(weights: &[Weight]) -> Rational {
    let sum_of_block = |block: &[Weight]| {
        let (mut by_scale, mut others) = (BTreeMap::<(u8, i16), u128>::new(), Vec::new());
        for weight in block {
            match weight {
                Weight::Scaled {
                    digits,
                    base,
                    exponent,
                } => {
                    *by_scale.entry((*base, *exponent)).or_default() += u128::from(*digits);
                }
                Weight::Fraction(..) | Weight::Long(_) => others.push(weight.to_rational()),
            }
        }
        others.extend(
            by_scale
                .into_iter()
                .map(|((base, exponent), digits)| scaled(digits, base, exponent)),
        );
        total(&others)
    };
    total(&weights.chunks(BLOCK).map(sum_of_block).collect::<Vec<_>>())
}
