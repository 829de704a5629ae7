//! Gibbs' inequality, p log p ≥ p L + p - exp L, with the L that the tangent plane of the goal
//! gives.
//!
//! That bounds an entropy by the chances of events, as Fano's inequality does. What is left is that
//! the exp L sum to at most 1, so the law that is best need not be guessed.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Function, Name, Range};
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{Goal, NamedLetter, Part, Region, Step, SymbolRole, Zeros, variable_name};

use super::reals::as_real_numbers;
use super::shapes::{
    IN_MOMENTS, apart_from_zero, bound_alphabets, generic_box, in_moments, letterings, names_of,
    new_letters, sums_in, term_at,
};
use crate::budget::{HALF, MOST, THE_REST};
use crate::search::numeric::{Samples, solve};
use crate::search::prove::attempt::apply;
use crate::search::prove::search::{Search, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};

/// The most indicators in L. Each doubles the terms of exp L.
const MAX_INDICATORS: usize = 2;

/// The tangent plane of a goal as the sum of w p (log p - L), for a mass p.
#[derive(Clone)]
struct Plane {
    letters: Vec<NamedLetter>,
    mass: Term,
    weight: Term,
    exponent: Term,
    /// The letters at which the goal has the mass itself. L is then for the other letters.
    apart: Option<Vec<Name>>,
}

pub fn by_gibbs(search: &Search, goal: &Goal, samples: &Samples) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut failure = Stuck::at(goal);
    let mut opened = Goal::sign(region, term.clone(), false);
    if has_event(region) && masses_in_logarithms(region, term).is_empty() {
        // The entropy may stand in an inner sum.
        opened = in_moments(region, term)?;
    }

    let (known, term) = (&opened.region, opened.as_sign()?.0);
    for (letters, mass) in masses_in_logarithms(known, term) {
        let Ok(plane) = Plane::of(known, term, letters, &mass, samples) else {
            continue;
        };
        let indicators = chances_in(known, &plane.exponent).len();
        if (plane.apart.is_some() || indicators > 0) && indicators <= MAX_INDICATORS {
            attempt!(failure, MOST, plane.prove(search, goal));
        }
        for event in plane.null_events(region) {
            attempt!(failure, HALF, plane.prove_without(search, goal, &event));
        }
    }
    Err(failure)
}

fn has_event(region: &Region) -> bool {
    let mut symbols = region.symbols().iter();
    symbols.any(|(_, symbol)| matches!(symbol.role, SymbolRole::Same | SymbolRole::Event))
}

/// Proves what is left of the goal. That is in moments, and may need the range of a sum as it was
/// stated.
fn of_remainder(search: &Search, goal: &Goal) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut failure = Stuck::at(goal);
    for stated in region.ranges().keys() {
        if let Some(SymbolRole::Sum { normal, .. }) = region.symbols().role(stated)
            && let [moment] = &sums_in(region, normal)[..]
            && term.mentions(moment)
            && let Some(value) = solve(&(normal - Term::var(stated)), moment, region)
        {
            let part = region
                .substitute(term, &[(moment.clone(), value)])?
                .written();
            let next = |index, premise: &Goal| match index {
                0 => as_real_numbers(search, premise),
                _ => search.by(premise, IN_MOMENTS),
            };
            attempt!(
                failure,
                HALF,
                search.by_then(goal, Step::Sum { part }, &next)
            );
        }
    }
    attempt!(failure, THE_REST, search.prove_screened(goal));
    Err(failure)
}

fn logarithm(mass: &Term) -> Atom {
    Atom::Apply(Function::Log, mass.clone())
}

/// Each mass at all the letters of a sum, whose logarithm stands in that sum.
fn masses_in_logarithms(region: &Region, term: &Term) -> Vec<(Vec<NamedLetter>, Name)> {
    let mut found = Vec::new();
    for sum in sums_in(region, term) {
        let letters = new_letters(region, &bound_alphabets(region, &sum));
        let summand = term_at(region, &sum, &names_of(&letters));
        for name in summand.variables() {
            let (mass, symbols) = (Term::var(&name), region.symbols());
            if matches!(symbols.role(&name), Some(SymbolRole::Mass { .. }))
                && symbols.letters_in(&mass).len() == letters.len()
                && summand.atoms().contains(&logarithm(&mass))
            {
                found.push((letters.clone(), name));
            }
        }
    }
    found
}

