//! What people type reads as its plain form, or is refused with both readings.

mod syntax;
mod tables;

use super::Parser;

fn parser() -> Parser {
    Parser::new(["x", "y", "p", "q", "theta", "α", "x_1"].map(Into::into))
}

#[test]
fn informal_expressions_read_as_their_plain_forms() {
    for (typed, plain) in [
        ("x**2 − ln(y)", "x^2-log(y)"),
        (
            "log2(x) + log_{10} y + log₂ x",
            "log(x)/log(2)+log(y)/log(10)+log(x)/log(2)",
        ),
        ("2log2 + ln2", "2*log(2)+log(2)"),
        ("2x + 3 y(1-y)(x+1)", "2*x+3*y*(1-y)*(x+1)"),
        (
            "x log(x) - xlogx + xlog2(x)",
            "x*log(x)-x*log(x)+x*(log(x)/log(2))",
        ),
        (
            "√x/2 + √(x+1) + x⁻¹·y² × ½",
            "sqrt(x)/2+sqrt(x+1)+x^-1*y^2*0.5",
        ),
        ("χ² + chi^2 + \\chi^{2} + H² + H^2", "CHI2+CHI2+CHI2+H2+H2"),
        (
            "kl + tv + Js + alpha(2+x) + renyi(2) + kl(p,q) + H(p)",
            "KL+TV+JS+α*(2+x)+RENYI(2)+kl(p,q)+h(p)",
        ),
        (
            "KL(P||Q) + D_{\\mathrm{KL}}(Q \\| P) + d_{TV}(P,Q) + JS(P‖Q)",
            "KL+rev(KL)+TV+JS",
        ),
        ("D(P||Q) + TV^2(P,Q) + KL^2(Q,P)", "KL+TV^2+rev(KL)^2"),
        (
            "(x-1)^+ + 1 + [x]^{+} - (y)_+ + x^+2",
            "max(x-1,0)+1+max(x,0)-max(y,0)+x^2",
        ),
        (
            "\\sqrt[3]x + √[4](y) + Sqrt[3]x",
            "x^(1/3)+y^(1/4)+sqrt(3)*x",
        ),
        ("2e-1", "0.2"),
        ("2TV(1-TV)", "2*TV*(1-TV)"),
        ("\\frac{(x-1)^2}{x+1}", "(x-1)^2/(x+1)"),
        (
            "$x \\log x - \\frac12 + \\frac1x + \\tfrac{x}{2}.$",
            "x*log(x)-1/2+1/x+x/2",
        ),
        (
            "p\\log\\frac{p}{q} + \\log^2 x + \\log x \\log y",
            "p*log(p/q)+log(x)^2+log(x)*log(y)",
        ),
        (
            "\\sqrt{1-e^{-x}} + \\sqrt[3]{x}\\,\\pi",
            "sqrt(1-e^-x)+x^(1/3)*pi",
        ),
        (
            "\\left|x-1\\right| + 2|x||y| + ||x|-1|",
            "abs(x-1)+2*abs(x)*abs(y)+abs(abs(x)-1)",
        ),
        (
            "\\min\\{x, y\\} \\cdot \\left[x+\\operatorname{erf}(y)\\right]",
            "min(x,y)*(x+erf(y))",
        ),
        (
            "θ + \\theta x + \\alpha(\\alpha-1) + x_{1}",
            "theta+theta*x+α*(α-1)+x_1",
        ),
        (
            "np.log(x) + x^2log(x) + x^2 y + pq",
            "log(x)+x^2*log(x)+x^2*y+p*q",
        ),
    ] {
        let (informal, formal) = (parser(), parser());
        assert_eq!(
            informal.expression(typed).unwrap().to_string(),
            formal.expression(plain).unwrap().to_string()
        );
        assert!(informal.met_informal() && !formal.met_informal(), "{typed}");
    }
}

