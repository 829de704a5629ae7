//! The exact sum of many fractions.

use rug::{Integer, Rational};

use crate::processor::parallel::on_all_cores;

/// Beyond this many bits, fractions are reduced only while that keeps them short.
const SHORT: u32 = 4096;

enum Sum {
    Reduced(Rational),
    /// The denominators are unrelated, so a gcd would cost far more than it saves.
    Unreduced(Integer, Integer),
}

impl Sum {
    fn parts(self) -> (Integer, Integer) {
        match self {
            Sum::Reduced(value) => value.into_numer_denom(),
            Sum::Unreduced(numer, denom) => (numer, denom),
        }
    }
}

/// Adding in halves keeps the operands of equal length, so the time is nearly linear.
fn in_halves(values: &[Rational]) -> Sum {
    if values.len() <= 2 {
        return Sum::Reduced(values.iter().sum());
    }
    let (left, right) = values.split_at(values.len() / 2);
    let halves = if values.len() > 10_000 {
        on_all_cores(|| rayon::join(|| in_halves(left), || in_halves(right)))
    } else {
        (in_halves(left), in_halves(right))
    };
    match halves {
        (Sum::Reduced(a), Sum::Reduced(b)) => {
            let longer = a
                .denom()
                .significant_bits()
                .max(b.denom().significant_bits());
            match a + b {
                sum if sum.denom().significant_bits() <= SHORT.max(longer + longer / 2) => {
                    Sum::Reduced(sum)
                }
                sum => {
                    let (numer, denom) = sum.into_numer_denom();
                    Sum::Unreduced(numer, denom)
                }
            }
        }
        (a, b) => {
            let ((a, b), (c, d)) = (a.parts(), b.parts());
            Sum::Unreduced(a * &d + c * &b, b * d)
        }
    }
}

pub fn total(values: &[Rational]) -> Rational {
    match in_halves(values) {
        Sum::Reduced(sum) => sum,
        Sum::Unreduced(numer, denom) if numer == denom => 1.into(),
        Sum::Unreduced(numer, denom) => (numer, denom).into(),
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
