//! Laws, the named f-divergences of two of them, and the other names of a pair or of a generator.

use std::ops::RangeInclusive;

use crate::exact::Rat;
use crate::language::range::{End, Range};

/// The variable of every generator.
pub const GENERATOR_VARIABLE: &str = "x";

/// One of the two distributions that a claim ranges over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Law {
    /// The first argument of a divergence.
    P,
    /// The second, or reference, law.
    Q,
}

/// The laws that a divergence compares, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair(pub [Law; 2]);

impl Pair {
    /// That of a bare name, such as `KL`.
    pub const USUAL: Pair = Pair([Law::P, Law::Q]);

    /// That of the names inside `rev(…)`.
    pub fn swapped(self) -> Pair {
        Pair([self.0[1], self.0[0]])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Divergence {
    Tv,
    Kl,
    ReverseKl,
    Chi2,
    Hellinger,
    LeCam,
    JensenShannon,
    Alpha,
    HockeyStick,
    /// `DF(f)`.
    Custom,
}

struct DivergenceRow(Divergence, &'static str, RangeInclusive<usize>);

/// Each divergence that the rules know, with its name and its number of arguments. The prelude has
/// its generator.
const TABLE: &[DivergenceRow] = &[
    DivergenceRow(Divergence::Tv, "TV", 0..=0),
    DivergenceRow(Divergence::Kl, "KL", 0..=0),
    DivergenceRow(Divergence::ReverseKl, "RKL", 0..=0),
    DivergenceRow(Divergence::Chi2, "CHI2", 0..=0),
    DivergenceRow(Divergence::Hellinger, "H2", 0..=0),
    DivergenceRow(Divergence::LeCam, "LC", 0..=0),
    DivergenceRow(Divergence::JensenShannon, "JS", 0..=1),
    DivergenceRow(Divergence::Alpha, "ALPHA", 1..=1),
    DivergenceRow(Divergence::HockeyStick, "EGAMMA", 1..=1),
    DivergenceRow(Divergence::Custom, "DF", 1..=1),
];

impl Divergence {
    pub fn all() -> impl Iterator<Item = Divergence> {
        TABLE.iter().map(|row| row.0)
    }

    fn row(self) -> &'static DivergenceRow {
        TABLE
            .iter()
            .find(|row| row.0 == self)
            .expect("every divergence is in the table")
    }

    pub fn name(self) -> &'static str {
        self.row().1
    }

    pub fn arity(self) -> RangeInclusive<usize> {
        self.row().2.clone()
    }

    /// As for a `Function`: a name that is added after `DF` is hidden by the user's own.
    pub(crate) fn is_reserved(self) -> bool {
        self as usize <= Divergence::Custom as usize
    }

    /// The values of the argument for which the generator is convex, if not all are.
    pub fn parameter_range(self) -> Option<Range> {
        use Divergence::{
            Alpha, Chi2, Custom, Hellinger, HockeyStick, JensenShannon, Kl, LeCam, ReverseKl, Tv,
        };
        match self {
            JensenShannon => Some(Range::unit()),
            HockeyStick => Some(Range {
                lo: Some(End {
                    value: Rat::ONE,
                    closed: true,
                }),
                hi: None,
            }),
            Tv | Kl | ReverseKl | Chi2 | Hellinger | LeCam | Alpha | Custom => None,
        }
    }
}

/// What can be said of a generator that is a variable. The first argument is always its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Generic {
    /// `f(x)`.
    Value,
    /// `conjugate(f)(y)`, the supremum of xy - f(x) over x > 0.
    Conjugate,
    /// `argmax(f)(y)`, the largest x >= 0 that attains that supremum, where f(0) is a limit. It has
    /// a value if y is below `recession(f)`.
    Maximiser,
    /// `recession(f)`, the limit of f(x)/x. The conjugate is infinite above it.
    Recession,
    /// 1 if it meets condition (34), and 0 if not. It is written only as a hypothesis.
    Condition34,
}

impl Generic {
    pub fn name(self) -> &'static str {
        match self {
            Generic::Value => "f",
            Generic::Conjugate => "conjugate",
            Generic::Maximiser => "argmax",
            Generic::Recession => "recession",
            Generic::Condition34 => "condition34",
        }
    }

    /// One that is a number, and is written with its name.
    pub fn named(word: &str) -> Option<Generic> {
        [Generic::Conjugate, Generic::Maximiser, Generic::Recession]
            .into_iter()
            .find(|generic| generic.name() == word)
    }

    pub fn takes_point(self) -> bool {
        matches!(
            self,
            Generic::Value | Generic::Conjugate | Generic::Maximiser
        )
    }
}

/// The names of a pair that are not f-divergences.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OfPair {
    Renyi,
    Bhattacharyya,
    RatioMax,
    RatioMin,
    /// Its argument, with the two laws swapped.
    Reverse,
}

impl OfPair {
    pub const ALL: [OfPair; 5] = [
        OfPair::Renyi,
        OfPair::Bhattacharyya,
        OfPair::RatioMax,
        OfPair::RatioMin,
        OfPair::Reverse,
    ];

    /// Its name, and its number of arguments.
    pub(crate) fn written(self) -> (&'static str, usize) {
        match self {
            OfPair::Renyi => ("RENYI", 1),
            OfPair::Bhattacharyya => ("BC", 0),
            OfPair::RatioMax => ("RMAX", 0),
            OfPair::RatioMin => ("RMIN", 0),
            OfPair::Reverse => ("rev", 1),
        }
    }
}

/// The numbers that a generator has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OfGenerator {
    /// f''(1).
    F2,
    /// 1/(2 sqrt(f''(1))).
    Sigma,
}
