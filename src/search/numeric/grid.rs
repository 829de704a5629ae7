//! Points of a range at which inequalities tend to be tight, or to fail.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::rc::Rc;

use pinsker_evaluate::interval::{Estimate, Real, from_rug, to_rug};
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::Range;
use rug::ops::Pow;
use rug::{Integer, Rational};

use super::simple::{decimal_near, simplest_between};

/// The lengths of the numbers that a dense grid has only if a constant suggests them.
const FAR_DIGITS: std::ops::RangeInclusive<i32> = 5000..=200_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Density {
    /// The ends and the middle.
    Minimal,
    /// About a dozen points.
    Sparse,
    /// About fifty.
    Medium,
    /// Several hundred, down to 1e-5000 from the ends.
    Dense,
}

fn ten_to(exponent: i32) -> Rational {
    let power = Rational::from(Integer::from(10).pow(exponent.unsigned_abs()));
    if exponent < 0 { power.recip() } else { power }
}

/// The points `centre ± scale·10^(direction·e)`, for each e of the `exponents`.
fn around(centre: &Rational, scale: &Rational, exponents: &[i32], direction: i32) -> Vec<Rational> {
    let mut points = Vec::new();
    for &exponent in exponents {
        for sign in [1, -1] {
            points.push(ten_to(direction * exponent) * scale * sign + centre);
        }
    }
    points
}

/// Increasing points of the range: evenly spaced, and on a log scale toward its ends, 0, 1 and
/// `anchors`.
pub fn grid(range: &Range, density: Density, anchors: &[Rational]) -> Vec<Rational> {
    // The number of even parts, and the e of the distances 10^-e from the ends and the anchors.
    let (parts, near_end, near_anchor): (u32, &[i32], &[i32]) = match density {
        Density::Minimal => (2, &[], &[]),
        Density::Sparse => (6, &[1, 3, 7], &[]),
        Density::Medium => (20, &[1, 2, 3, 4, 6, 9, 14, 24, 70], &[1, 2, 4]),
        Density::Dense => (
            120,
            &[
                1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 18, 21, 25, 30, 36, 45, 60, 80, 110,
                150, 220, 330, 500, 1000, 2000, 5000,
            ],
            &[
                1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14, 16, 20, 25, 32, 45, 64,
            ],
        ),
    };

    // A logarithm passes a large constant only at a number with about so many digits.
    let mut near_end = near_end.to_vec();
    if density == Density::Dense {
        let digits = anchors
            .iter()
            .filter_map(|anchor| anchor.clone().ceil().numer().to_i32());
        if let Some(most) = digits.filter(|digits| FAR_DIGITS.contains(digits)).max() {
            near_end.push(most + 1);
        }
    }

    let (lo, hi) = (range.lower().map(to_rug), range.upper().map(to_rug));
    let mut points: Vec<Rational> = lo.iter().chain(&hi).cloned().collect();
    let size = |value: &Rational| value.clone().abs().max(Rational::from(1));
    match (&lo, &hi) {
        (Some(lo), Some(hi)) => {
            let width = hi.clone() - lo;
            points.extend((1..parts).map(|k| width.clone() * k / parts + lo));
            for end in [lo, hi] {
                points.extend(around(end, &width, &near_end, -1));
            }
            // Even spacing would miss everything of ordinary size.
            if width > 100 {
                points.extend(grid(&Range::default(), density, &[]));
            }
        }
        _ => {
            // On an unbounded range the odds k/(parts-k) are spaced evenly, and the powers of ten
            // go both ways.
            let end = lo.clone().or(hi.clone()).unwrap_or_default();
            let odds = (1..parts).map(|k| Rational::from((k, parts - k)) * size(&end));
            points.extend(odds.flat_map(|offset| [end.clone() + &offset, end.clone() - offset]));
            for direction in [1, -1] {
                points.extend(around(&end, &size(&end), &near_end, direction));
            }
        }
    }

    for anchor in [Rational::new(), Rational::from(1)].iter().chain(anchors) {
        points.push(anchor.clone());
        points.extend(around(anchor, &size(anchor), near_anchor, -1));
    }

    let inside = |point: &Rational, end: &Option<Rational>, closed: bool, sign| {
        end.as_ref()
            .is_none_or(|end| point.cmp(end) == sign || (closed && point == end))
    };
    let [lo_is_closed, hi_is_closed] =
        [&range.lo, &range.hi].map(|end| end.as_ref().is_some_and(|end| end.closed));
    points.retain(|point| {
        inside(point, &lo, lo_is_closed, Ordering::Greater)
            && inside(point, &hi, hi_is_closed, Ordering::Less)
    });
    points.sort();
    points.dedup();
    points
}

/// The grid of a range with no anchors, exactly and in `f64`.
pub struct Axis {
    range: Range,
    density: Density,
    pub points: Vec<Rational>,
    pub estimates: Vec<Estimate>,
}

impl Axis {
    /// A search surveys the same few ranges again and again, so the latest axes are kept.
    pub fn of(range: &Range, density: Density) -> Rc<Axis> {
        const KEPT: usize = 16;
        thread_local!(static LATEST: RefCell<Vec<Rc<Axis>>> = RefCell::default());

        LATEST.with_borrow_mut(|latest| {
            let is_it = |axis: &&Rc<Axis>| axis.density == density && axis.range == *range;
            if let Some(axis) = latest.iter().find(is_it) {
                return axis.clone();
            }

            let points = grid(range, density, &[]);
            let axis = Rc::new(Axis {
                range: range.clone(),
                density,
                estimates: points.iter().map(Estimate::rational).collect(),
                points,
            });
            latest.insert(0, axis.clone());
            latest.truncate(KEPT);
            axis
        })
    }
}

/// A simple point well inside the range: near the geometric mean if the ends differ greatly in
/// size.
pub fn middle(range: &Range) -> Rat {
    let (lo, hi) = match (range.lower(), range.upper()) {
        (lo, Some(hi)) if !hi.is_positive() && lo.is_none_or(Rat::is_negative) => {
            let mirrored = Range::open(Some(-hi), lo.map(|lo| -lo));
            return -middle(&mirrored);
        }
        (Some(lo), Some(hi)) => (to_rug(lo), to_rug(hi)),
        (Some(lo), None) if !lo.is_negative() => {
            return if *lo < Rat::ONE {
                Rat::ONE
            } else {
                // Squaring reaches large numbers in few halvings.
                (lo * lo).floor() + lo.floor()
            };
        }
        _ => return Rat::ZERO,
    };

    if lo < 0 && hi > 0 && hi.clone() - &lo > 4 {
        return Rat::ZERO;
    }

    let floor = if lo == 0 {
        Rational::from(1)
    } else {
        lo.clone()
    };
    if floor > 0 && hi > floor.clone() * 64u8 {
        let mean = rug::Float::with_val(32, floor * &hi)
            .sqrt()
            .to_rational()
            .unwrap_or_default();
        return from_rug(&decimal_near(&mean, 2));
    }

    // The simplest fraction in the middle fifth.
    let part = (hi.clone() - &lo) * Rational::from((2, 5));
    from_rug(&simplest_between(&(lo + &part), &(hi - part)))
}
