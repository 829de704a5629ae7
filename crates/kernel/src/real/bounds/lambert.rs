//! Bounds on Lambert's W, from its defining equation: w e^w is monotone on each side of -1.

use super::dyadic::{Dyadic, Round};
use super::enclosure::Enclosure;
use crate::exact::{Rat, meter};
use crate::language::Branch;

const MAX_NEWTON_STEPS: usize = 64;
const COST_OF_STEP: u64 = 200;
const GUARD_BITS: u32 = 16;

impl Enclosure {
    /// An enclosure of W on one branch.
    pub fn lambert(&self, branch: Branch) -> Enclosure {
        // The principal branch increases, and the lower one decreases.
        Enclosure::from_ends(self.bits(), |round| {
            let end = match branch {
                Branch::Principal => round,
                Branch::Lower => round.opposite(),
            };
            let z = Enclosure::point(self.end(end), self.bits() + GUARD_BITS);
            bound(&z, branch, round)
        })
    }

    /// The k-th derivative of W over k!, for k from 0 to `order`. That derivative is
    /// e^(-kW) p_k(W) / (1+W)^(2k-1), where p_1 = 1 and p_k+1 = (1+w) p_k' - (kw + 3k - 1) p_k.
    pub fn lambert_coefficients(&self, branch: Branch, order: usize) -> Vec<Enclosure> {
        let w = self.lambert(branch);
        let number = |value: &Rat| Enclosure::rational(value, self.bits());
        let one_more = w.add(&number(&Rat::ONE));

        // The coefficients of p_k / k!, lowest first.
        let mut polynomial = vec![Rat::ONE];
        let mut coefficients = vec![w.clone()];
        for k in 1..=order as i64 {
            let horner = |value: Enclosure, c: &Rat| value.mul(&w).add(&number(c));
            let value = polynomial.iter().rev().fold(number(&Rat::ZERO), horner);
            let decay = w.scaled(&Rat::from(-k)).exp();
            coefficients.push(
                value
                    .mul(&decay)
                    .mul(&one_more.power(&Rat::from(1 - 2 * k))),
            );

            // The recurrence for p_k+1 / (k+1)!, coefficient by coefficient.
            let at = |i: i64| usize::try_from(i).ok().and_then(|i| polynomial.get(i));
            let part =
                |i: i64, weight: i64| at(i).map_or(Rat::ZERO, |c| c * Rat::new(weight, k + 1));
            let next = |i: i64| part(i + 1, i + 1) + part(i, i - (3 * k - 1)) + part(i - 1, -k);
            polynomial = (0..=k).map(next).collect();
        }
        coefficients
    }
}

/// A bound on W(z) from one side. If z is outside the domain, it is the end of the branch.
fn bound(z: &Enclosure, branch: Branch, round: Round) -> Dyadic {
    // Toward -1 on either branch, w e^w falls.
    let is_inward = (branch == Branch::Principal) == (round == Round::Down);
    let is_bound = |w: &Enclosure| {
        let past_branch_point = w.add(&Enclosure::rational(&Rat::ONE, z.bits()));
        let excess = w.mul(&w.exp()).add(&z.neg());
        let is_on_branch = match branch {
            Branch::Principal => past_branch_point.is_positive(),
            Branch::Lower => past_branch_point.neg().is_positive(),
        };
        is_on_branch && if is_inward { excess.neg() } else { excess }.is_positive()
    };

    if branch == Branch::Principal && z.is_zero() {
        return Dyadic::ZERO;
    }

    // The guess is widened until the defining equation confirms it as a bound.
    if let Some((w, error)) = guess(z, branch) {
        for growth in [4, 1 << 8, 1 << 24] {
            let outward = Rat::from(if round == Round::Up { growth } else { -growth });
            let candidate = Enclosure::point(w.add(&error.scaled(&outward)).end(round), z.bits());
            if is_bound(&candidate) {
                return candidate.end(round).clone();
            }
        }
    }

    // Failing that, the branch lies between -1 and an infinity.
    if is_inward {
        Dyadic::integer(-1)
    } else {
        Dyadic::extreme(round)
    }
}

/// A point near W(z), and about how far it may be from it. This is not trusted.
///
/// It is Newton's method on w + log(w/z) = 0. That function is concave, and each start is where it
/// is negative, so the steps close in from one side.
fn guess(z: &Enclosure, branch: Branch) -> Option<(Enclosure, Enclosure)> {
    let one = Enclosure::rational(&Rat::ONE, z.bits());
    let over = |a: &Enclosure, b: &Enclosure| a.mul(&b.power(&-Rat::ONE));
    let point = |value: Enclosure| {
        let end = value.end(Round::Down);
        matches!(end, Dyadic::Finite(..)).then(|| Enclosure::point(end, z.bits()))
    };
    let mut w = point(match branch {
        Branch::Principal if z.is_positive() => over(z, &z.add(&one)),
        Branch::Principal => z.clone(),
        Branch::Lower => z.neg().log().scaled(&2.into()),
    })?;
    let last_place = Rat::HALF
        .pow(&i64::from(z.bits() - GUARD_BITS / 2).into())
        .ok()?;
    let mut error = one.clone();
    let words = 1 + u64::from(z.bits()) / 256;

    for _ in 0..MAX_NEWTON_STEPS {
        // Without a guess the bound is a trivial one, and the caller stops at its own next charge.
        meter::charge(COST_OF_STEP * words * words).ok()?;
        let next = point(over(&w, &w.add(&one)).mul(&over(z, &w).log().add(&one)))?;
        let (change, rounding) = (next.add(&w.neg()).abs(), next.abs().scaled(&last_place));
        (w, error) = (next, change.add(&rounding));
        if !change.add(&rounding.neg()).is_positive() {
            break;
        }
    }
    Some((w, error))
}
