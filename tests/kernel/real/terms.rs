//! Lowering and substitution keep the value, and an evident sign is the true one.

use fastrand::Rng;
use pinsker_kernel::exact::{Rat, meter};
use pinsker_kernel::language::{Expr, Grammar};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Extended, Region, Rejection, Signs};
use rug::Float;

use super::{ParseTerm, float, is_near, is_same, region, value};

const RANGES: [&str; 8] = [
    "(0,inf)",
    "[0,2]",
    "(-inf,0)",
    "[-2,2]",
    "(1,3]",
    "[-3,-1]",
    "(-inf,inf)",
    "[0,1)",
];

fn expression(rng: &mut Rng, depth: u32) -> String {
    let leaves = [
        "x",
        "y",
        "x",
        "(x-1)",
        "(x-y)",
        "(x*y+1)",
        "(2-x)",
        "(x^2-y)",
        "(-2)",
        "(3/4)",
        "e",
        "(x^3-x+1)",
    ];
    let forms = [
        "(A+B)",
        "(A-B)",
        "(A*B)",
        "(A*B*A)",
        "(A^3*B)",
        "(A/B)",
        "sqrt(A)",
        "sqrt(A*B)",
        "sqrt(A^2*B)",
        "log(A)",
        "log(A*B)",
        "exp(A)",
        "exp(log(A)^2)",
        "abs(A)",
        "A^(-1/3)",
        "A^(3/2)",
        "min(A,B)",
        "max(A,B)",
        "(A^2+1)^B",
    ];
    match depth {
        0 => leaves[rng.usize(..leaves.len())].into(),
        _ => {
            let depths = [depth - 1, rng.u32(..depth)];
            let [a, b] = depths.map(|depth| expression(rng, depth));
            format!(
                "({})",
                forms[rng.usize(..forms.len())]
                    .replace('A', &a)
                    .replace('B', &b)
            )
        }
    }
}

fn parse(text: &str) -> Expr {
    Grammar::new(["x".into(), "y".into()])
        .expression(text)
        .unwrap()
}

/// Points of the region with binary fractions as coordinates, so that MPFR meets its zeros exactly.
fn points(region: &Region) -> Vec<[Float; 2]> {
    let axis = |name| {
        let range = region.range(name).unwrap().clone();
        [-80, -24, -16, -8, -3, 0, 1, 5, 8, 9, 16, 24, 40]
            .map(|n| Rat::new(n, 8))
            .into_iter()
            .filter(move |at| range.contains(at))
    };
    let all = axis("x").flat_map(|x| axis("y").map(move |y| [float(&x), float(&y)]));
    let has = |signs: Signs, value: Float| {
        value
            .cmp0()
            .is_some_and(|sign| signs.includes(Signs::of(sign)))
    };
    all.filter(|point| {
        region
            .facts()
            .iter()
            .all(|fact| has(fact.signs, value(&(&fact.term).into(), point)))
    })
    .collect()
}

/// Checks the term of an expression at some points, and says whether the kernel gave it one.
fn check(region: &Region, expr: &Expr, term: Result<Term, Rejection>, step: usize) -> bool {
    let Ok(term) = term else { return false };
    let (signs, printed) = (region.sign(&term).unwrap_or(Signs::ANY), Expr::from(&term));
    let required = [Signs::POSITIVE, Signs::NEGATIVE]
        .into_iter()
        .find(|wanted| region.require(&term, *wanted).is_ok());
    for point in points(region).iter().step_by(step) {
        let (expected, case) = (value(expr, point), || {
            format!("{expr} as {term} at {point:.3?}")
        });
        assert!(!expected.is_nan(), "{}", case());
        if expected.is_finite() {
            assert!(is_near(&value(&printed, point), &expected), "{}", case());
            let is_clear = !is_near(&expected, &Float::new(2));
            assert!(
                !is_clear
                    || required
                        .unwrap_or(signs)
                        .meet(signs)
                        .includes(Signs::of(expected.cmp0().unwrap())),
                "{}",
                case()
            );
        }
    }
    true
}

#[test]
fn random_terms_have_the_value_and_the_sign_of_their_expression() {
    let (mut rng, mut lowered) = (Rng::with_seed(34), 0);
    for case in 0..900 {
        let region = region(&format!(
            "x in {}, y in {}",
            RANGES[rng.usize(..8)],
            RANGES[rng.usize(..8)]
        ));
        let expr = parse(&expression(&mut rng, 1 + case % 2));
        lowered += u32::from(meter::within(30_000, None, || {
            check(&region, &expr, region.lower(&expr), 5)
        }));
    }
    assert!(lowered > 400, "only {lowered} were lowered");
}

/// Each factor may take both signs, and only a hypothesis gives the sign of their product.
#[test]
fn roots_and_logarithms_of_products_with_unknown_signs() {
    for whole in ["x, y in (-inf,inf)", "x in (-inf,inf), y in [0,2]"].map(region) {
        for product in [
            "x*y",
            "-x*y",
            "x^3*y",
            "-2*x^3*(y-1)^5",
            "x*y^2",
            "x*y*(-1-x^2)",
            "x*(abs(y-1)+1-y)",
            "x*sqrt(abs(y))",
            "-x^2*y^3",
        ] {
            for (form, signs) in [
                ("log(A)", Signs::POSITIVE),
                ("sqrt(A)", Signs::NONNEGATIVE),
                ("1/(A)", Signs::NEGATIVE),
                ("(A)^(-1/2)", Signs::POSITIVE),
            ] {
                let (region, expr) = (
                    whole
                        .assuming(&whole.parse(product).unwrap(), signs)
                        .unwrap(),
                    parse(&form.replace('A', product)),
                );
                assert!(check(&region, &expr, region.lower(&expr), 1), "{expr}");
                // A whole polynomial that carries an exponent must never be negative.
                let term = region.lower(&expr).unwrap();
                for (atom, _) in term
                    .powers()
                    .filter(|(atom, _)| matches!(atom, Atom::Base(_)))
                {
                    assert!(
                        points(&region)
                            .iter()
                            .all(|point| value(&atom.argument().unwrap().into(), point) >= 0),
                        "{expr} as {term}"
                    );
                }
            }
        }
    }
}

