//! The declarations, hypotheses and abbreviations that hold at one place in a manuscript.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use pinsker_kernel::language::Statement;

use crate::notation::latex::{Known, Meaning, Names, Translator};
use crate::notation::words_of;

/// One declaration, hypothesis or abbreviation.
#[derive(Debug, Default)]
pub struct Entry {
    /// The names that it gives a meaning, under their keys. A hypothesis has none.
    names: Vec<(String, Known)>,
    /// What a statement needs for it.
    part: Statement,
    /// The names that it mentions, and the abbreviations among them as they were then.
    mentions: BTreeSet<String>,
    needs: Vec<Arc<Entry>>,
    /// Entries are used in the order in which they were made.
    rank: usize,
    /// Whether a comment has made it, and not the paper's own `:=`.
    pub is_declared: bool,
}

#[derive(Default)]
pub struct Scope {
    entries: Vec<Arc<Entry>>,
    pub names: Names,
    by_key: BTreeMap<String, Arc<Entry>>,
    made: usize,
}

/// What a translator has added to a scope.
#[derive(Clone)]
pub struct Addition {
    local: Vec<(String, Known)>,
    declared: Vec<(Vec<String>, String)>,
    added: Statement,
    used: BTreeSet<String>,
}

impl Addition {
    pub fn of(translator: Translator) -> Addition {
        Addition {
            local: translator.local,
            declared: translator.declared,
            added: translator.added,
            used: translator.used,
        }
    }

    pub fn with_hypothesis(mut self, text: String) -> Addition {
        self.added.given.push(text);
        self
    }
}

impl Scope {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.by_key.get(key).map(Arc::as_ref)
    }

    pub fn push(&mut self, entry: Arc<Entry>) {
        for (key, known) in &entry.names {
            self.names.insert(key.clone(), known.clone());
            self.by_key.insert(key.clone(), entry.clone());
        }
        self.entries.push(entry);
    }

    /// Ends all but the first `count` entries, and returns them.
    pub fn split_off(&mut self, count: usize) -> Vec<Arc<Entry>> {
        let ended = self.entries.split_off(count.min(self.len()));
        for (key, _) in ended.iter().flat_map(|entry| &entry.names) {
            self.names.remove(key);
            self.by_key.remove(key);
            for earlier in self.entries.iter().rev() {
                if let Some((_, known)) = earlier.names.iter().find(|(other, _)| other == key) {
                    self.names.insert(key.clone(), known.clone());
                    self.by_key.insert(key.clone(), earlier.clone());
                    break;
                }
            }
        }
        ended
    }

    /// Ends the paper's own definitions of names that a comment has declared.
    pub fn end_substitutions(&mut self) {
        let declared = self
            .entries
            .iter()
            .filter(|entry| entry.is_declared)
            .flat_map(|entry| &entry.names);
        let declared = BTreeSet::from_iter(declared.map(|(key, _)| key.clone()));
        for entry in self.split_off(0) {
            if entry.is_declared || !entry.names.iter().any(|(key, _)| declared.contains(key)) {
                self.push(entry);
            }
        }
    }

    fn make(&mut self, mut entry: Entry) {
        entry.needs = entry
            .mentions
            .iter()
            .filter_map(|key| self.by_key.get(key).cloned())
            .collect();
        entry.rank = self.made;
        self.made += 1;
        self.push(Arc::new(entry));
    }

    /// Adds what a comment declares, name by name, so that a claim takes only those that it uses.
    pub fn declare(&mut self, addition: Addition) {
        for (keys, text) in addition.declared {
            let mut names = addition.local.clone();
            names.retain(|(key, _)| keys.contains(key));
            let is_simple = names
                .iter()
                .all(|(_, known)| !matches!(known.meaning, Meaning::Number(None)))
                && !names.is_empty();
            let mut mentions =
                BTreeSet::from_iter(words_of(&text).iter().map(|word| Known::key(word)));
            mentions.retain(|key| !is_simple && !keys.contains(key));

            let part = Statement::default().domain(text);
            self.make(Entry {
                names,
                part,
                mentions,
                is_declared: true,
                ..Entry::default()
            });
        }

        let mut part = addition.added.domain("");
        let mut names = addition.local;
        names.retain(|(_, known)| matches!(known.meaning, Meaning::Abbreviation { .. }));
        if !names.is_empty() || !part.given.is_empty() {
            part.claim.clear();
            self.make(Entry {
                names,
                part,
                mentions: addition.used,
                is_declared: true,
                ..Entry::default()
            });
        }
    }

    /// Adds the paper's own definition, which is the last name of the addition.
    pub fn define(&mut self, mut addition: Addition) {
        let names = Vec::from_iter(addition.local.pop());
        self.make(Entry {
            names,
            part: addition.added,
            mentions: addition.used,
            ..Entry::default()
        });
    }

    /// Makes a name unusable, since the paper has given it a meaning that is not known.
    pub fn lose(&mut self, key: &str, reason: String) {
        self.make(Entry {
            names: vec![Known::entry(key, Meaning::Lost(reason))],
            ..Entry::default()
        });
    }

    /// A statement with what has been added for it, and with all that it needs from this scope. A
    /// hypothesis counts if it shares a name with the rest.
    pub fn completed(&self, claim: String, addition: Addition) -> Statement {
        let hidden = BTreeSet::from_iter(addition.declared.iter().flat_map(|(keys, _)| keys));
        let is_hidden = |entry: &Entry| {
            entry.part.definitions.is_empty()
                && entry.names.iter().any(|(key, _)| hidden.contains(key))
        };
        let mut used = addition.used;
        used.retain(|key| !key.starts_with('#'));

        let mut taken: BTreeMap<usize, &Entry> = BTreeMap::new();
        let mut pending = Vec::from_iter(
            used.iter()
                .filter(|key| !hidden.contains(key))
                .filter_map(|key| self.entry(key)),
        );
        loop {
            while let Some(entry) = pending.pop() {
                if is_hidden(entry) || taken.insert(entry.rank, entry).is_some() {
                    continue;
                }
                used.extend(
                    entry
                        .mentions
                        .iter()
                        .filter(|key| !key.starts_with('#'))
                        .cloned(),
                );
                used.extend(entry.names.iter().map(|(key, _)| key.clone()));
                pending.extend(entry.needs.iter().map(|needed| self.in_force(needed)));
            }

            let hypotheses = self
                .entries
                .iter()
                .filter(|entry| entry.names.is_empty() && !taken.contains_key(&entry.rank));
            pending.extend(
                hypotheses
                    .filter(|entry| !entry.mentions.is_disjoint(&used))
                    .map(Arc::as_ref),
            );
            if pending.is_empty() {
                break;
            }
        }

        let mut statement = Statement::new(claim);
        let mut domain = Vec::new();
        for part in taken
            .values()
            .map(|entry| &entry.part)
            .chain([&addition.added])
        {
            domain.extend(
                Some(&*part.domain).filter(|text| !text.is_empty() && !domain.contains(text)),
            );
            statement.given.extend_from_slice(&part.given);
            statement.definitions.extend_from_slice(&part.definitions);
        }
        statement.domain(domain.join(", "))
    }

    /// An abbreviation keeps the meaning that it had, but a variable has its present range.
    fn in_force<'a>(&'a self, needed: &'a Entry) -> &'a Entry {
        let is_variable =
            |entry: &&Entry| entry.part.definitions.is_empty() && !entry.part.domain.is_empty();
        let present = needed.names.first().and_then(|(key, _)| self.entry(key));
        present
            .filter(|present| is_variable(present) && is_variable(&needed))
            .unwrap_or(needed)
    }
}
