//! Limits and Taylor coefficients that calculus gives.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::Side;
use pinsker_kernel::{Approach, Extended};

use super::{ParseTerm, is_same, region};

/// At the lower or the upper end of the range. `None` is for a limit that the kernel does not
/// claim.
fn limit(text: &str, range: &str, side: Side) -> Option<Extended> {
    let region = region(&format!("x in {range}, a in (1,2), b in [-1,1]"));
    region
        .limit(
            &region.parse(text).unwrap(),
            &"x".into(),
            &Approach::end_of(region.range("x").unwrap(), side),
        )
        .ok()
}

#[track_caller]
fn table(range: &str, side: Side, rows: &[(&str, &str)]) {
    for (text, expected) in rows {
        let is_right = match (limit(text, range, side), *expected) {
            (None, "?")
            | (Some(Extended::Infinity), "inf")
            | (Some(Extended::NegInfinity), "-inf") => true,
            (Some(Extended::Finite(found)), _) => region("a in (1,2), b in [-1,1]")
                .parse(expected)
                .is_ok_and(|expected| is_same(&found, &expected)),
            _ => false,
        };
        assert!(
            is_right,
            "{text} tends to {expected}, not {:?}",
            limit(text, range, side)
        );
    }
}

#[test]
fn at_infinity() {
    table(
        "(2,inf)",
        Side::Upper,
        &[
            ("x*log(1+1/x)", "1"),
            ("(1+a/x)^x", "exp(a)"),
            ("x*((1+1/x)^x-e)", "-e/2"),
            ("x-sqrt(x^2+x)", "-1/2"),
            ("x^9/exp(x)", "0"),
            ("x^9-exp(sqrt(x))", "-inf"),
            ("exp(x^2)/exp(9*x)-x", "inf"),
            ("exp(x)-exp(x^2)", "-inf"),
            ("exp(-x)*log(1+exp(x))*exp(x)/x", "1"),
            ("log(exp(x^2)+x)/x^2", "1"),
            ("exp(x)/(exp(x)+1)", "1"),
            ("exp(x)*(sqrt(exp(2*x)+3)-exp(x))", "3/2"),
            ("exp(x)/sqrt(exp(3*x)+1)", "0"),
            ("exp(x)/(exp(x/2)+1)^3", "0"),
            ("x^a-x*log(x)", "inf"),
            ("x^a/x^2", "0"),
            ("x^(x/(x+1))/x", "1"),
            ("x^(a+1)/(x^a*x+1)", "1"),
            ("exp(2*log(x+1)+x/x^2*log(x))/x^2", "1"),
            ("(x+1)^(2+1/x)/x^2", "1"),
            ("(x+1)^((3*x+1)/x)/x^2", "inf"),
            ("exp(log(x)^2)/x^99", "inf"),
            ("exp(sqrt(log(x)))/x^(1/99)", "0"),
            ("exp(sqrt(log(x)))/log(x)^9", "inf"),
            ("exp(x*log(x))/exp(9*x)", "inf"),
            ("abs(1-x)-x", "-1"),
            ("b*x", "?"),
            ("x^b", "?"),
            ("exp(exp(x))/exp(x)", "?"),
            ("exp(x*exp(x))/exp(x^2)", "?"),
            ("log(log(x))", "?"),
        ],
    );
    table(
        "(-inf,-1)",
        Side::Lower,
        &[("x^3", "-inf"), ("x*exp(x)", "0"), ("x/sqrt(x^2+1)", "-1")],
    );
}

/// W(x) = x - x² + 3x³/2 - …, and W'(e) = 1/(2e).
#[test]
fn of_lambert() {
    let rows = [
        ("(lambertw(x)-x+x^2)/x^3", "3/2"),
        ("(lambertw(e+x)-1)/x", "1/(2*e)"),
        ("(lambertwm1(-2/e^2+x/9)+2)/x", "-e^2/9"),
    ];
    table("(0,1)", Side::Lower, &rows);
}

#[test]
fn at_a_point() {
    table(
        "(0,1)",
        Side::Lower,
        &[
            ("x^x", "1"),
            ("x*log(x)^5", "0"),
            ("1/log(x)", "0"),
            ("exp(-1/x)/x^9", "0"),
            ("(exp(x)-1-x-x^2/2-x^3/6-x^4/24)/x^5", "1/120"),
            ("(log(1+x)-x+x^2/2)/x^3", "1/3"),
            ("((1+x)^(1/3)-1-x/3)/x^2", "-1/9"),
            ("(exp(x^3)-1)/x^4", "inf"),
            ("(log(1+x)-x+x^2/2-x^3/3)/x^4", "-1/4"),
            ("(exp(b+x)-exp(b))/x", "exp(b)"),
            ("exp((exp(x)-1-x)/x^2)", "exp(1/2)"),
            ("sqrt(x*log(1+x))/x", "1"),
            ("1/x-1/log(1+x)", "-1/2"),
        ],
    );
    table(
        "(0,1)",
        Side::Upper,
        &[
            ("log(x)/(x-1)", "1"),
            ("1/log(x)", "-inf"),
            ("h(x)/(1-x)", "inf"),
        ],
    );
}

#[test]
fn derivatives_exist_as_far_as_both_sides_agree() {
    let region = region("b in [-1,1]");
    for (text, expected, broken) in [
        ("x*log(x)", &["0", "1", "1", "-1"][..], false),
        ("x^3", &["1", "3", "6", "6"], false),
        ("abs(x-1)", &["0"], true),
        ("x+max(x-1,0)^2", &["1", "1"], true),
        ("x^2+max(x-1,0)^2*b", &["1", "2"], false),
        ("abs(x-1)^(5/2)", &["0", "0", "0"], true),
        ("b*abs(x-1)^(3/2)", &["0", "0"], false),
        (
            "b*max(x-1,0)*abs(x-1)^(1/2)+max(1-x,0)*abs(x-1)^(3/2)",
            &["0", "0"],
            false,
        ),
    ] {
        let taylor = region
            .derivatives(&region.with_ratio().parse(text).unwrap(), &Rat::ONE, 3)
            .unwrap();
        let found: Vec<String> = taylor
            .coefficients
            .iter()
            .map(ToString::to_string)
            .collect();
        assert!(
            found == expected && taylor.broken == broken,
            "{text}: {taylor:?}"
        );
    }
}
