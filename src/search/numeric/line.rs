//! Minima and sign changes along one rational variable.

use pinsker_kernel::exact::Exhausted;
use rug::Rational;

use super::simple::from_float;

/// Keeps `value` to a thousand-billionth of `scale`, so that the fractions do not grow.
fn shortened(value: Rational, scale: &Rational) -> Rational {
    let shift =
        40 + scale.denom().significant_bits() as i32 - scale.numer().significant_bits() as i32;
    (value << shift).round() >> shift
}

/// The point that cuts `[a, b]` at `share`, or on a log scale if one end dwarfs the other.
fn between(a: &Rational, b: &Rational, share: f64) -> Rational {
    let size =
        |v: &Rational| v.numer().significant_bits() as i32 - v.denom().significant_bits() as i32;
    if a.cmp0() == b.cmp0() && size(a).abs_diff(size(b)) > 6 {
        return Rational::from(a.cmp0() as i8)
            << (size(a) + (f64::from(size(b) - size(a)) * share) as i32);
    }
    let step = (b.clone() - a) * from_float(share);
    shortened(step.clone() + a, &step)
}

/// Improves a bracketed minimum, by parabolas where they help and by golden sections elsewhere.
/// The three points are in increasing order, and the middle one has the least value.
pub fn minimise<E>(
    mut points: [(Rational, f64); 3],
    steps: usize,
    mut function: impl FnMut(&Rational) -> Result<f64, E>,
) -> Result<(Rational, f64), E> {
    for step in 0..steps {
        let [(a, fa), (b, fb), (c, fc)] = &points;
        let width = c.clone() - a;
        if width == 0 || (fa - fb).max(fc - fb) <= 1e-11 * fb.abs() {
            break;
        }

        let left = ((b.clone() - a) / &width).to_f64();
        let right = ((c.clone() - b) / &width).to_f64();
        // The vertex of the parabola through the three points, from the middle one, as a share of
        // the width.
        let offset = (right * right * (fa - fb) - left * left * (fc - fb))
            / (2.0 * (right * (fa - fb) + left * (fc - fb)));
        let wider = if left > right { a } else { c };
        let next = if step % 3 != 2
            && offset.is_finite()
            && offset != 0.0
            && -left < offset
            && offset < right
        {
            let jump = from_float(offset) * &width;
            shortened(jump.clone() + b, &jump)
        } else {
            // Once the parabolas have closed in from one side, a short step closes the other.
            let share = (3.0 * left.min(right) / left.max(right)).clamp(1e-3, 0.382);
            between(b, wider, share)
        };
        if next <= *a || next >= *c || next == *b {
            continue;
        }

        let value = function(&next)?;
        // The three points that still bracket the minimum are kept.
        let outer = if next < *b { 0 } else { 2 };
        if value < *fb {
            points[2 - outer] = std::mem::replace(&mut points[1], (next, value));
        } else {
            points[outer] = (next, value);
        }
    }
    let [_, best, _] = points;
    Ok(best)
}

/// Narrows `[yes, no]`, in either order, around the point where `test` stops holding.
pub fn bisect(
    mut yes: Rational,
    mut no: Rational,
    steps: usize,
    mut test: impl FnMut(&Rational) -> Result<bool, Exhausted>,
) -> Result<(Rational, Rational), Exhausted> {
    for _ in 0..steps {
        let middle = between(&yes, &no, 0.5);
        if test(&middle)? {
            yes = middle;
        } else {
            no = middle;
        }
    }
    Ok((yes, no))
}
