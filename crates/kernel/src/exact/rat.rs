//! Rational numbers: `BigRational`, with machine words for the small ones that dominate.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Add, Div, Mul, Neg, Sub};
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::meter;
use super::meter::Exhausted;

/// No power is computed exactly beyond this many bits.
const MAX_POWER_BITS: u64 = 1 << 19;

/// A rational in lowest terms. Each value has one representation, so equality is structural.
#[derive(Clone)]
pub struct Rat(Repr);

#[derive(Clone)]
enum Repr {
    /// The denominator is positive, and the numerator is not `i64::MIN`.
    Small(i64, i64),
    Big(Arc<BigRational>),
}
use Repr::{Big, Small};

impl Rat {
    pub const ZERO: Rat = Rat(Small(0, 1));
    pub const ONE: Rat = Rat(Small(1, 1));
    pub const HALF: Rat = Rat(Small(1, 2));

    /// `numer / denom`, for a nonzero `denom`.
    pub fn new(numer: i64, denom: i64) -> Rat {
        Rat::from_wide(numer.into(), denom.into())
    }

    /// `numer / denom`, for a nonzero `denom`.
    pub fn from_big(numer: BigInt, denom: BigInt) -> Rat {
        assert!(!denom.is_zero(), "a rational needs a nonzero denominator");
        if denom.is_one() {
            return Rat::from_reduced(numer, denom);
        }

        // Dividing by this also makes the denominator positive.
        let common = gcd(&numer, &denom) * denom.signum();
        Rat::from_reduced(numer / &common, denom / common)
    }

    /// `numer / denom`, for coprime parts with a positive `denom`.
    pub fn from_reduced(numer: BigInt, denom: BigInt) -> Rat {
        match (numer.to_i64(), denom.to_i64()) {
            (Some(n), Some(d)) if n != i64::MIN => Rat(Small(n, d)),
            _ => Rat(Big(Arc::new(BigRational::new_raw(numer, denom)))),
        }
    }

    fn from_wide(numer: i128, denom: i128) -> Rat {
        assert!(denom != 0, "a rational needs a nonzero denominator");
        let common = if denom == 1 {
            1
        } else {
            numer.gcd(&denom) * denom.signum()
        };
        let (numer, denom) = if common == 1 {
            (numer, denom)
        } else {
            (numer / common, denom / common)
        };

        match (i64::try_from(numer), i64::try_from(denom)) {
            (Ok(n), Ok(d)) if n != i64::MIN => Rat(Small(n, d)),
            _ => Rat::from_reduced(numer.into(), denom.into()),
        }
    }

    pub fn numer(&self) -> BigInt {
        match &self.0 {
            Small(n, _) => (*n).into(),
            Big(big) => big.numer().clone(),
        }
    }

    pub fn denom(&self) -> BigInt {
        match &self.0 {
            Small(_, d) => (*d).into(),
            Big(big) => big.denom().clone(),
        }
    }

    pub fn sign(&self) -> Ordering {
        match &self.0 {
            Small(n, _) => n.cmp(&0),
            Big(big) => big.numer().cmp(&BigInt::ZERO),
        }
    }

    pub fn is_zero(&self) -> bool {
        self.sign().is_eq()
    }

    pub fn is_positive(&self) -> bool {
        self.sign().is_gt()
    }

    pub fn is_negative(&self) -> bool {
        self.sign().is_lt()
    }

    pub fn is_integer(&self) -> bool {
        match &self.0 {
            Small(_, d) => *d == 1,
            Big(big) => big.denom().is_one(),
        }
    }

    pub fn is_even(&self) -> bool {
        self.is_integer() && self.numer().is_even()
    }

