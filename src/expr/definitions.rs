//! The user's own abbreviations, which are expanded as they are read.

use super::{Expr, GENERATOR_VARIABLE};
use crate::algebra::Name;

#[derive(Clone, Debug)]
pub struct Definition {
    pub name: Name,
    pub parameters: Vec<Name>,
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
        Ok(self.body.substitute(&values))
    }
}

pub fn count(arguments: usize) -> String {
    match arguments {
        0 => "no argument".into(),
        1 => "1 argument".into(),
        _ => format!("{arguments} arguments"),
    }
}
