//! `verify paper.tex`, and claims with macros.

use std::path::{Path, PathBuf};
use std::process::Command;

use pinsker::{Replay, Report, Statement, Suite, Verdict};
use serde_json::{Value, json};

use crate::common::options;

fn write(folder: &Path, name: &str, text: &str) -> PathBuf {
    let path = folder.join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, text).unwrap();
    path
}

fn report(text: &str) -> Report {
    let folder = tempfile::tempdir().unwrap();
    let suite = Suite::open(write(folder.path(), "paper.tex", text)).unwrap();
    suite.verify(&pinsker::Options::default()).unwrap()
}

/// Each line of the body is a display that ends in `% proved`, `% refuted` or `% unread`, or else
/// has no claim.
#[track_caller]
fn assert_lines(preamble: &str, body: &str) {
    let text = format!("{preamble}\n\\begin{{document}}{body}\n\\end{{document}}");
    let mut expected = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let verdict = ["proved", "refuted", "unread"]
            .into_iter()
            .find(|word| line.ends_with(&format!("% {word}")));
        expected.extend(verdict.map(|verdict| (number, verdict)));
    }

    let report = report(&text);
    let claims = report.claims().iter();
    let mut found = Vec::from_iter(claims.map(|checked| {
        (
            checked.location().unwrap().line,
            checked.outcome().verdict().as_str(),
        )
    }));
    found.extend(
        report
            .unread()
            .iter()
            .map(|unread| (unread.location.line, "unread")),
    );
    found.sort();
    assert_eq!(found, expected, "{report}");
}

#[test]
fn each_link_of_each_kind_of_display_has_its_line() {
    assert_lines(
        "\\def\\be{\\begin{equation}}\\def\\ee{\\end{equation}}\n% pinsker for: x in (0,1)",
        r"
        Inline formulas such as $x > 2$$x > 3$ are prose.
        \[ x^2 \le x \] % proved
        $$ x \le x^2 $$ % refuted
        \be x < 1 \label{a} \ee % proved
        \begin{eqnarray} x^3 &\le& x^2 \nonumber \\ % proved
          &\le& \frac{x}{2} \\ % refuted
          -x &\le& 0 \end{eqnarray} % proved
        \begin{multline} \left( x + x \right. \\ \left. + x \right)
          \le 3 \end{multline} % proved
        \[ x \le y % unread
          \le y + 1 \]
        \[ x \le 0,5 \] % unread
        % \[ 1 < 0 \]
        \iffalse \[ 1 < 0 \] \fi
        \begin{verbatim} \[ 1 < 0 \] \end{verbatim}",
    );
}

#[test]
fn a_comment_holds_for_the_paper_a_theorem_or_the_next_display() {
    assert_lines(
        "\\newtheorem{satz}{Satz}\n% pinsker for: x > 0\n% pinsker inequality is the topic",
        r"
        \[ x^2 \le x \] % refuted
        % pinsker given: x \le 1
        \[ x^2 \le x \] % proved
        \[ x^2 \le x \] % refuted
        \begin{satz} \label{first}
          \[ x^2 \le x \] % proved
          % pinsker for: x in (0,1)
        \end{satz}
        \begin{proof} \[ x^3 \le x \] \end{proof} % proved
        \begin{lemma} \[ x^3 \le x \] \end{lemma} % refuted
        \begin{proof}[Proof of \ref{first}] \[ x^3 \le x \] \end{proof} % proved
        \begin{lemma} Nothing. \end{lemma} \section{Proof of Satz \ref{first}}
        \begin{proof} \[ x^3 \le x \] \end{proof} % proved
        \begin{lemma} % pinsker given: x < 1
        \end{lemma} \begin{proof}[Proof of Theorem 1] \[ x^3 \le x \] \end{proof} % refuted
        % pinsker skip
        \[ x < 0 \]
        \[ x^3 \ge 0 \quad \text{for } x > -1 \] % refuted
        \[ x^3 \ge 0 \quad \text{for all } |x| \le 1 \] % refuted
        % pinsker for: x in (0,1)
        \[ x^2 \le x \quad \text{for all } x > 0 \] % refuted
        \[ x^3 \le x \quad \text{for } x \le 1 \] % proved",
    );
}

