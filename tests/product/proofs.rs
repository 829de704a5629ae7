//! Proofs and counterexamples in words: short, of the certificate, and ready for LaTeX.

use std::path::{Path, PathBuf};

use pinsker::{Outcome, Replay, Suite, Verdict, recheck};

use crate::common::{assert_compiles, decide, options};

fn short(row: &str) -> Outcome {
    decide(row).shortened(&options())
}

fn proof(row: &str) -> String {
    short(row).explanation().unwrap()
}

#[test]
fn the_classical_inequalities_read_in_a_few_lines_and_need_no_machine() {
    for row in [
        "H2 <= KL",
        "TV <= sqrt(1-exp(-KL))",
        "KL <= log(1+CHI2)",
        "sqrt(H2(P,R)) <= sqrt(H2(P,Q))+sqrt(H2(Q,R))",
        "KL <= families(KL)",
        "KL >= 2*TV^2",
    ] {
        let proof = proof(row);
        assert!(proof.lines().count() <= 12, "{row}:\n{proof}");
        for method in ["interval", "Sturm", "Bernstein", "Gilardoni", "classical"] {
            assert!(!proof.contains(method), "{row}:\n{proof}");
        }
    }
}

#[test]
fn a_shortened_proof_is_the_certificate() {
    for row in [
        "H2 <= KL",
        "KL >= 2*TV^2",
        "gap <= shift(TV)+mean(sqrt(info(KL)/2))",
    ] {
        let outcome = short(row);
        assert!(outcome.trusted().is_empty(), "{outcome}");
        let Replay::Valid(replayed) =
            recheck(&outcome.certificate().unwrap().to_json(), &options()).unwrap()
        else {
            panic!("{row}");
        };
        assert_eq!(replayed.explanation(), outcome.explanation());
    }
}

#[test]
fn a_function_that_is_differentiated_has_a_name() {
    let proof = proof("exp(x) >= 1+x | x in R");
    assert!(
        proof.contains("Let φ(x) = exp(x)-x-1. Then φ(0) = 0, φ'(0) = 0 and φ''(x) = exp(x) >= 0"),
        "{proof}"
    );
}

#[test]
fn nothing_is_cited_in_its_own_proof() {
    assert!(!proof("log(t) <= t-1 | t > 0").contains("log(y)"));
    assert!(!proof("TV <= sqrt(H2*(1-H2/4))").contains("upper bound on TV"));
}

#[test]
fn constants_are_not_split_into_primes() {
    let proof = proof("exp(x) >= 10*x+10-10*log(10) | x in R");
    assert!(!proof.contains("log(5)"), "{proof}");
}

#[test]
fn a_counterexample_is_worked_out() {
    let outcome = decide("H2 <= 2-2*sqrt(1-TV)");
    let example = outcome.example().unwrap();
    assert!(
        example.contains("H2 is 1 and TV is 1/2") && example.contains("0.585786"),
        "{example}"
    );
    assert!(outcome.explanation().is_none() && decide("H2 <= KL").example().is_none());
}

#[test]
fn a_power_of_ten_is_typeset_as_one() {
    let outcome = decide("exp(-x) <= 0 | x in [18,19]");
    let latex = outcome.latex_explanation().unwrap();
    assert!(
        latex.contains(r"\cdot 10^{-9}") && !latex.contains("e -"),
        "{latex}"
    );
}

#[test]
#[ignore = "needs pdflatex; `make test-latex` installs it and runs this"]
fn every_proof_and_counterexample_compiles() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = [
        "proofs/certificates",
        "tests/rules",
        "tests/released/419b56b/certificates",
    ];
    let files = folders
        .into_iter()
        .flat_map(|folder| std::fs::read_dir(root.join(folder)).unwrap());
    let mut outcomes = Vec::from_iter(files.map(|file| {
        match pinsker::recheck_file(file.unwrap().path(), &options().steps(u64::MAX)).unwrap() {
            Replay::Valid(outcome) => *outcome,
            other => panic!("{other}"),
        }
    }));
    let report = Suite::paper().verify(&Default::default()).unwrap();
    let decided = report
        .claims()
        .iter()
        .map(|checked| checked.outcome().clone().shortened(&options()));
    outcomes.extend(decided.filter(|outcome| outcome.verdict() != Verdict::Tested));
    outcomes.extend(
        [
            "θ_1*a_b_c <= 1 | θ_1, a_b_c in [0,1]",
            "x*y_2^2 <= 1e-30 | x, y_2 in [0,1]",
            "x1_2*x2_a <= 1 | x1_2, x2_a in [0,1]",
        ]
        .map(short),
    );

    let body = Vec::from_iter(
        outcomes
            .iter()
            .map(|outcome| outcome.latex_explanation().unwrap()),
    )
    .join("\n\n");
    assert_compiles("proofs", &body);
}

