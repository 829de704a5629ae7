//! The HTML report, figures and LaTeX: what they show, and that users' text stays text.

use std::path::{Path, PathBuf};
use std::process::Command;

use pinsker::{Figure, Options, Statement, Suite, Sweep, bernoulli_bounds, check, prove};

const CLAIMS: &str = r#"
source = "<b>A. Author</b>"

[[definition]]
title = "<img src=x>"
let = "root(x)=sqrt(x)"
printed = '\text{</math><script>run()</script>} \sqrt{x}'
latex = '\text{<b>}(#1)'

[[cause]]
id = "constant"
title = "<b>A constant"
note = "<script>"

[[claim]]
id = "true"
origin = "correction"
scope = "instance"
title = "</h3><script>document.title='run'</script> 100% & $5_"
printed = '\nosuch <b>'
statement = "root(x)/2 <= (1+x)/4"
for = "x in [0,inf)"
expected = "proved"
note = "<img src=x onerror=alert(1)>"

[[claim]]
id = "\"><b>false"
statement = "KL >= 3*TV^2+TV^4/1+TV^6/2+TV^8/3+TV^10/4+TV^12/5+TV^14/6+TV^16/7+TV^18/8"
cause = "constant"
expected = "refuted"
"#;

fn options() -> Options {
    Options::default().steps(60_000_000)
}

fn page() -> String {
    let figures: Vec<Figure> = Figure::OF_PAPER
        .iter()
        .map(|label| Figure::of_paper(label).unwrap())
        .collect();
    Suite::parse(CLAIMS)
        .unwrap()
        .verify(&options())
        .unwrap()
        .to_html(&figures)
}

#[test]
fn the_page_keeps_text_as_text_and_fetches_nothing() {
    let page = page();
    assert!(
        page.contains("witness: P = ") && page.contains("<msqrt><mrow><mi>x</mi></mrow></msqrt>")
    );
    assert!(page.contains("<pre>\\nosuch &lt;b&gt;</pre>") && page.contains("cannot be typeset"));
    assert!(
        page.contains("&lt;script&gt;")
            && page.contains("&lt;img")
            && page.contains("<summary>Proof")
    );
    for foreign in [
        "<script",
        "<img",
        "<b>",
        "<link",
        "url(",
        "@import",
        "href=\"http",
    ] {
        assert!(!page.contains(foreign), "{foreign}");
    }
}

fn chromium() -> Option<PathBuf> {
    let folders: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH")?).collect();
    let names = ["chromium", "chromium-browser", "google-chrome"];
    folders
        .iter()
        .flat_map(|folder| names.map(|name| folder.join(name)))
        .find(|path| path.is_file())
}

#[cfg(unix)]
fn is_root(own_file: &Path) -> bool {
    std::os::unix::fs::MetadataExt::uid(&own_file.metadata().unwrap()) == 0
}

#[cfg(not(unix))]
fn is_root(_: &Path) -> bool {
    false
}

/// The page runs no script, so a page around it shows it at two widths and measures it.
const MEASURE: &str = r#"<script>
onload = () => document.body.textContent = [...document.querySelectorAll("iframe")].map(frame => {
  const page = frame.contentDocument, box = element => element.getBoundingClientRect();
  const [above, below] = page.querySelector("mfrac").children;
  const figures = [...page.querySelectorAll("svg")].filter(svg => box(svg).width > 250);
  return [page.title, "overflows " + (page.documentElement.scrollWidth > frame.clientWidth),
    "stacked " + (box(above).bottom <= box(below).top), "figures " + figures.length,
    "foreign " + page.querySelectorAll("script, img, b").length].join(", ");
}).join("; ");
</script>"#;

#[test]
#[ignore = "it needs Chromium: `make test-browser` installs that and runs it"]
fn the_page_lays_out_in_a_browser() {
    let chromium = chromium().expect("Chromium is on the PATH");
    let folder = tempfile::tempdir().unwrap();
    let frames = [1200, 340]
        .map(|width| format!("<iframe src=report.html width={width} height=800></iframe>"))
        .concat();
    let outer = folder.path().join("outer.html");
    std::fs::write(folder.path().join("report.html"), page()).unwrap();
    std::fs::write(&outer, format!("<!DOCTYPE html>{MEASURE}{frames}")).unwrap();
    let output = Command::new(chromium)
        .args([
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
        ])
        .args([
            "--disable-component-update",
            "--disable-sync",
            "--allow-file-access-from-files",
            "--dump-dom",
        ])
        // Chromium does not start as root with its sandbox.
        .args(is_root(&outer).then_some("--no-sandbox"))
        .arg(format!(
            "--user-data-dir={}",
            folder.path().join("profile").display()
        ))
        .arg(format!("file://{}", outer.display()))
        .output()
        .unwrap();
    let (shown, errors) = (
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr),
    );
    let expected = "Verification report, overflows false, stacked true, figures 8, foreign 0";
    assert!(
        shown.contains(&format!("{expected}; {expected}")),
        "{shown}\n{errors}"
    );
}

#[test]
fn the_figure_in_the_readme_is_current() {
    let (path, svg) = (
        Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/figure-4.svg"),
        Figure::of_paper("4").unwrap().to_svg(),
    );
    assert!(
        std::fs::read_to_string(path).unwrap() == svg,
        "run `pinsker figure 4 --plot docs/figure-4.svg`"
    );
}

