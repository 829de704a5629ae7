//! Each row of a table of bounds names a proved claim, and has the value of that claim's formula.

use std::time::Duration;

use pinsker::{
    At, Bound, Bounds, Expression, Problem, Sampling, Schedule, Sgld, Statement, Suite, Verdict,
    eval, gaussian_bounds, problem_bounds, shift_bounds,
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

/// The row's claim. The suite `paper` has it proved.
fn claim(row: &Bound) -> Statement {
    let id = row
        .claim()
        .unwrap_or_else(|| panic!("`{}` names no claim", row.name()));
    let suite = Suite::paper().only(id).unwrap();
    let report = suite.verify(&options().timeout(Duration::ZERO)).unwrap();
    let checked = &report.claims()[0];
    assert_eq!(checked.expected(), Verdict::Proved, "{id}");
    checked.outcome().statement().clone()
}

/// The two sides of the first link of the row's claim.
fn sides(row: &Bound) -> [String; 2] {
    let statement = claim(row);
    let mut sides = statement.claim.split(" <= ");
    [(); 2].map(|()| sides.next().unwrap().to_owned())
}

/// Whether the claim declares the laws and the loss as tables.
fn is_in_tables(row: &Bound) -> bool {
    claim(row).domain.contains("laws(")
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

/// The claim's bound, with what the row puts for its variables.
fn formula(row: &Bound) -> String {
    let (name, [smaller, larger]) = (row.name(), sides(row));
    let divergence = GENERATORS
        .iter()
        .find(|(key, _)| name.contains(key))
        .map_or("", |(_, divergence)| divergence);
    let larger = larger
        .replace("DF(f)", divergence)
        .replace("f2(f)", &format!("f2({divergence})"));
    match name {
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
        for row in bounds.bounds() {
            if row.value().is_some() && !is_in_tables(row) {
                assert_is(row, number(&formula(row), at), 1e-12);
            }
        }
        for row in bounds.pp_bounds().iter().filter(|row| !is_in_tables(row)) {
            let formula = match row.name() {
                "f" => sides(row)[1].replace("TV", "sqrt((KL+RKL)/4)"),
                _ => formula(row),
            };
            assert_is(row, number(&formula, at), 1e-12);
        }
    }
}

/// The larger side of the row's claim, after these replacements, at the tables of a witness.
fn at_tables(row: &Bound, replacements: &[(&str, &str)], tables: &str) -> f64 {
    let [_, mut larger] = sides(row);
    for (old, new) in replacements {
        larger = larger.replace(old, new);
    }

    let statement = claim(row);
    let (domain, definitions) = (&statement.domain, &statement.definitions);
    match Expression::evaluated_for(&larger, domain, definitions, At::Json(tables), &options()) {
        Ok((_, value)) => value.to_f64(),
        Err(error) => panic!("`{}`: {error}", row.name()),
    }
}

/// Under μ, the first hypothesis's loss has the mean 1/2 and the variance 1/4, and no variance or
/// fall below a mean is larger. With Hamming's metric, W1 is TV and both Lipschitz constants are 1.
#[test]
fn on_a_problem_in_tables() {
    let text = "n = 1\ntrain = [0.75, 0.25]\ntest = [0.5, 0.5]\nloss = [[0, 1], [0.5, 0]]\n\
                algorithm = [[0.75, 0.25], [0.25, 0.75]]\n";
    let replacements = [
        ("W1_Z(d_Z,nu,mu)", "TV(nu||mu)"),
        ("W1_W(d_W,A(i,z),P_W(i))", "TV(A(i,z)||P_W(i))"),
    ];

    let mut checked = Vec::new();
    for (prior, reference) in [("", "[0.625, 0.375]"), ("prior = [0.4, 0.6]", "[0.4, 0.6]")] {
        let tables = format!(
            r#"{{"nu": [0.75, 0.25], "mu": [0.5, 0.5], "loss": [[0, 1], [0.5, 0]], "Q_W": {reference},
                "A": [[[0.75, 0.25], [0.25, 0.75]]], "sigma": 0.5, "c": "1/6", "L_Z": 1, "L_W": 1,
                "d_Z": [[0, 1], [1, 0]], "d_W": [[0, 1], [1, 0]], "V": [0.625, 0.375]}}"#
        );
        let problem = Problem::parse(&format!("{text}{prior}")).unwrap();
        let bounds = problem_bounds(&problem, None, &options()).unwrap();
        for row in bounds.bounds().iter().chain(bounds.pp_bounds()) {
            if row.value().is_some() && is_in_tables(row) && !row.name().starts_with("interpolated")
            {
                assert_is(row, at_tables(row, &replacements, &tables), 1e-12);
                checked.push(row.name().to_owned());
            }
        }
    }
    for name in [
        "wasserstein",
        "kl-sub-gamma",
        "chi2-chain",
        "chi2-chain-prior",
        "chi2-variance-prior",
    ] {
        assert!(checked.iter().any(|found| found == name), "{name}");
    }
}

