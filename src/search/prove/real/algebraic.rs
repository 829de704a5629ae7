//! Factoring, and removing roots by powers and substitutions.

use std::collections::BTreeMap;

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{End, Expr, Function, Name, Range};
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{Goal, Signs, Step, Through};

use crate::search::numeric::Survey;
use crate::search::prove::cuts::by_substitution;
use crate::search::prove::forms::{
    has_variable, has_whole_sums, is_transcendental, shapes, without_content, written_apart,
};
use crate::search::prove::search::Search;
use crate::search::prove::stuck::{Found, Stuck};

const MAX_ROOT: i64 = 12;

/// Takes out one factor. `None` if the term is as simple as this can make it.
pub fn factorise(search: &Search, goal: &Goal, term: &Term) -> Result<Option<Found>, Stuck> {
    let region = &goal.region;
    let (_, strict) = goal.as_sign()?;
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
        let factor = written_apart(factor)?;
        Ok(Some(search.by(goal, Step::Factor { factor, power })))
    };

    if !unit.variables().is_empty() {
        if !signs.is_mixed() {
            let nonnegative = if signs.includes(Signs::NEGATIVE) {
                -unit
            } else {
                unit
            };
            return take(&without_content(&nonnegative), 1);
        }
        let mut of_mixed_sign = Vec::new();
        for (atom, exponent) in unit.powers() {
            let factor = Term::atom(atom.clone());
            let count = exponent.to_i64().and_then(|n| u32::try_from(n).ok());
            if region.sign(&factor).is_ok_and(Signs::is_mixed) {
                of_mixed_sign.push((factor, count.unwrap_or(1)));
            }
        }
        factors.splice(0..0, of_mixed_sign);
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
            let nonnegative = if survey.positive {
                factor.clone()
            } else {
                -factor
            };
            return take(&nonnegative, *count);
        }
    }

    // Every factor changes sign, so the region is divided where one does.
    let Some((factor, _)) = factors.first() else {
        return Ok(None);
    };
    Ok(search.dissect(goal, factor, false).ok().map(Ok))
}

/// The gcd of 1 and of every exponent of `var`, inside functions too.
fn gcd_of_exponents(term: &Term, var: &Name) -> Rat {
    let mut common = Rat::ONE;
    for (atom, exponent) in term.powers() {
        if matches!(atom, Atom::Var(name) if name == var) {
            common = common.gcd(exponent);
        } else if let Some(inner) = atom.argument() {
            common = common.gcd(&gcd_of_exponents(inner, var));
        }
    }
    common
}

/// Puts `var = s^n`, where that makes all its exponents whole and keeps the ends rational.
pub fn remove_roots_of(search: &Search, goal: &Goal, term: &Term, var: &Name) -> Option<Found> {
    let degree = gcd_of_exponents(term, var)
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
    let new = goal.region.fresh("s");
    let range = Range {
        lo: root(&range.lo)?,
        hi: root(&range.hi)?,
    };
    let value = Term::var(&new).integer_power(&degree.into()).ok()?;
    Some(by_substitution(
        search,
        goal,
        var,
        &new,
        vec![(value, range)],
    ))
}

/// Whether a power is a root. A fractional power of exp(u) is only another exponential.
fn is_root(atom: &Atom, exponent: &Rat) -> bool {
    !exponent.is_integer() && !matches!(atom, Atom::Apply(Function::Exp, _))
}

/// The number of distinct products of roots that the summands have, counting the empty one.
fn count_roots(term: &Term) -> usize {
    term.collect_by(|atom, exponent| has_variable(atom) && is_root(atom, exponent))
        .len()
}

