//! One variable. The difficulty is at the points where the term is 0 or singular: each is made an
//! end of a short range and settled there, and bisection does the rest.

use pinsker_evaluate::interval::to_rug;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{ArgumentSet, End, Function, Name, Range, Side};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Goal, Rejection, Step};

use super::algebraic::{compare_sides, factorise, remove_roots_of};
use super::boxes::{bits_for, subdivide};
use super::slopes::{by_concavity, by_monotonicity, slopes, split_at_turning_points};
use crate::budget::{HALF, QUARTER, THE_REST, THIRD};
use crate::search::numeric::{Probe, middle, rational_roots};
use crate::search::prove::attempt::apply;
use crate::search::prove::cuts::{by_substitution, split_at};
use crate::search::prove::forms::{SMALL, is_polynomial, is_transcendental};
use crate::search::prove::polynomial::squares::without_divisors;
use crate::search::prove::search::{Search, attempt};
use crate::search::prove::stuck::{Found, Stuck};

const MAX_ZEROS: usize = 24;

#[derive(Clone, Copy, PartialEq)]
enum Behaviour {
    Positive,
    Zero,
    Singular,
}

/// The terms that must not be 0 for `term` to be analytic.
fn critical(term: &Term) -> Vec<Term> {
    let mut found: Vec<Term> = term
        .atoms()
        .into_iter()
        .filter_map(Atom::argument)
        .flat_map(critical)
        .collect();
    for (atom, exponent) in term.powers() {
        match atom {
            Atom::Apply(Function::Exp, _) => {}
            Atom::Apply(function, _)
                if function.arguments() == ArgumentSet::Real
                    && exponent.is_integer()
                    && exponent.is_positive() => {}
            Atom::Apply(_, inner) | Atom::Abs(inner)
                if exponent.is_integer() && exponent.is_positive() =>
            {
                found.push(inner.clone())
            }
            _ if exponent.is_integer() && exponent.is_positive() => {}
            _ => found.extend(
                atom.argument()
                    .cloned()
                    .into_iter()
                    .chain([Term::atom(atom.clone())]),
            ),
        }
    }
    found.sort();
    found.dedup();
    found
}

fn behaviour(term: &Term, var: &Name, end: Option<&End>) -> Result<Behaviour, Stuck> {
    let Some(end) = end else {
        return Ok(Behaviour::Singular);
    };
    let at_end =
        |term: &Term| Probe::new(term, std::slice::from_ref(var)).margin(&[to_rug(&end.value)], 1);
    for term in critical(term).iter().filter(|term| term.mentions(var)) {
        if !at_end(term)?.is_normal() {
            return Ok(Behaviour::Singular);
        }
    }
    Ok(if at_end(term)? == 0.0 {
        Behaviour::Zero
    } else {
        Behaviour::Positive
    })
}

/// The part of `range` between one end and `point`.
fn near(range: &Range, side: Side, point: &Rat) -> Range {
    let end = Some(End {
        value: point.clone(),
        closed: true,
    });
    if side == Side::Lower {
        Range {
            hi: end,
            ..range.clone()
        }
    } else {
        Range {
            lo: end,
            ..range.clone()
        }
    }
}

