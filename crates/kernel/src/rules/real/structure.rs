//! Rules that divide the region, change its coordinates, or add to what is known on it.

use serde::{Deserialize, Serialize};

use super::generalise::Instantiation;
use crate::goal::{Goal, Subject};
use crate::language::{Expr, Name, Range, Side};
use crate::real::extended::Extended;
use crate::real::limit::Approach;
use crate::real::region::Region;
use crate::rejection::{Rejection, ensure};
use crate::rules::Subgoals;
use crate::signs::Signs;
use crate::terms::Term;

/// The old variable is `value`, as the new one runs through `range`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Piece {
    pub value: Expr,
    pub range: Range,
}

/// Dividing the range of `x` could hide a kink of the generator on the cut.
fn ensure_divisible(goal: &Goal) -> Result<(), Rejection> {
    ensure(
        !matches!(goal.subject, Subject::Curvature { .. }),
        Rejection::PieceDivided,
    )
}

/// The ranges, in increasing order, partition that of `var`.
pub fn split(goal: &Goal, var: &str, ranges: &[Range]) -> Subgoals {
    ensure_divisible(goal)?;
    let whole = goal.region.range(var)?;
    // Neighbours share an end, which at least one of them contains.
    let adjacent = |pair: &[Range]| matches!((&pair[0].hi, &pair[1].lo), (Some(a), Some(b)) if a.value == b.value && (a.closed || b.closed));
    let same_ends = ranges.first().is_some_and(|r| r.lo == whole.lo)
        && ranges.last().is_some_and(|r| r.hi == whole.hi);
    ensure(
        same_ends && ranges.windows(2).all(adjacent),
        Rejection::RangesLeaveAGap,
    )?;
    ensure(
        ranges.iter().all(|range| !range.meet(whole).is_empty()),
        Rejection::RangeOutside,
    )?;

    ranges
        .iter()
        .map(|range| goal.within(goal.region.narrowed(var, range)))
        .collect()
}

/// The term is nonnegative, or it is nonpositive.
pub fn cases(goal: &Goal, term: &Expr) -> Subgoals {
    ensure_divisible(goal)?;
    let term = goal.region.read(term)?;
    [Signs::NONNEGATIVE, Signs::NONPOSITIVE]
        .into_iter()
        .map(|signs| goal.within(goal.region.assuming(&term, signs)?))
        .collect()
}

/// The term is positive, or it is 0, or it is negative.
pub fn trichotomy(goal: &Goal, term: &Expr) -> Subgoals {
    ensure_divisible(goal)?;
    let term = goal.region.read(term)?;
    [Signs::POSITIVE, Signs::ZERO, Signs::NEGATIVE]
        .into_iter()
        .map(|signs| goal.within(goal.region.assuming(&term, signs)?))
        .collect()
}

/// The sign of a term is proved first, on the region or on its whole box, and is then evident.
pub fn lemma(goal: &Goal, term: &Expr, strict: bool, everywhere: bool) -> Subgoals {
    let goal = &Goal {
        region: goal.region.meeting(term),
        subject: goal.subject.clone(),
    };
    let scope = if everywhere {
        goal.region.unconditional()
    } else {
        goal.region.clone()
    };
    // The term must be defined wherever the fact is to hold.
    let term = scope.read(term)?;
    let informed = goal
        .region
        .knowing(&term, Signs::above_zero(strict), everywhere)?;
    Ok(vec![
        Goal::sign(&scope, term, strict),
        goal.within(informed)?,
    ])
}

/// A term that is evidently nonnegative is shown to be negative, so the region is empty.
pub fn absurd(goal: &Goal, term: &Expr) -> Subgoals {
    let term = goal.region.read(term)?;
    // If the term is evidently positive, showing that it is at most 0 is enough.
    let signs = goal.region.require(&term, Signs::NONNEGATIVE)?;
    Ok(vec![Goal::sign(
        &goal.region,
        -term,
        signs != Signs::POSITIVE,
    )])
}

