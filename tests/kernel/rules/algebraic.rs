//! The rules that rewrite a term, and the evidence for its sign.

use super::{accepts, rejects};

#[test]
fn subtract_and_the_normal_form() {
    let identity = "subtract; evident; evident";
    accepts(&[
        ("2^(4/5) == 2*2^(-1/5)", identity),
        ("log(12) == 2*log(2)+log(3)", identity),
        ("log(x*y) == log(-x)+log(-y) | x, y in (-inf,0)", identity),
        ("sqrt(x^2) == -x | x in (-inf,0]", identity),
        ("0^0 == 1", identity),
        ("h(0)+kl(0,1/2) == log(2)", identity),
        ("kl(1,0) <= kl(1/2,0)", "subtract"),
        ("5 < kl(1,0)", "subtract"),
        ("-kl(1,0) < 5", "subtract"),
    ]);
    rejects(&[
        (
            "a cancelled factor can be zero",
            "x/x == 1 | x in [0,1]",
            identity,
            at_step!(1, NeedsSign),
        ),
        (
            "a pole inside the box",
            "0 <= 1/(x-1/3)^2 | x in [0,1]",
            identity,
            at_step!(1, NeedsSign),
        ),
        (
            "a logarithm of negative numbers",
            "log(x*y) == log(x)+log(y) | x, y in (-inf,0)",
            identity,
            at_step!(1, NeedsSign),
        ),
        (
            "a logarithm at a closed end",
            "0*log(x) == 0 | x in [0,1]",
            identity,
            at_step!(1, NeedsSign),
        ),
        (
            "the root of a square",
            "sqrt(x^2) == x | x in [-1,1]",
            identity,
            at_step!(2, NeedsSign),
        ),
        (
            "the square of a root",
            "sqrt(x)^2 == x | x in [-1,1]",
            identity,
            at_step!(1, NeedsSign),
        ),
        (
            "an odd root of a negative number",
            "(x^3)^(1/3) == x | x in [-1,0]",
            identity,
            at_step!(1, NeedsSign),
        ),
        (
            "0^0 is not 0",
            "0^x == 0 | x in [0,1]",
            identity,
            at_step!(1, NeedsSign),
        ),
        (
            "an identity needs both signs",
            "x == x+1 | x in [0,1]",
            identity,
            at_step!(3, NeedsSign),
        ),
        (
            "inf is not below inf",
            "kl(1,0) < kl(1/2,0)",
            "subtract",
            at_step!(1, FailsAtInfinity),
        ),
        (
            "inf is not finite",
            "kl(1,0) <= 5",
            "subtract",
            at_step!(1, FailsAtInfinity),
        ),
        (
            "inf equals no number",
            "5 == kl(1,0)",
            "subtract",
            at_step!(1, FailsAtInfinity),
        ),
        (
            "inf - inf",
            "kl(1,0)-kl(1,0) <= 5",
            "subtract",
            at_step!(1, IndeterminateForm),
        ),
        (
            "kl outside its domain",
            "kl(0,q) >= -9 | q in [-1,0]",
            "subtract; evident",
            at_step!(1, NeedsSign),
        ),
        (
            "a divergence without the rule for pairs",
            "KL >= 0",
            "subtract; evident",
            at_step!(1, NoRange),
        ),
    ]);
}

