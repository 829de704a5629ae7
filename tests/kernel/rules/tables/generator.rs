//! `axiom`, and the values of a generator that is a variable.

use super::super::{accepts, left_by, rejects};
use super::number;

const YOUNG: &str = "r*y <= f(r)+conjugate(f)(y)";
const GILARDONI: &str = "2*f2(f)*TV^2 <= DF(f)";

fn axiom(id: &str) -> String {
    format!("axiom 'name':'{id}'")
}

/// The steps that use Young's inequality at a point and a slope.
pub fn young_at(point: &str, slope: &str) -> String {
    let lemma =
        format!("{{'claim':'{YOUNG}','for':'f in generators, r in [0,inf), y in (-inf,inf)'}}");
    let values = [point, slope].map(number).join(",");
    format!(
        "invoke 'lemma':{lemma},'values':[{values}]; {}",
        axiom("young")
    )
}

#[test]
fn axiom_accepts() {
    accepts(&[
        (
            &format!("{YOUNG} | f in generators, r in [0,1], y in (-inf,inf)"),
            &axiom("young"),
        ),
        (
            &format!("{GILARDONI} | f in generators | TV <= 1/2 | condition34(f)"),
            &axiom("gilardoni"),
        ),
        (
            "mean(2*info(KL)) <= mean(updates(snr))",
            &format!("pointwise 'of':'mean'; {}", axiom("gaussian-channel")),
        ),
    ]);
}

#[test]
fn axiom_rejects() {
    let attained =
        "argmax(f)(y)*y == f(argmax(f)(y))+conjugate(f)(y) | f in generators, y in (-inf,inf)";
    rejects(&[
        (
            "an axiom that is not listed",
            "KL >= 2*TV^2",
            &axiom("pinsker"),
            at_step!(1, NotTheAxiom),
        ),
        (
            "another axiom",
            &format!("{GILARDONI} | f in generators | condition34(f)"),
            &axiom("young"),
            at_step!(1, NotTheAxiom),
        ),
        (
            "another constant",
            "3*f2(f)*TV^2 <= DF(f) | f in generators | condition34(f)",
            &axiom("gilardoni"),
            at_step!(1, NotTheAxiom),
        ),
        (
            "a strict claim",
            "r*y < f(r)+conjugate(f)(y) | f in generators, r, y in [0,1]",
            &axiom("young"),
            at_step!(1, NotTheAxiom),
        ),
        (
            "no condition",
            &format!("{GILARDONI} | f in generators"),
            &axiom("gilardoni"),
            at_step!(1, MissingHypothesis),
        ),
        (
            "a negative point",
            &format!("{YOUNG} | f in generators, r, y in [-1,1]"),
            &axiom("young"),
            at_step!(1, NeedsSign),
        ),
        (
            "at the recession",
            &format!("{attained} | y <= recession(f)"),
            &axiom("young/equality"),
            at_step!(1, MissingHypothesis),
        ),
        (
            "a formula in f that need not be a generator",
            "mean(info(DF(-f(x)))) <= sample_info(DF(-f(x))) | f in generators",
            &format!(
                "pointwise 'of':'mean'; {}",
                axiom("samples/data-processing")
            ),
            at_step!(2, NotATerm),
        ),
        (
            "a concave generator",
            "first(info(DF(-(x-1)^2))) <= sample_info(DF(-(x-1)^2))",
            &format!("rewrite; {}; SMOOTH", axiom("samples/data-processing")),
            at_step!(5, NeedsSign),
        ),
        (
            "a divergence that is no f-divergence",
            "first(info(BC)) <= sample_info(BC)",
            &format!("rewrite; {}", axiom("samples/data-processing")),
            at_step!(2, NotTheAxiom),
        ),
        (
            "two divergences",
            "first(info(KL)) <= sample_info(TV)",
            &format!("rewrite; {}", axiom("samples/data-processing")),
            at_step!(2, NotTheAxiom),
        ),
        (
            "the chain rule for χ²",
            "n*mean(info(CHI2)) <= sample_info(CHI2)",
            &axiom("samples/chain-rule"),
            at_step!(1, NotTheAxiom),
        ),
        (
            "half the noise",
            "mean(4*info(KL)) <= mean(updates(snr))",
            &format!("pointwise 'of':'mean'; {}", axiom("gaussian-channel")),
            at_step!(2, NotTheAxiom),
        ),
        (
            "the sign of a term",
            "x^2 >= 0 | x in [0,1]",
            &format!("subtract; {}", axiom("young")),
            at_step!(2, NotAStatement),
        ),
    ]);
}

#[test]
fn what_is_known_of_the_generator() {
    accepts(&[
        ("f(1) == 0 | f in generators", "expand"),
        (
            "conjugate(k)(y) >= y | k in generators, y in (-inf,inf)",
            &format!("expand; {}", young_at("1", "y")),
        ),
        (
            "f2(f) > 0 | f in generators | condition34(f)",
            "expand 'hypotheses':[0]",
        ),
        (
            "argmax(f)(y) >= 0 | f in generators, y in [0,1] | y < recession(f)",
            "expand 'hypotheses':[0]",
        ),
    ]);
}

/// Each claim is false or undefined for some generator, so `expand` must leave a goal.
#[test]
fn nothing_else_is_known() {
    for statement in [
        "f(2) >= 0 | f in generators",
        "f(a) == f(b) | f in generators, a, b in (0,inf)",
        "f(a) == f(a) | f in generators, a in [-1,1]",
        "f(0) < f(0)+1 | f in generators",
        "recession(f) < recession(f)+1 | f in generators",
        "conjugate(f)(y)-conjugate(f)(y) == 0 | f in generators, y in [0,1]",
        "f2(f) >= 0 | f in generators",
        "argmax(f)(y) >= 0 | f in generators, y in [0,1]",
        "DF(f) < DF(f)+1 | f in generators",
        "DF(f) == rev(DF(f)) | f in generators",
        "DF(f) == EQ(f(p/q)) | f in generators",
        "EP(conjugate(f)(g)) == EQ(conjugate(f)(g)) | f in generators",
        "1/y == 1/y | y in [0,1]",
    ] {
        assert!(!left_by(statement, "expand").is_empty(), "{statement}");
    }
}

#[test]
fn an_axiom_teaches_nothing_outside_its_range() {
    rejects(&[
        (
            "a negative point",
            "conjugate(f)(y) >= -y | f in generators, y in (-inf,inf)",
            &format!("expand; {}", young_at("-1", "y")),
            at_step!(4, GoalsOpen),
        ),
        (
            "another slope",
            "conjugate(f)(y) >= y+1 | f in generators, y in (-inf,inf)",
            &format!("expand; {}", young_at("1", "y+1")),
            at_step!(4, GoalsOpen),
        ),
    ]);
}
