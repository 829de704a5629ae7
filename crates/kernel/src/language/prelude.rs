//! The text of the prelude, divided into its sections and entries. `logic` reads the definitions.
//!
//! `prelude.txt` opens with a description of its format.

use std::cell::RefCell;
use std::sync::LazyLock;

use super::brackets::split_outside_brackets;
use super::range::Range;

/// Entries that share some declarations.
#[derive(Debug, Default)]
pub struct Section {
    pub title: &'static str,
    fields: Fields,
}

/// One built-in name.
#[derive(Debug)]
pub struct Entry {
    pub name: &'static str,
    /// The name with its parameters, such as `RENYI(a)(P||Q)`.
    pub head: &'static str,
    /// The definition, unless the name is a primitive of the language.
    pub body: Option<String>,
    pub section: &'static Section,
    fields: Fields,
}

/// The indented lines `key: value`, in order.
#[derive(Debug, Default)]
struct Fields(Vec<(&'static str, String)>);

impl Fields {
    fn all(&self, key: &str) -> impl Iterator<Item = &str> {
        let found = self.0.iter().filter(move |(other, _)| *other == key);
        found.map(|(_, value)| &**value)
    }
}

impl Section {
    pub fn fields(&self, key: &str) -> impl Iterator<Item = &str> {
        self.fields.all(key)
    }

    pub fn field(&self, key: &str) -> Option<&str> {
        self.fields(key).next()
    }
}

impl Entry {
    pub fn field(&self, key: &str) -> Option<&str> {
        self.fields.all(key).next()
    }

    /// Its finite values, and whether it may be +inf too, if its `range` is an interval.
    pub fn range(&self) -> Option<(Range, bool)> {
        let text = self.field("range")?;
        let finite = Range::parse(&text.replace("inf]", "inf)")).ok()?;
        Some((finite, text.ends_with("inf]")))
    }

    /// Whether only other entries may use it.
    pub fn is_private(&self) -> bool {
        self.name.ends_with('_')
    }

    /// Its parameters as they are written, such as `a`, `t=1/2` or `e(i)`, from all its brackets.
    pub fn parameters(&self) -> Vec<&'static str> {
        let mut parameters = Vec::new();
        let mut rest = &self.head[self.name.len()..];
        while let Some(inside) = rest.strip_prefix('(') {
            let group = split_outside_brackets(inside, "")
                .next()
                .unwrap_or_default();
            parameters.extend(split_outside_brackets(group, ",|").filter(|part| !part.is_empty()));
            rest = &inside[group.len() + 1..];
        }
        parameters
    }

    /// The number of brackets that may follow the name.
    pub fn groups(&self) -> usize {
        usize::from(self.head.ends_with(')')) + self.head.matches(")(").count()
    }

    /// Whether its last parameters are two laws, which are P and Q if they are left out.
    pub fn compares_laws(&self) -> bool {
        self.head.ends_with("(P||Q)")
    }
}

static BUILT_IN: LazyLock<Vec<Entry>> = LazyLock::new(|| read(include_str!("../../prelude.txt")));

thread_local!(static ADDED: RefCell<Vec<&'static Entry>> = const { RefCell::new(Vec::new()) });

/// The entries of `prelude.txt`, in order.
pub fn built_in() -> impl Iterator<Item = &'static Entry> {
    BUILT_IN.iter()
}

/// Those, and the ones that have been appended.
pub fn entries() -> impl Iterator<Item = &'static Entry> {
    BUILT_IN.iter().chain(ADDED.with_borrow(Clone::clone))
}

/// The entry that a name has, be it private or not.
pub fn entry(name: &str) -> Option<&'static Entry> {
    entries().find(|entry| entry.name == name)
}

/// The entry that a user means by this name, if it is one that has a definition.
pub fn defined(name: &str) -> Option<&'static Entry> {
    entry(name).filter(|entry| entry.body.is_some() && !entry.is_private())
}

/// Reads more entries, as if the prelude ended with this text, for this thread alone. An earlier
/// entry hides a later one, so no name changes its meaning. Tests add quantities with it.
pub fn append(text: &'static str) {
    ADDED.with_borrow_mut(|added| added.extend(&*read(text).leak()));
}

/// The lines of a paragraph: the first with those that continue it, and then its fields.
fn paragraph(lines: &[&'static str]) -> (String, Fields) {
    let mut first = lines[0].to_owned();
    let mut fields = Fields::default();

    for line in &lines[1..] {
        let field = line
            .strip_prefix("  ")
            .filter(|rest| !rest.starts_with(' '));
        match field.and_then(|rest| rest.split_once(": ")) {
            Some((key, value)) => fields.0.push((key, value.to_owned())),
            None => {
                let last = fields.0.last_mut().map_or(&mut first, |(_, value)| value);
                last.extend([" ", line.trim_start()]);
            }
        }
    }
    (first, fields)
}

fn read(text: &'static str) -> Vec<Entry> {
    let is_content = |line: &&str| !line.is_empty() && !line.starts_with('#');
    let lines = Vec::from_iter(text.lines().filter(is_content));
    let mut section: &Section = Box::leak(Box::default());
    let mut entries = Vec::new();

    for lines in lines.chunk_by(|_, next| next.starts_with(' ')) {
        let (first, fields) = paragraph(lines);
        if let Some(title) = lines[0].strip_prefix('[') {
            let title = title.trim_end_matches(']');
            section = Box::leak(Box::new(Section { title, fields }));
            continue;
        }

        let head = lines[0].split(" =").next().unwrap_or_default();
        entries.push(Entry {
            name: head.split('(').next().unwrap_or_default(),
            head,
            body: first.split_once(" = ").map(|(_, body)| body.to_owned()),
            section,
            fields,
        });
    }
    entries
}
