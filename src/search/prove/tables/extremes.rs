//! Maxima and minima over letters: where they are attained, and on which side of 1 they lie.

use pinsker_kernel::Zeros;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Name, Side};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Part, Region, Signs, Step, SymbolRole};

use super::shapes::{bound_alphabets, extremes_in, names_of, new_letters, term_at};
use crate::search::numeric::{Samples, constraints, solve};
use crate::search::prove::search::Search;
use crate::search::prove::stuck::{Found, Stuck};

/// Whether an equation already names letters at which the extreme is attained.
fn is_attained(region: &Region, extreme: &Name) -> bool {
    let mut facts = region.facts().iter();
    facts.any(|fact| fact.signs == Signs::ZERO && fact.term.mentions(extreme))
}

/// An extreme of the term that must be bounded from outside, as a maximum on the smaller side must.
pub fn extreme_to_attain(goal: &Goal, samples: &Samples) -> Result<Option<Name>, Stuck> {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    for extreme in extremes_in(region, term) {
        let is_maximum = matches!(
            region.symbols().role(&extreme),
            Some(SymbolRole::Extreme {
                side: Side::Upper,
                ..
            })
        );
        let harmful = if is_maximum {
            Signs::NEGATIVE
        } else {
            Signs::POSITIVE
        };
        let slope = term.derivative(&extreme)?;
        let evident = region.sign(&slope)?;
        let signs = if evident.is_mixed() {
            samples.signs(&slope)?
        } else {
            evident
        };
        if signs.includes(harmful) && !is_attained(region, &extreme) {
            return Ok(Some(extreme));
        }
    }
    Ok(None)
}

/// An extreme that only the facts speak of.
pub fn extreme_of_facts(goal: &Goal) -> Option<Name> {
    let region = &goal.region;
    let conditions = constraints(region);
    // That an extreme is positive is a case, which seldom matters.
    let comparisons = conditions
        .iter()
        .filter(|(term, _)| term.as_variable().is_none());
    let mut extremes = comparisons.flat_map(|(term, _)| extremes_in(region, term));
    extremes.find(|extreme| {
        !is_attained(region, extreme)
            && goal
                .as_sign()
                .is_ok_and(|(term, _)| !term.mentions(extreme))
    })
}

/// That an extreme of the term is at least 1, or at most 1, if the samples say so and it is not
/// known. A largest or least ratio of two laws is so.
pub fn side_of_one(goal: &Goal, samples: &Samples) -> Result<Option<Term>, Stuck> {
    let region = &goal.region;
    for extreme in extremes_in(region, goal.as_sign()?.0) {
        let excess = Term::var(&extreme) - Term::one();
        let signs = samples.signs(&excess)?;
        if region.letters().is_empty() && region.sign(&excess)?.is_mixed() && !signs.is_mixed() {
            return Ok(Some(if signs.includes(Signs::NEGATIVE) {
                -excess
            } else {
                excess
            }));
        }
    }
    Ok(None)
}

/// Proves such a fact first. If the extreme M is that of p/q, then Mq - p has one sign, and its sum
/// is M - 1.
pub fn with_side_of_one(search: &Search, goal: &Goal, side: &Term) -> Found {
    let region = &goal.region;
    let extreme = side.variables().pop_first().ok_or_else(Stuck::default)?;
    let letters = new_letters(region, &bound_alphabets(region, &extreme));
    let ratio = term_at(region, &extreme, &names_of(&letters));
    let [(monomial, _)] = ratio.summands() else {
        return Err(Stuck::at(goal));
    };
    let (above, below) = monomial.partition(|_, power| power.is_positive());
    let law = Term::one().over_monomial(&below);

    let summand = side.linear_in(&extreme).ok_or_else(Stuck::default)?.0;
    let summand =
        summand.times(&(Term::var(&extreme).times(&law)? - Term::single(above, Rat::ONE)))?;
    let parts = vec![Part {
        over: Vec::new(),
        term: summand.written(),
    }];
    let (term, strict, everywhere) = (side.written(), false, false);
    search.by_then(
        goal,
        Step::Lemma {
            term,
            strict,
            everywhere,
        },
        &|index, subgoal| match index {
            0 => search.by(
                subgoal,
                Step::Termwise {
                    letters: letters.clone(),
                    parts: parts.clone(),
                    at: None,
                    zeros: Zeros::Divided,
                },
            ),
            _ => search.prove_screened(subgoal),
        },
    )
}

/// Names the letters at which an extreme is attained, and puts its term there for it.
pub fn where_attained(search: &Search, goal: &Goal, extreme: &Name) -> Found {
    let letters = new_letters(&goal.region, &bound_alphabets(&goal.region, extreme));
    let of = extreme.clone();
    search.by_then(goal, Step::Obtain { of, letters }, &|_, case| {
        let mut facts = case.region.facts().iter().rev();
        let equation = facts.find(|fact| fact.signs == Signs::ZERO && fact.term.mentions(extreme));
        let value = equation.and_then(|fact| solve(&fact.term, extreme, &case.region));
        match value.filter(|_| case.as_sign().is_ok_and(|(term, _)| term.mentions(extreme))) {
            Some(value) => {
                let (var, value) = (extreme.clone(), value.written());
                search.by(
                    case,
                    Step::Solve {
                        var,
                        value,
                        new: None,
                    },
                )
            }
            None => search.prove_screened(case),
        }
    })
}
