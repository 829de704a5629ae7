//! Looks for weights and a slope with which the claim holds at every ratio p/q.

use pinsker_evaluate::interval::from_rug;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, GENERATOR_VARIABLE, Name, Range, Side};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Approach, Extended, Goal, Signs, Step};
use rug::Rational;

use crate::budget::THE_REST;
use crate::search::numeric::{Density, Probe, from_float, grid, minimise, simplest_between, solve};
use crate::search::prove::forms::{TV, linear_part, mentioned};
use crate::search::prove::search::{Search, attempt};
use crate::search::prove::stuck::{Found, Stuck};

/// `sum of weight * D + constant`, which is to be nonnegative and at most the goal's term.
struct DivergencePlane {
    weights: Vec<(Name, Term)>,
    constant: Term,
}

pub fn by_pointwise_comparison(search: &Search, goal: &Goal, term: &Term) -> Found {
    let mut failure = Stuck::at(goal);
    for plane in planes(goal, term)? {
        let ratio = ratio_bounds(goal, term);
        let weights: Vec<(Name, Expr)> = plane
            .weights
            .iter()
            .map(|(name, weight)| (name.clone(), weight.written()))
            .collect();
        for slope in slopes(goal, &plane, &ratio)? {
            let ratio = ratio
                .clone()
                .map(|bound| bound.map(|bound| bound.written()));
            let step = Step::Pointwise {
                weights: weights.clone(),
                constant: plane.constant.written(),
                slope: slope.written(),
                ratio,
            };
            attempt!(failure, THE_REST, search.by(goal, step));
        }
    }
    Err(failure)
}

/// The tangent plane at the pair's own values, and the plane through the origin that charges the
/// rest of the term to TV.
fn planes(goal: &Goal, term: &Term) -> Result<Vec<DivergencePlane>, Stuck> {
    let mut tangent = DivergencePlane {
        weights: Vec::new(),
        constant: term.clone(),
    };
    for member in mentioned(goal, term) {
        let weight = term.derivative(&member.name)?;
        tangent.constant = tangent.constant - weight.times(&Term::var(&member.name))?;
        tangent.weights.push((member.name.clone(), weight));
    }

    let mut planes = vec![tangent];
    if let Some((weights, rest)) = linear_part(goal, term)
        && rest.linear_in(&TV.into()).is_none()
    {
        let mut weights: Vec<_> = weights
            .into_iter()
            .map(|(member, weight)| (member.name.clone(), weight))
            .collect();
        let of_tv = goal.region.quotient(&rest, &goal.region.variable(TV)?)?;
        weights.push((TV.into(), of_tv));
        planes.push(DivergencePlane {
            weights,
            constant: Term::zero(),
        });
    }

    planes.extend(cauchy_schwarz(goal, term)?);
    if let Ok(chord) = through_extremes(goal, term, &planes[0]) {
        planes.insert(0, chord);
    }
    Ok(planes)
}

/// Between two bounds on the ratio, a convex generator lies below its chord. So the divergences are
/// greatest when the ratio takes only those two values, and the plane is tight there.
fn through_extremes(
    goal: &Goal,
    term: &Term,
    tangent: &DivergencePlane,
) -> Result<DivergencePlane, Stuck> {
    let region = &goal.region;
    let falls = |(_, weight): &(Name, Term)| region.require(weight, Signs::NEGATIVE).is_ok();
    let ([Some(least), Some(most)], true) =
        (ratio_bounds(goal, term), tangent.weights.iter().all(falls))
    else {
        return Err(Stuck::default());
    };

    let generator = generator_of(goal, &tangent.weights)?;
    let at =
        |end: &Term| region.substitute(&generator, &[(GENERATOR_VARIABLE.into(), end.clone())]);
    let weighted =
        at(&least)?.times(&(&most - Term::one()))? + at(&most)?.times(&(Term::one() - &least))?;
    Ok(DivergencePlane {
        weights: tangent.weights.clone(),
        constant: -region.quotient(&weighted, &(most - least))?,
    })
}

/// The generator of a weighted sum of divergences.
fn generator_of(goal: &Goal, weights: &[(Name, Term)]) -> Result<Term, Stuck> {
    let mut sum = Term::zero();
    for (name, weight) in weights {
        let mut members = goal.region.members().iter();
        let member = members
            .find(|member| member.name == *name)
            .ok_or_else(Stuck::default)?;
        sum = sum + weight.times(&goal.region.generator(&member.generator)?)?;
    }
    Ok(sum)
}

/// The plane for a term α A B - β C², which is 1/A times the mean of the quadratic form
/// β C² f_A - 2β A C f_C + α A² f_B.
fn cauchy_schwarz(goal: &Goal, term: &Term) -> Result<Option<DivergencePlane>, Stuck> {
    let (products, squares): (Vec<_>, Vec<_>) =
        term.summands().iter().partition(|(_, c)| c.is_positive());
    let ([(product, alpha)], [(square, minus_beta)]) = (&products[..], &squares[..]) else {
        return Ok(None);
    };
    let ([(Atom::Var(a), i), (Atom::Var(b), j)], [(Atom::Var(c), k)]) =
        (product.factors(), square.factors())
    else {
        return Ok(None);
    };
    if mentioned(goal, term).len() != 3 || [i, j, k] != [&Rat::ONE, &Rat::ONE, &Rat::from(2)] {
        return Ok(None);
    }

    let (first, third) = (Term::var(a), Term::var(c));
    let of_first = goal
        .region
        .quotient(&third.times(&third)?.scaled(&-minus_beta), &first)?;
    Ok(Some(DivergencePlane {
        weights: vec![
            (a.clone(), of_first),
            (b.clone(), first.scaled(alpha)),
            (c.clone(), third.scaled(&(minus_beta + minus_beta))),
        ],
        constant: Term::zero(),
    }))
}

