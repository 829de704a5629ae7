//! What users stored with a release opens, whole.
//!
//! `tests/released/` has a folder for each release, by its commit, with files that it wrote or came
//! with. Nothing in it is ever edited.

use std::path::{Path, PathBuf};

use pinsker::{At, Certificate, Options, Problem, Replay, Suite, Verdict, eval, recheck};

fn released(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/released")
        .join(path)
}

/// The files of a folder, which must still have as many as the release had.
fn files(folder: &str, count: usize) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(released(folder)).unwrap();
    let paths = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
    assert_eq!(paths.len(), count, "{folder}");
    paths
}

fn unlimited() -> Options {
    Options::default().steps(u64::MAX)
}

/// Each proves its statement, and so does the certificate that the library now writes for its
/// proof.
#[test]
fn certificates_open() {
    let paths = [
        files("419b56b/certificates", 77),
        files("7d8fed4/certificates", 29),
        files("cea1561/certificates", 39),
        files("6345730/certificates", 219),
    ];
    for path in paths.concat() {
        let text = std::fs::read_to_string(&path).unwrap();
        let stored: Certificate = serde_json::from_str(&text).unwrap();
        let Replay::Valid(outcome) = recheck(&text, &unlimited()).unwrap() else {
            panic!("{} is invalid", path.display());
        };
        assert_eq!(outcome.verdict(), Verdict::Proved, "{outcome}");
        assert_eq!(*outcome.statement(), stored.statement());

        let rewritten = outcome.certificate().unwrap().to_json();
        let again = recheck(&rewritten, &unlimited()).unwrap();
        assert!(
            matches!(&again, Replay::Valid(same) if same.statement() == outcome.statement()),
            "{again}"
        );
    }
}

/// Every claim is read, its id is still built in or the changelog says that it is gone, and each
/// stored witness still refutes its claim.
#[test]
fn claim_files_open() {
    let built_in = Suite::paper().join(Suite::library()).unwrap();
    for path in [files("419b56b/claims", 9), files("7d8fed4/claims", 10)].concat() {
        let text = std::fs::read_to_string(&path).unwrap();
        let suite = Suite::open(&path).unwrap();
        let written = Vec::from_iter(text.split("[[claim]]").skip(1));
        assert_eq!(suite.ids().count(), written.len(), "{}", path.display());

        for (id, entry) in suite.ids().zip(written) {
            let is_built_in = built_in.ids().any(|known| known == id);
            let is_announced = include_str!("../../CHANGELOG.md").contains(&format!("`{id}`"));
            assert!(
                is_built_in || is_announced || path.ends_with("classical.toml"),
                "`{id}` is gone"
            );
            if entry.contains("witness =") {
                let report = suite
                    .clone()
                    .only(id)
                    .unwrap()
                    .verify(&Options::default())
                    .unwrap();
                assert!(report.passed(), "{report}");
            }
        }
    }
}

#[test]
fn a_released_claim_file_gets_its_verdicts() {
    pinsker::assert_verified(released("419b56b/claims/classical.toml"));
}

#[test]
fn problem_files_open() {
    for (file, gap) in [
        // The one hypothesis has mean loss 7/8 under the test law, and 9/16 under the training law.
        ("419b56b/problems/erm.toml", "5/16"),
        // W = Z has no training loss, and its test loss is 2 with probability 1/2.
        ("419b56b/problems/every-key.toml", "1"),
        // The training losses are both 0, so W is uniform, and the test losses are 1 and 1/2.
        ("419b56b/problems/gibbs.toml", "3/4"),
        // The loss is 0 at the one training letter, and 1 at the one test letter.
        ("7d8fed4/witnesses/learning.toml", "1"),
    ] {
        let problem = Problem::open(released(file)).unwrap();
        let value = eval("gap", At::Problem(&problem), &unlimited()).unwrap();
        assert_eq!(value.exact(), Some(gap), "{file}");
    }
}

/// Each value is worked out from the numbers in the file.
#[test]
fn witness_files_open() {
    let log2 = 2f64.ln();
    let rows = [
        ("reals", "log(x)-x/3", log2 - 2.0 / 3.0),
        ("pair", "H2", 1.0),
        ("parameter", "t*TV", 1.0),
        ("mean", "EP(g)-EQ(g)", 1.0),
        ("three-laws", "KL(P||R)-KL(P||Q)-KL(Q||R)", log2 / 2.0),
        ("channel", "H(K(P))-H(P)", log2),
        ("random-variables", "I(X;Y|Z)-I(X;Y)", log2),
        ("net", "CHI2-families(CHI2)", 1.0),
        ("trajectory", "path(TV)", 0.5),
        ("langevin", "mean(updates(snr))", 64.0 / 81.0),
        ("every-generator", "TV-DF(f)", 1.0 / 12.0 - 1.0 / 32.0),
    ];
    // The one other file is a problem file.
    files("7d8fed4/witnesses", rows.len() + 1);
    for (name, expression, expected) in rows {
        let path = released(&format!("7d8fed4/witnesses/{name}.json"));
        let value = eval(expression, At::JsonFile(&path), &unlimited()).unwrap();
        assert!((value.to_f64() - expected).abs() < 1e-12, "{name}: {value}");
    }
}