fn certificates() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("proofs/certificates")
}

/// The words for a stored certificate.
fn stored_proof(file: &str) -> String {
    match pinsker::recheck_file(certificates().join(file), &options().steps(u64::MAX)).unwrap() {
        Replay::Valid(outcome) => outcome.explanation().unwrap(),
        other => panic!("{other}"),
    }
}

#[test]
fn stored_proofs_have_no_empty_step_and_the_core_ones_are_short() {
    let core = [
        "pinsker",
        "bretagnolle-huber",
        "eq-36",
        "fig-4",
        "table-1",
        "lemma-4",
        "library",
    ];
    let mut count = 0;
    for file in std::fs::read_dir(certificates()).unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        let proof = stored_proof(&name);
        for words in ["a long formula", "that 0 > 0", "Work out", "+0*"] {
            assert!(!proof.contains(words), "{name}:\n{proof}");
        }
        if core.iter().any(|start| name.starts_with(start)) {
            assert!(proof.lines().count() <= 20, "{name}:\n{proof}");
            count += 1;
        }
    }
    assert!(count > 60, "{count}");
}

fn assert_said(rows: &[(&str, &str)]) {
    for (row, words) in rows {
        let proof = proof(row);
        assert!(proof.contains(words), "{row}:\n{proof}");
    }
}

#[test]
fn an_optimum_leaves_a_mean_letter_by_letter() {
    let proof = stored_proof("lemma-1--corrected--mean.json");
    assert!(proof.contains("nearly optimal at each"), "{proof}");
}

#[test]
fn an_identity_is_a_chain_of_equalities() {
    assert_said(&[
        (
            "(x+1)^2-2*x == (x-1)^2+2*x | x in R",
            "(x+1)^2-2*x = x^2+1 = (x-1)^2+2*x",
        ),
        (
            "sigma(H2) == 1/sqrt(2)",
            "f''(x) = 1/(2*x^(3/2)) and f''(1) = 1/2",
        ),
    ]);
}

#[test]
fn a_difference_keeps_its_constant_factor() {
    // (27/8) (x+1)³/(2x(x+1)) - 27/4 = 27 (x-1)²/(16x), and 3x² + 3 - 6x = 3 (x-1)².
    assert_said(&[
        ("condition34(JS(1/2))", "27*(x-1)^2/(16*x)"),
        ("3*x^2+3 >= 6*x | x in R", "3*(x-1)^2"),
    ]);
}

#[test]
fn what_is_left_after_a_sum_is_said() {
    assert_said(&[
        (
            "TV(P^n||Q^n) <= 1-(1-TV)^n | n in N",
            "gives TV(P^(n+1)||Q^(n+1)) <= TV(P^n||Q^n)*(1-TV)+TV.",
        ),
        (
            "KL <= families(KL)",
            "the larger side less the smaller is sum(",
        ),
    ]);
}

#[test]
fn a_sum_whose_value_has_cases_is_not_given_one_of_them() {
    // The certificate sums P(x) g(x)/S, which is 1 or, if S = 0, is 0. A variance is not at most 0.
    let proof = stored_proof("lemma-9.json");
    assert!(
        proof.contains("<= 4*P(x1)*S^2+P(x1)") && !proof.contains("<= P(x1)*S^2."),
        "{proof}"
    );
}

#[test]
fn a_hypothesis_is_not_given_as_the_reason_for_what_takes_a_derivative() {
    // log(x)/x falls only from e on, so x < y cannot be the whole proof.
    let statement = pinsker::Statement::new("log(x)/x > log(y)/y")
        .domain("x, y in (3,inf)")
        .given("x < y");
    let outcome = pinsker::prove(statement, &options()).unwrap();
    assert!(outcome.explanation().unwrap().contains("φ'("), "{outcome}");
    assert_said(&[("KL <= TV+CHI2/2", "φ'(r) = r-log(r)-1/2")]);
}

