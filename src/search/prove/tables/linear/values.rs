//! The values of the candidate summands on random tables, as the rows of a linear program.

use std::collections::BTreeSet;

use pinsker_kernel::language::Name;
use pinsker_kernel::terms::Term;
use pinsker_kernel::{NamedLetter, Region, Signs};

use super::summands::Way;
use crate::search::numeric::{Samples, constraints};
use crate::search::prove::stuck::Stuck;
use crate::search::prove::tables::shapes::{
    bound_alphabets, extremes_in, generic_box, is_sum, names_of, term_at,
};

/// For each way, sample and value of the letters: a value, and the size of its summands.
pub struct Values {
    pub sizes: Vec<usize>,
    pub columns: Vec<Vec<Vec<(f64, f64)>>>,
}

impl Values {
    pub fn at(samples: &Samples, ways: &[Term], letters: &[Name]) -> Result<Values, Stuck> {
        let mut columns = Vec::new();
        for way in ways {
            columns.push(samples.values(way, letters)?);
        }
        let sizes = samples.points.iter().map(|point| point.size).collect();
        Ok(Values { sizes, columns })
    }

    pub fn extend(&mut self, more: Values) {
        self.sizes.extend(more.sizes);
        for (column, further) in self.columns.iter_mut().zip(more.columns) {
            column.extend(further);
        }
    }
}

/// The summands with each extreme equal to its term at the one letter, since a proof there knows
/// only that the term is within the extreme. `None` if they have no such extreme.
pub fn with_extremes_attained(
    region: &Region,
    ways: &[Term],
    letters: &[NamedLetter],
) -> Option<Vec<Term>> {
    let [letter] = letters else { return None };
    let mut values = Vec::new();
    for extreme in BTreeSet::from_iter(ways.iter().flat_map(|way| extremes_in(region, way))) {
        let is_free = region
            .facts()
            .iter()
            .all(|fact| !fact.term.mentions(&extreme));
        if is_free && bound_alphabets(region, &extreme) == [letter.alphabet.clone()] {
            let member = term_at(region, &extreme, &names_of(letters));
            values.push((extreme, member));
        }
    }

    let [(_, member)] = &values[..] else {
        return None;
    };
    let generic = generic_box(region, &Vec::from_iter(ways.iter().chain([member])));
    ways.iter()
        .map(|way| generic.substitute(way, &values).ok())
        .collect()
}

/// Samples that need not meet a bound on sums that stand in no summand. Such a bound can only help
/// through a multiple of its own terms.
pub fn with_fewer_conditions(region: &Region, used: &BTreeSet<Name>) -> Result<Samples, Stuck> {
    let mut conditions = constraints(region);
    conditions.retain(|(term, signs)| {
        let is_idle = |name: &Name| is_sum(region, name) && !used.contains(name);
        *signs == Signs::ZERO || !term.variables().iter().all(is_idle)
    });
    Ok(Samples::meeting(region, &conditions)?)
}

/// The samples with other values for these sums, at which the facts still hold.
pub fn loosened(region: &Region, samples: &Samples, sums: &[Name]) -> Result<Samples, Stuck> {
    let mut free = sums.to_vec();
    free.retain(|sum| region.facts().iter().all(|fact| !fact.term.mentions(sum)));
    let mut loosened = samples.detached(&free, 1.0, 1);
    if free.len() == sums.len() {
        return Ok(loosened);
    }

    let moved = samples.detached(sums, 1.5, 2);
    let mut is_kept = vec![true; moved.points.len()];
    for fact in region.facts() {
        for (is_kept, sign) in is_kept.iter_mut().zip(moved.each_sign(&fact.term)?) {
            *is_kept &= sign != Signs::NONE && fact.signs.includes(sign);
        }
    }
    let kept = moved
        .points
        .into_iter()
        .zip(is_kept)
        .filter(|(_, is_kept)| *is_kept);
    loosened.points.extend(kept.map(|(point, _)| point));
    Ok(loosened)
}

/// A way, and its values.
pub type Column<'a> = (&'a Way, &'a Vec<Vec<(f64, f64)>>);

/// One row for each sample and each value of the outer letters.
pub fn rows(columns: &[Column], sizes: &[usize], count: usize, inner: u32) -> Vec<Vec<f64>> {
    let mut rows = Vec::new();
    for (sample, &size) in sizes.iter().enumerate() {
        let length = size.pow(count as u32 - inner.count_ones());
        let mut sums = vec![(vec![0.0; columns.len()], 0.0); length];
        for lettering in 0..size.pow(count as u32) {
            let mut outer = 0;
            for place in (0..count).filter(|place| inner >> place & 1 == 0) {
                outer = outer * size + lettering / size.pow((count - 1 - place) as u32) % size;
            }
            let (row, scale) = &mut sums[outer];
            for (entry, (way, values)) in row.iter_mut().zip(columns) {
                let (value, magnitude) = values[sample][lettering];
                *entry += value / size.pow(way.absent.count_ones()) as f64;
                *scale = f64::max(*scale, magnitude);
            }
        }

        for (row, scale) in sums {
            if scale > 0.0 && scale.is_finite() {
                rows.push(Vec::from_iter(row.iter().map(|entry| entry / scale)));
            }
        }
    }
    rows
}
