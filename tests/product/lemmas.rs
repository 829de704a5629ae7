//! The lemmas of papers: hypotheses, several variables, special functions, and related divergences.
//! Each true claim is a textbook inequality, and each false one overstates such an inequality.

use pinsker::{At, Distribution, Suite, Verdict, best, eval, prove};

use crate::common::{all, decide, options, statement};

#[test]
fn equations_are_solved_or_homogenised() {
    all(
        Verdict::Proved,
        &[
            "x*y <= 1/4 | x, y in R | x+y == 1",
            "1/a+1/b+1/c >= 9 | a, b, c in (0,inf) | a+b+c == 1",
            "a^2+b^2+c^2 >= a+b+c | a, b, c in (0,inf) | a*b*c == 1",
            "a+2*b+2*c <= 3 | a, b, c in R | a^2+b^2+c^2 == 1",
            "log(1+x)/y <= y | x in (0,inf), y in [0,inf) | y^2 == x",
        ],
    );
}

#[test]
fn hypotheses_are_chained() {
    let row = |bound: &str| {
        format!(
            "a <= {bound} | a, b, c in R, t in (0,inf) \
             | exp(t)*a <= b+log(1+t) | b <= c | c <= sqrt(t)"
        )
    };
    let briefly = pinsker::Options::default().steps(300_000);
    let proved = prove(statement(&row("(sqrt(t)+log(1+t))*exp(-t)")), &briefly).unwrap();
    assert_eq!(proved.verdict(), Verdict::Proved);
    all(Verdict::Refuted, &[&row("sqrt(t)*exp(-t)")]);
}

#[test]
fn hypotheses_are_inverted() {
    all(
        Verdict::Proved,
        &[
            "q <= p+sqrt(c/2) | p, q in (0,1), c in [0,inf) | kl(p,q) <= c",
            "q <= 2*p+4*c | p, q in (0,1), c in [0,inf) | kl(p,q) <= c",
            "klinv(p,c) <= p+sqrt(c/2) | p in (0,1), c in (0,inf)",
            "klinv(p,c) <= p+sqrt(2*p*c)+2*c | p in (0,1), c in (0,inf)",
            "x <= a^2+a*sqrt(b)+b | x, a, b in [0,inf) | x <= a*sqrt(x)+b",
        ],
    );
}

#[test]
fn an_equation_is_refuted_on_a_segment_if_no_rational_point_meets_it() {
    let outcome = decide("x <= 1.41 | x in [0,2] | x^2 == 2");
    assert_eq!(outcome.verdict(), Verdict::Refuted);
    let first = outcome.witness().unwrap();
    let square = |end: &pinsker::Witness| {
        let text = end.to_string();
        let value = text
            .split("x = ")
            .nth(1)
            .unwrap()
            .split(')')
            .next()
            .unwrap();
        eval(&format!("({value})^2-2"), At::Nothing, &options()).unwrap()
    };
    let ends = [square(first), square(first.other_end().unwrap())];
    assert_ne!(ends[0].hi().starts_with('-'), ends[1].hi().starts_with('-'));
    all(
        Verdict::Refuted,
        &["x*y <= 0.24 | x, y in [0,1] | x+y == 1"],
    );
}

#[test]
fn polynomials_in_several_variables() {
    all(
        Verdict::Proved,
        &[
            "a^3*(a-b)*(a-c)+b^3*(b-c)*(b-a)+c^3*(c-a)*(c-b) >= 0 | a, b, c in [0,inf)",
            "a/(b+c)+b/(c+a)+c/(a+b) >= 3/2 | a, b, c in (0,inf)",
            "(a*u+b*v+c*w)^2 <= (a^2+b^2+c^2)*(u^2+v^2+w^2) | a, b, c, u, v, w in R",
            "sqrt(a+b)+sqrt(b+c)+sqrt(c+a) <= sqrt(6*(a+b+c)) | a, b, c in (0,inf)",
            "a^4*b^2+a^2*b^4+1 >= 3*a^2*b^2 | a, b in R",
            "(exp(a)-b*c)^2+(sin(b)-c)^2*exp(a) >= 0 | a, b, c in R",
        ],
    );
    all(
        Verdict::Refuted,
        &["a/(b+c)+b/(c+a)+c/(a+b) >= 1.501 | a, b, c in (0,inf)"],
    );
}

#[test]
fn special_functions() {
    all(
        Verdict::Proved,
        &[
            "erf(1) <= 0.9",
            "2*x/pi <= sin(x) <= x | x in [0,pi/2]",
            "sin(x)/x <= 1 | x in (0,3)",
            "cos(x) >= 1-x^2/2 | x in R",
            "x/(1+x^2) <= atan(x) <= x | x in [0,inf)",
            "x*log(x)+y*log(y)-x-y+2 >= log(x)*log(y)/2 | x, y in [1/2,2]",
            "cosh(x) <= exp(x^2/2) | x in R",
            "1-Phi(x) <= exp(-x^2/2)/2 | x in [0,inf)",
            "h(p) <= h(q)+h(abs(p-q)) | p, q in (0,1)",
        ],
    );
    all(
        Verdict::Refuted,
        &[
            "erf(1) <= 0.84",
            "sin(x) >= 0 | x in [0,3.1416]",
            "tan(x) <= x+x^3/3 | x in [0,1]",
            "log(x) < 20000 | x in (0,inf)",
        ],
    );
}

