//! The letters of two aligned distributions, whose masses are made one at a time, so that
//! memory does not grow with them.

use foldhash::HashMap;
use rug::Rational;

use super::distribution::Distribution;
use crate::interval::Certified;

/// Letters with the same two masses are merged, which changes no divergence and no ratio p/q.
pub struct MergedLetters<'a> {
    laws: [&'a Distribution; 2],
    /// One letter of each kind, and the number that are like it.
    kinds: Vec<(u32, u32)>,
    /// The masses of two more letters, the first of which only P has, and the second only Q.
    unshared: Option<[Rational; 2]>,
}

impl<'a> MergedLetters<'a> {
    pub fn new(laws: [&'a Distribution; 2]) -> MergedLetters<'a> {
        MergedLetters::among(laws, 0..laws[0].len() as u32)
    }

    /// The kinds of these letters alone.
    pub fn among(
        laws: [&'a Distribution; 2],
        letters: impl IntoIterator<Item = u32>,
    ) -> MergedLetters<'a> {
        MergedLetters::merged(laws, letters, usize::MAX).expect("there is no limit on the kinds")
    }

    /// All the letters, if they are of at most so many kinds.
    pub fn few(laws: [&'a Distribution; 2], max_kinds: usize) -> Option<MergedLetters<'a>> {
        MergedLetters::merged(laws, 0..laws[0].len() as u32, max_kinds)
    }

    fn merged(
        laws: [&'a Distribution; 2],
        letters: impl IntoIterator<Item = u32>,
        max_kinds: usize,
    ) -> Option<MergedLetters<'a>> {
        let (mut places, mut kinds) = (HashMap::default(), Vec::new());
        for letter in letters {
            let weights = laws.map(|law| law.weights().get(letter as usize));
            let kind = *places.entry(weights).or_insert_with(|| {
                kinds.push((letter, 0));
                kinds.len() - 1
            });
            kinds[kind].1 += 1;
            (kinds.len() <= max_kinds).then_some(())?;
        }
        Some(MergedLetters {
            laws,
            kinds,
            unshared: None,
        })
    }

    pub fn with_unshared(self, masses: &[Rational; 2]) -> MergedLetters<'a> {
        MergedLetters {
            unshared: Some(masses.clone()),
            ..self
        }
    }

    pub fn len(&self) -> usize {
        self.kinds.len() + self.unshared.iter().flatten().count()
    }

    /// The mass of a letter under P, which is the law 0, or under Q.
    pub fn mass(&self, law: usize, letter: usize) -> Certified {
        Certified::Exact(match (self.kinds.get(letter), &self.unshared) {
            (Some(&(first, count)), _) => self.laws[law].mass(first as usize) * count,
            (None, Some(masses)) if letter - self.kinds.len() == law => masses[law].clone(),
            (None, _) => Rational::new(),
        })
    }
}
