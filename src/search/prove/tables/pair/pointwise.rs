//! Looks for weights and a slope with which the claim holds at every ratio p/q.

use pinsker_evaluate::interval::from_rug;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Name, Range, Side};
use pinsker_kernel::terms::{Atom, Monomial, Term};
use pinsker_kernel::{Approach, Extended, Goal, Region, Rejection, Signs};
use rug::Rational;

use super::leaves::{Plane, Ratios, at_ratio, by_part, by_summand, within_bounds};
use super::members::{Extreme, Member, Pair, combined_generator, ratio_variable};
use super::ranges::apart_from_end;
use crate::budget::MOST;
use crate::search::numeric::{
    Density, Probe, Survey, from_float, grid, minimise, simplest_between, solve,
};
use crate::search::prove::forms::factors_of;
use crate::search::prove::search::{Search, attempt};
use crate::search::prove::stuck::{Found, Stuck};

/// The bounds on p/q from below and from above, each with the extreme that gives it.
type Bounds<'a> = [Option<(&'a Extreme, Term)>; 2];

/// If Σ w g(x) + c - λ(x-1) is nonnegative at every ratio x, then so is its mean under Q.
pub fn by_pointwise_comparison(search: &Search, goal: &Goal, pair: &Pair) -> Found {
    let mut failure = Stuck::at(goal);
    let bounds = Side::BOTH.map(|side| pair.ratio_bound(&goal.region, side));
    let ends = bounds.clone().map(|bound| bound.map(|(_, end)| end));

    // The weights may need the variables to be inside their ranges, so they are sought there.
    let mut inside = pair.bounding_box.clone();
    for (name, range) in pair.bounding_box.ranges() {
        if range.as_point().is_none() {
            inside = inside.narrowed(name, &range.interior());
        }
    }
    let ratios = with_ratio_between(&inside, &ends)?;

    for plane in planes(pair, &inside, &ends)? {
        let combined = &plane.constant + combined_generator(&plane.weights)?;
        let rest = &pair.term - plane.value()?;
        if !rest.vanishes()? && Survey::of(&rest, &inside)?.negative.is_some() {
            continue;
        }
        for slope in slopes(&inside, &plane, &combined, &ends)? {
            let line = slope.times(&(Term::var(&ratio_variable()) - Term::one()))?;
            if Survey::of(&(&combined - line), &ratios)?.negative.is_none() {
                attempt!(
                    failure,
                    MOST,
                    by_plane(search, goal, pair, &plane, &slope, &bounds)
                );
            }
        }
    }
    Err(failure)
}

/// The region with the variable of generators, between the bounds on the ratio.
fn with_ratio_between(region: &Region, [least, most]: &[Option<Term>; 2]) -> Result<Region, Stuck> {
    let (mut ratios, x) = (region.with_ratio(), Term::var(&ratio_variable()));
    let rooms = [
        least.as_ref().map(|least| &x - least),
        most.as_ref().map(|most| most - &x),
    ];
    for room in rooms.iter().flatten() {
        ratios = ratios.assuming(room, Signs::NONNEGATIVE)?;
    }
    Ok(ratios)
}

fn by_plane(
    search: &Search,
    goal: &Goal,
    pair: &Pair,
    plane: &Plane,
    slope: &Term,
    bounds: &Bounds,
) -> Found {
    // An end at which a weight has no value is a case of its own.
    let weights = plane.weights.iter().map(|(_, weight)| weight);
    for coefficient in weights.chain([&plane.constant, slope]) {
        if let Err(Rejection::NeedsSign { term, .. }) = goal.region.require_defined(coefficient) {
            let again = |inside: &Goal| by_plane(search, inside, pair, plane, slope, bounds);
            for var in term.variables() {
                for side in Side::BOTH {
                    if let Some(found) = apart_from_end(search, goal, &var, side, &again) {
                        return found;
                    }
                }
            }
            return Err(Stuck::at(goal));
        }
    }

    let summand = plane.summand(pair, slope)?;
    let bounds = Vec::from_iter(bounds.iter().flatten().cloned());
    let in_ratio = |plain: &Goal| search.prove_screened(plain);
    let when_bounded = |case: &Goal| at_ratio(search, case, pair, Ratios::OfTheCase, &in_ratio);
    let at_letter = |case: &Goal| within_bounds(search, case, pair, &bounds, &when_bounded);
    by_part(search, goal, &plane.value()?, &|part| {
        by_summand(search, part, pair, &summand, &at_letter)
    })
}

