//! The values of binders at a witness.

use pinsker::{At, Error, Expression, Number, Options, eval};

use crate::common::options;

const WITNESS: &str = r#"{
    "X": 3, "Y": 2, "a": 1, "t": "1/2",
    "P": ["1/2", "1/2", "0"], "mu": ["1/4", "1/4", "1/2"],
    "K": [["1", "0"], ["1/3", "2/3"], ["0", "1"]],
    "J": [["1/4", "1/4"], ["1/2", "0"], ["0", "0"]],
    "u": ["-1", "3", "7"], "w": [["1", "2"], ["4", "3"], ["0", "5"]], "A": [1, 0, 1]
}"#;

const DOMAIN: &str = "P, mu in laws(X), K in channels(X,Y), J in laws(X,Y), u in functions(X), \
    w in functions((X,Y)), A in events(X), a in X, t in [0,1]";

fn value_for(text: &str, domain: &str, definitions: &[&str]) -> Result<Number, Error> {
    Expression::evaluated_for(text, domain, definitions, At::Json(WITNESS), &options())
        .map(|(_, number)| number)
}

#[test]
fn binders_have_their_values_with_and_without_declarations() {
    let rows = [
        ("sum(x in X: u(x))", "9"),
        ("sum(x: P(x)^2)", "1/2"),
        ("sum(x in X, P(x) > mu(x): P(x)-mu(x))", "1/2"),
        ("sum(x in X, u(x) > 7: 1)", "0"),
        ("max(x in X: min(y in Y: w(x,y)))", "3"),
        ("min(y in Y: max(x in X: w(x,y)))", "4"),
        ("max(x ~ P: u(x))", "3"),
        ("E(x ~ P: 1/P(x))", "2"),
        ("Var(x ~ mu: u(x))", "11"),
        ("Var(x ~ P, y ~ K(x): w(x,y))", "53/36"),
        ("E((x,y) ~ J: w(x,y))", "11/4"),
        ("Pr(x ~ mu, z ~ mu: x != z)", "5/8"),
        ("sum(y in Y: K(P)(y)*w(a,y))", "11/3"),
        ("max(y in Y: K(y|a))", "2/3"),
        ("mu(A)-P(A)", "1/4"),
        ("max(B in events(X): P(B)-mu(B))", "1/2"),
        ("TV(t*P+(1-t)*mu,mu)", "1/4"),
        ("TV(J,P*K(P))", "1/4"),
        ("size(X)*size(Y)", "6"),
        ("CHI2(law(x in X: 1/size(X))||mu)", "1/9"),
        ("sum(x in X: if(P(x) > 0, mu(x)/P(x), 10))", "11"),
        ("ind(forall(x in X: exists(y in Y: w(x,y) > 1)))", "1"),
        ("ind(exists(x in X: forall(y in Y: w(x,y) > 3)))", "0"),
        ("ind(exists(x in X: 0 < u(x) < 3))", "0"),
        ("ind(log(u(a)^2) == 2*log(u(a)))", "1"),
        // The inner sums depend on no letter, on the outer one, and on the middle one alone.
        ("sum(x in X: u(x)*sum(z in X: u(z)))", "81"),
        ("sum(x in X: sum(y in Y: sum(z in X: u(z)*u(x))))", "162"),
        ("sum(x in X: sum(y in Y: u(x)*sum(z in X: w(z,y))))", "135"),
        ("sum(x in X: u(x)*sum(x in X: mu(x)*u(x)))", "36"),
    ];
    for (text, expected) in rows {
        for domain in [DOMAIN, ""] {
            let value =
                value_for(text, domain, &[]).unwrap_or_else(|error| panic!("{text}: {error}"));
            assert_eq!(value.exact(), Some(expected), "{text} for `{domain}`");
        }
    }
}

#[test]
fn an_empty_extreme_and_a_singular_divergence_are_infinite() {
    for (text, expected) in [
        ("max(x in X, u(x) > 7: u(x))", "-inf"),
        ("min(x in X, u(x) > 7: u(x))", "inf"),
        ("E(x ~ mu: KL(K(x)||K(a))+KL(K(a)||K(x)))", "inf"),
    ] {
        assert_eq!(
            value_for(text, DOMAIN, &[]).unwrap().to_string(),
            expected,
            "{text}"
        );
    }
}

#[test]
fn an_abbreviation_captures_nothing() {
    let definitions = [
        "above(c)=sum(x in X, u(x) > c: 1)",
        "mean(L,v)=E(x ~ L: v(x))",
        "chance(L,M)=((L+M)/2)(A)",
    ];
    let value = |text| value_for(text, DOMAIN, &definitions).unwrap();
    assert_eq!(value("sum(x in X: above(u(x)))").exact(), Some("3"));
    assert_eq!(value("sum(x in X: u(x)*mean(mu,u))").exact(), Some("36"));
    assert_eq!(value("chance(P,mu)").exact(), Some("5/8"));
}

