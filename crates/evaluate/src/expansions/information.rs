//! The tables that an entropy or an information is defined by, under one joint law.

use std::cell::RefCell;
use std::collections::BTreeMap;

use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Measure, Name, Subset};

use super::form::{DerivedRows, Expansion, one_row};
use crate::interval::{Fault, Real};

/// The most cells in the product of two marginal laws.
const MAX_CELLS: usize = 1 << 20;

/// A joint law of random variables, as a table. A row of outcomes has a value for each variable,
/// and may stand more than once.
pub struct Joint<'a, N> {
    variables: &'a [Name],
    outcomes: &'a [Vec<u32>],
    masses: Vec<N>,
    /// The groups A, B and C of the last measure, with the laws of (A,B,C), (A,C), (B,C) and C.
    last: RefCell<Option<([Subset; 3], Marginals<N>)>>,
}

type Marginals<N> = [Marginal<N>; 4];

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

impl<'a, N: Real> Joint<'a, N> {
    pub fn new(variables: &'a [Name], outcomes: &'a [Vec<u32>], masses: Vec<N>) -> Joint<'a, N> {
        Joint {
            variables,
            outcomes,
            masses,
            last: RefCell::new(None),
        }
    }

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
}

impl<N: Real> Expansion<N> for Joint<'_, N> {
    fn size(&self, _: &str) -> Option<usize> {
        None
    }

    fn table(&self, name: &str, measure: Option<&Measure>) -> DerivedRows<'_, N> {
        let groups = measure.and_then(|measure| measure.subsets(self.variables));
        let groups @ [a, b, c] = groups.ok_or(Fault::Undecided)?;

        // The tables of one measure are asked for in a row.
        let mut last = self.last.borrow_mut();
        last.take_if(|(known, _)| *known != groups);
        if last.is_none() {
            meter::charge(self.masses.len() as u64 * N::LETTER_COST)
                .map_err(|_| Fault::Undecided)?;
        }
        let marginals = || [a | b | c, a | c, b | c, c].map(|set| self.marginal(set));
        let (_, marginals) = last.get_or_insert_with(|| (groups, marginals()));

        // Outcomes that agree on A, B and C are one letter.
        let [whole, first, second, given] = &*marginals;
        let marginal = match name {
            "outcome" | "p_ABC" => whole,
            "p_AC" => first,
            "p_BC" => second,
            "p_C" => given,
            _ => {
                let [together, apart] = compared_laws(marginals).ok_or(Fault::Undecided)?;
                return one_row(if name == "together" { together } else { apart });
            }
        };
        one_row(
            whole
                .masses
                .keys()
                .map(|&row| marginal.at(row).clone())
                .collect(),
        )
    }
}

/// The two laws that I(A;B|C) compares, p(a,b,c) and p(a,c) p(b,c) / p(c), on the support of the
/// second.
fn compared_laws<N: Real>([whole, first, second, given]: &Marginals<N>) -> Option<[Vec<N>; 2]> {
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

    Some([p, q])
}
