//! Puts a bound for a variable in which the goal is monotone, or both its bounds if it is concave.
//!
//! This is Fourier and Motzkin's elimination, for terms that are not linear.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{End, Expr, Name, Range, Side};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Fact, Goal, Signs, Step};

use super::board::{Board, Bound};
use super::linear::product_of;
use crate::budget::{HALF, MOST};
use crate::search::numeric::Survey;
use crate::search::prove::attempt::apply;
use crate::search::prove::forms::{conditions, is_transcendental, oriented};
use crate::search::prove::real::ratios::Lemma;
use crate::search::prove::search::{Search, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};

/// The most variables that are removed, one after another.
const MAX_REMOVED: usize = 4;

pub fn by_bounds(search: &Search, goal: &Goal, board: &Board) -> Found {
    nested(&search.removals, MAX_REMOVED, || {
        by_each_variable(search, goal, board)
    })
}

fn by_each_variable(search: &Search, goal: &Goal, board: &Board) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let mut failure = Stuck::at(goal);

    // A variable that few facts mention takes the least with it.
    let mut variables = Vec::from_iter(term.variables());
    let facts_about = |var: &Name| {
        board
            .slacks
            .iter()
            .filter(|slack| slack.mentions(var))
            .count()
    };
    variables.sort_by_key(facts_about);

    for var in &variables {
        // The bounds at which the goal still seems to hold, each with the goal's term there.
        let mut useful = Vec::new();
        for bound in board.bounds_on(var, region)? {
            let value = [(var.clone(), bound.value.clone())];
            if let Ok(at_bound) = region.substitute_checked(term, &value)
                && (region.is_nonpositive(&-&at_bound) || board.seems_nonnegative(&at_bound)?)
            {
                useful.push((bound, at_bound));
            }
        }
        if useful.is_empty() {
            continue;
        }

        let slope = term.derivative(var)?;
        for (bound, at_bound) in &useful {
            let inward = if bound.side == Side::Lower {
                slope.clone()
            } else {
                -&slope
            };
            if board.seems_nonnegative(&inward)? {
                let is_on_box = Survey::of(&inward, &region.unconditional())?
                    .negative
                    .is_none();
                let moved = Move {
                    var,
                    bound,
                    at_bound,
                    is_on_box,
                };
                attempt!(failure, MOST, moved.prove(search, goal));
            }
        }

        let on = |side| useful.iter().find(|(bound, _)| bound.side == side);
        if let (Some(lower), Some(upper)) = (on(Side::Lower), on(Side::Upper))
            && !Survey::of(&slope.derivative(var)?, &region.unconditional())?.positive
        {
            attempt!(failure, MOST, by_chord(search, goal, var, [lower, upper]));
        }
    }
    Err(failure)
}

/// A variable that is moved to a bound, with the goal's term there.
struct Move<'a> {
    var: &'a Name,
    bound: &'a Bound,
    at_bound: &'a Term,
    /// Whether the term seems monotone on the whole box, and not only beyond the bound.
    is_on_box: bool,
}

impl Move<'_> {
    fn prove(&self, search: &Search, goal: &Goal) -> Found {
        let (region, (term, strict)) = (&goal.region, goal.as_sign()?);
        let slack = self.bound.slack(self.var);
        if region.require(&slack, Signs::NONNEGATIVE).is_err() {
            return Err(Stuck::at(goal));
        }

        // Of a strict goal, one part must be strict: the move, or else the term at the bound.
        let is_beyond = region.require(&slack, Signs::POSITIVE).is_ok();
        if strict && !is_beyond {
            let part = self.at_bound.written();
            return search.by_then(goal, Step::Sum { part }, &|index, premise| match index {
                0 => without_variable(search, premise, self.var),
                _ => self.along(search, premise, term, false),
            });
        }
        self.along(search, goal, term, strict)
    }

    /// Takes from the goal what `term` gains from the bound to the variable.
    fn along(&self, search: &Search, goal: &Goal, term: &Term, strict: bool) -> Found {
        let (region, Bound { side, value }) = (&goal.region, self.bound);
        let mut range = region.range(self.var)?.clone();
        let (direction, far_end) = match side {
            Side::Lower => (Rat::ONE, &mut range.hi),
            Side::Upper => (-Rat::ONE, &mut range.lo),
        };
        let far = far_end.clone();
        if let Some(end) = far_end {
            end.closed = false;
        }

        // A bound with a name of its own keeps the lemma short.
        let mut lemma = Lemma::on(goal);
        let start = if self.is_on_box && region.require_within(value, &range).is_ok() {
            Term::var(&lemma.bind_within("y", range, value.written())?)
        } else {
            value.clone()
        };

        let slack = self.bound.slack(self.var).written();
        let mut distances = if strict {
            Range::positive()
        } else {
            Range::nonnegative()
        };
        let (distance, length) = match far {
            None => (slack, Term::from(direction)),
            Some(End { value: end, closed }) => {
                distances.hi = Some(End {
                    value: Rat::ONE,
                    closed,
                });
                let whole = (Term::from(end.clone()) - value).scaled(&direction);
                (slack / whole.written(), Term::from(end) - &start)
            }
        };
        let along = lemma.bind_within("s", distances, distance)?;

        let point = &start + length.times(&Term::var(&along))?;
        let at = |point: Term| lemma.region.substitute(term, &[(self.var.clone(), point)]);
        let gain = (at(point)? - at(start)?).written();
        let monotone = Step::Monotone {
            var: along,
            from: Side::Lower,
            strictly: strict,
        };
        let step = lemma.step(gain, &Term::one());
        search.by_then(goal, step, &|index, premise| match index {
            0 => search.by(premise, monotone.clone()),
            _ => without_variable(search, premise, self.var),
        })
    }
}

