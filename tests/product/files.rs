//! Distributions as people save them: each form gives the clean result, or a message with the
//! cause.

use pinsker::Entries::{Counts, Labels, Masses};
use pinsker::{
    At, Distribution, Entries, Error, Options, Problem, Replay, Sampling, Schedule, Sgld, Suite,
    eval,
};

/// Saves the bytes under `name`, up to any colon in it, and gives `job` the whole name as a path.
fn with_file<T>(name: &str, bytes: &[u8], job: impl FnOnce(&str) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name.split(':').next().unwrap()), bytes).unwrap();
    job(folder.path().join(name).to_str().unwrap())
}

fn read(name: &str, bytes: &[u8], entries: Entries) -> Result<Distribution, Error> {
    with_file(name, bytes, |source| Distribution::read(source, entries))
}

fn distance(p: &Distribution, q: &Distribution) -> String {
    eval("TV", At::Pair(p, q), &Options::default())
        .unwrap()
        .to_string()
}

fn npy(descr: &str, shape: &str, data: Vec<u8>) -> Vec<u8> {
    let header = format!(
        "{:117}\n",
        format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': {shape}, }}")
    );
    [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), &data].concat()
}

#[test]
fn every_form_gives_the_same_distribution() {
    let labelled = read("q.csv", b"a,1/2\nb,3/10\nc,1/5\n", Entries::Masses).unwrap();
    let utf16: Vec<u8> = "\u{feff}0.5\t0.3\t0.2"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let forms: &[(&str, &[u8])] = &[
        ("row.csv", b"0.5,0.3,0.2"),
        ("column.csv", b"p\n0.5\n0.3\n0.2\n"),
        ("headed.csv", b"c,a,b\n0.2,0.5,0.3\n"),
        ("excel.csv", b"\xef\xbb\xbfClass shares, 2026\r\n\r\nlabel;share\r\nb;0,3\r\n;\r\na;0,5\r\nc;0,2\r\n"),
        ("commas.csv", b"0,5\n0,3\n0,2\n"),
        ("percent.tsv", b"c\t20%\na\t50 %\nb\t30%\nTotal\t100%\n"),
        ("pandas.csv", b",label,p\n0,c,0.2\n1,b,0.3\n2,a,0.5\n"),
        ("spaces.txt", b"# saved by numpy\n5.0e-01 3.0e-01 2.0e-01\n"),
        ("two.csv:q", b"label,p,q\nb,0.1,0.3\na,0.1,0.5\nc,0.8,0.2\n"),
        ("unicode.txt", &utf16),
        ("list.json", b"[0.5, \"3/10\", 2e-1]"),
        ("object.json", b"{\"c\": 0.2, \"b\": 0.3, \"a\": 0.5}"),
        (
            "records.json",
            b"[{\"label\": \"b\", \"p\": 0.3}, {\"label\": \"a\", \"p\": 0.5}, {\"label\": \"c\", \"p\": 0.2}]",
        ),
    ];
    for (name, bytes) in forms {
        assert_eq!(
            distance(&read(name, bytes, Entries::Masses).unwrap(), &labelled),
            "0",
            "{name}"
        );
    }
    assert_eq!(
        distance(
            &read("counts.csv", b"b,30\nc,20\na,50", Entries::Counts).unwrap(),
            &labelled
        ),
        "0"
    );
    assert_eq!(
        distance(
            &read(
                "raw.csv",
                b"label\nb\na\na\nc\nb\na\na\nc\nb\na",
                Entries::Labels
            )
            .unwrap(),
            &labelled
        ),
        "0"
    );
}

/// The total variation between two files with the same `name`.
fn between(name: &str, texts: [&str; 2], entries: Entries) -> Result<String, Error> {
    let [p, q] = texts.map(|text| read(name, text.as_bytes(), entries));
    Ok(eval("TV", At::Pair(&p?, &q?), &Options::default())?.to_string())
}

