//! Each bound as a function of the sum over the steps that use one sample.

use pinsker_evaluate::interval::{Certified, Estimate, Real, Value, precision, with_precision};
use rug::Rational;

use crate::search::numeric::from_float;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Curve {
    Imi,
    Theorem3,
    Theorem4,
    Theorem5,
    Sharp,
}

impl Curve {
    pub const ALL: [Curve; 5] = [
        Curve::Imi,
        Curve::Theorem3,
        Curve::Theorem4,
        Curve::Theorem5,
        Curve::Sharp,
    ];

    pub fn name(self) -> &'static str {
        ["imi", "theorem-3", "theorem-4", "theorem-5", "sharp"][self as usize]
    }

    pub fn source(self) -> &'static str {
        [
            "(54)",
            "(55)",
            "(56)",
            "(57), without its O(g²) term",
            "the largest TV that the information allows",
        ][self as usize]
    }

    /// What a step with weight x adds to the sum. It is increasing, and 0 at 0.
    pub fn summand(self, x: &Certified) -> Certified {
        let saturated = || decayed(&x.div(&Certified::integer(16)));
        match self {
            Curve::Theorem4 => root(&saturated()),
            Curve::Theorem5 => saturated(),
            Curve::Imi | Curve::Theorem3 | Curve::Sharp => x.clone(),
        }
    }

    /// The bound, from the sum. It is concave, increasing, and 0 at 0.
    pub fn of_sum(self, sum: &Certified) -> Certified {
        let two = Certified::integer(2);
        match self {
            Curve::Imi => root(sum).div(&two),
            // The lesser of Pinsker's bound and Bretagnolle and Huber's.
            Curve::Theorem3 => {
                let pinsker = root(sum).div(&two);
                pinsker
                    .neg()
                    .max(&root(&decayed(&sum.div(&two))).neg())
                    .neg()
            }
            Curve::Theorem4 => sum.mul(&two),
            Curve::Theorem5 => root(sum).mul(&two),
            Curve::Sharp => largest_tv(&sum.div(&two)),
        }
    }
}

fn root(value: &Certified) -> Certified {
    Value::Finite(value.clone())
        .root()
        .finite()
        .cloned()
        .unwrap_or_else(|| value.sqrt())
}

/// The bits that cancel in a difference of the size of `small`.
fn cancelled(small: &Certified) -> u32 {
    small
        .interval()
        .hi()
        .get_exp()
        .map_or(0, |exponent| exponent.clamp(-100_000, 0).unsigned_abs())
}

/// 1 - exp(-x), with the precision raised to survive a small x.
fn decayed(x: &Certified) -> Certified {
    with_precision(precision() + cancelled(x), || {
        Certified::integer(1).sub(&x.neg().exp())
    })
}

/// KL and TV on the boundary of their joint range, at the parameter s > 0. Both increase with s.
/// These are the formulas of Fedotov, Harremoës and Topsøe, with coth s = 1 + 2r so that nothing
/// overflows.
fn boundary<N: Real>(s: &N) -> (N, N) {
    let (one, two) = (N::integer(1), N::integer(2));
    let double = s.mul(&two);
    let decay = double.neg().exp();
    let rest = one.sub(&double.neg().exp());
    let r = decay.div(&rest);
    let ratio = double.div(&rest);

    let kl = ratio
        .log()
        .add(&double.mul(&r))
        .sub(&ratio.powi(2).mul(&decay));
    let gap = one.div(s).sub(&r.mul(&two));
    (kl, s.mul(&gap).mul(&two.sub(&gap)).div(&two))
}

/// A first guess at the parameter s at which the boundary has this KL.
fn rough_parameter(kl: &Certified) -> Rational {
    // KL is about s²/2 for a small s, and log(2s) for a large one. Between, floats bisect log s.
    match kl.rough() {
        ..1e-4 => root(&kl.add(kl)).nearby(),
        30.0.. => kl.exp().nearby() / 2u8,
        rough => {
            let (mut lo, mut hi) = (-6.0f64, 31.0f64);
            for _ in 0..50 {
                let middle = (lo + hi) / 2.0;
                let (kl_at_middle, _) = boundary(&Estimate::of(middle.exp()));
                if kl_at_middle.value < rough {
                    lo = middle;
                } else {
                    hi = middle;
                }
            }
            from_float(lo.exp())
        }
    }
}

/// The largest total variation of a pair whose KL divergence is at most `kl`.
pub(crate) fn largest_tv(kl: &Certified) -> Certified {
    let bits = precision();
    let one = Certified::integer(1);
    // Always: TV² <= KL/2, and the pair P = (1,0), Q = (exp(-KL), …) has TV = 1 - exp(-KL).
    let crude = || {
        decayed(kl).up_to(
            &root(&kl.div(&Certified::integer(2)))
                .neg()
                .max(&one.neg())
                .neg(),
        )
    };
    if kl.is_zero() {
        return kl.clone();
    }
    if !kl.sign().is_some_and(|sign| sign.is_gt()) || kl.rough() > f64::from(bits) {
        return crude();
    }

    with_precision(bits + 32 + 2 * cancelled(kl), || {
        let excess = |s: &Certified| {
            let (kl_at_s, _) = boundary(s);
            kl_at_s.sub(kl).nearby()
        };
        let point =
            |s: &Rational| Certified::Within(Certified::rational(s).interval().into_owned());
        let mut guess = rough_parameter(kl);

        // Secant steps, each of which multiplies the number of correct digits by 1.6.
        let mut last = guess.clone() + (guess.clone() >> 24u32);
        let mut last_excess = excess(&point(&last));
        for _ in 0..2 * bits.ilog2() {
            let now = excess(&point(&guess));
            if now == last_excess || (guess.clone() - &last).abs() << bits < guess {
                break;
            }
            let step = (guess.clone() - &last) * &now / (now.clone() - &last_excess);
            let next = point(&(guess.clone() - step)).nearby();
            last = guess;
            last_excess = now;
            guess = next;
        }

        // The guess is not trusted. Two parameters whose KL certainly straddle `kl` enclose the TV.
        let enclosure = |radius: Rational| {
            let on_boundary = |s: Rational| (s > 0).then(|| boundary(&point(&s)));
            let below = on_boundary(guess.clone() - &radius);
            let above = on_boundary(guess.clone() + radius);
            let (kl_below, tv_below) = below?;
            let (kl_above, tv_above) = above?;
            let straddles = kl_below.sub(kl).sign()?.is_lt() && kl_above.sub(kl).sign()?.is_gt();
            straddles.then(|| tv_below.up_to(&tv_above))
        };
        for widening in 0..=bits / 8 {
            let radius = guess.clone() >> (bits + 2 - 8 * widening);
            if let Some(tv) = enclosure(radius) {
                return tv;
            }
        }
        crude()
    })
}
