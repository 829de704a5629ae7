//! A certificate says what the kernel saw, and the stored certificates use every rule.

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

/// Each link cites Pinsker's inequality, which stands once.
fn with_shared_lemma() -> Value {
    let claim = "TV(K(P),R)+TV(K(Q),R) <= sqrt(KL(K(P)||R)/2)+sqrt(KL(K(Q)||R)/2)";
    let outcome = prove(claim, &Options::default().steps(60_000_000)).unwrap();
    serde_json::from_str(&outcome.certificate().unwrap().to_json()).unwrap()
}

#[test]
fn a_lemma_stands_once_in_format_3() {
    let mut certificate = with_shared_lemma();
    let steps = certificate["steps"].as_array().unwrap();
    let uses = steps.iter().filter(|step| step["rule"] == "invoke");
    let lemmas = Vec::from_iter(uses.map(|step| &step["premises"][0]));
    assert!(lemmas.len() == 2 && lemmas[0] == lemmas[1], "{certificate}");
    assert!(matches!(replay(&certificate.to_string()), Replay::Valid(_)));

    certificate["format"] = 2.into();
    let refused = replay(&certificate.to_string()).to_string();
    assert!(refused.contains("used twice"), "{refused}");
}

#[test]
fn a_step_cannot_rest_on_itself() {
    let mut certificate = by_hand();
    certificate["format"] = 3.into();
    certificate["steps"][2]["premises"] = json!([7]);
    let refused = replay(&certificate.to_string()).to_string();
    assert!(refused.contains("rest on themselves"), "{refused}");
}

#[test]
fn the_goal_of_a_retired_rule_is_proved_again() {
    let stored = |format: u64, claim: &str| {
        let step = json!({ "id": 1, "shows": claim, "rule": "laws" });
        json!({ "format": format, "claim": claim, "plain": { "claim": claim }, "steps": [step] })
    };
    let replayed = replay(&stored(2, "TV(P||R) <= TV+TV(Q||R)").to_string());
    assert!(matches!(replayed, Replay::Valid(_)), "{replayed}");
    assert!(replayed.to_string().contains("proved again"), "{replayed}");
    assert!(replayed.to_json().contains(r#""proved_again": true"#));

    for (certificate, reason) in [
        (
            stored(2, "TV(P||R) <= TV"),
            "no other proof of its goal was found",
        ),
        (
            stored(3, "TV(P||R) <= TV"),
            "no other proof of its goal was found",
        ),
    ] {
        let refused = replay(&certificate.to_string());
        assert!(
            matches!(&refused, Replay::Invalid(found) if found.contains(reason)),
            "{refused}"
        );
    }
}

#[test]
fn a_proof_of_a_claim_with_no_value_is_invalid() {
    let certificate = json!({
        "format": 1, "claim": "sum(x: log(0*P(x))) <= 0", "for": "P in laws(X)", "steps": [{ "rule": "expand" }],
    });
    let refused = replay(&certificate.to_string());
    assert!(
        matches!(&refused, Replay::Invalid(found) if found.contains("no instance")),
        "{refused}"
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
