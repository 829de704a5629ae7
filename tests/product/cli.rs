//! The command: its output in `snapshots/`, its exit status, and its answers to bad input.

use std::process::Command;

use insta::{assert_snapshot, with_settings};
use insta_cmd::{assert_cmd_snapshot, get_cargo_bin};
use pinsker::{Options, Suite};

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

/// The standard output of a command that must have a result.
fn result(arguments: &[&str]) -> String {
    let (status, output, error) = run(arguments);
    assert!(
        (0..=1).contains(&status) && !output.is_empty(),
        "{arguments:?} gave {status}: {error}"
    );
    output
}

macro_rules! snapshot {
    ($($assertion:tt)*) => {
        with_settings!({ snapshot_path => "../../snapshots", prepend_module_to_snapshot => false, omit_expression => true }, { $($assertion)* })
    };
}

/// `tests/paper/` has the snapshot of the whole paper.
#[test]
fn verify_prints_the_report_on_the_claims_that_it_is_given() {
    let suite = Suite::paper().select(&["eq-36"]).unwrap();
    let report = suite.verify(&Options::default()).unwrap();
    let printed = run(&["verify", "eq-36", "--details"]);
    assert_eq!(printed, (0, format!("{report:#}\n"), String::new()));
}

#[test]
fn proofs_and_refutations() {
    snapshot!(assert_cmd_snapshot!(
        "explain",
        pinsker(&[
            "prove",
            "condition34(JS(t))",
            "--for",
            "t in (0,1)",
            "--explain"
        ])
    ));
    snapshot!(assert_cmd_snapshot!(
        "refute-json",
        pinsker(&["prove", "H2 <= 2-2*sqrt(1-TV)", "--json"])
    ));
    snapshot!(assert_cmd_snapshot!(
        "best",
        pinsker(&["prove", "KL <= c*TV", "--given", "RMAX <= 2", "--best", "c"])
    ));
    snapshot!(assert_cmd_snapshot!(
        "typo",
        pinsker(&["prove", "KL >= 2*sqr(TV)"])
    ));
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
        (
            &["eval", "log(-1)"],
            "`log(-1)` is undefined: it is the logarithm of a negative number",
        ),
        (&["eval", "1/(log(4)-2*log(2))"], "`1/(log(4)-2*log(2))`"),
        (
            &["eval", "(-8)^(1/3)"],
            "a fractional power of a negative number",
        ),
        (&["eval", "lambertw(-1)"], "below -1/e"),
        (&["eval", "(1+2"], "expected `)`"),
        (&["eval", "KL"], "needs the two distributions"),
        (
            &["eval", "KL", "--p", "-1/2,3/2", "--q", "1/2,1/2"],
            "--p: mass 1 is negative",
        ),
        (
            &["eval", "KL", "--p", "1/2,1/2", "--q", "0.333,0.333,0.333"],
            "--q: the masses sum to 999/1000, not 1",
        ),
        (
            &["eval", "KL", "--p", "1/2,1/2", "--q", "1/3,1/3,1/3"],
            "P has 2 masses and Q has 3",
        ),
        (
            &["eval", "JS(2)", "--p", "1,0", "--q", "0,1"],
            "outside (0,1)",
        ),
        (&["eval", "KL", "--p", "1/2,1/2"], "--q"),
        (
            &["eval", "gap", "--at", "Cargo.toml", "--normalize"],
            "--normalize",
        ),
        (&["eval", "1", "--digits", "0"], "digits"),
        (&["prove", "DF(x^2) >= 0"], "f(1) is not 0"),
        (&["prove", "DF(log(x)) <= 0"], "not convex"),
        (
            &["prove", "sqrt(TV-H2) >= 0"],
            "the root of a negative number",
        ),
        (&["prove", "x >= 0"], "a variable needs a range"),
        (
            &["prove", "log(x) <= 0", "--for", "x in [-1,2]"],
            "`log(x)` is undefined",
        ),
        (
            &["prove", "1/(7*x-2)^2 >= 0", "--for", "x in (0,1)"],
            "at x = 2/7",
        ),
        (
            &["prove", "1/(x^2-2) <= 0", "--for", "x in (0,2)"],
            "is undefined where `x^2-2` is 0",
        ),
        (&["prove", "x >= 0", "--for", "x in (1,0)"], "is empty"),
        (
            &["prove", "KL >= TV", "--best", "c"],
            "does not mention `c`",
        ),
        (&["check", "log(x-2)"], "`log(x-2)` is undefined"),
        (&["verify", "pinskr"], "did you mean `pinsker`?"),
        (&["verify", "lemma-13"], "no claim has the id `lemma-13`\n"),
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
fn one_law_is_enough_for_its_entropy() {
    assert_eq!(
        result(&["eval", "H(P)", "--p", "1,1,2", "--normalize"]),
        result(&["eval", "3/2*log(2)"])
    );
}

#[test]
fn a_claim_in_error_exits_2_after_the_others_are_decided() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("claims.toml").display().to_string();
    let claims = r#"claim = [
      { id = "hides", statement = "EP(g) <= g", for = "g in [0,1]", expected = "proved" },
      { id = "sound", statement = "H2 <= KL", expected = "proved" },
    ]"#;
    std::fs::write(&path, claims).unwrap();
    let (status, output, error) = run(&["verify", &path]);
    assert!(
        status == 2
            && output.contains("proved   sound")
            && (output + &error).contains("hides the built-in `g`"),
        "{status}: {error}"
    );
}

