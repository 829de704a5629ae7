//! Input that is built to be huge gets an answer or a clear refusal. Limits here are in steps, not
//! seconds.

use pinsker::{
    At, Distribution, Entries, Error, Options, Replay, Statement, Suite, Verdict, eval,
    gaussian_bounds, prove, recheck,
};
use serde_json::{Value, json};

fn options() -> Options {
    Options::default().steps(20_000_000)
}

#[test]
fn huge_numbers_are_enclosed_or_refused() {
    let value = |text: &str| eval(text, At::Nothing, &options());
    assert_eq!(
        value("2^(10^9)").unwrap().to_string(),
        "4.61297600116906…e301029995"
    );
    assert!(value("9^9^9").is_ok_and(|number| number.hi() == "inf" && !number.is_accurate()));
    let many = format!("max({}1)", "1e20000,".repeat(10_000));
    for text in [
        "1e999999999",
        &"(".repeat(100_000),
        &"1+".repeat(50_000),
        &many,
    ] {
        assert!(
            value(text).unwrap_err().to_string().contains("limit"),
            "{text:.30}"
        );
    }
}

#[test]
fn a_huge_power_is_not_multiplied_out() {
    let verdict = |claim, domain| {
        prove(Statement::new(claim).domain(domain), &options())
            .unwrap()
            .verdict()
    };
    assert_eq!(
        verdict("(x+1)^1000000 >= 1+1000000*x", "x in [0,inf)"),
        Verdict::Proved
    );
    assert_eq!(
        verdict("(x+1)^1000000 >= 1+1000001*x", "x in [0,inf)"),
        Verdict::Refuted
    );
    assert_eq!(verdict("(x-1)^1001 >= 0", "x in (0,1)"), Verdict::Refuted);
}

/// The channel has 1,024 rows, any two of which could be merged.
#[test]
fn a_large_witness_is_simplified_within_the_limit() {
    let outcome = prove("H(K(P^10)) <= 0", &options()).unwrap();
    assert_eq!(outcome.verdict(), Verdict::Refuted);
}

#[test]
fn long_results_are_printed_whole() {
    let options = Options::default().digits(70_000).steps(u64::MAX);
    assert_eq!(
        eval("1/3", At::Nothing, &options).unwrap().hi(),
        format!("0.{}4", "3".repeat(70_001))
    );
    assert!(
        gaussian_bounds(2, 1, ["0", "1"], ["0", "2"], &options)
            .unwrap()
            .to_string()
            .len()
            > 300_000
    );
    let claim =
        |id: &str| format!("[[claim]]\nid = '{id}'\nstatement = '0 < 1'\nexpected = 'proved'\n");
    let suite = Suite::parse(&["a", "b", "c", &"d".repeat(70_000)].map(claim).concat()).unwrap();
    assert!(
        suite
            .verify(&options.digits(5))
            .unwrap()
            .to_string()
            .ends_with("all as expected")
    );
}

#[test]
fn a_certificate_cannot_explode() {
    let doubling = (1..30).map(|k| format!("g{k}(x)=g{0}(g{0}(x))", k - 1));
    let repeated =
        |step: Value, count| [vec![json!({ "rule": "subtract" })], vec![step; count]].concat();
    for (key, value) in [
        ("claim", json!("9^9^9 > 0")),
        (
            "let",
            ["g0(x)=x*x+x".to_owned()]
                .into_iter()
                .chain(doubling)
                .collect(),
        ),
        ("let", (0..50_000).map(|k| format!("c{k}=1")).collect()),
        ("given", json!(vec!["1e20000 > 0"; 50_000])),
        (
            "steps",
            json!(repeated(
                json!({ "rule": "sum", "part": "(x+7)^300" }),
                2000
            )),
        ),
        (
            "steps",
            json!(repeated(
                json!({ "rule": "cases", "term": "x^2-x/3" }),
                20_000
            )),
        ),
        (
            "steps",
            json!(repeated(
                json!({ "rule": "split", "var": "x", "ranges": vec!["(0,1)"; 5000] }),
                1
            )),
        ),
    ] {
        let mut certificate = json!({ "format": 1, "claim": "x > 0", "for": "x in (0,1)", "steps": [{ "rule": "subtract" }] });
        certificate[key] = value;
        let replay = recheck(
            &certificate.to_string(),
            &Options::default().steps(u64::MAX),
        )
        .unwrap();
        assert!(
            matches!(&replay, Replay::Invalid(reason) if reason.contains("limit")),
            "{key}: {replay}"
        );
    }
    assert!(
        recheck(&" ".repeat(9 << 20), &options())
            .unwrap_err()
            .to_string()
            .contains("8 MiB")
    );
}