    /// The value, if it is an integer that fits.
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Small(n, 1) => Some(n),
            _ => None,
        }
    }

    /// The length in bits of numerator and denominator together.
    pub fn bits(&self) -> u64 {
        match &self.0 {
            Small(n, d) => u64::from(128 - n.abs().leading_zeros() - d.leading_zeros()),
            Big(big) => big.numer().bits() + big.denom().bits(),
        }
    }

    pub fn abs(&self) -> Rat {
        if self.is_negative() {
            -self
        } else {
            self.clone()
        }
    }

    pub fn floor(&self) -> Rat {
        match &self.0 {
            Small(n, d) => Rat(Small(n.div_euclid(*d), 1)),
            Big(big) => big.numer().div_floor(big.denom()).into(),
        }
    }

    /// The reciprocal of a nonzero number.
    pub fn recip(&self) -> Rat {
        assert!(!self.is_zero(), "zero has no reciprocal");
        match &self.0 {
            Small(n, d) => Rat(Small(d * n.signum(), n.abs())),
            Big(big) => Rat::from_reduced(big.denom() * big.numer().signum(), big.numer().abs()),
        }
    }

    /// An integer power, of a nonzero number if the exponent is negative.
    pub fn pow(&self, exponent: &Rat) -> Result<Rat, Exhausted> {
        // The powers of 1 and -1 are known for an exponent of any size.
        if self.abs() == Rat::ONE {
            return Ok(if exponent.is_even() {
                Rat::ONE
            } else {
                self.clone()
            });
        }

        let count = exponent
            .abs()
            .to_i64()
            .and_then(|n| u32::try_from(n).ok())
            .ok_or(Exhausted)?;
        let bits = self.bits().saturating_mul(count.into());
        if bits > MAX_POWER_BITS {
            return Err(Exhausted);
        }
        meter::charge(1 + bits / 16)?;

        // Powers of coprime integers are coprime.
        let power = Rat::from_reduced(self.numer().pow(count), self.denom().pow(count));
        Ok(if exponent.is_negative() {
            power.recip()
        } else {
            power
        })
    }

    /// The largest rational of which both are integer multiples.
    pub fn gcd(&self, other: &Rat) -> Rat {
        // In lowest terms, gcd(a/b, c/d) = gcd(a, c) / lcm(b, d).
        if let (Small(a, b), Small(c, d)) = (&self.0, &other.0) {
            return Rat::from_wide(a.gcd(c).into(), i128::from(*b / b.gcd(d)) * i128::from(*d));
        }
        let (b, d) = (self.denom(), other.denom());
        Rat::from_reduced(gcd(&self.numer(), &other.numer()), &b / gcd(&b, &d) * d)
    }
}

/// The greatest common divisor. The library's binary gcd is slow on operands of unequal length, so
/// one step of Euclid's algorithm goes first.
pub(crate) fn gcd(a: &BigInt, b: &BigInt) -> BigInt {
    let (large, small) = if a.bits() >= b.bits() { (a, b) } else { (b, a) };
    if small.is_zero() {
        return large.abs();
    }
    let rest = large % small;
    match (small.magnitude().to_u128(), rest.magnitude().to_u128()) {
        (Some(small), Some(rest)) => small.gcd(&rest).into(),
        _ => small.gcd(&rest),
    }
}

impl From<i64> for Rat {
    fn from(n: i64) -> Rat {
        Rat::new(n, 1)
    }
}

impl From<BigInt> for Rat {
    fn from(n: BigInt) -> Rat {
        Rat::from_reduced(n, BigInt::one())
    }
}

impl Add for &Rat {
    type Output = Rat;
    fn add(self, other: &Rat) -> Rat {
        if let (&Small(a, b), &Small(c, d)) = (&self.0, &other.0) {
            let [a, b, c, d] = [a, b, c, d].map(i128::from);
            // Each product is below 2^126 in size, so the sum fits.
            return Rat::from_wide(a * d + c * b, b * d);
        }

        let (b, d) = (self.denom(), other.denom());
        if b == d {
            return Rat::from_big(self.numer() + other.numer(), b);
        }

        // Only a factor that the denominators share can cancel (Knuth, TAOCP 4.5.1).
        let shared = gcd(&b, &d);
        let (b, d) = (b / &shared, d / &shared);
        let numer = self.numer() * &d + other.numer() * &b;
        let common = gcd(&numer, &shared);
        Rat::from_reduced(numer / &common, b * d * (shared / common))
    }
}