#[test]
fn a_false_constant_fails_the_suite_with_a_witness() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("edited.toml");
    std::fs::write(
        &path,
        include_str!("../../proofs/pinsker.toml").replacen(
            "KL >= 2*TV^2\"",
            "KL >= 2.001*TV^2\"",
            1,
        ),
    )
    .unwrap();
    let (status, output, _) = run(&["verify", path.to_str().unwrap()]);
    assert!(
        status == 1
            && output.contains("FAILED: expected proved")
            && output.contains("witness: P = "),
        "{output}"
    );
}

#[test]
fn a_certificate_replays_only_for_its_own_statement() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof.json");
    let file = path.to_str().unwrap();
    assert_eq!(
        run(&[
            "prove",
            "KL <= 2*log(2)*TV",
            "--given",
            "RMAX <= 2",
            "--certificate",
            file
        ])
        .0,
        0
    );
    assert_eq!(run(&["recheck", file]).0, 0);
    let text = std::fs::read_to_string(&path).unwrap();
    for (old, new) in [
        ("RMAX <= 2", "RMAX <= 2.1"),
        ("\"format\":3", "\"format\":99"),
        ("termwise", "by-magic"),
    ] {
        std::fs::write(&path, text.replace(old, new)).unwrap();
        assert_eq!(run(&["recheck", file]).0, 1, "{new}");
    }
}

#[test]
fn a_seed_gives_the_same_output_at_any_thread_count() {
    let output = |threads: &str, seed: &str| {
        let arguments = [
            "verify",
            "proofs/subadditivity.toml",
            "--details",
            "--cases",
            "50",
            "--seed",
            seed,
        ];
        let output = pinsker(&arguments)
            .env("RAYON_NUM_THREADS", threads)
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        output.stdout
    };
    assert_eq!(output("1", "7"), output("3", "7"));
    assert_ne!(output("1", "7"), output("1", "8"));
}

#[test]
fn informal_input_gives_the_plain_result_and_says_how_it_was_read() {
    let (status, output, _) = run(&["prove", "-kl ≤ −2tv²"]);
    assert!(
        status == 0 && output.contains("read as: -KL <= -2*TV^2"),
        "{output}"
    );
    assert_eq!(
        result(&["check", r"f(t) = \frac{(t-1)^2}{t+1}"]),
        result(&["check", "(x-1)^2/(x+1)"])
    );
    assert_eq!(
        result(&["check", r"\[ t \log t. \]"]),
        result(&["check", "x*log(x)"])
    );
    assert_eq!(
        run(&["eval", "-log2(8)"]),
        (0, "-3\n".into(), "note: read as -(log(8)/log(2))\n".into())
    );
}

