//! The conjugate f* and the generalized CGF, enclosed from values of a convex f alone.
//!
//! Floats find the place of each extremum. A feasible point then bounds it from one side, and
//! concavity from the other: beyond two of its points, a concave function is below their secant.

use pinsker_kernel::language::Side;
use rug::Rational;

use super::generator::Generator;
use crate::interval::{Certified, Real, Value, precision};

type CertifiedValue = Value<Certified>;

fn exact(value: &Rational) -> CertifiedValue {
    Value::Finite(Certified::rational(value))
}

/// The place of the maximum of a concave function on `[lo, hi]`: halves the range by the sign of a
/// short secant.
fn peak(
    mut lo: Rational,
    mut hi: Rational,
    height: impl Fn(&Rational) -> CertifiedValue,
) -> [Rational; 2] {
    for _ in 0..precision() * 3 / 8 {
        let (middle, step) = ((lo.clone() + &hi) / 2u8, (hi.clone() - &lo) / 1024u16);
        let (left, right) = (middle.clone() - &step, middle + step);
        match height(&left).compare(&height(&right)) {
            Some(std::cmp::Ordering::Less) => lo = left,
            Some(std::cmp::Ordering::Greater) => hi = right,
            _ => (lo, hi) = (left, right),
        }
    }
    [lo, hi]
}

/// Bounds on the maximum of `xy - f(x)` for x in `[0, most]`, and a point that nearly attains it.
pub fn capped_conjugate(
    f: &impl Generator<Certified>,
    y: &Rational,
    most: &Rational,
) -> ([CertifiedValue; 2], Rational) {
    let height = |x: &Rational| {
        exact(&(x.clone() * y))
            - if x.is_zero() {
                f.limit(Side::Lower)
            } else {
                f.at(Certified::rational(x))
            }
    };

    let [lo, hi] = peak(Rational::new(), most.clone(), height);
    // The line through the heights at `far` and `near`, at `to`.
    let beyond = |far: &Rational, near: &Rational, to: &Rational| {
        height(near)
            + (height(near) - height(far)) * exact(&((to.clone() - near) / (near.clone() - far)))
    };

    let (middle, width) = ((lo.clone() + &hi) / 2u8, hi.clone() - &lo);
    let (left, right) = (
        middle.clone() - width.clone() / 4u8,
        middle.clone() + width / 4u8,
    );
    // Each piece of [lo, hi] is below the secant through the two samples beside it.
    let inner = [
        beyond(&right, &middle, &left),
        beyond(&left, &middle, &right),
        beyond(&middle, &left, &lo),
        beyond(&middle, &right, &hi),
    ];
    // So is each of the two parts outside [lo, hi].
    let outer = [
        (!lo.is_zero()).then(|| beyond(&left, &lo, &Rational::new())),
        (hi != *most).then(|| beyond(&right, &hi, most)),
    ];

    let samples = [&lo, &left, &middle, &right, &hi].map(height);
    let lower = samples.iter().cloned().fold(-Value::INFINITY, Value::max);
    let upper = inner
        .into_iter()
        .chain(outer.into_iter().flatten())
        .fold(lower.clone(), Value::max);
    ([lower, upper], middle)
}

/// Bounds on f*(y), the supremum of `xy - f(x)` over x > 0.
pub fn conjugate(f: &impl Generator<Certified>, y: &Rational) -> [CertifiedValue; 2] {
    if exact(y).compare(&f.limit(Side::Upper)) == Some(std::cmp::Ordering::Greater) {
        return [Value::INFINITY, Value::INFINITY];
    }

    // Once a secant of f is steeper than y, nothing further out matters.
    let at = |x: &Rational| f.at(Certified::rational(x));
    let is_past = |x: &Rational| {
        (at(x) - at(&(x.clone() / 2u8)))
            .compare(&exact(&(x.clone() * y / 2u8)))
            .is_some_and(|order| order.is_ge())
    };

    let reach = (1..=precision())
        .map(|doublings| Rational::from(1) << doublings)
        .find(is_past);
    let [lower, upper] = capped_conjugate(
        f,
        y,
        reach.as_ref().unwrap_or(&(Rational::from(1) << 64u32)),
    )
    .0;
    [
        lower,
        if reach.is_some() {
            upper
        } else {
            Value::INFINITY
        },
    ]
}

