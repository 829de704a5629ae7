//! What the test binaries share: seeded runs, awkward distributions, and snapshots.
#![allow(dead_code, reason = "each test binary uses its own part")]

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Zero};
use pinsker::{At, Distribution, Error, Number, Options, eval};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// The command's allocator, with which exact arithmetic takes far less time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Compares `text` with `snapshots/NAME.snap`.
#[track_caller]
pub fn assert_snapshot(name: &str, text: &str) {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/snapshots");
    insta::with_settings!(
        { snapshot_path => folder, prepend_module_to_snapshot => false, omit_expression => true },
        { insta::assert_snapshot!(name, text) }
    );
}

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(34),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Limits in steps, so that no result depends on the speed of the machine.
pub fn options() -> Options {
    Options::default().steps(60_000_000)
}

fn tenth_power(exponent: u32) -> BigRational {
    BigRational::new(BigInt::one(), BigInt::from(10).pow(exponent))
}

/// Zero, ordinary or tiny.
fn weight() -> impl Strategy<Value = BigRational> {
    prop_oneof![
        1 => Just(BigRational::zero()),
        4 => (1..50i32).prop_map(|n| BigRational::from_integer(n.into())),
        1 => (3..60u32).prop_map(tenth_power),
    ]
}

pub fn normalised(mut weights: Vec<BigRational>) -> Vec<BigRational> {
    if weights.iter().all(Zero::is_zero) {
        weights[0] = BigRational::one();
    }
    let total: BigRational = weights.iter().sum();
    weights.into_iter().map(|weight| weight / &total).collect()
}

pub fn law(letters: usize) -> impl Strategy<Value = Vec<BigRational>> {
    prop::collection::vec(weight(), letters).prop_map(normalised)
}

#[derive(Clone, Debug)]
pub struct Pair {
    pub p: String,
    pub q: String,
}

pub fn list(masses: &[BigRational]) -> String {
    masses
        .iter()
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join(",")
}

/// On 2 to 6 letters. Some have P moved to within 10^-k of Q.
pub fn pair() -> impl Strategy<Value = Pair> {
    (2..=6usize)
        .prop_flat_map(|letters| {
            (
                law(letters),
                law(letters),
                prop_oneof![3 => Just(0), 1 => 1..25u32],
            )
        })
        .prop_map(|(p, q, near)| {
            let p: Vec<BigRational> = p
                .iter()
                .zip(&q)
                .map(|(p, q)| q + (p - q) * tenth_power(near))
                .collect();
            Pair {
                p: list(&p),
                q: list(&q),
            }
        })
}

/// An equality is never decided, so the precision is not raised for long.
pub fn rough_options() -> Options {
    Options::default().steps(400_000).digits(3)
}

impl Pair {
    fn evaluate(&self, expression: &str) -> Result<Number, Error> {
        let (p, q): (Distribution, Distribution) =
            (self.p.parse().unwrap(), self.q.parse().unwrap());
        eval(expression, At::Pair(&p, &q), &rough_options())
    }

    /// Any error fails the test.
    pub fn value(&self, expression: &str) -> Number {
        self.evaluate(expression)
            .unwrap_or_else(|error| panic!("{expression} at {self:?}: {error}"))
    }

    /// Whether the pair does not count, because the expression divides infinity by itself.
    pub fn meets_inf_over_inf(&self, expression: &str) -> bool {
        self.evaluate(expression)
            .is_err_and(|error| error.to_string().ends_with("is undefined: it is inf / inf"))
    }

    /// Whether `smaller` is certainly above `larger`. Neither may be -inf.
    pub fn violates(&self, smaller: &str, larger: &str) -> bool {
        match [smaller, larger].map(|side| self.value(side).lo() == "inf") {
            [_, true] => false,
            [true, false] => true,
            [false, false] => self
                .value(&format!("({larger})-({smaller})"))
                .hi()
                .starts_with('-'),
        }
    }
}

/// Reads `claim | domain | hypothesis | …`.
pub fn statement(row: &str) -> pinsker::Statement {
    let mut parts = row.split(" |").map(str::trim);
    let statement =
        pinsker::Statement::new(parts.next().unwrap()).domain(parts.next().unwrap_or(""));
    parts.fold(statement, pinsker::Statement::given)
}

pub fn decide(row: &str) -> pinsker::Outcome {
    pinsker::prove(statement(row), &options()).unwrap()
}

pub fn refusal(row: &str) -> String {
    pinsker::prove(statement(row), &options())
        .expect_err(row)
        .to_string()
}

/// Each row gets this verdict, and a proof replays from its certificate.
#[track_caller]
pub fn all(expected: pinsker::Verdict, rows: &[&str]) {
    for row in rows {
        let outcome = decide(row);
        assert_eq!(outcome.verdict(), expected, "{outcome}");
        if let Some(certificate) = outcome.certificate() {
            let replay = pinsker::recheck(&certificate.to_json(), &options()).unwrap();
            assert!(
                matches!(replay, pinsker::Replay::Valid(_)),
                "{row}: {replay}"
            );
        }
    }
}

/// Runs pdflatex on a document with this body, which may use `amsmath` and `amsthm`.
pub fn assert_compiles(name: &str, body: &str) {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    let file = format!("{name}.tex");
    let preamble = "\\documentclass{article}\n\\usepackage{amsmath,amsthm}\n\\begin{document}";
    let document = format!("{preamble}\n{body}\n\\end{{document}}\n");
    std::fs::write(folder.join(&file), document).unwrap();

    let output = std::process::Command::new("pdflatex")
        .args([
            "-interaction=nonstopmode",
            "-halt-on-error",
            "-draftmode",
            &file,
        ])
        .current_dir(folder)
        .output()
        .unwrap();
    let log = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success(),
        "{}",
        log.split_once("\n!").map_or(&*log, |(_, error)| error)
    );
}
