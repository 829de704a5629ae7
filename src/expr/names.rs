//! The built-in names: spelling, number of arguments, and the setting that each needs.

use std::ops::RangeInclusive;

use super::{Divergence, Setting};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    E,
    Pi,
    Log,
    Exp,
    Sqrt,
    Abs,
    Min,
    Max,
    Erf,
    LambertW0,
    LambertWm1,
    BinaryEntropy,
    BinaryKl,
    /// f''(1) of a generator.
    F2,
    /// 1/(2 sqrt(f''(1))) of a generator.
    Sigma,
    Divergence(Divergence),
    Renyi,
    Bhattacharyya,
    RatioMax,
    RatioMin,
    Reverse,
    Families,
}
use Function as F;

const MANY: usize = usize::MAX;

const NAMES: &[(&str, Function, RangeInclusive<usize>)] = &[
    ("e", F::E, 0..=0),
    ("pi", F::Pi, 0..=0),
    ("log", F::Log, 1..=1),
    ("exp", F::Exp, 1..=1),
    ("sqrt", F::Sqrt, 1..=1),
    ("abs", F::Abs, 1..=1),
    ("min", F::Min, 2..=MANY),
    ("max", F::Max, 2..=MANY),
    ("erf", F::Erf, 1..=1),
    ("lambertw", F::LambertW0, 1..=1),
    ("lambertwm1", F::LambertWm1, 1..=1),
    ("h", F::BinaryEntropy, 1..=1),
    ("kl", F::BinaryKl, 2..=2),
    ("f2", F::F2, 1..=1),
    ("sigma", F::Sigma, 1..=1),
    ("TV", F::Divergence(Divergence::Tv), 0..=0),
    ("KL", F::Divergence(Divergence::Kl), 0..=0),
    ("RKL", F::Divergence(Divergence::ReverseKl), 0..=0),
    ("CHI2", F::Divergence(Divergence::Chi2), 0..=0),
    ("H2", F::Divergence(Divergence::Hellinger), 0..=0),
    ("LC", F::Divergence(Divergence::LeCam), 0..=0),
    ("JS", F::Divergence(Divergence::JensenShannon), 0..=1),
    ("ALPHA", F::Divergence(Divergence::Alpha), 1..=1),
    ("EGAMMA", F::Divergence(Divergence::HockeyStick), 1..=1),
    ("DF", F::Divergence(Divergence::Custom), 1..=1),
    ("RENYI", F::Renyi, 1..=1),
    ("BC", F::Bhattacharyya, 0..=0),
    ("RMAX", F::RatioMax, 0..=0),
    ("RMIN", F::RatioMin, 0..=0),
    ("rev", F::Reverse, 1..=1),
    ("families", F::Families, 1..=1),
];

impl Function {
    pub fn named(name: &str) -> Option<Function> {
        NAMES.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    pub fn all_names() -> impl Iterator<Item = &'static str> {
        NAMES.iter().map(|entry| entry.0)
    }

    fn entry(self) -> &'static (&'static str, Function, RangeInclusive<usize>) {
        NAMES.iter().find(|entry| entry.1 == self).expect("every function is in the table")
    }

    pub fn name(self) -> &'static str {
        self.entry().0
    }

    pub fn arity(self) -> RangeInclusive<usize> {
        self.entry().2.clone()
    }

    /// Whether the argument is a generator, with `x` bound.
    pub fn takes_generator(self) -> bool {
        matches!(self, F::F2 | F::Sigma | F::Divergence(Divergence::Custom))
    }

    /// The least setting that gives the name a value.
    pub fn setting(self) -> Setting {
        match self {
            F::Divergence(_) | F::Renyi | F::Bhattacharyya | F::RatioMax | F::RatioMin | F::Reverse => Setting::Pair,
            F::Families => Setting::BayesNet,
            _ => Setting::Reals,
        }
    }

    /// The richest setting whose names may appear in the arguments.
    pub fn argument_setting(self) -> Setting {
        match self {
            F::F2 | F::Sigma | F::Divergence(_) | F::Renyi => Setting::Reals,
            F::Families => Setting::Pair,
            _ => Setting::BayesNet,
        }
    }
}
