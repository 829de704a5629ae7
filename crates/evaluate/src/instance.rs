//! One point of a setting.

use pinsker_kernel::language::{Domain, Signature};
use rug::Rational;

use crate::files::total;
use crate::interval::{Real, from_rug};
use crate::objects::{PairShape, Reals, Recipe, Shape};
use crate::scope::Environment;

/// Values for the variables of the domain, and the probability vectors that the shape calls for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instance<N> {
    pub variables: Vec<N>,
    pub shape: Shape,
    pub laws: Vec<Vec<N>>,
}

impl<N> Instance<N> {
    pub fn point(variables: Vec<N>) -> Instance<N> {
        Instance {
            variables,
            shape: Shape::Reals(Reals),
            laws: Vec::new(),
        }
    }

    pub fn pair(variables: Vec<N>, p: Vec<N>, q: Vec<N>) -> Instance<N> {
        Instance {
            variables,
            shape: Shape::Pair(PairShape { letters: p.len() }),
            laws: vec![p, q],
        }
    }

    pub fn numbers(&self) -> impl Iterator<Item = &N> {
        self.variables.iter().chain(self.laws.iter().flatten())
    }

    /// Converts the numbers, in the order of `numbers`.
    pub fn map<M>(&self, mut convert: impl FnMut(&N) -> M) -> Instance<M> {
        let mut all = |numbers: &Vec<N>| numbers.iter().map(&mut convert).collect();
        Instance {
            variables: all(&self.variables),
            shape: self.shape.clone(),
            laws: self.laws.iter().map(all).collect(),
        }
    }
}

impl<N: Real> Instance<N> {
    /// Runs `job` in the scope of this instance.
    pub(super) fn enter<T>(&self, job: impl FnOnce(&Environment<N>) -> T) -> T {
        self.shape
            .enter(&self.laws, &Environment::of(&self.variables), job)
    }
}

impl Instance<Rational> {
    /// The total length of the instance's numbers, in bits.
    pub fn bits(&self) -> u32 {
        self.numbers()
            .map(|n| n.numer().significant_bits() + n.denom().significant_bits())
            .sum()
    }

    /// Instances like this one, of each smaller shape.
    pub fn smaller_shapes(&self) -> Vec<Instance<Rational>> {
        let law = |(index, merge): Recipe| {
            let mut law = self.laws[index].clone();
            if let Some((kept, gone)) = merge {
                law[kept] = law[kept].clone() + &law[gone];
                law.remove(gone);
            }
            law
        };
        let instance = |(shape, recipes): (Shape, Vec<_>)| Instance {
            variables: self.variables.clone(),
            shape,
            laws: recipes.into_iter().map(law).collect(),
        };
        self.shape.smaller().into_iter().map(instance).collect()
    }

    /// Whether the instance is one that the statement ranges over: its vectors have the right
    /// lengths, and are laws.
    pub fn is_of(&self, signature: &Signature) -> bool {
        let is_law =
            |law: &Vec<Rational>| !law.iter().any(Rational::is_negative) && total(law) == 1;
        self.shape.fits(signature)
            && self.laws.iter().map(Vec::len).eq(self.shape.law_sizes())
            && self.laws.iter().all(is_law)
    }

    pub fn is_in(&self, domain: &Domain) -> bool {
        domain.ranges.len() == self.variables.len()
            && domain
                .ranges
                .iter()
                .zip(&self.variables)
                .all(|((_, range), value)| range.contains(&from_rug(value)))
    }
}
