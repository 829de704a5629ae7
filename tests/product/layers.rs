//! Imports go one way: down the layers of `docs/architecture.md`, and without circles in any folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// The modules of `src/`, from the top down.
const LAYERS: [&str; 11] = [
    "cli",
    "report",
    "suite",
    "measure",
    "paper",
    "decide",
    "search",
    "certificate",
    "notation",
    "tex",
    "budget",
];

/// An atom holds a term, and a term holds atoms. No other files may import each other.
const RECURSIVE_TYPE: [&str; 3] = ["terms", "monomial", "term"];

/// A path from the root of a crate, such as `["search", "prove", "Memory"]`.
type Route = Vec<String>;

/// The modules of one crate, each with its code. Comments and tests are left out.
struct Crate(BTreeMap<Route, String>);

fn in_project(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)
}

impl Crate {
    fn read(source: &Path) -> Crate {
        let mut modules = BTreeMap::new();
        let mut folders = vec![(source.to_owned(), Route::new())];
        while let Some((folder, parent)) = folders.pop() {
            for entry in std::fs::read_dir(folder).unwrap() {
                let path = entry.unwrap().path();
                let stem = path.file_stem().unwrap().to_str().unwrap();
                let child = [&parent[..], &[stem.to_owned()]].concat();
                match stem {
                    "tests" | "main" => {}
                    "mod" | "lib" => _ = modules.insert(parent.clone(), code(&path)),
                    _ if path.is_dir() => folders.push((path, child)),
                    _ if path.extension().unwrap() == "rs" => {
                        _ = modules.insert(child, code(&path))
                    }
                    _ => {}
                }
            }
        }
        Crate(modules)
    }

    /// Every path into this crate that `text` has, as it stands in `module`.
    fn routes(&self, module: &Route, text: &str) -> Vec<Route> {
        let mut routes = Vec::new();
        for written in paths(text) {
            let mut route = module.clone();
            let is_child = self.0.contains_key(&[module, &written[..1]].concat());
            if is_child || written[0] == "crate" || written[0] == "super" {
                for segment in written {
                    match &*segment {
                        "crate" => route.clear(),
                        "super" => _ = route.pop(),
                        "self" => {}
                        _ => route.push(segment),
                    }
                }
                routes.push(route);
            }
        }
        routes
    }

    /// The module that defines what a path names. Re-exports are followed.
    fn definer(&self, route: &[String]) -> Route {
        let depth = (0..=route.len())
            .rfind(|depth| self.0.contains_key(&route[..*depth]))
            .unwrap();
        let module = route[..depth].to_vec();
        if let Some(item) = route.get(depth) {
            let imports = statements(&self.0[&module]).filter(|text| is_import(text));
            for imported in imports.flat_map(|text| self.routes(&module, text)) {
                if imported.last() == Some(item) && imported.len() > 1 {
                    return self.definer(&imported);
                }
            }
        }
        module
    }

    /// Each module with one that it uses. To re-export a name is not to use it.
    fn uses(&self) -> BTreeSet<(Route, Route)> {
        let mut uses = BTreeSet::new();
        for (module, code) in &self.0 {
            for text in
                statements(code).filter(|text| !(is_import(text) && text.starts_with("pub")))
            {
                for route in self.routes(module, text) {
                    uses.insert((module.clone(), self.definer(&route)));
                }
            }
        }
        uses
    }

    /// For each folder that has a circle: its files and subfolders that are on one, or between two.
    fn circles(&self) -> Vec<Route> {
        let mut folders: BTreeMap<Route, BTreeSet<[String; 2]>> = BTreeMap::new();
        for (user, used) in self.uses().into_iter().filter(|(user, used)| user != used) {
            let depth = user.iter().zip(&used).take_while(|(a, b)| a == b).count();
            let arrow =
                [&user, &used].map(|route| route.get(depth).map_or("mod", |part| part).into());
            folders
                .entry(user[..depth].to_vec())
                .or_default()
                .insert(arrow);
        }

        let mut circles = Vec::new();
        for (folder, mut arrows) in folders {
            // An arrow is on no circle if none leads on from its head, or none leads to its tail.
            loop {
                let before = arrows.clone();
                arrows.retain(|[tail, head]| {
                    before.iter().any(|[next, _]| next == head)
                        && before.iter().any(|[_, previous]| previous == tail)
                });
                if arrows == before {
                    break;
                }
            }
            let parts = BTreeSet::from_iter(arrows.into_iter().flatten());
            if !parts.is_empty() {
                circles.push(folder.into_iter().chain(parts).collect());
            }
        }
        circles
    }
}

fn code(file: &Path) -> String {
    let text = std::fs::read_to_string(file).unwrap();
    let before_tests = text.split("mod tests {").next().unwrap();
    let lines = before_tests
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    Vec::from_iter(lines).join("\n")
}

