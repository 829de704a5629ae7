//! The divergences between two normal or two Poisson laws, from the prelude's "Closed forms".

use crate::language::grammar::Grammar;
use crate::language::names::operations::Family;
use crate::language::prelude::{self, Entry};
use crate::language::tree::{Expr, Name};

impl Family {
    /// `name` is that of a pair, with its parameter. The error is a sentence.
    pub fn closed_form(self, name: &Expr, [first, second]: [&[Expr]; 2]) -> Result<Expr, String> {
        let (forms, proviso) = match self {
            Family::Normal if first[1] == second[1] => ("Shifted", ""),
            Family::Normal => ("Normal", " with different variances"),
            _ => (self.name(), ""),
        };
        let formula = || {
            let forms = prelude::entry(&format!("{forms}_"))?;
            let (divergence, parameter) = name.as_call()?;
            let divergence = prelude::entry(divergence.name())?;
            let order = divergence.field("order").and_then(read);

            let mut values = Vec::from_iter(
                (order.or(parameter.first().cloned())).map(|order| (Name::from("a"), order)),
            );
            for (names, parameters) in [(["m", "v"], first), (["u", "w"], second)] {
                values.extend(names.map(Name::from).into_iter().zip(parameters.to_vec()));
            }
            Some(read(&written(forms, divergence)?)?.substitute(&values))
        };
        let family = self.name();
        formula().ok_or_else(|| format!("`{name}` has no closed form for `{family}` laws{proviso}"))
    }
}

fn written(forms: &Entry, divergence: &Entry) -> Option<String> {
    if let Some(formula) = forms.field(divergence.name) {
        return Some(formula.to_owned());
    }

    let cumulant = format!("({})", forms.field("cumulant")?);
    let mut formula = divergence.field("of cumulant")?.replace('c', &cumulant);
    if let Some(margin) = forms.field("margin") {
        formula = format!("if({margin} > 0, {formula}, inf)");
    }
    for (order, difference) in [("0", "a"), ("1", "a-1")] {
        if let Some(limit) = divergence.field(&format!("at {order}")) {
            formula = format!("if({difference} == 0, {}, {formula})", forms.field(limit)?);
        }
    }
    Some(formula)
}

fn read(formula: &str) -> Option<Expr> {
    let grammar = Grammar::new(["a", "m", "v", "u", "w"].map(Name::from));
    grammar.expression(formula).ok()
}
