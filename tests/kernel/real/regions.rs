//! A region keeps no fact that has stopped being true.

use pinsker_kernel::{Region, Signs};

use super::{ParseTerm, region};

fn knows(region: &Region, text: &str) -> bool {
    region
        .require(&region.parse(text).unwrap(), Signs::NONNEGATIVE)
        .is_ok()
}

#[test]
fn facts_go_with_their_variables_and_their_conditions() {
    let whole = region("x, y, z in (0,1)");
    let given = whole
        .assuming(&whole.parse("x-y").unwrap(), Signs::NONNEGATIVE)
        .unwrap();
    assert!(
        knows(&given, "x-y")
            && knows(&given.along("z"), "x-y")
            && knows(&given.without(|name| name == "z"), "x-y")
    );
    let renewed = given.with_variable(&"x".into(), whole.range("x").unwrap().clone());
    for forgetful in [given.along("x"), given.unconditional(), renewed] {
        assert!(!knows(&forgetful, "x-y") && !forgetful.is_conditional());
    }
    assert!(given.is_conditional() && !whole.is_conditional());
    let lemma = whole
        .knowing(&whole.parse("x-y").unwrap(), Signs::NONNEGATIVE, true)
        .unwrap();
    assert!(knows(&lemma.along("x"), "x-y") && !lemma.is_conditional());
}

#[test]
fn a_linear_bound_narrows_the_range_exactly() {
    let whole = region("x in [-9,9]");
    for (text, signs, range) in [
        ("2*x-3", Signs::POSITIVE, "(3/2,9]"),
        ("1-4*x", Signs::NONNEGATIVE, "[-9,1/4]"),
        ("x/3+1", Signs::NONPOSITIVE, "[-9,-3]"),
        ("x-9", Signs::NONNEGATIVE, "[-9,9]"),
        ("x-10", Signs::NONNEGATIVE, "[-9,9]"),
    ] {
        assert_eq!(
            whole
                .assuming(&whole.parse(text).unwrap(), signs)
                .unwrap()
                .range("x")
                .unwrap()
                .to_string(),
            range
        );
    }
}

#[test]
fn a_weak_product_says_nothing_of_a_factor_where_the_other_can_vanish() {
    let whole = region("x, y in [0,1]");
    let given = |signs| {
        whole
            .assuming(&whole.parse("x*(x-y)").unwrap(), signs)
            .unwrap()
    };
    assert!(knows(&given(Signs::POSITIVE), "x-y") && !knows(&given(Signs::NONNEGATIVE), "x-y"));
}