impl Mul for &Rat {
    type Output = Rat;
    fn mul(self, other: &Rat) -> Rat {
        if let (&Small(a, b), &Small(c, d)) = (&self.0, &other.0) {
            let [a, b, c, d] = [a, b, c, d].map(i128::from);
            return Rat::from_wide(a * c, b * d);
        }

        let (a, b, c, d) = (self.numer(), self.denom(), other.numer(), other.denom());
        if b.is_one() && d.is_one() {
            return (a * c).into();
        }

        // Both fractions are in lowest terms, so factors can only cancel crosswise.
        let (first, second) = (gcd(&a, &d), gcd(&c, &b));
        Rat::from_reduced((a / &first) * (c / &second), (b / second) * (d / first))
    }
}

impl Neg for &Rat {
    type Output = Rat;
    fn neg(self) -> Rat {
        match &self.0 {
            Small(n, d) => Rat(Small(-n, *d)),
            Big(big) => Rat::from_reduced(-big.numer(), big.denom().clone()),
        }
    }
}

impl Sub for &Rat {
    type Output = Rat;
    fn sub(self, other: &Rat) -> Rat {
        self.add(&other.neg())
    }
}

impl Div for &Rat {
    type Output = Rat;
    fn div(self, other: &Rat) -> Rat {
        self.mul(&other.recip())
    }
}

/// Derives the forms of an operator that take owned operands from the one on references.
macro_rules! owned_operators {
    ($type:ty: $($trait:ident $method:ident),*) => {
        $(
            impl $trait for $type {
                type Output = $type;
                fn $method(self, other: $type) -> $type { (&self).$method(&other) }
            }
            impl $trait<&$type> for $type {
                type Output = $type;
                fn $method(self, other: &$type) -> $type { (&self).$method(other) }
            }
            impl $trait<$type> for &$type {
                type Output = $type;
                fn $method(self, other: $type) -> $type { self.$method(&other) }
            }
        )*
        impl Neg for $type {
            type Output = $type;
            fn neg(self) -> $type { -&self }
        }
    };
}
pub(crate) use owned_operators;
owned_operators!(Rat: Add add, Sub sub, Mul mul, Div div);

// These two are not derived: those of `BigRational` run Euclid's algorithm, since they allow for
// fractions that are not reduced, and each use would compile it again.
impl PartialEq for Rat {
    #[inline]
    fn eq(&self, other: &Rat) -> bool {
        match (&self.0, &other.0) {
            (Small(a, b), Small(c, d)) => (a, b) == (c, d),
            (Big(first), Big(second)) => have_equal_parts(first, second),
            _ => false,
        }
    }
}

impl Eq for Rat {}

#[inline(never)]
fn have_equal_parts(first: &BigRational, second: &BigRational) -> bool {
    first.numer() == second.numer() && first.denom() == second.denom()
}

impl Hash for Rat {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.0 {
            Small(n, d) => (n, d).hash(state),
            Big(big) => (big.numer(), big.denom()).hash(state),
        }
    }
}

impl Ord for Rat {
    #[inline]
    fn cmp(&self, other: &Rat) -> Ordering {
        // Denominators are positive, so multiplying by them keeps the order.
        match (&self.0, &other.0) {
            (&Small(a, b), &Small(c, d)) => {
                (i128::from(a) * i128::from(d)).cmp(&(i128::from(c) * i128::from(b)))
            }
            _ => long_order(self, other),
        }
    }
}

/// The order by cross-multiplication. It is kept apart so that the usual case can be inlined.
#[inline(never)]
fn long_order(first: &Rat, second: &Rat) -> Ordering {
    (first.numer() * second.denom()).cmp(&(second.numer() * first.denom()))
}

impl PartialOrd for Rat {
    fn partial_cmp(&self, other: &Rat) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Rat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_integer() {
            write!(f, "{}", self.numer())
        } else {
            write!(f, "{}/{}", self.numer(), self.denom())
        }
    }
}

impl fmt::Debug for Rat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
