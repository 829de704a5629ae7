//! One variable. The difficulty is at the points where the term is 0 or singular: each is made an
//! end of a short range and settled there, and bisection does the rest.

use pinsker_evaluate::interval::to_rug;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{ArgumentSet, End, Function, Name, Range, Side};
use pinsker_kernel::terms::{Atom, Monomial, Term};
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
        let is_plain_power = exponent.is_integer() && exponent.is_positive();
        match atom {
            Atom::Apply(Function::Exp, _) => {}
            Atom::Apply(function, _)
                if function.arguments() == ArgumentSet::Real && is_plain_power => {}
            Atom::Apply(_, inner) | Atom::Abs(inner) if is_plain_power => found.push(inner.clone()),
            _ if is_plain_power => {}
            _ => {
                found.extend(atom.argument().cloned());
                found.push(Term::atom(atom.clone()));
            }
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
    if !is_transcendental(term)
        && let Some(found) = remove_roots_of(search, goal, term, var)
    {
        return found;
    }
    let max_weight = if is_transcendental(term) { 6 } else { SMALL };
    if term.weight() <= max_weight {
        attempt!(failure, QUARTER, compare_sides(search, goal, term, false));
    }

    let ends = [
        behaviour(term, var, range.lo.as_ref())?,
        behaviour(term, var, range.hi.as_ref())?,
    ];
    let regular = ends == [Behaviour::Positive; 2];
    // A narrow peak gets a piece of its own, away from the troublesome ends.
    if let Some(centre) = sharp_centre(term, var, &range.interior())
        && !regular
    {
        let around = [Side::Lower, Side::Upper].map(|side| middle(&near(range, side, &centre)));
        return search.by(goal, split_at(var, range, &around, false));
    }

    let small = term.weight() <= SMALL;
    let ways = if small {
        slopes(term, var, &goal.region)?
    } else {
        Vec::new()
    };
    if !regular {
        for slope in ways.iter().take(2) {
            attempt!(failure, THIRD, by_monotonicity(search, goal, var, slope));
        }
    }

    // Without its denominators, a term such as 1 - sin(x)/x has a series at the end.
    let is_log_or_exp = |atom: &Atom| matches!(atom, Atom::Apply(Function::Log | Function::Exp, _));
    let divides = term
        .powers()
        .any(|(atom, exponent)| exponent.is_negative() && atom.mentions(var));
    if !regular && divides && is_transcendental(term) && term.find_atom(&is_log_or_exp).is_none() {
        let then = |subgoal: &Goal, _: &Term| search.prove(subgoal);
        attempt!(failure, HALF, without_divisors(search, goal, term, &then));
    }

    // Each zero inside the range becomes an end of two pieces.
    let roots = rational_roots(term, var, &goal.region)?;
    if !roots.is_empty() {
        return search.by(goal, split_at(var, range, &roots, false));
    }
    if regular {
        let share = if small { HALF } else { THE_REST };
        attempt!(failure, share, bisect_centred(search, goal, term, var));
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

    if !small
        && !failure.exhausted
        && let Some(found) = factorise(search, goal, term)?
    {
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
    let rounds = if taylor.is_some() { 40 } else { 9 };
    for round in 0..rounds {
        let part = Goal {
            region: goal.region.narrowed(var, &short),
            ..goal.clone()
        };

        let settled = HALF.of_work(|| match &taylor {
            Some(step) => {
                apply(&part, step)?;
                Ok(vec![step.clone()])
            }
            None => tail(search, &part, term, var),
        });

        match settled {
            Ok(steps) if round == 0 => return Ok(steps),
            Ok(steps) => {
                let is_lower = side == Side::Lower;
                let point = if is_lower {
                    short.upper()
                } else {
                    short.lower()
                };
                let split = split_at(var, range, &Vec::from_iter(point.cloned()), false);
                let pieces = apply(goal, &split)?;
                let rest = search.prove(&pieces[usize::from(is_lower)])?;
                let (below, above) = if is_lower {
                    (steps, rest)
                } else {
                    (rest, steps)
                };
                return Ok([vec![split], below, above].concat());
            }
            Err(stuck) => {
                failure.exhausted |= stuck.exhausted;
                failure.lead = failure.lead.or(stuck.lead);
            }
        }

        // Toward a singular end, the distance shrinks faster and faster.
        let halvings = if side.of(range).is_none() {
            1 + usize::from(round == 1)
        } else if taylor.is_some() {
            1 + round / 8
        } else {
            1 << round
        };
        for _ in 0..halvings {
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

/// The vertex of a quadratic that is a critical term or an exponent, if the quadratic all but
/// cancels there, and the vertex is in the range and not 0.
fn sharp_centre(term: &Term, var: &Name, range: &Range) -> Option<Rat> {
    let exponents = term
        .summands()
        .iter()
        .map(|(monomial, _)| total_exponent(monomial));
    let mut candidates = critical(term).into_iter().chain(exponents);
    candidates.find_map(|inner| {
        let (slope, constant) = inner.derivative(var).ok()?.linear_in(var)?;
        let centre = -constant.as_rat()? / slope.as_rat().filter(|slope| !slope.is_zero())?;
        let probe = Probe::new(&inner, std::slice::from_ref(var));
        let cancels = probe.margin(&[to_rug(&centre)], 1).ok()?.abs() < 1e-3;
        (cancels && !centre.is_zero() && range.contains(&centre)).then_some(centre)
    })
}

/// The u for which exp(u) is the product of the exponentials in a monomial.
fn total_exponent(monomial: &Monomial) -> Term {
    let exponent = |(atom, power): &(Atom, Rat)| match atom {
        Atom::Apply(Function::Exp, inner) => Some(inner.scaled(power)),
        _ => None,
    };
    monomial.factors().iter().filter_map(exponent).sum()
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
    // Halving the distance divides the value by 2 to the order of the zero.
    let order = |halvings| -> Result<f64, Rejection> {
        let ratio = probe.value(&at(halvings), 8)? / probe.value(&at(halvings + 1), 8)?;
        Ok(ratio.log2().round())
    };
    let mut zeros = order(70)?;
    if !zeros.is_finite() {
        zeros = order(20)?;
    }
    if !(1.0..=MAX_ZEROS as f64).contains(&zeros) {
        return Ok(None);
    }

    let zeros = zeros as usize;
    let bits = bits_for(probe.margin(&at(4), 2)?) + 32;
    Ok(Some(Step::Taylor {
        var: var.clone(),
        from: side,
        zeros,
        order: zeros + 6,
        bits,
    }))
}
