//! Whether this thread's floating point is IEEE 754's, and conversions that do not rely on it.
//!
//! A library that was built with `-Ofast` makes its process flush subnormal numbers to 0, and
//! `fesetround` changes the rounding. A new thread inherits both. Safe Rust cannot set the mode, so
//! whatever has an error bound asks first, and otherwise leaves the work to exact arithmetic.

use std::hint::black_box;

/// Whether this thread rounds to nearest, and keeps subnormal numbers.
pub fn is_standard() -> bool {
    let (one, tiny) = (black_box(1.0f64), black_box(f64::EPSILON / 256.0));
    let rounds_to_nearest = one + tiny == 1.0 && one - tiny == 1.0;
    // A subnormal is both read and made here, and the comparison is of bits.
    let doubled = black_box(f64::from_bits(1)) * black_box(2.0);
    rounds_to_nearest && black_box(doubled).to_bits() == 2
}

/// A float of any width.
pub trait Widen: Copy + Sync {
    /// The same number as an `f64`, in any mode.
    fn widened(self) -> f64;
}

impl Widen for f64 {
    #[inline(always)]
    fn widened(self) -> f64 {
        self
    }
}

impl Widen for f32 {
    /// The processor may read a subnormal as 0, so one is scaled from its bits, which is exact.
    #[inline(always)]
    fn widened(self) -> f64 {
        const LEAST: f64 = f64::from_bits((1023 - 149) << 52);
        match self.to_bits() & !(1 << 31) {
            size @ ..0x80_0000 => {
                let sign = u64::from(self.to_bits() >> 31) << 63;
                f64::from_bits(sign | (f64::from(size) * LEAST).abs().to_bits())
            }
            _ => self.into(),
        }
    }
}

impl Widen for npyz::half::f16 {
    #[inline(always)]
    fn widened(self) -> f64 {
        self.to_f64_const()
    }
}

/// The bits of a float, with -0 as 0. Those of the masses are the ones below infinity's.
#[inline(always)]
pub fn bits_of_mass(float: impl Widen) -> u64 {
    // The compiler would turn a test for both zeros into `== 0.0`, which a subnormal may pass.
    const NEGATIVE_ZERO: u64 = 1 << 63;
    match float.widened().to_bits() {
        NEGATIVE_ZERO => 0,
        bits => bits,
    }
}

#[test]
fn a_subnormal_is_widened_exactly() {
    assert!(is_standard());
    for single in [
        0.0f32,
        -0.0,
        1e-45,
        -1e-40,
        1.1754942e-38,
        1.1754944e-38,
        0.1,
    ] {
        assert_eq!(single.widened().to_bits(), f64::from(single).to_bits());
    }
    assert_eq!(bits_of_mass(-0.0f32), 0);
}
