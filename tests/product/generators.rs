//! The report on a generator, against what is known of the classical ones.

use pinsker::{
    At, Expression, GeneratorReport, Options, Statement, Verdict, check, check_full, prove,
};
use serde_json::{Value, json};

use crate::common::assert_compiles;

const PERIMETER: &str = "2*(sqrt(1+x^2)-(1+x)/sqrt(2))";
const MARTON: &str = "max(1-x,0)^2";
const MATUSITA: &str = "abs(1-x^(1/3))^3";
const F_GAN: &str = "x*log(x)-(x+1)*log(x+1)";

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

/// The value of a formula of the report, with a number for its variable.
fn value_of(formula: &Value, variable: &str, at: &str) -> f64 {
    let text = formula
        .as_str()
        .unwrap()
        .replace(variable, &format!("({at})"));
    let (_, number) = Expression::evaluated(&text, &[""; 0], At::Nothing, &options()).unwrap();
    number.to_f64()
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-12, "{found} for {expected}");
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

#[test]
fn the_pinsker_constant_has_a_closed_form_wherever_its_pairs_do() {
    for (generator, constant) in [
        // On disjoint laws, it is f(0+) + f'(inf).
        (PERIMETER, 4.0 - 2.0 * 2f64.sqrt()),
        // Near equal laws, it is the least 1/q + 4/(1-q).
        ("max(x-1,0)^2+4*max(1-x,0)^2", 9.0),
        // For P = (1,0) it is the least 2/v + 1/(v(1-v)).
        ("abs(x-1)+(x-1)^2", 4.0 + 2.0 * 3f64.sqrt()),
    ] {
        let found = &json_of(&quick(generator, ""))["pinsker_constant"];
        assert_encloses(found, constant);
        assert_near(value_of(&found["formula"], "TV", "0"), constant);
    }
    // Here the best pair is at a root of a cubic.
    let enclosed = &json_of(&quick("abs(x-1)^(3/2)", ""))["pinsker_constant"];
    assert!(enclosed["lo"].is_string() && enclosed["formula"].is_null());
}

#[test]
fn the_conjugate_is_found_piece_by_piece() {
    let root_2 = 2f64.sqrt();
    for (generator, y, value) in [
        // The maximisers are 1/2; 1/2 and 2; 3/4, the kink and 2; the kink at 2; and 1/8.
        (MARTON, "-1", -0.75),
        ("abs(x-1)^3", "-3/4", -0.5),
        ("abs(x-1)^3", "3", 5.0),
        ("abs(x-1)+(x-1)^2", "-3/2", -1.4375),
        ("abs(x-1)+(x-1)^2", "1/2", 0.5),
        ("abs(x-1)+(x-1)^2", "3", 4.0),
        ("max(x-1,2*x-3,1-x)", "3/2", 2.0),
        (MATUSITA, "-1", -0.25),
        // It is √2 - √(4 - (y+√2)²).
        (PERIMETER, "-1", root_2 - (1.0 + 2.0 * root_2).sqrt()),
    ] {
        let formula = &json_of(&quick(generator, ""))["conjugate"]["formula"];
        assert_near(value_of(formula, "y", y), value);
    }
}

#[test]
fn the_bound_in_tv_is_the_least_divergence_where_it_is_attained() {
    // Q = (0,1) leaves one letter, with the ratio 1 - v.
    let marton = &full(MARTON, "")["bound_in_tv"];
    assert_eq!(
        (&marton["formula"], &marton["sharp"]),
        (&json!("TV^2"), &json!(true))
    );

    // The best Q is (1/2,1/2) while P can be (1/2+v, 1/2-v). Then P is (1,0).
    let vajda = full("abs(x-1)^3", "");
    let (first, second) = (&vajda["bound_in_tv"], &vajda["bounds_in_tv"][1]);
    assert_eq!(
        (&first["formula"], &first["sharp"]),
        (&json!("8*TV^3"), &json!(false))
    );
    assert_eq!(
        [&first["attained"]["to"], &second["attained"]["from"]],
        ["1/2"; 2]
    );
    assert_near(value_of(&second["formula"], "TV", "3/4"), 7.5);

    // The mirrored pair at v = 7/9 has the masses 8/9 and 1/9.
    let matusita = &full(MATUSITA, "")["bound_in_tv"];
    assert_eq!(matusita["sharp"], true);
    assert_near(value_of(&matusita["formula"], "TV", "7/9"), 2.0 / 9.0);

    // The least KL has no closed form, so no bound may be called attained.
    let kl = full("KL", "");
    assert!(
        kl["bounds_in_tv"]
            .as_array()
            .unwrap()
            .iter()
            .all(|bound| bound["attained"].is_null())
    );
    assert!(kl["least_at_tv"][2]["best"]["formula"].is_null());
}

