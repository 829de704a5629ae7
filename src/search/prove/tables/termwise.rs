//! Proves a goal term by term: writes it as one sum whose summand is nonnegative.
//!
//! Each part of the goal can be written as a sum in several ways, and sums that are known to be 0
//! may be added. A linear program picks the weights, so that the summand is nonnegative on random
//! tables. Where no summand in all the letters is, some letters are summed first.

use pinsker_kernel::language::Name;
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, NamedLetter, Part, Region, Signs, Step, SymbolRole};

use super::shapes::{is_sum, names_of, new_letters, sums_in};
use super::summands::{Opening, Piece, Summation, parts};
use super::weights::{Total, Weighing};
use crate::budget::HALF;
use crate::search::numeric::{Samples, constraints};
use crate::search::prove::search::{Search, attempt};
use crate::search::prove::stuck::{Found, Stuck};

const MAX_LETTERS: usize = 4;
const MAX_COLUMNS: usize = 150;
const MAX_MULTIPLIERS: usize = 5;

/// Summands that are weighed together.
struct Group {
    total: Total,
    summands: Vec<Term>,
}

/// The candidates for a summand, with their values on the samples.
struct Candidates {
    letters: Vec<NamedLetter>,
    groups: Vec<Group>,
    /// The size of each sample, and the values of each summand at it.
    sizes: Vec<usize>,
    values: Vec<Vec<Vec<(f64, f64)>>>,
}

pub fn term_by_term(search: &Search, goal: &Goal, samples: &Samples) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut failure = Stuck::at(goal);

    let mut all: Vec<Candidates> = Vec::new();
    for how in [Opening::OneFactor, Opening::Tangent, Opening::AllFactors] {
        if how == Opening::OneFactor || !is_linear(region, term) {
            all.extend(Candidates::of(goal, samples, how)?);
        }
    }

    let most = all.iter().map(|candidates| candidates.letters.len()).max();
    for summed_first in 0..most.unwrap_or(0) as u32 {
        for candidates in &all {
            let count = candidates.letters.len();
            for inner in (0..(1u32 << count) - 1).filter(|set| set.count_ones() == summed_first) {
                if let Some(step) = candidates.step(inner)? {
                    attempt!(failure, HALF, search.by(goal, step));
                }
            }
        }
    }
    Err(failure)
}

/// Whether no sum of the term is multiplied by another, or stands in a function.
fn is_linear(region: &Region, term: &Term) -> bool {
    sums_in(region, term).iter().all(|sum| {
        let slope = term.linear_in(sum).map(|(slope, _)| slope);
        slope.is_some_and(|slope| sums_in(region, &slope).is_empty())
    })
}

/// The conditions of the region that are linear in its sums, as nonnegative terms.
fn linear_facts(region: &Region) -> Vec<Term> {
    let mut facts = Vec::new();
    for (term, signs) in constraints(region) {
        // That a sum is 0 or positive is a case, and the kernel draws its consequences.
        if term.as_variable().is_some()
            || sums_in(region, &term).is_empty()
            || !is_linear(region, &term)
        {
            continue;
        }
        if Signs::NONNEGATIVE.includes(signs) {
            facts.push(term.clone());
        }
        if Signs::NONPOSITIVE.includes(signs) {
            facts.push(-term);
        }
    }
    facts
}

/// As many letters of each alphabet as any piece needs.
fn alphabets_for<'a>(region: &Region, pieces: impl Iterator<Item = &'a Piece>) -> Vec<Name> {
    let mut alphabets: Vec<Name> = Vec::new();
    for piece in pieces {
        let mut spare = alphabets.clone();
        for alphabet in piece.alphabets(region) {
            match spare.iter().position(|known| *known == alphabet) {
                Some(place) => drop(spare.remove(place)),
                None => alphabets.push(alphabet),
            }
        }
    }
    alphabets
}

impl Candidates {
    fn of(goal: &Goal, samples: &Samples, how: Opening) -> Result<Option<Candidates>, Stuck> {
        let (region, term) = (&goal.region, goal.as_sign()?.0);
        let of_goal = parts(region, term, how)?;
        let alphabets = alphabets_for(region, of_goal.iter().flatten());
        if alphabets.is_empty() || alphabets.len() > MAX_LETTERS {
            return Ok(None);
        }

        let facts = linear_facts(region);
        let terms = Vec::from_iter(facts.iter().chain([term]));
        let summation = Summation::new(region, new_letters(region, &alphabets), &terms, samples)?;
        let Some(mut groups) = groups_of(&summation, region, &of_goal, Total::One)? else {
            return Ok(None);
        };
        for (index, fact) in facts.iter().enumerate() {
            let of_fact = parts(region, &-fact, Opening::OneFactor)?;
            groups.extend(
                groups_of(&summation, region, &of_fact, Total::Multiple(index))?
                    .into_iter()
                    .flatten(),
            );
        }
        let columns: usize = groups.iter().map(|group| group.summands.len()).sum();
        let zeros = zero_sums(&summation, region, term, &groups)?;
        for summand in zeros.into_iter().take(MAX_COLUMNS.saturating_sub(columns)) {
            groups.push(Group {
                total: Total::Any,
                summands: vec![summand],
            });
        }

        // A sum about which there is a fact keeps its value, so that the fact still holds.
        let mut free = sums_in(region, term);
        free.retain(|sum| region.facts().iter().all(|fact| !fact.term.mentions(sum)));
        let samples = samples.detached(&free);
        let names = names_of(&summation.letters);
        let mut values = Vec::new();
        for summand in groups.iter().flat_map(|group| &group.summands) {
            values.push(samples.values(summand, &names)?);
        }

        Ok(Some(Candidates {
            letters: summation.letters,
            groups,
            sizes: samples.points.iter().map(|point| point.size).collect(),
            values,
        }))
    }

