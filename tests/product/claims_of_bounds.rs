//! Each row of a table of bounds names a proved claim, and has the value of that claim's formula.

use pinsker::{
    At, Bound, Bounds, Problem, Sampling, Schedule, Sgld, Suite, Verdict, eval, gaussian_bounds,
    problem_bounds, shift_bounds,
};

use crate::common::options;

const PROBLEM: &str = "n = 2\ntrain = [0.5, 0.3, 0.2]\ntest = [0.2, 0.3, 0.5]\n\
                       loss = [[0, 0.5, 0.75], [1, 0.25, 0]]\nalgorithm = { gibbs = 3 }\n";

/// The divergence of each row that is a case of a claim about every generator.
const GENERATORS: [(&str, &str); 7] = [
    ("reverse-kl", "RKL"),
    ("kl", "KL"),
    ("chi2", "CHI2"),
    ("hellinger", "H2"),
    ("js", "JS"),
    ("le-cam", "LC"),
    ("alpha-3/2", "ALPHA(3/2)"),
];

/// The two sides of the row's claim. `paper.rs` has it proved.
fn sides(row: &Bound) -> [String; 2] {
    let id = row
        .claim()
        .unwrap_or_else(|| panic!("`{}` names no claim", row.name()));
    let report = Suite::paper()
        .only(id)
        .unwrap()
        .verify(&options().steps(1))
        .unwrap();
    let checked = &report.claims()[0];
    assert_eq!(checked.expected(), Verdict::Proved, "{id}");
    let (smaller, larger) = checked
        .outcome()
        .statement()
        .claim
        .split_once(" <= ")
        .unwrap();
    [smaller, larger].map(str::to_owned)
}

/// With a value for each of these names.
fn put(formula: &str, values: &[(&str, &str)]) -> String {
    let value = |word: &str| {
        values
            .iter()
            .find(|(name, _)| *name == word)
            .map_or(word.into(), |(_, value)| format!("({value})"))
    };
    let is_symbol = |c: char| !c.is_alphanumeric() && c != '_';
    let pieces = formula.split_inclusive(is_symbol).map(|piece| {
        let word = piece.trim_end_matches(is_symbol);
        value(word) + &piece[word.len()..]
    });
    pieces.collect()
}

fn number(formula: &str, at: At) -> f64 {
    eval(formula, at, &options())
        .unwrap_or_else(|error| panic!("{formula}: {error}"))
        .to_f64()
}

#[track_caller]
fn assert_is(row: &Bound, expected: f64, tolerance: f64) {
    let value = row.value().unwrap().to_f64();
    assert!(
        (value - expected).abs() <= tolerance,
        "`{}` is {value}, not {expected}",
        row.name()
    );
}

/// The claim's bound, with what the row puts for its variables. `pair` is the name of its two laws.
fn formula(row: &Bound, pair: fn(&str) -> String) -> String {
    let (name, [smaller, larger]) = (row.name(), sides(row));
    let divergence = GENERATORS
        .iter()
        .find(|(key, _)| name.contains(key))
        .map_or("", |(_, divergence)| divergence);
    let larger = larger
        .replace("DF(f)", divergence)
        .replace("f2(f)", &format!("f2({divergence})"));
    match name {
        "kl-sub-gamma" => pair(&put(
            &larger,
            &[("v", "loss_var"), ("c", "loss_drop/3"), ("k", "KL")],
        )),
        // Jeffreys' divergence is at least 4 TV².
        "f" | "icimi-f" => larger
            .replace("cond_info(TV)", "cond_info(sqrt((KL+RKL)/4))")
            .replace("joint(TV)", "joint(sqrt((KL+RKL)/4))"),
        _ if smaller == "gap-pp_gap" => format!("shift(TV)+{larger}"),
        _ => put(&larger, &[("a", "3/2")]),
    }
}

#[test]
fn on_a_problem() {
    for prior in ["", "prior = [0.4, 0.6]"] {
        let problem = Problem::parse(&format!("{PROBLEM}{prior}")).unwrap();
        let bounds = problem_bounds(&problem, Some("(x-1)*log(x)"), &options()).unwrap();
        let at = At::Problem(&problem);
        for row in bounds.bounds().iter().filter(|row| row.value().is_some()) {
            let formula = formula(row, |inner| format!("mean(joint({inner}))"));
            match row.name() {
                // These are the least values over η, and have a test of their own.
                "interpolated" | "interpolated-kl" => {
                    assert_eq!(row.claim(), Some("theorem-1/corrected"))
                }
                // (33) weakens (32).
                "chi2-chain" | "chi2-chain-prior" => {
                    let formula = if prior.is_empty() {
                        formula.replace("prior", "joint")
                    } else {
                        formula
                    };
                    assert!(row.value().unwrap().to_f64() >= number(&formula, at));
                }
                _ => assert_is(row, number(&formula, at), 1e-12),
            }
        }
        for row in bounds.pp_bounds() {
            let formula = match row.name() {
                "f" => sides(row)[1].replace("TV", "sqrt((KL+RKL)/4)"),
                _ => formula(row, |inner| format!("shift({inner})")),
            };
            assert_is(row, number(&formula, at), 1e-12);
        }
    }
}

