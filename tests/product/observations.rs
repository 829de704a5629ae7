//! Columns of labels as random variables: from files as people save them, and from memory.

use std::process::Command;

use pinsker::{At, Error, Expression, Observations, eval};

use crate::common::options;

/// I(X;Y) is (3/4) log(4/3) here, and I(CHI2)(X;Y) is 1/3.
const CLEAN: &str = "X,Y\na,no\na,no\nb,no\nb,yes\n";
const NO_DEFINITIONS: &[&str] = &[];

fn read(bytes: impl AsRef<[u8]>, expression: &str) -> Result<Observations, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data.csv");
    std::fs::write(&path, bytes).unwrap();
    Observations::open_for(&path, expression, NO_DEFINITIONS)
}

#[track_caller]
fn value(bytes: impl AsRef<[u8]>, expression: &str) -> String {
    let table = read(bytes, expression).unwrap();
    let number = eval(expression, At::Observations(&table), &options());
    number.unwrap().to_string()
}

fn constant(expression: &str) -> String {
    let number = eval(expression, At::Nothing, &options());
    number.unwrap().to_string()
}

fn in_utf16(text: &str) -> Vec<u8> {
    let units = "\u{feff}".encode_utf16().chain(text.encode_utf16());
    units.flat_map(u16::to_le_bytes).collect()
}

#[test]
fn informations_are_those_of_the_empirical_law() {
    assert_eq!(value(CLEAN, "H(X)"), constant("log(2)"));
    assert_eq!(value(CLEAN, "H(Y|X)"), constant("log(2)/2"));
    assert_eq!(value(CLEAN, "I(X;Y)"), constant("3/4*log(4/3)"));
    assert_eq!(value(CLEAN, "I(CHI2)(X;Y)"), "1/3");
    assert_eq!(value(CLEAN, "I(TV)(X;Y)"), "1/4");

    // Z is the sum of two fair bits, modulo 2.
    let parity = "X,Y,Z\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n";
    assert_eq!(value(parity, "I(X;Y)"), "0");
    assert_eq!(value(parity, "I(X;Y|Z)"), constant("log(2)"));
}

#[test]
fn a_column_may_have_any_name_that_is_a_word() {
    let table = CLEAN.replace("X,Y", "age,smoker");
    assert_eq!(value(&table, "I(CHI2)(age;smoker)"), "1/3");
    assert_eq!(value("P\na\nb\nc\n", "H(P)"), constant("log(3)"));
}

#[test]
fn latex_keeps_the_name_of_a_column() {
    let table = CLEAN
        .replace("X,Y", "age,blood_type")
        .replace('\n', ",X2\n");
    let text = "I(age;blood_type|X2)";
    let table = read(table, text).unwrap();
    let at = At::Observations(&table);
    let (expression, number) =
        Expression::evaluated_for(text, "", NO_DEFINITIONS, at, &options()).unwrap();

    let latex = expression.to_latex(&number);
    for name in [r"\mathrm{age}", r"\mathrm{blood\_type}", "X_{2}"] {
        assert!(latex.contains(name), "{latex}");
    }
}

#[test]
fn a_file_as_people_save_it_reads_as_the_clean_one() {
    let texts = [
        CLEAN.replace(',', ";"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " , "),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",\n"),
        CLEAN.replace('\n', "\n\n"),
        CLEAN.replace("a,no\na", "\"a\",\"no\"\na"),
        CLEAN.replace("a,no\na", "é,no\ne\u{301}"),
        CLEAN.replace("yes", "\"yes,\nor so\""),
        CLEAN.trim_end().into(),
        format!("\u{feff}{CLEAN}"),
        format!("sep=,\n{CLEAN},\n"),
        format!("# made in May\nA survey\nSpring, 2026\n\n{CLEAN}"),
        ",X,Y\n0,a,no\n1,a,no\n2,b,no\n3,b,yes\n".into(),
        "\"X\" \"Y\"\n\"1\" \"a\" 0\n\"2\" \"a\" 0\n\"3\" \"b\" 0\n\"4\" \"b\" 1\n".into(),
        "X;Y\n0,5;1\n0,5;1\n1,5;1\n1,5;2\n".into(),
        // Columns that are not named may have gaps, and may share a name.
        "W,Y,W,X\n,no,,a\n1,no,NA,a\n,no,2,b\n,yes,,b\n".into(),
    ];
    for text in texts {
        assert_eq!(value(&text, "I(CHI2)(X;Y)"), "1/3", "{text}");
    }
    let one_column = "A survey\nof May\n\"\"\nX\na\nb\n";
    assert_eq!(value(one_column, "H(X)"), constant("log(2)"));
    assert_eq!(value(in_utf16(CLEAN), "I(CHI2)(X;Y)"), "1/3");
}