#[test]
fn a_short_file_cannot_stand_for_a_huge_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("p.csv").display().to_string();
    let unrelated: String = (1..20_000u64)
        .map(|k| format!("1/{}\n", k + 1_000_000_000))
        .collect();
    for (text, cause) in [
        ("1e-20000\n".repeat(2000), "exponents are beyond the limit"),
        (unrelated, "too long to divide"),
    ] {
        std::fs::write(&path, text).unwrap();
        let error = Distribution::read(&path, Entries::Counts)
            .unwrap_err()
            .to_string();
        assert!(error.contains(cause), "{error}");
    }
}

/// Nothing is ever written to the pipe, so only the limit on time can end the command.
#[cfg(unix)]
#[test]
fn the_timeout_ends_a_command_that_waits_for_ever() {
    let (reader, _writer) = std::io::pipe().unwrap();
    let mut command = std::process::Command::new(insta_cmd::get_cargo_bin("pinsker"));
    let output = command
        .args([
            "eval",
            "KL",
            "--p",
            "/dev/stdin",
            "--q",
            "1",
            "--timeout",
            "0.01",
        ])
        .stdin(reader)
        .output()
        .unwrap();
    assert!(
        output.status.code() == Some(2)
            && String::from_utf8_lossy(&output.stderr).contains("the time ran out")
    );
}

/// Expressions as deep as the limits allow, from a caller with a small stack.
#[test]
fn the_callers_stack_need_not_be_large() {
    let job = || {
        for (shape, depth) in [
            ("log(1+#)", 190),
            ("sqrt(1+#)", 190),
            ("abs(#-1)", 190),
            ("exp(-#)", 190),
        ] {
            let nested =
                (1..depth).map(|k| format!("g{k}={}", shape.replace('#', &format!("g{}", k - 1))));
            let statement = Statement::new(format!("g{} <= 200", depth - 1))
                .domain("x in (0,1)")
                .define("g0=x");
            let outcome = prove(
                nested.fold(statement, Statement::define),
                &Options::default().steps(2_000_000),
            );
            assert_ne!(outcome.unwrap().verdict(), Verdict::Refuted, "{shape}");
        }
    };
    std::thread::Builder::new()
        .stack_size(256 << 10)
        .spawn(job)
        .unwrap()
        .join()
        .unwrap();
}

/// Without the switch, each of these would run for hours.
#[test]
fn a_call_can_be_cancelled_from_another_thread() {
    let cancel = pinsker::Cancel::new();
    let options = Options::default()
        .steps(u64::MAX)
        .cases(u64::MAX)
        .cancel_with(&cancel);
    std::thread::scope(|scope| {
        let proving = scope.spawn(|| {
            prove("path(CHI2) <= steps(CHI2)", &options)
                .unwrap()
                .verdict()
        });
        let verifying = scope.spawn(|| Suite::paper().verify(&options).unwrap().passed());
        std::thread::sleep(std::time::Duration::from_millis(50));
        cancel.cancel();
        assert!(matches!(
            proving.join().unwrap(),
            Verdict::Tested | Verdict::Unknown
        ));
        assert!(!verifying.join().unwrap());
    });
}

#[test]
fn errors_say_what_kind_they_are() {
    let error = |claim: &str| prove(claim, &options()).unwrap_err();
    assert!(
        matches!(error("JS(2) >= 0"), Error::NotADivergence { divergence, .. } if divergence == "JS(2)")
    );
    assert!(
        matches!(error("DF(log(x)) >= 0"), Error::NotADivergence { reason, .. } if reason.contains("not convex"))
    );
    assert!(matches!(error("sqrt(-1) >= 0"), Error::Undefined { term, .. } if term == "sqrt(-1)"));
    assert!(matches!(
        recheck(&" ".repeat(9 << 20), &options()),
        Err(Error::BeyondLimit { .. })
    ));
    let missing = Suite::open("no-such-file.toml").unwrap_err();
    assert!(
        missing.to_string().contains("no-such-file.toml")
            && !matches!(missing.innermost(), Error::Within { .. })
    );
}
