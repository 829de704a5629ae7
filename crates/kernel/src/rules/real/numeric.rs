//! Rules that close a goal by Taylor's theorem, in interval arithmetic.

use crate::exact::Rat;
use crate::goal::Goal;
use crate::language::{Name, Range, Side};
use crate::real::bounds::Enclosure;
use crate::real::jet::{Jet, Jets};
use crate::rejection::{Rejection, ensure};
use crate::rules::Subgoals;
use crate::terms::Term;

const MAX_ORDER: usize = 40;
const MAX_BITS: u32 = 16_384;

fn ensure_modest(order: usize, bits: u32) -> Result<(), Rejection> {
    ensure(
        (1..=MAX_ORDER).contains(&order) && (8..=MAX_BITS).contains(&bits),
        Rejection::OrderOutOfRange,
    )
}

/// The two ends of a variable's range, which must be finite.
fn bounded<'a>(goal: &'a Goal, var: &str) -> Result<(&'a Rat, &'a Rat), Rejection> {
    goal.region
        .range(var)?
        .bounds()
        .ok_or(Rejection::UnboundedRange)
}

/// The sum of `coefficients[k] * step^k`.
fn series(coefficients: &[Enclosure], step: &Enclosure, bits: u32) -> Enclosure {
    let powers = (0..).map(|k| step.power(&Rat::from(k)));
    coefficients
        .iter()
        .zip(powers)
        .fold(Enclosure::zero(bits), |sum, (c, power)| {
            sum.add(&c.mul(&power))
        })
}

/// The coefficients below `order` at a point, and the last over the range, as in Lagrange's
/// remainder.
fn with_remainder(mut at_point: Jet, over_range: Jet) -> Jet {
    at_point.extend(over_range.into_iter().next_back());
    at_point
}

/// The term is positive on the closed box. It is reached from the centre one variable at a time.
pub fn enclose(goal: &Goal, order: usize, bits: u32) -> Subgoals {
    ensure_modest(order, bits)?;
    let (term, _) = goal.as_sign()?;

    // Every variable starts at the centre of its range.
    let mut values: Vec<(Name, Enclosure)> = Vec::new();
    let mut ranges = Vec::new();
    for var in term.variables() {
        let (lo, hi) = bounded(goal, &var)?;
        let radius = (hi - lo) * Rat::HALF;
        values.push((var, Enclosure::rational(&(lo + &radius), bits)));
        ranges.push([
            Range::closed(lo.clone(), hi.clone()),
            Range::closed(-&radius, radius),
        ]);
    }
    ensure(!values.is_empty(), Rejection::NoVariable)?;

    // Each variable in turn moves from the centre through its range, with the earlier ones anywhere
    // in theirs.
    let mut total = Enclosure::zero(bits);
    for (index, [range, step]) in ranges.iter().enumerate() {
        let var = values[index].0.clone();
        let mut at_centre = Jets::new(values.clone(), &var, order - 1, bits).of(term)?;
        // The value at the centre is counted once. Later variables add only their increments.
        if index > 0 {
            at_centre[0] = Enclosure::zero(bits);
        }
        values[index].1 = Enclosure::of_range(range, bits);
        let coefficients = with_remainder(
            at_centre,
            Jets::new(values.clone(), &var, order, bits).of(term)?,
        );
        total = total.add(&series(
            &coefficients,
            &Enclosure::of_range(step, bits),
            bits,
        ));
    }

    ensure(total.is_positive(), Rejection::EnclosureNotPositive).map(|()| Vec::new())
}

