//! `expand` and `induct`.

use super::super::{Expected, accepts, rejects};
use super::{LAW, LAWS};

const WHOLE: &str = "n in [1,inf) | floor(n) == n";

#[test]
fn expand_accepts() {
    accepts(&[
        (&format!("sum(x: P(x)^2) <= 1 | {LAW}"), "expand"),
        (&format!("sum(x: P(x)-Q(x)) == 0 | {LAWS}"), "expand"),
        ("KL(P1*P2,Q1*Q2) <= inf", "expand"),
        ("H(P^n) == n*H(P) | n in [1,inf) | floor(n) == n", "expand"),
        ("EQ(g) <= 1/2 | | EQ(g) == 1/2", "expand 'hypotheses':[0]"),
        ("KL(Normal(1,1),Normal(0,1)) == 1/2", "expand"),
        ("TV(Ber(0),Ber(1)) == 1", "expand"),
        ("nodes(1) >= 1", "expand"),
        (&format!("sum(x: floor(P(x)/2)) == 0 | {LAW}"), "expand"),
        (
            &format!("TV(Ber(1/3)^n,Ber(1-2/3)^n) == 0 | {WHOLE}"),
            "expand",
        ),
    ]);
}

/// Each of these is false, or is in error, at some instance. So a goal must stay open.
#[test]
fn expand_leaves_a_goal_for_a_false_claim() {
    let claims = [
        // A floor at the end of a range, and copies of different coins.
        format!("sum(x: floor(P(x))) == 0 | {LAW}"),
        format!("sum(x: floor(-P(x))) == -size(X) | {LAW}"),
        format!("TV(Ber(1/3)^n,Ber(2/3)^n) == 0 | {WHOLE}"),
        format!("sum(w: 1+(P^n)(w)) <= sum(v: 1+(Ber(1/2)^n)(v)) | P in laws(B_it), {WHOLE}"),
        // Zero masses.
        format!("sum(x: ind(P(x) > 0)) == size(X) | {LAW}"),
        format!("min(x: P(x)) > 0 | {LAW}"),
        format!("sum(x, Q(x) > 0: P(x)) == 1 | {LAWS}"),
        format!("sum(x, Q(x) > 0: Q(x)*(P(x)/Q(x))) == 1 | {LAWS}"),
        "RENYI(0)(P,R) <= 0".into(),
        "KL(Ber(t),Ber(0)) <= 9 | t in [0,1]".into(),
        // Infinite values.
        "KL(P,R) < inf".into(),
        "exp(-KL(P,R)) > 0".into(),
        "min(KL(P,R),1) >= min(KL(R,P),1)".into(),
        "CHI2(Normal(0,3),Normal(0,1)) <= 9".into(),
        // An empty range, and an optimum that is not attained.
        format!("max(x, P(x) > 1/2: P(x)) >= 0 | {LAW}"),
        format!("exists(x in X: P(x) > 1/2) | {LAW}"),
        "sup(t in (0,1), t > 2: t) >= 0".into(),
        "exists(t in (0,1): t <= 0)".into(),
        // Letters that may be one, or two.
        format!("P(a)+P(b) <= 1 | {LAW}, a, b in X"),
        format!("sum(x, y in X: ind(x == y)*P(x)*P(y)) == 1 | {LAW}"),
        "sum(x, y: K(y|x)) == 1 | K in channels(X,Y)".into(),
        "sum(x: K(x|x)) == 1 | K in channels(X,X)".into(),
        // What is in error.
        "sqrt(sum(x: u(x))) >= 0 | u in functions(X)".into(),
        "1/0 >= sqrt(u(a)) | u in functions(X), a in X".into(),
        format!("TV(law(x: P(x)/0),law(x: 2*P(x))) >= 0 | {LAW}"),
        format!("H(law(x: P(x)/0)*law(x: 2*P(x))) >= 0 | {LAW}"),
        format!("H(law(x: P(x)/0)/2+law(x: 2*P(x))/2) >= 0 | {LAW}"),
        "TV(2*P-Q,Q) >= 0".into(),
        "TV(P+Q,Q) >= 0".into(),
        "TV(t*P+(1-t)*Q,Q) >= 0 | t in [0,2]".into(),
        "KL(Normal(0,-1),Normal(1,-1)) <= 0".into(),
        "TV(Ber(2),Ber(0)) >= 0".into(),
        "DF(sqrt(x)-1)(P,R) <= inf".into(),
        // A law on {0,1}, and tables that take a bit.
        "TV(P,Ber(1/2)) <= 1/4".into(),
        "TV(P,Ber(0)) == TV(P,Ber(1))".into(),
        "path(TV) <= 0".into(),
        "kernels(TV) <= 0".into(),
        // The parts of a net are not known to be those of its laws.
        "TV <= families(TV)".into(),
        "nodes(1) <= 1".into(),
        // A hypothesis that is not named is not used.
        "EQ(g) <= 1/2 | | EQ(g) == 1/2".into(),
    ];
    let is_open: Expected = at_step!(2, GoalsOpen);
    rejects(
        &claims
            .each_ref()
            .map(|claim| (&**claim, &**claim, "expand", is_open)),
    );
}

