//! What is in scope while a formula is written in the plain form.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Display;

use pinsker_kernel::language::{Name, Set, Statement};

use super::names::{Joint, Known, Meaning, Names, index_of, key, latex_of, name_of};
use crate::notation::latex::tree::{Kind, Node, Read, Symbol, descendants, place_of};
use crate::notation::spellings::{builtin_spelt, unlowered};
use crate::tex::Fault;

/// What a text settles for all its formulas.
#[derive(Clone, Debug, Default)]
pub struct Conventions {
    /// Whether the formulas are a paper's, so that no symbol has a meaning unless it is declared or
    /// is standard in the field.
    pub is_typeset: bool,
    /// Whether they are a paper's formulas or its comments.
    pub is_of_manuscript: bool,
    /// The base of `\log` and of informations, if it is not e.
    pub base: Option<&'static str>,
    /// The commands that the text uses. `\varphi` is `phi` unless `\phi` is among them.
    pub commands: BTreeSet<String>,
    /// The letters, such as `h` and `pi`, that have their standard meaning in the paper.
    pub standard_letters: Vec<&'static str>,
}

/// What a symbol stands for, and which of its scripts are a part of its name.
#[derive(Clone, Debug)]
pub(super) struct Found {
    pub key: String,
    pub known: Known,
    pub has_lower: bool,
    pub has_upper: bool,
}

#[derive(Clone)]
pub struct Translator<'a> {
    pub(super) conventions: &'a Conventions,
    outer: &'a Names,
    /// The names that have been declared, defined or bound here, the latest last.
    pub local: Vec<(String, Known)>,
    /// The index in `local` from which the names are bound, if any are.
    pub(super) first_bound: Option<usize>,
    /// The letters at which a table without arguments is taken, as `g` is in `\mathbb{E}_P[g]`.
    pub(super) point: Vec<String>,
    /// Whether the term that is being read has had no factor and no minus so far.
    pub(super) is_leading: bool,
    pub(super) nesting: usize,
    /// In a learning problem: the two laws that the enclosing name provides, which may be none.
    pub(super) provided: Option<Vec<Node>>,
    /// The declared law of the random variables, if they have one.
    pub(super) joint: Option<Joint>,
    /// The declarations, hypotheses and abbreviations that the formulas have brought with them.
    pub added: Statement,
    /// Each item of the added domain, with the keys of the names that it declares.
    pub declared: Vec<(Vec<String>, String)>,
    /// The outer names and the random variables that the formulas mention.
    pub used: BTreeSet<String>,
    /// The font in which each name has been met.
    fonts: HashMap<String, Option<(Option<&'static str>, bool)>>,
}

