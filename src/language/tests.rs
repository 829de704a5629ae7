//! The laws of the syntax.

use quickcheck::{Arbitrary, Gen, QuickCheck};

use super::{Domain, Expr, Function, Kind, Operator, Parser, parse_rational};
use crate::exact::Rat;

fn parse(text: &str) -> Expr {
    Parser::new(["x".into(), "y".into()]).expression(text).unwrap()
}

fn tree(g: &mut Gen, depth: u32) -> Expr {
    let child = |g: &mut Gen| tree(g, depth - 1);
    match u8::arbitrary(g) % if depth == 0 { 3 } else { 9 } {
        0 => Expr::var(g.choose(&["x", "y"]).unwrap()),
        1 => Expr::new(Kind::Number(
            parse_rational(&format!("{}e{}", u16::arbitrary(g), i8::arbitrary(g) % 15)).unwrap(),
        )),
        2 => Expr::call(*g.choose(&[Function::E, Function::Pi, Function::RatioMax]).unwrap(), []),
        3 => -child(g),
        4 => Expr::call(*g.choose(&[Function::Log, Function::Sqrt, Function::Reverse]).unwrap(), [child(g)]),
        5 => Expr::call(Function::Max, [child(g), child(g), child(g)]),
        _ => {
            let operator =
                *g.choose(&[Operator::Add, Operator::Sub, Operator::Mul, Operator::Div, Operator::Pow]).unwrap();
            Expr::new(Kind::Binary(operator, child(g), child(g)))
        }
    }
}

impl Arbitrary for Expr {
    fn arbitrary(g: &mut Gen) -> Expr {
        tree(g, 5)
    }

    fn shrink(&self) -> Box<dyn Iterator<Item = Expr>> {
        Box::new(self.children().into_iter().cloned().collect::<Vec<_>>().into_iter())
    }
}

#[test]
fn printing_then_parsing_gives_the_same_tree() {
    let property = |expr: Expr| parse(&expr.to_string()) == expr;
    QuickCheck::new().rng(Gen::from_size_and_seed(100, 34)).tests(2000).quickcheck(property as fn(_) -> _);
}

#[test]
fn operators_bind_as_in_mathematics() {
    for (text, bracketed) in [
        ("-x^2", "-(x^2)"),
        ("x^y^2", "x^(y^2)"),
        ("x^-y*2", "(x^(-y))*2"),
        ("x-y-1", "(x-y)-1"),
        ("x/y/2", "(x/y)/2"),
        ("1+x*y^2", "1+(x*(y^2))"),
    ] {
        assert_eq!(parse(text), parse(bracketed), "{text}");
    }
}

#[test]
fn literals_are_exact() {
    assert_eq!(parse_rational("0.1"), Ok(Rat::new(1, 10)));
    assert_eq!(parse_rational("-2.5e2/3"), Ok(Rat::new(-250, 3)));
    assert_eq!(parse_rational("1e-400").unwrap().recip(), Rat::from(10).pow(&400.into()).unwrap());
    for bad in ["", "1..2", "1/0", "1e", "--1", "1/-2", "0x10", "1e999999999", "nan"] {
        assert!(parse_rational(bad).is_err(), "{bad}");
    }
}

#[test]
fn a_domain_keeps_its_open_and_closed_ends() {
    let domain = Domain::parse("x in (0,inf), s, t in [-1/2, 0.25)").unwrap();
    assert_eq!(domain.to_string(), "x in (0,inf), s in [-1/2,1/4), t in [-1/2,1/4)");
    let typed = Domain::parse(r"x > 0, 0 ≤ p < 1, y <= −2, 1 >= q > 1/2, \theta \in \left(-\infty, 0\right]").unwrap();
    assert_eq!(typed.to_string(), "x in (0,inf), p in [0,1), y in (-inf,-2], q in (1/2,1], theta in (-inf,0]");
    for bad in [
        "x < y",
        "0 < x > 1",
        "x in (1,0)",
        "x in (1,1]",
        "x in [0,inf]",
        "x in (0,1), x in (0,2)",
        "e in (0,1)",
        "x (0,1)",
        "x in (0,pi)",
    ] {
        assert!(Domain::parse(bad).is_err(), "{bad}");
    }
}

#[test]
fn an_abbreviation_does_not_capture_variables() {
    let mut parser = Parser::new(["x".into(), "y".into()]);
    parser.define("g(x,y)=x-y").unwrap();
    assert_eq!(parser.expression("g(y,x)").unwrap(), parse("y-x"));
    parser.define("d(a)=f2(a*(x-1)^2)").unwrap();
    assert!(parser.expression("d(x)").is_err());
    parser.define("c=y").unwrap();
    parser.define("k(y)=c+y").unwrap();
    assert_eq!(parser.expression("k(0)").unwrap(), parse("y+0"));
    assert!(parser.expression("d(KL)").is_err());
    assert!(parser.define("log(x)=x").is_err());
}