#[test]
fn a_reduction_states_what_it_assumes() {
    assert_said(&[
        ("4*TV^2 <= 2*CHI2*rev(CHI2)/(CHI2+rev(CHI2))", "p > q"),
        (
            "max(A in events(X): P(A)-Q(A)) == TV(P||Q) | P, Q in laws(X)",
            "Let b be an upper bound",
        ),
        (
            "inf(r in (0,inf): m+r) <= m | m in R",
            "We may assume that (b-m)/2 in (0,inf)",
        ),
        ("exp(-KL) <= 1.8*(1-TV)", "the largest such c"),
    ]);
}

#[test]
fn a_formula_that_holds_in_one_case_is_not_called_the_definition() {
    // Unless P ≪ Q, an f-divergence has a term f'(∞) P(Q = 0) besides this sum.
    let proof = stored_proof("lemma-1--corrected--lambda.json");
    assert!(proof.contains("recession(f)*ind(Q(x) = 0)*P(x)"), "{proof}");
    assert!(
        !proof.contains("By definition, DF(f)(P||Q) = sum(x: f(P(x)/Q(x))*Q(x))."),
        "{proof}"
    );
}

#[test]
fn a_classical_lemma_is_cited_and_a_machine_is_named() {
    assert_said(&[
        ("TV <= sqrt(1-exp(-KL))", "TV^2+BC^2 <= 1"),
        ("TV(P,R) <= TV(P,Q)+TV(Q,R)", "the triangle inequality"),
        (
            "gap^2 <= mean(joint(KL))/2",
            "Both sides are means over the samples",
        ),
        ("x^6-x+3/5 > 0 | x in [0,1]", "by a machine check"),
    ]);
}

#[test]
fn a_proof_defines_each_name_that_it_makes_up() {
    assert_said(&[
        (
            "TV <= sqrt(1-exp(-KL))",
            "BC is the Bhattacharyya coefficient",
        ),
        (
            "E(x ~ P: u(x)) <= KL(P||Q)+log(E(x ~ Q: exp(u(x)))) | P, Q in laws(X), u in functions(X)",
            "Write S = E(x ~ Q: exp(u(x))). For each x",
        ),
        (
            "P(A)-Q(A) <= TV(P,Q) | P, Q in laws(X), A in events(X)",
            "an event with its indicator",
        ),
    ]);

    let of_copies = proof("KL(P^n||Q^n) == n*KL | n in N");
    assert!(
        !of_copies.contains("C1") && !of_copies.contains("W_1"),
        "{of_copies}"
    );
}

#[test]
fn a_proof_is_typeset_in_the_notation_of_its_lemma() {
    let row = "DF(f)(V*P||V*Q) == DF(f)(P||Q) | f in generators, P, Q in laws(Z), V in laws(W)";
    let latex = short(row).latex_explanation().unwrap();
    assert!(
        latex.contains(r"D_{f}(V \otimes P") && !latex.contains("operatorname{DF}"),
        "{latex}"
    );
}

#[test]
fn a_lemma_says_what_its_names_mean() {
    let latex = short("gap <= mean(joint(sqrt(loss_var*CHI2)))")
        .latex_explanation()
        .unwrap();
    assert!(
        latex.is_ascii() && latex.contains(r"\chi^{2}(P_{i}"),
        "{latex}"
    );
    assert!(latex.contains("is the largest variance"), "{latex}");
}

#[test]
fn the_reason_for_a_step_is_given_and_not_its_name() {
    assert_said(&[
        (
            "I(X;Y,Z) == I(X;Y)+I(X;Z|Y)",
            "I(X;Z|Y) = H(X,Y)+H(Y,Z)-H(X,Y,Z)-H(Y)",
        ),
        (
            "DF(f)(V*P||V*Q) == DF(f)(P||Q) | f in generators, P, Q in laws(Z), V in laws(W)",
            "The factor V of both laws cancels in the ratio of their masses",
        ),
        (
            "gap-pp_gap <= sqrt(sample_info(KL)/(2*n))",
            "By Jensen's inequality",
        ),
        (
            "path(TV) <= kernels(TV)",
            "in each of the two cases for the sign of",
        ),
        (
            "H(J)-H(law(y: sum(x: J(x,y)))) <= log(2)+Pr((x,y) ~ J: x != y)*log(size(X)) | J in laws(X,X)",
            "If x != x1, then",
        ),
    ]);
}