/// Moves the negative summands to the other side, and raises both sides to a power that leaves
/// fewer roots, or takes their logarithms.
pub fn compare_sides(search: &Search, goal: &Goal, term: &Term, logarithms: bool) -> Found {
    let groups = shapes(&term.expanded()?, |atom| {
        has_variable(atom) && !matches!(atom, Atom::Apply(Function::Log, _))
    })?;

    // A part is made of the summands that have the same roots.
    let mut exponent_gcd = Rat::ONE;
    let mut parts: BTreeMap<Monomial, Term> = BTreeMap::new();
    for (shape, coefficient) in groups {
        let (kept, _) = shape.partition(|atom, exponent| {
            is_root(atom, exponent) || (logarithms && matches!(atom, Atom::Apply(Function::Exp, _)))
        });
        for (atom, exponent) in kept.factors() {
            if is_root(atom, exponent) {
                exponent_gcd = exponent_gcd.gcd(exponent);
            }
        }
        let part = parts.entry(kept).or_default();
        *part = &*part + coefficient.times(&Term::single(shape, Rat::ONE))?;
    }

    if !(2..=4).contains(&parts.len())
        || (logarithms && parts.len() > 2)
        || (!logarithms && exponent_gcd.recip() > MAX_ROOT.into())
    {
        return Err(Stuck::at(goal));
    }

    let surveys: Vec<Survey> = parts
        .values()
        .map(|part| Survey::of(part, &goal.region))
        .collect::<Result<_, _>>()?;
    // The parts that seem negative go to the other side.
    let mut smaller = Term::zero();
    for (part, survey) in parts.values().zip(&surveys) {
        if survey.is_mixed() && parts.len() == 2 && !has_whole_sums(goal, part) {
            return search.dissect(goal, part, false);
        }
        // No sample meets an equation, so there the evident sign decides.
        let is_evident = !survey.inhabited && goal.region.require(part, Signs::NONPOSITIVE).is_ok();
        if survey.negative.is_some() || is_evident {
            smaller = smaller - part;
        }
    }

    let through = match exponent_gcd.recip().to_i64() {
        _ if smaller.is_empty() => {
            let part = parts.values().next().cloned().unwrap_or_default().written();
            return search.by(goal, Step::Sum { part });
        }
        _ if logarithms => Through::Log,
        Some(n @ 2..=MAX_ROOT) => {
            let power = |side: &Term| side.integer_power(&n.into())?.expanded();
            let (_, core) = (power(&(term + &smaller))? - power(&smaller)?).cleared()?;
            // The power is worth taking only if it leaves fewer roots.
            if count_roots(&core) >= parts.len() {
                return Err(Stuck::at(goal));
            }
            Through::Power(n as u32)
        }
        _ => return Err(Stuck::at(goal)),
    };
    let smaller = smaller.written();
    search.by(goal, Step::Compare { smaller, through })
}

/// Puts 2s/(1+s²), the sine of 2 atan(s), for a variable under √(1-x²), or for its root where √x
/// stands beside √(1-x). The roots of an inverse sine then become rational.
pub fn by_half_angle(search: &Search, goal: &Goal, term: &Term, var: &Name) -> Option<Found> {
    let (x, range) = (Term::var(var), goal.region.range(var).ok()?);
    let is_arc = |atom: &Atom| matches!(atom, Atom::Apply(Function::Atan, _)) && atom.mentions(var);
    let tangent = term.find_atom(&is_arc)?.argument()?;
    let power = gcd_of_exponents(tangent, var).recip().to_i64()?;
    let is_base = |atom: &Atom| matches!(atom, Atom::Base(inner) if inner.primitive().1 == (Term::one() - &x).primitive().1);
    tangent.find_atom(&is_base)?;

    // The path fixes -1, 0 and 1.
    let is_fixed = |end: &Rat| end.is_zero() || end.abs() == Rat::ONE;
    range
        .bounds()
        .filter(|(lo, hi)| is_fixed(lo) && is_fixed(hi) && power <= 2)?;

    let new = goal.region.fresh("s");
    let s = Expr::var(&new);
    let sine = Expr::integer(2) * s.clone() / (Expr::integer(1) + s.pow(Expr::integer(2)));
    let wider = goal.region.with_variable(&new, range.clone());
    let value = wider.read(&sine.pow(Expr::integer(power))).ok()?;
    Some(by_substitution(
        search,
        goal,
        var,
        &new,
        vec![(value, range.clone())],
    ))
}
