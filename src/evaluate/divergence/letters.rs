//! The letters of two aligned distributions, a block at a time, so that memory does not grow with
//! them.

use std::collections::HashMap;

use super::Distribution;
use crate::evaluate::interval::Certified;

const BLOCK: usize = 1 << 14;

/// Letters with the same two masses are merged, which changes no divergence and no ratio p/q.
pub struct Letters<'a> {
    laws: [&'a Distribution; 2],
    /// One letter of each kind, and the number that are like it.
    kinds: Vec<(u32, u32)>,
}

impl<'a> Letters<'a> {
    pub fn new(laws: [&'a Distribution; 2]) -> Letters<'a> {
        let (mut places, mut kinds) = (HashMap::new(), Vec::new());
        for (letter, weights) in (0..).zip(laws[0].law.weights.iter().zip(&laws[1].law.weights)) {
            let kind = *places.entry(weights).or_insert_with(|| {
                kinds.push((letter, 0));
                kinds.len() - 1
            });
            kinds[kind].1 += 1;
        }
        Letters { laws, kinds }
    }

    /// The masses of P and of Q in one block. `None` past the last.
    pub fn block(&self, index: usize) -> Option<[Vec<Certified>; 2]> {
        let kinds = self.kinds.chunks(BLOCK).nth(index)?;
        Some(self.laws.map(|law| {
            kinds
                .iter()
                .map(|&(letter, count)| Certified::Exact(law.law.mass(letter as usize) * count))
                .collect()
        }))
    }
}
