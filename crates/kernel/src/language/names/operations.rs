//! The names of laws, channels, families and random variables, and what can be done with laws.

use crate::exact::Rat;
use crate::language::range::Range;

/// The operations that make a law, or take one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OfLaws {
    /// Of a name: that law.
    Named,
    /// Of a channel's name and a law: the law of the output.
    Through,
    /// Of real parameters: a law.
    Family(Family),
    /// Of a name of a pair, such as `KL`, and two laws: its value for these.
    Between,
    /// Of a law: its entropy.
    Entropy,
}

impl OfLaws {
    pub fn gives_law(self) -> bool {
        matches!(self, OfLaws::Named | OfLaws::Through | OfLaws::Family(_))
    }
}

fn is_among(word: &str, letters: &str) -> bool {
    matches!(word.as_bytes(), [first] | [first, b'0'..=b'9'] if letters.as_bytes().contains(first))
}

pub fn is_law_name(word: &str) -> bool {
    is_among(word, "PQR")
}

pub fn is_channel_name(word: &str) -> bool {
    is_among(word, "K")
}

/// A capital letter, with optional digits.
pub fn is_random_variable(word: &str) -> bool {
    matches!(word.as_bytes(), [b'A'..=b'Z', digits @ ..] if digits.iter().all(u8::is_ascii_digit))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    /// The masses 1-p and p.
    Bernoulli,
    /// With its mean and its variance.
    Normal,
    Poisson,
}

impl Family {
    pub const ALL: [Family; 3] = [Family::Bernoulli, Family::Normal, Family::Poisson];

    pub fn name(self) -> &'static str {
        match self {
            Family::Bernoulli => "Ber",
            Family::Normal => "Normal",
            Family::Poisson => "Poisson",
        }
    }

    pub fn named(name: &str) -> Option<Family> {
        Family::ALL.into_iter().find(|family| family.name() == name)
    }

    /// The values that each parameter may take.
    pub fn ranges(self) -> Vec<Range> {
        match self {
            Family::Bernoulli => vec![Range::closed(Rat::ZERO, Rat::ONE)],
            Family::Normal => vec![Range::default(), Range::positive()],
            Family::Poisson => vec![Range::positive()],
        }
    }
}
