//! A printed witness lies in the domain, and refutes its claim when a claim file gives it back.

use pinsker::{At, Outcome, Problem, Statement, Suite, Verdict, check, eval, prove};
use serde_json::{Value, json};

use crate::common::options;

/// The witness as the text output shows it, with each number as a string.
fn as_printed(outcome: &Outcome) -> Value {
    let mut json = String::new();
    for word in outcome
        .witness()
        .unwrap()
        .to_string()
        .replace(" = ", ": ")
        .split_inclusive([' ', '[', ']', ',', ':'])
    {
        let end = word.find([' ', '[', ']', ',', ':']).unwrap_or(word.len());
        json += &if end == 0 {
            word.to_owned()
        } else {
            format!("\"{}\"{}", &word[..end], &word[end..])
        };
    }
    serde_json::from_str(&format!("{{{json}}}")).unwrap()
}

#[track_caller]
fn assert_reads_back(outcome: &Outcome, witness: Value) {
    let Statement {
        claim,
        domain,
        given,
        definitions,
        ..
    } = outcome.statement();
    let entry = json!({
        "id": "back", "statement": claim, "for": domain, "given": given, "let": definitions,
        "expected": "refuted", "witness": witness,
    });
    let file = toml::to_string(&json!({ "claim": [entry] })).unwrap();
    let report = Suite::parse(&file)
        .and_then(|suite| suite.verify(&options()))
        .unwrap();
    assert!(report.passed(), "{outcome}\n{report}");
    assert_eq!(report.claims()[0].outcome().witness(), outcome.witness());
}

fn as_json(outcome: &Outcome) -> Value {
    serde_json::from_str(
        &outcome
            .witness()
            .unwrap_or_else(|| panic!("{outcome}"))
            .to_json(),
    )
    .unwrap()
}

#[test]
fn a_variable_keeps_its_name_beside_every_key_of_a_witness() {
    let claims: [(&str, &[&str]); 8] = [
        ("convex(#*x^2)", &["y"]),
        ("condition34(#*x^2)", &["y"]),
        ("KL <= #", &["P", "Q"]),
        ("families(TV) <= #", &["sizes", "parents", "P", "Q"]),
        ("EP(1) <= #", &["P", "Q", "g"]),
        ("path(TV) <= #", &["start", "kernels"]),
        ("gap <= #", &["train", "test", "loss", "algorithm", "prior"]),
        ("0 <= #", &["x", "y", "n"]),
    ];
    for (claim, keys) in claims {
        for key in keys {
            let statement =
                Statement::new(claim.replace('#', key)).domain(format!("{key}, {key}_ in (-3,-2)"));
            let outcome = prove(statement, &options()).unwrap();
            let value: num_rational::BigRational =
                as_json(&outcome)[key].as_str().unwrap().parse().unwrap();
            assert_eq!(value.floor().to_string(), "-3", "{outcome}");
            assert_reads_back(&outcome, as_json(&outcome));
        }
    }
}

#[test]
fn the_chord_names_the_key_of_its_second_point() {
    let outcome = prove(
        Statement::new("convex(y*x^2)").domain("y in (-2,-1)"),
        &options(),
    )
    .unwrap();
    assert!(
        outcome.to_string().contains("midway between x and y_,"),
        "{outcome}"
    );
    assert!(outcome.witness().unwrap().variable("y_").is_some());
}

#[test]
fn a_problem_file_has_the_sample_size_and_not_the_variable() {
    let family = Statement::new("n*(x-1)^2/(x+1)").domain("n in (2,3)");
    let report = check(family, &options()).unwrap();
    let witness = report.lemma3().witness().unwrap();
    let problem = Problem::parse(&witness.to_problem_file().unwrap()).unwrap();
    assert_eq!(
        eval("n", At::Problem(&problem), &options())
            .unwrap()
            .exact(),
        Some("1")
    );
    let names = "n, train, test, loss, algorithm, prior in [0,1]";
    let of_reals = prove(Statement::new("n < 0").domain(names), &options()).unwrap();
    assert_eq!(of_reals.witness().unwrap().to_problem_file(), None);
}