#[test]
fn a_term_without_a_value_is_an_error_that_names_it() {
    for (text, cause) in [
        ("sum(x in X: log(P(x)))", "`log(P(x))` is undefined"),
        ("H(law(x in X: 1/2))", "do not sum to 1"),
        ("H(law(x in X: u(x)/9))", "a mass outside [0,1]"),
        ("H(u(a)*P+(1-u(a))*mu)", "a negative weight"),
        (
            "sum(y in Y: u(y))",
            "`y` is a letter of Y, and a letter of X is needed here",
        ),
        ("sum(x in X: v(x))", "`v`"),
    ] {
        let error = value_for(text, DOMAIN, &[]).expect_err(text).to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_witness_must_be_what_is_declared() {
    for (witness, cause) in [
        (
            r#"{"X": 3, "P": [0.5, 0.5], "A": [0, 1], "a": 0}"#,
            "the size of its alphabet X is 3",
        ),
        (r#"{"X": 2, "P": [0.5, 0.6], "A": [0, 1], "a": 0}"#, "`P`"),
        (
            r#"{"X": 2, "P": [0.5, 0.5], "A": [0, 2], "a": 0}"#,
            "an event is a list of 0 and 1",
        ),
        (
            r#"{"X": 2, "P": [0.5, 0.5], "A": [0, 1], "a": 2}"#,
            "a letter is its index, from 0 to 1",
        ),
        (r#"{"X": 2, "P": [0.5, 0.5], "a": 0}"#, "`A` is missing"),
        (
            r#"{"X": 0, "P": [], "A": [], "a": 0}"#,
            "at least one letter",
        ),
    ] {
        let domain = "P in laws(X), A in events(X), a in X";
        let result =
            Expression::evaluated_for("P(A)+P(a)", domain, &[""; 0], At::Json(witness), &options());
        let error = result.expect_err(witness).to_string();
        assert!(error.contains(cause), "{witness}: {error}");
    }
}

#[test]
fn a_channel_with_one_row_is_not_taken_for_a_joint_law() {
    let at = At::Json(r#"{"X": 1, "Y": 3, "W": [["1/2", "1/4", "1/4"]], "a": 0}"#);
    for text in ["H(W(a))", "max(x: H(W(x)))"] {
        let entropy = eval(text, at, &options()).unwrap().to_f64();
        assert!((entropy - 1.5 * 2f64.ln()).abs() < 1e-14, "{text}");
    }
}

#[test]
fn an_argument_is_not_taken_for_a_factor() {
    let one_row = r#"{"a": 0, "b": 1, "c": 0, "W": [["1/4", "3/4"]], "L": [[["1/3", "2/3"]]]}"#;
    let rows = [
        ("W(a)(c)", "1/4"),
        ("sum(x: W(x)(b))", "3/4"),
        ("sum(x: L(a)(x)(b))", "2/3"),
        // These make sense for joint laws alone.
        ("W(a,b)", "3/4"),
        ("sum(z: W(z)^2)", "5/8"),
        ("L(a)(a,b)", "2/3"),
    ];
    for (text, expected) in rows {
        let value = eval(text, At::Json(one_row), &options());
        let value = value.unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(value.exact(), Some(expected), "{text}");
    }
}

#[test]
fn a_letter_of_a_witness_is_not_taken_for_a_pair() {
    for text in ["w(a)", "w(a)(a)", "J(a)", "Pr(z ~ J: z == a)"] {
        assert!(value_for(text, "", &[]).is_err(), "{text}");
    }

    // The square of a law is on pairs. That of a function is taken letter by letter.
    assert!(value_for("(P^2)(a)", "P in laws(X), a in X", &[]).is_err());
    let [square, of_mass] = ["(P^2)(a)", "P(a)^2"].map(|text| value_for(text, "", &[]).unwrap());
    assert_eq!(square, of_mass);
}

#[test]
fn the_reals_of_a_witness_meet_their_declarations() {
    for (domain, value) in [
        ("t in N", "3/2"),
        ("t in [0,pi/2]", "1.58"),
        ("t in (0,1)", "1"),
    ] {
        let witness = format!(r#"{{"t": "{value}"}}"#);
        let result =
            Expression::evaluated_for("t", domain, &[""; 0], At::Json(&witness), &options());
        assert!(
            result
                .unwrap_err()
                .to_string()
                .contains("outside the domain"),
            "{domain}"
        );
    }

    let at = At::Json(r#"{"P": [1], "Q": [1], "g": [-1]}"#);
    let (_, mean) =
        Expression::evaluated_for("EP(g)", "g in [-1,1]", &[""; 0], at, &options()).unwrap();
    assert_eq!(mean.exact(), Some("-1"));
}

#[test]
fn binders_take_the_laws_that_are_given_as_lists() {
    let (p, q) = ("1/2,1/2".parse().unwrap(), "1/4,3/4".parse().unwrap());
    let value = eval("sum(x: P(x)*Q(x)^2)", At::Pair(&p, &q), &options());
    assert_eq!(value.unwrap().exact(), Some("5/16"));

    let alone = eval(
        "sum(x: P(x)*Q(x))",
        At::One(pinsker::Law::P, &p),
        &options(),
    );
    assert!(alone.unwrap_err().to_string().contains("`Q` is missing"));
}

#[test]
fn too_many_terms_are_refused_before_any_is_taken() {
    let witness = r#"{"X": 1000}"#;
    let few_steps = Options::default().steps(10_000);
    let nested = eval(
        "sum(x in X, y in X, z in X: ind(x == y))",
        At::Json(witness),
        &few_steps,
    );
    assert!(
        matches!(nested, Err(Error::BeyondLimit { .. })),
        "{nested:?}"
    );

    // An inner sum that depends on no outer letter is taken once.
    let apart = eval(
        "sum(x in X: sum(y in X: sum(z in X: 1)))",
        At::Json(witness),
        &options(),
    );
    assert_eq!(apart.unwrap().exact(), Some("1000000000"));
}