#[test]
fn the_triangle_inequality_is_derived_from_the_criterion() {
    for divergence in [
        "JS",
        "DF(2*(sqrt(1+x^2)-(1+x)/sqrt(2)))",
        // This generator is symmetric only up to a multiple of x - 1.
        "DF(x*log(x)-(x+1)*log((x+1)/2)+3*(x-1))",
        // Matusita, and Arimoto, whose radical factors in one variable and not in two.
        "DF(abs(1-x^(3/4))^(4/3))",
        "DF((1+x^(3/2))^(2/3)-2^(-1/3)*(1+x))",
    ] {
        let [direct, first, second] =
            ["P||R", "P||Q", "Q||R"].map(|laws| format!("sqrt({divergence}({laws}))"));
        let outcome = prove(format!("{direct} <= {first}+{second}"), &options()).unwrap();
        assert_eq!(outcome.verdict(), Verdict::Proved, "{outcome}");
        assert!(outcome.trusted().is_empty());
    }
}

#[test]
fn a_metric_is_symmetric_and_separates_laws() {
    for (generator, symmetric, metric) in [
        ("LC", "proved", "proved"),
        ("(x-1)*log(x)", "proved", "refuted"),
        // Its root meets the triangle inequality.
        (MARTON, "refuted", "refuted"),
        // It is 0 on distinct laws that are near each other.
        ("max(x-2,0)+max(1-2*x,0)", "proved", "refuted"),
        ("x-1", "proved", "not-applicable"),
    ] {
        let report = full(generator, "");
        let verdicts = ["symmetric", "metric"].map(|key| &report[key]["verdict"]);
        assert_eq!(verdicts, [symmetric, metric], "{generator}");
        assert_eq!(report["metric"]["witness"].is_object(), metric == "refuted");
    }
}

/// The generator has f''(1) = 0 for k > 2, and no f''(1) for k < 2.
#[test]
fn the_ranges_of_a_power_with_a_kink() {
    let report = full("abs(x-1)^k", "k in [3/2,4]");
    assert_eq!(report["convex"]["verdict"], "proved");
    assert_ranges(&report["ranges"], "convex", &[[1.5, 4.0]]);
    assert_ranges(&report["ranges"], "condition34", &[[2.0, 2.0]]);
    for member in report["pinsker_constants"].as_array().unwrap() {
        assert!(
            !member["best"]["lo"].as_str().unwrap().starts_with('-'),
            "{member}"
        );
    }
}

#[test]
fn a_function_that_is_not_0_at_1_has_a_second_report() {
    let report = quick(F_GAN, "");
    assert_eq!(report.condition34().verdict(), Verdict::NotApplicable);
    assert!(report.to_string().contains("add 2*log(2) to f"), "{report}");
    let shifted = &json_of(&report)["shifted"];
    assert_eq!(
        [&shifted["added"], &shifted["known_as"]],
        ["2*log(2)", "2*JS"]
    );

    let family = json_of(&quick("x^2+a", "a in [0,1]"));
    assert_near(value_of(&family["shifted"]["added"], "a", "1/2"), -1.5);
    assert_eq!(family["shifted"]["condition34"]["verdict"], "proved");
    assert!(quick("KL", "").shifted().is_none());
}

#[test]
fn the_proposition_states_nothing_that_is_only_tested() {
    let report = check_full("(x-1)*log(x)", &options()).unwrap();
    assert_eq!(report.lemma3().verdict(), Verdict::Tested);
    let latex = report.to_latex();
    let (proposition, remark) = latex.split_once(r"\end{proposition}").unwrap();
    assert!(!proposition.contains("Q_W") && remark.contains("Q_W") && remark.contains("tested"));
    assert!(
        proposition.contains(r"D_f \ge 4\,\mathrm{TV}^{2}"),
        "{latex}"
    );
    assert!(
        proposition.contains("fails the triangle inequality"),
        "{latex}"
    );
    assert!(!latex.contains(r"\begin{proof}"));
}

#[test]
#[ignore = "needs pdflatex; `make test-latex` installs it and runs this"]
fn the_proposition_compiles_for_generators_from_the_literature() {
    let mut propositions = Vec::new();
    for (generator, domain) in [
        // Jeffreys, the symmetric χ², Vajda, Taneja, Puri and Vincze, Lin, and the hockey stick.
        ("(x-1)*log(x)", ""),
        ("(x-1)^2*(x+1)/x", ""),
        ("abs(x-1)^3", ""),
        ("(x+1)/2*log((x+1)/(2*sqrt(x)))", ""),
        ("abs(x-1)^3/(2*(x+1)^2)", ""),
        ("x*log(2*x/(x+1))", ""),
        ("max(x-2,0)", ""),
        (PERIMETER, ""),
        (MARTON, ""),
        (MATUSITA, ""),
        (F_GAN, ""),
        ("x^θ_1", "θ_1 in [-1,3]"),
        ("log(x)", ""),
    ] {
        let report = check_full(Statement::new(generator).domain(domain), &options()).unwrap();
        let latex = report.latex_explanation(&options());
        for environment in ["proposition", "proof"] {
            let count = latex.matches(&format!("\\begin{{{environment}}}")).count();
            assert_eq!(count, 1, "{latex}");
        }
        propositions.push(latex);
    }
    assert_compiles("propositions", &propositions.join("\n\n"));
}
