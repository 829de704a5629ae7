//! Proves a goal term by term: writes it as one sum whose summand is nonnegative.
//!
//! Each part of the goal can be written as a sum in several ways, and sums that are known to be 0
//! may be added. A linear program picks the weights, so that the summand is nonnegative on random
//! tables. Where no summand in all the letters is, some letters are summed first.

use std::collections::{BTreeMap, BTreeSet};

use pinsker_kernel::Zeros;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::Name;
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, NamedLetter, Part, Region, Signs, Step, SymbolRole};

use super::summands::{Opening, Piece, Summation, Way, parts};
use super::values::{
    Column, Values, loosened, rows, with_extremes_attained, with_fewer_conditions,
};
use super::weights::{Total, Weighing};
use super::zeros::zero_sums;
use crate::budget::{HALF, MOST};
use crate::search::numeric::{Samples, constraints};
use crate::search::prove::search::{Search, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::tables::shapes::{in_moments, names_of, new_letters, sums_in};

const MAX_LETTERS: usize = 4;
const MAX_COLUMNS: usize = 150;
const MAX_ADDED_POINTS: usize = 8;

/// Summands that are weighed together.
struct Group {
    total: Total,
    ways: Vec<Way>,
    /// Whether the part is nonnegative, and so may be left out of the sum.
    is_spare: bool,
}

/// The candidates for a summand.
struct Candidates {
    letters: Vec<NamedLetter>,
    groups: Vec<Group>,
    samples: Samples,
    values: Values,
}

/// What a summand may rely on, to be nonnegative.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sums {
    /// Nothing about the sums that stand in it, so the methods for real numbers can finish.
    AreAnyNumbers,
    /// What those sums are, so that the search over sums must go on at the new letters.
    HaveTheirValues,
}

/// Tries the sums as they are written, and in their normal form. A summand in all the letters comes
/// before one with inner sums.
pub fn term_by_term(search: &Search, goal: &Goal, samples: &Samples, sums: Sums) -> Found {
    let openings = [Opening::OneFactor, Opening::Tangent, Opening::AllFactors];
    by_openings(search, goal, samples, sums, &openings)
}

pub fn by_openings(
    search: &Search,
    goal: &Goal,
    samples: &Samples,
    sums: Sums,
    openings: &[Opening],
) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut failure = Stuck::at(goal);
    let mut forms = vec![term.clone(), in_moments(region, term)?.as_sign()?.0.clone()];
    forms.extend(with_tangents_of_squares(region, &forms[1])?);
    forms.dedup();

    let mut all: Vec<Candidates> = Vec::new();
    let mut tried: Vec<Step> = Vec::new();
    let mut try_with = |candidates: &Candidates, inner: u32| -> Found {
        let step = candidates.step(inner)?;
        let step = step
            .filter(|step| !tried.contains(step))
            .ok_or_else(Stuck::default)?;
        tried.push(step.clone());
        search.by_then(goal, step, &|_, subgoal| {
            let is_at_letter = subgoal.region.letters().len() > region.letters().len();
            if subgoal == goal {
                Err(Stuck::at(goal))
            } else if is_at_letter && inner == 0 && sums == Sums::AreAnyNumbers {
                nested(&search.leaves, 1, || search.prove_screened(subgoal))
            } else {
                search.prove_screened(subgoal)
            }
        })
    };

    for &how in openings {
        for form in &forms {
            if (how == Opening::OneFactor || !is_linear(region, form))
                && let Some(candidates) = Candidates::of(region, form, samples, how, sums)?
            {
                attempt!(
                    failure,
                    if sums == Sums::AreAnyNumbers {
                        MOST
                    } else {
                        HALF
                    },
                    try_with(&candidates, 0)
                );
                all.push(candidates);
            }
        }
    }

    for summed_first in 1..MAX_LETTERS as u32 {
        for candidates in &all {
            let count = candidates.letters.len();
            for inner in (0..(1u32 << count) - 1).filter(|set| set.count_ones() == summed_first) {
                attempt!(failure, HALF, try_with(candidates, inner));
            }
        }
    }
    Err(failure)
}