#[test]
fn a_definition_is_an_abbreviation_while_it_holds() {
    assert_lines(
        "% pinsker for: t in (0,1), P, Q in laws(X), f in functions(X,[0,1])",
        r"
        \[ g_a(u) \triangleq a u^2 \]
        \[ g_2(t) \le 2t \] % proved
        \[ c := 2 \]
        \begin{lemma} Let $c := 1/2$. \[ c < 1 \] \end{lemma} % proved
        \[ c < 1 \] % refuted
        \[ \mathrm{TV}(P,Q) \le 1 \] % proved
        \[ \mathrm{TV}(P,Q) := \sum_x |P(x) - Q(x)| \]
        \[ \mathrm{TV}(Q,P) \le 1 \] % refuted
        \[ c := \lim_k t^k \] % unread
        \[ c > 1 \] % unread
        \[ \|P - Q\|_{TV} \le 1 \] % unread
        Let $k := 1$ if $t < 1/2$, and $k := 2$ otherwise. \[ k = 2 \] % unread
        Let $m := 1$\footnote{Or $m := 2$.}. \[ m = 1 \] % proved
        Also\footnote{\[ m = 2 \]} % refuted
        Now take $m = 3$. \[ m = 1 \] % unread
        Apply this with $t := 1/4$. \[ t < 1/2 \] % refuted
        Let $r := t^2$. \[ \sup_{t \in (0,1)} r \le t \] % unread
        \[ w(u) := u \quad \text{if } u < 1/2 \] % unread
        \[ D_a(P \| Q) := -a \sum_x P(x) Q(x) \] \[ D_{\rm KL}(P \| Q) \ge 0 \] % proved
        \[ \|f\|_1 := \mathbb{E}_P[|f|] \] \[ \|f\|_1 \le 1 \] % proved
        \[ \bar f := \frac1n \sum_{i=1}^n f_i \] \[ \bar f \le 1 \] % proved
        \[ L(h) := f(h)^2 \] \[ \mathbb{E}_P[L(h)] \le 1 \] % proved
        Put $U := Q(Z)/P(Z)$. \[ \mathbb{E}_P[U] \le 1 \] % proved",
    );
}

#[test]
fn nothing_is_guessed() {
    assert_lines(
        "% pinsker for: p, s in (0,1), P in laws(X)",
        r"
        \[ h(p) \le \log 2 \] % unread
        \[ p(s) \le 1 \] % unread
        \[ \mathbf{p} \le 1 \] % unread
        \[ p_1 \le 1 \] % unread
        \[ \log (p + s)^2 \le 2 \] % unread
        \[ \log(1 - p)(1 + p) \le 0 \] % unread
        \[ p \star s \le p \] % unread
        \begin{numcases}{p \le} 1 & always \end{numcases} % unread
        \[ 2{p + s} \le 4 \] % unread
        \[ \sum_{x \in S} P(x) = 1 \] % unread
        \[ D(\rho_p \| P) \ge 0 \] % unread
        \[ \log (p - s) \le 0 \] % unread",
    );
    let reason = &report(r"\[ \hat\delta > 0 \]").unread()[0].reason.clone();
    assert!(
        reason.contains(r"% pinsker for: \hat{\delta} in"),
        "{reason}"
    );
}

#[test]
fn a_base_that_matters_must_be_given() {
    let body = |last: &str| {
        format!(
            r"All logarithms are to base~$2$.
            \[ H(X|Y) \le H(X) \] % proved
            \[ \log 4 = 2 \log 2 \] % proved
            \[ \ln 2 < 1 \] % proved
            \[ \log 2 = 1 \] % {last}"
        )
    };
    assert_lines("", &body("unread"));
    assert_lines("% pinsker log: 2", &body("proved"));
    assert_lines("% pinsker log: e", &body("refuted"));

    // A comment's abbreviation is in the paper's unit.
    let preamble =
        "% pinsker log: 2\n% pinsker let: R(A,B) = RENYI(2)(A||B)\n% pinsker for: P, Q in laws(X)";
    assert_lines(preamble, r"\[ R(P,Q) \ge D(P \| Q) \] % proved");
}

#[test]
fn the_command_reports_by_file_and_line() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "own.sty", r"\newcommand{\sq}[1]{#1^2}");
    write(
        folder.path(),
        "parts/one.tex",
        "Text <b>.\n\\[ \\sq{x} \\le x \\]\n\\[ y < 1 \\text{<script>} \\]",
    );
    write(
        folder.path(),
        "paper.tex",
        "\\usepackage{amsmath,own}\n\\begin{document}\n\\input{parts/one}\n\\end{document}",
    );
    let run = |domain: &str| {
        let arguments = [
            "verify",
            "paper.tex",
            "--json",
            "--html",
            "report.html",
            "--for",
            domain,
        ];
        let mut command = Command::new(insta_cmd::get_cargo_bin("pinsker"));
        let output = command
            .args(arguments)
            .current_dir(folder.path())
            .output()
            .unwrap();
        (
            output.status.code(),
            serde_json::from_slice::<Value>(&output.stdout).unwrap(),
        )
    };

    assert_eq!(run("x in [0,1]").0, Some(0));
    let (status, json) = run("x > 0");
    let (claim, unread) = (&json["claims"][0], &json["unread"][0]);
    assert_eq!(status, Some(1));
    assert_eq!(
        json!([claim["file"], claim["line"], unread["line"]]),
        json!(["parts/one.tex", 2, 3])
    );
    assert!(
        claim["note"]
            .as_str()
            .unwrap()
            .contains("false as it stands")
    );

    let page = std::fs::read_to_string(folder.path().join("report.html")).unwrap();
    assert!(
        page.contains("parts/one.tex:3")
            && page.contains("false as it stands")
            && !page.contains("<script>")
    );
}