/// The term is analytic on the closed range, and its first `zeros` Taylor coefficients at one end
/// are exactly 0. What is left after dividing by that power of the distance is positive.
pub fn taylor(
    goal: &Goal,
    var: &str,
    from: Side,
    zeros: usize,
    order: usize,
    bits: u32,
) -> Subgoals {
    ensure_modest(order, bits)?;
    let (term, strict) = goal.as_sign()?;
    let var: Name = var.into();
    let (lo, hi) = bounded(goal, &var)?;
    let closed = from
        .of(goal.region.range(&var)?)
        .is_some_and(|end| end.closed);
    // The term is 0 at the end, so a strict goal must leave that end out.
    ensure(
        (1..=order).contains(&zeros) && !(strict && closed) && lo < hi,
        Rejection::WrongOrderOfZero,
    )?;
    ensure(
        term.variables().into_iter().eq([var.clone()]),
        Rejection::NotOneVariable,
    )?;

    let region = goal.region.unconditional();
    let anchor = if from == Side::Lower { lo } else { hi };
    let jet = |range: Range, order| {
        Jets::new(
            [(var.clone(), Enclosure::of_range(&range, bits))],
            &var,
            order,
            bits,
        )
        .of(term)
    };
    let mut coefficients = with_remainder(
        jet(Range::point(anchor.clone()), order - 1)?,
        jet(Range::closed(lo.clone(), hi.clone()), order)?,
    );
    // From the upper end the distance is hi - var, so odd coefficients change sign.
    if from == Side::Upper {
        coefficients
            .iter_mut()
            .skip(1)
            .step_by(2)
            .for_each(|c| *c = c.neg());
    }

    let distance = Enclosure::of_range(&Range::closed(Rat::ZERO, hi - lo), bits);
    ensure(
        series(&coefficients[zeros..], &distance, bits).is_positive(),
        Rejection::EnclosureNotPositive,
    )?;

    // An enclosure cannot show that a coefficient is 0. The exact expansion does.
    let exact = region
        .taylor(term, &var, anchor, from, zeros - 1)?
        .coefficients;
    ensure(
        exact.len() == zeros && exact.iter().all(|c| c.is_empty()),
        Rejection::LeadingCoefficientNotZero,
    )
    .map(|()| Vec::new())
}

/// The term and its gradient are exactly 0 at a point of the closed box, and its Hessian is
/// positive definite throughout. By Taylor's theorem along each segment from that point, it is
/// nonnegative.
pub fn hessian(goal: &Goal, at: &[(Name, Rat)], bits: u32) -> Subgoals {
    ensure_modest(1, bits)?;
    let (term, strict) = goal.as_sign()?;
    ensure(!strict, Rejection::ZeroAtThePoint)?;
    ensure(
        !at.is_empty() && term.variables().iter().eq(at.iter().map(|(var, _)| var)),
        Rejection::PointMismatch,
    )?;

    let (mut ranges, mut point) = (Vec::new(), Vec::new());
    for (var, value) in at {
        let (lo, hi) = bounded(goal, var)?;
        ensure(lo <= value && value <= hi, Rejection::PointOutsideBox)?;
        let range = Range::closed(lo.clone(), hi.clone());
        ranges.push((var.clone(), Enclosure::of_range(&range, bits)));
        point.push((var.clone(), Term::from(value.clone())));
    }

    // The Hessian is enclosed over the whole box.
    let slope = |term: &Term, var: &Name| {
        let mut jet = Jets::new(ranges.clone(), var, 1, bits).of(term)?;
        Ok::<_, Rejection>(jet.remove(1))
    };
    let (mut rows, mut gradient) = (Vec::new(), Vec::new());
    for (var, _) in at {
        // This fails if the box may hold a singular point.
        slope(term, var)?;
        let derivative = term.derivative(var)?;
        let row = at.iter().map(|(other, _)| slope(&derivative, other));
        rows.push(row.collect::<Result<Vec<_>, _>>()?);
        gradient.push(derivative);
    }
    ensure(is_positive_definite(rows), Rejection::HessianNotDefinite)?;

    let region = goal.region.unconditional();
    for vanishing in gradient.iter().chain([term]) {
        let value = region.substitute(vanishing, &point)?;
        ensure(value.vanishes()?, Rejection::NotTouchingZero)?;
    }
    Ok(Vec::new())
}

/// Whether every symmetric matrix in these enclosures is positive definite, which it is if Gaussian
/// elimination has positive pivots.
fn is_positive_definite(mut rows: Vec<Vec<Enclosure>>) -> bool {
    while let Some(mut last) = rows.pop() {
        let Some(pivot) = last.pop().filter(Enclosure::is_positive) else {
            return false;
        };
        let inverse = pivot.power(&-Rat::ONE);
        for (row, entry) in rows.iter_mut().zip(&last) {
            let share = entry.mul(&inverse).neg();
            *row = Vec::from_iter(
                row.iter()
                    .zip(&last)
                    .map(|(entry, other)| entry.add(&share.mul(other))),
            );
        }
    }
    true
}
