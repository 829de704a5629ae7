//! The report on a generator, against what is known of the classical ones.

use pinsker::{GeneratorReport, Options, Statement, Verdict, check, check_full};
use serde_json::{Value, json};

fn options() -> Options {
    Options::default().steps(2_000_000_000)
}

fn quick(generator: &str, domain: &str) -> GeneratorReport {
    check(Statement::new(generator).domain(domain), &options()).unwrap()
}

fn full(generator: &str, domain: &str) -> Value {
    let report = check_full(Statement::new(generator).domain(domain), &options());
    json_of(&report.unwrap())
}

fn json_of(report: &GeneratorReport) -> Value {
    serde_json::from_str(&report.to_json()).unwrap()
}

#[track_caller]
fn assert_encloses(number: &Value, value: f64) {
    let [lo, hi] = ["lo", "hi"].map(|end| number[end].as_str().unwrap().parse::<f64>().unwrap());
    let rounding = 1e-14 * value.abs().min(1e3);
    assert!(
        lo <= value + rounding && value - rounding <= hi && (lo == hi || hi - lo < 1e-5),
        "{number} for {value}"
    );
}

#[test]
fn sub_additivity_is_proved_where_the_criterion_holds_and_for_le_cam() {
    for (generator, domain) in [
        ("KL", ""),
        ("-log(x)", ""),
        ("H2", ""),
        ("(x-1)*log(x)", ""),
        ("JS(t)", "t in (0,1)"),
        ("ALPHA(a)", "a in [0,1]"),
        ("(x-1)^2/(x+1)", ""),
    ] {
        let report = quick(generator, domain);
        assert_eq!(report.subadditive().verdict(), Verdict::Proved, "{report}");
    }
}

#[test]
fn sub_additivity_is_refuted_with_every_seed() {
    for seed in 0..8 {
        for generator in ["TV", "abs(x-1)+(sqrt(x)-1)^2", "ALPHA(1.01)"] {
            let report = check(generator, &options().seed(seed)).unwrap();
            assert_eq!(report.subadditive().verdict(), Verdict::Refuted, "{report}");
        }
    }
}

#[test]
fn lemma_3_is_proved_or_has_a_witness_in_small_fractions() {
    for (generator, domain) in [
        ("x*log(x)", ""),
        ("x^2-1", ""),
        ("2-2*sqrt(x)", ""),
        ("ALPHA(a)", "a in [1,2]"),
    ] {
        let report = quick(generator, domain);
        assert_eq!(report.lemma3().verdict(), Verdict::Proved, "{report}");
    }
    // Le Cam's divergence is 1/4 there, and that for α = -1 is 1/3.
    for (generator, gap, denominator) in [("LC", "3/4", "2"), ("ALPHA(-1)", "4/9", "3")] {
        let lemma = &json_of(&quick(generator, ""))["lemma3"];
        assert_eq!(lemma["left"]["exact"], gap);
        let witness = lemma["witness"].to_string();
        let is_small = |rest: &str| rest.starts_with(&format!("{denominator}\""));
        assert!(witness.split('/').skip(1).all(is_small), "{witness}");
    }
}

#[test]
fn a_known_divergence_is_recognised() {
    for (generator, known) in [
        ("x*log(x)", json!("KL")),
        ("1-sqrt(x)", json!("1/2*H2")),
        ("3/x-3", json!("3*rev(CHI2)")),
        ("max(1-x,0)", json!("TV")),
        ("max(1-3*x,0)", json!("rev(EGAMMA(3))")),
        ("x^3-1", json!("6*ALPHA(3)")),
        ("x*log(x)-(x+9)*log((x+9)/10)", json!("10*JS(1/10)")),
        // It has the first three derivatives of χ² at 1.
        ("(x-1)^2+(x-1)^4", Value::Null),
    ] {
        assert_eq!(
            json_of(&quick(generator, ""))["known_as"],
            known,
            "{generator}"
        );
    }
}

/// For f = (x-1) log x, the slope is y at x = 1/W(e^(1-y)). So f*(1) is 1/Ω - 1 + Ω, with Ω = W(1).
#[test]
fn a_conjugate_with_no_closed_form_has_certified_values() {
    let omega = 0.567_143_290_409_783_8;
    let values = &json_of(&quick("(x-1)*log(x)", ""))["conjugate"]["values"];
    assert_eq!(values[2]["y"], "1");
    assert_encloses(&values[2]["value"], 1.0 / omega - 1.0 + omega);
}

