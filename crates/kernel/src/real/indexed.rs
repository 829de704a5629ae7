//! Variables that stand for a mass at a letter, or for a sum over letters.
//!
//! A point of a region that has such variables comes from finite alphabets, one for each letter,
//! from tables with no zero mass, and from one value of each letter. Each variable is a function of
//! some of the letters, and a sum is no function of those that it is over.

use std::collections::BTreeSet;
use std::fmt;

use crate::language::{Letter, Name, Range};
use crate::terms::Term;

pub type Letters = BTreeSet<Letter>;

/// A variable of a region that stands for a mass, a function of letters, or a sum over letters.
#[derive(Clone, Debug, PartialEq)]
pub struct Indexed {
    pub name: Name,
    /// The letters that the variable's value depends on.
    pub letters: Letters,
    /// A range that holds the value at every letter.
    pub natural: Range,
    pub role: Role,
}

/// What an indexed variable stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    /// A probability mass, which sums to 1 over this letter.
    Mass(Letter),
    /// A value of which only the range is known.
    Entry,
    /// A sum over letters, whose summand is defined at every letter.
    Sum { over: Letters, summand: Term },
}

impl Indexed {
    pub fn is_mass_of(&self, letter: Letter) -> bool {
        matches!(self.role, Role::Mass(over) if over == letter)
    }

    pub fn as_sum(&self) -> Option<(&Letters, &Term)> {
        match &self.role {
            Role::Sum { over, summand } => Some((over, summand)),
            Role::Mass(_) | Role::Entry => None,
        }
    }
}

/// What the variable stands for. Certificates state this.
impl fmt::Display for Indexed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let listed = |letters: &Letters| {
            let letters: Vec<String> = letters.iter().map(Letter::to_string).collect();
            letters.join(",")
        };
        let Indexed { name, letters, .. } = self;
        match &self.role {
            Role::Mass(letter) => match letters - &Letters::from([*letter]) {
                given if given.is_empty() => write!(f, "{name} is the mass of {letter}"),
                given => write!(f, "{name} is the mass of {letter} given {}", listed(&given)),
            },
            Role::Entry if letters.is_empty() => write!(f, "{name} is the sum so far"),
            Role::Entry => write!(f, "{name} is a function of {}", listed(letters)),
            Role::Sum { over, summand } => {
                write!(f, "{name} is the sum over {} of {summand}", listed(over))
            }
        }
    }
}
