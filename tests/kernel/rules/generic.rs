//! A generator that is a variable.

use super::learning::claims_left;
use super::{accepts, rejects};

const YOUNG: &str = "young 'point':'a','slope':'y'";
const AT_LETTERS: &str = "young-at-letters 'hypothesis':0";

#[test]
fn gilardoni_needs_its_condition_and_its_constant() {
    accepts(&[(
        "2*f2(f)*TV^2 <= DF(f) | f in generators | condition34(f)",
        "quadratic",
    )]);
    rejects(&[
        (
            "no condition",
            "2*f2(f)*TV^2 <= DF(f) | f in generators",
            "quadratic",
            at_step!(1, NotGilardoni),
        ),
        (
            "too large",
            "3*f2(f)*TV^2 <= DF(f) | f in generators | condition34(f)",
            "quadratic",
            at_step!(1, NotGilardoni),
        ),
        (
            "f''(1) may not exist",
            "f2(f) >= 0 | f in generators",
            "combine 'terms':[['a','f2(f(x))']]",
            at_step!(1, MayHaveNoValue),
        ),
    ]);
}

#[test]
fn young() {
    let claim = "a*y <= f(a)+conjugate(f)(y) | f in generators, y in (-inf,inf)";
    accepts(&[(&format!("{claim}, a in (0,inf)"), YOUNG)]);
    rejects(&[
        (
            "a negative point",
            &format!("{claim}, a in [-1,1]"),
            YOUNG,
            at_step!(1, NeedsSign),
        ),
        (
            "other points",
            &format!("{claim}, a in (0,inf)"),
            "young 'point':'1','slope':'y'",
            at_step!(1, NotFenchelYoung),
        ),
    ]);
}

#[test]
fn the_conjugate_is_attained_only_below_the_recession() {
    let claim =
        "argmax(f)(y)*y == f(argmax(f)(y))+conjugate(f)(y) | f in generators, y in (-inf,inf)";
    let step = "maximiser 'slope':'y'";
    accepts(&[(&format!("{claim} | y < recession(f)"), step)]);
    rejects(&[
        ("no hypothesis", claim, step, at_step!(1, MissingHypothesis)),
        (
            "at the recession",
            &format!("{claim} | y <= recession(f)"),
            step,
            at_step!(1, MissingHypothesis),
        ),
    ]);
}

#[test]
fn young_at_letters() {
    let of = |claim: &str, given: &str| format!("{claim} | f in generators | {given}");
    let (claim, given) = (
        "EP(g) <= DF(f)+EQ(conjugate(f)(g))",
        "sup(g) <= recession(f)",
    );
    assert_eq!(
        claims_left(&of(claim, given), AT_LETTERS),
        ["0 <= F+C-p*g-(0+0-0)+p*(0+0-0)"]
    );
    rejects(&[
        (
            "on the support of Q alone",
            &of(claim, "supQ(g) <= recession(f)"),
            AT_LETTERS,
            at_step!(1, NotBoundedByRecession),
        ),
        (
            "of another function",
            &of(claim, "sup(g-1) <= recession(f)"),
            AT_LETTERS,
            at_step!(1, NoValueAtOneLetter),
        ),
        (
            "not affine",
            &of("EP(g)^2 <= DF(f)+EQ(conjugate(f)(g))", given),
            AT_LETTERS,
            at_step!(1, NotAffineInSums),
        ),
        (
            "a claim about no function",
            &of("DF(f) <= 1", given),
            AT_LETTERS,
            at_step!(1, NotWeakAboutFunction),
        ),
        (
            "an infinite sum on the smaller side",
            &of("DF(f) <= 1+EP(g)", given),
            AT_LETTERS,
            at_step!(1, UnsettledAtInfinity),
        ),
        (
            "a maximiser that may not exist",
            &of("0 <= EQ(argmax(f)(g))", given),
            AT_LETTERS,
            at_step!(1, NoValueAtOneLetter),
        ),
    ]);
}
