//! Proofs and counterexamples in words: short, of the certificate, and ready for LaTeX.

use std::path::Path;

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

#[test]
fn no_step_is_taken_in_silence() {
    for (row, words) in [
        (
            "gap^2 <= mean(joint(KL))/2",
            "Both sides are means over the samples",
        ),
        ("kl(EP(g),EQ(g)) <= CHI2", "EP(g) = 0"),
        (
            "H2(P1*P2,Q1*Q2) <= H2(P1,Q1)+H2(P2,Q2)",
            "Since each law has mass 1",
        ),
        (
            "h(p) >= 4*log(2)*p*(1-p) | p in [0,1]",
            "immediate for p in [0,0] and for p in [1,1]",
        ),
        (
            "RENYI(1/2) <= KL",
            "S2 = sum(x in X: sqrt(P(x))*sqrt(Q(x)))",
        ),
        (
            "TV <= sqrt(1-exp(-KL))",
            "The generator is above its tangent at v where p > q",
        ),
    ] {
        let proof = proof(row);
        assert!(proof.contains(words), "{row}:\n{proof}");
    }
}

#[test]
fn a_proof_about_tables_defines_each_name_that_it_makes_up() {
    let of_channel = proof("KL(K(P)||K(Q)) <= KL | P, Q in laws(X), K in channels(X,Y)");
    for (name, law) in [("S1_y", "P"), ("S2_y", "Q")] {
        let definition = format!("{name} = sum(x in X: K(y|x)*{law}(x))");
        assert!(of_channel.contains(&definition), "{of_channel}");
    }

    let of_copies = proof("KL(P^n||Q^n) == n*KL | n in N");
    assert!(of_copies.contains("(P^n)(w)"), "{of_copies}");
    assert!(
        !of_copies.contains("C1") && !of_copies.contains("W_1"),
        "{of_copies}"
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
