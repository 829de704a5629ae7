//! The Bretagnolle-Huber inequality: TV ≤ sqrt(1 - exp(-KL)).

use proptest::prelude::*;

use crate::common::{assert_snapshot, pair, seeded};
use crate::helpers::{assert_refuted, explained};

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn on_random_pairs(pair in pair()) {
        prop_assert!(!pair.violates("TV", "sqrt(1-exp(-KL))"));
    }
}

#[test]
fn an_overstated_form_fails() {
    assert_refuted(pair(), |pair| pair.violates("TV", "sqrt(1-exp(-KL/2))"));
}

#[test]
fn snapshot() {
    assert_snapshot("bretagnolle-huber", &explained("TV <= sqrt(1-exp(-KL))"));
}
