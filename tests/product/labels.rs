//! Every verdict on the paper says whose claim it is about, and how much of the result that claim
//! states.

use std::collections::HashMap;
use std::sync::LazyLock;

use pinsker::{Checked, Options, Origin, Report, Suite, Verdict};
use serde_json::{Value, json};

const CLAIMS: &str = r#"
claim = [
  { id = "error", origin = "paper", scope = "instance", statement = "2 < 1", expected = "refuted" },
  { id = "again", origin = "paper", scope = "instance", same_as = "error", statement = "2 < 1", expected = "refuted" },
  { id = "probe", origin = "control", scope = "full", statement = "3 < 1", expected = "refuted" },
  { id = "piece", origin = "correction", scope = "step", statement = "0 < 1", expected = "proved" },
  { id = "plain", statement = "0 < 2", expected = "proved" },
]"#;

/// The paper's claims with their labels. No work is allowed, so most are not decided.
static LISTED: LazyLock<Report> =
    LazyLock::new(|| Suite::paper().verify(&Options::default().steps(0)).unwrap());

#[test]
fn every_claim_of_the_paper_is_labelled_and_no_repeat_is_hidden() {
    let report = &*LISTED;
    let document: Value = serde_json::from_str(&report.to_json()).unwrap();
    let mut first_with = HashMap::new();
    for claim in document["claims"].as_array().unwrap() {
        assert!(
            claim["origin"].is_string() && claim["scope"].is_string(),
            "{claim}"
        );
        let statement = ["claim", "for", "given", "let"].map(|key| claim[key].to_string());
        let first = first_with.entry(statement).or_insert(&claim["id"]);
        let expected = if **first == claim["id"] {
            &Value::Null
        } else {
            *first
        };
        assert_eq!(claim["same_as"], *expected, "{claim}");
    }
    let chi2 = report
        .claims()
        .iter()
        .find(|checked| checked.id() == "lemma-4/chi2")
        .unwrap();
    assert_eq!(chi2.origin(), Some(Origin::Control));
}

#[test]
fn few_claims_are_only_tested() {
    let is_tested = |checked: &&Checked| checked.expected() == Verdict::Tested;
    assert!(LISTED.claims().iter().filter(is_tested).count() <= 2);
}

/// The suite `paper` checks that each claim has the verdict that it expects.
#[test]
fn every_repair_in_the_errata_is_a_proved_claim() {
    let report = &*LISTED;
    let claim = |id: &str| {
        let found = report.claims().iter().find(|checked| checked.id() == id);
        found.unwrap_or_else(|| panic!("no claim has the id {id}"))
    };
    let ids = |cell: &'static str| Vec::from_iter(cell.split('`').skip(1).step_by(2));

    let (mut repairs, mut controls) = (0, 0);
    let rows = include_str!("../../docs/errata.md").lines();
    for row in rows.filter(|line| line.starts_with("| `")) {
        match Vec::from_iter(row.split(" | "))[..] {
            [_, _, _, correction, _] => {
                assert!(!ids(correction).is_empty(), "{row}");
                for id in ids(correction) {
                    assert_eq!(claim(id).expected(), Verdict::Proved, "{id}");
                }
                repairs += 1;
            }
            [control, _, _] => {
                assert_eq!(claim(ids(control)[0]).origin(), Some(Origin::Control));
                controls += 1;
            }
            _ => panic!("{row}"),
        }
    }
    assert_eq!((repairs, controls), (18, 5));
}

#[test]
fn labels_are_shown_beside_each_verdict_and_counted_apart() {
    let report = Suite::parse(CLAIMS)
        .unwrap()
        .verify(&Options::default())
        .unwrap();
    let counts = &serde_json::from_str::<Value>(&report.to_json()).unwrap()["counts"];
    let count = |origin: Value, scope: Value, proved, refuted| json!({ "origin": origin, "scope": scope, "proved": proved, "refuted": refuted, "tested": 0, "unknown": 0 });
    let expected = [
        count(Value::Null, Value::Null, 1, 0),
        count("paper".into(), "instance".into(), 0, 1),
        count("correction".into(), "step".into(), 1, 0),
        count("control".into(), "full".into(), 0, 1),
    ];
    assert_eq!(*counts, json!(expected));

    let text = report.to_string();
    assert!(
        text.contains("refuted  probe  [control, full] 3 < 1")
            && text.contains("proved   plain  0 < 2"),
        "{text}"
    );
    assert!(
        text.contains("[paper, instance, same as error]") && !text.contains("3 refuted"),
        "{text}"
    );
    assert!(report.to_latex().contains("proved (correction, step)"));
    let page = report.to_html(&[]);
    let start = page.find("id=\"faults\"").unwrap();
    let faults = &page[start..page.find("id=\"claims\"").unwrap()];
    assert_eq!(faults.matches("<li>").count(), 1, "{faults}");
    assert!(faults.contains("#claim-error") && !faults.contains("#claim-probe"));
    assert!(
        page.contains("<span class=\"label\">correction</span> <span class=\"label\">step</span>")
    );
}

#[test]
fn a_wrong_label_is_an_error() {
    for (old, new, cause) in [
        ("\"step\"", "\"most\"", "unknown variant `most`"),
        ("\"control\"", "\"mine\"", "unknown variant `mine`"),
        (
            "same_as = \"error\"",
            "same_as = \"probe\"",
            "same statement",
        ),
        (
            "same_as = \"error\"",
            "same_as = \"again\"",
            "no `same_as` of its own",
        ),
    ] {
        let error = Suite::parse(&CLAIMS.replace(old, new))
            .unwrap_err()
            .to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_claim_with_no_title_shows_how_it_was_read() {
    let claim = |id: u32| {
        format!("[[claim]]\nid = 'c{id}'\nstatement = 'ln 2 < {id}'\nexpected = 'proved'\n")
    };
    let suite = pinsker::Suite::parse(&(1..6).map(claim).collect::<String>()).unwrap();
    let report = suite
        .verify(&pinsker::Options::default())
        .unwrap()
        .to_string();
    assert!(
        report.contains("ln 2 < 5 (read as: log(2) < 5)"),
        "{report}"
    );
}

/// `gap` is also a built-in name, and `QMIN` is about P and Q.
#[test]
fn a_shared_name_is_found_however_it_is_written() {
    for (head, claim, expected) in [
        ("let = 'gap=5'", "2gap <= 2", "refuted"),
        ("let = 'gap=5'", "gap² <= 1", "refuted"),
        ("for = 'lambda in [0,1]'", "λ² <= λ", "proved"),
        ("for = 'P, Q in laws(Bit)'", "QMIN*0+sum(1) <= 2", "proved"),
    ] {
        let text =
            format!("{head}\n[[claim]]\nid = 'a'\nstatement = '{claim}'\nexpected = '{expected}'");
        let report = Suite::parse(&text)
            .unwrap()
            .verify(&Options::default())
            .unwrap();
        assert!(report.passed(), "{report}");
    }
}
