//! One point of a setting.

use rug::Rational;

use super::Shape;
use super::formula::{Scope, World};
use super::learning::Learning;
use crate::evaluate::interval::{Real, from_rug};
use crate::language::Domain;

/// Values for the variables of the domain, and the probability vectors that the shape calls for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instance<N> {
    pub variables: Vec<N>,
    pub shape: Shape,
    pub laws: Vec<Vec<N>>,
}

impl<N> Instance<N> {
    pub fn point(variables: Vec<N>) -> Instance<N> {
        Instance { variables, shape: Shape::Reals, laws: Vec::new() }
    }

    pub fn pair(variables: Vec<N>, p: Vec<N>, q: Vec<N>) -> Instance<N> {
        Instance { variables, shape: Shape::Pair(p.len()), laws: vec![p, q] }
    }

    pub fn numbers(&self) -> impl Iterator<Item = &N> {
        self.variables.iter().chain(self.laws.iter().flatten())
    }

    pub fn map<M>(&self, convert: impl Fn(&N) -> M) -> Instance<M> {
        let all = |numbers: &Vec<N>| numbers.iter().map(&convert).collect();
        Instance {
            variables: all(&self.variables),
            shape: self.shape.clone(),
            laws: self.laws.iter().map(all).collect(),
        }
    }
}

/// The numbers in [0, 1] that are stored as vectors of length 2.
pub(super) fn firsts<N: Clone>(laws: &[Vec<N>]) -> Vec<N> {
    laws.iter().map(|law| law[0].clone()).collect()
}

impl<N: Real> Instance<N> {
    /// Runs `job` in the scope of this instance.
    pub(super) fn enter<T>(&self, job: impl FnOnce(&Scope<N>) -> T) -> T {
        let (scope, laws) = (Scope::of(&self.variables), &self.laws[..]);
        match self.shape {
            Shape::Reals => job(&scope),
            Shape::Pair(_) => job(&Scope { pair: [&laws[0], &laws[1]], ..scope }),
            Shape::Net(ref graph) => {
                let (p, q) = laws.split_at(laws.len() / 2);
                job(&Scope { pair: [&graph.joint(p), &graph.joint(q)], world: World::Net(graph, [p, q]), ..scope })
            }
            Shape::Function(_) => {
                job(&Scope { pair: [&laws[0], &laws[1]], world: World::Function(&firsts(&laws[2..])), ..scope })
            }
            Shape::Trajectory { states, steps } => {
                let (graph, bit) = (Shape::chain(states, steps), vec![N::integer(1).div(&N::integer(2)); 2]);
                job(&Scope {
                    world: World::Trajectory(&graph, &graph.joint(&[&[bit], laws].concat()), &laws[1..]),
                    ..scope
                })
            }
            Shape::Learning { n, values, .. } => {
                let (algorithm, loss) = laws[3..].split_at(values.pow(n as u32));
                let loss = loss.chunks(values).map(firsts).collect();
                let learning =
                    Learning::from_table(n, [0, 1, 2].map(|law| laws[law].clone()), loss, algorithm.to_vec());
                job(&Scope { world: World::Learning(&learning), ..scope })
            }
        }
    }
}

impl Instance<Rational> {
    /// The total length of its numbers in bits.
    pub fn bits(&self) -> u32 {
        self.numbers().map(|n| n.numer().significant_bits() + n.denom().significant_bits()).sum()
    }

    /// Instances like this one, of each smaller shape.
    pub fn smaller_shapes(&self) -> Vec<Instance<Rational>> {
        let law = |(index, merge): super::shape::Recipe| {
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

    pub fn is_in(&self, domain: &Domain) -> bool {
        domain.0.iter().zip(&self.variables).all(|((_, range), value)| range.contains(&from_rug(value)))
    }
}
