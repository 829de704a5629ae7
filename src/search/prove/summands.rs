//! The form of a term in sums over letters, from which the multipliers of a proof are guessed.

use std::collections::BTreeMap;

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Letter, Name};
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{Indexed, Letters, Region, Role, Step};

use super::stuck::Stuck;

pub fn sums_in<'a>(region: &'a Region, term: &Term) -> Vec<&'a Indexed> {
    let variables = region.indexed_in(term);
    variables
        .filter(|variable| variable.as_sum().is_some())
        .collect()
}

/// The summands that are added, and have the square root of a sum as a factor.
pub fn added_roots(region: &Region, term: &Term) -> Term {
    let is_root = |(atom, exponent): &(Atom, Rat)| {
        *exponent == Rat::HALF && !sums_in(region, &Term::atom(atom.clone())).is_empty()
    };
    let is_added = |(monomial, coefficient): &&(Monomial, Rat)| {
        coefficient.is_positive() && monomial.factors().iter().any(is_root)
    };
    term.summands().iter().filter(is_added).cloned().collect()
}

/// The letters that have a law, each after those that its laws are conditional on.
pub fn letters_in_order(region: &Region) -> Vec<Letter> {
    let mut letters = Vec::new();
    for letter in region.indexed().iter().filter_map(letter_of) {
        if !letters.contains(&letter) {
            letters.push(letter);
        }
    }
    letters
}

/// The letter whose mass the variable is, if it is a mass.
pub fn letter_of(variable: &Indexed) -> Option<Letter> {
    match variable.role {
        Role::Mass(letter) => Some(letter),
        Role::Entry | Role::Sum { .. } => None,
    }
}

/// A term as a combination of the sums over one letter, and a rest. If the term is not linear in
/// those sums, the weights and the rest mention them: it is the tangent plane at their own values.
pub struct Plane {
    pub weights: Vec<(Name, Term)>,
    pub rest: Term,
}

impl Plane {
    /// The plane in the sums that are over the first of `letters`, and over none but `letters`.
    pub fn of(region: &Region, term: &Term, letters: &[Letter]) -> Result<Plane, Stuck> {
        let mut plane = Plane {
            weights: Vec::new(),
            rest: term.clone(),
        };
        let is_open = |over: &Letters| {
            letters.first().is_some_and(|first| over.contains(first))
                && over.iter().all(|letter| letters.contains(letter))
        };
        for sum in region.indexed_in(term) {
            if sum.as_sum().is_some_and(|(over, _)| is_open(over)) {
                let weight = term.derivative(&sum.name)?;
                plane.rest = plane.rest - weight.times(&Term::var(&sum.name))?;
                plane.weights.push((sum.name.clone(), weight));
            }
        }
        plane.rest = plane.rest.reduced()?;
        Ok(plane)
    }
}

/// The letters and the summand of a sum. A conditional sum inside it counts as its own summand,
/// which is right if it stands there linearly.
pub fn flattened(region: &Region, name: &Name) -> Result<(Letters, Term), Stuck> {
    let sum = region.indexed_as(name).and_then(Indexed::as_sum);
    let (over, summand) = sum.ok_or_else(Stuck::default)?;
    let mut over = over.clone();
    let mut values = Vec::new();
    for inner in sums_in(region, summand) {
        if !inner.letters.is_disjoint(&over) {
            let (more, value) = flattened(region, &inner.name)?;
            over.extend(more);
            values.push((inner.name.clone(), value));
        }
    }
    Ok((over, region.substitute(summand, &values)?))
}

/// The laws of a letter that the plane's sums are made of. The last is the reference law.
pub fn laws_of(region: &Region, plane: &Plane, letter: Letter) -> Vec<Name> {
    let sums = plane.weights.iter();
    let summands: Vec<_> = sums
        .filter_map(|(name, _)| flattened(region, name).ok())
        .collect();
    let laws = region
        .indexed()
        .iter()
        .filter(|variable| variable.is_mass_of(letter));
    laws.map(|law| law.name.clone())
        .filter(|law| summands.iter().any(|(_, summand)| summand.mentions(law)))
        .collect()
}

/// The point at which the laws of a letter agree, and so do those that are conditional on it. A
/// summand is homogeneous in each letter's masses, so these may as well be 1. A function is at the
/// middle of its range.
pub fn equality_at(region: &Region, letter: Letter) -> Vec<(Name, Term)> {
    let dependent =
        || (region.indexed().iter()).filter(|variable| variable.letters.contains(&letter));
    let letters: Letters = dependent().filter_map(letter_of).collect();

    let mut point = Vec::new();
    for variable in region.indexed() {
        if letter_of(variable).is_some_and(|its_letter| letters.contains(&its_letter)) {
            point.push((variable.name.clone(), Term::one()));
        }
    }
    for variable in dependent() {
        if matches!(variable.role, Role::Entry) {
            point.push((variable.name.clone(), Rat::HALF.into()));
        }
    }
    point
}

/// The derivative in `law` of the plane's summand, at the point of `equality_at`. That is a sum
/// over the other letters, and the result has the summand for each set of them.
pub fn slope_at_equality(
    region: &Region,
    plane: &Plane,
    letter: Letter,
    law: &Name,
) -> Result<BTreeMap<Letters, Term>, Stuck> {
    let every = region.for_all_letters();
    let point = equality_at(region, letter);
    let mut slopes: BTreeMap<Letters, Term> = BTreeMap::new();
    for (name, weight) in &plane.weights {
        let (over, summand) = flattened(region, name)?;
        let slope = value_or_midway(&every, &summand.derivative(law)?, &point)?;
        let over = &over & &region.letters_of(&slope);
        let sum = slopes.entry(over).or_default();
        *sum = &*sum + weight.times(&slope)?;
    }
    Ok(slopes)
}

/// A derivative at a point. The parts that jump at a kink there are taken midway, as 0.
pub fn value_or_midway(
    region: &Region,
    slope: &Term,
    point: &[(Name, Term)],
) -> Result<Term, Stuck> {
    if let Ok(value) = region.substitute_checked(slope, point) {
        return Ok(value);
    }
    let part = |summand: &(_, Rat)| {
        let (monomial, coefficient) = summand.clone();
        region
            .substitute_checked(&Term::single(monomial, coefficient), point)
            .ok()
    };
    Ok(slope.summands().iter().filter_map(part).sum())
}

pub fn letterwise_step(letter: Letter, plane: &Plane, multiples: &[(Name, Term)]) -> Step {
    let weights = written_weights(plane, multiples);
    Step::Letterwise { letter, weights }
}

pub fn written_weights(plane: &Plane, multiples: &[(Name, Term)]) -> Vec<(Name, Expr)> {
    let weights = plane.weights.iter().chain(multiples);
    let weights = weights.filter(|(_, weight)| !weight.is_empty());
    let written = |(name, weight): &(Name, Term)| (name.clone(), weight.written());
    weights.map(written).collect()
}