#[test]
fn claims_take_every_sign_of_comparison() {
    for (typed, plain) in [
        ("≤", "<="),
        ("\\geq", ">="),
        ("\\le", "<="),
        ("=", "=="),
        ("⩾", ">="),
        ("\\lt", "<"),
    ] {
        assert_eq!(
            parser().claim(&format!("x {typed} y")).unwrap().to_string(),
            format!("x {plain} y")
        );
    }
}

#[test]
fn a_generator_may_name_its_variable() {
    let read = |text| {
        Parser::new(["s".into()])
            .generator(text)
            .map(|generator| generator.to_string())
    };
    for typed in ["t log t", "u*log(u)", "f(x) = x \\log x", "g(r) = r ln r"] {
        assert_eq!(read(typed).unwrap(), "x*log(x)", "{typed}");
    }
    for bad in [
        "t*log(x)",
        "t*log(u)",
        "f(t) = x*log(x)",
        "f(s) = s^2",
        "JS(t)",
        "t*f2((x-1)^2*t)",
    ] {
        assert!(read(bad).is_err(), "{bad}");
    }
    assert_eq!(
        Parser::new(["t".into()])
            .generator("t^2")
            .unwrap()
            .to_string(),
        "t^2"
    );
}

#[test]
fn what_has_two_readings_shows_both() {
    for (typed, first, second) in [
        ("1/2x", "(1/2)*x", "1/(2*x)"),
        ("1/2 log(x)", "(1/2)*log(x)", "1/(2*log(x))"),
        ("1/pq", "(1/p)*q", "1/(p*q)"),
        ("e^2x", "e^2*x", "e^(2*x)"),
        ("log 2x", "log(2)*x", "log(2*x)"),
        ("\\log x/2", "log(x)/2", "log(x/2)"),
        ("√2x", "sqrt(2)*x", "sqrt(2*x)"),
        ("log2 x", "log2(x)", "log(2)*x"),
        ("Hellinger", "H2", "sqrt(H2)"),
        ("\\log 2\\sqrt{x}", "log(2)*sqrt(x)", "log(2*sqrt(x))"),
        ("log2^2(x)", "log2(…)^…", "log(2)^…"),
        ("2\\frac{1}{2}", "2+1/2", "2*(1/2)"),
        ("D_\\alpha(P\\|Q)", "RENYI(α)", "ALPHA(α)"),
        ("lg(x)", "log2", "log10"),
    ] {
        let error = parser().expression(typed).unwrap_err().to_string();
        assert!(
            error.contains(&format!("as `{first}` or as `{second}`")),
            "{typed}: {error}"
        );
    }
}

#[test]
fn nothing_is_guessed() {
    let deep = ["\\frac1", "log ", "|", "√", "log^", "ln"].map(|part| part.repeat(100_000));
    let bad = [
        "2 3",
        "(x)2",
        "2½",
        "(x]",
        "H2(p)",
        "H^{2}\\left(p\\right)",
        "x ~= 1",
        "KL(p,q)",
        "log^-1 x",
        "\\cot x",
        "|x|y|-1|",
        "\\frac123",
        "log(x,2)",
    ];
    for typed in bad.into_iter().chain(deep.iter().map(String::as_str)) {
        assert!(parser().expression(typed).is_err(), "{typed:.40}");
    }
}

#[test]
fn a_variable_may_be_spelt_like_a_name() {
    let parser = || Parser::new(["h", "p", "alpha"].map(Into::into));
    assert!(
        parser()
            .expression("h(1-h)")
            .unwrap_err()
            .to_string()
            .contains("`h*(…)`")
    );
    assert_eq!(parser().expression("h*h(p)").unwrap().to_string(), "h*h(p)");
    assert_eq!(
        parser().generator("t^α-1").unwrap().to_string(),
        "x^alpha-1"
    );
}

