//! The generators of the named divergences, and the definitions of functions, as expressions.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::exact::Rat;
use crate::language::grammar::Grammar;
use crate::language::names::builtin::Builtin;
use crate::language::names::divergences::Divergence;
use crate::language::names::functions::Function;
use crate::language::prelude;
use crate::language::tree::{Expr, Name};

/// What stands for the argument in the table.
const ARGUMENT: &str = "t";

impl Divergence {
    /// The generator. `value` is that of the argument, where it is a known rational: a formula may
    /// divide by zero at a value where the name means its limit.
    pub fn generator(self, argument: Option<&Expr>, value: Option<&Rat>) -> Expr {
        let name = Builtin::Divergence(self);
        let named = value.and_then(|value| name.limit_at(value)).unwrap_or(self);
        let default = || {
            Grammar::new([])
                .expression(name.entry().field("default")?)
                .ok()
        };
        let argument = argument.cloned().or_else(default);
        let argument = argument.unwrap_or(Expr::var(ARGUMENT));
        if named == Divergence::CUSTOM {
            return argument;
        }

        static GENERATORS: LazyLock<HashMap<Divergence, Expr>> = LazyLock::new(|| {
            let with_generator = |named: Divergence| Some((named, generator_in_prelude(named)?));
            Divergence::all().filter_map(with_generator).collect()
        });
        GENERATORS[&named].substitute(&[(ARGUMENT.into(), argument)])
    }
}

impl Builtin {
    /// The f-divergence that a name of two laws is at this value of its parameter, if it is
    /// another.
    pub(crate) fn limit_at(self, value: &Rat) -> Option<Divergence> {
        match Builtin::named(self.entry().field(&format!("at {value}"))?)? {
            Builtin::Divergence(named) => Some(named),
            _ => None,
        }
    }
}

impl Expr {
    /// The value in f-divergences of a name of two laws that is not one. A parameter must be
    /// positive, and not one at which the name is a limit.
    pub fn through_f_divergences(&self) -> Option<Expr> {
        let (name @ Builtin::OfPair(_), arguments) = self.as_call()? else {
            return None;
        };
        let entry = name.entry();
        let parameter = Name::from(*entry.parameters().first()?);
        let formula = Grammar::new([parameter.clone()]).expression(entry.field("through")?);
        let values = arguments.first().map(|value| (parameter, value.clone()));
        Some(formula.ok()?.substitute(values.as_slice()))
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
