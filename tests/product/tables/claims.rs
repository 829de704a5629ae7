//! Verdicts on claims with declarations, and their witnesses.

use pinsker::{At, Error, Options, Outcome, Statement, Suite, Verdict, best, eval, prove};
use serde_json::Value;

use crate::common::statement;

fn brief() -> Options {
    Options::default().steps(8_000_000).cases(100)
}

fn decide(row: &str) -> Outcome {
    prove(statement(row), &brief()).unwrap_or_else(|error| panic!("{row}: {error}"))
}

fn witness_of(outcome: &Outcome) -> Value {
    let witness = outcome.witness().unwrap_or_else(|| panic!("{outcome}"));
    serde_json::from_str(&witness.to_json()).unwrap()
}

/// Textbook inequalities. In each, `#` is a factor that is 1 in the theorem, and that is then
/// raised on the smaller side.
const SHARP: [&str; 19] = [
    "#*sum(x in X: u(x)*v(x))^2 <= sum(x in X: u(x)^2)*sum(x in X: v(x)^2) | u, v in functions(X)",
    "#*t*Pr(x ~ P: u(x) >= t) <= E(x ~ P: u(x)) | P in laws(X), u: X -> [0,inf), t in (0,inf)",
    "#*Var(x ~ P: u(x)) <= 1 | P in laws(X), u in functions(X,[-1,1])",
    "#*(mu(A)-nu(A)) <= TV(mu,nu) | mu, nu in laws(X), A in events(X)",
    "#*H(J) <= log(size(X)*size(Y)) | J in laws(X,Y)",
    "#*E(x ~ P: KL(K(x)||K(P))) <= H(P) | P in laws(X), K in channels(X,Y)",
    "#*u(a) <= max(x in X: u(x)) | u in functions(X,(0,inf)), a in X",
    "#*sum(x in X: u(x)) <= size(X) | u in functions(X) | forall(x in X: u(x) <= 1)",
    "forall(x in X: #*P(x)^2 <= sum(y in X: P(y)^2)) | P in laws(X)",
    "exists(x in X: #*P(x) <= 1/size(X)) | P in laws(X)",
    "#*2*sqrt(a*b) <= inf(t in (0,inf): a*t+b/t) | a, b in (0,inf)",
    "#*sup(M in laws(X): H(M)) <= log(size(X))",
    "#*Var(x ~ P: u(x)) <= (b-a)^2/4 | P in laws(X), u in functions(X), a, b in R | forall(x in X: a <= u(x) <= b)",
    "#*H(P) <= log(2) | P in laws(Bit)",
    "#/size(Bit) <= max(b in Bit: P(b))",
    "#*(log(2)-H(P)) <= KL(P||Ber(1/2))",
    "#*families(2*TV^2) <= families(KL)",
    "#*path(2*TV^2) <= path(KL)",
    "#*E(x ~ P: u(x)) <= DF(f)(P||R)+E(x ~ R: conjugate(f)(u(x))) | f in generators, P, R in laws(X), u: X -> [0,1] | max(x: u(x)) <= recession(f)",
];

#[test]
fn a_sharp_inequality_is_proved_and_its_overstatement_is_refuted() {
    for row in SHARP {
        let theorem = decide(&row.replace('#', "1"));
        assert_eq!(theorem.verdict(), Verdict::Proved, "{theorem}");
        let overstated = decide(&row.replace('#', "1.01"));
        assert_eq!(overstated.verdict(), Verdict::Refuted, "{overstated}");
    }
}

#[test]
fn a_witness_reads_back_in_eval_and_in_a_claim_file() {
    for row in SHARP.map(|row| row.replace('#', "1.01")) {
        let (stated, outcome) = (statement(&row), decide(&row));
        let witness = witness_of(&outcome);

        let holds = eval(
            &format!("ind({})", stated.claim),
            At::Json(&witness.to_string()),
            &brief(),
        );
        assert_eq!(
            holds
                .unwrap_or_else(|error| panic!("{row}: {error}"))
                .exact(),
            Some("0"),
            "{outcome}"
        );

        let fields = witness
            .as_object()
            .unwrap()
            .iter()
            .map(|(key, value)| format!("{key} = {value}"));
        let file = format!(
            "[[claim]]\nid = 'a'\nstatement =  {:?}\nfor = {:?}\ngiven = {:?}\nexpected = 'refuted'\nwitness = {{ {} }}",
            stated.claim,
            stated.domain,
            stated.given,
            Vec::from_iter(fields).join(", ")
        );
        let report = Suite::parse(&file).unwrap().verify(&brief()).unwrap();
        assert!(report.passed(), "{file}\n{report}");
        assert_eq!(report.claims()[0].outcome().witness(), outcome.witness());
    }
}

#[test]
fn each_declared_name_is_a_key_of_the_witness() {
    let row = "K(b|a)*ind(size(D) > 1) <= w(a,b)+P(A) | P in laws(X), K in channels(X,Y), w: (X,Y) -> [0,1], \
        A in events(X), a in X, b in Y, v in functions(D)";
    let witness = witness_of(&decide(row));
    let expected = serde_json::json!({"X": 1, "Y": 1, "D": 2, "P": ["1"], "K": [["1"]], "w": [["0"]], "A": [0], "a": 0, "b": 0, "v": ["0", "0"]});
    assert_eq!(witness, expected);
}

