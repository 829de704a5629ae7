//! The two real branches of Lambert's W: a guess by Newton's method, certified by a change of sign.

use pinsker_kernel::language::Branch;
use rug::Float;

use super::enclosure::{Interval, precision, with_precision};

const GUARD_BITS: u32 = 32;

/// A guess at W(x), to about `bits` bits. It is not trusted.
pub(super) fn guess(x: &Float, branch: Branch, bits: u32) -> Float {
    let at = |precision: u32| Float::with_val(precision, 1).exp() * x + 1u8;
    let from_branch_point = Some(at(128))
        .filter(|rough| *rough > 1e-9)
        .unwrap_or_else(|| at(x.prec() + 64));
    refined_guess(x, &from_branch_point, branch, bits)
}

/// Newton's method for w e^w = x, where `from_branch_point` is about ex + 1.
fn refined_guess(x: &Float, from_branch_point: &Float, branch: Branch, bits: u32) -> Float {
    let float = |value: &Float| Float::with_val(bits, value);
    // Near the branch point, half the digits cancel in each step.
    let cancelled = from_branch_point
        .get_exp()
        .unwrap_or(0)
        .min(0)
        .unsigned_abs();

    // Newton's method doubles the digits, so a long guess is one step from a guess of half the
    // length.
    let (mut w, steps) = if bits > 2 * cancelled + 256 {
        (
            float(&refined_guess(
                x,
                from_branch_point,
                branch,
                bits / 2 + cancelled + 16,
            )),
            1,
        )
    } else if *from_branch_point < 0.3 {
        // Near the branch point, W is about -1 ± sqrt(2(ex+1)).
        let offset = float(from_branch_point).abs().sqrt() * 1.4f64;
        (
            if branch == Branch::Principal {
                offset - 1u8
            } else {
                -offset - 1u8
            },
            40,
        )
    } else if branch == Branch::Principal && *x < 3 {
        (float(x).ln_1p(), 40)
    } else {
        // Far from it, W is about L - log(abs(L)), with L = log(abs(x)).
        let log = float(x).abs().ln();
        (log.clone() - log.abs().ln(), 40)
    };

    for _ in 0..steps {
        let residual =
            w.clone() - float(x) * with_precision(bits, || Interval::exp_of(&-w.clone())).lo();
        let step = residual / (w.clone() + 1u8);
        w -= &step;
        if step.abs() <= w.clone().abs() >> (bits - 4) {
            break;
        }
    }
    w
}

impl Interval {
    /// An enclosure of W, for an interval inside the branch's domain.
    pub fn lambert(&self, branch: Branch) -> Interval {
        let bits = precision() + GUARD_BITS;
        // A long guess is finished by steps that each extend one certified exponential, which the
        // check then uses.
        let mut known = bits.min(bits / 16 + 1024);
        let mut anchor = guess(self.lo(), branch, known);
        if (anchor.clone() + 1u8).abs() < 1e-9 {
            (anchor, known) = (guess(self.lo(), branch, bits), bits);
        }

        with_precision(bits, || {
            let mut exp_anchor = Interval::point(&anchor).exp();
            let (centre, slope) = loop {
                // The step has only as many bits as are still unknown.
                let short = |value: &Float| Float::with_val(known + 64, value);
                let slope = (short(&anchor) + 1u8) * short(exp_anchor.lo());
                let step =
                    short(&(Float::with_val(bits, &anchor * exp_anchor.lo()) - self.lo())) / &slope;
                known = bits.min(2 * known - known.min(64));
                let next = Float::with_val(known, &anchor - &step);
                if known == bits {
                    break (next, slope);
                }
                exp_anchor =
                    exp_anchor.mul(&Interval::point(&next).sub(&Interval::point(&anchor)).exp());
                anchor = next;
            };

            let w = Interval::point(&centre);
            // The first radius is what the width of x accounts for, plus the rounding.
            let spread: Float =
                (Float::with_val(64, self.hi() - self.lo()) / Float::with_val(64, slope)).abs()
                    * 1.25;
            let mut radius = spread + (Float::with_val(64, &centre).abs() >> (bits - 8));

            // w e^w is monotone on each side of -1, so it is enough that its values straddle x.
            for growth in [1, 2, 4, 8, 16, 32, 64, 0] {
                let step = Interval::point(&radius);
                let (below, above) = (w.sub(&step), w.add(&step));
                let images = [&below, &above].map(|end| {
                    end.mul(&exp_anchor)
                        .mul(&end.sub(&Interval::point(&anchor)).exp())
                });
                let ([small, large], on_branch) = match (branch, images) {
                    (Branch::Principal, images) => (images, *below.lo() >= -1),
                    (Branch::Lower, [left, right]) => ([right, left], *above.hi() <= -1),
                };
                if on_branch && small.hi() <= self.lo() && large.lo() >= self.hi() {
                    return below.hull(&above);
                }
                radius <<= growth;
            }

            Interval::entire()
        })
    }
}