/// The term with 2ST - T² for S², where it has the squares of two sums with opposite signs. So a
/// variance is at most the mean square about another mean.
fn with_tangents_of_squares(region: &Region, term: &Term) -> Result<Option<Term>, Stuck> {
    let (mut rising, mut falling) = (None, None);
    for sum in sums_in(region, term) {
        let Some((twice, _)) = term.derivative(&sum)?.linear_in(&sum) else {
            continue;
        };
        match region.sign(&twice)? {
            _ if !sums_in(region, &twice).is_empty() => {}
            Signs::POSITIVE => rising = Some((sum, twice)),
            Signs::NEGATIVE => falling = Some(sum),
            _ => {}
        }
    }

    let Some(((sum, twice), other)) = rising.zip(falling) else {
        return Ok(None);
    };
    let distance = Term::var(&sum) - Term::var(&other);
    let excess = twice.times(&distance)?.times(&distance)?;
    Ok(Some(term - excess.scaled(&Rat::HALF)))
}

/// Whether no sum of the term is multiplied by another, or stands in a function.
pub fn is_linear(region: &Region, term: &Term) -> bool {
    sums_in(region, term).iter().all(|sum| {
        let slope = term.linear_in(sum).map(|(slope, _)| slope);
        slope.is_some_and(|slope| sums_in(region, &slope).is_empty())
    })
}