/// The indicators in L, and the entries in [0,1] that it is linear in, such as the masses of a
/// random guess.
fn chances_in(region: &Region, exponent: &Term) -> Vec<Name> {
    let mut chances = Vec::new();
    for name in exponent.variables() {
        if let Some(applied) = region.symbols().application(&name)
            && !applied.letters.is_empty()
            && applied.symbol.natural.interior() == Range::unit()
            && exponent.linear_in(&name).is_some()
        {
            chances.push(name);
        }
    }
    chances
}

fn indicators_in(region: &Region, term: &Term) -> Vec<Name> {
    let is_indicator = |name: &Name| {
        region
            .symbols()
            .role(name)
            .is_some_and(SymbolRole::is_zero_or_one)
    };
    Vec::from_iter(term.variables().into_iter().filter(is_indicator))
}

/// The term of a sum at these letters. The sum of p(x,x) is that of p(x,y) where x = y.
fn summand_at(region: &Region, sum: &Name, letters: &[NamedLetter], mass: &Name) -> Option<Term> {
    let (symbols, names) = (region.symbols(), names_of(letters));
    let over = bound_alphabets(region, sum);
    if over
        .iter()
        .eq(letters.iter().map(|letter| &letter.alphabet))
    {
        return Some(term_at(region, sum, &names));
    }

    let ([_], [x, _]) = (&over[..], &names[..]) else {
        return None;
    };
    let diagonal = symbols.relettered(&Term::var(mass), &names, &[x.clone(), x.clone()]);
    let (same, _) = symbols
        .iter()
        .find(|(_, symbol)| symbol.role == SymbolRole::Same && symbol.alphabets[..1] == over[..])?;
    let is_same = Term::var(&variable_name(same, &names));
    (term_at(region, sum, &names[..1]) == diagonal).then(|| is_same.times(&Term::var(mass)).ok())?
}

impl Plane {
    fn of(
        region: &Region,
        term: &Term,
        letters: Vec<NamedLetter>,
        mass: &Name,
        samples: &Samples,
    ) -> Result<Plane, Stuck> {
        let names = names_of(&letters);
        let alphabets = Vec::from_iter(letters.iter().map(|letter| letter.alphabet.clone()));
        let (mut summand, mut constant) = (Term::zero(), term.clone());
        for sum in sums_in(region, term) {
            let is_size = matches!(region.symbols().role(&sum), Some(SymbolRole::Size(_)));
            if let Some(at_letters) = summand_at(region, &sum, &letters, mass).filter(|_| !is_size)
            {
                let slope = term.derivative(&sum)?;
                summand = summand + slope.times(&at_letters)?;
                constant = constant - slope.times(&Term::var(&sum))?;
            }
        }

        let mut apart = None;
        for at in letterings(region.letters(), &alphabets) {
            let entry = region.symbols().relettered_variable(mass, &names, &at);
            let is_known = region
                .range(&entry)
                .is_ok_and(|range| range.as_point().is_some());
            if apart.is_none() && (term.mentions(&entry) || is_known) {
                constant = constant - term.derivative(&entry)?.times(&Term::var(&entry))?;
                apart = Some(at);
            }
        }

        let p = Term::var(mass);
        let logarithm = logarithm(&p);
        let mut parts = summand.collect_by(|atom, _| *atom == logarithm);
        let weighted = parts
            .remove(&Monomial::of(logarithm))
            .ok_or_else(Stuck::default)?;
        let mut law = &p;
        if !samples.sums_to_one(law, &names, names.len())? {
            law = &weighted;
        }

        let generic = generic_box(region, &[&summand]);
        let rest = parts.remove(&Monomial::ONE).unwrap_or_default() + constant.times(law)?;
        let exponent = -generic.quotient(&rest, &weighted)?.reduced()?;
        let weight = generic.quotient(&weighted, &p)?;
        if exponent.mentions(mass) || !generic.is_nonpositive(&-&weight) {
            return Err(Stuck::default());
        }
        Ok(Plane {
            letters,
            mass: p,
            weight,
            exponent,
            apart,
        })
    }

