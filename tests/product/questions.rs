//! A verdict answers the question that was asked: no name is read as another, no hypothesis makes
//! the claim empty, and `tested` and `--best` say no more than is known.

use pinsker::{At, Error, Replay, Statement, Suite, Verdict, best, check, eval, prove, recheck};
use serde_json::{Value, json};

use crate::common::{all, decide, options, refusal, statement};

fn document(row: &str) -> Value {
    serde_json::from_str(&decide(row).to_json(false)).unwrap()
}

#[test]
fn a_range_on_a_name_that_has_a_meaning_there_is_an_error() {
    for (row, name) in [
        ("EP(g) <= g | g in [-1,1]", "g"),
        ("gap <= shift(TV)+1/n | n in R", "n"),
        ("train_loss <= 1+gap | gap in [0,1]", "gap"),
        (
            "mean(sample_loss) <= mean(info(TV)) | sample_loss in [0,1]",
            "sample_loss",
        ),
        ("mean(updates(snr)) >= 0 | snr in (0,1)", "snr"),
        ("sum(p*log(p/q)) >= 0 | p, q in (0,1)", "p"),
        ("KL <= 1 | q in (0,1) | sum(p^2/q) <= 2", "q"),
        ("KL <= 2*TV^2/QMIN | QMIN in (0,1)", "QMIN"),
        ("tv <= sqrt(KL/2) | tv in [0,1]", "TV"),
        ("Phi(x) <= Phi | Phi, x in [0,1]", "Phi"),
        ("H(p) <= H/2 | p in [0,1/2], H in [1,2]", "H"),
    ] {
        let error = refusal(row);
        assert!(
            error.contains(&format!("hides the built-in `{name}`")),
            "{row}: {error}"
        );
    }
    let error = best(statement("gap <= 1/n"), "n", &options()).unwrap_err();
    assert!(
        error.to_string().contains("hides the built-in `n`"),
        "{error}"
    );
}

#[test]
fn a_range_on_the_function_or_on_the_samples_is_about_the_built_in_one() {
    for row in [
        "EP(g)-EQ(g) <= TV | g in [0,1]",
        "gap <= shift(TV)+sqrt(sample_info(KL)/(2*n)) | n in N",
    ] {
        let outcome = decide(row);
        assert_eq!(outcome.verdict(), Verdict::Proved, "{row}");
        let stored = outcome.certificate().unwrap().to_json();
        assert!(matches!(recheck(&stored, &options()), Ok(Replay::Valid(_))));
    }
    all(Verdict::Refuted, &["gap <= shift(TV)+1/10 | n >= 2"]);
}

#[test]
fn so_is_an_abbreviation_with_such_a_name() {
    for (claim, definitions, name) in [
        ("EP(g) <= EQ(g)", &["g=1/2"][..], "g"),
        ("EP(u) <= EQ(u)", &["g=1/2", "u=2*g"], "g"),
        ("gap <= 1", &["n=10"], "n"),
        ("gap <= mean(gap)", &["mean(a)=a"], "mean"),
        ("KL(P||Q) >= 2*TV^2", &["P=Ber(1/2)", "Q=Ber(1/3)"], "P"),
    ] {
        let typed = definitions
            .iter()
            .copied()
            .fold(Statement::new(claim), Statement::define);
        let error = prove(typed, &options()).unwrap_err().to_string();
        assert!(
            error.contains(&format!("hides the built-in `{name}`")),
            "{claim}: {error}"
        );
    }
}

#[test]
fn a_name_is_free_where_the_built_in_one_has_no_meaning() {
    all(
        Verdict::Proved,
        &[
            "EGAMMA(g) <= TV | g in [1,inf)",
            "EP(p*g) <= p | p in (0,1)",
            "TV <= n | n in N",
            "gap^2 <= gap | gap in [0,1]",
            "TV <= sqrt(kl/2) | kl in (0,inf) | KL <= kl",
            "I(P;Q) == H(P)+H(Q)-H(P,Q)",
        ],
    );
}

