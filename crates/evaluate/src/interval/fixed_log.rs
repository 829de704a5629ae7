//! A logarithm in 128-bit fixed point, for sums too long for MPFR's.
//!
//! A `u128` here counts units of 2^-128.

use std::sync::LazyLock;

use rayon::prelude::*;
use rug::{Assign, Float, Integer, Rational};

use super::enclosure::{Interval, precision, with_precision};
use crate::processor::parallel::on_all_cores;

/// `log_1p` is within this many units: 1 for each of the two products and of the two table entries,
/// and 3 for the series. One more covers an argument that was rounded down.
const ERROR: u8 = 8;
/// Masses are rounded down to this many binary places.
const MASS_BITS: u32 = 192;

/// The product, rounded down.
fn times(a: u128, b: u128) -> u128 {
    let low = u128::from(u64::MAX);
    let (first, second) = ((a >> 64) * (b & low), (a & low) * (b >> 64));
    let middle = (first & low) + (second & low) + (((a & low) * (b & low)) >> 64);
    (a >> 64) * (b >> 64) + (first >> 64) + (second >> 64) + (middle >> 64)
}

/// The tables of argument reduction, for t = i/2^8 and then for t = i/2^16: d = t/(1+t) rounded
/// down, and -log(1-d) rounded to nearest.
static TABLES: LazyLock<[[(u128, u128); 256]; 2]> = LazyLock::new(|| {
    let entry = |i: usize, shift: u32| {
        let d = (Integer::from(i) << 128u32) / ((1usize << shift) + i);
        let log = -(-Float::with_val(200, &d) >> 128u32).ln_1p() << 128u32;
        (
            d.to_u128_wrapping(),
            log.to_integer().unwrap_or_default().to_u128_wrapping(),
        )
    };
    [8, 16].map(|shift| std::array::from_fn(|i| entry(i, shift)))
});

/// log(1+z), for z in [0, 1).
fn log_1p(mut z: u128) -> u128 {
    let mut sum = 0;
    // With t the leading bits of z, (1+z)(1-d) is at least 1, and exceeds it by less than the last
    // of those bits.
    for (table, shift) in TABLES.iter().zip([120, 112]) {
        let (d, log) = table[(z >> shift) as usize];
        (z, sum) = (z - d - times(z, d), sum + log);
    }

    // Now z < 2^-16, so the terms from z^8 on are below one unit, and z damps the errors in the
    // bracket.
    const RECIPROCALS: [u128; 6] = [
        u128::MAX / 7,
        u128::MAX / 6,
        u128::MAX / 5,
        u128::MAX / 4,
        u128::MAX / 3,
        u128::MAX / 2,
    ];
    let bracket = RECIPROCALS
        .iter()
        .fold(0, |inner, reciprocal| reciprocal - times(z, inner));
    sum + z - times(z, times(z, bracket))
}

/// Sums over the letters, with M the rounded mass and p/q = 2^k (1+z).
#[derive(Default)]
struct Sums {
    /// Σ M.
    mass: Integer,
    /// Σ M k.
    twos: Integer,
    /// Σ M log(1+z).
    logs: Integer,
    /// Σ (|k| + 1). Each term bounds |log(p/q)|, and so what rounding M loses.
    sizes: u64,
}

impl Sums {
    fn of(p: &[Rational], q: &[Rational]) -> Sums {
        let (mut sums, [mut above, mut below, mut quotient, mut mass]) =
            (Sums::default(), <[Integer; 4]>::default());
        for (p, q) in p.iter().zip(q).filter(|(p, _)| !p.is_zero()) {
            above.assign(p.numer() * q.denom());
            below.assign(p.denom() * q.numer());
            // The quotient gets 129 or 130 bits.
            let shift =
                129 + i64::from(below.significant_bits()) - i64::from(above.significant_bits());
            above <<= shift as isize;
            quotient.assign(&above / &below);
            let excess = quotient.significant_bits() - 129;
            quotient >>= excess;
            let (k, z) = (128 + i64::from(excess) - shift, quotient.to_u128_wrapping());

            above.assign(p.numer() << MASS_BITS);
            mass.assign(&above / p.denom());
            quotient.assign(log_1p(z));

            sums.mass += &mass;
            sums.twos += &mass * k;
            sums.logs += &mass * &quotient;
            sums.sizes += k.unsigned_abs() + 1;
        }
        sums
    }