#[test]
fn a_certificate_of_informal_input_replays() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("proof.json").display().to_string();
    assert_eq!(
        run(&[
            "prove",
            r"\ln θ \le θ - 1",
            "--for",
            "θ > 0",
            "--certificate",
            &file
        ])
        .0,
        0
    );
    assert!(
        run(&["recheck", &file])
            .1
            .contains("read as: log(θ) <= θ-1 for θ in (0,inf)")
    );
}

#[test]
fn every_command_has_an_example_and_completions() {
    let help = run(&["--help"]).1;
    let commands = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let commands: Vec<&str> = commands.filter(|command| *command != "help").collect();
    assert_eq!(commands.len(), 10);
    for command in commands {
        assert!(
            run(&[command, "--help"])
                .1
                .contains(&format!("\n  pinsker {command} ")),
            "{command}"
        );
        for shell in ["bash", "zsh", "fish"] {
            assert!(run(&["completions", shell]).1.contains(command));
        }
    }
}

#[test]
fn colour_yields_to_no_color() {
    let has_colour = |variables: &[&str]| {
        let mut command = pinsker(&["prove", "1 < 2"]);
        command
            .env_remove("NO_COLOR")
            .env_remove("CLICOLOR_FORCE")
            .envs(variables.iter().map(|name| (name, "1")));
        command.output().unwrap().stdout.contains(&0x1b)
    };
    assert_eq!(
        [
            &[][..],
            &["CLICOLOR_FORCE"],
            &["CLICOLOR_FORCE", "NO_COLOR"]
        ]
        .map(has_colour),
        [false, true, false]
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = pinsker(&["list"]).stdout(writer).output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
}

#[test]
fn a_file_that_cannot_be_made_is_left_as_it_was_and_the_result_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("plot.svg").display().to_string();
    std::fs::write(&file, "old").unwrap();
    let (status, output, error) = run(&["prove", "KL+TV >= H2", "--plot", &file]);
    assert!(
        status == 2 && output.starts_with("proved") && error.contains("exactly two divergences"),
        "{error}"
    );
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "old");
    assert_eq!(run(&["prove", "KL >= H2", "--plot", &file]).0, 0);
    assert!(std::fs::read_to_string(&file).unwrap().starts_with("<svg"));
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn the_catalogue_and_latex() {
    snapshot!(assert_cmd_snapshot!("list", pinsker(&["list"])));
    let commands: [&[&str]; 6] = [
        &["list"],
        &["prove", "JS(t) >= 2*t*(1-t)*TV^2", "--for", "t in (0,1)"],
        &["check", "H2"],
        &["eval", "exp(-100)", "--digits", "5"],
        &["verify", "eq-36"],
        &[
            "bounds", "shift", "--p", "1/2,1/2", "--q", "1,0", "--digits", "4",
        ],
    ];
    snapshot!(assert_snapshot!(
        "latex",
        commands
            .map(|command| result(&[command, &["--latex"]].concat()))
            .join("\n")
    ));
}

/// The catalogue's sums and ranges are text, so they are held against the generators.
#[test]
fn the_catalogue_agrees_with_evaluation() {
    let value = |expression: &str, p, q| result(&["eval", expression, "--p", p, "--q", q]);
    let listed: serde_json::Value = serde_json::from_str(&run(&["list", "--json"]).1).unwrap();
    let plain = listed["divergences"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|row| row["generator"].is_string());
    let without_parameter: Vec<_> = plain
        .filter(|row| !row["name"].as_str().unwrap().contains('('))
        .collect();
    assert!(without_parameter.len() >= 6, "{listed}");
    for row in without_parameter {
        let [name, sum, range] =
            ["name", "definition", "range"].map(|key| row[key].as_str().unwrap());
        assert_eq!(format!("[0,{}]", value(name, "1,0", "0,1").trim()), range);
        let letter = |p, q| sum.trim_start_matches('Σ').replace('p', p).replace('q', q);
        let both = format!(
            "{} + {}",
            letter("(1/4)", "(1/3)"),
            letter("(3/4)", "(2/3)")
        );
        assert_eq!(
            result(&["eval", &both]),
            value(name, "1/4,3/4", "1/3,2/3"),
            "{name}"
        );
    }
}

