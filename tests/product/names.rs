//! `list NAME`, and the page of names that is made from the prelude.
//!
//! With `PINSKER_UPDATE_MANUAL=1` the page is written afresh; read the change before you keep it.

use std::path::Path;
use std::process::Command;

use pinsker::{Catalogue, Definition};
use pinsker_kernel::language::{Builtin, prelude};

const OPENING: &str = "\
# Built-in names

Each name is defined in [the language of claims](language.md), and `pinsker list NAME` prints its definition. This page
is made from `crates/kernel/prelude.txt` and `src/report/primitives.rs`: change those, and then run
`PINSKER_UPDATE_MANUAL=1 cargo test --test product names::`.

| In a definition | Meaning |
|---|---|
| a parameter `e(x)` | an expression about the letter x, such as the `g^2` in `EP(g^2)` |
| a parameter `D(P\\|\\|Q)` | an expression in divergences, such as the `sqrt(KL/2)` in `shift(sqrt(KL/2))` |
| a last `(P\\|\\|Q)` | two laws, which are P and Q if a claim leaves them out |
| a name that ends in `_` | one that only other definitions may call |
| `Bit`; `0` as a letter | the alphabet {0,1}; the first letter of any alphabet |
";

fn page() -> String {
    let definitions = Catalogue::new().definitions();
    let mut titles: Vec<&str> = Vec::new();
    for title in definitions.iter().map(Definition::section) {
        // A section for the kernel alone is left out.
        let is_public = |definition: &Definition| {
            definition.section() == title && !definition.name().ends_with('_')
        };
        if !titles.contains(&title) && definitions.iter().any(is_public) {
            titles.push(title);
        }
    }

    let mut page = OPENING.to_owned();
    for title in titles {
        page += &format!("\n## {title}\n\n");
        let mut shared = "";
        if let Some(entry) = prelude::entries().find(|entry| entry.section.title == title) {
            if let Some(about) = entry.section.field("about") {
                page += &format!("{about}\n\n");
            }
            if let Some(declarations) = entry.section.field("for") {
                page += &format!("Declarations: `{declarations}`.\n\n");
                shared = declarations;
            }
        }

        page += "| Name | Formula | Meaning |\n|---|---|---|\n";
        for definition in &definitions {
            if definition.section() == title {
                page += &row(definition, shared);
            }
        }
    }
    page
}

/// A row of a table. The declarations that its section `shares` stand above the table.
fn row(definition: &Definition, shared: &str) -> String {
    let mut name = format!("`{}`", definition.head());
    let declarations = definition.declarations().trim_end_matches(shared);
    if !declarations.is_empty() {
        name += &format!(" for `{}`", declarations.trim_end_matches(", "));
    }
    if let Some(written) = definition.written() {
        name += &format!(", written `{written}`");
    }

    let formula = definition.formula().map(|formula| format!("`{formula}`"));
    let cells = [&name, &formula.unwrap_or_default(), definition.about()];
    format!(
        "| {} |\n",
        cells.map(|cell| cell.replace('|', "\\|")).join(" | ")
    )
}

/// The exit status, the standard output and the standard error of `pinsker list`.
fn list(arguments: &[&str]) -> (i32, String, String) {
    let mut command = Command::new(insta_cmd::get_cargo_bin("pinsker"));
    let output = command.arg("list").args(arguments).output().unwrap();
    let [result, notes] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), result, notes)
}

#[test]
fn the_page_of_names_is_up_to_date() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/names.md");
    if std::env::var_os("PINSKER_UPDATE_MANUAL").is_some() {
        std::fs::write(&path, page()).unwrap();
    }
    assert!(
        std::fs::read_to_string(&path).unwrap() == page(),
        "docs/names.md is out of date; run this test with PINSKER_UPDATE_MANUAL=1"
    );
}

#[test]
fn every_built_in_name_has_a_sentence_and_is_typeset() {
    let entries = prelude::entries().map(|entry| entry.name);
    for name in Builtin::all().map(Builtin::name).chain(entries) {
        let definition = Catalogue::new().definition(name).unwrap();
        assert!(definition.about().ends_with('.'), "{name}");
    }

    for definition in Catalogue::new().definitions() {
        let latex = definition.to_latex();
        assert!(!latex.contains('#'), "{latex}");
        if definition.formula().is_some() {
            assert!(latex.contains(" = "), "{latex}");
        }
    }
}

#[test]
fn list_prints_the_definition_of_a_name() {
    let mut printed = Vec::new();
    for arguments in [
        &["RENYI"][..],
        &["steps"],
        &["sum"],
        &["I"],
        &["tanh"],
        &["kl"],
        &["info", "--latex"],
        &["path", "--json"],
    ] {
        let (status, result, _) = list(arguments);
        assert_eq!(status, 0);
        printed.push(format!("$ pinsker list {}\n{result}", arguments.join(" ")));
    }
    crate::common::assert_snapshot("definitions", &printed.join("\n"));
}

#[test]
fn a_name_may_be_spelt_as_in_a_claim_or_a_book() {
    for (typed, name) in [
        ("χ²", "CHI2"),
        ("tv", "TV"),
        ("ln", "log"),
        ("W0", "lambertw"),
    ] {
        assert_eq!(Catalogue::new().definition(typed).unwrap().name(), name);
    }
}

#[test]
fn an_unknown_name_is_an_error_with_a_suggestion() {
    let (status, result, notes) = list(&["test_los"]);
    assert_eq!((status, &*result), (2, ""));
    assert_eq!(
        notes,
        "error: unknown name `test_los`; did you mean `test_loss`?\n"
    );

    for name in ["", "zz", "KL+TV", "a\nproved"] {
        let (status, _, notes) = list(&[name]);
        assert_eq!((status, notes.lines().count()), (2, 1), "{notes}");
        assert!(!notes.contains("did you mean"), "{notes}");
    }
}

#[test]
fn a_divergence_that_is_added_to_the_prelude_is_listed() {
    prelude::append(
        r"[Added]
  for: P, Q in laws(X)

TRI(P||Q) = DF((x-1)^2/(x+1))(P||Q)
  about: The triangular discrimination.
  latex: \Delta
  title: triangular
  sum: Σ (p-q)²/(p+q)
  range: [0,2]
",
    );

    let catalogue = Catalogue::new();
    let rows = "TRI        triangular: Σ (p-q)²/(p+q), in [0,2]\n           f(x) = (x-1)^2/(x+1)\n";
    assert!(catalogue.to_string().contains(rows));
    assert!(catalogue.to_latex().contains(r"triangular & $\Delta$"));
    assert!(
        catalogue
            .definition("TRI")
            .unwrap()
            .to_string()
            .contains(r"LaTeX: \Delta(P \| Q)")
    );
}

/// The definitions have every binder. `make test-latex` runs the ignored tests with `proofs::` in
/// their names.
mod proofs {
    use super::{Catalogue, Command, Definition, Path};

    #[test]
    #[ignore = "needs pdflatex; `make test-latex` installs it and runs this"]
    fn every_definition_compiles() {
        let definitions = Catalogue::new().definitions();
        let body = Vec::from_iter(definitions.iter().map(Definition::to_latex)).join("\n\n");
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let preamble = "\\documentclass{article}\n\\usepackage{amsmath}\n\\begin{document}";
        let document = format!("{preamble}\n{body}\n\\end{{document}}\n");
        std::fs::write(folder.join("names.tex"), document).unwrap();

        let mut command = Command::new("pdflatex");
        command.args(["-interaction=nonstopmode", "-halt-on-error", "names.tex"]);
        let output = command.current_dir(folder).output().unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stdout)
        );
    }
}