#[test]
fn a_faulty_paper_is_refused_at_its_line() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "secret.tex", r"\[ 1 < 2 \]");
    for (text, cause) in [
        (r"\input{../secret}", "outside the paper's folder"),
        (r"\input{paper}", "takes itself in"),
        (r"\def\a{\a} \[ \a \]", "calls itself"),
        (r"\[ 1 < 2", "never closed"),
        ("% pinsker fro: x > 0", "did you mean `for`"),
        ("% pinsker for: x in (0,1", "never closed"),
        ("% pinsker given: y > 0", "unknown name `y`"),
    ] {
        let error = Suite::open(write(
            folder.path(),
            "paper/paper.tex",
            &format!("\n{text}"),
        ))
        .expect_err(text)
        .to_string();
        assert!(
            error.contains("paper.tex:2: ") && error.contains(cause),
            "{text}: {error}"
        );
    }
}

#[test]
fn a_test_fails_if_a_line_is_refuted_or_none_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let passes = |text: &str| {
        let path = write(folder.path(), "paper.tex", text);
        std::panic::catch_unwind(|| pinsker::assert_verified(path)).is_ok()
    };
    assert!(passes(r"\[ 1 < 2 \] \[ y < 1 \]"));
    assert!(!passes(r"\[ 1 < 2 \] \[ 2 < 1 \]") && !passes(r"\[ y < 1 \]"));
}

#[test]
fn a_certificate_holds_the_macros_that_it_uses() {
    let macros = r"\DeclareMathOperator{\K}{KL} \newcommand{\kl}[2]{\K(#1\|#2)} \def\other{1}";
    let outcome = pinsker::prove(
        Statement::new(r"e^{-\kl{\mu}{\nu}} \le 1").macros(macros),
        &options(),
    )
    .unwrap();
    assert_eq!(outcome.verdict(), Verdict::Proved, "{outcome}");

    let json = outcome.certificate().unwrap().to_json();
    assert!(
        json.contains("DeclareMathOperator") && !json.contains("other"),
        "{json}"
    );
    assert!(matches!(
        pinsker::recheck(&json, &options()),
        Ok(Replay::Valid(_))
    ));
    let swapped = json.replace(r"#1\\|#2", r"#2\\|#1");
    assert!(!matches!(
        pinsker::recheck(&swapped, &options()),
        Ok(Replay::Valid(_))
    ));
}

#[test]
fn a_power_with_an_infinite_exponent_has_its_limit() {
    crate::common::all(
        Verdict::Proved,
        &["TV^2 <= 1-e^(-KL)", "2^KL >= 1", "(1/2)^KL <= 1"],
    );
    crate::common::all(
        Verdict::Refuted,
        &["e^(-KL) > 0", "(1/2)^KL > 0", "1/2^KL > 0"],
    );
}

#[test]
fn an_earlier_certificate_with_loose_latex_is_valid_for_its_plain_form() {
    // Release 7d8fed4 wrote this.
    let stored = r#"{"format":2,"claim":"2^2^2 \\ge 1","for":"","given":[],"let":[],
        "plain":{"claim":"2^2^2 >= 1","for":"","given":[]},"steps":[
        {"id":1,"shows":"2^2^2 >= 1","rule":"subtract","premises":[2]},
        {"id":2,"shows":"15 >= 0","rule":"evident","by":["summands"]}]}"#;
    let Ok(Replay::Valid(outcome)) = pinsker::recheck(stored, &options()) else {
        panic!("it is not valid");
    };
    assert_eq!(outcome.statement().claim, "2^2^2 >= 1");

    let newer = stored.replace(r#""format":2"#, r#""format":3"#);
    assert!(!matches!(
        pinsker::recheck(&newer, &options()),
        Ok(Replay::Valid(_))
    ));
}
