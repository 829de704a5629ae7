//! The classical inequalities in the general forms that textbooks give them. Each false claim
//! overstates a true one beside it.

use pinsker::{Options, Verdict, prove};

use crate::common::{all, decide, statement};

const LAW_AND_FUNCTION: &str = "P in laws(X), u in functions(X), t in R";

#[test]
fn hoeffding_for_any_bounds() {
    let bounded = format!("{LAW_AND_FUNCTION}, a in R, b in R | forall(x in X: a <= u(x) <= b)");
    let lemma = |bound: &str| format!("log(E(x ~ P: exp(t*u(x)))) <= t*E(x ~ P: u(x))+t^2*{bound}");
    let centred = |divisor: u8| {
        format!(
            "E(x ~ P: exp(t*u(x))) <= exp(t^2*c^2/{divisor}) | {LAW_AND_FUNCTION}, c in (0,inf) \
             | forall(x in X: abs(u(x)) <= c) | E(x ~ P: u(x)) == 0"
        )
    };
    let range = "(max(x: u(x))-min(x: u(x)))";
    all(
        Verdict::Proved,
        &[
            &format!("{} | {bounded}", lemma("(b-a)^2/8")),
            &format!("{} | {LAW_AND_FUNCTION}", lemma(&format!("{range}^2/8"))),
            &centred(2),
            &format!(
                "E(x ~ P: u(x))-E(x ~ Q: u(x)) <= (b-a)*sqrt(KL(P||Q)/2) | Q in laws(X), {bounded}"
            ),
        ],
    );
    all(
        Verdict::Refuted,
        &[
            &format!("{} | {bounded}", lemma("(b-a)^2/9")),
            &format!("{} | {LAW_AND_FUNCTION}", lemma(&format!("{range}^2/9"))),
        ],
    );

    let proof = decide(&format!("{} | {bounded}", lemma("(b-a)^2/8")));
    let proof = proof.explanation().unwrap();
    for words in [
        "since a <= u(x) and b >= u(x) for any x",
        "with c = b+eps-a.",
    ] {
        assert!(proof.contains(words), "{proof}");
    }
}

#[test]
fn hoelder_and_minkowski_for_functions_of_any_sign() {
    let functions = "P in laws(X), u, v in functions(X)";
    let norm = |body: &str, order: &str| format!("E(x ~ P: abs({body})^({order}))^(1/({order}))");
    let product = |a: &str, b: &str| {
        format!(
            "E(x ~ P: u(x)*v(x)) <= {}*{}",
            norm("u(x)", a),
            norm("v(x)", b)
        )
    };
    let triangle = |order: &str| {
        let [sum, u, v] = ["u(x)+v(x)", "u(x)", "v(x)"].map(|body| norm(body, order));
        format!("{sum} <= {u}+{v} | {functions}")
    };
    all(
        Verdict::Proved,
        &[
            &format!("{} | {functions}, a in (1,inf)", product("a", "a/(a-1)")),
            &format!(
                "{} | {functions}, a, b in (1,inf) | 1/a+1/b == 1",
                product("a", "b")
            ),
            &format!(
                "E(x ~ P: abs(u(x))) <= {} | {functions}, a in (1,inf)",
                norm("u(x)", "a")
            ),
            &triangle("3"),
        ],
    );
    all(
        Verdict::Refuted,
        &[
            &format!("{} | {functions}", product("3/2", "3/2")),
            &triangle("1/2"),
        ],
    );

    // With a variable order, each zero of u, v and u + v is a case.
    let any_order = statement(&format!("{}, a in (1,inf)", triangle("a")));
    let outcome = prove(any_order, &Options::default().steps(400_000_000)).unwrap();
    assert_eq!(outcome.verdict(), Verdict::Proved, "{outcome}");
}

#[test]
fn fano_for_a_guess_a_letter_and_a_decoder() {
    let (doubt, error) = ("H(J)-H(law(y: sum(x: J(x,y))))", "Pr((x,y) ~ J: x != y)");
    let decoder = |slack: &str| {
        let uniform = "law(x in X: 1/size(X))";
        format!(
            "Pr(x ~ {uniform}, y ~ K(x), z ~ G(y): z == x)*log(size(X)) <= \
             E(x ~ {uniform}: KL(K(x)||K({uniform})))+{slack} | K in channels(X,Y), G in channels(Y,X)"
        )
    };
    all(
        Verdict::Proved,
        &[
            &format!(
                "{doubt} <= h({error})+{error}*log(size(X)-1) | J in laws(X,X) | size(X) >= 2"
            ),
            &format!("{doubt} <= h({error})+{error}*log(size(X)) | J in laws(X,X)"),
            "H(P) <= h(P(a))+(1-P(a))*log(size(X)) | P in laws(X), a in X",
            "H(P) <= log(2)+(1-max(x: P(x)))*log(size(X)) | P in laws(X)",
            &decoder("log(2)"),
        ],
    );
    all(
        Verdict::Refuted,
        &[
            &format!("{doubt} <= h({error}) | J in laws(X,X)"),
            "H(P) <= (1-P(a))*log(size(X)) | P in laws(X), a in X",
            &decoder("0"),
        ],
    );
}

#[test]
fn bounds_that_hold_at_every_letter_are_in_order() {
    let bounded =
        "P in laws(X), u in functions(X), a in R, b in R | forall(x in X: a <= u(x) <= b)";
    all(
        Verdict::Proved,
        &[
            &format!("a <= b | {bounded}"),
            "min(x: u(x)) <= max(x: u(x)) | u in functions(X)",
        ],
    );
    all(Verdict::Refuted, &[&format!("a < b | {bounded}")]);
}
