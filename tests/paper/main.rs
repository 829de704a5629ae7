//! The verification suite: one named test for each claim in `proofs/`, and for each stored
//! certificate. `numerical` adds one for each of the paper's numbered results.
//!
//! The claims that a run asks for are searched together, and once.

#[path = "../common/mod.rs"]
mod common;
mod numerical;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use libtest_mimic::{Arguments, Failed, Trial};
use pinsker::{
    Certificate, Checked, Options, Origin, Replay, Report, Scope, Suite, Verdict, recheck,
};

/// The test that compares the output of `verify --details` with its snapshot.
const SNAPSHOT: &str = "snapshot::verify";

/// The test that compares the README and the errata with the output of `verify`.
const COUNTS: &str = "docs::counts";

/// The claims of one suite, with their verdicts once a test has asked for any.
struct Search {
    suite: Suite,
    /// The ids of the claims whose tests are to run.
    wanted: Vec<String>,
    report: OnceLock<Report>,
}

impl Search {
    fn report(&self) -> &Report {
        self.report.get_or_init(|| {
            let mut suite = self.suite.clone();
            if self.wanted.len() < suite.ids().count() {
                suite = suite.select(&self.wanted).unwrap();
            }
            suite.verify(&Options::default()).unwrap()
        })
    }

    fn checked(&self, id: &str) -> &Checked {
        let mut claims = self.report().claims().iter();
        claims.find(|checked| checked.id() == id).unwrap()
    }
}

fn proofs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("proofs")
}

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for entry in std::fs::read_dir(folder).expect("the folder exists") {
        let path = entry.expect("it can be read").path();
        if path.extension().is_some_and(|found| found == extension) {
            paths.push(path);
        }
    }
    paths.sort();
    paths
}

/// The claim has its expected verdict, and if that is `tested`, the test could have failed.
fn check_verdict(checked: &Checked, has_factor: bool) -> Result<(), Failed> {
    if !checked.passed() {
        return Err(checked.into());
    }
    let outcome = checked.outcome();
    let could_fail = has_factor || outcome.statement().claim.contains("==");
    let is_sampled = outcome.verdict() == Verdict::Tested && outcome.instances() > 1;
    if is_sampled && (outcome.instances() < 1000 || !could_fail) {
        let rule = "a tested claim needs 1000 instances, and an inequality needs a `factor`";
        return Err(format!("{rule}: {checked}").into());
    }
    Ok(())
}

/// A proved claim has a stored certificate of the same statement, which `replay` checks.
fn check_stored(checked: &Checked) -> Result<(), Failed> {
    let outcome = checked.outcome();
    if outcome.verdict() != Verdict::Proved {
        return Ok(());
    }

    // A certificate that is replaced goes to `tests/released/`, to show that it still replays.
    let name = format!("{}.json", checked.id().replace('/', "--"));
    let path = proofs().join("certificates").join(name);
    if !path.exists() && std::env::var_os("PINSKER_STORE_CERTIFICATES").is_some() {
        let shortened = outcome.clone().shortened(&Options::default());
        let certificate = shortened.certificate().ok_or("it has no certificate")?;
        std::fs::write(&path, certificate.to_json())?;
        replay(&path)?;
    }

    let stored = std::fs::read_to_string(&path)
        .map_err(|_| format!("{} is missing: run `make certificates`", path.display()))?;
    if serde_json::from_str::<Certificate>(&stored)?.statement() != *outcome.statement() {
        return Err(format!("{} is of another claim", path.display()).into());
    }
    Ok(())
}

/// The certificate proves the statement that it has.
fn replay(path: &Path) -> Result<(), Failed> {
    let text = std::fs::read_to_string(path)?;
    let stated = serde_json::from_str::<Certificate>(&text)?.statement();
    match recheck(&text, &Options::default().steps(u64::MAX))? {
        Replay::Valid(outcome)
            if outcome.verdict() == Verdict::Proved && *outcome.statement() == stated =>
        {
            Ok(())
        }
        other => Err(other.into()),
    }
}

