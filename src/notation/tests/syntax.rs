//! The laws of the syntax.

use pinsker_evaluate::names;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{
    Builtin, Domain, Expr, Function, Grammar, Kind, OfPair, Operator, Statement, parse_rational,
};
use quickcheck::{Arbitrary, Gen, QuickCheck};

use crate::notation::{Parser, read_domain};

fn parse(text: &str) -> Expr {
    let variables = || ["x".into(), "y".into()];
    let strict = Grammar::new(variables()).expression(text).unwrap();
    assert_eq!(
        Parser::new(variables()).expression(text).unwrap(),
        strict,
        "the two readers differ on {text}"
    );
    strict
}

fn tree(g: &mut Gen, depth: u32) -> Expr {
    let child = |g: &mut Gen| tree(g, depth - 1);
    match u8::arbitrary(g) % if depth == 0 { 3 } else { 9 } {
        0 => Expr::var(g.choose(&["x", "y"]).unwrap()),
        1 => Expr::new(Kind::Number(
            parse_rational(&format!("{}e{}", u16::arbitrary(g), i8::arbitrary(g) % 15)).unwrap(),
        )),
        2 => Expr::call(
            *g.choose(&[
                Builtin::Real(Function::E),
                Builtin::Real(Function::Pi),
                Builtin::OfPair(names::RMAX),
            ])
            .unwrap(),
            [],
        ),
        3 => -child(g),
        4 => Expr::call(
            *g.choose(&[
                Builtin::Real(Function::Log),
                Builtin::Real(Function::Sqrt),
                Builtin::OfPair(OfPair::REVERSE),
            ])
            .unwrap(),
            [child(g)],
        ),
        5 => Expr::call(Function::Max, [child(g), child(g), child(g)]),
        _ => {
            let operator = *g
                .choose(&[
                    Operator::Add,
                    Operator::Sub,
                    Operator::Mul,
                    Operator::Div,
                    Operator::Pow,
                ])
                .unwrap();
            Expr::new(Kind::Binary(operator, child(g), child(g)))
        }
    }
}

#[derive(Clone, Debug)]
struct RandomExpr(Expr);

impl Arbitrary for RandomExpr {
    fn arbitrary(g: &mut Gen) -> RandomExpr {
        RandomExpr(tree(g, 5))
    }

    fn shrink(&self) -> Box<dyn Iterator<Item = RandomExpr>> {
        let children = Vec::from_iter(self.0.children().into_iter().cloned());
        Box::new(children.into_iter().map(RandomExpr))
    }
}

#[test]
fn printing_then_parsing_gives_the_same_tree() {
    let property = |RandomExpr(expr)| parse(&expr.to_string()) == expr;
    QuickCheck::new()
        .rng(Gen::from_size_and_seed(100, 34))
        .tests(2000)
        .quickcheck(property as fn(_) -> _);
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
    assert_eq!(
        parse_rational("1e-400").unwrap().recip(),
        Rat::from(10).pow(&400.into()).unwrap()
    );
    for bad in [
        "",
        "1..2",
        "1/0",
        "1e",
        "--1",
        "1/-2",
        "0x10",
        "1e999999999",
        "nan",
    ] {
        assert!(parse_rational(bad).is_err(), "{bad}");
    }
}

#[test]
fn a_domain_keeps_its_open_and_closed_ends() {
    let domain = Domain::parse("x in (0,inf), s, t in [-1/2, 0.25)").unwrap();
    assert_eq!(
        domain.to_string(),
        "x in (0,inf), s in [-1/2,1/4), t in [-1/2,1/4)"
    );
    let typed =
        read_domain(r"x > 0, 0 ≤ p < 1, y <= −2, 1 >= q > 1/2, \theta \in \left(-\infty, 0\right]")
            .unwrap();
    assert_eq!(
        typed.to_string(),
        "x in (0,inf), p in [0,1), y in (-inf,-2], q in (1/2,1], theta in (-inf,0]"
    );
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
        assert!(
            Domain::parse(bad).is_err() && read_domain(bad).is_err(),
            "{bad}"
        );
    }
}

#[test]
fn an_abbreviation_does_not_capture_variables() {
    let mut parser = Grammar::new(["x".into(), "y".into()]);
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

#[test]
fn the_strict_grammar_reads_nothing_informal() {
    let grammar = Grammar::new(["x".into(), "h".into()]);
    let deep = ["(", "-", "x^", "log("].map(|part| part.repeat(100_000) + "x");
    let informal = [
        "2x", "x(1-x)", "ln(x)", "log x", "x**2", "|x|", "[x]", "x²", "kl", "tv", "KL(P|Q)", "+x",
        "x.", "θ",
    ];
    let malformed = [
        "", "x+", "(x", "x)", "log(x,x)", "max(x)", "TV(1)", "e(1)", "DF(KL)", "JS(TV)",
        "rev(gap)", "1.2.3",
    ];
    for text in informal
        .into_iter()
        .chain(malformed)
        .chain(deep.iter().map(String::as_str))
    {
        assert!(grammar.expression(text).is_err(), "{text:.40}");
    }
    assert_eq!(
        grammar.expression(" h * h( x ) ").unwrap().to_string(),
        "h*h(x)"
    );
    assert!(grammar.claim("x <= 1 <=").is_err() && grammar.claim("x = 1").is_err());
}

/// The kernel's statement is that of the strict grammar. If the typed text is not that, it is
/// shown.
#[test]
fn a_reading_is_shown_unless_the_strict_grammar_gives_it() {
    for (claim, domain, plain) in [
        ("+y <= 1", "y in (0,1)", Some("y <= 1 for y in (0,1)")),
        ("y <= 1", "y in (0,oo)", Some("y <= 1 for y in (0,inf)")),
        (
            "θ <= 1",
            "theta in (0,1)",
            Some("theta <= 1 for theta in (0,1)"),
        ),
        ("c*(y) <= 1", "y in (0, 1.0)", None),
    ] {
        let reading = crate::notation::reading(&Statement::new(claim).domain(domain).define("c=2"));
        assert_eq!(reading.map(|plain| plain.to_string()).as_deref(), plain);
    }
}
