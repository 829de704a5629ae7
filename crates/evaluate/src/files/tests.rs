//! A long file that is streamed gives what it gives when it is read whole.

use std::io::Write;

use pinsker_error::Error;

use super::number::Size;
use super::source::Source;
use super::{Masses, masses, observations};

const ROWS: usize = 4300;

type Row = fn(usize) -> String;

/// Lines that may stand among the later rows. Most make the file one that cannot be streamed.
const ODD_LINES: [&str; 28] = [
    "5\r6",
    "5\0",
    "\"a,b\",5",
    " \"a\" ,5",
    "\t5\u{a0}",
    "",
    " ",
    ",",
    "# a remark",
    "```",
    "1.200",
    "1,200",
    "7,1.200",
    "50%",
    "-1",
    "1/3",
    "\"5\"",
    "\u{feff}5",
    "\"a\nb\",5",
    "5,5,5",
    "total,999999999",
    "c7,5",
    "9000,5",
    "NA",
    "label",
    "0",
    "1.0",
    "cafe\u{301} noir\ncaf\u{e9} noir",
];

/// Returns whether it was streamed.
fn assert_same(
    text: &str,
    suffix: &str,
    streamed: impl Fn(&Source) -> Option<Masses>,
    whole: impl Fn(&Source) -> Result<Masses, Error>,
) -> bool {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    let source = Source::parse(&format!("{}{suffix}", file.path().display())).unwrap();
    let Some(quick) = streamed(&source) else {
        return false;
    };
    let ends = (text.lines().next(), text.lines().last());
    let careful = whole(&source).unwrap_or_else(|error| panic!("{ends:?}: {error}"));
    assert!(quick == careful, "{ends:?}");
    true
}

/// The clean file must be streamed, with either end of line. No odd line may make a difference.
fn assert_streamed(top: &str, row: Row, is_streamed: impl Fn(&str) -> bool) {
    let rows =
        |range: std::ops::Range<usize>| String::from_iter(range.map(|index| row(index) + "\n"));
    let clean = format!("{top}{}", rows(0..ROWS));
    assert!(is_streamed(&clean), "{top:?}");
    assert!(
        is_streamed(clean.replace('\n', "\r\n").trim_end()),
        "{top:?}"
    );
    for odd in ODD_LINES {
        is_streamed(&format!("{clean}{odd}\n"));
        let cut = 4000 - top.lines().count();
        is_streamed(&format!("{top}{}{odd}\n{}", rows(0..cut), rows(cut..ROWS)));
    }
}

#[test]
fn streamed_masses_are_those_of_the_whole_file() {
    let files: [(&str, &str, Row); 8] = [
        ("", "", |row| format!("{:.18e}", 0.3 / (row + 1) as f64)),
        ("\u{feff}count\n", "", |row| (row % 7).to_string()),
        ("Shares in 2026\n\n# remark\np\n", "", |row| {
            format!("0.{row}")
        }),
        (",0\n", "", |row| format!("{row},0.{row}5")),
        ("p,q\n", ":q", |row| format!("{row},{}", row % 5)),
        ("label,count\n", "", |row| format!("c{row},{}", row % 9)),
        ("\"x\"\n", "", |row| format!("\"{}\" {}", row + 1, row % 9)),
        ("", "", |row| format!("é{row}\t{}", row % 9)),
    ];
    for (top, suffix, row) in files {
        assert_streamed(top, row, |text| {
            let streamed = |source: &Source| masses::streamed(source, Size::Relative);
            assert_same(text, suffix, streamed, |source| {
                masses::from_table(source, Size::Relative)
            })
        });
    }
}

#[test]
fn streamed_labels_are_those_of_the_whole_file() {
    let files: [(&str, &str, Row); 8] = [
        ("my title\n\n", "", |row| (row % 5 + 1).to_string()),
        ("caf\u{e9} noir\n\n", "", |row| format!("c{}", row % 5)),
        ("", "", |row| (row % 7 + 1).to_string()),
        ("label\n", "", |row| format!("class {}", row / 100)),
        ("0\n", "", |row| ["cat", "dog"][row % 2].into()),
        ("c7\n", "", |row| format!("c{}", row % 3)),
        (",label\n", "", |row| format!("{row},c{}", row % 11)),
        ("train;test\n", ":test", |row| {
            format!("{};{}", row % 3, row % 4)
        }),
    ];
    for (top, suffix, row) in files {
        assert_streamed(top, row, |text| {
            assert_same(
                text,
                suffix,
                observations::streamed,
                observations::from_table,
            )
        });
    }
}
