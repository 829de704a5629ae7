//! Reads the prelude's definitions, each when it is first needed.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::{Checked, Elaborator, Meaning};
use crate::language::prelude::{self, Entry, Section};
use crate::language::{Builtin, Name, ParameterKind, Setting};
use crate::logic::term::{Body, Context, Declaration, Definition, Formula, Origin, Variable};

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
        let claim = section.read_fact(text)?;
        let mut elaborator = Elaborator::in_section(section);
        let formula = elaborator.comparison(&claim)?;
        Ok((elaborator.context, formula))
    }

    /// Declares a name of the section, when a definition first mentions it.
    pub(super) fn of_section(&mut self, name: &Name) -> Option<(Variable, Declaration)> {
        let section = self.section?;
        let declaration = self.declaration(&section.set_of(name)?);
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

    fn definition(entry: &'static Entry) -> Checked<Definition> {
        let (parameters, expr) = entry.read_definition()?;
        let mut elaborator = Elaborator::in_section(entry.section);

        for (name, kind) in parameters {
            let declaration = match kind {
                ParameterKind::Member(set) => elaborator.declaration(&set),
                ParameterKind::Generator => Declaration::Generator,
                ParameterKind::Condition => Declaration::Condition,
                ParameterKind::OfLetter(letter, alphabet) => {
                    Declaration::OfLetter(letter, elaborator.sort(&alphabet))
                }
                ParameterKind::OfPair => Declaration::OfPair,
            };
            elaborator
                .context
                .declare(&name, declaration, Origin::Explicit);
        }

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
            context: elaborator.context.into(),
        })
    }
}
