//! Sets of extended real values, and what the operations make of them.

use crate::language::Function;
use crate::signs::Signs;

/// It holds at every instance. Each flag is false only where that is certain.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub signs: Signs,
    /// Whether it may be +inf, and whether it may be -inf.
    pub rises: bool,
    pub falls: bool,
    /// Whether it may have no value, as 0*inf has none, so that the instance does not count.
    pub has_gaps: bool,
    /// Whether it may be in error, as the root of a negative number is.
    pub may_err: bool,
}

impl Extent {
    pub const UNKNOWN: Extent = Extent {
        signs: Signs::ANY,
        rises: true,
        falls: true,
        has_gaps: true,
        may_err: true,
    };

    pub const fn finite(signs: Signs) -> Extent {
        Extent {
            signs,
            rises: false,
            falls: false,
            has_gaps: false,
            may_err: false,
        }
    }

    pub const fn up_to_infinity(signs: Signs) -> Extent {
        Extent {
            rises: true,
            ..Extent::finite(signs)
        }
    }

    pub fn is_finite(self) -> bool {
        !self.rises && !self.falls
    }

    pub fn is_nonnegative(self) -> bool {
        Signs::NONNEGATIVE.includes(self.signs)
    }

    /// The signs of the infinite values that it may have.
    fn infinities(self) -> Signs {
        match (self.rises, self.falls) {
            (true, true) => Signs::NONZERO,
            (true, false) => Signs::POSITIVE,
            (false, true) => Signs::NEGATIVE,
            (false, false) => Signs::NONE,
        }
    }

    fn may_vanish(self) -> bool {
        self.signs.includes(Signs::ZERO)
    }

    /// That of a value which is one of the two.
    pub fn or(self, other: Extent) -> Extent {
        Extent {
            signs: self.signs.join(other.signs),
            rises: self.rises || other.rises,
            falls: self.falls || other.falls,
            has_gaps: self.has_gaps || other.has_gaps,
            may_err: self.may_err || other.may_err,
        }
    }

    pub fn negated(self) -> Extent {
        Extent {
            signs: self.signs.times(Signs::NEGATIVE),
            rises: self.falls,
            falls: self.rises,
            ..self
        }
    }

    pub fn plus(self, other: Extent) -> Extent {
        let both = self.or(other);
        Extent {
            signs: self.signs.plus(other.signs),
            has_gaps: both.has_gaps || (both.rises && both.falls),
            ..both
        }
    }

    pub fn times(self, other: Extent) -> Extent {
        let (both, signs) = (self.or(other), self.signs.times(other.signs));
        let meets_zero = |a: Extent, b: Extent| !a.is_finite() && b.may_vanish();
        let [first, second] =
            [(self, other), (other, self)].map(|(a, b)| a.infinities().times(b.signs));
        let infinities = first.join(second);
        Extent {
            signs,
            rises: infinities.includes(Signs::POSITIVE),
            falls: infinities.includes(Signs::NEGATIVE),
            has_gaps: both.has_gaps || meets_zero(self, other) || meets_zero(other, self),
            ..both
        }
    }

    /// 1/0 has no value, and 1/inf is 0.
    pub fn reciprocal(self) -> Extent {
        let at_infinity = if self.is_finite() {
            Signs::NONE
        } else {
            Signs::ZERO
        };
        Extent {
            signs: self.signs.join(at_infinity),
            rises: false,
            falls: false,
            has_gaps: self.has_gaps || self.may_vanish(),
            ..self
        }
    }

    /// Of a power with a positive exponent. A negative base may be an error.
    pub fn raised(self) -> Extent {
        Extent {
            signs: if self.is_nonnegative() {
                self.signs
            } else {
                Signs::ANY
            },
            rises: !self.is_finite(),
            may_err: self.may_err || !self.is_nonnegative(),
            ..self
        }
    }
}

pub(super) fn of_function(function: Function, arguments: &[Extent]) -> Extent {
    let Some(any) = arguments.iter().copied().reduce(Extent::or) else {
        return Extent::UNKNOWN;
    };
    let all = |holds: fn(&Extent) -> bool| arguments.iter().all(holds);
    match function {
        // Where a root has a value, that is not negative.
        Function::Sqrt => Extent {
            signs: if any.signs == Signs::POSITIVE {
                any.signs
            } else {
                Signs::NONNEGATIVE
            },
            falls: false,
            ..any.raised()
        },
        Function::Abs => Extent {
            signs: Signs::NONNEGATIVE,
            rises: !any.is_finite(),
            falls: false,
            ..any
        },
        Function::Exp => Extent {
            signs: Signs::above_zero(!any.falls),
            falls: false,
            ..any
        },
        // The logarithm of 0 has no value.
        Function::Log => Extent {
            signs: Signs::ANY,
            falls: false,
            has_gaps: any.has_gaps || any.may_vanish(),
            may_err: any.may_err || !any.is_nonnegative(),
            ..any
        },
        Function::Min => Extent {
            rises: all(|extent| extent.rises),
            ..any
        },
        Function::Max => Extent {
            falls: all(|extent| extent.falls),
            ..any
        },
        Function::BinaryKl => Extent {
            signs: Signs::NONNEGATIVE,
            falls: false,
            has_gaps: any.has_gaps || !any.is_finite(),
            ..Extent::UNKNOWN
        },
        _ => Extent::UNKNOWN,
    }
}
