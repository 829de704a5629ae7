//! Nothing is lost: no output replaces an input or a log, and a time-out keeps what is finished.

use std::fs::{File, read_to_string, write};
use std::path::Path;
use std::process::{Command, Output};

const CLAIMS: &str = "[[claim]]\nid = 'a'\nstatement = '0 < 1'\nexpected = 'proved'\n";

fn pinsker(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(insta_cmd::get_cargo_bin("pinsker"));
    command.args(line.split(' ')).current_dir(folder);
    command
}

fn texts(output: &Output) -> [String; 2] {
    [&output.stdout, &output.stderr].map(|bytes| String::from_utf8(bytes.clone()).unwrap())
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let folder = tempfile::tempdir().unwrap();
    let inputs = [
        ("claims.toml", CLAIMS),
        ("claims", CLAIMS),
        ("data.csv", "0.5,0.5\n"),
        ("counts.txt", "a 5\nb 7\n"),
        ("counts.json", r#"{"cat":5,"dog":7}"#),
        ("figure", "<svg></svg>"),
        ("table", "p,eta\n0.5,1\n0.5,2\n"),
    ];
    inputs
        .iter()
        .for_each(|(name, text)| write(folder.path().join(name), text).unwrap());
    std::fs::hard_link(folder.path().join("claims"), folder.path().join("link")).unwrap();
    for line in [
        "verify claims.toml --html claims.toml",
        "verify claims --html ./claims",
        "verify claims --html link",
        "verify --html claims.toml",
        "bounds claims --plot claims",
        "bounds shift --p table:p --q 1,0 --plot table",
        "sgld --n 1..2 --lipschitz 1 --eta table:eta --sigma 1 --sampling shuffle --plot table",
        "prove H2<=KL --certificate new --plot ./new",
        "prove KL<=H2 --witness new --plot new",
        "check KL --certificate new --plot new",
        "prove 0<1 --certificate claims.toml",
        "prove 0<1 --certificate claims",
        "prove 1<0 --witness claims.toml",
        "check KL --certificate data.csv",
        "prove H2<=KL --plot claims",
        "prove 0<1 --certificate counts.txt",
        "prove 1<0 --witness counts.json",
        "prove 0<1 --certificate figure",
    ] {
        let output = pinsker(folder.path(), line).output().unwrap();
        assert!(
            output.status.code() == Some(2) && texts(&output)[1].contains("would overwrite"),
            "{line}: {output:?}"
        );
        assert!(
            inputs
                .iter()
                .all(|(name, text)| read_to_string(folder.path().join(name)).unwrap() == *text),
            "{line}"
        );
        assert!(!folder.path().join("new").exists(), "{line}");
    }
    // Only one of these two is ever written.
    assert!(
        pinsker(folder.path(), "prove 0<1 --certificate new --witness new")
            .output()
            .unwrap()
            .status
            .success()
    );
}

#[test]
fn an_output_replaces_an_earlier_one_of_its_kind() {
    let folder = tempfile::tempdir().unwrap();
    for (lines, last) in [
        (
            ["prove 0<1 --certificate a", "prove 0<2 --certificate a"],
            "0<2",
        ),
        (
            ["prove KL<=H2 --witness b", "prove gap<=0 --witness b"],
            "algorithm",
        ),
        (["prove H2<=KL --plot c", "prove H2<=2*TV --plot c"], "TV"),
    ] {
        for line in lines {
            let output = pinsker(folder.path(), line).output().unwrap();
            assert_ne!(output.status.code(), Some(2), "{line}: {output:?}");
        }
        let name = lines[0].rsplit(' ').next().unwrap();
        assert!(
            read_to_string(folder.path().join(name))
                .unwrap()
                .contains(last)
        );
    }
}

#[cfg(unix)]
#[test]
fn a_log_is_added_to_and_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log");
    for name in ["/dev/stdout", "/dev/stderr", "/dev/fd/1", "log"] {
        write(&log, "earlier\n").unwrap();
        let stream = || File::options().append(true).open(&log).unwrap();
        let mut command = pinsker(folder.path(), &format!("prove 0<1 --certificate {name}"));
        assert!(
            command
                .stdout(stream())
                .stderr(stream())
                .status()
                .unwrap()
                .success()
        );
        let text = read_to_string(&log).unwrap();
        assert!(
            text.starts_with("earlier\nproved: 0<1\n{\"format\""),
            "{name}: {text}"
        );
    }
}

/// The limit has passed before the first claim is looked at, on any machine.
#[test]
fn a_page_is_written_when_the_time_has_run_out() {
    let folder = tempfile::tempdir().unwrap();
    let output = pinsker(
        folder.path(),
        "verify fig-4/below --html page.html --timeout 1e-9",
    )
    .output()
    .unwrap();
    let [result, notes] = texts(&output);
    assert!(
        result.contains("1 claim") && notes.contains("0 of the 8 figures"),
        "{output:?}"
    );
    assert!(
        read_to_string(folder.path().join("page.html"))
            .unwrap()
            .contains("fig-4/below")
    );
}

#[test]
fn a_simulation_reports_the_trials_that_it_finished() {
    use pinsker::{Sampling, Schedule, Sgld};

    let run = Sgld::new(
        2,
        2,
        "1",
        Schedule::with_noise("1", "1").unwrap(),
        Sampling::Shuffle,
    )
    .unwrap();
    let until = |deadline| {
        run.simulate_until(&run.clipped_linear(), 10, 0, deadline)
            .unwrap()
    };
    assert_eq!(until(Some(std::time::Instant::now())), None);
    assert_eq!(until(None).unwrap().trials, 10);
}

/// The bounds take a few milliseconds, and the simulation would take minutes.
#[test]
fn the_bounds_are_kept_when_the_simulation_runs_out_of_time() {
    let line = "sgld --n 1 --steps 1 --lipschitz 1 --eta 1 --sigma 1 --sampling shuffle --simulate --trials 600000000";
    let output = pinsker(Path::new("."), &format!("{line} --timeout 2 --json"))
        .output()
        .unwrap();
    let document: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(document["bounds"]["imi"]["exact"], "1/2", "{output:?}");
    assert!(
        output.status.success() && texts(&output)[1].contains("the time ran out"),
        "{output:?}"
    );
}