#[test]
fn a_domain_is_read_in_one_way_or_refused() {
    let read = |text| super::read_domain(text).map(|domain| domain.to_string());
    let typed = r"x_{1} > ½ and y \in \mathbb{R}, p, q \in (\frac13, \frac{2}{3}]";
    assert_eq!(
        read(typed).unwrap(),
        "x_1 in (1/2,inf), y in (-inf,inf), p in (1/3,2/3], q in (1/3,2/3]"
    );
    for bad in [
        "0<x,y<1",
        r"1 \ge x, y, z > 0",
        "x in [0,2½]",
        r"x in [0,2\frac12]",
        r"x in [0,\frac123]",
    ] {
        assert!(read(bad).is_err(), "{bad}");
    }
    assert!(
        super::reading(&pinsker_kernel::language::Statement::new("x > -1").domain("x > 0"))
            .is_some()
    );
}

#[test]
fn the_number_of_an_equation_and_an_index_are_not_factors() {
    let parser = || Parser::new(["x", "y", "a", "i"].map(Into::into));
    for typed in [
        "x <= x-1 (3)",
        "x <= x-1(3)",
        "x <= x-1 (3).",
        "x <= y (12a)",
        "x <= y [7]",
        "(3) x <= y",
        "[7] x <= y",
        "x (3) <= y",
        "x[2] <= y",
        "x(2) <= y",
        "a(2) + x <= y",
        "x{2} <= y",
        "x[i] <= y",
        "x <= log(y) (4)",
        "x <= y^2 (4)",
    ] {
        let error = parser().claim(typed).unwrap_err().to_string();
        assert!(
            error.contains("can be read as a factor or as"),
            "{typed}: {error}"
        );
    }
    for (typed, plain) in [
        ("x <= (x-1)*(3)", "x <= (x-1)*3"),
        ("x <= x-1 \\qquad (3.2)", "x <= x-1"),
        ("2(3)+x <= y(3a)", "2*3+x <= y*(3*a)"),
        ("x[1-x] <= 2[y] (1+x)", "x*(1-x) <= 2*y*(1+x)"),
        ("(3)x <= log (3)", "3*x <= log(3)"),
    ] {
        assert_eq!(parser().claim(typed).unwrap().to_string(), plain);
    }
}

#[test]
fn a_word_is_no_product_of_variables() {
    let parser = || Parser::new(["a", "n", "d", "o", "r", "f", "i", "s", "t"].map(Into::into));
    for word in ["and", "or", "if", "in", "for", "not", "inf"] {
        let error = parser()
            .claim(&format!("0 <= a {word} d"))
            .unwrap_err()
            .to_string();
        assert!(
            error.contains(&format!("`{word}`")) && !error.contains("needs a range"),
            "{error}"
        );
    }
    for (typed, read) in [("a sin d", "a*sin(d)"), ("a tan d", "a*tan(d)")] {
        assert_eq!(parser().expression(typed).unwrap().to_string(), read);
    }
    assert_eq!(
        parser().expression("at + nd").unwrap().to_string(),
        "a*t+n*d"
    );
}

#[test]
fn a_suggestion_is_plausible() {
    let error = |typed: &str| parser().expression(typed).unwrap_err().to_string();
    for (typed, meant) in [
        ("lgo(x)", "log"),
        ("sqr(x)", "sqrt"),
        ("sqrtt(x)", "sqrt"),
        ("thetta", "theta"),
        ("KLD", "KL"),
        ("CHI3", "CHI2"),
        ("lambert(x)", "lambertw"),
        ("familes(TV)", "families"),
        ("X", "x"),
        ("VT", "TV"),
    ] {
        assert!(
            error(typed).contains(&format!("did you mean `{meant}`?")),
            "{}",
            error(typed)
        );
    }
    for typed in [
        "sec(x)", "inf", "erfcx(x)", "cot(x)", "logit(x)", "beta", "nu", "eps", "cap", "step",
        "x2", "mix", "pat", "mea", "prod(x)", "sign(x)",
    ] {
        assert!(!error(typed).contains("did you mean"), "{}", error(typed));
    }
}