/// Bounds on p/q that are not numbers: the extreme itself if the term mentions it, or a parameter.
fn ratio_bounds(goal: &Goal, term: &Term) -> [Option<Term>; 2] {
    let bound = |extreme: Name| {
        let facts = goal.region.facts().iter();
        let solved = facts
            .filter(|fact| fact.term.mentions(&extreme))
            .find_map(|fact| solve(&fact.term, &extreme, &goal.region));
        if term.mentions(&extreme) {
            Some(Term::var(&extreme))
        } else {
            solved
        }
    };
    ["RMIN", "RMAX"].map(Name::from).map(bound)
}

/// Slopes that make the inequality tight at x = 1 or at an end, and one found numerically.
fn slopes(
    goal: &Goal,
    plane: &DivergencePlane,
    bounds: &[Option<Term>; 2],
) -> Result<Vec<Term>, Stuck> {
    let region = &goal.region;
    let x: Name = GENERATOR_VARIABLE.into();
    let combined = &plane.constant + generator_of(goal, &plane.weights)?;

    let mut slopes = Vec::new();
    // If the inequality is tight at x = 1, the slope is the derivative there, or between the two of
    // a kink.
    let at_one = Side::BOTH.map(|side| {
        let taylor = region.taylor(&combined, &x, &Rat::ONE, side, 1).ok()?;
        taylor.coefficients.get(1).cloned()
    });
    if let [Some(right), Some(left)] = &at_one {
        slopes.push((right + left).scaled(&Rat::HALF));
    }

    let range = Range {
        lo: region.range("RMIN")?.lo.clone(),
        hi: region.range("RMAX")?.hi.clone(),
    };
    // Between two bounds on the ratio, a concave function is least at one of them, so the chord is
    // best.
    if let [Some(least), Some(most)] = bounds {
        let at = |end: &Term| region.substitute(&combined, &[(x.clone(), end.clone())]);
        if let Ok(high) = at(most)
            && let Ok(low) = at(least)
            && let Ok(chord) = region.quotient(&(high - low), &(most - least))
        {
            slopes.push(chord);
        }
    }

    // If it is tight at an end, the slope is that of the secant from 1.
    for (side, bound) in Side::BOTH.into_iter().zip(bounds) {
        let end = bound
            .clone()
            .or_else(|| side.of(&range).map(|end| end.value.clone().into()));
        let secant = match end.filter(|end| !end.is_empty()) {
            Some(end) => region
                .substitute(&combined, &[(x.clone(), end.clone())])
                .and_then(|value| region.quotient(&value, &(end - Term::one())))
                .map(Extended::Finite),
            None if side == Side::Lower => {
                region.limit(&-&combined, &x, &Approach::end_of(&Range::positive(), side))
            }
            None => region.generator_limit(&combined, side),
        };
        if let Ok(Extended::Finite(slope)) = secant {
            slopes.push(slope);
        }
    }

    slopes.extend(at_one.into_iter().flatten());
    if combined.variables().into_iter().eq([x.clone()])
        && region.sign(&plane.constant)? != Signs::NEGATIVE
    {
        slopes.extend(between_secants(&combined, &x, &range)?.map(Term::from));
    }

    let mut distinct: Vec<Term> = Vec::new();
    for slope in slopes {
        if !distinct.contains(&slope) {
            distinct.push(slope);
        }
    }
    Ok(distinct)
}

/// A simple number above g(x)/(x-1) for every x < 1, and below it for every x > 1.
fn between_secants(term: &Term, x: &Name, range: &Range) -> Result<Option<Rat>, Stuck> {
    let probe = Probe::new(term, std::slice::from_ref(x));
    let secant = |x: &Rational| -> Result<f64, Stuck> {
        let slope = probe.value(std::slice::from_ref(x), 36)? / (x.clone() - 1u8).to_f64().abs();
        Ok(if slope.is_nan() { f64::MAX } else { slope })
    };

    // The least of g(x)/|x-1| on each side of 1: on a grid, and then between its neighbours.
    let mut least = [0.0; 2];
    let parts = [Range::unit(), Range::open(Some(Rat::ONE), None)];
    for (least, part) in least.iter_mut().zip(parts) {
        let points = grid(&range.meet(&part), Density::Medium, &[]);
        let values: Vec<f64> = points.iter().map(secant).collect::<Result<_, _>>()?;
        let Some(i) = (0..points.len()).min_by(|&a, &b| values[a].total_cmp(&values[b])) else {
            return Ok(None);
        };
        let mut value = values[i];
        if 0 < i && i + 1 < points.len() {
            let bracket = [i - 1, i, i + 1].map(|j| (points[j].clone(), values[j]));
            (_, value) = minimise(bracket, 30, secant)?;
        }
        *least = value.min(1e9);
    }

    let (lo, hi) = (-least[0], least[1]);
    // A quarter of the room is kept at each side, against the error of the search.
    let room = (hi - lo) / 4.0;
    Ok((room > 0.0).then(|| {
        from_rug(&simplest_between(
            &from_float(lo + room),
            &from_float(hi - room),
        ))
    }))
}
