//! The threshold δ = 4 + 2 W(-2/e²) of Fig. 4, at which the two terms of the paper's (55) cross.

use pinsker::{At, eval};
use proptest::prelude::*;

use crate::common::{assert_snapshot, options, seeded};
use crate::helpers::{assert_refuted, is_negative};

/// Whether Bretagnolle and Huber's term is certainly the smaller one at `x`.
fn is_past_the_crossing(x: &str) -> bool {
    is_negative(&format!("sqrt(1-exp(-({x})/2))-sqrt({x})/2"))
}

/// A number from 1e-14 to 9.
fn offset() -> impl Strategy<Value = String> {
    (1..10, -14..1).prop_map(|(digit, exponent)| format!("{digit}e{exponent}"))
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_terms_cross_at_delta(offset in offset()) {
        let above = format!("3.18724852008009+{offset}");
        let below = format!("3.18724852008008/(1+{offset})");
        prop_assert!(is_past_the_crossing(&above) && !is_past_the_crossing(&below));
    }
}

#[test]
fn they_do_not_cross_at_a_rounded_delta() {
    assert_refuted(offset(), |offset| {
        !is_past_the_crossing(&format!("3.187+{offset}"))
    });
}

#[test]
fn snapshot() {
    let delta = eval("4+2*lambertw(-2/e^2)", At::Nothing, &options().digits(100));
    assert_snapshot("delta", &delta.unwrap().to_string());
}
