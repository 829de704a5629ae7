//! The rules that use derivatives and enclosures.

use super::{accepts, rejects};

#[test]
fn monotone_and_concave() {
    let from = |side: &str, strictly: bool| {
        format!(
            "subtract; monotone 'var':'x','from':'{side}','strictly':{strictly}; evident; evident"
        )
    };
    let concave = "subtract; concave 'var':'x'; evident; evident; evident";
    accepts(&[
        ("log(x) <= x-1 | x in [1,inf)", &from("lower", false)),
        ("log(x) < x-1 | x in (0,1)", &from("upper", true)),
        ("log(1+1/x) <= 1/x | x in (0,inf)", &from("upper", false)),
        ("log(1+x) >= x*log(2) | x in [0,1]", concave),
    ]);
    rejects(&[
        (
            "a negative start",
            "log(x) <= x-1.001 | x in [1,inf)",
            &from("lower", false),
            at_step!(3, NeedsSign),
        ),
        (
            "the wrong direction",
            "x <= 1 | x in [1,2]",
            &from("lower", false),
            at_step!(4, NeedsSign),
        ),
        (
            "strict at a closed end",
            "log(x) < x-1 | x in [1,inf)",
            &from("lower", true),
            at_step!(3, NeedsSign),
        ),
        (
            "strict with a weak slope",
            "0*x < 0 | x in (1,2)",
            &from("lower", false),
            at_step!(3, NeedsSign),
        ),
        (
            "strict with no slope",
            "0*x < 0 | x in (1,2)",
            &from("lower", true),
            at_step!(4, NeedsSign),
        ),
        (
            "a limit of -inf",
            "log(x) >= -1000 | x in (0,1)",
            &from("lower", false),
            at_step!(2, TendsToMinusInfinity),
        ),
        (
            "a limit just below 0",
            "x*log(1+1/x) <= 0.999999 | x in (0,inf)",
            &from("upper", false),
            at_step!(3, NeedsSign),
        ),
        (
            "a limit that depends on whether y is 0",
            "y/(x+y) > 0 | x in (0,1), y in [0,1]",
            &from("lower", false),
            at_step!(2, NeedsSign),
        ),
        (
            "a kink",
            "-abs(x) >= -1 | x in [-1,2]",
            &from("lower", false),
            at_step!(2, NeedsSign),
        ),
        (
            "a hypothesis does not hold along the way",
            "x^2-2*x*y >= 0 | x, y in [0,1] | x >= y",
            &format!("assume 'hypothesis':0; {}", from("lower", false)),
            at_step!(5, NeedsSign),
        ),
        (
            "a convex function",
            "x^2 >= x | x in [0,1]",
            concave,
            at_step!(5, NeedsSign),
        ),
        (
            "one end is negative",
            "log(1+x) >= 0.7*x | x in [0,1]",
            concave,
            at_step!(4, NeedsSign),
        ),
    ]);
}

