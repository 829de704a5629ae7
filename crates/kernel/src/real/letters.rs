//! The part of a region that is about letters: its masses, and its sums over letters.

use super::indexed::{Indexed, Letters, Role};
use super::region::Region;
use crate::language::{Letter, Name, Range};
use crate::rejection::{Rejection, ensure};
use crate::terms::Term;

impl Region {
    pub fn indexed_as(&self, name: &str) -> Option<&Indexed> {
        self.indexed()
            .iter()
            .find(|variable| *variable.name == *name)
    }

    /// The variables of a term that are masses, entries or sums.
    pub fn indexed_in(&self, term: &Term) -> impl Iterator<Item = &Indexed> + use<'_> {
        let names = term.variables();
        self.indexed()
            .iter()
            .filter(move |variable| names.contains(&variable.name))
    }

    /// The letters that the value of a term depends on.
    pub fn letters_of(&self, term: &Term) -> Letters {
        let letters = self.indexed_in(term).flat_map(|variable| &variable.letters);
        letters.copied().collect()
    }

    /// Forgets every fact that depends on this letter, so that the letter can be varied.
    pub fn for_every(&self, letter: Letter) -> Region {
        self.released(|variable| variable.letters.contains(&letter))
    }

    /// Forgets every fact that depends on any letter, so that all letters can be varied.
    pub fn for_all_letters(&self) -> Region {
        self.released(|variable| !variable.letters.is_empty())
    }

    /// The region of the variables that are not indexed.
    pub fn parameters(&self) -> Region {
        self.without(|name| self.indexed_as(name).is_some())
    }

    /// The variable for a sum. It is a new one, unless that sum has one already.
    pub(crate) fn add_sum(
        &mut self,
        stem: &str,
        over: Letters,
        summand: Term,
        known: &Range,
    ) -> Result<Name, Rejection> {
        let mut variables = self.indexed().iter();
        if let Some(same) = variables.find(|variable| variable.as_sum() == Some((&over, &summand)))
        {
            return Ok(same.name.clone());
        }
        let name = self.fresh(stem);
        *self = self.with_sum(&name, over, summand, known)?;
        Ok(name)
    }

    /// Adds a variable for the sum of a term that is defined on `for_all_letters`. `known` holds
    /// the value of that sum.
    pub(crate) fn with_sum(
        &self,
        name: &Name,
        over: Letters,
        summand: Term,
        known: &Range,
    ) -> Result<Region, Rejection> {
        let exists = |letter: &Letter| {
            self.indexed()
                .iter()
                .any(|variable| variable.is_mass_of(*letter))
        };
        ensure(
            !over.is_empty() && over.iter().all(exists),
            Rejection::SumOverNoLetter,
        )?;

        // No alphabet is empty, so a sum of numbers of one sign has that sign.
        let signs = self.for_all_letters().sign_of_summands(&summand)?;
        self.with_indexed(Indexed {
            name: name.clone(),
            letters: &self.letters_of(&summand) - &over,
            natural: known.meet(&signs.range()),
            role: Role::Sum { over, summand },
        })
    }
}