/// The errata have the standings of the summary, row for row, and both documents have its totals.
/// Each claim that the errata list as a fault is refuted, and each fault of full scope is listed.
fn check_counts(report: &Report) -> Result<(), Failed> {
    let [readme, errata] = [
        include_str!("../../README.md"),
        include_str!("../../docs/errata.md"),
    ];
    let text = report.to_string().replace("\n    ", " ");
    let (_, summary) = text
        .split_once("The numbered results:\n")
        .ok_or("there is no summary")?;

    let mut table = String::from("| Standing | Results |\n|---|---|\n");
    let mut counts = Vec::new();
    for line in summary.lines().map_while(|line| line.strip_prefix("  ")) {
        table += &format!("| {} |\n", line.replacen(": ", " | ", 1));
        counts.push(
            line.split(' ')
                .next()
                .unwrap_or_default()
                .parse::<usize>()?,
        );
    }
    let (all, printed, corrected) = (counts.iter().sum::<usize>(), counts[0], counts[1]);
    let in_full = printed + corrected;
    for (document, sentence) in [
        (errata, table + "\n"),
        (
            errata,
            format!("has {all} numbered results, and {in_full} of them are proved in full"),
        ),
        (
            readme,
            format!(
                "its {all} numbered results, {printed} are proved as printed, and {corrected} with a correction"
            ),
        ),
        (readme, format!("The other {} are", all - in_full)),
    ] {
        if !document.contains(&sentence) {
            return Err(format!("the README or the errata should say: {sentence}").into());
        }
    }

    let mut listed = BTreeSet::new();
    for row in errata.lines().filter(|line| line.starts_with("| `")) {
        let first_cell = row.split(" | ").next().unwrap_or_default();
        listed.extend(first_cell.split('`').skip(1).step_by(2));
    }
    for checked in report.claims() {
        let is_refuted = checked.outcome().verdict() == Verdict::Refuted;
        let is_whole =
            (checked.origin(), checked.scope()) == (Some(Origin::Paper), Some(Scope::Full));
        let is_listed = listed.remove(checked.id());
        if is_listed != is_refuted && (is_listed || is_whole) {
            return Err(format!("the errata disagree with {checked}").into());
        }
    }
    match listed.first() {
        Some(id) => Err(format!("the errata list `{id}`, which is no claim").into()),
        None => Ok(()),
    }
}

/// Each claim file is built in, as part of the paper or as the library, or is `classical.toml`.
fn every_file_is_run() -> Result<(), Failed> {
    // Joining fails if two claims have one id.
    let classical = Suite::open(proofs().join("classical.toml"))?;
    Suite::paper().join(Suite::library())?.join(classical)?;

    let mut in_files = BTreeSet::new();
    for path in files(&proofs(), "toml") {
        if !path.ends_with("library.toml") && !path.ends_with("classical.toml") {
            in_files.extend(Suite::open(&path)?.ids().map(String::from));
        }
    }
    let built_in = Suite::paper().ids().map(String::from).collect();
    let strays = Vec::from_iter(in_files.symmetric_difference(&built_in));
    if !strays.is_empty() {
        return Err(format!("these are in a file that is not built in: {strays:?}").into());
    }
    Ok(())
}

fn main() {
    let arguments = Arguments::from_args();
    let is_wanted = |name: &str| !arguments.is_filtered_out(&Trial::test(name, || Ok(())));
    let search = |prefix: &str, suite: Suite, is_needed_whole: bool| {
        let ids = suite.ids().map(String::from);
        let wanted = ids.filter(|id| is_needed_whole || is_wanted(&format!("{prefix}::{id}")));
        Arc::new(Search {
            wanted: wanted.collect(),
            suite,
            report: OnceLock::new(),
        })
    };

    let paper = search(
        "claim",
        Suite::paper(),
        is_wanted(SNAPSHOT) || is_wanted(COUNTS),
    );
    let library = search("claim", Suite::library(), false);
    let classical = Suite::open(proofs().join("classical.toml")).unwrap();
    let classical = search("claim", classical, false);
    let overstated = search("overstated", paper.suite.clone().overstated(), false);
    let with_factor = BTreeSet::from_iter(overstated.suite.ids());

    // The two long searches come first, so that they run side by side.
    let whole = paper.clone();
    let mut trials = vec![Trial::test(SNAPSHOT, move || {
        common::assert_snapshot("verify", &format!("{:#}", whole.report()));
        Ok(())
    })];
    let whole = paper.clone();
    trials.push(Trial::test(COUNTS, move || check_counts(whole.report())));
    for (prefix, search, is_stored) in [
        ("overstated", &overstated, false),
        ("claim", &paper, true),
        ("claim", &library, true),
        ("claim", &classical, false),
    ] {
        for id in search.suite.ids().map(String::from) {
            let (search, has_factor) = (search.clone(), with_factor.contains(&*id));
            trials.push(Trial::test(format!("{prefix}::{id}"), move || {
                let checked = search.checked(&id);
                check_verdict(checked, has_factor)?;
                if is_stored {
                    check_stored(checked)
                } else {
                    Ok(())
                }
            }));
        }
    }
    for path in files(&proofs().join("certificates"), "json") {
        let name = format!("certificate::{}", path.file_stem().unwrap().display());
        trials.push(Trial::test(name, move || replay(&path)));
    }
    trials.push(Trial::test("files::every_file_is_run", every_file_is_run));
    trials.extend(numerical::trials());
    libtest_mimic::run(&arguments, trials).exit();
}
