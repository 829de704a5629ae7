//! Between the kernel's rationals and GMP's, which evaluation and the files use.

use num_bigint::{BigInt, Sign};
use pinsker_kernel::exact::Rat;
use rug::integer::Order;
use rug::{Integer, Rational};

pub fn to_rug(value: &Rat) -> Rational {
    let integer = |n: BigInt| {
        let (sign, digits) = n.to_u64_digits();
        let size = Integer::from_digits(&digits, Order::Lsf);
        if sign == Sign::Minus { -size } else { size }
    };
    Rational::from((integer(value.numer()), integer(value.denom())))
}

pub fn from_rug(value: &Rational) -> Rat {
    let integer = |n: &Integer| {
        BigInt::new(
            if n.is_negative() {
                Sign::Minus
            } else {
                Sign::Plus
            },
            n.to_digits(Order::Lsf),
        )
    };
    Rat::from_reduced(integer(value.numer()), integer(value.denom()))
}

/// An exact rational number, as the library takes and gives it.
pub type Fraction = num_rational::BigRational;

pub fn to_fraction(value: &Rational) -> Fraction {
    let value = from_rug(value);
    Fraction::new_raw(value.numer(), value.denom())
}