/// In each layout, `A` and `B` stand for two labels and `x` and `y` for their counts. P has the
/// counts 30 and 10, and Q has 10 and 70 with its rows the other way round, so the distance is
/// 3/4 - 1/8.
#[test]
fn labelled_counts_are_matched_by_label_in_every_layout() {
    let layouts = [
        ("pandas.csv", ",0\nA,x\nB,y\n"),
        ("pandas.csv", "label,0\nA,x\nB,y\n"),
        ("pandas.csv", "kind,count\nA,x\nB,y\n"),
        ("pandas.csv", ",label,count\n0,A,x\n1,B,y\n"),
        ("pandas.csv", "Unnamed: 0,count,label\n0,x,A\n1,y,B\n"),
        ("pandas.csv:amount", ",kind,amount\n0,A,x\n1,B,y\n"),
        ("pandas.csv:count", "label,other,count\nA,7,x\nB,8,y\n"),
        ("pandas.csv", ",A,B\n0,x,y\n"),
        ("pandas.txt", " count\nA x\nB y\n"),
        ("bare.csv", "A,x\nB,y\n"),
        (
            "r.csv",
            "\"\",\"Var1\",\"Freq\"\n\"1\",\"A\",x\n\"2\",\"B\",y\n",
        ),
        (
            "r.txt",
            "\"label\" \"count\"\n\"1\" \"A\" x\n\"2\" \"B\" y\n",
        ),
        ("r.tsv:count", "\"count\"\n\"A\"\tx\n\"B\"\ty\n"),
        ("r.csv", "\"A\",\"B\"\nx,y\n"),
        ("numpy.txt", "# count label\nx A\ny B\n"),
        (
            "excel.csv",
            "sep=;\r\nCounts, 2026;;\r\n;;\r\n;Label;Count\r\n;A;x\r\n;B;y\r\n",
        ),
        (
            "typed.csv",
            "Counts, 2026\n\nlabel, count, note\n A , x, seen\n# checked\n\n B , y\n",
        ),
        (
            "joined.csv:count:labels=label+group",
            "label,group,count\nA,u,x\nB,u,y\n",
        ),
        (
            "columns.json",
            r#"{"label":{"0":"A","1":"B"},"count":{"0":x,"1":y}}"#,
        ),
        (
            "index.json",
            r#"{"0":{"label":"A","count":x},"1":{"label":"B","count":y}}"#,
        ),
        (
            "split.json",
            r#"{"name":null,"index":["A","B"],"data":[x,y]}"#,
        ),
        (
            "table.json",
            r#"{"schema":{},"data":[{"index":"A","values":x},{"index":"B","values":y}]}"#,
        ),
        (
            "lines.jsonl",
            "{\"label\":\"A\",\"n\":x}\n{\"label\":\"B\",\"n\":y}\n",
        ),
        (
            "lists.json:train",
            r#"{"labels":["A","B"],"train":[x,y],"test":[1,2]}"#,
        ),
        (
            "objects.json:train",
            r#"{"train":{"A":x,"B":y},"test":{"C":1}}"#,
        ),
    ];
    for (name, layout) in layouts {
        for [a, b] in [["cat", "dog"], ["0", "1"], ["1", "2"]] {
            let fill = |[first, second]: [&str; 2], [x, y]: [&str; 2]| {
                let words = layout.split_inclusive(|c: char| !c.is_alphanumeric());
                let filled = words.map(|word| {
                    let stem = word.trim_end_matches(|c: char| !c.is_alphanumeric());
                    let known = [("A", first), ("B", second), ("x", x), ("y", y)]
                        .into_iter()
                        .find(|(name, _)| *name == stem);
                    known.map_or(word.to_owned(), |(name, value)| {
                        word.replacen(name, value, 1)
                    })
                });
                filled.collect::<String>()
            };
            let texts = [fill([a, b], ["30", "10"]), fill([b, a], ["70", "10"])];
            assert_eq!(
                between(name, [&texts[0], &texts[1]], Counts),
                Ok("5/8".into()),
                "{texts:?}"
            );
        }
    }
}