/// Each piece is a continuous path inside the range of `var`. They join up and reach both its ends,
/// so by the intermediate value theorem they cover it. A piece that violates a fact leaves no goal.
pub fn substitute(goal: &Goal, var: &str, new: &str, pieces: &[Piece]) -> Subgoals {
    let (term, strict) = goal.as_sign()?;
    let (var, new): (Name, Name) = (var.into(), new.into());
    let whole = goal.region.range(&var)?;
    goal.region.ensure_new(&new)?;
    let others = goal.region.without(|name| name == &*var);
    let outer = |side: Side, infinite| {
        side.of(whole).map_or((infinite, true), |end| {
            (Extended::Finite(end.value.clone().into()), !end.closed)
        })
    };

    // Where the paths have come to, and whether that point needs no more covering.
    let mut reached = outer(Side::Lower, Extended::NegInfinity);
    let mut goals = Vec::new();
    for piece in pieces {
        let range = piece.range.clone();
        ensure(!range.is_empty(), Rejection::EmptyPath)?;
        let region = others.with_variable(&new, range.clone());
        let value = region.read(&piece.value)?;
        // The path stays inside the old range, where the term is known to be defined.
        region.require_within(&value, whole)?;

        let end = |side: Side| -> Result<_, Rejection> {
            Ok((
                super::calculus::end_value(&region, &value, &new, &Approach::end_of(&range, side))?,
                side.of(&range).is_some_and(|end| end.closed),
            ))
        };
        let (first, second) = (end(Side::Lower)?, end(Side::Upper)?);
        // A path may run in either direction.
        let (start, stop) = if same(&first.0, &reached.0)? {
            (first, second)
        } else {
            (second, first)
        };
        ensure(joins(&reached, &start)?, Rejection::PathsDoNotJoin)?;
        reached = stop;

        let values = [(var.clone(), value)];
        if let Some(region) = carry_facts(&goal.region, region, &values)? {
            goals.push(Goal::sign(
                &region,
                region.substitute(term, &values)?,
                strict,
            ));
        }
    }

    ensure(
        !pieces.is_empty() && joins(&reached, &outer(Side::Upper, Extended::Infinity))?,
        Rejection::PathsStopShort,
    )?;
    Ok(goals)
}

/// Whether two extended reals are the same infinity, or identical terms.
fn same(a: &Extended, b: &Extended) -> Result<bool, Rejection> {
    Ok(if let (Extended::Finite(a), Extended::Finite(b)) = (a, b) {
        (a - b).vanishes()?
    } else {
        a == b
    })
}

/// Whether two ends meet with no gap. Each is a point, with whether that point is covered.
fn joins(a: &(Extended, bool), b: &(Extended, bool)) -> Result<bool, Rejection> {
    // The common point must be on one of the two paths, or be no point of the range.
    Ok((a.1 || b.1) && same(&a.0, &b.0)?)
}

/// Restates the facts of `old` that mention the replaced variable. `None` if one is evidently
/// false.
fn carry_facts(
    old: &Region,
    mut region: Region,
    values: &[(Name, Term); 1],
) -> Result<Option<Region>, Rejection> {
    for fact in old
        .facts()
        .iter()
        .filter(|fact| fact.term.mentions(&values[0].0))
    {
        // Dropping a fact only enlarges the region.
        let Ok(term) = region.substitute(&fact.term, values) else {
            continue;
        };
        let evident = region.sign(&term)?;
        if evident.meet(fact.signs) == Signs::NONE {
            return Ok(None);
        }
        if !fact.signs.includes(evident) {
            region = region.knowing(
                &term,
                fact.signs,
                fact.everywhere && !region.is_conditional(),
            )?;
        }
    }
    Ok(Some(region))
}

/// A variable is evidently equal to a term in the others, and in a `new` one, and is replaced by
/// it. The new variable stands for a value in its range. What was known of the old one is carried
/// over.
pub fn solve(goal: &Goal, var: &Name, value: &Expr, new: Option<&Instantiation>) -> Subgoals {
    let (term, strict) = goal.as_sign()?;
    let old = &goal.region;
    let mut region = old.without(|name| name == &**var);
    let mut meaning = Vec::new();
    if let Some(Instantiation { var, range, value }) = new {
        old.ensure_new(var)?;
        region = region.extended(var, range.clone())?;
        meaning.push((var.clone(), old.read(value)?));
        old.require_within(&meaning[0].1, range)?;
    }

    // The sums stay those of the same tables, so only the term changes.
    let keeps_region = old.has_symbols() && new.is_none();
    let value = if keeps_region { old } else { &region }.read(value)?;
    let excess = old.variable(var)? - old.substitute(&value, &meaning)?;
    for excess in [-&excess, excess] {
        old.require(&excess, Signs::NONNEGATIVE)?;
    }

    let values = [(var.clone(), value)];
    if keeps_region {
        return Ok(vec![Goal::sign(
            old,
            old.substitute(term, &values)?,
            strict,
        )]);
    }

    // The bounds of the old variable's range become conditions on its value.
    let range = old.range(var)?;
    for (end, direction) in [(&range.lo, 1), (&range.hi, -1)] {
        if let Some(end) = end {
            let distance = (&values[0].1 - Term::from(end.value.clone())).scaled(&direction.into());
            let signs = Signs::above_zero(!end.closed);
            if !signs.includes(region.sign(&distance)?) {
                region = region.assuming(&distance, signs)?;
            }
        }
    }

    // The new box may hold more than the image of the old one, so each fact is now a condition.
    let Some(region) = carry_facts(&old.with_conditions_only(), region, &values)? else {
        return Ok(Vec::new());
    };
    Ok(vec![Goal::sign(
        &region,
        region.substitute(term, &values)?,
        strict,
    )])
}