#[test]
fn domains_that_are_no_boxes() {
    all(
        Verdict::Proved,
        &["p*(1-q) < q*(1-p) | 0 < p < q < 1", "n^2 >= 3*n-2 | n in N"],
    );
    all(
        Verdict::Refuted,
        &["n^2 >= 3*n-2 | n in [1,inf)", "2^n >= n^2 | n in N"],
    );
}

#[test]
fn a_chain_is_refuted_only_where_all_its_links_have_values() {
    let brief = options().steps(500_000);
    for claim in ["0 < TV <= 1/TV", "TV < 1 <= 2+KL-KL"] {
        assert_ne!(prove(claim, &brief).unwrap().verdict(), Verdict::Refuted);
    }
    let error = prove(statement("0 < x <= 1/x | x in [0,1]"), &brief).unwrap_err();
    assert!(error.to_string().contains("undefined"), "{error}");
}

#[test]
fn an_equation_does_not_hide_a_concave_generator() {
    let concave = statement("DF(a*x*log(x)) >= 0 | a in (-2,-1) | a^2 == 2");
    let verdict = prove(concave, &options().steps(2_000_000)).map(|outcome| outcome.verdict());
    assert!(matches!(verdict, Err(_) | Ok(Verdict::Unknown)));
}

#[test]
fn related_divergences() {
    all(
        Verdict::Proved,
        &[
            "H2 <= RENYI(1/2)",
            "RENYI(a) <= RENYI(b) | 1 < a < b",
            "RENYI(0) <= RENYI(1/2) <= KL <= RENYI(inf)",
            "EGAMMA(exp(2)) <= exp(2*(r-2))*4/27 | r in (0,inf) | RENYI(3) <= r",
            "TV <= 1/3 | | RMAX <= 2 | RMIN >= 1/2",
        ],
    );
    all(Verdict::Refuted, &["RENYI(2) <= RENYI(3/2)"]);
}

#[test]
fn the_extreme_orders_of_renyi() {
    let [p, q]: [Distribution; 2] =
        ["3/4,1/4,0", "1/4,1/2,1/4"].map(|masses| masses.parse().unwrap());
    // log(4/3); log 3; and log 3 + log(3/4)/(a-1), since the second letter adds less than 2^-1e10.
    for (order, digits) in [
        ("0", "0.2876820724517"),
        ("inf", "1.0986122886681"),
        ("1e10", "1.0986122886393"),
    ] {
        let value = eval(&format!("RENYI({order})"), At::Pair(&p, &q), &options()).unwrap();
        assert!(
            value.is_accurate() && value.to_string().starts_with(digits),
            "{value}"
        );
    }
}

#[test]
fn the_noise_of_a_gaussian_mechanism() {
    let claim = statement("Phi(1/(2*s)-s)-exp(1)*Phi(-1/(2*s)-s) <= 1e-6 | s in [1,10]");
    let found = best(claim, "s", &options().digits(12)).unwrap();
    let [lo, hi]: [f64; 2] =
        [found.enclosure().lo(), found.enclosure().hi()].map(|end| end.parse().unwrap());
    assert!(lo <= 4.22467888932684 && 4.22467888932684 <= hi && hi - lo < 1e-10);
}

#[test]
fn a_lemma_is_proved_and_never_assumed() {
    let claim = || statement("exp(x)+exp(y) >= 2+x+y | x, y in R");
    let helped = prove(claim(), &options().using("exp(x) >= 1+x")).unwrap();
    assert_eq!(helped.verdict(), Verdict::Proved);
    let misled = prove(statement("x >= 1 | x in [0,2]"), &options().using("x >= 2")).unwrap();
    assert_eq!(misled.verdict(), Verdict::Refuted);
}

#[test]
fn a_claim_file_offers_lemmas_and_bounds_its_work() {
    let passes = |keys: &str| {
        let claim =
            "[[claim]]\nid = 'a'\nstatement = 'exp(x) >= 1+x'\nfor = 'x in R'\nexpected = 'proved'";
        let suite = Suite::parse(&format!("format = 1\n{claim}\n{keys}")).unwrap();
        suite.verify(&options()).map(|report| report.passed())
    };
    assert!(passes("using = 'exp(x) > 0'").unwrap());
    assert!(passes("using = 'y > 0'").is_err());
    assert!(!passes("steps = 1").unwrap());
}

#[test]
fn an_equation_is_refuted_where_its_variables_are_equal() {
    all(
        Verdict::Refuted,
        &[
            "27*x*y*z < 1 | x, y, z in (0,inf) | x+y+z == 1",
            "x+y+z <= 1.73205 | x, y, z in (0,inf) | x^2+y^2+z^2 == 1",
        ],
    );
}
