//! Differentiate until rational. Dividing first by the coefficient of one logarithm, root or
//! exponential makes the derivative lose it.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Function, Name, Side};
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{Goal, Region, Signs, Step};

use crate::budget::THE_REST;
use crate::search::numeric::Survey;
use crate::search::prove::forms::{factors_of, is_transcendental, shapes, without_content};
use crate::search::prove::search::{Search, attempt, nested};
use crate::search::prove::stuck::{Found, Stuck};

const MAX_DERIVATIVES: usize = 14;
const MAX_DIVISORS: usize = 4;

/// The derivative of a term over `divisor`.
pub struct Slope {
    divisor: Option<Term>,
    pub derivative: Term,
    rank: Rank,
}

/// How hard a term is. The lesser is the easier, and the distance counts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// How far the term is from being a polynomial.
    distance: usize,
    weight: u64,
}

/// Whether the atom is log, atan or erfc, which differentiating removes.
fn is_integral(atom: &Atom) -> bool {
    matches!(
        atom,
        Atom::Apply(Function::Log | Function::Atan | Function::Erfc, _)
    )
}

/// The degree of a shape in log, atan and erfc. A fractional power counts as 2.
fn logarithms(shape: &Monomial) -> usize {
    let degree = |(atom, exponent): &(Atom, Rat)| match atom {
        _ if is_integral(atom) => exponent.to_i64().map_or(2, |n| n.unsigned_abs() as usize),
        _ => 0,
    };
    shape.factors().iter().map(degree).sum()
}

fn rank(term: &Term, var: &Name) -> Result<Rank, Stuck> {
    let (_, core) = term.cleared()?;
    let groups = shapes(&core, |atom| atom.mentions(var))?;
    Ok(Rank {
        distance: groups
            .keys()
            .map(|shape| 1 + 3 * logarithms(shape).pow(2))
            .sum(),
        weight: core.weight(),
    })
}

/// The factors of `unit * coefficient * shape` that mention `var`, other than log, atan and erfc
/// in the shape. Factors that are free of the variable would only add to the conditions.
fn divisor_for(
    shape: &Monomial,
    coefficient: &Term,
    unit: &Term,
    var: &Name,
) -> Result<Term, Stuck> {
    let (kept, _) = shape.partition(|atom, _| !is_integral(atom));
    let kept = Term::single(kept, Rat::ONE);

    let mut divisor = Term::one();
    for (factor, count) in coefficient.cleared()?.1.factors()? {
        if factor.mentions(var) {
            divisor = divisor.times(&factor.integer_power(&i64::from(count).into())?)?;
        }
    }

    let monomial = coefficient.cleared()?.0.times(&kept)?.times(unit)?;
    let moving = monomial
        .collect_by(|atom, _| atom.mentions(var))
        .into_keys()
        .next()
        .unwrap_or_default();
    Ok(without_content(
        &divisor.times(&Term::single(moving, Rat::ONE))?,
    ))
}

/// The ways to differentiate, the most promising first.
pub fn slopes(term: &Term, var: &Name, region: &Region) -> Result<Vec<Slope>, Stuck> {
    let inside = region.narrowed(var, &region.range(var)?.interior());
    let starting_rank = rank(term, var)?;
    let derivative = term.derivative(var)?;
    let plain = Slope {
        divisor: None,
        rank: rank(&derivative, var)?,
        derivative,
    };
    if plain.rank.distance <= 1 {
        return Ok(vec![plain]);
    }

    let (unit, core) = term.cleared()?;
    let mut groups = Vec::from_iter(shapes(&core, |atom| atom.mentions(var))?);
    groups.sort_by_key(|(shape, coefficient)| {
        (std::cmp::Reverse(logarithms(shape)), coefficient.weight())
    });
    // Only the highest power of the logarithms is worth removing.
    let most = groups.first().map_or(0, |(shape, _)| logarithms(shape));

    let mut found: Vec<Slope> = Vec::new();
    for (shape, coefficient) in groups
        .into_iter()
        .filter(|(shape, _)| logarithms(shape) == most)
        .take(MAX_DIVISORS)
    {
        let divisor = divisor_for(&shape, &coefficient, &unit, var)?;
        let divisor = match inside.sign(&divisor)? {
            _ if !divisor.mentions(var) => continue,
            Signs::POSITIVE => divisor,
            Signs::NEGATIVE => -divisor,
            _ => continue,
        };
        let derivative = inside.quotient(term, &divisor)?.derivative(var)?;
        let rank = rank(&derivative, var)?;
        // A divisor is kept only if the derivative is nearer to a polynomial than the term is.
        if rank.distance < starting_rank.distance {
            found.push(Slope {
                divisor: Some(divisor),
                derivative,
                rank,
            });
        }
    }

    found.sort_by_key(|slope| slope.rank);
    let plain_is_second = found.first().is_some_and(|best| {
        plain.rank > best.rank
            && (plain.rank.distance > starting_rank.distance
                || plain.rank.weight > best.rank.weight)
    });
    if plain.rank.distance <= starting_rank.distance + 2 || found.is_empty() {
        found.insert(usize::from(plain_is_second), plain);
    }
    Ok(found)
}