#[test]
fn a_variable_that_the_claim_is_about_for_all_values_is_a_key() {
    assert!(witness_of(&decide("a <= inf(t in (0,1): a+t-1/4) | a in R"))["t"].is_string());
    assert!(witness_of(&decide("forall(x in X: P(x) > 0) | P in laws(X)"))["x"].is_number());
    assert!(
        witness_of(&decide("sup(M in laws(X): TV(M,P)) <= 1/2 | P in laws(X)"))["M"].is_array()
    );

    // The terms of an infimum may all be positive, and it may still be 0.
    assert_ne!(decide("inf(t in (0,1): t) > 0").verdict(), Verdict::Tested);
}

#[test]
fn a_bound_variable_keeps_apart_from_the_names_around_it() {
    // `x` is also the variable of the generator.
    for row in [
        "forall(x in [1,2]: EGAMMA(x) >= TV-(x-1))",
        "TV <= inf(x in [1,2]: EGAMMA(x)+x-1)",
    ] {
        assert_eq!(decide(row).verdict(), Verdict::Proved, "{row}");
    }

    // `p` is also a mass, which a key of that name would hide.
    assert!(
        witness_of(&decide("sum(p*q) <= inf(p in [1/4,1/2]: p)"))
            .get("p")
            .is_none()
    );
    assert_eq!(
        decide("log(size(X)) >= sup(M in laws(X): H(M))").verdict(),
        Verdict::Proved
    );
}

#[test]
fn an_optimum_on_its_own_side_is_refuted_by_its_enclosure() {
    for row in [
        "inf(t in (0,inf): a*t+1/t) <= 1.99*sqrt(a) | a in [1,2]",
        "sup(t in (0,inf): t*y-exp(t)+1) == y*log(y)-y+1 | y in (0,inf)",
        "exists(t in R: t^2+b*t+1 < 0) | b in [0,3]",
    ] {
        assert_eq!(decide(row).verdict(), Verdict::Refuted, "{row}");
    }

    // A point that is found bounds a supremum over laws from below alone.
    assert_eq!(
        decide("sup(M in laws(X): M(a)) >= 2 | a in X").verdict(),
        Verdict::Unknown
    );
}

#[test]
fn a_claim_that_fails_only_at_a_tie_is_refuted() {
    for row in [
        "P(a) != r | P in laws(X), a in X, r in R",
        "exists(x in X: u(x) != 2*r) | u in functions(X), r in R",
    ] {
        assert_eq!(decide(row).verdict(), Verdict::Refuted, "{row}");
    }
}

#[test]
fn an_instance_counts_only_if_every_letter_has_a_value() {
    // Where a mass is 0, its logarithm has no value. So that is no counterexample.
    let outcome =
        decide("forall(x in X: 0*log(P(x))+ind(min(y in X: P(y)) == 0) <= 0) | P in laws(X)");
    assert_eq!(outcome.verdict(), Verdict::Tested, "{outcome}");
    assert!(outcome.to_string().contains("are left out"), "{outcome}");
    assert!(
        !decide("sum(x in X: P(x)^2) <= 1 | P in laws(X)")
            .to_string()
            .contains("are left out")
    );
}

#[test]
fn a_law_that_is_none_is_an_error_that_points_at_it() {
    let claim = "H(law(x in X: P(x)^2)) <= -1";
    let Err(Error::Syntax(error)) = prove(Statement::new(claim).domain("P in laws(X)"), &brief())
    else {
        panic!("the claim is not refused")
    };
    assert_eq!(&error.text()[error.span()], "law(x in X: P(x)^2)");
    assert!(error.message().contains("do not sum to 1"), "{error}");
}

#[test]
fn binders_that_are_too_deep_for_two_letters_are_refused() {
    let items = Vec::from_iter((0..30).map(|index| format!("x{index} in X"))).join(", ");
    let result = prove(
        format!("sum({items}: 1) >= 1"),
        &Options::default().steps(10_000),
    );
    assert!(
        matches!(result, Err(Error::BeyondLimit { .. })),
        "{result:?}"
    );
}

#[test]
fn the_best_constant_of_a_claim_with_tables_is_proved_and_refuted_from_beyond() {
    let claim =
        Statement::new("Var(x ~ P: u(x)) <= c").domain("P in laws(X), u in functions(X,[0,1])");
    let found = best(claim, "c", &Options::default().steps(60_000_000)).unwrap();
    let refuted: f64 = found.refuted().unwrap().0.parse().unwrap();
    assert!((0.2499..0.25).contains(&refuted), "{found}");
    assert_eq!(found.proved().unwrap().0, "1/4", "{found}");
}

#[test]
fn the_short_forms_take_the_ranges_that_are_given() {
    assert_eq!(
        decide("EP(g)-EQ(g) <= TV | g in [-1,1]").verdict(),
        Verdict::Refuted
    );
    assert_eq!(
        decide("EP(g)-EQ(g) <= 2*TV | g in [-1,1]").verdict(),
        Verdict::Proved
    );
}