#[test]
fn a_reading_comes_from_the_structure_and_never_from_the_sum() {
    for (name, texts, entries, expected) in [
        (
            "p.csv",
            ["label,count\ncat,5\ndog,1", "label,count\ncat,1\ndog,1"],
            Counts,
            "1/3",
        ),
        ("p.csv", ["cat,0\ndog,1", "cat,1\ndog,3"], Counts, "1/4"),
        ("p.csv", ["0,1,2\n1,0,0", "0,1,2\n1,1,2"], Counts, "3/4"),
        ("p.csv", ["0,1\n0.25,0.75", "1,0\n0.25,0.75"], Masses, "1/2"),
        (
            "p.csv",
            ["tag,n\n#,1\n#a,3", "tag,n\n\"#\",3\n#a,1"],
            Counts,
            "1/2",
        ),
        (
            "p.csv:p",
            ["# p,other\n0.25,7\n0.75,8", "# p,other\n0.5,9\n0.5,6"],
            Masses,
            "1/4",
        ),
        ("p.txt", ["# cat dog\n1 3", "# dog cat\n1 3"], Counts, "1/2"),
        // A grouped number is plain from its own marks, or from those of the others.
        (
            "p.csv",
            ["a;1.200.000\nb;1.200", "a;1\u{a0}000\nb;1"],
            Counts,
            "0",
        ),
        (
            "p.csv",
            ["a;1.200\nb;0,6", "a,\"2,000\"\nb,1.0"],
            Counts,
            "0",
        ),
        (
            "p.csv",
            ["a,1.200\nb,3.600", "a,1.125\nb,3.3750"],
            Counts,
            "0",
        ),
        (
            "p.csv",
            ["a,1\nb,3\nGrand Total,4", "Total,4\na,3\nb,1"],
            Counts,
            "1/2",
        ),
        (
            "p.csv",
            ["a,33.3%\nb,33.3%\nc,33.3%\nTotal,100%", "a,1\nb,1\nc,1"],
            Counts,
            "0",
        ),
        // R numbers rows from 1, and pandas from 0.
        (
            "p.csv",
            ["\"\",\"x\"\n\"1\",1\n\"2\",3", ",0\n0,3\n1,1"],
            Counts,
            "1/2",
        ),
        ("p.csv", ["0\n0.25\n0.75", "0\n0.5\n0.5"], Masses, "1/4"),
        (
            "p.json",
            [
                "[0.3333333333,0.3333333333,0.3333333333]",
                "[\"1/3\",\"1/3\",\"1/3\"]",
            ],
            Masses,
            "0",
        ),
    ] {
        assert_eq!(
            between(name, texts, entries),
            Ok(expected.into()),
            "{texts:?}"
        );
    }
}

/// In each, P has one label three times and another once, and Q has them the other way round.
#[test]
fn raw_labels_are_text_in_every_layout() {
    for (name, texts) in [
        (
            "p.csv",
            [
                "label\nclass 1\nclass 1\nclass 1\nclass 2",
                "label\nclass 2\nclass 1\nclass 2\nclass 2",
            ],
        ),
        (
            "p.csv:code",
            ["code\n1.1\n1.1\n1.1\n1.10", "code\n1.1\n1.10\n1.10\n1.10"],
        ),
        ("p.csv", ["01\n01\n01\n1", "1\n01\n1\n1"]),
        ("p.csv", ["0\na\na\na\nb", ",0\n0,a\n1,b\n2,b\n3,b"]),
        (
            "p.csv",
            [
                "\"\",\"x\"\n\"1\",1\n\"2\",1\n\"3\",1\n\"4\",0",
                "# y\n0\n0\n0\n1",
            ],
        ),
        (
            "p.txt",
            [
                "\"x\"\n\"1\" \"a b\"\n\"2\" \"a b\"\n\"3\" \"a b\"\n\"4\" \"c\"",
                "c\nc\nc\na b",
            ],
        ),
        (
            "p.csv",
            [
                "score\n1\n1\n1\n2",
                "1.000000000000000000e+00\n2.0\n2.0\n2.0",
            ],
        ),
        (
            "p.csv",
            ["True\nTrue\nTrue\nFalse", "FALSE\nFALSE\nFALSE\nTRUE"],
        ),
        (
            "p.csv",
            [
                "Survey of pets\n\nlabel\ncaf\u{e9}\ncaf\u{e9}\ncaf\u{e9}\n#",
                "#\n#\n#\ncafe\u{301}",
            ],
        ),
        (
            "p.csv:genre",
            [
                "genre\na|b\na|b\na|b\nc|d",
                "id,genre\n1,a|b\n2,c|d\n3,c|d\n4,c|d",
            ],
        ),
        (
            "p.csv:label",
            [
                "label,note\na,\"two\nlines\"\na,\na,\nb,",
                "label,other\na,1\nb,1\nb,1\nb,1\n,1",
            ],
        ),
        (
            "p.json:label",
            [
                r#"[{"id":1,"label":"a"},{"label":"a"},{"label":"a"},{"label":"b"}]"#,
                r#"{"label":["a","b","b","b"]}"#,
            ],
        ),
        (
            "p.json",
            [
                r#"{"0":"a","1":"a","2":"a","3":"b"}"#,
                r#"{"label":{"0":"a","1":"b","2":"b","3":"b"}}"#,
            ],
        ),
    ] {
        assert_eq!(between(name, texts, Labels), Ok("1/2".into()), "{texts:?}");
    }
}