#[test]
fn plots_name_their_axes_and_mark_the_witness() {
    let of_claim = |statement: Statement| prove(statement, &options()).unwrap().plot();
    let of_generator = |statement: Statement| check(statement, &options()).unwrap().plot();
    for (figure, labels) in [
        (
            of_claim("rev(KL) <= 2*rev(TV)".into()),
            ["\nrev(KL)\n", "\nrev(TV)\n", "at infinity, the witness"],
        ),
        (
            of_claim(Statement::new("log(y) < y-1").domain("y > 0")),
            ["\ny\n", "log(y) &lt; y-1", "witness: y = 1"],
        ),
        (
            of_generator(Statement::new("ALPHA(a)").domain("a in [2,3]")),
            ["\nx\n", "(34) refuted", "witness: a = "],
        ),
    ] {
        let svg = figure.unwrap().to_svg();
        assert!(
            labels.iter().all(|label| svg.contains(label)) && !svg.contains("NaN"),
            "{labels:?} in {svg}"
        );
    }
    assert!(
        of_claim("KL >= TV+H2".into())
            .unwrap_err()
            .to_string()
            .contains("the claim has KL, TV, H2")
    );
    assert!(
        of_generator("TV".into())
            .unwrap_err()
            .to_string()
            .contains("f''(1) > 0")
    );
}

#[test]
fn text_stays_text_in_tables() {
    let bounds = bernoulli_bounds(2, "1/2", "1/2", None, &options()).unwrap();
    let sweep = Sweep::new("=cmd()_%", vec![("@a,\"b\"".into(), bounds)]);
    assert!(
        sweep.to_csv().starts_with("'=cmd()_%,gap,")
            && sweep.to_csv().contains("\n\"'@a,\"\"b\"\"\",0.25,")
    );
    assert!(sweep.to_latex().contains("=cmd()\\_\\% & gap & "));
}

#[test]
fn the_page_opens_with_a_table_of_results_in_the_notation_of_papers() {
    let suite = Suite::paper()
        .select(&["corollary-7", "theorem-2", "lemma-9", "lemma-6"])
        .unwrap();
    let page = suite.verify(&Options::default()).unwrap().to_html(&[]);
    let table = &page[page.find("<tbody>").unwrap()..page.find("</tbody>").unwrap()];
    let rows = Vec::from_iter(table.split("<tr>").skip(1));
    let expected = [
        ["Theorem 2", ">proved<", "in full"],
        ["Lemma 6", ">corrected<", "#claim-lemma-6/corrected"],
        ["Lemma 9", ">partial<", "in part"],
        ["Corollary 7", ">corrected<", "#claim-corollary-7/corrected"],
    ];
    assert_eq!(rows.len(), expected.len());
    for (row, cells) in rows.iter().zip(expected) {
        assert!(cells.iter().all(|cell| row.contains(cell)), "{row}");
    }
    let formulas: String = page
        .split("<math")
        .skip(1)
        .map(|rest| rest.split("</math>").next().unwrap())
        .collect();
    assert!(formulas.contains("<mi>λ</mi>") && formulas.contains("<mo>⊗</mo>"));
    for unwanted in [">EP<", ">lam<", ">mean<", ">prior<", "§", "@"] {
        assert!(!formulas.contains(unwanted), "{unwanted}");
    }
}

const NOTES: &str = r#"
title = "Notes on Pinsker's inequality"
source = "Typed from a scan."
highlight = [
  { title = "The main bound", claims = ["theorem-1"] },
  { title = "A slip of the pen", claims = ["theorem-1", "theorem-9"] },
]
cause = [{ id = "bits", title = "Bits for nats", note = "The constant is that for bits." }]

[[claim]]
id = "lemma-1"
cause = "bits"
statement = "KL >= 2*TV^2/log(2)"
expected = "refuted"

[[claim]]
id = "theorem-1"
printed = 'D_f \ge 2 \delta^2'
statement = "DF(f) >= 2*f2(f)*TV^2"
for = "f in generators"
given = "condition34(f)"
expected = "proved"
"#;

#[test]
fn a_file_s_page_leads_with_its_source_and_with_what_holds() {
    let report = Suite::parse(NOTES).unwrap().verify(&options()).unwrap();
    let page = report.to_html(&[]);
    let mut rest = page.as_str();
    for expected in [
        "<title>Verification report: Notes on Pinsker",
        "Typed from a scan.",
        ">proved</span> <a href=\"#claim-theorem-1\">The main bound",
        // No claim has the id `theorem-9`.
        ">unknown</span> <a href=\"#claim-theorem-1\">A slip of the pen",
        "Bits for nats",
        "#claim-lemma-1",
        "id=\"claim-theorem-1\"",
        "<dt>Printed</dt>",
        "<mi>δ</mi>",
        "<dt>Claim</dt>",
        "href=\"#theorem-Gilardoni\"",
        "id=\"claim-lemma-1\"",
        "id=\"theorem-Gilardoni\"",
    ] {
        rest = rest
            .split_once(expected)
            .unwrap_or_else(|| panic!("{expected}"))
            .1;
    }
}

#[test]
fn latex_may_be_nested_as_deeply_as_its_length_allows() {
    let file = |latex: &str| {
        format!(
            "[[definition]]\nlet = 'g(x)=x+1'\nlatex = '{latex}'\nprinted = '{latex}'\n\
             [[claim]]\nid = 'one'\nstatement = 'g(0) > 0'\nexpected = 'proved'"
        )
    };
    for opening in ["{", "x^{", "\\sqrt{"] {
        let depth = 1000 / (opening.len() + 1);
        let suite = Suite::parse(&file(&(opening.repeat(depth) + &"}".repeat(depth)))).unwrap();
        let page = suite.verify(&options()).unwrap().to_html(&[]);
        assert!(page.contains("<dt>Printed</dt>"));
    }
    let error = Suite::parse(&file(&"x".repeat(1001))).unwrap_err();
    assert!(error.to_string().contains("at most 1000"), "{error}");
}