/// Proves the goal from one end, if the slope seems to have one sign.
pub fn by_monotonicity(search: &Search, goal: &Goal, var: &Name, slope: &Slope) -> Found {
    let inside = goal
        .region
        .along(var)
        .narrowed(var, &goal.region.range(var)?.interior());
    let survey = Survey::of(&slope.derivative, &inside)?;
    if survey.is_mixed() {
        return Err(Stuck::at(goal));
    }

    // A decreasing term is least at its upper end.
    let from = if survey.negative.is_some() {
        Side::Upper
    } else {
        Side::Lower
    };
    let climb = |goal: &Goal| {
        let step = |strictly| Step::Monotone {
            var: var.clone(),
            from,
            strictly,
        };
        let mut failure = Stuck::at(goal);
        attempt!(failure, THE_REST, search.by(goal, step(false)));
        let (_, strict) = goal.as_sign()?;
        if strict {
            attempt!(failure, THE_REST, search.by(goal, step(true)));
        }
        Err(failure)
    };

    nested(&search.derivatives, MAX_DERIVATIVES, || {
        let Some(divisor) = &slope.divisor else {
            return climb(goal);
        };
        let divide = Step::Factor {
            factor: divisor.written(),
            power: 1,
        };
        search.by_then(goal, divide, &|index, subgoal| match index {
            0 => search.prove(subgoal),
            _ => climb(subgoal),
        })
    })
}

/// Divides the region where the slope changes sign, if a small factor of it shows the place.
pub fn split_at_turning_points(search: &Search, goal: &Goal, var: &Name, slope: &Slope) -> Found {
    let mut turning = Vec::new();
    for (factor, odd) in factors_of(&slope.derivative)? {
        if odd
            && factor.mentions(var)
            && goal.region.sign(&factor)?.is_mixed()
            && Survey::of(&factor, &goal.region)?.is_mixed()
        {
            turning.push(factor);
        }
    }

    match turning.into_iter().min_by_key(Term::weight) {
        Some(factor) if factor.weight() <= 12 => search.dissect(goal, &factor, false),
        _ => Err(Stuck::at(goal)),
    }
}

/// Proves by convexity a term that is least at `var = at`, if its second derivative is algebraic.
pub fn from_minimum(search: &Search, goal: &Goal, term: &Term, var: &Name, at: &Term) -> Found {
    if is_transcendental(&term.derivative(var)?.derivative(var)?) {
        return Err(Stuck::at(goal));
    }
    let (var, at) = (var.clone(), at.written());
    nested(&search.derivatives, MAX_DERIVATIVES, || {
        search.by(goal, Step::Convex { var, at })
    })
}

/// A term that is concave in `var` is least at an end of that variable's range.
pub fn by_concavity(search: &Search, goal: &Goal, term: &Term, var: &Name) -> Found {
    let curvature = term.derivative(var)?.derivative(var)?;
    if Survey::of(&curvature, &goal.region.along(var))?.positive {
        return Err(Stuck::at(goal));
    }
    nested(&search.derivatives, MAX_DERIVATIVES, || {
        search.by(goal, Step::Concave { var: var.clone() })
    })
}
