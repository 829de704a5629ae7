//! Reads the prelude's definitions, each when it is first needed.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::{Checked, Elaborator, Meaning};
use crate::language::prelude::{self, Entry, Section};
use crate::language::{Builtin, Grammar, Name, Set, Setting, split_outside_brackets};
use crate::logic::term::{Body, Context, Declaration, Definition, Formula, Origin, Variable};

/// Each name that a `for` declares, with the text of its set.
fn declarations(text: Option<&str>) -> Vec<(&str, &str)> {
    let (mut declared, mut waiting) = (Vec::new(), Vec::new());
    for item in split_outside_brackets(text.unwrap_or_default(), ",") {
        match item.split_once(" in ") {
            Some((name, set)) => {
                declared.extend(
                    waiting
                        .drain(..)
                        .chain([name])
                        .map(|name| (name.trim(), set)),
                );
            }
            None => waiting.push(item),
        }
    }
    declared
}

/// The grammar of a section, with these real variables and these further names.
fn grammar(section: &Section, reals: Vec<Name>, mut names: Vec<Name>) -> Grammar {
    let of_section = declarations(section.field("for"));
    names.extend(of_section.into_iter().map(|(name, _)| name.into()));
    let private = prelude::entries().filter(|entry| entry.is_private());
    names.extend(private.map(|entry| entry.name.into()));
    names.retain(|name| !reals.contains(name));
    Grammar::new(reals).with_declared(names)
}

impl Definition {
    pub fn named(name: &str) -> Checked<&'static Definition> {
        Definition::of(prelude::entry(name).ok_or_else(|| format!("the prelude has no `{name}`"))?)
    }

    pub fn of(entry: &'static Entry) -> Checked<&'static Definition> {
        static READ: Mutex<BTreeMap<usize, &'static Definition>> = Mutex::new(BTreeMap::new());
        let read = || READ.lock().unwrap_or_else(PoisonError::into_inner);
        let key = std::ptr::from_ref(entry).addr();
        if let Some(definition) = read().get(&key) {
            return Ok(definition);
        }

        // The lock is not held meanwhile, since a definition reads those that it calls.
        let in_entry = |message| format!("in the prelude's `{}`: {message}", entry.name);
        let definition =
            Elaborator::definition(entry).map_err(|misuse| in_entry(misuse.message))?;
        Ok(read()
            .entry(key)
            .or_insert_with(|| Box::leak(Box::new(definition))))
    }
}

impl Elaborator {
    fn in_section(section: &'static Section) -> Elaborator {
        let mut elaborator = Elaborator {
            section: Some(section),
            ..Elaborator::default()
        };
        elaborator.context.expansion = section.field("expansion");
        elaborator
    }

    /// A `fact` of a section: a claim about the tables of its expansion.
    pub fn fact(section: &'static Section, text: &str) -> Checked<(Context, Formula)> {
        let claim = grammar(section, Vec::new(), Vec::new()).hypothesis(text);
        let claim = claim.map_err(|error| error.message().to_owned())?;
        let mut elaborator = Elaborator::in_section(section);
        let formula = elaborator.comparison(&claim)?;
        Ok((elaborator.context, formula))
    }

    /// Declares a name of the section, when a definition first mentions it.
    pub(super) fn of_section(&mut self, name: &Name) -> Option<(Variable, Declaration)> {
        let section = self.section?;
        let mut shared = declarations(section.field("for")).into_iter();
        let (_, set) = shared.find(|(declared, _)| **declared == **name)?;
        let declaration = self.declaration(&Set::parse(set).ok()?);
        if section.field("expansion").is_some() {
            return Some(self.of_expansion(name, declaration));
        }

        self.declared(name, |_, _| true).or_else(|| {
            let index = self
                .context
                .declare(name, declaration.clone(), Origin::Implicit);
            Some((Variable::Declared(index), declaration))
        })
    }

    /// What a parameter is, from the way in which the head writes it and from the `for` lines.
    fn parameter(&mut self, entry: &Entry, written: &str) -> Checked<Declaration> {
        let (name, inside) = match written.split_once('(') {
            Some((_, "P||Q)")) => return Ok(Declaration::OfPair),
            Some((_, letter)) => (letter.trim_end_matches(')'), true),
            None => (written, false),
        };

        let all = [entry.field("for"), entry.section.field("for")]
            .map(declarations)
            .concat();
        let found = all.into_iter().find(|(declared, _)| *declared == name);
        let (_, set) = found.ok_or_else(|| format!("`{name}` is not declared"))?;
        Ok(match set {
            "generators" => Declaration::Generator,
            "conditions" => Declaration::Condition,
            _ => match self.declaration(&Set::parse(set)?) {
                Declaration::Letter(sort) if inside => Declaration::OfLetter(name.into(), sort),
                declaration => declaration,
            },
        })
    }

    fn definition(entry: &'static Entry) -> Checked<Definition> {
        let text = entry
            .body
            .as_ref()
            .ok_or_else(|| format!("it is called as in `{}`", entry.head))?;
        let mut elaborator = Elaborator::in_section(entry.section);

        let (mut reals, mut others) = (Vec::new(), Vec::new());
        for written in entry.parameters() {
            let name = Name::from(written.split('(').next().unwrap_or_default());
            let declaration = elaborator.parameter(entry, written)?;
            let is_real = matches!(declaration, Declaration::Real(_));
            elaborator
                .context
                .declare(&name, declaration, Origin::Explicit);
            if is_real { &mut reals } else { &mut others }.push(name);
        }

        let expr = grammar(entry.section, reals, others).expression(text);
        let expr = expr.map_err(|error| error.message().to_owned())?;
        let body = match elaborator.meaning(&expr)? {
            Meaning::Number(term) => Body::Number(term),
            _ => {
                let (law, on) = elaborator.law(&expr)?;
                Body::Law(law, on)
            }
        };

        let is_of_pair =
            Builtin::named(entry.name).is_some_and(|known| known.setting() == Setting::PAIR);
        Ok(Definition {
            entry,
            body,
            is_divergence: is_of_pair || !elaborator.looks_at_letters,
            context: elaborator.context,
        })
    }
}
