//! Pinsker-type inequalities, the paper's (36): TV ≤ sqrt(D_f / (2 f''(1))) under condition (34).

use proptest::prelude::*;

use crate::common::{assert_snapshot, pair, seeded};
use crate::helpers::{assert_refuted, explained};

macro_rules! on_all_pairs {
    ($($name:ident: $smaller:literal <= $larger:literal,)*) => {
        proptest! {
            #![proptest_config(seeded(150))]
            $(
                #[test]
                fn $name(pair in pair()) {
                    prop_assert!(!pair.violates($smaller, $larger));
                }
            )*
        }
    };
}

on_all_pairs! {
    for_kl: "2*TV^2" <= "KL",
    for_kl_to_fourth_order: "2*TV^2+4/9*TV^4" <= "KL",
    for_chi2: "TV" <= "sqrt(CHI2/4)",
    for_hellinger: "TV" <= "sqrt(H2)",
    for_reverse_kl: "TV" <= "sqrt(RKL/2)",
    for_le_cam: "TV" <= "sqrt(2*LC)",
    le_cam_is_below_jensen_shannon: "LC" <= "JS",
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn for_every_alpha(pair in pair(), twelfths in -12..=24) {
        let bound = format!("sqrt(ALPHA({twelfths}/12)/2)");
        prop_assert!(!pair.violates("TV", &bound));
    }

    #[test]
    fn for_every_jensen_shannon(pair in pair(), percent in 1..100) {
        let t = format!("({percent}/100)");
        let bound = format!("sqrt(JS({t})/(2*{t}*(1-{t})))");
        prop_assert!(!pair.violates("TV", &bound));
    }
}

#[test]
fn overstated_forms_fail() {
    assert_refuted(pair(), |pair| pair.violates("2.1*TV^2", "KL"));
    assert_refuted(pair(), |pair| pair.violates("KL", "1e100*TV"));
    // This one needs three letters.
    assert_refuted(pair(), |pair| pair.violates("H2", "2-2*sqrt(1-TV)"));
}

#[test]
fn snapshot() {
    let results = ["KL >= 2*TV^2", "KL >= 2.001*TV^2"].map(explained);
    assert_snapshot("pinsker-type", &results.join("\n\n"));
}