pub fn in_one_variable(search: &Search, goal: &Goal, term: &Term, var: &Name) -> Found {
    let range = goal.region.range(var)?;
    if is_polynomial(term) {
        // Bisection stalls at a root, unless the root is an end of a piece.
        let is_rational = term.atoms().len() == 1;
        let roots = if is_rational {
            Vec::new()
        } else {
            rational_roots(term, var, &goal.region)?
        };
        return if roots.is_empty() {
            subdivide(search, goal)
        } else {
            search.by(goal, split_at(var, range, &roots, false))
        };
    }
    let mut failure = Stuck::at(goal);
    if let Some(found) = (!is_transcendental(term))
        .then(|| remove_roots_of(search, goal, term, var))
        .flatten()
    {
        return found;
    }
    if term.weight() <= if is_transcendental(term) { 6 } else { SMALL } {
        attempt!(failure, QUARTER, compare_sides(search, goal, term, false));
    }
    let ends = [
        behaviour(term, var, range.lo.as_ref())?,
        behaviour(term, var, range.hi.as_ref())?,
    ];
    let regular = ends == [Behaviour::Positive; 2];
    // A narrow peak gets a piece of its own, away from the troublesome ends.
    if let Some(centre) = sharp_centre(term, var, &range.interior()).filter(|_| !regular) {
        let around = [Side::Lower, Side::Upper].map(|side| middle(&near(range, side, &centre)));
        return search.by(goal, split_at(var, range, &around, false));
    }
    let small = term.weight() <= SMALL;
    let ways = if small {
        slopes(term, var, &goal.region)?
    } else {
        Vec::new()
    };
    for slope in ways.iter().take(if regular { 0 } else { 2 }) {
        attempt!(failure, THIRD, by_monotonicity(search, goal, var, slope));
    }
    // Without its denominators, a term such as 1 - sin(x)/x has a series at the end.
    let is_log = |atom: &Atom| matches!(atom, Atom::Apply(Function::Log | Function::Exp, _));
    let divides = term
        .powers()
        .any(|(atom, exponent)| exponent.is_negative() && atom.mentions(var));
    if !regular && divides && is_transcendental(term) && term.find_atom(&is_log).is_none() {
        attempt!(
            failure,
            HALF,
            without_divisors(search, goal, term, &|subgoal, _| search.prove(subgoal))
        );
    }
    // Each zero inside the range becomes an end of two pieces.
    let roots = rational_roots(term, var, &goal.region)?;
    if !roots.is_empty() {
        return search.by(goal, split_at(var, range, &roots, false));
    }
    if regular {
        attempt!(
            failure,
            if small { HALF } else { THE_REST },
            bisect_centred(search, goal, term, var)
        );
    }
    if let Some(slope) = ways.first() {
        attempt!(
            failure,
            THIRD,
            split_at_turning_points(search, goal, var, slope)
        );
        attempt!(failure, QUARTER, by_concavity(search, goal, term, var));
    }
    // One troublesome end is peeled off. With two, the range is halved first.
    match ends {
        [Behaviour::Positive, Behaviour::Positive] => {}
        [Behaviour::Positive, other] | [other, Behaviour::Positive] => {
            let side = if ends[0] == other {
                Side::Lower
            } else {
                Side::Upper
            };
            attempt!(
                failure,
                THE_REST,
                peel(search, goal, term, var, side, other)
            );
        }
        _ => attempt!(
            failure,
            THE_REST,
            search.by(goal, split_at(var, range, &[middle(range)], false))
        ),
    }
    if let Some(found) = if small || failure.exhausted {
        None
    } else {
        factorise(search, goal, term)?
    } {
        attempt!(failure, THE_REST, found);
    }
    Err(failure)
}

/// Settles a short range at one end, and then the rest.
fn peel(
    search: &Search,
    goal: &Goal,
    term: &Term,
    var: &Name,
    side: Side,
    behaviour: Behaviour,
) -> Found {
    let range = goal.region.range(var)?;
    let taylor = if behaviour == Behaviour::Zero {
        taylor_step(term, var, range, side)?
    } else {
        None
    };
    let mut failure = Stuck::at(goal);
    let mut short = range.clone();
    for round in 0..if taylor.is_some() { 40 } else { 9 } {
        let part = Goal {
            region: goal.region.narrowed(var, &short),
            ..goal.clone()
        };
        let settled = HALF.of_work(|| match &taylor {
            Some(step) => apply(&part, step)
                .map(|_| vec![step.clone()])
                .map_err(Stuck::from),
            None => tail(search, &part, term, var),
        });
        match settled {
            Ok(steps) if round == 0 => return Ok(steps),
            Ok(steps) => {
                let point = if side == Side::Lower {
                    short.upper()
                } else {
                    short.lower()
                };
                let split = split_at(var, range, &Vec::from_iter(point.cloned()), false);
                let rest = search.prove(&apply(goal, &split)?[usize::from(side == Side::Lower)])?;
                return Ok(if side == Side::Lower {
                    [vec![split], steps, rest]
                } else {
                    [vec![split], rest, steps]
                }
                .concat());
            }
            Err(stuck) => {
                failure.exhausted |= stuck.exhausted;
                failure.lead = failure.lead.or(stuck.lead);
            }
        }
        // Toward a singular end, the distance shrinks faster and faster.
        let halvings = if taylor.is_some() {
            1 + round / 8
        } else {
            1 << round
        };
        for _ in 0..if side.of(range).is_some() {
            halvings
        } else {
            1 + usize::from(round == 1)
        } {
            short = near(range, side, &middle(&short));
        }
    }
    Err(failure)
}

