//! Tells a table of observations from a witness, since one option takes both.

use std::io::Read;
use std::path::Path;

use encoding_rs::UTF_8;

const TOP_BYTES: u64 = 1 << 16;

/// Whether the file is a table, and neither JSON nor TOML. A pipe can be read only once, so it is
/// not looked into, and is no table.
pub fn is_table_of_labels(path: &Path) -> bool {
    let has_extension = |known: &[&str]| {
        let extension = path.extension().unwrap_or_default();
        known
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
    };
    if has_extension(&["json", "toml"]) || !path.is_file() {
        return false;
    }

    let mut top = Vec::new();
    let read =
        std::fs::File::open(path).and_then(|file| file.take(TOP_BYTES).read_to_end(&mut top));
    if read.is_err() {
        return false;
    }
    let (top, ..) = UTF_8.decode(&top);
    let mut lines = top.lines().map(str::trim);
    let first_line = lines.find(|line| !line.is_empty() && !line.starts_with('#'));
    let first_line = first_line.unwrap_or_default();

    let is_toml_or_list = first_line.starts_with('[') || is_assignment(first_line);
    !first_line.starts_with('{') && (has_extension(&["csv", "tsv"]) || !is_toml_or_list)
}

/// Whether the line is `key = …`, other than the `sep=;` that Excel reads.
fn is_assignment(line: &str) -> bool {
    let Some((key, _)) = line.split_once('=') else {
        return false;
    };
    let key = key.trim().trim_matches(['"', '\'']);
    key != "sep" && key.chars().all(|c| c.is_alphanumeric() || c == '_')
}
