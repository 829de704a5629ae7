//! Distributions as people save them: each form gives the clean result, or a message with the cause.

use pinsker::{At, Distribution, Entries, Error, Options, Problem, Schedule, eval};

fn read(name: &str, bytes: &[u8], entries: Entries) -> Result<Distribution, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(folder.path().join(name.split(':').next().unwrap()), bytes).unwrap();
    Distribution::read(path.to_str().unwrap(), entries)
}

fn distance(p: &Distribution, q: &Distribution) -> String {
    eval("TV", At::Pair(p, q), &Options::default()).unwrap().to_string()
}

fn npy(descr: &str, shape: &str, data: Vec<u8>) -> Vec<u8> {
    let header = format!("{:117}\n", format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': {shape}, }}"));
    [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), &data].concat()
}

#[test]
fn every_form_gives_the_same_distribution() {
    let labelled = read("q.csv", b"a,1/2\nb,3/10\nc,1/5\n", Entries::Masses).unwrap();
    let utf16: Vec<u8> = "\u{feff}0.5\t0.3\t0.2".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (doubles, singles) = (
        npy("<f8", "(3,)", [0.5f64, 0.3, 0.2].map(f64::to_le_bytes).concat()),
        npy("<f4", "(3, 1)", [0.5f32, 0.3, 0.2].map(f32::to_le_bytes).concat()),
    );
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
        ("doubles.npy", &doubles),
        ("singles.npy", &singles),
    ];
    for (name, bytes) in forms {
        assert_eq!(distance(&read(name, bytes, Entries::Masses).unwrap(), &labelled), "0", "{name}");
    }
    assert_eq!(distance(&read("counts.csv", b"b,30\nc,20\na,50", Entries::Counts).unwrap(), &labelled), "0");
    assert_eq!(
        distance(&read("raw.csv", b"label\nb\na\na\nc\nb\na\na\nc\nb\na", Entries::Labels).unwrap(), &labelled),
        "0"
    );
}

#[test]
fn only_rounding_is_rescaled_and_it_is_noted() {
    let thirds = read("p.csv", b"0.3333333333333333\n0.3333333333333333\n0.3333333333333333", Entries::Masses).unwrap();
    assert_eq!(distance(&thirds, &"1/3,1/3,1/3".parse().unwrap()), "0");
    assert!(thirds.notes()[0].contains("rescaled"));
    assert!(
        read("p.npy", &npy("<f4", "(3,)", [1.0f32 / 3.0; 3].map(f32::to_le_bytes).concat()), Entries::Masses).is_ok()
    );
}

#[test]
fn errors_name_the_file_the_line_and_the_cause() {
    let cases: &[(&str, &[u8], &str)] = &[
        ("p.csv", b"0.333\n0.333\n0.333", "sum to 999/1000"),
        ("p.csv", b"a,30\nb,70", "--normalize"),
        ("p.csv", b"p\n\n0.5\noops\n0.5", "line 4: `oops` is not a number"),
        ("p.csv", b"a,0.5\nb,\nc,0.5", "line 2: column 2 has no value"),
        ("p.csv", b"label,p\na,\nb,0.5\nc,0.5", "line 2: column 2 has no value"),
        ("p.csv", b"label,p\na,oops\nb,0.5\nc,0.5", "line 2: `oops` is not a number"),
        ("p.csv", b"p\n#DIV/0!\n0.5\n0.5", "line 2: `#DIV/0!` is not a number"),
        ("p.csv", b"inf\n0.5\n0.5", "line 1: `inf` is not a number"),
        ("p.json", b"// shares\n[0.5, 0.5]", "not valid JSON"),
        ("p.csv", b"NaN\n0.5\n0.5", "line 1: a value is missing"),
        ("p.csv", b"a,1.5\nb,-0.5", "line 2: the mass is negative"),
        ("p.csv", b"a,0.5\na,0.5", "line 2: the label `a` stands twice"),
        ("p.csv", b"p,q\n0.5,0.1\n0.25,0.2\n0.25,0.7", "FILE:COLUMN"),
        ("p.csv", b"", "empty"),
        ("p.json", b"{\"a\": 0.5, \"a\": 0.5}", "stands twice"),
        ("p.json", b"[0.5, 0.5", "not valid JSON"),
        ("p.npy", &npy("<f8", "(2, 2)", vec![0; 32]), "shape"),
        ("p.npy", &npy("<f8", "(9,)", vec![0; 8]), "not a whole .npy file"),
    ];
    for (name, bytes, cause) in cases {
        let error = read(name, bytes, Entries::Masses).unwrap_err().to_string();
        assert!(error.contains(name) && error.contains(cause), "{error}");
    }
    let [p, q] = [b"a,0.5\nb,0.5", b"c,0.5\nd,0.5"].map(|text| read("p.csv", text, Entries::Masses).unwrap());
    assert!(p.align(&q).unwrap_err().to_string().contains("none in common"));
}

#[test]
fn a_bad_problem_is_refused_at_once() {
    let good = "n = 1\ntrain = [0.5, 0.5]\ntest = [0.1, 0.9]\nloss = [[0, 1], [1, 0]]\nalgorithm = 'erm'\n";
    assert!(Problem::parse(good).is_ok());
    for (old, new, cause) in [
        ("n = 1", "n = 100000000", "100000001 types of sample and 2 hypotheses, and the limit"),
        ("0.1, 0.9", "0.1, 0.8", "line 3: `test`: the masses sum to 9/10"),
        ("[1, 0]]", "[2, 0]]", "row 2: 2 is outside [0, 1]"),
        ("'erm'", "[[1, 0]]", "one for each of the 2^1 sequences"),
        ("test", "tset", "no such key"),
        ("n = 1", "n = 1\ndata_metric = [[0, 1], [2, 0]]\ndata_labels = ['cat', 'dog']", "from `cat` to `dog`"),
    ] {
        let error = Problem::parse(&good.replace(old, new)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_step_size_is_not_read_as_the_noise() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("schedule.csv").display().to_string();
    std::fs::write(&path, "eta\n0.1\n0.05\n").unwrap();
    assert!(Schedule::with_noise(&path, "1").is_ok());
    assert!(Schedule::with_noise(&path, &path).unwrap_err().to_string().contains("no column `sigma`"));
}
