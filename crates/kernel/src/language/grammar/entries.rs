//! Reads the texts in the prelude's entries: their parameters, definitions and facts. Each error is
//! a sentence.

use pinsker_error::SyntaxError;

use super::Grammar;
use crate::language::brackets::split_outside_brackets;
use crate::language::claim::Comparison;
use crate::language::names::sets::Set;
use crate::language::prelude::{self, Entry, Section};
use crate::language::tree::{Expr, Name};

/// What a parameter of a definition stands for.
pub enum ParameterKind {
    Member(Set),
    Generator,
    Condition,
    /// An expression in the letter of this name, which is of this alphabet.
    OfLetter(Name, Name),
    /// An expression in the divergences of two laws.
    OfPair,
}

/// The text of the set that a `for` line gives to a name.
fn set_in<'a>(declarations: Option<&'a str>, name: &str) -> Option<&'a str> {
    let items = split_outside_brackets(declarations?, ",");
    let mut from_name =
        items.skip_while(|item| item.split(" in ").next().map(str::trim) != Some(name));
    from_name.find_map(|item| Some(item.split_once(" in ")?.1))
}

fn sentence(error: SyntaxError) -> String {
    error.message().to_owned()
}

impl Section {
    /// The set of a name that the section declares.
    pub fn set_of(&self, name: &str) -> Option<Set> {
        Set::parse(set_in(self.field("for"), name)?).ok()
    }

    /// The grammar of the section, with these real variables and these further names.
    fn grammar(&self, reals: Vec<Name>, mut names: Vec<Name>) -> Grammar {
        let items = self
            .field("for")
            .into_iter()
            .flat_map(|line| split_outside_brackets(line, ","));
        names.extend(items.filter_map(|item| Some(item.split(" in ").next()?.trim().into())));
        let private = prelude::entries().filter(|entry| entry.is_private());
        names.extend(private.map(|entry| entry.name.into()));

        names.retain(|name| !reals.contains(name));
        Grammar::new(reals).with_declared(names)
    }

    pub fn read_fact(&self, text: &str) -> Result<Comparison, String> {
        self.grammar(Vec::new(), Vec::new())
            .hypothesis(text)
            .map_err(sentence)
    }
}

impl Entry {
    /// The value of a first parameter that is left out, if it may be.
    pub fn default_argument(&self) -> Option<Result<Expr, String>> {
        Some(
            Grammar::new([])
                .expression(self.field("default")?)
                .map_err(sentence),
        )
    }

    /// What a parameter is, from the way in which the head writes it and from the `for` lines.
    fn kind_of(&self, written: &str) -> Result<ParameterKind, String> {
        let (name, is_of_letter) = match written.split_once('(') {
            Some((_, "P||Q)")) => return Ok(ParameterKind::OfPair),
            Some((_, letter)) => (letter.trim_end_matches(')'), true),
            None => (written, false),
        };

        let set = set_in(self.field("for"), name).or(set_in(self.section.field("for"), name));
        Ok(
            match set.ok_or_else(|| format!("`{name}` is not declared"))? {
                "generators" => ParameterKind::Generator,
                "conditions" => ParameterKind::Condition,
                set => match Set::parse(set)? {
                    Set::Letters(alphabet) if is_of_letter => {
                        ParameterKind::OfLetter(name.into(), alphabet)
                    }
                    set => ParameterKind::Member(set),
                },
            },
        )
    }

    /// Its parameters, and the expression that defines it.
    pub fn read_definition(&self) -> Result<(Vec<(Name, ParameterKind)>, Expr), String> {
        let text = self
            .body
            .as_ref()
            .ok_or_else(|| format!("it is called as in `{}`", self.head))?;

        let (mut parameters, mut reals, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for written in self.parameters() {
            let name = Name::from(written.split('(').next().unwrap_or_default());
            let kind = self.kind_of(written)?;
            let is_real = matches!(kind, ParameterKind::Member(Set::Reals(_)));
            if is_real { &mut reals } else { &mut others }.push(name.clone());
            parameters.push((name, kind));
        }

        let body = self
            .section
            .grammar(reals, others)
            .expression(text)
            .map_err(sentence)?;
        Ok((parameters, body))
    }
}
