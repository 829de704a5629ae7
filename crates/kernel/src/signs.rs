//! Sets of signs, and their arithmetic.

use std::cmp::Ordering;
use std::fmt;

use crate::exact::Rat;
use crate::language::{End, Range};
use crate::terms::Atom;

/// The set of signs that a term may take. Bits 0, 1 and 2 stand for negative, zero and positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signs(u8);

impl Signs {
    pub const NONE: Signs = Signs(0);
    pub const NEGATIVE: Signs = Signs(1);
    pub const ZERO: Signs = Signs(2);
    pub const POSITIVE: Signs = Signs(4);
    pub const NONPOSITIVE: Signs = Signs(1 | 2);
    pub const NONNEGATIVE: Signs = Signs(2 | 4);
    pub const NONZERO: Signs = Signs(1 | 4);
    pub const ANY: Signs = Signs(7);

    pub fn of(sign: Ordering) -> Signs {
        Signs(1 << (sign as i8 + 1))
    }

    /// The signs of the numbers in a closed interval, from the signs of its ends.
    pub fn between(lower: Ordering, upper: Ordering) -> Signs {
        Signs::of(lower)
            .join(Signs::of(upper))
            .join(if lower == upper {
                Signs::NONE
            } else {
                Signs::ZERO
            })
    }

    /// The signs of the numbers in a range.
    pub fn of_range(range: &Range) -> Signs {
        // The range reaches below 0 if its lower end does, whether that is open or closed.
        let negative = range.lower().is_none_or(Rat::is_negative);
        let positive = range.upper().is_none_or(Rat::is_positive);
        let zero = range.contains(&Rat::ZERO);
        Signs(u8::from(negative) | u8::from(zero) << 1 | u8::from(positive) << 2)
    }

    /// The least range that holds the numbers with these signs.
    pub(crate) fn range(self) -> Range {
        let end = |side: Signs| {
            (!self.includes(side)).then_some(End {
                value: Rat::ZERO,
                closed: !self.is_strict(),
            })
        };
        Range {
            lo: end(Signs::NEGATIVE),
            hi: end(Signs::POSITIVE),
        }
    }

    /// The signs allowed by `> 0` if `strict`, and otherwise by `>= 0`.
    pub fn above_zero(strict: bool) -> Signs {
        if strict {
            Signs::POSITIVE
        } else {
            Signs::NONNEGATIVE
        }
    }

    /// Whether `other` is a subset of these signs.
    pub fn includes(self, other: Signs) -> bool {
        self.0 & other.0 == other.0
    }

    /// Whether the set is exactly `POSITIVE` or exactly `NEGATIVE`.
    pub fn is_strict(self) -> bool {
        self == Signs::POSITIVE || self == Signs::NEGATIVE
    }

    /// The intersection.
    pub fn meet(self, other: Signs) -> Signs {
        Signs(self.0 & other.0)
    }

    /// The other signs.
    pub fn complement(self) -> Signs {
        Signs(7 - self.0)
    }

    /// The union.
    pub fn join(self, other: Signs) -> Signs {
        Signs(self.0 | other.0)
    }

    fn each(self) -> impl Iterator<Item = i8> + Clone {
        (-1..=1).filter(move |sign| self.0 >> (sign + 1) & 1 == 1)
    }

    fn pairwise(self, other: Signs, result: impl Fn(i8, i8) -> Signs) -> Signs {
        self.each()
            .flat_map(|a| other.each().map(move |b| (a, b)))
            .fold(Signs::NONE, |all, (a, b)| all.join(result(a, b)))
    }

    /// The possible signs of a product.
    pub fn times(self, other: Signs) -> Signs {
        self.pairwise(other, |a, b| Signs::of((a * b).cmp(&0)))
    }

    /// The possible signs of a sum.
    pub fn plus(self, other: Signs) -> Signs {
        self.pairwise(other, |a, b| {
            if a * b < 0 {
                Signs::ANY
            } else {
                Signs::of((a + b).cmp(&0))
            }
        })
    }

    /// Whether both a positive and a negative value are possible.
    pub fn is_mixed(self) -> bool {
        self.includes(Signs::NONZERO)
    }

    /// The signs that an atom must have for this power of it to be defined.
    pub(crate) fn required_by(atom: &Atom, exponent: &Rat) -> Signs {
        // A `Base` is nonnegative by definition, whatever its exponent.
        let root = !exponent.is_integer() || matches!(atom, Atom::Base(_));
        let signs = if root { Signs::NONNEGATIVE } else { Signs::ANY };
        if exponent.is_negative() {
            signs.meet(Signs::NONZERO)
        } else {
            signs
        }
    }
}

impl fmt::Display for Signs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            [
                "has no value",
                "< 0",
                "= 0",
                "<= 0",
                "> 0",
                "is not 0",
                ">= 0",
                "is real",
            ][usize::from(self.0)],
        )
    }
}