#[test]
fn enclose_and_taylor() {
    let enclose = "subtract; enclose 'order':3,'bits':64";
    let taylor = |side: &str, zeros: usize| {
        format!("subtract; taylor 'var':'x','from':'{side}','zeros':{zeros},'order':6,'bits':64")
    };
    accepts(&[
        ("exp(x) > 1+x | x in [1/4,1/2]", enclose),
        ("exp(x*y) > x*y | x, y in [0,1/2]", enclose),
        ("exp(x) > 1+x+x^2/2 | x in (0,1]", &taylor("lower", 3)),
        ("exp(x) <= 1+x+x^2/2 | x in [-1,0]", &taylor("upper", 3)),
    ]);
    rejects(&[
        (
            "a zero in the box",
            "exp(x) > 1+x | x in [-1/4,1/2]",
            enclose,
            at_step!(2, EnclosureNotPositive),
        ),
        (
            "only the remainder shows it",
            "1 > x^3*exp(x) | x in [-1,1]",
            enclose,
            at_step!(2, EnclosureNotPositive),
        ),
        (
            "only a corner shows it",
            "exp(x*y) < 2.7 | x, y in [0,1]",
            enclose,
            at_step!(2, EnclosureNotPositive),
        ),
        (
            "an unbounded box",
            "exp(x) < 9 | x in [0,inf)",
            enclose,
            at_step!(2, UnboundedRange),
        ),
        (
            "a singular end",
            "log(x) > -9 | x in (0,1]",
            enclose,
            at_step!(2, MaybeSingular),
        ),
        (
            "a kink in the box",
            "abs(x-1/3) > 0.01 | x in [0,1]",
            enclose,
            at_step!(2, MaybeSingular),
        ),
        (
            "the remainder of order 1",
            "x^4 < 1e-4 | x in [-0.11,0.11]",
            "subtract; enclose 'order':1,'bits':64",
            at_step!(2, EnclosureNotPositive),
        ),
        (
            "the same at an end",
            "x >= 200*x^3 | x in [0,0.1]",
            "subtract; taylor 'var':'x','from':'lower','zeros':1,'order':1,'bits':64",
            at_step!(2, EnclosureNotPositive),
        ),
        (
            "the whole length of the range",
            "x+1 >= (x+1)^3 | x in [-1,1]",
            &taylor("lower", 1),
            at_step!(2, EnclosureNotPositive),
        ),
        (
            "order 0",
            "x > 1 | x in [0,3]",
            "subtract; enclose 'order':0,'bits':64",
            at_step!(2, OrderOutOfRange),
        ),
        (
            "a tiny leading coefficient",
            "exp(x) >= 1+x+x^2/2+1e-40*x | x in [0,1]",
            &taylor("lower", 3),
            at_step!(2, LeadingCoefficientNotZero),
        ),
        (
            "an odd zero from above",
            "exp(x) >= 1+x+x^2/2 | x in [-1,0]",
            &taylor("upper", 3),
            at_step!(2, EnclosureNotPositive),
        ),
        (
            "strict at the zero",
            "exp(x) > 1+x+x^2/2 | x in [0,1]",
            &taylor("lower", 3),
            at_step!(2, WrongOrderOfZero),
        ),
        (
            "beyond the reach of the series",
            "x^2 >= x^6*exp(x) | x in [0,1]",
            &taylor("lower", 2),
            at_step!(2, EnclosureNotPositive),
        ),
    ]);
}

#[test]
fn hessian() {
    let at_origin = "subtract; hessian 'at':[['a','0'],['b','0']],'bits':64";
    accepts(&[(
        "exp(a)+exp(b)+a*b/2 >= 2+a+b | a, b in [-1/4,1/4]",
        at_origin,
    )]);
    rejects(&[
        (
            "a saddle",
            "a^2+b^2 >= 3*a*b | a, b in [-1,1]",
            at_origin,
            at_step!(2, HessianNotDefinite),
        ),
        (
            "a maximum",
            "a^2+b^2 <= 0 | a, b in [-1,1]",
            at_origin,
            at_step!(2, HessianNotDefinite),
        ),
        (
            "a slope",
            "a^2+b^2 >= b/100 | a, b in [-1,1]",
            at_origin,
            at_step!(2, NotTouchingZero),
        ),
        (
            "a negative value",
            "a^2+b^2 >= 1/100 | a, b in [-1,1]",
            at_origin,
            at_step!(2, NotTouchingZero),
        ),
        (
            "a strict goal",
            "a^2+b^2 > 0 | a, b in [-1,1]",
            at_origin,
            at_step!(2, ZeroAtThePoint),
        ),
        (
            "too wide a box",
            "a^2+b^2 >= b^4 | a, b in [-2,2]",
            at_origin,
            at_step!(2, HessianNotDefinite),
        ),
        (
            "a point outside",
            "(a^2-1)^2*a^2+b^2 >= a^2/2 | a in [0.99,1.01], b in [-1,1]",
            at_origin,
            at_step!(2, PointOutsideBox),
        ),
        (
            "a kink",
            "a^2+b^2 >= abs(a-1/2)+a-1/2 | a, b in [-1,1]",
            at_origin,
            at_step!(2, MaybeSingular),
        ),
        (
            "a variable left out",
            "a^2+b^2 >= c | a, b, c in [-1,1]",
            at_origin,
            at_step!(2, PointMismatch),
        ),
        (
            "no bounds",
            "a^2+b^2 >= b^3 | a, b in (-1,inf)",
            at_origin,
            at_step!(2, UnboundedRange),
        ),
    ]);
}
