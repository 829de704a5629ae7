//! The user's own abbreviations, which are expanded as they are read.

use super::{Expr, Function, GENERATOR_VARIABLE};
use crate::language::Name;

#[derive(Clone, Debug)]
pub struct Definition {
    pub name: Name,
    pub parameters: Vec<Name>,
    /// The parameters as they were typed.
    pub spellings: Vec<Name>,
    pub body: Expr,
}

impl Definition {
    /// The body with `arguments` for the parameters. The error is a sentence.
    pub fn apply(&self, arguments: Vec<Expr>) -> Result<Expr, String> {
        if arguments.len() != self.parameters.len() {
            return Err(format!("`{}` takes {}, not {}", self.name, count(self.parameters.len()), arguments.len()));
        }
        let values: Vec<(Name, Expr)> = self.parameters.iter().cloned().zip(arguments).collect();
        let generators = self.body.descendants().filter(|e| e.as_call().is_some_and(|(f, _)| f.takes_generator()));
        for inside in generators.map(Expr::free_variables) {
            if values
                .iter()
                .any(|(name, value)| inside.contains(name) && value.free_variables().contains(GENERATOR_VARIABLE))
            {
                return Err(format!("this `x` would be taken for the variable of a generator in `{}`", self.name));
            }
        }
        let expanded = self.body.substitute(&values);
        if expanded.size() <= super::parse::MAX_SIZE {
            expanded
                .descendants()
                .filter_map(Expr::as_call)
                .try_for_each(|(function, arguments)| check_arguments(function, arguments))?;
        }
        Ok(expanded)
    }
}

/// A name that cannot be typed, so that a parameter captures no variable of an earlier abbreviation.
pub fn parameter(index: usize) -> Name {
    format!("#{index}").into()
}

/// A divergence cannot stand inside a generator or a parameter, nor `families` inside itself.
pub fn check_arguments(function: Function, arguments: &[Expr]) -> Result<(), String> {
    let is_named = |argument: &Expr| {
        matches!(argument.as_call(), Some((Function::Divergence(_), _)))
            && !argument.free_variables().contains(GENERATOR_VARIABLE)
    };
    let fits = |argument: &Expr| {
        argument.setting() <= function.argument_setting()
            || (matches!(function, Function::F2 | Function::Sigma) && is_named(argument))
    };
    if arguments.iter().all(fits) {
        Ok(())
    } else {
        Err(format!("`{}` cannot be applied to this kind of quantity", function.name()))
    }
}

pub fn count(arguments: usize) -> String {
    match arguments {
        0 => "no argument".into(),
        1 => "1 argument".into(),
        _ => format!("{arguments} arguments"),
    }
}