/// Bounds on Λ(g), the supremum of `E_P g - D_f(P‖Q)` over all P. That includes those with mass
/// where Q has none, which is what keeps λ above `g - f'(inf)` there in the paper's (6).
pub fn cgf(f: &impl Generator<Certified>, q: &[Rational], g: &[Rational]) -> [CertifiedValue; 2] {
    let support = || q.iter().zip(g).filter(|(q, _)| !q.is_zero());
    let outside = (0..q.len())
        .filter(|&letter| q[letter].is_zero())
        .max_by_key(|&letter| &g[letter]);
    let floor = outside.map_or(-Value::INFINITY, |letter| {
        exact(&g[letter]) - f.limit(Side::Upper)
    });

    // Since no mass is above 1, the ratio on a letter is at most 1/q.
    let dual = |lambda: &Rational| {
        let letters: Vec<_> = support()
            .map(|(q, g)| {
                (
                    q,
                    capped_conjugate(f, &(g.clone() - lambda), &q.clone().recip()),
                )
            })
            .collect();
        let upper = letters
            .iter()
            .map(|(q, (bounds, _))| exact(q) * bounds[1].clone())
            .sum::<CertifiedValue>()
            + exact(lambda).max(floor.clone());
        (
            upper,
            letters
                .into_iter()
                .map(|(q, (_, ratio))| ratio * q)
                .collect::<Vec<Rational>>(),
        )
    };

    // The total mass falls as λ grows, and is 1 at the best λ.
    let is_heavy = |lambda: &Rational| {
        dual(lambda).1.iter().sum::<Rational>() > 1
            || exact(lambda)
                .compare(&floor)
                .is_some_and(|order| order.is_lt())
    };

    // A range that holds the best λ is found by doubling, and is then bisected.
    let mut reach = g
        .iter()
        .map(|g| g.clone().abs())
        .max()
        .unwrap_or_default()
        .ceil()
        + 1u8;
    for _ in 0..64 {
        if is_heavy(&-reach.clone()) && !is_heavy(&reach) {
            break;
        }
        reach *= 2u8;
    }

    let (mut lo, mut hi) = (-reach.clone(), reach);
    for _ in 0..precision() * 3 / 8 {
        let middle = (lo.clone() + &hi) / 2u8;
        *if is_heavy(&middle) { &mut lo } else { &mut hi } = middle.clone();
    }

    let ((upper_lo, heavy), (upper_hi, light)) = (dual(&lo), dual(&hi));
    let (most, least): (Rational, Rational) = (heavy.iter().sum(), light.iter().sum());
    // The lower bound needs a law P. The maximisers on the two sides of λ are mixed to a total of
    // 1.
    let share = if most > 1 && least < 1 {
        (1u8 - least.clone()) / (most - &least)
    } else {
        Rational::new()
    };
    let mut masses = light
        .iter()
        .zip(&heavy)
        .map(|(light, heavy)| (heavy.clone() - light) * &share + light);

    // The mixture, with 0 on the letters outside the support of Q.
    let mut p: Vec<Rational> = q
        .iter()
        .map(|q| {
            if q.is_zero() {
                Rational::new()
            } else {
                masses.next().unwrap_or_default()
            }
        })
        .collect();

    let total: Rational = p.iter().sum();
    // Mass that is left over goes to the best letter outside the support of Q.
    match outside.filter(|_| total < 1 && floor.finite().is_some()) {
        Some(letter) => p[letter] = 1u8 - total,
        None => p.iter_mut().for_each(|mass| *mass /= &total),
    }

    let certified = |law: &[Rational]| law.iter().map(Certified::rational).collect::<Vec<_>>();
    let lower = exact(&p.iter().zip(g).map(|(p, g)| p.clone() * g).sum())
        - f.divergence(certified(&p), certified(q));
    [lower, upper_lo.min(upper_hi)]
}
