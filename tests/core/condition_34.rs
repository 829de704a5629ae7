//! Condition (34), for the generators of Table I:
//! f''(x) (1 - (x-1) f'''(1) / (3 f''(1)))³ ≥ f''(1) for all x > 0.
//!
//! The derivatives here are worked out on paper, and not by the library.

use pinsker::{Options, check};
use proptest::prelude::*;

use crate::common::{assert_snapshot, seeded};
use crate::helpers::{assert_refuted, is_negative};

/// A ratio from 1e-30 to 1e30, or 1 more than that.
fn ratio() -> impl Strategy<Value = String> {
    let written = |(start, digit, exponent)| format!("({start}+{digit}e{exponent})");
    (0..=1, 1..10, -30..30).prop_map(written)
}

/// For the α-divergence, f''(x) = x^(α-2).
fn fails_for_alpha(alpha: &str, x: &str) -> bool {
    is_negative(&format!("{x}^({alpha}-2)*(3-({x}-1)*({alpha}-2))^3-27"))
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn for_alpha_from_minus_1_to_2(twelfths in -12..=24, x in ratio()) {
        let alpha = format!("({twelfths}/12)");
        prop_assert!(!fails_for_alpha(&alpha, &x));
    }

    #[test]
    fn for_every_jensen_shannon(percent in 1..100, x in ratio()) {
        let t = format!("({percent}/100)");
        let margin = format!("(3+({x}-1)*(1+{t}))^3/({x}*({t}*{x}+1-{t}))-27");
        prop_assert!(!is_negative(&margin));
    }
}

#[test]
fn it_fails_just_outside_that_range_of_alpha() {
    assert_refuted(ratio(), |x| fails_for_alpha("2.01", &x));
    assert_refuted(ratio(), |x| fails_for_alpha("(-1.01)", &x));
}

/// Tables I and II.
#[test]
fn snapshot() {
    let generators = [
        "CHI2",
        "KL",
        "H2",
        "RKL",
        "JS",
        "LC",
        "ALPHA(-1)",
        "ALPHA(3/2)",
        "ALPHA(3)",
    ];
    // The limit on time is out of reach, so that a slow machine gives the same output.
    let options = Options::default().timeout(std::time::Duration::from_secs(300));
    let reports = generators.map(|generator| check(generator, &options).unwrap().to_string());
    assert_snapshot("tables", &reports.join("\n\n"));
}
