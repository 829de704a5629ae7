//! The ranges that the sums and the extremes of a pair lie in.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{End, Name, Range, Side};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Extended, Goal, Region, Signs, Step, SymbolRole};

use super::leaves::{Plane, Ratios, at_ratio, by_summand};
use super::members::{Extreme, Member, Pair, ratio_variable};
use crate::search::numeric::Survey;
use crate::search::prove::attempt::apply;
use crate::search::prove::search::{Search, Then};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::tables::reals::as_real_numbers;
use crate::search::prove::tables::shapes::names_of;

/// That a variable is at least `end`, or at most `end`, because a summand is nonnegative.
pub struct Bound<'a> {
    var: Name,
    side: Side,
    end: Rat,
    pub summand: Term,
    /// The extreme that the variable is, if it is one.
    extreme: Option<&'a Extreme>,
}

fn sign_of(side: Side) -> Rat {
    match side {
        Side::Lower => Rat::ONE,
        Side::Upper => -Rat::ONE,
    }
}

/// The value of a generator at 1, and the mean of its slopes on the two sides.
pub fn tangent_at_one(region: &Region, generator: &Term) -> Option<[Term; 2]> {
    let series = |side| region.taylor(generator, &ratio_variable(), &Rat::ONE, side, 1);
    let [right, left] = [series(Side::Lower).ok()?, series(Side::Upper).ok()?];
    let slope = right.coefficients.get(1)? + left.coefficients.get(1)?;
    Some([right.coefficients[0].clone(), slope.scaled(&Rat::HALF)])
}

/// The generator less its tangent at 1, which is nonnegative if the generator is convex.
pub fn gap_above_tangent(region: &Region, member: &Member) -> Option<Term> {
    let [at_one, slope] = tangent_at_one(region, &member.generator)?;
    let distance = Term::var(&ratio_variable()) - Term::one();
    Some(&member.generator - at_one - slope.times(&distance).ok()?)
}

/// g(0+) and g'(inf), if both are finite.
pub fn limits(region: &Region, generator: &Term) -> Option<[Term; 2]> {
    match Side::BOTH.map(|side| region.generator_limit(generator, side)) {
        [Ok(Extended::Finite(at_zero)), Ok(Extended::Finite(slope))] => Some([at_zero, slope]),
        _ => None,
    }
}

/// For a convex g, the sum is between g(1) and g(0+) + g'(inf). For a concave one they are swapped.
pub fn bounds_of_member<'a>(pair: &Pair, member: &Member) -> Result<Vec<Bound<'a>>, Stuck> {
    let parameters = pair.bounding_box.unconditional();
    let Some([at_one, slope]) = tangent_at_one(&parameters, &member.generator) else {
        return Ok(Vec::new());
    };
    let gap = gap_above_tangent(&parameters, member).ok_or_else(Stuck::default)?;
    let survey = Survey::of(&gap, &parameters.with_ratio())?;
    let [near, far] = match (survey.positive, survey.negative.is_some()) {
        (true, false) => [Side::Lower, Side::Upper],
        (false, true) => [Side::Upper, Side::Lower],
        _ => return Ok(Vec::new()),
    };

    let mut lines = vec![(near, at_one, slope)];
    if let Some([at_zero, slope]) = limits(&parameters, &member.generator) {
        lines.push((far, at_zero + &slope, slope));
    }

    let mut bounds = Vec::new();
    for (side, value, slope) in lines {
        let Some(end) = rounded(&parameters, &value, side)? else {
            continue;
        };
        let sign = sign_of(side);
        let plane = Plane {
            weights: vec![(member, sign.clone().into())],
            constant: value.scaled(&-&sign),
        };
        bounds.push(Bound {
            var: member.name.clone(),
            summand: plane.summand(pair, &slope.scaled(&sign))?,
            extreme: None,
            side,
            end,
        });
    }
    Ok(bounds)
}

/// A closed range that holds the member for all pairs.
pub fn natural_range(pair: &Pair, member: &Member) -> Result<Range, Stuck> {
    let mut range = Range::default();
    for bound in bounds_of_member(pair, member)? {
        range = range.meet(&bound.halves()[0]);
    }
    Ok(range)
}

/// The value, or a simple number just outside it on this side.
fn rounded(parameters: &Region, value: &Term, side: Side) -> Result<Option<Rat>, Stuck> {
    if let Some(exact) = value.as_rat() {
        return Ok(Some(exact));
    }
    let (lo, hi) = parameters.enclose(value, 64)?.ends();
    let thousand = Rat::from(1000);
    Ok(match side {
        Side::Lower => lo.map(|lo| (lo * &thousand).floor() / &thousand),
        Side::Upper => hi.map(|hi| (hi * &thousand + Rat::ONE).floor() / &thousand),
    })
}

/// If M is the greatest p/q, then Mq - p is never negative, and its sum is M - 1.
fn bound_of_extreme<'a>(pair: &Pair, extreme: &'a Extreme) -> Result<Bound<'a>, Stuck> {
    let [mut above, mut below] = pair.masses.each_ref().map(Term::var);
    if extreme.is_reversed {
        std::mem::swap(&mut above, &mut below);
    }
    let is_maximum = (extreme.side == Side::Upper) != extreme.is_reversed;
    let side = if is_maximum { Side::Lower } else { Side::Upper };
    Ok(Bound {
        var: extreme.name.clone(),
        summand: (Term::var(&extreme.name).times(&below)? - above).scaled(&sign_of(side)),
        end: Rat::ONE,
        extreme: Some(extreme),
        side,
    })
}