#[test]
fn evident() {
    let steps = "subtract; evident";
    accepts(&[
        ("x*(1-x) > 0 | x in (0,1)", steps),
        ("x^2-x+1 > 0 | x in (-inf,inf)", steps),
        ("x^4-x+1 > 0 | x in (-inf,inf)", steps),
        ("exp(-x) < 1 | x in (0,inf)", steps),
        ("pi > 3.14159265358979323846264338327950288", steps),
    ]);
    rejects(&[
        (
            "strict at a closed lower end",
            "x*(1-x) > 0 | x in [0,1)",
            steps,
            at_step!(2, NeedsSign),
        ),
        (
            "strict at a closed upper end",
            "x*(1-x) > 0 | x in (0,1]",
            steps,
            at_step!(2, NeedsSign),
        ),
        (
            "strict at the end of a half line",
            "x^2-1 > 0 | x in [1,inf)",
            steps,
            at_step!(2, NeedsSign),
        ),
        (
            "strict at the end of a left half line",
            "x^2-1 > 0 | x in (-inf,-1]",
            steps,
            at_step!(2, NeedsSign),
        ),
        (
            "strict at a double root",
            "(x-1/3)^2 > 0 | x in (0,1)",
            steps,
            at_step!(2, NeedsSign),
        ),
        (
            "strict at the origin",
            "x^2+x^4 > 0 | x in (-inf,inf)",
            steps,
            at_step!(2, NeedsSign),
        ),
        (
            "a narrow dip",
            "(x-1/3)^2 >= 1e-40 | x in (0,1)",
            steps,
            at_step!(2, NeedsSign),
        ),
        (
            "two roots, the same sign at both ends",
            "x^4-x+0.47 > 0 | x in (-inf,inf)",
            steps,
            at_step!(2, NeedsSign),
        ),
        (
            "an odd power",
            "x^3+1 >= 0 | x in (-inf,inf)",
            steps,
            at_step!(2, NeedsSign),
        ),
        (
            "an exponential at its closed end",
            "exp(-x) < 1 | x in [0,inf)",
            steps,
            at_step!(2, NeedsSign),
        ),
        (
            "a multiple of an exponential",
            "2*exp(-x) <= 1 | x in (0,inf)",
            steps,
            at_step!(2, NeedsSign),
        ),
        (
            "a logarithm below 1",
            "log(x) >= 0 | x in [0.999,2]",
            steps,
            at_step!(2, NeedsSign),
        ),
        (
            "a root below 1",
            "x^(1/3) >= 1 | x in [0.999,2]",
            steps,
            at_step!(2, NeedsSign),
        ),
        (
            "two exponentials",
            "exp(x) >= exp(y) | x, y in [0,1]",
            steps,
            at_step!(2, NeedsSign),
        ),
        (
            "two exponentials, the other way",
            "exp(x) <= exp(y) | x, y in [0,1]",
            steps,
            at_step!(2, NeedsSign),
        ),
        (
            "a root above 1",
            "x^(1/3) <= 1 | x in [0,1.001]",
            steps,
            at_step!(2, NeedsSign),
        ),
        (
            "the last digit of pi",
            "pi > 3.14159265358979323846264338327950289",
            steps,
            at_step!(2, NeedsSign),
        ),
    ]);
}

#[test]
fn evidence_is_checked_and_nothing_else_is_tried() {
    let by = |evidence: &str| format!("subtract; evident 'by':[{evidence}]");
    let rows = [
        ("x^2+exp(x) > 0 | x in (-inf,inf)", "'summands'"),
        ("exp(x) >= 1 | x in [0,inf)", "'exponents'"),
        ("x*(1-x) > 0 | x in (0,1)", "{'basis':'x'}"),
        ("x^2-x+1 > 0 | x in (-inf,inf)", "{'discriminant':'x'}"),
        ("x^4-x+1 > 0 | x in (-inf,inf)", "{'sturm':'x'}"),
        (
            "pi > 3.14159265358979323846264338327950288",
            "{'interval':256}",
        ),
    ];
    for (statement, evidence) in rows {
        accepts(&[(statement, &by(evidence))]);
        rejects(&[(
            "true, but not by this evidence",
            statement,
            &by("'fact'"),
            at_step!(2, NeedsSign),
        )]);
    }
    accepts(&[(
        "x >= y | x, y in (0,1) | x >= y",
        "assume 'hypothesis':0; subtract; evident 'by':['fact']",
    )]);
    rejects(&[
        (
            "too little precision",
            rows[5].0,
            &by("{'interval':96}"),
            at_step!(2, NeedsSign),
        ),
        (
            "a precision that is not offered",
            "pi > 3",
            &by("{'interval':4000000000}"),
            at_step!(2, UnknownPrecision),
        ),
        (
            "a variable that the term lacks",
            "x > 1/2 | x, y in (0,1)",
            &by("{'sturm':'y'},{'basis':'y'}"),
            at_step!(2, NeedsSign),
        ),
        (
            "a variable that has no range",
            "x > 1/2 | x in (0,1)",
            &by("{'basis':'z'},{'discriminant':'z'}"),
            at_step!(2, NeedsSign),
        ),
        (
            "the second variable",
            "x*y >= 1/2 | x, y in (0,1)",
            &by("{'basis':'y'},{'sturm':'y'}"),
            at_step!(2, NeedsSign),
        ),
        (
            "a quadratic with a root",
            "y^2+x*y+1 > 0 | x, y in (-inf,inf)",
            &by("{'discriminant':'y'}"),
            at_step!(2, NeedsSign),
        ),
    ]);
}