/// These are in Topsøe (2000), and in Sason and Verdú (2016).
#[test]
fn the_best_constants_against_the_usual_divergences() {
    let (log2, inf) = (2f64.ln(), f64::INFINITY);
    for (generator, rows) in [
        (
            "JS",
            &[
                ("TV", 0.0, log2),
                ("H2", log2 / 2.0, 0.5),
                ("KL", 0.0, log2 / 2.0),
            ][..],
        ),
        (
            "x*log(x)",
            &[
                ("H2", 1.0, inf),
                ("KL", 1.0, 1.0),
                ("RKL", 0.0, inf),
                ("CHI2", 0.0, 1.0),
            ],
        ),
        (
            "TV",
            &[("TV", 1.0, 1.0), ("H2", 0.5, inf), ("KL", 0.0, inf)],
        ),
        // (x-2)/(x-1)² is greatest at x = 3.
        ("EGAMMA(2)", &[("CHI2", 0.0, 0.25), ("H2", 0.0, 2.0)]),
    ] {
        let comparisons = &full(generator, "")["comparisons"];
        for (name, lower, upper) in rows {
            assert_encloses(&comparisons[name]["lower"], *lower);
            assert_encloses(&comparisons[name]["upper"], *upper);
        }
    }
}

/// The least χ² is 4v² up to v = 1/2, and v/(1-v) beyond.
#[test]
fn the_least_divergence_at_each_total_variation() {
    let report = full("CHI2", "");
    for (row, least) in [0.04, 0.36, 1.0, 7.0 / 3.0, 9.0].into_iter().enumerate() {
        assert_encloses(&report["least_at_tv"][row]["best"], least);
    }
    // A symmetric divergence is least at a pair of mirror images.
    assert_eq!(report["bound_in_tv"]["sharp"], false);
    assert_eq!(full("H2", "")["bound_in_tv"]["sharp"], true);
}

#[track_caller]
fn assert_ranges(ranges: &Value, property: &str, expected: &[[f64; 2]]) {
    let found = ranges[property].as_array().unwrap();
    let mut undecided = ranges["undecided"].as_array().unwrap().iter();
    assert!(
        found.len() == expected.len() && undecided.all(|part| part["property"] != property),
        "{ranges}"
    );
    for (span, [from, to]) in found.iter().zip(expected) {
        assert_encloses(&span["from"], *from);
        assert_encloses(&span["to"], *to);
    }
}

#[test]
fn the_ranges_of_the_alpha_family() {
    let report = full("(x^a-a*x+a-1)/(a*(a-1))", "a in [-5,5]");
    assert_eq!(report["left_out_at_zeros_of"], json!(["a*(a-1)"]));
    assert_ranges(&report["ranges"], "convex", &[[-5.0, 5.0]]);
    assert_ranges(&report["ranges"], "condition34", &[[-1.0, 2.0]]);
    assert_ranges(&report["ranges"], "subadditive", &[[0.0, 1.0]]);
    // Swapping the laws turns a into 1 - a, and keeps the constant.
    let constants = report["pinsker_constants"].as_array().unwrap();
    let of = |a: &str| &constants.iter().find(|row| row["member"] == a).unwrap()["best"];
    let at_three: f64 = of("3")["lo"].as_str().unwrap().parse().unwrap();
    let at_minus_two: f64 = of("-2")["lo"].as_str().unwrap().parse().unwrap();
    assert!(at_three < 2.0 && (at_three - at_minus_two).abs() < 1e-5);
}

#[test]
fn ranges_may_be_several_or_have_irrational_ends() {
    // f'' is a(a-1) x^(a-2).
    let ranges = &full("x^a-1", "a in [-3,3]")["ranges"];
    assert_ranges(ranges, "convex", &[[-3.0, 0.0], [1.0, 3.0]]);
    let ranges = &full("(2-a^2)*(x-1)^2", "a in [0,3]")["ranges"];
    assert_ranges(ranges, "convex", &[[0.0, 2f64.sqrt()]]);
}