#[test]
fn the_text_of_a_witness_reads_back() {
    for (claim, domain) in [
        ("x <= 1-1e-40", "x in (0,1)"),
        ("x >= 1+1e-40", "x in (1,2)"),
        ("log(x) <= 100", "x in (1,inf)"),
        ("KL <= 100*TV+1e-50*RMAX", ""),
        ("condition34(TV)", ""),
        ("condition34((x-1)^4)", ""),
        ("condition34((x-1)^2+max(x-3,0)^2)", ""),
        ("condition34(ALPHA(a))", "a in [2,3]"),
    ] {
        let outcome = prove(Statement::new(claim).domain(domain), &options()).unwrap();
        assert_reads_back(&outcome, as_printed(&outcome));
    }
}

#[test]
fn the_witnesses_of_check_read_back_whatever_the_names() {
    let family = Statement::new("loss*(x-1)^2/(x+1)")
        .domain("loss in (2,3)")
        .define("prior(t)=t")
        .define("mean(t)=t");
    let report = check(family, &options()).unwrap();
    assert_reads_back(report.lemma3(), as_json(report.lemma3()));
    // With this abbreviation, `D <= families(D)` would be true.
    let report = check(
        Statement::new("P*(x-1)^2")
            .domain("P in (2,3)")
            .define("families(t)=t"),
        &options(),
    )
    .unwrap();
    assert_reads_back(report.subadditive(), as_json(report.subadditive()));
    let hidden = check(
        Statement::new("gap*(x-1)^2/(x+1)").domain("gap in (2,3)"),
        &options(),
    )
    .unwrap();
    assert_eq!(hidden.lemma3().verdict(), Verdict::Unknown);
}

#[test]
fn a_claim_file_takes_the_numbers_that_the_command_line_takes() {
    for (number, bound) in [
        ("1e400", "1e400"),
        ("1e-400", "1e-400"),
        (
            "123456789012345678901234567890123456789012345",
            "123456789012345678901234567890123456789012345",
        ),
        ("0.1000000000000000000000000000001", "0.1+1e-31"),
        ("1_000", "1000"),
    ] {
        // The claim fails at that one number alone.
        let claim = format!(
            "statement = '(x-({bound}))^2 > 0'\nfor = 'x > 0'\nwitness = {{ x = {number} }}"
        );
        let suite = Suite::parse(&format!(
            "[[claim]]\nid = 'a'\nexpected = 'refuted'\nfactor = 1e-400\n{claim}"
        ))
        .unwrap();
        assert!(suite.verify(&options()).unwrap().passed(), "{number}");
    }
}

#[test]
fn eval_reads_back_the_witness_file_of_every_kind_of_claim() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("witness");
    for (smaller, larger, domain) in [
        ("log(x)", "x/3", "x in (0,inf)"),
        ("CHI2", "t*TV", "t in (0,9)"),
        ("KL(P||R)", "t*KL", "t in [1,2]"),
        ("t*gap", "mean(info(TV))", "t in [1,2]"),
        ("gap", "shift(TV)+3/n", ""),
        ("f(y)", "y", "f in generators, y in (0,inf)"),
    ] {
        let claim = Statement::new(format!("min({smaller},99) <= {larger}")).domain(domain);
        let outcome = prove(claim, &options()).unwrap();
        let witness = outcome.witness().unwrap_or_else(|| panic!("{outcome}"));
        std::fs::write(
            &path,
            witness.to_problem_file().unwrap_or(witness.to_json()),
        )
        .unwrap();
        let excess = format!("min({smaller},99)-({larger})");
        let value = pinsker::eval(&excess, pinsker::At::JsonFile(&path), &options()).unwrap();
        assert!(value.to_f64() > 0.0, "{outcome}: {value}");
    }
}

#[test]
fn a_witness_with_a_key_twice_is_refused() {
    let twice = pinsker::At::Json(r#"{"P":[1,0],"Q":[0,1],"P":[0,1]}"#);
    let error = pinsker::eval("TV", twice, &options()).unwrap_err();
    assert!(error.to_string().contains("duplicate field `P`"), "{error}");
}