#[test]
fn expand_rejects() {
    rejects(&[
        (
            "a sign",
            "TV(P,R) <= 1/2",
            "expand; expand",
            at_step!(2, NotAStatement),
        ),
        (
            "a sample that no update uses",
            "first(updates(1)) > 0",
            "expand; evident",
            at_step!(2, NeedsSign),
        ),
        (
            "a law on a product with a bit",
            "KL(P,Ber(1/2)*Q) >= 0",
            "expand",
            at_step!(1, NoRuleFor),
        ),
        (
            "no such hypothesis",
            "TV(P,R) >= 0",
            "expand 'hypotheses':[0]",
            at_step!(1, NoSuchHypothesis),
        ),
        (
            "a strict bound on a supremum",
            "sup(t in (0,1): t) < 1",
            "expand",
            at_step!(1, StrictAtLimit),
        ),
        (
            "a generator that is negative",
            "DF(1-x)(P,R) <= inf",
            "expand 'nonnegative':['1-x']; SMOOTH; evident",
            at_step!(5, NeedsSign),
        ),
        (
            "a rule for a short form",
            &format!("sum(x: P(x)) <= 0 | {LAW}"),
            "rewrite",
            at_step!(1, NoRuleFor),
        ),
    ]);
}

#[test]
fn induct() {
    let induct = "induct 'var':'n','using':{}";
    let entropy = |claim: &str| format!("{claim} | {WHOLE}");
    accepts(&[(&entropy("sum(w: (P^n)(w)) <= n"), induct)]);

    rejects(&[
        (
            "false at first",
            &entropy("n*H(P) >= 2*H(P)"),
            induct,
            at_step!(2, GoalsOpen),
        ),
        (
            "false at a step",
            &entropy("H(P^n) <= H(P)"),
            induct,
            at_step!(2, GoalsOpen),
        ),
        (
            "a real variable",
            "n*H(P) >= 0 | n in [1,inf)",
            induct,
            at_step!(1, InductionNotOnWholeNumbers),
        ),
        (
            "no first value",
            "n*H(P) >= 0 | n in [1/2,inf) | floor(n) == n",
            induct,
            at_step!(1, InductionNotOnWholeNumbers),
        ),
        (
            "a hypothesis about n",
            &format!("KL(P^n,Q^n) <= 1 | {WHOLE} | KL <= 1/n"),
            "induct 'var':'n','using':{'hypotheses':[1]}",
            at_step!(1, HypothesisVariesInInduction),
        ),
        (
            "a condition on n",
            "H(P^n) >= 0 | n, t in [1,inf) | floor(n) == n | t <= n",
            &format!("assume 'hypothesis':1; {induct}"),
            at_step!(2, HypothesisVariesInInduction),
        ),
        // R is on the words of length n, so it cannot be the same law at n + 1.
        (
            "a law whose alphabet an unused hypothesis ties to n",
            &format!(
                "sum(w: ind((P^n)(w) >= 0)) >= sum(r: ind(R(r) >= 0)) | {WHOLE} | KL(R,P^n) >= 0"
            ),
            induct,
            at_step!(1, TableVariesInInduction),
        ),
    ]);
}

/// At n the letter u is a word. With one more copy, it would be matched with the last letter alone.
#[test]
fn induction_keeps_each_letter_on_its_alphabet() {
    for (law, least) in [("Ber(1/2)", 1), ("P", 1), ("P", 2)] {
        let left = format!("{law}^n*law(a: ind(a == a))*law(y: ind(y == u))");
        let right = format!("law(c: ind(c == c))*{law}*{law}^n");
        let claim =
            format!("sum(u: if(1 > 2,TV({left}||{right}),1)) <= sum(z: ind({law}(z) >= 0))");
        rejects(&[(
            law,
            &format!("{claim} | n in [{least},inf) | floor(n) == n"),
            "induct 'var':'n','using':{}",
            at_step!(1, ShiftsAlphabets),
        )]);
    }
}

/// The word v has two factors at n = 2, and would take one that the letter u has at other n.
#[test]
fn induction_does_not_split_a_table_anew() {
    let entry = "function(a in A, b in X, c: ind(c == c))(u,v)";
    let count = format!("sum(u: if(1 > 2,sum(v: ((P/2+Q/2)^n)(v)*{entry}),1))");
    rejects(&[(
        "the start",
        &format!("if(n == 2,{count},0) <= size(A) | n in [2,inf), P, Q in laws(X) | floor(n) == n"),
        "induct 'var':'n','using':{}",
        at_step!(1, ShiftsAlphabets),
    )]);
}