#[test]
fn a_mean_of_variables_alone_is_an_error() {
    for row in [
        "EQ(X^2) <= EQ(X)^2 | X in R",
        "EP(u)-EQ(u) <= TV | u in [-1,1]",
        "sum(a*b) <= sum(a)*sum(b) | a, b in (0,1)",
        "sup(a) <= a | a in R",
        "mean(a*b) <= mean(a)*mean(b) | a, b in R",
    ] {
        assert!(refusal(row).contains("is taken of a constant"), "{row}");
    }
    all(Verdict::Proved, &["EP(g-c)+EQ(c) <= 1 | c in R"]);
}

#[test]
fn an_entropy_of_two_laws_has_two_readings() {
    assert!(refusal("H(P,Q) <= H(P)+H(Q)").contains("cross-entropy `H(P)+KL(P||Q)`"));
    assert!(refusal("H(Q|R) <= H(Q)").contains("relative entropy `KL(Q||R)`"));
    let law = "1/2,1/2".parse().unwrap();
    let error = eval("H(P,Q)", At::Pair(&law, &law), &options()).unwrap_err();
    assert!(error.to_string().contains("cross-entropy"), "{error}");
}

/// Each was written by the release, whose `prove` took these statements.
#[test]
fn a_stored_certificate_opens_with_its_variable_renamed() {
    for (name, shown) in [
        ("hidden-g", "EP(g_1)-EQ(g_1) <= TV for g_1 in [-1,1]"),
        (
            "hidden-masses",
            "sum(p_1*q_1) >= 0 for p_1 in (0,1), q_1 in (0,1)",
        ),
        ("hidden-n", "gap <= shift(TV)+n_1 for n_1 in [1,inf)"),
        ("two-laws", "H(X1,X2) <= H(X1)+H(X2)"),
        ("mean-of-constant", "is taken of a constant"),
        (
            "no-instance",
            "no instance that meets the hypotheses was found",
        ),
        ("closed-forms", "DF((x-1)^2)(Ber(p)||Ber(q)) >= 0"),
    ] {
        let stored =
            std::fs::read_to_string(format!("tests/released/7d8fed4/refused/{name}.json")).unwrap();
        let Replay::Valid(outcome) = recheck(&stored, &options()).unwrap() else {
            panic!("{name} does not open");
        };
        assert!(outcome.to_string().contains(shown), "{outcome}");
        let again = recheck(&outcome.certificate().unwrap().to_json(), &options()).unwrap();
        let is_of_old_steps = |line: &&str| line.contains("proved again");
        let text = outcome.to_string();
        let lasting = Vec::from_iter(text.lines().filter(|line| !is_of_old_steps(line)));
        assert_eq!(again.to_string(), lasting.join("\n"));
    }
}

#[test]
fn a_claim_file_opens_whole_beside_a_claim_in_error() {
    let suite = Suite::parse(
        r#"claim = [
          { id = "hides", statement = "EP(g) <= g", for = "g in [0,1]", expected = "proved" },
          { id = "empty", statement = "gap <= -5", given = "train_loss >= 2", expected = "unknown" },
          { id = "sound", statement = "H2 <= KL", expected = "proved" },
        ]"#,
    );
    let report = suite.unwrap().verify(&options()).unwrap();
    let ends = report.claims().iter();
    let ends = ends.map(|claim| {
        (
            claim.outcome().verdict(),
            claim.passed(),
            claim.refusal().is_some(),
        )
    });
    let refused = (Verdict::Unknown, false, true);
    assert_eq!(
        Vec::from_iter(ends),
        [refused, refused, (Verdict::Proved, true, false)]
    );
}

