//! The command: its output in `snapshots/`, its exit status, and its answers to bad input.

use std::process::Command;

use insta::{assert_snapshot, with_settings};
use insta_cmd::{assert_cmd_snapshot, get_cargo_bin};

fn pinsker(arguments: &[&str]) -> Command {
    let mut command = Command::new(get_cargo_bin("pinsker"));
    command.args(arguments);
    // The limit on time is out of reach, so that a slow machine gives the same output.
    if arguments[0] != "verify" {
        command.args(["--timeout", "300"]);
    }
    command
}

/// The exit status, standard output and standard error.
fn run(arguments: &[&str]) -> (i32, String, String) {
    let output = pinsker(arguments).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

macro_rules! snapshot {
    ($($assertion:tt)*) => {
        with_settings!({ snapshot_path => "../snapshots", prepend_module_to_snapshot => false, omit_expression => true }, { $($assertion)* })
    };
}

#[test]
fn the_paper() {
    snapshot!(assert_cmd_snapshot!("verify", pinsker(&["verify", "--details"])));
}

#[test]
fn delta_to_100_digits() {
    snapshot!(assert_cmd_snapshot!("delta", pinsker(&["eval", "4+2*lambertw(-2/e^2)", "--digits", "100"])));
}

#[test]
fn tables_1_and_2() {
    let generators = ["CHI2", "KL", "H2", "RKL", "JS", "LC", "ALPHA(-1)", "ALPHA(3/2)", "ALPHA(3)"];
    snapshot!(assert_snapshot!("tables", generators.map(|generator| run(&["check", generator]).1).join("\n")));
}

#[test]
fn proofs_and_refutations() {
    snapshot!(assert_cmd_snapshot!(
        "explain",
        pinsker(&["prove", "condition34(JS(t))", "--for", "t in (0,1)", "--explain"])
    ));
    snapshot!(assert_cmd_snapshot!("refute-json", pinsker(&["prove", "H2 <= 2-2*sqrt(1-TV)", "--json"])));
    snapshot!(assert_cmd_snapshot!("best", pinsker(&["prove", "KL <= c*TV", "--given", "RMAX <= 2", "--best", "c"])));
    snapshot!(assert_cmd_snapshot!("typo", pinsker(&["prove", "KL >= 2*sqr(TV)"])));
}

#[test]
fn zero_masses_follow_definition_1() {
    for (expression, p, q, value) in [
        ("KL", "1/2,1/2", "1,0", "inf"),
        ("KL", "0,1/2,1/2", "0,1/2,1/2", "0"),
        ("RKL", "1,0", "1/2,1/2", "inf"),
        ("H2", "1,0", "0,1", "2"),
        ("LC", "1,0", "0,1", "1/2"),
        ("DF(max(x-2,0))", "1/4,3/4", "0,1", "1/4"),
        ("ALPHA(-1)", "1/2,1/2", "1,0", "1/2"),
        ("RENYI(1/2)", "1,0", "0,1", "inf"),
        ("exp(-KL)+1/CHI2+RMIN", "1/2,1/2", "1,0", "1/2"),
        ("rev(RMAX)", "1/4,3/4,0", "1/2,1/2,0", "2"),
    ] {
        assert_eq!(
            run(&["eval", expression, "--p", p, "--q", q]),
            (0, format!("{value}\n"), String::new()),
            "{expression}"
        );
    }
}

#[test]
fn bad_input_exits_2_and_names_the_cause() {
    let cases: &[(&[&str], &str)] = &[
        (&["eval", "lgo(2)"], "did you mean `log`?"),
        (&["eval", "log(-1)"], "`log(-1)` is undefined: it is the logarithm of a negative number"),
        (&["eval", "1/(log(4)-2*log(2))"], "`1/(log(4)-2*log(2))`"),
        (&["eval", "(-8)^(1/3)"], "a fractional power of a negative number"),
        (&["eval", "lambertw(-1)"], "below -1/e"),
        (&["eval", "(1+2"], "expected `)`"),
        (&["eval", "KL"], "needs the two distributions"),
        (&["eval", "KL", "--p", "-1/2,3/2", "--q", "1/2,1/2"], "--p: mass 1 is negative"),
        (&["eval", "KL", "--p", "1/2,1/2", "--q", "0.333,0.333,0.333"], "--q: the masses sum to 999/1000, not 1"),
        (&["eval", "KL", "--p", "1/2,1/2", "--q", "1/3,1/3,1/3"], "P has 2 masses and Q has 3"),
        (&["eval", "JS(2)", "--p", "1,0", "--q", "0,1"], "outside (0,1)"),
        (&["eval", "1", "--digits", "0"], "digits"),
        (&["prove", "DF(x^2) >= 0"], "f(1) is not 0"),
        (&["prove", "DF(log(x)) <= 0"], "not convex"),
        (&["prove", "sqrt(TV-H2) >= 0"], "the root of a negative number"),
        (&["prove", "x >= 0"], "a variable needs a range"),
        (&["prove", "log(x) <= 0", "--for", "x in [-1,2]"], "`log(x)` is undefined"),
        (&["prove", "1/(7*x-2)^2 >= 0", "--for", "x in (0,1)"], "at x = 2/7"),
        (&["prove", "1/(x^2-2) <= 0", "--for", "x in (0,2)"], "is undefined where `x^2-2` is 0"),
        (&["prove", "x >= 0", "--for", "x in (1,0)"], "is empty"),
        (&["prove", "KL >= TV", "--best", "c"], "does not mention `c`"),
        (&["check", "log(x-2)"], "`log(x-2)` is undefined"),
        (&["verify", "pinskr"], "did you mean `pinsker`?"),
        (&["verify", "missing.toml"], "missing.toml"),
        (&["recheck", "Cargo.toml"], "not JSON"),
    ];
    for (arguments, cause) in cases {
        let (status, output, error) = run(arguments);
        assert!(
            status == 2 && output.is_empty() && error.contains(cause),
            "{arguments:?} gave {status}: {output}{error}"
        );
    }
}

#[test]
fn a_false_constant_fails_the_suite_with_a_witness() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("edited.toml");
    std::fs::write(&path, include_str!("../proofs/pinsker.toml").replacen("KL >= 2*TV^2\"", "KL >= 2.001*TV^2\"", 1))
        .unwrap();
    let (status, output, _) = run(&["verify", path.to_str().unwrap()]);
    assert!(status == 1 && output.contains("FAILED: expected proved") && output.contains("witness: P = "), "{output}");
}

#[test]
fn a_certificate_replays_only_for_its_own_statement() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof.json");
    let file = path.to_str().unwrap();
    assert_eq!(run(&["prove", "KL <= 2*log(2)*TV", "--given", "RMAX <= 2", "--certificate", file]).0, 0);
    assert_eq!(run(&["recheck", file]).0, 0);
    let text = std::fs::read_to_string(&path).unwrap();
    for (old, new) in [("RMAX <= 2", "RMAX <= 2.1"), ("\"format\":1", "\"format\":99"), ("pointwise", "by-magic")] {
        std::fs::write(&path, text.replace(old, new)).unwrap();
        assert_eq!(run(&["recheck", file]).0, 1, "{new}");
    }
}

#[test]
fn a_seed_gives_the_same_output_at_any_thread_count() {
    let output = |threads: &str, seed: &str| {
        let arguments = ["verify", "proofs/subadditivity.toml", "--details", "--cases", "50", "--seed", seed];
        pinsker(&arguments).env("RAYON_NUM_THREADS", threads).output().unwrap().stdout
    };
    assert_eq!(output("1", "7"), output("3", "7"));
    assert_ne!(output("1", "7"), output("1", "8"));
}
