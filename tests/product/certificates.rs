//! Format 2 says what the kernel saw, and the stored certificates use every rule.

use std::collections::BTreeSet;
use std::path::Path;

use pinsker::{Options, Replay, Statement, prove, recheck};
use serde_json::{Value, json};

/// It proves x^2 >= x-1/4 on [0,1], and was written by hand.
fn by_hand() -> Value {
    let (claim, domain) = ("x^2 >= x-1/4", "x in [0,1]");
    json!({
        "format": 2, "claim": "x² ≥ x − c", "for": "0 <= x <= 1", "let": ["c=1/4"],
        "plain": { "claim": claim, "for": domain },
        "steps": [
            { "id": 10, "shows": claim, "for": domain, "rule": "subtract", "premises": [7] },
            { "id": 3, "shows": "1/4 >= 0", "for": domain, "rule": "evident", "by": ["summands"] },
            { "id": 7, "shows": "x^2+1/4-x >= 0", "for": domain, "rule": "factor", "factor": "2*x-1", "power": 2,
              "premises": [3] },
        ],
    })
}

fn replay(certificate: &str) -> Replay {
    recheck(certificate, &Options::default().steps(u64::MAX)).unwrap()
}

#[test]
fn steps_are_found_by_their_ids() {
    let replayed = replay(&by_hand().to_string());
    assert!(matches!(replayed, Replay::Valid(_)), "{replayed}");
}

#[test]
fn a_certificate_that_misstates_anything_is_invalid() {
    for (pointer, value, reason) in [
        ("/claim", json!("x^2 >= x"), "plain form is not"),
        ("/let/0", json!("c=0"), "plain form is not"),
        ("/plain/for", json!("x in [0,2]"), "plain form is not"),
        ("/plain/claim", json!("x² >= x-1/4"), "plain form is not"),
        ("/plain", Value::Null, "`plain`"),
        ("/format", json!(1), "unknown field `plain`"),
        (
            "/steps/2/shows",
            json!("x^2-x >= 0"),
            "step 7: its conclusion",
        ),
        ("/steps/2/shows", json!(10), "step 7: its conclusion"),
        (
            "/steps/2/for",
            json!("x in (-inf,inf)"),
            "step 7: its domain",
        ),
        (
            "/steps/2/premises",
            json!([]),
            "needs 1 premises, and it names 0",
        ),
        (
            "/steps/2/premises",
            json!([7]),
            "step 7 is missing, or used twice",
        ),
        (
            "/steps/2/factor",
            json!("2x-1"),
            "step 7: expected an operator",
        ),
        ("/steps/1/id", json!(7), "two steps have the id 7"),
        ("/steps/1/by", json!([]), "step 3: the step has no evidence"),
        ("/steps/1/by", json!(["magic"]), "unknown variant `magic`"),
    ] {
        let mut certificate = by_hand();
        *certificate.pointer_mut(pointer).unwrap() = value;
        let replayed = replay(&certificate.to_string());
        assert!(
            matches!(&replayed, Replay::Invalid(found) if found.contains(reason)),
            "{pointer}: {replayed}"
        );
    }
    let mut certificate = by_hand();
    let spare = json!({ "id": 4, "shows": "0 > 1", "rule": "evident", "by": ["fact"] });
    certificate["steps"].as_array_mut().unwrap().push(spare);
    assert!(
        replay(&certificate.to_string())
            .to_string()
            .contains("step 4 is a premise of no step")
    );
}

#[test]
fn format_1_may_have_informal_notation_in_its_steps() {
    let certificate = json!({
        "format": 1, "claim": "x^2 >= x-1/4", "for": "x in [0,inf)",
        "steps": [
            { "rule": "subtract" }, { "rule": "split", "var": "x", "ranges": ["[0,∞)"] },
            { "rule": "factor", "factor": "2x − 1", "power": 2 }, { "rule": "evident" },
        ],
    });
    let replayed = replay(&certificate.to_string());
    assert!(matches!(replayed, Replay::Valid(_)), "{replayed}");
}

#[test]
fn a_long_conclusion_is_written_once() {
    let terms: Vec<String> = (2..22).map(|k| format!("exp(-x^{k}/{k})")).collect();
    let statement = Statement::new(format!("{}+2*x >= 19.6", terms.join("+"))).domain("x in [0,1]");
    let text = prove(statement, &Options::default().steps(50_000_000))
        .unwrap()
        .certificate()
        .unwrap()
        .to_json();
    assert!(
        text.contains(r#""shows":2,"#) && matches!(replay(&text), Replay::Valid(_)),
        "{text}"
    );
}

/// The rules and the kinds of evidence are those that an unknown one is told it could have been.
#[test]
fn every_rule_and_every_kind_of_evidence_is_in_a_stored_certificate() {
    let folders = ["proofs/certificates", "tests/rules"]
        .map(|name| Path::new(env!("CARGO_MANIFEST_DIR")).join(name));
    let mut used = BTreeSet::new();
    for entry in folders
        .iter()
        .flat_map(|folder| std::fs::read_dir(folder).unwrap())
    {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        let Replay::Valid(outcome) = replay(&text) else {
            panic!("{text}\n{}", replay(&text))
        };
        used.extend(outcome.steps().into_iter().map(|step| step.rule));
        let certificate: Value = serde_json::from_str(&text).unwrap();
        let evidence = certificate["steps"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|step| step["by"].as_array());
        used.extend(evidence.flatten().filter_map(|piece| match piece {
            Value::Object(fields) => fields.keys().next().cloned(),
            word => word.as_str().map(String::from),
        }));
    }
    for pointer in ["/steps/1/rule", "/steps/1/by/0"] {
        let mut certificate = by_hand();
        *certificate.pointer_mut(pointer).unwrap() = json!("magic");
        let reason = replay(&certificate.to_string()).to_string();
        let known: Vec<&str> = reason
            .split_once("expected one of")
            .unwrap()
            .1
            .split('`')
            .skip(1)
            .step_by(2)
            .collect();
        let unused: Vec<&&str> = known.iter().filter(|name| !used.contains(**name)).collect();
        assert!(
            known.len() >= 7 && unused.is_empty(),
            "{unused:?} of {known:?}"
        );
    }
}