    fn join(self, other: Sums) -> Sums {
        let Sums {
            mass,
            twos,
            logs,
            sizes,
        } = other;
        Sums {
            mass: self.mass + mass,
            twos: self.twos + twos,
            logs: self.logs + logs,
            sizes: self.sizes + sizes,
        }
    }
}

impl Interval {
    /// The sum of p log(p/q) for nonnegative masses, with q > 0 wherever p > 0. For a probability
    /// vector p, its width is about 5e-38.
    pub fn relative_entropy(p: &[Rational], q: &[Rational]) -> Interval {
        const CHUNK: usize = 2048;
        let sums = on_all_cores(|| {
            p.par_chunks(CHUNK)
                .zip(q.par_chunks(CHUNK))
                .map(|(p, q)| Sums::of(p, q))
                .reduce(Sums::default, Sums::join)
        });

        let units = |count: Integer, bits: u32| {
            Interval::rational(&(Rational::from(count) >> (MASS_BITS + bits)))
        };
        with_precision(precision().max(MASS_BITS), || {
            let error = units(sums.mass * ERROR, 128).add(&units(sums.sizes.into(), 0));
            let twos = units(sums.twos, 0).mul(&Interval::rational(&2.into()).log());
            twos.add(&units(sums.logs, 128))
                .add(&error.hull(&error.neg()))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn awkward(rng: &mut fastrand::Rng) -> u128 {
        let leading = rng.u128(..) & !(u128::MAX >> rng.u32(..20));
        [
            rng.u128(..),
            rng.u128(..) >> rng.u32(..128),
            leading,
            leading.wrapping_sub(1),
        ][rng.usize(..4)]
    }

    #[test]
    fn products_are_rounded_down() {
        let mut rng = fastrand::Rng::with_seed(34);
        for (a, b) in (0..5000).map(|_| (awkward(&mut rng), awkward(&mut rng))) {
            assert_eq!(times(a, b), (Integer::from(a) * b) >> 128u32);
        }
    }

    #[test]
    fn the_logarithm_keeps_its_error_bound() {
        let mut rng = fastrand::Rng::with_seed(34);
        let edges = (0..256u128)
            .flat_map(|i| [i << 120, i << 112])
            .flat_map(|z| [z, z.wrapping_sub(1)]);
        for z in edges.chain((0..20_000).map(|_| awkward(&mut rng))) {
            let exact = (Float::with_val(256, z) >> 128u32).ln_1p() << 128u32;
            assert!((exact - log_1p(z)).abs() <= f64::from(ERROR) - 1.0, "{z}");
        }
    }

    #[test]
    fn a_sum_allows_for_every_error() {
        let uniform = vec![Rational::from((1, 5000)); 5000];
        let allowed = Float::with_val(99, f64::from(ERROR) - 1e-9) >> 128u32;
        assert!(*Interval::relative_entropy(&uniform, &uniform).hi() >= allowed);
        let [p, q] = [3, 2].map(|mass| [Rational::from(mass) >> 200u32]);
        assert!(*Interval::relative_entropy(&p, &q).hi() > q[0].clone() / 2u8);
    }

    #[test]
    fn a_sum_holds_that_of_mpfr_and_is_narrow() {
        let mut rng = fastrand::Rng::with_seed(34);
        for letters in (1..6).cycle().take(400).chain([5000]) {
            let mut mass = |least| {
                Rational::from((rng.u64(least..9 << 10) >> 10 | least, rng.u64(1..99)))
                    >> [0, 0, 5, 300][rng.usize(..4)]
            };
            let (p, q): (Vec<Rational>, Vec<Rational>) =
                (0..letters).map(|_| (mass(0), mass(1))).unzip();
            let letter =
                |(p, q): (&Rational, &Rational)| Float::with_val(900, p.clone() / q).ln() * p;
            let exact = p
                .iter()
                .zip(&q)
                .filter(|(p, _)| **p != 0)
                .map(letter)
                .fold(Float::new(900), |a, b| a + b);
            let sum = Interval::relative_entropy(&p, &q);
            assert!(*sum.lo() <= exact && exact <= *sum.hi(), "{p:?} {q:?}");
            assert!(Float::with_val(53, sum.hi() - sum.lo()) < 1e-36 * f64::from(letters));
        }
    }
}
