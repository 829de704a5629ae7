//! The generators of the named divergences, and the definitions of functions, as expressions.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::exact::Rat;
use crate::language::grammar::Grammar;
use crate::language::names::divergences::Divergence;
use crate::language::names::functions::Function;
use crate::language::prelude;
use crate::language::tree::{Expr, Name};

/// What stands for the argument in the table.
const ARGUMENT: &str = "t";

impl Divergence {
    /// The generator. `value` is that of the argument, where it is a known rational: the formula
    /// for `ALPHA` divides by zero at 0 and 1, where the name means its limits.
    pub fn generator(self, argument: Option<&Expr>, value: Option<&Rat>) -> Expr {
        let named = match (self, value) {
            (Divergence::Alpha, Some(order)) if order.is_zero() => Divergence::ReverseKl,
            (Divergence::Alpha, Some(order)) if *order == Rat::ONE => Divergence::Kl,
            _ => self,
        };
        // A bare `JS` is `JS(1/2)`.
        let argument = argument
            .cloned()
            .unwrap_or_else(|| Expr::rational(&Rat::HALF));
        if named == Divergence::Custom {
            return argument;
        }

        static GENERATORS: LazyLock<HashMap<Divergence, Expr>> = LazyLock::new(|| {
            let with_generator = |named: Divergence| Some((named, generator_in_prelude(named)?));
            Divergence::all().filter_map(with_generator).collect()
        });
        GENERATORS[&named].substitute(&[(ARGUMENT.into(), argument)])
    }
}

/// The argument of the `DF` in a divergence's definition, with `ARGUMENT` for its parameter.
fn generator_in_prelude(named: Divergence) -> Option<Expr> {
    let entry = prelude::entry(named.name())?;
    let parameter = Name::from(*entry.parameters().first()?);
    let grammar = Grammar::new([parameter.clone()]);
    let body = grammar.expression(entry.body.as_ref()?).ok()?;

    let mut calls = body.descendants().filter_map(Expr::as_call);
    let (_, arguments) = calls.find(|(name, _)| name.takes_generator())?;
    Some(arguments[0].substitute(&[(parameter, Expr::var(ARGUMENT))]))
}

impl Function {
    /// Its value in terms of other functions, if it is defined so.
    pub fn definition(self, argument: &Expr) -> Option<Expr> {
        let body = Grammar::new([ARGUMENT.into()]).expression(self.written_definition()?);
        let body = body.expect("the definitions are well formed");
        Some(body.substitute(&[(ARGUMENT.into(), argument.clone())]))
    }
}
