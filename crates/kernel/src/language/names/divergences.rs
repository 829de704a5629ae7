//! Laws, the named f-divergences of two of them, and the other names of a pair or of a generator.

use crate::language::prelude::{self, Entry};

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

/// An f-divergence of the prelude: `DF`, or an entry that is defined by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Divergence(&'static str);

impl Divergence {
    /// `DF(f)`.
    pub const CUSTOM: Divergence = Divergence("DF");
    /// The one that an information without a divergence has.
    pub const KL: Divergence = Divergence("KL");

    /// The prelude must have this name.
    pub const fn new(name: &'static str) -> Divergence {
        Divergence(name)
    }

    pub fn all() -> impl Iterator<Item = Divergence> {
        let named = of_two_laws().filter(|entry| is_f_divergence(entry));
        named.map(|entry| Divergence(entry.name))
    }

    pub fn name(self) -> &'static str {
        self.0
    }
}

fn of_two_laws() -> impl Iterator<Item = &'static Entry> {
    prelude::built_in().filter(|entry| entry.section.title == "Divergences")
}

fn is_f_divergence(entry: &Entry) -> bool {
    let has_generator = |body: &String| body.contains("DF(");
    entry.name == Divergence::CUSTOM.0 || entry.body.as_ref().is_some_and(has_generator)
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
pub struct OfPair(&'static str);

impl OfPair {
    /// Its argument, with the two laws swapped.
    pub const REVERSE: OfPair = OfPair("rev");

    /// The prelude must have this name.
    pub const fn new(name: &'static str) -> OfPair {
        OfPair(name)
    }

    pub fn all() -> impl Iterator<Item = OfPair> {
        let named = of_two_laws().filter(|entry| !is_f_divergence(entry));
        named.map(|entry| OfPair(entry.name))
    }

    pub fn name(self) -> &'static str {
        self.0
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