/// Each error names its options, and each option gives its own reading.
#[test]
fn what_has_two_readings_is_an_error_that_says_how_to_settle_it() {
    type Readings = [(&'static str, &'static str); 2];
    let cases: [([&str; 2], Entries, Readings); 8] = [
        (
            ["0,1\n3,1", "0,1\n3,3"],
            Counts,
            [("heading=yes", "1/4"), ("heading=no", "several columns")],
        ),
        (
            ["class,2\na,2", "class,1\na,3"],
            Counts,
            [("heading=yes", "0"), ("heading=no", "1/4")],
        ),
        (
            ["cat,1\ndog,3\nAll,4", "cat,3\ndog,1\nAll,4"],
            Counts,
            [("total=yes", "1/2"), ("total=no", "1/4")],
        ),
        (
            ["1\n3\n4", "3\n1\n4"],
            Counts,
            [("total=yes", "1/2"), ("total=no", "1/4")],
        ),
        (
            ["0\n1\n1\n2", "0\n1\n2\n2"],
            Labels,
            [("heading=yes", "1/3"), ("heading=no", "1/4")],
        ),
        (
            ["pet\ncat\ncat\ndog", "pet\ncat\ndog\ndog"],
            Labels,
            [("heading=yes", "1/3"), ("heading=no", "1/4")],
        ),
        (
            ["w\n1,5\n2,5", "w\n1,1\n2,9"],
            Counts,
            [("#1", "1/10"), ("#2", "2/5")],
        ),
        (
            [",n\n0,1\n1,3", ",n\n1,3\n2,1"],
            Counts,
            [("labels=none", "1/2"), ("labels=#1", "1/4")],
        ),
    ];
    for (texts, entries, readings) in cases {
        let error = between("p.csv", texts, entries).unwrap_err().to_string();
        for (option, expected) in readings {
            assert!(
                error.contains(&format!("FILE:{}", option.replace("labels=#1", "labels="))),
                "{error}"
            );
            let found = between(&format!("p.csv:{option}"), texts, entries)
                .unwrap_or_else(|error| error.to_string());
            assert!(
                found == expected || (expected.contains(' ') && found.contains(expected)),
                "{texts:?}, {option}: {found}"
            );
        }
    }
    for (texts, entries, cause) in [
        (
            ["a;1.200\nb;800", "a;1\nb;1"],
            Counts,
            "`1.200` can be read as `1200` or as `1.2000`",
        ),
        (
            ["a,b\n\"1,200\",800", "a,b\n1,1"],
            Counts,
            "`1,200` can be read as `1200` or as `1.2000`",
        ),
        (["a,50%\nb,30", "a,1\nb,1"], Counts, "percentages are mixed"),
        (
            ["a,1\nb,2\nTotal,9", "a,1\nb,1"],
            Counts,
            "is not the sum of the others",
        ),
        (
            ["class,n\n1,3\n0,1", "1\n3"],
            Counts,
            "numbers out of order",
        ),
        (["0\n0.5\n0.5", "0.5\n0.5"], Masses, "FILE:heading=yes"),
        (["a,b,n\nu,v,1\nw,z,1", "u,1"], Counts, "FILE:labels=A+B"),
        (["1\n1\nNA", "1\n1"], Labels, "line 3: the label is missing"),
        (["label,count\na,5\nb,3", "a\na"], Labels, "--normalize"),
        (["1 1 2\n2 2 1\n1", "1\n1"], Labels, "cells"),
    ] {
        let error = between("p.csv", texts, entries).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_reading_is_always_reported() {
    for (text, entries, reading) in [
        (
            "label,count\na,1\nb,1\nc,1",
            Counts,
            "3 rows; labels from `label`, values from `count`",
        ),
        ("0.5\n0.5", Masses, "2 rows, with no heading"),
        (
            "Title\n\nclass\na\nb\nb",
            Labels,
            "3 rows, without 1 line of titles or comments; 2 different labels from `class`",
        ),
        (
            ",a,b\ntrain,1,1",
            Counts,
            "one row of 2 values, named `train`; labels from the heading",
        ),
    ] {
        let law = read("p.csv", text.as_bytes(), entries).unwrap();
        assert!(
            law.reading()
                .unwrap()
                .ends_with(&format!("p.csv: {reading}")),
            "{law:?}"
        );
    }
}

#[test]
fn a_float_in_an_array_is_its_exact_binary_value() {
    let halves: Distribution = "1/2,1/2".parse().unwrap();
    // Each is 1/2 ± 2^-k, whose shortest decimal is another number.
    let (single, double) = (0.5f32.powi(24), 0.5f64.powi(53));
    for (array, offset) in [
        (
            npy(
                "<f2",
                "(2,)",
                [0x3801u16, 0x37fe].map(u16::to_le_bytes).concat(),
            ),
            1u64 << 11,
        ),
        (
            npy(
                "<f4",
                "(2, 1)",
                [0.5 + single, 0.5 - single].map(f32::to_le_bytes).concat(),
            ),
            1 << 24,
        ),
        (
            npy(
                ">f8",
                "(1, 2)",
                [0.5 + double, 0.5 - double].map(f64::to_be_bytes).concat(),
            ),
            1 << 53,
        ),
    ] {
        assert_eq!(
            distance(&read("p.npy", &array, Masses).unwrap(), &halves),
            format!("1/{offset}")
        );
    }
    // Counts that sum to 2 are no rounding of 1, however coarse the floats are.
    let coarse = npy("<f2", "(2048,)", 0x1400u16.to_le_bytes().repeat(2048));
    assert!(
        read("p.npy", &coarse, Masses)
            .unwrap_err()
            .to_string()
            .contains("sum to 2, not 1")
    );
}

#[test]
fn arrays_of_strings_and_booleans_are_labels() {
    let wide: Vec<u8> = "é\0abé\0é\0"
        .chars()
        .flat_map(|c| u32::from(c).to_le_bytes())
        .collect();
    for (array, text) in [
        (npy("<U2", "(4,)", wide), "é\né\né\nab"),
        (npy("|S2", "(4,)", b"a\0bca\0a\0".to_vec()), "a\na\na\nbc"),
        (
            npy("|b1", "(4,)", vec![1, 0, 1, 1]),
            "True\nTrue\nTrue\nFalse",
        ),
        (
            npy(
                "<f4",
                "(4,)",
                [0.1f32, 0.1, 2.0, 0.1].map(f32::to_le_bytes).concat(),
            ),
            "2\n0.1\n0.1\n0.1",
        ),
    ] {
        let [p, q] = [
            read("p.npy", &array, Labels),
            read("q.csv", text.as_bytes(), Labels),
        ]
        .map(Result::unwrap);
        assert_eq!(distance(&p, &q), "0", "{text}");
    }
}

/// More letters than one block holds, no two of which have the same pair of masses.
#[test]
fn a_long_pair_is_evaluated_block_by_block() {
    const LETTERS: u64 = 20_000;
    let rising: String = (0..LETTERS).map(|count| format!("{count}.0\n")).collect();
    let [p, q] = [rising, "1.0\n".repeat(LETTERS as usize)]
        .map(|text| read("p.txt", text.as_bytes(), Counts).unwrap());
    let value = |text| {
        eval(text, At::Pair(&p, &q), &Options::default().steps(u64::MAX))
            .unwrap()
            .to_string()
    };
    // With n letters, p/q = 2k/(n-1) for k from 0 to n-1, whose variance is (n+1)/(3(n-1)).
    assert_eq!(
        ["CHI2", "RMAX", "RMIN", "rev(RMAX)", "rev(RMIN)"].map(value),
        ["6667/19999", "2", "0", "inf", "1/2"]
    );
    assert_eq!(value("RENYI(2)"), value("log(1+6667/19999)"));
}

#[test]
fn a_list_in_brackets_may_have_one_entry() {
    assert_eq!(
        Distribution::read("[50]", Counts).unwrap(),
        "1".parse().unwrap()
    );
}

#[test]
fn only_rounding_is_rescaled_and_it_is_noted() {
    let thirds = read(
        "p.csv",
        b"0.3333333333333333\n0.3333333333333333\n0.3333333333333333",
        Entries::Masses,
    )
    .unwrap();
    assert_eq!(distance(&thirds, &"1/3,1/3,1/3".parse().unwrap()), "0");
    assert!(thirds.notes()[0].contains("rescaled"));
    assert!(
        read(
            "p.npy",
            &npy(
                "<f4",
                "(3,)",
                [1.0f32 / 3.0; 3].map(f32::to_le_bytes).concat()
            ),
            Entries::Masses
        )
        .is_ok()
    );
}

#[test]
fn errors_name_the_file_the_line_and_the_cause() {
    let cases: &[(&str, &[u8], &str)] = &[
        ("p.csv", b"0.333\n0.333\n0.333", "sum to 999/1000"),
        ("p.csv", b"a,30\nb,70", "--normalize"),
        (
            "p.csv",
            b"p\n\n0.5\noops\n0.5",
            "line 4: `oops` is not a number",
        ),
        ("p.csv", b"a,0.5\nb,\nc,0.5", "line 2: a value is missing"),
        (
            "p.csv",
            b"label,p\na,\nb,0.5\nc,0.5",
            "line 2: a value is missing",
        ),
        (
            "p.csv",
            b"label,p\na,oops\nb,0.5\nc,0.5",
            "line 2: `oops` is not a number",
        ),
        (
            "p.csv",
            b"p\n#DIV/0!\n0.5\n0.5",
            "line 2: `#DIV/0!` is not a number",
        ),
        ("p.csv", b"inf\n0.5\n0.5", "line 1: `inf` is not a number"),
        ("p.json", b"// shares\n[0.5, 0.5]", "not valid JSON"),
        ("p.csv", b"NaN\n0.5\n0.5", "line 1: a value is missing"),
        ("p.csv", b"a,1.5\nb,-0.5", "line 2: the mass is negative"),
        (
            "p.csv",
            b"a,0.5\na,0.5",
            "line 2: the label `a` stands twice",
        ),
        ("p.csv", b"p,q\n0.5,0.1\n0.25,0.2\n0.25,0.7", "FILE:COLUMN"),
        ("p.csv", b"", "empty"),
        ("p.json", b"{\"a\": 0.5, \"a\": 0.5}", "stands twice"),
        ("p.json", b"[0.5, 0.5", "not valid JSON"),
        ("p.npy", &npy("<f8", "(2, 2)", vec![0; 32]), "shape"),
        (
            "p.npy",
            &npy("<f8", "(9,)", vec![0; 8]),
            "not a whole .npy file",
        ),
        (
            "p.npy",
            &npy("<f8", "(4294967296, 4294967296)", vec![0; 8]),
            "shape",
        ),
        (
            "p.npy",
            &npy("<f8", "(0, 4294967296, 4294967296)", vec![0; 8]),
            "shape",
        ),
        (
            "p.npy",
            &npy("<f8", "(10000200,)", vec![0; 8]),
            "limit of 10000000",
        ),
        (
            "p.npy",
            &npy("<U999999999999", "(1,)", vec![0; 8]),
            "not a whole .npy file",
        ),
        ("p.npy", &npy("|O", "(1,)", vec![0; 8]), "Python objects"),
        ("p.npy", &npy("<c16", "(1,)", vec![0; 16]), "its type is"),
        (
            "p.npy",
            &npy("<f8", "(1,)", f64::NAN.to_le_bytes().into()),
            "entry 1: a value is missing",
        ),
        ("p.npy", b"\x93NUMPY\x02\x00\xff\xff\xff\xff{", "header"),
        ("p.csv", b"caf\xe9,1", "save it as UTF-8"),
        (
            "p.csv",
            b"a,b,c\nNaN,0.5,0.5",
            "line 2, column 1: a value is missing",
        ),
        ("p.csv", b"count\n1\n\"\"\n0", "line 3: a value is missing"),
        ("p.csv", b"label,p\na,0,5\nb,0,5", "line 2: it has 3 cells"),
        (
            "p.csv",
            b"label,p\n\"a,0.5\nb,0.5",
            "line 2: a quote is opened and not closed",
        ),
        (
            "p.csv",
            b"label,p\n0,$1\n1,$0",
            "line 2: `$1` is not a number",
        ),
    ];
    for (name, bytes, cause) in cases {
        let error = read(name, bytes, Entries::Masses).unwrap_err().to_string();
        assert!(error.contains(name) && error.contains(cause), "{error}");
    }
    let [p, q] = [b"a,0.5\nb,0.5", b"c,0.5\nd,0.5"]
        .map(|text| read("p.csv", text, Entries::Masses).unwrap());
    assert!(
        p.align(&q)
            .unwrap_err()
            .to_string()
            .contains("none in common")
    );
}

#[test]
fn a_bad_problem_is_refused_at_once() {
    let good = "n = 1\ntrain = [0.5, 0.5]\ntest = [0.1, 0.9]\nloss = [[0, 1], [1, 0]]\nalgorithm = 'erm'\n";
    assert!(Problem::parse(good).is_ok());
    for (old, new, cause) in [
        (
            "n = 1",
            "n = 100000000",
            "100000001 types of sample and 2 hypotheses, and the limit",
        ),
        (
            "0.1, 0.9",
            "0.1, 0.8",
            "line 3: `test`: the masses sum to 9/10",
        ),
        ("[1, 0]]", "[2, 0]]", "row 2: 2 is outside [0, 1]"),
        ("'erm'", "[[1, 0]]", "one for each of the 2^1 sequences"),
        ("test", "tset", "no such key"),
        (
            "n = 1",
            "n = 1\ndata_metric = [[0, 1], [2, 0]]\ndata_labels = ['cat', 'dog']",
            "from `cat` to `dog`",
        ),
    ] {
        let error = Problem::parse(&good.replace(old, new))
            .unwrap_err()
            .to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_step_size_is_not_read_as_the_noise() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("schedule.csv").display().to_string();
    std::fs::write(&path, "eta\n0.1\n0.05\n").unwrap();
    assert!(Schedule::with_noise(&path, "1").is_ok());
    assert!(
        Schedule::with_noise(&path, &path)
            .unwrap_err()
            .to_string()
            .contains("no column `sigma`")
    );
}

/// With one sample and L = σ = 1, the bound (54) is half the root of the sum of the squares of the
/// steps.
#[test]
fn a_schedule_is_read_as_any_other_table() {
    let imi = |name: &str, text: &str| {
        let schedule = with_file(name, text.as_bytes(), |source| {
            Schedule::with_noise(source, "1")
        })?;
        let run = Sgld::new(
            1,
            schedule.length().unwrap(),
            "1",
            schedule,
            Sampling::Shuffle,
        )?;
        let bounds = run.bounds(&Options::default())?;
        assert!(bounds.to_string().contains("note: η is from "), "{bounds}");
        Ok::<_, Error>(bounds.get("imi").unwrap().to_f64())
    };
    for (name, text) in [
        ("r.txt", "\"eta\"\n\"1\" 0.3\n\"2\" 0.4"),
        ("r.csv", "\"\",\"x\"\n\"1\",0.3\n\"2\",0.4"),
        ("pandas.csv", ",0\n0,0.3\n1,0.4"),
        ("pandas.csv:0", "0\n0.3\n0.4"),
        ("warm.csv:heading=no", "0\n0.3\n0.4"),
        ("log.csv:rate", "step,loss,rate\n1,9,0.3\n2,8,0.4"),
        ("log.csv", "epoch,loss,lr\n1,9,0.3\n1,8,0.4"),
        ("numpy.txt", "# t eta\n1 0.3\n2 0.4"),
        ("commas.csv", "0,3\n0,4"),
        ("row.csv", "0.3,0.4"),
        ("list.json", "[0.3, 0.4]"),
    ] {
        assert!((imi(name, text).unwrap() - 0.25).abs() < 0.002, "{name}");
    }
    for (text, cause) in [
        (
            "0\n0.3\n0.4",
            "as a heading (FILE:heading=yes) or as the first step",
        ),
        (
            "t,eta\n1,0.3\n3,0.4",
            "line 3: the steps are not consecutive",
        ),
        ("eta,sigma\n,1\n,2\n0.3,1", "line 2: a value is missing"),
        ("loss,rate\n0.9,0.3\n0.8,0.4", "FILE:COLUMN"),
    ] {
        let error = imi("eta.csv", text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let path = with_file("path.csv:u", b",u,v\n0,2,1\n1,1,1", |source| {
        Sampling::open(source)
    });
    assert_eq!(path, Ok(Sampling::Path(vec![2, 1])));
}

#[test]
fn every_kind_of_file_opens_as_windows_saves_it() {
    let as_windows = |text: &str| -> Vec<u8> {
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    };
    let certificate = as_windows(include_str!("../../proofs/certificates/pinsker.json"));
    let replay = with_file("proof.json", &certificate, |path| {
        pinsker::recheck_file(path, &Options::default().steps(u64::MAX))
    });
    assert!(matches!(replay, Ok(Replay::Valid(_))), "{replay:?}");
    let claims = include_str!("../../proofs/threshold.toml");
    let suite = with_file("claims.toml", &as_windows(claims), |path| Suite::open(path)).unwrap();
    assert!(suite.ids().eq(Suite::parse(claims).unwrap().ids()));
    let problem =
        as_windows("n = 1\ntrain = [1, 0]\ntest = [0, 1]\nloss = [[0, 1]]\nalgorithm = 'erm'\n");
    let problem = with_file("problem.toml", &problem, |path| Problem::open(path)).unwrap();
    assert_eq!(
        eval("gap", At::Problem(&problem), &Options::default())
            .unwrap()
            .exact(),
        Some("1")
    );
}

#[test]
fn where_two_columns_could_be_the_values_it_asks() {
    for heading in [
        "Year,Value",
        "n,observed",
        "observed,n",
        "observed,expected",
        "size,students",
        "x,y",
        "no,yes",
        "count,value",
        "day,steps",
        "target,actual",
        "observed,probability",
    ] {
        let text = format!("{heading}\n2020,10\n2021,20\n2022,75\n");
        let error = read("p.csv", text.as_bytes(), Counts)
            .unwrap_err()
            .to_string();
        assert!(error.contains("FILE:COLUMN"), "{heading}: {error}");
    }
    for text in [
        "57,60.5\n203,199.5",
        "n,observed\n0,57\n1,203",
        "label,count,year\na,1,2020\nb,3,2021",
        "dataset,tokens,weight\nweb,410,6\nbooks,67,3",
        "year,sales\n2020,$12\n2021,$300",
    ] {
        let error = read("p.csv", text.as_bytes(), Counts)
            .unwrap_err()
            .to_string();
        assert!(error.contains("FILE:COLUMN"), "{text}: {error}");
    }
    let log = b"Wall time,Step,Value\n1700000000.5,1,0.3\n1700000001.5,2,0.4\n";
    let error = with_file("lr.csv", log, |path| Schedule::with_noise(path, "1")).unwrap_err();
    assert!(
        error.to_string().contains("from `Wall time`, `Value`"),
        "{error}"
    );
}

/// The second file has the rows of the first in another order.
#[test]
fn a_named_column_keeps_the_numbers_before_it_as_labels() {
    for (heading, column) in [
        ("n,observed", "observed"),
        ("size,count", "count"),
        ("Year,Value", "Value"),
        ("x,y", "y"),
    ] {
        let texts =
            ["2,383\n0,57\n1,203", "0,57\n1,203\n2,383"].map(|rows| format!("{heading}\n{rows}"));
        let distance = between(&format!("p.csv:{column}"), [&texts[0], &texts[1]], Counts);
        assert_eq!(distance, Ok("0".into()), "{heading}");
    }
}

#[test]
fn text_has_the_labels_before_numbers_do() {
    let texts =
        [410, 500].map(|tokens| format!("dataset,tokens,weight\nweb,{tokens},6\nbooks,67,3"));
    assert_eq!(
        between("p.csv:weight", [&texts[0], &texts[1]], Counts),
        Ok("0".into())
    );
}

#[test]
fn a_year_above_other_numbers_may_be_their_heading() {
    let texts = ["Country,2019\nA,50\nB,50", "Country,2020\nA,90\nB,10"];
    assert!(
        between("p.csv", texts, Counts)
            .unwrap_err()
            .to_string()
            .contains("heading=yes")
    );
    assert_eq!(
        between("p.csv:heading=yes", texts, Counts),
        Ok("2/5".into())
    );
}

#[test]
fn a_schedule_with_gaps_is_refused_under_any_name_for_the_steps() {
    let schedule = |name: &str, [a, b, c]: [u32; 3]| {
        let text = format!("{name},lr\n{a},0.1\n{b},0.01\n{c},0.001\n");
        with_file("lr.csv", text.as_bytes(), |path| {
            Schedule::with_noise(path, "1")
        })
    };
    for name in [
        "global_step",
        "trainer/global_step",
        "num_updates",
        "batch",
        "epoch",
    ] {
        let error = schedule(name, [0, 30, 60]).unwrap_err().to_string();
        assert!(error.contains("not consecutive"), "{name}: {error}");
        assert!(schedule(name, [0, 1, 2]).is_ok(), "{name}");
    }
    assert!(schedule("epoch", [1, 1, 2]).is_ok() && schedule("batch_size", [8, 16, 64]).is_ok());
}

#[test]
fn row_numbers_before_text_are_no_values() {
    let texts = ["0,cat,3\n1,dog,9\n2,fish,4", "0,fish,4\n1,cat,3\n2,dog,9"];
    assert_eq!(between("p.csv", texts, Counts), Ok("0".into()));
}