#[test]
fn substitution_keeps_the_value_and_a_checked_one_is_defined() {
    let (from, to) = (
        region("x in (0,inf), y in [-2,2]"),
        region("x, y in [-2,2]"),
    );
    for text in [
        "log(x)*y",
        "sqrt(x)+y",
        "1/x",
        "1/(x+y^2)",
        "x^3*abs(y-x)",
        "exp(x*y)/sqrt(x+1)",
        "x^y",
    ] {
        let term = from.parse(text).unwrap();
        for (new, is_positive) in [("x^2+1", true), ("exp(y)/2", true), ("x-1", false)] {
            let (values, expr) = (
                [("x".into(), to.parse(new).unwrap())],
                parse(text).substitute(&[("x".into(), parse(new))]),
            );
            let checked = to.substitute_checked(&term, &values);
            assert_eq!(
                check(&to, &expr, checked, 3),
                is_positive || text.starts_with("x^3"),
                "{expr}"
            );
            assert!(
                !is_positive || check(&to, &expr, to.substitute(&term, &values), 3),
                "{expr}"
            );
        }
    }
    let positive = from
        .assuming(&from.parse("x*y-1").unwrap(), Signs::POSITIVE)
        .unwrap();
    for text in ["sqrt(x*y-1)^2", "sqrt(x*y-1)", "log(x*y-1)", "1/(x*y-1)"] {
        let term = positive.parse(text).unwrap();
        assert!(
            positive.require_defined(&term).is_ok() && from.require_defined(&term).is_err(),
            "{text}"
        );
    }
}

#[test]
fn a_root_is_not_smooth_at_its_zero() {
    let region = region("x in [0,1], y in (0,1)");
    for (text, is_smooth) in [
        ("sqrt(x)", false),
        ("sqrt(1-x)", false),
        ("exp(x^(4/3))", false),
        ("sqrt(x+y)*x^2+sqrt(y)", true),
    ] {
        assert_eq!(
            region
                .require_smooth(&region.parse(text).unwrap(), "x")
                .is_ok(),
            is_smooth,
            "{text}"
        );
    }
}

#[test]
fn names_and_infinities() {
    let region = region("x in (0,1), y in [-1,1]");
    let lower = |text: &str| {
        let parser = Grammar::new(["x".into(), "y".into()]);
        region
            .lower_extended(&parser.expression(&text.replace("INF", "kl(1,0)")).unwrap())
            .ok()
    };
    for (text, expected) in [
        ("h(x)", "-x*log(x)-(1-x)*log(1-x)"),
        ("kl(x,1/3)", "x*log(3*x)+(1-x)*log(3*(1-x)/2)"),
        ("f2(LC)+sigma(CHI2)^2+f2(x^3)", "51/8"),
        ("0^x+x/INF+exp(-INF)+min(INF,y)+max(-INF,x)", "x+y"),
    ] {
        assert!(
            matches!(lower(text), Some(Extended::Finite(term)) if is_same(&term, &region.parse(expected).unwrap())),
            "{text}"
        );
    }
    for text in [
        "INF+INF",
        "x*INF",
        "-INF/(x-1)",
        "INF^x",
        "abs(-INF)",
        "log(INF)",
        "exp(INF)",
        "max(x,INF)",
        "y+INF",
    ] {
        assert_eq!(
            (lower(text), lower(&format!("-2*({text})"))),
            (Some(Extended::Infinity), Some(Extended::NegInfinity)),
            "{text}"
        );
    }
    for text in [
        "INF-INF",
        "y*INF",
        "0*INF",
        "INF/INF",
        "INF^y",
        "(-INF)^x",
        "log(-INF)",
        "0^y",
        "h(y)",
        "f2(TV)",
        "sigma(x)",
    ] {
        assert_eq!(lower(text), None, "{text}");
    }
}

#[test]
fn polynomials_are_positive_only_where_they_have_no_root() {
    let mut rng = Rng::with_seed(34);
    for _ in 0..300 {
        // It is negative just around the root, and positive everywhere if the sign of the hair is
        // turned.
        let (root, hair) = (
            Rat::new(rng.i64(-9..10), 3),
            Rat::new(rng.i64(0..2) * 2 - 1, 1000),
        );
        let (other, lo) = (
            ["x^2+1", "x^4+x+1", "x^2-x+3"][rng.usize(..3)],
            Rat::new(rng.i64(-12..8), 4),
        );
        let range = match rng.u8(..3) {
            0 => format!("[{lo},inf)"),
            1 => format!("(-inf,{lo}]"),
            _ => format!("[{lo},{}]", &lo + Rat::new(rng.i64(1..20), 5)),
        };
        let region = region(&format!("x in {range}"));
        let term = region
            .parse(&format!("((x-({root}))^2+({hair}))*({other})"))
            .unwrap();
        let has_root = hair.is_negative() && region.range("x").unwrap().contains(&root);
        let is_positive = region.require(&term, Signs::POSITIVE).is_ok();
        assert!(
            if hair.is_positive() {
                is_positive
            } else {
                !(has_root && is_positive)
            },
            "{term} on {range}"
        );
    }
}