impl Bound<'_> {
    /// The distance of the variable from the end, which is not negative.
    pub fn slack(&self) -> Term {
        (Term::var(&self.var) - Term::from(self.end.clone())).scaled(&sign_of(self.side))
    }

    /// The values that the bound allows, and those that it excludes.
    fn halves(&self) -> [Range; 2] {
        let end = |closed| {
            let value = self.end.clone();
            Some(End { value, closed })
        };
        let (lo, hi) = (None, None);
        match self.side {
            Side::Lower => [Range { lo: end(true), hi }, Range { lo, hi: end(false) }],
            Side::Upper => [Range { lo, hi: end(true) }, Range { lo: end(false), hi }],
        }
    }

    /// Closes a goal on whose region the bound fails.
    fn deny(&self, search: &Search, goal: &Goal, pair: &Pair) -> Found {
        let excess = -self.slack();
        let in_ratio = |plain: &Goal| search.prove_screened(plain);
        let at_letter = |case: &Goal| match self.extreme {
            Some(extreme) => {
                let member = Step::Member {
                    of: extreme.name.clone(),
                    at: names_of(&pair.letters),
                };
                search.by_then(case, member, &|_, known| as_real_numbers(search, known))
            }
            None => at_ratio(search, case, pair, Ratios::OfTheCase, &in_ratio),
        };

        // The denial is false on the whole region, so it is not screened.
        let absurd = Step::Absurd {
            term: excess.written(),
        };
        let denial = apply(goal, &absurd)?.remove(0);
        let steps = by_summand(search, &denial, pair, &self.summand, &at_letter)?;
        Ok([vec![absurd], steps].concat())
    }
}

/// The bounds that may matter, and that the region does not yet have.
pub fn missing_bounds<'a>(goal: &Goal, pair: &'a Pair) -> Result<Vec<Bound<'a>>, Stuck> {
    let mut bounds = Vec::new();
    for member in &pair.members {
        // A member that only adds to the term needs no bound from above.
        let weight = pair.term.linear_in(&member.name).map(|(weight, _)| weight);
        let adds = weight.is_some_and(|weight| goal.region.is_nonpositive(&-weight))
            && !pair.is_variation(member);
        let is_in_facts = (goal.region.facts().iter()).any(|fact| fact.term.mentions(&member.name));
        let is_idle = adds && !is_in_facts && !pair.term.variables().is_empty();
        if !is_idle && !member.generator.is_empty() {
            bounds.extend(bounds_of_member(pair, member)?);
        }
    }
    for extreme in &pair.extremes {
        bounds.push(bound_of_extreme(pair, extreme)?);
    }

    let is_missing = |bound: &Bound| {
        let range = goal.region.range(&bound.var);
        range.is_ok_and(|range| !range.meet(&bound.halves()[1]).is_empty())
    };
    bounds.retain(is_missing);
    Ok(bounds)
}

/// Narrows the ranges to the bounds, and goes on.
pub fn with_bounds(
    search: &Search,
    goal: &Goal,
    pair: &Pair,
    bounds: &[Bound],
    then: Then,
) -> Found {
    let parts_of = |bound: &Bound| -> Result<[Range; 2], Stuck> {
        let range = goal.region.range(&bound.var)?;
        Ok(bound.halves().map(|half| range.meet(&half)))
    };
    for bound in bounds {
        if parts_of(bound)?[0].is_empty() {
            return bound.deny(search, goal, pair);
        }
    }
    let Some((bound, others)) = bounds.split_first() else {
        return then(goal);
    };

    let mut ranges = parts_of(bound)?.to_vec();
    let is_allowed_last = bound.side == Side::Lower;
    if is_allowed_last {
        ranges.reverse();
    }
    let split = Step::Split {
        var: bound.var.clone(),
        ranges,
    };
    let mut cases = apply(goal, &split)?;
    let allowed = cases.remove(usize::from(is_allowed_last));

    // The bound is proved last, and so only if it has helped.
    let mut proofs = vec![with_bounds(search, &allowed, pair, others, then)?];
    proofs.insert(
        usize::from(!is_allowed_last),
        bound.deny(search, &cases[0], pair)?,
    );
    Ok([vec![split], proofs.concat()].concat())
}

/// Gives one end of a variable's range a case of its own, and proves the other case by `inside`.
/// `None` if the end is open, or the variable is known to be at it.
pub fn apart_from_end(
    search: &Search,
    goal: &Goal,
    var: &Name,
    side: Side,
    inside: Then,
) -> Option<Found> {
    let range = goal.region.range(var).ok()?;
    let end = side.of(range).filter(|end| end.closed)?.value.clone();
    let distance = (Term::var(var) - Term::from(end.clone())).scaled(&sign_of(side));
    if goal.region.sign(&distance).ok()? != Signs::NONNEGATIVE {
        return None;
    }

    // After `split`, a sum would be its value, and could no longer be multiplied out.
    if matches!(
        goal.region.symbols().role(var),
        Some(SymbolRole::Sum { .. })
    ) {
        let (term, negative) = (distance.written(), (-distance).written());
        let next = |index, case: &Goal| match index {
            0 => inside(case),
            1 => search.prove_screened(case),
            _ => Ok(vec![
                Step::Absurd {
                    term: negative.clone(),
                },
                Step::EVIDENT,
            ]),
        };
        return Some(search.by_then(goal, Step::Trichotomy { term }, &next));
    }

    let open = Some(End {
        value: end.clone(),
        closed: false,
    });
    let (point, rest) = (Range::point(end), range.clone());
    let ranges = match side {
        Side::Lower => vec![point, Range { lo: open, ..rest }],
        Side::Upper => vec![Range { hi: open, ..rest }, point],
    };
    let split = Step::Split {
        var: var.clone(),
        ranges,
    };
    Some(search.by_then(
        goal,
        split,
        &|_, case| match case.region.range(var)?.as_point() {
            Some(_) => search.prove_screened(case),
            None => inside(case),
        },
    ))
}