/// The tangent plane at the pair's own values, and the plane through the origin that charges the
/// rest of the term to TV.
fn planes<'a>(
    pair: &'a Pair,
    region: &Region,
    ends: &[Option<Term>; 2],
) -> Result<Vec<Plane<'a>>, Stuck> {
    let mut tangent = Plane {
        weights: Vec::new(),
        constant: pair.term.clone(),
    };
    for member in pair.mentioned(&pair.term) {
        let weight = pair.term.derivative(&member.name)?;
        tangent.constant = tangent.constant - weight.times(&Term::var(&member.name))?;
        tangent.weights.push((member, weight));
    }

    let mut planes = Vec::from_iter(through_extremes(region, &tangent, ends).ok());
    planes.extend(chord(pair, region).ok());
    planes.push(tangent);
    if let Some((mut weights, rest)) = pair.linear_part()
        && let [variation] = pair.mentioned(&rest)[..]
        && rest.linear_in(&variation.name).is_none()
        && let Ok(weight) = region.quotient(&rest, &Term::var(&variation.name))
    {
        weights.push((variation, weight));
        let constant = Term::zero();
        planes.push(Plane { weights, constant });
    }
    for root in pair.mentioned(&pair.term) {
        planes.extend(cauchy_schwarz(pair, region, root));
    }
    Ok(planes)
}

/// Where the term is concave in one member with a bounded range, and linear in the others, it lies
/// above its chord. Unlike the tangent plane, that has numbers for its weights.
fn chord<'a>(pair: &'a Pair, region: &Region) -> Result<Plane<'a>, Stuck> {
    let (mut weights, mut curved, mut rest) = (Vec::new(), Vec::new(), pair.term.clone());
    for member in pair.mentioned(&pair.term) {
        match rest.linear_in(&member.name) {
            Some((weight, others)) if pair.mentioned(&weight).is_empty() => {
                weights.push((member, weight));
                rest = others;
            }
            _ => curved.push(member),
        }
    }
    let [member] = curved[..] else {
        return Err(Stuck::default());
    };

    let bounds = region.range(&member.name)?.bounds();
    let (lo, hi) = bounds
        .filter(|(lo, hi)| lo < hi)
        .ok_or_else(Stuck::default)?;
    let at =
        |end: &Rat| region.substitute_checked(&rest, &[(member.name.clone(), end.clone().into())]);
    let slope = (at(hi)? - at(lo)?).scaled(&(hi - lo).recip());
    let constant = at(lo)? - slope.scaled(lo);
    weights.push((member, slope));
    Ok(Plane { weights, constant })
}

/// Between two bounds on the ratio, a convex generator lies below its chord. So the divergences are
/// greatest when the ratio takes only those two values, and the plane is tight there.
fn through_extremes<'a>(
    region: &Region,
    tangent: &Plane<'a>,
    ends: &[Option<Term>; 2],
) -> Result<Plane<'a>, Stuck> {
    let falls = |(_, weight): &(_, Term)| region.require(weight, Signs::NEGATIVE).is_ok();
    let ([Some(least), Some(most)], true) = (ends, tangent.weights.iter().all(falls)) else {
        return Err(Stuck::default());
    };

    let generator = combined_generator(&tangent.weights)?;
    let at = |end: &Term| region.substitute_checked(&generator, &[(ratio_variable(), end.clone())]);
    let weighted =
        at(least)?.times(&(most - Term::one()))? + at(most)?.times(&(Term::one() - least))?;
    Ok(Plane {
        weights: tangent.weights.clone(),
        constant: -region.quotient(&weighted, &(most - least))?,
    })
}

/// The plane for a term A B - β C², where A and B are affine in the members. It is 1/A times the
/// mean of the quadratic form β C² f_A - 2β A C f_C + A² f_B.
fn cauchy_schwarz<'a>(pair: &'a Pair, region: &Region, root: &'a Member) -> Option<Plane<'a>> {
    let c = Term::var(&root.name);
    let minus_beta = pair
        .term
        .derivative(&root.name)
        .ok()?
        .linear_in(&root.name)?
        .0
        .as_rat()?;
    let beta = Some(-minus_beta * Rat::HALF).filter(Rat::is_positive)?;
    let square = c.times(&c).ok()?.scaled(&beta);

    let product = &pair.term + &square;
    let factors = factors_of(&product).ok()?;
    let [(first, true), (second, true)] = &factors[..] else {
        return None;
    };

    // A factor that is nowhere 0 needs no case apart.
    let a = if pair.bounding_box.sign(second).ok()?.is_strict() {
        second
    } else {
        first
    };
    let a = if region.is_nonpositive(a) {
        -a
    } else {
        a.clone()
    };
    let b = region.quotient(&product, &a).ok()?;

    let mut plane = Plane {
        weights: vec![(root, c.scaled(&(-&beta - &beta)))],
        constant: Term::zero(),
    };
    for (affine, scale) in [(&a, region.quotient(&square, &a).ok()?), (&b, a.clone())] {
        let mut rest = affine.clone();
        for member in pair.mentioned(affine) {
            let weight;
            (weight, rest) = rest.linear_in(&member.name)?;
            plane
                .weights
                .push((member, scale.scaled(&weight.as_rat()?)));
        }
        plane.constant = plane.constant + scale.times(&rest).ok()?;
    }
    Some(plane)
}

