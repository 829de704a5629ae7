//! Entropy and information under one joint law.

use std::collections::BTreeMap;

use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Measure, Name, Subset};

use crate::interval::{Real, Value};

/// The most cells in the product of two marginal laws.
const MAX_CELLS: usize = 1 << 20;

/// A joint law of random variables, as a table. A row of outcomes has a value for each variable,
/// and may stand more than once.
pub struct Joint<'a, N> {
    pub variables: &'a [Name],
    pub outcomes: &'a [Vec<u32>],
    pub masses: Vec<N>,
}

/// A marginal law: for each row, the first that agrees with it; and for these, their masses.
struct Marginal<N> {
    class: Vec<usize>,
    masses: BTreeMap<usize, N>,
}

impl<N> Marginal<N> {
    fn at(&self, row: usize) -> &N {
        &self.masses[&self.class[row]]
    }
}

impl<N: Real> Joint<'_, N> {
    fn marginal(&self, set: Subset) -> Marginal<N> {
        let key = |row: usize| {
            let values = self.outcomes[row].iter().enumerate();
            values.filter(move |(place, _)| set >> place & 1 == 1)
        };
        let mut rows =
            Vec::from_iter((0..self.masses.len()).filter(|&row| !self.masses[row].is_zero()));
        rows.sort_by(|&a, &b| key(a).cmp(key(b)));

        let mut marginal = Marginal {
            class: vec![0; self.masses.len()],
            masses: BTreeMap::new(),
        };
        for alike in rows.chunk_by(|&a, &b| key(a).eq(key(b))) {
            let mass = alike
                .iter()
                .fold(N::integer(0), |sum, &row| sum.add(&self.masses[row]));
            alike.iter().for_each(|&row| marginal.class[row] = alike[0]);
            marginal.masses.insert(alike[0], mass);
        }
        marginal
    }

    /// The marginal laws of (A,B,C), (A,C), (B,C) and C, for I(A;B|C).
    fn marginals(&self, measure: &Measure) -> Option<[Marginal<N>; 4]> {
        meter::charge(self.masses.len() as u64 * N::LETTER_COST).ok()?;
        let [a, b, c] = measure.subsets(self.variables)?;
        Some([a | b | c, a | c, b | c, c].map(|set| self.marginal(set)))
    }

    /// The masses of the joint law, each with its ratio to the law under which the two groups are
    /// conditionally independent. Where they are so, each ratio is exactly 1.
    pub fn densities(&self, measure: &Measure) -> Option<Vec<[N; 2]>> {
        let [whole, first, second, given] = self.marginals(measure)?;
        let density = |(&row, mass): (&usize, &N)| {
            let ratio = mass
                .mul(given.at(row))
                .div(&first.at(row).mul(second.at(row)));
            [mass.clone(), ratio]
        };
        Some(whole.masses.iter().map(density).collect())
    }

    /// I(A;B|C), the sum of p(a,b,c) log(p(a,b,c) p(c) / (p(a,c) p(b,c))).
    pub fn shannon(&self, measure: &Measure) -> Option<Value<N>> {
        let term = |[mass, ratio]: [N; 2]| Value::Finite(mass) * Value::Finite(ratio).log();
        Some(self.densities(measure)?.into_iter().map(term).sum())
    }

    /// The two laws that I(A;B|C) compares, p(a,b,c) and p(a,c) p(b,c) / p(c), on the support of
    /// the second.
    pub fn laws(&self, measure: &Measure) -> Option<[Vec<N>; 2]> {
        let [whole, first, second, given] = self.marginals(measure)?;
        let cell = |(&row, mass)| ((first.class[row], second.class[row]), mass);
        let joint: BTreeMap<(usize, usize), &N> = whole.masses.iter().map(cell).collect();
        let mut partners: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for &row in second.masses.keys() {
            partners.entry(given.class[row]).or_default().push(row);
        }

        let (mut p, mut q) = (Vec::new(), Vec::new());
        for (&row, mass) in &first.masses {
            for &other in &partners[&given.class[row]] {
                p.push(
                    joint
                        .get(&(row, other))
                        .map_or(N::integer(0), |&cell| cell.clone()),
                );
                q.push(mass.mul(second.at(other)).div(given.at(row)));
            }
            (p.len() <= MAX_CELLS).then_some(())?;
        }

        meter::charge(p.len() as u64 * N::LETTER_COST)
            .ok()
            .map(|()| [p, q])
    }
}
