//! Evaluates a term in sums over letters at random laws, to see whether a goal is plainly false.

use fastrand::Rng;
use pinsker_evaluate::interval::{Estimate, Real};
use pinsker_kernel::exact::{Exhausted, meter};
use pinsker_kernel::language::{Letter, Name};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Indexed, Letters, Region, Role, Signs};

use super::grid;
use super::grid::Density;
use super::probe::Probe;
use super::roots::solve;
use super::simple::float;

const SAMPLES: usize = 120;
/// No sample is taken of a region with more letters than these.
const MAX_LETTERS: usize = 3;

/// The values of all variables, at each cell: one value of every letter.
struct Sample<'a> {
    letters: &'a [Letter],
    size: usize,
    cells: Vec<Vec<Estimate>>,
}

impl Sample<'_> {
    /// The first cell that differs from this one only in some letters.
    fn first(&self, mut cell: usize, forgotten: impl Fn(Letter) -> bool) -> usize {
        for (place, &letter) in self.letters.iter().enumerate() {
            if forgotten(letter) {
                let stride = self.size.pow(place as u32);
                cell -= cell / stride % self.size * stride;
            }
        }
        cell
    }

    /// At each cell, the sum of the `values` over these letters.
    fn sums(&self, values: &[Estimate], over: &Letters) -> Vec<Estimate> {
        let first = |cell| self.first(cell, |letter| over.contains(&letter));
        let mut sums = vec![Estimate::integer(0); values.len()];
        for (cell, value) in values.iter().enumerate() {
            sums[first(cell)] = sums[first(cell)].add(value);
        }
        (0..values.len()).map(|cell| sums[first(cell)]).collect()
    }

    /// The values of a variable at each cell. `probe` is that of its summand, or of the value at
    /// which an extreme is tight.
    fn values(
        &self,
        variable: &Indexed,
        probe: Option<&Probe>,
        rng: &mut Rng,
    ) -> Result<Vec<Estimate>, Exhausted> {
        let computed = |probe: &Probe| {
            self.cells
                .iter()
                .map(|cell| probe.estimate(cell))
                .collect::<Result<Vec<_>, _>>()
        };

        // Random odds, which depend on the variable's letters alone.
        let spread = [0.3, 2.0, 2.0, 8.0][rng.usize(..4)];
        let drawn = Vec::from_iter(
            self.cells
                .iter()
                .map(|_| (spread * (2.0 * rng.f64() - 1.0)).exp()),
        );
        let drawn = (0..drawn.len())
            .map(|cell| drawn[self.first(cell, |letter| !variable.letters.contains(&letter))]);

        Ok(match (&variable.role, probe) {
            (Role::Sum { over, .. }, Some(probe)) => self.sums(&computed(probe)?, over),
            (Role::Quantity { .. }, Some(probe)) => {
                let is_largest = variable.natural.upper().is_none();
                let pick = |a: Estimate, b: Estimate| {
                    if (a.value < b.value) == is_largest {
                        b
                    } else {
                        a
                    }
                };
                Vec::from_iter(computed(probe)?.into_iter().reduce(pick)).repeat(self.cells.len())
            }
            (Role::Mass(letter), _) => {
                let weights = Vec::from_iter(drawn.map(Estimate::of));
                let totals = self.sums(&weights, &Letters::from([*letter]));
                weights
                    .iter()
                    .zip(totals)
                    .map(|(weight, total)| weight.div(&total))
                    .collect()
            }
            _ => drawn
                .map(|odds| Estimate::of(odds / (1.0 + odds)))
                .collect(),
        })
    }
}

/// A probe of the summand of a sum, or of the value at which a quantity meets its bound.
fn probe_of(variable: &Indexed, region: &Region, names: &[Name]) -> Option<Probe> {
    let term = match variable.as_sum() {
        Some((_, summand)) => summand.clone(),
        None => solve(variable.bound()?, &variable.name, region)?,
    };
    Some(Probe::new(&term, names))
}

/// Whether the `goal` is negative at a cell that is within the `bounds` and meets the `facts`.
fn fails_at(
    cell: &[Estimate],
    goal: &Probe,
    bounds: &[[Option<f64>; 2]],
    facts: &[(Probe, Signs)],
) -> Result<bool, Exhausted> {
    let is_inside = |(value, [lo, hi]): (&Estimate, &[Option<f64>; 2])| {
        lo.is_none_or(|lo| lo <= value.value) && hi.is_none_or(|hi| value.value <= hi)
    };
    let is_negative = goal.estimate(cell)?.sign().is_some_and(|sign| sign.is_lt());
    if !is_negative || !cell.iter().zip(bounds).all(is_inside) {
        return Ok(false);
    }

    for (fact, signs) in facts {
        let sign = fact.estimate(cell)?.sign();
        if !sign.is_some_and(|sign| signs.includes(Signs::of(sign))) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether the term is negative at a point of the region that comes from laws on two or three
/// letters.
pub fn fails_at_some_laws(term: &Term, region: &Region) -> Result<bool, Exhausted> {
    let is_opaque =
        |variable: &Indexed| matches!(variable.role, Role::Quantity { bound: None, .. });
    let is_clear = |term: &Term| !region.indexed_in(term).any(is_opaque);
    let letters: Letters = region
        .indexed()
        .iter()
        .flat_map(|variable| variable.letters.clone())
        .collect();
    if !is_clear(term) || letters.len() > MAX_LETTERS {
        return Ok(false);
    }

    // The parameters come first, each with a grid, and the indexed variables follow.
    let mut names = Vec::new();
    let mut axes = Vec::new();
    for (name, range) in region.ranges() {
        if region.indexed_as(name).is_none() {
            names.push(name.clone());
            axes.push(grid(range, Density::Sparse, &[]));
        }
    }
    let indexed = region.indexed();
    names.extend(indexed.iter().map(|variable| variable.name.clone()));

    let probes = Vec::from_iter(
        indexed
            .iter()
            .map(|variable| probe_of(variable, region, &names)),
    );
    // A fact that cannot be evaluated is a lemma, and holds.
    let facts = region.facts().iter().filter(|fact| is_clear(&fact.term));
    let facts = Vec::from_iter(facts.map(|fact| (Probe::new(&fact.term, &names), fact.signs)));
    let goal = Probe::new(term, &names);
    let mut bounds = Vec::new();
    for name in &names {
        let range = &region.ranges()[name];
        bounds.push([range.lower().map(float), range.upper().map(float)]);
    }

    let letters = Vec::from_iter(letters);
    let mut rng = Rng::with_seed(1);
    for round in 0..SAMPLES {
        let mut point = Vec::new();
        for axis in &axes {
            point.push(Estimate::rational(&axis[rng.usize(..axis.len())]));
        }
        point.resize(names.len(), Estimate::integer(0));
        let size = if round % 3 == 2 && letters.len() < 2 {
            3
        } else {
            2
        };
        let mut sample = Sample {
            letters: &letters,
            size,
            cells: vec![point; size.pow(letters.len() as u32)],
        };

        meter::charge((sample.cells.len() * names.len()) as u64 / 2)?;
        for (place, (variable, probe)) in indexed.iter().zip(&probes).enumerate() {
            let values = sample.values(variable, probe.as_ref(), &mut rng)?;
            for (cell, value) in sample.cells.iter_mut().zip(values) {
                cell[axes.len() + place] = value;
            }
        }

        for cell in &sample.cells {
            if fails_at(cell, &goal, &bounds, &facts)? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