/// Proves a goal that no longer mentions the variable, without the facts about it.
fn without_variable(search: &Search, goal: &Goal, var: &Name) -> Found {
    let mut kept = Vec::from_iter(goal.region.ranges().keys().cloned());
    kept.retain(|name| name != var);
    search.by(goal, Step::Abstract { kept })
}

/// Between two bounds, a concave term is above its chord.
fn by_chord(search: &Search, goal: &Goal, var: &Name, ends: [&(Bound, Term); 2]) -> Found {
    let (region, (term, strict)) = (&goal.region, goal.as_sign()?);
    let [(lower, at_lower), (upper, at_upper)] = ends;
    let width = &upper.value - &lower.value;
    if strict {
        return Err(Stuck::at(goal));
    }
    if region.require(&width, Signs::POSITIVE).is_err() {
        let again = |informed: &Goal| by_chord(search, informed, var, ends);
        return search.supply(goal, &width, Signs::POSITIVE, &again);
    }

    let (mut lemma, range) = (Lemma::on(goal), region.range(var)?);
    let start = Term::var(&lemma.bind_within("y", range.clone(), lower.value.written())?);
    let end = match &range.hi {
        Some(_) => Term::var(&lemma.bind_within("z", range.clone(), upper.value.written())?),
        // With the width for a variable, the sign of each point of the chord is evident.
        None => &start + Term::var(&lemma.bind("d", width.written())?),
    };
    let unit = Range::closed(Rat::ZERO, Rat::ONE);
    let along = lemma.bind_within("s", unit, lower.slack(var).written() / width.written())?;

    let share = Term::var(&along);
    let mixed =
        |first: &Term, second: &Term| Ok::<_, Stuck>(first + (second - first).times(&share)?);
    let at = |point: &Term| (lemma.region).substitute(term, &[(var.clone(), point.clone())]);
    let above_chord = at(&mixed(&start, &end)?)? - mixed(&at(&start)?, &at(&end)?)?;

    // What is left is the chord, which is a mean of the values at the two bounds.
    let mut parts = Vec::new();
    for (value, other) in [(at_lower, upper), (at_upper, lower)] {
        let weight = Expr::integer(1) / width.written();
        parts.push(product_of([
            value.written(),
            other.slack(var).written(),
            weight,
        ]));
    }
    let of_chord = |chord: &Goal| {
        with_sign(search, chord, at_lower, var, &|first| {
            with_sign(search, first, at_upper, var, &|both| {
                let parts = parts.clone();
                search.by(both, Step::Squares { parts })
            })
        })
    };

    let step = lemma.step(above_chord.written(), &Term::one());
    search.by_then(goal, step, &|index, premise| match index {
        0 => search.by(premise, Step::Concave { var: along.clone() }),
        _ => of_chord(premise),
    })
}

/// Makes it a fact that a value, which lacks the variable, is not negative.
fn with_sign(
    search: &Search,
    goal: &Goal,
    value: &Term,
    var: &Name,
    then: &dyn Fn(&Goal) -> Found,
) -> Found {
    if goal.region.is_nonpositive(&-value) {
        return then(goal);
    }
    let lemma = Step::Lemma {
        term: value.written(),
        strict: false,
        everywhere: false,
    };
    search.by_then(goal, lemma, &|index, premise| match index {
        0 => without_variable(search, premise, var),
        _ => then(premise),
    })
}

/// Supposes that the goal fails. That is a bound on its variables, at which a fact may fail in turn.
pub fn by_denial(search: &Search, goal: &Goal) -> Found {
    let term = goal.as_sign()?.0;
    let mut facts = Vec::from_iter(conditions(&goal.region).filter(|fact| {
        let is_harder = is_transcendental(&fact.term) || fact.term.weight() > term.weight();
        is_harder && term.variables().iter().any(|var| fact.term.mentions(var))
    }));
    facts.dedup_by_key(|fact| fact.term.cleared().ok().map(|(_, core)| core));
    if facts.is_empty() {
        return Err(Stuck::at(goal));
    }

    let term = term.written();
    search.by_all(goal, Step::Trichotomy { term }, &|case| {
        let mut failure = Stuck::at(case);
        for fact in &facts {
            attempt!(failure, HALF, against(search, case, fact));
        }
        Err(failure)
    })
}

/// Shows from the other facts that one fails.
fn against(search: &Search, goal: &Goal, fact: &Fact) -> Found {
    let board = Board::of(&goal.region, Some(fact))?;
    let absurd = Step::Absurd {
        term: oriented(fact).written(),
    };
    let denial = apply(goal, &absurd)?.remove(0);
    Ok([vec![absurd], by_bounds(search, &denial, &board)?].concat())
}