    /// The step with a nonnegative summand, if the samples show one. `inner` has a bit for each
    /// letter that is summed first.
    fn step(&self, inner: u32) -> Result<Option<Step>, Stuck> {
        let groups = self
            .groups
            .iter()
            .map(|group| (group.total, group.summands.len()));
        let weighing = Weighing {
            groups: groups.collect(),
            rows: self.rows(inner),
        };
        let Some(weights) = weighing.solve()? else {
            return Ok(None);
        };

        let summands = self.groups.iter().flat_map(|group| &group.summands);
        let summand: Term = summands
            .zip(&weights)
            .map(|(way, weight)| way.scaled(weight))
            .sum();
        let (mut letters, mut over) = (Vec::new(), Vec::new());
        for (place, letter) in self.letters.iter().enumerate() {
            let side = if inner >> place & 1 == 1 {
                &mut over
            } else {
                &mut letters
            };
            side.push(letter.clone());
        }

        let term = summand.written();
        Ok((!summand.is_empty()).then(|| Step::Termwise {
            letters,
            parts: vec![Part { over, term }],
            at: None,
        }))
    }

    /// One row for each sample and each value of the outer letters.
    fn rows(&self, inner: u32) -> Vec<Vec<f64>> {
        let count = self.letters.len();
        let mut rows = Vec::new();
        for (sample, &size) in self.sizes.iter().enumerate() {
            let length = size.pow(count as u32 - inner.count_ones());
            let mut sums = vec![(vec![0.0; self.values.len()], 0.0); length];
            for lettering in 0..size.pow(count as u32) {
                let mut outer = 0;
                for place in (0..count).filter(|place| inner >> place & 1 == 0) {
                    outer = outer * size + lettering / size.pow((count - 1 - place) as u32) % size;
                }
                let (row, scale) = &mut sums[outer];
                for (entry, column) in row.iter_mut().zip(&self.values) {
                    let (value, size) = column[sample][lettering];
                    (*entry, *scale) = (*entry + value, f64::max(*scale, size));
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
}

/// The ways to write each part. One that has none is left out of the sum, if it is nonnegative.
fn groups_of(
    summation: &Summation,
    region: &Region,
    parts: &[Vec<Piece>],
    total: Total,
) -> Result<Option<Vec<Group>>, Stuck> {
    let mut groups = Vec::new();
    for part in parts {
        let mut summands = Vec::new();
        for piece in part {
            summands.extend(summation.ways(piece)?);
        }

        let is_spare = part[0].opened.is_empty() && region.is_nonpositive(&-&part[0].coefficient);
        match summands.is_empty() {
            true if is_spare => {}
            true => return Ok(None),
            false => groups.push(Group { total, summands }),
        }
    }
    Ok(Some(groups))
}

/// Summands whose sum is 0: differences of two laws, and deviations from a mean. Each is multiplied
/// by 1, and by each variable that the other summands are written in.
fn zero_sums(
    summation: &Summation,
    region: &Region,
    term: &Term,
    groups: &[Group],
) -> Result<Vec<Term>, Stuck> {
    let symbols = region.symbols();
    let laws = summation.laws(&names_of(&summation.letters))?;
    let mut zeros = Vec::from_iter(laws.iter().skip(1).map(|law| law - &laws[0]));

    let mut constants: Vec<Name> = Vec::new();
    for summand in groups
        .iter()
        .flat_map(|group| &group.summands)
        .chain([term])
    {
        for name in summand.variables() {
            let is_free = !symbols.depends_on(&Term::var(&name), &summation.letters);
            let is_in_summand = summand != term || !is_sum(region, &name);
            if is_free && is_in_summand && !constants.contains(&name) {
                constants.push(name);
            }
        }
    }

    for name in &constants {
        if matches!(symbols.role(name), Some(SymbolRole::Moment { .. })) && !term.mentions(name) {
            let (coefficient, opened) = (Term::one(), vec![name.clone()]);
            let ways = summation.ways(&Piece {
                coefficient,
                opened,
            })?;
            for (way, law) in ways
                .iter()
                .take(1)
                .flat_map(|way| laws.iter().map(move |law| (way, law)))
            {
                zeros.push(way - law.times(&Term::var(name))?);
            }
        }
    }

    let mut multiples = zeros.clone();
    for name in constants.iter().take(MAX_MULTIPLIERS) {
        for zero in &zeros {
            multiples.push(zero.times(&Term::var(name))?);
        }
    }
    Ok(multiples)
}
