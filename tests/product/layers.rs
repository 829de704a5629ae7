//! Imports go one way: down the layers of `docs/architecture.md`, and without circles in a folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// From the top down.
const LAYERS: &str = "cli report suite measure paper decide search certificate notation evaluate files gmp kernel \
                      language error parallel float_mode printable exact";

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// The Rust files at or under `path`, without tests.
fn files(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        _ if path.file_stem().is_some_and(|stem| stem == "tests") => Vec::new(),
        Ok(entries) => entries
            .flat_map(|entry| files(&entry.unwrap().path()))
            .collect(),
        Err(_) => Vec::from_iter(
            path.extension()
                .is_some_and(|ending| ending == "rs")
                .then(|| path.to_owned()),
        ),
    }
}

/// Without comments, and without a module of tests at its end.
fn code(file: &Path) -> String {
    let text = std::fs::read_to_string(file).unwrap();
    let lines = text
        .split("#[cfg(test)]\nmod tests {")
        .next()
        .unwrap()
        .lines();
    lines
        .filter(|line| !line.trim_start().starts_with("//"))
        .collect::<Vec<_>>()
        .join("\n")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
}

/// The first word of each path that starts with `root`, and of each item in braces after it.
fn imports<'a>(code: &'a str, root: &str) -> Vec<&'a str> {
    let first_words = |path: &'a str| match path.strip_prefix('{') {
        Some(list) => list
            .split('}')
            .next()
            .unwrap()
            .split(',')
            .filter_map(|item| words(item).next())
            .collect(),
        None => Vec::from_iter(words(path).next()),
    };
    code.split(root).skip(1).flat_map(first_words).collect()
}

#[test]
fn imports_go_down_the_layers() {
    let layers: Vec<&str> = LAYERS.split_whitespace().collect();
    for file in files(&source()) {
        let own = words(file.strip_prefix(source()).unwrap().to_str().unwrap())
            .next()
            .unwrap();
        if !["lib", "main"].contains(&own) {
            let below = &layers[layers.iter().position(|layer| *layer == own).expect(own)..];
            for layer in imports(&code(&file), "crate::") {
                assert!(
                    below.contains(&layer),
                    "{} imports `{layer}`",
                    file.display()
                );
            }
        }
    }
}

#[test]
fn the_kernel_reads_no_text_and_has_no_floats() {
    let banned = [
        "f32",
        "f64",
        "rug",
        "Grammar",
        "parse",
        "parse_plain",
        "parse_rational",
        "serde_json",
        "files",
    ];
    for file in files(&source().join("kernel")) {
        let code = code(&file);
        let found: Vec<&str> = words(&code).filter(|word| banned.contains(word)).collect();
        assert!(found.is_empty(), "{} has {found:?}", file.display());
    }
}

#[test]
fn the_files_of_a_folder_import_one_another_without_circles() {
    for folder in [
        "language",
        "certificate",
        "evaluate",
        "evaluate/objects",
        "search/prove",
    ] {
        let folder = source().join(folder);
        let part_of = |file: &Path| {
            words(file.strip_prefix(&folder).unwrap().to_str().unwrap())
                .next()
                .unwrap()
                .to_owned()
        };
        let mut needs: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for file in files(&folder).iter().filter(|file| part_of(file) != "mod") {
            let (code, is_direct) = (code(file), file.parent() == Some(&*folder));
            let absolute = format!(
                "crate::{}::",
                folder.strip_prefix(source()).unwrap().display()
            )
            .replace('/', "::");
            let relative = if is_direct {
                imports(&code, "super::")
            } else {
                Vec::new()
            };
            let others = imports(&code, &absolute)
                .into_iter()
                .chain(relative)
                .filter(|other| *other != part_of(file));
            needs
                .entry(part_of(file))
                .or_default()
                .extend(others.map(String::from));
        }
        // A file whose imports are all gone is in no circle. So each import must name its file.
        while let Some(free) = needs
            .iter()
            .find(|(_, others)| others.is_empty())
            .map(|(part, _)| part.clone())
        {
            needs.remove(&free);
            needs
                .values_mut()
                .for_each(|others| _ = others.remove(&free));
        }
        assert!(needs.is_empty(), "in {}: {needs:?}", folder.display());
    }
}
