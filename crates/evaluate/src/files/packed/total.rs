//! The exact sum of many fractions.

use rug::{Integer, Rational};

use crate::processor::parallel::on_all_cores;

/// Beyond this many bits, fractions are reduced only while that keeps them short.
const SHORT: u32 = 4096;

enum PartialSum {
    Reduced(Rational),
    /// The denominators are unrelated, so a gcd would cost far more than it saves.
    Unreduced(Integer, Integer),
}

impl PartialSum {
    fn parts(self) -> (Integer, Integer) {
        match self {
            PartialSum::Reduced(value) => value.into_numer_denom(),
            PartialSum::Unreduced(numer, denom) => (numer, denom),
        }
    }
}

/// Adding in halves keeps the operands of equal length, so the time is nearly linear.
fn in_halves(values: &[Rational]) -> PartialSum {
    if values.len() <= 2 {
        return PartialSum::Reduced(values.iter().sum());
    }

    let (left, right) = values.split_at(values.len() / 2);
    let halves = if values.len() > 10_000 {
        on_all_cores(|| rayon::join(|| in_halves(left), || in_halves(right)))
    } else {
        (in_halves(left), in_halves(right))
    };

    match halves {
        (PartialSum::Reduced(a), PartialSum::Reduced(b)) => {
            let longer = a
                .denom()
                .significant_bits()
                .max(b.denom().significant_bits());
            let sum = a + b;
            if sum.denom().significant_bits() <= SHORT.max(longer + longer / 2) {
                return PartialSum::Reduced(sum);
            }
            let (numer, denom) = sum.into_numer_denom();
            PartialSum::Unreduced(numer, denom)
        }
        (a, b) => {
            // a/b + c/d = (ad + cb)/(bd).
            let ((a, b), (c, d)) = (a.parts(), b.parts());
            PartialSum::Unreduced(a * &d + c * &b, b * d)
        }
    }
}

pub fn total(values: &[Rational]) -> Rational {
    match in_halves(values) {
        PartialSum::Reduced(sum) => sum,
        PartialSum::Unreduced(numer, denom) if numer == denom => 1.into(),
        PartialSum::Unreduced(numer, denom) => (numer, denom).into(),
    }
}

#[test]
fn unrelated_denominators_add_up_exactly() {
    let mut rng = fastrand::Rng::with_seed(34);
    let mut values: Vec<Rational> = (0..700)
        .map(|_| (rng.u32(..), rng.u64(1..)).into())
        .collect();
    let sum: Rational = values.iter().sum();
    assert_eq!(total(&values), sum);
    values.push(1u8 - sum);
    assert_eq!(total(&values), 1);
}
