//! Lemmas whose proofs chain known facts, or cite a classical inequality in another form. Each true
//! claim follows from textbook inequalities, and each false one overstates a true one beside it.

use pinsker::{Options, Verdict, prove};

use crate::common::{all, decide, options, statement};

const LAW_AND_FUNCTIONS: &str = "P in laws(X), u, v in functions(X)";

#[test]
fn a_bound_on_a_sum_is_followed_by_one_on_numbers() {
    all(
        Verdict::Proved,
        &[
            "EP(g)^2 <= exp(EP(g^2))-1",
            "(KL+RKL)^2 <= CHI2*rev(CHI2)",
            "exp(KL) <= 1+CHI2",
            "sin(KL) <= KL",
            "log(EQ(exp(g))) <= (e-1)*EQ(g)",
            "JS >= log(2)*(1-BC)^2",
            "RENYI(a) <= 2*c | a in (1,inf), c in (0,inf) | RMAX <= exp(c) | RMIN >= exp(-c)",
            "H(P) <= H(Q)-2*TV*log(QMIN)",
        ],
    );
    all(
        Verdict::Refuted,
        &["log(EQ(exp(g))) <= 1.7*EQ(g)", "JS >= 0.7*(1-BC)^2"],
    );
}

#[test]
fn ratios_of_entropies() {
    all(
        Verdict::Proved,
        &[
            "I(X;Y)/H(X) <= 1",
            "I(X;Y)/sqrt(H(X)*H(Y)) <= 1",
            "I(X;Y)/min(H(X),H(Y)) <= 1",
            "I(A;B)/H(A,B)+I(B;C)/H(B,C) <= 1+1.1*I(A;C)/H(A,C)",
        ],
    );
    all(Verdict::Refuted, &["I(X;Y)/sqrt(H(X)*H(Y)) <= 0.99"]);
}

#[test]
fn powers_with_a_variable_order() {
    all(
        Verdict::Proved,
        &[
            "EP(g) <= 3*EQ(g)*exp(RENYI(1+a))+3^(-a) | a in (0,inf)",
            "exp((a-1)*RENYI(a)) <= EP(g)^a*EQ(g)^(1-a)+(1-EP(g))^a | a in (0,1)",
            "RENYI(a) <= RENYI(b) | a, b in (1,inf) | a <= b",
        ],
    );
}

#[test]
fn kinks_and_arcs() {
    all(
        Verdict::Proved,
        &[
            "kl(p,q) >= (p-q)^2/(3*max(p-p^2,q-q^2)) | p, q in (0,1/2)",
            "(asin(sqrt(p))-asin(sqrt(q)))^2 <= 2*kl(q,p) | p, q in (0,1)",
            "JS >= log(2) | | LC == 1/2",
            "JS >= log(2) | | sqrt(2*LC) == 1",
        ],
    );
    all(Verdict::Refuted, &["JS >= log(2) | | LC == 0.49"]);
}

#[test]
fn an_optimum_is_taken_at_its_stationary_point() {
    let least = "inf(c in R: E(x ~ P: (u(x)-2*c)^2))";
    let variance = "Var(x ~ P: u(x)) | P in laws(X), u in functions(X)";
    all(Verdict::Proved, &[&format!("{least} <= {variance}")]);
}

#[test]
fn copies_of_a_coin() {
    all(
        Verdict::Proved,
        &[
            "KL(Ber(p)^n||Ber(q)^n) == n*KL(Ber(p)||Ber(q)) | n in N, p, q in (0,1)",
            "2*TV(Ber(p)^n||Ber(q)^n)^2 <= KL(Ber(p)^n||Ber(q)^n) | n in N, p, q in (0,1)",
        ],
    );
    all(
        Verdict::Refuted,
        &["KL(Ber(p)^n||Ber(q)^n) <= n*KL(Ber(q)||Ber(p)) | n in N, p, q in (0,1)"],
    );
}