impl<'a> Translator<'a> {
    pub fn new(conventions: &'a Conventions, outer: &'a Names) -> Translator<'a> {
        Translator {
            conventions,
            outer,
            local: Vec::new(),
            first_bound: None,
            point: Vec::new(),
            is_leading: true,
            nesting: 0,
            provided: None,
            joint: None,
            added: Statement::default(),
            declared: Vec::new(),
            used: BTreeSet::new(),
            fonts: HashMap::new(),
        }
    }

    pub(super) fn is_typeset(&self) -> bool {
        self.conventions.is_typeset
    }

    pub(super) fn known(&self, key: &str) -> Option<&Known> {
        let local = self.local.iter().rfind(|(name, _)| name == key);
        local
            .map(|(_, known)| known)
            .or_else(|| self.outer.get(key))
    }

    /// Each name that is in scope, once.
    pub(super) fn all_known(&self) -> Vec<(&str, &Known)> {
        let local = self.local.iter().map(|(name, _)| name);
        let names = BTreeSet::from_iter(local.chain(self.outer.keys()));
        Vec::from_iter(
            names
                .into_iter()
                .filter_map(|name| Some((&**name, self.known(name)?))),
        )
    }

    /// Whether a name in scope has this plain spelling.
    pub(super) fn is_spelt(&self, spelling: &str) -> bool {
        let mut all = self
            .local
            .iter()
            .map(|(_, known)| known)
            .chain(self.outer.values());
        all.any(|known| known.spelling == spelling)
    }

    /// The alphabets of the tables in scope.
    pub(super) fn alphabets(&self) -> BTreeSet<Name> {
        let local = self.local.iter().map(|(_, known)| known);
        let sets = local
            .chain(self.outer.values())
            .filter_map(|known| match &known.meaning {
                Meaning::Table(set) => Some(set),
                _ => None,
            });
        sets.flat_map(Set::alphabets).collect()
    }

    /// The stem under which a symbol is declared.
    fn stem<'s>(&self, symbol: &'s Symbol) -> &'s str {
        match symbol.stem.strip_prefix("var") {
            Some(usual @ ("epsilon" | "theta" | "phi" | "rho"))
                if !self.conventions.commands.contains(usual) =>
            {
                usual
            }
            _ => &symbol.stem,
        }
    }

    /// The name that a declaration gives this symbol with its subscript.
    pub(super) fn new_name(&self, node: &Node) -> Read<String> {
        match (node.symbol(), index_of(&node.lower)) {
            (Some(symbol), Some(index))
                if node.upper.is_empty() && symbol.stem.starts_with(char::is_alphabetic) =>
            {
                Ok(name_of(symbol, self.stem(symbol), &index))
            }
            _ => Err(node.fault("expected a name")),
        }
    }

    /// Gives a name a meaning, and returns its plain spelling.
    pub(super) fn introduce(&mut self, name: &str, meaning: Meaning) -> String {
        // The plain form keeps `pi` for the constant.
        let spelling = if name == "pi" { "π" } else { name };
        self.local.push(Known::entry(spelling, meaning));
        spelling.into()
    }

    /// Runs `read`, and then forgets the names that it has bound.
    pub(super) fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        let (count, first_bound) = (self.local.len(), self.first_bound);
        let point = self.point.clone();
        self.first_bound.get_or_insert(count);
        let result = read(self);
        self.local.truncate(count);
        (self.first_bound, self.point) = (first_bound, point);
        result
    }

    /// Runs `read` where a table stands for itself, and not for its value at a letter.
    pub(super) fn whole<T>(&mut self, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        let point = std::mem::take(&mut self.point);
        let result = read(self);
        self.point = point;
        result
    }

    pub(super) fn is_bound(&self, node: &Node) -> bool {
        let bound = &self.local[self.first_bound.unwrap_or(self.local.len())..];
        self.new_name(node)
            .is_ok_and(|name| bound.iter().any(|(other, _)| *other == key(&name)))
    }

    /// Binds a letter that the formula does not name, and returns it.
    pub(super) fn fresh_letter(&mut self) -> String {
        let numbered = (1..).map(|number| format!("x_{number}"));
        let mut names = ["x", "y", "z"]
            .map(String::from)
            .into_iter()
            .chain(numbered);
        let is_taken = |name: &String| {
            self.known(name).is_some()
                || self.local.iter().any(|(_, known)| known.spelling == *name)
        };
        let spelling = names
            .find(|name| !is_taken(name))
            .expect("there is no end to the names");

        // No symbol has this key, so none is captured.
        let known = Known {
            spelling: spelling.clone(),
            meaning: Meaning::Letter,
        };
        self.local.push((format!("#{spelling}"), known));
        spelling
    }

    /// What the user has made of this symbol. A longer name comes before a shorter one.
    pub(super) fn find(&self, node: &Node) -> Option<Found> {
        let symbol = node.symbol()?;
        // `\sum_i x_i` is no sum of one variable `x_i`.
        let varies = descendants(&node.lower).any(|index| self.is_bound(index));
        let index = index_of(&node.lower).filter(|index| !index.is_empty() && !varies);
        let is_squared = matches!(&node.upper[..], [two] if two.is_number("2"));

        let short = match self.stem(symbol) {
            "epsilon" => "eps",
            "lambda" => "lam",
            stem => stem,
        };
        let mut candidates = Vec::new();
        if let Some(index) = &index {
            for stem in [&symbol.stem, self.stem(symbol), short] {
                let name = name_of(symbol, stem, index);
                candidates.extend([(unlowered(&name), true), (name, true)].into_iter().rev());
            }
        }
        for stem in [&symbol.stem, self.stem(symbol), short] {
            let name = name_of(symbol, stem, "");
            if self.may_be_argument(&node.lower) {
                candidates.push((format!("{name}_"), false));
            }
            candidates.push((name, false));
        }

        for (name, has_lower) in candidates {
            let squared = is_squared.then(|| (format!("{name}_sq"), true));
            for (name, has_upper) in squared.into_iter().chain([(name, false)]) {
                let key = key(&name);
                if let Some(known) = self.known(&key).cloned() {
                    return Some(Found {
                        key,
                        known,
                        has_lower,
                        has_upper,
                    });
                }
            }
        }
        None
    }

    /// Whether a subscript may be a value, as the α of `D_\alpha` is. That of `D_{KL}`, `D_f`,
    /// `D_{\chi^2}` or `D_\infty` is a part of a name.
    fn may_be_argument(&self, lower: &[Node]) -> bool {
        let [only] = lower else {
            return !lower.is_empty()
                && index_of(lower).is_none_or(|index| builtin_spelt(&index, false).is_none());
        };
        match only.symbol().and_then(|_| self.meaning(only)) {
            Some(Meaning::Generator | Meaning::Table(Set::RealFunctions(..))) => false,
            Some(Meaning::Abbreviation { bracketed, .. }) => bracketed == 0,
            Some(_) => true,
            None => {
                let word = only.plain_stem();
                let is_of_a_name = ["∞", "max", "chi", "Hel"].contains(&word)
                    || word != "alpha" && builtin_spelt(word, false).is_some();
                only.symbol().is_none() || !is_of_a_name
            }
        }
    }

    /// As `find`, unless that leaves a subscript with no meaning, as a declared x does in `x_1`.
    pub(super) fn find_whole(&self, node: &Node) -> Option<Found> {
        self.find(node)
            .filter(|found| found.has_lower || node.lower.is_empty() || found.key.ends_with('_'))
    }

    /// As `find`. In typed text, `\mathbf{p}` may also be a declared `p`.
    pub(super) fn find_in_any_font(&self, node: &Node) -> Option<Found> {
        self.find(node).or_else(|| {
            let symbol = node
                .symbol()
                .filter(|symbol| symbol.font.is_some() && !self.is_typeset())?;
            let mut plain = node.clone();
            plain.kind = Kind::Symbol(Symbol {
                font: None,
                ..symbol.clone()
            });
            self.find(&plain)
        })
    }

    pub(super) fn meaning(&self, node: &Node) -> Option<Meaning> {
        self.find_in_any_font(node).map(|found| found.known.meaning)
    }

    /// Records the use of a name, and refuses two symbols that would have it.
    pub(super) fn note_use(&mut self, node: &Node, key: &str) -> Read<()> {
        let font = node.symbol().map(|symbol| (symbol.font, symbol.is_variant));
        if *self.fonts.entry(key.into()).or_insert(font) != font && !self.is_bound(node) {
            return Err(node.fault(format!("`{key}` stands in two fonts; declare each of them")));
        }
        let bound = &self.local[self.first_bound.unwrap_or(self.local.len())..];

        // A paper's reader lets a binder capture the variables of a definition, and the plain form
        // does not.
        if let Some(Meaning::Abbreviation { variables, .. }) =
            self.known(key).map(|known| &known.meaning)
            && let Some((name, _)) = bound.iter().find(|(name, _)| variables.contains(name))
        {
            let symbol = latex_of(node);
            return Err(node.fault(format!(
                "`{symbol}` depends on `{name}`, which is bound here; make that a parameter of it"
            )));
        }
        match bound.iter().any(|(name, _)| name == key) {
            true => self.used.insert(format!("#{key}")),
            false => self.used.insert(key.into()),
        };
        Ok(())
    }

    /// Declares a name in a set, which is written as `set`.
    pub(super) fn add_member(&mut self, name: &str, meaning: Meaning, set: &dyn Display) {
        let spelling = self.introduce(name, meaning);
        self.add_declaration(vec![key(name)], format!("{spelling} in {set}"));
    }

    pub(super) fn add_declaration(&mut self, keys: Vec<String>, text: String) {
        let domain = &mut self.added.domain;
        if !domain.trim().is_empty() {
            domain.push_str(", ");
        }
        domain.push_str(&text);
        self.declared.push((keys, text));
    }

    pub(super) fn add_hypothesis(&mut self, text: String) {
        if !self.added.given.contains(&text) {
            self.added.given.push(text);
        }
    }

    /// The error for a symbol with no meaning, with the declaration that it seems to need.
    pub(super) fn undeclared(&self, node: &Node, set: &str) -> Fault {
        if node.symbol().is_none() {
            return node.fault("expected a name");
        }
        let name = latex_of(node);
        let set = if set == "(0,inf)" && ["n", "m", "N"].contains(&&*name) {
            "N"
        } else {
            set
        };
        node.fault(match self.is_typeset() {
            true => {
                format!("`{name}` is not declared; write, say, `% pinsker for: {name} in {set}`")
            }
            false => format!("`{name}` is not declared; write, say, --for '{name} in {set}'"),
        })
    }
}

pub(super) fn two_readings(nodes: &[Node], first: &str, second: &str) -> Fault {
    let place = place_of(nodes);
    place.fault(format!(
        "this can be read as `{first}` or as `{second}`; write the one that you mean"
    ))
}