/// Near a singular end, some way of differentiating has one sign.
fn tail(search: &Search, goal: &Goal, term: &Term, var: &Name) -> Found {
    if apply(goal, &Step::EVIDENT).is_ok() {
        return Ok(vec![Step::EVIDENT]);
    }
    let mut failure = Stuck::at(goal);
    for slope in slopes(term, var, &goal.region)?.iter().take(2) {
        attempt!(failure, THE_REST, by_monotonicity(search, goal, var, slope));
    }
    Err(failure)
}

/// An expanded square under a root or an exponential cancels badly, unless its centre is the
/// origin.
fn bisect_centred(search: &Search, goal: &Goal, term: &Term, var: &Name) -> Found {
    let range = goal.region.range(var)?;
    let Some(((lo, hi), centre)) = range.bounds().zip(sharp_centre(term, var, range)) else {
        return subdivide(search, goal);
    };
    let new = goal.region.fresh("s");
    let shifted = |end: &Option<End>, value: &Rat| {
        end.as_ref().map(|end| End {
            value: value - &centre,
            closed: end.closed,
        })
    };
    let piece = (
        Term::var(&new) + Term::from(centre.clone()),
        Range {
            lo: shifted(&range.lo, lo),
            hi: shifted(&range.hi, hi),
        },
    );
    by_substitution(search, goal, var, &new, vec![piece])
}

fn sharp_centre(term: &Term, var: &Name, range: &Range) -> Option<Rat> {
    let exponents = term.summands().iter().map(|(monomial, _)| {
        let parts = monomial
            .factors()
            .iter()
            .filter(|(atom, _)| matches!(atom, Atom::Apply(Function::Exp, _)));
        parts
            .filter_map(|(atom, exponent)| Some(atom.argument()?.scaled(exponent)))
            .sum::<Term>()
    });
    critical(term)
        .into_iter()
        .chain(exponents)
        .find_map(|inner| {
            let (slope, constant) = inner.derivative(var).ok()?.linear_in(var)?;
            let centre = -constant.as_rat()? / slope.as_rat().filter(|slope| !slope.is_zero())?;
            let cancels = Probe::new(&inner, std::slice::from_ref(var))
                .margin(&[to_rug(&centre)], 1)
                .ok()?
                .abs()
                < 1e-3;
            (cancels && !centre.is_zero() && range.contains(&centre)).then_some(centre)
        })
}

/// Taylor's theorem at a zero, whose order is read off two values close to it.
fn taylor_step(
    term: &Term,
    var: &Name,
    range: &Range,
    side: Side,
) -> Result<Option<Step>, Rejection> {
    let Some((lo, hi)) = range.bounds() else {
        return Ok(None);
    };
    let probe = Probe::new(term, std::slice::from_ref(var));
    let (anchor, width) = if side == Side::Lower {
        (lo, hi - lo)
    } else {
        (hi, lo - hi)
    };
    let at = |halvings: u32| [to_rug(anchor) + (to_rug(&width) >> halvings)];
    let order = |halvings| {
        Ok::<_, Rejection>(
            (probe.value(&at(halvings), 8)? / probe.value(&at(halvings + 1), 8)?)
                .log2()
                .round(),
        )
    };
    // Halving the distance divides the value by 2 to the order of the zero.
    let zeros = Some(order(70)?)
        .filter(|order| order.is_finite())
        .map_or_else(|| order(20), Ok)?;
    if !(1.0..=MAX_ZEROS as f64).contains(&zeros) {
        return Ok(None);
    }
    let (zeros, bits) = (zeros as usize, bits_for(probe.margin(&at(4), 2)?) + 32);
    Ok(Some(Step::Taylor {
        var: var.clone(),
        from: side,
        zeros,
        order: zeros + 6,
        bits,
    }))
}