    /// Events that may have no mass in this case: the letters other than one that has all of it, or
    /// else either side of an event whose chance is a number.
    fn null_events(&self, region: &Region) -> Vec<Term> {
        let names = names_of(&self.letters);
        if let Some(at) = &self.apart {
            let there = region.symbols().relettered(&self.mass, &names, at);
            let is_certain = region
                .read(&there.written())
                .is_ok_and(|mass| mass == Term::one());
            return Vec::from_iter(is_certain.then(Term::one));
        }

        let mut events = Vec::new();
        for (sum, range) in region.ranges() {
            if range.as_point().is_some() && bound_alphabets(region, sum).len() == names.len() {
                for event in indicators_in(region, &term_at(region, sum, &names)) {
                    events.extend([Term::var(&event), Term::one() - Term::var(&event)]);
                }
            }
        }
        events.truncate(2 * MAX_INDICATORS);
        events
    }

    fn prove(&self, search: &Search, goal: &Goal) -> Found {
        let region = &goal.region;
        let step = self.step(region)?;
        if apply(goal, &step).is_err() {
            let split = apart_from_zero(region, &self.exponent).ok_or_else(Stuck::default)?;
            return search.by(goal, split);
        }

        let is_at_letter = |case: &Goal| case.region.letters().len() > region.letters().len();
        let next = |_, premise: &Goal| match is_at_letter(premise) {
            true => nested(&search.leaves, 1, || search.prove_screened(premise)),
            false => of_remainder(search, premise),
        };
        nested(&search.entropies, 1, || search.by_then(goal, step, &next))
    }

    /// On an event with no mass the best L is -inf, so the goal is a limit, with log ε added to L
    /// there.
    fn prove_without(&self, search: &Search, goal: &Goal, event: &Term) -> Found {
        let (region, term) = (&goal.region, goal.as_sign()?.0);
        let is_size =
            |name: &&Name| matches!(region.symbols().role(name), Some(SymbolRole::Size(_)));
        let size = region
            .ranges()
            .keys()
            .find(is_size)
            .ok_or_else(Stuck::default)?;

        let var = region.fresh("eps");
        let shift = Term::var(&var);
        let raised = term + self.weight.times(&shift)?.times(&Term::var(size))?;
        let lowered = Plane {
            exponent: &self.exponent + event.times(&Term::atom(logarithm(&shift)))?,
            ..self.clone()
        };
        let term = raised.written();
        search.by_all(goal, Step::Perturb { var, term }, &|raised| {
            lowered.prove(search, raised)
        })
    }

    fn step(&self, region: &Region) -> Result<Step, Stuck> {
        let generic = generic_box(region, &[&self.exponent]);
        let power = exponential(
            &generic,
            &self.exponent,
            &indicators_in(region, &self.exponent),
        )?;
        let excess = Term::atom(logarithm(&self.mass)) - &self.exponent - Term::one();
        let gap = self.mass.times(&excess)? + power;
        Ok(Step::Termwise {
            letters: self.letters.clone(),
            parts: vec![Part {
                over: Vec::new(),
                term: self.weight.times(&gap)?.written(),
            }],
            at: self.apart.clone(),
            zeros: Zeros::Divided,
        })
    }
}

/// The exponential as a polynomial in the indicators, so that its sum has a normal form.
fn exponential(region: &Region, exponent: &Term, indicators: &[Name]) -> Result<Term, Stuck> {
    let Some((first, others)) = indicators.split_first() else {
        return Ok(region.exp(exponent)?);
    };
    let mut total = Term::zero();
    for (value, chance) in [
        (Rat::ONE, Term::var(first)),
        (Rat::ZERO, Term::one() - Term::var(first)),
    ] {
        let there = region.substitute(exponent, &[(first.clone(), value.into())])?;
        total = total + chance.times(&exponential(region, &there, others)?)?;
    }
    Ok(total)
}