#[test]
fn a_variance_bounds_the_gap_where_there_is_no_shift() {
    let claim = "gap <= mean(sqrt(2*loss_var*info(CHI2)))";
    all(Verdict::Proved, &[&format!("{claim} | | shift(TV) == 0")]);
    all(Verdict::Refuted, &[claim]);
}

#[test]
fn a_classical_inequality_is_cited_whatever_stands_for_its_functions() {
    let positive = "u in functions(X,(0,inf))";
    for (title, row) in [
        (
            "Cauchy-Schwarz",
            format!("E(x ~ P: u(x)*v(x))^2 <= E(x ~ P: u(x)^2)*E(x ~ P: v(x)^2) | {LAW_AND_FUNCTIONS}"),
        ),
        (
            "Hölder",
            format!("sum(x in X: u(x)^(1+t)) <= sum(x in X: u(x)^2)^t*sum(x in X: u(x))^(1-t) | {positive}, t in (0,1)"),
        ),
        (
            "Jensen",
            "f(E(z ~ Q: w(z))) <= E(z ~ Q: f(w(z))) | f in generators, Q in laws(Z), w in functions(Z,[0,inf))".into(),
        ),
    ] {
        let outcome = decide(&row);
        let proof = outcome.explanation().unwrap_or_else(|| panic!("{outcome}"));
        assert!(proof.contains(title), "{proof}");
    }
}

/// What the result says after "no proof:".
fn reason(row: &str, options: &Options) -> String {
    let outcome = prove(statement(row), options).unwrap();
    let text = outcome.to_string();
    let line = text.lines().find(|line| line.contains("no proof:"));
    line.unwrap_or_else(|| panic!("{text}")).to_owned()
}

#[test]
fn an_open_step_can_be_pasted_as_a_lemma() {
    let row = "KL <= log(RMAX/RMIN)^2/8";
    let reason = reason(row, &Options::default().steps(4_000_000));
    let (_, lemma) = reason
        .split_once("--using '")
        .unwrap_or_else(|| panic!("{reason}"));
    let lemma = lemma.strip_suffix('\'').unwrap();

    // The step is free of the divergence, reads back, and is not false.
    assert!(!lemma.contains("KL"), "{reason}");
    let outcome = prove(lemma, &Options::default().steps(2_000_000)).unwrap();
    assert_ne!(outcome.verdict(), Verdict::Refuted, "{outcome}");
}

#[test]
fn a_reason_has_no_name_that_the_user_did_not_write() {
    let briefly = Options::default().steps(2_000_000);
    let reason = reason("RENYI(a) <= a*log(RMAX/RMIN)^2/8 | a in (1,inf)", &briefly);
    for name in ["ALPHA", "floor", "S1", "T1"] {
        assert!(!reason.contains(name), "{reason}");
    }
}

#[test]
fn a_variable_to_choose_is_named_until_it_has_a_value() {
    let row = "inf(t in (0,inf): (y+psi(t))/t) <= sqrt(2*y) | psi in functions([0,inf)), y in (0,inf) \
               | forall(s in [0,inf): psi(s) <= s^2/2)";
    let asked = reason(row, &Options::default().steps(3_000_000));
    assert!(asked.contains("--take 't=VALUE'"), "{asked}");

    let mistyped = reason(row, &Options::default().steps(3_000_000).take("l=1"));
    assert!(
        mistyped.contains("for `l`, which nothing binds"),
        "{mistyped}"
    );

    let still_open = reason(row, &Options::default().steps(3_000_000).take("t=1"));
    assert!(!still_open.contains("'t=VALUE'"), "{still_open}");
    assert!(!still_open.contains("nothing binds"), "{still_open}");
    let outcome = prove(statement(row), &options().take("t=sqrt(2*y)")).unwrap();
    assert_eq!(outcome.verdict(), Verdict::Proved, "{outcome}");
}