#[test]
fn sum_factor_and_compare() {
    let square = |smaller: &str| {
        format!("subtract; compare 'smaller':'{smaller}','through':{{'power':2}}; evident; evident")
    };
    accepts(&[
        (
            "(x-y)^2*(1+x) >= 0 | x, y in [0,1]",
            "subtract; factor 'factor':'x-y','power':2; evident",
        ),
        (
            "sqrt(x)+sqrt(y) >= sqrt(x+y) | x, y in [0,inf)",
            &square("sqrt(x+y)"),
        ),
        (
            "x+y > 0 | x in (0,1), y in [0,1]",
            "subtract; sum 'part':'x'; evident; evident",
        ),
    ]);
    rejects(&[
        (
            "a part that is larger than the whole",
            "-1 >= 0",
            "subtract; sum 'part':'2'; evident; evident",
            at_step!(4, NeedsSign),
        ),
        (
            "a negative rest",
            "x-y >= 0 | x, y in [0,1]",
            "subtract; sum 'part':'x'; evident; evident",
            at_step!(4, NeedsSign),
        ),
        (
            "a part that is not strict",
            "x+y > 0 | x, y in [0,1]",
            "subtract; sum 'part':'x'; evident; evident",
            at_step!(3, NeedsSign),
        ),
        (
            "a square can be zero",
            "(x-y)^2 > 0 | x, y in [0,1]",
            "subtract; factor 'factor':'x-y','power':2; evident; evident",
            at_step!(3, NeedsSign),
        ),
        (
            "an odd power",
            "(x-y)^3 >= 0 | x, y in [0,1]",
            "subtract; factor 'factor':'x-y','power':3; evident; evident",
            at_step!(3, NeedsSign),
        ),
        (
            "a negative factor",
            "-1 >= 0",
            "subtract; factor 'factor':'-1','power':1; evident; evident",
            at_step!(3, NeedsSign),
        ),
        (
            "a zero factor",
            "-1 >= 0",
            "subtract; factor 'factor':'0','power':2; evident",
            at_step!(2, ZeroFactor),
        ),
        (
            "a factor that does not divide",
            "-1 >= 0 | x in [0,1]",
            "subtract; factor 'factor':'x','power':2; evident",
            at_step!(2, NeedsSign),
        ),
        (
            "a negative side has a larger square",
            "-2 >= 1",
            &square("1"),
            at_step!(3, NeedsSign),
        ),
        (
            "the power 0",
            "1 >= 2",
            "subtract; compare 'smaller':'2','through':{'power':0}; evident; evident",
            at_step!(2, PowerNotPositive),
        ),
        (
            "logarithms of negative sides",
            "-2 >= -1",
            "subtract; compare 'smaller':'-1','through':'log'; evident",
            at_step!(2, NeedsSign),
        ),
        (
            "exponentials keep the order",
            "1 >= 2",
            "subtract; compare 'smaller':'2','through':'exp'; evident",
            at_step!(3, NeedsSign),
        ),
    ]);
}
