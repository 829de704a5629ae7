//! Factoring, and removing roots by powers and substitutions.

use std::collections::BTreeMap;

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{End, Function, Name, Range};
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{Goal, Signs, Step, Through};

use crate::search::numeric::Survey;
use crate::search::prove::cuts::by_substitution;
use crate::search::prove::forms::{
    has_variable, is_about_pair, is_transcendental, shapes, without_content, written_apart,
};
use crate::search::prove::search::Search;
use crate::search::prove::stuck::{Found, Stuck};

const MAX_ROOT: i64 = 12;

/// Takes out one factor. `None` if the term is as simple as this can make it.
pub fn factorise(search: &Search, goal: &Goal, term: &Term) -> Result<Option<Found>, Stuck> {
    let (region, strict) = (&goal.region, goal.as_sign()?.1);
    let (unit, core) = term.cleared()?;
    let mut factors = if core.as_rat().is_some() {
        Vec::new()
    } else {
        core.factors()?
    };
    let is_product = factors.len() > 1 || factors.iter().any(|(_, count)| *count > 1);
    let signs = region.sign(&unit)?;
    let has_common_factor = unit
        .powers()
        .any(|(atom, exponent)| exponent.is_positive() && has_variable(atom));
    // Denominators stay under a logarithm's coefficient, where differentiating removes them.
    if !is_product
        && !has_common_factor
        && (unit.variables().is_empty() || (is_transcendental(term) && signs.is_strict()))
    {
        return Ok(None);
    }
    let take = |factor: &Term, power: u32| {
        Ok(Some(search.by(
            goal,
            Step::Factor {
                factor: written_apart(factor)?,
                power,
            },
        )))
    };
    if !unit.variables().is_empty() {
        if !signs.is_mixed() {
            return take(
                &without_content(&if signs.includes(Signs::NEGATIVE) {
                    -unit
                } else {
                    unit
                }),
                1,
            );
        }
        let atoms = unit.powers().map(|(atom, e)| {
            (
                Term::atom(atom.clone()),
                e.to_i64().and_then(|n| u32::try_from(n).ok()).unwrap_or(1),
            )
        });
        factors.splice(
            0..0,
            atoms.filter(|(atom, _)| region.sign(atom).is_ok_and(Signs::is_mixed)),
        );
    }
    // Even powers come first, since they need no sign.
    factors.sort_by_key(|(factor, count)| (count % 2, factor.weight()));
    for (factor, count) in &factors {
        if count % 2 == 0 && !strict {
            return take(factor, *count);
        }
        let survey = match region.sign(factor)? {
            signs if signs.is_mixed() => Survey::of(factor, region)?,
            signs => Survey {
                positive: !signs.includes(Signs::NEGATIVE),
                ..Survey::default()
            },
        };
        if !survey.is_mixed() {
            return take(
                &if survey.positive {
                    factor.clone()
                } else {
                    -factor
                },
                *count,
            );
        }
    }
    // Every factor changes sign, so the region is divided where one does.
    Ok(factors
        .first()
        .map(|(factor, _)| search.dissect(goal, factor, false))
        .filter(Result::is_ok))
}

/// Puts `var = s^n`, where that makes all its exponents whole and keeps the ends rational.
pub fn remove_roots_of(search: &Search, goal: &Goal, term: &Term, var: &Name) -> Option<Found> {
    fn step(term: &Term, var: &Name) -> Rat {
        term.powers()
            .fold(Rat::ONE, |common, (atom, exponent)| match atom {
                Atom::Var(name) if name == var => common.gcd(exponent),
                _ => atom
                    .argument()
                    .map_or(common.clone(), |inner| common.gcd(&step(inner, var))),
            })
    }
    let degree = step(term, var)
        .recip()
        .to_i64()
        .filter(|n| (2..=MAX_ROOT).contains(n))?;
    let root = |end: &Option<End>| match end {
        None => Some(None),
        Some(end) => {
            let value = goal
                .region
                .power(&end.value.clone().into(), &Rat::new(1, degree))
                .ok()?
                .as_rat()?;
            Some(Some(End {
                value,
                closed: end.closed,
            }))
        }
    };
    let range = goal
        .region
        .range(var)
        .ok()
        .filter(|range| range.lo.is_some())?;
    let (new, range) = (
        goal.region.fresh("s"),
        Range {
            lo: root(&range.lo)?,
            hi: root(&range.hi)?,
        },
    );
    Some(by_substitution(
        search,
        goal,
        var,
        &new,
        vec![(Term::var(&new).integer_power(&degree.into()).ok()?, range)],
    ))
}

/// Moves the negative summands to the other side, and raises both sides to a power that leaves
/// fewer roots, or takes their logarithms.
pub fn compare_sides(search: &Search, goal: &Goal, term: &Term, logarithms: bool) -> Found {
    let groups = shapes(&term.expanded()?, |atom| {
        has_variable(atom) && !matches!(atom, Atom::Apply(Function::Log, _))
    })?;
    let is_root = |(atom, exponent): &(Atom, Rat)| {
        !exponent.is_integer() && !matches!(atom, Atom::Apply(Function::Exp, _))
    };
    let roots = |term: &Term| {
        term.collect_by(|atom, e| has_variable(atom) && is_root(&(atom.clone(), e.clone())))
            .len()
    };
    let (mut smaller, mut degree) = (Term::zero(), Rat::ONE);
    let mut parts: BTreeMap<Monomial, Term> = BTreeMap::new();
    for (shape, coefficient) in groups {
        let kept = shape
            .partition(|atom, e| {
                is_root(&(atom.clone(), e.clone()))
                    || (logarithms && matches!(atom, Atom::Apply(Function::Exp, _)))
            })
            .0;
        degree = kept
            .factors()
            .iter()
            .filter(|factor| is_root(factor))
            .fold(degree, |step, (_, e)| step.gcd(e));
        let part = parts.entry(kept).or_default();
        *part = &*part + coefficient.times(&Term::single(shape, Rat::ONE))?;
    }
    if !(2..=4).contains(&parts.len())
        || (logarithms && parts.len() > 2)
        || (!logarithms && degree.recip() > MAX_ROOT.into())
    {
        return Err(Stuck::at(goal));
    }
    let surveys: Vec<Survey> = parts
        .values()
        .map(|part| Survey::of(part, &goal.region))
        .collect::<Result<_, _>>()?;
    // The parts that seem negative go to the other side.
    for (part, survey) in parts.values().zip(&surveys) {
        if survey.is_mixed() && parts.len() == 2 && !is_about_pair(goal, part) {
            return search.dissect(goal, part, false);
        }
        // No sample meets an equation, so there the evident sign decides.
        let is_evident = !survey.inhabited && goal.region.require(part, Signs::NONPOSITIVE).is_ok();
        if survey.negative.is_some() || is_evident {
            smaller = smaller - part;
        }
    }
    let through = match degree.recip().to_i64() {
        _ if smaller.is_empty() => {
            let part = parts.values().next().cloned().unwrap_or_default().written();
            return search.by(goal, Step::Sum { part });
        }
        _ if logarithms => Through::Log,
        Some(n @ 2..=MAX_ROOT) => {
            let power = |side: &Term| side.integer_power(&n.into())?.expanded();
            // The power is worth taking only if it leaves fewer roots.
            if roots(&(power(&(term + &smaller))? - power(&smaller)?).cleared()?.1) >= parts.len() {
                return Err(Stuck::at(goal));
            }
            Through::Power(n as u32)
        }
        _ => return Err(Stuck::at(goal)),
    };
    search.by(
        goal,
        Step::Compare {
            smaller: smaller.written(),
            through,
        },
    )
}