/// Here the best η is (1/4, 3/4, 0), for either bound. The variance of the loss under μ is 1/64,
/// and so is Hoeffding's σ².
#[test]
fn between_the_two_laws() {
    let text = "n = 1\ntrain = [0, 0.75, 0.25]\ntest = [0.5, 0.5, 0]\nloss = [[1, 0.75, 0]]\nalgorithm = 'erm'";
    let bounds = problem_bounds(&Problem::parse(text).unwrap(), None, &options()).unwrap();
    let tables = r#"{"P": [0, 0.75, 0.25], "eta": [0.25, 0.75, 0], "mu": [0.5, 0.5, 0],
                     "a": 0, "b": 1, "L_Z": 1, "sigma": 0.125}"#;

    // With one sample and one hypothesis, only the body of the infimum is left.
    let replacements = [
        ("P_(i)", "P"),
        ("P_W(i)*mu", "mu"),
        ("E(w ~ V: W1_Z(d_Z,B(i)(w),K(w)))", "TV(P||eta)"),
        ("E(w ~ V: KL(K(w)||mu))", "KL(eta||mu)"),
    ];
    for name in ["interpolated", "interpolated-kl"] {
        let row = bounds
            .bounds()
            .iter()
            .find(|row| row.name() == name)
            .unwrap();
        let [_, mut larger] = sides(row);
        for (old, new) in replacements {
            larger = larger.replace(old, new);
        }
        let (_, body) = larger
            .strip_suffix("))/n")
            .unwrap()
            .rsplit_once(": ")
            .unwrap();
        assert_is(row, number(body, At::Json(tables)), 1e-6);
    }
}

#[test]
fn on_a_shift_alone() {
    let (p, q) = (
        "1/2,1/3,1/6".parse().unwrap(),
        "1/4,1/4,1/2".parse().unwrap(),
    );
    for row in shift_bounds(&p, &q, None, &options()).unwrap().bounds() {
        let formula = formula(row).replace("shift", "");
        assert_is(row, number(&formula, At::Pair(&p, &q)), 1e-12);
    }
}

/// With no shift and unit variances in one dimension, 2 KL = log(1 + 1/(n-1)) and χ² = 1/(n-1).
#[test]
fn on_the_gaussian_example() {
    let bounds = gaussian_bounds(5, 1, ["0", "1"], ["0", "1"], &options()).unwrap();
    let variance = "2*(1+1/5)^2";
    let values = [("CHI2", "1/4"), ("loss_var", "2+4/5")];
    for row in bounds.bounds() {
        let larger = sides(row)[1]
            .replace("sigma^2", variance)
            .replace("KL(P||Q)", "log(5/4)/2")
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
        let larger = larger
            .replace("path_mean", "")
            .replace("mean", "")
            .replace("first", "");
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
