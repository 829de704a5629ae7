//! Claims about random variables.

use pinsker::{At, Verdict, eval};

use crate::common::{all, decide, options, refusal};

#[test]
fn shannon_type_inequalities_are_proved() {
    all(
        Verdict::Proved,
        &[
            "I(X;Y,Z|W) == I(X;Y|W)+I(X;Z|Y,W)",
            "3*H(A,B,C,D) <= H(A,B,C)+H(A,B,D)+H(A,C,D)+H(B,C,D)",
            "2*H(A,B,C,D,E,F,G) <= H(A,B)+H(B,C)+H(C,D)+H(D,E)+H(E,F)+H(F,G)+H(G,A)",
            "I(X1;X10) <= I(X4;X5) | | X1 -> X2 -> X3 -> X4 -> X5 -> X6 -> X7 -> X8 -> X9 -> X10",
            "H(M) <= H(K) | | I(M;C) == 0 | H(M|C,K) == 0",
            "Z -> Y -> X | | X -> Y -> Z",
            "I(X;R) <= H(R)",
            "(1+1e-20)*I(X;Y) <= H(X) | | I(Y;X,W) == 0",
            "(1-1e-30)*H(X,Y,Z) <= H(X,Y)+H(Y,Z)-H(Y)",
            "0.123456789*I(X;Y) < H(X)+1e-9",
        ],
    );
}

#[test]
fn the_copy_lemma_goes_beyond_them() {
    all(
        Verdict::Proved,
        &["2*I(U;V) <= I(X;Y)+I(X;U,V)+3*I(U;V|X)+I(U;V|Y)"],
    );
}

#[test]
fn entropies_mix_with_real_functions_and_divergences() {
    all(
        Verdict::Proved,
        &[
            "I(X;Y)^2 <= H(X)*H(Y)",
            "I(X;Y)/H(X) <= 1",
            "t*H(X)+(1-t)*H(Y) <= H(X,Y) | t in [0,1]",
            "H(X|Y) <= h(t)+t*log(k-1) | t in (0,1), k in [2,inf) | H(E|X,Y) == 0 | H(E) <= h(t) | H(X|Y,E) <= t*log(k-1)",
            "I(TV)(X;Y|Z) <= sqrt(H(X)/2)",
            "I(H2)(X;Y) <= I(H2)(X;Y,Z)",
            "I(TV)(X;Z) <= sqrt(I(X;Y)/2) | | X -> Y -> Z",
        ],
    );
}

#[test]
fn false_claims_get_a_small_joint_law() {
    all(
        Verdict::Refuted,
        &[
            "I(X;Y) >= I(X;Y|Z)",
            "I(X;Z) <= 0.9*I(X;Y) | | X -> Y -> Z",
            "I(X1;X5) >= I(X2;X4) | | X1 -> X2 -> X3 -> X4 -> X5",
            "H(X,Y) <= 1.5*H(X) | | H(X) == H(Y)",
            "H(X) < H(X,Y)",
            "(1+1e-20)*I(X;Y) <= H(X)",
            "I(H2)(X;Z) <= I(H2)(X;Y)",
            "I(U;V) <= I(U;V|X)+I(U;V|Y)+I(X;Y)",
        ],
    );
}

#[test]
fn a_witness_meets_the_hypotheses_exactly() {
    let outcome = decide("I(X;Y,Z) <= 0.6 | | I(X;Y) == 0 | I(X;Z) == 0");
    let witness = outcome.witness().unwrap().to_json();
    let value = |expression| eval(expression, At::Json(&witness), &options()).unwrap();
    assert_eq!(value("I(X;Y)+I(X;Z)").exact(), Some("0"));
    assert!(value("I(X;Y,Z)").lo().parse::<f64>().unwrap() > 0.6);
}

#[test]
fn values_are_those_of_the_joint_law() {
    // Z is the sum modulo 2 of two fair bits.
    let at = r#"{"variables": ["Z","X","Y"], "outcomes": [[0,0,0],[1,0,1],[1,1,0],[0,1,1]], "masses": [0.25,0.25,0.25,0.25]}"#;
    let value = |expression| {
        eval(expression, At::Json(at), &options().digits(6))
            .unwrap()
            .to_string()
    };
    assert_eq!(value("I(X;Y|Z)"), "0.693147…");
    assert_eq!(value("H(X,Y,Z)"), "1.38629…");
    assert_eq!(
        [value("I(X;Y)"), value("H(Z|X,Y)"), value("I(CHI2)(X;Y|Z)")],
        ["0", "0", "1"]
    );
    assert_eq!(value("I(RKL)(X;Y,Z)"), "inf");
    assert!(
        eval("H(W)", At::Json(at), &options())
            .unwrap_err()
            .to_string()
            .contains("`W`")
    );
}

#[test]
fn what_is_not_about_random_variables_is_refused() {
    let many = Vec::from_iter((1..=17).map(|index| format!("X{index}"))).join(",");
    for (row, cause) in [
        (&*format!("H({many}) >= 0"), "beyond the limit of 16"),
        ("I(X,Y) >= 0", "expected `;`"),
        ("I(X;Y;Z) >= 0", "an information has one"),
        ("I(X;y) >= 0", "a capital letter"),
        ("I(X;T) >= T | T in [0,1]", "already has a meaning"),
        ("I(X;Y) >= 0 | | X -> Y", "at least three parts"),
        ("I(X;Y) <= KL", "write `I(KL)(X;Y)`"),
        ("I(X;Y) <= KL(P||R)", "the rest of the statement"),
    ] {
        let message = refusal(row);
        assert!(message.contains(cause), "{row}: {message}");
    }
}