fn statements(code: &str) -> impl Iterator<Item = &str> {
    code.split_inclusive(';').map(str::trim)
}

fn is_import(statement: &str) -> bool {
    statement
        .split_whitespace()
        .take(2)
        .any(|word| word == "use")
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The paths with `::` in a text. `a::{b, c}` is two of them.
fn paths(text: &str) -> Vec<Route> {
    let (mut found, mut path) = (Vec::new(), Route::new());
    // The prefixes of the braces that are open.
    let mut prefixes: Vec<Route> = Vec::new();
    for token in text.replace("::", "∷").split_inclusive(|c| !is_in_word(c)) {
        let word = token.trim_end_matches(|c| !is_in_word(c));
        if !word.is_empty() {
            path.push(word.to_owned());
        }
        if token.ends_with('∷') {
            continue;
        }
        let whole = [
            prefixes.last().cloned().unwrap_or_default(),
            std::mem::take(&mut path),
        ]
        .concat();
        if token == "{" && whole.len() > prefixes.last().map_or(0, Vec::len) {
            prefixes.push(whole);
        } else if !word.is_empty() && whole.len() > 1 {
            found.push(whole);
        }
        if token.ends_with('}') {
            prefixes.pop();
        }
    }
    found
}

#[test]
fn imports_go_down_the_layers() {
    let place = |route: &Route| LAYERS.iter().position(|layer| *layer == route[0]).unwrap();
    let uses = Crate::read(&in_project("src")).uses();
    assert!(uses.len() > 500, "only {} imports were found", uses.len());
    // The root has only the names of the other crates, which are below every layer.
    for (user, used) in uses.into_iter().filter(|(_, used)| !used.is_empty()) {
        assert!(place(&user) <= place(&used), "{user:?} imports {used:?}");
    }
}

/// In each crate, these modules are at the bottom, in this order from the top down.
#[test]
fn the_lowest_modules_of_a_crate_import_nothing_above_them() {
    for (source, lowest) in [
        ("crates/kernel/src", &["language", "exact"][..]),
        ("crates/evaluate/src", &["files", "gmp", "processor"]),
    ] {
        let place = |route: &Route| {
            lowest
                .iter()
                .position(|name| route.first().is_some_and(|first| first == name))
        };
        for (user, used) in Crate::read(&in_project(source)).uses() {
            assert!(place(&user) <= place(&used), "{user:?} imports {used:?}");
        }
    }
}

#[test]
fn no_folder_has_a_circle_of_imports() {
    let mut circles = Crate::read(&in_project("src")).circles();
    for member in std::fs::read_dir(in_project("crates")).unwrap() {
        circles.extend(Crate::read(&member.unwrap().path().join("src")).circles());
    }
    assert_eq!(circles, [RECURSIVE_TYPE]);
}

#[test]
fn the_command_uses_only_the_public_library() {
    let Crate(modules) = Crate::read(&in_project("src/cli"));
    for (module, code) in modules {
        for path in paths(&code) {
            let is_inner_module = path[0] == "crate" && LAYERS.contains(&&*path[1]);
            let is_inner_crate = ["pinsker_kernel", "pinsker_evaluate"].contains(&&*path[0]);
            assert!(
                !is_inner_module && !is_inner_crate,
                "{module:?} has {path:?}"
            );
        }
    }
}

#[test]
fn the_kernel_links_no_other_arithmetic() {
    let lock = std::fs::read_to_string(in_project("Cargo.lock")).unwrap();
    let lock: toml::Table = toml::from_str(&lock).unwrap();
    let mut linked = BTreeSet::new();
    let mut pending = vec!["pinsker-kernel"];
    while let Some(name) = pending.pop() {
        let packages = lock["package"].as_array().unwrap().iter();
        for package in packages.filter(|package| package["name"].as_str() == Some(name)) {
            let listed = package.get("dependencies").and_then(toml::Value::as_array);
            for dependency in listed.into_iter().flatten() {
                // A version may follow the name.
                let name = dependency.as_str().unwrap().split(' ').next().unwrap();
                pending.extend(linked.insert(name).then_some(name));
            }
        }
    }
    assert!(linked.contains("num-bigint"));
    for banned in ["rug", "gmp-mpfr-sys", "libm", "serde_json"] {
        assert!(!linked.contains(banned), "{banned}");
    }
}

#[test]
fn no_rule_reads_text_or_has_floats() {
    let banned = [
        "f32",
        "f64",
        "Grammar",
        "parse",
        "parse_plain",
        "parse_rational",
    ];
    let Crate(modules) = Crate::read(&in_project("crates/kernel/src"));
    for (module, code) in modules {
        if module.first().is_some_and(|folder| folder != "language") {
            let found = code
                .split(|c| !is_in_word(c))
                .find(|word| banned.contains(word));
            assert_eq!(found, None, "{module:?}");
        }
    }
}
