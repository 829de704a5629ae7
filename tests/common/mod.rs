//! What the property tests share: seeded runs, and awkward distributions.
#![allow(dead_code, reason = "each test binary uses its own part")]

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Zero};
use pinsker::{At, Distribution, Number, Options, eval};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(34), failure_persistence: None, ..Config::default() }
}

/// Limits in steps, so that no result depends on the speed of the machine.
pub fn options() -> Options {
    Options::default().steps(60_000_000)
}

fn tenth_power(exponent: u32) -> BigRational {
    BigRational::new(BigInt::one(), BigInt::from(10).pow(exponent))
}

/// Zero, ordinary or tiny.
fn weight() -> impl Strategy<Value = BigRational> {
    prop_oneof![
        1 => Just(BigRational::zero()),
        4 => (1..50i32).prop_map(|n| BigRational::from_integer(n.into())),
        1 => (3..60u32).prop_map(tenth_power),
    ]
}

pub fn normalised(mut weights: Vec<BigRational>) -> Vec<BigRational> {
    if weights.iter().all(Zero::is_zero) {
        weights[0] = BigRational::one();
    }
    let total: BigRational = weights.iter().sum();
    weights.into_iter().map(|weight| weight / &total).collect()
}

pub fn law(letters: usize) -> impl Strategy<Value = Vec<BigRational>> {
    prop::collection::vec(weight(), letters).prop_map(normalised)
}

#[derive(Clone, Debug)]
pub struct Pair {
    pub p: String,
    pub q: String,
}

pub fn list(masses: &[BigRational]) -> String {
    masses.iter().map(ToString::to_string).collect::<Vec<_>>().join(",")
}

/// On 2 to 6 letters. Some have P moved to within 10^-k of Q.
pub fn pair() -> impl Strategy<Value = Pair> {
    (2..=6usize)
        .prop_flat_map(|letters| (law(letters), law(letters), prop_oneof![3 => Just(0), 1 => 1..25u32]))
        .prop_map(|(p, q, near)| {
            let p: Vec<BigRational> = p.iter().zip(&q).map(|(p, q)| q + (p - q) * tenth_power(near)).collect();
            Pair { p: list(&p), q: list(&q) }
        })
}

impl Pair {
    /// `None` if the pair does not count, because an operation has no value.
    pub fn value(&self, expression: &str) -> Option<Number> {
        let (p, q): (Distribution, Distribution) = (self.p.parse().unwrap(), self.q.parse().unwrap());
        // An equality is never decided, so the precision is not raised for long.
        match eval(expression, At::Pair(&p, &q), &Options::default().steps(400_000).digits(3)) {
            Ok(number) => Some(number),
            Err(error)
                if ["zero", "of 0", "inf", "could not be decided"]
                    .iter()
                    .any(|cause| error.to_string().contains(cause)) =>
            {
                None
            }
            Err(error) => panic!("{expression} at {self:?}: {error}"),
        }
    }

    /// Whether `smaller` is certainly above `larger`.
    pub fn violates(&self, smaller: &str, larger: &str) -> bool {
        self.value(&format!("({larger})-({smaller})")).is_some_and(|slack| slack.hi().starts_with('-'))
    }
}