/// The conditions of the region that are about sums, as nonnegative terms.
fn facts_about_sums(region: &Region) -> Result<Vec<Term>, Stuck> {
    let (mut facts, mut cores) = (Vec::new(), Vec::new());
    for (term, signs) in constraints(region) {
        // That a sum is 0 or positive is a case, and the kernel draws its consequences.
        let core = term.cleared()?.1;
        if core.as_rat().is_some() || sums_in(region, &term).is_empty() || cores.contains(&core) {
            continue;
        }
        cores.push(core);
        if Signs::NONNEGATIVE.includes(signs) {
            facts.push(term.clone());
        }
        if Signs::NONPOSITIVE.includes(signs) {
            facts.push(-term);
        }
    }
    Ok(facts)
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
    fn of(
        region: &Region,
        term: &Term,
        samples: &Samples,
        how: Opening,
        sums: Sums,
    ) -> Result<Option<Candidates>, Stuck> {
        let of_goal = parts(region, term, how)?;

        // A goal that is spread over a law, and nothing more, would come back at the letter.
        if sums == Sums::HaveTheirValues && region.letters().len() >= MAX_LETTERS / 2 {
            return Ok(None);
        }
        let alphabets = alphabets_for(region, of_goal.iter().flatten());
        if alphabets.is_empty() || alphabets.len() > MAX_LETTERS {
            return Ok(None);
        }

        let facts = facts_about_sums(region)?;
        let terms = Vec::from_iter(facts.iter().chain([term]));
        let summation = Summation::new(region, new_letters(region, &alphabets), &terms, samples)?;
        let mut groups = groups_of(&summation, region, &of_goal, Total::One)?;
        for (index, fact) in facts.iter().enumerate() {
            let of_fact = parts(region, &-fact, Opening::OneFactor)?;
            groups.extend(groups_of(
                &summation,
                region,
                &of_fact,
                Total::Multiple(index),
            )?);
        }

        let ways = groups.iter().flat_map(|group| &group.ways);
        let mut inside = Vec::from_iter(ways.flat_map(|way| sums_in(region, &way.term)));
        let columns: usize = groups.iter().map(|group| group.ways.len()).sum();
        let firsts = Vec::from_iter(
            groups
                .iter()
                .filter(|group| group.total == Total::One)
                .filter_map(|group| group.ways.first())
                .map(|way| &way.term),
        );
        let all = Vec::from_iter(
            groups
                .iter()
                .flat_map(|group| &group.ways)
                .map(|way| &way.term),
        );
        let zeros = zero_sums(&summation, term, &of_goal, &firsts, &all)?;
        let used = BTreeSet::from_iter(all.into_iter().chain(&zeros).flat_map(Term::variables));
        for term in zeros.into_iter().take(MAX_COLUMNS.saturating_sub(columns)) {
            groups.push(Group {
                total: Total::Any,
                ways: vec![Way { term, absent: 0 }],
                is_spare: true,
            });
        }

        inside.extend(sums_in(region, term));
        inside.retain(|sum| {
            sums == Sums::AreAnyNumbers
                && !matches!(region.symbols().role(sum), Some(SymbolRole::Size(_)))
        });
        let names = names_of(&summation.letters);
        let more = samples
            .is_scarce()
            .then(|| with_fewer_conditions(region, &used))
            .transpose()?;
        let more = more.filter(|more| more.points.len() > samples.points.len());
        let samples = loosened(region, more.as_ref().unwrap_or(samples), &inside)?;

        let ways = Vec::from_iter(
            groups
                .iter()
                .flat_map(|group| &group.ways)
                .map(|way| way.term.clone()),
        );
        let mut values = Values::at(&samples, &ways, &names)?;
        if sums == Sums::AreAnyNumbers
            && let Some(worst) = with_extremes_attained(region, &ways, &summation.letters)
        {
            values.extend(Values::at(&samples, &worst, &names)?);
        }
        Ok(Some(Candidates {
            letters: summation.letters,
            groups,
            samples,
            values,
        }))
    }

    /// The letters that have a bit in the set.
    fn letters_in(&self, set: u32) -> Vec<NamedLetter> {
        let chosen = self
            .letters
            .iter()
            .enumerate()
            .filter(|(place, _)| set >> place & 1 == 1);
        chosen.map(|(_, letter)| letter.clone()).collect()
    }

    /// Weights may only fit the samples. So a descent looks for a point at which
    /// their summand is negative, and that point is added.
    fn weights(
        &self,
        mut weighing: Weighing,
        ways: &[Column],
        inner: u32,
    ) -> Result<Option<Vec<Rat>>, Stuck> {
        let names = names_of(&self.letters);
        for _ in 0..MAX_ADDED_POINTS {
            let Some(weights) = weighing.solve()? else {
                return Ok(None);
            };
            if inner > 0 {
                return Ok(Some(weights));
            }

            let weighted = ways.iter().zip(&weights);
            let summand: Term = weighted
                .map(|((way, _), weight)| way.term.scaled(weight))
                .sum();

            let Some(point) = self.samples.descend(&summand, &names)? else {
                return Ok(Some(weights));
            };
            let plain = ways.iter().map(|(way, _)| *way);
            let values = Values::at(
                &point,
                &Vec::from_iter(plain.clone().map(|way| way.term.clone())),
                &names,
            )?;
            let columns = Vec::from_iter(plain.zip(&values.columns));
            weighing.exclude(&weights, rows(&columns, &values.sizes, names.len(), inner));
        }
        Ok(None)
    }

    /// The step with a nonnegative summand, if the samples show one. `inner` has a bit for each
    /// letter that is summed first.
    fn step(&self, inner: u32) -> Result<Option<Step>, Stuck> {
        let values = &self.values;
        let (mut groups, mut ways, mut columns) = (Vec::new(), Vec::new(), values.columns.iter());
        for group in &self.groups {
            let before = ways.len();
            let all = group.ways.iter().zip(columns.by_ref());
            ways.extend(all.filter(|(way, _)| way.absent & !inner == 0));

            // A fact with a part that cannot be written gets the multiple 0.
            match (ways.len() - before, group.total) {
                (0, _) if group.is_spare => {}
                (0, Total::One) => return Ok(None),
                (count, total) => groups.push((total, count)),
            }
        }

        let rows = rows(&ways, &values.sizes, self.letters.len(), inner);
        let Some(weights) = self.weights(Weighing { groups, rows }, &ways, inner)? else {
            return Ok(None);
        };

        let mut summands: BTreeMap<u32, Term> = BTreeMap::new();
        for ((way, _), weight) in ways.iter().zip(&weights) {
            let summand = summands.entry(way.absent).or_default();
            *summand = &*summand + way.term.scaled(weight);
        }
        let mut parts = Vec::new();
        for (absent, summand) in summands.iter().filter(|(_, summand)| !summand.is_empty()) {
            parts.push(Part {
                over: self.letters_in(inner & !absent),
                term: summand.written(),
            });
        }
        Ok((!parts.is_empty()).then(|| Step::Termwise {
            letters: self.letters_in(!inner),
            parts,
            at: None,
            zeros: Zeros::Divided,
        }))
    }
}

fn groups_of(
    summation: &Summation,
    region: &Region,
    parts: &[Vec<Piece>],
    total: Total,
) -> Result<Vec<Group>, Stuck> {
    let mut groups = Vec::new();
    for part in parts {
        let mut ways = Vec::new();
        for piece in part {
            ways.extend(summation.ways(piece)?);
        }
        let is_spare = part[0].opened.is_empty() && region.is_nonpositive(&-&part[0].coefficient);
        groups.push(Group {
            total,
            ways,
            is_spare,
        });
    }
    Ok(groups)
}