#[test]
fn hypotheses_that_nothing_meets_are_an_error() {
    for row in [
        "kl(p,q) <= (p-q)^2 | p, q in (0,1) | h(p) >= 1",
        "gap <= -5 | | train_loss >= 2",
        "x <= -1 | x, y in [0,1] | x+y == 3",
        "n <= 0 | n in N | 1 < n < 2",
        "H2 <= 0 | | TV >= 9/10 | KL <= 1/10",
        "H(X) <= 0 | | I(X;Y) > H(X)",
        "KL(P||R) <= 0 | | TV(P,R) > 1",
        "DF(f) <= 0 | f in generators | DF(f) < 0",
        "convex(-a*x^2) | a in [1,2] | a < 0",
    ] {
        let result = prove(statement(row), &options());
        assert!(
            matches!(result, Err(Error::NoInstance { .. })),
            "{row}: {result:?}"
        );
    }
    let family = check(statement("ALPHA(a) | a in [3,4] | a <= 2"), &options());
    assert!(
        matches!(family, Err(Error::NoInstance { .. })),
        "{family:?}"
    );
    let constant = best(statement("x <= c | x in [0,1] | x > 2"), "c", &options());
    assert!(
        matches!(constant, Err(Error::NoInstance { .. })),
        "{constant:?}"
    );
}

#[test]
fn a_claim_with_no_name_asks_for_the_contradiction() {
    all(
        Verdict::Proved,
        &[
            "1 <= 0 | p in (0,1) | h(p) >= 1",
            "1 <= 0 | | train_loss >= 2",
            "1 <= 0 | | TV > 1",
            "1 <= 0 | | TV >= 9/10 | KL <= 1/10",
            "1 <= 0 | | H(X) >= H(X,Y)+1",
        ],
    );
    assert_eq!(document("1 <= 0 | | TV > 1").get("met"), Some(&Value::Null));
    all(Verdict::Refuted, &["1 <= 0 | | TV >= 1"]);
}

#[test]
fn a_proof_with_hypotheses_comes_with_an_instance_that_meets_them() {
    for (row, slack) in [
        ("x*y <= 1 | x, y in (0,inf) | x+y == 2", "-abs(x+y-2)"),
        ("KL <= 2*TV | | RMAX <= 2", "2-RMAX"),
        ("KL >= 1/2 | | TV >= 1/2", "TV-1/2"),
        ("gap <= 1/2 | | train_loss >= 1/2", "train_loss-1/2"),
        ("I(X;Z) <= I(X;Y) | | X -> Y -> Z", "1e-9-I(X;Z|Y)"),
        (
            "x*y <= f(x)+1 | f in generators, x in (0,inf), y in R | conjugate(f)(y) <= 1",
            "1-conjugate(f)(y)",
        ),
    ] {
        let instance = document(row)["met"].to_string();
        let value = eval(slack, At::Json(&instance), &options()).unwrap();
        assert!(!value.lo().starts_with('-'), "{row}: {value} at {instance}");
    }
    assert_eq!(document("H2 <= KL").get("met"), None);
}

/// Each is true on small alphabets, or for few samples.
#[test]
fn large_instances_are_tried() {
    all(
        Verdict::Refuted,
        &[
            "H(P) <= log(4)",
            "H(P) <= 5",
            "I(X;Y) <= 3",
            "H(K(P)) <= log(5)",
            "sum(sqrt(p)) <= 4",
            "nodes(1) <= 6",
            "steps(1) <= 4",
            "gap <= shift(TV)+3/n",
            "mean(info(KL)) <= 2",
            "gap <= 5/sqrt(n)",
            "gap <= 1/2 | | n >= 30",
            "families(TV) <= 6",
            "sum(p*log(p)^2)-H(P)^2 <= 5",
            "KL(P^n||Q^n) <= 20*KL | n in N",
        ],
    );
    let outcome = decide("gap <= shift(TV)+3/n");
    let problem = outcome.witness().unwrap().problem().unwrap();
    let excess = eval("gap-shift(TV)-3/n", At::Problem(&problem), &options()).unwrap();
    assert!(excess.to_f64() > 0.0, "{excess}");
}

#[test]
fn a_tested_claim_says_how_large_its_instances_were() {
    let row = "H(P) <= 30";
    assert_eq!(document(row)["sizes"], json!({ "letters": 1024 }));
    assert!(decide(row).to_string().contains("letters = 1024"));
}

