//! Changes of coordinates that make a curve the edge of a box.

use pinsker_evaluate::constant_value;
use pinsker_evaluate::interval::{Certified, Real, Value, from_rug};
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{End, Expr, Name, Range};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Piece, Signs, Step};
use rug::Rational;

use super::search::{Search, nested};
use super::stuck::{Found, Stuck};
use crate::search::numeric::Survey;

pub const MAX_CUTS: usize = 5;

/// Which of the pieces below and above a cut contain it. If neither does, it is a piece of its own.
#[derive(Clone, Copy)]
pub struct Closed {
    pub below: bool,
    pub above: bool,
}

impl Closed {
    pub const BOTH: Closed = Closed {
        below: true,
        above: true,
    };
    pub const NEITHER: Closed = Closed {
        below: false,
        above: false,
    };
}

/// The step that divides a range at increasing interior points.
pub fn split_at(var: &Name, range: &Range, points: &[Rat], isolate: bool) -> Step {
    let mut ranges = Vec::new();
    let mut lo = range.lo.clone();
    for point in points {
        let end = Some(End {
            value: point.clone(),
            closed: !isolate,
        });
        ranges.push(Range {
            lo: std::mem::replace(&mut lo, end.clone()),
            hi: end,
        });
        if isolate {
            ranges.push(Range::point(point.clone()));
        }
    }
    ranges.push(Range {
        lo,
        hi: range.hi.clone(),
    });
    Step::Split {
        var: var.clone(),
        ranges,
    }
}

/// Divides the range of `var` at a term in the other variables.
pub fn cut_at(search: &Search, goal: &Goal, var: &Name, at: &Term, closed: Closed) -> Found {
    let range = goal.region.range(var)?;
    let isolate = !closed.below && !closed.above;
    if let Some(point) = at.as_rat() {
        if !range.interior().contains(&point) {
            return Err(Stuck::at(goal));
        }
        return search.by(goal, split_at(var, range, &[point], isolate));
    }

    // The cut must lie inside the range, for all values of the other variables.
    for (end, direction) in [(&range.lo, 1), (&range.hi, -1)] {
        let Some(end) = end else { continue };
        let room = (at - Term::from(end.value.clone())).scaled(&direction.into());
        let wanted = Signs::above_zero(!(end.closed && (closed.below || closed.above)));
        if goal.region.require(&room, wanted).is_err() {
            let survey = Survey::of(&room, &goal.region)?;
            return match (survey.positive, survey.is_mixed()) {
                (false, _) => Err(Stuck::at(goal)),
                (true, true) => {
                    nested(&search.cuts, MAX_CUTS, || search.dissect(goal, &room, true))
                }
                (true, false) => search.supply(goal, &room, wanted, &|informed| {
                    cut_at(search, informed, var, at, closed)
                }),
            };
        }
    }

    let new = goal.region.fresh("s");
    let s = Term::var(&new);
    let end = |value: i64, closed: bool| {
        Some(End {
            value: value.into(),
            closed,
        })
    };

    // Each side of the cut is a path in a new variable: linear on a bounded side, and a shift
    // or a multiple on an unbounded one.
    let below = match &range.lo {
        Some(lo) => (
            Term::from(lo.value.clone()) + (at - Term::from(lo.value.clone())).times(&s)?,
            Range {
                lo: end(0, lo.closed),
                hi: end(1, closed.below),
            },
        ),
        None => (
            at - &s,
            Range {
                lo: end(0, closed.below),
                hi: None,
            },
        ),
    };

    let above = match &range.hi {
        Some(hi) => (
            at + (Term::from(hi.value.clone()) - at).times(&s)?,
            Range {
                lo: end(0, closed.above),
                hi: end(1, hi.closed),
            },
        ),
        None if range.lower().is_some_and(Rat::is_zero)
            && goal.region.sign(at)? == Signs::POSITIVE =>
        {
            (
                at.times(&s)?,
                Range {
                    lo: end(1, closed.above),
                    hi: None,
                },
            )
        }
        None => (
            at + &s,
            Range {
                lo: end(0, closed.above),
                hi: None,
            },
        ),
    };

    let mut pieces = vec![below];
    if isolate {
        pieces.push((at.clone(), Range::point(Rat::ZERO)));
    }
    pieces.push(above);
    by_substitution(search, goal, var, &new, pieces)
}

/// Changes coordinates: on each piece, `var` is a term in `new`, which has the given range.
pub fn by_substitution(
    search: &Search,
    goal: &Goal,
    var: &Name,
    new: &Name,
    pieces: Vec<(Term, Range)>,
) -> Found {
    let written = pieces
        .iter()
        .map(|(value, range)| Piece {
            value: value.written(),
            range: range.clone(),
        })
        .collect();
    let step = Step::Substitute {
        var: var.clone(),
        new: new.clone(),
        pieces: written,
    };

    let mut found = nested(&search.cuts, MAX_CUTS, || search.by(goal, step));
    if let Err(stuck) = &mut found
        && let Some(lead) = &mut stuck.lead
    {
        restate_lead(lead, var, &pieces);
    }
    found
}

/// Adds to a lead the value of the old variable on each piece where it has one, in their order.
fn restate_lead(lead: &mut Vec<(Name, Rational)>, var: &Name, pieces: &[(Term, Range)]) {
    let values: Vec<_> = lead
        .iter()
        .map(|(name, value)| (name.clone(), Expr::rational(&from_rug(value))))
        .collect();
    for (value, _) in pieces {
        if let Value::Finite(old) = constant_value(&Expr::from(value).substitute(&values)) {
            let old = old
                .exact()
                .cloned()
                .or_else(|| Certified::interval(&old).lo().to_rational());
            lead.extend(old.map(|old| (var.clone(), old)));
        }
    }
}