/// Slopes that make the inequality tight at x = 1 or at an end, and one found numerically.
fn slopes(
    region: &Region,
    plane: &Plane,
    combined: &Term,
    bounds: &[Option<Term>; 2],
) -> Result<Vec<Term>, Stuck> {
    let x = ratio_variable();
    let at = |end: &Term| region.substitute_checked(combined, &[(x.clone(), end.clone())]);

    let mut slopes = Vec::new();
    // If the inequality is tight at x = 1, the slope is the derivative there, or between the two of
    // a kink.
    let at_one = Side::BOTH.map(|side| {
        let taylor = region.taylor(combined, &x, &Rat::ONE, side, 1).ok()?;
        taylor.coefficients.get(1).cloned()
    });
    if let [Some(right), Some(left)] = &at_one {
        slopes.push((right + left).scaled(&Rat::HALF));
    }

    // Between two bounds on the ratio, a concave function is least at one of them, so the chord is
    // best.
    if let [Some(least), Some(most)] = bounds
        && let (Ok(low), Ok(high)) = (at(least), at(most))
        && let Ok(chord) = region.quotient(&(high - low), &(most - least))
    {
        slopes.push(chord);
    }

    // If it is tight at an end, the slope is that of the secant from 1.
    for (side, bound) in Side::BOTH.into_iter().zip(bounds) {
        let secant = match bound {
            Some(end) => at(end)
                .and_then(|value| region.quotient(&value, &(end - Term::one())))
                .map(Extended::Finite),
            None if side == Side::Lower => {
                region.limit(&-combined, &x, &Approach::end_of(&Range::positive(), side))
            }
            None => region.generator_limit(combined, side),
        };
        if let Ok(Extended::Finite(slope)) = secant {
            slopes.push(slope);
        }
    }

    // With these slopes, the constant is spread over the letters by P, or by (P+Q)/2.
    slopes.extend([-&plane.constant, plane.constant.scaled(&-Rat::HALF)]);
    slopes.extend(at_one.into_iter().flatten());
    slopes.extend(symmetric_at_kink(region, combined).ok());
    if combined.variables().into_iter().eq([x.clone()])
        && region.sign(&plane.constant)? != Signs::NEGATIVE
    {
        let range = with_ratio_between(region, bounds)?.range(&x)?.clone();
        slopes.extend(between_secants(combined, &x, &range)?.map(Term::from));
    }

    let mut distinct: Vec<Term> = Vec::new();
    for slope in slopes {
        if !distinct.contains(&slope) {
            distinct.push(slope);
        }
    }
    Ok(distinct)
}

/// A kink at the ratio k is where a test with the prior weights 1 and k changes its answer. This
/// slope treats the two weighted laws alike there.
fn symmetric_at_kink(region: &Region, combined: &Term) -> Result<Term, Stuck> {
    let (x, ratios) = (ratio_variable(), region.with_ratio());
    let is_kink = |atom: &Atom| matches!(atom, Atom::Abs(inner) if inner.mentions(&x));
    let inner = combined.find_atom(&is_kink).and_then(Atom::argument);
    let kink = inner
        .and_then(|inner| solve(inner, &x, &ratios))
        .ok_or_else(Stuck::default)?;

    // The absolute value is 0 there, and so is the mean of its two slopes.
    let smooth = combined
        .collect_by(|atom, _| is_kink(atom))
        .remove(&Monomial::ONE);
    let smooth = smooth.unwrap_or_default();
    let at_kink = |term: &Term| region.substitute_checked(term, &[(x.clone(), kink.clone())]);
    let tilt = at_kink(&smooth.derivative(&x)?)?
        .times(&kink)?
        .scaled(&2.into());
    Ok(region
        .quotient(&(tilt - at_kink(&smooth)?), &(Term::one() + &kink))?
        .reduced()?)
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
        if range.meet(&part).is_empty() {
            return Ok(None);
        }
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