#[test]
fn alphabets_of_one_letter_test_nothing() {
    for row in [
        "TV(K(P^40),K(Q^40)) <= 0",
        "TV(Q,Ber(p)^40) <= 1/2 | p in [0,1]",
        "TV(Q,P^64) <= TV(P,Ber(1/2))",
    ] {
        let outcome = decide(row);
        assert_eq!(outcome.verdict(), Verdict::Unknown, "{outcome}");
        assert!(outcome.to_string().contains("65,536"), "{outcome}");
    }
}

#[test]
fn a_strict_claim_fails_where_its_irrational_sides_are_equal() {
    all(
        Verdict::Refuted,
        &[
            "log(125) < 3*log(5)",
            "sqrt(8) > 2*sqrt(2)",
            "log(x) < 2*log(2) | x in [1,4]",
            "KL < log(2) | | RMAX <= 2",
            "JS < log(2)",
        ],
    );
}

#[test]
fn the_best_constant_is_within_its_range() {
    for (row, lo, hi) in [
        ("KL >= c*TV^2 | c in (0,pi)", 2.0, 2.00001),
        ("KL >= c*TV^2 | | c <= 5", 2.0, 2.00001),
        ("KL >= c*TV^2 | c in (0,pi/2)", 1.570791, 1.570801),
        ("KL >= c*TV^2 | c in (0,1]", 1.0, 1.0),
        ("H2 <= c*KL | c in [1,inf)", 1.0, 1.0),
        ("H2 <= c*KL | c in (1,inf)", 1.0, 1.00001),
        ("H2 <= KL/c | c in (0,1/2]", 0.5, 0.5),
        ("2^c <= 1000 | c in N", 9.0, 10.0),
        ("1e13 <= c", 0.99999e13, 1.00001e13),
        ("x <= 1/2 | x in [0,1] | x <= c", 0.49999, 0.50001),
    ] {
        let found = best(statement(row), "c", &options()).unwrap();
        let ends = [found.enclosure().lo(), found.enclosure().hi()];
        let [lower, upper] = ends.map(|end| end.parse::<f64>().unwrap());
        assert!(
            found.verdict() == Verdict::Proved && lo <= lower && upper <= hi,
            "{found}"
        );
    }
}

#[test]
fn a_single_value_that_works_is_refuted_on_both_sides() {
    let found = best(statement("kl(0.1,q) <= 0 | q in (0,1)"), "q", &options()).unwrap();
    let ends = [&found, found.other_end().unwrap()];
    let is_above = ends.map(|end| end.refuted().unwrap().0.parse::<f64>().unwrap() > 0.1);
    assert_ne!(is_above[0], is_above[1], "{found}");
}

#[test]
fn a_claim_that_has_no_value_anywhere_is_not_proved() {
    all(
        Verdict::Unknown,
        &["1/I(X;Y|X) <= -1", "H(X)/I(X;Y) <= -1 | | I(X;Y) == 0"],
    );
    all(Verdict::Proved, &["H(X)/I(X;Y) >= 1"]);
}

#[test]
fn a_constant_is_refuted_only_if_every_value_is() {
    let verdict = |row| best(statement(row), "c", &options()).unwrap().verdict();
    assert_eq!(
        verdict("kl(1e-14,c) <= 1e-15 | c in (0,1)"),
        Verdict::Proved
    );
    // These hold only for c above e^100, and for c below e^-100.
    assert_eq!(verdict("log(c) >= 10*10 | c in (0,inf)"), Verdict::Unknown);
    assert_eq!(verdict("log(c) <= -10*10 | c in (0,1)"), Verdict::Unknown);
    // A value that leaves no instance does not work.
    assert_eq!(verdict("x <= 1/2 | x in [0,1] | x >= c"), Verdict::Unknown);
    for row in ["KL <= c*TV", "kl(1/2,c) <= -1 | c in (0,1)", "c^2-c+1 <= 0"] {
        assert_eq!(verdict(row), Verdict::Refuted, "{row}");
    }
}