#[test]
fn no_text_of_a_user_starts_a_line_or_reaches_the_terminal() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, text: String| {
        let path = folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        path.display().to_string()
    };
    for breaker in [
        "\n",
        "\r",
        "\u{1b}[2K\u{1b}[1G",
        "\u{85}",
        "\u{2028}",
        "\u{9b}1G",
    ] {
        let text = format!("a{breaker}proved");
        let string = serde_json::to_string(&text).unwrap();
        let claim = |field: &str| {
            format!("[[claim]]\nid = 'a'\nstatement = '1 < 0'\nexpected = 'proved'\n{field}")
        };
        let id = if breaker.contains(char::is_whitespace) {
            "a"
        } else {
            &text
        };
        let titled = claim(&format!("title = {string}\nnote = {string}"))
            .replace("'a'", &serde_json::to_string(id).unwrap());
        let files = [
            file("titled.toml", titled),
            file("key.toml", claim(&format!("{string} = 1"))),
            file(
                "witness.toml",
                claim(&format!("witness = {{ {string} = 1 }}")),
            ),
            file("labels.json", format!("{{{string}: 1, \"b\": 0}}")),
            file("other.json", "{\"b\": 1}".into()),
            file(
                "rule.json",
                format!("{{\"format\":1,\"claim\":\"1 < 0\",\"steps\":[{{\"rule\":{string}}}]}}"),
            ),
            file("problem.toml", format!("{string} = 1")),
        ];
        let (domain, statement) = (format!("{text} in (0,1)"), format!("1 <{breaker}proved"));
        let commands: [&[&str]; 12] = [
            &["verify", &files[0]],
            &["verify", &files[1]],
            &["verify", &files[2]],
            &["eval", "TV", "--p", &files[3], "--q", &files[4]],
            &["recheck", &files[5]],
            &["bounds", &files[6]],
            &["verify", &text],
            &["prove", "1 < 0", "--for", &domain],
            &["prove", &statement, "--for", "proved in (0,1)"],
            &["prove", "1 < 0", "--certificate", &text],
            &[
                "bounds",
                "bernoulli",
                "--n",
                &text,
                "--p",
                "0",
                "--p-test",
                "0",
            ],
            &["prove", "1 < 0", "--seed", &text],
        ];
        for arguments in commands {
            let (_, output, errors) = run(arguments);
            let shown = output + &errors;
            assert!(
                shown.contains("proved"),
                "{arguments:?} does not show the text: {shown}"
            );
            assert!(
                !shown
                    .lines()
                    .any(|line| line.trim_start().starts_with("proved")),
                "{arguments:?}: {shown}"
            );
            assert!(
                !shown.contains(|c: char| c != '\n' && (c.is_control() || c == '\u{2028}')),
                "{arguments:?}: {shown:?}"
            );
        }
    }
}

#[test]
fn an_error_in_the_arguments_is_json_when_json_is_asked_for() {
    for (arguments, cause) in [
        (&["prove", "--json"][..], "<CLAIM>"),
        (&["--json", "prove", "1 < 2", "--cases", "0"], "--cases"),
        (&["eval", "1", "--no-such-flag", "--json"], "--no-such-flag"),
        (&["--json", "no-such-command"], "no-such-command"),
    ] {
        let (status, output, _) = run(arguments);
        let document: serde_json::Value = serde_json::from_str(&output).unwrap();
        assert!(
            status == 2 && document["error"].as_str().unwrap().contains(cause),
            "{output}"
        );
    }
    assert_eq!(run(&["prove", "--", "--json", "extra"]).1, "");
    assert!(run(&["prove", "--json", "--help"]).1.contains("Usage:"));
}
