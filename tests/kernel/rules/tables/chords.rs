//! `chords`, and `termwise` where the zero masses are limits.

use pinsker_kernel::Goal;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::Range;

use super::super::{accepts, left_by, rejects};
use super::{LAWS, termwise};

/// `chords` for the masses of P and Q at a new letter `x`.
pub fn chords(term: &str) -> String {
    of_laws("'P_x','Q_x'", term)
}

fn of_laws(laws: &str, term: &str) -> String {
    format!(
        "expand; chords 'letter':{{'letter':'x','in':'X'}},'laws':[{laws}],'term':'{term}',\
         'ends':['low','high']"
    )
}

pub fn at_limits(summand: &str) -> String {
    format!("expand; {},'zeros':'limits'", termwise(summand))
}

#[test]
fn chords_accepts() {
    let harmonic = "sum(x, P(x)+Q(x) > 0: P(x)*Q(x)/(P(x)+Q(x)))";
    let steps = chords("(P_x+Q_x)/4-P_x*Q_x/(P_x+Q_x)");
    accepts(&[(&format!("{harmonic} <= 1/2 | {LAWS}"), &steps)]);
}

#[test]
fn chords_rejects() {
    let is_false = format!("sum(x: P(x)^2+Q(x)*u(x)) <= 0 | {LAWS}, u in functions(X)");
    rejects(&[
        (
            "a term that is not homogeneous",
            &is_false,
            &chords("P_x^2-P_x*Q_x"),
            at_step!(2, NotAPerspective),
        ),
        (
            "a term that depends on the letter in another way",
            &is_false,
            &chords("(P_x-Q_x)*u_x"),
            at_step!(2, NotAPerspective),
        ),
        (
            "a term that depends on an end of the chord",
            &is_false,
            &chords("(P_x-Q_x)*low"),
            at_step!(2, NotAPerspective),
        ),
        (
            "a term that jumps at a zero mass",
            &is_false,
            &chords("P_x/(1+exp(-P_x/Q_x))"),
            at_step!(2, NotAPerspective),
        ),
        (
            "a term that is infinite there",
            &is_false,
            &chords("P_x^2/Q_x-P_x"),
            at_step!(2, NotAPerspective),
        ),
        (
            "a function for a law",
            &is_false,
            &of_laws("'u_x','Q_x'", "Q_x-u_x"),
            at_step!(2, NotTwoMasses),
        ),
        (
            "one law twice",
            &is_false,
            &of_laws("'P_x','P_x'", "P_x"),
            at_step!(2, NotTwoMasses),
        ),
        (
            "a sum for a law",
            &is_false,
            &of_laws("'S1','P_x'", "P_x"),
            at_step!(2, NotTwoMasses),
        ),
        (
            "a concave function",
            &format!("BC(P,Q) >= 1 | {LAWS}"),
            &format!("{}; evident", chords("sqrt(P_x)*sqrt(Q_x)-Q_x")),
            at_step!(3, NeedsSign),
        ),
    ]);
}

#[test]
fn a_zero_mass_is_left_out_only_where_the_summand_is_its_limit() {
    let claim = format!("2*sum(x: P(x)*Q(x)) <= sum(x: P(x)^2)+sum(x: Q(x)^2) | {LAWS}");
    accepts(&[(&claim, &format!("{}; evident", at_limits("(P_x-Q_x)^2")))]);

    // This summand is not negative at positive masses, but is -P(x)/2 where Q(x) is 0.
    let jumps = format!("sum(x, Q(x) > 0: P(x)/(1+exp(-P(x)/Q(x)))) >= 1/2 | {LAWS}");
    let left = left_by(&jumps, &at_limits("P_x/(1+exp(-P_x/Q_x))-P_x/2"));
    let is_at_zero = |goal: &Goal| goal.region.range("Q_x").ok() == Some(&Range::point(Rat::ZERO));
    assert!(left.iter().any(is_at_zero));

    rejects(&[
        (
            "a summand with an indicator of the masses",
            &format!("sum(x, Q(x) > 0: P(x)) >= 1 | {LAWS}"),
            &at_limits("P_x*I1_x-P_x"),
            at_step!(2, NeedsSign),
        ),
        (
            "a summand that is negative at positive masses",
            &format!("sum(x: P(x)*Q(x)) <= 0 | {LAWS}"),
            &format!("{}; evident", at_limits("-P_x*Q_x")),
            at_step!(3, NeedsSign),
        ),
    ]);
}
