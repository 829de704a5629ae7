//! The user's own abbreviations, which are expanded as they are read.

use std::collections::BTreeSet;

use super::names::divergences::GENERATOR_VARIABLE;
use super::scopes::{check_call, count_of_arguments};
use super::tree::{Expr, MAX_SIZE, Name};

/// An abbreviation `name(parameters) = body`.
#[derive(Clone, Debug)]
pub struct Definition {
    pub name: Name,
    pub parameters: Vec<Name>,
    /// The parameters as they were typed.
    pub spellings: Vec<Name>,
    pub body: Expr,
    built_in_names: BTreeSet<Name>,
}

impl Definition {
    /// In the body, parameters stand by position, so that their names capture no argument.
    pub fn new(name: Name, spellings: Vec<Name>, body: Expr) -> Definition {
        Definition {
            name,
            parameters: (0..spellings.len()).map(parameter).collect(),
            spellings,
            built_in_names: body.built_in_names(),
            body,
        }
    }

    /// Whether the body has this built-in name, which no binder around a use may then hide.
    pub fn relies_on(&self, name: &str) -> bool {
        self.built_in_names.contains(name)
    }

    /// The body with `arguments` for the parameters. A bound name that would capture one of theirs
    /// is changed, and never to a name that `is_declared`. The error is a sentence.
    pub fn apply(
        &self,
        arguments: Vec<Expr>,
        is_declared: impl Fn(&str) -> bool,
    ) -> Result<Expr, String> {
        if arguments.len() != self.parameters.len() {
            return Err(format!(
                "`{}` takes {}, not {}",
                self.name,
                count_of_arguments(self.parameters.len()),
                arguments.len()
            ));
        }

        let body = self.body.bound_apart_from(&arguments, is_declared);
        let values: Vec<(Name, Expr)> = self.parameters.iter().cloned().zip(arguments).collect();
        // An argument that mentions `x` must not land inside a generator, where `x` is bound.
        let generators = self
            .body
            .descendants()
            .filter(|e| e.as_call().is_some_and(|(f, _)| f.takes_generator()));
        for inside in generators.map(Expr::free_variables) {
            if values.iter().any(|(name, value)| {
                inside.contains(name) && value.free_variables().contains(GENERATOR_VARIABLE)
            }) {
                return Err(format!(
                    "this `x` would be taken for the variable of a generator in `{}`",
                    self.name
                ));
            }
        }

        let expanded = body.substitute(&values);
        // The arguments may be of a kind that the body cannot take. The caller refuses what is too
        // large.
        if expanded.size() <= MAX_SIZE {
            expanded
                .descendants()
                .filter_map(Expr::as_call)
                .try_for_each(|(function, arguments)| check_call(function, arguments))?;
        }
        Ok(expanded)
    }
}

/// A name that cannot be typed, so that a parameter captures no variable of an earlier
/// abbreviation.
pub fn parameter(index: usize) -> Name {
    format!("#{index}").into()
}
