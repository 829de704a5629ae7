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
            1,
        ),
        (
            "a pole inside the box",
            "0 <= 1/(x-1/3)^2 | x in [0,1]",
            identity,
            1,
        ),
        (
            "a logarithm of negative numbers",
            "log(x*y) == log(x)+log(y) | x, y in (-inf,0)",
            identity,
            1,
        ),
        (
            "a logarithm at a closed end",
            "0*log(x) == 0 | x in [0,1]",
            identity,
            1,
        ),
        (
            "the root of a square",
            "sqrt(x^2) == x | x in [-1,1]",
            identity,
            2,
        ),
        (
            "the square of a root",
            "sqrt(x)^2 == x | x in [-1,1]",
            identity,
            1,
        ),
        (
            "an odd root of a negative number",
            "(x^3)^(1/3) == x | x in [-1,0]",
            identity,
            1,
        ),
        ("0^0 is not 0", "0^x == 0 | x in [0,1]", identity, 1),
        (
            "an identity needs both signs",
            "x == x+1 | x in [0,1]",
            identity,
            3,
        ),
        ("inf is not below inf", "kl(1,0) < kl(1/2,0)", "subtract", 1),
        ("inf is not finite", "kl(1,0) <= 5", "subtract", 1),
        ("inf equals no number", "5 == kl(1,0)", "subtract", 1),
        ("inf - inf", "kl(1,0)-kl(1,0) <= 5", "subtract", 1),
        (
            "kl outside its domain",
            "kl(0,q) >= -9 | q in [-1,0]",
            "subtract; evident",
            1,
        ),
        (
            "a divergence without the rule for pairs",
            "KL >= 0",
            "subtract; evident",
            1,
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
            2,
        ),
        (
            "strict at a closed upper end",
            "x*(1-x) > 0 | x in (0,1]",
            steps,
            2,
        ),
        (
            "strict at the end of a half line",
            "x^2-1 > 0 | x in [1,inf)",
            steps,
            2,
        ),
        (
            "strict at the end of a left half line",
            "x^2-1 > 0 | x in (-inf,-1]",
            steps,
            2,
        ),
        (
            "strict at a double root",
            "(x-1/3)^2 > 0 | x in (0,1)",
            steps,
            2,
        ),
        (
            "strict at the origin",
            "x^2+x^4 > 0 | x in (-inf,inf)",
            steps,
            2,
        ),
        ("a narrow dip", "(x-1/3)^2 >= 1e-40 | x in (0,1)", steps, 2),
        (
            "two roots, the same sign at both ends",
            "x^4-x+0.47 > 0 | x in (-inf,inf)",
            steps,
            2,
        ),
        ("an odd power", "x^3+1 >= 0 | x in (-inf,inf)", steps, 2),
        (
            "an exponential at its closed end",
            "exp(-x) < 1 | x in [0,inf)",
            steps,
            2,
        ),
        (
            "a multiple of an exponential",
            "2*exp(-x) <= 1 | x in (0,inf)",
            steps,
            2,
        ),
        (
            "a logarithm below 1",
            "log(x) >= 0 | x in [0.999,2]",
            steps,
            2,
        ),
        ("a root below 1", "x^(1/3) >= 1 | x in [0.999,2]", steps, 2),
        (
            "two exponentials",
            "exp(x) >= exp(y) | x, y in [0,1]",
            steps,
            2,
        ),
        (
            "two exponentials, the other way",
            "exp(x) <= exp(y) | x, y in [0,1]",
            steps,
            2,
        ),
        ("a root above 1", "x^(1/3) <= 1 | x in [0,1.001]", steps, 2),
        (
            "the last digit of pi",
            "pi > 3.14159265358979323846264338327950289",
            steps,
            2,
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
            2,
        )]);
    }
    accepts(&[(
        "x >= y | x, y in (0,1) | x >= y",
        "assume 'hypothesis':0; subtract; evident 'by':['fact']",
    )]);
    rejects(&[
        ("too little precision", rows[5].0, &by("{'interval':96}"), 2),
        (
            "a precision that is not offered",
            "pi > 3",
            &by("{'interval':4000000000}"),
            2,
        ),
        (
            "a variable that the term lacks",
            "x > 1/2 | x, y in (0,1)",
            &by("{'sturm':'y'},{'basis':'y'}"),
            2,
        ),
        (
            "a variable that has no range",
            "x > 1/2 | x in (0,1)",
            &by("{'basis':'z'},{'discriminant':'z'}"),
            2,
        ),
        (
            "the second variable",
            "x*y >= 1/2 | x, y in (0,1)",
            &by("{'basis':'y'},{'sturm':'y'}"),
            2,
        ),
        (
            "a quadratic with a root",
            "y^2+x*y+1 > 0 | x, y in (-inf,inf)",
            &by("{'discriminant':'y'}"),
            2,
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
            4,
        ),
        (
            "a negative rest",
            "x-y >= 0 | x, y in [0,1]",
            "subtract; sum 'part':'x'; evident; evident",
            4,
        ),
        (
            "a part that is not strict",
            "x+y > 0 | x, y in [0,1]",
            "subtract; sum 'part':'x'; evident; evident",
            3,
        ),
        (
            "a square can be zero",
            "(x-y)^2 > 0 | x, y in [0,1]",
            "subtract; factor 'factor':'x-y','power':2; evident; evident",
            3,
        ),
        (
            "an odd power",
            "(x-y)^3 >= 0 | x, y in [0,1]",
            "subtract; factor 'factor':'x-y','power':3; evident; evident",
            3,
        ),
        (
            "a negative factor",
            "-1 >= 0",
            "subtract; factor 'factor':'-1','power':1; evident; evident",
            3,
        ),
        (
            "a zero factor",
            "-1 >= 0",
            "subtract; factor 'factor':'0','power':2; evident",
            2,
        ),
        (
            "a factor that does not divide",
            "-1 >= 0 | x in [0,1]",
            "subtract; factor 'factor':'x','power':2; evident",
            2,
        ),
        (
            "a negative side has a larger square",
            "-2 >= 1",
            &square("1"),
            3,
        ),
        (
            "the power 0",
            "1 >= 2",
            "subtract; compare 'smaller':'2','through':{'power':0}; evident; evident",
            2,
        ),
        (
            "logarithms of negative sides",
            "-2 >= -1",
            "subtract; compare 'smaller':'-1','through':'log'; evident",
            2,
        ),
        (
            "exponentials keep the order",
            "1 >= 2",
            "subtract; compare 'smaller':'2','through':'exp'; evident",
            3,
        ),
    ]);
}