/// Each file is several blocks long, and has quotes, line ends or characters across their borders.
#[test]
fn a_long_file_reads_as_a_short_one() {
    let copies = 60_000;
    for rows in [
        "a,no\r\na,no\r\nbb,no\r\nbb,yes\r\n",
        "\"é\n,\"\"\",no\n\"é\n,\"\"\",no\n5\" 𝑥,no\n5\" 𝑥,\"y\r\nes\"\n",
    ] {
        let text = format!("X,Y\n{}", rows.repeat(copies));
        assert_eq!(value(&text, "I(CHI2)(X;Y)"), "1/3");
        assert_eq!(value(in_utf16(&text), "I(CHI2)(X;Y)"), "1/3");

        let line = text.matches('\n').count() + 1;
        let error = read(text + "a,\n", "I(X;Y)").unwrap_err().to_string();
        assert!(
            error.contains(&format!("line {line}: the value")),
            "{error}"
        );
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (text, message) in [
        ("", "it is empty"),
        ("X,Y\n", "it has no rows of observations"),
        ("X,Y\na,b\n\nc,\n", "line 4: the value of `Y` is missing"),
        (
            "X,Y\n1,2\nNA,3\n",
            "line 3: the value of `X` is missing: it is `NA`",
        ),
        (
            "X,Y,Z\na,b,c\na,b\n",
            "line 3: it has 2 cells, and the heading has 3",
        ),
        (
            "X,Y\na,1,5\na,2,5\n",
            "line 2: it has 3 cells, and the heading has 2",
        ),
        ("X,Y\n1,2\nn/a,3\n#DIV/0!,4\n", "line 3: the value of `X`"),
        ("X,Y,X\na,b,c\n", "columns 1 and 3 are both named `X`"),
        (
            "X,y\na,b\n",
            "line 1 names the columns `X`, `y`: there is no column `Y`",
        ),
        ("A,B\nX,Y\na,b\n", "line 1 names the columns `A`, `B`"),
        ("X,Y\na,b\nX,Y\nc,d\n", "line 3: the heading stands here"),
        ("X,Y\na,\"b\nc,d\n", "line 2: a quote is opened"),
        ("X,Y\na,1\nTotal,1\n", "line 3: the row `Total` may be"),
    ] {
        let error = read(text, "I(X;Y)").expect_err(text).to_string();
        assert!(error.contains(message), "{error}");
    }
    let error = read(b"X,Y\n\xe9,b\n", "I(X;Y)").unwrap_err();
    assert!(error.to_string().contains("save it as UTF-8"), "{error}");
}

#[test]
fn what_may_not_be_meant_has_a_note() {
    assert_eq!(value("X\n1\n1.0\n", "H(X)"), constant("log(2)"));
    for (text, note) in [
        ("X\n1\n1.0\n", "`1` and `1.0` were counted as two labels"),
        ("X\nno\nNo\n", "`no` and `No` were counted as two labels"),
        ("X\nEU\nNA\n", "line 3: in `X`, `NA` was counted as a label"),
        ("X,count\na,3\nb,1\n", "`count` was not taken as its weight"),
        ("X\na\n# b\nc\n", "comments were passed over: 1"),
    ] {
        let notes = read(text, "H(X)").unwrap().notes().join("\n");
        assert!(notes.contains(note), "{notes}");
    }
    assert_eq!(read(CLEAN, "I(X;Y)").unwrap().notes().len(), 1);
}

#[test]
fn columns_in_memory_are_held_to_the_same_rules() {
    let of = |x: &[&'static str], y: &[&'static str]| {
        Observations::from_columns([("X", x.to_vec()), ("Y", y.to_vec())])
    };
    let table = of(&["a", "b"], &["c", "d"]).unwrap();
    let error = eval("I(X;Z)", At::Observations(&table), &options()).unwrap_err();
    assert_eq!(
        error.to_string(),
        "there is no column `Z`; the observations have `X`, `Y`"
    );

    let refusal = |x, y| of(x, y).unwrap_err().to_string();
    assert!(refusal(&["a"], &["c", "d"]).contains("`X` has 1, and `Y` has 2"));
    assert!(refusal(&["a", ""], &["c", "d"]).starts_with("row 2: the value of `X`"));
    assert!(refusal(&[], &[]).contains("no rows"));
}

#[test]
fn the_command_tells_a_table_from_a_witness() {
    let witness = r#"{"variables": ["X", "Y"], "outcomes": [[0, 0], [1, 0], [1, 1]],
                      "masses": ["1/2", "1/4", "1/4"]}"#;
    let in_toml = "# t = \"1/3\"\nn = 1\ntrain = [1, 0]\ntest = [0, 1]\nloss = [[0, 1]]\nalgorithm = [[1], [1]]\n";
    let folder = tempfile::tempdir().unwrap();
    for (name, text, expression) in [
        ("data.csv", CLEAN, "I(CHI2)(X;Y)"),
        ("data.txt", CLEAN, "I(CHI2)(X;Y)"),
        ("witness.csv", witness, "I(CHI2)(X;Y)"),
        ("witness", witness, "I(CHI2)(X;Y)"),
        ("witness.txt", in_toml, "t*gap"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
        let output = Command::new(insta_cmd::get_cargo_bin("pinsker"))
            .args(["eval", expression, "--at", name, "--timeout", "300"])
            .current_dir(folder.path())
            .output()
            .unwrap();
        assert_eq!(output.stdout, b"1/3\n", "{name}: {output:?}");
    }
}