/// Here the best η is (1/4, 3/4, 0), for either bound. It is at distance 1/4 from ν.
#[test]
fn between_the_two_laws() {
    let text = "n = 1\ntrain = [0, 0.75, 0.25]\ntest = [0.5, 0.5, 0]\nloss = [[1, 0.75, 0]]\nalgorithm = 'erm'";
    let bounds = problem_bounds(&Problem::parse(text).unwrap(), None, &options()).unwrap();
    // The variance of the loss under μ is 1/64, and so is Hoeffding's σ².
    for (name, divergence, psi, t) in [
        ("interpolated", "1/4", "t^2/256", "8"),
        (
            "interpolated-kl",
            "kl(1/4,1/2)",
            "t^2/128",
            "sqrt(128*kl(1/4,1/2))",
        ),
    ] {
        let row = bounds
            .bounds()
            .iter()
            .find(|row| row.name() == name)
            .unwrap();
        let formula = put(
            &sides(row)[1].replace("DF(f)", divergence),
            &[("w", "1/4"), ("psi", psi)],
        );
        assert_is(row, number(&put(&formula, &[("t", t)]), At::Nothing), 1e-6);
    }
}

#[test]
fn on_a_shift_alone() {
    let (p, q) = (
        "1/2,1/3,1/6".parse().unwrap(),
        "1/4,1/4,1/2".parse().unwrap(),
    );
    for row in shift_bounds(&p, &q, None, &options()).unwrap().bounds() {
        let formula = formula(row, str::to_owned).replace("shift", "");
        assert_is(row, number(&formula, At::Pair(&p, &q)), 1e-12);
    }
}

/// With no shift and unit variances in one dimension, 2 KL = log(1 + 1/(n-1)) and χ² = 1/(n-1).
#[test]
fn on_the_gaussian_example() {
    let bounds = gaussian_bounds(5, 1, ["0", "1"], ["0", "1"], &options()).unwrap();
    let variance = "2*(1+1/5)^2";
    let values = [
        ("v", variance),
        ("k", "log(5/4)/2"),
        ("CHI2", "1/4"),
        ("loss_var", "2+4/5"),
    ];
    for row in bounds.bounds() {
        let larger = sides(row)[1]
            .replace("EQ(g^2)-EQ(g)^2", variance)
            .replace("mean(joint", "(");
        assert_is(row, number(&put(&larger, &values), At::Nothing), 1e-12);
    }
    assert!(
        bounds
            .pp_bounds()
            .iter()
            .all(|row| !sides(row)[1].is_empty())
    );
}

/// Each sample is used three times, with η²L²/σ² = 1/4.
#[test]
fn on_sgld() {
    let run = Sgld::new(
        2,
        6,
        "1",
        Schedule::with_noise("1", "2").unwrap(),
        Sampling::Shuffle,
    )
    .unwrap();
    let bounds: Bounds = run.shift("1/10").unwrap().bounds(&options()).unwrap();
    for row in bounds.bounds() {
        let larger = sides(row)[1]
            .replace("shift(TV)", "1/10")
            .replace("updates", "3*")
            .replace("snr", "(1/4)");
        let larger = larger.replace("mean", "").replace("first", "");
        if row.name() == "sharp" {
            let slopes = (150..200).map(|step| f64::from(step) / 100.0);
            let bound = |u: f64| {
                let v = u / u.exp_m1();
                let values = [("u", u.to_string()), ("c", (v - 1.0 - v.ln()).to_string())];
                number(
                    &put(
                        &larger,
                        &values.each_ref().map(|(name, value)| (*name, &**value)),
                    ),
                    At::Nothing,
                ) / u
            };
            assert_is(row, slopes.map(bound).fold(f64::INFINITY, f64::min), 1e-5);
        } else {
            assert_is(row, number(&larger, At::Nothing), 1e-12);
        }
    }
    assert!(bounds.to_json(None).contains("\"claims\""));
}