#[test]
fn a_proved_claim_is_defined() {
    let row =
        "conjugate(f)(y)-conjugate(f)(y) >= 0 | f in generators, y in [2,3] | recession(f) <= 1";
    assert!(refusal(row).contains("`conjugate(f)(y)-conjugate(f)(y)` is undefined"));

    let ending = r#"{"rule":"subtract"},{"rule":"evident"}"#;
    let convexity = r#"{"rule":"pieces","joints":[]},{"rule":"differentiate"},{"rule":"evident"}"#;
    let of_kl = format!(r#"{{"rule":"combine","terms":[["u","KL"]]}},{convexity},{ending}"#);
    let of_recession = format!(r#"{{"rule":"combine","terms":[["u","recession(f)"]]}},{ending}"#);
    let of_family = format!(r#"{{"rule":"closed-forms"}},{ending}"#);
    // The same steps prove the first claim of each pair, and must not prove the second.
    for (steps, domain, [sound, unsound]) in [
        (
            of_kl,
            "",
            [
                "0*lambertw(exp(-KL)) <= KL",
                "0*lambertwm1(-exp(-KL)/3) <= KL",
            ],
        ),
        (
            of_recession,
            "f in generators",
            ["0 <= exp(recession(f))", "0 <= recession(f)-recession(f)"],
        ),
        (
            of_family,
            "",
            [
                "DF((x-1)^2)(Ber(1/2)||Ber(1/4)) >= 0",
                "DF(-(x-1)^2)(Ber(1/2)||Ber(1/4)) <= 0",
            ],
        ),
    ] {
        for (claim, is_valid) in [(sound, true), (unsound, false)] {
            let text =
                format!(r#"{{"format":1,"claim":"{claim}","for":"{domain}","steps":[{steps}]}}"#);
            let replay = recheck(&text, &options()).unwrap();
            assert_eq!(
                matches!(replay, Replay::Valid(_)),
                is_valid,
                "{claim}: {replay}"
            );
        }
    }
}

#[test]
fn a_sum_that_may_be_empty_may_be_zero() {
    let leaves_out = |claim| {
        let outcome = prove(claim, &options().steps(0)).unwrap();
        outcome.to_json(false).contains("undefined_pairs_left_out")
    };
    for claim in [
        "mean(1/updates(1+snr)) >= 0",
        "1/steps(1) >= 0",
        "1/loss_cgf(1) >= 0",
    ] {
        assert!(leaves_out(claim), "{claim}");
    }
    assert!(!leaves_out("mean(1/(1+updates(snr))) >= 0"));
}

/// Without one proof for each claim, the work doubles along the chain.
#[test]
fn a_cited_claim_is_proved_once() {
    let mut text = String::new();
    for index in 0..50usize {
        let earlier = (index.saturating_sub(2)..index).map(|other| format!("c{other}"));
        text += &format!(
            "[[claim]]\nid = 'c{index}'\nstatement = 'log(x) <= x-1+{index}'\nfor = 'x in (0,inf)'\n\
             using = {:?}\nexpected = 'proved'\n",
            Vec::from_iter(earlier)
        );
    }
    let (suite, brief) = (Suite::parse(&text).unwrap(), options().steps(300_000));
    for selection in [suite.clone(), suite.only("c49").unwrap()] {
        let report = selection.verify(&brief).unwrap();
        assert!(report.passed(), "{report}");
    }
}

/// On a countable alphabet, KL may be log 2 while χ² is infinite.
#[test]
fn only_a_weak_claim_with_continuous_operations_is_said_to_hold_on_every_space() {
    for (claim, carries_over) in [
        ("exp(-CHI2)+(exp(-KL)-1/2)^2 > 0", false),
        ("exp(-CHI2)+(exp(-KL)-1/2)^2 >= 0", true),
        ("kl(TV/2,1/2) >= 0", false),
        ("2^H2 >= 1", true),
    ] {
        let outcome = prove(claim, &options()).unwrap();
        assert_eq!(outcome.verdict(), Verdict::Proved, "{outcome}");
        assert_eq!(
            outcome.to_string().contains("every measurable space"),
            carries_over,
            "{outcome}"
        );
    }
}
